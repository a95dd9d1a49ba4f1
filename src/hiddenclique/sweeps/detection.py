"""From statistics on null and planted graphs to a test's threshold, its false alarms and its power.

A test raises an alarm when its statistic is strictly above a threshold. Of m statistics from null graphs, the threshold
is the r-th largest, where r = ⌊(m + 1)/100⌋. One more null graph is as likely to take any of the m + 1 ranks, so it
raises an alarm with probability at most r/(m + 1) ≤ 1%, whatever the statistic's distribution. Ties only lower that.

A trial that timed out or failed has the statistic None. It never raises an alarm, and when the threshold is set it
counts as larger than any number, so it can only make the test stricter.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hiddenclique.sweeps.intervals import wilson

#: A test may raise a false alarm on one null graph in this many.
ONE_IN = 100
#: The fewest null graphs whose largest statistic is a valid threshold.
FEWEST_NULLS = ONE_IN - 1
#: The wide interval may be wrong about the threshold or about the rate. Allowing each 2.5% leaves 95% for both.
_EACH_CONFIDENCE = 0.975

Statistics = Sequence[float | None]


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
        return self.false_alarms / self.test_nulls if self.test_nulls and self.threshold is not None else math.nan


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
        return math.inf if rank < 1 else self._descending[rank - 1] if rank <= len(self._descending) else -math.inf

    @property
    def threshold(self) -> float | None:
        """The threshold, or None if too few null graphs gave a statistic."""
        value = self._largest((len(self._descending) + 1) // ONE_IN)
        return None if value == math.inf else value

    @cached_property
    def _ideal_threshold_limits(self) -> tuple[float, float]:
        """Limits on the null distribution's 99th percentile. The number of statistics above that is binomial."""
        from scipy.special import bdtr

        count, tail = len(self._descending), (1 - _EACH_CONFIDENCE) / 2
        at_most = bdtr(np.arange(count + 1), count, 1 / ONE_IN)
        fewest, most = int((at_most <= tail).sum()), int((at_most < 1 - tail).sum())
        return self._largest(most + 1), self._largest(fewest)

    def detection(self, planted: Statistics) -> Detection:
        """The facts of the test that these nulls calibrate, given its statistics on the planted graphs."""
        count, failed = len(self._descending), self._descending.count(math.inf)
        sizes = count, len(self._test), failed + self._test.count(None)
        if self.threshold is None:
            problem = (
                f"1% false alarms needs at least {FEWEST_NULLS} calibration nulls, and it has {count}"
                if count < FEWEST_NULLS
                else f"it timed out or failed on {failed:,} of its {count:,} calibration nulls"
            )
            return Detection(None, problem, *sizes, 0, (0.0, 1.0), (0.0, 1.0))
        false_alarms, (lowest, highest) = alarms(self._test, self.threshold), self._ideal_threshold_limits
        wide = (
            wilson(alarms(planted, highest), len(planted), _EACH_CONFIDENCE)[0],
            wilson(alarms(planted, lowest), len(planted), _EACH_CONFIDENCE)[1],
        )
        return Detection(self.threshold, "", *sizes, false_alarms, wilson(false_alarms, len(self._test)), wide)
