"""How long health and another sandbox's small, uncached read wait while the server does bulk work."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from benchmarks.harness import (
    V1,
    Http,
    build_serve_command,
    format_duration,
    generate_seed,
    measure_seconds,
    print_table,
    start_server,
)


def run_benchmark(scratch, options):
    with start_server(
        build_serve_command(generate_seed(scratch / "seed", 500 if options.quick else 5000), "--pace", "instant")
    ) as server:
        busy, health = Http(server.port), Http(server.port)
        (run,) = busy.get_json("GET", "/_mock/catalog")["runs"].values()
        other = Http(server.port, f"/_sandbox/{busy.get_json('POST', '/_mock/sandboxes')['name']}")
        misses = iter(range(10**9))
        probes = (
            lambda: health.send_checked("GET", "/_mock/health"),
            lambda: other.send_checked("GET", f"{V1}/runs/{run['id']}/results?pageSize=20&miss={next(misses)}"),
        )
        work = {
            "CSV export": ("GET", f"{V1}/runs/{run['id']}/export"),
            "JSON export": ("GET", f"{V1}/runs/{run['id']}/export?format=json"),
            "All results in one response": ("GET", f"{V1}/runs/{run['id']}/results"),
            "A run": ("POST", f"{V1}/experiments/{run['experimentId']}/trigger"),
        }
        rows = (
            [name, *_measure_latencies(lambda request=request: busy.send_checked(*request), probes)]
            for name, request in work.items()
        )
        print_table(["During", "Health: median, worst", "Small read: median, worst"], rows)


def _measure_latencies(work, probes):
    waits = [[] for _ in probes]
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            for seen, probe in zip(waits, probes, strict=True):
                seen.append(measure_seconds(probe))
            time.sleep(0.01)
        working.result()
    return [f"{format_duration(median(seen))}, {format_duration(max(seen))}" for seen in waits]
