"""The `mock_platform` and `mock_platform_url` fixtures.

pytest imports this module in every run and reads all its attributes, which would resolve a `lazy import`. So the
imports that only the fixture needs are inside functions.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pytest

from mockplatform.errors import UserError

if TYPE_CHECKING:
    from mockplatform.testing import MockPlatform
    from mockplatform.testing.fixture import LocalServer, RemoteServer

_SHOWN_REQUESTS = 20
_PLATFORM_KEY = pytest.StashKey["MockPlatform"]()
_REPORTS_KEY = pytest.StashKey[list[pytest.TestReport]]()
"""The reports of a test's call phase: those of its subtests, then its own."""
_URL_SERVER_KEY = pytest.StashKey["LocalServer | RemoteServer"]()
"""The server of `mock_platform_url`, once that fixture is set up."""
_IS_STATE_IN_USE_KEY = pytest.StashKey[bool]()


class _PlainImports:
    """An import finder that loads this package's modules from the bytecode that was installed with them.

    pytest compiles every module of a plugin's package again, to rewrite its asserts. Without cached bytecode, that
    adds about a third to the CPU time of a run with one test.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("mockplatform.") else None


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mockplatform")
    group.addoption("--mock-platform-url", help="Use this running mockplatform, with a sandbox for each test.")
    group.addoption("--mock-platform-token", help="A token of that server with the control scope (or SAM_AUTH_TOKEN).")
    group.addoption("--mock-platform-insecure", action="store_true", help="Send it over plain HTTP beyond loopback.")
    parser.addini("mock_platform_seed", "The seeds of tests that name none.", type="args")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    finder = _PlainImports()
    sys.meta_path.insert(0, finder)
    early_config.add_cleanup(lambda: sys.meta_path.remove(finder))


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "mock_platform(seed=None, **settings): the seed and settings of the fixture.")


@pytest.fixture(scope="session")
def _mock_platform_server(pytestconfig: pytest.Config) -> Iterator[LocalServer | RemoteServer]:
    if not find_spec("pytest_httpserver"):
        pytest.fail("The mock_platform fixture needs pytest-httpserver: install mockplatform's pytest extra.", False)
    from mockplatform.testing.fixture import LocalServer, RemoteServer

    url, insecure = pytestconfig.getoption("--mock-platform-url"), pytestconfig.getoption("--mock-platform-insecure")
    token = pytestconfig.getoption("--mock-platform-token")
    token = token or os.environ.get("SAM_AUTH_TOKEN") or os.environ.get("SAM_PLATFORM_TOKEN")
    server = RemoteServer(url, token, insecure) if url else LocalServer()
    with closing(server):
        yield server


@pytest.fixture(scope="session")
def mock_platform_url(pytestconfig: pytest.Config, _mock_platform_server: Any) -> str:
    """`mock_platform.url`, for a client that is built once. Each test that depends on it starts fresh."""
    from mockplatform.testing.fixture import load_default_state

    pytestconfig.stash[_URL_SERVER_KEY] = _mock_platform_server
    if not pytestconfig.stash.get(_IS_STATE_IN_USE_KEY, False):
        # pytest would cache an error for the whole session. `mock_platform` reports it for each test that it affects.
        with suppress(UserError, RuntimeError):  # pytest-socket raises a RuntimeError
            load_default_state(_mock_platform_server, pytestconfig, pytestconfig.rootpath)
    return str(_mock_platform_server.pin_url())


@pytest.fixture(autouse=True)
def _mock_platform_isolation(request: pytest.FixtureRequest) -> Iterator[None]:
    """Give a test that depends on `mock_platform_url` its own state, and restore the default state after it."""
    if "mock_platform_url" in request.fixturenames:
        request.getfixturevalue("mock_platform")
    yield
    # `fixturenames` now includes the fixtures that the test requested with `getfixturevalue`.
    if "mock_platform_url" in request.fixturenames and "mock_platform" not in request.fixturenames:
        _restore_default_state(request)
        if request.node.get_closest_marker("mock_platform"):
            pytest.fail("The mock_platform marker was not applied. Add mock_platform to the test's arguments.", False)


@pytest.fixture
def mock_platform(request: pytest.FixtureRequest, _mock_platform_server: Any) -> Iterator[MockPlatform]:
    """The mock platform, fresh for this test. Choose its seed and settings with the `mock_platform` marker."""
    from mockplatform.testing.compat import pause_fake_file_system
    from mockplatform.testing.fixture import FixturePlatform

    with _fail_without_traceback(UserError), pause_fake_file_system():
        platform = request.node.stash[_PLATFORM_KEY] = FixturePlatform(_mock_platform_server, request).start()
    reports = request.node.stash[_REPORTS_KEY] = list[pytest.TestReport]()
    request.config.stash[_IS_STATE_IN_USE_KEY] = True
    try:
        yield platform
        if reports and reports[-1].passed and not any(report.failed for report in reports):
            with _fail_without_traceback(AssertionError):
                platform.verify_used()
    finally:
        request.config.stash[_IS_STATE_IN_USE_KEY] = False
        platform.stop()
        _restore_default_state(request)


def _restore_default_state(request: pytest.FixtureRequest) -> None:
    if server := request.config.stash.get(_URL_SERVER_KEY, None):
        from mockplatform.testing.fixture import load_default_state

        with _fail_without_traceback(UserError):
            load_default_state(server, request.config, request.path.parent)


@contextmanager
def _fail_without_traceback(error_type: type[Exception]) -> Iterator[None]:
    try:
        yield
    except error_type as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item: pytest.Item) -> None:
    """Add the mock's files to a fake file system that was set up after the fixture."""
    if _PLATFORM_KEY in item.stash:
        from mockplatform.testing.compat import add_package_files

        add_package_files()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and (platform := item.stash.get(_PLATFORM_KEY, None)):
        item.stash[_REPORTS_KEY].append(report)
        if report.failed:
            with suppress(UserError):  # the server is unreachable, which the test's failure will show
                lines = "\n".join(map(str, platform.requests(last=_SHOWN_REQUESTS))) or "There were none."
                report.sections.append(("mock_platform: last requests", lines))
    return report
