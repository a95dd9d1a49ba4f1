"""Which two columns are the ends of the edges, and whether they hold one kind of thing."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.errors import InputError
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.columns import MOST_COMPARED, Column, Doubt, Pair, columns_of
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.titles import TAILS, Titling
from hiddenclique.io.tables.weight_column import find_weight
from hiddenclique.native.keys import distinct, pack

#: The ends are chosen from about this many rows, in runs of this length that are spread over the table.
_MOST_ROWS = 200_000
_RUN = 1000
#: Titles are compared among this many columns. That is cheap, unlike comparing their values.
_MOST_TITLED = 200
#: A refusal offers at most so many readings.
_MOST_READINGS = 6
#: In a table of up to so many rows, a column may never repeat by chance.
_UNIQUE_BY_CHANCE = 3

#: The support for a pair of columns is strong if their titles and their values agree, and weak if only titles speak.
_STRONG = 2.0
_WEAK = 1.0
#: Titles such as source and target, over columns that also share names, outdo all others.
_DECISIVE = 3.0
#: What a doubtful title takes away, and what two titles of ids add. Each only settles a tie on the levels above.
_DOUBTFUL_TITLE = 0.5
_BOTH_IDS = 0.25

#: Columns that describe the ends have this many times fewer names, and agree in this share more of the rows.
_FEWER_NAMES = 1.5
_MORE_LOOPS = 0.02
#: A rival's overlap, as a multiple of the usual pair's: the least that counts at all, the one that wins outright, and
#: the one that wins even though the rival has more loops.
_LEAST_RIVALRY = 0.6
_CLEAR_RIVALRY = 1.5
_RIVALRY_DESPITE_LOOPS = 3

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
    """The columns of the tails and of the heads, if only one reading of the table survives."""
    if len(table) > _MOST_ROWS and len(table.columns) > 2:
        table = _thinned(table)
    columns = columns_of(table)
    readings = _distinct_readings(table, columns)
    if not readings:
        advice = []
        if len(columns) > 1:
            advice.append(f"If two of them do, name them, as in {origin.option('columns', 'FIRST,SECOND')}")
        raise table.refusal("missing endpoint column: no two columns seem to hold vertices", *advice)
    if len(readings) > 1:
        advice = [_advice(origin, table, _tail_first(pair)) for pair in readings]
        if _may_list_neighbours(table, columns):
            advice.append(adjacency_list_advice(origin))
        raise table.refusal("more than one pair of columns may be the ends of the edges", *advice)
    ends = _tail_first(readings[0])
    if _may_list_vertices(table, readings[0]):
        cause = "it may list vertices and not edges, as its columns share no names and one never repeats"
        raise table.refusal(cause, _advice(origin, table, ends))
    return Roles(ends[:1], ends[1:])


def _thinned(table: Table) -> Table:
    """About `_MOST_ROWS` of a table's rows."""
    stride = 1 + len(table) // _MOST_ROWS
    kept_runs = np.arange(1 + len(table) // _RUN) % stride == 0
    return table[np.repeat(kept_runs, _RUN)[: len(table)]]


def _distinct_readings(table: Table, columns: list[Column]) -> list[Pair]:
    """The first few readings that give different graphs."""
    readings: list[Pair] = []
    for pair in _readings(columns):
        # Two columns of yes and no describe the rows, and are no graph of two vertices.
        are_flags = len(table) >= FEW_ROWS and len(columns) > 2 and pair.size <= 2 and not pair.titling
        if len(readings) < _MOST_READINGS and not are_flags and not any(_same_graph(pair, other) for other in readings):
            readings.append(pair)
    return readings


def _tail_first(pair: Pair) -> list[int]:
    """The two columns from left to right, unless only the second has a tail's title."""
    ordered = sorted(pair.columns, key=lambda column: (not column.words & TAILS, column.index))
    return [column.index for column in ordered]


def _may_list_neighbours(table: Table, columns: list[Column]) -> bool:
    """Whether a text with no titles has a line for each vertex, and names only those."""
    firsts = columns[0].names
    if not table.delimiter or table.titles or len(firsts) != len(table):
        return False
    return all(np.isin(column.names, firsts).all() for column in columns)


def _may_list_vertices(table: Table, pair: Pair) -> bool:
    if not table.has_titles or pair.titling or pair.shares or len(table) <= _UNIQUE_BY_CHANCE:
        return False
    return len(table) in (len(pair.tail.names), len(pair.head.names))


def adjacency_list_advice(origin: Origin) -> str:
    """The line of a refusal that offers to read the table as an adjacency list."""
    return f"If each line is a vertex and then its neighbours, give {origin.option('format', 'adjlist')}"


def _advice(origin: Origin, table: Table, ends: list[int]) -> str:
    """The option for one reading. It names the weight too, because `columns` would otherwise leave that out."""
    weight = None
    with suppress(InputError):
        weight = find_weight(origin, table, ends, melted=False)
    option = origin.option("columns", table.spelled(ends if weight is None else [*ends, weight]))
    return f"If the ends are columns {ends[0] + 1} and {ends[1] + 1}, give {option}"


def _same_graph(one: Pair, other: Pair) -> bool:
    """Whether two readings differ only in what the vertices are called, as when a table has both ids and names."""
    if one == other:
        return True
    first, second = np.concatenate(one.codes), np.concatenate(other.codes)
    return len(np.unique(first)) == len(np.unique(second)) == len(distinct(pack(first, second)))


def _support(pair: Pair) -> float:
    """How strongly their titles, and words that they share, speak for two columns. It is 0 if neither does."""
    doubt = pair.doubt
    if pair.titling == Titling.ENDS and (doubt < Doubt.TIME or pair.both_hold("real")):
        return _DECISIVE if pair.shares else _STRONG
    if pair.titling >= Titling.UNLIKE and doubt < Doubt.TIME:
        penalty = _DOUBTFUL_TITLE if doubt == Doubt.TITLE else 0
        if pair.shares and (pair.titling == Titling.ALIKE or pair.both_hold("text")):
            return _STRONG - penalty
        # Of user_id, movie_id and tag, the two ids are the ends.
        bonus = _BOTH_IDS if pair.are_ids else 0
        return _WEAK - penalty + bonus
    if doubt <= Doubt.VALUES and pair.both_hold("text") and pair.shares:
        return _STRONG
    return 0


def _readings(columns: list[Column]) -> list[Pair]:
    """The pairs of columns that survive."""
    if len(columns) == 2 and Pair(*columns).titling:
        return [Pair(*columns)]
    pairs = [Pair(*two) for two in combinations(columns[:_MOST_TITLED], 2)]
    pairs = [pair for pair in pairs if pair.titling or pair.head in columns[:MOST_COMPARED]]
    best = max(map(_support, pairs), default=0)
    if not best:
        found = _weakly_supported(columns, pairs)
    else:
        found = [pair for pair in pairs if _support(pair) == best]
        if not any(pair.titling > Titling.TWINS for pair in found):
            found += _as_large(found, columns, pairs)
            found.sort(key=lambda pair: pair.tail.index)
    return [pair for pair in found if not any(_describes(pair, other) for other in found)]


def _as_large(found: list[Pair], columns: list[Column], pairs: list[Pair]) -> list[Pair]:
    """The likely pairs of other columns with as many names as those `found`, whose shared words may be countries."""
    taken = {column for pair in found for column in pair.columns}
    size = max(pair.size for pair in found)
    leftmost = min(column.index for column in taken)
    other_columns = [column for column in columns if column not in taken]
    other_pairs = [pair for pair in pairs if not pair.columns & taken]

    def is_likely(pair: Pair) -> bool:
        return _support(pair) > 0 or (not pair.doubt and (pair.shares or pair.head.index < leftmost))

    return [pair for pair in _weakly_supported(other_columns, other_pairs) if is_likely(pair) and pair.size >= size]


def _weakly_supported(columns: list[Column], pairs: list[Pair]) -> list[Pair]:
    """The pairs of columns to consider when no titles plainly name the ends.

    They are the pairs whose titles match at all, and those that stand out by their position and share no column with
    these.
    """
    plain = [pair for pair in pairs if pair.doubt <= Doubt.VALUES]
    titled = [pair for pair in pairs if _support(pair) or (pair.titling and pair.doubt <= Doubt.VALUES)]
    taken = {column for pair in titled if pair.shares or _support(pair) for column in pair.columns}
    return titled + [pair for pair in _by_place(columns, plain) if not pair.columns & taken]


def _describes(pair: Pair, other: Pair) -> bool:
    """Whether two columns say something about the ends in `other`: they have far fewer names, and often agree."""
    likely = (other.shares or other.titling > Titling.TWINS) and not pair.columns & other.columns
    if not likely or other.size <= _FEWER_NAMES * pair.size:
        return False
    return pair.loops > other.loops + _MORE_LOOPS * len(pair.tail.table)


def _by_place(columns: list[Column], pairs: list[Pair]) -> list[Pair]:
    """The first two columns that may hold vertices, and any of the `pairs` that the data favour as much."""
    if len(columns) < 2:
        return []
    opening = Pair(*columns[:2])
    least_doubted = sorted(columns, key=lambda column: max(column.doubt, Doubt.VALUES))[:2]
    if least_doubted[1].doubt == Doubt.MEASURE:
        return [opening] if opening.both_hold("real") and opening.shares else []
    first = _in_order(least_doubted)
    undoubted = [column for column in columns if not column.doubt]
    usual = first
    # In a list of parents and children the second column never repeats, so a doubt about that one does not count.
    if len(undoubted) > 1 and (first.tail.doubt or not first.shares):
        usual = Pair(*undoubted[:2])
    rivals = [pair for pair in pairs if pair != usual and _rivals(pair, usual)]
    readings = sorted([usual, *rivals], key=lambda pair: -pair.overlap)
    # Ids may look like times, and a column that never repeats may be the leaves of a tree.
    if opening.tail.doubt == opening.head.doubt == Doubt.TIME and opening.tail.kind == "whole" and opening.shares:
        return [opening, *(pair for pair in readings if pair.shares and not pair.doubt)]
    if first.shares or not readings[0].shares or first.tail.doubt == first.head.doubt:
        readings.append(first)
    if not usual.shares:
        # Nothing but their place speaks for these two, so no other column may look more like vertices.
        readings += _with_better_column(usual, undoubted[2:])
    return readings


def _in_order(two: Iterable[Column]) -> Pair:
    return Pair(*sorted(two, key=lambda column: column.index))


def _with_better_column(usual: Pair, others: list[Column]) -> Iterator[Pair]:
    """The usual pair with its weaker column replaced by each of the `others` that looks more like vertices."""
    weaker, stronger = sorted(
        usual.columns, key=lambda column: (column.kind == "text", len(column.names), column.index)
    )
    for other in others:
        if other.kind != "text" and not other.title:
            continue
        if (other.kind == "text" and weaker.kind != "text") or len(other.names) > len(weaker.names):
            yield _in_order([stronger, other])


def _rivals(pair: Pair, usual: Pair) -> bool:
    """Whether two columns of numbers fit the data better than the usual two.

    Small numbers share values by chance, but then they also meet themselves and repeat, as ends seldom do.
    """
    if not pair.shares or len(pair.tail.table) < FEW_ROWS or pair.overlap < _LEAST_RIVALRY * usual.overlap:
        return False
    if pair.loops > usual.loops and usual.shares:
        return pair.overlap > _RIVALRY_DESPITE_LOOPS * usual.overlap
    fewer = usual.loops + usual.repeats - pair.loops - pair.repeats
    return pair.overlap > _CLEAR_RIVALRY * usual.overlap or fewer > 0 or (fewer == 0 and pair.overlap > usual.overlap)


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
    table = pair.tail.table
    tails, heads = pair.codes
    as_tail = np.bincount(tails, minlength=table.names.count)
    as_head = np.bincount(heads, minlength=table.names.count)
    return bool(not pair.loops and np.dot(as_tail, as_head) / len(table) > _EXPECTED_LOOPS)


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
