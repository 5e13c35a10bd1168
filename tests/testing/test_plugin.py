import inspect
from datetime import UTC, datetime, timedelta

import pytest
import requests

from mockplatform import MockPlatform, UserError
from tests.support import FIRST_SEED, Api

GET = "requests.get(mock_platform.url + '/api/v1/platform/evaluations/datasets?pageSize=3')"


@pytest.fixture(params=["in process", "against a server"])
def run(request, pytester, served):
    def run_tests(source):
        pytester.makepyfile(f"import pytest, requests\n{source}")
        return pytester.runpytest(*["--mock-platform-url", served] * (request.param == "against a server"))

    return run_tests


def test_every_test_starts_fresh_from_the_seed_of_its_marker(run, pytester):
    pytester.makefile(".yaml", **{"seeds/mine": "kind: dataset\nname: mine"})
    run("""
pytestmark = pytest.mark.mock_platform(seed="seeds", pace="manual")

@pytest.mark.parametrize("again", range(2))
@pytest.mark.mock_platform(page_size=5)
def test_fresh(mock_platform, again):
    assert list(mock_platform.datasets) == ["mine"]
    assert mock_platform.requests() == []
    assert mock_platform.settings().items() >= {"pace": "manual", "pageSize": 5}.items()
    assert requests.post(mock_platform.url + "/api/v1/platform/evaluations/datasets", json={"name": "new"}).ok
    mock_platform.configure(tokens=["locks-nobody-out"])
""").assert_outcomes(passed=2)


def test_a_fault_that_never_fired_fails_the_test_and_a_failure_shows_the_last_requests(run):
    result = run(f"""
def test_unfired(mock_platform):
    mock_platform.fail("getRun", status=500)

def test_for_ever_need_not_fire(mock_platform):
    mock_platform.fail("getRun", status=500, times=None)

def test_failing(mock_platform):
    mock_platform.fail("listDatasets", status=503)
    mock_platform.fail("getRun", status=500)
    assert {GET}.ok
""")
    result.assert_outcomes(passed=2, failed=1, errors=1)
    result.stdout.fnmatch_lines(
        ["*A fault never fired*getRun", "*last requests*", "GET */datasets?pageSize=3 -> 503 (fault 1)"]
    )


def test_an_unused_fault_or_script_fails_the_test_also_in_a_sandbox_block(run):
    result = run("""
def test_untriggered(mock_platform):
    mock_platform.next_run(mock_platform.add_experiment(name="idle"), ending="never")

def test_fault_in_a_block(mock_platform):
    with mock_platform.sandbox() as sandbox:
        sandbox.fail("exportRun", status=500)

def test_script_in_a_block(mock_platform):
    with mock_platform.sandbox() as sandbox:
        sandbox.next_run("refund-desk", quality=1)
""")
    result.assert_outcomes(passed=1, errors=1, failed=2)
    result.stdout.fnmatch_lines(["*never triggered*idle", "*never fired*exportRun", "*never triggered*refund-desk"])


def test_a_broken_seed_fails_with_its_file_and_line(run, pytester):
    pytester.makefile(".yaml", bad="kind: dataset\nname: d\nspec:\n  exmples: []")
    result = run("@pytest.mark.mock_platform('bad.yaml')\ndef test_it(mock_platform): pass")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*bad.yaml:4*Did you mean 'examples'?"])


def test_a_test_that_uses_httpserver_is_skipped_against_a_server(pytester, served):
    pytester.makepyfile("def test_it(mock_platform): mock_platform.httpserver")
    pytester.runpytest("--mock-platform-url", served, "-rs").stdout.fnmatch_lines(["SKIPPED*exists only in process*"])


def test_an_expectation_overrides_any_response(mock_platform, v1):
    mock_platform.httpserver.expect_oneshot_request("/api/v1/platform/evaluations/datasets").respond_with_data("mine")
    assert v1.call("GET", "datasets", faulty=True).text == "mine"
    assert v1.get_status("POST", "datasets", json={"name": "real"}) == 201
    assert [response.status_code for _, response in mock_platform.httpserver.log] == [200, 201]


def test_the_plugin_imports_nothing_heavy_for_other_test_runs(pytester):
    pytester.makepyfile("""
        import sys

        def test_other():
            assert "mockplatform.pytest_plugin" in sys.modules
            assert not {"flask", "sqlalchemy", "marshmallow"} & set(sys.modules)
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


def test_the_signature_of_every_method_can_be_read_as_autospec_and_doc_tools_do():
    methods = inspect.getmembers(MockPlatform, inspect.isfunction)
    signatures = {name: inspect.signature(method) for name, method in methods}
    assert list(signatures["drill"].parameters)[:2] == ["self", "client"]


def test_two_platforms_in_one_process_share_nothing_and_stop_when_they_end():
    with MockPlatform(FIRST_SEED, now=datetime(2027, 1, 1, tzinfo=UTC)) as one, MockPlatform(FIRST_SEED) as other:
        api = Api(one.url)
        api.send("POST", "datasets", {"name": "only here"})
        one.advance_clock(timedelta(days=1))
        assert one.now() == datetime(2027, 1, 2, tzinfo=UTC) != other.now()
        assert list(other.datasets) == ["bike-shop"]
    with pytest.raises(requests.ConnectionError):
        api.get("datasets")
    with pytest.raises(UserError, match="Start the MockPlatform"):
        one.reset()


def test_a_misspelled_name_suggests_the_nearest(mock_platform):
    with pytest.raises(KeyError, match="some-blocked"):
        mock_platform.runs["some_blocked"]
    with pytest.raises(UserError, match="payments-oauth"):
        mock_platform.connect("payment-oauth")


def test_the_clock_can_be_frozen_and_resumed(mock_platform):
    mock_platform.set_clock("2020-02-03 04:05")
    assert mock_platform.now() == datetime(2020, 2, 3, 4, 5, tzinfo=UTC)
    mock_platform.set_clock(None)
    assert mock_platform.now().year > 2020
