"""marshmallow fields for hand-written values. Loading is idempotent: each field accepts its own output."""

import math
import re
from collections.abc import Callable
from typing import Any

from marshmallow import ValidationError, fields


class UnquotedScalar(str):
    """An unquoted scalar that looks like a number or a boolean. The field that loads it determines its type."""

    @property
    def value(self) -> bool | int | float:
        if self[0].isalpha():
            return self.lower() == "true"
        return int(self) if self.lstrip("+-").isdigit() and len(self) <= 21 else float(self)


def normalize_key(key: str) -> str:
    """Lower-case `key` and remove its separators, so that `run_as` matches `runAs`."""
    return re.sub(r"[\s_.-]", "", key).lower()


MAX_ERRORS = 200
"""After this many errors, the rest of a list or a mapping is not read."""
MAX_DEPTH = 100
TOO_DEEP = f"Values are nested more than {MAX_DEPTH} deep."
NOT_A_MAPPING = "must be a mapping of keys to values"

_MESSAGES: dict[str, Any] = {"required": "is required", "null": "must not be empty"}
_CONTAINERS = {dict, list, tuple}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")


def is_too_deep(container: Any, depth: int = 1) -> bool:
    for item in container.values() if isinstance(container, dict) else container:
        if type(item) in _CONTAINERS and (depth == MAX_DEPTH or is_too_deep(item, depth + 1)):
            return True
    return False


def limit_length(count: int) -> Callable[[Any], Any]:
    """Build a `pre_load` hook that rejects a list or a mapping of more than `count` entries before they are loaded."""

    def check_length(value: Any) -> Any:
        if isinstance(value, list | dict) and len(value) > count:
            raise ValidationError(f"must have at most {count} entries")
        return value

    return check_length


class Value[T](fields.Field[T]):
    """A field without nested fields. A subclass defines `convert`."""

    default_error_messages = _MESSAGES

    def convert(self, value: Any) -> T:
        raise NotImplementedError

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> T:
        return self.convert(value)


class Text(Value[str]):
    """A string. An integer or a boolean is converted to its literal."""

    def convert(self, value: Any) -> str:
        if type(value) is str:
            return value
        if isinstance(value, str | int):
            return str(value).lower() if isinstance(value, bool) else str(value)
        raise ValidationError("must be text; put it in quotes")


class Choice(Text):
    """One of `choices`, regardless of case and separators."""

    def __init__(self, *choices: str, **options: Any) -> None:
        super().__init__(**options)
        self.choices = {normalize_key(choice): str(choice) for choice in choices}

    def convert(self, value: Any) -> str:
        text = super().convert(value)
        if choice := self.choices.get(normalize_key(text)):
            return choice
        raise ValidationError(f"must be one of {', '.join(self.choices.values())}, not '{text}'")


class Number(Value[float]):
    """A number from `low` to `high`, or a string that contains one."""

    def __init__(self, low: float = 0, high: float = 1e9, *, whole: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.low, self.high, self.whole = low, high, whole

    def convert(self, value: Any) -> float:
        if type(value) is not int and type(value) is not float:
            if not (isinstance(value, str) and _NUMBER.fullmatch(value.strip())):
                expected = "a whole number" if self.whole else "a number such as 0.5"
                raise ValidationError(f"must be {expected}, not '{value}'")
            value = float(value)
        if not self.low <= value <= self.high:
            raise ValidationError(f"must be from {self.low:.10g} to {self.high:.10g}")
        if self.whole and value != int(value):
            raise ValidationError("must be a whole number")
        return int(value) if self.whole else float(value)


class StrictNumber(Value[float]):
    """A JSON number. A string is rejected."""

    def convert(self, value: Any) -> float:
        if type(value) not in (int, float):
            raise ValidationError(self.error_messages.get("invalid", "must be a number"))
        return _convert_to_float(value)


class Flag(fields.Boolean):
    default_error_messages = _MESSAGES | {"invalid": "must be true or false"}


class FreeForm(Value[Any]):
    """Any JSON value, or any object if `kind` is dict. An unquoted scalar becomes a number or a boolean."""

    def __init__(self, kind: type = object, **options: Any) -> None:
        super().__init__(**options)
        self.kind = kind

    def convert(self, value: Any) -> Any:
        if not isinstance(value, self.kind):
            raise ValidationError(NOT_A_MAPPING)
        return _as_json(value, 0)


def _as_json(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise ValidationError(TOO_DEEP)
    if isinstance(value, dict):
        return {str(key): item if type(item) is str else _as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item, depth + 1) for item in value]
    if isinstance(value, UnquotedScalar):
        value = value.value if math.isfinite(value.value) else str(value)
    if isinstance(value, int) and not -(2**63) <= value < 2**64:  # beyond Go's integer types
        return _convert_to_float(value)
    return value


def _convert_to_float(value: float) -> float:
    try:
        return float(value)
    except OverflowError:
        raise ValidationError("has a number that exceeds the range of a 64-bit float") from None


class NestedMapping(fields.Nested):
    default_error_messages = _MESSAGES


class ItemList(fields.List[Any]):
    """A list. An invalid nested mapping keeps its index in `valid_data`, so that later errors have the correct line."""

    default_error_messages = _MESSAGES

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        if not isinstance(value, list | tuple | set):
            raise ValidationError("must be a list")
        loaded, errors = [], {}
        for index, item in enumerate(value):
            try:
                loaded.append(self.inner.deserialize(item))
            except ValidationError as error:
                errors[index] = error.messages
                if isinstance(self.inner, NestedMapping):
                    loaded.append(error.valid_data or {})
                if len(errors) == MAX_ERRORS:
                    break
        if errors:
            raise ValidationError(errors, valid_data=loaded)
        return loaded


class NamedValues(fields.Field[dict[str, Any]]):
    """A mapping with arbitrary keys, whose values `inner` loads."""

    default_error_messages = _MESSAGES

    def __init__(self, inner: fields.Field[Any], **options: Any) -> None:
        super().__init__(**options)
        self.inner = inner

    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise ValidationError(self.error_messages.get("invalid", NOT_A_MAPPING))
        loaded, errors = {}, {}
        for key, item in value.items():
            try:
                loaded[key] = self.inner.deserialize(item)
            except ValidationError as error:
                errors[key] = error.messages
                if error.valid_data:
                    loaded[key] = error.valid_data
                if len(errors) == MAX_ERRORS:
                    break
        if errors:
            raise ValidationError(errors, valid_data=loaded)
        return loaded
