"""A client's output in one case, normalized into lines that can be compared between cases."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from mockplatform.domain.ids import UUID_PATTERN
from mockplatform.drill.reshaping import UNKNOWN_FIELD_NAME
from mockplatform.json_codec import decode_json, encode_json
from mockplatform.sandbox.sandboxes import REQUEST_ID_PREFIX

MAX_OUTPUT_BYTES = 16 << 20
MAX_FILES = 10_000
MAX_ITEMS = 100_000
"""The maximum item count of one list or iterator in a function's return value."""
STDOUT = "stdout"
RETURNED = "the return value"
BINARY = "binary content with the checksum "

_LINE_OR_INDENTED_JSON = re.compile(r"^[{\[]\r?\n(?:[ \t].*\n)*+[}\]]\r?$|[^\r\n]+", re.MULTILINE)
_TABLE_ROW = re.compile(rf"\t|,\S.*,\S|^{UUID_PATTERN.pattern}")
_LOG_LEVEL = re.compile(r"\b(DEBUG|INFO|WARN|WARNING)\b")
_LOG_KEYS = frozenset(("level", "event", "msg", "message"))
_METRIC = r"(?:retr(?:y|ies|ied)|attempts?|tries|requests?|poll(?:s|ed)?|calls?|pages?|bytes|elapsed|duration|took)"
_VOLATILE_TEXT = re.compile(
    rf"""
    (?:[a-z]{{3}},?\ (?:[a-z]{{3}}\ +\d+|\d+\ [a-z]{{3}}\ \d{{4}})\ )?          # a date in words, before
        \d\d?:\d\d:\d\d(?:[.,]\d+)?(?:\ (?-i:[A-Z]{{2,4}})(?:\ \d{{4}})\b)?       # a time of day
  | \d{{4}}-\d\d-\d\d[T\ _]\d\d[-:]?\d\d(?:[-:]?\d\d)?(?:[.,]\d+)?Z? | \b20\d{{6}}[-_T]?\d{{6}}
  | \b[12]\d{{9}}(?:\d{{3}}){{0,3}}\b(?:\.\d+)?                                  # seconds since 1970, or finer
  | \b\d[\d.,]{{0,20}}\ ?(?:m?s|secs?|seconds?|[km]i?b|(?:api\ |http\ )?{_METRIC})\b   # 1.2 s, 3 retries
  | {_METRIC}\w{{0,12}}["']?\ ?[:=]?\ ?\d[\d.]*                                  # retries: 3
  | {REQUEST_ID_PREFIX}\w+ | \ at\ 0x\w+
  | \.+(?!\d)                                                                    # dots that show progress
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""Matches text that varies between correct runs: times, durations, counts of retries and the like."""
_LONG_FRACTION = re.compile(r"\b\d{1,20}\.\d{10,}")


@dataclass(frozen=True)
class Line:
    """A line of text, or one field or item of a JSON document."""

    stream: str
    """Stdout, the return value or the name of a file."""
    text: str
    is_record: bool = False
    """Whether the line is data, which must not appear twice. A message may repeat."""

    @cached_property
    def key(self) -> str:
        """The comparison key: `text` without its volatile parts, or an empty string if nothing else remains.

        Long fractions are rounded, since a sum's last digits depend on the order of its terms.
        """
        rounded = _LONG_FRACTION.sub(lambda match: str(round(float(match[0]), 9)), self.text)
        key = " ".join(_VOLATILE_TEXT.sub(" ", rounded).split())
        return key if any(char.isalnum() for char in key) else ""

    @property
    def may_be_log_output(self) -> bool:
        """Whether the line is in stdout or a log file, where a client reports its progress."""
        return self.stream == STDOUT or self.stream.endswith(".log")


@dataclass(frozen=True)
class ClientOutcome:
    termination: str
    """How the client ended, such as `exited with 0`, `returned` or `raised KeyError`."""
    succeeded: bool
    texts: Mapping[str, str]
    """`contents` as text, with the mock's URL and the output directory replaced by placeholders."""
    error_output: str = field(default="", compare=False)
    """The end of stderr, or the exception's message."""
    crash: str | None = field(default=None, compare=False)
    """The line that describes the client's crash, or None if it ended deliberately."""
    files: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """The unmodified files in the output directory, by a name such as `{out}/rows.csv`."""
    contents: Mapping[str, bytes] = field(default_factory=dict, compare=False)
    """The bytes of stdout and of `files`, with archives and databases replaced by their members and tables."""
    escaped_files: Sequence[str] = field(default=(), compare=False)
    """The files that the client wrote above the output directory, by a name such as `{out}/../rows.csv`."""

    @property
    def uncompared_outputs(self) -> list[str]:
        """The streams that could not be read as data, so that only their checksums are known."""
        return [stream for stream, text in self.texts.items() if text.startswith(BINARY)]

    @cached_property
    def lines(self) -> list[Line]:
        return [line for stream, text in self.texts.items() for line in _split_lines(stream, text) if line.key]


def replace_url(text: str, url: str) -> str:
    return text.replace(url, "{url}").replace(url.removeprefix("http://"), "{url}")


def _split_lines(stream: str, text: str) -> Iterator[Line]:
    """Split `text` into lines. A JSON document is flattened; an object among other lines only if it is a response."""
    if document := _parse_json(text):
        yield from _flatten_json(stream, "", document)
        return
    for match in _LINE_OR_INDENTED_JSON.finditer(text):
        value = _parse_json(match[0])
        if value in ([], {}):
            yield Line(stream, "(empty)")
        elif isinstance(value, list) or _is_response_body(value):
            yield from _flatten_json(stream, "", value)
        elif isinstance(value, dict):
            yield Line(stream, _encode_canonical_json(value), is_record="id" in value and _LOG_KEYS.isdisjoint(value))
        else:
            yield from (Line(stream, line, _is_table_row(line)) for line in match[0].splitlines())


def _flatten_json(stream: str, label: str, value: Any) -> Iterator[Line]:
    if _is_response_body(value):  # pagination and repeated requests must not affect the comparison
        items = value["data"] if isinstance(value["data"], list) else [value["data"]]
        yield from (Line(stream, _encode_canonical_json(item)) for item in items)
    elif isinstance(value, dict):
        for key, item in _list_compared_fields(value):
            yield from _flatten_json(stream, f"{label}{key}: ", item)
    elif isinstance(value, list):
        for item in value:
            if _is_response_body(item):
                yield from _flatten_json(stream, label, item)
            else:
                is_record = not isinstance(item, str) or _is_table_row(item)
                yield Line(stream, label + _encode_canonical_json(item), is_record)
    else:
        yield Line(stream, label + _encode_canonical_json(value))


def _parse_json(text: str) -> Any:
    """Return the JSON object or list in the text, or None if the text is not one."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        return decode_json(text)
    except ValueError:
        return None


def _is_table_row(text: str) -> bool:
    return bool(_TABLE_ROW.search(text)) and not _LOG_LEVEL.search(text)


def _is_response_body(value: Any) -> bool:
    return isinstance(value, dict) and "data" in value and value.keys() <= {"data", "meta", UNKNOWN_FIELD_NAME}


def _list_compared_fields(value: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(key, item) for key, item in value.items() if key not in (UNKNOWN_FIELD_NAME, "pagination")]


def _encode_canonical_json(value: Any) -> str:
    """Return the value as JSON with its keys and items sorted."""
    if isinstance(value, dict):
        fields = [f'"{key}": {_encode_canonical_json(item)}' for key, item in _list_compared_fields(value)]
        return "{" + ", ".join(sorted(fields)) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(sorted(map(_encode_canonical_json, value))) + "]"
    return encode_json(value).decode()
