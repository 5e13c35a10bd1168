"""A whole test of a gate against `serve`, and against WireMock replaying the same bytes. Needs Java and npm."""

import base64
import json
import time
from contextlib import ExitStack
from functools import partial
from statistics import median

import requests

from benchmarks.harness import V1, build_serve_command, format_duration, measure_seconds, print_table, start_server
from benchmarks.peers import OURS, SHIPPED, TUNED, build_wiremock_commands

TESTS_PER_ROUND = 100


def run_benchmark(scratch, options):
    round_count, warm_up_seconds = (2, 5) if options.quick else (7, 25)
    with ExitStack() as running:
        servers = {OURS: running.enter_context(start_server(build_serve_command()))}
        for name, command in build_wiremock_commands(scratch).items():
            servers[name] = running.enter_context(start_server(command, "/__admin/mappings"))
        responses = []
        run_gate_test(servers[OURS].url, add_experiment, lambda response, **_: responses.append(response))
        tests = {OURS: partial(run_gate_test, servers[OURS].url, add_experiment)}
        for name in (SHIPPED, TUNED):
            set_up = partial(import_scenario, build_scenario(responses[2:]), responses[1].json()["id"])
            tests[name] = partial(run_gate_test, servers[name].url, set_up)
            deadline = time.monotonic() + warm_up_seconds
            while time.monotonic() < deadline:
                tests[name]()
        wall_times, cpu_times = {name: [] for name in tests}, {name: [] for name in tests}
        for _ in range(round_count):
            for name, test in tests.items():
                cpu_before = servers[name].get_cpu_seconds()
                wall_times[name].append(measure_seconds(test, TESTS_PER_ROUND))
                cpu_times[name].append((servers[name].get_cpu_seconds() - cpu_before) / TESTS_PER_ROUND)
    print_table(
        ["Server", f"A test of {len(responses)} requests", "The server's CPU time", "mockplatform's relative speed"],
        [
            [
                name,
                format_duration(median(wall_times[name])),
                format_duration(median(cpu_times[name])),
                f"{median(wall_times[name]) / median(wall_times[OURS]):.2f}×",
            ]
            for name in tests
        ],
    )


def run_gate_test(url, set_up, *response_hooks):
    """Set up an experiment, trigger it, poll it to the end, and read its results, its CSV and five traces."""
    with requests.Session() as http:
        http.hooks["response"] = [lambda response, **_: response.raise_for_status(), *response_hooks]
        api = url + V1
        (run,) = http.post(f"{api}/experiments/{set_up(http, url)}/trigger").json()["data"]
        while run["status"] in ("pending", "running"):
            run = http.get(f"{api}/runs/{run['id']}").json()["data"]
        results = http.get(f"{api}/runs/{run['id']}/results").json()["data"]
        assert len(results) == 30
        assert len(http.get(f"{api}/runs/{run['id']}/export").text.splitlines()) == 31
        for result in results[:5]:
            assert http.get(f"{api}/runResults/{result['id']}/taskEvents").json()["data"]


def add_experiment(http, url):
    http.post(f"{url}/_mock/reset")
    return http.post(f"{url}/_mock/experiments", json={"examples": 10, "runsPerExample": 3}).json()["id"]


def import_scenario(scenario, experiment_id, http, url):
    http.post(f"{url}/__admin/reset")
    http.post(f"{url}/__admin/mappings/import", data=scenario)
    return experiment_id


def build_scenario(responses):
    """Return WireMock's import document for a scenario that replays `responses` in order."""
    mappings = [
        {
            "scenarioName": "gate",
            "requiredScenarioState": str(index) if index else "Started",
            "newScenarioState": str(index + 1),
            "request": {"method": response.request.method, "url": response.request.path_url},
            "response": {
                "status": response.status_code,
                "headers": {"Content-Type": response.headers["Content-Type"]},
                "base64Body": base64.b64encode(response.content).decode(),
            },
        }
        for index, response in enumerate(responses)
    ]
    return json.dumps({"mappings": mappings}).encode()
