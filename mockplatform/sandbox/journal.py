"""The log of recent API requests. Masking and decoding are deferred until it is read, so that recording is cheap."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from threading import Lock
from typing import Any, NamedTuple

from mockplatform.domain import times
from mockplatform.domain.rules import load_or_reject
from mockplatform.json_codec import decode_json
from mockplatform.masking import mask_query, mask_secrets
from mockplatform.sandbox.messages import Operation, OperationIndex, Request, is_named, replace_surrogates
from mockplatform.validation.fields import Number, Text
from mockplatform.validation.schema import LenientSchema

MAX_ENTRIES = 10_000
MAX_BYTES = 16 << 20
MAX_BODY_BYTES = 1 << 20
"""For a longer body, only the size is recorded."""
_HEADER_OVERHEAD_BYTES = 100  # an estimate for a header's name and its objects


class JournalFilterSchema(LenientSchema):
    """The query parameters that filter the journal. `path` is a glob."""

    operation = Text()
    path = Text()
    method = Text()
    status = Number(100, 599, whole=True)
    last = Number(1, whole=True)


class JournalEntry(NamedTuple):
    request: Request
    operation: Operation | None
    status: int | None
    """None if a fault dropped the connection before any response."""
    next_page: int | None
    fault: int | None
    is_altered: bool
    """Whether a fault replaced or dropped the real response, whatever the status."""
    token_number: int | None
    """The 1-based index of the request's token among the configured tokens."""
    time: int
    body_bytes: int
    served_api: str
    """The `api` setting at the time of the request."""

    @property
    def has_complete_body(self) -> bool:
        return not self.request.too_large and len(self.request.body) == self.body_bytes

    def matches(self, filters: Mapping[str, Any]) -> bool:
        return (
            ("operation" not in filters or is_named(self.operation, filters["operation"]))
            and fnmatchcase(self.request.path, filters.get("path", "*"))
            and filters.get("method", self.request.method).upper() == self.request.method
            and filters.get("status", self.status) == self.status
        )

    def as_json(self) -> dict[str, Any]:
        headers = {
            replace_surrogates(name).lower(): replace_surrogates(value) for name, value in self.request.headers.items()
        }
        body = None
        with suppress(ValueError):
            body = mask_secrets(decode_json(self.request.body))
        return self.build_summary() | {"headers": mask_secrets(headers), "body": body, "bodyBytes": self.body_bytes}

    def build_summary(self) -> dict[str, Any]:
        """Return the fields of `as_json` except the headers and the body, which are slow to mask."""
        request = self.request
        return {
            "method": request.method,
            "path": mask_secrets(replace_surrogates(request.path)),
            "query": mask_query(
                {replace_surrogates(key): replace_surrogates(value) for key, value in request.parameters.items()}
            ),
            "operation": self.operation.name if self.operation else None,
            "version": self.operation.version if self.operation else None,
            "status": self.status,
            "fault": self.fault,
            "tokenNumber": self.token_number,
            "time": times.format_iso(self.time),
        }


class Journal:
    """A sandbox's recent API requests. Beyond MAX_ENTRIES or MAX_BYTES, the oldest are dropped and counted."""

    def __init__(self) -> None:
        self._entries: deque[tuple[JournalEntry, int]] = deque()
        self._bytes = 0
        self._lock = Lock()
        self.dropped = 0

    def record(self, entry: JournalEntry) -> JournalEntry:
        request = entry.request
        if entry.body_bytes > MAX_BODY_BYTES:
            request.body = b""
        size = len(request.body) + len(request.path) + len(request.query) + sum(map(len, request.headers.values()))
        size += _HEADER_OVERHEAD_BYTES * len(request.headers)
        with self._lock:
            self._entries.append((entry, size))
            self._bytes += size
            while len(self._entries) > MAX_ENTRIES or self._bytes > MAX_BYTES:
                self._bytes -= self._entries.popleft()[1]
                self.dropped += 1
        return entry

    def list_entries(self) -> list[JournalEntry]:
        """Return the entries, oldest first. Their requests are not masked: display only the output of `as_json`."""
        with self._lock:
            return [entry for entry, _ in self._entries]

    def find(self, query: Mapping[str, str], operations: OperationIndex) -> list[JournalEntry]:
        """Return the entries that match `query`. Raises InvalidInputError if it does not fit JournalFilterSchema."""
        filters = load_or_reject(JournalFilterSchema(), query)
        if "operation" in filters:
            operations.get_methods(filters["operation"])
        entries = [entry for entry in self.list_entries() if entry.matches(filters)]
        return entries[-filters["last"] :] if "last" in filters else entries
