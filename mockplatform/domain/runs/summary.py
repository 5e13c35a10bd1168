"""The platform's summary of a run's results. Reports aggregate scores by another rule, in `aggregation`."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import NamedTuple, Self

from mockplatform.domain.runs.results import ScoredResult
from mockplatform.domain.types.statuses import FailureKind, RunStatus


class RunSummary(NamedTuple):
    status: RunStatus
    """`failed` if every trial has an error or only errored scores. Low scores never affect it."""
    means: dict[str, float]
    """The mean score by evaluator id, without the errored scores."""

    @classmethod
    def from_results(cls, rows: Iterable[ScoredResult]) -> Self:
        values: defaultdict[str, list[float]] = defaultdict(list)
        failed_count = scored_count = warning_count = 0
        for row in rows:
            errored_count = 0
            for score in row.scores:
                if score.is_errored:
                    errored_count += 1
                else:
                    values[score.evaluator_id].append(score.value)
            if row.error_message is not None or 0 < errored_count == len(row.scores):
                failed_count += 1
            else:
                scored_count += 1
            if errored_count or row.failure_kind == FailureKind.PARTIAL_FAILURE:
                warning_count += 1
        means = {id: _compute_mean(values[id]) for id in sorted(values)}
        if failed_count and not scored_count:
            return cls(RunStatus.FAILED, means)
        return cls(RunStatus.COMPLETED_WITH_WARNINGS if failed_count or warning_count else RunStatus.COMPLETED, means)


def _compute_mean(values: list[float]) -> float:
    """Sum from left to right, as Go does. The built-in `sum` compensates for rounding errors."""
    return reduce(add, values) / len(values)
