"""The reports' model of a run, for every source: a variant has scenarios, and a scenario has attempts."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Self

from msgspec import structs

from mockplatform.domain.aggregation import ScoreAggregate, TrialAggregate, TrialStatus
from mockplatform.domain.types.records import Json
from mockplatform.domain.types.statuses import ACTIVE_STATUSES, RunStatus
from mockplatform.domain.types.targets import Target
from mockplatform.domain.types.trials import COST_DECIMALS, RunCost
from mockplatform.errors import UserError, escape_control_characters
from mockplatform.masking import mask_secrets
from mockplatform.reports.attempts import Attempt
from mockplatform.reports.notices import Notice, NoticeKind, build_notices, get_attempts_qualifier
from mockplatform.reports.statistics.measures import COST, HIDDEN, Measure
from mockplatform.reports.statistics.samples import SampleStatistics

COMPLETED = ("completed", "completed_with_warnings")


def format_status(status: str) -> str:
    return status.replace("_", " ").capitalize()


@dataclass(kw_only=True)
class RunInfo:
    """A run's identity and status, without its results. Only a run from a seed has a `name`."""

    id: str
    name: str | None = None
    status: str
    model: str
    variant: str | None = None
    group_id: str
    group: str
    group_size: int = 1
    experiment_id: str
    experiment: str
    started_at: int
    completed_at: int | None

    def __post_init__(self) -> None:
        """Reject an unknown `status`: it may mean active or ended, so neither using nor skipping the run is safe."""
        if self.status not in RunStatus:
            message = f"The run {self.id} of '{self.experiment}' has the unknown status {self.status!r}."
            raise UserError(escape_control_characters(f"{message} Known: {', '.join(RunStatus)}."))

    @property
    def label(self) -> str:
        return self.variant or self.model or self.name or self.group


@dataclass
class WeightedEvaluator:
    """One of a run's evaluators, with its weight in an attempt's score."""

    id: str
    name: str
    weight: float


class AttemptSet:
    """The statistics of a list of attempts. `planned` is the number of attempts that the run scheduled."""

    attempts: list[Attempt]
    planned: int

    def compute_statistics(self, measure: Measure) -> SampleStatistics:
        return SampleStatistics.from_values(map(measure.read, self._counted_attempts), self.planned)

    @cached_property
    def _counted_attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.outcome.is_missing]

    @cached_property
    def totals(self) -> TrialAggregate:
        totals = TrialAggregate()
        for attempt in self.attempts:
            totals.add(attempt.outcome, attempt.measured)
        return totals

    @property
    def blocked(self) -> int:
        return self.totals.blocked

    @cached_property
    def failure_kinds(self) -> Counter[str]:
        """The number of failed trials by `failureKind`. Blocked and cancelled trials are missing, not failed."""
        return Counter(str(attempt.failure_kind) for attempt in self.attempts if attempt.outcome is TrialStatus.FAILED)

    @property
    def aggregate(self) -> ScoreAggregate:
        return self.totals.overall


@dataclass
class Scenario(AttemptSet):
    """One example, with a run's attempts at it."""

    id: str
    number: int
    prompt: str = ""
    expected_response: str | None = None
    planned: int = 0
    attempts: list[Attempt] = field(default_factory=list)

    @cached_property
    def planned_trials(self) -> set[int]:
        """The indexes of its existing and scheduled trials."""
        indexes = {attempt.trial_index for attempt in self.attempts}
        return indexes.union(range(self.planned)) if self.planned > len(indexes) else indexes

    @cached_property
    def measured_trials(self) -> dict[str, set[int]]:
        """The indexes of the trials that each evaluator measured, by its id."""
        indexes = defaultdict(set)
        for attempt in self.attempts:
            for score in attempt.measured:
                indexes[score.evaluator_id].add(attempt.trial_index)
        return indexes

    @cached_property
    def qualifier(self) -> NoticeKind | None:
        return get_attempts_qualifier(self.attempts, self.planned)

    @cached_property
    def consistency(self) -> str | None:
        """Whether `every` trial with a verdict passes, `some` or `none`."""
        verdicts = {attempt.passed for attempt in self.attempts} - {None}
        return "some" if len(verdicts) > 1 else "every" if True in verdicts else "none" if verdicts else None


