import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mockplatform.reports.statistics import measures
from mockplatform.reports.statistics.samples import PairedDifference, SampleStatistics, compute_t_critical

numbers = st.integers(-(10**7), 10**7).map(lambda n: n / 1000)


@pytest.mark.slow
@given(st.lists(numbers | st.none(), max_size=40).filter(lambda values: set(values) - {None}))
def test_the_statistics_agree_with_numpy(values):
    sample, present = (
        SampleStatistics.from_values(values, len(values)),
        np.array([value for value in values if value is not None]),
    )
    low, q1, median, q3, high = np.percentile(present, [0, 25, 50, 75, 100])
    assert list(sample.to_dict().values()) == pytest.approx(
        [low, q1, median, present.mean(), q3, high, present.std()], abs=1e-8
    )
    assert sample.count == len(present)
    assert sample.missing == values.count(None)


@given(st.lists(numbers, min_size=2, max_size=40, unique=True))
def test_the_paired_interval_agrees_with_scipy(differences):
    expected = stats.ttest_rel(differences, [0] * len(differences)).confidence_interval()
    assert PairedDifference.from_differences(differences).interval == pytest.approx(tuple(expected), rel=1e-8, abs=1e-6)


@pytest.mark.parametrize("freedom", [1, 2, 3, 100, 4999])
def test_students_t_agrees_with_scipy(freedom):
    assert compute_t_critical(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-9)


@pytest.mark.parametrize(("other", "differs"), [([1, 9], False), ([1.1, 9.1], True), ([-9.1, -1.1], True)])
def test_two_means_differ_only_beyond_the_pooled_deviation(other, differs):
    assert SampleStatistics.from_values([-3, 3], 2).is_beyond_noise(SampleStatistics.from_values(other, 2)) is differs


def test_rounding_is_no_difference():
    assert not SampleStatistics.from_values([0.1 + 0.2], 1).is_beyond_noise(SampleStatistics.from_values([0.3], 1))


@pytest.mark.parametrize(
    ("values", "cell"),
    [
        ([84.7], "84% ± 0.0pp"),
        ([0.58 * 100], "58% ± 0.0pp"),
        ([100, None, 50], "75% ± 25.0pp (n=2 of 3)"),
        ([None], "–"),
    ],
)
def test_a_score_is_truncated_and_what_is_missing_is_never_zero(values, cell):
    assert measures.SCORE.format_cell(SampleStatistics.from_values(values, len(values))) == cell


def test_only_a_full_pass_rate_reads_100():
    assert [measures.format_ratio(share) for share in (1, 0.99999, 0.58, 0)] == ["100%", "99.9%", "58%", "0%"]


@pytest.mark.parametrize(("values", "expected"), [([0.1] * 3, 0), ([0, 100], 50), ([2, 4, 4, 4, 5, 5, 7, 9], 2)])
def test_the_standard_deviation_is_that_of_the_population(values, expected):
    assert SampleStatistics.from_values(values).sd == pytest.approx(expected, rel=1e-15, abs=0)
