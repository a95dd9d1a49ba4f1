"""A sweep's results as plain data, for CSV and JSON."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from hiddenclique.sweeps.curves import Curve, Point, curves
from hiddenclique.sweeps.detection import Calibrations, alarms, statistic_of
from hiddenclique.sweeps.rows import FIELDS, FORMAT_2, OPTIONAL, Row, as_rows, encodable, format_of

#: What a table of detection adds to each trial: the test's threshold and verdict, and then the results of its cell.
_DETECTION_TITLES = ("threshold", "alarm", "power", "power_low", "power_high", "false_alarm_rate")


def trial_table(stored: list[Row]) -> Iterator[list[Any]]:
    """The titles, and then a line for each trial. Rows of format 1 alone have only that format's columns."""
    rows = [OPTIONAL | FORMAT_2 | row for row in stored]
    titles = [*FIELDS, *OPTIONAL]
    if any(format_of(row) > 1 for row in stored):
        titles += FORMAT_2
    detecting = [row for row in rows if row["task"] == "detect"]
    if detecting:
        titles += _DETECTION_TITLES
        for row, columns in zip(detecting, _detection_columns(detecting), strict=True):
            row.update(columns)
    yield titles
    for row in rows:
        yield [_for_csv(row.get(title)) for title in titles]


def _detection_columns(rows: list[Row]) -> Iterator[Row]:
    """For each row of detection, those of the `_DETECTION_TITLES` that it has a value for."""
    typed = as_rows(rows)
    calibrations = Calibrations(typed)
    points = {
        (curve.method, curve.model, curve.n, curve.p, curve.q, curve.told_k, point.k, point.mean): point
        for curve in curves(rows)
        for point in curve.points
    }
    for row in typed:
        threshold = calibrations.of(row).threshold
        if threshold is None:
            yield {}
            continue
        columns: Row = {"threshold": threshold, "alarm": alarms([statistic_of(row)], threshold)}
        if row["role"] == "planted":
            key = (row["method"], row["model"], row["n"], row["p"], row["q"], row["told_k"], row["k"], row["mean"])
            columns |= _power_columns(points[key])
        yield columns


def _power_columns(point: Point) -> Row:
    assert point.detection is not None
    low, high = point.interval
    return {
        "power": point.rate,
        "power_low": low,
        "power_high": high,
        "false_alarm_rate": _finite(point.detection.false_alarm_rate),
    }


def _for_csv(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, str):
        return encodable(value)
    return value


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def summary(rows: list[Row]) -> dict[str, Any]:
    """Every curve with its points, as JSON can hold them."""
    return {"curves": [_curve_facts(curve) for curve in curves(rows)]}


def _curve_facts(curve: Curve) -> dict[str, Any]:
    crossings = {"50%": _finite(curve.crossing(0.5)), "90%": _finite(curve.crossing(0.9))}
    return vars(curve) | {"crossings": crossings, "points": [_point_facts(point) for point in curve.points]}


def _point_facts(point: Point) -> dict[str, Any]:
    facts = asdict(point)
    facts["rate"] = _finite(point.rate)
    if point.detection:
        facts["power"] = facts["rate"]
        facts["detection"]["false_alarm_rate"] = _finite(point.detection.false_alarm_rate)
    return facts
