"""Validators for single values and for an example's fields, which requests and seeds share."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any

import msgspec
from marshmallow import Schema, ValidationError, validate

from mockplatform.domain import ids, limits, times
from mockplatform.domain.errors import InvalidInputError
from mockplatform.domain.scoring.go_json import parse_finite_float
from mockplatform.domain.types.expectations import (
    ExpectedFacts,
    ExpectedPath,
    NodeExpectation,
    ToolExpectation,
    normalize_fact,
)
from mockplatform.validation.fields import MAX_DEPTH, Value, is_too_deep
from mockplatform.validation.schema import flatten_messages, format_keys

Rule = Callable[[Any], Any]

_MAX_ERRORS_IN_MESSAGE = 20
_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
_NODE_PLACEHOLDERS = {"nodeoutput": "Node Output", "nodeinput": "Node Input"}
_PLACEHOLDERS = {"prompt": "{{Prompt}}", "response": "{{Response}}", "expectedresponse": "{{Expected Response}}"}


class Time(Value[int]):
    """A time in any unambiguous format, loaded as milliseconds since the Unix epoch."""

    def convert(self, value: Any) -> int:
        try:
            return times.parse_time(str(value))
        except ValueError as error:
            raise ValidationError(str(error)) from None


def load_or_reject(schema: Schema, data: Any) -> dict[str, Any]:
    """Load `data` with `schema`, or raise one InvalidInputError that lists the errors."""
    try:
        return dict(schema.load(data))
    except ValidationError as error:
        errors = [(format_keys(keys) or "the body", message) for keys, message in flatten_messages(error.messages)]
        errors = errors[:_MAX_ERRORS_IN_MESSAGE]
        raise InvalidInputError("; ".join(map(" ".join, errors)), {key: [message] for key, message in errors}) from None


def limit_characters(limit: int) -> Rule:
    return validate.Length(max=limit, error="must be at most {max} characters long")


def limit_bytes(limit: int) -> Callable[[str], str]:
    def check_size(text: str) -> str:
        if len(text.encode()) > limit:
            raise ValidationError(f"must be at most {limit} bytes long")
        return text

    return check_size


def reject_blank(text: str) -> str:
    if not text.strip():
        raise ValidationError("must not be blank")
    return text


def strip_required(text: str) -> str:
    return reject_blank(text.strip())


def limit_range(low: float, high: float) -> Rule:
    return validate.Range(low, high, error="must be from {min} to {max}")


def limit_entries(low: int, high: int) -> Rule:
    return validate.Length(low, high, error="must have {min} to {max} entries")


def normalize_name(text: str) -> str:
    return limit_bytes(limits.MAX_NAME_BYTES)(strip_required(text))


def require_node_ids(template: str) -> None:
    labels = (_normalize_label(inner.strip().removesuffix(":")) for inner in _PLACEHOLDER.findall(template))
    if any(label in _NODE_PLACEHOLDERS for label in labels):
        raise ValidationError("must give each node placeholder an id, as in {{Node Output: ID}}")


def _normalize_label(text: str) -> str:
    return "".join(text.lower().split())


def _normalize_placeholder(placeholder: re.Match[str]) -> str:
    raw_label, _, node_id = placeholder[1].partition(":")
    if node_id.strip() and (label := _NODE_PLACEHOLDERS.get(_normalize_label(raw_label))):
        return "{{" + f"{label}: {node_id.strip()}" + "}}"
    return _PLACEHOLDERS.get(_normalize_label(placeholder[1]), placeholder[0])


def normalize_prompt_template(text: str) -> str:
    """Validate a judge's template, and rewrite each placeholder to its canonical form, as the platform does."""
    text = _PLACEHOLDER.sub(_normalize_placeholder, text)
    if "{{Response}}" not in text:
        raise ValidationError("must contain {{Response}}")
    return text


def normalize_choice_scores(choices: dict[str, float]) -> dict[str, float]:
    limit_entries(2, limits.MAX_CHOICES)(choices)
    return {label: normalize_number(score) or 0 for label, score in sorted(choices.items())}


def normalize_run_as(text: str) -> str | None:
    if not (text := text.strip()):
        return None
    principal = text if text.startswith("system:") else f"system:{text}"
    if principal in ("system:", "system:default", "system:channel") or len(principal.split()) > 1:
        raise ValidationError("must name a system user, without spaces, other than default and channel")
    return limit_bytes(limits.MAX_NAME_BYTES)(principal)


def normalize_uuid(text: str) -> str:
    if not ids.UUID_PATTERN.fullmatch(text.lower()):
        raise ValidationError("must be a UUID")
    return text.lower()


