"""Tables that are matrices, with or without names for their rows and columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import check_square, from_dense, not_a_graph, square_is_matrix
from hiddenclique.io.fields import as_labels, as_number
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables import marks
from hiddenclique.io.tables.formula_errors import check_no_error_among, is_error
from hiddenclique.io.tables.header import names_ends
from hiddenclique.io.tables.numbers import kind_of, numbers
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.titles import is_series

#: With more columns of numbers than this, a table is hardly an edge list with a weight and a time.
WIDEST_EDGE_LIST = 6
#: Cells are numbers if at most one in so many is not, among the first so many.
_ONE_DAMAGED_IN = 10
_JUDGED_CELLS = 500
#: The width of the table is the median over so many rows.
_MEASURED_ROWS = 99
#: Whether the entries are numbers is judged from this corner.
_JUDGED_ROWS = 20
_JUDGED_COLUMNS = 50
#: What holds for this share of the cells holds for all but damaged ones.
_NEARLY_ALL = 0.8
#: Up to this many columns that start with 0 and 1 may still be an edge list, so the other cells must agree.
_NARROW = 4


def is_numeric(cells: list[str]) -> bool:
    """Whether cells are numbers, but for a damaged one here and there."""
    cells = cells[:_JUDGED_CELLS]
    return _ONE_DAMAGED_IN * sum(kind_of(cell) in ("text", "date") for cell in cells) <= len(cells)


def _entry(cell: str) -> float | None:
    return as_number(cell) if cell else 0


def _split_header(table: Table, titled: bool) -> tuple[list[str], Table]:
    """The titles of a matrix's columns, if it has any or is known to be `titled`, and its rows."""
    table = without_captions(table)
    if titled or _starts_with_header(table):
        return table.top[0], table[1:]
    return [], table


