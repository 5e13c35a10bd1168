"""Conversion of stored values to v2's format and back."""

import pytest

from mockplatform.serialization import v2_scores, v2_values

TOKENS = {"inputTokens": 5, "cachedInputTokens": 0, "outputTokens": 2, "reasoningTokens": 0, "totalTokens": 7}


def test_details_gain_every_key_and_keep_a_probability_of_zero():
    stored = {"decidedBy": "decision", "answer": {"probability": 0, "probabilities": {"b": 1, "a": 0}}}
    stored["usage"] = {"decision": {"inputTokens": 9}}
    answer = {"choice": None, "probability": 0, "score": None, "confidence": None, "scoringApplied": None}
    answer["probabilities"] = [{"option": "a", "probability": 0}, {"option": "b", "probability": 1}]
    in_v2 = {
        "decidedBy": "decision",
        "model": None,
        "answer": answer,
        "escalated": False,
        "escalationReason": None,
        "providerError": None,
        "usage": {"decision": {"inputTokens": 9, "outputTokens": 0}, "llmJudge": None},
        "durationMs": None,
    }
    assert v2_scores.encode_details(stored) == in_v2
    assert v2_scores.decode_details(in_v2) == stored


@pytest.mark.parametrize("details", [None, {"why": 1}])
def test_details_that_are_not_the_platforms_pass_unchanged(details):
    assert v2_scores.encode_details(details) == v2_scores.decode_details(details) == details


def test_only_a_decision_evaluator_that_never_escalated_has_a_percentage_of_zero():
    stored = {"judge": {"scored": 1}, "decider": {"scored": 2}}
    in_v2 = v2_scores.encode_stats(stored, ["decider"])
    assert [(stats["evaluatorId"], stats["escalatedPercent"]) for stats in in_v2] == [("decider", 0), ("judge", None)]
    assert v2_scores.decode_stats(in_v2) == stored


def test_a_breakdowns_empty_names_are_null():
    shared = {"incomplete": True, "unattributed": TOKENS}
    stored = shared | {"traceId": "", "byNode": [{"nodeId": "a", "models": [], **TOKENS}], "byModel": {"": TOKENS}}
    in_v2 = shared | {"traceId": None, "byNode": [{"nodeId": "a", "models": [], "tokens": TOKENS}]}
    in_v2["byModel"] = [{"model": None, "tokens": TOKENS}]
    assert v2_values.encode_breakdown(stored) == in_v2
    assert v2_values.decode_breakdown(in_v2) == stored
