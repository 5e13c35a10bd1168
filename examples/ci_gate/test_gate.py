"""Run with `pytest`, or against a running server with `pytest --mock-platform-url http://127.0.0.1:8700`."""

import pytest

from mockplatform import Trial

from .gate import Platform, run_gate

GOOD = Trial(score=1)


@pytest.fixture
def experiment(mock_platform):
    return mock_platform.add_experiment(examples=4)


@pytest.fixture
def gate_failures(mock_platform, experiment):
    """Runs the gate on the experiment, and gives its reasons to fail as one text."""
    platform = Platform(mock_platform.url, mock_platform.token)
    return lambda **options: " ".join(run_gate(platform, experiment.id, interval=0, **options))


def test_a_failure_and_then_a_pass(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, trials=[GOOD, GOOD, GOOD, Trial(score=0.49)])
    mock_platform.next_run(experiment, trials=[GOOD] * 4)
    assert [gate_failures(), gate_failures()] == ["The pass rate is 75%, below 80%.", ""]


def test_a_run_that_times_out_fails_though_its_trials_passed(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, trials=[GOOD, GOOD], ending="timed-out")
    assert gate_failures().startswith("Run exceeded")


def test_a_cancelled_run_fails(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, ending="cancelled", after=3, quality=1)
    assert gate_failures() == "The run's status is cancelled."


def test_a_run_that_loses_its_agent_fails(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, ending="agent-lost")
    assert gate_failures().startswith("Agent unavailable")


def test_a_failed_run_fails(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, ending="failed")
    assert gate_failures().startswith("Could not send")


def test_a_run_that_does_not_start_fails(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, ending="not-started")
    assert gate_failures().startswith("Could not load")


def test_a_run_that_never_ends_fails_and_is_cancelled(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, ending="never")
    assert gate_failures(timeout=0.2) == "The run did not finish in time."
    assert [request.status for request in mock_platform.requests("cancelRun")] == [200]


def test_a_blocked_trial_is_neither_a_pass_nor_a_zero(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, trials=[GOOD, GOOD, GOOD, Trial(blocked=True)])
    assert gate_failures() == "1 of 4 trials were blocked on a credential."


def test_a_judge_that_is_down_is_not_blamed_on_the_agent(mock_platform, experiment, gate_failures):
    mock_platform.next_run(experiment, judge_down=True)
    assert gate_failures() == "A judge failed, so its zeros say nothing of the agent."
