"""Generates a simulated workflow's answer as an object that is valid against its `output_schema`."""

import math
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import product
from typing import Any
from urllib.parse import unquote

lazy import jsonschema_rs

from mockplatform.domain.definitions.workflow_inputs import reject_remote_reference
from mockplatform.domain.simulation import workflow_runs
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import encode_json

_MAX_DEPTH = 32
_MAX_SIZE = 20_000
"""The limit on the number of values plus padding characters in one generated object."""
_OPTIONAL_VALUE_DEPTH = 3
"""From this depth on, only required properties and items are generated, which ends a recursive schema."""
_BOUND_KEYWORDS = ("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
_STRING_BY_FORMAT = {
    "date": "2026-01-01",
    "date-time": "2026-01-01T00:00:00Z",
    "time": "00:00:00Z",
    "duration": "PT1S",
    "email": "user@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


class OutputFormatter:
    """Formats the answers of one workflow. `schema` is its `output_schema`, if it has one."""

    def __init__(self, schema: Json | None) -> None:
        self._schema, self._validator = schema or {}, None
        if schema:
            with suppress(ValueError):  # an invalid schema constrains nothing
                self._validator = jsonschema_rs.validator_for(schema, retriever=reject_remote_reference)

    def format_answer(self, text: str, *, different_from: str | None = None) -> str:
        """Return `text` if it is a valid object, or else a valid object that contains it.

        If the schema allows it, the result differs from `different_from`. If no valid object can be generated, as
        for a required `pattern` without `examples`, the result is `text`.
        """
        first_answer = None
        for candidate in filter(self._validator.is_valid, self._generate_candidates(text)) if self._validator else ():
            if (answer := encode_json(candidate, sort_keys=True).decode()) != different_from:
                return answer
            first_answer = answer
        return first_answer or workflow_runs.normalize_output(text)

    def _generate_candidates(self, text: str) -> Iterator[Any]:
        """Yield the object in `text`, and then generated objects, each first with the properties of that object."""
        if (parsed := workflow_runs.parse_object(text)) is not None:
            yield parsed
        for optional_depth, variant in product((_OPTIONAL_VALUE_DEPTH, 0), (0, 1)):
            try:
                generated = _Generator(self._schema, text, optional_depth).generate_value(self._schema, variant)
            except LookupError, ValueError, TypeError, ArithmeticError:
                continue  # a valid schema can be unsatisfiable, or have a `$ref` that is no JSON Pointer
            if parsed and isinstance(generated, dict):
                yield generated | parsed
            if generated == {}:
                yield {"text": text}
            yield generated


class _Generator:
    """Generates one value. The first unconstrained string holds `text`."""

    def __init__(self, root: Json, text: str, optional_depth: int) -> None:
        self._root, self._optional_depth = root, optional_depth
        self._unused_text: str | None = text
        self._size = 0

    def generate_value(self, schema: Any, variant: int, depth: int = 0) -> Any:
        """Generate a value for `schema`. Different values of `variant` give different values where possible."""
        schema = self._flatten_schema(schema, variant, depth)
        if "const" in schema:
            return schema["const"]
        if choices := schema.get("enum") or ("pattern" in schema and _get_examples(schema)):
            return choices[variant % len(choices)]
        match _get_type(schema, depth):
            case "object":
                properties = schema.get("properties", {})
                names = [*schema.get("required", ()), *(properties if depth < self._optional_depth else ())]
                schemas = {name: properties.get(name, schema.get("additionalProperties")) for name in names}
                return {name: self.generate_value(schemas[name], variant, depth + 1) for name in schemas}
            case "array":
                return self._generate_array(schema, variant, depth)
            case "integer" | "number" as type_name:
                return _generate_number(schema, variant, is_integer=type_name == "integer")
            case "boolean":
                return variant % 2 == 0
            case "null":
                return None
        return self._generate_string(schema, variant)

    def _add_size(self, size: int) -> None:
        self._size += size
        if self._size > _MAX_SIZE:
            raise ValueError(f"the generated value exceeds the size {_MAX_SIZE}")

    def _flatten_schema(self, schema: Any, variant: int, depth: int) -> Json:
        """Merge `schema` with its `$ref`, its `allOf`, and one branch of its `anyOf` and `oneOf`."""
        self._add_size(1)
        if depth > _MAX_DEPTH:
            raise ValueError(f"the schema's depth exceeds {_MAX_DEPTH}")
        if not isinstance(schema, dict):
            return {}
        subschemas = [*schema.get("allOf", ())]
        subschemas += (schema[key][variant % len(schema[key])] for key in ("anyOf", "oneOf") if key in schema)
        if "$ref" in schema:
            subschemas.append(self._resolve_reference(schema["$ref"]))
        merged = schema
        for subschema in subschemas:
            other = self._flatten_schema(subschema, variant, depth + 1)
            combined = {
                key: other[key] | merged[key] if key == "properties" else other[key] + merged[key]
                for key in ("properties", "required")
                if key in other and key in merged
            }
            merged = other | merged | combined
        return merged

    def _resolve_reference(self, reference: str) -> Any:
        target: Any = self._root
        for token in unquote(reference).split("/")[1:]:
            target = target[int(token) if isinstance(target, list) else token.replace("~1", "/").replace("~0", "~")]
        return target

    def _generate_array(self, schema: Json, variant: int, depth: int) -> list[Any]:
        prefix = schema.get("prefixItems", ())
        length: int = max(schema.get("minItems", 0), len(prefix) or int(depth < self._optional_depth))
        indexes = range(min(length, int(schema.get("maxItems", length))))
        item_schemas = (prefix[index] if index < len(prefix) else schema.get("items") for index in indexes)
        return [self.generate_value(item, variant + index, depth + 1) for index, item in enumerate(item_schemas)]

    def _generate_string(self, schema: Json, variant: int) -> str:
        if schema.get("format") in _STRING_BY_FORMAT:
            return _STRING_BY_FORMAT[schema["format"]]
        text, self._unused_text = self._unused_text or f"{variant + 1} sample", None
        min_length = schema.get("minLength", 0)
        self._add_size(min_length)
        return text[: schema.get("maxLength")].ljust(min_length, ".")


def _get_examples(schema: Json) -> list[Any]:
    return [*schema.get("examples", ()), *([schema["default"]] if "default" in schema else ())]


def _get_type(schema: Json, depth: int) -> str:
    """Return the first of the schema's types other than null, or the type that its keywords imply."""
    if isinstance(declared := schema.get("type"), list):
        return next((name for name in declared if name != "null"), "null")
    is_object = depth == 0 or "properties" in schema or "required" in schema
    return declared or ("object" if is_object else "array" if "items" in schema else "string")


def _generate_number(schema: Json, variant: int, *, is_integer: bool) -> int | float:
    """Return a multiple of `multipleOf` (default 1) within the bounds, or else the midpoint of the bounds."""
    step = Decimal(str(schema.get("multipleOf", 1)))
    if is_integer:
        step = Decimal(step.as_integer_ratio()[0])
    bounds = {key: Decimal(str(schema[key])) for key in _BOUND_KEYWORDS if key in schema}
    lowest = max(
        math.ceil(bounds["minimum"] / step) if "minimum" in bounds else -math.inf,
        math.floor(bounds["exclusiveMinimum"] / step) + 1 if "exclusiveMinimum" in bounds else -math.inf,
    )
    highest = min(
        math.floor(bounds["maximum"] / step) if "maximum" in bounds else math.inf,
        math.ceil(bounds["exclusiveMaximum"] / step) - 1 if "exclusiveMaximum" in bounds else math.inf,
    )
    if lowest > highest:
        return float(sum(bounds.values()) / len(bounds))
    first = min(max(lowest, 1), highest)
    value = step * int(first + variant if first + variant <= highest else max(first - variant, lowest))
    return int(value) if value % 1 == 0 and abs(value) < 2**63 else float(value)
