"""The evidence about a table's columns, one at a time and in pairs."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.io.tables import titles
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.time_cells import USUAL_SECONDS
from hiddenclique.io.tables.times import looks_like_time
from hiddenclique.native.keys import distinct, pack

#: Values are compared among this many columns, since the work grows with their square.
MOST_COMPARED = 24
#: The ranges of years, and of dates written as 20240131.
_CALENDAR = (1800, 2100), (19_000_101, 21_001_231)
#: The ranges of seconds and of milliseconds since 1970 that may be times.
_CLOCK = USUAL_SECONDS, (1000 * USUAL_SECONDS[0], 1000 * USUAL_SECONDS[1])
#: Under a title with one of these words, numbers are no times. From and to may also be those of a period.
_NO_TIMES = (titles.TAILS | titles.HEADS | titles.NOUNS | titles.AMOUNTS | {"id", "node"}) - {"from", "to"}
#: A column holds numbers, or dates, if it has over this many for each other cell.
_MAJORITY = 4
#: Readings of a clock seldom recur: over this share of the rows have their own.
_DISTINCT_TIMES = 0.7
#: Fewer numbers than this may count from 0 by chance.
_LEAST_COUNTED = 4
#: A smaller overlap than this is a stray name.
_LEAST_OVERLAP = 0.02

#: Names that could pass for numbers or dates.
_NAME_IN_FIGURES = re.compile(
    r"""
    (\d{1,3}\.){3}\d{1,3}               # an IP address
    | (\+|0)(\ ?\d){8,15}               # a phone number with its prefix
    | \d{3}\ \d{3}\ \d{4}               # one without
    | \d([.,]\d{1,5})?E\+[1-9]\d        # a long id that a spreadsheet has rounded
    """,
    re.VERBOSE,
)
#: A whole number with so many digits is an id. Two columns do not share such numbers by chance.
_ID_DIGITS = 9
#: What may stand between the names in a list. No name may begin or end with a space, so those are not counted.
_BETWEEN_NAMES = r"[;,|]|\s[@#]"
#: What differs between two spellings of a name, apart from capitals: the name before an <address>, a final .0, and
#: all marks and spaces.
_SPELLING = r"^.*<|\.0$|[^\pL\pN]"


@lru_cache(4096)
def cell_kind(cell: str) -> str:
    """The `kind_of` a cell, but with names in figures as `text`."""
    return "text" if _NAME_IN_FIGURES.fullmatch(cell) else kind_of(cell)


class Doubt(IntEnum):
    """Reasons to think that a column holds no vertices, from the weakest up."""

    NONE = 0
    #: Like an id, it never repeats; or like a type, it holds only one or two values.
    VALUES = 1
    #: Its title is that of an amount, of a trait, of the rows' ids, or of copies, which only add to an end.
    TITLE = 2
    #: Either its title or the look of its values is that of a time.
    LIKE_TIME = 3
    FRACTIONS = 4
    #: It holds times or weights for certain.
    CERTAIN = 5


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
        kinds = Counter(map(cell_kind, self.sample))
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

    @cached_property
    def holds_lists(self) -> bool:
        """Whether its cells may list names. Commas show that only if their number varies, unlike in `Lee, Ann`."""
        if self.kind not in ("text", "whole"):
            return False
        if any(re.search(r"^\[['\"\d]|[;|]|\s[@#]", cell) for cell in self.sample):
            return True
        return len({cell.count(",") for cell in self.sample}) > 1

    @cached_property
    def bare_names(self) -> Array:
        """Its distinct names as codes, with lists taken apart, and without what may differ between spellings."""
        if self.kind == "real" or all(re.fullmatch(r"[a-z\d]+", cell) for cell in self.sample):
            return self.names
        cells = self.table.names[self.names].cast(pa.string())
        if self.holds_lists:
            cells = pc.list_flatten(pc.split_pattern_regex(cells, _BETWEEN_NAMES))
        cells = pc.replace_substring_regex(pc.utf8_lower(cells), _SPELLING, "")
        return self.table.names.number(pa.chunked_array([cells]))[1]

    @cached_property
    def has_letters(self) -> bool:
        """Whether it is a column of text in which some cells have letters."""
        return self.kind == "text" and any(re.search(r"[^\W\d_]", cell) for cell in self.sample)

    @cached_property
    def holds_names(self) -> bool:
        """Whether it holds words or long ids, and not small numbers, which two columns may share by chance."""
        if self.kind == "text":
            return self.has_letters or any(re.search(rf"\d[-. :/]\d|\d{{{_ID_DIGITS}}}", cell) for cell in self.sample)
        is_long = self.kind == "whole" and np.median(self.values) >= 10 ** (_ID_DIGITS - 1)
        return bool(is_long) and not self._is_like_time

    def _within(self, ranges: tuple[tuple[float, float], ...]) -> bool:
        """Whether it holds whole numbers in one of some ranges, under a title that names nothing else."""
        if self.kind != "whole" or self.holds_lists or self.words & _NO_TIMES:
            return False
        return any(low <= self.values.min() and self.values.max() <= high for low, high in ranges)

    @cached_property
    def may_be_time(self) -> bool:
        """Whether it holds dates, or numbers in the range of a time."""
        return self.kind == "date" or self._within(_CALENDAR + _CLOCK)

    @cached_property
    def _is_like_time(self) -> bool:
        """Whether its values pass for times. Phone numbers look like seconds, but they recur, or are in two columns."""
        if not self._within(_CLOCK):
            return self.may_be_time
        others = (Column(self.table, i) for i in range(min(len(self.table.columns), MOST_COMPARED)) if i != self.index)
        phones = (other for other in others if other.may_be_time or any(cell[0] == "+" for cell in other.sample))
        if any(Pair(self, other).shares for other in phones):
            return False
        return self.never_falls or len(self.names) > _DISTINCT_TIMES * len(self.table)

    @property
    def is_index(self) -> bool:
        """Whether it is the first of several columns and alone has no title, as the index of a data frame."""
        return self.index == 0 and len(self.table.titles or ()) > 2 and not self.table.title(0) and self.kind == "whole"

    @property
    def never_falls(self) -> bool:
        """Whether it holds whole numbers in ascending order, too many to be so by chance."""
        return self.kind == "whole" and len(self.values) >= FEW_ROWS and min(np.diff(self.values, prepend=0)) >= 0

    @property
    def counts_from_zero(self) -> bool:
        """Whether it holds 0, 1, 2 and so on, which shows in fewer rows than a mere order does."""
        return len(self.values) >= _LEAST_COUNTED and np.array_equal(self.values, np.arange(len(self.table)))

    @property
    def never_repeats(self) -> bool:
        """Whether each row has a name of its own."""
        return len(self.names) == len(self.table) and not self.holds_lists

    @cached_property
    def doubt(self) -> Doubt:
        """The strongest reason to think that it holds no vertices."""
        # Beside a word for a vertex, as in `rating_user` and `created_by`, the words for times and amounts say nothing.
        words = frozenset() if self.words & (titles.NOUNS | {"by"}) else self.words
        has_title_of_time = bool(words & titles.TIMES)
        is_spelled = self.kind in ("date", "text") and not any(map(_NAME_IN_FIGURES.fullmatch, self.sample))
        lists_numbers = self.holds_lists and not self.has_letters
        spells_times = is_spelled and not lists_numbers and looks_like_time(self.table, self.index)
        if spells_times or (has_title_of_time and self.may_be_time) or titles.is_weight(self.title):
            return Doubt.CERTAIN
        if self.kind == "real":
            return Doubt.FRACTIONS
        if has_title_of_time or self._is_like_time:
            return Doubt.LIKE_TIME
        if self.kind == "missing" or self.words & (titles.TRAITS | titles.COPIES) or words & titles.AMOUNTS:
            return Doubt.TITLE
        has_title_of_rows = self.words and (self.words <= {"id", "no"} or self.words & titles.ROWS)
        if self.is_index or (self.never_repeats and has_title_of_rows):
            return Doubt.TITLE
        if len(self.table) >= FEW_ROWS and (self.never_repeats or len(self.names) <= 2):
            return Doubt.VALUES
        return Doubt.NONE


def columns_of(table: Table) -> list[Column]:
    """The columns that have a title or a value."""
    columns = (Column(table, i) for i in range(len(table.columns)))
    return [column for column in columns if column.sample or column.title]


def _overlap(one: Array, other: Array) -> float:
    shared = int(np.isin(one, other, kind="table").sum())
    return shared / max(1, len(one) + len(other) - shared)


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
        """The share of their cells, as written, that both have."""
        return _overlap(self.tail.names, self.head.names)

    @cached_property
    def bare_overlap(self) -> float:
        """The share of their names that both have, in any spelling and also within lists."""
        # Taking names apart is slow, so it is done only where it can change the answer.
        is_settled = self.overlap >= _LEAST_OVERLAP and not self.holds_lists
        if is_settled or self.tail.has_letters != self.head.has_letters:
            return self.overlap
        return max(self.overlap, _overlap(self.tail.bare_names, self.head.bare_names))

    @cached_property
    def size(self) -> int:
        """The number of distinct cells in the two."""
        return len(distinct(np.concatenate([self.tail.names, self.head.names])))

    @property
    def shares(self) -> bool:
        """Whether they have more than a stray name in common."""
        return self.bare_overlap >= _LEAST_OVERLAP

    @property
    def shares_names(self) -> bool:
        """Whether they share words or long ids."""
        return self.tail.holds_names and self.head.holds_names and self.shares

    def both_hold(self, kind: str) -> bool:
        """Whether this is the `kind` of both."""
        return self.tail.kind == self.head.kind == kind

    @property
    def holds_lists(self) -> bool:
        """Whether either may list names."""
        return self.tail.holds_lists or self.head.holds_lists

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

    @property
    def chance_loops(self) -> float:
        """The loops that there would be on average if one column were shuffled."""
        tails, heads = self._counts()
        return float(np.dot(tails, heads)) / len(self.tail.table)

    @property
    def chance_repeats(self) -> float:
        """The pairs of equal rows that there would be on average if one column were shuffled."""
        tails, heads = self._counts()
        rows = len(self.tail.table)
        return float(np.dot(tails, tails - 1)) * float(np.dot(heads, heads - 1)) / max(1, 2 * rows * (rows - 1))

    def _counts(self) -> list[Array]:
        """How often each name occurs in each column."""
        return [np.bincount(codes, minlength=self.tail.table.names.count) for codes in self.codes]

    @property
    def partners(self) -> tuple[float, float]:
        """How many different cells of the other column a tail meets on average, and how many a head does."""
        rows = len(self.tail.table) - self.repeats
        tails, heads = (np.count_nonzero(counts) for counts in self._counts())
        return float(rows / tails), float(rows / heads)

    @property
    def are_aliases(self) -> bool:
        """Whether the two name the same thing in each row, as an id and a name do."""
        return self.partners == (1, 1)
