"""The evidence about a table's columns, one at a time and in pairs."""

from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table

#: The ranges of years and of dates written as 20240131, and those of seconds and milliseconds since 1970.
_CALENDAR, _CLOCK = ((1800, 2100), (19_000_101, 21_001_231)), ((3e8, 2.2e9), (3e11, 2.2e12))


class Doubt(IntEnum):
    """Reasons to think that a column holds no vertices, from the weakest up."""

    NONE = 0
    #: Like an id, it never repeats; or like a type, it holds only one or two values.
    VALUES = 1
    TITLE = 2
    TIME = 3
    MEASURE = 4


class Column:
    """One column. Titles that merely count the columns, such as V1, V2 and V3, are taken as none."""

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index, self.sample = table, index, table.sample(index)
        self.title = table.title(index) if table.has_titles else ""
        self.words = titles.words_of(self.title)

    @cached_property
    def kind(self) -> str:
        """What most of its cells hold. A few stray words do not make text of a column of numbers."""
        kinds = Counter(kind for cell in self.sample if (kind := kind_of(cell)) != "missing")
        if kinds["real"] + kinds["whole"] > 4 * (kinds["text"] + kinds["date"]):
            return "real" if kinds["real"] else "whole"
        return "missing" if not kinds else "date" if kinds["date"] > 4 * kinds["text"] else "text"

    @cached_property
    def values(self) -> Array:
        """The whole numbers in its sample."""
        return np.array([float(cell) for cell in self.sample if kind_of(cell) == "whole"])

    @property
    def names(self) -> Array:
        """Its distinct cells, as codes."""
        return self.table.distinct(self.index)

    def _within(self, ranges: tuple[tuple[float, float], ...]) -> bool:
        """Whether it holds whole numbers in one of some ranges, under a title that names nothing else."""
        named = (titles.TAILS | titles.HEADS | titles.NOUNS | titles.AMOUNTS | {"id", "node"}) - {"from", "to"}
        plain = self.kind == "whole" and not self.words & named
        return plain and any(low <= self.values.min() and self.values.max() <= high for low, high in ranges)

    @cached_property
    def may_be_time(self) -> bool:
        """Whether it holds dates, or numbers in the range of a time."""
        return self.kind == "date" or self._within(_CALENDAR + _CLOCK)

    @cached_property
    def is_time(self) -> bool:
        """Whether it holds times. Phone numbers look like seconds, but they recur, and in two columns."""
        if not self._within(_CLOCK):
            return self.may_be_time
        others = (Column(self.table, i) for i in range(min(len(self.table.columns), 24)) if i != self.index)
        shared = any(other.may_be_time and Pair(self, other).overlap > 0.1 for other in others)
        return not shared and (self.never_falls or len(self.names) > 0.7 * len(self.table))

    @property
    def is_index(self) -> bool:
        """Whether it is the first of several columns and alone has no title, as the index of a data frame."""
        return self.index == 0 and len(self.table.titles or ()) > 2 and not self.table.title(0) and self.kind == "whole"

    @property
    def never_falls(self) -> bool:
        """Whether it holds whole numbers in ascending order, too many to be so by chance."""
        return self.kind == "whole" and len(self.values) >= FEW_ROWS and min(np.diff(self.values, prepend=0)) >= 0

    @cached_property
    def doubt(self) -> Doubt:
        """The strongest reason to think that it holds no vertices."""
        words = self.words if not self.words & titles.NOUNS else frozenset()
        if self.kind == "real" or titles.is_weight(self.title):
            return Doubt.MEASURE
        if self.is_time or words & titles.TIMES:
            return Doubt.TIME
        if self.kind == "missing" or self.words & titles.TRAITS or words & titles.AMOUNTS:
            return Doubt.TITLE
        unique = len(self.names) == len(self.table)
        if self.is_index or (unique and self.words and (self.words <= {"id", "no"} or self.words & titles.ROWS)):
            return Doubt.TITLE
        return Doubt.VALUES if len(self.table) >= FEW_ROWS and (unique or len(self.names) <= 2) else Doubt.NONE


def columns_of(table: Table) -> list[Column]:
    """The columns that have a title or a value."""
    columns = (Column(table, i) for i in range(len(table.columns)))
    return [column for column in columns if column.sample or column.title]


@dataclass(frozen=True)
class Pair:
    """Two columns that may be the ends of the edges."""

    tail: Column
    head: Column

    @property
    def columns(self) -> set[Column]:
        return {self.tail, self.head}

    @property
    def doubt(self) -> Doubt:
        return max(self.tail.doubt, self.head.doubt)

    @cached_property
    def titling(self) -> titles.Titling:
        """What their titles say."""
        return titles.titling(self.tail.title, self.head.title)

    @property
    def codes(self) -> tuple[Array, Array]:
        return self.tail.table.codes(self.tail.index), self.tail.table.codes(self.head.index)

    @cached_property
    def overlap(self) -> float:
        """The share of their names that both have."""
        shared = int(np.isin(self.tail.names, self.head.names, kind="table").sum())
        return shared / max(1, len(self.tail.names) + len(self.head.names) - shared)

    @property
    def size(self) -> int:
        """The number of distinct names in the two."""
        return len(np.union1d(self.tail.names, self.head.names))

    @property
    def shares(self) -> bool:
        """Whether they have more than a stray name in common."""
        return self.overlap >= 0.02

    @property
    def is_text(self) -> bool:
        return self.tail.kind == self.head.kind == "text"

    @cached_property
    def loops(self) -> int:
        """The rows that have the same name in both."""
        return int(np.count_nonzero(np.equal(*self.codes)))

    @cached_property
    def repeats(self) -> int:
        """The rows that have the same two names as an earlier one."""
        return int(np.count_nonzero(np.diff(np.sort(self.codes[0].astype(np.int64) << 32 | self.codes[1])) == 0))
