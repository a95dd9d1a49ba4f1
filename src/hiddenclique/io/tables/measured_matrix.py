"""Tables that are matrices of measurements: which cells are titles, and the numbers in the others."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.core.errors import FormatError
from hiddenclique.io.fields import as_labels, as_number
from hiddenclique.io.objects import is_instance
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables import frames
from hiddenclique.io.tables.grid import WIDEST_EDGE_LIST, Grid, is_numeric
from hiddenclique.io.tables.header import names_ends
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import SAMPLE, Table
from hiddenclique.io.tables.titles import GENERIC, NOUNS, ROWS, TIMES, is_series, words_of

#: The values, and the titles of the rows and of the columns if there are any.
Parts: TypeAlias = tuple[Array, Sequence[Hashable] | None, Sequence[Hashable] | None]

#: The lines that a possible line of titles is compared with.
_COMPARED = 8
#: Whether those hold real numbers is judged from so many cells of each, of which over this share must.
_JUDGED_CELLS = 50
_MOSTLY_REAL = 0.7
#: Numbers rise by chance for up to so many steps. For one more, the odds are 1 in 40,000.
_STEPS_BY_CHANCE = 6
#: Over this share of a line of ids are distinct.
_DISTINCT_IDS = 0.8
#: A total may be off by this share, since its parts are printed rounded.
_ROUNDING_OF_TOTALS = 0.01
#: Fewer rows than this say too little about whether their names recur.
_LEAST_PAIRS = 5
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
    if len(steps) < 2 or None in values or not min(steps) > 0:
        return False
    return len(steps) > _STEPS_BY_CHANCE or min(steps) == max(steps)


def _are_titles(line: list[str], others: list[list[str]]) -> bool:
    """Whether a line of numbers differs from the others as years or ids differ from measurements."""
    if len(line) < 3 or not others:
        return False
    if _rises(line) and 2 * sum(map(_rises, others)) < len(others):
        return True
    kinds = [kind_of(cell) for other in others for cell in other[:_JUDGED_CELLS]]
    return len(line) > 3 and _are_ids(line) and kinds.count("real") > _MOSTLY_REAL * len(kinds)


def _are_ids(line: list[str]) -> bool:
    """Whether cells are whole numbers that seldom repeat. Lists of ids often have a few names among them."""
    could_be_ids = all(kind_of(cell) in ("whole", "text", "missing") for cell in line)
    return could_be_ids and len(set(line)) > _DISTINCT_IDS * len(line)


def _names_rows(grid: Grid) -> bool:
    """Whether a first column of numbers holds the titles of the rows."""
    # Measurements may be whole and sorted too, so a column whose title is one of a series is taken as measurements.
    if is_series(grid.titles[:3]):
        return False
    are_ids = _are_ids(grid.firsts)
    if are_ids and grid.titles and words_of(grid.titles[0]) & _NAMING:
        return True
    others = [[row[i] for row in grid.table.top if i < len(row)] for i in range(1, min(_COMPARED, grid.n))]
    return (are_ids or _rises(grid.firsts)) and _are_titles(grid.firsts, others)


def from_table(origin: Origin, table: Table, find_header: bool, row_titles: bool | None = None) -> Parts:
    """The matrix in a table. `find_header` is false if the table already knows its titles."""
    grid = _grid(origin, table, find_header)
    if row_titles is None:
        row_titles = grid.named or _names_rows(grid)
    grid.named = row_titles
    _refuse_lists(grid)
    _refuse_text(grid)
    grid.check_lengths()
    _refuse_long_rows(grid)
    values, blank = grid.entries()
    values[blank] = np.nan
    rows, columns = grid.row_names(), grid.column_names()
    if columns and len(columns) < grid.n:
        raise FormatError(f"the first row has titles for {len(columns):,} columns, and the matrix has {grid.n:,}")
    origin.notes.append(_note_on_titles(rows, columns))
    if rows and not rows[0] and np.isnan(values[0]).all():
        values = values[1:]
        rows = rows[1:]
        origin.notes.append("skipped a row with no title and no values")
    if _ends_with_totals(values, rows):
        values = values[:-1]
        rows = rows[:-1]
        origin.notes.append("skipped a row of totals")
    if _ends_with_totals(values.T, columns):
        values = values[:, :-1]
        columns = columns[:-1]
        origin.notes.append("skipped a column of totals")
    return values, _labels(rows), _labels(columns)


def _grid(origin: Origin, table: Table, find_header: bool) -> Grid:
    """The table as a matrix, whose header may be numbers such as years."""
    _refuse_empty(table)
    grid = Grid(origin, table, find_header)
    if find_header and origin.header is None and not grid.titles:
        lines = [row[1:] for row in grid.table.top[:_COMPARED]]
        if _are_titles(lines[0], lines[1:]):
            grid = Grid(origin, table, find_header, titled=True)
    _refuse_empty(grid.table)
    return grid


def _note_on_titles(rows: list[str], columns: list[str]) -> str:
    if rows and columns:
        return "titles in the first row and the first column"
    if columns:
        return "titles in the first row"
    if rows:
        return "titles in the first column"
    return "no titles, so the rows and columns count from 0"


def _labels(titles: list[str]) -> Sequence[Hashable] | None:
    return as_labels(unguarded(titles)) if titles else None


def _ends_with_totals(values: Array, titles: list[str]) -> bool:
    """Whether the last row is the sum or the mean of the others, and its title says so, as in a pivot table."""
    if len(titles) < 3 or not words_of(titles[-1]) & _TOTALS:
        return False
    others = values[:-1]
    last = np.nan_to_num(values[-1])
    sums = np.nansum(others, axis=0)
    counts = np.maximum(1, np.count_nonzero(~np.isnan(others), axis=0))
    slack = _ROUNDING_OF_TOTALS * np.nansum(abs(others), axis=0)
    is_sum = (abs(last - sums) <= slack).all()
    return bool(is_sum or (abs(last * counts - sums) <= slack).all())


def _refuse_empty(table: Table) -> None:
    if not len(table):
        raise FormatError("the matrix is empty: there is nothing in it but titles or comments")


def _refuse_text(grid: Grid) -> None:
    """Refuse a whole column of text among the entries. In one or two rows, it could as well be damaged cells."""
    top = grid.table.top
    for i in range(grid.start, grid.width):
        if len(top) > 2 and all(i < len(row) and kind_of(row[i]) in ("text", "date") for row in top):
            title = f" ({shown(grid.titles[i])})" if i < len(grid.titles) else ""
            raise FormatError(
                f"column {i + 1}{title} holds text such as {shown(top[0][i])}, which is not a number. A matrix may "
                "have one column of titles, which comes first: remove the others"
            )


def _refuse_long_rows(grid: Grid) -> None:
    table = grid.table
    if table.delimiter and len(table.columns) > grid.width:
        long = (table.lengths > grid.width) & table.filled(grid.width)
        if long.any():
            raise FormatError(f"{table.place(long.argmax())} has more cells than the rows before it")


def _refuse_lists(grid: Grid) -> None:
    """Refuse a table that has a row for each pair, as an edge list or a matrix in long form has."""
    rows = grid.table.top
    pairs = [row[:2] for row in rows if len(row) > 1]
    if not all(kind_of(cell) in ("whole", "text") for pair in pairs for cell in pair):
        return
    both_recur = all(len(set(column)) < len(column) for column in zip(*pairs, strict=True))
    has_shape_of_list = len(pairs) >= _LEAST_PAIRS and (grid.width == 2 or (grid.width == 3 and both_recur))
    titled = bool(grid.titles) and not is_series(grid.titles) and names_ends(grid.titles, rows)
    if has_shape_of_list or (titled and grid.width <= WIDEST_EDGE_LIST):
        raise FormatError(
            "it has a row for each pair, and is no matrix. If it lists the edges of a network, use `groups`. If it "
            "lists the cells of a matrix, pivot it so that it has a column for each item"
        )


def from_frame(origin: Origin, frame: Any) -> Parts | None:
    """The matrix in a data frame of any library that Narwhals knows; None for any other object.

    The titles of the rows are a pandas frame's index, or else a first column of text or ids.
    """
    if is_instance(frame, "pandas", "DataFrame"):
        return _from_pandas(origin, frame)
    table = frames.from_frame(frame)
    return None if table is None else from_table(origin, table, find_header=False)


def _from_pandas(origin: Origin, frame: Any) -> Parts:
    rows, columns = frame.index.tolist(), frame.columns.tolist()
    index_only_counts = frame.index.dtype.kind in "iu" and not frame.index.name
    if index_only_counts and frame.size and _starts_with_titles(origin, frame.iloc[:SAMPLE, :_COMPARED]):
        rows = frame.iloc[:, 0].tolist()
        columns = columns[1:]
        frame = frame.iloc[:, 1:]
    if frame.size and all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes):
        values = frame.to_numpy()
    elif all(dtype.kind in "biuf" for dtype in frame.dtypes):
        values = frame.to_numpy(float, na_value=np.nan)
    else:
        table = replace(frames.from_pandas(frame.reset_index(drop=True)), lines=np.array(rows, object))
        values, _, _ = from_table(origin, table, find_header=False, row_titles=False)
    return values, rows, columns


def _starts_with_titles(origin: Origin, frame: Any) -> bool:
    grid = Grid(origin, frames.from_pandas(frame), find_header=False)
    return not is_numeric(grid.firsts) or (isinstance(frame.columns[0], str) and _names_rows(grid))
