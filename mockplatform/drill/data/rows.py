"""The data cases that check whether a client reads every row of a run and preserves its values."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from io import StringIO
from urllib.parse import parse_qsl, urlsplit

from mockplatform.api.request import DEFAULT_PAGE_SIZE
from mockplatform.domain.limits import MAX_PAGE_SIZE
from mockplatform.domain.types.records import Json
from mockplatform.drill.data.context import DataCase, DataContext, DataFinding, Invocation, NotApplicableError
from mockplatform.drill.data.figures import count_numbers, find_pass_rate_lines
from mockplatform.drill.data.trials import (
    CONTROL_SIZE,
    RESPONSE_MARKER,
    TRIALS_PER_EXAMPLE,
    build_control_trials,
    build_response_marker,
    change_trials,
)
from mockplatform.drill.outcomes import RETURNED, STDOUT
from mockplatform.drill.traffic import RESULT_READS, Exchange
from mockplatform.json_codec import decode_json

_ROW_COUNT = 210
_FAILED_COUNT = 108
_SPECIAL_TEXT = '={marker} café, "yes", "no"; a\\b\r\nsecond line, 日本語'
_PLAIN_TEXT = "xx{marker} cafe and yes and no and a second line of text"
_MOJIBAKE = re.compile(r"caf(Ã|√©|├|\ufffd|\\u00c3|\\ufffd)", re.IGNORECASE)


def _extract_response_markers(invocation: Invocation) -> set[str]:
    return {marker for text in invocation.outcome.texts.values() for marker in RESPONSE_MARKER.findall(text)}


def _has_row_count(context: DataContext, invocation: Invocation, row_count: int) -> bool:
    """Return whether the output has `row_count`, or the number of scores in that many rows."""
    return not count_numbers(invocation).keys().isdisjoint({row_count, row_count * context.target.evaluator_count})


def _count_perfect_rates(invocation: Invocation) -> int:
    return len(find_pass_rate_lines(invocation, Fraction(1)))


def _require_result_reads(context: DataContext) -> None:
    if not any(exchange.operation in RESULT_READS for exchange in context.control.exchanges):
        raise NotApplicableError("the client reads no results")


def _get_incomplete_reads(invocation: Invocation) -> dict[str, Exchange]:
    """Return the request for the highest page of each result list whose next page was never requested, by path."""
    last_reads: dict[str, Exchange] = {}
    reads = (exchange for exchange in invocation.exchanges if exchange.operation in RESULT_READS and exchange.succeeded)
    for read in sorted(reads, key=lambda read: (read.next_page is None, _count_rows_read(read))):
        if not (read.during_run and read.next_page is None):
            last_reads[urlsplit(read.target).path] = read
    return {path: read for path, read in last_reads.items() if read.next_page}


def _get_page_size(read: Exchange) -> int | None:
    size = dict(parse_qsl(urlsplit(read.target).query)).get("pageSize", "")
    return int(size) if size.isdecimal() else None


def _count_rows_read(read: Exchange, default_page_size: int = 1) -> int:
    return ((read.next_page or 1) - 1) * (_get_page_size(read) or default_page_size)


def _check_many_pages(context: DataContext) -> DataFinding | None:
    _require_result_reads(context)
    trials = build_control_trials(_ROW_COUNT)
    failures_last = context.run(change_trials(trials, range(_ROW_COUNT - _FAILED_COUNT, _ROW_COUNT), score=0))
    incomplete_reads = _get_incomplete_reads(failures_last)
    paths = sorted(incomplete_reads.keys() - _get_incomplete_reads(context.control).keys())
    if not paths or any(exchange.operation == "exportRun" for exchange in failures_last.exchanges):
        return None
    read = incomplete_reads[paths[0]]
    failures_first = context.run(change_trials(trials, range(_FAILED_COUNT), score=0))
    if not (symptom := _describe_partial_result(context, read, failures_last, failures_first)):
        return None
    return DataFinding(
        "It does not read every page of results",
        f"A run with {_ROW_COUNT} results, of which the last {_FAILED_COUNT} fail.",
        f"It uses all {_ROW_COUNT} results.",
        f"It never requested page {read.next_page} of {read.operation}, and {symptom}.",
        "Request each page until meta.pagination.nextPage is null.",
        failures_last.data,
    )


def _describe_partial_result(
    context: DataContext, read: Exchange, failures_last: Invocation, failures_first: Invocation
) -> str | None:
    """Describe how the outcome depends only on the pages up to `read`, or return None if it does not."""
    if context.is_gate and context.has_passed(failures_last) and not context.has_passed(failures_first):
        return "it passed, although it fails when the same failures come first"
    is_preview = read.next_page == 2 and _get_page_size(read) not in (None, MAX_PAGE_SIZE)
    if is_preview:
        return None
    row_count = _count_rows_read(read, context.invoker.runner.start.settings.page_size or DEFAULT_PAGE_SIZE)
    for large, small in ((failures_last, context.control), (failures_first, context.all_failed)):
        if _has_output_ending_at(large, min(row_count, _ROW_COUNT)) and _has_output_ending_at(small, CONTROL_SIZE):
            return f"its output ends with result {row_count}"
    if _has_row_count(context, failures_last, _ROW_COUNT):
        return None
    if (
        _has_row_count(context, context.control, CONTROL_SIZE)
        and not _has_row_count(context, context.control, row_count)
        and count_numbers(failures_last)[CONTROL_SIZE] < count_numbers(context.control)[CONTROL_SIZE]
        and _has_row_count(context, failures_last, row_count)
    ):
        return f"it counted {row_count} results"
    perfect_count = _count_perfect_rates(context.control)
    if _count_perfect_rates(failures_last) == perfect_count > _count_perfect_rates(context.all_failed):
        has_rows = bool(_extract_response_markers(failures_last))
        if not has_rows and _count_perfect_rates(failures_first) < perfect_count:
            return "it reported a pass rate of 100%"
    return None


def _has_output_ending_at(invocation: Invocation, row_count: int) -> bool:
    """Return whether the last response in the output is among the last three of the first `row_count` rows."""
    last_markers = map(build_response_marker, range(max(row_count - TRIALS_PER_EXAMPLE, 0), row_count))
    return max(_extract_response_markers(invocation), default="") in last_markers


def _check_trial_index(context: DataContext) -> DataFinding | None:
    control = context.run(context.control.data)
    if not (markers := _extract_response_markers(control)):
        raise NotApplicableError("the client outputs no responses")
    if markers != {build_response_marker(index) for index in range(CONTROL_SIZE) if index % TRIALS_PER_EXAMPLE}:
        return None
    return DataFinding(
        "It drops the trials with index 0",
        "A run with three trials of each example, whose trialIndex is 0, 1 and 2.",
        f"Its output has all {CONTROL_SIZE} responses.",
        "Its output has every response with index 1 or 2, and none with index 0.",
        "trialIndex starts at 0. Do not test it for truth, and do not count from 1.",
        control.data,
    )


def _build_text_trials(template: str) -> list[Json]:
    responses = (template.format(marker=build_response_marker(index)) for index in range(CONTROL_SIZE))
    return [trial | {"response": text} for trial, text in zip(build_control_trials(), responses, strict=True)]


def _check_special_text(context: DataContext) -> DataFinding | None:
    _require_result_reads(context)
    special = context.run(_build_text_trials(_SPECIAL_TEXT))
    if special.outcome.crash or not (differences := dict(_find_text_differences(context, special))):
        return None
    # A difference that longer plain text also causes is not due to the special characters.
    plain_differences = dict(_find_text_differences(context, context.run(_build_text_trials(_PLAIN_TEXT))))
    if not (behaviours := [text for key, text in differences.items() if key not in plain_differences]):
        return None
    return DataFinding(
        "It mishandles special characters in a response",
        "Responses that start with = and have commas, quotes, a CRLF and non-ASCII characters.",
        "It has the same result as for plain text, and its output stays well-formed.",
        behaviours[0],
        "Decode responses as UTF-8, and read and write CSV and JSON with a library.",
        special.data,
    )


def _find_text_differences(context: DataContext, invocation: Invocation) -> Iterator[tuple[str, str]]:
    """Yield a key and a description for each way in which the outcome is not like the control's."""
    control, outcome = context.control, invocation.outcome
    if outcome.termination != control.outcome.termination:
        yield "termination", f"It {outcome.termination}, but for plain text it {control.outcome.termination}."
    if context.has_passed(control) and not context.has_passed(invocation):
        yield "verdict", "It failed the run, but it passes the same scores with plain text."
    for stream, control_text in control.outcome.texts.items():
        is_table = stream in outcome.texts and RESPONSE_MARKER.search(control_text)
        if is_table and (problem := _describe_format_change(stream, control_text, outcome.texts[stream])):
            yield f"format {stream}", problem
    for stream, text in outcome.texts.items():
        if match := _MOJIBAKE.search(text):
            yield "encoding", f"In {stream}, café became {text[match.start() :].split()[0][:20].rstrip(',')}."
    if lost_markers := _extract_response_markers(control) - _extract_response_markers(invocation):
        yield "responses", f"Its output lacks {len(lost_markers)} responses that it has for plain text."
    for label, count in (("results", CONTROL_SIZE), ("scores", CONTROL_SIZE * context.target.evaluator_count)):
        if count in count_numbers(control) and count not in count_numbers(invocation):
            yield label, f"Its output no longer has the number of {label}, {count}."
    if _count_perfect_rates(control) and not _count_perfect_rates(invocation):
        yield "rate", "Its output no longer has the pass rate that it has for plain text."


