"""Finds the differences, in values or in order, between a server's JSON and the mock's."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from mockplatform.domain import ids
from mockplatform.json_codec import encode_json

_ABSENT = object()
_MAX_DISPLAY_LENGTH = 70
_LONG_TEXT_LENGTH = 60
_CONTEXT_LENGTH = 20
"""A text longer than `_LONG_TEXT_LENGTH` is displayed from this many characters before its first difference."""


class Mismatch(NamedTuple):
    """A JSON path, such as `data[].scores`, and the value of each side at that path."""

    json_path: str
    server: Any
    mock: Any

    def __str__(self) -> str:
        return f"the server has {_format_value(self.server)} and the mock {_format_value(self.mock)}"


def find_mismatches(server: Any, mock: Any, json_path: str = "") -> Iterator[Mismatch]:
    if server is not _ABSENT and mock is not _ABSENT and encode_json(server) == encode_json(mock):
        return
    if isinstance(server, list) and isinstance(mock, list):
        server_items, mock_items = _index_by_id(server), _index_by_id(mock)
        if server_items and mock_items:  # a shifted row is one difference
            yield from _find_order_mismatch(server_items, mock_items, f"{json_path}, the order of its entries")
        else:
            server_items, mock_items = dict(enumerate(server)), dict(enumerate(mock))
        for key in server_items | mock_items:
            yield from find_mismatches(server_items.get(key, _ABSENT), mock_items.get(key, _ABSENT), f"{json_path}[]")
    elif isinstance(server, dict) and isinstance(mock, dict):
        yield from _find_order_mismatch(server, mock, f"{json_path}, the order of its keys")
        for key in server | mock:
            child_path = f"{json_path}.{ids.UUID_PATTERN.sub('{id}', key)}"
            yield from find_mismatches(server.get(key, _ABSENT), mock.get(key, _ABSENT), child_path)
    elif isinstance(server, str) and isinstance(mock, str) and len(server) > _LONG_TEXT_LENGTH:
        equal_pairs = takewhile(lambda pair: pair[0] == pair[1], zip(server, mock, strict=False))
        start = sum(1 for _ in equal_pairs) - _CONTEXT_LENGTH
        yield Mismatch(json_path, *(f"…{text[start:]}" if start > 0 else text for text in (server, mock)))
    else:
        yield Mismatch(json_path, server, mock)


def _index_by_id(items: list[Any]) -> dict[Any, Any] | None:
    """Return `items` by id, or None unless each item has a unique id."""
    for key in ("evaluatorId", "id"):
        with suppress(KeyError, TypeError):
            if len(items_by_id := {item[key]: item for item in items}) == len(items):
                return items_by_id
    return None


def _find_order_mismatch(server: dict[Any, Any], mock: dict[Any, Any], json_path: str) -> list[Mismatch]:
    key_pairs = zip((key for key in server if key in mock), (key for key in mock if key in server), strict=True)
    return [Mismatch(json_path, *keys) for keys in key_pairs if keys[0] != keys[1]][:1]


def _format_value(value: Any) -> str:
    text = "nothing" if value is _ABSENT else encode_json(value).decode()
    return text if len(text) <= _MAX_DISPLAY_LENGTH else f"{text[:_MAX_DISPLAY_LENGTH]}…"
