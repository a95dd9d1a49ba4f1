"""A sweep's results on the terminal, for `sweep` and `report`."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

import hiddenclique as hc
from hiddenclique.cli.output import print_table
from hiddenclique.core.display import harmless
from hiddenclique.core.progress import note

if TYPE_CHECKING:
    from hiddenclique.sweeps.curves import Curve


def print_report(rows: list[dict[str, Any]], crossings: bool) -> None:
    """A table of rates for each setting, the rule that they were scored by, and notes on errors and versions."""
    from hiddenclique.sweeps import wording

    if not rows:
        return
    curves = hc.curves(rows)
    for setting, group in groupby(curves, lambda curve: curve.setting):
        _print_setting(setting, list(group), crossings)
    if curves:
        _print_lines(wording.scoring_rules(curves, rows[0]["time_limit"]))
    else:
        note(wording.ONLY_NULLS)
    _print_lines(wording.versions_used(rows))
    for line in wording.commonest_errors(rows):
        note(line)


def _print_setting(setting: str, curves: list["Curve"], crossings: bool) -> None:
    from hiddenclique.sweeps import tables, wording

    _print_lines([setting, wording.headline(curves), wording.ABOUT_INTERVALS])
    _print_columns(tables.rate_table(curves))
    if curves[0].task == "detect":
        _print_columns(tables.threshold_table(curves))
        _print_lines(wording.missing_thresholds(curves))
    if crossings:
        _print_columns(tables.crossing_table(curves))
    print()


def _print_lines(lines: list[str]) -> None:
    for line in lines:
        print(harmless(line))


def _print_columns(table: list[dict[str, str]]) -> None:
    """A blank line, and then a table whose lines are dicts by the columns' titles."""
    print()
    print_table(list(table[0]), [list(line.values()) for line in table])
