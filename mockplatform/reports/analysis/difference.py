"""The difference between two variants: in a measure, in their examples, and in their settings."""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from mockplatform.errors import pluralize
from mockplatform.json_codec import encode_json
from mockplatform.reports.analysis.pairing import Pair
from mockplatform.reports.statistics.measures import SCORE, Measure, format_p_value
from mockplatform.reports.statistics.permutation import Trials, compute_two_sided_p_value, is_significant
from mockplatform.reports.statistics.samples import EPSILON, PairedDifference, SampleStatistics
from mockplatform.reports.variants import Variant

SIGNIFICANCE = 0.05
"""A difference is reported as clear if its p-value is at most this."""


class Verdict(StrEnum):
    BETTER = "Better"
    WORSE = "Worse"
    UNCHANGED = "Unchanged"


class Difference:
    """How one measure differs between two runs.

    `gain` is the `gap`, signed so that higher is better. `change` is the verdict of the noise band, and `clear_change`
    that of the paired test. `verdict` combines them.
    """

    def __init__(self, measure: Measure, examples: Sequence[tuple[SampleStatistics, SampleStatistics]]) -> None:
        self.measure = measure
        self.before = SampleStatistics.from_values(value for before, _ in examples for value in before.values)
        self.after = SampleStatistics.from_values(value for _, after in examples for value in after.values)
        self.paired = PairedDifference.from_differences([after.mean - before.mean for before, after in examples])
        self.gap, self.noise = self.after.mean - self.before.mean, self.before.compute_noise(self.after)
        self.gain = self.gap if measure is SCORE else -self.gap
        self.is_zero = abs(self.gap) < EPSILON
        self._direction = Verdict.BETTER if self.gain > 0 else Verdict.WORSE
        self.change = self._direction if self.before.is_beyond_noise(self.after) else Verdict.UNCHANGED
        self._trials = [Trials(before.values, after.values) for before, after in examples]

    @classmethod
    def from_pairs(cls, measure: Measure, pairs: Sequence[Pair]) -> Difference | None:
        """Return the difference on the examples for which both runs have `measure`, or None if there are none."""
        samples = ((pair.before.compute_statistics(measure), pair.after.compute_statistics(measure)) for pair in pairs)
        examples = [(before, after) for before, after in samples if before.count and after.count]
        return cls(measure, examples) if examples else None

    @cached_property
    def p_value(self) -> float:
        return 1 if self.is_zero else compute_two_sided_p_value(self._trials, self.gap)

    @property
    def clear_change(self) -> Verdict:
        return self._direction if is_significant(self.p_value, SIGNIFICANCE) else Verdict.UNCHANGED

    @property
    def is_clear(self) -> bool:
        return self.clear_change is not Verdict.UNCHANGED

    @property
    def verdict(self) -> Verdict:
        """The paired test's verdict if it finds a clear difference, and otherwise the noise band's."""
        return self.clear_change if self.is_clear else self.change

    @property
    def disagreement(self) -> str | None:
        """The explanation, if the noise band and the paired test disagree."""
        if self.change is self.clear_change:
            return None
        if self.change is Verdict.UNCHANGED:
            return "inside the noise band, but it is significant when each example is compared with itself"
        return "beyond the noise band, but it is not statistically significant with so few trials"

    def __str__(self) -> str:
        delta, noise = self.measure.format_signed(self.gap), self.measure.format_magnitude(self.noise)
        text = f"{delta}, noise ±{noise}, over {pluralize(self.paired.examples, 'example')}"
        return text if self.is_zero else f"{text}; {format_p_value(self.p_value)}"


def _classify_change(pair: Pair) -> Verdict:
    """Compare the example's pass rates and, if they are equal, its scores against the noise band."""
    gap = (pair.after.aggregate.pass_rate or 0) - (pair.before.aggregate.pass_rate or 0)
    if abs(gap) > EPSILON:
        return Verdict.BETTER if gap > 0 else Verdict.WORSE
    difference = Difference.from_pairs(SCORE, [pair])
    return difference.change if difference else Verdict.UNCHANGED


def filter_by_verdict(pairs: Sequence[Pair], verdict: Verdict) -> list[Pair]:
    """Return the `pairs` with that `verdict`, in descending order of the change in score."""
    return sorted((pair for pair in pairs if _classify_change(pair) is verdict), key=lambda pair: -pair.score_distance)


class VariantSettings(NamedTuple):
    """The variants' settings: `differing` has each variant's value, and `same` the common value."""

    differing: dict[str, list[Any]]
    same: dict[str, Any]

    @classmethod
    def from_variants(cls, variants: Sequence[Variant]) -> VariantSettings:
        keys = dict.fromkeys(key for variant in variants for key in variant.settings)
        values = {key: [variant.get_display_setting(key) for variant in variants] for key in keys}
        stored = {key: [variant.settings.get(key) for variant in variants] for key in keys}
        differing = {key: values[key] for key, row in stored.items() if any(value != row[0] for value in row)}
        same = {key: row[0] for key, row in values.items() if key not in differing and row[0] is not None}
        return cls(differing, same)


def format_setting(value: Any) -> str:
    return "none" if value is None else value if isinstance(value, str) else encode_json(value).decode()
