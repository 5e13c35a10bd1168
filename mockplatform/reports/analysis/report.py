"""The report on one group of runs: its headline, and the ranking of its variants."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

from mockplatform.domain.names import NameAllocator
from mockplatform.domain.types.statuses import get_group_status
from mockplatform.errors import pluralize
from mockplatform.reports.analysis import messages
from mockplatform.reports.analysis.difference import Difference, VariantSettings, Verdict
from mockplatform.reports.analysis.figures import ColumnPair, ComparedFigures, Figure
from mockplatform.reports.analysis.pairing import Overlap, align_examples, is_edited
from mockplatform.reports.notices import format_notices
from mockplatform.reports.statistics.measures import COST, DASH, HIDDEN, JUDGE_COST, SCORE, Measure, format_dollars
from mockplatform.reports.statistics.samples import EPSILON, SampleStatistics
from mockplatform.reports.variants import ExampleRow, Variant, is_blocked

NO_VERDICT_MESSAGE = "The run measured nothing, because no evaluator gave a verdict. Missing data is never a pass."


class Ranking(NamedTuple):
    """A variant's rank in one measure. `difference` is from the variant at the centre of the noise band."""

    variant: Variant
    figure: Figure[SampleStatistics | None]
    verdict: str = ""
    difference: Difference | None = None

    @property
    def statistics(self) -> SampleStatistics | None:
        return self.figure.value

    @property
    def clear_change(self) -> Verdict:
        """The paired test's verdict, which alone selects a colour."""
        return self.difference.clear_change if self.difference else Verdict.UNCHANGED

    @property
    def label(self) -> str:
        """`verdict`, qualified if only the noise band supports it."""
        is_unconfirmed = self.difference and self.difference.verdict is not self.clear_change
        return f"{self.verdict}, not significant" if is_unconfirmed else self.verdict

    @property
    def is_trailing(self) -> bool:
        return self.verdict == "Trails"


