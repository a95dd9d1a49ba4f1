"""From a sweep's rows to rates of success, and to the sizes at which they are reached."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np

from hiddenclique.solver.methods.table import METHODS
from hiddenclique.sweeps.classical_tests import CLASSICAL
from hiddenclique.sweeps.detection import Detection, Nulls, alarms
from hiddenclique.sweeps.intervals import wilson
from hiddenclique.sweeps.rows import BLOCK, OPTIONAL, Row, as_rows

#: A block counts as recovered from this F1 score up. Even where a block is found with ease, noise usually makes a
#: few of its rows or columns look weaker than some others, so that exact recovery is rare.
GOOD_F1 = 0.85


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
        return math.nan if self.detection and self.detection.threshold is None else self.successes / self.trials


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
        classical = self.task == "detect" and self.method in CLASSICAL
        return self.method + ("" if self.told_k or classical else " (no k)")

    @property
    def size(self) -> str:
        """n, and in the block model whichever of k and the mean stays the same along the curve."""
        first = self.points[0]
        fixed = (
            "" if self.model != BLOCK else f", k = {first.k}" if self.along == "mean" else f", mean = {first.mean:g}"
        )
        return f"n = {self.n:,}{fixed}"

    @property
    def setting(self) -> str:
        """The task, unless it is to recover, and the graphs or matrices."""
        return self.described(self.size)

    def described(self, size: str) -> str:
        """The setting with other words for its size, or with none."""
        densities = "" if self.model == BLOCK else f"p = {self.p:g}, q = {self.q:g}"
        return ("detection: " if self.task == "detect" else "") + ", ".join(filter(None, [self.model, size, densities]))

    @property
    def measured(self) -> list[Point]:
        """The points that have a rate."""
        return [x for x in self.points if not math.isnan(x.rate)]

    def crossing(self, rate: float) -> float:
        """The k (or the mean, see `along`) at which success reaches `rate`, interpolated on the closest rising curve.

        It is -inf or inf if that lies before or beyond the values tried, and NaN if no point has a rate.
        """
        from scipy.optimize import isotonic_regression

        if not (points := self.measured):
            return math.nan
        rising = isotonic_regression([x.rate for x in points], weights=[x.trials for x in points]).x
        i = int(np.searchsorted(rising, rate - 1e-12))
        if i in (0, len(rising)):
            return math.inf if i else -math.inf
        return float(np.interp(rate, rising[i - 1 : i + 1], [getattr(x, self.along) for x in points[i - 1 : i + 1]]))


class Calibrations:
    """The null graphs of a sweep, sorted by the test that they belong to."""

    def __init__(self, rows: Iterable[Row]) -> None:
        found: dict[Any, dict[str, list[float | None]]] = defaultdict(lambda: defaultdict(list))
        for row in rows:
            if row["role"] != "planted":
                found[*self._test_of(row), row["mean"]][row["role"]].append(statistic_of(row))
        self._nulls = {key: Nulls(own["calibration"], own["test"]) for key, own in found.items()}

    @staticmethod
    def _test_of(row: Row) -> tuple[Any, ...]:
        return *(row[name] for name in ("method", "model", "n", "p", "q", "told_k")), row["k"] if row["told_k"] else 0

    def of(self, row: Row) -> Nulls:
        """The null graphs on which a row's method was told the same as in that row."""
        test = self._test_of(row)
        return self._nulls.get((*test, row["mean"])) or self._nulls.get((*test, None)) or Nulls([], [])


def statistic_of(row: Row) -> float | None:
    """A row's statistic, or None if the method gave no answer in time."""
    return row["statistic"] if row["stopped"] == "done" else None


def curves(rows: Any) -> list[Curve]:
    """A sweep's rows, summarised. They may be dicts, or a data frame such as one read from `report --csv`.

    A curve of the block model runs along the mean, unless the sweep has more values of k than means.
    """
    rows = as_rows(rows)
    calibrations, planted = Calibrations(rows), [row for row in rows if row["role"] == "planted"]
    along = _block_axes(planted)
    grouped: dict[Any, dict[float, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in planted:
        axis = along.get((row["task"], row["model"], row["n"]), "k")
        fixed = row["k" if axis == "mean" else "mean"]
        key = row["task"], row["model"], row["n"], row["p"], row["q"], axis, fixed, row["method"], row["told_k"]
        grouped[key][row[axis]].append(row)
    found = []
    for key in sorted(grouped):
        task, model, n, p, q, axis, _, method, told_k = key
        points = [_point(grouped[key][place], calibrations) for place in sorted(grouped[key])]
        found.append(Curve(model, n, p, q, method, told_k, points=points, task=task, along=axis))
    return found


def _block_axes(rows: list[Row]) -> dict[tuple[str, str, int], str]:
    """For each task and n of the block model, whichever of "mean" and "k" takes more values."""
    cells = defaultdict(set)
    for row in rows:
        if row["model"] == BLOCK:
            cells[row["task"], BLOCK, row["n"]].add((row["k"], row["mean"]))
    return {key: "k" if len({k for k, _ in own}) > len({m for _, m in own}) else "mean" for key, own in cells.items()}


def versions(rows: Iterable[Row]) -> dict[str, Counter[str]]:
    """For each method, how many of its rows each version of the library made."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        counts[row["method"]][str(row.get("version", OPTIONAL["version"]))] += 1
    return dict(counts)


def _point(rows: list[Row], calibrations: Calibrations) -> Point:
    first, endings, detection = rows[0], [row["stopped"] for row in rows], None
    # Rows from release 0.1.0 may hold a score for a time-out, which counts for as little as any other time-out.
    answered = [row for row in rows if row["stopped"] == "done"]
    if first["task"] == "detect":
        statistics = [statistic_of(row) for row in rows]
        detection = calibrations.of(first).detection(statistics)
        successes = 0 if detection.threshold is None else alarms(statistics, detection.threshold)
    else:
        successes = sum(row["f1"] >= GOOD_F1 if row["model"] == BLOCK else row["exact"] for row in answered)
    cleaned = {_cleaned(row) for row in answered} - {None}
    return Point(
        k=first["k"],
        trials=len(rows),
        successes=successes,
        interval=(0.0, 1.0) if detection and detection.threshold is None else wilson(successes, len(rows)),
        overlap=math.fsum(row["overlap"] for row in answered) / len(rows),
        seconds=median(row["seconds"] for row in rows),
        time_outs=endings.count("time_limit"),
        errors=endings.count("error"),
        cleaned="-" if not cleaned else "some" if len(cleaned) > 1 else "yes" if True in cleaned else "no",
        mean=first["mean"],
        detection=detection,
    )


def _cleaned(row: Row) -> bool | None:
    """Whether a row's answer was cleaned. If the row does not say, the name of a library's method still does."""
    if row["cleaned"] is not None:
        return bool(row["cleaned"])
    name, _, options = str(row["method"]).rstrip("]").partition("[")
    return "clean=true" in options.split(",") if name in METHODS else None
