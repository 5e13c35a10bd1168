"""mockplatform beside the other mock servers, on one page of the demo's results. Needs wrk, Java and npm."""

import base64
import json
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import median
from uuid import uuid4

from benchmarks.harness import (
    V1,
    Http,
    build_raw_request,
    build_serve_command,
    format_duration,
    measure_seconds,
    print_table,
    run_command,
    start_server,
)

PACKAGES = (
    "wiremock@3.13.2",
    "apimock-rs@6.2.0",
    "@stoplight/prism-cli@5.16.0",
    "@mockoon/cli@9.12.0",
    "json-server@0.17.4",
)
CLIENTS = {1: "wrk, 1 connection", 16: "wrk, 16 connections", "requests": "requests", "fetch": "fetch"}
TOOLS = Path.home() / ".cache" / "mockplatform-benchmarks"
OURS, UNCACHED, SHIPPED, TUNED = "mockplatform", "mockplatform, cache off", "WireMock as shipped", "WireMock tuned"


@cache
def install_peers():
    run_command("npm", "install", "--no-audit", "--no-fund", "--prefix", TOOLS, *PACKAGES)
    return TOOLS / "node_modules"


def build_wiremock_commands(root_directory):
    jar = next(install_peers().glob("wiremock/build/*.jar"))
    command = ["java", "-jar", jar, "--port", "{port}", "--bind-address", "127.0.0.1", "--root-dir", root_directory]
    return {SHIPPED: command, TUNED: [*command, "--no-request-journal", "--disable-request-logging"]}


def build_server_commands(scratch, path, body):
    """The command of each server, set up to answer `path` with `body`."""
    modules, page, headers = install_peers(), json.loads(body), {"Content-Type": "application/json"}

    def write_json(name, value):
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(json.dumps(value))
        return scratch / name

    stub_response = {"status": 200, "base64Body": base64.b64encode(body).decode(), "headers": headers}
    write_json("mappings/page.json", {"request": {"method": "GET", "urlPath": path}, "response": stub_response})
    static_page = scratch / f"static{path}.json"
    static_page.parent.mkdir(parents=True)
    static_page.write_bytes(body)
    apimock = next(modules.glob("@apimock-rs/bin-*/apimock"))
    described = {"200": {"description": "A page", "content": {"application/json": {"example": page}}}}
    spec = {
        "openapi": "3.0.3",
        "info": {"title": "Page", "version": "1"},
        "paths": {path: {"get": {"responses": described}}},
    }
    response = {
        "uuid": str(uuid4()),
        "statusCode": 200,
        "body": body.decode(),
        "disableTemplating": True,
        "default": True,
    }
    route = {"uuid": str(uuid4()), "type": "http", "method": "get", "endpoint": path[1:], "responses": [response]}
    environment = {"uuid": str(uuid4()), "name": "Page", "lastMigration": 33, "routes": [route]}
    environment["rootChildren"] = [{"type": "route", "uuid": route["uuid"]}]
    bind = ["--port", "{port}", "--host", "127.0.0.1"]
    mockoon = ["start", "-X", "--repair", "--port", "{port}", "--hostname", "127.0.0.1", "--data"]
    rewrites = write_json("routes.json", {"/api/*": "/page"})
    return {
        OURS: build_serve_command(),
        UNCACHED: build_serve_command("--no-cache"),
        **build_wiremock_commands(scratch),
        "apimock-rs": [apimock, "--port", "{port}", "--dir", scratch / "static"],
        "Prism": [modules / ".bin/prism", "mock", *bind, "--multiprocess=false", write_json("spec.json", spec)],
        "Mockoon": [modules / ".bin/mockoon-cli", *mockoon, write_json("mockoon.json", environment)],
        "json-server": [
            modules / ".bin/json-server",
            *bind,
            "--routes",
            rewrites,
            write_json("db.json", {"page": page}),
        ],
    }


def run_benchmark(scratch, options):
    rounds, load, warm_up, minute = (1, 1, 5, 4) if options.quick else (3, 1, 25, 20)
    with start_server(build_serve_command()) as server:
        http = Http(server.port)
        path = f"{V1}/runs/{http.get_json('GET', '/_mock/catalog')['runs']['many-pages']['id']}/results"
        body = http.send_checked("GET", target := f"{path}?pageSize=20")
    print(f"The page has {len(body):,} bytes.\n")
    commands = build_server_commands(scratch, path, body)
    starts = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            with start_server(command, target) as server:
                starts[name].append(server.start_seconds)
    with ExitStack() as running:
        servers = {name: running.enter_context(start_server(command, target)) for name, command in commands.items()}
        for name, server in servers.items():
            page = Http(server.port).get_json("GET", target)
            assert page == json.loads(body), name
            server.measure_wrk_rate(target, 16, warm_up if name == TUNED else warm_up // 2 if name == SHIPPED else 2)
        rates = {(name, client): [] for name in servers for client in CLIENTS}
        for _ in range(rounds):
            for (name, client), seen in rates.items():
                Http(servers[SHIPPED].port).send_checked("DELETE", "/__admin/requests")  # or its journal fills its heap
                seen.append(servers[name].measure_read_rate(target, client, load))
        rate = {key: median(seen) for key, seen in rates.items()}
        print_table(
            ["Server", *CLIENTS.values(), "Start"],
            [
                [name, *(f"{rate[name, client]:,.0f}/s" for client in CLIENTS), format_duration(median(starts[name]))]
                for name in servers
            ],
        )
        memory = {name: _measure_memory_under_load(servers[name], target, minute) for name in (OURS, TUNED)}
        resets = _measure_resets(servers[OURS], servers[TUNED])

    def format_ratios(ours, theirs):
        return ", ".join(f"{rate[ours, client] / rate[theirs, client]:.1f}×" for client in CLIENTS)

    pairs = (OURS, SHIPPED), (OURS, TUNED), (UNCACHED, "json-server"), (UNCACHED, SHIPPED)
    rows = [[f"{ours}, against {theirs}", format_ratios(ours, theirs)] for ours, theirs in pairs]
    rows += [
        [f"Start, against {name}", f"{median(starts[OURS]) / median(starts[name]):.2f}"]
        for name in (SHIPPED, "Mockoon")
    ]
    for name, (halfway, last) in memory.items():
        rows += [[f"Memory of {name}, halfway and at the end", f"{halfway:.0f} MB, {last:.0f} MB"]]
    rows += [[name, format_duration(time)] for name, time in resets.items()]
    print_table(["Measure", "Measured"], rows)


def _measure_memory_under_load(server, target, minute):
    return [server.measure_wrk_rate(target, 16, minute // 2) and server.get_memory_mb() for _ in range(2)]


def _measure_resets(ours, wiremock):
    mine, theirs = Http(ours.port), Http(wiremock.port)
    stub = {"request": {"url": "/new"}, "response": {"status": 200}}

    def create_dataset():
        mine.send_checked("POST", f"{V1}/datasets", {"name": "new"})

    reset = build_raw_request(ours.port, "POST", "/_mock/reset")
    return {
        "WireMock's reset after a write": measure_seconds(
            build_raw_request(wiremock.port, "POST", "/__admin/reset"),
            500,
            lambda: theirs.send_checked("POST", "/__admin/mappings", stub),
        ),
        "Reset after a write": measure_seconds(reset, 500, create_dataset),
        "A new sandbox": measure_seconds(build_raw_request(ours.port, "POST", "/_mock/sandboxes"), 500),
        "The first write after a reset, which copies the state": measure_seconds(create_dataset, 500, reset),
    }