@dataclass
class Variant(AttemptSet):
    """One run with its results. The keys of `settings` are display names."""

    run: RunInfo
    target: Target
    settings: Json
    evaluators: list[WeightedEvaluator]
    baseline: bool
    error: str | None
    planned: int
    scenarios: list[Scenario]
    source: str
    cost: RunCost
    """The run's own total. It has no `total` in v1."""
    hidden: bool = False
    is_masked: bool = False

    def __post_init__(self) -> None:
        self.label = self.run.label
        self.active = self.run.status in ACTIVE_STATUSES
        self.skill: str | None = self.settings.get("Skill")
        self.repeats = max((scenario.planned for scenario in self.scenarios), default=0)
        self.weights = {evaluator.id: evaluator.weight for evaluator in self.evaluators}
        self.attempts = [attempt for scenario in self.scenarios for attempt in scenario.attempts]

    @cached_property
    def notices(self) -> list[Notice]:
        return build_notices(self)

    @property
    def incomplete_reason(self) -> str | None:
        """Why the run is incomplete, as a sentence's predicate. A run with an error may have a completed status."""
        if self.error:
            return f"ended with an error: {self.error.rstrip('.')}"
        return None if self.run.status in COMPLETED else f"has the status {self.run.status}"

    @property
    def has_run_every_trial(self) -> bool:
        """The status `failed` without an error message means that no trial had an answer that could be scored."""
        return self.run.status in COMPLETED or (self.run.status == RunStatus.FAILED and not self.error)

    @property
    def planned_examples(self) -> int:
        absent_trials = self.planned - sum(scenario.planned for scenario in self.scenarios)
        return len(self.scenarios) + max(absent_trials, 0) // max(self.settings["Repeats"], 1)

    @cached_property
    def platform_aggregate(self) -> ScoreAggregate:
        """The aggregate of every stored verdict, including those that reports treat as missing data."""
        aggregate = ScoreAggregate()
        for attempt in self.attempts:
            for score in attempt.scores:
                aggregate.add(score)
        return aggregate

    def is_copy_of(self, other: Variant) -> bool:
        """Whether both are the same run. Ids are not sufficient, since a mock derives them from names and times."""
        same_start = (self.run.id, self.run.started_at) == (other.run.id, other.run.started_at)
        return same_start and self._list_result_keys() == other._list_result_keys()

    def _list_result_keys(self) -> list[object]:
        return [
            (attempt.id, attempt.duration, sorted((score.value, score.passed) for score in attempt.measured))
            for attempt in self.attempts
        ]

    @cached_property
    def consistency(self) -> dict[str, int]:
        counts = Counter(scenario.consistency for scenario in self.scenarios)
        return {kind: counts[kind] for kind in ("every", "some", "none")}

    def get_statistics(self, measure: Measure, scenario: Scenario | None = None) -> SampleStatistics | None:
        """Return the statistics of `measure` in `scenario` or the whole run, or None if a shared report hides it."""
        return None if self.hidden and measure.is_private else (scenario or self).compute_statistics(measure)

    def format_measure(self, measure: Measure, attempt: Attempt) -> str:
        if self.hidden and measure.is_private:
            return HIDDEN
        value = None if attempt.outcome.is_missing else measure.read(attempt)
        return measure.missing_text if value is None else measure.format(value)

    def aggregate_by_evaluator(self, scenarios: Iterable[AttemptSet] | None = None) -> dict[str, ScoreAggregate]:
        """Return the aggregate by evaluator name, over `scenarios` or the whole run."""
        attempt_sets = [self] if scenarios is None else list(scenarios)
        totals = [attempt_set.totals.by_evaluator for attempt_set in attempt_sets]
        combine = ScoreAggregate.from_aggregates
        return {item.name: combine(total[item.id] for total in totals) for item in self.evaluators}

    def get_aggregate(self, evaluator: str | None, attempt_set: AttemptSet) -> ScoreAggregate:
        """Return the aggregate of `attempt_set` for the evaluator named `evaluator`, or for all if that is None."""
        if evaluator is None:
            return attempt_set.aggregate
        totals = attempt_set.totals.by_evaluator
        return ScoreAggregate.from_aggregates(totals[item.id] for item in self.evaluators if item.name == evaluator)

    def get_skill_state(self, attempt: Attempt) -> str:
        if self.skill and (attempt.outcome.is_missing or attempt.measures.skills is None):
            return "Not measured"
        return "Loaded" if self.skill and self.skill in (attempt.measures.skills or ()) else "Not loaded"

    @cached_property
    def activation(self) -> ScoreAggregate:
        """Skill usage as an aggregate, in which an attempt passes if it loaded the skill."""
        states = Counter(map(self.get_skill_state, self.attempts))
        return ScoreAggregate(verdicts=states["Loaded"] + states["Not loaded"], passed=states["Loaded"])

    @cached_property
    def skills_used(self) -> dict[str, int]:
        """How many attempts invoked each skill, whether or not it is the one under test."""
        skill_lists = (attempt.measures.skills or () for attempt in self._counted_attempts)
        return Counter(skill for skills in skill_lists for skill in dict.fromkeys(skills))

    @cached_property
    def billed_attempts(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if not attempt.measures.reused]

    @property
    def unattributed_cost(self) -> float | None:
        """The part of the run's total that no result shows: on the platform, that of blocked and errored trials."""
        if self.cost.total is None:
            return None
        results_cost = math.fsum(COST.read(attempt) or 0 for attempt in self.attempts)
        return max(round(self.cost.total - results_cost, COST_DECIMALS), 0)

    @property
    def unpriced_count(self) -> int:
        """The number of billed attempts whose cost is in neither their result nor the run's total."""
        count = sum(COST.read(attempt) is None for attempt in self.billed_attempts)
        return count if self.cost.total is None else min(count, max(len(self.attempts) - self.cost.priced_trials, 0))

    def mask_secrets(self) -> Self:
        """Mask the free text in place, except answers and reasoning, which no published output includes.

        `settings` keep their values, so that two credentials still differ. Views read them with `get_display_setting`.
        """
        mask_text = cache(mask_secrets)  # an example's trials repeat its texts
        self.is_masked, self.error, self.source = True, mask_text(self.error), mask_text(self.source)
        for scenario in self.scenarios:
            scenario.prompt = mask_text(scenario.prompt)
            scenario.expected_response = mask_text(scenario.expected_response)
        for attempt in self.attempts:
            attempt.prompt, attempt.expected_response = mask_text(attempt.prompt), mask_text(attempt.expected_response)
            attempt.error_message = mask_text(attempt.error_message)
        return self

    def get_display_setting(self, key: str) -> Any:
        value, name = self.settings.get(key), key.removeprefix("config.")
        return next(iter(mask_secrets({name: value}).values())) if self.is_masked else value

    def hide_private_data(self) -> None:
        """Remove the data that a shared report excludes, so that no view can show it."""
        self.hidden, self.error, self.cost = True, None, RunCost()
        for attempt in self.attempts:
            attempt.measures = structs.replace(attempt.measures, cost=None, judge=None)
            attempt.response, attempt.error_message, attempt.files = None, None, ()
            attempt.scores = [structs.replace(score, reasoning=None, details=None) for score in attempt.scores]
            attempt.measured = [structs.replace(score, reasoning=None, details=None) for score in attempt.measured]


ExampleRow = list[Scenario | None]
"""One example in each of several variants."""


def get_first_scenario(row: ExampleRow) -> Scenario:
    return next(filter(None, row))


def is_blocked(row: ExampleRow) -> bool:
    return any(scenario.blocked for scenario in row if scenario)
