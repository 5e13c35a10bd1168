"""The bodies of datasets and examples."""

from collections.abc import Mapping

from marshmallow import ValidationError

from mockplatform.api.bodies import fields
from mockplatform.api.bodies.decoding import ListOf, MapOf, Shape, Struct, Verbatim, decode_body
from mockplatform.api.bodies.fields import rename_fields, validate_fields
from mockplatform.api.request import ApiRequest
from mockplatform.domain import limits, rules
from mockplatform.domain.errors import MalformedInputError
from mockplatform.domain.rules import MAX_ENTRIES
from mockplatform.domain.storage.models import Dataset, Example
from mockplatform.domain.types.expectations import ExpectedPath
from mockplatform.domain.types.records import Json
from mockplatform.serialization.v2_values import PATH_NAME_KEYS

_DATASET_CONSTRAINTS = {
    "name": rules.limit_characters(limits.MAX_NAME_BYTES),
    "description": rules.limit_characters(limits.MAX_DESCRIPTION_BYTES),
}
_DATASET_RULES = {"name": rules.normalize_name, "description": rules.limit_bytes(limits.MAX_DESCRIPTION_BYTES)}

_V1_EXAMPLE_FIELDS: dict[str, Shape] = {
    "prompt": str,
    "expectedResponse": str,
    "inputData": Verbatim(dict),
    "expectedPath": Struct(dict.fromkeys(PATH_NAME_KEYS, MapOf(str, MAX_ENTRIES))),
    "expectedFacts": Struct(dict.fromkeys(("required", "forbidden"), ListOf(str, MAX_ENTRIES))),
}
_V2_PATH = Struct(
    {part: ListOf(Struct({key: str, "expectation": str}), MAX_ENTRIES) for part, key in PATH_NAME_KEYS.items()}
)
_V2_EXAMPLE_FIELDS = _V1_EXAMPLE_FIELDS | {"expectedPath": _V2_PATH}
_EXAMPLE_COLUMNS = {
    "prompt": "prompt",
    "expectedResponse": "expected_response",
    "inputData": "input_data",
    "expectedPath": "expected_path",
    "expectedFacts": "expected_facts",
    "sequenceNumber": "sequence_number",
}
_DATASET = Struct({"name": str, "description": str})
_V1_EXAMPLE = Struct(_V1_EXAMPLE_FIELDS | {"sequenceNumber": int})
_V2_EXAMPLE = Struct(_V2_EXAMPLE_FIELDS | {"sequenceNumber": int})
_V1_EXAMPLE_PATCH = Struct(_V1_EXAMPLE_FIELDS)
_V2_EXAMPLE_PATCH = Struct(_V2_EXAMPLE.fields | {"datasetId": str})
_IMPORTED_EXAMPLE = Struct(_V1_EXAMPLE.fields, aliases={column: key for key, column in _EXAMPLE_COLUMNS.items()})


def parse_new_dataset(request: ApiRequest) -> Json:
    values = request.read_body(_DATASET)
    validate_fields(values, _DATASET_CONSTRAINTS, fields.find_missing_fields(values, "name"))
    return {key: value or None for key, value in validate_fields(values, _DATASET_RULES).items()}


def parse_dataset_patch(request: ApiRequest) -> Json:
    values = request.read_patch(_DATASET)
    values = validate_fields(values, _DATASET_RULES, fields.find_null_fields(values, ["description"]))
    return {key: value or None for key, value in values.items()}


def parse_new_example(request: ApiRequest, dataset_id: str) -> Json:
    values = {"prompt": ""} | request.read_body(_V1_EXAMPLE if request.is_v1 else _V2_EXAMPLE)
    request.store.get(Dataset, dataset_id)  # a 404 precedes every 422
    validate_fields(values, {}, _find_input_errors(values, values["prompt"], values.get("inputData")))
    values = _validate_optional_fields(values)
    values = validate_fields(values, {"sequenceNumber": rules.limit_range(1, limits.MAX_INTEGER)})
    return rename_fields(values, _EXAMPLE_COLUMNS)


def parse_example_patch(request: ApiRequest, example_id: str) -> Json:
    values = request.read_patch(_V1_EXAMPLE_PATCH if request.is_v1 else _V2_EXAMPLE_PATCH)
    example = request.store.get(Example, example_id)
    prompt, input_data = values.get("prompt", example.prompt), values.get("inputData", example.input_data)
    errors = _find_input_errors(values, prompt, input_data)
    validate_fields(values, {}, errors | fields.find_read_only_fields(values, "sequenceNumber", "datasetId"))
    return rename_fields(_validate_optional_fields(values), _EXAMPLE_COLUMNS)


def parse_imported_example(raw: bytes) -> Json:
    """Parse a row of an imported file: v1's format, with keys in camel or snake case. `sequenceNumber` is ignored."""
    if raw == b"null":
        raise MalformedInputError("The row must be a JSON object.")
    values = _validate_optional_fields(decode_body(raw, _IMPORTED_EXAMPLE))
    columns = {column: values.get(key) or None for key, column in _EXAMPLE_COLUMNS.items() if key != "sequenceNumber"}
    return columns | {"prompt": values.get("prompt", "").strip()}


def _find_input_errors(values: Json, prompt: str | None, input_data: object) -> dict[str, str]:
    """Check the `prompt` and `input_data` that the example would have, and report the field that `values` sets."""
    if prompt is None:
        return {"prompt": "must not be null"}
    if prompt.strip() or input_data is not None:
        return {}
    if "prompt" in values:
        return {"prompt": "must not be blank, unless the example has inputData"}
    return {"inputData": "must not be null, unless the example has a prompt"}


def _validate_optional_fields(values: Json) -> Json:
    """Validate the input data, the path and the facts in this order, and report only the first invalid one."""
    values = validate_fields(values, {"inputData": rules.normalize_input_data})
    values = validate_fields(values, {"expectedPath": _validate_path})
    return validate_fields(values, {"expectedFacts": rules.parse_expected_facts})


def _validate_path(path: Mapping[str, list[Json] | dict[str, str] | None]) -> ExpectedPath:
    """Validate a path whose parts are lists, as in v2, or maps, as in v1."""
    maps, errors = {}, {}
    for part, entries in path.items():
        if isinstance(entries, list):
            maps[part] = {entry.get(PATH_NAME_KEYS[part]) or "": entry.get("expectation") or "" for entry in entries}
            if len(maps[part]) < len(entries):
                errors[part] = ["must not have duplicate names"]
        elif entries:
            maps[part] = entries
    if errors:
        raise ValidationError(errors)
    return rules.parse_expected_path(maps)
