"""Parses YAML and JSON, and preserves the source text of scalars.

Values are built from libyaml's events, because PyYAML's loaders convert `No` to false, accept duplicate keys, and
limit neither nesting nor alias expansion.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
import yaml

from mockplatform.json_codec import decode_json
from mockplatform.seeds.diagnostics import Keys, ParseError
from mockplatform.validation.fields import MAX_DEPTH, TOO_DEEP, UnquotedScalar, normalize_key

MAX_ALIASED = 16 << 20
"""The limit on alias expansion in one file: the character count, plus 16 for each value."""

_NULLS = ("", "~", "null", "Null", "NULL")
_JSON_ONLY_SYNTAX = re.compile(r"\t|(?<!\\)\\u[dD][89a-fA-F]")
"""What libyaml rejects in JSON: an indenting tab, and the escape of a surrogate."""
LITERAL = re.compile(r"(?i:true|false)|[-+]?(?:(?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def parse_json(text: str) -> list[Any]:
    try:
        value = decode_json(text)
        # msgspec drops a duplicate key, and its colon. The slower parser looks for one only if the colon count has
        # changed, or if an escaped colon may hide the change.
        if msgspec.json.encode(value).count(b":") != text.count(":") or re.search(r"\\u003[aA]", text):
            json.loads(text, object_pairs_hook=_build_unique_mapping)
        return [value]
    except (msgspec.ValidationError, UnicodeError) as error:
        raise ParseError(f"This is not valid JSON: {error}.") from None
    except msgspec.DecodeError as error:
        cause, _, offset = str(error).removeprefix("JSON is malformed: ").partition(" (byte ")
        line = text.encode().count(b"\n", 0, int(offset[:-1]) if offset else None) + 1
        raise ParseError(f"This is not valid JSON: {cause}.", line) from None
    except ValueError:
        raise ParseError(TOO_DEEP) from None
    except ParseError:
        YamlParser(text).parse_documents()  # JSON is YAML, and this error has the line number
        raise


def parse_json_verbatim(text: str) -> Any:
    """Parse one JSON value, and preserve the source text of its numbers. It is slower than `parse_json`."""
    parse_json(text)  # for validation
    return json.loads(text, parse_int=UnquotedScalar, parse_float=UnquotedScalar)


class LineIndex:
    """Maps key paths to line numbers. It parses `text` again, so create it only to report a diagnostic."""

    def __init__(self, text: str) -> None:
        self._lines: dict[Keys, int] = {}
        if text.lstrip()[:1] in "[{":
            text = _JSON_ONLY_SYNTAX.sub(" ", text)
        with suppress(ParseError):
            YamlParser(text, self._lines).parse_documents()

    def get_line(self, keys: Keys) -> int | None:
        """Return the line of the value, or of its nearest ancestor. `keys` starts with the document's index."""
        keys = tuple(normalize_key(key) if isinstance(key, str) else key for key in keys)
        return next((self._lines[keys[:end]] for end in range(len(keys), 0, -1) if keys[:end] in self._lines), None)


def _build_unique_mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ParseError("A key is given twice in one object. Keep one.")
    return mapping


class YamlParser:
    """Builds values from YAML events. Given `lines`, it also records there the line of each value."""

    def __init__(self, text: str, lines: dict[Keys, int] | None = None) -> None:
        self._text, self._lines = text, lines
        self._events: Iterator[Any] = yaml.parse(text, yaml.CSafeLoader)
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._expanded_size = self._aliased_size = 0

    def parse_documents(self) -> list[Any]:
        values: list[Any] = []
        try:
            for event in self._events:
                if isinstance(event, yaml.DocumentStartEvent):
                    values.append(self._parse_value(next(self._events), (len(values),)))
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark if "quoted" in (error.context or "") else error.problem_mark
            cause = ", ".join(filter(None, (error.context, error.problem)))
            advice = "Indent with spaces, and quote text that has ': ' or starts with a sign."
            if mark and "\xa0" in "".join(self._text.split("\n")[max(mark.line - 1, 0) : mark.line + 1]):
                advice = "This line or the one above has a no-break space, as text from a web page does. Retype it."
            raise ParseError(f"This is not valid YAML: {cause}. {advice}", mark.line + 1 if mark else None) from None
        except yaml.reader.ReaderError as error:
            line = self._text.encode().count(b"\n", 0, error.position) + 1
            raise ParseError(f"This is not valid YAML: {error.reason}.", line) from None
        return values

    def _parse_value(self, event: Any, keys: Keys) -> Any:
        if self._lines is not None:
            self._lines.setdefault(keys, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._resolve_alias(event)
        if event.tag and event.tag.rpartition(":")[2] not in ("str", "int", "float", "bool", "map", "seq", "!"):
            raise _build_parse_error(event, f"The tag '{event.tag}' is not supported. If this is text, quote it.")
        if len(keys) > MAX_DEPTH:
            raise _build_parse_error(event, TOO_DEEP)
        before = self._expanded_size
        self._expanded_size += 16
        if isinstance(event, yaml.ScalarEvent):
            value = self._parse_scalar(event)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._parse_mapping(keys)
        else:
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._parse_value(item, (*keys, len(value))))
        if event.anchor:
            self._anchors[event.anchor] = value, self._expanded_size - before
        return value

    def _parse_scalar(self, event: Any) -> Any:
        self._expanded_size += len(event.value)
        if event.style or (event.tag or "").endswith(("str", "!")):
            return event.value
        if event.value in _NULLS:
            return None
        return UnquotedScalar(event.value) if LITERAL.fullmatch(event.value) else event.value

    def _parse_mapping(self, keys: Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not hasattr(event, "value"):
                raise _build_parse_error(event, "A key must be text. Quote a value that starts with '{{' or '['.")
            if (key := event.value) in mapping:
                message = f"The key '{key}' is given twice. Keep one, or put '---' between two documents."
                raise _build_parse_error(event, message)
            inner = (*keys, key if self._lines is None else normalize_key(key))
            if self._lines is not None:
                self._lines[inner] = event.start_mark.line + 1
            value = self._parse_value(next(self._events), inner)
            if key != "<<" or event.style:
                mapping[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _build_parse_error(event, "'<<' can merge only mappings.")
                inherited = source | inherited
        return inherited | mapping if inherited else mapping

    def _resolve_alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            message = f"There is no finished anchor '&{event.anchor}' above. If this is text, quote it."
            raise _build_parse_error(event, message)
        value, size = self._anchors[event.anchor]
        self._expanded_size += size
        self._aliased_size += size
        if self._aliased_size > MAX_ALIASED:
            raise _build_parse_error(event, f"Aliases expand to more than {MAX_ALIASED >> 20} MiB.")
        return value


def _build_parse_error(event: Any, message: str) -> ParseError:
    return ParseError(message, event.start_mark.line + 1)
