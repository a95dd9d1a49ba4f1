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
from hiddenclique.native.keys import distinct, pack

#: Values are compared among this many columns, since the work grows with their square.
MOST_COMPARED = 24
#: The ranges of years, and of dates written as 20240131.
_CALENDAR = (1800, 2100), (19_000_101, 21_001_231)
#: The ranges of seconds and of milliseconds since 1970, from about 1980 to 2040.
_CLOCK = (3e8, 2.2e9), (3e11, 2.2e12)
#: Under a title with one of these words, numbers are no times. From and to may also be those of a period.
_NO_TIMES = (titles.TAILS | titles.HEADS | titles.NOUNS | titles.AMOUNTS | {"id", "node"}) - {"from", "to"}
#: A column holds numbers, or dates, if it has over this many for each other cell.
_MAJORITY = 4
#: Readings of a clock seldom recur: over this share of the rows have their own, and two columns overlap less than this.
_DISTINCT_TIMES = 0.7
_SHARED_TIMES = 0.1
#: A smaller overlap than this is a stray name.
_LEAST_OVERLAP = 0.02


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
        self.table = table
        self.index = index
        self.sample = table.sample(index)
        self.title = table.title(index) if table.has_titles else ""
        self.words = titles.words_of(self.title)

    @cached_property
    def kind(self) -> str:
        """What most of its cells hold. A few stray words do not make text of a column of numbers."""
        kinds = Counter(map(kind_of, self.sample))
        if kinds["missing"] == len(self.sample):
            return "missing"
        if kinds["real"] + kinds["whole"] > _MAJORITY * (kinds["text"] + kinds["date"]):
            return "real" if kinds["real"] else "whole"
        return "date" if kinds["date"] > _MAJORITY * kinds["text"] else "text"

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
        if self.kind != "whole" or self.words & _NO_TIMES:
            return False
        return any(low <= self.values.min() and self.values.max() <= high for low, high in ranges)

    @cached_property
    def may_be_time(self) -> bool:
        """Whether it holds dates, or numbers in the range of a time."""
        return self.kind == "date" or self._within(_CALENDAR + _CLOCK)

    @cached_property
    def is_time(self) -> bool:
        """Whether it holds times. Phone numbers look like seconds, but they recur, and in two columns."""
        if not self._within(_CLOCK):
            return self.may_be_time
        others = (Column(self.table, i) for i in range(min(len(self.table.columns), MOST_COMPARED)) if i != self.index)
        shared = any(other.may_be_time and Pair(self, other).overlap > _SHARED_TIMES for other in others)
        return not shared and (self.never_falls or len(self.names) > _DISTINCT_TIMES * len(self.table))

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
        # Beside a word for a vertex, as in `rating_user`, the words for times and amounts say nothing.
        words = frozenset() if self.words & titles.NOUNS else self.words
        if self.kind == "real" or titles.is_weight(self.title):
            return Doubt.MEASURE
        if self.is_time or words & titles.TIMES:
            return Doubt.TIME
        if self.kind == "missing" or self.words & titles.TRAITS or words & titles.AMOUNTS:
            return Doubt.TITLE
        unique = len(self.names) == len(self.table)
        has_title_of_rows = self.words and (self.words <= {"id", "no"} or self.words & titles.ROWS)
        if self.is_index or (unique and has_title_of_rows):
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
        return self.overlap >= _LEAST_OVERLAP

    def both_hold(self, kind: str) -> bool:
        """Whether this is the `kind` of both."""
        return self.tail.kind == self.head.kind == kind

    @property
    def are_ids(self) -> bool:
        """Whether both titles say id."""
        return "id" in self.tail.words and "id" in self.head.words

    @cached_property
    def loops(self) -> int:
        """The rows that have the same name in both."""
        return int(np.count_nonzero(np.equal(*self.codes)))

    @cached_property
    def repeats(self) -> int:
        """The rows that have the same two names as an earlier one."""
        return len(self.tail.table) - len(distinct(pack(*self.codes)))
