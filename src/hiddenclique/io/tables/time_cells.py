"""Cells as times, which are counted in microseconds since 1970 in UTC."""

from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.io.tables.arrow import Cells, from_numpy, to_numpy
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import as_text
from hiddenclique.io.tables.time_spellings import Field, TimeLayout, layout_of
from hiddenclique.native.pool import spread

SECOND = 10**6
DAY = 86_400 * SECOND
#: What stands for a cell with no time, which NumPy takes as NaT, and for a cell that cannot be read.
BLANK = np.iinfo(np.int64).min
UNREAD = BLANK + 1
#: The years of times. Digits that would give another year are more likely something else.
YEARS = (1800, 2200)
#: The first day of each of their months, in days since 1970.
_MONTH_STARTS = np.arange(f"{YEARS[0]}-01", f"{YEARS[1] + 1}-02", dtype="M8[M]").astype("M8[D]").view(np.int64)
#: The seconds since 1970 that such a count may hold, from 1973 to 2286. No other unit gives numbers in this range.
EPOCH_SECONDS = (1e8, 1e10)
#: With no title to say so, a count is a time only within these seconds, from 1980 to 2040.
USUAL_SECONDS = (3e8, 2.2e9)
#: The day from which spreadsheets count, in days since 1970.
SPREADSHEET_START = -25_569
#: A year of two digits lies in the century that starts here, as POSIX has it.
_CENTURY = 1969
#: The cells that are read at a time, few enough for their fields to stay in the cache, and the work of each.
_PIECE = 1 << 15
_NANOSECONDS_PER_CELL = 60.0
_ZERO = ord("0")

#: A function from an Arrow array in one chunk to its times.
Parser = Callable[[Cells], Array]


