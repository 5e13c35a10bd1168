"""The arithmetic of decision evaluators, and the details and statistics that every model's score leaves."""

import pytest

from mockplatform import MockPlatform
from mockplatform.domain.scoring import deciders
from mockplatform.domain.types.decisions import Criterion, Decision, Question
from mockplatform.domain.types.scores import DecisionAnswer
from tests.support import Api, build_documents

BOOLEAN = Question("boolean")
CHOICE = Question("choice", criteria=tuple(map(Criterion, ("all", "some", "none"))))
LEVELS = Question("score", criteria=tuple(map(Criterion, ("low", "mid", "high"))))
THIRDS = {"all": 0.33, "some": 0.33, "none": 0.33}


def evaluate_answer(question, scoring, **answer):
    values = deciders.get_option_values(question, {"all": 1, "some": 0.5, "none": 0})
    return deciders.evaluate_answer(Decision(question, scoring), values, DecisionAnswer(**answer))


@pytest.mark.parametrize(
    ("question", "scoring", "answer", "value", "choice", "applied"),
    [
        (BOOLEAN, "chosen", {"probability": 0.2}, 0.2, "false", None),
        (CHOICE, "chosen", {"choice": "some"}, 0.5, "some", "chosen"),
        (CHOICE, "expected", {"choice": "all", "probabilities": {"all": 0.7, "some": 0.3}}, 0.85, "all", "expected"),
        (CHOICE, "expected", {"choice": "all", "probabilities": THIRDS}, 0.5, "all", "expected"),
        (CHOICE, "expected", {"choice": "all", "probabilities": {"all": 0.48, "none": 0.48}}, 1, "all", "chosen"),
        (LEVELS, "chosen", {"score": 0.6}, 0.5, "mid", "chosen"),
        (LEVELS, "expected", {"score": 0.4, "probabilities": {"low": 0.6, "mid": 0.4}}, 0.2, "low", "expected"),
    ],
)
def test_an_answer_is_scored_as_chosen_or_as_expected(question, scoring, answer, value, choice, applied):
    score, completed_answer = evaluate_answer(question, scoring, **answer)
    assert score == value
    assert completed_answer.choice == choice
    assert completed_answer.scoring_applied == applied


@pytest.mark.parametrize(
    ("question", "answer", "confidence", "reason"),
    [
        (BOOLEAN, {"probability": 0.2}, 0.8, None),
        (CHOICE, {"choice": "all", "confidence": 0.9, "probabilities": THIRDS}, 0.9, None),
        (CHOICE, {"choice": "all", "probabilities": THIRDS}, 0.33, "low_confidence"),
        (CHOICE, {"choice": "all"}, None, "no_confidence"),
    ],
)
def test_an_answer_without_enough_confidence_escalates(question, answer, confidence, reason):
    _, completed_answer = evaluate_answer(question, "chosen", **answer)
    assert completed_answer.confidence == confidence
    assert deciders.get_escalation_reason(Decision(question, min_confidence=0.8), completed_answer) == reason


CONFIDENT = {"example": 1, "expectedResponse": "a b c d", "response": "a b c d"}
UNCONFIDENT = {"example": 2, "expectedResponse": "a b c d", "response": "a b x y"}


def score_trials(*trials, evaluator="decides", escalates=True, version="v1", question=None, **keys):
    """The scores of a run's one evaluator, and its statistics."""
    question = {"type": "boolean", "instructions": "Is it right?"} | (question or {})
    spec = {"type": "decision", "model": "tiny", "question": question}
    model = {"kind": "model", "name": "tiny", "spec": {"modelName": "tiny-1b", "modelType": "decision"}}
    spec |= {"minConfidence": 0.8, "escalateToEvaluatorId": "Closed QA"} if escalates else {}
    seed = build_documents({"name": "r", "trials": list(trials), **keys}, evaluatorIds=[evaluator])
    with MockPlatform([*seed, model, {"kind": "evaluator", "name": "decides", "spec": spec}]) as platform:
        api, id = Api(platform.url, version), platform.runs["r"].id
        stats = Api(platform.url).get(f"runs/{id}").get("evaluatorStats", {})
        return [row["scores"][0] for row in api.get(f"runs/{id}/results")], stats.get(platform.evaluators[evaluator].id)