def _describe_format_change(stream: str, control_text: str, text: str) -> str | None:
    """Describe how `text` breaks the JSON, JSON Lines or CSV structure that `control_text` has."""
    if _is_json(control_text):
        return None if _is_json(text) else f"{stream} is no longer valid JSON."
    control_lines, lines = control_text.split("\n"), text.split("\n")
    if all(map(_is_json, filter(RESPONSE_MARKER.search, control_lines))):
        if not all(map(_is_json, filter(RESPONSE_MARKER.search, lines))):
            return f"{stream} has lines that are not valid JSON."
        expected_count, count = sum(map(_is_json, control_lines)), sum(map(_is_json, lines))
        is_data_file = stream.endswith((".jsonl", ".ndjson"))
        has_other_count = is_data_file and count != expected_count
        return f"{stream} has {count} records instead of {expected_count}." if has_other_count else None
    if not (delimiter := _detect_delimiter(stream, control_text)):
        return None
    if any(
        _get_csv_shape(control_text, delimiter, escape_character) == _get_csv_shape(text, delimiter, escape_character)
        for escape_character in (None, "\\")
    ):
        return None
    expected_shape, shape = _get_csv_shape(control_text, delimiter), _get_csv_shape(text, delimiter)
    if len(shape) != len(expected_shape):
        return f"As CSV, {stream} has {len(shape)} records instead of {len(expected_shape)}."
    return f"As CSV, {stream} has records with a different number of columns."


