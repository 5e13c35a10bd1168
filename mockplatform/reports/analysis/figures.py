"""The figures that a view shows side by side: those that the verdicts used, not each run's own."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.reports.analysis.difference import Difference
from mockplatform.reports.analysis.pairing import Overlap, transpose_aggregates
from mockplatform.reports.statistics.measures import Measure
from mockplatform.reports.statistics.samples import SampleStatistics
from mockplatform.reports.variants import ExampleRow, Scenario, Variant

type ColumnPair = tuple[int, int]
"""The index of a baseline, and that of the variant that is compared with it."""


class Figure[T](NamedTuple):
    """A column's value. `baseline` is the value that it was compared with, if the baseline's column shows another."""

    value: T
    baseline: T | None = None
    is_excluded: bool = False
    """Whether `value` is the run's own, because no comparison of its column could use it."""


class ComparedFigures:
    """The figures of `variants`, restricted to the measurements in `overlaps`.

    A baseline of several variants may share different trials with each. Its column shows the largest of those sets.
    """

    def __init__(self, variants: Sequence[Variant], overlaps: Mapping[ColumnPair, Overlap]) -> None:
        self._variants, self._overlaps = variants, overlaps
        self._pairs = {key: {pair.after.id: pair for pair in overlap.pairs} for key, overlap in overlaps.items()}

    def select_statistics(self, measure: Measure) -> list[Figure[SampleStatistics | None]]:
        own = [variant.get_statistics(measure) for variant in self._variants]
        compared: dict[ColumnPair, Sequence[SampleStatistics | None]] = {}
        for key, overlap in self._overlaps.items():
            if difference := Difference.from_pairs(measure, overlap.pairs):
                sides = zip((difference.before, difference.after), overlap.variants, strict=True)
                compared[key] = [SampleStatistics.from_values(side.values, run.planned) for side, run in sides]
        return self._select_figures(own, compared, attrgetter("count"))

    def select_scenarios(self, row: ExampleRow) -> list[Figure[Scenario | None]]:
        compared = {
            key: pairs[scenario.id]
            for key, pairs in self._pairs.items()
            if (scenario := row[key[1]]) and scenario.id in pairs
        }
        return self._select_figures(row, compared, attrgetter("aggregate.verdicts"))

    def select_pass_rates(self) -> list[tuple[str | None, list[Figure[ScoreAggregate]]]]:
        """Return a row for all evaluators together, whose name is None, and then one for each evaluator."""
        own = transpose_aggregates([variant.aggregate_by_evaluator() for variant in self._variants])
        shared = {key: overlap.aggregate_by_evaluator() for key, overlap in self._overlaps.items() if overlap.shared}
        totals = {
            key: [ScoreAggregate.from_aggregates(side) for side in zip(*rows.values(), strict=True)]
            for key, rows in shared.items()
        }
        get_size = attrgetter("verdicts")
        own_totals = [variant.aggregate for variant in self._variants]
        table: list[tuple[str | None, list[Figure[ScoreAggregate]]]] = [
            (None, self._select_figures(own_totals, totals, get_size))
        ]
        for name, aggregates in own.items():
            compared = {key: rows[name] for key, rows in shared.items() if name in rows and rows[name][0].verdicts}
            table.append((name, self._select_figures(aggregates, compared, get_size)))
        return table

    def _select_figures[T](
        self, own: Sequence[T], compared: Mapping[ColumnPair, Sequence[T]], get_size: Callable[[T], int]
    ) -> list[Figure[T]]:
        """`compared` has the baseline's value and the variant's. A column that is in no pair keeps its `own` value."""
        figures = [Figure(value, is_excluded=bool(self._overlaps)) for value in own]
        for (baseline_index, _), (before, _) in sorted(compared.items(), key=lambda item: get_size(item[1][0])):
            figures[baseline_index] = Figure(before)
        for (baseline_index, index), (before, after) in compared.items():
            figures[index] = Figure(after, None if before == figures[baseline_index].value else before)
        return figures


def format_statistics_figure(measure: Measure, figure: Figure[SampleStatistics | None], *, full: bool = False) -> str:
    text = (measure.format_full_cell if full else measure.format_cell)(figure.value)
    is_measured = bool(figure.value and figure.value.count)
    return text + format_basis(figure, lambda sample: measure.format(sample.mean), is_measured=is_measured)


def format_basis(figure: Figure[Any], format_value: Callable[[Any], str], *, is_measured: bool) -> str:
    """Return the suffix that says what `figure` was compared with, or "" if the baseline's column shows that."""
    if figure.baseline:
        return f", against {format_value(figure.baseline)}"
    return ", not compared" if figure.is_excluded and is_measured else ""
