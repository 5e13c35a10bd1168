"""The base schema for hand-written input, and the formatting of its error messages."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, ClassVar

from marshmallow import EXCLUDE, Schema, ValidationError, post_load, pre_load, validates_schema
from marshmallow.exceptions import SCHEMA

from mockplatform.errors import suggest_name
from mockplatform.validation.fields import MAX_ERRORS, NOT_A_MAPPING, normalize_key


class LenientSchema(Schema):
    """Keys match regardless of case and separators. A null value counts as absent, unless its field allows None."""

    class Meta:
        unknown = EXCLUDE  # `_report_keys` reports them, with a suggestion

    one_of: ClassVar[tuple[str, ...]] = ()
    """Fields of which exactly one must be present."""
    ignores_unknown_keys: ClassVar[bool] = False

    def check_field_names(self, names: Collection[str]) -> None:
        """Raise ValidationError if the fields in `names` conflict, or if a required alternative is missing."""
        if self.one_of and len([name for name in self.one_of if name in names]) != 1:
            raise ValidationError(f"needs exactly one of {', '.join(self.one_of)}")

    @cached_property
    def _names(self) -> dict[str, str]:
        return {normalize_key(name): name for name in self.fields}

    def _resolve_field_name(self, key: str) -> str | None:
        return key if key in self.fields else self._names.get(normalize_key(key))

    def _map_fields_to_keys(self, data: dict[str, Any]) -> dict[str, str]:
        """Map the name of each field that has a value to its first key in `data`."""
        keys: dict[str, str] = {}
        for key, value in data.items():
            if (name := self._resolve_field_name(key)) and (value is not None or self.fields[name].allow_none):
                keys.setdefault(name, key)
        return keys

    @pre_load
    def _rename_keys(self, data: Any, **kwargs: Any) -> dict[str, Any]:
        if not isinstance(data, dict):
            raise ValidationError(NOT_A_MAPPING)
        return {name: data[key] for name, key in self._map_fields_to_keys(data).items()}

    @validates_schema(pass_original=True, skip_on_field_errors=False)
    def _report_keys(self, loaded: Any, data: dict[str, Any], **kwargs: Any) -> None:
        keys_by_field = self._map_fields_to_keys(data)
        errors = {}
        seen: set[str] = set()
        for key in data:
            if not (name := self._resolve_field_name(key)):
                if not self.ignores_unknown_keys:
                    errors[key] = [f"is not a known key. {suggest_name(key, self.fields)}"]
            elif name in seen:
                errors[key] = [f"repeats the key '{name}'. Keep one"]
            elif keys_by_field.get(name) == key:
                seen.add(name)
            if len(errors) == MAX_ERRORS:
                break
        if errors:
            raise ValidationError(errors)
        self.check_field_names(keys_by_field)

    @post_load(pass_original=True)
    def _restore_order(self, loaded: dict[str, Any], data: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
        return {name: loaded[name] for name in self._map_fields_to_keys(data)} | loaded

    def handle_error(self, error: ValidationError, data: Any, **kwargs: Any) -> None:
        """Key the error messages by the original keys of `data`, in their order."""
        if isinstance(data, dict):
            original_keys = {name: key for name, key in self._map_fields_to_keys(data).items() if name not in data}
            messages = {original_keys.get(key, key): message for key, message in error.messages_dict.items()}
            error.messages = {key: messages[key] for key in data if key in messages} | messages


KeyPath = tuple[str | int, ...]
"""The path from the root of a document to one value."""


def flatten_messages(messages: Any, keys: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """Yield each message with its key path."""
    if isinstance(messages, dict):
        for key, inner in messages.items():
            yield from flatten_messages(inner, keys if key == SCHEMA else (*keys, key))
    elif isinstance(messages, list):
        for inner in messages:
            yield from flatten_messages(inner, keys)
    else:
        yield keys, messages


def format_keys(keys: KeyPath) -> str:
    """Format `keys` as a path, such as `trials[0].scores`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")


def format_sentence(subject: str, message: str) -> str:
    """Format `message` as a sentence that starts with `subject`, unless that is empty."""
    if subject:
        message = subject + (" " if message[0].islower() else ": ") + message
    return message if message.endswith((".", "?")) else f"{message}."
