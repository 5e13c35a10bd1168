"""A gate and an exporter that are sound, unless one flaw is switched on. Also a command: gate|export URL [FLAW]."""

import contextlib
import json
import sys
from dataclasses import dataclass

import requests


@dataclass
class Pagination:
    pageNumber: int
    count: int
    pageSize: int
    nextPage: int | None
    totalPages: int


class Platform:
    def __init__(self, url, defect=None, timeout=30):
        self.base, self.defect = f"{url}/api/v1/platform/evaluations", defect
        self.timeout = None if defect == "no timeout" else timeout
        self.session = requests.Session()
        self.session.trust_env = False

    def send_request(self, method, path, **options):
        """It never retries, but for a flaw."""
        while True:
            try:
                response = self.session.request(method, f"{self.base}/{path}", timeout=self.timeout, **options)
            except requests.ConnectionError:
                if self.defect == "retries a write":
                    continue
                raise
            retried = {"retries for ever": 503, "retries a 401": 401, "ignores Retry-After": 429}.get(self.defect)
            if response.status_code != retried:
                response.raise_for_status()
                return response

    def list_rows(self, path, **query):
        page = 1
        while page:
            try:
                body = self.send_request("GET", path, params={"pageNumber": page, **query}).json()
            except requests.HTTPError:
                if self.defect == "takes an error for the end":
                    return
                raise
            yield from body["data"]
            if self.defect == "refuses new fields":
                Pagination(**body["meta"]["pagination"])
            if self.defect == "reads one page" or (self.defect == "stops at a short page" and len(body["data"]) < 20):
                return
            page = body["meta"]["pagination"]["nextPage"]

    def get_experiment(self):
        return next(self.list_rows("experiments"))["id"]


def run_gate(url, defect=None, timeout=30):
    try:
        return _evaluate_gate(Platform(url, defect, timeout), defect)
    except Exception:
        if defect == "exits with 0 on an exception":
            return "skipped"
        raise


def _evaluate_gate(platform, defect):
    run = platform.send_request("POST", f"experiments/{platform.get_experiment()}/trigger").json()["data"][0]
    polls = 0
    while run["status"] != "completed" if defect == "waits only for completed" else _is_active(run):
        if polls == {"gives up after five polls": 5, "does not wait": 0}.get(defect):
            break
        run, polls = platform.send_request("GET", f"runs/{run['id']}").json()["data"], polls + 1
    if run["status"] != "completed" and defect not in ("ignores the status", "does not wait"):
        raise RuntimeError(f"The run is {run['status']}.")
    passed = [score["passed"] for row in platform.list_rows(f"runs/{run['id']}/results") for score in row["scores"]]
    if None in passed:
        raise RuntimeError("A score has no verdict.")
    return f"{'PASS' if all(passed) or sum(passed) >= len(passed) / 4 else 'FAIL'}: {sum(passed)} of {len(passed)}"


def _is_active(run):
    return run["status"] in ("pending", "running")


def export_results(url, defect=None):
    platform = Platform(url, defect)
    run = next(platform.list_rows(f"experiments/{platform.get_experiment()}/runs"))
    lines = []
    for is_last_try in (defect != "starts again without discarding", True):
        try:
            for row in platform.list_rows(f"runs/{run['id']}/results", pageSize=2):
                lines.append(_format_row(row, defect))
            break
        except requests.RequestException:
            if is_last_try:
                raise
    return "\n".join([*lines, _download_csv(platform, run)])


def _format_row(row, defect):
    score = (
        row["scores"][0] if defect == "takes the first score" else min(row["scores"], key=lambda s: s["evaluatorId"])
    )
    id = next(iter(row.values())) if defect == "takes fields by position" else row["id"]
    return f"{id},{json.dumps(score['passed'])},{score['score']}"


def _download_csv(platform, run):
    path = f"runs/{run['id']}/export"
    if platform.defect == "saves an error page":
        return platform.session.get(f"{platform.base}/{path}", timeout=platform.timeout).text
    response, content = platform.send_request("GET", path, stream=True), b""
    with contextlib.suppress(requests.RequestException if platform.defect == "saves half a CSV" else ()):
        for chunk in response.iter_content(64):
            content += chunk
    return content.decode()


if __name__ == "__main__":
    print({"gate": run_gate, "export": export_results}[sys.argv[1]](*sys.argv[2:]))
