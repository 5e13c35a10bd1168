"""CSV in the format of Go's writer, which unlike Python's quotes leading whitespace and writes `1`, not `1.0`."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import select

from mockplatform.domain.runs import results, snapshots
from mockplatform.domain.storage.columns import encode_column_value
from mockplatform.domain.storage.models import Evaluator, Example, Run
from mockplatform.domain.storage.store import Store
from mockplatform.domain.types.file_records import File

RESULT_COLUMNS = (
    "example_id", "trial_index", "input_prompt", "expected_response", "agent_response", "duration_seconds",
    "error_message", "input_artifact", "expected_artifact",
)  # fmt: skip
EXAMPLE_COLUMNS = ("sequence_number", "prompt", "expected_response")
JSON_COLUMNS = ("input_data", "expected_path", "expected_facts")
"""Further columns of examples, whose cells hold JSON. Each is exported only if some example has a value."""

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_EVALUATOR_NAMES = select(Evaluator.id, Evaluator.name)
_VERDICTS = {True: "true", False: "false", None: ""}


def format_text_cell(text: str | None) -> str:
    """Return `text` as a cell: prefixed with an apostrophe if it is a spreadsheet formula, and quoted if required."""
    if not text:
        return ""
    if _FORMULA.match(text):
        text = "'" + text
    starts_with_space = text[0].isspace() and not "\x1c" <= text[0] <= "\x1f"
    if starts_with_space or "," in text or '"' in text or "\n" in text or "\r" in text or text == "\\.":
        return '"' + text.replace('"', '""') + '"'
    return text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that escapes a formula in `text`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def format_number_cell(value: float | None) -> str:
    """Format `value` as Go's `%g` does, with the shortest precision that round-trips."""
    if value is None:
        return ""
    if abs(value) < 1e6:
        return repr(value).removesuffix(".0")
    digits, _, exponent = f"{Decimal(repr(value)).normalize():e}".partition("e")
    return f"{digits}e+{int(exponent):02}"


def export_results_csv(store: Store, run: Run) -> bytes:
    names = ("example_id", "trial_index", "prompt", "expected_response", "response", "duration", "error_message")
    rows = results.read_columns(store, run.id, *names, "input_file", "expected_file", "scores")
    evaluators = snapshots.parse_evaluators(run.evaluator_snapshot)
    ids = [evaluator.id for evaluator in evaluators if results.has_score_from(store, run.id, evaluator.id)]
    evaluator_names = {row.id: row.name for row in store.execute(_EVALUATOR_NAMES)}
    score_headers = (f"{kind}_{evaluator_names.get(id, id)}" for kind in ("score", "passed") for id in ids)
    header = [*RESULT_COLUMNS, *map(format_text_cell, score_headers)]
    score_columns = {id: index for index, id in enumerate(ids, len(RESULT_COLUMNS))}
    empty_cells = [""] * 2 * len(ids)

    def format_row(row: Sequence[Any]) -> list[str]:
        example_id, trial_index, prompt, expected, response, duration, error, input_file, expected_file, scores = row
        line = [example_id, str(trial_index), *map(format_text_cell, (prompt, expected, response))]
        line += format_number_cell(duration), format_text_cell(error)
        line += _format_file_cell(input_file), _format_file_cell(expected_file), *empty_cells
        for score in scores:
            index = score_columns[score.evaluator_id]
            line[index], line[index + len(ids)] = format_number_cell(score.value), _VERDICTS[score.passed]
        return line

    return _encode_table(header, map(format_row, rows))


def export_examples_csv(examples: Sequence[Example]) -> bytes:
    json_columns = [name for name in JSON_COLUMNS if any(getattr(example, name) for example in examples)]

    def format_row(example: Example) -> list[str]:
        values = (getattr(example, name) for name in json_columns)
        as_json = (value if isinstance(value, str) else encode_column_value(value) for value in values)
        texts = (example.prompt, example.expected_response, *as_json)
        return [str(example.sequence_number), *map(format_text_cell, texts)]

    return _encode_table((*EXAMPLE_COLUMNS, *json_columns), map(format_row, examples))


def _format_file_cell(file: File | None) -> str:
    return format_text_cell(f"{file.filename}@{file.version}") if file else ""


def _encode_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    return b"\n".join([",".join(header).encode(), *(",".join(row).encode() for row in rows), b""])
