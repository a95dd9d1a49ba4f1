"""A table of cells, whatever it came from."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import shown
from hiddenclique.io.tables.arrow import Cells, from_numpy, strings, to_numpy
from hiddenclique.io.tables.name_index import NameIndex
from hiddenclique.io.tables.titles import is_series

#: The rows that the top of a table is judged from.
SAMPLE = 200
#: In a table with fewer rows, an order or a count may be chance.
FEW_ROWS = 10
#: A column's sample comes from so many runs of rows.
_RUNS = 8
#: A refusal shows so many columns and so many values of each, cut to these lengths.
_SHOWN_COLUMNS = 20
_SHOWN_VALUES = 3
_LONGEST_TITLE = 30
_LONGEST_VALUE = 24


def as_text(cells: Cells) -> Cells:
    """Cells of any type as strings, with a blank for each null."""
    cells = cells.cast(pa.string())
    return pc.fill_null(cells, strings([b""])[0]) if cells.null_count else cells


def found_among(sought: Cells, cells: Cells) -> set[str]:
    """Those of a few `sought` texts that are among many cells."""
    return set(pc.unique(cells.filter(pc.is_in(cells, sought.cast(cells.type)))).to_pylist())


@dataclass
class Table:
    """Columns of equal length. A row that is too short has blanks at its end."""

    columns: list[Cells]
    #: For each row, the number of its line, and how many cells it had there.
    lines: Array
    lengths: Array
    titles: list[str] | None = None
    #: For delimited text, its delimiter, and its first comment lines with their numbers.
    delimiter: str = ""
    comments: list[tuple[int, str]] = field(default_factory=list)
    #: For a data frame, the cells that Arrow has no type for, by their text.
    objects: dict[str, Hashable] | None = None
    #: For a frame or a Parquet file from pandas, how many of the first columns were its index.
    index_columns: int = 0
    #: For several files or sheets, whose `lines` are numbered on, the lines before each and its name.
    parts: list[tuple[int, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._numbered: dict[int, tuple[Array, Array]] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Array) -> "Table":
        """The rows of a slice or of a mask."""
        if isinstance(rows, slice):
            columns = [column[rows] for column in self.columns]
        elif rows.all():
            return self
        else:
            mask = from_numpy(rows)
            columns = [column.filter(mask) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], lengths=self.lengths[rows])

    @cached_property
    def top(self) -> list[list[str]]:
        """The first rows, each without the blanks at its end."""
        rows = zip(*(as_text(column[:SAMPLE]).to_pylist() for column in self.columns), strict=True)
        return [_without_final_blanks(list(row)) for row in rows]

    def cells(self, column: int) -> list[str]:
        """All of a column, as text."""
        cells: list[str] = as_text(self.columns[column]).to_pylist()
        return cells

    def sample(self, column: int) -> list[str]:
        """The filled cells of a column in a few runs of rows, from its start to its end."""
        length = SAMPLE // _RUNS
        starts = range(0, len(self), max(length, len(self) // _RUNS))
        runs = (as_text(self.columns[column][start : start + length]).to_pylist() for start in starts)
        return [cell for run in runs for cell in run if cell]

    def filled(self, column: int) -> Array:
        """Which rows have something in a column."""
        return to_numpy(pc.binary_length(as_text(self.columns[column]))) > 0

    def holds(self, column: int, text: str) -> Array:
        """Which rows have exactly this text in a column."""
        return to_numpy(pc.equal(as_text(self.columns[column]), strings([text.encode()])[0])) > 0

    @cached_property
    def names(self) -> NameIndex:
        """The distinct cells of the columns whose `codes` were asked for."""
        return NameIndex()

    def codes(self, column: int) -> Array:
        """A column's cells as their numbers among `names`."""
        return self._number(column)[0]

    def distinct(self, column: int) -> Array:
        """The codes of a column's distinct cells, but for the blank."""
        return self._number(column)[1]

    def _number(self, column: int) -> tuple[Array, Array]:
        if column not in self._numbered:
            self._numbered[column] = self.names.number(as_text(self.columns[column]))
        return self._numbered[column]

    def forget(self, columns: Iterable[int]) -> None:
        """Free the memory of columns that have been read, and of all `names`."""
        for column in columns:
            self.columns[column] = pa.chunked_array([pa.nulls(len(self))])
        self._numbered.clear()
        self.__dict__.pop("names", None)
        pa.default_memory_pool().release_unused()

    @cached_property
    def has_titles(self) -> bool:
        """Whether the columns have titles that do more than count them."""
        if not self.titles:
            return False
        return not is_series(self.titles)

    def title(self, column: int) -> str:
        """A column's title, which may be blank."""
        return self.titles[column] if self.titles and column < len(self.titles) else ""

    def place(self, row: int | np.integer) -> str:
        """Where a row stands, for a message."""
        noun = "line" if self.delimiter else "row"
        line = self.lines[row]
        for before, name in reversed(self.parts):
            if line > before:
                return f"{noun} {line - before} of {shown(name)}"
        return f"{noun} {line}"

    def spelled(self, columns: Sequence[int]) -> str:
        """Some columns as the value of the `columns` option: by title where that is plain, else by number."""
        known = [title.lower() for title in self.titles or ()]
        titles = [self.title(column) for column in columns]
        plain = all(re.fullmatch(r"[^\W\d]\w*", title) and known.count(title.lower()) == 1 for title in titles)
        return ",".join(titles if plain else [str(column + 1) for column in columns])

    def refusal(self, cause: str, *advice: str) -> FormatError:
        """An error that shows the columns with a few values, and then a line for each way to go on."""
        lines = [f"{cause}. The columns are:"]
        for i in range(min(len(self.columns), _SHOWN_COLUMNS)):
            values = ", ".join(shown(cell, _LONGEST_VALUE) for cell in self.sample(i)[:_SHOWN_VALUES])
            title = f" {shown(self.title(i), _LONGEST_TITLE)}" if self.title(i) else ""
            if values:
                lines.append(f"  {i + 1}{title}: {values}")
        return FormatError("\n".join([*lines, *advice]))


def _without_final_blanks(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def without_blank_rows(table: Table) -> Table:
    """The rows that have something in some column."""
    kept = table.lengths > len(table.columns)
    for column in range(len(table.columns)):
        kept |= table.filled(column)
        if kept.all():
            break
    return table[kept]
