"""The measurements that runs have in common. All comparisons use these, so missing data cannot look like a change."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import attrgetter, sub
from typing import NamedTuple

from msgspec import structs

from mockplatform.domain.aggregation import ScoreAggregate
from mockplatform.masking import mask_secrets
from mockplatform.reports.attempts import compute_weighted_score
from mockplatform.reports.statistics.measures import SCORE
from mockplatform.reports.variants import ExampleRow, Scenario, Variant, get_first_scenario


class Pair(NamedTuple):
    """One example in two runs, with only the trials and scores that can be compared."""

    before: Scenario
    after: Scenario

    @property
    def score_distance(self) -> float:
        return abs(self.after.compute_statistics(SCORE).mean - self.before.compute_statistics(SCORE).mean)


class Overlap:
    """The measurements that some variants have in common.

    Where one variant lacks an evaluator's score for a trial that it planned, every variant loses that evaluator's score
    for that trial of that example. An example is shared if it is unedited and each variant has a score left.
    """

    def __init__(self, variants: Sequence[Variant]) -> None:
        self.variants, self.rows = variants, align_examples(variants)
        unify_evaluator_names(variants)
        self._ids = [{evaluator.name: evaluator.id for evaluator in variant.evaluators} for variant in variants]
        self._names = [name for name in self._ids[0] if all(name in ids for ids in self._ids)]
        full_rows = [list(filter(None, row)) for row in self.rows if all(row)]
        unedited = [row for row in full_rows if not is_edited(row)]
        self.edited = len(full_rows) - len(unedited)
        filtered_rows = map(self._keep_shared_scores, unedited)
        self.shared = [row for row in filtered_rows if all(scenario.attempts for scenario in row)]

    @property
    def pairs(self) -> list[Pair]:
        """The shared examples of two variants."""
        return [Pair(*row) for row in self.shared]

    def aggregate_by_evaluator(self) -> dict[str, list[ScoreAggregate]]:
        """Return each variant's aggregate of the shared measurements, by evaluator name."""
        columns = ([row[index] for row in self.shared] for index in range(len(self.variants)))
        return transpose_aggregates(list(map(Variant.aggregate_by_evaluator, self.variants, columns, strict=True)))

    def _keep_shared_scores(self, row: list[Scenario]) -> list[Scenario]:
        shared_trials: list[dict[str, set[int]]] = [{} for _ in row]
        for name in self._names:
            ids = [by_name[name] for by_name in self._ids]
            measured = [scenario.measured_trials[id] for scenario, id in zip(row, ids, strict=True)]
            planned = (scenario.planned_trials for scenario in row)
            missing = set[int]().union(*map(sub, planned, measured, strict=True))
            if all(trials - missing for trials in measured):
                for side, id, trials in zip(shared_trials, ids, measured, strict=True):
                    side[id] = trials - missing
        return list(map(_filter_scores, row, shared_trials, self.variants, strict=True))


def _filter_scores(scenario: Scenario, trials: dict[str, set[int]], variant: Variant) -> Scenario:
    """Return a copy of `scenario` with only the scores in `trials`, which maps evaluator ids to trial indexes."""
    attempts = []
    for attempt in scenario.attempts:
        scores = [score for score in attempt.measured if attempt.trial_index in trials.get(score.evaluator_id, ())]
        if scores and len(scores) == len(attempt.measured):
            attempts.append(attempt)
        elif scores:
            weighted_score = compute_weighted_score(scores, variant.weights)
            attempts.append(structs.replace(attempt, measured=scores, score=weighted_score))
    return replace(scenario, attempts=attempts)


def align_examples(variants: Sequence[Variant]) -> list[ExampleRow]:
    """One row for each example. Examples match by id and prompt, or else by prompt, or else by id."""
    rows: list[ExampleRow] = []
    for index, variant in enumerate(variants):
        unmatched = variant.scenarios
        for key in (attrgetter("id", "prompt"), attrgetter("prompt"), attrgetter("id")):
            open_rows: dict[object, deque[ExampleRow]] = defaultdict(deque)
            for row in rows:
                if not row[index]:
                    open_rows[key(get_first_scenario(row))].append(row)
            candidates, unmatched = unmatched, []
            for scenario in candidates:
                if matches := open_rows.get(key(scenario)):
                    matches.popleft()[index] = scenario
                else:
                    unmatched.append(scenario)
        rows += [[scenario if column == index else None for column in range(len(variants))] for scenario in unmatched]
    return rows


def is_edited(row: Sequence[Scenario | None]) -> bool:
    """Whether the example's prompt or expected answer changed between the runs."""
    scenarios = list(filter(None, row))
    return any(_has_different_texts(map(attrgetter(name), scenarios)) for name in ("prompt", "expected_response"))


def _has_different_texts(texts: Iterable[str | None]) -> bool:
    """Whether the texts differ. One that a back-filled result lacks, or that a recording masked, is no edit."""
    distinct_texts = set(filter(None, texts))
    return len(distinct_texts) > 1 and len(set(map(mask_secrets, distinct_texts))) > 1


def transpose_aggregates(columns: Sequence[dict[str, ScoreAggregate]]) -> dict[str, list[ScoreAggregate]]:
    """Transpose `columns` into one row of aggregates for each evaluator name."""
    names = dict.fromkeys(name for column in columns for name in column)
    return {name: [column.get(name, ScoreAggregate()) for column in columns] for name in names}


def unify_evaluator_names(variants: Sequence[Variant]) -> None:
    """Give an evaluator that was renamed, or imported without its name, the name that the last run has for it."""
    names = {evaluator.id: evaluator.name for evaluator in variants[-1].evaluators}
    for variant in variants[:-1]:
        own_names = {evaluator.name for evaluator in variant.evaluators}
        for evaluator in variant.evaluators:
            if evaluator.name not in names.values() and names.get(evaluator.id, evaluator.name) not in own_names:
                evaluator.name = names[evaluator.id]
