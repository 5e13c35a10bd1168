"""The servers of the `mock_platform` fixture: one for the session, with a fresh state for each test."""

import io
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import pytest
from pytest_httpserver import HTTPServer, HTTPServerError
from werkzeug import Request, Response

from mockplatform import app
from mockplatform.domain.storage.database import Database
from mockplatform.errors import UserError
from mockplatform.sandbox.sandboxes import SandboxRegistry
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.sandbox.state import State
from mockplatform.seeds.reading.documents import Sources, resolve_source
from mockplatform.server.wsgi import WsgiApp
from mockplatform.testing.compat import pause_fake_file_system, pause_socket_guard
from mockplatform.testing.connection import Connection, serialize_seed
from mockplatform.testing.keep_alive import KeepAliveServer
from mockplatform.testing.platform import MockPlatform


class _ForwardedResponse(Response):
    """The entry in pytest-httpserver's log for a response that the mock produces at send time."""

    def __init__(self, mock: WsgiApp, body: bytes) -> None:
        super().__init__()
        self._mock, self._body = mock, body

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def record_status(status: str, *rest: Any) -> Any:
            self.status = status
            return start_response(status, *rest)

        environ.pop("HTTP_TRANSFER_ENCODING", None)  # pytest-httpserver has read the body already
        rebuilt = {"wsgi.input": io.BytesIO(self._body), "CONTENT_LENGTH": str(len(self._body))}
        return self._mock(environ | rebuilt, record_status)


class LocalServer(HTTPServer):
    """The in-process server. The mock handles every request that matches no pytest-httpserver expectation."""

    def __init__(self) -> None:
        super().__init__("127.0.0.1", 0, threaded=True)
        self._states: dict[str, State] = {}
        self._gateway = app.create_private_gateway(State(Database.create_blank()), Settings())
        self._mock = WsgiApp(self._gateway)
        self._process_id = os.getpid()
        self._is_url_pinned = False

    def start(self) -> None:
        if self.is_running():
            raise HTTPServerError("Server is already running")
        with pause_socket_guard():  # the server outlives the current test, whose client stays blocked
            self.server = server = KeepAliveServer(self.host, self.port, Request.application(self.application))
        self.port = server.port
        # Stopping waits for one poll interval.
        self.server_thread = Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True)
        self.server_thread.start()

    def respond_nohandler(self, request: Request, extra_message: str = "") -> Response:
        if self.permanently_failed:  # an ordered expectation was not met
            return super().respond_nohandler(request, extra_message)
        return _ForwardedResponse(self._mock, request.get_data())

    def pin_url(self) -> str:
        """Return the URL, which then stays the same for the rest of the session."""
        self._ensure_running()
        self._is_url_pinned = True
        return self._url

    def load_state(self, seed: Sources | None, settings: dict[str, Any]) -> Connection:
        self._ensure_running()
        key = repr(seed)
        if key not in self._states:
            self._states[key] = load_starting_state("demo" if seed is None else seed)
        self._gateway.sandboxes.close()
        self._gateway.sandboxes = SandboxRegistry(self._states[key], Settings().with_changes(settings))
        self.clear()
        return Connection.from_gateway(self._gateway, self._url)

    def release_state(self) -> None:
        self._mock.release()

    def close(self) -> None:
        if self.is_running() and self._process_id == os.getpid():
            self.stop()

    @property
    def _url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def _ensure_running(self) -> None:
        if self._process_id != os.getpid():  # a fork inherits the server's socket, but not its thread
            if self._is_url_pinned:
                raise UserError(
                    "The server at mock_platform_url belongs to the parent process, so a forked test cannot control "
                    "it. Fork every test with --forked, or use --mock-platform-url."
                )
            self.server, self._process_id = None, os.getpid()
        if not self.is_running():
            if not self._is_url_pinned:  # the port of a stopped server may have been taken since
                self.port = 0
            self.start()


class RemoteServer:
    """A running mockplatform. Each test replaces this session's sandbox with a new one of the same name."""

    def __init__(self, url: str, token: str | None, insecure: bool) -> None:
        self._connection = Connection.from_url(url, token, insecure)
        self._seeds: dict[str, Any] = {}
        self._sandbox_name = secrets.token_hex(12)
        self._process_id = os.getpid()
        self._has_sandbox = False

    def pin_url(self) -> str:
        return self._connection.build_sandbox_url(self._sandbox_name)

    def load_state(self, seed: Sources | None, settings: dict[str, Any]) -> Connection:
        if repr(seed) not in self._seeds:
            self._seeds[repr(seed)] = serialize_seed(seed)
        # Regardless of `_has_sandbox`: a forked test or a request that lost its response may have left one.
        self._connection.delete_sandbox(self._sandbox_name)
        connection = self._connection.create_sandbox(self._seeds[repr(seed)], settings, self._sandbox_name)
        self._has_sandbox = True
        return connection

    def release_state(self) -> None:
        if self._has_sandbox:
            self._has_sandbox = False
            self._connection.delete_sandbox(self._sandbox_name)

    def close(self) -> None:
        if self._process_id == os.getpid():
            self.release_state()


def load_default_state(server: LocalServer | RemoteServer, config: pytest.Config, test_directory: Path) -> None:
    """Load the state that `mock_platform_url` serves between tests, to fixtures of a wider scope."""
    with pause_fake_file_system():
        seed = config.getini("mock_platform_seed") or None
        server.load_state(_resolve_seed_paths(seed, [config.rootpath, test_directory]), {})


class FixturePlatform(MockPlatform):
    """One test's MockPlatform, on the session's server, with the seed and settings of the test's markers."""

    def __init__(self, server: LocalServer | RemoteServer, request: pytest.FixtureRequest) -> None:
        super().__init__()
        options: dict[str, Any] = {"seed": request.config.getini("mock_platform_seed") or None}
        for marker in reversed(list(request.node.iter_markers("mock_platform"))):  # the nearest one wins
            options |= dict(zip(["seed"], marker.args, strict=False)) | marker.kwargs
        self._seed = _resolve_seed_paths(options.pop("seed"), [request.config.rootpath, request.path.parent])
        self._host, self._settings = server, options

    @property
    def httpserver(self) -> HTTPServer:
        """The session's pytest-httpserver, whose expectations take precedence over the mock."""
        if isinstance(self._host, RemoteServer):
            pytest.skip("mock_platform.httpserver exists only in process, and --mock-platform-url is set")
        return self._host

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        connection = self._host.load_state(self._seed, self._settings)
        try:
            yield connection
        finally:
            self._host.release_state()


def _resolve_seed_paths(seed: Any, directories: list[Path]) -> Any:
    """Resolve each relative path against the first of `directories` that contains it."""
    if isinstance(seed, list | tuple):
        return [_resolve_seed_paths(source, directories) for source in seed]
    if not isinstance(seed, str | os.PathLike) or resolve_source(seed).is_absolute():
        return seed
    candidates = [directory / seed for directory in directories]
    return next((path for path in candidates if path.exists()), seed)
