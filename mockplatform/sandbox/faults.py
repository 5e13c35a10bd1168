"""Faults that a test injects into matching requests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from http.client import responses
from itertools import count
from threading import Lock
from typing import Any

from mockplatform.domain.errors import InvalidInputError, MockLimitError, NotFoundError
from mockplatform.domain.rules import load_or_reject
from mockplatform.json_codec import encode_json
from mockplatform.sandbox import messages
from mockplatform.sandbox.messages import Drop, Operation, OperationIndex, Outcome, Request, Response, is_named
from mockplatform.validation.fields import Choice, Flag, FreeForm, NamedValues, Number, Text, limit_length
from mockplatform.validation.schema import LenientSchema

MAX_FAULTS = 1000
MAX_DELAY_MS = 600_000
MAX_BODY_BYTES = 1 << 20
MAX_PATH = 1000
MAX_HEADERS = 50
MAX_HEADER_BYTES = 4096

_API_GLOB = re.compile(r"(?:/api/|(?:/api|/)?\*)[^?]*")
_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_FRAMING_HEADERS = ("content-length", "transfer-encoding", "connection", "keep-alive", "te", "trailer", "upgrade")
_SIGN_IN_ERRORS = {401: "invalid_token", 403: "authorization_failure"}


class FaultSchema(LenientSchema):
    """The body that adds a fault. Each key is a field of FaultSpec."""

    operation = Text()
    path = Text()
    method = Choice("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
    query = NamedValues(Text())
    skip = Number(whole=True)
    times = Number(1, whole=True, allow_none=True)
    status = Number(200, 599, whole=True)
    retryAfter = Number(whole=True)
    body = FreeForm()
    headers = NamedValues(Text(), pre_load=limit_length(MAX_HEADERS))
    delayMs = Number(0, MAX_DELAY_MS)
    drop = Choice(*Drop)
    after = Flag()


@dataclass(frozen=True)
class FaultSpec:
    skip: int
    times: int | None
    after: bool
    operation: str | None = None
    path: str | None = None
    method: str | None = None
    query: Mapping[str, str] = field(default_factory=dict)
    status: int | None = None
    retry_after: int | None = None
    body: Any = None
    headers: Mapping[str, str] = field(default_factory=dict)
    delay_ms: float | None = None
    drop: Drop | None = None

    def check(self, operations: OperationIndex) -> None:
        """Raise InvalidInputError if the fault could never fire, or has no effect."""
        if self.operation is not None:
            methods = operations.get_methods(self.operation)
            if self.method not in (None, *methods):
                reason = f"is {self.method}, but {self.operation} takes {' or '.join(methods)}"
                raise InvalidInputError.from_field("method", reason)
        elif self.path is None:
            raise InvalidInputError("A fault needs an operation or a path to match requests. The path '*' matches all.")
        if self.path is not None and (not _API_GLOB.fullmatch(self.path) or len(self.path) > MAX_PATH):
            shape = "must start with /api/ or *, as in */runs/*/results"
            raise InvalidInputError.from_field("path", f"{shape}, have no query, and be at most {MAX_PATH} characters")
        if not self.alters_response and self.delay_ms is None and not self.headers:
            raise InvalidInputError("A fault needs an effect: status, body, headers, delayMs or drop.")
        _check_headers(self.headers)

    def matches(self, request: Request, operation: Operation | None) -> bool:
        return (
            (self.operation is None or is_named(operation, self.operation))
            and self.method in (None, request.method)
            and fnmatchcase(request.path, self.path or "*")
            and self.query.items() <= ({"pageNumber": "1"} | request.parameters).items()
        )

    @property
    def replaces_response(self) -> bool:
        return self.status is not None or self.body is not None

    @property
    def alters_response(self) -> bool:
        """Whether the client does not receive the real response."""
        return self.replaces_response or self.drop is not None

    def build_placeholder(self, request: Request) -> Response | None:
        """Return a placeholder response for `apply` if `request` must not be executed, else None."""
        truncates_a_read = self.drop == Drop.TRUNCATE and request.method == "GET" and not self.replaces_response
        if self.after or truncates_a_read or not self.alters_response:
            return None
        return messages.build_json_response(200, {"data": {}})

    def apply(self, response: Response, error_id: str) -> Outcome:
        if self.status is not None:
            response = _build_error_response(self.status, error_id)
        if self.body is not None:
            status = self.status or (200 if response.status == 204 else response.status)
            # Text is sent unchanged, so that a body can be invalid JSON or HTML.
            body = self.body.encode() if isinstance(self.body, str) else encode_json(self.body) + b"\n"
            response = Response(body, status, [("Content-Type", messages.JSON)])
        if self.retry_after is not None:
            response = response.with_headers(("Retry-After", str(self.retry_after)))
        response = response.with_replaced_headers(self.headers)
        if response.status in (204, 304):
            response = response._replace(body=b"")
        return Outcome(response, (self.delay_ms or 0) / 1000, self.drop)


@dataclass
class InjectedFault:
    """A fault in a sandbox, with the number of requests that it matched and fired on."""

    id: int
    spec: FaultSpec
    spec_json: dict[str, Any]
    """The spec with its original JSON keys and order."""
    matched: int = 0
    fired: int = 0

    @property
    def is_unfired(self) -> bool:
        """Whether the fault has a finite `times` and has never fired."""
        return self.spec.times is not None and not self.fired

    @property
    def is_used_up(self) -> bool:
        return self.fired == self.spec.times

    def as_json(self) -> dict[str, Any]:
        return {"id": self.id, **self.spec_json, "fired": self.fired}


class FaultList:
    def __init__(self) -> None:
        self.listed: list[InjectedFault] = []
        self._ids = count(1)
        self._lock = Lock()

    def add(self, body: Any, operations: OperationIndex) -> InjectedFault:
        spec_json: dict[str, Any] = {"skip": 0, "times": 1, "after": False} | load_or_reject(FaultSchema(), body)
        spec = FaultSpec(**{messages.to_snake_case(key): value for key, value in spec_json.items()})
        spec.check(operations)
        if len(encode_json(spec_json)) > MAX_BODY_BYTES:
            raise MockLimitError(f"A fault may have at most {MAX_BODY_BYTES >> 20} MiB, body included.")
        with self._lock:
            if len(self.listed) >= MAX_FAULTS:
                raise MockLimitError(f"The limit of {MAX_FAULTS:,} faults is reached. Use DELETE /_mock/faults.")
            self.listed = [*self.listed, InjectedFault(next(self._ids), spec, spec_json)]
            return self.listed[-1]

    def remove(self, id: int | None = None) -> None:
        """Remove the fault with this id, or all faults."""
        with self._lock:
            kept = [fault for fault in self.listed if id not in (None, fault.id)]
            if id is not None and len(kept) == len(self.listed):
                raise NotFoundError("Fault", str(id))
            self.listed = kept

    def select_fault(self, request: Request, operation: Operation | None) -> InjectedFault | None:
        """Return the oldest fault that fires on `request`, and increment its `fired` count under the lock."""
        with self._lock:
            for fault in self.listed:
                if not fault.is_used_up and fault.spec.matches(request, operation):
                    fault.matched += 1
                    if fault.matched > fault.spec.skip:
                        fault.fired += 1
                        return fault
        return None


def _check_headers(headers: Mapping[str, str]) -> None:
    """Raise InvalidInputError for a header that allows header injection or changes the response's framing."""
    for name, value in headers.items():
        if len(name) + len(value) > MAX_HEADER_BYTES:
            raise InvalidInputError.from_field("headers", f"may each have at most {MAX_HEADER_BYTES:,} bytes")
        if not _HEADER_NAME.fullmatch(name):
            raise InvalidInputError.from_field("headers", f"has {name!r}, which is not the name of an HTTP header")
        if name.lower() in _FRAMING_HEADERS:
            reason = f"has {name}, which the server sets. To truncate a response, use drop"
            raise InvalidInputError.from_field("headers", reason)
        if not (value.isascii() and value.isprintable()):
            reason = f"has a value for {name} that is not printable ASCII on one line"
            raise InvalidInputError.from_field("headers", reason)


def _build_error_response(status: int, error_id: str) -> Response:
    message = f"{responses.get(status, 'Error')} (a fault set in mockplatform)"
    if status in _SIGN_IN_ERRORS:
        return messages.build_auth_error_response(status, message, error_id, _SIGN_IN_ERRORS[status])
    return messages.build_error_response(status, message, error_id)