def parsed(cells: Cells, parser: Parser) -> Array:
    """The times in a column. Once a cell is `UNREAD`, those after it may be left `BLANK`."""
    times = np.full(len(cells), BLANK)
    failures: list[int] = []

    def parse_piece(index: int) -> None:
        if failures and min(failures) < index:
            return
        rows = slice(index * _PIECE, (index + 1) * _PIECE)
        times[rows] = parser(pa.concat_arrays(cells[rows].chunks))
        if (times[rows] == UNREAD).any():
            failures.append(index)

    spread(parse_piece, -(-len(cells) // _PIECE), _NANOSECONDS_PER_CELL * len(cells))
    return times


def from_typed(cells: Cells) -> Array:
    """The times in cells whose Arrow type is a timestamp, a date, a time of day or a duration."""
    kind = pa.duration("us")
    if pa.types.is_time(cells.type):
        kind = pa.time64("us")
    elif not pa.types.is_duration(cells.type):
        # Arrow keeps a time that has a zone in UTC.
        kind = pa.timestamp("us")
    return _filled(cells.cast(kind, safe=False).cast(pa.int64()), BLANK)


def _filled(cells: Cells, value: float) -> Array:
    """Numbers, with a value in place of each null."""
    return to_numpy(pc.fill_null(cells, from_numpy(np.array([value]))[0]))


def as_floats(cells: Cells) -> Array:
    """The numbers in some cells, with NaN where one is missing and infinity for any other text."""
    with suppress(pa.ArrowInvalid):
        return _filled(cells.cast(pa.float64(), safe=False), np.nan)
    text = pc.replace_substring(cells, ",", ".")
    is_number = to_numpy(pc.match_substring_regex(text, r"^[-+]?\d+(\.\d*)?([eE][-+]?\d+)?$"))
    values = np.empty(len(cells))
    values[is_number] = to_numpy(text.filter(from_numpy(is_number)).cast(pa.float64()))
    words = cells.filter(from_numpy(~is_number)).dictionary_encode()
    meanings = np.array([np.nan if kind_of(word) == "missing" else np.inf for word in words.dictionary.to_pylist()])
    values[~is_number] = meanings[to_numpy(words.indices)]
    return values


def from_counts(cells: Cells, unit: float, within: tuple[float, float] | None = None) -> Array:
    """The times that lie so many units of microseconds after the start of 1970.

    If they must lie `within` a range of seconds, then 0 stands for a time that is not known.
    """
    counts = as_floats(cells)
    is_blank = np.isnan(counts)
    if within:
        is_blank |= counts == 0
    least, most = within or (-EPOCH_SECONDS[1], EPOCH_SECONDS[1])
    fits = (least * SECOND / unit <= counts) & (counts < most * SECOND / unit)
    times = np.rint(np.where(fits, counts, 0) * unit).astype(np.int64)
    times[~fits] = UNREAD
    times[is_blank] = BLANK
    return times


def from_spreadsheet_days(cells: Cells) -> Array:
    """The times that spreadsheets write as days with a fraction. That is too coarse for less than a millisecond."""
    times = from_counts(cells, DAY)
    is_read = times > UNREAD
    times[is_read] = times[is_read].round(-3) + SPREADSHEET_START * DAY
    return times


def from_years(cells: Cells) -> Array:
    """The start of each year."""
    years = as_floats(cells)
    fits = (YEARS[0] <= years) & (years <= YEARS[1])
    starts = (np.where(fits, years, 0).astype(np.int64) - 1970).astype("datetime64[Y]")
    times = starts.astype("datetime64[us]").view(np.int64)
    times[~fits] = UNREAD
    times[np.isnan(years)] = BLANK
    return times


def from_text(cells: Cells, order: str) -> Array:
    """The times that cells spell. `order` says what comes first in a date that leaves this open."""
    cells = as_text(cells)
    # Arrow itself reads ISO's spelling, provided that every cell has it, and that all or none have a zone.
    for zone in None, "UTC":
        with suppress(pa.ArrowInvalid):
            # Arrow is slow to fail on many cells, so one is tried first.
            cells[:1].cast(pa.timestamp("us", zone))
            return from_typed(cells.cast(pa.timestamp("us", zone)))
    return _by_shape(cells, order)


def _by_shape(cells: Cells, order: str) -> Array:
    """The times in at most a piece of cells. Those that have the same shape are read together."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1]
    digits = np.frombuffer(data or b"", np.uint8) - np.uint8(_ZERO)
    # Multiplying is many times faster here than choosing between two arrays.
    zeroed = digits * (digits > 9) + np.uint8(_ZERO)
    shapes = pa.StringArray.from_buffers(len(cells), pa.py_buffer(starts), pa.py_buffer(zeroed)).dictionary_encode()
    # NumPy sorts numbers of 16 bits in linear time.
    codes = to_numpy(shapes.indices).astype(np.uint16)
    by_shape = np.argsort(codes, kind="stable")
    bounds = pairwise([0, *np.cumsum(np.bincount(codes)).tolist()])

    # The fields are kept in the order of the shapes. Those of a cell with no layout stay 0, which is no date.
    fields = np.zeros((len(Field), len(cells)), np.int32)
    blank_rows = []
    for shape, (first, stop) in zip(shapes.dictionary.to_pylist(), bounds, strict=True):
        rows = by_shape[first:stop]
        layout = layout_of(shape, order)
        if layout:
            _fill(fields[:, first:stop], layout, digits, starts[rows].astype(np.intp))
        elif kind_of(shape) == "missing" or shape == "NaT":
            blank_rows.append(rows)
    times = np.empty(len(cells), np.int64)
    times[by_shape] = _from_fields(fields)
    for rows in blank_rows:
        times[rows] = BLANK
    return times


def _fill(fields: Array, layout: TimeLayout, digits: Array, starts: Array) -> None:
    """Fill a row for each field, from the cells of one shape that have these `starts` among the `digits`."""
    fields[:] = layout.constants[:, None]
    for place, field, factor in layout.terms:
        fields[field] += factor * digits[place:].take(starts)


def _from_fields(fields: Array) -> Array:
    """The times that have these fields, each of which is a row. Those that no calendar or clock has are `UNREAD`."""
    year, month, day, hour, minute, second, microsecond, zone, half, is_short_year = fields
    if is_short_year.any():
        year = np.where(is_short_year, _CENTURY + (year - _CENTURY) % 100, year)
    fits = (YEARS[0] <= year) & (year <= YEARS[1]) & (month >= 1) & (month <= 12)
    if half.any():
        fits &= (half == 0) | (hour <= 12)
        hour = np.where(half, hour % 12 + 12 * (half - 1), hour)
    months = np.where(fits, 12 * (year - YEARS[0]) + month - 1, 0)
    days = _MONTH_STARTS[months] + day - 1
    fits &= (day >= 1) & (days < _MONTH_STARTS[months + 1])
    # A leap second is the 60th, and ISO lets a day end at 24:00.
    seconds = 3600 * hour + 60 * minute + second
    fits &= (minute < 60) & (second <= 60) & (seconds <= DAY // SECOND)
    times = days * DAY + (seconds - 60 * zone).astype(np.int64) * SECOND + microsecond
    times[~fits] = UNREAD
    return np.asarray(times)
