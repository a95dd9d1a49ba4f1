"""Tables that are matrices of measurements: which cells are titles, and the numbers in the others."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.core.errors import FormatError
from hiddenclique.io.assembly import as_labels, as_number
from hiddenclique.io.objects import is_instance
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables import frames
from hiddenclique.io.tables.grid import WIDEST_EDGE_LIST, Grid, is_numeric
from hiddenclique.io.tables.header import names_ends
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.titles import GENERIC, NOUNS, ROWS, TIMES, is_series, words_of

#: The values, and the titles of the rows and of the columns if there are any.
Parts: TypeAlias = tuple[Array, Sequence[Hashable] | None, Sequence[Hashable] | None]

#: The lines that a possible line of titles is compared with.
_COMPARED = 8
#: Words in the title of a line that sums up the others.
_TOTALS = {"total", "sum", "all", "mean", "average"}
#: Words in the title of a column that names the rows.
_NAMING = (GENERIC | NOUNS | ROWS | TIMES | {"sample", "probe", "subject", "entrez"}) - {
    "var",
    "col",
    "column",
    "other",
}


def _rises(line: list[str]) -> bool:
    """Whether numbers rise for longer than chance would have them, or in equal steps."""
    values = [as_number(cell.replace(",", ".")) for cell in line]
    steps = [b - a for a, b in pairwise(values) if a is not None and b is not None]
    return len(steps) == len(line) - 1 > 1 and min(steps) > 0 and (len(steps) > 6 or min(steps) == max(steps))


def _are_titles(line: list[str], others: list[list[str]]) -> bool:
    """Whether a line of numbers differs from the others as years or ids differ from measurements."""
    if len(line) < 3 or not others:
        return False
    if _rises(line) and 2 * sum(map(_rises, others)) < len(others):
        return True
    kinds = [kind_of(cell) for other in others for cell in other[:50]]
    return len(line) > 3 and _are_ids(line) and kinds.count("real") > 0.7 * len(kinds)


def _are_ids(line: list[str]) -> bool:
    """Whether cells are whole numbers that seldom repeat. Lists of ids often have a few names among them."""
    return all(kind_of(cell) in ("whole", "text", "missing") for cell in line) and len(set(line)) > 0.8 * len(line)


def _names_rows(grid: Grid) -> bool:
    """Whether a first column of numbers holds the titles of the rows."""
    firsts, rows, ids = grid.firsts, grid.table.top, _are_ids(grid.firsts)
    if grid.titles and ids and not is_series(grid.titles[:3]) and words_of(grid.titles[0]) & _NAMING:
        return True
    others = [[row[i] for row in rows if i < len(row)] for i in range(1, min(_COMPARED, grid.n))]
    # Measurements may be whole and sorted too, so the values alone do not decide for a column whose title is one of a
    # series.
    return (ids or _rises(firsts)) and not is_series(grid.titles[:3]) and _are_titles(firsts, others)


def measurements(origin: Origin, table: Table, find_header: bool, row_titles: bool | None = None) -> Parts:
    """The matrix in a table. `find_header` is false if the table already knows its titles."""
    if not len(table):
        raise FormatError("the matrix is empty: there is nothing in it but titles or comments")
    grid, top = Grid(origin, table, find_header), table.top
    if find_header and origin.header is None and not grid.titles:
        first, *others = (row[1:] for row in grid.table.top[:_COMPARED])
        if _are_titles(first, others):
            grid = Grid(origin, table, True, titled=True)
    if not len(grid.table):
        raise FormatError("the matrix is empty: there is nothing in it but titles or comments")
    named = grid.named or _names_rows(grid) if row_titles is None else row_titles
    grid.n, grid.named, table, top = grid.n + grid.named - named, named, grid.table, grid.table.top
    _refuse_lists(grid)
    for i in range(named, grid.n + named):
        if len(top) > 2 and all(i < len(row) and kind_of(row[i]) in ("text", "date") for row in top):
            title = f" ({shown(grid.titles[i])})" if i < len(grid.titles) else ""
            raise FormatError(
                f"column {i + 1}{title} holds text such as {shown(top[0][i])}, which is not a number. A matrix may "
                "have one column of titles, which comes first: remove the others"
            )
    grid.check_lengths()
    if table.delimiter and (long := table.lengths > grid.n + named).any() and len(table.columns) > grid.n + named:
        extra = long & table.filled(grid.n + named)
        if extra.any():
            raise FormatError(f"{table.place(extra.argmax())} has more cells than the rows before it")
    values, blank = grid.entries()
    values[blank] = np.nan
    rows = as_text(table.columns[0]).to_pylist() if named else []
    columns = grid.titles[named:]
    if columns and len(columns) < grid.n:
        raise FormatError(f"the first row has titles for {len(columns):,} columns, and the matrix has {grid.n:,}")
    origin.notes.append(
        "titles in the first " + " and the first ".join(["row"] * bool(columns) + ["column"] * named)
        if columns or named
        else "no titles, so the rows and columns count from 0"
    )
    if rows and not rows[0] and np.isnan(values[0]).all():
        values, rows = values[1:], rows[1:]
        origin.notes.append("skipped a row with no title and no values")
    if _ends_with_totals(values, rows):
        values, rows = values[:-1], rows[:-1]
        origin.notes.append("skipped a row of totals")
    if _ends_with_totals(values.T, columns):
        values, columns = values[:, :-1], columns[:-1]
        origin.notes.append("skipped a column of totals")
    return values, *(as_labels(unguarded(own)) if own else None for own in (rows, columns))  # type: ignore[return-value]


def _ends_with_totals(values: Array, titles: list[str]) -> bool:
    """Whether the last row is the sum or the mean of the others, and its title says so, as in a pivot table."""
    if len(titles) < 3 or not words_of(titles[-1] or "") & _TOTALS:
        return False
    sums, counts = np.nansum(values[:-1], axis=0), np.maximum(1, np.count_nonzero(values[:-1] == values[:-1], axis=0))
    slack = 0.01 * np.nansum(abs(values[:-1]), axis=0)
    return any(bool((abs(np.nan_to_num(values[-1]) * each - sums) <= slack).all()) for each in (1, counts))


def _refuse_lists(grid: Grid) -> None:
    """Refuse a table that has a row for each pair, as an edge list or a matrix in long form has."""
    rows, width = grid.table.top, grid.n + grid.named
    pairs = [row[:2] for row in rows if len(row) > 1]
    recur = len(pairs) > 4 and all(len(set(own)) < len(own) or width == 2 for own in zip(*pairs, strict=True))
    names = all(kind_of(cell) in ("whole", "text") for pair in pairs for cell in pair)
    titled = bool(grid.titles) and not is_series(grid.titles) and names_ends(grid.titles, rows)
    if names and ((width <= 3 and recur) or (width <= WIDEST_EDGE_LIST and titled)):
        raise FormatError(
            "it has a row for each pair, and is no matrix. If it lists the edges of a network, use `groups`. If it "
            "lists the cells of a matrix, pivot it so that it has a column for each item"
        )


def from_frame(origin: Origin, frame: Any) -> Parts | None:
    """The matrix in a data frame of any library that Narwhals knows; None for any other object.

    The titles of the rows are a pandas frame's index, or else a first column of text or ids.
    """
    if is_instance(frame, "pandas", "DataFrame"):
        first, rows, columns = frame.iloc[:200, :_COMPARED], frame.index.tolist(), frame.columns.tolist()
        counted_rows = frame.index.dtype.kind in "iu" and not frame.index.name
        if counted_rows and frame.size and _starts_with_titles(origin, first):
            rows, columns, frame = frame.iloc[:, 0].tolist(), columns[1:], frame.iloc[:, 1:]
        if {kind.kind for kind in frame.dtypes} <= set("biuf"):
            plain = all(isinstance(kind, np.dtype) and kind.kind != "b" for kind in frame.dtypes)
            return frame.to_numpy() if plain and frame.size else frame.to_numpy(float, na_value=np.nan), rows, columns
        table = frames.from_frame(frame.reset_index(drop=True))
        assert table is not None
        return measurements(origin, replace(table, lines=np.array(rows, object)), False, False)[0], rows, columns
    table = frames.from_frame(frame)
    return None if table is None else measurements(origin, table, find_header=False)


def _starts_with_titles(origin: Origin, frame: Any) -> bool:
    table = frames.from_frame(frame)
    assert table is not None
    grid = Grid(origin, table, find_header=False)
    return not is_numeric(grid.firsts) or (isinstance(frame.columns[0], str) and _names_rows(grid))
