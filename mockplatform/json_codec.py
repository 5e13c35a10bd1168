"""The JSON encoder and decoder that every package uses."""

import math
import re
from typing import Any, Literal

import msgspec

MAX_DEPTH = 250
"""The deepest nesting that `decode_json` accepts, so that recursive functions can process any decoded value."""

_CONTAINER_TYPES = frozenset((dict, list))
_UNSIGNED_EXPONENT = re.compile(rb"e\d\d\d?(?:[,\]}]|\Z)")


def encode_json(value: Any, *, sort_keys: bool = False, indent: bool = False) -> bytes:
    """Encode `value` as UTF-8. A `msgspec.Raw` within it is copied. A positive exponent has its sign, as in Go."""
    order: Literal["sorted"] | None = "sorted" if sort_keys else None
    encoded = msgspec.json.encode(value, order=order)
    if _UNSIGNED_EXPONENT.search(encoded):
        encoded = msgspec.json.encode(_add_exponent_signs(value), order=order)
    return msgspec.json.format(encoded, indent=2) if indent else encoded


def _add_exponent_signs(value: Any) -> Any:
    match value:
        case float() if 1e16 <= abs(value) < math.inf:
            return msgspec.Raw(repr(value))
        case dict():
            return {key: _add_exponent_signs(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_add_exponent_signs, value))
    return value


def decode_json(content: bytes | str, *, max_depth: int = MAX_DEPTH) -> Any:
    """Decode `content`. Raise ValueError if it is not valid JSON, or is nested deeper than `max_depth`."""
    try:
        value = msgspec.json.decode(content)
        if len(content) <= 2 * max_depth or not is_deeper_than(value, max_depth):  # a level takes two brackets
            return value
    except RecursionError:
        pass
    raise ValueError(f"JSON is nested more than {max_depth} levels deep")


def is_deeper_than(value: Any, max_depth: int) -> bool:
    """Return whether lists and dicts are nested more than `max_depth` levels deep in `value`."""
    level: list[Any] = [[value]]
    for _ in range(max_depth + 1):
        level = [
            item
            for container in level
            for item in (container.values() if type(container) is dict else container)
            if type(item) in _CONTAINER_TYPES
        ]
        if not level:
            return False
    return True
