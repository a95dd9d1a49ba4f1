"""Which columns hold the time of each row, and what those times are.

Only some jobs need times. So what stands in the way of reading them is not raised here, but kept as a *problem*.
"""

from collections.abc import Collection
from dataclasses import dataclass

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.roles import column_named, joined_names
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.time_cells import BLANK, DAY, UNREAD, parsed
from hiddenclique.io.tables.time_column import Likeness, TimeColumn

#: Times are looked for among this many columns, and a refusal offers at most so many readings.
_MOST_COLUMNS = 200
_MOST_OFFERED = 6


@dataclass(frozen=True)
class RowTimes:
    """The times of a table's rows, or the reason why there are none."""

    #: The column of the times, or those of the date and the time of day. It is empty if they are not known.
    columns: list[int]
    #: A `datetime64[us]` in UTC for each row, which is NaT where the cell is blank. It is None if there is a problem.
    values: Array | None = None
    #: The refusal that a job must raise if it needs times.
    problem: FormatError | None = None


def looks_like_time(table: Table, column: int) -> bool:
    """Whether a column holds dates, times of day, or numbers that count from 1970.

    This judges the column alone. Phone numbers under no title may pass, so compare such a column with the others.
    """
    return TimeColumn(table, column).likeness >= Likeness.LIKELY


def named_time_columns(origin: Origin, table: Table) -> list[int]:
    """The columns that the `time` option names, by title or by number from 1."""
    if origin.time is None or origin.time is False:
        return []
    titles = [title.lower() for title in table.titles or ()]
    names = joined_names(str(origin.time).strip().lower(), titles)
    # A frame's titles may be integers, and then an integer stands for one.
    by_label = table.objects is not None and not isinstance(origin.time, str) and names[0] in titles
    columns = [column_named(table, name, by_label) for name in names]
    if len(columns) > 2 or len(set(columns)) < len(columns):
        raise InputError("time takes one column, or two joined by a plus: the date and the time of day")
    return columns


def read_times(origin: Origin, table: Table, taken_columns: Collection[int]) -> RowTimes | None:
    """The times in the columns that the caller names, or else in those that are not taken. None if there are none."""
    if origin.time is False or not len(table):
        return None
    columns = [TimeColumn(table, index) for index in named_time_columns(origin, table)]
    try:
        columns = columns or _found_columns(origin, table, taken_columns)
        if not columns:
            return None
        values = _times(origin, columns)
    except FormatError as error:
        # A new error has no traceback, which would keep the whole table alive.
        problem = FormatError(f"{error}\nTo go on without times, give {origin.option('time', False)}")
        return RowTimes([column.index for column in columns], problem=problem)
    return RowTimes([column.index for column in columns], values.view("datetime64[us]"))


def _found_columns(origin: Origin, table: Table, taken: Collection[int]) -> list[TimeColumn]:
    """The column that is most like a time, followed by that of its time of day if it has one."""
    spare = [TimeColumn(table, i) for i in range(min(len(table.columns), _MOST_COLUMNS)) if i not in taken]
    clocks = [column for column in spare if column.likeness and column.is_clock]
    dated = [column for column in spare if column.likeness and not column.is_clock]
    if not dated and not clocks:
        return []
    if not dated:
        advice = [f"If all are on one day, give {_option(origin, [clock])}" for clock in clocks[:_MOST_OFFERED]]
        raise table.refusal(f"column {clocks[0].index + 1} has times of day, but no column has their dates", *advice)

    best = max(column.likeness for column in dated)
    readings = []
    for column in dated:
        if column.likeness == best or column.is_plainly_titled:
            with_clocks = [[column, clock] for clock in clocks if column.is_date]
            readings += with_clocks or [[column]]
    if len(readings) == 1 and best > Likeness.POSSIBLE:
        return readings[0]
    if len(readings) == 1 and not readings[0][0].is_readable:
        # Reading it shows which cell is at fault.
        return readings[0]
    # A time of day most likely belongs to the date next to it.
    readings.sort(key=lambda reading: abs(reading[-1].index - reading[0].index))
    advice = [
        f"If the time is in column {' with '.join(str(column.index + 1) for column in reading)}"
        f"{reading[0].meaning}, give {_option(origin, reading)}"
        for reading in readings[:_MOST_OFFERED]
    ]
    if len(readings) > 1:
        raise table.refusal("more than one column may hold the time of a row", *advice)
    raise table.refusal(f"the numbers in column {readings[0][0].index + 1} may or may not be times", *advice)


