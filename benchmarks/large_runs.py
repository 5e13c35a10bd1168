"""The slowest things that can be done with a run of 50,000 trials."""

import json

from benchmarks.harness import (
    MOCKPLATFORM,
    V1,
    Http,
    build_serve_command,
    format_duration,
    generate_seed,
    measure_seconds,
    print_table,
    run_command,
    start_server,
)


def run_benchmark(scratch, options):
    seed = generate_seed(scratch / "seed", 500 if options.quick else 5000)
    timings = _measure_large_run(scratch, seed)
    print_table(["Measure", "Time"], [[name, format_duration(seconds)] for name, seconds in timings.items()])


def _measure_large_run(scratch, seed):
    def measure_command(*arguments):
        return measure_seconds(lambda: run_command(*MOCKPLATFORM, *arguments))

    with start_server(build_serve_command(seed, "--pace", "instant")) as server:
        http, results = Http(server.port), scratch / "results.json"
        (seeded,) = http.get_json("GET", "/_mock/catalog")["runs"].values()
        results.write_text(json.dumps(http.get_json("GET", f"{V1}/runs/{seeded['id']}/results")["data"]))
        trigger = f"{V1}/experiments/{seeded['experimentId']}/trigger"
        return {
            "`record --no-traces`": measure_command("record", server.url, "--no-traces", "-o", scratch / "recording"),
            "`import`, without traces": measure_command("import", results, "-o", scratch / "imported"),
            "`view --url --html`": measure_command(
                "view", seeded["id"], "--url", server.url, "--html", scratch / "a.html"
            ),
            "Trigger and run to the end": measure_seconds(lambda: http.send_checked("POST", trigger)),
            "`serve`, until its first response": server.start_seconds,
        }
