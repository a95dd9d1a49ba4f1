"""From a sweep's rows to rates of success, and to the sizes at which they are reached."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.solver.methods.table import METHODS
from hiddenclique.sweeps.classical_tests import CLASSICAL_TESTS
from hiddenclique.sweeps.detection import Calibrations, Detection, alarms, statistic_of
from hiddenclique.sweeps.intervals import ANY_RATE, wilson
from hiddenclique.sweeps.rows import BLOCK, Row, as_rows
from hiddenclique.theory.blocks import block_signal

#: A block counts as recovered from this F1 score up. Even where a block is found with ease, noise usually makes a
#: few of its rows or columns look weaker than some others, so that exact recovery is rare.
GOOD_F1 = 0.85
#: A fitted rate that falls short of another by no more than this rounding error still reaches it.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Point:
    """One method's trials in one cell. Errors and time-outs count as failed trials."""

    k: int
    trials: int
    #: The planted graphs that were recovered, or in the task detect those that raised an alarm.
    successes: int
    #: The 95% interval for the rate. In the task detect it takes the threshold as fixed.
    interval: tuple[float, float]
    overlap: float
    seconds: float
    time_outs: int
    errors: int
    #: Whether the cleaning step was added to the answers: "yes", "no", "some", or "-" if no row says.
    cleaned: str = "-"
    #: The block's mean, in the block model.
    mean: float | None = None
    #: The threshold and the false alarms, in the task detect.
    detection: Detection | None = None

    @property
    def rate(self) -> float:
        """The share of successes, which in the task detect is the power. It is NaN for a test with no threshold."""
        if self.detection and self.detection.threshold is None:
            return math.nan
        return self.successes / self.trials


@dataclass(frozen=True)
class Curve:
    """One method on one model, by ascending k or, in the block model, perhaps by ascending mean."""

    model: str
    n: int
    #: The densities, which are None in the block model.
    p: Any
    q: Any
    method: str
    told_k: bool
    points: list[Point] = field(kw_only=True)
    task: str = field(default="recover", kw_only=True)
    #: The attribute in which the points differ: "k" or "mean".
    along: str = field(default="k", kw_only=True)

    @property
    def name(self) -> str:
        """The method, and whether it went without k. A classical test always does."""
        is_classical = self.task == "detect" and self.method in CLASSICAL_TESTS
        if self.told_k or is_classical:
            return self.method
        return f"{self.method} (no k)"

    @property
    def size(self) -> str:
        """n, and in the block model whichever of k and the mean stays the same along the curve."""
        first = self.points[0]
        if self.model != BLOCK:
            return f"n = {self.n:,}"
        if self.along == "mean":
            return f"n = {self.n:,}, k = {first.k}"
        return f"n = {self.n:,}, mean = {first.mean:g}"

    @property
    def setting(self) -> str:
        """The task, unless it is to recover, and the graphs or matrices."""
        return self.described(self.size)

    def described(self, size: str) -> str:
        """The setting with other words for its size, or with none."""
        parts = [self.model]
        if size:
            parts.append(size)
        if self.model != BLOCK:
            parts.append(f"p = {self.p:g}, q = {self.q:g}")
        task = "detection: " if self.task == "detect" else ""
        return task + ", ".join(parts)

    @property
    def measured(self) -> list[Point]:
        """The points that have a rate."""
        return [point for point in self.points if not math.isnan(point.rate)]

    def crossing(self, rate: float) -> float:
        """The k (or the mean, see `along`) at which success reaches `rate`, interpolated on the closest rising curve.

        It is -inf or inf if that lies before or beyond the values tried, and NaN if no point has a rate.
        """
        from scipy.optimize import isotonic_regression

        points = self.measured
        if not points:
            return math.nan
        rising = isotonic_regression([point.rate for point in points], weights=[point.trials for point in points]).x
        first_to_reach = int(np.searchsorted(rising, rate - _ROUNDING))
        if first_to_reach == 0:
            return -math.inf
        if first_to_reach == len(points):
            return math.inf
        around = slice(first_to_reach - 1, first_to_reach + 1)
        return float(np.interp(rate, rising[around], [getattr(point, self.along) for point in points[around]]))


