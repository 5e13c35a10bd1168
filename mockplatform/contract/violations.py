"""The contract violations of the requests in a journal. They are computed on demand, not per request."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal
from urllib.parse import parse_qsl

from mockplatform.contract import spec
from mockplatform.contract.schemas import Violation, format_value
from mockplatform.errors import suggest_name
from mockplatform.masking import mask_secrets
from mockplatform.sandbox.journal import MAX_BODY_BYTES, Journal, JournalEntry
from mockplatform.sandbox.messages import replace_surrogates

MAX_REASONS = 20
"""The maximum number of violations per request. An invalid import could have thousands."""

_PAGING = ("pageNumber", "pageSize")
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")
_FILE_PART = re.compile(rb'[; ]name="?file"?[;\r]')
_REJECTED_VERSIONS = {"v1": ("/api/v2/", 404), "v2": ("/api/v1/", 410)}
"""For each `api` setting, the path prefix that the server rejects, and the status of the rejection."""
type _Reason = tuple[Literal["error", "warning"], str]


def find_request_violations(journal: Journal) -> list[dict[str, Any]]:
    """List the violations in `journal`. An error breaks the contract. A warning is allowed, but is likely a bug."""
    entries = journal.list_entries()
    items = [_build_item(entry, *reason) for entry in entries for reason in islice(_check_request(entry), MAX_REASONS)]
    for entry in _find_unserved_requests(entries):
        text = f"this API version is not served (status {entry.status}). Use /api/{entry.served_api}/platform."
        items.append(_build_item(entry, "error", text))
    for entry in _find_unfollowed_pages(entries):
        text = f"nextPage was {entry.next_page}, and the client never read that page"
        items.append(_build_item(entry, "warning", text))
    if journal.dropped:
        text = (
            f"The journal was full and dropped its oldest requests ({journal.dropped:,}), so they were not checked. "
            "Verify and clear the requests more often."
        )
        items.append({"severity": "error", "method": None, "path": None, "operation": None, "reason": text})
    return items


def _build_item(entry: JournalEntry, severity: str, text: str) -> dict[str, Any]:
    return {
        "severity": severity,
        "method": entry.request.method,
        "path": mask_secrets(replace_surrogates(entry.request.path)),
        "operation": entry.operation.name if entry.operation else None,
        "reason": text,
    }


def _check_request(entry: JournalEntry) -> Iterator[_Reason]:
    method, path = entry.request.method, replace_surrogates(entry.request.path)
    if (operation := spec.find_operation(method, path)) and (values := operation.pattern.fullmatch(path)):
        for name, schema in operation.parameters["path"].items():
            yield from _to_errors(schema.validate_value(values[name], f"path parameter {name}"))
        yield from _check_query(operation, replace_surrogates(entry.request.query))
        if operation.body:
            yield from _check_body(operation.body, entry)
    elif entry.status == 307:
        yield "warning", "this path is redirected with 307, which not every client follows"
    elif entry.status == 501:
        yield "warning", "this route is not mocked, so the request was not checked"
    elif not entry.operation and method != "OPTIONS":
        if methods := [other.method for other in spec.list_operations() if other.pattern.fullmatch(path)]:
            yield "error", f"method: expected {' or '.join(methods)}, got {method}"
        else:
            yield "error", "no operation has this path"


def _to_errors(violations: Iterable[Violation]) -> Iterator[_Reason]:
    return (("error", str(violation)) for violation in violations)


def _check_query(operation: spec.SpecOperation, query: str) -> Iterator[_Reason]:
    schemas, seen_names = operation.parameters["query"], set()
    for name, text in parse_qsl(query, keep_blank_values=True):
        location = f"query parameter {format_value(name)}"
        if name in seen_names:
            yield "error", f"{location} occurs more than once"
        elif name in schemas:
            is_number = schemas[name].flat["type"] == "integer" and _INTEGER.fullmatch(text)
            value = int(text) if is_number else text
            yield from _to_errors(schemas[name].validate_value(value, location) if text else ())
        elif name in _PAGING:
            yield "warning", f"{location} is ignored, because this response is not paginated"
        else:
            yield "error", f"{location} is unknown, and the server ignores it. {suggest_name(name, schemas)}"
        seen_names.add(name)


def _check_body(expected: spec.SpecMessage, entry: JournalEntry) -> Iterator[_Reason]:
    request = entry.request
    content_type = request.headers.get("Content-Type")
    if request.too_large:
        yield "error", "body: it exceeds the size limit"
    elif not entry.body_bytes:
        if expected.required:
            yield "error", "body: expected one, got none"
    else:
        yield from _to_errors(expected.validate_body(content_type, request.body if entry.has_complete_body else None))
        is_multipart = spec.parse_media_type(content_type) == "multipart/form-data"
        if entry.has_complete_body and is_multipart and not _FILE_PART.search(request.body):
            yield "error", 'body: expected a part named "file", got none'
        elif not entry.has_complete_body and not 200 <= (entry.status or 0) < 300:  # the server validated all of it
            yield "error", f"body: the server rejected it, and the journal stores none over {MAX_BODY_BYTES >> 20} MiB"


def _find_unserved_requests(entries: Sequence[JournalEntry]) -> Iterator[JournalEntry]:
    """Yield each request that was rejected for its API version, except version probes.

    A probe is a GET with `pageSize=1` whose path and query the client also sent to the served version.
    """
    targets = {(entry.request.path, entry.request.query) for entry in entries if entry.request.method == "GET"}
    for entry in entries:
        if entry.is_altered or entry.served_api not in _REJECTED_VERSIONS:
            continue
        request, (prefix, status) = entry.request, _REJECTED_VERSIONS[entry.served_api]
        if entry.status == status and request.path.startswith(prefix):
            served_target = f"/api/{entry.served_api}/{request.path.removeprefix(prefix)}", request.query
            if not (request.method == "GET" and request.parameters.get("pageSize") == "1" and served_target in targets):
                yield entry


def _find_unfollowed_pages(entries: Sequence[JournalEntry]) -> Iterator[JournalEntry]:
    """Yield each page whose next page was never read. Order is ignored, as a client may fetch pages concurrently."""
    read_pages, next_pages = set(), {}
    for entry in entries:
        if entry.status != 200 or entry.request.method != "GET" or not entry.operation:
            continue
        query = entry.request.parameters
        if query.get("pageSize") == "1":
            continue  # a request for the newest entry, or a connectivity probe
        listing = entry.request.path, frozenset(item for item in query.items() if item[0] not in _PAGING and item[1])
        number = query.get("pageNumber", "")
        read_pages.add((listing, int(number) if _INTEGER.fullmatch(number) else 1))
        if entry.next_page:
            next_pages[listing, entry.next_page] = entry
    return (entry for page, entry in next_pages.items() if page not in read_pages)
