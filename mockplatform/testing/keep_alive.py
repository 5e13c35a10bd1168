"""A request handler for Werkzeug's server that keeps connections open, as the platform and `serve` do.

Werkzeug's handler closes the connection after each response, so every request would need a new socket and thread.
"""

import logging
import socket
import time
from contextlib import suppress
from functools import lru_cache
from typing import Any

from werkzeug.datastructures import Headers
from werkzeug.exceptions import InternalServerError
from werkzeug.http import http_date
from werkzeug.serving import ThreadedWSGIServer, WSGIRequestHandler
from werkzeug.test import run_wsgi_app

_http_date = lru_cache(maxsize=1)(http_date)


class KeepAliveHandler(WSGIRequestHandler):
    """Serves the requests of one connection. The app must read the whole body of each, as pytest-httpserver does."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: KeepAliveServer

    def handle(self) -> None:
        self.server.connections.add(self.connection)
        try:
            super().handle()
        finally:
            self.server.connections.discard(self.connection)

    def run_wsgi(self) -> None:
        self.path = self.requestline.split()[1]  # http.server merges leading slashes, which the mock redirects
        environ = self.make_environ()
        try:
            chunks, status, headers = run_wsgi_app(self.server.app, environ)
        except ConnectionError:
            raise  # a fault has dropped the connection
        except Exception:  # a test's handler failed, and pytest-httpserver has stored the error for `check`
            logging.getLogger("werkzeug").exception("Error on request")
            chunks, status, headers = run_wsgi_app(InternalServerError(), environ)
        unsent = self._build_head(status, headers)
        for chunk in chunks:
            self.wfile.write(unsent + chunk)
            unsent = b""
        if unsent:
            self.wfile.write(unsent)

    def _build_head(self, status: str, headers: Headers) -> bytes:
        if "Content-Length" not in headers and not status.startswith(("204", "304")):
            self.close_connection = True  # the only way to mark the end of the body
        if self.close_connection or headers.get("Connection", "").lower() == "close":
            self.close_connection = True
            headers["Connection"] = "close"
        headers.setdefault("Date", _http_date(int(time.time())))
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers)
        return f"HTTP/1.1 {status}\r\n{lines}\r\n".encode("latin-1")


class KeepAliveServer(ThreadedWSGIServer):
    """Werkzeug's threaded server with KeepAliveHandler. Stopping it closes the open connections too."""

    def __init__(self, host: str, port: int, app: Any) -> None:
        self.connections: set[socket.socket] = set()
        super().__init__(host, port, app, KeepAliveHandler)

    def get_request(self) -> tuple[socket.socket, Any]:
        try:
            return super().get_request()
        except RuntimeError as error:  # pytest-socket's guard. Any error but an OSError would end `serve_forever`.
            raise OSError(str(error)) from error

    def server_close(self) -> None:
        for connection in list(self.connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        super().server_close()
