"""The tables that show a sweep's curves. A table is a list of lines, and a line has a text for each column's title."""

import math
from typing import TypeAlias

from hiddenclique.sweeps.curves import Curve, Point, on_scale
from hiddenclique.sweeps.detection import Detection

Line: TypeAlias = dict[str, str]

#: Stands for a figure that could not be measured.
_NO_VALUE = "-"


def rate_table(curves: list[Curve]) -> list[Line]:
    """A line for each point of the curves, which are all of one setting."""
    return [_rate_line(curve, point) for curve in curves for point in curve.points]


def _rate_line(curve: Curve, point: Point) -> Line:
    is_block = point.mean is not None
    place = on_scale(curve.n, point.k, point.mean)
    line = {"method": curve.name, "k": str(point.k)}
    if is_block:
        line["mean"] = f"{point.mean:g}"
        line["λ"] = f"{place:.2f}"
    else:
        line["k/√n"] = f"{place:.2f}"
    if point.detection:
        line |= _power_columns(point, point.detection)
    else:
        line |= _recovery_columns(point)
    line["median s"] = f"{point.seconds:.3f}"
    line["time-outs"] = str(point.time_outs)
    line["errors"] = str(point.errors)
    if not is_block:
        line["cleaned"] = point.cleaned
    return line


def _recovery_columns(point: Point) -> Line:
    return {
        "recovered": f"{point.successes}/{point.trials}",
        "rate": f"{point.rate:.2f}",
        "95% interval": _span(point.interval),
        "overlap": f"{point.overlap:.2f}",
    }


def _power_columns(point: Point, detection: Detection) -> Line:
    columns = {
        "detected": f"{point.successes}/{point.trials}",
        "power": f"{point.rate:.2f}",
        "95% interval": _span(point.interval),
        "wide": _span(detection.wide_interval),
    }
    if detection.threshold is None:
        return dict.fromkeys(columns, _NO_VALUE)
    return columns


def threshold_table(curves: list[Curve]) -> list[Line]:
    """Each threshold with its false alarms. The points of a curve that all share one get a single line."""
    table = []
    for curve in curves:
        by_value = {value: _threshold_columns(detection) for value, detection in detections_of(curve).items()}
        first, *others = by_value.values()
        if others and all(other == first for other in others):
            by_value = {"all": first}
        for value, columns in by_value.items():
            table.append({"method": curve.name, curve.along: value} | columns)
    return table


def detections_of(curve: Curve) -> dict[str, Detection]:
    """The test at each point of a curve, by the point's k or mean as it is shown."""
    return {f"{getattr(point, curve.along):g}": point.detection for point in curve.points if point.detection}


def _threshold_columns(detection: Detection) -> Line:
    false_alarms = {
        "false alarms": f"{detection.false_alarms}/{detection.test_nulls}",
        "rate": f"{detection.false_alarm_rate:.1%}" if detection.test_nulls else _NO_VALUE,
        "95% interval": _span(detection.false_alarm_interval, ".1%"),
    }
    if detection.threshold is None:
        threshold = "none"
        false_alarms = dict.fromkeys(false_alarms, _NO_VALUE)
    else:
        threshold = f"{detection.threshold:.7g}"
    return {
        "calibration nulls": str(detection.calibration_nulls),
        "threshold": threshold,
        **false_alarms,
        "failed nulls": str(detection.failed_nulls),
    }


def crossing_table(curves: list[Curve]) -> list[Line]:
    """Where each curve reaches the rates of 50% and of 90%."""
    return [
        {"method": curve.name, "50% at": _crossing(curve, 0.5), "90% at": _crossing(curve, 0.9)} for curve in curves
    ]


def _crossing(curve: Curve, rate: float) -> str:
    value = curve.crossing(rate)
    if math.isnan(value):
        return _NO_VALUE
    first = curve.measured[0]
    last = curve.measured[-1]
    if value == -math.inf:
        return f"{curve.along} ≤ {getattr(first, curve.along):.9g}"
    if value == math.inf:
        return f"{curve.along} > {getattr(last, curve.along):.9g}"
    if curve.along == "mean":
        return f"mean = {value:.3g} (λ = {on_scale(curve.n, first.k, value):.2f})"
    scale = "c" if first.mean is None else "λ"
    return f"k = {value:.1f} ({scale} = {on_scale(curve.n, value, first.mean):.2f})"


def _span(interval: tuple[float, float], form: str = ".2f") -> str:
    low, high = interval
    return f"{low:{form}} to {high:{form}}"
