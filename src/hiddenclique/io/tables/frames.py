"""Tables that come with their columns already apart: data frames, Parquet files and workbooks."""

import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.io.source import Source
from hiddenclique.io.tables.arrow import from_numpy
from hiddenclique.io.tables.confinement import parquet_table, workbook_tables
from hiddenclique.io.tables.table import Table, without_blank_rows
from hiddenclique.io.tables.typed_cells import cells_of


def from_columns(columns: Sequence[Any], titles: list[str] | None = None, first: int = 0) -> Table:
    """A table of Arrow arrays, NumPy arrays, lists or Narwhals series. Its rows are counted from `first`."""
    objects: dict[str, Hashable] = {}
    cells = [cells_of(column, objects) for column in columns]
    height = len(columns[0]) if len(columns) else 0
    lines = np.arange(first, first + height)
    lengths = np.full(height, len(cells), np.int32)
    return Table(cells, lines, lengths, titles, objects=objects)


def from_frame(frame: Any) -> Table | None:
    """The table in a data frame of any library that Narwhals knows; None for any other object."""
    import narwhals

    if narwhals.dependencies.is_pandas_like_dataframe(frame):
        return from_pandas(frame)
    if isinstance(frame, pa.RecordBatch | pa.RecordBatchReader):
        frame = pa.table(frame)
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
    """The table in a Parquet file. An index that pandas stored comes first, as it does in a frame."""
    cells = parquet_table(source)
    columns = cells.columns
    titles = cells.column_names
    levels = _index_levels(cells)
    for place, level in enumerate(levels):
        if isinstance(level, str):
            at = titles.index(level)
            columns.insert(place, columns.pop(at))
            titles.insert(place, titles.pop(at))
        else:
            name, numbers = level
            columns.insert(place, from_numpy(np.arange(numbers.start, numbers.stop, numbers.step)))
            titles.insert(place, name)
    table = from_columns(columns, [re.sub(r"__index_level_\d+__", "", title) for title in titles], first=1)
    return replace(table, objects=None, index_columns=len(levels))


def _index_levels(cells: Any) -> list[str | tuple[str, range]]:
    """The titles of the columns that pandas calls its index. Evenly spaced integers it stores as a name and a range.

    A program that drops columns or rows may leave the metadata as it was, so what does not fit is ignored.
    """
    levels: list[str | tuple[str, range]] = []
    with suppress(ValueError, KeyError, TypeError, OverflowError):
        for level in cells.schema.pandas_metadata["index_columns"]:
            if level in cells.column_names:
                levels.append(level)
            elif isinstance(level, dict) and level["name"] and level["name"] not in cells.column_names:
                numbers = range(level["start"], level["stop"], level["step"])
                if len(numbers) == len(cells):
                    levels.append((str(level["name"]), numbers))
    return levels


def read_sheets(source: Source) -> list[Table]:
    """The cells of the sheets that the source chooses, among those of a workbook that have anything on them."""
    tables = []
    for cells in workbook_tables(source):
        table = from_columns([pc.utf8_trim_whitespace(column) for column in cells.columns], first=1)
        tables.append(without_blank_rows(replace(table, objects=None)))
    return tables
