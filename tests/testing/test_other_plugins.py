"""The fixtures beside pytest-socket, vcrpy, subtests and pytest-forked."""

import pytest
import vcr

from mockplatform import MockPlatform

HEADER = """
import pytest, requests

def get_status(url):
    return requests.get(url + "/api/v1/platform/evaluations/datasets", timeout=5).status_code
"""


@pytest.mark.parametrize("fixture", ["mock_platform", "mock_platform_url"])
def test_a_test_with_blocked_sockets_does_not_break_later_tests(pytester, server_options, fixture):
    pytester.makepyfile(f"""{HEADER}
def test_blocked({fixture}):
    get_status(getattr({fixture}, "url", {fixture}))

@pytest.mark.enable_socket
def test_enabled({fixture}):
    assert get_status(getattr({fixture}, "url", {fixture})) == 200
""")
    result = pytester.runpytest("--disable-socket", "-rA", *server_options)
    result.stdout.fnmatch_lines(["*SocketBlockedError*", "PASSED *test_enabled", "* *::test_blocked*"])


def test_a_connection_that_arrives_while_sockets_are_blocked_does_not_stop_the_server(pytester):
    pytester.makepyfile(f"""{HEADER}
import socket, pytest_socket

def test_blocked(mock_platform):
    with socket.socket() as connection, pytest.warns(UserWarning, match="socket.socket") as caught:
        pytest_socket.disable_socket()
        connection.connect(("127.0.0.1", mock_platform.httpserver.port))
        while not caught.list:  # the guard warns when the server accepts the connection
            mock_platform.httpserver.server_thread.join(0.01)

def test_enabled(mock_platform):
    assert get_status(mock_platform.url) == 200
""")
    pytester.runpytest().assert_outcomes(passed=2)


def test_control_calls_are_not_recorded_by_vcrpy(served, tmp_path):
    with vcr.use_cassette(tmp_path / "cassette.yaml") as cassette, MockPlatform(url=served) as platform:
        platform.add_run()
    assert cassette.requests == []


def test_control_calls_work_under_a_cassette_that_rejects_new_requests(served, tmp_path):
    with MockPlatform(url=served, pace="manual") as platform, vcr.use_cassette(tmp_path / "c.yaml", record_mode="none"):
        assert platform.settings()["pace"] == "manual"


def test_unused_faults_are_an_error_only_if_no_subtest_failed(pytester):
    pytester.makepyfile("""
import pytest

@pytest.mark.parametrize("outcome", ["fails", "passes"])
def test_it(mock_platform, subtests, outcome):
    mock_platform.fail("getRun", status=500)
    with subtests.test():
        assert outcome == "passes"
    with subtests.test():
        pass
""")
    result = pytester.runpytest("-rE")
    assert [line.split()[1].partition("::")[2] for line in result.outlines if line.startswith("ERROR ")] == [
        "test_it[passes]"
    ]


@pytest.fixture
def run_forked(pytester, server_options):
    """Runs pytest, and returns the outcome of each call phase and the error of each phase that failed.

    They are read from a file, since pytest-forked 1.7.5 cannot send a report of pytest 9.2 to the parent process.
    """
    pytester.makeconftest("""
import pytest

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    report = yield
    if report.failed or call.when == "call":
        with open("outcomes.txt", "a") as file:
            print(call.excinfo.value if call.excinfo else report.outcome, file=file)
    return report
""")

    def run_tests():
        pytester.runpytest_subprocess(*server_options, timeout=120)
        return (pytester.path / "outcomes.txt").read_text().splitlines()

    return run_tests


@pytest.mark.slow
def test_forked_tests_work_between_tests_of_the_parent_process(pytester, run_forked):
    pytester.makepyfile(f"""{HEADER}
@pytest.mark.parametrize("index", [0, pytest.param(1, marks=pytest.mark.forked), 2])
def test_fault(mock_platform, index):
    mock_platform.fail("listDatasets", status=503)
    assert get_status(mock_platform.url) == 503

@pytest.mark.forked
def test_without_the_fixture():
    pass
""")
    assert run_forked() == ["passed"] * 4


@pytest.mark.slow
def test_a_forked_test_rejects_an_inherited_url_only_in_process(pytester, server_options, run_forked):
    pytester.makepyfile(f"""{HEADER}
@pytest.mark.parametrize("index", [0, pytest.param(1, marks=pytest.mark.forked), 2])
def test_fault(mock_platform, mock_platform_url, index):
    mock_platform.fail("listDatasets", status=503)
    assert get_status(mock_platform_url) == 503
""")
    before, forked, after = run_forked()
    assert (before, after) == ("passed", "passed")
    assert forked.startswith("passed" if server_options else "The server at mock_platform_url belongs to the parent")
