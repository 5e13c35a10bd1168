"""The parts of a run's snapshots that the mock itself reads. The rest is free-form, and is served as it is."""

from typing import Any

from marshmallow import EXCLUDE, Schema, ValidationError, fields

from mockplatform.domain import rules
from mockplatform.validation.fields import NamedValues, StrictNumber
from mockplatform.validation.schema import flatten_messages, format_keys


def _expect_type(kind: str, *, required: bool = False, allow_none: bool = True) -> dict[str, Any]:
    """Options for a field whose every error is the name of the type that it expects."""
    messages = dict.fromkeys(("required", "null", "invalid"), kind)
    return {"error_messages": messages, "required": required, "allow_none": allow_none and not required}


class _SnapshotPart(Schema):
    class Meta:
        unknown = EXCLUDE

    error_messages = {"type": "a mapping"}  # noqa: RUF012

    def check(self, snapshot: dict[str, Any]) -> Any:
        snapshot = _normalize_numbers(snapshot)
        for keys, kind in flatten_messages(self.validate(snapshot)):
            raise ValidationError(f"must have the v1 shape, in which {format_keys(keys)} is {kind}")
        return snapshot


def _normalize_numbers(value: Any) -> Any:
    """Convert floats such as 1.0 to int, as the platform does, except in `models`, which is user-defined JSON."""
    if isinstance(value, dict):
        return {key: item if key == "models" else _normalize_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_normalize_numbers, value))
    return rules.normalize_number(value) if isinstance(value, float) else value


class _ExperimentPart(_SnapshotPart):
    models = fields.List(fields.Dict(**_expect_type("a mapping", allow_none=False)), **_expect_type("a list"))
    runs_per_example = fields.Integer(strict=True, **_expect_type("a whole number"))


class _ExamplePart(_SnapshotPart):
    id = fields.String(**_expect_type("text", required=True))
    sequence_number = fields.Integer(strict=True, **_expect_type("a whole number"))
    artifact = fields.Dict(**_expect_type("a mapping"))
    expected_artifact = fields.Dict(**_expect_type("a mapping"))


class _DatasetPart(_SnapshotPart):
    id = fields.String(**_expect_type("text"))
    name = fields.String(**_expect_type("text"))
    examples = fields.List(
        fields.Nested(_ExamplePart, **_expect_type("a mapping", allow_none=False)), **_expect_type("a list")
    )


class ConfigSnapshotSchema(_SnapshotPart):
    experiment = fields.Nested(_ExperimentPart, allow_none=True)
    dataset = fields.Nested(_DatasetPart, allow_none=True)
    agent = fields.Dict(**_expect_type("a mapping"))


class EvaluatorSnapshotSchema(_SnapshotPart):
    id = fields.String(**_expect_type("text", required=True))
    name = fields.String(**_expect_type("text", required=True))
    type = fields.String(**_expect_type("text", required=True))
    heuristic_type = fields.String(**_expect_type("text"))
    choice_scores = NamedValues(StrictNumber(**_expect_type("a number", allow_none=False)), **_expect_type("a mapping"))
