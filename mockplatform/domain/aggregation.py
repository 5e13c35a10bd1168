"""Score aggregation, and the rule for missing data.

A valid score has a verdict and is not errored. Any other score is missing: it counts neither as 0 nor as a pass.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import fmean

import msgspec
from msgspec.structs import astuple

from mockplatform.domain.rules import normalize_number
from mockplatform.domain.runs.snapshots import EvaluatorSnapshot
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.scores import JudgeUsage, Score, ScoreDetails, TokenCount
from mockplatform.domain.types.statuses import Ending
lazy from mockplatform.domain.runs.results import ScoredResult


class TrialStatus(StrEnum):
    """A trial's final status, derived from its result."""

    ANSWERED = "answered"
    ERROR = "error"
    """The agent answered with an error, which the evaluators score."""
    FAILED = "failed"
    """The target failed in a way that has a `failureKind`. The platform may leave it unscored."""
    BLOCKED = "blocked"
    CANCELLED = "cancelled"
    ABANDONED = "abandoned"
    """The run ended early, and the platform back-filled this result."""

    @classmethod
    def from_result(cls, result: ScoredResult) -> TrialStatus:
        if result.backfilled_by:
            return cls.CANCELLED if result.backfilled_by == Ending.CANCELLED else cls.ABANDONED
        if result.failure_kind:
            return {"auth_required": cls.BLOCKED, "cancelled": cls.CANCELLED}.get(result.failure_kind, cls.FAILED)
        return cls.ANSWERED if result.error_message is None else cls.ERROR

    @cached_property
    def is_missing(self) -> bool:
        """Whether the trial is excluded from every metric."""
        return self in {"blocked", "cancelled", "abandoned"}


def select_valid_scores(status: TrialStatus, scores: Sequence[Score], evaluator_ids: Iterable[str]) -> list[Score]:
    """Return the scores that are aggregated. A `FAILED` trial without scores fails every evaluator."""
    if status.is_missing:
        return []
    if status is TrialStatus.FAILED and not scores:
        return [Score(id, 0, passed=False) for id in evaluator_ids]
    return [score for score in scores if score.passed is not None and not score.is_errored]


@dataclass(slots=True)
class ScoreAggregate:
    """The number of scores with a verdict, the number that passed, and the sum of their values."""

    verdicts: int = 0
    passed: int = 0
    total: float = 0

    @classmethod
    def from_aggregates(cls, aggregates: Iterable[ScoreAggregate]) -> ScoreAggregate:
        result = cls()
        for aggregate in aggregates:
            result.verdicts += aggregate.verdicts
            result.passed += aggregate.passed
            result.total += aggregate.total
        return result

    def add(self, score: Score) -> None:
        if score.passed is not None:
            self.verdicts += 1
            self.passed += score.passed
            self.total += score.value

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.verdicts if self.verdicts else None

    @property
    def mean(self) -> float | None:
        return self.total / self.verdicts if self.verdicts else None


@dataclass
class TrialAggregate:
    """The valid scores of several trials by evaluator id, and the number of blocked trials."""

    by_evaluator: defaultdict[str, ScoreAggregate] = field(default_factory=lambda: defaultdict(ScoreAggregate))
    blocked: int = 0

    def add(self, status: TrialStatus, valid_scores: Iterable[Score]) -> None:
        if status is TrialStatus.BLOCKED:
            self.blocked += 1
        for score in valid_scores:
            self.by_evaluator[score.evaluator_id].add(score)

    @property
    def overall(self) -> ScoreAggregate:
        return ScoreAggregate.from_aggregates(self.by_evaluator.values())


def compute_evaluator_stats(evaluators: Iterable[EvaluatorSnapshot], rows: Iterable[ScoredResult]) -> Json:
    """Return the statistics by evaluator id. Zero values are omitted, as on the platform."""
    by_evaluator: defaultdict[str, list[ScoreDetails]] = defaultdict(list)
    for score in (score for row in rows for score in row.scores):
        if score.details is not None and not score.is_errored:
            by_evaluator[score.evaluator_id].append(ScoreDetails.from_stored(score.details))
    decision_ids = {evaluator.id for evaluator in evaluators if evaluator.type == "decision"}
    return {id: _aggregate_details(by_evaluator[id], is_decision=id in decision_ids) for id in sorted(by_evaluator)}


def _aggregate_details(details: Sequence[ScoreDetails], *, is_decision: bool) -> Json:
    escalated = sum(detail.escalated for detail in details)
    answers = [detail.answer for detail in details if detail.answer]
    confidences = [answer.confidence for answer in answers if answer.confidence is not None]
    usages = [astuple(detail.usage) for detail in details if detail.usage]
    usage = JudgeUsage(*map(_sum_token_counts, zip(*usages, strict=True)))
    stats = {
        "scored": len(details),
        "escalated": escalated,
        "withConfidence": len(confidences),
        "escalatedPercent": normalize_number(100 * escalated / len(details)) if is_decision else None,
        "meanConfidence": normalize_number(fmean(confidences)) if confidences else None,
        "judgeUsage": msgspec.to_builtins(usage),
    }
    return {key: value for key, value in stats.items() if value}


def _sum_token_counts(counts: Iterable[TokenCount | None]) -> TokenCount | None:
    if not (known := list(filter(None, counts))):
        return None
    return TokenCount(sum(count.input_tokens for count in known), sum(count.output_tokens for count in known))
