"""Reports and comparisons as `TextDocument`s."""

from collections.abc import Sequence

from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.output.document import Span, TextDocument, TextStyle, truncate_text
from mockplatform.reports.analysis.comparison import Comparison
from mockplatform.reports.analysis.difference import VariantSettings, format_setting
from mockplatform.reports.analysis.figures import Figure, format_basis, format_statistics_figure
from mockplatform.reports.analysis.pairing import Pair
from mockplatform.reports.analysis.report import Report, format_activation, format_skills
from mockplatform.reports.notices import get_qualifier
from mockplatform.reports.statistics.measures import DETAIL_MEASURES, SCORE, SUMMARY_MEASURES, Measure, format_pass_rate
from mockplatform.reports.statistics.samples import SampleStatistics
from mockplatform.reports.variants import Scenario, Variant, format_status

_MARKS = {"completed": "✔", "completed_with_warnings": "⚠", "failed": "✘"}
_MARK_STYLES = {"✔": TextStyle.GOOD, "⚠": TextStyle.WARN, "✘": TextStyle.BAD, "•": TextStyle.PLAIN}
_VERDICT_STYLES = {"Better": TextStyle.GOOD, "Worse": TextStyle.BAD}
_TITLES = [measure.title for measure in SUMMARY_MEASURES]


def build_report_document(report: Report, *, full: bool, is_ci_output: bool = False) -> TextDocument:
    """With `is_ci_output`, a completed run gets no check mark, which a reader would take for a gate's verdict."""
    document = TextDocument()
    variants = report.variants
    mark = "•" if is_ci_output and report.status == "completed" else _MARKS.get(report.status, "•")
    document.add_title(f"Eval Results: {report.run.experiment} — {report.name}")
    document.add_line(f"Source: {variants[0].source}")
    for key in ("Dataset", "Agent", "Workflow", "Model"):
        if key in report.settings.same:
            document.add_line(f"{key}: {report.settings.same[key]}")
    document.add_line(f"Variants: {', '.join(variant.label for variant in variants)}")
    document.add_line(f"Status: {mark} {format_status(report.status)}", _MARK_STYLES[mark])
    document.add_line()
    document.add_line(report.headline, TextStyle.STRONG)
    if report.caveats:
        document.add_line(" ".join(report.caveats))
    document.add_warnings(report.notices + report.notes)
    document.add_heading("Test variant comparison")
    scores = report.get_rankings(SCORE)
    rows = []
    for index, ranking in enumerate(scores):
        cells = [format_statistics_figure(item, report.get_rankings(item)[index].figure) for item in SUMMARY_MEASURES]
        style = TextStyle.DIM if ranking.is_trailing else TextStyle.PLAIN
        rows.append([Span(text, style) for text in (_format_label(ranking.variant), *cells)])
    document.add_table(["Test variant", *_TITLES], rows)
    if centre := next((item for item in scores if item.verdict and not item.difference), None):
        role = "" if centre.verdict == "Tied" else f"the {centre.verdict.lower()}, "
        document.add_heading(f"Score against {role}{centre.variant.label}")
        for ranking in scores:
            if ranking.difference:
                style = _VERDICT_STYLES.get(ranking.clear_change, TextStyle.PLAIN)
                line = f"{ranking.variant.label}: {ranking.label} ({ranking.difference})"
                document.add_line(line, TextStyle.DIM if ranking.is_trailing else style)
    if with_skill := [variant for variant in variants if variant.skill]:
        document.add_heading("Did the agent actually use the skill?")
        for variant in with_skill:
            document.add_line(f"{variant.label}: {variant.skill}, {format_activation(variant)}")
    for variant in variants:
        _add_variant(document, variant, full=full)
    _add_settings(document, report.settings, variants)
    document.add_line()
    document.add_line(f"Total cost: {report.total_cost_text}. Reused attempts: {report.reused:,}.")
    return document


def _add_variant(document: TextDocument, variant: Variant, *, full: bool) -> None:
    def build_row(scenario: Scenario) -> list[str | Span]:
        cells = (_format_measure(variant, measure, scenario, full=full) for measure in SUMMARY_MEASURES)
        note = f"{scenario.blocked} blocked" if scenario.blocked else scenario.qualifier or ""
        pass_rate = format_pass_rate(scenario.aggregate)
        return [format_scenario_name(scenario), *cells, pass_rate, Span(note, TextStyle.WARN)]

    document.add_heading(f"{variant.label}, by scenario")
    if not variant.scenarios:
        document.add_line("It has no results.")
        return
    document.add_table(["Scenario", *_TITLES, "Pass rate", ""], map(build_row, variant.scenarios))
    document.add_line()
    aggregates = [(None, variant.aggregate), *variant.aggregate_by_evaluator().items()]
    document.add_table(
        ["Evaluator", "Pass rate"], (_build_rate_row(name, [Figure(total)], [variant]) for name, total in aggregates)
    )
    passing = "Examples that pass every trial: {every:,}; some: {some:,}; none: {none:,}."
    document.add_line(passing.format(**variant.consistency))
    if variant.skills_used:
        document.add_line(f"Skills invoked: {format_skills(variant)}.")
    if full:
        document.add_line()
        rows = (_build_measure_row(measure, variant.get_statistics(measure)) for measure in DETAIL_MEASURES)
        document.add_table(["Measure", "Mean", "min", "q1", "med", "q3", "max"], rows)


