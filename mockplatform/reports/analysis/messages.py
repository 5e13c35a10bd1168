"""The sentences of a report: its headline, which follows the paired test, and notes on the quality of its data."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from mockplatform.errors import pluralize
from mockplatform.reports.analysis.difference import Difference, Verdict
from mockplatform.reports.statistics.measures import SCORE, format_pass_rate
from mockplatform.reports.variants import Variant

MIN_REPEATS = 3


def describe_against_baseline(baseline: str, differences: Mapping[str, Difference]) -> str:
    """Describe each significant difference, or else the first, and then list the other labels."""
    significant = [label for label, item in differences.items() if item.is_clear]
    described = significant or list(differences)[:1]
    sentences = [_describe_difference(label, differences[label], baseline) for label in described]
    if remaining := [label for label in differences if label not in described]:
        sentences.append(f"There is no clear difference from {baseline} for {join_labels(remaining)}.")
    return " ".join(sentences)


def _describe_difference(label: str, difference: Difference, baseline: str) -> str:
    scored = f"{label} scored {SCORE.format_cell(difference.after)}"
    if difference.is_zero:
        return f"{scored}, level with {baseline}."
    side = "above" if difference.gap > 0 else "below"
    change = difference.clear_change
    verdict = "no clear difference" if change is Verdict.UNCHANGED else f"clearly {change.lower()}"
    return f"{scored}, {SCORE.format_magnitude(difference.gap)} {side} {baseline}, which is {verdict}."


def describe_against_best(best: str, differences: Mapping[str, Difference]) -> str:
    relations = {
        None: "level with",
        Verdict.WORSE: "clearly ahead of",
        Verdict.BETTER: "clearly behind",
        Verdict.UNCHANGED: "with no clear difference from",
    }
    labels = defaultdict(list)
    for label, difference in differences.items():
        labels[None if difference.is_zero else difference.clear_change].append(label)
    clauses = [f"{relation} {join_labels(labels[key])}" for key, relation in relations.items() if key in labels]
    score = SCORE.format_cell(max((item.before for item in differences.values()), key=lambda sample: sample.count))
    return f"{best} {'scored' if None in labels else 'scored highest, at'} {score}, {', and '.join(clauses)}."


def describe_disagreements(differences: Mapping[str, Difference]) -> list[str]:
    """Return a sentence for each way in which the noise band disagrees with the paired test."""
    labels = defaultdict(list)
    for label, difference in differences.items():
        labels[difference.disagreement].append(label)
    return [f"For {join_labels(names)}, the gap is {text}." for text, names in labels.items() if text]


def join_labels(labels: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(labels[:-1]), labels[-1])))


def describe_platform_rate(variant: Variant, run_name: str) -> str | None:
    """A note with the platform's own pass rate, or None if that equals the report's."""
    if variant.platform_aggregate.pass_rate == variant.aggregate.pass_rate:
        return None
    return (
        f"The platform's own pass rate for {run_name} is {format_pass_rate(variant.platform_aggregate)}, not "
        f"{format_pass_rate(variant.aggregate)}. It differs on failed judges and failed trials."
    )


def build_quality_notes(variants: Sequence[Variant]) -> list[str]:
    """Return notes on pass rates that differ from the platform's, and on too few repeats."""
    notes = [note for variant in variants if (note := describe_platform_rate(variant, variant.label))]
    repeat_count = min((variant.repeats for variant in variants if variant.scenarios), default=MIN_REPEATS)
    if repeat_count < MIN_REPEATS:
        repeats = pluralize(repeat_count, "repeat")
        notes.append(f"With {repeats} of each scenario, the deviation is unreliable. Use at least {MIN_REPEATS}.")
    return notes
