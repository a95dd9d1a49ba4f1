"""The evidence that one column holds times, and of how they are written. It comes from its title and a sample."""

import re
from enum import IntEnum
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.io.tables import time_cells, titles
from hiddenclique.io.tables.arrow import from_numpy, strings
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.time_cells import (
    DAY,
    EPOCH_SECONDS,
    SECOND,
    SPREADSHEET_START,
    UNREAD,
    USUAL_SECONDS,
    YEARS,
    Parser,
)

#: Words in titles that name a date, and words that name a moment of any kind.
_DATES = frozenset({"date", "datetime", "dt", "datum", "fecha"})
_MOMENTS = _DATES | {"time", "timestamp", "ts", "t", "epoch", "unixtime", "when", "zeit", "uhrzeit", "heure", "hora"}
#: Words that speak for a time only where the values do too, as in `created_utc` and `posted_at`.
_HINTS = titles.TIMES | {"at", "utc", "unix", "stamp", "posted", "published", "start", "end"}
#: Words for how long something took, which may be written like a time of day.
_LENGTHS = frozenset({"duration", "length", "elapsed", "talk", "wait", "hold", "response", "travel", "total", "spent"})
#: Words for the dates of a person or a card, which are not those of the row.
_LIFE_DATES = frozenset({"birth", "birthday", "birthdate", "born", "dob", "expiry", "expires", "expiration"})
#: Words that make a number an id or an amount, even in titles such as `created_by` and `start_balance`.
_IDS_AND_AMOUNTS = titles.AMOUNTS | {"id", "by", "no", "number", "ref", "reference", "serial", "seq"}
_IDS_AND_AMOUNTS |= {"balance", "price", "size", "bytes"}
#: Words for other things, which large numbers name unless the title has a word for a time too.
_THINGS = titles.KNOWN | titles.TAILS | titles.HEADS

#: The microseconds in the units that count from 1970. Ids of posts are as large as counts in the last two.
_UNITS = {"seconds": SECOND, "milliseconds": 1e3, "microseconds": 1.0, "nanoseconds": 1e-3}
_USUAL_UNITS = ("seconds", "milliseconds")
#: The middle half of a log's rows seldom spans more than this. That of random ids of ten digits does.
_LONGEST_SPAN = 10 * 365 * DAY
#: Numbers that mostly rise by no more than this from row to row, and never stand still, may count the rows.
_COUNTER_STEP = 3
#: The days that spreadsheets count from 1954 to 2064.
_SPREADSHEET_DAYS = (20_000, 60_000)
#: Spreadsheets put a time of day on their day 0 or 1.
_CLOCK_DAYS = (0, SPREADSHEET_START, SPREADSHEET_START + 1)
#: A date in figures that does not start with its year, and a number that a spreadsheet has rounded.
_OPEN_DATE = re.compile(r"(?<![-/.\d])\d\d?[-/.] ?\d\d?[-/.] ?\d\d")
_ROUNDED = re.compile(r"\d([.,]\d{1,5})?E\+\d+")


class Likeness(IntEnum):
    """How much a column is like a time."""

    NONE = 0
    #: Its title or its values speak for it, but not enough to go on without asking.
    POSSIBLE = 1
    #: It has no title, and its numbers are like counts from 1970 or like 20240131.
    LIKELY = 2
    #: It holds dates or times, or such numbers under the title of a time.
    PLAIN = 3


