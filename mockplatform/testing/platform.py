"""A mock that runs for the duration of a `with` block."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any, NoReturn, Self

lazy from pytest_httpserver import HTTPServer

from mockplatform import app
from mockplatform.errors import UserError
from mockplatform.sandbox.settings import Settings
from mockplatform.sandbox.starting_states import load_starting_state
from mockplatform.seeds.reading.documents import Sources
from mockplatform.testing import compat
from mockplatform.testing.connection import Connection, serialize_seed
from mockplatform.testing.controls import Controls
lazy from mockplatform.server import async_server


class MockPlatform(Controls):
    """Starts a server in this process, or creates a sandbox on the running server at `url`.

    `seed` defaults to the demo, or to the running server's own starting state. `settings` are pace, api, page_size,
    tokens, now, max_attempts and daily_attempts.
    """

    def __init__(
        self,
        seed: Sources | None = None,
        *,
        url: str | None = None,
        token: str | None = None,
        insecure: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(_NOT_STARTED)
        self._seed, self._settings = seed, settings
        self._server = url, token, insecure
        self._running = ExitStack()

    @property
    def httpserver(self) -> HTTPServer:
        raise UserError("Only the mock_platform fixture has an httpserver.")

    def start(self) -> Self:
        if self.url:
            raise UserError("This MockPlatform has been started already.")
        compat.add_package_files()
        self._attach(self._running.enter_context(self._open()))
        return self

    def stop(self) -> None:
        self._attach(_NOT_STARTED)
        self._running.close()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        url, token, insecure = self._server
        if url:
            server = Connection.from_url(url, token, insecure)
            with server.open_sandbox(serialize_seed(self._seed), self._settings) as connection:
                yield connection
            return
        compat.reject_gevent()
        settings = Settings().with_changes(self._settings)
        state = load_starting_state("demo" if self._seed is None else self._seed)
        gateway = app.create_private_gateway(state, settings)
        with closing(gateway.sandboxes), async_server.serve_in_thread(gateway) as url:
            yield Connection.from_gateway(gateway, url)


def _raise_not_started(*_: object) -> NoReturn:
    raise UserError("Start the MockPlatform first: `with MockPlatform() as platform:`.")


_NOT_STARTED = Connection("", None, _raise_not_started)
