"""Tables that are matrices, with or without names for their rows and columns."""

import numpy as np
import pyarrow as pa

from hiddenclique.core.errors import FormatError
from hiddenclique.formats.arcs import as_labels, as_number
from hiddenclique.formats.matrix import check_square, from_dense, not_a_graph, square_is_matrix
from hiddenclique.formats.origin import Origin, counted
from hiddenclique.formats.tables.header import names_ends
from hiddenclique.formats.tables.numbers import kind_of, numbers
from hiddenclique.formats.tables.table import Table, as_text
from hiddenclique.formats.tables.titles import is_series
from hiddenclique.graph.base import Graph

#: With more columns of numbers than this, a table is hardly an edge list with a weight and a time.
_WIDEST_EDGE_LIST = 6


def _numeric(cells: list[str]) -> bool:
    """Whether cells are numbers, but for a damaged one here and there."""
    return 10 * sum(kind_of(cell) in ("text", "date") for cell in cells[:500]) <= len(cells[:500])


class Grid:
    """A table seen as a matrix: its column titles, whether its first column names the rows, and its rows."""

    def __init__(self, origin: Origin, table: Table, find_header: bool) -> None:
        self.origin, self.titles = origin, table.titles
        if find_header and origin.header is not False:
            # Titles of the whole table are narrower than its rows.
            width = min(map(len, table.top[len(table.top) // 2 :]))
            table = table[next((i for i, row in enumerate(table.top) if len(row) >= max(2, width - 1)), 0) :]
            first, width = table.top[0], int(np.median(table.lengths[1:] if len(table) > 1 else table.lengths))
            counting = len(table) == width + 1 and first in ([str(i + start) for i in range(width)] for start in (0, 1))
            corner = not _numeric(first[:1]) and _numeric([row[0] for row in table.top[1:]])
            untitled = (not first[0] and all(row[0] for row in table.top[1:])) or table.lengths[0] == width - 1 > 1
            if origin.header or counting or corner or untitled or not _numeric(first[1:]):
                self.titles, table = first, table[1:]
        self.table, self.firsts = table, [row[0] if row else "" for row in table.top]
        short = self.titles is not None and bool(table.top) and len(self.titles) + 1 == max(map(len, table.top))
        self.titles = ["", *self.titles] if short and self.titles and self.titles[0] else self.titles
        titles = self.titles or []
        known = len(set(self.firsts) & set(titles[1:]))
        self.same_names = known >= max(2, 0.8 * len(self.firsts)) and kind_of(titles[0]) != "whole"
        self.named = self.same_names or not _numeric(self.firsts) or titles[:1] == [""]
        self.width = (
            max(len(titles), *map(len, table.top), int(np.median(table.lengths)) * (not titles)) if len(table) else 0
        )

    def is_matrix(self) -> bool:
        """Whether the table is a matrix, perhaps a damaged one, and no edge list. Asks where it could be either."""
        rows, n = self.table.top, self.width - self.named
        cells = [cell for row in rows[:20] for cell in row[self.named : 50]]
        if len(rows) < 2 or self.width < 3 or self.origin.columns or not _numeric(cells):
            return False
        if self.same_names:
            return True
        if (self.named and len(set(self.firsts)) < len(rows)) or (
            self.titles and names_ends(self.titles, rows) and not is_series(self.titles[1:])
        ):
            return False
        leading = [cell for row in rows for cell in row[self.named :][:2]]
        if sum(as_number(cell or "0") in (0, 1, -1) for cell in leading) > 0.8 * len(leading) and n > 2 - bool(
            self.titles
        ):
            return n > 4 or all(as_number(cell or "0") in (0, 1, -1, None) for cell in cells)
        words = self.named and not _numeric(self.firsts)
        if n > _WIDEST_EDGE_LIST or (words and n > 2 and is_series((self.titles or [])[1:])):
            return words or len(self.table) <= n + 1 or "real" in map(kind_of, leading)
        if self.named or len(self.table) != n:
            return False
        return square_is_matrix(
            np.nan_to_num(self._values(n)),
            self.origin.option("format", "edgelist"),
            self.origin.option("format", "matrix"),
        )

    def _values(self, n: int) -> np.ndarray:
        table, height = self.table, len(self.table)
        columns = [as_text(column) for column in table.columns[self.named : self.width]]
        cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
        values = np.full((height, n), np.nan)
        found = numbers(
            self.origin,
            cells,
            lambda i: f"{table.place(i % height)}, column {i // height + self.named + 1}",
            table.delimiter,
        )
        values[:, : len(columns)] = found.reshape(len(columns), height).T
        return values

    def graph(self) -> Graph:
        """The graph whose adjacency matrix this is. A blank cell is no edge."""
        origin, table, n = self.origin, self.table, self.width - self.named
        values, blank = self._values(n), np.ones((len(table), n), np.bool_)
        for i in range(self.named, min(self.width, len(table.columns))):
            blank[:, i - self.named] = ~table.filled(i)
        values[blank] = 0
        rows = as_text(table.columns[0]).to_pylist() if self.named else None
        columns = self.titles[self.named :] if self.titles else None
        if (
            len(table) != n
            and not origin.two_sided
            and (values < 0).any() | values.all()
            and values.min() < values.max()
        ):
            raise not_a_graph(
                origin,
                values,
                f"it has {counted(len(table), 'row')} and {n:,} columns, which also need {origin.option('two_sided', True)}",
            )
        if origin.two_sided:
            if any(names and len(set(names)) < len(names) for names in (rows, columns)):
                raise FormatError("two of its rows, or two of its columns, have the same name")
            names = [
                [f"{mark}{i}" for i in range(size)] if not own else own
                for mark, own, size in zip("LR", (rows, columns), values.shape, strict=True)
            ]
            if set(names[0]) & set(names[1]):
                names = [[mark + name for name in own] for mark, own in zip("LR", names, strict=True)]
            return from_dense(origin, values, names[0] + names[1])
        check_square(origin, len(table), n)
        # A triangle's rows stop at the diagonal. Any other short row was cut off.
        lengths = np.minimum(table.lengths, self.width) - self.named
        if (lengths < n).any() and len({*(lengths - np.arange(n)).tolist()}) > 1 and table.delimiter:
            raise FormatError(f"truncated or not square: {table.place((lengths < n).argmax())} is too short")
        own = columns or rows
        if own is not None and (len(set(own)) < n or set(rows or own) != set(own)):
            raise FormatError(
                "not an adjacency matrix: its rows and columns must have the same distinct names. If they are two "
                f"kinds of vertices, give {origin.option('two_sided', True)}"
            )
        if rows and own != rows:
            order = np.argsort(rows)[np.argsort(np.argsort(own or rows))]
            values, blank = values[order], blank[order]
        if not (np.triu(~blank, 1).any() and np.tril(~blank, -1).any()):
            values = np.where(blank, values.T, values)
        origin.notes.append("no names, so the vertices count from 0" if own is None else "names from the file")
        return from_dense(origin, values, own and as_labels(own))
