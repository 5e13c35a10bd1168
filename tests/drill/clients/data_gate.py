"""A gate that is correct unless one data bug is enabled. Usage: data_gate.py trigger|latest EXPERIMENT_ID [BUG]."""

import csv
import io
import json
import os
import sys
from urllib.request import Request, urlopen

API = f"{os.environ['MOCKPLATFORM_URL']}/api/v1/platform/evaluations"
MODE, EXPERIMENT_ID, BUG = [*sys.argv[1:], None][:3]
MIN_PASS_RATE = 0.6


def fetch_text(path, method="GET"):
    with urlopen(Request(f"{API}/{path}", method=method), timeout=5) as response:
        return response.read().decode()


def iter_rows(path):
    page_number = 1
    while page_number:
        body = json.loads(fetch_text(f"{path}?pageSize=100&pageNumber={page_number}"))
        yield from body["data"]
        page_number = None if BUG == "reads-first-page" else body["meta"]["pagination"]["nextPage"]


def get_finished_run():
    if MODE == "latest":
        return next(iter_rows(f"experiments/{EXPERIMENT_ID}/runs"))
    run = json.loads(fetch_text(f"experiments/{EXPERIMENT_ID}/trigger", "POST"))["data"][0]
    while run["status"] in ("pending", "running"):
        run = json.loads(fetch_text(f"runs/{run['id']}"))["data"]
    return run


def read_csv_verdicts(run_id):
    text = fetch_text(f"runs/{run_id}/export")
    if BUG == "splits-csv-on-commas":
        header, *rows = (line.split(",") for line in text.splitlines())
    else:
        header, *rows = csv.reader(io.StringIO(text, newline=""))
    cells = [cell for row in rows for name, cell in zip(header, row, strict=False) if name.startswith("passed_")]
    return [bool(cell) if BUG == "casts-csv-text-to-bool" else cell == "true" for cell in cells if cell]


def get_verdict(result):
    """Whether every evaluator passed `result`, or None if it was not measured."""
    verdicts = [score["passed"] for score in result["scores"]]
    if BUG == "strips-null-response" and not result["agentResponse"].strip():
        return False
    if BUG == "tests-key-presence":
        verdicts = ["passed" in score for score in result["scores"]]
    if BUG == "counts-null-as-failed":
        verdicts = [bool(verdict) for verdict in verdicts]
    if BUG == "counts-null-as-passed":
        verdicts = [verdict is not False for verdict in verdicts]
    if BUG == "sums-null-verdicts" and verdicts:
        return sum(verdicts) == len(verdicts)
    if BUG == "indexes-empty-scores" and result["scores"][0]["passed"] is None:
        return None
    if verdicts := [verdict for verdict in verdicts if verdict is not None]:
        return all(verdicts)
    return (
        {"counts-blocked-as-failed": False, "counts-blocked-as-passed": True}.get(BUG) if is_blocked(result) else None
    )


def is_blocked(result):
    if BUG == "matches-error-prefix":
        return (result["errorMessage"] or "").startswith("Authentication required:")
    return result["failureKind"] == "auth_required"


def is_passing(passed_count, measured_count):
    if BUG == "divides-by-zero":
        return passed_count / measured_count >= MIN_PASS_RATE
    if not measured_count:
        return BUG == "passes-without-measurements"
    if BUG == "compares-percentage-with-fraction":
        return 100 * passed_count / measured_count >= MIN_PASS_RATE
    if BUG == "uses-any-for-all":
        return passed_count > 0
    return passed_count / measured_count >= MIN_PASS_RATE


def main():
    run = get_finished_run()
    if run["status"] not in ("completed", "completed_with_warnings") and BUG != "passes-without-measurements":
        sys.exit(f"The run is {run['status']}.")
    if "csv" in (BUG or ""):
        verdicts = read_csv_verdicts(run["id"])
    else:
        results = list(iter_rows(f"runs/{run['id']}/results"))
        verdicts = [verdict for verdict in map(get_verdict, results) if verdict is not None]
        if BUG in (None, "matches-error-prefix"):
            print(f"Blocked trials: {sum(map(is_blocked, results))}")
    print(f"Pass rate: {sum(verdicts) / max(len(verdicts), 1):.1%} ({sum(verdicts)} of {len(verdicts)})")
    sys.exit(0 if is_passing(sum(verdicts), len(verdicts)) else 1)


if __name__ == "__main__":
    main()
