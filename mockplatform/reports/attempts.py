"""An attempt: the reports' model of one trial's result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import msgspec

from mockplatform.domain.aggregation import TrialStatus
from mockplatform.domain.trace_reader import TraceCounts
from mockplatform.domain.types.scores import Score, ScoreDetails
from mockplatform.domain.types.statuses import Ending
from mockplatform.domain.types.trials import Measures, Tokens


@dataclass(frozen=True)
class AttemptFile:
    """An input or output file of an attempt. `role` is the segment of its download URL that tells which."""

    role: str
    filename: str
    version: int | None


class ResultRecord(msgspec.Struct, gc=False):
    """A result as a source reads it. The fields up to `backfilled_by` are named like its columns."""

    id: str
    example_id: str
    sequence_number: int
    trial_index: int
    prompt: str | None
    expected_response: str | None
    scores: list[Score]
    failure_kind: str | None
    error_message: str | None
    duration: float | None
    tokens: Tokens | None
    measures: Measures
    backfilled_by: Ending | None = None
    trace_counts: TraceCounts | None = None
    response: str | None = None
    files: tuple[AttemptFile, ...] = ()
    failed_nodes: tuple[str, ...] = ()
    """The ids of the workflow nodes that failed or were interrupted. Only a mock provides them."""


class Attempt(ResultRecord, kw_only=True):
    """A result with the missing-data rule applied. `measured` are the scores that count, and `score` is their mean."""

    outcome: TrialStatus
    measured: list[Score]
    score: float | None
    unmeasured_evaluator_ids: tuple[str, ...]
    """The run's evaluators that have no score in `measured`. It is empty if the whole trial is missing."""

    @property
    def passed(self) -> bool | None:
        return all(score.passed for score in self.measured) if self.measured else None

    @property
    def judge_tokens(self) -> int | None:
        """The judges' tokens as a seed states them, otherwise the sum of the scores' `details.usage`."""
        if self.measures.judge and self.measures.judge.tokens is not None:
            return self.measures.judge.tokens
        usages = [ScoreDetails.from_stored(score.details).usage for score in self.scores if score.details]
        counts = [count for usage in usages if usage for count in (usage.decision, usage.llm_judge) if count]
        return sum(count.input_tokens + count.output_tokens for count in counts) if counts else None


def compute_weighted_score(scores: Iterable[Score], weights: Mapping[str, float]) -> float | None:
    """Return the weighted mean of `scores` in percent. `weights` maps evaluator ids to weights, which default to 1."""
    points = total = 0.0
    for score in scores:
        weight = weights.get(score.evaluator_id, 1)
        total += weight
        points += weight * score.value
    return 100 * points / total if total else None
