"""Every defect of a real client is found, and its headline names the cause."""

import re
from dataclasses import replace
from typing import NamedTuple

import pytest

from mockplatform.drill.config import DrillConfig
from tests.drill.clients.with_requests import export_results, run_gate
from tests.drill.support import SEED, get_failure_report, get_headlines

pytestmark = pytest.mark.mock_platform(SEED)
CONFIG = DrillConfig(min_idle_timeout_seconds=60)
"""A short timeout then applies to the unanswered request alone."""


class DefectiveClient(NamedTuple):
    client: object
    defect: str
    case: str
    headline: str

    def __call__(self, platform):
        return self.client(platform.url, self.defect)


WRONG = "It reports success with a wrong answer when {} fails"
SPEED = "Its result depends on how long the run takes"
DEFECTS = [
    DefectiveClient(run_gate, "reads one page", "page-size", "It does not read every page of a list"),
    DefectiveClient(run_gate, "stops at a short page", "page-size", "It does not read every page of a list"),
    DefectiveClient(export_results, "refuses new fields", "unknown-field", "It fails when a response has a new field"),
    DefectiveClient(export_results, "takes fields by position", "key-order", "It depends on the order of keys"),
    DefectiveClient(export_results, "takes the first score", "score-order", "It depends on the order of scores"),
    DefectiveClient(run_gate, "does not wait", "fast-run", SPEED),
    DefectiveClient(run_gate, "gives up after five polls", "slow-run", SPEED),
    DefectiveClient(
        export_results, "takes an error for the end", "listRunResults/second/503-once", WRONG.format("listRunResults")
    ),
    DefectiveClient(export_results, "saves an error page", "exportRun/first/502-html", WRONG.format("exportRun")),
    DefectiveClient(run_gate, "exits with 0 on an exception", "getRun/first/reset", WRONG.format("getRun")),
    DefectiveClient(
        export_results,
        "saves half a CSV",
        "exportRun/first/cut",
        "It treats a truncated response to exportRun as complete",
    ),
    DefectiveClient(
        export_results,
        "starts again without discarding",
        "listRunResults/second/reset",
        "It outputs records twice after listRunResults fails",
    ),
    DefectiveClient(
        run_gate,
        "retries a write",
        "triggerExperiment/first/lost-reply",
        "It makes triggerExperiment take effect twice",
    ),
    DefectiveClient(
        export_results, "ignores Retry-After", "exportRun/first/429", "It retries exportRun before Retry-After"
    ),
    DefectiveClient(export_results, "retries for ever", "exportRun/first/503-always", "It keeps retrying exportRun"),
    DefectiveClient(export_results, "retries a 401", "exportRun/first/401-always", "It keeps retrying exportRun"),
    DefectiveClient(
        export_results, "no timeout", "silence", "It waits for a response for longer than the drill's timeout"
    ),
    DefectiveClient(run_gate, "waits only for completed", "ending/timed-out", "It keeps polling a run that has ended"),
    DefectiveClient(
        run_gate, "ignores the status", "ending/cancelled", "It treats a failed or cancelled run as completed"
    ),
]
BY_DEFECT = {client_under_test.defect: client_under_test for client_under_test in DEFECTS}


@pytest.mark.parametrize("client_under_test", DEFECTS, ids=list(BY_DEFECT))
def test_a_defect_is_found_and_named(mock_platform, client_under_test):
    config = replace(CONFIG, max_repeats=20, max_delay_seconds=0, slow_run_seconds=3600, retry_after_seconds=3600)
    report = get_failure_report(
        mock_platform, client_under_test, case=client_under_test.case, timeout=0.1, config=config
    )
    assert get_headlines(report) == [client_under_test.headline]


@pytest.mark.slow
@pytest.mark.parametrize("client_under_test", DEFECTS, ids=list(BY_DEFECT))
def test_a_whole_drill_finds_it_too(mock_platform, client_under_test):
    skipped = [] if client_under_test.case == "silence" else ["silence"]
    report = get_failure_report(mock_platform, client_under_test, skip=skipped, timeout=0.1, jobs=8, config=CONFIG)
    headlines = get_headlines(report)
    with_any_operations = re.sub(r"\b[a-z]+[A-Z]\w+", ".+", client_under_test.headline)
    assert any(re.fullmatch(with_any_operations, headline) for headline in headlines), headlines


@pytest.mark.slow
def test_ten_drills_give_the_same_report(mock_platform):
    client_under_test = BY_DEFECT["takes an error for the end"]
    assert len({get_failure_report(mock_platform, client_under_test, skip=["silence"], jobs=8) for _ in range(10)}) == 1


def run_the_printed_test(mock_platform, defect):
    """Makes the call that the finding prints, and then runs the client as an ordinary test would."""
    client_under_test = BY_DEFECT[defect]
    report = get_failure_report(mock_platform, client_under_test, case=client_under_test.case)
    call = re.search(r"mock_platform\.(fail|next_run).*", report)[0]
    eval(call, {"mock_platform": mock_platform, "experiment": "nightly"})
    return client_under_test(mock_platform)


@pytest.mark.slow
def test_the_printed_fault_loses_the_same_rows(mock_platform):
    assert run_the_printed_test(mock_platform, "takes an error for the end").splitlines()[2].startswith("example_id,")


def test_the_printed_fault_triggers_twice(mock_platform):
    run_the_printed_test(mock_platform, "retries a write")
    assert [request.status for request in mock_platform.requests("triggerExperiment")] == [None, 202]


def test_the_printed_ending_passes_the_gate(mock_platform):
    assert run_the_printed_test(mock_platform, "ignores the status") == "PASS: 2 of 4"


@pytest.mark.slow
def test_the_printed_page_is_html(mock_platform):
    assert run_the_printed_test(mock_platform, "saves an error page").endswith("\n<h1>Bad Gateway</h1>")
