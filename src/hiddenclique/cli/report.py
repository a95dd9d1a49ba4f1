"""`hiddenclique report`."""

import math
from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

import hiddenclique as hc
from hiddenclique.cli import options
from hiddenclique.cli.output import draw, note, print_table, write_csv
from hiddenclique.core.display import harmless

if TYPE_CHECKING:
    from hiddenclique.lab.reports import Curve

_TITLES = [
    *("method", "k", "k/√n", "recovered", "rate", "95% interval", "overlap", "median s"),
    *("time-outs", "errors", "cleaned"),
]


def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A sweep's store.")],
    csv: Annotated[str | None, typer.Option(metavar="FILE", help="Write a row for each trial.")] = None,
    plot: options.Plot = None,
) -> None:
    """Show a sweep's rates, thresholds and phase diagram."""
    from hiddenclique.lab.store import FIELDS, OPTIONAL, ROWS, SETTINGS

    options.check_outputs([f"{folder}/{ROWS}", f"{folder}/{SETTINGS}"], csv=csv, plot=plot)
    rows = hc.load_sweep(folder)
    if not rows:
        note(f"{folder} has no rows yet")
    print_report(rows, crossings=True)
    if csv:
        titles = [*FIELDS, *OPTIONAL]
        write_csv(csv, [titles, *([_cell(row.get(name, OPTIONAL.get(name))) for name in titles] for row in rows)])
    if plot:
        draw(lambda: hc.phase_diagram(rows), plot)


def _cell(value: object) -> object:
    from hiddenclique.lab.store import encodable

    return int(value) if isinstance(value, bool) else encodable(value) if isinstance(value, str) else value


def print_report(rows: list[dict[str, Any]], crossings: bool) -> None:
    """A table of rates for each setting, the rule that they were scored by, and notes on errors and versions."""
    summary = hc.curves(rows)
    for setting, group in groupby(summary, lambda curve: curve.setting):
        curves = list(group)
        print(setting)
        print_table(
            _TITLES,
            [
                [
                    *(curve.name, str(x.k), f"{x.k / curve.n**0.5:.2f}", f"{x.successes}/{x.trials}", f"{x.rate:.2f}"),
                    *("{:.2f} to {:.2f}".format(*x.interval), f"{x.overlap:.2f}", f"{x.seconds:.3f}"),
                    *(str(x.time_outs), str(x.errors), x.cleaned),
                ]
                for curve in curves
                for x in curve.points
            ],
        )
        if crossings:
            print()
            print_table(
                ["method", "50% at", "90% at"], [[x.name, _crossing(x, 0.5), _crossing(x, 0.9)] for x in curves]
            )
        print()
    if rows:
        _print_rule(rows[0]["time_limit"], summary)
        _print_versions(rows)
    for (method, error), count in Counter((row["method"], row["error"]) for row in rows if row["error"]).most_common(5):
        note(f"{method} failed in {count} trials: {error}")


def _print_rule(time_limit: float | None, summary: list["Curve"]) -> None:
    within = f" within {time_limit:g} s" if time_limit else ""
    print(f"A trial succeeds if the method returns exactly the hidden set{within}. Time-outs and errors are failures.")
    cleaned = {x.cleaned for curve in summary for x in curve.points}
    if cleaned & {"yes", "some"}:
        print("Where 'cleaned' says so, the library's cleaning step was added after the method, and timed with it.")
        if cleaned & {"no", "some"}:
            print("It was not added to every method. To compare like with like, give each [clean=true].")


def _print_versions(rows: list[dict[str, Any]]) -> None:
    from hiddenclique.lab.reports import versions

    by_method = versions(rows)
    used = sorted({version for counts in by_method.values() for version in counts})
    if len(used) == 1:
        print(harmless(f"All rows were made by hiddenclique {used[0]}."))
        return
    print(harmless(f"Warning: these rows mix versions {' and '.join(used)} of hiddenclique, whose methods may differ."))
    for method, counts in by_method.items():
        print(harmless(f"  {method}: " + ", ".join(f"{count:,} by {version}" for version, count in counts.items())))


def _crossing(curve: "Curve", rate: float) -> str:
    k = curve.crossing(rate)
    if math.isinf(k):
        return f"k ≤ {curve.points[0].k}" if k < 0 else f"k > {curve.points[-1].k}"
    return f"k = {k:.1f} (c = {k / curve.n**0.5:.2f})"
