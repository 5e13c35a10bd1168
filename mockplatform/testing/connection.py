"""The transport of control calls to a sandbox, in this process or over HTTP."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any, Self
from urllib.parse import unquote

import msgspec
from multidict import CIMultiDict

from mockplatform import bundled
from mockplatform.errors import UserError
from mockplatform.sandbox.messages import Request
from mockplatform.sandbox.sandboxes import URL_PREFIX
from mockplatform.seeds.loading import loader
from mockplatform.seeds.reading.documents import Sources
from mockplatform.server.gateway import Gateway
from mockplatform.testing.compat import pause_cassettes
lazy from mockplatform.client.http import BULK_TIMEOUT_SECONDS, Client


class ControlError(UserError):
    """A control route rejected a call. `status` is its HTTP status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, repr=False)  # a traceback must not show the token
class Connection:
    url: str
    token: str | None
    send_request: Callable[[str, str, str | None, bytes], tuple[int, bytes]]
    """Takes a method, a path with its query, a token and a body. Returns the response's status and body."""
    gateway: Gateway | None = None
    """None unless the mock is in this process."""

    @classmethod
    def from_gateway(cls, gateway: Gateway, url: str) -> Self:
        """Connect to the root sandbox of `gateway` by direct calls, without a socket."""

        def send_request(method: str, target: str, token: str | None, body: bytes) -> tuple[int, bytes]:
            path, _, query = target.partition("?")
            headers = CIMultiDict({"Authorization": f"Bearer {token}"})
            response = gateway.handle(Request(method, unquote(path), query, headers, body)).response
            return response.status, response.body

        return cls(url, gateway.sandboxes.root.token, send_request, gateway)

    @classmethod
    def from_url(cls, url: str, server_token: str | None, insecure: bool) -> Self:
        @lru_cache(maxsize=8)
        def get_client(token: str | None, process_id: int) -> Client:  # a forked process needs its own sockets
            return Client(url.partition(URL_PREFIX)[0], token, insecure=insecure, timeout=BULK_TIMEOUT_SECONDS)

        def send_request(method: str, target: str, token: str | None, body: bytes) -> tuple[int, bytes]:
            with pause_cassettes():
                # Without `server_token`, the sandbox's token crosses the network only after a 401.
                client = get_client(token if server_token else None, os.getpid())
                response = client.send(method, target, body=body or None)
                if response.status == 401 and token and not server_token:
                    response = get_client(token, os.getpid()).send(method, target, body=body or None)
            return response.status, response.body

        return cls(url.rstrip("/"), server_token, send_request)

    def call_route(self, method: str, path: str, body: Any = None) -> Any:
        """Call `/_mock/{path}` and return the decoded response. Raises ControlError for a status of 400 or above."""
        __tracebackhide__ = True
        _, marker, name = self.url.partition(URL_PREFIX)
        encoded_body = b"" if body is None else _encode_body(body)
        status, content = self.send_request(method, f"{marker}{name}/_mock/{path}", self.token, encoded_body)
        try:
            data = msgspec.json.decode(content or b"null")
        except ValueError, RecursionError:
            message = f"{self.url} returned {status} without JSON for /_mock/{path}. Is it a mockplatform?"
            raise ControlError(message, status) from None
        if status >= 400:
            raise ControlError(str(data.get("message") if isinstance(data, dict) else data), status)
        return data

    def build_sandbox_url(self, name: str) -> str:
        """Return the URL of a sandbox. It keeps this host, which may differ from the server's own."""
        return self.url.partition(URL_PREFIX)[0] + URL_PREFIX + name

    def create_sandbox(self, seed: Any, settings: Mapping[str, Any], name: str | None = None) -> Self:
        body = {"seed": seed, "settings": settings, "name": name}
        sandbox = self.call_route("POST", "sandboxes", {key: value for key, value in body.items() if value is not None})
        return replace(self, url=self.build_sandbox_url(sandbox["name"]), token=sandbox["token"])

    def delete_sandbox(self, name: str) -> None:
        with suppress(ControlError):  # the sandbox does not exist, or has expired
            self.call_route("DELETE", f"sandboxes/{name}")

    @contextmanager
    def open_sandbox(self, seed: Any, settings: Mapping[str, Any]) -> Iterator[Self]:
        """Create a sandbox for the block."""
        connection = self.create_sandbox(seed, settings)
        try:
            yield connection
        finally:
            connection.delete_sandbox(connection.url.partition(URL_PREFIX)[2])


def serialize_seed(seed: Sources | None) -> Any:
    """Return a bundled name, or documents with inline files. Validating here lets errors name the file and line."""
    if seed is None or (isinstance(seed, str) and seed in bundled.list_seed_names()):
        return seed
    return loader.load_seed(seed)[1].as_json()


def _encode_body(body: Any) -> bytes:
    if isinstance(body, msgspec.Raw):
        return bytes(body)
    try:
        # msgspec would encode bytes as base64 text, which would be stored as a file's literal content.
        return json.dumps(body, default=_convert_value, ensure_ascii=False, allow_nan=False).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise UserError(f"{error}. Pass only JSON values, and a file's bytes as its `base64`.") from None


def _convert_value(value: object) -> Any:
    if isinstance(value, date):  # also a subclass, such as freezegun's
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes | bytearray | memoryview | set | frozenset):
        raise TypeError(f"Type is not JSON serializable: {type(value).__name__}")
    return msgspec.to_builtins(value)
