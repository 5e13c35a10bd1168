"""GET requests by operation name, with every response validated against openapi.yaml."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from mockplatform.client.http import HttpResponse, quote_segment
from mockplatform.client.pagination import deduplicate_rows
from mockplatform.client.platform import PAGE_SIZE, RemotePlatform
from mockplatform.contract import rules, spec
from mockplatform.contract.report import CheckReport
from mockplatform.contract.schemas import Node, Violation, format_value
from mockplatform.json_codec import decode_json

MAX_PAGES = 5
FORBIDDEN_REASON = "the token lacks permission (403)"
_MISSING_WRAPPER = Violation("data", "this field", "none", "assumed")
_POSSIBLY_UNPAGED_IN_V1 = ("listRunResults", "listTaskEvents", "listExperimentRuns")


class ParsedResponse(NamedTuple):
    """A response and its decoded object or page. For a page, `offset` is the list index of its first row."""

    response: HttpResponse
    body: Node
    offset: int = 0


class ContractReader:
    """Reads a server by operation name, and adds each contract violation to `report`."""

    def __init__(self, platform: RemotePlatform, report: CheckReport) -> None:
        self.client, self.api, self.report = platform.client, platform.api, report
        # Roles and connectors are not requested, because an installation may disable those routes.
        self.operations = {
            operation.name: operation
            for operation in spec.list_operations()
            if operation.method == "GET"
            and operation.path.startswith(f"/api/{self.api}/")
            and operation.tag != f"{self.api} configuration"
        }
        self.skip_reasons: dict[str, str] = {}
        self.recorded_provenance = "assumed" if self.api == "v1" else "observed"
        """The provenance of a rule that is known only from the recordings of v2."""

    def get(
        self, name: str, *ids: str, expected_statuses: tuple[int, ...] = (200,), **query: Any
    ) -> HttpResponse | None:
        """Return the response, or None for 403 or a status outside a non-empty `expected_statuses`."""
        operation = self.operations[name]
        path = operation.path.format_map(dict(zip(operation.parameters["path"], map(quote_segment, ids), strict=True)))
        _, status, headers, body = response = self.client.send("GET", path, query=query)
        self.report.requests += 1
        if status == 401:
            self.client.require_success(response)
        violations = operation.validate_response(status, headers, body)
        if _MISSING_WRAPPER in violations:  # one drift, not one for each field of the unwrapped object
            violations = [_MISSING_WRAPPER, *operation.validate_response(status, headers, b'{"data":%b}' % body)]
        is_usable = status != 403 and (not expected_statuses or status in expected_statuses)
        if status == 403:
            self.skip_reasons[name] = FORBIDDEN_REASON
        elif not is_usable:
            self.skip_reasons[name] = f"the server returned {status}"
            message = self.client.mask_token(str(response.get_field("message") or body[:1000].decode(errors="replace")))
            provenance = "source" if status >= 500 else operation.provenance  # a 5xx fails even an assumed route
            violations = [
                Violation("status", str(expected_statuses[0]), f"{status} {format_value(message)}", provenance)
            ]
        elif status == 200:
            self.report.checked[name] += 1
        self._add_violations(name, response, violations)
        return response if is_usable else None

    def get_object(self, name: str, *ids: str) -> ParsedResponse | None:
        """Read one object, with or without its `data` wrapper. The schema check reports a missing wrapper."""
        if response := self.get(name, *ids):
            with self.skip_if_malformed(name):
                body = decode_json(response.body)
                return ParsedResponse(response, body.get("data", body))
        return None

    def get_page(self, name: str, *ids: str, **query: Any) -> ParsedResponse | None:
        if response := self.get(name, *ids, **query):
            with self.skip_if_malformed(name):
                page = decode_json(response.body)
                violations = rules.check_pagination(page, query, self.get_paging_provenance(name))
                self.apply_rule("paging arithmetic", response, violations)
                rows = [{**row} for row in page["data"]]  # raises TypeError if a row is not an object
                return ParsedResponse(response, {**page, "data": rows})
        return None

    def get_pages(self, name: str, *ids: str) -> Iterator[ParsedResponse]:
        """Yield the first MAX_PAGES - 1 pages of a list, and its last page."""
        number = 1
        for request_count in range(1, MAX_PAGES + 1):
            if page := self.get_page(name, *ids, pageNumber=number, pageSize=PAGE_SIZE):
                with self.skip_if_malformed(name):
                    meta = page.body["meta"]["pagination"]
                    yield page._replace(offset=(number - 1) * meta["pageSize"])
                    if page.body["data"] and meta["nextPage"] is not None:
                        number = (
                            number + 1 if request_count < MAX_PAGES - 1 else max(number + 1, int(meta["totalPages"]))
                        )
                        continue
            return

    def get_rows(self, name: str) -> list[Node]:
        seen_ids: set[str] = set()
        return [row for page in self.get_pages(name) for row in deduplicate_rows(page.body["data"], seen_ids)]

    def get_paging_provenance(self, name: str) -> str:
        return "assumed" if self.api == "v1" and name in _POSSIBLY_UNPAGED_IN_V1 else "source"

    def apply_rule(self, rule: str, response: HttpResponse, violations: Iterable[Violation]) -> None:
        """Report `violations`, and count `rule` as checked."""
        with self.skip_if_malformed(rule):
            self._add_violations(rule, response, violations)
            self.report.checked[rule] += 1

    @contextmanager
    def skip_if_malformed(self, check: str) -> Iterator[None]:
        """Mark `check` as unchecked if it raises after a reported violation, so that the other checks still run."""
        try:
            yield
        except LookupError, TypeError, ValueError, AttributeError, ArithmeticError:
            if not self.report.findings:
                raise
            self.report.unchecked[check] = "skipped fully or partly, because a response does not match its schema"

    def _add_violations(self, check: str, response: HttpResponse, violations: Iterable[Violation]) -> None:
        for violation in violations:
            masked_violation = violation._replace(actual=self.client.mask_token(violation.actual))
            self.report.add_finding(check, response.request, masked_violation)