def without_captions(table: Table) -> Table:
    """The table from its first full row on. Titles of the whole table are narrower, and R's header is one short."""
    narrowest = min(map(len, table.top[len(table.top) // 2 :]))
    start = next((i for i, row in enumerate(table.top) if len(row) >= max(2, narrowest - 1)), 0)
    return table[start:]


def _starts_with_header(table: Table) -> bool:
    first, *rows = table.top
    names = [row[0] for row in rows]
    width = int(np.median(table.lengths[:_MEASURED_ROWS]))
    if len(table) == width + 1 and numbers_title_square(first, rows, width):
        return True
    has_corner = (not is_numeric(first[:1]) and is_numeric(names)) or (not first[0] and all(names))
    is_one_short = width > 2 and table.lengths[0] == width - 1
    return has_corner or is_one_short or not is_numeric(first[1:])


def numbers_title_square(first: list[str], rows: list[list[str]], width: int) -> bool:
    """Numbers title the columns if they count them, or if they differ and the square under them has a zero diagonal."""
    if any(first == [str(start + i) for i in range(width)] for start in (0, 1)):
        return True
    diagonal = {as_number(row[i]) for i, row in enumerate(rows) if i < len(row)}
    return diagonal == {0} and width > 2 and len(set(first)) == width


class Grid:
    """A table seen as a matrix."""

    def __init__(self, origin: Origin, table: Table, find_header: bool) -> None:
        titles = table.titles or []
        if find_header and origin.header is not False:
            titles, table = _split_header(table, bool(origin.header))
        widest = max(map(len, table.top), default=0)
        if titles and titles[0] and len(titles) + 1 == widest:
            # R gives the column of names no title.
            titles = ["", *titles]
        self.origin = origin
        self.table = table
        self.titles = titles
        #: The number of columns, with that of the names if there is one.
        self.width = max(widest, len(titles) if titles else int(table.lengths[0]))
        #: The first cell of each of the top rows.
        self.firsts = [row[0] if row else "" for row in table.top]
        shared = len(set(self.firsts) & set(titles[1:]))
        #: Whether the rows and the columns have the same names.
        self.same_names = shared >= max(2, _NEARLY_ALL * len(self.firsts)) and kind_of(titles[0]) != "whole"
        #: Whether the first column names the rows.
        self.named = self.same_names or not is_numeric(self.firsts) or titles[:1] == [""]

    @property
    def start(self) -> int:
        """The first column of entries."""
        return 1 if self.named else 0

    @property
    def n(self) -> int:
        """The number of columns of entries."""
        return self.width - self.start

    def row_names(self) -> list[str]:
        """The name of each row, or nothing if they have none."""
        return self.table.cells(0) if self.named else []

    def column_names(self) -> list[str]:
        """The titles of the columns of entries, or nothing if they have none."""
        return self.titles[self.start :]

    def is_matrix(self) -> bool:
        """Whether the table is a matrix, perhaps a damaged one, and no edge list. Asks where it could be either."""
        if self._marked_columns():
            return True
        rows = self.table.top
        corner = [cell for row in rows[:_JUDGED_ROWS] for cell in row[self.start : _JUDGED_COLUMNS]]
        if len(rows) < 2 or self.width < 3 or self.origin.columns or not is_numeric(corner):
            return False
        if self.same_names:
            return True
        series = is_series(self.titles[1:])
        names = [name for name in self.firsts if not is_error(name)]
        names_repeat = self.named and len(set(names)) < len(names)
        if names_repeat or (names_ends(self.titles, rows) and not series):
            return False
        # One odd cell must not turn a matrix into an edge list on the vertices 0 and 1.
        leading = [cell for row in rows for cell in row[self.start : self.start + 2]]
        units = sum(_entry(cell) in (0, 1, -1) for cell in leading)
        if units > _NEARLY_ALL * len(leading) and (self.n > 2 or self.titles):
            return self.n > _NARROW or all(_entry(cell) in (0, 1, -1, None) for cell in corner)
        if not is_numeric(self.firsts):
            return self.n > WIDEST_EDGE_LIST or (self.n > 2 and series)
        if self.n > WIDEST_EDGE_LIST:
            return len(self.table) <= self.n + 1 or "real" in map(kind_of, leading)
        if self.named or len(self.table) != self.n:
            return False
        values, _ = self.entries()
        return square_is_matrix(
            values, self.origin.option("format", "edgelist"), self.origin.option("format", "matrix")
        )

    def _marked_columns(self) -> list[int]:
        """The columns of marks, if it is an incidence table: a row for each name, and then mostly such columns."""
        if self.origin.columns or not self.titles or len(set(self.firsts)) < _NEARLY_ALL * len(self.firsts):
            return []
        marked = marks.marked_columns(self.table, self.width)
        others = sorted(set(range(len(self.titles))) - set(marked))
        if len(marked) <= len(others):
            return []
        # A log with many flags still has its two ends.
        rows = self.table.top
        shares_names = not set(self.firsts).isdisjoint(row[i] for row in rows for i in others[1:] if i < len(row))
        return [] if shares_names or names_ends([self.titles[i] for i in others], rows) else marked

    def entries(self, chosen: Sequence[int] | None = None) -> tuple[Array, Array]:
        """The entries of all columns or the `chosen` ones, with 0 for a blank cell, and which cells are blank."""
        table = self.table
        height = len(table)
        if chosen is None:
            chosen = range(self.start, self.width)
        columns = [i for i in chosen if i < len(table.columns)]
        cells = pa.chunked_array([chunk for i in columns for chunk in as_text(table.columns[i]).chunks], pa.string())

        def place(i: int) -> str:
            return f"{table.place(i % height)}, column {columns[i // height] + 1}"

        # The cells come column by column, so the arrays are filled transposed.
        values = np.zeros((len(chosen), height))
        values[: len(columns)] = numbers(self.origin, cells, place, table.delimiter).reshape(len(columns), height)
        blank = np.ones((len(chosen), height), np.bool_)
        for i, column in enumerate(columns):
            blank[i] = ~table.filled(column)
        values[blank] = 0
        return values.T, blank.T

    def check_lengths(self, needed: int) -> None:
        """Refuse a row that was cut off before the `needed` cells. Those of a triangle stop at the diagonal."""
        lengths = np.minimum(self.table.lengths, needed)
        short = lengths < needed
        if not short.any():
            return
        is_triangle = len(self.table) == self.n and np.ptp(lengths - np.arange(self.n)) == 0
        if not is_triangle:
            raise FormatError(f"truncated or uneven: {self.table.place(short.argmax())} is too short")

    def graph(self) -> Graph:
        """The graph whose adjacency matrix this is. A blank cell is no edge."""
        origin = self.origin
        if marked := self._marked_columns():
            table = marks.as_numbers(origin, replace(self.table, titles=self.titles), marked)
            grid = Grid(origin, table, find_header=False)
            grid.named = True
            return grid.graph()
        values, blank = self.entries()
        rows, columns = self.row_names(), self.column_names()
        check_no_error_among(rows + columns)
        if origin.two_sided:
            return from_dense(origin, values, _two_sided_names(rows, columns, values.shape))
        _check_shape(origin, values)
        self.check_lengths(self.width)
        names = _shared_names(origin, rows, columns)
        if rows and names != rows:
            # The rows are put in the order of the columns.
            ranks = np.argsort(np.argsort(names))
            order = np.argsort(rows)[ranks]
            values = values[order]
            blank = blank[order]
        stated = ~blank & ~np.isnan(values)
        has_both_triangles = np.triu(stated, 1).any() and np.tril(stated, -1).any()
        if not has_both_triangles:
            values = np.where(stated, values, values.T)
        origin.notes.append("names from the file" if names else "no names, so the vertices count from 0")
        return from_dense(origin, values, as_labels(names))


def _check_shape(origin: Origin, values: Array) -> None:
    """Refuse a matrix that is not square, as measurements if it looks like them."""
    height, width = values.shape
    if height != width and values.size and (values.min() < 0 or values.all()) and values.min() < values.max():
        option = origin.option("two_sided", True)
        raise not_a_graph(origin, values, f"it is {height:,} by {width:,}, and so would also need {option}")
    check_square(origin, height, width)


def _shared_names(origin: Origin, rows: list[str], columns: list[str]) -> list[str]:
    """The vertices' names. If both the rows and the columns have names, they must be the same in some order."""
    names = columns if columns else rows
    unmatched = set(rows) ^ set(names) if rows else set()
    if unmatched:
        cause = f"{shown(min(unmatched))} names only a row or only a column"
    elif len(set(names)) < len(names):
        cause = "a name repeats"
    else:
        return names
    option = origin.option("two_sided", True)
    raise FormatError(f"not an adjacency matrix: {cause}. If it joins two kinds of vertices, give {option}")


def _two_sided_names(rows: list[str], columns: list[str], shape: tuple[int, ...]) -> list[str]:
    """The names of the rows and then of the columns. If they share one, they begin with L and with R."""
    if not rows:
        rows = list(map(str, range(shape[0])))
    if not columns:
        columns = list(map(str, range(shape[1])))
    if set(rows) & set(columns):
        rows = [f"L{name}" for name in rows]
        columns = [f"R{name}" for name in columns]
    names = rows + columns
    if len(set(names)) < len(names):
        raise FormatError("two of its rows, or two of its columns, have the same name")
    return names
