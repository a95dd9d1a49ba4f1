"""Tables that are matrices of measurements: the largest block of numbers, and the titles of its rows and columns."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import unguarded
from hiddenclique.core.errors import FormatError
from hiddenclique.io.fields import as_labels
from hiddenclique.io.objects import is_instance
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables import frames, matrix_heading
from hiddenclique.io.tables.descriptions import EDGE, Lines, MatrixOptions
from hiddenclique.io.tables.grid import WIDEST_EDGE_LIST, Grid
from hiddenclique.io.tables.header import names_ends
from hiddenclique.io.tables.matrix_heading import COMPARED, NAMING, are_ids, are_titles, rises, seldom_repeat
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import SAMPLE, Table
from hiddenclique.io.tables.titles import is_series, words_of

#: The values, and the titles of the rows and of the columns if there are any.
Parts: TypeAlias = tuple[Array, Sequence[Hashable] | None, Sequence[Hashable] | None]

#: A total may be off by this share, since its parts are printed rounded.
_ROUNDING_OF_TOTALS = 0.01
#: Fewer rows than this say too little about whether their names recur.
_LEAST_PAIRS = 5
#: Words in the title of a line that sums up the others.
_TOTALS = {"total", "sum", "all", "mean", "average"}


def from_table(origin: Origin, table: Table, find_header: bool, options: MatrixOptions) -> Parts:
    """The matrix in a table. `find_header` is false if the table already knows its titles."""
    _refuse_empty(table)
    if find_header:
        table, options = _under_heading(origin, table, options)
    grid = Grid(origin, table, find_header=False)
    table = grid.table
    text = [i for i in matrix_heading.text_columns(table) if i < grid.width]
    _refuse_lists(grid, text)
    _refuse_long_rows(grid)
    titles = grid.titles + [""] * (grid.width - len(grid.titles))
    columns = Lines(origin, "column", titles, options.columns)
    spacers = [i for i, title in enumerate(titles) if grid.titles and not title and not table.filled(i).any()]
    kept_columns, naming = _measured_columns(grid, columns, text, options, spacers)
    measured = np.flatnonzero(kept_columns).tolist()
    if grid.titles and len(grid.titles) <= measured[-1]:
        raise FormatError(
            f"the first row has titles for {len(grid.titles):,} columns, and the rows have {grid.width:,}"
        )
    names = [""] * len(table) if naming is None else table.cells(naming)
    rows = Lines(origin, "row", names, options.rows)
    kept_rows = _measured_rows(rows, titles, matrix_heading.text_rows(table.top, measured))
    origin.notes.append(_note_on_titles(grid, naming))

    grid.table = table[kept_rows]
    grid.named = naming is not None
    grid.check_lengths(measured[-1] + 1)
    values, blank = grid.entries(measured)
    values[blank] = np.nan
    values = _settled(values, rows, kept_rows, columns, kept_columns, [naming, *spacers])
    return values, _labels(_kept(names, kept_rows)), _labels(_kept(titles, kept_columns))


def _under_heading(origin: Origin, table: Table, options: MatrixOptions) -> tuple[Table, MatrixOptions]:
    """The rows between the header and the footnotes, and the options with what the file itself declares."""
    shape = matrix_heading.declared_shape(table)
    if shape is None:
        table = matrix_heading.without_footnotes(origin, matrix_heading.with_titles(origin, table))
        _refuse_empty(table)
        return table, options
    _refuse_empty(table[2:])
    sizes, titles = table.top[:2]
    # Version 1.2 has one column of descriptions. Version 1.3 counts those columns, and then such rows.
    described_columns, described_rows = map(int, sizes[2:] or (1, 0))
    table = matrix_heading.without_footnotes(origin, replace(table[2:], titles=titles))
    rows = matrix_heading.declared_lines(shape[0], len(table), described_rows, "row")
    columns = matrix_heading.declared_lines(shape[1], len(titles), 1 + described_columns, "column")
    return table, replace(options, rows=options.rows or rows, columns=options.columns or columns)


def _measured_columns(
    grid: Grid, columns: Lines, text: list[int], options: MatrixOptions, spacers: Sequence[int] = ()
) -> tuple[Array, int | None]:
    """Which columns hold measurements, and the one that names the rows."""
    first_names = options.row_titles
    if first_names is None:
        first_names = grid.named or grid.table.index_columns > 0 or _names_rows(grid)
    variables = set(grid.firsts) if grid.same_names else set()
    kept = columns.measured([0, *text] if first_names else text, variables, spacers)
    if options.row_titles is not None:
        kept[0] = not options.row_titles and (kept[0] or options.columns is None)
    if not kept.any():
        raise grid.table.refusal("it is no matrix of numbers: no column holds measurements")
    if options.row_titles is not None:
        return kept, 0 if options.row_titles else None
    before = [i for i in range(int(kept.argmax())) if i not in spacers]
    for i in before or [i for i in text if i < len(grid.table.columns) and not kept[i]]:
        cells = _top_of(grid, i)
        only_counts = cells in ([str(start + row) for row in range(len(cells))] for start in (0, 1))
        if (i == 0 or i in text) and seldom_repeat(cells) and not only_counts:
            return kept, i
    return kept, min(before, default=None)


def _top_of(grid: Grid, column: int) -> list[str]:
    return [row[column] for row in grid.table.top if column < len(row)]


def _names_rows(grid: Grid) -> bool:
    """Whether a first column of numbers holds the titles of the rows."""
    # Measurements may be whole and sorted too, so a column whose title is one of a series is taken as measurements.
    if is_series(grid.titles[:3]):
        return False
    could_be_ids = are_ids(grid.firsts)
    if could_be_ids and grid.titles and words_of(grid.titles[0]) & NAMING:
        return True
    others = [_top_of(grid, i) for i in range(1, min(COMPARED, grid.n))]
    return (could_be_ids or rises(grid.firsts)) and are_titles(grid.firsts, others)


def _measured_rows(rows: Lines, column_titles: Sequence[object], text: Sequence[int] = ()) -> Array:
    """Which rows hold measurements. Those of a square may have any titles, and two capitals are a code, as GC is."""
    near_edge = map(str, [*rows.titles[:EDGE], *rows.titles[-EDGE:]])
    codes = {title for title in near_edge if title.isupper() and len(title) == 2}
    variables = set(map(str, column_titles)) if rows.title(len(rows.titles) // 2) in map(str, column_titles) else set()
    return rows.measured(text, codes | variables)


def _settled(
    values: Array, rows: Lines, kept_rows: Array, columns: Lines, kept_columns: Array, unsaid: Sequence[int | None]
) -> Array:
    """The values without the lines that only they show to be no measurements, which are struck from those kept.

    The notes name all that was left out, but for the `unsaid` columns.
    """
    top = int(kept_rows.argmax())
    # pandas writes the name of the index on a row of its own under a header of several rows.
    is_caption = any(rows.titles) and words_of(rows.title(top)) <= NAMING and len(values) != values.shape[1]
    if is_caption and rows.choice is None and len(values) > 1 and np.isnan(values[0]).all():
        kept_rows[top] = False
        values = values[1:]
    values = _without_totals(values, rows, kept_rows)
    values = _without_totals(values.T, columns, kept_columns).T
    has_titles = any(map(str, rows.titles)) or any(map(str, columns.titles))
    if has_titles and _kept(rows.titles, kept_rows) != _kept(columns.titles, kept_columns):
        columns.check_values(kept_columns, values.T)
        if any(map(str, rows.titles)):
            rows.check_values(kept_rows, values)
    left_out = ~kept_columns
    left_out[[i for i in unsaid if i is not None]] = False
    columns.note(left_out)
    rows.note(~kept_rows)
    return values


def _kept(titles: Sequence[Any], kept: Array) -> list[Any]:
    return list(compress(titles, kept.tolist()))


def _note_on_titles(grid: Grid, naming: int | None) -> str:
    places = ["the first row"] if grid.titles else []
    if naming is not None:
        places.append(f"column {naming + 1}" if naming else "the first column")
    return f"titles in {' and '.join(places)}" if places else "no titles, so the rows and columns count from 0"


def _labels(titles: list[str]) -> Sequence[Hashable] | None:
    return as_labels(unguarded(titles)) if any(titles) else None


def _without_totals(values: Array, lines: Lines, kept: Array) -> Array:
    """Strike out a last row that is the sum or the mean of the others, if its title says so, as in a pivot table."""
    if len(values) < 3 or lines.choice is not None:
        return values
    line = np.flatnonzero(kept)[-1]
    if not words_of(lines.title(line)) & _TOTALS:
        return values
    others = values[:-1]
    last = np.nan_to_num(values[-1])
    sums = np.nansum(others, axis=0)
    counts = np.maximum(1, np.count_nonzero(~np.isnan(others), axis=0))
    slack = _ROUNDING_OF_TOTALS * np.nansum(abs(others), axis=0)
    if (abs(last - sums) <= slack).all() or (abs(last * counts - sums) <= slack).all():
        kept[line] = False
        return others
    return values


def _refuse_empty(table: Table) -> None:
    if not len(table):
        raise FormatError("the matrix is empty: there is nothing in it but titles or comments")


def _refuse_long_rows(grid: Grid) -> None:
    table = grid.table
    # The parser keeps only so many cells of rows that are far longer than most.
    long = table.lengths > max(grid.width, len(table.columns))
    if long.any() and len(table.columns) <= grid.width:
        raise FormatError(f"{table.place(long.argmax())} is far longer than most: remove the lines above the matrix")
    if table.delimiter and len(table.columns) > grid.width:
        long = (table.lengths > grid.width) & table.filled(grid.width)
        if long.any():
            raise FormatError(f"{table.place(long.argmax())} has more cells than the rows before it")


def _refuse_lists(grid: Grid, text: list[int]) -> None:
    """Refuse a table that has a row for each pair, as an edge list or a matrix in long form has."""
    rows = grid.table.top
    pairs = [row[:2] for row in rows if len(row) > 1]
    if not all(kind_of(cell) in ("whole", "text") for pair in pairs for cell in pair):
        return
    both_recur = all(len(set(column)) < len(column) for column in zip(*pairs, strict=True))
    has_few_values = grid.width == 3 or (text[:2] == [0, 1] and grid.width - len(text) <= 2)
    has_shape_of_list = len(pairs) >= _LEAST_PAIRS and (grid.width == 2 or (has_few_values and both_recur))
    titled = bool(grid.titles) and not is_series(grid.titles) and names_ends(grid.titles, rows)
    # A protein and its gene have such titles too, but each row has its own.
    are_described = bool(text) and grid.width - len(text) > 2 and seldom_repeat(grid.firsts)
    if has_shape_of_list or (titled and grid.width - len(text) <= WIDEST_EDGE_LIST and not are_described):
        raise FormatError(
            "it has a row for each pair, and is no matrix. If it lists the edges of a network, use `groups`. If it "
            "lists the cells of a matrix, pivot it so that it has a column for each item"
        )


def from_frame(origin: Origin, frame: Any, options: MatrixOptions) -> Parts | None:
    """The matrix in a data frame of any library that Narwhals knows; None for any other object."""
    if is_instance(frame, "pandas", "DataFrame"):
        return _from_pandas(origin, frame, options)
    table = frames.from_frame(frame)
    return None if table is None else from_table(origin, table, False, options)


def _from_pandas(origin: Origin, frame: Any, options: MatrixOptions) -> Parts:
    """Columns of numbers are taken as they are, and keep their titles' types. An index that only counts is no title."""
    if not frame.size:
        return np.empty(frame.shape), None, None
    untyped = [i for i, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"]
    plain = frame.reset_index(drop=True)
    text = [untyped[i] for i in matrix_heading.text_columns(frames.from_pandas(plain.iloc[:, untyped]))]
    has_index = frame.index.dtype.kind not in "iu" or bool(frame.index.name)
    columns = Lines(origin, "column", frame.columns.tolist(), options.columns)
    grid = Grid(origin, frames.from_pandas(plain.iloc[:SAMPLE, :EDGE]), find_header=False)
    naming = None
    if has_index or (not isinstance(columns.titles[0], str) and 0 not in text and options.row_titles is None):
        kept_columns = columns.measured(text, {*map(str, frame.index[:EDGE]), *map(str, frame.index[-EDGE:])})
    else:
        if text:
            _refuse_lists(grid, text)
        kept_columns, naming = _measured_columns(grid, columns, text, options)
    names = frame.index.tolist() if naming is None else frame.iloc[:, naming].tolist()
    rows = Lines(origin, "row", names, options.rows)
    if not kept_columns.all():
        plain = plain.iloc[:, kept_columns]
    if kept_columns[untyped].any():
        cells = replace(frames.from_pandas(plain), lines=np.fromiter(names, object))
        measured = list(range(len(cells.columns)))
        kept_rows = _measured_rows(rows, columns.titles, matrix_heading.text_rows(cells.top, measured))
        values, blank = Grid(origin, cells[kept_rows], find_header=False).entries(measured)
        values[blank] = np.nan
    else:
        kept_rows = _measured_rows(rows, columns.titles)
        is_plain = all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in plain.dtypes)
        values = plain.to_numpy() if is_plain else plain.to_numpy(float, na_value=np.nan)
        if not kept_rows.all():
            values = values[kept_rows]
    values = _settled(values, rows, kept_rows, columns, kept_columns, [naming])
    return values, _kept(names, kept_rows), _kept(columns.titles, kept_columns)
