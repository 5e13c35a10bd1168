"""The bodies of experiments."""

from typing import Any

from marshmallow import ValidationError

from mockplatform.api.bodies.decoding import MAX_JSON_DEPTH, ListOf, Shape, Struct, Verbatim
from mockplatform.api.bodies.fields import find_missing_fields, find_null_fields, rename_fields, validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.domain import ids, limits, rules
from mockplatform.domain.definitions import experiments
from mockplatform.domain.errors import MalformedInputError
from mockplatform.domain.storage.models import Experiment
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.targets import Target, TargetKind
from mockplatform.json_codec import decode_json, is_deeper_than
from mockplatform.serialization.values import MODEL_KEYS

MAX_FREE_FORM_DEPTH = 32

_FIELDS: dict[str, Shape] = {
    "name": str,
    "description": str,
    "datasetId": str,
    "targetAgent": str,
    "targetWorkflow": str,
    "runsPerExample": int,
    "maxWorkers": int,
    "evaluatorIds": ListOf(str, limits.MAX_EVALUATORS),
    "primaryEvaluatorId": str,
    "runAs": str,
}
_SHAPES = {
    "v1": Struct(_FIELDS | {"models": Verbatim(ListOf(dict, limits.MAX_MODELS))}),
    "v2": Struct(_FIELDS | {"models": ListOf(Struct(dict.fromkeys(MODEL_KEYS, str)), limits.MAX_MODELS)}),
}
_COLUMNS = {
    "name": "name",
    "description": "description",
    "datasetId": "dataset_id",
    "models": "models",
    "runsPerExample": "runs_per_example",
    "maxWorkers": "max_workers",
    "evaluatorIds": "evaluator_ids",
    "primaryEvaluatorId": "primary_evaluator_id",
    "runAs": "run_as",
}
_TARGET_KINDS = {"targetAgent": TargetKind.AGENT, "targetWorkflow": TargetKind.WORKFLOW}
_NAME_KEYS = ("name", *_TARGET_KINDS)
_ONE_TARGET = "or targetWorkflow is required, and only one of them"


def _validate_models(models: list[Json] | bytes) -> list[Json]:
    """Validate the entries of `models`, which have fixed keys in v2 and are free-form JSON text in v1."""
    if not isinstance(models, bytes):
        return [_validate_typed_model(entry) for entry in rules.limit_entries(0, limits.MAX_MODELS)(models)]
    try:
        entries = rules.limit_entries(0, limits.MAX_MODELS)(decode_json(models, max_depth=MAX_JSON_DEPTH))
        if any(is_deeper_than(entry, MAX_FREE_FORM_DEPTH) for entry in entries):
            raise ValidationError(f"must not be nested more than {MAX_FREE_FORM_DEPTH} deep")
        return [_normalize_json(entry or {}) for entry in entries]
    except (ValueError, OverflowError) as error:
        raise MalformedInputError(f"The body is not valid JSON: {error}") from None


