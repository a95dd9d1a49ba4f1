"""From a sweep's rows to success rates and thresholds."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np

from hiddenclique.lab.store import OPTIONAL, Row
from hiddenclique.methods.table import METHODS

#: The normal quantile of a 95% interval.
_Z = 1.959964


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a rate.

    >>> [round(end, 3) for end in wilson(18, 20)]
    [0.699, 0.972]
    """
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(0.0, centre - half), min(1.0, centre + half)


@dataclass(frozen=True)
class Point:
    """One method's trials at one k. Errors and time-outs count as failed trials."""

    k: int
    trials: int
    successes: int
    interval: tuple[float, float]
    overlap: float
    seconds: float
    time_outs: int
    errors: int
    #: Whether the cleaning step was added to the answers: "yes", "no", "some", or "-" if no row says.
    cleaned: str = "-"

    @property
    def rate(self) -> float:
        """The share of exact recoveries."""
        return self.successes / self.trials


@dataclass(frozen=True)
class Curve:
    """One method on one model, by ascending k."""

    model: str
    n: int
    p: float
    q: float
    method: str
    told_k: bool
    points: list[Point] = field(kw_only=True)

    @property
    def name(self) -> str:
        """The method, and whether it went without k."""
        return self.method + ("" if self.told_k else " (no k)")

    @property
    def setting(self) -> str:
        """The graphs."""
        return f"{self.model}, n = {self.n:,}, p = {self.p:g}, q = {self.q:g}"

    def crossing(self, rate: float) -> float:
        """The k at which success reaches `rate`, interpolated on the closest rising curve.

        It is -inf or inf if that lies before or beyond the sizes tried.
        """
        from scipy.optimize import isotonic_regression

        rising = isotonic_regression([x.rate for x in self.points], weights=[x.trials for x in self.points]).x
        i = int(np.searchsorted(rising, rate - 1e-12))
        if i in (0, len(rising)):
            return math.inf if i else -math.inf
        return float(np.interp(rate, rising[i - 1 : i + 1], [self.points[i - 1].k, self.points[i].k]))


def curves(rows: Iterable[Row]) -> list[Curve]:
    """A sweep's rows, summarised."""
    grouped: dict[Any, dict[int, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        grouped[tuple(row[name] for name in ("model", "n", "p", "q", "method", "told_k"))][row["k"]].append(row)
    return [Curve(*key, points=[_point(k, grouped[key][k]) for k in sorted(grouped[key])]) for key in sorted(grouped)]


def versions(rows: Iterable[Row]) -> dict[str, Counter[str]]:
    """For each method, how many of its rows each version of the library made."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        counts[row["method"]][str(row.get("version", OPTIONAL["version"]))] += 1
    return dict(counts)


def _point(k: int, rows: list[Row]) -> Point:
    endings = [row["stopped"] for row in rows]
    # Rows from release 0.1.0 may hold a score for a time-out, which counts for as little as any other time-out.
    answered = [row for row in rows if row["stopped"] == "done"]
    successes, cleaned = sum(row["exact"] for row in answered), {_cleaned(row) for row in answered} - {None}
    return Point(
        k=k,
        trials=len(rows),
        successes=successes,
        interval=wilson(successes, len(rows)),
        overlap=math.fsum(row["overlap"] for row in answered) / len(rows),
        seconds=median(row["seconds"] for row in rows),
        time_outs=endings.count("time_limit"),
        errors=endings.count("error"),
        cleaned="-" if not cleaned else "some" if len(cleaned) > 1 else "yes" if True in cleaned else "no",
    )


def _cleaned(row: Row) -> bool | None:
    """Whether a row's answer was cleaned. If the row does not say, the name of a library's method still does."""
    if "cleaned" in row:
        return bool(row["cleaned"])
    name, _, options = str(row["method"]).rstrip("]").partition("[")
    return "clean=true" in options.split(",") if name in METHODS else None
