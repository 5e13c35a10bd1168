"""Applies validation rules to the fields of a decoded body."""

from collections.abc import Collection, Mapping

from marshmallow import ValidationError

from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.rules import Rule
from mockplatform.domain.types.records import Json
from mockplatform.validation.schema import flatten_messages

type FieldErrors = Mapping[str, str | None]
"""The message for each field. None means that the field is valid."""


def validate_fields(values: Json, rules: Mapping[str, Rule], errors: FieldErrors | None = None) -> Json:
    """Apply each field's rule to `values`. Raise one InvalidInputError for `errors` and all failed rules.

    A rule is skipped if its field is absent, is None or has a message in `errors`.
    """
    details = {key: [message] for key, message in (errors or {}).items() if message}
    results = dict(values)
    for key, rule in rules.items():
        if values.get(key) is not None and key not in details:
            try:
                results[key] = rule(values[key])
            except ValidationError as error:
                for path, message in flatten_messages(error.messages, (key,)):
                    details.setdefault(".".join(map(str, path)), []).append(message)
    if details:
        raise InvalidInputError.from_details(details)
    return results


def find_missing_fields(values: Json, *keys: str) -> dict[str, str]:
    """Return an error for each of `keys` that is absent or has its type's zero value."""
    return {key: "is required" for key in keys if not values.get(key)}


def find_null_fields(values: Json, nullable_keys: Collection[str]) -> dict[str, str]:
    return {key: "must not be null" for key, value in values.items() if value is None and key not in nullable_keys}


def find_read_only_fields(values: Json, *keys: str) -> dict[str, str]:
    return {key: "cannot be changed" for key in keys if key in values}


def rename_fields(values: Json, names: Mapping[str, str]) -> Json:
    """Return the values whose keys are in `names`, under their new names."""
    return {name: values[key] for key, name in names.items() if key in values}
