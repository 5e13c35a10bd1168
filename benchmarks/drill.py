"""What a drill of a gate costs, beyond the client's own time and waits."""

import time

import requests

from benchmarks.harness import V2, format_duration, print_table
from mockplatform import MockPlatform

TIMEOUT_SECONDS = 0.5


def run_gate(platform, experiment_id):
    """A correct gate that never retries, so it has no delays of its own."""
    with requests.Session() as http:
        http.trust_env = False

        def send_request(method, path, **options):
            response = http.request(method, f"{platform.url}{V2}/{path}", timeout=TIMEOUT_SECONDS, **options)
            response.raise_for_status()
            return response.json()

        def get_rows(path, page=1):
            body = send_request("GET", path, params={"pageNumber": page})
            next_page = body["meta"]["pagination"]["nextPage"]
            return body["data"] + (get_rows(path, next_page) if next_page else [])

        dataset_id = send_request("GET", f"experiments/{experiment_id}")["data"]["datasetId"]
        examples = get_rows(f"datasets/{dataset_id}/examples")
        group_id = send_request("PUT", f"experiments/{experiment_id}/trigger", json={})["data"]["id"]
        while (group := send_request("GET", f"runGroups/{group_id}")["data"])["status"] in ("pending", "running"):
            pass
        if group["status"] != "completed":
            raise RuntimeError(group["status"])
        results = get_rows(f"runs/{group['runs'][0]['id']}/results")
        verdicts = [score["passed"] for result in results for score in result["scores"]]
        return f"{verdicts.count(True)} passed, of {len(examples)} examples"


def run_benchmark(scratch, options):
    client_seconds = []

    def run_timed_gate(platform):
        """Record the gate's own CPU time, and its wait for a response that is withheld."""
        start_time = time.thread_time()
        try:
            return run_gate(platform, experiment.id)
        except requests.Timeout:
            client_seconds.append(TIMEOUT_SECONDS)
            raise
        finally:
            client_seconds.append(time.thread_time() - start_time)

    with MockPlatform() as platform:
        experiment = platform.add_experiment(examples=10, runs_per_example=3)
        start_time = time.perf_counter()
        case_count = len(platform.drill(run_timed_gate).verdicts)
        elapsed = time.perf_counter() - start_time
    print_table(
        ["Cases", "Time", "For one case, beyond the client's own time and waits"],
        [[case_count, format_duration(elapsed), format_duration((elapsed - sum(client_seconds)) / case_count)]],
    )
