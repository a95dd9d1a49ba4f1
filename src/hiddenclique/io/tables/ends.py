"""Which two columns are the ends of the edges, and whether they hold one kind of thing."""

import re
from contextlib import suppress
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.errors import InputError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.columns import Column, Doubt, Pair, columns_of
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.titles import TAILS, Titling
from hiddenclique.io.tables.weight_column import find_weight

#: The ends are chosen from about this many rows, in runs spread over the table.
_MOST_ROWS = 200_000
#: Titles are compared among this many columns, and values among this many.
_MOST_TITLED, _MOST_COMPARED = 200, 24


def named_columns(origin: Origin, table: Table) -> list[int]:
    """The columns that the caller names, by title or by number from 1."""
    titles, found = [title.lower() for title in table.titles or ()], list[int]()
    given = [str(name).strip().lower() for name in origin.columns or ()]
    # A frame's titles may be integers, and then integers stand for them.
    by_label = table.objects is not None and {*map(type, origin.columns or ())} == {int} and {*given} <= {*titles}
    for name in given:
        places = [i for i, title in enumerate(titles) if name in (title, f"#{title}")]
        if re.fullmatch(r"[0-9]{1,9}", name) and 1 <= int(name) <= len(table.columns) and not by_label:
            places = [int(name) - 1]
        if len(places) != 1:
            raise table.refusal(f"{'several columns are' if places else 'no column is'} called {shown(name)}")
        found += places
    if len(set(found)) < len(found):
        raise InputError("columns names one column twice")
    return found


