import json
import re
from types import SimpleNamespace

import pytest
import requests
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mockplatform.domain.aggregation import TrialStatus, select_valid_scores
from tests.reports.support import JUDGE_DOWN, OUTCOMES, build_run
from tests.support import build_documents

EVALUATORS = ["Closed QA", "SQL"]
WHOLE_TRIAL = {
    "blocked": OUTCOMES["b"],
    "blocked and scored": {"error": "auth", "failureKind": "auth_required"},
    "cancelled": {"errorMessage": "Run cancelled by a user"},
    "cancelled in an old seed": {"errorMessage": "The run was cancelled before this task finished."},
    "failed run": {"errorMessage": "Run failed before this task"},
    "watchdog": {"errorMessage": "Run exceeded its time"},
    "lost agent": {"errorMessage": "Agent unavailable: 'Agent'"},
    "unscored": {"response": "a", "scores": {}},
}
ONE_SCORE = {"no verdict": {"score": 0, "passed": None}, "judge down": JUDGE_DOWN}


def build_trial(example, scores, missing_kind=None):
    if missing_kind in WHOLE_TRIAL:
        return {"example": example, **WHOLE_TRIAL[missing_kind]}
    by_name = dict(zip(EVALUATORS, scores, strict=True))
    if missing_kind:
        by_name["SQL"] = ONE_SCORE[missing_kind]
    return {"example": example, "response": "a", "scores": by_name, "durationSeconds": 1 + 100 * scores[0]}


scores = st.tuples(*[st.sampled_from([0, 0.2, 0.9, 1])] * 2)
missing_kinds = st.none() | st.sampled_from([*WHOLE_TRIAL, *ONE_SCORE])


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.integers(1, 4), scores, missing_kinds, missing_kinds), min_size=3, max_size=8), st.booleans()
)
def test_missing_data_never_makes_equal_runs_differ(cli, seed_file, mock_platform, rows, has_baseline):
    a = {
        "name": "a",
        "group": "g",
        "trials": [build_trial(n, values, missing_kind) for n, values, missing_kind, _ in rows],
    }
    b = {
        "name": "b",
        "group": "g",
        "trials": [build_trial(n, values, missing_kind) for n, values, _, missing_kind in rows],
    }
    mock_platform.reset()
    mock_platform.add_seed(build_documents(a | {"baseline": has_baseline}, b, examples=4, evaluatorIds=EVALUATORS))
    source_options = ("--url", mock_platform.url)

    (gate,) = json.loads(cli("gate", "b", "--baseline", "a", "--max-drop", 0, "--json", *source_options).stdout)["runs"]
    assert {failure["kind"] for failure in gate["failures"]} <= {"missing-data"}
    assert {rates["changePoints"] for rates in gate["evaluators"].values()} <= {0, None}
    assert gate["regressed"] == []
    outputs = [cli(command, "g", *source_options).stdout for command in ("view", "compare")]
    outputs += [
        requests.get(mock_platform.url + path).text.partition("<main")[2] for path in ("/runs/g", "/compare?run=g")
    ]
    assert all(outputs)
    a_change = r"Better|Worse|Trails|Regressed|Improved|highest,|pp above|pp below|[+-][\d.]+(?:pp|s)\b"
    assert re.findall(a_change, "".join(outputs)) == []


@pytest.mark.parametrize("missing_kind", WHOLE_TRIAL)
def test_variants_differ_only_on_the_examples_that_both_measured(cli, seed_file, missing_kind):
    a = [build_trial(n, (score, score)) for n, score in enumerate((0.9, 0.2, 0.2, 0.2), 1)]
    b = [a[0], *(build_trial(n, (), missing_kind) for n in (2, 3, 4))]
    runs = [{"name": "a", "group": "g", "baseline": True, "trials": a}, {"name": "b", "group": "g", "trials": b}]
    output = cli("view", "g", "--seed", seed_file(build_documents(*runs, examples=4, evaluatorIds=EVALUATORS))).stdout
    assert "level with a.\nThat is on the 1 of 4 examples that both sides measured." in output


def test_a_cancelled_run_is_no_improvement(cli):
    assert "Score: No clear difference (0.0pp" in cli("compare", "some-failed", "cancelled").stdout


def test_the_platforms_rate_is_shown_where_a_judges_outage_lowers_it(cli, mock_platform):
    mock_platform.add_seed(build_documents(build_run("r", "pj")))
    for command in (("view", "r"), ("gate", "r", "--threshold", 1), ("compare", "r", "all-passed")):
        output = cli(*command, "--url", mock_platform.url).stdout
        name = "the run" if command[0] == "gate" else "r"
        assert f"The platform's own pass rate for {name} is 50% (1 of 2), not 100% (1 of 1)." in output


@pytest.mark.parametrize("missing", [*WHOLE_TRIAL.values(), OUTCOMES["j"], OUTCOMES["n"]])
def test_the_summary_the_report_and_the_home_page_give_one_pass_rate(cli, mock_platform, missing):
    mock_platform.add_seed(
        build_documents({"name": "r", "trials": [{"example": 1, **OUTCOMES["p"]}, {"example": 2, **missing}]})
    )
    summary = mock_platform.summary("r")
    (variant,) = json.loads(cli("view", "r", "--json", "--url", mock_platform.url).stdout)["variants"]
    assert summary.pass_rate == 1
    assert summary.evaluators["Closed QA"].mean == 1
    assert variant["passRate"] == 1
    assert "100% (1 of 1)" in requests.get(mock_platform.url).text


def test_a_judge_with_an_unusable_response_counts_as_a_verdict(cli, mock_platform):
    score = JUDGE_DOWN | {"details": {"decidedBy": "llm_judge"}}
    unusable_trial = {"example": 1, "response": "a", "scores": {"Closed QA": score}}
    mock_platform.add_seed(build_documents({"name": "r", "trials": [unusable_trial]}))
    assert "Pass rate: 0% (0 of 1)" in cli("gate", "r", "--threshold", 1, "--url", mock_platform.url).stdout


@pytest.mark.parametrize(
    ("failure_kind", "verdicts"),
    [("node_failed", [False, False]), ("timeout", [False, False]), ("cancelled", []), ("auth_required", [])],
)
def test_an_unscored_failure_fails_every_evaluator_unless_it_is_missing(failure_kind, verdicts):
    status = TrialStatus.from_result(SimpleNamespace(backfilled_by=None, failure_kind=failure_kind))
    assert [score.passed for score in select_valid_scores(status, [], ["one", "two"])] == verdicts
