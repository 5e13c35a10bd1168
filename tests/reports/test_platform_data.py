"""Reports and the gate on data in the shapes that the platform gives."""

import json

import pytest

from tests.recorded_server import serve_recorded_runs
from tests.reports.support import build_repeated_run, build_run, get_failure_kinds, simulate_real_server
from tests.support import UNKNOWN_ID, build_documents

UNUSABLE_SCORE = {"unusable": "It depends."}


@pytest.fixture(params=["database", "http"])
def run_command(request, cli, mock_platform):
    """Runs a command on a seed, through the mock's control routes or through the v2 API alone."""
    if request.param == "http":
        mock_platform.configure(api="v2")
        simulate_real_server(mock_platform)

    def run_on_seed(seed, command, *options):
        mock_platform.add_seed(seed)
        return cli(command, mock_platform.runs["r"].id, "--url", mock_platform.url, *options)

    return run_on_seed


def build_run_from_trials(*trials, **spec):
    return {"name": "r", "trials": [{"example": number, **trial} for number, trial in enumerate(trials, 1)], **spec}


def get_row(output, title):
    """Return the words after `title` in the first line that starts with it."""
    return next(line for line in output.splitlines() if line.startswith(title)).removeprefix(title).split()


def test_total_cost_includes_the_spend_of_blocked_and_errored_trials(run_command):
    priced_run = build_run_from_trials(
        {"response": "a", "cost": 0.25},
        {"error": "overloaded", "cost": 0.5},
        {"blocked": {"tool": "t", "credential": "c"}, "cost": 1},
        {"error": "overloaded"},
    )
    assert "Total cost: $1.7500 (n=1 missing)." in run_command(build_documents(priced_run, examples=4), "view").stdout


def test_an_agents_result_has_its_cost(run_command):
    output = run_command(
        build_documents(build_run_from_trials({"response": "a", "cost": 0.25}), examples=1), "view"
    ).stdout
    assert "$0.2500 ± $0.0000" in output


def test_a_run_without_a_cost_has_no_total(run_command):
    assert "Total cost: –." in run_command(build_documents(build_run("r", "pp")), "view").stdout


def test_judge_tokens_are_the_sum_of_the_usage_in_score_details(run_command):
    usage = {"decision": {"inputTokens": 30, "outputTokens": 1}, "llmJudge": {"inputTokens": 400, "outputTokens": 20}}
    score = {"score": 1, "passed": True, "details": {"decidedBy": "llm_judge", "usage": usage}}
    seed = build_documents(build_run_from_trials({"response": "a", "scores": {"Closed QA": score}}), examples=1)
    assert get_row(run_command(seed, "view", "--full").stdout, "Judge tokens")[0] == "451"


def test_a_variant_whose_model_is_an_id_is_labelled_with_the_alias(run_command):
    config_id = "01990000-0000-7000-8000-00000000c0de"
    model_config = {"id": config_id, "alias": "economy", "provider": "custom", "modelName": "small-1"}
    models = [{"modelConfigId": config_id, "model": "", "alias": "", "modelConfig": model_config}]
    snapshot = {"experiment": {"id": UNKNOWN_ID, "name": "e", "description": "", "models": models}}
    output = run_command(build_documents(build_run("r", "pp", model=config_id, configSnapshot=snapshot)), "view").stdout
    assert get_row(output, "Variants:") == ["economy"]


def test_the_gate_says_that_an_unusable_judge_response_counts_as_a_failure(run_command):
    seed = build_documents(
        build_run_from_trials({"response": "a", "scores": {"Closed QA": UNUSABLE_SCORE}}), examples=1
    )
    result = run_command(seed, "gate", "--threshold", 0.5)
    assert "Closed QA gave an unusable response for 1 of 1 trial. Each counts as a failure" in result.stdout
    assert result.exit_code == 1


@pytest.mark.parametrize(("threshold", "expected_kind"), [(0.5, "threshold"), (0, "failed-trials")])
def test_an_agent_error_in_every_trial_fails_the_gate_and_is_not_missing_data(run_command, threshold, expected_kind):
    result = run_command(build_documents(build_run("r", "ee")), "gate", "--threshold", threshold, "--json")
    assert get_failure_kinds(result) == {expected_kind}


def test_the_most_lenient_gate_fails_and_names_a_judge_that_was_always_unavailable(run_command):
    result = run_command(build_documents(build_run("r", "jj")), "gate", "--threshold", 0, "--min-coverage", 0)
    assert "The run has the status failed. This is missing data" in result.stdout
    assert "Closed QA has no score for 2 of 2 trials. The evaluator was unavailable" in result.stdout
    assert result.exit_code == 1


def test_the_platforms_pass_rates_of_a_run_and_its_baseline_have_distinct_names(cli, seed_file):
    seed = seed_file(
        build_documents(
            build_repeated_run("old", "pj", model="m"), build_repeated_run("new", "pppj", model="m"), examples=1
        )
    )
    output = cli("gate", "new", "--baseline", "old", "--seed", seed).stdout
    assert "own pass rate for the run is 75% (3 of 4)" in output
    assert "own pass rate for the baseline is 50% (1 of 2)" in output


@pytest.mark.parametrize(
    ("scenario", "expected_count"), [("produced-artifact", "0"), ("workflow", "0"), ("workflow-tool-node", "1")]
)
def test_a_recorded_runs_tool_calls_exclude_artifact_notifications(cli, scenario, expected_count):
    with serve_recorded_runs(scenario) as server:
        output = cli("view", server.runs[scenario]["id"], "--url", server.url, "--full").stdout
    assert get_row(output, "Tool calls in trace")[0] == expected_count


def test_a_recorded_runs_total_cost_is_that_of_the_run(cli):
    with serve_recorded_runs("cost") as server:
        output = cli("view", server.runs["cost"]["id"], "--url", server.url, "--json").stdout
    assert json.loads(output)["totalCost"] == pytest.approx(0.0072)