def _build_measure_row(measure: Measure, sample: SampleStatistics | None) -> list[str]:
    texts = measure.format_statistics(sample) if sample and sample.count else {}
    quartiles = [texts.get(key, "") for key in ("min", "q1", "median", "q3", "max")]
    return [measure.title, measure.format_cell(sample), *quartiles]


def build_comparison_document(comparison: Comparison, *, full: bool) -> TextDocument:
    document = TextDocument()
    variants = comparison.variants
    labels = list(map(_format_label, variants))
    document.add_title(f"Comparison of {len(variants)} runs")
    document.add_line(f"Source: {variants[0].source}")
    document.add_warnings(comparison.notices + comparison.exclusion_notes + comparison.notes)
    document.add_line()
    rows = [["Status", *(format_status(variant.run.status) for variant in variants)]]
    for measure in (*SUMMARY_MEASURES, *DETAIL_MEASURES) if full else SUMMARY_MEASURES:
        figures = comparison.figures.select_statistics(measure)
        rows.append([measure.title, *(format_statistics_figure(measure, figure, full=full) for figure in figures)])
    document.add_table(["", *labels], rows)
    document.add_heading(f"Pass rates, on {comparison.scope}")
    aggregates = comparison.figures.select_pass_rates()
    counts = ("{every}, {some}, {none}".format(**variant.consistency) for variant in variants)
    passing = ["Examples that pass every, some, no trial", *counts]
    document.add_table(["", *labels], [*(_build_rate_row(name, row, variants) for name, row in aggregates), passing])
    _add_settings(document, comparison.settings, variants)
    if not comparison.settings.differing:
        document.add_heading("No recorded setting differs.")
    for change in comparison.changes.values():
        document.add_heading(change.title)
        document.add_line(change.movement)
        if change.difference:
            document.add_line(change.verdict, _VERDICT_STYLES.get(change.clear_change, TextStyle.PLAIN))
        add_changed_examples(document, "Regressed", change.regressed)
        add_changed_examples(document, "Improved", change.improved)
    return document


def _add_settings(document: TextDocument, settings: VariantSettings, variants: Sequence[Variant]) -> None:
    if settings.differing:
        document.add_heading("Settings that differ")
        cells = {key: [format_setting(value) for value in row] for key, row in settings.differing.items()}
        rows = ([truncate_text(key), *(truncate_text(text, 60) for text in row)] for key, row in cells.items())
        document.add_table(["Setting", *map(_format_label, variants)], rows)


def add_changed_examples(document: TextDocument, title: str, pairs: list[Pair]) -> None:
    if pairs:
        document.add_line()
        rows = []
        for pair in pairs:
            scores = [SCORE.format_cell(scenario.compute_statistics(SCORE)) for scenario in pair]
            pass_rates = [format_pass_rate(scenario.aggregate) for scenario in pair]
            rows.append([format_scenario_name(pair.after), *scores, *pass_rates])
        document.add_table([title, "Score before", "Score after", "Passed before", "Passed after"], rows)


def _format_measure(variant: Variant, measure: Measure, scenario: Scenario, *, full: bool) -> str:
    return (measure.format_full_cell if full else measure.format_cell)(variant.get_statistics(measure, scenario))


def _build_rate_row(
    evaluator: str | None, figures: Sequence[Figure[ScoreAggregate]], variants: Sequence[Variant]
) -> list[str]:
    """`evaluator` is None for all evaluators together."""
    row = [truncate_text(evaluator or "All evaluators", 255)]
    for figure, variant in zip(figures, variants, strict=True):
        is_measured = bool(figure.value.verdicts)
        qualifier = get_qualifier(variant.notices, evaluator) if is_measured else None
        text = " ".join(filter(None, (format_pass_rate(figure.value), qualifier)))
        row.append(text + format_basis(figure, format_pass_rate, is_measured=is_measured))
    return row


def _format_label(variant: Variant) -> str:
    return truncate_text(variant.label, 255)


def format_scenario_name(scenario: Scenario, width: int = 48) -> str:
    return f"{scenario.number}. {truncate_text(scenario.prompt, width)}"
