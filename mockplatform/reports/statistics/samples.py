"""The statistics of a list of measurements, and of the difference between two."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean, quantiles
from typing import NamedTuple

EPSILON = 1e-9
"""A smaller difference is floating-point error."""


@dataclass
class SampleStatistics:
    """A sample of measurements, and the number that are missing. The statistics are undefined if `count` is 0."""

    values: list[float]
    count: int
    missing: int
    mean: float

    @classmethod
    def from_values(cls, measured: Iterable[float | None], planned: int = 0) -> SampleStatistics:
        values = [value for value in measured if value is not None]
        return cls(values, len(values), max(planned - len(values), 0), fmean(values) if values else 0)

    @cached_property
    def sd(self) -> float:
        """The population standard deviation, which matches Tessl's published values."""
        if not self.values or self.low == self.high:  # the mean of equal values can have a rounding error
            return 0.0
        # `statistics.pstdev` computes with fractions, which would take a sixth of a large report's time.
        return math.dist(self.values, [self.mean] * self.count) / math.sqrt(self.count)

    @property
    def low(self) -> float:
        return min(self.values)

    @property
    def high(self) -> float:
        return max(self.values)

    def to_dict(self) -> dict[str, float | None]:
        if not self.count:
            return dict.fromkeys(("min", "q1", "median", "mean", "q3", "max", "sd"))
        q1, median, q3 = quantiles(self.values, method="inclusive") if self.count > 1 else self.values * 3
        low, high = self.low, self.high
        return {"min": low, "q1": q1, "median": median, "mean": self.mean, "q3": q3, "max": high, "sd": self.sd}

    def compute_noise(self, other: SampleStatistics) -> float:
        return math.hypot(self.sd, other.sd)

    def is_beyond_noise(self, other: SampleStatistics) -> bool:
        return abs(self.mean - other.mean) > self.compute_noise(other) + EPSILON


class PairedDifference(NamedTuple):
    """The mean of the per-example differences. `interval` is None with fewer than two examples."""

    examples: int
    mean: float
    interval: tuple[float, float] | None

    @classmethod
    def from_differences(cls, differences: Sequence[float]) -> PairedDifference:
        sample = SampleStatistics.from_values(differences)
        if sample.count < 2:
            return cls(sample.count, sample.mean, None)
        margin = compute_t_critical(sample.count - 1) * sample.sd / math.sqrt(sample.count - 1)
        return cls(sample.count, sample.mean, (sample.mean - margin, sample.mean + margin))


@cache
def compute_t_critical(degrees_of_freedom: int) -> float:
    """Student's t for a 95% interval, by bisection on its exact series. SciPy would double the size of the image."""
    odd = degrees_of_freedom % 2

    def compute_probability(angle: float) -> float:
        cosine, total = math.cos(angle), 0.0
        term = cosine if odd else 1.0
        for power in range(odd, degrees_of_freedom - 1, 2):
            total += term
            term *= cosine * cosine * (power + 1) / (power + 2)
        return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total

    low, high = 0.0, math.pi / 2
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if compute_probability(middle) < 0.95 else (low, middle)
    return math.sqrt(degrees_of_freedom) * math.tan(low)
