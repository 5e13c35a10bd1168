"""In a user's process, the mock changes no process-wide setting, even temporarily."""

CONFTEST = """
import csv, gc, signal, socket, sys, pytest

calls = []

def record_calls(module, name):
    original = getattr(module, name)

    def record_call(*args):
        caller = sys._getframe(1).f_globals["__name__"]
        if caller.startswith("mockplatform") and (args or module is gc):
            calls.append(f"{caller} called {name}")
        return original(*args)

    setattr(module, name, record_call)

for module, names in {
    gc: ("disable", "freeze", "set_threshold"),
    csv: ("field_size_limit",),
    sys: ("setswitchinterval", "setrecursionlimit"),
    signal: ("signal",),
    socket: ("setdefaulttimeout",),
}.items():
    for name in names:
        record_calls(module, name)

@pytest.fixture
def setter_calls():
    return calls
"""

TESTS = """
import requests
from mockplatform import MockPlatform

def exercise(platform):
    api = platform.url + "/api/v1/platform/evaluations"
    platform.load("seed.yaml")
    platform.add_seed({"kind": "dataset", "name": "added"})
    run = requests.post(f"{api}/experiments/{platform.add_experiment().id}/trigger", json={}).json()["data"][0]
    assert platform.advance(run["id"]).startswith("completed")
    assert requests.get(f"{api}/runs/{run['id']}/export").ok
    platform.verify()

def test_fixture(mock_platform, setter_calls):
    exercise(mock_platform)
    assert setter_calls == []

def test_own_server(setter_calls):
    with MockPlatform() as platform:
        exercise(platform)
    assert setter_calls == []
"""


def test_the_fixture_and_mock_platform_change_no_process_wide_setting(pytester):
    pytester.makeconftest(CONFTEST)
    pytester.makefile(".csv", examples="prompt\nHello")
    pytester.makefile(".yaml", seed="kind: dataset\nname: d\nspec:\n  examples_file: examples.csv")
    pytester.makepyfile(TESTS)
    pytester.runpytest_subprocess(timeout=120).assert_outcomes(passed=2)
