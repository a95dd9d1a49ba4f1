"""From statistics on null and planted graphs to a test's threshold, its false alarms and its power.

A test raises an alarm when its statistic is strictly above a threshold. Of m statistics from null graphs, the threshold
is the r-th largest, where r = ⌊(m + 1)/100⌋. One more null graph is as likely to take any of the m + 1 ranks, so it
raises an alarm with probability at most r/(m + 1) ≤ 1%, whatever the statistic's distribution. Ties only lower that.

A trial that timed out or failed has the statistic None. It never raises an alarm, and when the threshold is set it
counts as larger than any number, so it can only make the test stricter.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hiddenclique.sweeps.intervals import ANY_RATE, wilson
from hiddenclique.sweeps.rows import Row

#: A test may raise a false alarm on one null graph in this many.
ONE_IN = 100
#: The fewest null graphs whose largest statistic is a valid threshold.
FEWEST_NULLS = ONE_IN - 1
#: The wide interval may be wrong about the threshold or about the rate. Allowing each 2.5% leaves 95% for both.
_EACH_CONFIDENCE = 0.975

Statistics = Sequence[float | None]


def statistic_of(row: Row) -> float | None:
    """A row's statistic, or None if the method gave no answer in time."""
    return row["statistic"] if row["stopped"] == "done" else None


def alarms(statistics: Statistics, threshold: float) -> int:
    """How many of the statistics are above a threshold."""
    return sum(value is not None and value > threshold for value in statistics)


@dataclass(frozen=True)
class Detection:
    """How a test's threshold was set, and how it did on other null graphs.

    Attributes:
        threshold: An alarm is a statistic strictly above this. None if the null graphs gave no threshold.
        problem: Why there is no threshold, or "" if there is one.
        calibration_nulls: The null graphs that set the threshold.
        test_nulls: The other null graphs, on which false alarms were counted.
        failed_nulls: The null graphs of either kind on which the method timed out or failed.
        false_alarms: The alarms on the test nulls.
        false_alarm_interval: The 95% interval for the rate of false alarms at this threshold.
        wide_interval: A 95% interval for the power at the ideal threshold, which endless null graphs would give. Unlike
            the point's own interval, it includes the uncertainty of the threshold.
    """

    threshold: float | None
    problem: str
    calibration_nulls: int
    test_nulls: int
    failed_nulls: int
    false_alarms: int
    false_alarm_interval: tuple[float, float]
    wide_interval: tuple[float, float]

    @property
    def false_alarm_rate(self) -> float:
        """The share of the test nulls that raised an alarm; NaN if there are none, or there is no threshold."""
        if self.test_nulls == 0 or self.threshold is None:
            return math.nan
        return self.false_alarms / self.test_nulls


class Nulls:
    """One method's statistics on the calibration nulls and on the test nulls.

    >>> Nulls(range(1, 301), []).threshold
    298
    """

    def __init__(self, calibration: Statistics, test: Statistics) -> None:
        self._descending = sorted((math.inf if value is None else value for value in calibration), reverse=True)
        self._test = list(test)

    def _largest(self, rank: int) -> float:
        """The calibration statistic of this rank from the top, where the largest has rank 1."""
        if rank < 1:
            return math.inf
        if rank > len(self._descending):
            return -math.inf
        return self._descending[rank - 1]

    @property
    def threshold(self) -> float | None:
        """The threshold, or None if too few null graphs gave a statistic."""
        value = self._largest((len(self._descending) + 1) // ONE_IN)
        return None if value == math.inf else value

    @cached_property
    def _ideal_threshold_limits(self) -> tuple[float, float]:
        """Limits on the null distribution's 99th percentile. The number of statistics above that is binomial."""
        from scipy.special import bdtr

        count = len(self._descending)
        tail = (1 - _EACH_CONFIDENCE) / 2
        chance_of_at_most = bdtr(np.arange(count + 1), count, 1 / ONE_IN)
        fewest_above = int((chance_of_at_most <= tail).sum())
        most_above = int((chance_of_at_most < 1 - tail).sum())
        return self._largest(most_above + 1), self._largest(fewest_above)

    def detection(self, planted: Statistics) -> Detection:
        """The facts of the test that these nulls calibrate, given its statistics on the planted graphs."""
        threshold = self.threshold
        if threshold is None:
            problem = self._why_no_threshold()
            false_alarms = 0
            false_alarm_interval = ANY_RATE
            wide_interval = ANY_RATE
        else:
            problem = ""
            false_alarms = alarms(self._test, threshold)
            false_alarm_interval = wilson(false_alarms, len(self._test))
            wide_interval = self._wide_interval(planted)
        return Detection(
            threshold=threshold,
            problem=problem,
            calibration_nulls=len(self._descending),
            test_nulls=len(self._test),
            failed_nulls=self._descending.count(math.inf) + self._test.count(None),
            false_alarms=false_alarms,
            false_alarm_interval=false_alarm_interval,
            wide_interval=wide_interval,
        )

    def _why_no_threshold(self) -> str:
        count = len(self._descending)
        if count < FEWEST_NULLS:
            return f"1% false alarms needs at least {FEWEST_NULLS} calibration nulls, and it has {count}"
        failed = self._descending.count(math.inf)
        return f"it timed out or failed on {failed:,} of its {count:,} calibration nulls"

    def _wide_interval(self, planted: Statistics) -> tuple[float, float]:
        """From the least power that the strictest likely threshold has, to the most that the loosest has."""
        loosest, strictest = self._ideal_threshold_limits
        low, _ = wilson(alarms(planted, strictest), len(planted), _EACH_CONFIDENCE)
        _, high = wilson(alarms(planted, loosest), len(planted), _EACH_CONFIDENCE)
        return low, high


class Calibrations:
    """The null graphs of a sweep, sorted by the test that they belong to."""

    def __init__(self, rows: Iterable[Row]) -> None:
        statistics: dict[tuple[Any, ...], dict[str, list[float | None]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            if row["role"] != "planted":
                statistics[_test_of(row, row["mean"])][row["role"]].append(statistic_of(row))
        self._nulls = {test: Nulls(by_role["calibration"], by_role["test"]) for test, by_role in statistics.items()}

    def of(self, row: Row) -> Nulls:
        """The null graphs on which a row's method was told the same as in that row."""
        told_the_mean = _test_of(row, row["mean"])
        if told_the_mean in self._nulls:
            return self._nulls[told_the_mean]
        return self._nulls.get(_test_of(row, None), Nulls([], []))


def _test_of(row: Row, given_mean: float | None) -> tuple[Any, ...]:
    """What identifies a test: the method, the kind of null graph, and what the method is told."""
    given_k = row["k"] if row["told_k"] else 0
    return row["method"], row["model"], row["n"], row["p"], row["q"], row["told_k"], given_k, given_mean
