"""Trigger an experiment (v1). Exit 0 if every run passes, 1 if one does not, 2 on error."""

import argparse
import http.client
import json
import logging
import os
import sys
import time
import urllib.request

log = logging.getLogger("gate")


def request_json(path, method="GET"):  # noqa: RET503 (the last attempt raises)
    """Retry transient GET failures. A POST is not idempotent, so it is sent once."""
    url = f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations/{path}"
    for attempt in range(4):
        try:
            with urllib.request.urlopen(urllib.request.Request(url, method=method), timeout=2) as response:
                return json.load(response)
        except (OSError, http.client.HTTPException) as error:
            status = getattr(error, "code", None)
            if method != "GET" or attempt == 3 or (status and status < 500 and status != 429):
                raise RuntimeError(f"{method} {path}: {error}") from error
            retry_after = error.headers.get("Retry-After", "") if status else ""
            log.warning("retrying GET %s: %s", path, error)
            time.sleep(int(retry_after) if retry_after.isdigit() else 0.1 * 2**attempt)


def check_run(run_id, threshold, deadline):
    while (run := request_json(f"runs/{run_id}")["data"])["status"] in ("pending", "running"):
        if time.monotonic() > deadline:
            raise TimeoutError(f"run {run_id} is still {run['status']} after --timeout")
        time.sleep(0.05)
    if run["status"] not in ("completed", "completed_with_warnings"):
        log.error("run %s is %s: %s", run_id, run["status"], run["errorMessage"])
        return False
    results, page_number = [], 1
    while page_number:
        page = request_json(f"runs/{run_id}/results?pageSize=100&pageNumber={page_number}")
        results += page["data"]
        page_number = page["meta"]["pagination"]["nextPage"]
    verdicts = [s["passed"] for result in results for s in result["scores"] if s["passed"] is not None]
    if unscored_count := sum(not result["scores"] for result in results):
        log.warning("run %s: %d unscored trials are excluded", run_id, unscored_count)
    log.info("run %s: %d of %d verdicts passed", run_id, sum(verdicts), len(verdicts))
    return bool(verdicts) and sum(verdicts) / len(verdicts) >= threshold


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment_id")
    parser.add_argument("--threshold", type=float, default=0.9)
    parser.add_argument("--timeout", type=float, default=600, help="polling timeout in seconds")
    args = parser.parse_args()
    try:
        runs = request_json(f"experiments/{args.experiment_id}/trigger", "POST")["data"]
        deadline = time.monotonic() + args.timeout
        outcomes = [check_run(run["id"], args.threshold, deadline) for run in runs]
    except Exception:
        log.exception("cannot evaluate experiment %s", args.experiment_id)
        sys.exit(2)
    sys.exit(0 if outcomes and all(outcomes) else 1)
