"""Tables that come with their columns already apart: data frames, Parquet files and workbooks."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.errors import InputError
from hiddenclique.io.source import Source
from hiddenclique.io.tables.confinement import parquet_table, workbook_table
from hiddenclique.io.tables.table import Table, as_text, without_blank_rows


def from_columns(columns: Sequence[Any], titles: list[str] | None = None, first: int = 0) -> Table:
    """A table of Arrow arrays, NumPy arrays, lists or Narwhals series. Its rows are counted from `first`."""
    objects: dict[str, Hashable] = {}
    cells = [_cells(column, objects) for column in columns]
    height = len(columns[0]) if len(columns) else 0
    lines = np.arange(first, first + height)
    lengths = np.full(height, len(cells), np.int32)
    return Table(cells, lines, lengths, titles, objects=objects)


def _cells(column: Any, objects: dict[str, Hashable]) -> Any:
    """A column in Arrow. Values that Arrow cannot write as text are written by Python, and kept in `objects`."""
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        cells = _in_arrow(column)
        if pa.types.is_floating(cells.type):
            # A blank turns a column of integers into floats.
            with suppress(pa.ArrowInvalid):
                return cells.cast(pa.int64())
        # This raises for a type that has no text, such as a list.
        as_text(cells[:1])
        if "binary" not in str(cells.type):
            return as_text(cells) if "string" in str(cells.type) else cells
    return _written_by_python(column, objects)


def _in_arrow(column: Any) -> Any:
    """A column as a chunked array of its plain values."""
    cells = column.to_arrow() if hasattr(column, "to_arrow") else column
    if not isinstance(cells, pa.Array | pa.ChunkedArray):
        cells = pa.array(cells, from_pandas=True)
    if isinstance(cells, pa.Array):
        cells = pa.chunked_array([cells])
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    return cells


def _written_by_python(column: Any, objects: dict[str, Hashable]) -> Any:
    values = column.to_pylist() if hasattr(column, "to_pylist") else list(column)
    texts = ["" if value is None or str(value) in ("nan", "<NA>") else str(value) for value in values]
    for text, value in zip(texts, values, strict=True):
        if text and isinstance(value, Hashable) and objects.setdefault(text, value) != value:
            raise InputError(f"{objects[text]!r} and {value!r} look alike, but differ: give them one type")
    return pa.chunked_array([[text.encode(errors="backslashreplace") for text in texts]], pa.string())


def from_frame(frame: Any) -> Table | None:
    """The table in a data frame of any library that Narwhals knows; None for any other object."""
    import narwhals

    if narwhals.dependencies.is_pandas_like_dataframe(frame):
        return from_pandas(frame)
    frame = narwhals.from_native(frame, pass_through=True)
    if isinstance(frame, narwhals.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, narwhals.DataFrame):
        return from_columns(list(frame.iter_columns()), frame.columns)
    return None


def from_pandas(frame: Any) -> Table:
    """The table in a pandas frame, taken apart here because Narwhals knows no index, and no titles that repeat."""
    import narwhals

    index = frame.index
    series = []
    titles = []
    # An index that has a name, or holds names, is data.
    if any(index.names) or index.dtype.kind not in "iu":
        for level, name in enumerate(index.names):
            series.append(index.get_level_values(level).to_series())
            titles.append(str(name) if name else "")
    series += [column for _, column in frame.items()]
    titles += map(str, frame.columns)
    table = from_columns([narwhals.from_native(column, series_only=True) for column in series], titles)
    return replace(table, lines=index.to_numpy())


def read_parquet(source: Source) -> Table:
    """The table in a Parquet file."""
    cells = parquet_table(source)
    titles = [re.sub(r"__index_level_\d+__", "", title) for title in cells.column_names]
    table = from_columns(cells.columns, titles, first=1)
    table.objects = None
    return table


def read_workbook(source: Source) -> Table:
    """The cells of a workbook's only sheet with anything on it, or of the one that `--index` chooses."""
    cells = workbook_table(source)
    table = from_columns([pc.utf8_trim_whitespace(column) for column in cells.columns], first=1)
    table.objects = None
    return without_blank_rows(table)
