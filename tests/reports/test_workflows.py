import json
import re

import pytest

from tests.reports.support import get_failure_kinds, simulate_real_server
from tests.support import build_documents

PASSED = {"score": 1, "cost": 0.25}
FAILURES = {
    "node_failed": "Failed",
    "paused_for_input": "Paused for a person's input",
    "timeout": "Timed out",
    "invalid_input": "Invalid input",
    "rejected": "Rejected",
}


def build_workflow_seed(examples, **runs):
    seed = build_documents(*({"name": name, "trials": trials} for name, trials in runs.items()), examples=examples)
    del seed[1]["spec"]["targetAgent"]
    seed[1]["spec"]["targetWorkflow"] = "Refunds"
    return seed


@pytest.fixture(params=["seed", "mock", "v1", "v2"])
def read_from(request, seed_file):
    """Installs a seed in a source, and returns the options that select that source."""

    def install_seed(seed):
        if request.param == "seed":
            return "--seed", seed_file(seed)
        mock_platform = request.getfixturevalue("mock_platform")
        mock_platform.add_seed(seed)
        if request.param != "mock":
            mock_platform.configure(api=request.param)
        return "--url", mock_platform.url

    return install_seed


def test_a_failed_workflow_is_a_failure_and_a_blocked_or_cancelled_one_is_missing(cli, read_from):
    missing = [{"blocked": True}, {"failureKind": "cancelled"}]
    after = [*({"failureKind": kind} for kind in FAILURES), {"failureKind": "partial_failure", "score": 1}, *missing]
    source_options = read_from(build_workflow_seed(10, before=[PASSED] * 10, after=[*after, PASSED, PASSED]))
    result = cli("gate", "after", "--baseline", "before", *source_options)
    assert result.exit_code == 1
    for text in (
        "Workflow: Refunds",
        "Closed QA dropped 62.5 points",
        "Trials: 8 of 10 planned",
        "Blocked on a credential",
    ):
        assert text in result.stdout
    assert [
        words for words in FAILURES.values() if not re.search(rf"{words}( at node main)? \(1 trial\)", result.stdout)
    ] == []
    assert "missing data" not in result.stdout


def test_a_workflow_that_fails_every_trial_has_regressed_and_never_passes(cli, read_from):
    source_options = read_from(build_workflow_seed(2, before=[PASSED] * 2, after=[{"failureKind": "node_failed"}] * 2))
    assert get_failure_kinds(cli("gate", "after", "--baseline", "before", "--json", *source_options)) == {"regression"}
    assert cli("gate", "after", "--threshold", 0, *source_options).exit_code == 1


@pytest.mark.parametrize("version", [None, "v1", "v2"])
def test_view_and_compare_give_the_target_its_cost_and_its_failures(cli, mock_platform, version):
    mock_platform.add_seed(build_workflow_seed(2, a=[PASSED] * 2, b=[PASSED, {"failureKind": "timeout"}]))
    a, b = (mock_platform.runs[name].id for name in "ab")
    if version:
        simulate_real_server(mock_platform)
        mock_platform.configure(api=version)
    for command in (("view", b), ("compare", a, b)):
        output = cli(*command, "--url", mock_platform.url).stdout
        assert "1 of 2 trials failed. Timed out" in output
        assert "$0.2500 ± $0.0000 (n=1 of 2)" in output
    (variant,) = json.loads(cli("view", b, "--json", "--url", mock_platform.url).stdout)["variants"]
    assert variant["target"] == {"kind": "workflow", "name": "Refunds"}
    assert variant["failureKinds"] == {"timeout": 1}


def test_a_recorded_workflow_keeps_its_cost(cli, mock_platform, tmp_path):
    mock_platform.add_seed(build_workflow_seed(2, a=[PASSED] * 2))
    assert cli("record", mock_platform.url, "--experiment", "e", "-o", tmp_path / "recording").exit_code == 0
    output = cli("view", "--last", "--seed", tmp_path / "recording").stdout
    assert "Workflow: Refunds" in output
    assert "Total cost: $0.5000." in output


@pytest.mark.parametrize("ending", ["cancelled", "timed-out", "agent-lost", "failed", "not-started"])
@pytest.mark.parametrize("seed", [build_documents(examples=10), build_workflow_seed(10)], ids=["agent", "workflow"])
def test_a_run_that_ended_early_never_passes(cli, mock_platform, seed, ending):
    mock_platform.add_seed(seed)
    trials = [] if ending == "not-started" else [{"score": 1}] * 9
    mock_platform.next_run("e", ending=ending, trials=trials)
    assert cli("run", "e", "--url", mock_platform.url).exit_code == 1
    lenient = ("--threshold", 0, "--min-coverage", 0, "--url", mock_platform.url, "--json")
    assert get_failure_kinds(cli("gate", "--last", "--experiment", "e", *lenient)) == {"missing-data"}
