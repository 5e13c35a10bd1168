"""`mock_platform.drill`: where its cases start from, and what it takes."""

import itertools
import threading
import time
from contextlib import suppress

import pytest
import requests

from mockplatform import MockPlatform, UserError
from mockplatform.drill.config import DrillConfig
from tests.drill.clients.with_requests import export_results, run_gate
from tests.drill.support import API, SEED, get_failure_report, get_headlines, run_drill

pytestmark = pytest.mark.mock_platform(SEED)


def list_datasets(platform, token=None):
    response = requests.get(f"{platform.url}{API}/datasets", headers={"Authorization": f"Bearer {token}"}, timeout=60)
    response.raise_for_status()
    return [dataset["name"] for dataset in response.json()["data"]]


def test_every_case_starts_from_the_present_state_and_leaves_it_alone(mock_platform):
    mock_platform.next_run("nightly", trials=[{"score": 0}] * 4)
    results = []
    mock_platform.drill(lambda platform: results.append(run_gate(platform.url)) or results[-1], case="key-order")
    assert results == ["FAIL: 0 of 8"] * 3
    assert mock_platform.requests() == []


def test_every_case_has_the_tests_settings(mock_platform):
    mock_platform.configure(tokens=["secret"])
    assert (
        mock_platform.drill(lambda platform: list_datasets(platform, "secret"), case="key-order").baseline_request_count
        == 1
    )
    with pytest.raises(UserError, match="401 Client Error"):
        mock_platform.drill(list_datasets)


def test_a_run_that_is_under_way_goes_on_in_every_case(mock_platform, v1):
    (run,) = v1.trigger(mock_platform.experiments["nightly"].id)
    seen = []

    def poll_run(platform):
        seen[:] = [requests.get(f"{platform.url}{API}/runs/{run}", timeout=60).json()["data"]["status"] for _ in "1234"]
        return seen

    mock_platform.drill(poll_run, case="key-order")
    assert seen == ["pending", "running", "running", "completed"]


@pytest.mark.slow
def test_a_sandbox_on_a_server_is_drilled_as_it_is_now(served):
    with MockPlatform(SEED, url=served) as platform:
        platform.add_seed([{"kind": "dataset", "name": "added", "spec": {"examples": [{"prompt": "?"}]}}])
        assert get_headlines(get_failure_report(platform, list_datasets, case="page-size")) == [
            "It does not read every page of a list"
        ]
        platform.next_run("nightly", ending="failed")
        with pytest.raises(UserError, match="neither its tokens nor its scripted runs"):
            platform.drill(list_datasets)
        platform.reset()


@pytest.mark.slow
def test_an_iterator_is_read_to_its_end(mock_platform):
    def yield_lines(platform):
        yield from export_results(platform.url, "saves an error page").splitlines()

    assert "<h1>Bad Gateway</h1>" in get_failure_report(mock_platform, yield_lines, case="exportRun/first/502-html")


def test_a_coroutine_is_awaited(mock_platform):
    async def read_datasets(platform):
        return list_datasets(platform)

    assert mock_platform.drill(read_datasets, case="key-order").baseline_termination == "returned"


def test_a_function_that_never_ends_is_stopped(mock_platform):
    threads = []

    def retry_forever(platform):
        threads.append(threading.current_thread())
        while True:
            try:
                return list_datasets(platform)
            except Exception:
                continue

    get_failure_report(mock_platform, retry_forever, case="*/503-always", config=DrillConfig(max_repeats=5))
    for thread in threads:
        thread.join(60)
    assert [thread.is_alive() for thread in threads] == [False] * 3


@pytest.mark.filterwarnings("error")
def test_a_stop_that_lands_in_a_finalizer_is_not_reported(mock_platform):

    class NeverCloses:
        def __del__(self):
            while True:
                time.sleep(0.001)

    def leak_finalizer(platform):
        for _ in range(6):
            with suppress(requests.RequestException):
                list_datasets(platform)
        NeverCloses()

    with pytest.raises(UserError, match="limit of 5 requests"):
        run_drill(mock_platform, leak_finalizer, config=DrillConfig(max_baseline_requests=5))


@pytest.mark.parametrize(
    ("client", "options", "cause"),
    [
        (lambda platform: "ok", {}, "made no request"),
        (lambda platform: list_datasets(platform) and None, {}, "nothing to compare"),
        (list_datasets, {"ignore": ["questions"]}, "nothing to compare"),
        (lambda platform: list_datasets(platform) and itertools.count(), {}, "100,000 items"),
        (
            lambda platform: [list_datasets(platform) for _ in itertools.count()],
            {"config": DrillConfig(max_baseline_requests=5)},
            "limit of 5 requests. It kept sending listDatasets",
        ),
        (list_datasets, {"case": "pagesize"}, "Did you mean 'page-size'"),
        (list_datasets, {"skip": ["*"]}, "No selected case"),
        (list_datasets, {"skip": "silence"}, "must be lists"),
        (list_datasets, {"ignore": ["("]}, "not a regular expression"),
    ],
)
def test_a_drill_that_could_find_nothing_is_rejected(mock_platform, client, options, cause):
    with pytest.raises(UserError, match=cause):
        run_drill(mock_platform, client, **options)


@pytest.mark.slow
def test_a_finding_that_does_not_repeat_is_dropped(mock_platform):
    calls = itertools.count(1)
    report = mock_platform.drill(lambda platform: list_datasets(platform)[: next(calls) != 3], case="key-order")
    assert report.verdicts[0].status == "matched the baseline"
