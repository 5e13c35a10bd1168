"""Decodes a JSON body as Go's `encoding/json` does, against the declared shape of the body.

Keys match in any case, the last of duplicate keys wins, and text after the first value is ignored. The first wrong
type or unknown key in document order is the only one that is reported.
"""

import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import msgspec

from mockplatform.domain.errors import InvalidInputError, MalformedInputError, UnknownFieldError
from mockplatform.domain.types.records import Json

MAX_JSON_DEPTH = 1024
MAX_KEYS = 100
MAX_ENTRIES = 1000
"""A longer list or map is rejected before its entries are decoded, with the field's own `limit` in the message."""

type Shape = type[str | int | float | dict[str, Any]] | Struct | ListOf | MapOf | Verbatim
"""`int` is a 64-bit integer, `float` is any finite number, and `dict` is an object with any members."""
type _Path = tuple[str | int, ...]
type _Members = tuple[tuple[str, Any], ...]
"""A parsed JSON object, in document order and with its duplicate keys."""


class Struct:
    """An object with fixed keys. `aliases` maps further accepted keys to keys of `fields`."""

    def __init__(self, fields: Mapping[str, Shape], aliases: Mapping[str, str] | None = None) -> None:
        self.fields = dict(fields)
        self.keys_by_lowercase = {key.lower(): key for key in fields} | dict(aliases or {})


@dataclass(frozen=True)
class ListOf:
    """An array. A null item is decoded as the zero value of `item_shape`."""

    item_shape: Shape
    limit: int


@dataclass(frozen=True)
class MapOf:
    """An object with any keys. A null value is decoded as the zero value of `item_shape`."""

    item_shape: Shape
    limit: int


@dataclass(frozen=True)
class Verbatim:
    """A top-level field that must match `shape`, and is decoded as its JSON text, to preserve number literals."""

    shape: Shape


def _reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_PARSER = json.JSONDecoder(object_pairs_hook=tuple, parse_constant=_reject_constant)
_INVALID_BYTES = dict.fromkeys(range(0xDC80, 0xDD00), "\ufffd")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:\\|u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})|(u(?i:d[89a-f][0-9a-f]{2})))")
"""An escaped backslash, a surrogate pair or, in group 1, a lone surrogate."""
_TYPE_NAMES = {str: "string", int: "integer of 64 bits", float: "number"}


def replace_invalid_unicode(raw: bytes) -> str:
    """Decode JSON text, with U+FFFD for each byte that is not UTF-8 and for each escape of a lone surrogate."""
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        text = raw.decode(errors="surrogateescape").translate(_INVALID_BYTES)
    if not _SURROGATE_ESCAPE.search(text):
        return text
    return _ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text)


def decode_body(raw: bytes, shape: Struct, *, keep_nulls: bool = False) -> Json:
    """Return the body's members under their declared keys, without the null ones unless `keep_nulls` is set."""
    text = replace_invalid_unicode(raw).lstrip(" \t\r\n")
    try:
        document, end_index = _PARSER.raw_decode(text)
        values: Json = _decode_value(document, shape, ())
        values = {key: value for key, value in values.items() if keep_nulls or value is not None}
        return values | _extract_verbatim_fields(text[:end_index], shape, values)
    except ValueError as error:
        raise MalformedInputError(f"The body is not valid JSON: {error}") from None
    except RecursionError:
        raise MalformedInputError("The JSON is nested too deeply.") from None


def _extract_verbatim_fields(text: str, shape: Struct, values: Json) -> dict[str, bytes]:
    keys = [key for key, value in values.items() if value is not None and isinstance(shape.fields[key], Verbatim)]
    if not keys:
        return {}
    members = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    texts = {shape.keys_by_lowercase[key.lower()]: member for key, member in members.items()}
    return {key: bytes(texts[key]) for key in keys}


def _decode_value(value: Any, shape: Shape, path: _Path) -> Any:
    match shape:
        case Struct():
            return _decode_struct(() if value is None else value, shape, path)
        case ListOf(item_shape, limit):
            items = _check_collection(value, list, limit, path)
            return [_decode_value(item, item_shape, (*path, index)) for index, item in enumerate(items)]
        case MapOf(item_shape, limit):
            members = _check_collection(value, tuple, limit, path)
            return {key: _decode_value(item, item_shape, (*path, key)) for key, item in members}
        case Verbatim(inner_shape):
            return _decode_value(value, inner_shape, path)
        case _:
            if value is None:
                return shape()
            if not _has_type(value, shape):
                raise _build_type_error(path, _TYPE_NAMES.get(shape, "object"))
            return float(value) if shape is float else value


def _has_type(value: Any, expected_type: type) -> bool:
    if expected_type is int:
        return type(value) is int and -(2**63) <= value < 2**63
    if expected_type is float:
        return type(value) in (int, float) and abs(value) <= sys.float_info.max
    return type(value) is (tuple if expected_type is dict else expected_type)


def _decode_struct(members: _Members | object, shape: Struct, path: _Path) -> Json:
    if not isinstance(members, tuple) or len(members) > MAX_KEYS:
        raise _build_type_error(path, f"object with at most {MAX_KEYS} keys")
    values = {}
    for raw_key, value in members:
        if not (key := shape.keys_by_lowercase.get(raw_key.lower())):
            name = _format_path((*path[:1], raw_key))
            raise UnknownFieldError(f"The body has an unknown field: {name}", {name: ["unknown field"]})
        values[key] = None if value is None else _decode_value(value, shape.fields[key], (*path, key))
    return values


def _check_collection[T: (list[Any], _Members)](value: Any, expected_type: type[T], limit: int, path: _Path) -> T:
    if not isinstance(value, expected_type):
        raise _build_type_error(path, "list" if expected_type is list else "object")
    if len(value) > MAX_ENTRIES:
        raise InvalidInputError.from_field(_format_path(path), f"must have at most {limit} entries")
    return value


def _build_type_error(path: _Path, type_name: str) -> MalformedInputError:
    if not path:
        return MalformedInputError(f"The body must be a JSON {type_name}.")
    return MalformedInputError.from_details({_format_path(path): [f"must be a JSON {type_name}"]})


def _format_path(path: _Path) -> str:
    return ".".join(str(part)[:255] for part in path)
