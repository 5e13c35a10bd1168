import math
import random

import numpy as np
import pytest
from scipy import stats

from mockplatform.reports.statistics.permutation import Trials, compute_p_value, compute_two_sided_p_value

KINDS = {
    "pass or fail": lambda rng: rng.choice([0, 100]),
    "thirds": lambda rng: rng.choice([0, 1, 2, 3]) * 100 / 3,
    "a judge's choices": lambda rng: rng.choice([0, 40, 60, 100, 100]),
    "graded": lambda rng: rng.uniform(0, 100),
    "graded, with rare zeros": lambda rng: rng.uniform(0, 2) + (98 if rng.random() < 0.85 else 0),
}


def draw_examples(kind, examples, before, after, seed):
    rng = random.Random(seed)
    return [Trials(*([KINDS[kind](rng) for _ in range(count)] for count in (before, after))) for _ in range(examples)]


def compute_scipy_p_value(examples, resamples):
    """SciPy's `pairings` shuffles within each sample. A sample here is one example's trials from both runs."""
    start = len(examples[0].before)

    def sum_second_run(*pools, axis):
        return np.round(sum(pool[..., start:].sum(axis=-1) for pool in pools), 6)

    pools = [[*before, *after] for before, after in examples]
    options = {"permutation_type": "pairings", "alternative": "less", "n_resamples": resamples, "rng": 0}
    return stats.permutation_test(pools, sum_second_run, vectorized=True, **options).pvalue


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(10, 1, 1), (2, 2, 2), (2, 1, 3), (4, 2, 1)])
def test_a_small_run_agrees_exactly_with_scipy(kind, shape):
    examples = draw_examples(kind, *shape, seed=1)
    assert compute_p_value(examples) == pytest.approx(compute_scipy_p_value(examples, math.inf))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [(8, 3, 3), (20, 3, 3), (2, 40, 40)])
def test_a_larger_run_agrees_with_scipys_sampled_permutations(kind, shape):
    examples = draw_examples(kind, *shape, seed=2)
    assert compute_p_value(examples) == pytest.approx(compute_scipy_p_value(examples, 3000), abs=0.05)


@pytest.mark.parametrize(
    ("examples", "p_value"),
    [
        pytest.param([([1, 1, 1], [0, 0, 0])], 1 / 20, id="one example lost"),
        pytest.param([([1], [0])] * 5 + [([1], [1])] * 500, 1 / 32, id="ties add nothing"),
        pytest.param([([1, 1], [1, 1]), ([0.3], [0.1 + 0.2])], 1, id="all tied"),
        pytest.param([([0.1], [0]), ([0.2], [0]), ([0], [0.3])], 5 / 8, id="sums that tie"),
        pytest.param([], 1, id="no example"),
    ],
)
def test_small_cases_have_the_p_value_that_enumeration_gives(examples, p_value):
    assert compute_p_value(Trials(*trials) for trials in examples) == pytest.approx(p_value)


def test_one_large_change_among_many_tiny_ones_is_not_significant():
    tiny = [Trials([50], [50 + (-1) ** n * math.sqrt(n) / 1000]) for n in range(2, 200)]
    assert compute_p_value([Trials([100], [0]), *tiny]) == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("kind", ["pass or fail", "a judge's choices", "graded"])
def test_ten_trials_of_an_example_agree_with_scipy_although_they_are_rounded(kind):
    examples = draw_examples(kind, 2, 10, 10, seed=2)
    assert compute_p_value(examples) == pytest.approx(compute_scipy_p_value(examples, 3000), abs=0.05)


def test_among_ten_trials_nearly_equal_scores_count_as_tied():
    high = [99 + n / 100 for n in range(17)]
    assert compute_p_value([Trials(high[:10], [*high[10:], 0, 0.1, 0.2])]) == pytest.approx(120 / 1140)


def test_a_large_run_agrees_with_the_binomial_distribution():
    examples = [Trials([1], [0])] * 1040 + [Trials([0], [1])] * 960
    assert compute_p_value(examples) == pytest.approx(stats.binom.cdf(960, 2000, 0.5), rel=0.01)


def test_the_two_sided_p_value_is_symmetric():
    assert (
        compute_two_sided_p_value([Trials([0], [1])] * 6, gap=1)
        == compute_two_sided_p_value([Trials([1], [0])] * 6, gap=-1)
        == 1 / 32
    )
