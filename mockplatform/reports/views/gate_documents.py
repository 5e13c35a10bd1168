"""A gate as a `TextDocument`. A log ends with the verdict, and a summary starts with it."""

from collections.abc import Sequence

from mockplatform.errors import pluralize
from mockplatform.output.document import TextDocument, TextStyle, truncate_text
from mockplatform.reports.analysis import messages
from mockplatform.reports.analysis.gate import MAX_LISTED, Failure, FailureCause, Gate
from mockplatform.reports.analysis.limits import Metric
from mockplatform.reports.analysis.regression import MetricDrop
from mockplatform.reports.statistics.measures import DASH, SCORE, format_pass_rate, format_ratio
from mockplatform.reports.variants import RunInfo, Variant
from mockplatform.reports.views.report_documents import add_changed_examples, format_scenario_name


def build_log(gates: Sequence[Gate]) -> TextDocument:
    document = TextDocument()
    for gate in gates:
        document.add_title(f"Gate: {format_title(gate)}")
        _add_facts(document, gate)
        _add_rates(document, gate)
        if not gate.passed:
            add_changed_examples(document, "Regressed", gate.regressed)
        document.add_line()
        _add_findings(document, gate)
        document.add_line(*(("Passed.", TextStyle.GOOD) if gate.passed else ("Failed.", TextStyle.BAD)))
    return document


def build_summary(gates: Sequence[Gate]) -> TextDocument:
    document = TextDocument()
    for gate in sorted(gates, key=lambda gate: gate.passed):
        document.add_title(f"{'Passed' if gate.passed else 'Failed'}: {format_title(gate)}")
        _add_findings(document, gate)
        _add_rates(document, gate)
        _add_facts(document, gate)
        if not gate.passed:
            add_changed_examples(document, "Regressed", gate.regressed)
    return document


def format_title(gate: Gate) -> str:
    if not gate.baseline:
        return _format_run_title(gate.run.run)
    older_count = len(gate.baseline_runs) - 1
    older_runs = f" and {pluralize(older_count, 'earlier run')}" if older_count > 0 else ""
    return f"{_format_run_title(gate.run.run)} against {_format_run_title(gate.baseline.run)}{older_runs}"


def format_failure(failure: Failure) -> str:
    remark = " This is missing data, not a regression." if failure.kind is FailureCause.MISSING_DATA else ""
    return failure.message + remark


def format_worst_examples(failure: Failure) -> list[str]:
    return [f"Example {format_scenario_name(scenario, 80)} ({detail})" for scenario, _, detail in failure.examples]


def list_warnings(gate: Gate) -> list[str]:
    """Return the warnings, which are shown whether or not the gate passed."""
    lines = gate.drop_warnings
    if gate.is_acceptable_with_since:
        lines.append(f"To accept this run as the new baseline, add --since {gate.run.run.id} to the gate's options.")
    if gate.baseline and gate.baseline.settings["Judges' setup"] != gate.run.settings["Judges' setup"]:
        lines.append("The judges' models, templates or choices differ from the baseline's, which can hide a drop.")
    if gate.is_accepted:
        lines.append("--since accepts this run, so it was evaluated without a baseline.")
    if gate.is_first:
        lines.append("No other run has completed, so --allow-first evaluated this one without a baseline.")
    for role, variant in _get_variants_by_role(gate).items():
        lines += [f"In the {role}: {notice}" for notice in variant.notices]
    return lines


def _get_variants_by_role(gate: Gate) -> dict[str, Variant]:
    """A run and its baseline usually have the same label, so messages name them by role."""
    return {"run": gate.run} | ({"baseline": gate.baseline} if gate.baseline else {})


def _add_findings(document: TextDocument, gate: Gate) -> None:
    for failure in gate.failures:
        document.add_line(f"✘ {format_failure(failure)}", TextStyle.BAD)
        document.add_bullets(format_worst_examples(failure))
    document.add_warnings(list_warnings(gate))


def _add_facts(document: TextDocument, gate: Gate) -> None:
    run, baseline = gate.run, gate.baseline
    document.add_line(f"Source: {run.source}")
    if baseline and baseline.source != run.source:
        document.add_line(f"Baseline's source: {baseline.source}")
    document.add_line(f"{run.target.kind.capitalize()}: {run.target.name}")
    if gate.skipped_runs:
        skipped = ", ".join(map(_format_run_title, gate.skipped_runs[-MAX_LISTED:]))
        omitted = f" and {len(gate.skipped_runs) - MAX_LISTED:,} more" if len(gate.skipped_runs) > MAX_LISTED else ""
        document.add_line(f"Left out of the baseline, for a drop or missing data: {skipped}{omitted}.", TextStyle.WARN)
    document.add_line(f"Pass rate: {format_pass_rate(run.aggregate)}")
    for role, variant in _get_variants_by_role(gate).items():
        if note := messages.describe_platform_rate(variant, f"the {role}"):
            document.add_line(note, TextStyle.WARN)
    document.add_line(f"Trials: {gate.measured_trials:,} of {gate.planned_trials:,} planned were measured.")
    exclusions = {
        "With a blocked trial": gate.blocked_example_count,
        "Left out for an edited prompt or expected answer": gate.edited_example_count,
        "New, so without a baseline": gate.new_example_count,
    }
    details = "".join(f" {reason}: {count:,}." for reason, count in exclusions.items() if count)
    document.add_line(f"Examples: {gate.measured_example_count:,} of {gate.example_count:,} remain.{details}")
    if baseline and gate.limits.confidence is not None and gate.rule.significance is not None:
        confidence = f"{100 * gate.limits.confidence:g}% over {pluralize(gate.comparison_count, 'metric')}"
        condition = f"its p-value is at most {gate.rule.significance:.3g}"
        document.add_line(f"Confidence: {confidence}, so a drop fails if {condition}.")


def _add_rates(document: TextDocument, gate: Gate) -> None:
    limit_title = "Allowed drop" if gate.limits.confidence is None else "Smallest detectable drop"
    header = ["Evaluator", "Run", *(("Baseline", "Change", limit_title) if gate.baseline else ())]
    rows = []
    for name, rates in gate.evaluators.items():
        rows.append([truncate_text(name, 255), format_pass_rate(rates.run)])
        if rates.baseline:
            drop_cells = _format_drop(rates.drops.get(Metric.PASS_RATE), Metric.PASS_RATE)
            rows[-1] += [format_pass_rate(rates.baseline), *drop_cells]
        if drop := rates.drops.get(Metric.MEAN_SCORE):
            means = [format_ratio(points / 100) for points in (drop.run_points, drop.baseline_points)]
            rows.append([f"{truncate_text(name, 255)}, mean score", *means, *_format_drop(drop, Metric.MEAN_SCORE)])
    document.add_line()
    document.add_table(header, rows)


def _format_drop(drop: MetricDrop | None, metric: Metric) -> list[str]:
    if drop is None:
        return [DASH, DASH]
    if drop.rule.significance is None:
        limit: float | None = drop.allowed_points
    else:
        limit = drop.smallest_detectable_points if metric is Metric.PASS_RATE else None
    return [SCORE.format_signed(-drop.points), DASH if limit is None else SCORE.format_magnitude(limit)]


def _format_run_title(run: RunInfo) -> str:
    return run.name or f"{run.label} ({run.id})"
