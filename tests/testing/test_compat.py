"""The fixture and MockPlatform beside tools that patch the standard library."""

import sys
from datetime import UTC, datetime

import freezegun
import pytest

from mockplatform import MockPlatform

DATASETS = "/api/v1/platform/evaluations/datasets"


def test_freezeguns_datetime_sets_the_clock(mock_platform, served):
    with freezegun.freeze_time("2022-01-01"):
        now = datetime.now()
        mock_platform.set_clock(now)
    assert mock_platform.now() == datetime(2022, 1, 1, tzinfo=UTC)
    with MockPlatform(url=served, now=now) as remote:
        assert remote.now() == datetime(2022, 1, 1, tzinfo=UTC)


def test_a_test_that_stops_the_server_does_not_stop_the_next(pytester):
    pytester.makepyfile(f"""
import pytest, requests

@pytest.mark.parametrize("again", range(2))
def test_stop(mock_platform, again):
    assert requests.get(mock_platform.url + "{DATASETS}").ok
    mock_platform.httpserver.stop()
    with pytest.raises(requests.ConnectionError):
        requests.get(mock_platform.url + "{DATASETS}")
""")
    pytester.runpytest().assert_outcomes(passed=2)


@pytest.mark.slow
def test_under_gevent_the_fixture_works_and_mockplatform_says_what_to_do(pytester):
    pytester.makepyfile(f"""
import pytest, requests, mockplatform

def test_fixture(mock_platform):
    mock_platform.fail("listDatasets", status=503, delay_ms=1)
    assert [requests.get(mock_platform.url + "{DATASETS}").status_code for _ in range(2)] == [503, 200]

def test_own_server():
    with pytest.raises(mockplatform.UserError, match="gevent's patches. Use the mock_platform fixture"):
        mockplatform.MockPlatform().start()
""")
    pytester.run(sys.executable, "-m", "gevent.monkey", "--module", "pytest", timeout=120).assert_outcomes(passed=2)


@pytest.mark.slow
def test_under_pyfakefs_the_mock_finds_its_files_whichever_starts_first(pytester):
    pytester.makefile(".yaml", mine="kind: dataset\nname: mine")
    pytester.makepyfile(f"""
import os, pytest, requests
from mockplatform import MockPlatform

def use(platform):
    assert not os.path.exists(__file__)
    assert [requests.get(platform.url + path).status_code for path in ("{DATASETS}", "/", "/openapi.yaml")] == [200] * 3
    platform.add_seed(dict(kind="dataset", name="Größe"))
    with platform.sandbox("demo") as sandbox:
        assert "some-blocked" in sandbox.runs
    platform.verify()

@pytest.mark.mock_platform("mine.yaml")
def test_fake_first(fs, mock_platform):
    assert list(mock_platform.datasets) == ["mine"]
    use(mock_platform)

def test_mock_first(mock_platform, fs):
    use(mock_platform)

@pytest.mark.parametrize("again", range(2))
def test_own_server(fs, again):
    with MockPlatform() as platform:
        use(platform)
""")
    pytester.runpytest_subprocess(timeout=120).assert_outcomes(passed=4)
