"""Masks JSON values and text. JSON inside text is decoded and masked as a value, so it stays valid."""

import re
from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from itertools import pairwise
from typing import Any

from mockplatform.masking import names
from mockplatform.masking.embedded_json import find_documents, replace_scalars
from mockplatform.masking.names import MASK, is_credential_name
from mockplatform.masking.shapes import Span, find_shapes

# Importing it compiles the grammar, which takes longer than most processes spend on masking.
lazy from mockplatform.masking.assignments import find_assigned_credentials

_MAX_CACHED_CHARACTERS = 500
_ID_OR_TIME = re.compile(r"[0-9a-fTZ:.+-]*+")
_COMMAND_OPTION = re.compile(r"-(?<=\s-)[-upa]")
_CONTAINER_OR_TEXT = (str, dict, list)
_LABEL_KEYS = ("name", "Name", "key", "Key")
"""The keys that name the `value` beside them."""


def mask_secrets(value: Any) -> Any:
    """Return a copy of a JSON value with the credentials in its members and its strings masked."""
    if isinstance(value, str):
        if _ID_OR_TIME.fullmatch(value):
            return value
        return _mask_text(value) if len(value) > _MAX_CACHED_CHARACTERS else _mask_short_text(value)
    if isinstance(value, dict):
        copy = {
            key: mask_secrets(item) if isinstance(item, _CONTAINER_OR_TEXT) else item for key, item in value.items()
        }
        for key in _find_credential_keys(value):
            if not (isinstance(value[key], int | float) and names.is_token_count_name(key)):
                copy[key] = _mask_credential(value[key])
        return copy
    if isinstance(value, list):
        return [
            _mask_credential(item) if _is_credential_option(previous) else _mask_list_item(item)
            for previous, item in pairwise([None, *value])
        ]
    return value


def mask_query(parameters: Mapping[str, str]) -> dict[str, str]:
    """Mask the credentials in query `parameters`. Unlike in JSON, the name `key` denotes a credential."""
    return {
        name: _mask_credential(value) if name.lower() == "key" or is_credential_name(name) else mask_secrets(value)
        for name, value in parameters.items()
    }


def mask_token(text: str, token: str) -> str:
    """Mask `token` in `text`, unless it is as short as "dev", which would also match parts of other words."""
    is_distinctive = re.match(r".{8}|(?=.*\d).{5}", token)  # 8 characters, or 5 with a digit
    return text.replace(token, MASK) if is_distinctive else text


def _mask_credential(value: Any) -> Any:
    """Mask all of `value`, whose name denotes a credential."""
    match value:
        case dict():
            return {
                key: mask_secrets(item) if key in names.SCHEMA_KEYS else _mask_credential(item)
                for key, item in value.items()
            }
        case list():
            return list(map(_mask_credential, value))
        case str() if names.has_placeholder(value) and re.fullmatch(r"\{\{[\w ]++\}\}", value):
            return value
        case str() if value:
            return MASK
        case int() | float() if abs(value) >= 1000:  # a PIN, but not a score
            return MASK
    return value


def _find_credential_keys(members: dict[str, Any]) -> Set[str]:
    keys = _filter_credential_names(tuple(members))
    if "value" in members or "Value" in members:
        labels = (members.get(key) for key in _LABEL_KEYS)
        if any(isinstance(label, str) and is_credential_name(label) for label in labels):
            return keys | (members.keys() & {"value", "Value"})
    return keys


@lru_cache(maxsize=256)
def _filter_credential_names(keys: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(is_credential_name, keys))


def _is_credential_option(item: Any) -> bool:
    """Whether an item of a list is an option such as "--password", whose argument is the next item."""
    return isinstance(item, str) and item.startswith("--") and not item.startswith("--no-") and is_credential_name(item)


def _mask_list_item(item: Any) -> Any:
    """Mask an item of a list, which may be a header such as ["Authorization", "x"]."""
    if isinstance(item, list) and len(item) == 2 and isinstance(item[0], str) and is_credential_name(item[0]):
        return [mask_secrets(item[0]), _mask_credential(item[1])]
    return mask_secrets(item)


def _mask_text(text: str) -> str:
    text, searchable = _mask_documents(text)
    spans = list(find_shapes(searchable))
    lower_case = searchable.replace("\u0130", "i").lower()  # U+0130 is the one character that lower() expands
    if names.has_name_stem(lower_case) or _COMMAND_OPTION.search(lower_case):
        spans += find_assigned_credentials(text, searchable, lower_case)
    return _mask_spans(text, spans) if spans else text


def _mask_documents(text: str) -> tuple[str, str]:
    """Mask the JSON documents in `text`. Return the result, and a copy of it in which they are blanked."""
    parts: list[str] = []
    searchable_parts: list[str] = []
    position = 0
    for start, end, value in find_documents(text):
        try:
            document = replace_scalars(text[start:end], value, mask_secrets(value), _mask_key)
        except RecursionError:  # the rules for plain text apply instead
            continue
        parts += text[position:start], document
        searchable_parts += text[position:start], "\0" * len(document)
        position = end
    return "".join([*parts, text[position:]]), "".join([*searchable_parts, text[position:]])


@lru_cache(maxsize=1024)
def _mask_key(key: str) -> str:
    """A key in JSON text changes only if it contains a credential's shape."""
    return _mask_spans(key, find_shapes(key))


def _mask_spans(text: str, spans: Iterable[Span]) -> str:
    """Replace each span with MASK. Overlapping spans get one."""
    parts: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            is_json_number = text[start:end].isdigit() and text[max(0, start - 3) : start].rstrip().endswith('":')
            parts += text[position:start], f'"{MASK}"' if is_json_number else MASK
        position = max(position, end)
    return "".join([*parts, text[position:]])


# The rows of a run repeat their keys, prompts and reasoning.
_mask_short_text = lru_cache(maxsize=1024)(_mask_text)
