"""Groups on the terminal."""

from typing import TYPE_CHECKING

from hiddenclique.cli.output import print_table
from hiddenclique.cli.print_findings import WIDTH, print_findings, print_wrapped
from hiddenclique.core.display import harmless, listed, shortened
from hiddenclique.groups import wording
from hiddenclique.groups.kinds import NOTABLE

if TYPE_CHECKING:
    from hiddenclique.groups.result import Group, Groups

#: The most groups that get a line. The files hold them all.
_LINES = 100
#: The most members in the first group's table.
_TABLE_ROWS = 30
#: The most members that are named of a later coordinated or hidden group, whose names are what the reader is after.
_NAMED_HIDDEN = 30
#: The same for any other group, where a few names are enough to recognise it.
_NAMED = 8
#: The longest name that is shown whole, so that a row of the table fits the width.
_LONGEST_NAME = 60


def print_groups(groups: "Groups", in_common: list[list[str]]) -> None:
    """The verdict and its meaning, then the first groups, then what is left out.

    `in_common` has further sentences for each group.
    """
    print_findings(
        verdict=groups.verdict,
        meaning=wording.meaning(groups),
        headlines=[_headline(rank, group) for rank, group in enumerate(groups[:_LINES], 1)],
        explain=lambda rank: _explain(groups[rank - 1], in_common[rank - 1], table=rank == 1),
        advice=_advice(groups),
        null_model=groups.null_model,
    )


def print_group(rank: int, group: "Group", table: bool) -> None:
    """One group: its figures, why it stands out, and its members by name or in a table."""
    print(_headline(rank, group))
    _explain(group, [], table)


def _headline(rank: int, group: "Group") -> str:
    return f"group {rank}: {wording.headline(group)}"


def _advice(groups: "Groups") -> list[str]:
    """The lines on the groups that are not printed, if there are any."""
    unlisted = wording.unlisted(groups, _LINES)
    if not unlisted:
        return []
    steps = "use --csv, --json or --report"
    if len(groups) < groups.total:
        steps = f"add --top all and {steps}"
    return [unlisted, f"To get them all, {steps}."]


def _explain(group: "Group", in_common: list[str], table: bool) -> None:
    print_wrapped(" ".join([wording.why(group), *in_common]), indent="  ", later_indent="  ")
    if table:
        _print_member_table(group)
    else:
        _print_names(group)


def _print_member_table(group: "Group") -> None:
    titles, rows = wording.member_table(group, _TABLE_ROWS)
    for line in [titles, *rows]:
        line[0] = f"  {shortened(line[0], _LONGEST_NAME)}"
    print_table(titles, rows)
    if group.size > len(rows):
        print(f"  and {group.size - len(rows):,} more, which --csv and --json list")


def _print_names(group: "Group") -> None:
    """The best-linked members, in lines that break only between names."""
    most = _NAMED_HIDDEN if group.kind in NOTABLE else _NAMED
    names = [shortened(harmless(group.vertices[i]), _LONGEST_NAME) for i in group.best_linked()[:most]]
    pieces = [listed([name]) for name in names]
    if group.size > most:
        pieces.append(f"and {group.size - most:,} more")
    line = "  members:"
    for piece in pieces:
        if len(line) + len(piece) >= WIDTH:
            print(line)
            line = "   "
        line += f" {piece}"
    print(line)
