"""The gate's evaluation of one run, and the reasons why it fails."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from heapq import nlargest
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from mockplatform.domain.aggregation import ScoreAggregate, TrialStatus
from mockplatform.errors import pluralize
from mockplatform.reports.analysis.baselines import Baseline
from mockplatform.reports.analysis.difference import Verdict, filter_by_verdict
from mockplatform.reports.analysis.limits import Coverage, Limits, Metric, is_fully_usable, to_decimal_fraction
from mockplatform.reports.analysis.pairing import Overlap, Pair
from mockplatform.reports.analysis.regression import DropRule, MetricDrop
from mockplatform.reports.statistics.measures import format_p_value, format_ratio
from mockplatform.reports.statistics.permutation import Trials
from mockplatform.reports.variants import Scenario, Variant, is_blocked

MAX_LISTED = 5


class FailureCause(StrEnum):
    THRESHOLD = "threshold"
    REGRESSION = "regression"
    FAILED_TRIALS = "failed-trials"
    MISSING_DATA = "missing-data"


class WorstExample(NamedTuple):
    """An example that contributed to a failure. `loss` ranks it, and `detail` describes its values."""

    scenario: Scenario
    loss: float
    detail: str


class Failure(NamedTuple):
    """One reason for which a gate failed. Without an `evaluator` it is about the whole run."""

    kind: FailureCause
    message: str
    evaluator: str | None = None
    examples: tuple[WorstExample, ...] = ()


def _describe_failed_verdicts(scenario: Scenario, aggregate: ScoreAggregate) -> WorstExample:
    passed_count, count = aggregate.passed, aggregate.verdicts
    return WorstExample(scenario, count - passed_count, f"{passed_count:,} of {count:,} passed")


def _describe_example_drop(scenario: Scenario, trials: Trials, metric: Metric) -> WorstExample:
    before, after = trials
    if metric is Metric.MEAN_SCORE:
        detail = f"mean score {fmean(before):.3g} before, {fmean(after):.3g} now"
    else:
        detail = f"{sum(before):,} of {len(before):,} passed before, {sum(after):,} of {len(after):,} now"
    return WorstExample(scenario, round(fmean(before) - fmean(after), 9), detail)


def _describe_missing_trials(scenario: Scenario, measured_count: int) -> WorstExample:
    detail = f"{measured_count:,} of {pluralize(scenario.planned, 'trial')} measured"
    return WorstExample(scenario, scenario.planned - measured_count, detail)


def _select_worst(examples: Iterable[WorstExample]) -> tuple[WorstExample, ...]:
    return tuple(example for example in nlargest(MAX_LISTED, examples, key=attrgetter("loss")) if example.loss > 0)


class EvaluatorRates(NamedTuple):
    """One evaluator's aggregates, on the measurements that the run and its baseline share."""

    examples: int
    run: ScoreAggregate
    baseline: ScoreAggregate | None
    drops: dict[Metric, MetricDrop]


