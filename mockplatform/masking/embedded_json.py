"""Finds JSON documents in text, and replaces their scalars without changing their layout."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_SCALAR = rf"{_STRING}|-?\d[\d.eE+-]*+|true|false|null|NaN|-?Infinity"
_START = r'\{(?=\s*+")|\[(?=\s*+["\[{])'
_TOKEN_RUN = rf"(?:{_START})(?:[\s\[\]{{}},:]++|{_SCALAR})*+"
"""It starts with literals, so a search is fast."""


def find_documents(text: str) -> Iterator[tuple[int, int, Any]]:
    """Yield the start, end and value of each valid object or array in `text`, or of the string that is all of `text`.

    Only runs of JSON tokens are decoded, each up to its first error, so the time is linear in the length of `text`.
    """
    if '"' not in text:
        return
    is_string = re.fullmatch(rf"\s*+{_STRING}\s*+", text)
    start_pattern = re.compile('"' if is_string else _START)
    for run in [is_string] if is_string else re.finditer(_TOKEN_RUN, text):
        tokens, end = run[0], 0
        while start := start_pattern.search(tokens, end):
            try:
                value, end = _DECODER.raw_decode(tokens, start.start())
            except ValueError, RecursionError:
                break
            yield run.start() + start.start(), run.start() + end, value


def replace_scalars(source: str, original: Any, replacement: Any, convert_key: Callable[[str], str]) -> str:
    """Rewrite `source`, which decodes to `original`, so that it decodes to `replacement`, of the same structure."""
    pairs = zip(_iterate_scalars(original, str), _iterate_scalars(replacement, convert_key), strict=True)

    def replace_token(token: re.Match[str]) -> str:
        old, new = next(pairs)
        if old is new or old == new:
            return token[0]
        return json.dumps(new, ensure_ascii=token[0].isascii() or "\\u" in token[0])

    return re.sub(_SCALAR, replace_token, source)


def _iterate_scalars(value: Any, convert_key: Callable[[str], str]) -> Iterator[Any]:
    """Yield keys and scalars in document order."""
    stack = [value]
    while stack:
        item = stack.pop()
        if isinstance(item, dict):
            for key, member in reversed(item.items()):
                stack += member, convert_key(key)
        elif isinstance(item, list):
            stack += reversed(item)
        else:
            yield item


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Keep every member. A duplicate key gets a prefix, which leaves the suffix that marks a credential name."""
    members: dict[str, Any] = {}
    for index, (key, value) in enumerate(pairs):
        unique_key = key
        while unique_key in members:
            unique_key = f"{index} {unique_key}"
        members[unique_key] = value
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_build_object)
