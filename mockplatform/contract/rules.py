"""Rules beyond the schemas: the consistency of one response, or of several responses about one finished run."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from mockplatform.client.http import HttpResponse
from mockplatform.contract.schemas import Node, Violation, format_value
from mockplatform.json_codec import decode_json

PAGING_RULE = "paging gives each row once"
# By rule name, the data that a server must have for the rule to be checked.
PRECONDITIONS = {
    "paging arithmetic": "a list",
    PAGING_RULE: "a finished run with two results",
    "one row for each trial": "a finished run with results",
    "status follows the rows": "a finished run with results",
    "blocked trials are unscored": "a blocked trial",
    "a workflow's failures follow their kind": "a workflow's run",
    "token breakdowns add up": "a workflow's run",
    "a run that ends early has no summary": "a run that was cancelled, timed out or lost its agent",
    "exports equal the results": "a finished run with results",
    "file versions": "a trial with a file",
    "bad requests are refused": "a list",
}

_FIELDS_BY_COLUMN = {
    "example_id": "exampleId",
    "trial_index": "trialIndex",
    "input_prompt": "inputPrompt",
    "expected_response": "expectedResponse",
    "agent_response": "agentResponse",
    "duration_seconds": "durationSeconds",
    "error_message": "errorMessage",
    "input_artifact": "inputArtifact",
    "expected_artifact": "expectedArtifact",
}


def check_equal(
    location: str, expected: object, actual: object, provenance: str, reason: str = ""
) -> Iterator[Violation]:
    if expected != actual:
        yield Violation(
            location,
            f"{format_value(expected)} ({reason})" if reason else format_value(expected),
            format_value(actual),
            provenance,
        )


def check_pagination(page: Node, query: Mapping[str, Any], provenance: str) -> Iterator[Violation]:
    """Check the envelope of `page` against itself and `query`. `provenance` is that of the paging parameters."""
    meta = page["meta"]["pagination"]
    for name in ("pageNumber", "pageSize"):
        if name in query:
            yield from check_equal(f"meta.pagination.{name}", query[name], meta[name], provenance, "as requested")
    number, size, count = meta["pageNumber"], meta["pageSize"], meta["count"]
    total = -(-count // size) if size else 0  # ceiling division
    reason = f"page {number} of {count} rows, {size} per page"
    yield from check_equal("meta.pagination.totalPages", total, meta["totalPages"], "source", reason)
    next_page = number + 1 if number < total else None
    yield from check_equal("meta.pagination.nextPage", next_page, meta["nextPage"], "source", reason)
    length = max(0, min(size, count - (number - 1) * size))
    yield from check_equal("data.length", length, len(page["data"]), "source", reason)


def check_unique_trials(rows: Sequence[Node], run_id: str, seen_trials: set[tuple[str, int]]) -> Iterator[Violation]:
    """Check that no trial of `rows` is in `seen_trials`, the trials of earlier pages, and add each trial to it."""
    for index, row in enumerate(rows):
        yield from check_equal(f"data[{index}].runId", run_id, row["runId"], "documented")
        trial = row["exampleId"], row["trialIndex"]
        if trial in seen_trials:
            yield Violation(
                f"data[{index}]", "each example and trial once", f"{format_value(trial)} again", "documented"
            )
        elif index and rows[index - 1]["exampleId"] == trial[0] and rows[index - 1]["trialIndex"] > trial[1]:
            yield Violation(f"data[{index}].trialIndex", "trials in ascending order", format_value(trial[1]), "source")
        seen_trials.add(trial)


def check_csv_export(
    body: bytes, rows: Mapping[int, Node], count: int, names: Mapping[str, list[str]]
) -> Iterator[Violation]:
    """Check `body` against `rows`, which are keyed by index. `names` has each evaluator's possible names, by id."""
    try:
        header, *records = csv.reader(io.StringIO(body.decode(), newline=""), strict=True)
    except (ValueError, csv.Error) as error:
        yield Violation("body", "UTF-8 CSV with a header", format_value(str(error)), "documented")
        return
    scored_names = [name.removeprefix("score_") for name in header if name.startswith("score_")]
    columns = [
        *_FIELDS_BY_COLUMN,
        *(f"score_{name}" for name in scored_names),
        *(f"passed_{name}" for name in scored_names),
    ]
    for number, (expected, actual) in enumerate(zip_longest(columns, header), 1):
        if expected != actual:
            yield from check_equal(f"header, column {number}", expected, actual, "documented")
            return
    yield from check_equal("number of rows", count, len(records), "documented", "as in the results")
    for index, row in rows.items():
        if index >= len(records):
            continue
        location = f"row {index + 1}"
        values = {column: row[field] for column, field in _FIELDS_BY_COLUMN.items()}
        for score in row["scores"]:
            candidate_names = [*names.get(score["evaluatorId"], []), score["evaluatorId"]]
            name = next((name for name in candidate_names if name in scored_names), candidate_names[0])
            values |= {f"score_{name}": score["score"], f"passed_{name}": score["passed"]}
        for column in sorted(values.keys() - set(header)):
            yield Violation("header", f"a column {format_value(column)}", "none", "documented")
        yield from check_equal(f"{location}, number of cells", len(header), len(records[index]), "documented")
        for column, cell in zip(header, records[index], strict=False):
            yield from _check_cell(f"{location}, {format_value(column)}", values.get(column), cell)


def _check_cell(location: str, value: Any, cell: str) -> Iterator[Violation]:
    match value:
        case None:
            text = ""
        case bool():
            text = str(value).lower()
        case int() | float():
            is_equal = re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", cell) and float(cell) == value
            text = cell if is_equal else str(value)
        case dict():
            text = f"{value['filename']}@{value['version']}"
        case _:
            text = value
    if cell == text and text.startswith(("=", "+", "-", "@")):
        yield from check_equal(location, f"'{text}", cell, "source", "escaped against formula injection")
    # The mock escapes more prefixes than the platform does, and both are valid.
    elif not (cell == f"'{text}" and re.match(r"'*[=+\-@\t\r]", text)):
        yield from check_equal(location, text, cell, "documented", "as in the results")


def check_json_export(response: HttpResponse, ids: Sequence[str], provenance: str) -> Iterator[Violation]:
    if response.status != 200:
        yield from check_equal("status", 200, response.status, provenance)
        return
    exported_ids = [row["id"] for row in decode_json(response.body)]
    for index, (expected, actual) in enumerate(zip_longest(ids, exported_ids)):
        yield from check_equal(f"[{index}].id", expected, actual, provenance, "as in the results")


def check_file_status(status: int, file: Node, example: Node, field: str, run: Node) -> Iterator[Violation]:
    """Check a download's `status` against the current `example`. A replacement may change only its timestamp."""
    current = example[field] or {}
    if any(current.get(key) != file[key] for key in ("filename", "version")):
        yield from check_equal("status", 404, status, "documented", "the example's file was replaced or removed")
        return
    updated_at = example.get("updatedAt") or example.get("updatedTime")
    started_at = run.get("startedAt") or run.get("createdTime")
    if updated_at and started_at and updated_at < started_at and (current.get("size") or 0) == (file.get("size") or 0):
        yield from check_equal("status", 200, status, "documented", "the example has not changed since the run")
