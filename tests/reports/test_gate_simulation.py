"""Seeded histories of one evaluator, gated by the pool and the drop rule of `--baseline previous`."""

import random
from functools import cache
from statistics import fmean
from typing import NamedTuple

import pytest

from mockplatform.reports.analysis.baselines import ExampleSample, RunSample, TrialPool
from mockplatform.reports.analysis.regression import DropRule
from mockplatform.reports.variants import Scenario
from tests.support import ROOT

HISTORY_COUNT = 200
RUN_COUNT = 30
REGRESSION_FACTOR = 0.6


class FailureRates(NamedTuple):
    false_alarm: float
    regression: float
    three_in_a_row: float
    reverted_improvement: float


def draw_sample(rng, probabilities, trial_count):
    example = Scenario("example", 1, planned=trial_count)
    examples = {
        key: ExampleSample(example, 0, {index: int(rng.random() < probability) for index in range(trial_count)}, set())
        for key, probability in enumerate(probabilities)
    }
    return RunSample("run", len(examples) * trial_count, examples)


def simulate_gates(rng, pool, probabilities, trial_count, run_count):
    """Return whether each run fails. The first run of a history has no baseline, and is not gated."""
    failures = []
    for _ in range(run_count):
        sample = draw_sample(rng, probabilities, trial_count)
        if pool.samples:
            failures.append(pool.pair_sample(sample).compute_drop(DropRule()).is_regression)
        pool.update(sample)
    return failures


def simulate_history(rng, example_count, trial_count):
    normal = [rng.betavariate(3, 1) for _ in range(example_count)]
    regressed = [probability * REGRESSION_FACTOR for probability in normal]
    pool, improved_pool = (TrialPool(min_coverage=0.8, evaluator_count=1) for _ in range(2))
    false_alarms = simulate_gates(rng, pool, normal, trial_count, RUN_COUNT)
    detections = simulate_gates(rng, pool, regressed, trial_count, 3)
    simulate_gates(rng, improved_pool, regressed, trial_count, 5)
    simulate_gates(rng, improved_pool, normal, trial_count, 5)
    (is_reversion_detected,) = simulate_gates(rng, improved_pool, regressed, trial_count, 1)
    return fmean(false_alarms), detections[0], all(detections), is_reversion_detected


@cache
def measure_failure_rates(example_count, trial_count):
    rng = random.Random(0)
    histories = [simulate_history(rng, example_count, trial_count) for _ in range(HISTORY_COUNT)]
    return FailureRates(*map(fmean, zip(*histories, strict=True)))


def test_false_alarms_are_at_most_six_percent_with_twenty_examples_of_three_trials():
    assert measure_failure_rates(20, 3).false_alarm <= 0.06


def test_a_regression_by_two_fifths_fails_three_times_in_a_row_with_twenty_examples_of_three_trials():
    assert measure_failure_rates(20, 3).three_in_a_row >= 0.97


def test_a_deterministic_agent_has_no_false_alarm():
    pool = TrialPool(min_coverage=0.8, evaluator_count=1)
    assert simulate_gates(random.Random(0), pool, [1] * 15 + [0] * 5, 3, RUN_COUNT) == [False] * 29


@pytest.mark.parametrize(
    "shape", [(20, 3), *(pytest.param(shape, marks=pytest.mark.slow) for shape in [(8, 3), (20, 1), (100, 3)])], ids=str
)
def test_the_manual_has_the_measured_rates(shape):
    cells = [" × ".join(map(str, shape)), *(f"{rate:.1%}" for rate in measure_failure_rates(*shape))]
    row = f"| {' | '.join(cells)} |"
    assert row in (ROOT / "docs/gate.md").read_text(encoding="utf-8").splitlines(), row
