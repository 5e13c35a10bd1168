"""The bodies of evaluators: LLM judges and decision evaluators."""

from collections.abc import Mapping
from typing import Any

from mockplatform.api.bodies import fields
from mockplatform.api.bodies.decoding import ListOf, MapOf, Shape, Struct
from mockplatform.api.bodies.fields import FieldErrors, rename_fields, validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.domain import decision_rules, limits, rules
from mockplatform.domain.definitions import evaluators
from mockplatform.domain.storage.models import Evaluator
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.decisions import READABLE_PARTS
from mockplatform.domain.types.records import Json

_TYPE_KEYS = {"v1": "type", "v2": "evaluatorType"}
_CRITERION = Struct({"key": str, "description": str})
_FIELDS: dict[str, Shape] = {
    "name": str,
    "description": str,
    "model": str,
    "promptTemplate": str,
    "choiceScores": MapOf(float, limits.MAX_CHOICES),
    "question": Struct({"type": str, "instructions": str, "criteria": ListOf(_CRITERION, limits.MAX_CHOICES)}),
    "scoring": str,
    "reads": ListOf(str, len(READABLE_PARTS)),
    "minConfidence": float,
    "escalateToEvaluatorId": str,
}
_SHAPES = {version: Struct(_FIELDS | {type_key: str}) for version, type_key in _TYPE_KEYS.items()}
_COLUMNS = {
    "name": "name",
    "description": "description",
    "model": "model",
    "promptTemplate": "prompt_template",
    "choiceScores": "choice_scores",
}


def _validate_description(text: str) -> str:
    return rules.limit_bytes(limits.MAX_DESCRIPTION_BYTES)(rules.strip_required(text))


def _validate_template(text: str) -> str:
    rules.require_node_ids(text)
    return rules.normalize_prompt_template(text)


_CONSTRAINTS = {
    "name": rules.limit_characters(limits.MAX_NAME_BYTES),
    "description": rules.limit_characters(limits.MAX_DESCRIPTION_BYTES),
}
_COMMON_RULES: dict[str, rules.Rule] = {
    "name": rules.normalize_name,
    "description": _validate_description,
    "model": rules.strip_required,
}
_JUDGE_RULES: dict[str, rules.Rule] = {
    **_COMMON_RULES,
    "promptTemplate": _validate_template,
    "choiceScores": rules.normalize_choice_scores,
}


def parse_new_evaluator(request: ApiRequest) -> Json:
    """Parse an evaluator to create. Its default type is `llm_judge`."""
    values, type_key = request.read_body(_SHAPES[request.version]), _TYPE_KEYS[request.version]
    errors = fields.find_missing_fields(values, "name", "description")
    if values.get(type_key, "") not in ("", "llm_judge", "decision"):
        errors[type_key] = "must be llm_judge or decision"
    validate_fields(values, _CONSTRAINTS, errors)
    if values.get(type_key) == "decision":
        errors = fields.find_missing_fields(values, "model")
        return {"type": "decision"} | _validate_decision(request.store, values, {}, errors)
    values = _validate_in_order(values, "name", "description")
    validate_fields(values, {}, _find_decision_fields(values))
    values = _validate_in_order(values, "model", "promptTemplate", "choiceScores")
    return {"type": "llm_judge"} | rename_fields(values, _COLUMNS)


def parse_evaluator_patch(request: ApiRequest, evaluator_id: str) -> Json:
    """Parse changes to an evaluator. The rules depend on its type, so a 404 precedes every 422."""
    values = request.read_patch(_SHAPES[request.version])
    evaluator = request.store.get(Evaluator, evaluator_id)
    if evaluator.is_default:
        evaluators.check_changeable(evaluator, values)
        return validate_fields(values, {"model": rules.strip_required})
    required_keys = _COMMON_RULES if evaluator.decision else _JUDGE_RULES
    errors = fields.find_null_fields(values, values.keys() - required_keys)
    errors |= fields.find_read_only_fields(values, _TYPE_KEYS[request.version])
    if evaluator.decision:
        settings = decision_rules.serialize_settings(evaluator.decision) | {"choiceScores": evaluator.choice_scores}
        return _validate_decision(request.store, values, settings, errors)
    return rename_fields(validate_fields(values, _JUDGE_RULES, errors | _find_decision_fields(values)), _COLUMNS)


def _validate_in_order(values: Json, *keys: str) -> Json:
    """Validate required fields of a judge, and report only the first invalid one."""
    for key in keys:
        values = validate_fields(values, {key: _JUDGE_RULES[key]}, fields.find_missing_fields(values, key))
    return values


def _find_decision_fields(values: Json) -> dict[str, str]:
    """Return an error for each field that a judge must not have. A blank `scoring` counts as absent."""
    values = values | {"scoring": _strip_strings(values.get("scoring")) or None}
    keys = (key for key in decision_rules.SETTING_KEYS if values.get(key) is not None)
    return dict.fromkeys(keys, "is only for a decision evaluator")


def _validate_decision(store: Store, values: Json, stored_settings: Json, field_errors: FieldErrors) -> Json:
    """Return the columns of a decision evaluator after the request, or raise one InvalidInputError for all errors."""
    changes = {key: _strip_strings(values[key]) for key in decision_rules.SETTING_KEYS if key in values}
    settings = stored_settings | values | changes
    settings["reads"] = settings.get("reads") or None
    errors: dict[str, str | None] = {**decision_rules.find_errors(settings), **field_errors}
    if changes.get("question") and not changes["question"].get("instructions"):
        errors.setdefault("question", "must have instructions that are not blank")
        errors.pop("choiceScores", None)
    if _strip_strings(values.get("promptTemplate")):
        errors["promptTemplate"] = "is only for an LLM judge"
    if (target_id := changes.get("escalateToEvaluatorId")) is not None:
        settings["escalateToEvaluatorId"] = target_id.lower()
        errors["escalateToEvaluatorId"] = decision_rules.find_escalation_error(store.find(Evaluator, target_id.lower()))
    columns = rename_fields(validate_fields(values, _COMMON_RULES, errors), {key: key for key in _COMMON_RULES})
    choice_scores = rules.normalize_choice_scores(settings["choiceScores"]) if settings.get("choiceScores") else None
    return columns | {"choice_scores": choice_scores, "decision": decision_rules.build_decision(settings)}


def _strip_strings(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _strip_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_strip_strings(item) for item in value]
    return value.strip() if isinstance(value, str) else value
