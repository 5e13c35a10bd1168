"""A comparison of runs, each against the first run or against the earlier run of its own variant."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from mockplatform.domain import times
from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.errors import UserError, escape_control_characters, pluralize
from mockplatform.reports.analysis.difference import Difference, VariantSettings, Verdict, filter_by_verdict
from mockplatform.reports.analysis.figures import ComparedFigures
from mockplatform.reports.analysis.messages import build_quality_notes
from mockplatform.reports.analysis.pairing import Overlap, is_edited
from mockplatform.reports.notices import format_notices
from mockplatform.reports.sources.selection import is_same_variant
from mockplatform.reports.statistics.measures import SCORE
from mockplatform.reports.variants import ExampleRow, RunInfo, Scenario, Variant, is_blocked

MAX_RUNS = 10


def validate_runs(runs: Sequence[RunInfo]) -> None:
    if not 2 <= len(runs) <= MAX_RUNS:
        raise UserError(f"A comparison takes two to {MAX_RUNS} runs, not {len(runs)}. Each run of a group counts.")
    if duplicate := next((run for run in runs if runs.count(run) > 1), None):
        raise UserError(escape_control_characters(f"The run '{duplicate.name or duplicate.id}' is given twice."))


class Change:
    """The difference between a run and its baseline, on the examples that both measured."""

    def __init__(self, baseline: Variant, variant: Variant) -> None:
        self.baseline, self.variant = baseline, variant
        self.overlap = Overlap([baseline, variant])
        pairs = self.overlap.pairs
        self.difference = Difference.from_pairs(SCORE, pairs)
        self.regressed = filter_by_verdict(pairs, Verdict.WORSE)
        self.improved = filter_by_verdict(pairs, Verdict.BETTER)
        self.verdicts = {pair.after.id: Verdict.WORSE for pair in self.regressed}
        self.verdicts |= {pair.after.id: Verdict.BETTER for pair in self.improved}
        self.title = f"{variant.label} against {baseline.label}"

    @property
    def clear_change(self) -> Verdict:
        return self.difference.clear_change if self.difference else Verdict.UNCHANGED

    @property
    def label(self) -> str:
        if not self.difference:
            return "Not compared"
        return self.clear_change if self.difference.is_clear else "No clear difference"

    @property
    def movement(self) -> str:
        if not self.difference:
            return "No example has a score in both runs."
        shared = f"the {pluralize(self.difference.paired.examples, 'example')} that both runs measured"
        return f"Of {shared}, {len(self.regressed):,} regressed and {len(self.improved):,} improved."

    @property
    def verdict(self) -> str:
        if not self.difference:
            return ""
        sentence, disagreement = f"Score: {self.label} ({self.difference}).", self.difference.disagreement
        return f"{sentence} The gap is {disagreement}." if disagreement else sentence


class Comparison:
    """Runs in columns. `baselines` maps the index of each evaluated column to the index of its baseline."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.variants, self.settings = variants, VariantSettings.from_variants(variants)
        self.overlap = Overlap(variants)
        for variant, label in zip(variants, _build_labels([variant.run for variant in variants]), strict=True):
            variant.label = label
        self.baselines = _assign_baselines([variant.run for variant in variants])
        self.changes = {index: Change(variants[self.baselines[index]], variants[index]) for index in self.baselines}
        overlaps = {(self.baselines[index], index): change.overlap for index, change in self.changes.items()}
        self.figures = ComparedFigures(variants, overlaps)
        self.evaluator_aggregates = self.overlap.aggregate_by_evaluator()
        self.overall = [
            ScoreAggregate.from_aggregates(row[index] for row in self.evaluator_aggregates.values())
            for index in range(len(variants))
        ]

    def get_verdict(self, index: int, scenario: Scenario | None) -> Verdict | None:
        """Return whether `scenario`, in the column `index`, got better or worse."""
        return self.changes[index].verdicts.get(scenario.id) if scenario and index in self.changes else None

    @cached_property
    def worst_first(self) -> list[ExampleRow]:
        """The examples that regressed, then those that improved, each by the size of the change; then the rest."""
        ranks = {
            (index, pair.after.id): (rank, -pair.score_distance)
            for index, change in self.changes.items()
            for rank, pairs in enumerate((change.regressed, change.improved))
            for pair in pairs
        }

        def get_rank(row: ExampleRow) -> tuple[int, float]:
            return min(ranks.get((index, scenario.id), (2, 0)) for index, scenario in enumerate(row) if scenario)

        return sorted(self.overlap.rows, key=get_rank)

    @property
    def scope(self) -> str:
        """The examples that the pass rates cover."""
        if len(self.variants) > 2:
            return "the examples that each run and its baseline both measured"
        return f"the {pluralize(len(self.overlap.shared), 'example')} that both runs measured"

    @property
    def exclusion_notes(self) -> list[str]:
        """The reasons why the pass rates exclude some examples."""
        shared = {row[0].id for row in self.overlap.shared}
        excluded_rows = (row for row in self.overlap.rows if not (row[0] and row[0].id in shared))
        reasons = Counter(map(_get_exclusion_reason, excluded_rows))
        subject = "Some pass rates" if len(self.variants) > 2 else "Pass rates"
        return [f"{subject} leave out {pluralize(count, 'example')} {reason}." for reason, count in reasons.items()]

    @property
    def notices(self) -> list[str]:
        return format_notices(self.variants)

    @property
    def notes(self) -> list[str]:
        notes = []
        compared = {*self.baselines, *self.baselines.values()}
        for index, variant in enumerate(self.variants):
            if index not in compared:
                notes.append(f"{variant.label} has no other run of its variant here, so it is not compared.")
        return notes + build_quality_notes(self.variants)


def _build_labels(runs: Sequence[RunInfo]) -> list[str]:
    """Name each run. Equal names get the first qualifier that distinguishes them: group, start time or column."""
    names = [(run.variant or run.name or run.label) if run.group_size > 1 else (run.name or run.group) for run in runs]
    qualifiers = (
        [run.group for run in runs],
        [times.format_minute(run.started_at) for run in runs],
        [f"run {number}" for number in range(1, len(runs) + 1)],
    )
    labels = []
    for index, name in enumerate(names):
        indexes = [other for other in range(len(runs)) if names[other] == name]
        texts = next(texts for texts in qualifiers if len({texts[other] for other in indexes}) == len(indexes))
        labels.append(f"{name} ({texts[index]})" if len(indexes) > 1 else name)
    return labels


def _assign_baselines(runs: Sequence[RunInfo]) -> dict[int, int]:
    """Map the index of each compared run to the index of its baseline.

    If several groups have a variant, its first run is the baseline of its later runs. Otherwise `runs[0]` is.
    """
    baseline_indexes: dict[int, int] = {}
    for index, run in enumerate(runs):
        for baseline_index, earlier in enumerate(runs[:index]):
            has_variants = run.group_size > 1 or earlier.group_size > 1
            if has_variants and earlier.group_id != run.group_id and is_same_variant(earlier, run):
                baseline_indexes.setdefault(index, baseline_index)
    return baseline_indexes or dict.fromkeys(range(1, len(runs)), 0)


def _get_exclusion_reason(row: ExampleRow) -> str:
    if not all(row):
        return "that not every run has"
    if is_edited(row):
        return "whose prompt or expected answer was edited between the runs"
    return "with a blocked trial" if is_blocked(row) else "that not every run measured"
