"""Converts a score's `details` and a run's `evaluatorStats` between v1's format and v2's.

They are stored in v1's format, which omits empty values. v2's has every key at every level. Unknown keys and shapes
in a recording pass through unchanged.
"""

from collections.abc import Container
from typing import Any

from mockplatform.domain.types.records import Json

# Each shape maps a key to the default value that v2 sends, or to the shape of a nested object.
_TOKENS = {"inputTokens": 0, "outputTokens": 0}
_USAGE = {"decision": _TOKENS, "llmJudge": _TOKENS}
_ANSWER: Json = {
    "choice": None,
    "probability": None,
    "score": None,
    "confidence": None,
    "probabilities": [],
    "scoringApplied": None,
}
_DETAILS = {
    "decidedBy": None,
    "model": None,
    "answer": _ANSWER,
    "escalated": False,
    "escalationReason": None,
    "providerError": None,
    "usage": _USAGE,
    "durationMs": None,
}
_STATS = {
    "scored": 0,
    "escalated": 0,
    "withConfidence": 0,
    "escalatedPercent": None,
    "meanConfidence": None,
    "judgeUsage": _USAGE,
}


def encode_details(stored: Json | None) -> Json | None:
    details: Json | None = _add_defaults(stored, _DETAILS)
    if details and isinstance(by_option := _get_probabilities(details), dict):
        entries = [{"option": option, "probability": by_option[option]} for option in sorted(by_option)]
        details["answer"]["probabilities"] = entries
    return details


def decode_details(encoded: Json | None) -> Json | None:
    details: Json | None = _remove_defaults(encoded, _DETAILS)
    if details and isinstance(entries := _get_probabilities(details), list):
        details["answer"]["probabilities"] = {entry["option"]: entry["probability"] for entry in entries}
    return details


def encode_stats(stored: Json | None, decision_ids: Container[str | None]) -> list[Json]:
    """Encode each evaluator's statistics. Only decision evaluators have an `escalatedPercent`, by default 0."""
    decision_shape = _STATS | {"escalatedPercent": 0}
    return [
        {"evaluatorId": id, **_add_defaults(stats, decision_shape if id in decision_ids else _STATS)}
        for id, stats in sorted((stored or {}).items())
    ]


def decode_stats(encoded: list[Json] | None) -> Json:
    stats = {entry["evaluatorId"]: _remove_defaults(entry, _STATS) for entry in encoded or ()}
    return {id: {key: value for key, value in stats[id].items() if value and key != "evaluatorId"} for id in stats}


def _get_probabilities(details: Json) -> Any:
    answer = details.get("answer")
    return answer.get("probabilities") if isinstance(answer, dict) else None


def _add_defaults(stored: Any, shape: Json) -> Any:
    if not isinstance(stored, dict) or (stored and stored.keys().isdisjoint(shape)):
        return stored
    result = shape | stored
    for key, default in shape.items():
        if isinstance(default, dict):
            result[key] = _add_defaults(stored.get(key), default)
    return result


def _remove_defaults(encoded: Any, shape: Any) -> Any:
    if not isinstance(encoded, dict) or not isinstance(shape, dict):
        return encoded
    return {
        key: _remove_defaults(value, shape.get(key))
        for key, value in encoded.items()
        if value is not None and value != shape.get(key)
    }
