"""Scores and run statuses when a judge is unreachable or its response is unusable."""

import pytest

from mockplatform import MockPlatform
from mockplatform.seeds.diagnostics import SeedError
from tests.support import Api, build_documents

UNREACHABLE = {"response": "Yes.", "scores": {"Closed QA": {"error": "no route"}}}
UNUSABLE = {"response": "Yes.", "scores": {"Closed QA": {"unusable": "not JSON"}}}


def load_run(*trials, evaluators=("Closed QA",), **run):
    """Return the v2 run with these trials, and the scores of its first result."""
    with MockPlatform(
        build_documents({"name": "r", "trials": list(trials), **run}, evaluatorIds=list(evaluators))
    ) as platform:
        api, path = Api(platform.url, "v2"), f"runs/{platform.runs['r'].id}"
        return api.get(path), api.get(f"{path}/results")[0]["scores"]


@pytest.mark.parametrize(
    ("trials", "evaluators", "status"),
    [
        ([UNREACHABLE, UNREACHABLE], ["Closed QA"], "failed"),
        ([UNREACHABLE, {"blocked": True}], ["Closed QA"], "failed"),
        ([UNREACHABLE, {"score": 0}], ["Closed QA"], "completed_with_warnings"),
        ([UNREACHABLE], ["Closed QA", "Valid JSON"], "completed_with_warnings"),
        ([UNUSABLE], ["Closed QA"], "completed"),
        ([{"response": "Yes.", "scores": {}}], ["Closed QA"], "completed"),
    ],
)
def test_a_run_fails_without_a_message_if_no_trial_could_be_scored(trials, evaluators, status):
    run, _ = load_run(*trials, evaluators=evaluators)
    assert run["status"] == status
    assert run["errorMessage"] is None


def test_a_recorded_status_is_served_as_stored():
    run, _ = load_run(UNREACHABLE, recorded={"status": "completed_with_warnings"})
    assert run["status"] == "completed_with_warnings"


def test_an_unusable_response_fails_without_a_choice():
    _, (score,) = load_run(UNUSABLE)
    expected = {"score": 0, "passed": False, "choice": None, "reasoning": "Evaluation failed: not JSON"}
    assert {key: score[key] for key in expected} == expected


def test_an_unusable_response_has_details_with_usage():
    _, (score,) = load_run(UNUSABLE)
    assert score["details"]["usage"] == {"decision": None, "llmJudge": {"inputTokens": 180, "outputTokens": 12}}


@pytest.mark.parametrize(("trial", "mean", "scored_count"), [(UNUSABLE, 0.5, 2), (UNREACHABLE, 1, 1)])
def test_an_unusable_response_counts_in_the_summary_and_an_unreachable_judge_does_not(trial, mean, scored_count):
    run, _ = load_run(trial, {"score": 1})
    assert run["summaryScores"][0]["score"] == mean
    assert run["evaluatorStats"][0]["scored"] == scored_count


def test_other_evaluators_score_as_usual_beside_an_unusable_response():
    _, scores = load_run(UNUSABLE | {"response": "{}"}, evaluators=["Closed QA", "Valid JSON"])
    assert [score["score"] for score in scores] == [0, 1]


def test_a_script_can_specify_an_unusable_response():
    with MockPlatform(build_documents(), pace="instant") as platform:
        api = Api(platform.url, "v2")
        api.call("POST", "/_mock/experiments/e/next-run", json={"trials": [{"score": {"unusable": True}}]}, faulty=True)
        (run_id,) = api.trigger(platform.experiments["e"].id)
        (score,) = api.get(f"runs/{run_id}/results")[0]["scores"]
    assert score["reasoning"] == "Evaluation failed: the judge's response is not one of its choices"


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ({"Valid JSON": {"unusable": True}}, "'Valid JSON' is not an LLM judge"),
        ({"Closed QA": {"unusable": False}}, "must be true, or text"),
        ({"Closed QA": {"unusable": ["a"]}}, "must be true, or text"),
        ({"Closed QA": {"unusable": True, "score": 1}}, "cannot be combined"),
    ],
)
def test_an_invalid_unusable_score_is_rejected(scores, message):
    with pytest.raises(SeedError, match=message):
        load_run({"scores": scores}, evaluators=["Closed QA", "Valid JSON"])
