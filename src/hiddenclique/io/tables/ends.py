"""Which columns are the ends of the edges, and whether they hold one kind of thing."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.errors import InputError
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.columns import MOST_COMPARED, Column, Doubt, Pair, columns_of
from hiddenclique.io.tables.readings import MARGIN, TableReading, is_like_vertices, scored_readings
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.times import named_time_columns
from hiddenclique.io.tables.titles import ACCOUNTS, COPIES, HEADS, RELATIONS, TAILS, Titling, is_detail
from hiddenclique.io.tables.weight_column import find_weight
from hiddenclique.native.keys import distinct, pack

#: The ends are chosen from about this many rows, in runs of this length that are spread over the table.
_MOST_ROWS = 200_000
_RUN = 1000
#: A refusal offers at most so many pairs of columns, and so many readings that join them.
_MOST_READINGS = 6
_MOST_JOINED = 3
#: In a table of up to so many rows, a column may never repeat by chance.
_UNIQUE_BY_CHANCE = 3

#: Columns that share no names are two sides if the names in one occur more often than this, on average.
_RECURRENCE = 1.5
#: Words of two kinds coincide now and then, but overlap less than this.
_STRAY_OVERLAP = 0.1
#: Numbers that overlap more than this, and span this many times as many as there are, are not shared by chance.
_REAL_OVERLAP = 0.2
_SPREAD_OUT = 50
#: If chance would give more loops than this and there are none, the table avoids them. The odds are 1 in 3,000.
_EXPECTED_LOOPS = 8
#: Whether the smaller number always comes first is judged from so many rows.
_ORDERED_ROWS = 999
#: Two columns have ranges of their own if the greatest number of one is this many times the other's.
_RANGES_APART = 1.25


def find_ends(origin: Origin, table: Table) -> Roles:
    """The columns of the tails and of the heads, if one reading of the table clearly wins."""
    if len(table) > _MOST_ROWS and len(table.columns) > 2:
        table = _thinned(table)
    times = named_time_columns(origin, table)
    columns = [column for column in columns_of(table) if column.index not in times]
    readings = [_with_copies(reading, columns) for reading in _contenders(scored_readings(columns))]
    if not readings:
        advice = []
        if len(columns) > 1:
            advice.append(f"If two of them do, name them, as in {origin.option('columns', 'FIRST,SECOND')}")
        raise table.refusal("missing endpoint column: no two columns seem to hold vertices", *advice)
    best = readings[0]
    left_out = _left_out(best, columns)
    if len(readings) > 1:
        joined = [*_joined([best], left_out), *_joined(readings, left_out)]
        advice = _advice(origin, table, [*readings, *joined])
        if _may_list_neighbours(table, columns):
            advice.append(adjacency_list_advice(origin))
        raise table.refusal("more than one pair of columns may be the ends of the edges", *advice)
    if left_out:
        cause = f"column {left_out[0].index + 1} may hold further vertices at one end of the edges"
        raise table.refusal(cause, *_advice(origin, table, [best, *_joined(readings, left_out)]))
    if _may_list_vertices(table, best):
        cause = "it may list vertices and not edges, as its columns share no names and one never repeats"
        raise table.refusal(cause, *_advice(origin, table, [best]))
    return _roles(best)


def _thinned(table: Table) -> Table:
    """About `_MOST_ROWS` of a table's rows."""
    stride = _RUN * (1 + len(table) // _MOST_ROWS)
    # Slices cost nothing, whereas a mask would pass over every cell.
    runs = [slice(start, start + _RUN) for start in range(0, len(table), stride)]
    columns = [
        pa.chunked_array([pa.concat_arrays([chunk for run in runs for chunk in column[run].chunks])])
        for column in table.columns
    ]
    lines = np.concatenate([table.lines[run] for run in runs])
    lengths = np.concatenate([table.lengths[run] for run in runs])
    return replace(table, columns=columns, lines=lines, lengths=lengths)


def _contenders(readings: list[TableReading]) -> list[TableReading]:
    """The first few readings within the margin of the best. Of those that give one graph, the leftmost stands."""
    close = [reading for reading in readings if reading.score > readings[0].score - MARGIN]
    # Ids have fewer points than the names beside them, as numbers may be shared by chance.
    stand_ins = [reading for reading in readings if reading in close or reading.pair.titling >= Titling.ALIKE]
    stand_ins.sort(key=lambda reading: sorted(_roles(reading).ends))
    contenders: list[TableReading] = []
    for reading in close:
        if len(contenders) == _MOST_READINGS:
            break
        leftmost = next(other for other in stand_ins if _same_graph(reading, other))
        if leftmost not in contenders:
            contenders.append(leftmost)
    return [_tail_first(reading) for reading in contenders]


def _same_graph(one: TableReading, other: TableReading) -> bool:
    """Whether two readings differ only in what the vertices are called, as when a table has both ids and names."""
    if one == other:
        return True
    if len(one.heads) > 1 or len(other.heads) > 1 or one.pair.size != other.pair.size:
        return False
    if one.pair.holds_lists or other.pair.holds_lists or one.pair.shares != other.pair.shares:
        return False
    first, second = np.concatenate(one.pair.codes), np.concatenate(other.pair.codes)
    return len(np.unique(first)) == len(np.unique(second)) == len(distinct(pack(first, second)))


def _tail_first(reading: TableReading) -> TableReading:
    """The reading turned round, if only its second column has a tail's title."""
    if reading.heads[0].words & TAILS and not reading.tail.words & TAILS:
        return replace(reading, tail=reading.heads[0], heads=(reading.tail,))
    return reading


def _roles(reading: TableReading) -> Roles:
    return Roles([reading.tail.index], [head.index for head in reading.heads])


def _with_copies(reading: TableReading, columns: list[Column]) -> TableReading:
    """A reading with Cc and Bcc among its heads, if their names are those of an end or are mail addresses."""
    if not reading.tail.words & TAILS:
        # Nothing says which end sent the copies.
        return reading
    copies = [
        column
        for column in columns
        if column.words & COPIES
        and column not in reading.columns
        and (_shares_with(column, reading) or any("@" in cell for cell in column.sample))
    ]
    return replace(reading, heads=(*reading.heads, *copies))


def _shares_with(column: Column, reading: TableReading) -> bool:
    return any(Pair(column, end).shares for end in reading.columns)


def _left_out(reading: TableReading, columns: list[Column]) -> list[Column]:
    """The other columns that may hold further vertices for one end of a reading."""
    has_account = reading.pair.titling < Titling.ALIKE and any(end.words & ACCOUNTS for end in reading.columns)
    has_details = has_account and any(is_detail(end.title) for end in reading.columns)

    def may_belong(column: Column) -> bool:
        if column in reading.columns:
            return False
        if column.words & COPIES:
            return column.kind != "missing"
        if column.doubt > Doubt.VALUES:
            return False
        pairs = [Pair(column, end) for end in reading.columns]
        if any(pair.shares_names for pair in pairs):
            # Beside source and target, a full column such as approved_by says something about the edge.
            is_like_end = column.words & (HEADS | RELATIONS) or column.holds_lists or _has_blanks(column)
            is_possible = reading.pair.titling < Titling.ENDS or bool(is_like_end)
        else:
            is_possible = has_details and not reading.pair.shares_names and is_like_vertices(column, reading.pair)
        return is_possible and not any(pair.are_aliases for pair in pairs)

    return [column for column in columns[:MOST_COMPARED] if may_belong(column)]


def _has_blanks(column: Column) -> bool:
    return not column.table.codes(column.index).all()


def _joined(readings: list[TableReading], left_out: list[Column]) -> list[TableReading]:
    """The readings that take all of the columns in question, unless they are separate pairs or untitled numbers."""
    columns = {column for reading in readings for column in reading.columns}.union(left_out)
    are_apart = not left_out and len(columns) == sum(len(reading.columns) for reading in readings)
    if are_apart or not all(column.title or column.holds_names for column in columns):
        return []
    ordered = sorted(columns, key=lambda column: column.index)
    titled = [column for column in ordered if column.words & TAILS]
    possible = [column for column in ordered if not column.words & (HEADS | COPIES) and not is_detail(column.title)]
    tails = (titled or possible or ordered)[:_MOST_JOINED]
    return [TableReading(tail, tuple(column for column in ordered if column is not tail)) for tail in tails]


def _may_list_neighbours(table: Table, columns: list[Column]) -> bool:
    """Whether a text with no titles has a line for each vertex, and names only those."""
    firsts = columns[0].names
    if not table.delimiter or table.titles or len(firsts) != len(table):
        return False
    return all(np.isin(column.names, firsts).all() for column in columns)


def _may_list_vertices(table: Table, reading: TableReading) -> bool:
    pair = reading.pair
    if not table.has_titles or pair.titling or len(reading.heads) > 1 or len(table) <= _UNIQUE_BY_CHANCE:
        return False
    if pair.holds_lists:
        return False
    return (pair.tail.never_repeats or pair.head.never_repeats) and not pair.shares


def adjacency_list_advice(origin: Origin) -> str:
    """The line of a refusal that offers to read the table as an adjacency list."""
    return f"If each line is a vertex and then its neighbours, give {origin.option('format', 'adjlist')}"


def _advice(origin: Origin, table: Table, readings: list[TableReading]) -> list[str]:
    """The option for each reading. It names the weight too, because `columns` would otherwise leave that out."""
    lines = []
    for roles in map(_roles, readings):
        weight = None
        with suppress(InputError):
            weight = find_weight(origin, table, roles.ends, melted=False)
        option = origin.option("columns", replace(roles, weight=weight).spelled(table))
        heads = "+".join(str(head + 1) for head in roles.heads)
        lines.append(f"If the ends are columns {roles.tails[0] + 1} and {heads}, give {option}")
    return list(dict.fromkeys(lines))


def has_two_sides(origin: Origin, table: Table, tail: int, head: int) -> bool:
    """Whether the two columns name different things, such as users and items."""
    pair = Pair(Column(table, tail), Column(table, head))
    unlike = pair.titling == Titling.UNLIKE
    if not pair.overlap:
        fewest = min(len(pair.tail.names), len(pair.head.names))
        return unlike or (len(table) >= FEW_ROWS and 1 < fewest < len(table) / _RECURRENCE)
    if not pair.both_hold("whole"):
        return unlike and pair.overlap < _STRAY_OVERLAP
    if _shares_sparse_numbers(pair):
        return False
    unknown_titles = table.has_titles and not pair.titling
    if unlike:
        if not _avoids_loops(pair):
            return True
    else:
        # A melted square matrix has the same numbers in both columns.
        is_suspect = (unknown_titles or pair.loops > 0) and len(table) != pair.size**2
        if not is_suspect or _avoids_loops(pair):
            return False
        if not (unknown_titles and pair.are_ids) and not _may_be_numbered_apart(pair, unknown_titles):
            return False
    raise table.refusal(
        f"columns {tail + 1} and {head + 1} share numbers, which may or may not mean the same things",
        f"If they number different things, such as users and items, give {origin.option('two_sided', True)}",
        f"If a number is the same vertex in both, give {origin.option('two_sided', False)}",
    )


def _shares_sparse_numbers(pair: Pair) -> bool:
    """Whether two columns share many numbers that lie too far apart to be shared by chance."""
    names = len(pair.tail.names) + len(pair.head.names)
    return bool(pair.overlap > _REAL_OVERLAP and np.ptp(pair.tail.values) > _SPREAD_OUT * names)


def _avoids_loops(pair: Pair) -> bool:
    """Things that are numbered apart meet their own number by chance: user 7 rates item 7. A vertex seldom does."""
    return not pair.loops and pair.chance_loops > _EXPECTED_LOOPS


def _may_be_numbered_apart(pair: Pair, unknown_titles: bool) -> bool:
    """Whether the numbers look like a table of ratings: no pair repeats, and each column has a range of its own."""
    table = pair.tail.table
    if len(table) < FEW_ROWS:
        return False
    digits = pc.replace_substring_regex(table.names[np.arange(table.names.count)], r"(?s)^(.*\D.*)?$", "0")
    values = to_numpy(digits.cast("double"))
    # A list that always puts the smaller number first is one-sided.
    differences = values[pair.codes[0][:_ORDERED_ROWS]] - values[pair.codes[1][:_ORDERED_ROWS]]
    if not ((differences < 0).any() and (differences > 0).any()):
        return False
    tails, heads = values[pair.tail.names], values[pair.head.names]
    low, high = sorted([tails.max(), heads.max()])
    gapless = all(side.min() <= 1 and np.ptp(side) < len(side) for side in (tails, heads))
    apart = high > _RANGES_APART * low or (pair.loops and (unknown_titles or (gapless and low < high)))
    return bool(apart) and not pair.repeats
