"""The evaluations API of a server, with the differences between v1 and v2 hidden from the caller."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property

from mockplatform.client.http import Client, ClientError, HttpResponse, quote_segment
from mockplatform.client.pagination import follow_pages, get_row_count, read_all_pages
from mockplatform.domain.names import normalize_name
from mockplatform.domain.types.records import Json
from mockplatform.errors import UserError, escape_control_characters, suggest_name

PAGE_SIZE = 100
THREAD_COUNT = 4
"""The number of concurrent requests per command."""


class RemotePlatform:
    """A server's evaluations API, in version `api`, or else detected. Paths are relative, such as `runs/ID/results`."""

    def __init__(self, client: Client, api: str | None = None) -> None:
        self.client = client
        self.url = client.url
        self._api = api

    @cached_property
    def api(self) -> str:
        """v1 if the server has it, else v2. The health route is no indicator, because it outlives the rest of v1."""
        if self._api:
            return self._api
        for version in ("v1", "v2"):
            response = self.client.send("GET", _build_api_path(version, "experiments"), query={"pageSize": 1})
            if response.status not in (404, 410):
                # Scopes are checked after routing, so a scope error proves that the route exists.
                if not (response.status == 403 and response.get_field("errorType")):
                    self.client.require_success(response)
                return version
        raise ClientError(
            f"{self.url} has no evaluations API, in v1 or v2. Pass the server's URL without /api/…. "
            "If it is a sandbox, check that it still exists.",
            response.status,
        )

    def get(self, path: str, **query: str | int) -> HttpResponse:
        return self.client.request("GET", _build_api_path(self.api, path), query=query)

    def get_object(self, path: str) -> Json:
        response = self.get(path)
        if isinstance(body := response.json(), dict):
            return unwrap_data(body)
        raise ClientError(f"{response.request} did not return a JSON object.", response.status)

    def fetch_pages(self, path: str, **query: str | int) -> list[Json]:
        """Return every page of a list with its envelope. No row is repeated or skipped."""
        return read_all_pages(path, lambda number: self._fetch_page(path, number, **query))

    def stream_pages(self, path: str) -> Iterator[Json]:
        """Stream the pages, and prefetch the next few. Raise ListChangedError instead of restarting."""
        futures: dict[int, Future[Json]] = {}
        row_count = None

        def fetch_page(number: int) -> Json:
            nonlocal row_count
            page = futures.pop(number).result() if number in futures else None
            # A prefetched page with another count may be older than the previous page.
            if page is None or get_row_count(page) != row_count:
                page = self._fetch_page(path, number)
            row_count = get_row_count(page)
            if isinstance(total := page["meta"]["pagination"].get("totalPages"), int):
                for next_number in range(number + 1, min(number + THREAD_COUNT, total) + 1):
                    if next_number not in futures:
                        futures[next_number] = pool.submit(self._fetch_page, path, next_number)
            return page

        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            yield from follow_pages(path, fetch_page)

    def _fetch_page(self, path: str, number: int, **query: str | int) -> Json:
        response = self.get(path, **{"pageSize": PAGE_SIZE, **query, "pageNumber": number})
        match response.json():
            case {"data": list(), "meta": {"pagination": dict(paging)}} as page:
                if paging.get("pageNumber", number) != number:
                    raise ClientError(f"{response.request} returned a page other than {number}.", response.status)
                return dict(page)
        raise ClientError(f"{response.request} did not return a page of a list.", response.status)

    def fetch_rows(self, path: str, **query: str | int) -> list[Json]:
        return [row for page in self.fetch_pages(path, **query) for row in page["data"]]

    def fetch_events(self, result_id: str) -> list[Json]:
        """Return a result's task events, which are a paginated list in v1 and one object in v2."""
        path = f"runResults/{quote_segment(result_id)}/taskEvents"
        return self.fetch_rows(path) if self.api == "v1" else self.get_object(path).get("events") or []

    def trigger_experiment(self, experiment_id: str) -> str:
        """Start an experiment, and return its run group's id. v2 returns an operation with that id."""
        body = self._send_action(f"experiments/{quote_segment(experiment_id)}/trigger").json()
        resource = body["data"][0] if isinstance(body.get("data"), list) else unwrap_data(body)
        return str(resource.get("runGroupId") or resource["id"])

    def cancel_run(self, run_id: str) -> None:
        self._send_action(f"runs/{quote_segment(run_id)}/cancel")

    def _send_action(self, path: str) -> HttpResponse:
        return self.client.request("POST" if self.api == "v1" else "PUT", _build_api_path(self.api, path), body=b"{}")


def fetch_if_available[T](read: Callable[[], T]) -> T | None:
    """Return the result of `read`, or None if the server returns 403 or 404."""
    try:
        return read()
    except ClientError as error:
        if error.status not in (403, 404):
            raise
        return None


def unwrap_data(body: Json) -> Json:
    """Return the object in the `data` wrapper. v1's wrapper is only assumed, so a bare object is accepted."""
    return body["data"] if isinstance(body.get("data"), dict) else body


def find_experiment(experiments: list[Json], reference: str) -> Json:
    """Return the experiment whose id or name is `reference`."""
    for experiment in experiments:
        if normalize_name(reference) in (experiment["id"], normalize_name(experiment["name"])):
            return experiment
    hint = suggest_name(reference, (experiment["name"] for experiment in experiments))
    raise UserError(escape_control_characters(f"The server has no experiment '{reference}'. {hint}"))


def _build_api_path(version: str, path: str) -> str:
    return f"/api/{version}/platform/evaluations/{path}"
