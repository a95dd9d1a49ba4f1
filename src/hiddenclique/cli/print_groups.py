"""Groups on the terminal."""

import textwrap
from typing import TYPE_CHECKING

from hiddenclique.cli.output import listed, print_table
from hiddenclique.core.display import harmless, shortened
from hiddenclique.groups import wording

if TYPE_CHECKING:
    from hiddenclique.groups.result import Group, Groups

#: The most groups that are explained, and the most that get a line at all. The files hold them all.
_EXPLAINED, _LINES = 10, 100
#: The most members in the first group's table, and the most that are named of a later hidden group and of any other.
_TABLE_ROWS, _NAMED_HIDDEN, _NAMED = 30, 30, 8
#: The width of the text, and the longest name.
_WIDTH, _LONGEST = 100, 60


def print_groups(groups: "Groups") -> None:
    """The verdict and its meaning, then the first groups, then what is left out."""
    print(groups.verdict)
    print(textwrap.fill(" ".join(wording.meaning(groups)), _WIDTH, break_on_hyphens=False))
    for rank, group in enumerate(groups[:_LINES], 1):
        print(end="\n" * (rank <= _EXPLAINED + 1))
        if rank <= _EXPLAINED:
            print_group(rank, group, table=rank == 1)
        else:
            print(f"group {rank}: {wording.headline(group)}")
    print()
    if unlisted := wording.unlisted(groups, _LINES):
        print(unlisted)
        print(f"To get them all, {'add --top all and ' * (len(groups) < groups.total)}use --csv, --json or --report.")
    print(f"null model: {groups.null_model}")


def print_group(rank: int, group: "Group", table: bool) -> None:
    """One group: its figures, why it stands out, and its members by name or in a table."""
    print(f"group {rank}: {wording.headline(group)}")
    print(textwrap.fill(wording.why(group), _WIDTH, initial_indent="  ", subsequent_indent="  "))
    (_print_member_table if table else _print_names)(group)


def _print_member_table(group: "Group") -> None:
    titles, rows = wording.member_table(group, _TABLE_ROWS)
    titles, *rows = ([f"  {shortened(name, _LONGEST)}", *rest] for name, *rest in (titles, *rows))
    print_table(titles, rows)
    if group.size > len(rows):
        print(f"  and {group.size - len(rows):,} more, which --csv and --json list")


def _print_names(group: "Group") -> None:
    """The best-linked members, in lines that break only between names."""
    named = group.best_linked()[: _NAMED_HIDDEN if group.hidden else _NAMED]
    pieces = [listed([shortened(harmless(group.vertices[i]), _LONGEST)]) for i in named]
    line = "  members:"
    for piece in pieces + [f"and {group.size - len(named):,} more"] * (group.size > len(named)):
        if len(line) + len(piece) >= _WIDTH:
            print(line)
            line = "   "
        line += f" {piece}"
    print(line)
