"""A CI gate: runs an experiment, and passes only if every trial was measured and enough of them passed.

    SAM_WEBUI_URL=https://... SAM_AUTH_TOKEN=... python gate.py EXPERIMENT_ID [--min-pass-rate 0.8]

It exits with 0 for a pass, 1 for a failure, and 2 if the platform could not be asked. It knows nothing of the mock.
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from typing import Any

import urllib3

Json = dict[str, Any]


class PlatformUnavailable(Exception):
    """The platform gave no usable response."""


class Platform:
    """The few calls that the gate makes."""

    def __init__(self, url: str, token: str | None = None) -> None:
        self.base = f"{url}/api/v1/platform/evaluations"
        # urllib3 waits for Retry-After, and does not repeat a POST: a second trigger would start a second run.
        retries = urllib3.Retry(total=3, backoff_factor=0.1, status_forcelist=[429, 502, 503])
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = urllib3.PoolManager(retries=retries, timeout=10, headers=headers)

    def trigger(self, experiment_id: str) -> list[Json]:
        """Start one run for each of the experiment's models."""
        return self._call("POST", f"experiments/{experiment_id}/trigger", json={})["data"]

    def get_run(self, run_id: str) -> Json:
        return self._call("GET", f"runs/{run_id}")["data"]

    def cancel(self, run_id: str) -> None:
        self._call("POST", f"runs/{run_id}/cancel")

    def iter_results(self, run_id: str) -> Iterator[Json]:
        """Yield each result once. An insertion between two pages repeats a row, and a deletion can skip one."""
        page, row_count, seen_ids = 1, 0, set[str]()
        while page:
            body = self._call("GET", f"runs/{run_id}/results?pageSize=100&pageNumber={page}")
            pagination = body["meta"]["pagination"]
            if pagination["count"] < row_count:
                raise PlatformUnavailable("A result was deleted between two pages.")
            yield from (result for result in body["data"] if result["id"] not in seen_ids)
            seen_ids.update(result["id"] for result in body["data"])
            page, row_count = pagination["nextPage"], pagination["count"]

    def _call(self, method: str, path: str, json: Json | None = None) -> Json:
        try:
            response = self.http.request(method, f"{self.base}/{path}", json=json)
            if response.status >= 300:
                raise PlatformUnavailable(f"{method} {path} answered {response.status}")
            return response.json()
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise PlatformUnavailable(f"{method} {path} failed: {error}") from error


def run_gate(
    platform: Platform, experiment_id: str, *, min_pass_rate: float = 0.8, timeout: float = 3600, interval: float = 5
) -> list[str]:
    """Run the experiment, and return the reasons why it fails. It passes if there are none."""
    deadline, reasons = time.monotonic() + timeout, []
    for started in platform.trigger(experiment_id):
        run = platform.get_run(started["id"])
        while is_active(run) and time.monotonic() < deadline:
            time.sleep(interval)
            run = platform.get_run(run["id"])
        if is_active(run):
            platform.cancel(run["id"])
            reasons.append("The run did not finish in time.")
        elif reason := get_failure_reason(run, list(platform.iter_results(run["id"])), min_pass_rate):
            reasons.append(reason)
    return reasons


def is_active(run: Json) -> bool:
    return run["status"] in ("pending", "running")


def get_failure_reason(run: Json, results: list[Json], min_pass_rate: float) -> str | None:
    """A run that ended early may still be `completed_with_warnings`, and all its finished trials may have passed."""
    if run["errorMessage"]:
        return run["errorMessage"]
    scores = [score for result in results for score in result["scores"]]
    if any((score["reasoning"] or "").startswith("Evaluation failed: ") for score in scores):
        return "A judge failed, so its zeros say nothing of the agent."
    if run["status"] not in ("completed", "completed_with_warnings"):
        return f"The run's status is {run['status']}."
    if blocked := sum(result["failureKind"] == "auth_required" for result in results):
        return f"{blocked} of {len(results)} trials were blocked on a credential."
    verdicts = [score["passed"] for score in scores if score["passed"] is not None]
    if not verdicts or not all(result["scores"] for result in results):
        return "Some trials were not scored."
    if (pass_rate := sum(verdicts) / len(verdicts)) < min_pass_rate:
        return f"The pass rate is {pass_rate:.0%}, below {min_pass_rate:.0%}."
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("experiment_id")
    parser.add_argument("--min-pass-rate", type=float, default=0.8)
    parser.add_argument("--timeout", type=float, default=3600, help="seconds to wait for the runs")
    parser.add_argument("--interval", type=float, default=5, help="seconds between polls")
    options = vars(parser.parse_args())
    try:
        reasons = run_gate(Platform(os.environ["SAM_WEBUI_URL"], os.environ.get("SAM_AUTH_TOKEN")), **options)
    except PlatformUnavailable as error:
        print(error, file=sys.stderr)
        return 2
    print("\n".join(reasons) or "The gate passed.")
    return 1 if reasons else 0


if __name__ == "__main__":
    sys.exit(main())
