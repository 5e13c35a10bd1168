"""A command's outcome for a CI server: a title, a document, and JUnit test cases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mockplatform.output.document import Span, TextDocument, TextStyle
from mockplatform.output.junit import JUnitCase, JUnitOutcome
from mockplatform.reports.analysis.comparison import Change, Comparison
from mockplatform.reports.analysis.difference import Verdict
from mockplatform.reports.analysis.gate import MAX_LISTED, Failure, FailureCause, Gate
from mockplatform.reports.analysis.report import NO_VERDICT_MESSAGE, Report
from mockplatform.reports.variants import RunInfo, Variant
from mockplatform.reports.views import gate_documents
from mockplatform.reports.views.report_documents import build_report_document, format_scenario_name

NO_RULE_MESSAGE = "No rule was applied, so the pass rate was not checked. Give --threshold or --baseline to check it."


class Summary(NamedTuple):
    title: Span
    document: TextDocument
    cases: list[JUnitCase]


def summarize_gates(gates: Sequence[Gate]) -> Summary:
    passed = all(gate.passed for gate in gates)
    title = Span("✔ The gate passed", TextStyle.GOOD) if passed else Span("✘ The gate failed", TextStyle.BAD)
    cases = [case for gate in gates for case in _iter_gate_cases(gate)]
    return Summary(title, gate_documents.build_summary(gates), cases)


def summarize_run(report: Report, gates: Sequence[Gate]) -> Summary:
    """A run without gates is only checked for having completed and measured something."""
    document = build_report_document(report, full=False, is_ci_output=True)
    if gates:
        gated = summarize_gates(gates)
        return gated._replace(document=TextDocument(gated.document.blocks + document.blocks))
    if report.unmeasured:
        title = Span("✘ The run measured nothing", TextStyle.BAD)
    elif not report.completed:
        title = Span("✘ The run did not complete", TextStyle.BAD)
    else:
        title = Span("The run completed")
    cases = [
        JUnitCase(_get_suite_name(variant.run), "Run completed", _get_run_outcome(report, variant), [NO_RULE_MESSAGE])
        for variant in report.variants
    ]
    return Summary(title, TextDocument([Span(NO_RULE_MESSAGE, TextStyle.WARN), *document.blocks]), cases)


def summarize_comparison(comparison: Comparison, document: TextDocument) -> Summary:
    names = [_get_variant_name(variant.run) or f"run {number}" for number, variant in enumerate(comparison.variants, 1)]
    cases = [
        JUnitCase(
            f"compare: {change.variant.run.experiment}",
            f"{names[index]} against {names[comparison.baselines[index]]}",
            _get_change_outcome(change),
            [change.title, change.movement, change.verdict],
        )
        for index, change in comparison.changes.items()
    ]
    verdicts = TextDocument()
    verdicts.add_bullets(f"{item.title}. {item.verdict or item.movement}" for item in comparison.changes.values())
    return Summary(Span("Comparison"), TextDocument(verdicts.blocks + document.blocks), cases)


def summarize_error(command: str, message: str) -> Summary:
    first, *rest = message.splitlines() or [""]
    document = TextDocument()
    document.add_line(first, TextStyle.BAD)
    document.add_bullets(rest)
    document.add_line("Nothing was evaluated, so this is not a pass.")
    case = JUnitCase(command, "Reached a verdict", JUnitOutcome("error", first, "no-verdict", rest))
    return Summary(Span(f"✘ mockplatform {command} reached no verdict", TextStyle.BAD), document, [case])


def _get_variant_name(run: RunInfo) -> str:
    """The run's name within its group, or "". Unlike `label`, it is never a run's name, which changes each build."""
    return (run.variant or run.model) if run.group_size > 1 else ""


def _get_suite_name(run: RunInfo) -> str:
    return ": ".join(filter(None, (run.experiment, _get_variant_name(run))))


def _get_run_outcome(report: Report, variant: Variant) -> JUnitOutcome | None:
    if variant in report.unmeasured:
        return _build_missing_data_outcome(NO_VERDICT_MESSAGE)
    return _build_missing_data_outcome(f"The run {variant.incomplete_reason}.") if variant.incomplete_reason else None


def _iter_gate_cases(gate: Gate) -> Iterator[JUnitCase]:
    suite = _get_suite_name(gate.run.run)
    notes = [gate_documents.format_title(gate), *gate_documents.list_warnings(gate)]
    for evaluator in (None, *gate.evaluators):
        failures = [failure for failure in gate.failures if failure.evaluator == evaluator]
        yield JUnitCase(suite, evaluator or "Overall rate and coverage", _get_gate_outcome(failures, notes), notes)


def _get_gate_outcome(failures: Sequence[Failure], notes: Sequence[str]) -> JUnitOutcome | None:
    if not failures:
        return None
    message = " ".join(map(gate_documents.format_failure, failures))
    examples = [line for failure in failures for line in gate_documents.format_worst_examples(failure)]
    return JUnitOutcome("failure", message, failures[0].kind, [*examples, *notes])


def _get_change_outcome(change: Change) -> JUnitOutcome | None:
    if change.clear_change is Verdict.WORSE:
        worst = [f"Example {format_scenario_name(pair.after)}" for pair in change.regressed[:MAX_LISTED]]
        return JUnitOutcome("failure", change.verdict, FailureCause.REGRESSION, [*worst, change.title])
    for variant in (change.variant, change.baseline):
        if variant.incomplete_reason:
            return _build_missing_data_outcome(f"{variant.label} {variant.incomplete_reason}.")
    return None if change.difference else _build_missing_data_outcome(change.movement)


def _build_missing_data_outcome(message: str) -> JUnitOutcome:
    return JUnitOutcome("failure", message, FailureCause.MISSING_DATA)