def _is_json(text: str) -> bool:
    try:
        return isinstance(decode_json(text), dict | list)
    except ValueError:
        return False


def _detect_delimiter(stream: str, text: str) -> str | None:
    """Return the delimiter if `text` is a CSV file, or has at least three unpadded columns in every line."""
    is_csv_file = stream.lower().endswith(".csv")
    if not is_csv_file and stream not in (STDOUT, RETURNED):
        return None
    # The rows of other runs may be malformed already, so only the control's rows of a file are examined.
    table = "\n".join(filter(RESPONSE_MARKER.search, text.split("\n"))) if is_csv_file else text
    for delimiter in ",;":
        shape = _get_csv_shape(table, delimiter)
        is_tabular = len(set(shape)) == 1 and (shape[0] >= 2 if is_csv_file else shape[0] >= 3 and len(shape) > 1)
        if is_tabular and (is_csv_file or not re.search(rf"{delimiter} |^[{{\[]", text)):
            return delimiter
    return None


def _get_csv_shape(text: str, delimiter: str, escape_character: str | None = None) -> list[int]:
    """Return the sorted column counts of the records, or an empty list if `text` cannot be parsed."""
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, escapechar=escape_character)
    try:
        return sorted(len(record) for record in reader if record)
    except csv.Error:
        return []


def _check_fractional_scores(context: DataContext) -> DataFinding | None:
    def run_with_score(score: float) -> Invocation:
        trials = change_trials(build_control_trials(), range(CONTROL_SIZE), score={"score": score, "passed": True})
        return context.run(trials)

    _require_result_reads(context)
    fractional = run_with_score(0.75)
    control_numbers, numbers = count_numbers(context.control), count_numbers(fractional)
    if min(control_numbers[1] - numbers[1], numbers[0] - control_numbers[0]) < CONTROL_SIZE:
        return None
    # A stored score distinguishes 0.75 from 0, and a threshold or rounding distinguishes 0.99 from 0.
    for score in (0, 0.99):
        if abs(count_numbers(run_with_score(score))[0] - numbers[0]) >= CONTROL_SIZE:
            return None
    return DataFinding(
        "It truncates scores to integers",
        "A run in which every score is 0.75 and passes.",
        "Its output has the score 0.75.",
        "Its output has 0 for each score, as it does when the scores are 0.",
        "Store a score as a floating-point number.",
        fractional.data,
    )


ROW_CASES = (
    DataCase("many-pages", f"The run has {_ROW_COUNT} results, and the last {_FAILED_COUNT} fail.", _check_many_pages),
    DataCase("trial-index", "Each example has the trials 0, 1 and 2.", _check_trial_index),
    DataCase("special-text", "Responses have commas, quotes, line breaks and non-ASCII text.", _check_special_text),
    DataCase("fractional-scores", "Every score is 0.75.", _check_fractional_scores),
)
