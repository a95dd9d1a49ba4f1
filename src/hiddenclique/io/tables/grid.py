"""Tables that are matrices, with or without names for their rows and columns."""

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import check_square, from_dense, not_a_graph, square_is_matrix
from hiddenclique.io.assembly import as_labels, as_number
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.header import names_ends
from hiddenclique.io.tables.numbers import kind_of, numbers
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.titles import is_series

#: With more columns of numbers than this, a table is hardly an edge list with a weight and a time.
WIDEST_EDGE_LIST = 6


def is_numeric(cells: list[str]) -> bool:
    """Whether cells are numbers, but for a damaged one here and there."""
    return 10 * sum(kind_of(cell) in ("text", "date") for cell in cells[:500]) <= len(cells[:500])


def _split_header(table: Table, header: bool | None) -> tuple[list[str], Table]:
    """The titles of a matrix's columns, if it has any, and its rows."""
    # Titles of the whole table are narrower than its rows.
    width = min(map(len, table.top[len(table.top) // 2 :]))
    table = table[next((i for i, row in enumerate(table.top) if len(row) >= max(2, width - 1)), 0) :]
    first, names, width = table.top[0], [row[0] for row in table.top[1:]], int(np.median(table.lengths[:99]))
    # Numbers title the columns if they count them, or if the square under them has a zero diagonal.
    diagonal = {as_number(row[i]) for i, row in enumerate(table.top[1:]) if i < len(row)}
    counting = first in ([str(i + start) for i in range(width)] for start in (0, 1))
    counting = len(table) == width + 1 and (counting or (diagonal == {0} and len(set(first)) == width > 2))
    corner = (not is_numeric(first[:1]) and is_numeric(names)) or (not first[0] and all(names))
    if header or counting or corner or table.lengths[0] == width - 1 > 1 or not is_numeric(first[1:]):
        return first, table[1:]
    return [], table


class Grid:
    """A table seen as a matrix. With `titled`, its first row is known to hold the titles."""

    def __init__(self, origin: Origin, table: Table, find_header: bool, titled: bool = False) -> None:
        titles = table.titles or []
        if find_header and origin.header is not False:
            titles, table = _split_header(table, titled or origin.header)
        widest = max(map(len, table.top), default=0)
        # R gives the column of names no title.
        self.titles = ["", *titles] if titles and titles[0] and len(titles) + 1 == widest else titles
        self.origin, self.table, self.firsts = origin, table, [row[0] if row else "" for row in table.top]
        known = len(set(self.firsts) & set(self.titles[1:]))
        #: Whether the rows and the columns have the same names.
        self.same_names = known >= max(2, 0.8 * len(self.firsts)) and kind_of(self.titles[0]) != "whole"
        #: Whether the first column names the rows, and the number of the other columns.
        self.named = self.same_names or not is_numeric(self.firsts) or self.titles[:1] == [""]
        self.n = max(len(self.titles), widest, 0 if titles else int(table.lengths[0])) - self.named

    def is_matrix(self) -> bool:
        """Whether the table is a matrix, perhaps a damaged one, and no edge list. Asks where it could be either."""
        rows, n, series = self.table.top, self.n, is_series(self.titles[1:])
        cells = [cell for row in rows[:20] for cell in row[self.named : 50]]
        if len(rows) < 2 or n + self.named < 3 or self.origin.columns or not is_numeric(cells):
            return False
        if self.same_names:
            return True
        if (self.named and len(set(self.firsts)) < len(rows)) or (names_ends(self.titles, rows) and not series):
            return False
        # One odd cell must not turn a matrix into an edge list on the vertices 0 and 1.
        leading = [cell for row in rows for cell in row[self.named : self.named + 2]]
        if sum(as_number(cell or "0") in (0, 1, -1) for cell in leading) > 0.8 * len(leading) and (
            n > 2 or self.titles
        ):
            return n > 4 or all(as_number(cell or "0") in (0, 1, -1, None) for cell in cells)
        words = not is_numeric(self.firsts)
        if n > WIDEST_EDGE_LIST or (words and n > 2 and series):
            return words or len(self.table) <= n + 1 or "real" in map(kind_of, leading)
        as_list, as_matrix = (self.origin.option("format", form) for form in ("edgelist", "matrix"))
        return not self.named and len(self.table) == n and square_is_matrix(self.entries()[0], as_list, as_matrix)

    def entries(self) -> tuple[Array, Array]:
        """The entries, with 0 for a blank cell, and which cells are blank."""
        table, height = self.table, len(self.table)
        places = range(self.named, min(self.n + self.named, len(table.columns)))
        cells = pa.chunked_array([chunk for i in places for chunk in as_text(table.columns[i]).chunks], pa.string())

        def place(i: int) -> str:
            return f"{table.place(i % height)}, column {places[i // height] + 1}"

        values, blank = np.zeros((self.n, height)), np.ones((self.n, height), np.bool_)
        values[: len(places)] = numbers(self.origin, cells, place, table.delimiter).reshape(len(places), height)
        for out, i in zip(blank, places, strict=False):
            out[:] = ~table.filled(i)
        values[blank] = 0
        return values.T, blank.T

    def check_lengths(self) -> None:
        """Refuse a row that was cut off. Those of a triangle stop at the diagonal."""
        table, n = self.table, self.n
        lengths = np.minimum(table.lengths - self.named, n)
        if (lengths < n).any() and (len(table) != n or np.ptp(lengths - np.arange(n))):
            raise FormatError(f"truncated or uneven: {table.place((lengths < n).argmax())} is too short")

    def graph(self) -> Graph:
        """The graph whose adjacency matrix this is. A blank cell is no edge."""
        origin, table, n = self.origin, self.table, self.n
        (values, blank), two_sided = self.entries(), origin.option("two_sided", True)
        rows, columns = as_text(table.columns[0]).to_pylist() if self.named else [], self.titles[self.named :]
        if origin.two_sided:
            return from_dense(origin, values, _two_sided_names(rows, columns, values.shape))
        if len(table) != n and values.size and (values.min() < 0 or values.all()) and values.min() < values.max():
            raise not_a_graph(origin, values, f"it is {len(table):,} by {n:,}, and so would also need {two_sided}")
        check_square(origin, len(table), n)
        self.check_lengths()
        names = columns or rows
        if (odd := sorted(set(rows or names) ^ set(names))) or len(set(names)) < len(names):
            cause = f"{shown(odd[0])} names only a row or only a column" if odd else "a name repeats"
            raise FormatError(f"not an adjacency matrix: {cause}. If it joins two kinds of vertices, give {two_sided}")
        if rows and names != rows:
            order = np.argsort(rows)[np.argsort(np.argsort(names))]
            values, blank = values[order], blank[order]
        if not (np.triu(~blank, 1).any() and np.tril(~blank, -1).any()):
            values = np.where(blank, values.T, values)
        origin.notes.append("names from the file" if names else "no names, so the vertices count from 0")
        return from_dense(origin, values, as_labels(names))


def _two_sided_names(rows: list[str], columns: list[str], shape: tuple[int, ...]) -> list[str]:
    """The names of the rows and then of the columns. If they share one, they begin with L and with R."""
    rows, columns = rows or list(map(str, range(shape[0]))), columns or list(map(str, range(shape[1])))
    names = [f"L{x}" for x in rows] + [f"R{x}" for x in columns] if set(rows) & set(columns) else rows + columns
    if len(set(names)) < len(names):
        raise FormatError("two of its rows, or two of its columns, have the same name")
    return names
