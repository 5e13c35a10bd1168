"""A gate's limits, and a run's coverage. Rates are exact fractions, so that a rate equal to its limit passes."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from mockplatform.domain.names import normalize_name
from mockplatform.reports.variants import Scenario, Variant


class Metric(StrEnum):
    """What is compared with the baseline, for each evaluator."""

    PASS_RATE = "pass rate"
    MEAN_SCORE = "mean score"


class Threshold(NamedTuple):
    """The lowest pass rate that passes: of the evaluator with that name or id, or else of all together."""

    min_pass_rate: float
    evaluator: str | None = None

    def is_for(self, id: str, name: str) -> bool:
        return self.evaluator is not None and normalize_name(self.evaluator) in (id, normalize_name(name))


@dataclass(frozen=True)
class Limits:
    """The limits that a run must meet. `max_drop` is in points, and the others are ratios from 0 to 1."""

    thresholds: tuple[Threshold, ...] = ()
    metrics: tuple[Metric, ...] = tuple(Metric)
    max_drop: float | None = None
    """None selects the default allowed drop."""
    min_coverage: float = 0.8
    confidence: float | None = None
    """If set, a drop fails only if the paired test finds it significant at this confidence level."""


def to_decimal_fraction(limit: float) -> Fraction:
    """Return the decimal value that the user typed, not the nearest binary fraction."""
    return Fraction(repr(limit))


class Coverage(NamedTuple):
    """The planned examples and the indexes of their measured trials, under the same keys."""

    planned_count: int
    examples: Mapping[int, Scenario]
    trial_indexes: Mapping[int, Collection[int]]

    @classmethod
    def from_run(cls, run: Variant, evaluator_name: str | None = None) -> Coverage:
        """Count the trials that the named evaluator measured, or by default those that any evaluator did."""
        ids = [evaluator.id for evaluator in run.evaluators if evaluator_name in (None, evaluator.name)]
        indexes = [{index for id in ids for index in example.measured_trials[id]} for example in run.scenarios]
        return cls(run.planned, dict(enumerate(run.scenarios)), dict(enumerate(indexes)))

    @classmethod
    def from_union(cls, coverages: Sequence[Coverage]) -> Coverage:
        trial_indexes = defaultdict[int, set[int]](set)
        for coverage in coverages:
            for key, indexes in coverage.trial_indexes.items():
                trial_indexes[key].update(indexes)
        return max(coverages, key=lambda coverage: coverage.planned_count)._replace(trial_indexes=trial_indexes)

    @property
    def measured_count(self) -> int:
        return sum(map(len, self.trial_indexes.values()))

    @property
    def measured_example_count(self) -> int:
        return sum(map(bool, self.trial_indexes.values()))

    def is_sufficient(self, min_coverage: float) -> bool:
        measured_count = self.measured_count
        return measured_count > 0 and Fraction(measured_count, self.planned_count) >= to_decimal_fraction(min_coverage)


def is_fully_usable(run: Variant, min_coverage: float) -> bool:
    """Whether the run completed without an error, and with `min_coverage` for each of its evaluators."""
    coverages = [Coverage.from_run(run, evaluator.name) for evaluator in run.evaluators]
    is_covered = bool(coverages) and all(coverage.is_sufficient(min_coverage) for coverage in coverages)
    return is_covered and not run.incomplete_reason