class Gate:
    """The evaluation of one run.

    `comparisons` is the number of metrics that the whole command compares with a baseline. The significance level is
    divided by it (Bonferroni's correction).
    """

    is_first = False
    """Whether it has no baseline because no other run has completed."""
    is_accepted = False
    """Whether it has no baseline because `--since` names it."""

    def __init__(self, run: Variant, baseline: Baseline | None, limits: Limits, comparison_count: int = 1) -> None:
        self.run, self.limits, self.comparison_count = run, limits, comparison_count
        self.baseline = baseline.newest if baseline else None
        self.baseline_runs, self.skipped_runs = (baseline.runs, baseline.skipped) if baseline else ([], [])
        self._is_pooled = bool(baseline and baseline.is_pooled)
        self._samples = baseline.samples if baseline else {}
        significance = None if limits.confidence is None else (1 - limits.confidence) / comparison_count
        self.rule = DropRule(max(len(run.evaluators), 1), limits.max_drop, significance)
        samples = [metrics[Metric.PASS_RATE] for metrics in self._samples.values()]
        coverages = [sample.coverage for sample in samples]
        self._coverage = coverage = Coverage.from_union(coverages) if coverages else Coverage.from_run(run)
        self.planned_trials, self.measured_trials = coverage.planned_count, coverage.measured_count
        self.new_example_count = min((len(sample.new_keys) for sample in samples), default=0)
        self.example_count = max(len(coverage.examples) + self.new_example_count, run.planned_examples)
        self.measured_example_count = coverage.measured_example_count
        self.edited_example_count = len({key for sample in samples for key in sample.edited_keys})
        self._overlap = Overlap([self.baseline, run] if self.baseline else [run])
        self.blocked_example_count = sum(map(is_blocked, self._overlap.rows))
        self.evaluators = {name: self._compute_rates(name) for name in self._samples or run.aggregate_by_evaluator()}
        low_rates = [*self._check_thresholds(), *self._find_regressions()] if run.has_run_every_trial else []
        self.failures = [*low_rates, *self._check_completion(low_rates), *self._find_missing_data()]
        self.passed = not self.failures

    @cached_property
    def regressed(self) -> list[Pair]:
        """The examples that regressed from the baseline's newest run."""
        return filter_by_verdict(self._overlap.pairs, Verdict.WORSE) if self.baseline else []

    @property
    def drops(self) -> list[tuple[str, Metric, MetricDrop]]:
        return [(name, *item) for name, rates in self.evaluators.items() for item in rates.drops.items()]

    @property
    def is_acceptable_with_since(self) -> bool:
        """Whether `--since` with this run's id would remove a failure."""
        has_failure = any(failure.kind is not FailureCause.THRESHOLD for failure in self.failures)
        return self._is_pooled and has_failure and is_fully_usable(self.run, self.limits.min_coverage)

    @property
    def drop_warnings(self) -> list[str]:
        lines = []
        for name, metric, drop in self.drops:
            if drop.is_over_limit and not drop.is_regression:
                lines.append(f"{_describe_drop(name, metric, drop)} That is not significant, so it is no failure.")
            elif drop.is_too_noisy and drop.run_points:
                lines.append(_describe_undetectable_drop(name, metric))
        if self.run.repeats == 1 and any(drop.is_regression for _, _, drop in self.drops):
            lines.append("One trial of each example causes false alarms if answers vary. Set runsPerExample to 3.")
        return lines

    def _compute_rates(self, name: str) -> EvaluatorRates:
        if not self._samples:
            example_count = Coverage.from_run(self.run, name).measured_example_count
            return EvaluatorRates(example_count, self.run.get_aggregate(name, self.run), None, {})
        samples = self._samples[name]
        trials = samples[Metric.PASS_RATE].trials.values()
        return EvaluatorRates(
            len(trials),
            ScoreAggregate.from_aggregates(ScoreAggregate(len(after), int(sum(after))) for _, after in trials),
            ScoreAggregate.from_aggregates(ScoreAggregate(len(before), int(sum(before))) for before, _ in trials),
            {metric: sample.compute_drop(self.rule) for metric, sample in samples.items() if sample.trials},
        )

    def _check_thresholds(self) -> Iterator[Failure]:
        run = self.run
        for threshold in self.limits.thresholds:
            min_pass_rate = to_decimal_fraction(threshold.min_pass_rate)
            evaluator_names = [item.name for item in run.evaluators if threshold.is_for(item.id, item.name)]
            for name in [None] if threshold.evaluator is None else evaluator_names:
                aggregate = run.get_aggregate(name, run)
                if aggregate.verdicts and Fraction(aggregate.passed, aggregate.verdicts) < min_pass_rate:
                    subject = "The pass rate" if name is None else f"The pass rate of {name}"
                    limit = f"the threshold of {threshold.min_pass_rate * 100:g}%"
                    message = f"{subject} is {format_ratio(aggregate.pass_rate)}, below {limit}."
                    aggregates = (run.get_aggregate(name, scenario) for scenario in run.scenarios)
                    examples = map(_describe_failed_verdicts, run.scenarios, aggregates, strict=True)
                    yield Failure(FailureCause.THRESHOLD, message, name, _select_worst(examples))

    def _find_regressions(self) -> Iterator[Failure]:
        for name, metric, drop in self.drops:
            if drop.is_regression:
                sample = self._samples[name][metric]
                scenarios = sample.coverage.examples
                examples = (_describe_example_drop(scenarios[key], pair, metric) for key, pair in sample.trials.items())
                message = _describe_drop(name, metric, drop)
                yield Failure(FailureCause.REGRESSION, message, name, _select_worst(examples))

    def _check_completion(self, low_rates: Sequence[Failure]) -> Iterator[Failure]:
        """A run that failed because its trials did has no missing data. It fails even if no rate is too low."""
        run = self.run
        failed_count = sum(attempt.outcome in (TrialStatus.ERROR, TrialStatus.FAILED) for attempt in run.attempts)
        if run.incomplete_reason and (run.error or not run.has_run_every_trial or not failed_count):
            yield Failure(FailureCause.MISSING_DATA, f"The run {run.incomplete_reason}.")
        elif run.incomplete_reason and not low_rates:
            cause = f"the {run.target.kind} failed in {failed_count:,} of {pluralize(len(run.attempts), 'trial')}"
            yield Failure(FailureCause.FAILED_TRIALS, f"The run {run.incomplete_reason}: {cause}.")
        if self.baseline and self.baseline.incomplete_reason:
            yield Failure(FailureCause.MISSING_DATA, f"The baseline {self.baseline.incomplete_reason}.")

    def _find_missing_data(self) -> Iterator[Failure]:
        if self.baseline and not self.baseline_runs:
            yield Failure(FailureCause.MISSING_DATA, "No earlier run has enough coverage to be the baseline.")
        elif failure := self._check_coverage(None, [self._coverage] if self.baseline else []):
            yield failure
        else:
            for name in self.evaluators:
                coverages = [sample.coverage for sample in self._samples.get(name, {}).values()]
                if failure := self._check_coverage(name, coverages) or self._check_sensitivity(name):
                    yield failure

    def _check_coverage(self, name: str | None, paired_coverages: Sequence[Coverage]) -> Failure | None:
        """Check the trials that are compared with the baseline, and then all of the run's, with its new examples."""
        min_coverage = self.limits.min_coverage
        scopes = [(coverage, " in both runs") for coverage in paired_coverages]
        for coverage, scope in (*scopes, (Coverage.from_run(self.run, name), "")):
            if coverage.is_sufficient(min_coverage):
                continue
            if name is not None and not coverage.measured_count:
                return Failure(FailureCause.MISSING_DATA, f"{name} has no verdicts left{scope}.", name)
            counts = f"{coverage.measured_count:,} of {pluralize(coverage.planned_count, 'planned trial')}"
            verdict = "a verdict" if name is None else f"a verdict of {name}"
            requirement = f", and {min_coverage * 100:g}% must" if min_coverage else ""
            worst = _select_worst(
                _describe_missing_trials(example, len(coverage.trial_indexes.get(key, ())))
                for key, example in coverage.examples.items()
            )
            return Failure(FailureCause.MISSING_DATA, f"{counts} have {verdict}{scope}{requirement}.", name, worst)
        return None

    def _check_sensitivity(self, name: str) -> Failure | None:
        """Fail if `--confidence` can detect no drop, or if the default allowed drop hides an actual drop to zero."""
        for metric, drop in self.evaluators[name].drops.items():
            is_tested = self.rule.significance is not None and metric is Metric.PASS_RATE
            if (is_tested and not drop.is_total_drop_detectable) or drop.is_undetected_total_drop:
                return Failure(FailureCause.MISSING_DATA, _describe_undetectable_drop(name, metric), name)
        return None


def _describe_drop(name: str, metric: Metric, drop: MetricDrop) -> str:
    limits = f"allowed drop {drop.allowed_points:.4g}, {format_p_value(drop.p_value)}"
    return f"The {metric} of {name} dropped {drop.points:.4g} points ({limits})."


def _describe_undetectable_drop(name: str, metric: Metric) -> str:
    return (
        f"The gate cannot detect even a drop to zero in the {metric} of {name}. "
        "It needs more examples or trials that the baseline passes, or a lower --max-drop."
    )
