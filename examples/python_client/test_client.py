"""Run with `pytest`, or against a running server with `pytest -n auto --mock-platform-url http://127.0.0.1:8700`."""

from pathlib import Path

import pytest

from .client import EvaluationsClient, PlatformError

pytestmark = pytest.mark.mock_platform(seed=Path(__file__).parent / "seed")


@pytest.fixture
def client(mock_platform):
    return EvaluationsClient(mock_platform.url, page_size=4)


@pytest.fixture
def run(mock_platform):
    return mock_platform.runs["tonight"]


def test_reads_every_page(mock_platform, client, run):
    assert [result["trialIndex"] for result in client.iter_results(run.id)] == [0, 1, 0, 1, 0, 1]
    assert len(mock_platform.requests("listRunResults")) == 2


def test_retries_only_the_page_that_failed(mock_platform, client, run):
    mock_platform.fail("listRunResults", query={"pageNumber": "2"}, status=503, times=2)
    assert len(list(client.iter_results(run.id))) == 6
    assert [request.status for request in mock_platform.requests("listRunResults")] == [200, 503, 503, 200]


def test_retries_a_dropped_connection(mock_platform, client, run):
    mock_platform.fail("listRunResults", drop="reset")
    assert len(list(client.iter_results(run.id))) == 6


def test_gives_up_after_three_retries(mock_platform, client, run):
    mock_platform.fail("listRunResults", status=503, times=None)
    with pytest.raises(PlatformError, match="503"):
        client.compute_pass_rate(run.id)
    assert len(mock_platform.requests("listRunResults")) == 4


def test_blocked_trials_do_not_lower_the_pass_rate(mock_platform, client, run):
    assert client.compute_pass_rate(run.id) == mock_platform.summary(run).pass_rate == 0.75


def test_finds_trials_blocked_directly_and_in_a_peer(client, run):
    messages = [result["errorMessage"] for result in client.list_blocked_results(run.id)]
    assert [message.startswith("Authentication required:") for message in messages] == [True, False]


def test_downloads_the_input_file(client, run):
    assert client.download_input_file(next(client.iter_results(run.id))) == b"title,due\nThe Long Tide,12 March\n"


def test_a_replaced_file_is_none(mock_platform, client):
    assert client.download_input_file(next(client.iter_results(mock_platform.runs["last-year"].id))) is None
