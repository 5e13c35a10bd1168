"""Loads a long list of trials or examples several times as fast as marshmallow, with the same result.

marshmallow visits every field of a schema and wraps each in several calls. This visits only the keys in the input.
It accepts valid input with canonical keys, and passes all else to marshmallow, which produces every error message.
It runs only the hooks of LenientSchema, so a cross-field rule belongs in `check_field_names`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from marshmallow import ValidationError, fields

from mockplatform.seeds.format.fields import ScoreField
from mockplatform.validation.fields import ItemList, NamedValues, NestedMapping, Value
from mockplatform.validation.schema import LenientSchema

Loader = Callable[[Any], Any]


class FastItems(ItemList):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> list[Any]:
        try:
            if isinstance(value, list) and None not in value:
                return list(map(_compile_loader(self.inner), value))
        except ValidationError:
            pass  # marshmallow collects every error, with its path
        return super()._deserialize(value, attr, data)


@cache
def _compile_loader(field: fields.Field[Any]) -> Loader:
    """Return a function equivalent to `field.deserialize` for values other than None."""
    if field.validators or field.pre_load or field.post_load:
        if type(field) is NestedMapping and not field.validators:
            return _compile_with_hooks(field)
        return field.deserialize
    if isinstance(field, Value):
        return field.convert
    if isinstance(field, ScoreField):
        load_score = _compile_section(field)
        return lambda value: load_score(value) if type(value) is dict else field.convert_short_form(value)
    if isinstance(field, NestedMapping):
        return _compile_section(field)
    if not isinstance(field, ItemList | NamedValues):
        return field.deserialize
    load = _compile_loader(field.inner)

    def load_mapping(value: Any) -> Any:
        if type(value) is dict and None not in value.values():
            return {key: load(item) for key, item in value.items()}
        return field.deserialize(value)

    def load_list(value: Any) -> Any:
        return list(map(load, value)) if type(value) is list and None not in value else field.deserialize(value)

    return load_mapping if isinstance(field, NamedValues) else load_list


def _compile_with_hooks(field: NestedMapping) -> Loader:
    steps = [*field.pre_load, _compile_section(NestedMapping(field.schema)), *field.post_load]

    def load_with_hooks(value: Any) -> Any:
        for step in steps:
            value = step(value)
        return value

    return load_with_hooks


def _compile_section(field: NestedMapping) -> Loader:
    schema = field.schema
    assert isinstance(schema, LenientSchema)
    required = {name for name, schema_field in schema.fields.items() if schema_field.required}
    names = set(schema.fields)
    loaders: dict[str, Loader] = {}

    def load_section(value: Any) -> Any:
        if not loaders:  # compiled on first use, because StepSchema is recursive
            loaders.update({name: _compile_loader(schema_field) for name, schema_field in schema.fields.items()})
        if type(value) is not dict or not (names.issuperset(value) and required <= value.keys()):
            return field.deserialize(value)
        loaded: dict[str, Any] = {}
        for key, item in value.items():
            if item is not None:
                loaded[key] = loaders[key](item)
            elif schema.fields[key].allow_none:
                loaded[key] = None
            elif key in required:
                return field.deserialize(value)
        schema.check_field_names(loaded)
        return loaded

    return load_section
