"""The paired permutation test, which reassigns each example's trials at random between two runs.

A permutation changes the difference only through the second run's total, so that total is the test statistic. Its
distribution is computed exactly, starting with the examples of highest variance. Beyond `_MAX_OPERATIONS`, the other
examples are approximated by one normal distribution with their exact mean and variance.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

_SCALE = 720_720_000
"""The factor that scales values to integers. Decimals and thirds divide it, so equal totals compare as equal."""
_MAX_OPERATIONS = 50_000
"""The maximum number of multiplications in the exact convolution."""
_MAX_TRIALS = 20
"""An example with more trials than this, in both runs together, uses the normal approximation."""
_MAX_PERMUTATIONS = 100
_STEPS = 20
"""An example with over `_MAX_PERMUTATIONS` has its values rounded to this many steps, to limit its distinct totals."""

Distribution = dict[int, float]
"""The probability of each total."""


class Trials(NamedTuple):
    """One example's values in two runs."""

    before: Sequence[float]
    after: Sequence[float]


class _Pool(NamedTuple):
    """One example's values from both runs. The second run has `size` of them, and its observed sum is `total`."""

    values: tuple[int, ...]
    size: int
    total: int

    @classmethod
    def from_trials(cls, trials: Trials) -> _Pool:
        values, size = [round(value * _SCALE) for value in (*trials.after, *trials.before)], len(trials.after)
        lowest = min(values)
        values = [value - lowest for value in values]
        if len(values) <= _MAX_TRIALS and math.comb(len(values), size) > _MAX_PERMUTATIONS and any(values):
            step = max(values) / _STEPS
            values = [round(round(value / step) * step) for value in values]
        return cls(tuple(sorted(values)), size, sum(values[:size]))

    @property
    def mean(self) -> float:
        return self.size * sum(self.values) / len(self.values)

    @property
    def variance(self) -> float:
        count = len(self.values)
        scatter = count * sum(value * value for value in self.values) - sum(self.values) ** 2
        return scatter * self.size * (count - self.size) / (count * count * (count - 1))


def compute_p_value(examples: Iterable[Trials]) -> float:
    """Return the one-sided p-value: the fraction of permutations whose second total is at most the observed one."""
    pools = [_Pool.from_trials(trials) for trials in examples if _has_variance(trials)]
    exact, approximated = _compute_exact_distribution(pools)
    observed = sum(pool.total for pool in pools)
    if not approximated:
        rounding = sum(pool.size for pool in pools)
        return min(math.fsum(probability for total, probability in exact.items() if total <= observed + rounding), 1)
    normal = NormalDist(sum(pool.mean for pool in approximated), math.sqrt(sum(pool.variance for pool in approximated)))
    continuity = math.gcd(*(value for pool in pools for value in pool.values)) / 2
    terms = (probability * normal.cdf(observed + continuity - total) for total, probability in exact.items())
    return min(math.fsum(terms), 1)


def compute_two_sided_p_value(examples: Iterable[Trials], gap: float) -> float:
    """Return the two-sided p-value: twice the one-sided p-value in the direction of `gap`."""
    oriented_examples = examples if gap < 0 else (Trials(trials.after, trials.before) for trials in examples)
    return min(2 * compute_p_value(oriented_examples), 1)


def is_significant(p_value: float, significance: float) -> bool:
    """A `p_value` equal to `significance` is significant, regardless of floating-point error."""
    return p_value < significance or math.isclose(p_value, significance)


def _has_variance(trials: Trials) -> bool:
    values = (*trials.before, *trials.after)
    return bool(trials.before and trials.after) and round(min(values) * _SCALE) != round(max(values) * _SCALE)


def _compute_exact_distribution(pools: Sequence[_Pool]) -> tuple[Distribution, list[_Pool]]:
    """Return the exact distribution of the total of as many pools as `_MAX_OPERATIONS` allows, and the other pools."""
    small = sorted((pool for pool in pools if len(pool.values) <= _MAX_TRIALS), key=lambda pool: -pool.variance)
    large = [pool for pool in pools if len(pool.values) > _MAX_TRIALS]
    exact, operation_count = {0: 1.0}, 0
    for index, pool in enumerate(small):
        totals = _compute_sum_distribution(pool.values, pool.size)
        operation_count += len(exact) * len(totals)
        if operation_count > _MAX_OPERATIONS:
            return exact, large + small[index:]
        exact = _convolve_distributions(exact, totals)
    return exact, large


@lru_cache(maxsize=256)
def _compute_sum_distribution(values: tuple[int, ...], size: int) -> Distribution:
    """The distribution of the sum of `size` of the values, drawn without replacement."""
    ways_by_size = [Counter({0: 1}), *(Counter[int]() for _ in range(size))]
    for value in values:
        for drawn in range(size, 0, -1):
            for total, ways in ways_by_size[drawn - 1].items():
                ways_by_size[drawn][total + value] += ways
    combination_count = math.comb(len(values), size)
    return {total: ways / combination_count for total, ways in ways_by_size[size].items()}


def _convolve_distributions(one: Distribution, other: Distribution) -> Distribution:
    result: Distribution = defaultdict(float)
    for total, probability in one.items():
        for other_total, other_probability in other.items():
            result[total + other_total] += probability * other_probability
    return result
