"""Clients that take their time. They move the drill's clock instead of sleeping."""

import time

import pytest
import requests

from mockplatform import UserError
from mockplatform.drill.config import DrillConfig
from tests.drill.support import API, SEED, get_failure_report, get_headlines, run_drill

pytestmark = pytest.mark.mock_platform(SEED)


@pytest.fixture
def sleep_durations():
    return []


@pytest.fixture
def sleep(sleep_durations):
    return sleep_durations.append


@pytest.fixture
def config(sleep_durations):
    return DrillConfig(get_time=lambda: sum(sleep_durations))


def build_retrying_client(sleep, delays):
    """Return a client that waits `delays` between attempts, and then for longer than the timeout."""

    def retry_request(platform):
        for delay in delays:
            if (response := requests.get(f"{platform.url}{API}/datasets", timeout=60)).ok:
                return response.json()
            sleep(delay)
        sleep(70)
        while True:
            time.sleep(0.01)

    return retry_request


@pytest.mark.parametrize(
    ("delays", "headline"), [([0], "It never ends"), ([5, 5, 5, 5], "It keeps retrying listDatasets")]
)
def test_a_client_that_gets_nowhere_is_ended_at_the_timeout(mock_platform, config, sleep, delays, headline):
    assert get_headlines(
        get_failure_report(mock_platform, build_retrying_client(sleep, delays), case="*/503-always", config=config)
    ) == [headline]


def test_a_client_that_is_still_backing_off_is_not_evaluated(mock_platform, config, sleep):
    with pytest.raises(UserError, match="still backing off after 60 s; raise the timeout"):
        run_drill(mock_platform, build_retrying_client(sleep, [1, 2, 4, 8]), case="*/503-always", config=config)


def test_waiting_for_retry_after_matches_the_baseline(mock_platform, config, sleep):
    assert (
        run_drill(mock_platform, build_retrying_client(sleep, [2, 2]), case="*/429", config=config).verdicts[0].status
        == "matched the baseline"
    )


def test_a_slow_run_does_not_outlast_a_client_with_long_pauses(mock_platform, config, sleep):
    def run_gate(platform):
        experiment = platform.experiments["nightly"]
        run = requests.post(f"{platform.url}{API}/experiments/{experiment.id}/trigger", timeout=60).json()["data"][0]
        for _ in range(6):
            sleep(30)
            run = requests.get(f"{platform.url}{API}/runs/{run['id']}", timeout=60).json()["data"]
        return run["status"]

    assert (
        run_drill(mock_platform, run_gate, case="slow-run", config=config).verdicts[0].status == "matched the baseline"
    )
