"""A sweep's results as plain data, for CSV and JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from hiddenclique.sweeps.curves import Calibrations, Curve, Point, curves, statistic_of
from hiddenclique.sweeps.detection import alarms
from hiddenclique.sweeps.rows import FIELDS, FORMAT_2, OPTIONAL, Row, as_rows, format_of
from hiddenclique.sweeps.store import encodable

#: What a table of detection adds to each trial: the test's threshold and verdict, and then the results of its cell.
_DETECTION = "threshold", "alarm", "power", "power_low", "power_high", "false_alarm_rate"


def trial_table(stored: list[Row]) -> Iterator[list[Any]]:
    """The titles, and then a line for each trial. Rows of format 1 alone have only that format's columns."""
    rows = [OPTIONAL | FORMAT_2 | row for row in stored]
    titles = [*FIELDS, *OPTIONAL, *(FORMAT_2 if any(format_of(row) > 1 for row in stored) else ())]
    if detecting := [row for row in rows if row["task"] == "detect"]:
        titles += _DETECTION
        for row, columns in zip(detecting, _detection_columns(detecting), strict=True):
            row |= columns
    yield titles
    for row in rows:
        yield [_cell(row.get(name)) for name in titles]


def _detection_columns(rows: list[Row]) -> Iterator[Row]:
    """For each row of detection, those of the `_DETECTION` columns that it has a value for."""
    typed, names = as_rows(rows), ("method", "model", "n", "p", "q", "told_k")
    calibrations = Calibrations(typed)
    points = {
        (*(getattr(curve, name) for name in names), point.k, point.mean): point
        for curve in curves(rows)
        for point in curve.points
    }
    for row in typed:
        columns: Row = {}
        if (threshold := calibrations.of(row).threshold) is not None:
            columns |= {"threshold": threshold, "alarm": alarms([statistic_of(row)], threshold)}
            point = points[*(row[name] for name in names), row["k"], row["mean"]] if row["role"] == "planted" else None
            if point and point.detection:
                columns |= {"power": point.rate, "power_low": point.interval[0], "power_high": point.interval[1]}
                columns["false_alarm_rate"] = _finite(point.detection.false_alarm_rate)
        yield columns


def _cell(value: object) -> object:
    return int(value) if isinstance(value, bool) else encodable(value) if isinstance(value, str) else value


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def summary(rows: list[Row]) -> dict[str, Any]:
    """Every curve with its points, as JSON can hold them."""
    return {"curves": [_curve(curve) for curve in curves(rows)]}


def _curve(curve: Curve) -> dict[str, Any]:
    crossings = {"50%": _finite(curve.crossing(0.5)), "90%": _finite(curve.crossing(0.9))}
    return vars(curve) | {"crossings": crossings, "points": [_point(point) for point in curve.points]}


def _point(point: Point) -> dict[str, Any]:
    facts: dict[str, Any] = asdict(point) | {"rate": _finite(point.rate)}
    if point.detection:
        facts["power"] = facts["rate"]
        facts["detection"]["false_alarm_rate"] = _finite(point.detection.false_alarm_rate)
    return facts
