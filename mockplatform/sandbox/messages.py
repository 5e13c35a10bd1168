"""HTTP requests, responses and API operations, independent of the server implementation."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from mockplatform import json_codec
from mockplatform.domain.errors import InvalidInputError, MalformedInputError
from mockplatform.errors import suggest_name

JSON = "application/json"
NOSNIFF = ("X-Content-Type-Options", "nosniff")
Headers = list[tuple[str, str]]


@dataclass(slots=True)
class Request:
    """An HTTP request whose body has been read."""

    method: str
    path: str
    """The decoded path. The gateway removes doubled slashes and any sandbox's prefix."""
    query: str
    headers: Mapping[str, str]
    """Lookups are case-insensitive."""
    body: bytes = b""
    scheme: str = "http"
    too_large: bool = False
    """Whether the body exceeded the size limit, and was not read."""

    @property
    def parameters(self) -> dict[str, str]:
        """The first value of each query parameter."""
        return dict(reversed(parse_qsl(self.query, keep_blank_values=True)))

    @property
    def is_page_request(self) -> bool:
        """Whether a browser is opening a page."""
        return "text/html" in self.headers.get("Accept", "") and not self.path.startswith(("/api/", "/_mock"))


class Response(NamedTuple):
    """A complete HTTP response. The field order lets a Flask view return it."""

    body: bytes
    status: int
    headers: Headers

    def with_headers(self, *headers: tuple[str, str]) -> Response:
        return Response(self.body, self.status, [*self.headers, *headers])

    def with_replaced_headers(self, headers: Mapping[str, str]) -> Response:
        """Return a copy in which `headers` replace those with the same names."""
        names = {name.lower() for name in headers}
        kept = [(name, value) for name, value in self.headers if name.lower() not in names]
        return Response(self.body, self.status, [*kept, *headers.items()])


NO_CONTENT = Response(b"", 204, [])


class Drop(StrEnum):
    RESET = "reset"
    TRUNCATE = "truncate"
    HANG = "hang"


class Outcome(NamedTuple):
    """Instructions for the server: wait `delay` seconds, then send the response or apply `drop`."""

    response: Response
    delay: float = 0
    drop: Drop | None = None


class Operation(NamedTuple):
    """One API operation in one version, with its access requirements."""

    name: str
    version: str
    scope: str | None
    """The required scope. `any` accepts every valid token, and None requires no token."""
    draft: bool = False
    reads_one: bool = False
    """Whether it reads only one result or one file, and so is fast for any state size."""


class OperationIndex:
    """The API's operations by name. `routes` are pairs of an operation and one of its HTTP methods."""

    def __init__(self, routes: Iterable[tuple[Operation, str]]) -> None:
        self._routes = list(routes)
        self.names = list(dict.fromkeys(operation.name for operation, _ in self._routes))

    def get_methods(self, name: str) -> list[str]:
        """Return the HTTP methods of the operation `name`. Raises InvalidInputError if there is no such operation."""
        if methods := {method for operation, method in self._routes if is_named(operation, name)}:
            return sorted(methods)
        raise InvalidInputError.from_field("operation", f"is not known. {suggest_name(name, self.names)}")


def is_named(operation: Operation | None, name: str) -> bool:
    """`getRun` matches every version. `getRunV2`, the id in openapi.yaml, matches only v2."""
    if operation is None:
        return False
    return name == operation.name or (operation.version == "v2" and name == f"{operation.name}V2")


def build_json_response(status: int, value: Any) -> Response:
    return Response(json_codec.encode_json(value) + b"\n", status, [("Content-Type", JSON)])


def build_text_response(status: int, text: str) -> Response:
    return Response(f"{text}\n".encode(), status, [("Content-Type", "text/plain; charset=utf-8"), NOSNIFF])


def build_error_response(
    status: int, message: str, error_id: str, details: Mapping[str, list[str]] | None = None
) -> Response:
    extra = {"validationDetails": details} if details else {}
    return build_json_response(status, {"message": replace_surrogates(message), "errorId": error_id, **extra})


def build_auth_error_response(status: int, message: str, error_id: str, error_type: str) -> Response:
    response = build_json_response(status, {"message": message, "errorId": error_id, "errorType": error_type})
    return response._replace(headers=[("Content-Type", f"{JSON}; charset=utf-8"), NOSNIFF])


def to_snake_case(key: str) -> str:
    return re.sub("([A-Z])", r"_\1", key).lower()


def replace_surrogates(text: str) -> str:
    """Replace the surrogates that a header has if it was not UTF-8."""
    return text.encode(errors="replace").decode()


def decode_json_body(raw: bytes) -> Any:
    try:
        return json_codec.decode_json(raw)
    except ValueError as error:
        raise MalformedInputError(f"The body is not valid JSON: {error}") from None