def _normalize_json(value: Any) -> Any:
    """Sort the keys of `value` and convert integers beyond 64 bits to float, as a round trip through Go does."""
    if isinstance(value, dict):
        return {key: _normalize_json(value[key]) for key in sorted(value)}
    if isinstance(value, list):
        return list(map(_normalize_json, value))
    return float(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value


def _validate_typed_model(entry: Json) -> Json:
    if not any(entry.values()):
        raise ValidationError(f"entries need one of {', '.join(MODEL_KEYS)}")
    if _has_invalid_config_id(entry):
        raise ValidationError("entries must have a UUID as modelConfigId")
    return {key: value for key, value in sorted(entry.items()) if value}


def _has_invalid_config_id(entry: Json) -> bool:
    return entry.get("modelConfigId") is not None and not _is_uuid(entry["modelConfigId"])


def _is_uuid(text: str) -> bool:
    return bool(ids.UUID_PATTERN.fullmatch(text.lower()))


def _validate_evaluator_ids(raw_ids: list[str]) -> list[str]:
    evaluator_ids = [rules.normalize_uuid(raw_id) for raw_id in rules.limit_entries(1, limits.MAX_EVALUATORS)(raw_ids)]
    if len(set(evaluator_ids)) < len(evaluator_ids):
        raise ValidationError("must not have duplicate ids")
    return evaluator_ids


_RULES: dict[str, rules.Rule] = {
    **dict.fromkeys(_NAME_KEYS, rules.normalize_name),
    "datasetId": rules.normalize_uuid,
    "models": _validate_models,
    "runsPerExample": rules.limit_range(1, limits.MAX_TRIALS),
    "maxWorkers": rules.limit_range(1, limits.MAX_WORKERS),
    "evaluatorIds": _validate_evaluator_ids,
    "primaryEvaluatorId": rules.normalize_uuid,
}
_CREATE_CONSTRAINTS = _RULES | {
    **dict.fromkeys(_NAME_KEYS, rules.limit_characters(limits.MAX_NAME_BYTES)),
    "evaluatorIds": rules.limit_entries(1, limits.MAX_EVALUATORS),
}


def parse_new_experiment(request: ApiRequest) -> Json:
    """Parse an experiment to create. A blank target is treated as absent."""
    values = request.read_body(_SHAPES[request.version])
    errors = find_missing_fields(values, "name", "datasetId", "evaluatorIds")
    if len(target_keys := _list_target_keys(values)) != 1:
        errors["targetAgent"] = _ONE_TARGET
    # The items of a list are checked only if its length is valid.
    if len(raw_ids := values.get("evaluatorIds", ())) <= limits.MAX_EVALUATORS:
        invalid_indexes = (index for index, raw_id in enumerate(raw_ids) if not _is_uuid(raw_id))
        errors |= {f"evaluatorIds[{index}]": "must be a UUID" for index in invalid_indexes}
    models = () if request.is_v1 else values.get("models", ())
    if len(models) <= limits.MAX_MODELS and any(map(_has_invalid_config_id, models)):
        errors["modelConfigId"] = "must be a UUID"
    validate_fields(values, _CREATE_CONSTRAINTS, errors)
    values = {key: value for key, value in values.items() if key in target_keys or key not in _TARGET_KINDS}
    return _validate_experiment(request, values, None)


def parse_experiment_patch(request: ApiRequest, experiment_id: str) -> Json:
    """Parse changes to an experiment. A blank target is an error."""
    values = request.read_patch(_SHAPES[request.version])
    errors = find_null_fields(values, ("description", "models", "primaryEvaluatorId", "runAs"))
    if len(_list_target_keys(values)) > 1:
        errors["targetAgent"] = _ONE_TARGET
    validate_fields(values, _RULES, errors)
    return _validate_experiment(request, values, request.store.get(Experiment, experiment_id))


def _list_target_keys(values: Json) -> list[str]:
    """Return the keys of the targets that are not blank."""
    return [key for key in _TARGET_KINDS if (values.get(key) or "").strip()]


def _validate_experiment(request: ApiRequest, values: Json, current: Experiment | None) -> Json:
    """Return the columns of a new experiment or the changes to `current`, after checking their references."""
    values = validate_fields(values, _RULES | {"runAs": rules.normalize_run_as})
    columns = rename_fields(values, _COLUMNS)
    for key in _list_target_keys(values):
        columns["target"] = Target(_TARGET_KINDS[key], values[key])
    if "models" in columns:
        columns["models"] = columns["models"] or []
    errors = experiments.validate_references(request.store, columns, current)
    run_as = columns.get("run_as")
    if run_as and not request.is_v1 and not experiments.has_service_account(request.store, run_as):
        errors["runAs"] = "names a service account that does not exist. Name it in an experiment of the seed"
    return validate_fields(columns, {}, errors)
