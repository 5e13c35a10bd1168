"""A drill's report as text, as JSON and as JUnit XML."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from textwrap import wrap
from typing import Any

import click

from mockplatform.drill.cases import CaseCategory
from mockplatform.drill.comparison import OutputDiff
from mockplatform.drill.findings import CaseStatus, CaseVerdict, DefectKind, DrillFinding, DrillReport
from mockplatform.drill.outcomes import Line
from mockplatform.errors import escape_control_characters, pluralize
from mockplatform.masking import mask_secrets
from mockplatform.output.junit import JUnitCase, JUnitOutcome, render_junit

CASE_OPTION = "--case {}"
CASE_ARGUMENT = 'mock_platform.drill(..., case="{}")'
_WIDTH = 88
_INDENT = " " * 12
_SHOWN_LINES = 3
_SHOWN_NOTES = 10
_SHOWN_IDS = 2
_CONTEXT_CHARS = 30
_MAX_MASKED_CHARS = 4000  # far more than is shown, so that a credential is masked whole before the line is cut
_BY_CASE = {
    "page-size": (
        "It does not read every page of a list",
        "Follow meta.pagination.nextPage until it is null. Any list may be paginated, and in v2 all are.",
    ),
    "unknown-field": ("It fails when a response has a new field", "Read fields by name, and ignore unknown ones."),
    "key-order": ("It depends on the order of keys", "Parse the JSON, and read every field by name."),
    "score-order": ("It depends on the order of scores", "Select a score by its evaluatorId, never by its index."),
}
_BY_KIND = {
    DefectKind.WRONG_ANSWER: (
        "It reports success with a wrong answer when {operations} fails",
        "Check the status of every response and propagate errors: retry, or fail with an exit code or an exception.",
    ),
    DefectKind.REFERENCE_MISMATCH: (
        "Its outcome differs from the reference's",
        "Lines with - come only from the reference, and lines with + only from the client. Correct the client, or "
        "exclude an intended difference with --ignore.",
    ),
    DefectKind.CHANGED_OUTCOME: (
        "Its result depends on how long the run takes",
        "Poll until the status is neither pending nor running. Limit polling by a deadline, not by a poll count.",
    ),
    DefectKind.IGNORED_ENDING: (
        "It treats a failed or cancelled run as completed",
        "Check the run's final status before you use its results. A run that timed out or lost its agent is "
        "completed_with_warnings, and has an errorMessage.",
    ),
    DefectKind.DOUBLE_WRITE: (
        "It makes {operations} take effect twice",
        "A write that got no response, or a 504, may have taken effect. Check for that before you retry, or fail.",
    ),
    DefectKind.EARLY_RETRY: ("It retries {operations} before Retry-After", "After a 429, wait Retry-After seconds."),
    DefectKind.ENDLESS_RETRY: ("It keeps retrying {operations}", "Limit retries, and back off. Do not retry a 401."),
    DefectKind.ENDLESS_POLLING: (
        "It keeps polling a run that has ended",
        "Stop at any status but pending and running: a run may end as completed_with_warnings, failed or cancelled.",
    ),
    DefectKind.ENDLESS_OUTPUT: ("It writes unbounded output", "Look for a loop that does not exit on an error."),
    DefectKind.NO_TIMEOUT: (
        "It waits for a response for longer than the drill's timeout",
        "Set a timeout on every request. If it has one, set the drill's --timeout higher.",
    ),
    DefectKind.HANG: ("It never ends", "Look for a loop or a wait whose exit condition this case never meets."),
}
_TRUNCATED_RESPONSE = (
    "It treats a truncated response to {operations} as complete",
    "A response can be truncated after its 200. Propagate the error from reading the body, and discard the body.",
)
_DUPLICATED_RECORDS = (
    "It outputs records twice after {operations} fails",
    "Discard the output of the failed attempt before you restart.",
)
_PASSED_INCOMPLETE = (
    "It passed these incomplete runs. That may be intended, so it is not a finding.\n"
    "To reject them, fail on the status completed_with_warnings, or if too few trials have a verdict:"
)


def format_report(report: DrillReport, case_syntax: str) -> str:
    """Return the report as coloured text. `case_syntax` is the template by which a user repeats one case."""
    findings = report.findings
    request_count = pluralize(report.baseline_request_count, "request")
    baseline = f"In the baseline case it made {request_count} and {report.baseline_termination}."
    parts = [f"Drilled {_sanitize_text(report.client)}\n{baseline}"]
    if not report.has_compared_output:
        parts.append("It has no output to compare, so only its exit code or its exception was compared.")
    parts += [f"{number}. {_format_finding(finding, case_syntax)}" for number, finding in enumerate(findings, 1)]
    parts += _format_notes("The baseline case violated the contract, or may have:", report.violations)
    passed_cases = (verdict.case for verdict in report.verdicts if verdict.passed_incomplete_run)
    passed = [f"{case.id}: {case.description}" for case in passed_cases]
    parts += _format_notes(_PASSED_INCOMPLETE, passed)
    parts += _format_notes("These cases did not apply:", group_reasons(report.not_applicable))
    parts += _format_notes("These cases could not be evaluated:", group_reasons(report.inconclusive))
    parts += _format_notes(
        "These outputs could not be compared, because they are binary or always differ:", report.uncompared_outputs
    )
    counts = Counter(verdict.status for verdict in report.verdicts)
    summary = ", ".join(f"{counts[status]} {status}" for status in CaseStatus if counts[status])
    finding_count = pluralize(len(findings), "finding") if findings else "No findings"
    total = f"{finding_count} in {pluralize(counts.total(), 'case')}."
    colour = "red" if findings else "yellow" if passed else "green"
    caveat = f" It passed {pluralize(len(passed), 'incomplete run')}." if passed else ""
    parts.append(f"{click.style(total, fg=colour, bold=True)} {summary}.{caveat}")
    return "\n\n".join(parts)


def group_reasons(reasons: Mapping[str, str]) -> list[str]:
    """Return a line for each distinct value of `reasons`, with the ids of its cases."""
    return [
        f"{_format_case_ids([id for id in reasons if reasons[id] == reason])}: {_sanitize_text(reason)}"
        for reason in dict.fromkeys(reasons.values())
    ]


def _format_case_ids(ids: Sequence[str]) -> str:
    others = f" and {len(ids) - _SHOWN_IDS} more" if len(ids) > _SHOWN_IDS else ""
    return ", ".join(ids[:_SHOWN_IDS]) + others


def _list_other_case_ids(finding: DrillFinding) -> list[str]:
    return [defect.case.id for defect in finding.defects[1:]]


def build_json_report(report: DrillReport) -> dict[str, Any]:
    findings = [
        {
            "case": finding.first.case.id,
            "otherCases": _list_other_case_ids(finding),
            "kind": finding.first.kind,
            "operation": finding.first.operation,
            "summary": f"{_describe_finding(finding)[0]}.",
        }
        for finding in report.findings
    ]
    return {
        "cases": len(report.verdicts),
        "matched": sum(verdict.status == CaseStatus.MATCHED for verdict in report.verdicts),
        "findings": findings,
        "passedIncomplete": [verdict.case.id for verdict in report.verdicts if verdict.passed_incomplete_run],
        "notApplicable": dict(report.not_applicable),
        "notEvaluated": {id: _sanitize_text(reason) for id, reason in report.inconclusive.items()},
        "uncomparedOutputs": list(report.uncompared_outputs),
    }


def render_junit_report(report: DrillReport) -> str:
    return render_junit(map(_build_junit_case, report.verdicts))


def _build_junit_case(verdict: CaseVerdict) -> JUnitCase:
    test_case = JUnitCase("drill", verdict.case.id)
    if findings := [DrillFinding([defect]) for defect in verdict.defects]:
        text = click.unstyle("\n\n".join(_format_finding(finding, CASE_OPTION) for finding in findings))
        headline, *detail_lines = text.splitlines()
        return test_case._replace(outcome=JUnitOutcome("failure", headline, findings[0].first.kind.value, detail_lines))
    if verdict.status == CaseStatus.ERROR_EXIT:
        return test_case._replace(output_lines=[f"{verdict.case.description} The client {verdict.status}."])
    return test_case._replace(
        outcome=JUnitOutcome("skipped", _sanitize_text(verdict.reason)) if verdict.reason else None
    )


def _describe_finding(finding: DrillFinding) -> tuple[str, str]:
    """Return the headline and the fix of `finding`."""
    if details := finding.first.details:
        return _sanitize_text(details.headline), details.fix
    headline, fix = _select_templates(finding)
    *others, last = finding.operations or [""]
    operations = f"{', '.join(others)} or {last}" if others else last
    return headline.format(operations="a request" if len(others) > 2 else operations), fix


def _select_templates(finding: DrillFinding) -> tuple[str, str]:
    first = finding.first
    if first.kind == DefectKind.CHANGED_OUTCOME and first.case.category != CaseCategory.SPEED:
        return _BY_CASE[first.case.id]
    if first.kind == DefectKind.WRONG_ANSWER:
        if first.diff.duplicated and not first.diff.missing:
            return _DUPLICATED_RECORDS
        if all(defect.case.fault.get("drop") == "truncate" for defect in finding.defects):
            return _TRUNCATED_RESPONSE
    return _BY_KIND[first.kind]


def _format_finding(finding: DrillFinding, case_syntax: str) -> str:
    defect = finding.first
    headline, fix = _describe_finding(finding)
    lines = [click.style(headline, bold=True)]
    if defect.details:
        lines += _format_field("Data", wrap(_sanitize_text(defect.details.served), _WIDTH))
        lines += _format_field("Expected", wrap(_sanitize_text(defect.details.expected), _WIDTH))
    else:
        lines += _format_field("Case", wrap(defect.case.description, _WIDTH))
    diff_lines = _format_diff(defect.diff) if defect.diff or defect.kind == DefectKind.REFERENCE_MISMATCH else ()
    lines += _format_field("Client", [*wrap(_sanitize_text(defect.behaviour), _WIDTH), *diff_lines])
    last_lines = defect.client_message.strip().splitlines()[-1:]
    lines += _format_field("Output", [_truncate_line(_sanitize_text(line)) for line in last_lines])
    lines += _format_field("Fix", wrap(fix, _WIDTH))
    lines += _format_field("Repeat", [case_syntax.format(defect.case.id)])
    if other_ids := _list_other_case_ids(finding):
        lines += _format_field("Also in", [_format_case_ids(other_ids)])
    lines += _format_field("Test", defect.case.reproduction or defect.reproduction)
    return "\n".join(lines)


def _format_field(label: str, lines: Sequence[str]) -> list[str]:
    heading = click.style(f"   {label}".ljust(len(_INDENT)), dim=True)
    return [(_INDENT if index else heading) + line for index, line in enumerate(lines)]


def _format_diff(diff: OutputDiff) -> Iterator[str]:
    """Yield a diff in which `-` marks baseline lines. A long line starts shortly before its first difference."""
    missing, duplicated, added = diff
    pairs = zip(missing[0].text, added[0].text, strict=False) if missing and added else ()
    prefix_length = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    start = prefix_length - _CONTEXT_CHARS if prefix_length > _WIDTH - _CONTEXT_CHARS else 0
    yield from _format_diff_lines("-", "red", missing, "missing", start)
    yield from _format_diff_lines("+", "green", duplicated, "duplicated", 0)
    yield from _format_diff_lines("+", "green", added if missing or not duplicated else (), "new", start)


def _format_diff_lines(sign: str, colour: str, lines: Sequence[Line], adjective: str, start: int) -> Iterator[str]:
    for index, line in enumerate(lines[:_SHOWN_LINES]):
        text = mask_secrets(line.text[: start + _MAX_MASKED_CHARS])
        text = f"…{text[start:]}" if start and not index else text
        stream = f"{escape_control_characters(line.stream)}: " if line.stream.startswith("{out}") else ""
        yield click.style(_truncate_line(f"{sign} {stream}{escape_control_characters(text[:_WIDTH])}"), fg=colour)
    if len(lines) > _SHOWN_LINES:
        yield click.style(f"  and {len(lines) - _SHOWN_LINES:,} more {adjective}", dim=True)


def _format_notes(heading: str, notes: Sequence[str]) -> list[str]:
    lines = [f"   {escape_control_characters(note)}" for note in notes[:_SHOWN_NOTES]]
    if len(notes) > _SHOWN_NOTES:
        lines.append(f"   and {len(notes) - _SHOWN_NOTES:,} more")
    return ["\n".join([heading, *lines])] if lines else []


def _sanitize_text(text: str) -> str:
    """Mask the credentials in a client's text, and escape what a terminal or XML would interpret."""
    return escape_control_characters(mask_secrets(text[:_MAX_MASKED_CHARS]))


def _truncate_line(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
