import itertools
import json
import re
import signal
import subprocess
from functools import partial

import pytest
from werkzeug import Response

from mockplatform.cli.waiting import Poller
from tests.reports.support import build_run, simulate_real_server
from tests.support import MOCKPLATFORM, build_documents


@pytest.fixture(autouse=True)
def configure_poller(monkeypatch):
    """Pass parameters to the poller of `run`, which has no option for them."""

    def set_parameters(**parameters):
        monkeypatch.setattr("mockplatform.cli.run.Poller", partial(Poller, cost_interval=0.01, **parameters))

    set_parameters()
    return set_parameters


@pytest.mark.parametrize("is_mock", [True, False])
@pytest.mark.parametrize("version", ["v1", "v2"])
def test_run_triggers_waits_views_and_gates(cli, mock_platform, version, is_mock):
    if not is_mock:
        simulate_real_server(mock_platform)
    mock_platform.configure(api=version)
    results = []
    for like in ("before-upgrade", "after-upgrade"):
        mock_platform.next_run("support-nightly", like)
        results.append(cli("run", "support-nightly", "--url", mock_platform.url, "--baseline", "previous"))
        mock_platform.advance_clock(60)
    assert [result.exit_code for result in results] == [0, 1]
    assert results[1].stderr.startswith(
        "Running support-nightly: 24 trials (1 variant × 8 examples × 3 trials of each).\nRun group: "
    )
    assert "24 of 24 trials done" in results[1].stderr
    for text in ("Test variant comparison", "Closed QA dropped 33.33 points"):
        assert text in results[1].stdout


@pytest.mark.mock_platform(seed=build_documents(examples=51))
def test_run_triggers_nothing_without_confirmation_or_a_baseline(cli, mock_platform):
    arguments = ("run", "e", "--url", mock_platform.url, "--json")
    assert "This would make 51 trials" in cli(*arguments).stderr
    assert "no earlier completed run" in cli(*arguments, "--yes", "--baseline", "previous").stderr
    assert mock_platform.requests("triggerExperiment") == []
    assert json.loads(cli(*arguments, "--yes").stdout)["report"]["status"] == "completed"


def test_run_fails_when_it_times_out_or_the_run_fails(cli, mock_platform):
    assert cli("run", "refund-desk", "--url", mock_platform.url).exit_code == 1
    mock_platform.configure(pace="manual")
    result = cli("run", "support-smoke", "--url", mock_platform.url, "--timeout", 0, "--threshold", 0)
    assert result.exit_code == 1
    assert "Timed out after 0 s" in result.stderr
    assert "missing data" in result.stdout


def test_each_of_the_gates_options_takes_effect_or_is_rejected(cli, mock_platform):
    arguments = ("run", "account-actions", "--url", mock_platform.url)
    assert cli(*arguments, "--max-drop", 0).exit_code == 2
    assert mock_platform.requests("triggerExperiment") == []
    assert [cli(*arguments, *option).exit_code for option in ((), ("--min-coverage", 1))] == [0, 1]


@pytest.mark.slow
def test_run_polls_through_an_outage_until_its_timeout(cli, mock_platform):
    arguments = ("run", "support-smoke", "--url", mock_platform.url)
    mock_platform.fail("getRunGroup", status=503, retry_after=0, times=5)
    result = cli(*arguments)
    assert result.exit_code == 0
    assert "Still waiting" in result.stderr
    mock_platform.fail("getRunGroup", status=503, retry_after=0, times=None)
    result = cli(*arguments, "--timeout", 0)
    assert result.exit_code == 1
    assert "Timed out after 0 s" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("operation", ["listRunResults", "listExperimentRuns"])
def test_run_retries_during_an_outage_while_it_reads_the_results(cli, mock_platform, operation):
    mock_platform.fail(operation, status=503, retry_after=0, times=5)
    result = cli("run", "support-smoke", "--url", mock_platform.url, "--threshold", 0)
    assert result.exit_code == 0
    assert "Still waiting" in result.stderr


def test_a_mistyped_evaluator_triggers_no_run(cli, api, mock_platform):
    mock_platform.configure(api=api.version)
    arguments = ("run", "support-smoke", "--url", mock_platform.url, "--threshold")
    assert cli(*arguments, "SQL=0").exit_code == 2
    assert mock_platform.requests("triggerExperiment") == []
    assert cli(*arguments, "Closed QA=0").exit_code == 0


@pytest.mark.slow
def test_gate_waits_for_an_unfinished_run_and_never_cancels_it(cli, api, mock_platform):
    mock_platform.configure(api=api.version, pace="manual")
    api.trigger(mock_platform.experiments["support-smoke"].id)
    arguments = ("gate", "--last", "--experiment", "support-smoke", "--wait", "--threshold", 0)
    arguments += ("--url", mock_platform.url)
    result = cli(*arguments, "--timeout", 0)
    assert result.exit_code == 1
    assert "Timed out after 0 s" in result.stderr
    assert "missing data" in result.stdout
    mock_platform.configure(pace="poll")
    mock_platform.fail("getRun", status=503, retry_after=0, times=5)
    result = cli(*arguments)
    assert result.exit_code == 0
    assert "Still waiting" in result.stderr


def test_run_stops_polling_after_a_401(cli, mock_platform):
    mock_platform.fail("getRunGroup", status=401, times=None)
    assert cli("run", "support-smoke", "--url", mock_platform.url).exit_code == 2


