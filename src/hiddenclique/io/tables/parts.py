"""Several files, sheets or members of a zip as one table. Each such *part* has its own header, and the same columns."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import Cells, strings, to_numpy
from hiddenclique.io.tables.graphs import without_row_numbers
from hiddenclique.io.tables.grid import Grid
from hiddenclique.io.tables.header import without_header
from hiddenclique.io.tables.row_checks import without_totals
from hiddenclique.io.tables.table import SAMPLE, Table, as_text

#: A refusal shows so many characters of a part's titles.
_LONGEST_HEADER = 120


@dataclass(frozen=True)
class LogPart:
    """A table, the name of its file or sheet, and the format that it was in."""

    name: str
    table: Table
    format: str


def with_partition(table: Table, values: Mapping[str, str]) -> Table:
    """A table with a column for each value that all of its rows share, unless it has that column already."""
    titles = list(table.titles or ())
    columns = list(table.columns)
    for title, value in values.items():
        if title not in titles:
            titles.append(title)
            cell = strings([value.encode(errors="backslashreplace")])[0]
            columns.append(pa.chunked_array([pa.repeat(cell, len(table))]))
    return replace(table, columns=columns, titles=titles, lengths=np.broadcast_to(len(columns), len(table)))


def alike(origin: Origin, tables: Mapping[int, Table]) -> list[list[int]]:
    """The numbers of some tables, in groups that have the same titles. Those with no titles are in none."""
    trial = _trial(origin)
    known: list[list[str]] = []
    groups = defaultdict(list)
    for number in sorted(tables, key=lambda number: -len(tables[number])):
        with suppress(InputError):
            table = _rows_of(trial, tables[number], known)
            if table.has_titles:
                groups[_layout(table)].append(number)
    return sorted(map(sorted, groups.values()))


def has_copies(tables: Sequence[Table]) -> bool:
    """Whether most of some table's first rows are rows of the longest, as in a sheet that was filtered or cleaned."""
    longest, *others = sorted(tables, key=len, reverse=True)
    # The first row may be the header, which they all have.
    tops = [_whole_rows(table[1:SAMPLE]) for table in others]
    sought = pa.chunked_array([chunk for top in tops for chunk in top.chunks], pa.string())
    rows = _whole_rows(longest)
    found = rows.filter(pc.is_in(rows, sought))
    return any(2 * to_numpy(pc.is_in(top, found)).sum() > len(top) for top in tops)


def _whole_rows(table: Table) -> Cells:
    return pc.binary_join_element_wise(*map(as_text, table.columns), strings([b"\0"])[0])


def joined(origin: Origin, parts: Sequence[LogPart]) -> Table:
    """The rows of data of all the parts, under the titles of the first that has any."""
    known: list[list[str]] = []
    tables = {}
    # The longest part shows best which row is the header, and the others learn its titles.
    for at in sorted(range(len(parts)), key=lambda at: -len(parts[at].table)):
        try:
            tables[at] = _rows_of(_trial(origin) if known else origin, parts[at].table, known)
        except InputError as error:
            raise type(error)(f"{shown(parts[at].name)}: {error}") from None
    bodies = {at: without_totals(_trial(origin), table) for at, table in tables.items()}
    totals = sum(map(len, tables.values())) - sum(map(len, bodies.values()))
    if totals:
        origin.notes.append(f"skipped {counted(totals, 'row')} of totals")
    filled = [replace(part, table=bodies[at]) for at, part in enumerate(parts) if len(bodies[at])]
    if not filled:
        return tables[0]
    model = next((part for part in filled if part.table.titles), filled[0])
    return _stacked([replace(part, table=_in_order_of(model, part)) for part in filled], model.table)


def _trial(origin: Origin) -> Origin:
    """The options that bear on a header, with notes that nobody reads."""
    return Origin(header=origin.header, columns=origin.columns, two_sided=origin.two_sided)


def _rows_of(origin: Origin, table: Table, known: list[list[str]]) -> Table:
    """A part without its header. `known` holds the sorted titles of the earlier parts, and gets those of this one."""
    if not len(table):
        return table
    if table.titles is None:
        for at, row in enumerate(table.top):
            if sorted(row) in known:
                return replace(without_header(Origin(header=True), table[at:]), titles=row)
    if not known and Grid(_trial(origin), table, table.titles is None).is_matrix():
        raise FormatError("it is a matrix, and only tables of edges can be read as one log")
    if table.titles is None:
        table = without_header(origin, table)
    table = without_row_numbers(table)
    known.append(sorted(table.titles or ()))
    return table


def _layout(table: Table) -> Hashable:
    return tuple(sorted(table.titles or ()))


def _width(table: Table) -> int:
    return len(table.titles) if table.titles else int(np.median(table.lengths))


def _in_order_of(model: LogPart, part: LogPart) -> Table:
    """A part's table with its columns in the model's order. One without titles is taken to have that order."""
    table = part.table
    titles = model.table.titles or []
    if not table.titles and _width(table) == _width(model.table):
        return table
    if not table.titles or _layout(table) != _layout(model.table):
        raise FormatError(
            f"the parts of one log must have the same columns, but {_described(model)}, and {_described(part)}"
        )
    # Titles that repeat keep their order, because the sorts are stable.
    order = np.argsort(table.titles, kind="stable")[np.argsort(np.argsort(titles, kind="stable"))]
    columns = [_column(table, column) for column in order.tolist()]
    return replace(table, columns=columns + table.columns[len(titles) :])


def _described(part: LogPart) -> str:
    if part.table.titles:
        return f"{shown(part.name)} has {shown(','.join(part.table.titles), _LONGEST_HEADER)}"
    return f"{shown(part.name)} has {_width(part.table)} without titles"


def _column(table: Table, column: int) -> Cells:
    """A column, or blanks for one that the table lacks."""
    if column < len(table.columns):
        return table.columns[column]
    return as_text(pa.chunked_array([pa.nulls(len(table))]))


def _stacked(parts: Sequence[LogPart], model: Table) -> Table:
    tables = [part.table for part in parts]
    columns = []
    for column in range(max(len(table.columns) for table in tables)):
        pieces = [_column(table, column) for table in tables]
        if len({piece.type for piece in pieces}) > 1:
            pieces = list(map(as_text, pieces))
        columns.append(pa.chunked_array([chunk for piece in pieces for chunk in piece.chunks], pieces[0].type))
    # The lines are numbered on through all the parts.
    offsets = np.cumsum([0] + [int(table.lines[-1]) for table in tables[:-1]]).tolist()
    return replace(
        model,
        columns=columns,
        lines=np.concatenate([table.lines + offset for table, offset in zip(tables, offsets, strict=True)]),
        lengths=np.concatenate([table.lengths for table in tables]),
        comments=[comment for table in tables for comment in table.comments],
        parts=[(offset, part.name) for offset, part in zip(offsets, parts, strict=True)],
    )