class Report:
    """One run, or the runs of one group as its variants."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.variants, self.run = variants, variants[0].run
        self.name = self.run.group if len(variants) > 1 else self.run.name or self.run.group
        self.id = self.run.group_id if len(variants) > 1 else self.run.id
        self.status = get_group_status(variant.run.status for variant in variants)
        self.baseline = next((variant for variant in variants if variant.baseline and len(variants) > 1), None)
        self.completed = not any(variant.incomplete_reason for variant in variants)
        self.hidden = variants[0].hidden
        self.settings = VariantSettings.from_variants(variants)
        self.rows = align_examples(variants)
        self.blocked_examples = sum(map(is_blocked, self.rows))
        self.reused = sum(len(variant.attempts) - len(variant.billed_attempts) for variant in variants)
        self.get_rankings = cache(self._rank_variants)
        self._overlap = cache(lambda one, other: Overlap([variants[one], variants[other]]))
        names = NameAllocator()
        labels = Counter(variant.label for variant in variants)
        for variant in variants:
            is_taken = labels[variant.label] > 1
            variant.label = names.allocate(variant.run.name if is_taken and variant.run.name else variant.label)

    def _rank_variants(self, measure: Measure) -> list[Ranking]:
        """Rank the variants. The noise band is centred on the baseline if there is one, and otherwise on the best."""
        overlaps = self._select_overlaps(measure)
        figures = ComparedFigures(self.variants, overlaps).select_statistics(measure)
        rankings = list(map(Ranking, self.variants, figures, strict=True))
        for (centre, index), overlap in overlaps.items():
            if not (difference := Difference.from_pairs(measure, overlap.pairs)):
                continue
            is_baseline = self.variants[centre] is self.baseline
            verdict = difference.verdict if is_baseline else _get_verdict_against_best(difference)
            rankings[index] = rankings[index]._replace(verdict=verdict, difference=difference)
            best = "Tied" if difference.is_zero or rankings[centre].verdict == "Tied" else "Best"
            rankings[centre] = rankings[centre]._replace(verdict="Baseline" if is_baseline else best)
        return rankings

    def _select_overlaps(self, measure: Measure) -> dict[ColumnPair, Overlap]:
        """Pair each variant that has `measure` with the baseline, or else with the best variant."""
        if len(self.variants) < 2:
            return {}
        samples = [variant.get_statistics(measure) for variant in self.variants]
        measured = [index for index, sample in enumerate(samples) if sample and sample.count]
        if len(measured) < 2:
            return {}
        baseline = next((index for index in measured if self.variants[index] is self.baseline), None)
        centre = self._find_best_index(measure, measured) if baseline is None else baseline
        return {(centre, index): self._overlap(centre, index) for index in measured if index != centre}

    @cached_property
    def figures(self) -> ComparedFigures:
        """The figures behind the headline."""
        return ComparedFigures(self.variants, self._select_overlaps(SCORE))

    def _compute_difference(self, measure: Measure, before: int, after: int) -> Difference | None:
        return Difference.from_pairs(measure, self._overlap(before, after).pairs)

    def _find_best_index(self, measure: Measure, indexes: Sequence[int]) -> int:
        """Return the best variant's index. Comparisons are pairwise, so missing the hard examples is no advantage."""
        best, *other_indexes = sorted(indexes, key=lambda item: -self.variants[item].compute_statistics(measure).count)
        for other_index in other_indexes:
            if (difference := self._compute_difference(measure, best, other_index)) and difference.gain > EPSILON:
                best = other_index
        return best

    @property
    def unmeasured(self) -> list[Variant]:
        """The variants that ran every trial without a single measurement."""
        finished = (variant for variant in self.variants if variant.has_run_every_trial and not variant.error)
        return [variant for variant in finished if not variant.aggregate.verdicts]

    @property
    def headline(self) -> str:
        return self._sentences[0]

    @property
    def caveats(self) -> list[str]:
        return self._sentences[1:]

    @cached_property
    def _sentences(self) -> list[str]:
        """The headline, and then its caveats."""
        scored = [ranking for ranking in self.get_rankings(SCORE) if ranking.statistics and ranking.statistics.count]
        if not scored:
            reason = ": they were blocked" if any(variant.blocked for variant in self.variants) else ""
            return [f"No attempt has a score{' yet' if any(variant.active for variant in self.variants) else reason}."]
        if len(scored) == 1:
            only, aggregate = scored[0], scored[0].variant.aggregate
            verdicts = f"{aggregate.passed:,} of {pluralize(aggregate.verdicts, 'verdict')} passed"
            return [f"{_quote_label(only.variant)} scored {SCORE.format_cell(only.statistics)}, and {verdicts}."]
        compared = [(_quote_label(ranking.variant), ranking.difference) for ranking in scored if ranking.difference]
        if not compared:
            return ["The variants cannot be compared, because they have no measured example in common."]
        differences = dict(sorted(compared, key=lambda item: -item[1].gap))
        centre = next(ranking.variant for ranking in scored if ranking.verdict and not ranking.difference)
        describe = messages.describe_against_baseline if centre is self.baseline else messages.describe_against_best
        sentences = [describe(_quote_label(centre), differences)]
        counts = sorted({difference.paired.examples for difference in differences.values()})
        if counts[0] < len(self.rows):
            shared = f"{counts[0]:,} to {counts[-1]:,}" if len(counts) > 1 else f"{counts[0]:,}"
            sentences.append(f"That is on the {shared} of {len(self.rows):,} examples that both sides measured.")
        sentences += messages.describe_disagreements(differences)
        if unranked := [_quote_label(ranking.variant) for ranking in scored if not ranking.verdict]:
            sentences.append(f"{messages.join_labels(unranked)} could not be compared.")
        return sentences

    @property
    def consistency(self) -> list[Counter[str | None]]:
        """For each variant, the number of examples by the `consistency` of their compared trials."""
        columns = zip(*map(self.figures.select_scenarios, self.rows), strict=True)
        return [Counter(figure.value.consistency for figure in column if figure.value) for column in columns]

    @property
    def worst_first(self) -> list[ExampleRow]:
        """The rows, sorted by their lowest mean score. A row without a score comes last."""

        def get_lowest_score(row: ExampleRow) -> float:
            samples = (scenario.compute_statistics(SCORE) for scenario in row if scenario)
            return min((sample.mean for sample in samples if sample.count), default=math.inf)

        return sorted(self.rows, key=get_lowest_score)

    @property
    def notices(self) -> list[str]:
        return format_notices(self.variants)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.hidden:
            notes.append("This is a shared report. Cost, judge figures and solutions are hidden, not missing.")
        if edited := sum(map(is_edited, self.rows)):
            notes.append(f"Differences leave out {pluralize(edited, 'example')} edited between the runs.")
        return notes + messages.build_quality_notes(self.variants)

    @cached_property
    def total_cost(self) -> float | None:
        """The cost of the attempts and their judges, without reused attempts."""
        billed = [attempt for variant in self.variants for attempt in variant.billed_attempts]
        unattributed = [variant.unattributed_cost for variant in self.variants]
        parts = (*map(COST.read, billed), *map(JUDGE_COST.read, billed), *unattributed)
        costs = [cost for cost in parts if cost is not None]
        return math.fsum(costs) if costs else None

    @property
    def total_cost_text(self) -> str:
        if self.hidden or self.total_cost is None:
            return HIDDEN if self.hidden else DASH
        missing = sum(variant.unpriced_count for variant in self.variants)
        return format_dollars(self.total_cost) + (f" (n={missing:,} missing)" if missing else "")


def _get_verdict_against_best(difference: Difference) -> str:
    verdicts = {"Unchanged": "Within noise", "Worse": "Trails"}
    return "Tied" if difference.is_zero else verdicts.get(difference.verdict, difference.verdict)


def _quote_label(variant: Variant) -> str:
    return f"“{variant.label}”" if " " in variant.label else variant.label


def format_skills(variant: Variant) -> str:
    return ", ".join(f"{skill} ({count:,})" for skill, count in variant.skills_used.items())


def format_activation(variant: Variant) -> str:
    loaded_count, count = variant.activation.passed, variant.activation.verdicts
    if not count:
        return "Not measured"
    return f"{SCORE.format(100 * loaded_count / count)} ({loaded_count:,} of {count:,} measured)"
