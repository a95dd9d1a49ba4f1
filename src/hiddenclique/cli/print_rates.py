"""A sweep's results on the terminal, for `sweep` and `report`."""

import math
from collections import Counter, defaultdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

import hiddenclique as hc
from hiddenclique.cli.output import note, print_table
from hiddenclique.core.display import harmless

if TYPE_CHECKING:
    from hiddenclique.sweeps.curves import Curve, Point

_ABOUT_DETECTION = """\
Power is the share of planted trials whose statistic is above a threshold. Time-outs and errors are never alarms.
The threshold is set for at most 1% false alarms on the calibration nulls, which hide nothing.
False alarms are then counted on other nulls. The 95% intervals take the threshold as fixed.
The wide interval also includes the threshold's own uncertainty."""


def print_report(rows: list[dict[str, Any]], crossings: bool) -> None:
    """A table of rates for each setting, the rule that they were scored by, and notes on errors and versions."""
    summary = hc.curves(rows)
    for setting, group in groupby(summary, lambda curve: curve.setting):
        curves = list(group)
        print(harmless(setting))
        print(harmless(_headline(curves)))
        print("The intervals below show how sure each rate is.\n")
        _print_columns([_point_columns(curve, point) for curve in curves for point in curve.points])
        if curves[0].task == "detect":
            print()
            _print_tests(curves)
        if crossings:
            print()
            print_table(
                ["method", "50% at", "90% at"], [[x.name, _crossing(x, 0.5), _crossing(x, 0.9)] for x in curves]
            )
        print()
    if summary:
        _print_rules(rows[0]["time_limit"], summary)
    elif rows:
        note("there are only null trials so far; run the sweep again to resume it")
    if rows:
        _print_versions(rows)
    for (method, error), count in Counter((row["method"], row["error"]) for row in rows if row["error"]).most_common(5):
        note(f"{method} failed in {count} trials: {error}")


def _headline(curves: list["Curve"]) -> str:
    """Which method did best in one setting, and on how many trials that rests."""
    totals = {
        curve.name: (sum(x.successes for x in curve.measured), sum(x.trials for x in curve.measured))
        for curve in curves
        if curve.measured
    }
    if not totals:
        return "No method has a rate yet."
    name, (successes, trials) = max(totals.items(), key=lambda item: item[1][0] / item[1][1])
    verb = "detected" if curves[0].task == "detect" else "recovered"
    rank = ", and no method did better" * (len(totals) > 1)
    return f"{name} {verb} what was hidden in {successes} of {trials} trials{rank}."


def _print_columns(lines: list[dict[str, str]]) -> None:
    print_table(list(lines[0]), [list(line.values()) for line in lines])


def _span(interval: tuple[float, float], form: str = ".2f") -> str:
    return f"{interval[0]:{form}} to {interval[1]:{form}}"


def _point_columns(curve: "Curve", x: "Point") -> dict[str, str]:
    from hiddenclique.sweeps.landmarks import place

    cell = {"method": curve.name, "k": str(x.k)}
    cell |= (
        {"k/√n": f"{place(curve, x):.2f}"} if x.mean is None else {"mean": f"{x.mean:g}", "λ": f"{place(curve, x):.2f}"}
    )
    count, rate, interval = f"{x.successes}/{x.trials}", f"{x.rate:.2f}", _span(x.interval)
    if x.detection:
        score = {"detected": count, "power": rate, "95% interval": interval, "wide": _span(x.detection.wide_interval)}
        score = dict.fromkeys(score, "-") if x.detection.threshold is None else score
    else:
        score = {"recovered": count, "rate": rate, "95% interval": interval, "overlap": f"{x.overlap:.2f}"}
    costs = {"median s": f"{x.seconds:.3f}", "time-outs": str(x.time_outs), "errors": str(x.errors)}
    return cell | score | costs | ({"cleaned": x.cleaned} if x.mean is None else {})


def _print_tests(curves: list["Curve"]) -> None:
    """Each threshold with its false alarms. The points of a curve that all share one get a single line."""
    lines, problems = [], defaultdict(list)
    for curve in curves:
        tests = {f"{getattr(x, curve.along):g}": x.detection for x in curve.points if x.detection}
        shown = {}
        for value, test in tests.items():
            alarms = {
                "false alarms": f"{test.false_alarms}/{test.test_nulls}",
                "rate": f"{test.false_alarm_rate:.1%}" if test.test_nulls else "-",
                "95% interval": _span(test.false_alarm_interval, ".1%"),
            }
            shown[value] = {
                "calibration nulls": str(test.calibration_nulls),
                "threshold": "none" if test.threshold is None else f"{test.threshold:.7g}",
                **(dict.fromkeys(alarms, "-") if test.threshold is None else alarms),
                "failed nulls": str(test.failed_nulls),
            }
            if test.problem:
                problems[curve.name, test.problem].append(value)
        first, *others = shown.values()
        if others and all(other == first for other in others):
            shown = {"all": first}
        lines += [{"method": curve.name, curve.along: value} | line for value, line in shown.items()]
    _print_columns(lines)
    for (name, problem), values in problems.items():
        print(
            harmless(
                f"{name} has no threshold, and so no power, at {curves[0].along} = {', '.join(values)}: {problem}."
            )
        )


def _print_rules(time_limit: float | None, summary: list["Curve"]) -> None:
    from hiddenclique.sweeps.curves import GOOD_F1

    within = f" within {time_limit:g} s" if time_limit else ""
    for block in sorted({curve.model == "block" for curve in summary if curve.task == "recover"}):
        answer = f"rows and columns with F1 ≥ {GOOD_F1}" if block else "exactly the hidden set"
        print(f"A trial succeeds if the method returns {answer}{within}. Time-outs and errors are failures.")
    if any(curve.task == "detect" for curve in summary):
        print(_ABOUT_DETECTION)
    if {"yes", "some"} & {x.cleaned for curve in summary for x in curve.points}:
        print("Where 'cleaned' says so, the library's cleaning step was added after the method, and timed with it.")
    # Neither a number nor a block can be cleaned, so only the recovery of sets is compared.
    compared = [curve for curve in summary if curve.task == "recover" and curve.model != "block"]
    cleaned = {x.cleaned for curve in compared for x in curve.points}
    if cleaned & {"yes", "some"} and cleaned & {"no", "some"}:
        print("It was not added to every method. To compare like with like, give each [clean=true].")


def _print_versions(rows: list[dict[str, Any]]) -> None:
    from hiddenclique.sweeps.curves import versions

    by_method = versions(rows)
    used = sorted({version for counts in by_method.values() for version in counts})
    if len(used) == 1:
        print(harmless(f"All rows were made by hiddenclique {used[0]}."))
        return
    print(harmless(f"Warning: these rows mix versions {' and '.join(used)} of hiddenclique, whose methods may differ."))
    for method, counts in by_method.items():
        print(harmless(f"  {method}: " + ", ".join(f"{count:,} by {version}" for version, count in counts.items())))


def _crossing(curve: "Curve", rate: float) -> str:
    from hiddenclique.sweeps.landmarks import scaled

    value, along = curve.crossing(rate), curve.along
    if math.isnan(value):
        return "-"
    first, last = curve.measured[0], curve.measured[-1]
    if math.isinf(value):
        return f"{along} ≤ {getattr(first, along):.9g}" if value < 0 else f"{along} > {getattr(last, along):.9g}"
    if along == "mean":
        return f"mean = {value:.3g} (λ = {scaled(curve, first.k, value):.2f})"
    return f"k = {value:.1f} ({'c' if first.mean is None else 'λ'} = {scaled(curve, value, first.mean):.2f})"
