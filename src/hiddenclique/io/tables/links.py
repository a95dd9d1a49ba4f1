"""The links in a table's rows: one from each name at a row's tail to each name at its head."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.arrow import Cells
from hiddenclique.io.tables.name_lists import Syntax, list_syntaxes, split
from hiddenclique.io.tables.numbers import matches
from hiddenclique.io.tables.placeholders import placeholders_among
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.row_checks import check_filled
from hiddenclique.io.tables.spellings import respelled
from hiddenclique.io.tables.table import Table

#: Two columns hold one kind of thing if this share of the names in the smaller are in the other too.
_SHARED_NAMES = 0.1
#: Ids with fewer digits than this count from 1 in every column, so columns share them whatever they hold.
_LONG_NUMBER = 6
#: Words in the titles of columns that hold people, like those of the sender.
_RECIPIENTS = titles.TAILS | titles.HEADS | {"cc", "bcc"}
#: A link's positions and codes while it is made, and about the text of its two names.
_BYTES_PER_LINK = 100
#: Names are written out so many at a time, since one array of Arrow's holds at most 2 GB of text.
_CHUNK = 1 << 16

_Values = TypeVar("_Values", Array, Array | None)


class Links(NamedTuple):
    """A table with a row for each link, and its ends in the first column of each end."""

    table: Table
    #: The rows of the input that have a link, and which of them each link comes from. None means one link for each.
    source: Table
    rows: Array | None = None
    #: Whether the ends are two sides, if their columns' kinds have settled that.
    two_sided: bool | None = None

    def spread(self, values: _Values) -> _Values:
        """For each link, the value of its row of the `source`, if the rows have values."""
        if values is None or self.rows is None:
            return values
        return values[self.rows]


@dataclass
class _Named:
    """The names in one column, as codes, with the row of each."""

    rows: Array
    codes: Array


def links_of(origin: Origin, table: Table, roles: Roles) -> Links:
    """The links of a table. One whose ends are two columns of single names, each in one spelling, is left as it is."""
    syntaxes = list_syntaxes(origin, table, roles.ends)
    optional = set(roles.ends if origin.skip_incomplete else syntaxes)
    for end in roles.tails, roles.heads:
        if len(end) > 1:
            optional.update(end)
        elif end[0] not in optional:
            check_filled(origin, table, end[0])
    named = {column: _named(origin, table, column, syntaxes.get(column)) for column in sorted(optional)}

    used = np.zeros((2, table.names.count), np.bool_)
    for side, end in enumerate([roles.tails, roles.heads]):
        for column in end:
            used[side, named[column].codes if column in named else table.distinct(column)] = True
    spelling = respelled(origin, table.names, used[0], used[1])
    if spelling is None and not named:
        return Links(table, table)
    for column in roles.ends:
        if column not in named:
            named[column] = _Named(np.arange(len(table)), table.codes(column))
        if spelling is not None:
            named[column].codes = spelling[named[column].codes]
    # A column with no names is of no kind.
    tails, heads = ([column for column in end if len(named[column].codes)] for end in (roles.tails, roles.heads))
    two_sided = _prefix_kinds(origin, table, Roles(tails, heads), named) if tails and heads else None
    return _paired(origin, table, roles, named)._replace(two_sided=two_sided)


def _named(origin: Origin, table: Table, column: int, syntax: Syntax | None) -> _Named:
    """The names in a column that may have none in a row, or several if it has the `syntax` of a list."""
    rows = np.arange(len(table))
    codes = table.codes(column)
    distinct = table.distinct(column)
    if syntax is not None:
        # Each distinct cell is cut once.
        names, lengths = split(table.names[distinct], syntax)
        counts = np.zeros(table.names.count, np.int64)
        counts[distinct] = lengths
        rows, places = _runs((np.cumsum(counts) - counts)[codes], counts[codes])
        listed, distinct = table.names.number(pa.chunked_array([names.cast(pa.string())]))
        codes = listed[places]
    placeholders = placeholders_among(table, distinct)
    for text in placeholders.values():
        origin.notes.append(f"{shown(text)} in column {column + 1} is no name")
    is_name = ~np.isin(codes, [0, *placeholders])
    return _Named(rows[is_name], codes[is_name])


def _runs(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """Runs of consecutive numbers, one after another: the run that each number is in, and the numbers."""
    memory.require(_BYTES_PER_LINK * int(lengths.sum()), f"a table of {int(lengths.sum()):,} links")
    runs = np.repeat(np.arange(len(lengths)), lengths)
    shifts = starts - (np.cumsum(lengths) - lengths)
    return runs, np.arange(len(runs)) + shifts[runs]


def _prefix_kinds(origin: Origin, table: Table, roles: Roles, named: dict[int, _Named]) -> bool | None:
    """If an end has columns of different kinds, prefix every name, and say whether that leaves two sides."""
    if len(roles.ends) == 2 or origin.two_sided is False:
        return None
    kinds = _kinds(origin, table, roles, named)
    tails, heads = ({kinds[column] for column in end} for end in (roles.tails, roles.heads))
    if len(tails) == len(heads) == 1:
        return False if tails == heads else None
    prefixes = {kind: table.title(kind) for kind in tails | heads}
    if not all(prefixes.values()) or len(set(prefixes.values())) < len(prefixes):
        prefixes = {kind: f"column{kind + 1}" for kind in prefixes}
    for column in roles.ends:
        names = named[column]
        distinct = _distinct(table, names)
        labels = pc.utf8_replace_slice(table.names[distinct], 0, 0, f"{prefixes[kinds[column]]}:")
        codes = np.zeros(table.names.count, np.int32)
        codes[distinct], _ = table.names.number(pa.chunked_array([labels.cast(pa.string())]))
        names.codes = codes[names.codes]
    return tails.isdisjoint(heads)


def _distinct(table: Table, names: _Named) -> Array:
    return np.flatnonzero(np.bincount(names.codes, minlength=table.names.count))


def _kinds(origin: Origin, table: Table, roles: Roles, named: dict[int, _Named]) -> dict[int, int]:
    """For each column of the ends, the first that holds the same kind of thing."""
    distinct = {column: _distinct(table, names) for column, names in named.items()}
    kinds = {column: column for column in roles.ends}
    doubtful = []
    for first, second in combinations(roles.ends, 2):
        if origin.two_sided and (first in roles.tails) != (second in roles.tails):
            continue
        alike = _are_alike(table, first, second, distinct)
        if alike is None:
            doubtful.append((first, second))
        elif alike:
            kept, merged = sorted([kinds[first], kinds[second]], key=roles.ends.index)
            kinds = {column: kept if kind == merged else kind for column, kind in kinds.items()}
    for first, second in doubtful:
        if kinds[first] != kinds[second] and not origin.two_sided:
            raise table.refusal(
                f"columns {first + 1} and {second + 1} share numbers, which may or may not mean the same things",
                f"If each column numbers things of its own, give {origin.option('two_sided', True)}",
                f"If a number is the same vertex in all, give {origin.option('two_sided', False)}",
            )
    return kinds


def _are_alike(table: Table, first: int, second: int, distinct: dict[int, Array]) -> bool | None:
    """Whether two columns hold one kind of thing, or None if only small numbers suggest it."""
    shared = np.intersect1d(distinct[first], distinct[second], assume_unique=True)
    shares = len(shared) > _SHARED_NAMES * min(len(distinct[first]), len(distinct[second]))
    if shares and not matches(table.names[shared], rf"\d{{1,{_LONG_NUMBER - 1}}}").all():
        return True
    if table.has_titles:
        one, other = (_stem(table.title(column)) for column in (first, second))
        if one and other and (one == other or (one | other) - titles.GENERIC <= _RECIPIENTS):
            return True
        titling = titles.titling(table.title(first), table.title(second))
        if titling >= titles.Titling.UNLIKE:
            return titling != titles.Titling.UNLIKE
    return None if shares else False


def _stem(title: str) -> set[str]:
    """A title's words without its numbers, so that `phone1` and `phone2` have the same."""
    return {word for word in titles.words_of(title) if not word.isdigit()}


