"""Reads a dataset's examples from a CSV, JSON or JSON Lines file."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain
from typing import Any

from mockplatform.domain import limits
from mockplatform.domain.runs import exports
from mockplatform.domain.types.records import Json
from mockplatform.seeds.diagnostics import ParseError
from mockplatform.seeds.format import codec
from mockplatform.seeds.reading import syntax
from mockplatform.validation.fields import TOO_DEEP, normalize_key

_PLAIN_COLUMNS = ("sequence_number", "prompt", "expected_response")
_JSON_COLUMNS = ("input_data", "expected_path", "expected_facts")
_KEYS = {normalize_key(column): codec.convert_to_camel_case(column) for column in _PLAIN_COLUMNS + _JSON_COLUMNS}
"""An example's key in a seed, by the normalized name of its column."""
_TEXT_COLUMNS = ("prompt", "expectedresponse")
"""The normalized names of the columns in which quoted white space is data."""
_ANSWER_WORDS = re.compile("expected|response|answer|truth")
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_FENCES = ("```", "~~~")
_FENCE_LINE = re.compile(r"^(?:```|~~~)\w*", re.MULTILINE)
_NON_SPACE = re.compile(r"\S")


@dataclass
class ExampleTable:
    examples: list[Json] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    """The line on which each example starts."""
    errors: list[ParseError] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    unused_columns: list[str] = field(default_factory=list)

    @property
    def warning(self) -> str | None:
        """The message for a file that has no examples, or whose expected responses may be in an unused column."""
        if not self.examples:
            return None if self.errors else "This file has no examples."
        if not self.unused_columns or any(map(_has_expected_response, self.examples)):
            return None
        return (
            f"No example has an expected response. Unused columns: {_format_names(self.unused_columns)}. "
            "Name the column of the answers 'expected_response', or remove the unused columns."
        )


def _has_expected_response(example: Json) -> bool:
    return any(normalize_key(key) == "expectedresponse" and value not in (None, "") for key, value in example.items())


def read_csv(text: str) -> ExampleTable:
    """Parse CSV. The separator is the one that gives the most known columns, and no row errors if possible."""
    lines = io.StringIO(text.rstrip("\x1a"), newline=None).readlines()
    headers = [header for separator in _SEPARATORS if (header := _find_header(lines, separator))]
    if not headers:
        first = next((line for line in lines[:_TITLE_LINES] if line.strip()), "")
        cells = max((_split_header(first, separator) for separator in _SEPARATORS), key=len)
        problem = f"No header with a 'prompt' column is within the first {_TITLE_LINES} lines."
        raise ParseError(f"{problem} {_format_naming_advice(cells)}", 1)
    best_rank = max(rank for rank, _, _ in headers)
    tables = (_parse_table(lines, start, separator) for rank, start, separator in headers if rank == best_rank)
    first_table = next(tables)
    return next((table for table in chain([first_table], tables) if not table.errors), first_table)


def read_json(text: str) -> ExampleTable:
    """Parse an array of objects, or JSON Lines. Keys are matched like CSV columns."""
    table = ExampleTable()
    rows = _parse_json_rows(_FENCE_LINE.sub("", text))
    keys = list(dict.fromkeys(key for _, row in rows for key in row))
    names = {normalize_key(key): key for key in keys}
    if rows and not names.keys() & {"prompt", "inputdata"}:
        advice = _format_naming_advice(keys)
        if len(rows) == 1 and not text.lstrip().startswith("["):
            advice += " An array of examples is expected: if this object contains it, save only that array."
        raise ParseError(f"No object has a 'prompt'. {advice}", 1)
    _validate_columns(table, list(names.values()), 1)
    for line, row in rows:
        table.examples.append({key: value for key, value in row.items() if normalize_key(key) in _KEYS})
        table.lines.append(line)
    return table


def _parse_json_rows(text: str) -> list[tuple[int | None, Json]]:
    rows: list[tuple[int | None, Any]] = []
    if text.lstrip().startswith("["):
        values = syntax.parse_json_verbatim(text)
        _check_count(len(values), None)
        lines = syntax.LineIndex(text)
        rows = [(lines.get_line((0, index)), value) for index, value in enumerate(values)]
    else:
        for line, value in _parse_json_sequence(io.StringIO(text, newline=None).read()):
            _check_count(len(rows) + 1, line)
            rows.append((line, value))
    for start, value in rows:
        if not isinstance(value, dict):
            raise ParseError('Each example must be an object, such as {"prompt": "When do you open?"}.', start)
    return rows