class TimeColumn:
    """One column, seen as a column of times."""

    def __init__(self, table: Table, index: int) -> None:
        self.table = table
        self.index = index
        self.words = titles.words_of(table.title(index) if table.has_titles else "")
        self.is_typed = pa.types.is_temporal(table.columns[index].type)
        self.sample = [cell for cell in table.sample(index) if kind_of(cell) != "missing"]
        self._cells = strings([cell.encode() for cell in self.sample])

    @cached_property
    def _numbers(self) -> Array:
        """The numbers in the sample. Zeros are left out, as they may stand for times that are not known."""
        values = time_cells.as_floats(self._cells)
        return np.asarray(values[np.isfinite(values) & (values != 0)])

    @property
    def holds_numbers(self) -> bool:
        """Whether most of its cells are numbers."""
        return not self.is_typed and 2 * (len(self._numbers) + self.sample.count("0")) > len(self.sample)

    @property
    def is_rounded(self) -> bool:
        """Whether a spreadsheet has written its numbers with only their first digits."""
        return any(map(_ROUNDED.fullmatch, self.sample))

    @cached_property
    def _unit(self) -> str | None:
        """What its numbers count. It is None if the cells spell their times, as 20240131 does too."""
        if not self.holds_numbers:
            return None
        if 2 * _read_count(time_cells.from_text(self._cells, "day")) > len(self.sample):
            return None
        middle = np.median(self._numbers) if len(self._numbers) else 0
        for name, unit in _UNITS.items():
            if EPOCH_SECONDS[0] <= middle * unit / SECOND < EPOCH_SECONDS[1]:
                return name
        if self.words & _DATES and _SPREADSHEET_DAYS[0] <= middle <= _SPREADSHEET_DAYS[1]:
            return "days"
        if self.words & (_DATES | {"year"}) and YEARS[0] <= middle <= YEARS[1]:
            return "years"
        return "steps"

    @property
    def meaning(self) -> str:
        """What its numbers would be taken for, as the end of a clause."""
        if self._unit in _UNITS:
            return f", in {self._unit} since 1970"
        return ", in seconds from any start" if self._unit == "steps" else ""

    def parser(self, order: str) -> Parser:
        """The function that reads its cells, with this `order` for the dates that leave theirs open."""
        if self.is_typed:
            return time_cells.from_typed
        if self._unit is None:
            return partial(time_cells.from_text, order=order)
        if self._unit == "years":
            return time_cells.from_years
        if self._unit == "days":
            return time_cells.from_spreadsheet_days
        if self._unit == "steps":
            return partial(time_cells.from_counts, unit=SECOND)
        return partial(time_cells.from_counts, unit=_UNITS[self._unit], within=EPOCH_SECONDS)

    def _sampled(self, order: str) -> Array:
        """The times in the sample."""
        if self.is_typed:
            rows = np.linspace(0, len(self.table) - 1, max(1, len(self.sample))).astype(np.int64)
            return time_cells.parsed(self.table.columns[self.index].take(from_numpy(rows)), time_cells.from_typed)
        return self.parser(order)(self._cells) if self.sample else np.empty(0, np.int64)

    @cached_property
    def orders(self) -> list[str]:
        """The orders of day and month that read most of the sample. There is one if the order makes no difference."""
        counts = {order: _read_count(self._sampled(order)) for order in ("day", "month")}
        if counts["day"] != counts["month"]:
            return [max(counts, key=lambda order: counts[order])]
        is_open = not self.is_typed and any(map(_OPEN_DATE.search, self.sample))
        return ["day", "month"] if is_open else ["day"]

    def order_of(self, cell: str) -> str | None:
        """The order in which a cell can be read, if there is one."""
        cells = strings([cell.encode()])
        return next((order for order in ("day", "month") if _read_count(time_cells.from_text(cells, order))), None)

    @property
    def may_start_with_year(self) -> bool:
        """Whether dates such as 24/01/31 would lie closer together if the year came first."""
        year_first = self._sampled("year")
        if not len(self._times) or _read_count(year_first) < len(self._times):
            return False
        return bool(np.ptp(year_first[year_first > UNREAD]) < np.ptp(self._times))

    @cached_property
    def _times(self) -> Array:
        """The times that can be read in the sample."""
        times = self._sampled(self.orders[0])
        return times[times > UNREAD]

    @property
    def is_readable(self) -> bool:
        """Whether most of its cells can be read."""
        return 2 * len(self._times) > len(self.sample) or (self.is_typed and bool(self.sample))

    @cached_property
    def clock_day(self) -> int | None:
        """If it holds times of day with no dates, the day on which they are put, counted from 1970."""
        if self.holds_numbers or not len(self._times):
            return None
        day = int(np.median(self._times) // DAY)
        if day in _CLOCK_DAYS:
            return day
        # A zone can move a time of day into the day before or after.
        return 0 if abs(day) == 1 else None

    @property
    def is_clock(self) -> bool:
        """Whether it holds times of day with no dates."""
        return self.clock_day is not None

    @property
    def is_date(self) -> bool:
        """Whether it holds dates with no times of day."""
        return not self.is_clock and not (self._times % DAY).any()

    @property
    def is_plainly_titled(self) -> bool:
        """Whether its title names a time and nothing else."""
        return bool(self.words & _MOMENTS) and self.words <= _MOMENTS | _HINTS

    @cached_property
    def likeness(self) -> Likeness:
        """How much it is like a time."""
        if not self.sample or self.words & _LIFE_DATES:
            return Likeness.NONE
        if not self.is_readable or self._unit in ("steps", "years"):
            return Likeness.POSSIBLE if self.is_plainly_titled else Likeness.NONE
        if not self.holds_numbers and not self.is_clock:
            is_duration = pa.types.is_duration(self.table.columns[self.index].type)
            return Likeness.NONE if is_duration else Likeness.PLAIN
        if self.words & _LENGTHS and not self.words & _DATES:
            return Likeness.NONE
        if self.is_clock:
            return Likeness.PLAIN if self.words & (_MOMENTS | _HINTS) or not self.words else Likeness.NONE
        if self.words & _IDS_AND_AMOUNTS:
            return Likeness.POSSIBLE if self.words & _MOMENTS else Likeness.NONE
        if self.words & _MOMENTS:
            return Likeness.PLAIN
        return self._likeness_of_numbers()

    def _likeness_of_numbers(self) -> Likeness:
        """The likeness of numbers whose title does not plainly call them times. They may as well be ids or amounts."""
        has_hint = bool(self.words & _HINTS)
        if not has_hint and (self.words & _THINGS or self._unit not in (None, *_USUAL_UNITS)):
            return Likeness.NONE
        seconds = self._times / SECOND
        if len(seconds) < len(self._numbers) or seconds.min() < USUAL_SECONDS[0] or seconds.max() > USUAL_SECONDS[1]:
            return Likeness.NONE
        if has_hint:
            return Likeness.PLAIN
        steps = np.diff(self._numbers)
        may_count_rows = self._unit and len(steps) >= FEW_ROWS and steps.min() > 0 and np.median(steps) <= _COUNTER_STEP
        earlier, later = np.quantile(self._times, [0.25, 0.75])
        if self.words or may_count_rows or later - earlier > _LONGEST_SPAN:
            return Likeness.POSSIBLE
        return Likeness.LIKELY


def _read_count(times: Array) -> int:
    return int(np.count_nonzero(times > UNREAD))
