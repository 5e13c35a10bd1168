import json
import os
import pkgutil
import shutil
from importlib import import_module

import flask
import pytest
from click.testing import CliRunner
from hypothesis import settings

import mockplatform
from mockplatform import MockPlatform
from mockplatform.cli import main
from mockplatform.server.context import context
from tests.support import ROOT, Api, list_violations, start_server

TIMEOUT_MS = 15_000
# A live page waits a second between updates. The tests need not.
SHORTEN_WAITS = "const wait = setTimeout; window.setTimeout = (then, ms, ...rest) => wait(then, ms / 20, ...rest)"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=20_000, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    is_slow = item.get_closest_marker("slow") or "browser" in item.fixturenames
    if is_slow and not os.environ.get("CI"):
        pytest.skip("slow: set CI=true to run it")


@pytest.fixture(scope="session", autouse=True)
def _whole_package_is_imported():
    """pytester forgets the modules that its inner run imports first. A later patch would then miss their new copies."""
    for module in pkgutil.walk_packages(mockplatform.__path__, "mockplatform."):
        if module.name != "mockplatform.__main__":
            import_module(module.name)


@pytest.fixture(autouse=True)
def _responses_match_contract(monkeypatch):
    """Validates every API response of this process against openapi.yaml."""
    violations = []

    def validate_response(app, response):
        if "mockplatform" not in app.extensions or not context.is_api:
            return
        request = context.request
        if not (context.settings.api == "v1" and request.path.startswith("/api/v2/")):
            violations.extend(
                list_violations(request.method, request.path, response.status_code, response.headers, response.data)
            )

    for name in ("SAM_AUTH_TOKEN", "SAM_PLATFORM_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    with flask.request_finished.connected_to(validate_response):
        yield
    assert violations == []


@pytest.fixture
def v1(mock_platform):
    return Api(mock_platform.url, "v1")


@pytest.fixture
def v2(mock_platform):
    return Api(mock_platform.url, "v2")


@pytest.fixture(params=["v1", "v2"])
def api(request, mock_platform):
    """For a rule that holds in both versions."""
    return Api(mock_platform.url, request.param)


@pytest.fixture(params=["pytest-httpserver", "serve"])
def hosted(request):
    """The demo on each server that hosts it, for what must be the same on both."""
    if request.param == "pytest-httpserver":
        yield request.getfixturevalue("mock_platform")
    else:
        with MockPlatform(url=request.getfixturevalue("served")) as platform:
            yield platform


@pytest.fixture(scope="session")
def served():
    """`mockplatform serve` with the demo, for the whole session. A test that writes takes a sandbox."""
    with start_server() as server:
        yield server.url


@pytest.fixture
def cli():
    """Runs a command in this process: `cli("validate", path).exit_code`. An unexpected exception fails the test."""

    def invoke_command(*arguments, **options):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
        assert "Error: The command could not finish" not in result.stderr, result.stderr
        return result

    return invoke_command


@pytest.fixture(scope="session")
def program():
    """The path of an outside program. Without it a test skips, except in CI."""

    def find_program(name):
        if path := shutil.which(name):
            return path
        return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")

    return find_program


@pytest.fixture
def outside_sample():
    """A real user's directory, which carries no licence and so is not in this repository."""
    if not (path := ROOT.parent / "shared" / "samples" / "meridian").is_dir():
        pytest.skip("the sample directory is not beside the checkout")
    return path


@pytest.fixture
def seed_file(tmp_path):
    """Writes documents to a file, for a command."""

    def write_documents(documents, name="seed.json"):
        (tmp_path / name).write_text(json.dumps(documents))
        return tmp_path / name

    return write_documents


@pytest.fixture(scope="module")
def browser(program):
    """Chromium, to which `demo-box` is another name of this machine."""
    playwright_api = pytest.importorskip("playwright.sync_api")
    path, options = program("chromium"), ["--host-resolver-rules=MAP demo-box 127.0.0.1", "--no-proxy-server"]
    playwright_api.expect.set_options(timeout=TIMEOUT_MS)
    with playwright_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=options)


@pytest.fixture
def console_errors():
    """The errors that the page has logged. A test fails if any is left at its end."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture(scope="module")
def browser_context(browser):
    context = browser.new_context(ignore_https_errors=True)
    context.set_default_timeout(TIMEOUT_MS)
    context.add_init_script(f"{{ {SHORTEN_WAITS} }}")
    return context


@pytest.fixture
def page(browser_context, console_errors):
    page = browser_context.new_page()
    page.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
    page.on("pageerror", lambda error: console_errors.append(str(error)))
    page.on("dialog", lambda dialog: console_errors.append(dialog.message))
    yield page
    page.close()
    browser_context.clear_cookies()
