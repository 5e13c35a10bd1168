"""Validation against one schema of openapi.yaml, with the location and the provenance of each violation."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple

import jsonschema_rs

from mockplatform.errors import escape_control_characters
from mockplatform.masking import mask_secrets

Node = dict[str, Any]
PROVENANCE = "x-provenance"
_OPEN_ENUM = "x-extensible-enum"
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,40}")
_MAX_DISPLAY_LENGTH = 80
_MAX_MASKED_LENGTH = 4000  # a token is recognized by its whole pattern, so masking precedes truncation


class Violation(NamedTuple):
    """A violated rule. `location` is a JSON path such as `data[3].scores`, or `status`, or a header name.

    `is_extension` marks what a newer server may add: a field, or a value of an extensible enum.
    """

    location: str
    expected: str
    actual: str
    provenance: str
    is_extension: bool = False

    @property
    def is_drift(self) -> bool:
        """Whether the cause may be an outdated openapi.yaml, and not a server fault."""
        return self.is_extension or self.provenance == "assumed"

    def __str__(self) -> str:
        return f"{self.location}: expected {self.expected}, got {self.actual} [{self.provenance}]"


def format_value(value: object) -> str:
    """Format `value` for a message: masked, truncated, and with control characters escaped."""
    text: str = mask_secrets(json.dumps(value, ensure_ascii=False)[:_MAX_MASKED_LENGTH])
    text = escape_control_characters(text[: _MAX_DISPLAY_LENGTH + 1])
    return text if len(text) <= _MAX_DISPLAY_LENGTH else f"{text[:_MAX_DISPLAY_LENGTH]}…"


def resolve_reference(document: Node, node: Node) -> Node:
    """Return the target of the `$ref` in `node`, or `node` if it has none."""
    if "$ref" not in node:
        return node
    _, section, kind, name = node["$ref"].split("/")
    target: Node = document[section][kind][name]
    return target


def _flatten_schema(document: Node, node: Node) -> Node:
    """Return `node` without `$ref`, `allOf` and `anyOf`, and with every list of fields or values closed.

    Only a flat schema distinguishes an extra field from one that a sibling declares, and the validator reports a
    failed `anyOf` without the path inside it.
    """
    node = resolve_reference(document, node)
    if "anyOf" in node:  # always a schema and null
        flat = _flatten_schema(document, node["anyOf"][0])
        return flat | {"type": [flat["type"], "null"]} | ({"enum": [*flat["enum"], None]} if "enum" in flat else {})
    flat = {key: value for key, value in node.items() if key not in ("allOf", "unevaluatedProperties")}
    if _OPEN_ENUM in node:
        flat["enum"] = [*node[_OPEN_ENUM], None]  # whether null is allowed is left to `type`
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            flat[key] = _flatten_schema(document, node[key])
    parts = [_flatten_schema(document, part) for part in node.get("allOf", [])]
    if parts or "properties" in node:
        inherited = {name: field for part in parts for name, field in part["properties"].items()}
        own_fields = {name: _flatten_schema(document, field) for name, field in node.get("properties", {}).items()}
        flat["properties"] = inherited | own_fields
        flat["required"] = [name for part in (*parts, node) for name in part.get("required", [])]
        flat = {"type": "object", "additionalProperties": False} | flat
    return flat


def _format_location(root: str, path: Sequence[str | int]) -> str:
    steps = (f".{step}" if _IDENTIFIER.fullmatch(str(step)) else f"[{format_value(step)}]" for step in path)
    return (root + "".join(steps)).removeprefix(".") or "body"


class Schema:
    """A schema that is compiled at its first use. `provenance` applies where the schema has no mark of its own."""

    def __init__(self, document: Node, node: Node, provenance: str) -> None:
        self._document, self._node, self._provenance = document, node, provenance

    @cached_property
    def flat(self) -> Node:
        return _flatten_schema(self._document, self._node)

    @cached_property
    def _validator(self) -> jsonschema_rs.Draft202012Validator:
        return jsonschema_rs.Draft202012Validator(self.flat, validate_formats=True)

    def validate_value(self, value: Any, root: str = "") -> Iterator[Violation]:
        """Yield every violation in `value`, including extra fields. Each location starts with `root`."""
        for error in () if self._validator.is_valid(value) else self._validator.iter_errors(value):
            *steps, keyword = error.schema_path
            node, provenance = self._get_subschema(steps)
            path = error.instance_path
            if keyword == "additionalProperties":
                for name in error.kind.value:
                    matches = get_close_matches(name[:_MAX_DISPLAY_LENGTH], node["properties"], n=1, cutoff=0.8)
                    actual = f"one (is it {matches[0]}?)" if matches else "one"
                    yield Violation(
                        _format_location(root, [*path, name]), "no such field", actual, provenance, is_extension=True
                    )
            elif keyword == "required":
                name = error.kind.value
                if provenance != "assumed":  # a field's type may be known while its presence is assumed
                    provenance = node.get("properties", {}).get(name, {}).get(PROVENANCE, provenance)
                yield Violation(_format_location(root, [*path, name]), "this field", "none", provenance)
            elif keyword == "enum" and _OPEN_ENUM in node:
                expected = f"one of {', '.join(node[_OPEN_ENUM])}"
                yield Violation(
                    _format_location(root, path), expected, format_value(error.instance), provenance, is_extension=True
                )
            else:
                rule = f"{keyword} {json.dumps(node[str(keyword)])}"
                yield Violation(_format_location(root, path), rule, format_value(error.instance), provenance)

    def _get_subschema(self, steps: Sequence[str | int]) -> tuple[Node, str]:
        """Return the subschema at the path `steps`, and the last provenance mark on that path."""
        node: Any = self.flat
        provenance = node.get(PROVENANCE, self._provenance)
        for step in steps:
            node = node[step]
            provenance = node.get(PROVENANCE, provenance)
        return node, provenance