def find_ends(origin: Origin, table: Table) -> list[int]:
    """The columns of the tails and of the heads, if only one reading of the table survives."""
    if len(table) > _MOST_ROWS and len(table.columns) > 2:
        runs = np.arange(1 + len(table) // 1000) % (1 + len(table) // _MOST_ROWS) == 0
        table = table[np.repeat(runs, 1000)[: len(table)]]
    columns, readings = columns_of(table), list[Pair]()
    for pair in _readings(columns):
        # Two columns of yes and no describe the rows, and are no graph of two vertices.
        flags = len(table) >= FEW_ROWS and len(columns) > 2 and pair.size <= 2
        if len(readings) < 6 and not (flags and not pair.titling) and not any(_same_graph(pair, x) for x in readings):
            readings.append(pair)
    ends = [sorted(pair.columns, key=lambda column: (not column.words & TAILS, column.index)) for pair in readings]
    if len(readings) > 1:
        advice = (_advice(origin, table, [tail.index, head.index]) for tail, head in ends)
        listing = [f"If each line is a vertex and then its neighbours, give {origin.option('format', 'adjlist')}"]
        first = columns[0]
        lists = len(first.names) == len(table) and all(np.isin(other.names, first.names).all() for other in columns)
        cause = "more than one pair of columns may be the ends of the edges"
        raise table.refusal(cause, *advice, *listing * (lists and bool(table.delimiter) and not table.titles))
    if not readings:
        advice_ = [f"If two of them do, name them, as in {origin.option('columns', 'FIRST,SECOND')}"] * (
            len(columns) > 1
        )
        raise table.refusal("missing endpoint column: no two columns seem to hold vertices", *advice_)
    pair, found = readings[0], [column.index for column in ends[0]]
    if (
        table.has_titles
        and not (pair.titling or pair.shares)
        and len(table) in map(len, (pair.tail.names, pair.head.names))
        and len(table) > 3
    ):
        cause = "it may list vertices and not edges, as its columns share no names and one never repeats"
        raise table.refusal(cause, _advice(origin, table, found))
    return found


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
    own, theirs = np.concatenate(one.codes).astype(np.int64), np.concatenate(other.codes)
    return len(np.unique(own)) == len(np.unique(theirs)) == len(np.unique(own << 32 | theirs))


def _support(pair: Pair) -> float:
    """How strongly their titles, and words that they share, speak for two columns. It is 0 if neither does."""
    doubt = pair.doubt
    if pair.titling == Titling.ENDS and (doubt < Doubt.TIME or pair.tail.kind == pair.head.kind == "real"):
        return 2 + pair.shares
    if pair.titling >= Titling.UNLIKE and doubt < Doubt.TIME:
        if pair.shares and (pair.titling == Titling.ALIKE or pair.is_text):
            return 2 - (doubt == Doubt.TITLE) / 2
        # Of user_id, movie_id and tag, the two ids are the ends.
        return 1 - (doubt == Doubt.TITLE) / 2 + ("id" in pair.tail.words & pair.head.words) / 4
    return 2 * (doubt <= Doubt.VALUES and pair.is_text and pair.shares)


def _readings(columns: list[Column]) -> list[Pair]:
    """The pairs of columns that survive."""
    if len(columns) == 2 and Pair(*columns).titling:
        return [Pair(*columns)]
    pairs = [Pair(*two) for two in combinations(columns[:_MOST_TITLED], 2)]
    pairs = [pair for pair in pairs if pair.titling or pair.head in columns[:_MOST_COMPARED]]
    best = max(map(_support, pairs), default=0)
    found = [pair for pair in pairs if _support(pair) == best] if best else _weakly_supported(columns, pairs)
    if best and not any(pair.titling > Titling.TWINS for pair in found):
        # Shared words may be countries or classes, so two other columns with as many names are a reading too.
        taken = {column for pair in found for column in pair.columns}
        size, first = max(pair.size for pair in found), min(column.index for column in taken)
        rest = [column for column in columns if column not in taken]
        for pair in _weakly_supported(rest, [pair for pair in pairs if not pair.columns & taken]):
            likely = _support(pair) or (not pair.doubt and (pair.shares or pair.head.index < first))
            found += [pair] * bool(likely and pair.size >= size)
        found.sort(key=lambda pair: pair.tail.index)
    return [pair for pair in found if not any(_describes(pair, other) for other in found)]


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
    return likely and other.size > 1.5 * pair.size and pair.loops > other.loops + 0.02 * len(pair.tail.table)


def _by_place(columns: list[Column], pairs: list[Pair]) -> list[Pair]:
    """The first two columns that may hold vertices, and any of the `pairs` that the data favour as much."""
    if len(columns) < 2:
        return []
    opening, calm = Pair(*columns[:2]), [column for column in columns if not column.doubt]
    ranked = sorted(columns, key=lambda column: max(column.doubt, Doubt.VALUES))[:2]
    if ranked[1].doubt == Doubt.MEASURE:
        return [opening] if opening.tail.kind == opening.head.kind == "real" and opening.shares else []
    first = Pair(*sorted(ranked, key=columns.index))
    # In a list of parents and children, the second column never repeats.
    usual = Pair(*calm[:2]) if len(calm) > 1 and (first.tail.doubt or not first.shares) else first
    readings = sorted(
        [usual, *(pair for pair in pairs if pair != usual and _rivals(pair, usual))], key=lambda pair: -pair.overlap
    )
    # Ids may look like times, and a column that never repeats may be the leaves of a tree.
    if opening.tail.doubt == opening.head.doubt == Doubt.TIME and opening.tail.kind == "whole" and opening.shares:
        return [opening, *(pair for pair in readings if pair.shares and not pair.doubt)]
    readings += [first] * (first.shares or not readings[0].shares or first.tail.doubt == first.head.doubt)
    if not usual.shares:
        # Nothing but their place speaks for these two, so no other column may look more like vertices.
        weaker = min(usual.columns, key=lambda column: (column.kind == "text", len(column.names), column.index))
        for other in (column for column in calm[2:] if column.kind == "text" or column.title):
            if weaker.kind != other.kind == "text" or len(other.names) > len(weaker.names):
                readings.append(Pair(*sorted(usual.columns - {weaker} | {other}, key=columns.index)))
    return readings


def _rivals(pair: Pair, usual: Pair) -> bool:
    """Whether two columns of numbers fit the data better than the usual two.

    Small numbers share values by chance, but then they also meet themselves and repeat, as ends seldom do.
    """
    if not pair.shares or len(pair.tail.table) < FEW_ROWS or pair.overlap < 0.6 * usual.overlap:
        return False
    if pair.loops > usual.loops and usual.shares:
        return pair.overlap > 3 * usual.overlap
    fewer = usual.loops + usual.repeats - pair.loops - pair.repeats
    return pair.overlap > 1.5 * usual.overlap or fewer > 0 or (fewer == 0 and pair.overlap > usual.overlap)


def has_two_sides(origin: Origin, table: Table, tail: int, head: int) -> bool:
    """Whether the two columns name different things, such as users and items."""
    pair = Pair(Column(table, tail), Column(table, head))
    unlike, sizes = pair.titling == Titling.UNLIKE, [len(pair.tail.names), len(pair.head.names)]
    if not pair.overlap:
        return unlike or (len(table) >= FEW_ROWS and 1 < min(sizes) < len(table) / 1.5)
    if not pair.tail.kind == pair.head.kind == "whole":
        return unlike and pair.overlap < 0.1
    unknown = table.has_titles and not pair.titling
    # Numbers that lie far apart are not shared by chance, and a melted square matrix has the same in both columns.
    spread_out = pair.overlap > 0.2 and np.ptp(pair.tail.values) > 50 * sum(sizes)
    if spread_out or not (unlike or ((unknown or pair.loops) and len(table) != pair.size**2)):
        return False
    # Things that are numbered apart meet their own number by chance: user 7 rates item 7. A vertex seldom does.
    by_chance = np.dot(*(np.bincount(codes, minlength=table.names.count) for codes in pair.codes)) / len(table)
    avoids_loops = not pair.loops and by_chance > 8
    if unlike != avoids_loops:
        return unlike
    if not (unlike or (unknown and "id" in pair.tail.words & pair.head.words) or _may_be_numbered_apart(pair, unknown)):
        return False
    raise table.refusal(
        f"columns {tail + 1} and {head + 1} share numbers, which may or may not mean the same things",
        f"If they number different things, such as users and items, give {origin.option('two_sided', True)}",
        f"If a number is the same vertex in both, give {origin.option('two_sided', False)}",
    )


def _may_be_numbered_apart(pair: Pair, unknown_titles: bool) -> bool:
    """Whether the numbers look like a table of ratings: no pair repeats, and each column has a range of its own."""
    table = pair.tail.table
    if len(table) < FEW_ROWS:
        return False
    digits = pc.replace_substring_regex(table.names[np.arange(table.names.count)], r"(?s)^(.*\D.*)?$", "0")
    values = to_numpy(digits.cast("double"))
    # A list that always puts the smaller number first is one-sided.
    if len({*np.sign(values[pair.codes[0][:999]] - values[pair.codes[1][:999]])} - {0}) < 2:
        return False
    tails, heads = values[pair.tail.names], values[pair.head.names]
    low, high = sorted([tails.max(), heads.max()])
    gapless = all(own.min() <= 1 and np.ptp(own) < len(own) for own in (tails, heads))
    apart = high > 1.25 * low or (pair.loops and (unknown_titles or (gapless and low < high)))
    return bool(apart) and not pair.repeats