def _paired(origin: Origin, table: Table, roles: Roles, named: dict[int, _Named]) -> Links:
    """A link from each name at a row's tail to each name at its head."""
    tails, heads = (_merged([named[column] for column in end]) for end in (roles.tails, roles.heads))
    counts = np.bincount(heads.rows, minlength=len(table))
    at_tail, at_head = _runs((np.cumsum(counts) - counts)[tails.rows], counts[tails.rows])
    rows = tails.rows[at_tail]
    if not len(rows):
        raise FormatError("no graph in it: no row has a name at both ends")
    has_link = np.bincount(rows, minlength=len(table)) > 0
    if not has_link.all():
        origin.notes.append(f"skipped {counted(len(table) - int(has_link.sum()), 'row')} with no name at one end")

    columns = [pa.chunked_array([pa.nulls(len(rows))])] * len(table.columns)
    columns[roles.tails[0]] = _cells(table, roles.tails, tails.codes[at_tail])
    columns[roles.heads[0]] = _cells(table, roles.heads, heads.codes[at_head])
    links = replace(table, columns=columns, lines=table.lines[rows], lengths=np.broadcast_to(len(columns), len(rows)))
    table.forget(roles.ends)
    return Links(links, table[has_link], (np.cumsum(has_link) - 1)[rows])


def _merged(columns: list[_Named]) -> _Named:
    """The names of several columns, in the order of their rows."""
    rows = np.concatenate([column.rows for column in columns])
    codes = np.concatenate([column.codes for column in columns])
    order = np.argsort(rows, kind="stable")
    return _Named(rows[order], codes[order])


def _cells(table: Table, end: list[int], codes: Array) -> Cells:
    """The names with these codes. The integers of a data frame stay integers."""
    chunks = [table.names[codes[start : start + _CHUNK]].cast(pa.string()) for start in range(0, len(codes), _CHUNK)]
    cells = pa.chunked_array(chunks)
    kind = table.columns[end[0]].type
    return cells.cast(kind) if pa.types.is_integer(kind) and matches(cells, r"-?\d+").all() else cells
