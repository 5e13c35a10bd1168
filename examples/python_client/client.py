"""A small client of the evaluations API: the code under test in this example. It knows nothing of the mock."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import urllib3

Result = dict[str, Any]


class PlatformError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status


class EvaluationsClient:
    def __init__(self, url: str, page_size: int = 100) -> None:
        self.base = f"{url}/api/v1/platform/evaluations"
        self.page_size = page_size
        retries = urllib3.Retry(total=3, backoff_factor=0.01, status_forcelist=[429, 502, 503], raise_on_status=False)
        self.http = urllib3.PoolManager(retries=retries, timeout=10)

    def iter_results(self, run_id: str) -> Iterator[Result]:
        """Yield each result once. An insertion between two pages repeats a row, and a deletion can skip one."""
        page, row_count, seen_ids = 1, 0, set[str]()
        while page:
            body = self._get(f"runs/{run_id}/results", pageNumber=page, pageSize=self.page_size).json()
            pagination = body["meta"]["pagination"]
            if pagination["count"] < row_count:
                raise PlatformError(409, "A result was deleted between two pages.")
            yield from (result for result in body["data"] if result["id"] not in seen_ids)
            seen_ids.update(result["id"] for result in body["data"])
            page, row_count = pagination["nextPage"], pagination["count"]

    def compute_pass_rate(self, run_id: str) -> float | None:
        """Return the share of verdicts that passed. A blocked trial has none: it is missing, not failed."""
        scores = [score for result in self.iter_results(run_id) for score in result["scores"]]
        verdicts = [score["passed"] for score in scores if score["passed"] is not None]
        return sum(verdicts) / len(verdicts) if verdicts else None

    def list_blocked_results(self, run_id: str) -> list[Result]:
        """Return the blocked trials. The message cannot tell: it has no fixed prefix when a peer is blocked."""
        return [result for result in self.iter_results(run_id) if result["failureKind"] == "auth_required"]

    def download_input_file(self, result: Result) -> bytes | None:
        """Return the file that the trial was given, or None if it has been replaced since."""
        filename = quote(result["inputArtifact"]["filename"], safe="")
        try:
            return self._get(f"runResults/{result['id']}/inputArtifact/{filename}").data
        except PlatformError as error:
            if error.status == 404:
                return None
            raise

    def _get(self, path: str, **query: int) -> urllib3.BaseHTTPResponse:
        response = self.http.request("GET", f"{self.base}/{path}", fields={name: str(n) for name, n in query.items()})
        if response.status != 200:
            raise PlatformError(response.status, response.json()["message"])
        return response
