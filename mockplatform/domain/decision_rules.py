"""Validates a decision evaluator's settings, for requests and seeds.

`settings` has the API's keys and values of the correct types. A key whose value is None is absent.
"""

from collections.abc import Mapping, Sequence

from marshmallow import ValidationError

from mockplatform.domain import limits
from mockplatform.domain.storage.models import Evaluator
from mockplatform.domain.types.decisions import READABLE_PARTS, Criterion, Decision, Question, QuestionType, Scoring
from mockplatform.domain.types.records import Json, serialize_record

SETTING_KEYS = ("question", "scoring", "reads", "minConfidence", "escalateToEvaluatorId")
"""The settings that no other kind of evaluator may have."""
_MAX_CRITERIA = {QuestionType.CHOICE: limits.MAX_CHOICES, QuestionType.SCORE: 10}


def find_errors(settings: Json) -> dict[str, str]:
    """Return the error of each invalid setting. `choiceScores` is checked too, if the question is valid."""
    question_error = _find_question_error(settings.get("question"))
    scoring = settings.get("scoring") or Scoring.CHOSEN
    errors = {
        "question": question_error,
        "scoring": None if scoring in list(Scoring) else f"must be one of {', '.join(Scoring)}",
        "reads": _find_reads_error(settings.get("reads")),
        "minConfidence": _find_confidence_error(settings),
    }
    if not question_error:
        errors["choiceScores"] = _find_choice_scores_error(settings.get("choiceScores"), settings["question"])
    return {key: message for key, message in errors.items() if message}


def build_decision(settings: Json) -> Decision:
    """Build a decision from its settings, or raise one ValidationError with every error by its key."""
    if errors := find_errors(settings):
        raise ValidationError({key: [message] for key, message in errors.items()})
    question = settings["question"]
    criteria = tuple(Criterion(item["key"], item.get("description") or None) for item in question.get("criteria") or ())
    return Decision(
        question=Question(QuestionType(question["type"]), question.get("instructions") or "", criteria or None),
        scoring=Scoring(settings["scoring"]) if settings.get("scoring") else None,
        reads=tuple(settings["reads"]) if settings.get("reads") else None,
        min_confidence=settings.get("minConfidence"),
        escalate_to_evaluator_id=settings.get("escalateToEvaluatorId"),
    )


def serialize_settings(stored: Decision) -> Json:
    """Return the settings from which `build_decision` builds `stored`."""
    serialized = serialize_record(stored)
    field_names = zip(SETTING_KEYS, Decision.__struct_fields__, strict=True)
    return {key: serialized[name] for key, name in field_names if name in serialized}


def find_escalation_error(target: Evaluator | None) -> str | None:
    """Return the error if `target`, which `escalateToEvaluatorId` names, is missing or is not an LLM judge."""
    return None if target and target.type == "llm_judge" else "must name an evaluator of the type llm_judge"


def _get_criterion_keys(question: Json) -> list[str]:
    return [criterion.get("key") or "" for criterion in question.get("criteria") or ()]


def _find_question_error(question: Json | None) -> str | None:
    if question is None:
        return "is required"
    if question.get("type") not in list(QuestionType):
        return f"must have one of the types {', '.join(QuestionType)}"
    keys = _get_criterion_keys(question)
    if not all(key.strip() for key in keys) or len(set(keys)) < len(keys):
        return "must give each criterion a key of its own that is not blank"
    if question["type"] == QuestionType.BOOLEAN:
        if not set(keys) <= {"true", "false"}:
            return "may have only the criteria true and false"
        described_count = sum(bool((item.get("description") or "").strip()) for item in question.get("criteria") or ())
        return "must describe both true and false, or neither" if described_count == 1 else None
    maximum = _MAX_CRITERIA[question["type"]]
    return None if 2 <= len(keys) <= maximum else f"must have 2 to {maximum} criteria"


def _find_choice_scores_error(scores: Mapping[str, float] | None, question: Json) -> str | None:
    if question.get("type") in (QuestionType.BOOLEAN, QuestionType.SCORE) and scores:
        return "is only for a question of the type choice"
    if question.get("type") == QuestionType.CHOICE and set(scores or ()) != set(_get_criterion_keys(question)):
        return "must have exactly the keys of the question's criteria"
    return None if all(0 <= score <= 1 for score in (scores or {}).values()) else "must each be from 0 to 1"


def _find_reads_error(reads: Sequence[str] | None) -> str | None:
    if reads is None:
        return None
    if not set(reads) <= set(READABLE_PARTS):
        return f"may have only {', '.join(READABLE_PARTS)}"
    if len(set(reads)) < len(reads):
        return "must not have duplicate entries"
    return None if "response" in reads else "must have response"


def _find_confidence_error(settings: Json) -> str | None:
    if (confidence := settings.get("minConfidence")) is None:
        return None
    floor = 0.5 if (settings.get("question") or {}).get("type") == QuestionType.BOOLEAN else 0
    if not floor < confidence <= 1:
        return f"must be above {floor} and at most 1"
    return "needs escalateToEvaluatorId" if settings.get("escalateToEvaluatorId") is None else None
