"""The trials that a run is compared with: those of one run, or a pool from the experiment's history."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mockplatform.reports.analysis.limits import Coverage, Limits, Metric
from mockplatform.reports.analysis.pairing import align_examples, is_edited, unify_evaluator_names
from mockplatform.reports.analysis.regression import DropRule, MetricDrop
from mockplatform.reports.statistics.permutation import Trials
from mockplatform.reports.variants import Scenario, Variant

MAX_POOL_RUNS = 10


class ExampleSample(NamedTuple):
    """One metric's values for one example, by trial index. An edit to the example changes its `revision`."""

    example: Scenario
    revision: int
    values: dict[int, float]
    missing_indexes: set[int]


class RunSample(NamedTuple):
    """One evaluator's values of one metric in one run. An example has the same key in every run."""

    run_id: str
    planned_count: int
    examples: dict[int, ExampleSample]

    @property
    def coverage(self) -> Coverage:
        scenarios = {key: sample.example for key, sample in self.examples.items()}
        return Coverage(self.planned_count, scenarios, {key: sample.values for key, sample in self.examples.items()})


class PairedSample(NamedTuple):
    """The values that a run and its baseline both measured. `trials` has the keys of `coverage`."""

    trials: dict[int, Trials]
    coverage: Coverage
    edited_keys: set[int]
    new_keys: set[int]

    def compute_drop(self, rule: DropRule) -> MetricDrop:
        return MetricDrop(list(self.trials.values()), rule)


class TrialPool:
    """The baseline of one evaluator and metric. `skipped_ids` are the runs left out since the last one was added."""

    def __init__(self, min_coverage: float, evaluator_count: int) -> None:
        self.samples = deque[RunSample](maxlen=MAX_POOL_RUNS)
        self.skipped_ids: list[str] = []
        self._min_coverage, self._rule = min_coverage, DropRule(evaluator_count)

    def update(self, sample: RunSample) -> None:
        """Process the next run of the history: it is skipped, replaces the pool or is added to it."""
        is_accepted = sample.coverage.is_sufficient(self._min_coverage)
        if is_accepted and self.samples:
            paired = self.pair_sample(sample)
            drop = paired.compute_drop(self._rule)
            has_dropped = drop.is_regression or drop.is_undetected_total_drop
            is_accepted = paired.coverage.is_sufficient(self._min_coverage) and not has_dropped
            if is_accepted and drop.is_improvement:
                self.samples.clear()
        if is_accepted:
            self.samples.append(sample)
            self.skipped_ids.clear()
        else:
            self.skipped_ids.append(sample.run_id)

    def pair_sample(self, sample: RunSample) -> PairedSample:
        """A trial index that is missing in the run, or in all of the pool, is removed from both."""
        trials, trial_indexes, edited_keys, new_keys = {}, {}, set(), set()
        for key, current in sample.examples.items():
            pooled = [run.examples[key] for run in self.samples if key in run.examples]
            if not pooled:
                new_keys.add(key)
            elif not (pooled := [earlier for earlier in pooled if earlier.revision == current.revision]):
                edited_keys.add(key)
            else:
                missing = current.missing_indexes | set.intersection(*[earlier.missing_indexes for earlier in pooled])
                before = [value for item in pooled for index, value in item.values.items() if index not in missing]
                indexes = [index for index in current.values if index not in missing]
                if before and indexes:
                    trials[key] = Trials(before, [current.values[index] for index in indexes])
                    trial_indexes[key] = indexes
        return PairedSample(trials, Coverage(*self._get_plan(sample, new_keys), trial_indexes), edited_keys, new_keys)

    def _get_plan(self, sample: RunSample, new_keys: set[int]) -> tuple[int, dict[int, Scenario]]:
        """Return the count of trials and the examples to compare: the run's and the newest pooled run's, less new ones.

        An example that the baseline planned but has no result for is missing data, although it looks new.
        """
        newest = self.samples[-1] if self.samples else RunSample("", 0, {})
        absent_count = newest.planned_count - sum(earlier.example.planned for earlier in newest.examples.values())
        new_count = max(sum(sample.examples[key].example.planned for key in new_keys) - absent_count, 0)
        merged = newest.examples | sample.examples
        examples = {key: item.example for key, item in merged.items() if key not in new_keys}
        return max(sample.planned_count - new_count, sum(example.planned for example in examples.values())), examples


class Baseline:
    """Pairs `run` with `history`, which is oldest first. Unless `is_pooled`, the history is used without selection."""

    def __init__(self, run: Variant, history: Sequence[Variant], limits: Limits, *, is_pooled: bool) -> None:
        self.is_pooled = is_pooled
        self.samples: dict[str, dict[Metric, PairedSample]] = {}
        """By evaluator name. It includes the evaluators that only the baseline has."""
        candidates = [earlier for earlier in history if not (is_pooled and earlier.incomplete_reason)]
        variants = [*candidates, run]
        unify_evaluator_names(variants)
        examples = _index_examples(variants)
        run_names = [evaluator.name for evaluator in run.evaluators]
        pools = []
        for name in dict.fromkeys(evaluator.name for variant in variants[::-1] for evaluator in variant.evaluators):
            for metric in limits.metrics:
                samples = [_build_sample(*item, name, metric) for item in zip(variants, examples, strict=True)]
                if metric is Metric.MEAN_SCORE and _is_binary(samples):
                    continue
                pool = TrialPool(limits.min_coverage, max(len(run_names), 1))
                for sample in samples[:-1]:
                    (pool.update if is_pooled else pool.samples.append)(sample)
                if pool.samples or name in run_names:
                    self.samples.setdefault(name, {})[metric] = pool.pair_sample(samples[-1])
                if pool.samples:
                    pools.append(pool)
        pooled_ids = {sample.run_id for pool in pools for sample in pool.samples}
        skipped_ids = {id for pool in pools for id in pool.skipped_ids}
        self.runs = [earlier for earlier in history if earlier.run.id in pooled_ids]
        self.skipped = [earlier.run for earlier in history if earlier.run.id in skipped_ids]
        self.newest = (self.runs or history)[-1]


def _index_examples(variants: Sequence[Variant]) -> list[dict[int, tuple[Scenario, int]]]:
    """Return each variant's examples with their revisions, under keys that all the variants share."""
    indexed: list[dict[int, tuple[Scenario, int]]] = [{} for _ in variants]
    for key, row in enumerate(align_examples(variants[::-1])):
        revisions: list[Scenario] = []
        for examples, example in zip(indexed, row, strict=True):
            if example:
                matches = (index for index, other in enumerate(revisions) if not is_edited([other, example]))
                revision = next(matches, len(revisions))
                if revision == len(revisions):
                    revisions.append(example)
                examples[key] = example, revision
    return indexed[::-1]


def _build_sample(run: Variant, examples: dict[int, tuple[Scenario, int]], name: str, metric: Metric) -> RunSample:
    ids = {evaluator.id for evaluator in run.evaluators if evaluator.name == name}
    samples = {}
    for key, (example, revision) in examples.items():
        values = {
            attempt.trial_index: score.value if metric is Metric.MEAN_SCORE else int(bool(score.passed))
            for attempt in example.attempts
            for score in attempt.measured
            if score.evaluator_id in ids
        }
        samples[key] = ExampleSample(example, revision, values, example.planned_trials - values.keys())
    return RunSample(run.run.id, run.planned, samples)


def _is_binary(samples: Iterable[RunSample]) -> bool:
    return all({*example.values.values()} <= {0, 1} for sample in samples for example in sample.examples.values())
