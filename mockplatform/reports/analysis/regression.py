"""The drop of one metric from its baseline, and the drop that is allowed."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

from mockplatform.reports.statistics.permutation import Trials, compute_p_value, is_significant

MIN_ALLOWED_DROP = 2.0
"""In points."""
FALSE_ALARM_RATE = 0.025
"""The one-sided significance level of the default allowed drop, for all of a run's evaluators together."""
IMPROVEMENT_Z_SCORE = 3


class DropRule(NamedTuple):
    """A drop is a regression if it exceeds the allowed drop and its p-value is at most `significance`, if that is set.

    The allowed drop is `max_drop` points. If that is None, it is derived from the baseline's variance, unless
    `significance` already accounts for the variance.
    """

    evaluator_count: int = 1
    max_drop: float | None = None
    significance: float | None = None

    @property
    def is_default(self) -> bool:
        return self.max_drop is None and self.significance is None


@dataclass
class MetricDrop:
    """One metric's values, from 0 to 1, in a baseline and a run. Every example has some in both, and equal weight."""

    examples: Sequence[Trials]
    rule: DropRule

    @cached_property
    def baseline_points(self) -> float:
        return _compute_mean_points([before for before, _ in self.examples])

    @cached_property
    def run_points(self) -> float:
        return _compute_mean_points([after for _, after in self.examples])

    @property
    def points(self) -> float:
        """Negative for an improvement. Floating-point error is rounded off, so a drop equal to its limit passes."""
        return round(self.baseline_points - self.run_points, 9)

    @cached_property
    def allowed_points(self) -> float:
        if not self.rule.is_default:
            return MIN_ALLOWED_DROP if self.rule.max_drop is None else self.rule.max_drop
        z_score = NormalDist().inv_cdf(1 - FALSE_ALARM_RATE / self.rule.evaluator_count)
        return max(MIN_ALLOWED_DROP, z_score * self._compute_standard_error(include_run=False))

    @cached_property
    def p_value(self) -> float:
        return compute_p_value(self.examples)

    @property
    def is_over_limit(self) -> bool:
        return self.points > self.allowed_points

    @property
    def is_regression(self) -> bool:
        if not self.is_over_limit:
            return False
        return self.rule.significance is None or is_significant(self.p_value, self.rule.significance)

    @property
    def is_improvement(self) -> bool:
        gain = -self.points
        return gain > MIN_ALLOWED_DROP and gain > IMPROVEMENT_Z_SCORE * self._compute_standard_error(include_run=True)

    @property
    def is_too_noisy(self) -> bool:
        """Whether the baseline's variance alone makes a drop to zero undetectable."""
        return self.rule.is_default and MIN_ALLOWED_DROP < self.baseline_points <= self.allowed_points

    @property
    def is_undetected_total_drop(self) -> bool:
        return self.is_too_noisy and not self.run_points

    @cached_property
    def is_total_drop_detectable(self) -> bool:
        """Whether a drop to zero would be a regression."""
        examples = [Trials(before, [0] * len(after)) for before, after in self.examples]
        return MetricDrop(examples, self.rule).is_regression

    @cached_property
    def smallest_detectable_points(self) -> float | None:
        """The smallest drop of a pass rate that would be a regression, or None if none would."""
        if not self.is_total_drop_detectable:
            return None
        lost_counts = range(sum(pass_count for pass_count, _ in self._expected_pass_counts))
        lost_count = bisect_left(lost_counts, True, key=lambda count: self._simulate_lost_passes(count).is_regression)
        points = self._simulate_lost_passes(lost_count).points
        return min(points, self.points) if self.is_regression else points

    def _compute_standard_error(self, *, include_run: bool) -> float:
        """In points. Without `include_run`, the run's values cannot affect it."""
        variance = sum(
            _compute_variance([*before, *after] if include_run else before) * (1 / len(after) + 1 / len(before))
            for before, after in self.examples
        )
        return 100 * math.sqrt(variance) / len(self.examples)

    @cached_property
    def _expected_pass_counts(self) -> list[tuple[int, Trials]]:
        """Each example's pass count in a run at the baseline's rate, in descending order."""
        counts = [(round(sum(pair.before) * len(pair.after) / len(pair.before)), pair) for pair in self.examples]
        return sorted(counts, key=lambda item: -item[0])

    def _simulate_lost_passes(self, lost_count: int) -> MetricDrop:
        """Return the drop of a run at the baseline's rate less `lost_count` passes, removed example by example."""
        examples = []
        for pass_count, (before, after) in self._expected_pass_counts:
            remaining_count = max(pass_count - lost_count, 0)
            examples.append(Trials(before, [1] * remaining_count + [0] * (len(after) - remaining_count)))
            lost_count -= pass_count - remaining_count
        return MetricDrop(examples, self.rule)


def _compute_mean_points(examples: Sequence[Sequence[float]]) -> float:
    return 100 * math.fsum(sum(values) / len(values) for values in examples) / len(examples)


def _compute_variance(values: Sequence[float]) -> float:
    """Return the sample variance, or 0 for one value. `statistics.variance` uses fractions, and is much slower."""
    count = len(values)
    return max(math.sumprod(values, values) - sum(values) ** 2 / count, 0) / max(count - 1, 1)
