"""Filters for output differences that the case itself causes, and that are therefore not defects."""

import re
from collections import Counter
from dataclasses import replace

from mockplatform.domain.ids import UUID_PATTERN
from mockplatform.drill import cases
from mockplatform.drill.cases import CaseCategory
from mockplatform.drill.comparison import ExpectedOutput, OutputDiff, count_words
from mockplatform.drill.environment import CaseRun
from mockplatform.drill.outcomes import BINARY, ClientOutcome, Line

_FIELD_NAME = re.compile(r"\b(id|[a-z]+(Id|Name|Time|At|Count))\b")
_REQUEST = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE) ")
_UUID_OR_DIGEST = re.compile(
    rf"""
    (?P<uuid>{UUID_PATTERN.pattern})
  | (?<![\w.])(?:[0-9a-f]{{8,128}}|[0-9A-F]{{32,128}})(?!\w)                      # hexadecimal
  | (?<![\w+/])(?:[\w+/-]{{22}}==|[\w+/-]{{27}}=|[\w+/-]{{43}}=|[\w+/-]{{86}}==)   # MD5 or SHA in Base64
    """,
    re.VERBOSE,
)
_PAGING_MESSAGE = re.compile(r"page|batch|\bgot\b|\bGET\b|fetch|receiv|load", re.IGNORECASE)


def compute_filtered_diff(expected: ExpectedOutput, run: CaseRun, outcome: ClientOutcome) -> OutputDiff:
    """Return the diff between `outcome` and `expected`, without the differences that `run.case` causes."""
    diff = expected.compare(outcome)
    result_line = expected.last_line
    if run.case.category == CaseCategory.ENDING:
        return diff
    if run.case.category == CaseCategory.FAULT:
        return _ignore_recovery_output(diff, run, result_line)
    diff = diff._replace(duplicated=())  # a repeated request may print its response repeatedly
    if run.case.category != CaseCategory.PAGING or run.traffic.has_read_every_page():
        diff = _ignore_changed_digests(diff)
    if run.case.category == CaseCategory.SHAPE:
        diff = _ignore_raw_responses(diff, expected, outcome)
        return _ignore_reordered_lines(diff) if run.case == cases.SCORE_ORDER else diff
    if run.case.category == CaseCategory.SPEED:
        return diff.ignore_missing(lambda line: line.may_be_log_output and line != result_line)
    if run.traffic.has_read_every_page():
        return diff.ignore_missing(lambda line: _is_log_line(line, result_line))
    return diff.ignore_missing(lambda line: _is_log_line(line, result_line) and _PAGING_MESSAGE.search(line.text))


def _is_log_line(line: Line, result_line: Line | None) -> bool:
    return line.may_be_log_output and line != result_line and not line.is_record


def _ignore_recovery_output(diff: OutputDiff, run: CaseRun, result_line: Line | None) -> OutputDiff:
    """Ignore what recovery from a fault changes: numbered polls and requests, or the log of an applied write."""
    if run.case.fault.get("after"):
        added_ids = {id for line in diff.added for id in UUID_PATTERN.findall(line.text)}
        if result_line and added_ids.intersection(UUID_PATTERN.findall(result_line.text)):
            diff = diff.ignore_missing(lambda line: line == result_line)
    if run.case.fault.get("after") or any(exchange.faulted and exchange.is_poll for exchange in run.traffic.exchanges):
        return diff.ignore_missing(lambda line: _is_log_line(line, result_line))
    return diff.ignore_missing(lambda line: _is_log_line(line, result_line) and _REQUEST.search(line.text))


def _ignore_raw_responses(diff: OutputDiff, expected: ExpectedOutput, outcome: ClientOutcome) -> OutputDiff:
    """Ignore responses that the client prints verbatim, in any syntax, provided that no expected word is missing."""
    prints_responses = any(_FIELD_NAME.search(line.text) for line in diff.missing)
    if prints_responses and count_words(expected.lines) <= count_words(outcome.lines):
        return diff._replace(missing=())
    return diff


def _ignore_changed_digests(diff: OutputDiff) -> OutputDiff:
    """Ignore a line in which only a hash has changed, since the case changes the bytes of the responses."""

    def mask_digests(line: Line) -> str:
        masked = _UUID_OR_DIGEST.sub(lambda match: match["uuid"] or "{digest}", line.text)
        return line.key if line.text.startswith(BINARY) else replace(line, text=masked).key

    unmatched = Counter(map(mask_digests, diff.added))
    missing = []
    for line in diff.missing:
        unmatched[key := mask_digests(line)] -= 1
        if unmatched[key] < 0:
            missing.append(line)
    return diff._replace(missing=missing)


def _ignore_reordered_lines(diff: OutputDiff) -> OutputDiff:
    """Ignore a line whose words are only reordered, such as a line that lists a result's scores."""
    added = {frozenset(count_words([line]).items()) for line in diff.added}
    return diff.ignore_missing(lambda line: frozenset(count_words([line]).items()) in added)