def _parse_json_sequence(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each of consecutive JSON values with its first line. A value may span lines, as `jq` writes it."""
    decoder = json.JSONDecoder(parse_int=str)
    line, start, end = 1, 0, 0
    while match := _NON_SPACE.search(text, end):
        line += text.count("\n", start, match.start())
        start = match.start()
        try:
            _, end = decoder.raw_decode(text, start)
            value = syntax.parse_json_verbatim(text[start:end])
        except json.JSONDecodeError as error:
            advice = "Give an array of objects, or one object on each line."
            raise ParseError(f"This is not valid JSON: {error.msg} (line {error.lineno}). {advice}", line) from None
        except RecursionError:
            raise ParseError(TOO_DEEP, line) from None
        except ParseError as error:
            raise ParseError(str(error), line + (error.line or 1) - 1) from None
        yield line, value


def _check_count(example_count: int, line: int | None) -> None:
    if example_count > limits.MAX_EXAMPLES:
        raise ParseError(f"A dataset holds at most {limits.MAX_EXAMPLES} examples.", line)


def _format_names(names: list[str]) -> str:
    return ", ".join(f"'{name.strip()[:40]}'" for name in names[:10]) or "nothing"


def _format_naming_advice(names: list[str]) -> str:
    return f"Found {_format_names(names)}. Name the question 'prompt', and the answer 'expected_response'."


def _find_header(lines: list[str], separator: str) -> tuple[tuple[int, bool], int, str] | None:
    """Return the best header's rank, line index and separator. The rank is by known columns, then by being split."""
    headers = []
    for start, line in enumerate(lines[:_TITLE_LINES]):
        names = [normalize_key(cell) for cell in _split_header(line, separator)]
        if "prompt" in names or "inputdata" in names:
            headers.append(((len(_KEYS.keys() & names), len(names) > 1), start, separator))
    return max(headers, key=lambda header: header[0], default=None)


def _split_header(line: str, separator: str) -> list[str]:
    """Split a candidate header. Invalid quoting is tolerated, since the line may be a title."""
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])


def _iter_rows(lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's first line number and cells, without the padding outside quotes.

    `csv` is not used: its limit on a cell's size is process-wide, and it does not report which cells were quoted.
    """
    ends = rf"\n{separator}"
    pattern = re.compile(rf' *+(?:"((?:[^"]++|"")*+)"[^\S{ends}]*+|(?!")([^{ends}]*+))([{ends}])')
    text = "".join(lines[start:]).removesuffix("\n") + "\n"
    line, row_offset, offset, cells = start + 1, 0, 0, []
    while match := pattern.match(text, offset):
        quoted, unquoted, terminator = match.groups()
        cells.append(unquoted.rstrip() if quoted is None else quoted.replace('""', '"'))
        offset = match.end()
        if terminator == "\n":
            yield line, cells
            line, row_offset, cells = line + text.count("\n", row_offset, offset), offset, []
    if offset < len(text):
        advice = 'Quote the whole cell, and double each quote inside it: "say ""hi""".'
        raise ParseError(f"A quoted cell is not closed, or has text after its closing quote. {advice}", line)


def _parse_table(lines: list[str], start: int, separator: str) -> ExampleTable:
    table = ExampleTable()
    rows = _iter_rows(lines, start, separator)
    try:
        _, header = next(rows)
        names = _validate_columns(table, header, start + 1)
        for line, cells in rows:
            if _is_closing_fence(cells):
                if any(title_line.lstrip().startswith(_FENCES) for title_line in lines[:start]):
                    if "".join(lines[line:]).strip():
                        table.skipped.append(f"the text after the Markdown fence on line {line}")
                    break
                table.skipped.append(f"line {line}, a Markdown fence")
            elif any(map(str.strip, cells)) and cells != header:
                _add_row(table, names, cells, line)
            _check_count(len(table.examples) + len(table.errors), line)
    except ParseError as problem:
        table.errors.append(problem)
    return table


def _is_closing_fence(cells: list[str]) -> bool:
    return not any(cells[1:]) and cells[0].startswith(_FENCES) and not cells[0].strip("`~")


def _validate_columns(table: ExampleTable, header: list[str], line: int) -> list[str]:
    names = [normalize_key(cell) for cell in header]
    missing_columns = [column for column in _PLAIN_COLUMNS if normalize_key(column) not in names]
    for cell, name in zip(header, names, strict=True):
        if name in _KEYS and names.count(name) > 1:
            raise ParseError(f"The column '{cell}' is there twice. Keep one.", line)
        if not name or name in _KEYS:
            continue
        table.unused_columns.append(cell)
        if close_names := get_close_matches(name[:100], _JSON_COLUMNS, n=1, cutoff=0.85):
            table.skipped.append(f"the column '{cell}'. Did you mean '{close_names[0]}'?")
        elif suggestion := suggest_column(name, missing_columns):
            raise ParseError(f"The column '{cell}' would be ignored. Did you mean '{suggestion}'?", line)
        else:
            table.skipped.append(f"the column '{cell}'")
    return names


def suggest_column(name: str, missing_columns: list[str]) -> str | None:
    """Return the missing column of which the normalized `name` is probably a misspelling or a synonym."""
    candidates = {normalize_key(column): column for column in (*missing_columns, *_JSON_COLUMNS)}
    nearest = get_close_matches(name[:100], candidates, n=1, cutoff=0.6)
    if not (nearest and name == nearest[0]) and "expected_response" in missing_columns and _ANSWER_WORDS.search(name):
        return "expected_response"
    return next((candidates[match] for match in nearest if candidates[match] in missing_columns), None)


def _add_row(table: ExampleTable, names: list[str], cells: list[str], line: int) -> None:
    named_cells = zip(names, cells, strict=False)
    values = {name: value for name, cell in named_cells if (value := cell if name in _TEXT_COLUMNS else cell.strip())}
    if any(map(str.strip, cells[len(names) :])) or "" in values:
        message = "This row has a cell that no header names. Quote a cell that holds the separator, or name the column."
        table.errors.append(ParseError(message, line))
    else:
        example = {key: exports.unescape_formula(values[name]) for name, key in _KEYS.items() if name in values}
        for key in ("expectedPath", "expectedFacts"):
            if example.get(key) == "null":
                del example[key]
        table.examples.append(example)
        table.lines.append(line)
