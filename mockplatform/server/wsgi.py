"""The gateway as a WSGI application, for `create_app` and pytest-httpserver."""

import select
import socket
import struct
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from http.client import responses
from threading import Event
from typing import Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIEnvironment

from multidict import CIMultiDict
from werkzeug.datastructures import EnvironHeaders
from werkzeug.wsgi import get_content_length, get_input_stream

from mockplatform.sandbox.faults import MAX_DELAY_MS
from mockplatform.sandbox.messages import Drop, Request, Response
from mockplatform.server.gateway import Gateway, get_body_limit

_CHECK_SECONDS = 0.05


class WsgiApp:
    """Passes each WSGI request to the gateway, and applies the outcome's delay or drop."""

    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self._released = Event()

    def release(self) -> None:
        """End every delay and hang that is in progress."""
        released, self._released = self._released, Event()
        released.set()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        released = self._released
        request = _read_request(environ)
        response, delay, drop = self.gateway.handle(request, environ.get("SCRIPT_NAME", ""))
        if delay:
            released.wait(delay)
        if drop:
            return _drop_connection(response, drop, environ.get("werkzeug.socket"), released, start_response)
        start_response(*_build_head(response, len(response.body)))
        return [b"" if request.method == "HEAD" else response.body]


def truncate_body(response: Response) -> tuple[int, bytes]:
    """Return the Content-Length to declare, and the first half of the body."""
    return max(len(response.body), 1), response.body[: len(response.body) // 2]


def abort_on_close(connection: Any) -> None:
    """Make closing the socket send a TCP reset."""
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def _read_request(environ: WSGIEnvironment) -> Request:
    path = environ.get("PATH_INFO", "").encode("latin-1").decode(errors="replace")
    if environ.get("RAW_URI", "").startswith("//"):  # Werkzeug's server parses the first segment as a host
        path = unquote(environ["RAW_URI"].partition("?")[0])
    limit = get_body_limit(path)
    body = bytearray()
    too_large = (get_content_length(environ) or 0) > limit
    stream = get_input_stream(environ)
    while not too_large and (chunk := stream.read(1 << 16)):
        body += chunk
        too_large = len(body) > limit
    headers = CIMultiDict(EnvironHeaders(environ).items())
    method, query, scheme = environ["REQUEST_METHOD"], environ.get("QUERY_STRING", ""), environ["wsgi.url_scheme"]
    return Request(method, path, query, headers, b"" if too_large else bytes(body), scheme, too_large)


def _build_head(response: Response, length: int) -> tuple[str, list[tuple[str, str]]]:
    has_length = response.status == 204 or any(name == "Content-Length" for name, _ in response.headers)
    headers = response.headers if has_length else [*response.headers, ("Content-Length", str(length))]
    return f"{response.status} {responses.get(response.status, 'Status')}", headers


def _drop_connection(
    response: Response, drop: Drop, connection: socket.socket | None, released: Event, start_response: StartResponse
) -> Iterator[bytes]:
    """Apply a fault's `drop`. Only Werkzeug's server exposes the socket; any other closes it when this raises."""
    if drop == Drop.TRUNCATE:
        length, half = truncate_body(response)
        start_response(*_build_head(response, length))
        yield half
        if connection:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
    elif drop == Drop.HANG:
        deadline = time.monotonic() + MAX_DELAY_MS / 1000
        while time.monotonic() < deadline and not released.wait(_CHECK_SECONDS):
            if connection and select.select([connection], [], [], 0)[0]:  # the client disconnected
                break
    if connection and drop != Drop.TRUNCATE:
        abort_on_close(connection)
        socket.close(connection.detach())  # its reader and writer would keep it open
    raise ConnectionAbortedError(f"A fault dropped the connection: {drop}.")
