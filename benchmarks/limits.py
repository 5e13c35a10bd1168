"""Input at and past each stated limit, against a server whose memory is capped."""

import json
import resource
from itertools import chain

from benchmarks import limits_of_scripts
from benchmarks.harness import (
    V1,
    Http,
    build_serve_command,
    format_duration,
    measure_seconds,
    print_table,
    start_server,
)

CAP_BYTES = 3 << 30
CAP_SECONDS = 60
MIB = 1 << 20


def _build_upload(size):
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.bin"\r\n\r\n'
    return head + bytes(size) + b"\r\n--b--\r\n", "multipart/form-data; boundary=b"


def _build_simulated_seed(runs):
    experiment = {"datasetId": "d", "targetAgent": "A", "evaluatorIds": ["SQL"], "runsPerExample": 10}
    return [
        {"kind": "dataset", "name": "d", "spec": {"examples": [{"prompt": "p"}] * 5000}},
        {"kind": "experiment", "name": "e", "spec": experiment},
        *({"kind": "run", "name": f"r{n}", "spec": {"experiment": "e"}} for n in range(runs)),
    ]


def _iter_cases(http):
    """Yield the name, expected status and request of each case."""
    datasets = f"{V1}/datasets"
    examples = f"{datasets}/{http.get_json('POST', datasets, {'name': 'limits'})['data']['id']}/examples"
    file = f"{V1}/examples/{http.get_json('POST', examples, {'prompt': 'p'})['data']['id']}/inputArtifact"
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    importing, seed = ("POST", f"{examples}/import"), ("PUT", "/_mock/seed")
    yield "A prompt of nearly 16 MiB", 201, ("POST", examples, {"prompt": "x" * (16 * MIB - 100)})
    yield "A body over 16 MiB", 400, ("POST", datasets, bytes(16 * MIB + 1))
    yield "A body of a million keys", 400, ("POST", datasets, {f"k{n}": 0 for n in range(1_000_000)})
    yield "A body nested a million deep", 400, ("POST", datasets, b"[" * 1_000_000)
    yield "A list of five million evaluators", 422, ("POST", f"{V1}/experiments", {"evaluatorIds": [0] * 5_000_000})
    yield "A file of 10,000,000 bytes", 200, ("POST", file, *_build_upload(10_000_000))
    yield "A file one byte larger", 422, ("POST", file, *_build_upload(10_000_001))
    yield "An import of 100,000 rows", 200, (*importing, b"prompt\n" + b"a\n" * 100_000, "text/csv")
    yield "An import of eight million rows", 422, (*importing, b"prompt\n" + b"a\n" * 8_000_000, "text/csv")
    yield "An import of 16 MB of commas", 422, (*importing, b"prompt\n" + b"," * 16_000_000, "text/csv")
    yield (
        "An import of 16 MB of commas, in rows",
        422,
        (*importing, b"prompt\n" + (b"," * 799 + b"\n") * 20_000, "text/csv"),
    )
    yield "An import with an open quote of 16 MB", 422, (*importing, b'prompt\n"' + b'""' * 8_000_000, "text/csv")
    yield "A query of 100 KB", 400, ("GET", f"{datasets}?name={'x' * 100_000}")
    http.connection.close()
    yield "A fault over 1 MiB", 507, ("POST", "/_mock/faults", {"path": "*", "body": "x" * MIB})
    yield "A fault of a million unknown keys", 422, ("POST", "/_mock/faults", {f"k{n}": 0 for n in range(1_000_000)})
    for _ in range(1000):
        http.send_checked("POST", "/_mock/faults", {"path": "*a" * 499 + "b", "status": 500})
        http.send_checked("POST", "/_mock/sandboxes")
    yield "Fault 1,001", 507, ("POST", "/_mock/faults", {"path": "*", "status": 500})
    yield "A long path against 1,000 faults of 500 stars", 404, ("GET", "/api/" + "a" * 8000)
    yield "Sandbox 1,001", 507, ("POST", "/_mock/sandboxes")
    for _ in range(200):
        http.send("POST", datasets, json.dumps("token=" * 170_000).encode())
    yield "The journal after 200 MB of bodies", 200, ("GET", "/_mock/requests")
    yield "Its violations", 200, ("GET", "/_mock/violations")
    yield "A seed whose aliases double 60 times", 422, (*seed, bomb.encode())
    yield "A seed nested a million deep", 422, (*seed, b"a: " + b"[" * 1_000_000)
    yield "A seed over 256 MiB", 413, (*seed, bytes(256 * MIB + 1))
    yield "A seed of 1,050,000 simulated trials", 422, (*seed, _build_simulated_seed(21))
    yield "A seed of 1,000,000 simulated trials", 200, (*seed, _build_simulated_seed(20))


def run_benchmark(scratch, options):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))

    def iter_rows():
        for name, status, request in chain(limits_of_scripts.iter_cases(http), _iter_cases(http)):
            responses = []
            time = measure_seconds(lambda request=request, responses=responses: responses.append(http.send(*request)))
            assert responses[0][0] == status, (name, responses[0][0], responses[0][1][:300])
            assert time < CAP_SECONDS, (name, time)
            yield name, status, format_duration(time), f"{server.get_memory_mb('VmHWM'):.0f} MB"

    with start_server(build_serve_command("empty"), preexec_fn=limit_memory) as server:
        http = Http(server.port)
        print_table(["Input", "Status", "Time", "Peak memory so far"], iter_rows())