def test_a_low_confidence_decision_escalates_to_the_judge_and_the_statistics_count_both():
    (confident, escalated), stats = score_trials(CONFIDENT, UNCONFIDENT)
    assert confident["score"] == 0.9975
    assert confident["passed"] is True
    assert confident["choice"] == "true"
    assert confident["reasoning"] == "true · 100% confidence (tiny-1b)"
    assert confident["details"]["decidedBy"] == "decision"
    assert escalated["evaluatorId"] == confident["evaluatorId"]
    assert escalated["choice"] == "Yes"
    assert escalated["reasoning"].startswith("Escalated (")
    details = escalated["details"]
    assert details["decidedBy"] == "llm_judge"
    assert details["escalationReason"] == "low_confidence"
    usage = stats.pop("judgeUsage")
    assert stats == {
        "scored": 2,
        "escalated": 1,
        "withConfidence": 2,
        "escalatedPercent": 50,
        "meanConfidence": 0.74875,
    }
    assert usage == {"decision": {"inputTokens": 366, "outputTokens": 2}, "llmJudge": details["usage"]["llmJudge"]}


def test_a_provider_that_fails_escalates():
    (score,), _ = score_trials(CONFIDENT, judgeDown=["decides"])
    assert score["score"] == 1
    assert score["details"]["escalationReason"] == "provider_error"
    assert score["details"]["providerError"] == "unreachable"


@pytest.mark.parametrize("escalates", [False, True])
def test_a_failure_without_a_reachable_judge_is_an_errored_score(escalates):
    (score,), stats = score_trials(CONFIDENT, judgeDown=True, escalates=escalates)
    assert score["score"] == 0
    assert score["passed"] is False
    assert score["reasoning"][:19] == "Evaluation failed: "
    assert "decidedBy" not in score["details"]
    assert stats is None


@pytest.mark.parametrize(
    ("trial", "options", "model"),
    [
        (CONFIDENT, {}, "tiny-1b"),
        (UNCONFIDENT, {}, "tiny-1b"),
        (CONFIDENT, {"judgeDown": ["decides"]}, None),
        (CONFIDENT, {"judgeDown": ["decides"], "escalates": False}, None),
    ],
    ids=["confident", "escalated", "escalated-after-error", "unreachable"],
)
def test_details_have_a_duration_and_name_the_decision_model_only_if_it_responded(trial, options, model):
    (score,), _ = score_trials(trial, version="v2", **options)
    assert score["details"]["model"] == model
    assert type(score["details"]["durationMs"]) is int


@pytest.mark.parametrize("trial", [CONFIDENT, {"score": 1}], ids=["simulated", "listed"])
def test_a_boolean_answer_has_no_probabilities_and_no_scoring(trial):
    (score,), _ = score_trials(trial, version="v2")
    answer = score["details"]["answer"]
    assert answer["probabilities"] == []
    assert answer["scoringApplied"] is None


def test_a_score_answer_is_a_fractional_level():
    question = {"type": "score", "criteria": [{"key": "low"}, {"key": "high"}]}
    (score,), _ = score_trials(CONFIDENT, question=question)
    assert score["details"]["answer"]["score"] == 0.9975


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_an_evaluator_reports_the_default_scoring_and_reads(version):
    spec = {"type": "decision", "model": "tiny", "question": {"type": "boolean", "instructions": "Is it right?"}}
    with MockPlatform([{"kind": "evaluator", "name": "decides", "spec": spec}]) as platform:
        evaluator = Api(platform.url, version).get(f"evaluators/{platform.evaluators['decides'].id}")
    assert evaluator["scoring"] == "chosen"
    assert evaluator["reads"] == ["prompt", "response", "expected_response"]


def test_an_llm_judge_has_details_and_statistics_without_zeros():
    scores, stats = score_trials(CONFIDENT, {"score": 0}, evaluator="Closed QA")
    for score in scores:
        assert list(score["details"]) == ["decidedBy", "usage"]
        assert score["details"]["decidedBy"] == "llm_judge"
        assert list(score["details"]["usage"]) == ["llmJudge"]
    assert list(stats) == ["scored", "judgeUsage"]
    assert stats["scored"] == 2


@pytest.mark.parametrize(
    ("evaluator", "trial"),
    [
        ("Closed QA", {"response": ""}),
        ("Closed QA", {"score": {"error": "no route"}}),
        ("Closed QA", {"score": {"score": 1, "id": "01990000-0000-7000-8000-000000000001"}}),
        ("Levenshtein", CONFIDENT),
    ],
)
def test_an_empty_response_a_failed_call_a_recorded_score_and_a_heuristic_have_no_details(evaluator, trial):
    (score,), stats = score_trials(trial, evaluator=evaluator)
    assert "details" not in score
    assert stats is None
