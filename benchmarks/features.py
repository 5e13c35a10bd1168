"""Each feature through HTTP and the command line, on a run of 5,000 trials and of 50,000."""

import json

from benchmarks.harness import (
    MOCKPLATFORM,
    V1,
    V2,
    Http,
    build_serve_command,
    generate_seed,
    measure_seconds,
    print_growth_table,
    run_command,
    start_server,
)


def run_benchmark(scratch, options):
    print_growth_table(_measure_features, scratch, options)


def _measure_features(scratch, examples):
    seed, times = scratch / "seed", {}
    times["`generate`"] = measure_seconds(lambda: generate_seed(seed, examples))
    with start_server(build_serve_command(seed, "--pace", "instant")) as server:
        times["`serve`, until its first response"] = server.start_seconds
        loaded, http = server.get_memory_mb(), Http(server.port)
        (seeded,) = http.get_json("GET", "/_mock/catalog")["runs"].values()
        for _ in range(100):
            http.send_checked("POST", "/_mock/sandboxes")
        print(
            f"{examples * 10:,} trials: {loaded:.0f} MB loaded, {server.get_memory_mb():.0f} MB with 100 sandboxes.\n"
        )
        times |= _measure_reads(http, seeded, examples)
        run_id, source = seeded["id"], ("--url", server.url)
        (results := scratch / "results.json").write_text(
            json.dumps(http.get_json("GET", f"{V1}/runs/{run_id}/results")["data"])
        )
        for name, arguments in {
            "`validate`": ("validate", seed),
            "`view --seed`": ("view", run_id, "--seed", seed),
            "`view --url`": ("view", run_id, *source),
            "`view --url --html`": ("view", run_id, "--html", scratch / "report.html", *source),
            "`gate --url`": ("gate", run_id, "--threshold", 0, "--min-coverage", 0, *source),
            "`check`": ("check", server.url),
            "`dump`": ("dump", server.url, "-o", scratch / "dump"),
            "`record --no-traces`": ("record", server.url, "--no-traces", "-o", scratch / "recording"),
            "`import`, without traces": ("import", results, "-o", scratch / "imported"),
            "`load`": ("load", server.url, seed),
        }.items():
            times[name] = measure_seconds(lambda arguments=arguments: run_command(*MOCKPLATFORM, *arguments))
        return times | _measure_writes(http, seeded, examples)


def _measure_reads(http, seeded, examples):
    """Time the read requests. A unique query parameter bypasses the response cache."""
    run_path, misses = f"runs/{seeded['id']}", iter(range(10**9))
    row = http.get_json("GET", f"{V2}/{run_path}/results")["data"][0]

    def measure_uncached(path, repeats):
        return measure_seconds(
            lambda: http.send_checked("GET", f"{path}{'&' if '?' in path else '?'}miss={next(misses)}"), repeats
        )

    return {
        "First page of 100 results": measure_uncached(f"{V2}/{run_path}/results?pageSize=100", 50),
        "Last page": measure_uncached(f"{V2}/{run_path}/results?pageSize=100&pageNumber={examples // 10}", 50),
        "All results in one v1 response": measure_uncached(f"{V1}/{run_path}/results", 7),
        "CSV export": measure_uncached(f"{V1}/{run_path}/export", 7),
        "CSV export, repeated": measure_seconds(lambda: http.send_checked("GET", f"{V1}/{run_path}/export"), 5),
        "JSON export": measure_uncached(f"{V2}/{run_path}/export?format=json", 7),
        "Task events": measure_uncached(f"{V2}/runResults/{row['id']}/taskEvents", 50),
        "A run with its snapshot": measure_uncached(f"{V2}/{run_path}", 5),
        "List of experiments": measure_uncached(f"{V2}/experiments", 50),
        "Summary": measure_uncached(f"/_mock/{run_path}/summary", 3),
        "Home page": measure_uncached("/", 3),
        "Example page, with its activity": measure_uncached(
            f"/{run_path}/examples/{row['exampleId']}?activity={row['id']}", 5
        ),
        "Report page": measure_uncached(f"/runs/{seeded['id']}", 3),
    }


def _measure_writes(http, seeded, examples):
    names, experiment = iter(range(10**9)), f"{V1}/experiments/{seeded['experimentId']}"
    rows = "prompt,expected_response\n" + "".join(f"Where is order {n}?,It left today.\n" for n in range(examples))

    def create_dataset():
        return f"{V1}/datasets/{http.get_json('POST', f'{V1}/datasets', {'name': f'n{next(names)}'})['data']['id']}"

    def get_page():
        http.send_checked("GET", f"{V2}/runs/{seeded['id']}/results")

    dataset = f"{V1}/datasets/{http.get_json('GET', experiment)['data']['datasetId']}"
    first = http.get_json("GET", f"{dataset}/examples")["data"][0]["id"]
    return {
        "First write, which copies the state": measure_seconds(create_dataset),
        "A later write": measure_seconds(create_dataset, 50),
        "A page of 20 after a write": measure_seconds(get_page, 50, create_dataset),
        "Import of its examples": measure_seconds(
            lambda: http.send_checked("POST", f"{create_dataset()}/examples/import", rows, "text/csv"), 3
        ),
        "Trigger and run to the end": measure_seconds(lambda: http.send_checked("POST", f"{experiment}/trigger")),
        "Deleting an example from both runs": measure_seconds(
            lambda: http.send_checked("DELETE", f"{V1}/examples/{first}")
        ),
        "Deleting the experiment": measure_seconds(lambda: http.send_checked("DELETE", experiment)),
        "Reset": measure_seconds(lambda: http.send_checked("POST", "/_mock/reset")),
    }