@pytest.mark.parametrize(("stop", "version"), [(signal.SIGINT, "v1"), (signal.SIGTERM, "v2")])
def test_run_cancels_its_runs_when_it_is_stopped(mock_platform, v2, stop, version):
    mock_platform.configure(pace="manual", api="both" if version == "v1" else "v2")
    command = [*MOCKPLATFORM, "run", "support-smoke", "--url", mock_platform.url]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        process.stderr.readline()
        group_id = process.stderr.readline().removeprefix("Run group: ").strip()
        process.send_signal(stop)
        assert "Cancelled the run" in process.stderr.read()
    assert process.returncode == 2
    assert [run["status"] for run in v2.get(f"runGroups/{group_id}")["runs"]] == ["cancelled"]


@pytest.mark.mock_platform(now="2027-01-01T00:00:00Z")
def test_the_ci_recipe_uses_the_recorded_run_although_a_frozen_clock_repeats_its_id(cli, mock_platform, tmp_path):
    arguments = ("run", "support-new-prompt", "--url", mock_platform.url)
    cli(*arguments)
    cli("record", mock_platform.url, "--experiment", "support-new-prompt", "--no-traces", "-o", tmp_path / "baseline")
    mock_platform.reset()
    result = cli(*arguments, "--baseline-seed", tmp_path / "baseline", "--max-drop", 100, "--json")
    (gate,) = json.loads(result.stdout)["gate"]["runs"]
    assert gate["baseline"]["id"] == gate["run"]["id"]
    assert gate["baseline"]["source"] == f"seed {tmp_path / 'baseline'}"


@pytest.mark.mock_platform(
    seed=build_documents(build_run("down", "jj"), build_run("undecided", "nn"), build_run("half", "jf"), examples=2)
)
@pytest.mark.parametrize(("like", "fails"), [("down", True), ("undecided", True), ("half", False)])
@pytest.mark.parametrize("rule", [(), ("--min-coverage", 0)])
def test_a_run_that_measured_nothing_is_no_pass(cli, mock_platform, tmp_path, like, fails, rule):
    mock_platform.next_run("e", like)
    files = ("--junit", tmp_path / "junit.xml", "--markdown", tmp_path / "summary.md")
    result = cli("run", "e", "--url", mock_platform.url, *rule, *files)
    assert result.exit_code == fails
    assert ("The run measured nothing, because no evaluator gave a verdict." in result.stderr) == fails
    assert ('type="missing-data"' in (tmp_path / "junit.xml").read_text()) == fails
    assert ("## ✘" in (tmp_path / "summary.md").read_text()) == fails


def test_the_help_of_the_limits_counts_trials(cli):
    text = " ".join(cli("serve", "--help").stdout.split())
    assert "a trigger of more trials than this." in text
    assert "in a UTC day." in text


def serve_changing_cost(mock_platform, totals):
    """Act as a real v2 server whose ended run reports the next of `totals` at each poll. Return the totals served."""
    simulate_real_server(mock_platform)
    mock_platform.configure(api="v2", pace="instant")
    experiment_id = mock_platform.experiments["support-smoke"].id
    served_totals = []

    def build_group_response(request):
        served_totals.append(next(totals))
        cost = {"total": served_totals[-1], "trials": 1, "pricedTrials": 1}
        ended_run = {"status": "completed", "progressCurrent": 1, "progressTotal": 1, "cost": cost}
        group = {"experimentId": experiment_id, "runs": [ended_run]}
        return Response(json.dumps({"data": group}), content_type="application/json")

    mock_platform.httpserver.expect_request(re.compile(".*/runGroups/[^/]+$")).respond_with_handler(
        build_group_response
    )
    return served_totals


def test_run_polls_until_a_real_runs_cost_is_stable(cli, mock_platform):
    totals = itertools.chain([None, None, "0.0100000000"], itertools.repeat("0.0300000000"))
    served_totals = serve_changing_cost(mock_platform, totals)
    result = cli("run", "support-smoke", "--url", mock_platform.url)
    assert result.exit_code == 0
    assert served_totals[:5] == [None, None, "0.0100000000", "0.0300000000", "0.0300000000"]
    assert len(served_totals) == 6  # the last request selects the runs for the report


def test_run_warns_and_reports_if_the_cost_keeps_changing(cli, mock_platform, configure_poller):
    configure_poller(cost_timeout=0.05)
    serve_changing_cost(mock_platform, map(str, itertools.count()))
    result = cli("run", "support-smoke", "--url", mock_platform.url)
    assert "The reported cost may be too low." in result.stderr
    assert result.exit_code == 0


def test_run_does_not_wait_for_a_mocks_cost(cli, mock_platform, configure_poller):
    configure_poller(cost_timeout=0)
    mock_platform.configure(api="v2")
    assert "final cost" not in cli("run", "support-smoke", "--url", mock_platform.url).stderr


@pytest.mark.mock_platform(seed=build_documents(build_run("outage", "jj")))
def test_run_fails_and_names_the_judge_if_it_was_unavailable_for_every_trial(cli, mock_platform):
    mock_platform.next_run("e", "outage")
    result = cli("run", "e", "--url", mock_platform.url)
    assert result.exit_code == 1
    assert "Closed QA has no score for 2 of 2 trials. The evaluator was unavailable" in result.stdout
    assert "The run measured nothing" in result.stderr
