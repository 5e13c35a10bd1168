"""Validation of an example against the input schema of a workflow."""

import json
from typing import Any, NoReturn

lazy import jsonschema_rs

from mockplatform.domain.types.records import Json
from mockplatform.json_codec import decode_json

_MAX_MESSAGE_CHARACTERS = 200


class InputSchema:
    """A workflow's compiled input schema. A `$ref` to another document is never fetched."""

    def __init__(self, schema: Json | None) -> None:
        self._validator = None
        try:
            self._validator = jsonschema_rs.validator_for(schema or {}, retriever=reject_remote_reference)
        except ValueError as error:
            self._schema_error = (
                f"cannot be checked, since the workflow's input schema is unusable: {_get_first_line(error)}"
            )

    def validate_input(self, prompt: str | None, input_data: str | None) -> str | None:
        """Return the validation error of an example's input, or None if it is valid."""
        if self._validator is None:
            return self._schema_error
        candidates = _list_input_forms(prompt or "", input_data)
        if any(map(self._validator.is_valid, candidates)):
            return None
        error = next(self._validator.iter_errors(candidates[0]))
        json_path = "".join(f"/{key}" for key in error.instance_path)
        location = f" at {json_path}" if json_path else ""
        return f"does not fit the workflow's input schema{location}: {_get_first_line(error)}"


def reject_remote_reference(uri: str) -> NoReturn:
    raise ValueError("a $ref may only point within the schema")


def _list_input_forms(prompt: str, input_data: str | None) -> list[Any]:
    """Return the forms in which the input may be sent. A prompt is wrapped, but a JSON object may also go as is."""
    if input_data is not None:
        return [json.loads(input_data, parse_int=float)]
    wrapped = {"text": prompt.strip()}
    try:
        value = decode_json(prompt)
    except ValueError:
        return [wrapped]
    return [value, wrapped] if isinstance(value, dict) else [wrapped]


def _get_first_line(error: Exception) -> str:
    return str(error).partition("\n")[0][:_MAX_MESSAGE_CHARACTERS]