def normalize_number(value: float | None) -> float | None:
    """Return an integral `value` as an int, because Go encodes it in JSON without `.0`."""
    return int(value) if value is not None and value % 1 == 0 and abs(value) < 2**53 else value


def is_filename(text: str) -> bool:
    reserved = text.endswith((".metadata.json", ".converted.txt")) or text.startswith("user:")
    return not (text.strip() in ("", ".", "project_bm25_index.zip") or reserved or re.search(r"\.\.|[/\\]", text))


MAX_INPUT_DATA_BYTES = 262_144
MAX_ENTRIES = 100
"""The limit on a path's nodes and tools together, and on the required and forbidden facts together."""
MAX_FACT_CHARACTERS = 500

_TOO_DEEP = f"must not be nested more than {MAX_DEPTH} deep"


def normalize_input_data(text: str | bytes) -> str:
    """Return the JSON object in `text` as compact JSON with sorted keys. Number literals are preserved."""
    try:
        compact = msgspec.json.format(text.encode() if isinstance(text, str) else text, indent=-1)
        if len(compact) > MAX_INPUT_DATA_BYTES:
            raise ValidationError(f"must be at most {MAX_INPUT_DATA_BYTES} bytes long as compact JSON")
        value = json.loads(compact, parse_int=_parse_raw_number, parse_float=_parse_raw_number)
        if not isinstance(value, dict):
            raise ValidationError("must be a JSON object")
        if is_too_deep(value):
            raise ValidationError(_TOO_DEEP)
        return msgspec.json.encode(value, order="sorted").decode()
    except (msgspec.DecodeError, ValueError) as error:
        raise ValidationError(f"must be a JSON object ({error})") from None
    except RecursionError:
        raise ValidationError(_TOO_DEEP) from None


def _parse_raw_number(literal: str) -> msgspec.Raw:
    parse_finite_float(literal)  # a run's snapshot stores the number as a float
    return msgspec.Raw(literal)


def parse_expected_path(path: Mapping[str, Mapping[str, str]]) -> ExpectedPath:
    """Check an expected path, which may have `nodes` and `tools`, each a mapping of names to expectations."""
    nodes, tools = path.get("nodes") or {}, path.get("tools") or {}
    _check_total(len(nodes) + len(tools), "nodes and tools")
    _raise_errors(nodes=_find_path_errors(nodes, NodeExpectation), tools=_find_path_errors(tools, ToolExpectation))
    return ExpectedPath(
        {id: NodeExpectation(nodes[id]) for id in sorted(nodes)},
        {name: ToolExpectation(tools[name]) for name in sorted(tools)},
    )


def parse_expected_facts(facts: Mapping[str, Sequence[str]]) -> ExpectedFacts:
    """Check expected facts, which may have `required` and `forbidden`, each a list of strings."""
    required, forbidden = tuple(facts.get("required") or ()), tuple(facts.get("forbidden") or ())
    _check_total(len(required) + len(forbidden), "facts")
    _raise_errors(required=_find_fact_errors(required, ()), forbidden=_find_fact_errors(forbidden, required))
    return ExpectedFacts(required, forbidden)


def _check_total(count: int, entries: str) -> None:
    if not 1 <= count <= MAX_ENTRIES:
        raise ValidationError(f"must have 1 to {MAX_ENTRIES} {entries} in total")


def _raise_errors(**errors: list[str]) -> None:
    if errors_by_key := {key: messages for key, messages in errors.items() if messages}:
        raise ValidationError(errors_by_key)


def _find_path_errors(entries: Mapping[str, str], expectations: type[StrEnum]) -> list[str]:
    errors = []
    for name, expectation in entries.items():
        if not name.strip():
            errors.append("must not have a blank name")
        elif expectation not in list(expectations):
            errors.append(f"must expect one of {', '.join(expectations)} for '{name[:100]}'")
    return errors


def _find_fact_errors(facts: Sequence[str], earlier: Sequence[str]) -> list[str]:
    seen = {normalize_fact(fact) for fact in earlier if len(fact) <= MAX_FACT_CHARACTERS}
    errors = []
    for fact in facts:
        if len(fact) > MAX_FACT_CHARACTERS:
            errors.append(f"must not have a fact of more than {MAX_FACT_CHARACTERS} characters")
        elif not (normalized := normalize_fact(fact)):
            errors.append("must not have a blank fact")
        elif normalized in seen:
            errors.append(f"repeats the fact '{fact}'")
        else:
            seen.add(normalized)
    return errors
