"""The platform's strict importer of examples. Seed files are read leniently instead."""

import re
from collections.abc import Callable, Iterable, Iterator

import msgspec

from mockplatform.api.bodies.datasets import parse_imported_example
from mockplatform.api.bodies.decoding import MAX_JSON_DEPTH, replace_invalid_unicode
from mockplatform.domain.errors import InvalidInputError, MalformedInputError
from mockplatform.domain.runs import exports
from mockplatform.domain.types.records import Json
from mockplatform.json_codec import decode_json
from mockplatform.seeds.reading.tabular import suggest_column
from mockplatform.validation.fields import normalize_key

MAX_ROWS = 100_000
"""A file with more rows is rejected. Below this limit, rows beyond the platform's 5,000 are dropped and counted."""
MAX_CELLS = 1_000_000

_COLUMNS = ("prompt", "expected_response")
# Go's reader, unlike Python's, rejects a quote inside an unquoted cell.
_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^",\n]*+))(,|\n+|\Z)')
_JSON_COLUMNS = {normalize_key(name): name for name in exports.JSON_COLUMNS}


def parse_json_examples(raw: bytes) -> list[Json]:
    raw = replace_invalid_unicode(raw.removeprefix(b"\xef\xbb\xbf")).encode()
    try:
        if not isinstance(rows := decode_json(raw, max_depth=MAX_JSON_DEPTH), list) or len(rows) > MAX_ROWS:
            raise InvalidInputError.from_field("file", f"must be a JSON array of at most {MAX_ROWS} objects")
        rows = msgspec.json.decode(raw, type=list[msgspec.Raw])
    except ValueError as error:
        raise InvalidInputError.from_field("file", f"is not valid JSON: {error}") from None
    return _parse_rows(rows, lambda row: parse_imported_example(bytes(row)))


def parse_csv_examples(raw: bytes) -> list[Json]:
    try:
        rows = _iter_csv_rows(raw.decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError:
        raise InvalidInputError.from_field("file", "is not UTF-8. Save it as CSV UTF-8") from None
    header = [name.strip() for name in next(rows, [])]
    _check_header(header)
    return _parse_rows(rows, lambda cells: _parse_csv_example(dict(zip(header, map(str.strip, cells), strict=False))))


def _parse_rows[Row](rows: Iterable[Row], parse_row: Callable[[Row], Json]) -> list[Json]:
    examples = []
    for row_number, row in enumerate(rows, 1):
        try:
            examples.append(parse_row(row))
        except (MalformedInputError, InvalidInputError) as error:
            raise InvalidInputError.from_field("file", f"has an error in row {row_number}. {error}") from None
    return examples


def _parse_csv_example(cells: dict[str, str]) -> Json:
    prompt, expected = (exports.unescape_formula(cells.get(name, "")) for name in _COLUMNS)
    members = ",".join(_format_json_member(name, cells[name]) for name in exports.JSON_COLUMNS if cells.get(name))
    columns = parse_imported_example(f"{{{members}}}".encode()) if members else dict.fromkeys(exports.JSON_COLUMNS)
    return columns | {"prompt": prompt, "expected_response": expected or None}


def _format_json_member(column: str, text: str) -> str:
    """Return a cell as a member of a JSON object. It is not re-encoded, to preserve its number literals."""
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except msgspec.DecodeError, RecursionError:
        raise InvalidInputError.from_field(column, "must be JSON") from None
    if text == "null" and column == "input_data":
        raise InvalidInputError.from_field("inputData", "must be a JSON object")
    return f'"{column}":{text}'


def _check_header(header: list[str]) -> None:
    if not header:
        raise InvalidInputError.from_field("file", "is empty")
    missing_columns = [name for name in _COLUMNS if name not in header]
    for name in header[:1000]:
        if missing_columns and len(header) == 1 and (separator := re.search(r"[;\t|\r]", name)):
            message = f"has {separator[0]!r} in its header, and the platform reads only commas and LF or CRLF"
            raise InvalidInputError.from_field("file", message)
        if "\r" in name:  # CR is not a line terminator, so this cell continues into the next row
            continue
        intended_column = _JSON_COLUMNS.get(normalize_key(name)) or suggest_column(normalize_key(name), missing_columns)
        if intended_column and intended_column not in header and name not in exports.EXAMPLE_COLUMNS:
            message = f"has the column '{name[:100]}', which the platform would ignore. Name it '{intended_column}'"
            raise InvalidInputError.from_field("file", message)
    if "prompt" in missing_columns and "input_data" not in header:
        raise InvalidInputError.from_field("file", "needs a header with the column 'prompt' on its first line")


def _iter_csv_rows(text: str) -> Iterator[list[str]]:
    """Yield each row's cells, starting with the header as row 0. Empty lines are skipped."""
    offset, row_number, cells = 0, 0, list[str]()
    for _ in range(MAX_CELLS):
        if offset == len(text) and not cells:
            return
        if not (cell := _CELL.match(text, offset)):
            location = f"row {row_number}" if row_number else "its header"
            raise InvalidInputError.from_field("file", f"has a stray or unclosed quote in {location}")
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        offset = cell.end()
        if cell[3] != ",":
            if cells != [""] or cell[1] is not None:
                yield cells
                row_number += 1
            cells = []
        if row_number > MAX_ROWS + 1:
            break
    raise InvalidInputError.from_field("file", f"has more than {MAX_ROWS} rows or {MAX_CELLS} cells")
