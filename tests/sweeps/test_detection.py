"""The statistics of detection, checked by simulation on numbers whose distribution is known."""

import math

import numpy as np
import pytest
from scipy.stats import binom, norm

from hiddenclique.sweeps.detection import Nulls, alarms


@pytest.mark.parametrize(("count", "rank"), [(99, 1), (198, 1), (199, 2), (500, 5)])
def test_the_threshold_is_the_loosest_order_statistic_that_is_valid(count, rank):
    assert Nulls(range(count), []).threshold == count - rank
    assert rank / (count + 1) <= 0.01 < (rank + 1) / (count + 1)


@pytest.mark.parametrize(("law", "least"), [(norm(), 0.009), (binom(12, 0.5), 0.002), (binom(1, 0.5), 0)])
def test_false_alarms_stay_within_one_percent_with_or_without_ties(law, least):
    samples = law.rvs((1000, 300), random_state=0).tolist()
    assert least <= law.sf([Nulls(sample, []).threshold for sample in samples]).mean() < 0.0105


def test_the_wide_interval_covers_the_ideal_power_where_the_plain_one_does_not():
    rng, ideal, covered = np.random.default_rng(0), norm.sf(norm.isf(0.01) - 2.3), []
    for _ in range(200):
        nulls, planted = Nulls(rng.normal(size=500).tolist(), []), rng.normal(2.3, size=1000).tolist()
        low, high = nulls.detection(planted).wide_interval
        covered.append((low <= ideal <= high, abs(alarms(planted, nulls.threshold) / 1000 - ideal) < 0.031))
    wide, plain = np.mean(covered, axis=0)
    assert wide >= 0.95
    assert plain < 0.6
    assert Nulls(range(436), []).detection([1e9] * 50).wide_interval[0] == 0
    assert Nulls(range(437), []).detection([1e9] * 50).wide_interval[0] > 0.9


def test_failures_raise_the_threshold_and_never_an_alarm():
    test = Nulls([None, *range(199)], [None, 198, 199]).detection([None])
    assert (test.threshold, test.false_alarms, test.test_nulls, test.failed_nulls) == (198, 1, 3, 2)
    assert alarms([None], -math.inf) == 0
    for calibration, words in ([None, None, *range(198)], "failed on 2 of its 200"), (range(98), "at least 99"):
        test = Nulls(calibration, [1e9]).detection([1e9])
        assert test.threshold is None
        assert words in test.problem
        assert math.isnan(test.false_alarm_rate)