def _option(origin: Origin, columns: list[TimeColumn]) -> str:
    """The option that names some columns as the time."""
    spelled = columns[0].table.spelled([column.index for column in columns])
    return origin.option("time", spelled.replace(",", "+"))


def _times(origin: Origin, columns: list[TimeColumn]) -> Array:
    """The times in one column, or in a date's and a clock's."""
    if len(columns) == 1:
        return _column_times(origin, columns[0])
    date, clock = sorted(columns, key=lambda column: column.is_clock)
    if clock.clock_day is None or not date.is_date:
        cause = f"columns {date.index + 1} and {clock.index + 1} are not a date and a time of day such as 13:05"
        advice = [f"To use just column {one.index + 1}, give {_option(origin, [one])}" for one in columns]
        raise date.table.refusal(cause, *advice)
    times = _column_times(origin, date)
    since_midnight = _column_times(origin, clock)
    is_blank = (times == BLANK) | (since_midnight == BLANK)
    times += since_midnight
    times -= clock.clock_day * DAY
    times[is_blank] = BLANK
    return times


def _column_times(origin: Origin, column: TimeColumn) -> Array:
    """The times in a column, with day and month in the order that is given or that alone fits every date."""
    cells = column.table.columns[column.index]
    if column.is_rounded:
        raise FormatError(
            f"a spreadsheet has rounded the times in column {column.index + 1}, as in {shown(column.sample[0])}. "
            "Export them again with all their digits"
        )
    orders = [origin.date_order] if origin.date_order else column.orders
    order = orders[0]
    times = parsed(cells, column.parser(order))
    if len(orders) > 1:
        other = parsed(cells, column.parser(orders[1]))
        if _first_unread(times) == _first_unread(other) == len(cells) and (times != other).any():
            raise _open_order(origin, column, int((times != other).argmax()))
        if _first_unread(other) > _first_unread(times):
            times = other
            order = orders[1]
    row = _first_unread(times)
    if row < len(cells):
        raise _unreadable(origin, column, row)
    if not origin.date_order and column.may_start_with_year:
        raise _open_year(origin, column, order)
    return times


def _first_unread(times: Array) -> int:
    """The first row that could not be read, or the number of rows if there is none."""
    is_unread = times == UNREAD
    return int(is_unread.argmax()) if is_unread.any() else len(times)


def _cell(column: TimeColumn, row: int) -> str:
    text: str = as_text(column.table.columns[column.index][row : row + 1])[0].as_py()
    return text


def _open_order(origin: Origin, column: TimeColumn, row: int) -> FormatError:
    return FormatError(
        f"{column.table.place(row)}: day and month could be either way round in {shown(_cell(column, row))}, "
        f"and no date in column {column.index + 1} settles it\n"
        f"If the day comes first, give {origin.option('date_order', 'day')}\n"
        f"If the month comes first, give {origin.option('date_order', 'month')}"
    )


def _open_year(origin: Origin, column: TimeColumn, order: str) -> FormatError:
    return FormatError(
        f"the year could come first or last in dates like {shown(column.sample[0])} in column {column.index + 1}\n"
        "If it comes first, write it with four digits\n"
        f"If it comes last, give {origin.option('date_order', order)}"
    )


def _unreadable(origin: Origin, column: TimeColumn, row: int) -> FormatError:
    cell = _cell(column, row)
    cause = "cannot be read as a time"
    advice = "Write it like the others or like 2024-01-31 13:05:00+01:00, or leave it blank"
    if column.holds_numbers:
        cause = "is no time like the other numbers"
        advice = "Correct it, or leave it blank"
    elif order := column.order_of(cell):
        cause = f"has the {order} first, unlike other dates"
        advice = "Write them all in one order"
        if origin.date_order:
            cause = f"has the {order} first"
            advice = f"If they all have, give {origin.option('date_order', order)}"
    return FormatError(f"{column.table.place(row)}: {shown(cell)} in column {column.index + 1} {cause}. {advice}")
