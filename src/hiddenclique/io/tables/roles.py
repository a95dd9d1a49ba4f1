"""The roles of a table's columns, and how the `columns` option spells them."""

import re
from dataclasses import dataclass

from hiddenclique.core.errors import InputError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.table import Table


@dataclass(frozen=True)
class Roles:
    """The columns of each end of the edges, and that of the weights if it is known."""

    tails: list[int]
    heads: list[int]
    weight: int | None = None

    @property
    def ends(self) -> list[int]:
        """The columns of both ends."""
        return [*self.tails, *self.heads]

    def spelled(self, table: Table) -> str:
        """The value of the `columns` option that gives these roles, such as `From,To+Cc`."""
        groups = [self.tails, self.heads]
        if self.weight is not None:
            groups.append([self.weight])
        names = iter(table.spelled([column for group in groups for column in group]).split(","))
        return ",".join("+".join(next(names) for _ in group) for group in groups)


def named_columns(origin: Origin, table: Table) -> Roles | None:
    """The roles that the caller gives to columns, by title or by number from 1. A plus joins columns into one end."""
    if not origin.columns:
        return None
    titles = [title.lower() for title in table.titles or ()]
    given = [str(name).strip().lower() for name in origin.columns]
    # A frame's titles may be integers, and then integers stand for them.
    are_integers = all(type(name) is int for name in origin.columns)
    by_label = table.objects is not None and are_integers and set(given) <= set(titles)
    groups = [[column_named(table, name, by_label) for name in joined_names(text, titles)] for text in given]
    found = [column for group in groups for column in group]
    if len(set(found)) < len(found):
        raise InputError("columns names one column twice")
    if len(groups) == 2:
        return Roles(groups[0], groups[1])
    if len(groups[2]) > 1:
        raise InputError("a plus joins the columns of an end, but the weight is one column")
    return Roles(groups[0], groups[1], groups[2][0])


def joined_names(text: str, titles: list[str]) -> list[str]:
    """The names that pluses join in a text. A title may hold a plus itself, so the longest title is taken first."""
    pieces = text.split("+")
    names = []
    while pieces:
        starts = ["+".join(pieces[:length]).strip() for length in range(1, len(pieces) + 1)]
        length = max((i for i, start in enumerate(starts, 1) if start in titles), default=1)
        names.append(starts[length - 1])
        pieces = pieces[length:]
    return names


def column_named(table: Table, name: str, by_label: bool) -> int:
    """The column with this number or this title in lower case."""
    if re.fullmatch(r"[0-9]{1,9}", name) and 1 <= int(name) <= len(table.columns) and not by_label:
        return int(name) - 1
    places = [i for i, title in enumerate(table.titles or ()) if name in (title.lower(), f"#{title.lower()}")]
    if len(places) != 1:
        raise table.refusal(f"{'several columns are' if places else 'no column is'} called {shown(name)}")
    return places[0]