def on_scale(n: int, k: float, mean: float | None) -> float:
    """The strength of what is hidden, on the scale on which different n can be compared. k need not be whole.

    For graphs, which have no mean, it is c = k/√n. For blocks it is λ = mean² k²/n.
    """
    if mean is None:
        return k / math.sqrt(n)
    # λ grows as k², so a block of one entry gives it for any k.
    return block_signal(n, 1, mean) * k**2


class _CurveKey(NamedTuple):
    """What the rows of one curve share, in the order by which curves are sorted."""

    task: str
    model: str
    n: int
    p: float | None
    q: float | None
    along: str
    #: Whichever of k and the mean the curve does not run along.
    fixed: float | None
    method: str
    told_k: bool


def curves(rows: Any) -> list[Curve]:
    """A sweep's rows, summarised. They may be dicts, or a data frame such as one read from `report --csv`.

    A curve of the block model runs along the mean, unless the sweep has more values of k than means.
    """
    rows = as_rows(rows)
    calibrations = Calibrations(rows)
    grouped = _by_curve_and_point([row for row in rows if row["role"] == "planted"])
    found = []
    for key, by_point in sorted(grouped.items()):
        points = [_point(by_point[value], calibrations) for value in sorted(by_point)]
        curve = Curve(
            key.model, key.n, key.p, key.q, key.method, key.told_k, points=points, task=key.task, along=key.along
        )
        found.append(curve)
    return found


def _by_curve_and_point(rows: list[Row]) -> dict[_CurveKey, dict[float, list[Row]]]:
    along_the_mean = _along_the_mean(rows)
    grouped: dict[_CurveKey, dict[float, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row["model"] == BLOCK and (row["task"], row["n"]) in along_the_mean:
            along = "mean"
            fixed = row["k"]
        else:
            along = "k"
            fixed = row["mean"]
        key = _CurveKey(
            row["task"], row["model"], row["n"], row["p"], row["q"], along, fixed, row["method"], row["told_k"]
        )
        grouped[key][row[along]].append(row)
    return grouped


def _along_the_mean(rows: list[Row]) -> set[tuple[str, int]]:
    """Each task and n at which the block model has at least as many means as values of k."""
    means = defaultdict(set)
    ks = defaultdict(set)
    for row in rows:
        if row["model"] == BLOCK:
            means[row["task"], row["n"]].add(row["mean"])
            ks[row["task"], row["n"]].add(row["k"])
    return {key for key in means if len(means[key]) >= len(ks[key])}


def _point(rows: list[Row], calibrations: Calibrations) -> Point:
    first = rows[0]
    endings = [row["stopped"] for row in rows]
    # Rows from release 0.1.0 may hold a score for a time-out, which counts for as little as any other time-out.
    answered = [row for row in rows if row["stopped"] == "done"]
    statistics = [statistic_of(row) for row in rows]
    detection = calibrations.of(first).detection(statistics) if first["task"] == "detect" else None
    if detection is None:
        successes = sum(map(_is_recovered, answered))
        interval = wilson(successes, len(rows))
    elif detection.threshold is None:
        successes = 0
        interval = ANY_RATE
    else:
        successes = alarms(statistics, detection.threshold)
        interval = wilson(successes, len(rows))
    return Point(
        k=first["k"],
        trials=len(rows),
        successes=successes,
        interval=interval,
        overlap=math.fsum(row["overlap"] for row in answered) / len(rows),
        seconds=median(row["seconds"] for row in rows),
        time_outs=endings.count("time_limit"),
        errors=endings.count("error"),
        cleaned=_cleaning_of(answered),
        mean=first["mean"],
        detection=detection,
    )


def _is_recovered(row: Row) -> bool:
    if row["model"] == BLOCK:
        return bool(row["f1"] >= GOOD_F1)
    return bool(row["exact"])


def _cleaning_of(rows: list[Row]) -> str:
    """The word for `Point.cleaned`."""
    known = {_was_cleaned(row) for row in rows} - {None}
    if not known:
        return "-"
    if len(known) > 1:
        return "some"
    return "yes" if True in known else "no"


def _was_cleaned(row: Row) -> bool | None:
    """Whether a row's answer was cleaned. If the row does not say, the name of a library's method still does."""
    if row["cleaned"] is not None:
        return bool(row["cleaned"])
    name, _, options = str(row["method"]).rstrip("]").partition("[")
    if name not in METHODS:
        return None
    return "clean=true" in options.split(",")
