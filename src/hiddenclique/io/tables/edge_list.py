"""A table whose rows are edges, as a graph."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, with_side_titles
from hiddenclique.io.adjacency_matrix import not_a_graph
from hiddenclique.io.assembly import EndLabels, assemble
from hiddenclique.io.counts import check_count
from hiddenclique.io.origin import Origin, no_graph, shown
from hiddenclique.io.tables.arrow import Cells
from hiddenclique.io.tables.columns import columns_of
from hiddenclique.io.tables.ends import find_ends, has_two_sides
from hiddenclique.io.tables.formula_errors import check_no_error_as_name
from hiddenclique.io.tables.labels import vertices, with_like_ends
from hiddenclique.io.tables.links import Links, links_of
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.placeholders import check_placeholders
from hiddenclique.io.tables.roles import Roles, named_columns
from hiddenclique.io.tables.rounded_ids import check_no_rounded_pair
from hiddenclique.io.tables.row_checks import (
    check_ends,
    check_lengths,
    check_stray_words,
    without_subtotals,
    without_totals,
)
from hiddenclique.io.tables.side_nouns import side_titles
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.times import RowTimes, read_times
from hiddenclique.io.tables.titles import words_of
from hiddenclique.io.tables.weight_column import find_weight, row_weights
from hiddenclique.native.keys import distinct, pack

#: KONECT's first comment says what its edges are.
_KONECT = re.compile(r"%\s*(sym|asym|bip)(?:\s+(\w+))?\s*")
#: The comments in which SNAP and KONECT count the edges.
_SNAP_COUNT = re.compile(r"#\s*Nodes:\s*\d+\s+Edges:\s*(\d{1,18})\s*")
_KONECT_COUNT = re.compile(r"%\s*(\d{1,18})\s+\d+\s+\d+\s*")
#: In a dynamic KONECT file, the times follow the ends and the events.
_KONECT_TIMES = 3
#: On fewer vertices than this, a list of edges may well have every pair.
_LEAST_MELTED = 5
#: Words in the titles of a table of deals.
_DEALS = re.compile(r"(bid|bidder|tender|auction|lot|offer|quote|price|amount|amt|paid|payment|cost|fee)s?")
#: The note on unused columns names so many, with their titles cut to this length.
_MOST_UNUSED = 10
_LONGEST_TITLE = 30


class _Konect(NamedTuple):
    """What KONECT's first comment says of the edges."""

    directed: bool
    two_sided: bool
    dynamic: bool


def _konect_of(table: Table) -> _Konect | None:
    if not table.comments:
        return None
    _, comment = table.comments[0]
    found = _KONECT.fullmatch(comment)
    if not found:
        return None
    return _Konect(directed=found[1] == "asym", two_sided=found[1] == "bip", dynamic=found[2] == "dynamic")


def read(origin: Origin, table: Table, declared: bool = False) -> Graph:
    """The graph of a table's rows of data. If they are `declared`, each is an edge whatever its weight."""
    konect = _konect_of(table)
    pattern = _KONECT_COUNT if konect else _SNAP_COUNT
    matches = (pattern.fullmatch(text) for _, text in table.comments)
    counts = [int(found[1]) for found in matches if found]
    if len(table):
        graph = _graph(origin, table, konect, declared)
    elif counts or table.titles or table.objects is not None:
        graph = assemble(origin, Edges(EndLabels(), np.empty(0, np.int32), np.empty(0, np.int32)))
    elif table.comments:
        raise no_graph(f", or holds only comments. If they are rows, give {origin.option('comments', False)}")
    else:
        raise no_graph()
    # Headers count an undirected edge once or twice, and with or without the repeats.
    if counts and sum(counts) not in (2 * len(table), len(table) / 2, graph.m):
        check_count(len(table), sum(counts), "edges", int(table.lines.max(initial=1)))
    return graph


def _graph(origin: Origin, table: Table, konect: _Konect | None, declared: bool) -> Graph:
    if table.objects is not None and not table.titles:
        # Pairs from a program are no export: each of their values is one vertex, unless the caller says otherwise.
        origin.lists = bool(origin.lists)
        origin.join_spellings = bool(origin.join_spellings)
    else:
        table = without_totals(origin, table)
    named = named_columns(origin, table)
    table, neo4j_ends, listed = _without_neo4j_nodes(table)
    if not origin.columns:
        check_lengths(origin, table)
    roles = named or _roles(origin, table, neo4j_ends, konect)
    table = with_like_ends(table, roles.ends)
    table = without_subtotals(origin, table, roles)
    check_ends(origin, table, roles)
    links = links_of(origin, table, roles)
    check_stray_words(origin, links.table, roles)
    check_placeholders(origin, links.table, roles)

    tail, head = roles.tails[0], roles.heads[0]
    for column in tail, head:
        check_no_error_as_name(links.table, column)
    two_sided = origin.two_sided if links.two_sided is None else links.two_sided
    if two_sided is None:
        two_sided = konect.two_sided if konect else has_two_sides(origin, links.table, tail, head)
    labels, ends, sides = vertices(links.table, tail, head, two_sided, listed)

    table = links.source
    melted = links.rows is None and _is_melted(len(labels), ends, sides)
    if roles.weight is None and (not origin.columns or origin.min_weight is not None):
        roles = replace(roles, weight=find_weight(origin, table, roles.ends, melted, len(roles.tails)))
    times = _times(origin, table, roles)
    weights = links.spread(_weights(origin, table, roles.weight, melted, declared))
    if weights is not None and not declared:
        if melted and origin.min_weight is None and not _is_ledger(table, times):
            _refuse_measurements(origin, table, roles, weights[ends[0] != ends[1]])
        if konect and konect.dynamic:
            weights = _after_removals(origin, links, ends if konect.directed else np.sort(ends, axis=0), weights)
    if len(table.columns) > 2:
        _note_roles(origin, table, roles, times)
    table.forget(range(len(table.columns)))

    # A table that lists its vertices, as Neo4j's does, has named them all.
    labels = EndLabels(labels) if listed is None else labels
    edges = Edges.of(labels, ends[0], ends[1], weights, links.spread(times.values), times.problem)
    directed = konect.directed if konect else True
    graph = assemble(origin, edges, directed=directed, declared=declared, place=links.table.place, sides=sides)
    if graph.sides is None or not table.has_titles:
        return graph
    return with_side_titles(
        graph, side_titles(list(map(table.title, roles.tails)), list(map(table.title, roles.heads)))
    )


def _weights(origin: Origin, table: Table, column: int | None, melted: bool, declared: bool) -> Array | None:
    """The weight of each row. Where no weights are wanted, they only say which rows are edges, and need not be read."""
    if column is None:
        return None
    if declared:
        return numbers(origin, table.columns[column], table.place)
    if origin.weighted or melted or origin.min_weight is not None:
        return row_weights(origin, table, column, melted)
    try:
        return np.nan_to_num(numbers(origin, table.columns[column], table.place, table.delimiter), nan=1)
    except FormatError:
        return None


def _times(origin: Origin, table: Table, roles: Roles) -> RowTimes:
    """The times of the rows. Those that cannot be read stop the reading only if the caller has named their column."""
    times = read_times(origin, table, _taken(roles))
    if times is None:
        return RowTimes([])
    if times.problem and origin.time is not None:
        raise times.problem
    return times


def _taken(roles: Roles) -> list[int]:
    return roles.ends if roles.weight is None else [*roles.ends, roles.weight]


def _note_roles(origin: Origin, table: Table, roles: Roles, times: RowTimes) -> None:
    """Say what each column was read as, and which were not read."""

    def joined(columns: list[int]) -> str:
        return "+".join(str(column + 1) for column in columns)

    def titled(column: int) -> str:
        title = table.title(column)
        return f"{column + 1} {shown(title, _LONGEST_TITLE)}" if title else str(column + 1)

    weighed = "no weights" if roles.weight is None or not origin.weighted else f"weights in {roles.weight + 1}"
    origin.notes.append(f"ends in columns {joined(roles.tails)} and {joined(roles.heads)}, {weighed}")
    used = _taken(roles)
    if times.problem:
        cause = str(times.problem).splitlines()[0].removesuffix(". The columns are:")
        origin.notes.append(f"no times ({cause})")
    elif times.columns:
        origin.notes.append(f"times in {' and '.join(map(titled, times.columns))}")
        used += times.columns
    unused = [column.index for column in columns_of(table) if column.index not in used]
    if unused:
        names = ", ".join(map(titled, unused[:_MOST_UNUSED]))
        rest = f" and {len(unused) - _MOST_UNUSED:,} more" if len(unused) > _MOST_UNUSED else ""
        origin.notes.append(f"unused {'columns' if len(unused) > 1 else 'column'} {names}{rest}")


def _without_neo4j_nodes(table: Table) -> tuple[Table, list[int], Cells | None]:
    """Neo4j lists the vertices among the edges, each with an id and no ends.

    Returns the rows of edges, the columns of their ends, and the names of the listed vertices. Any other table comes
    back whole, with no columns and no names.
    """
    if table.titles and {"_id", "_start", "_end"} <= set(table.titles):
        ids = table.titles.index("_id")
        tail, head = table.titles.index("_start"), table.titles.index("_end")
        is_edge = table.filled(tail) | table.filled(head)
        if is_edge.any():
            nodes = table[~is_edge & table.filled(ids)]
            return table[is_edge], [tail, head], as_text(nodes.columns[ids]) if len(nodes) else None
    return table, [], None


def _roles(origin: Origin, table: Table, neo4j_ends: list[int], konect: _Konect | None) -> Roles:
    """The roles that the format fixes, or else those that the table shows."""
    if neo4j_ends:
        return Roles(neo4j_ends[:1], neo4j_ends[1:])
    if konect and len(table.columns) > 1:
        return Roles([0], [1], 2 if len(table.columns) > 2 else None)
    check_no_rounded_pair(table)
    return find_ends(origin, table)


def _is_melted(n: int, ends: Array, sides: Array | None) -> bool:
    """Whether the table is a matrix in long form, with one row for every ordered pair.

    Then only the rows' values can say which pairs are edges.
    """
    tails, heads = ends
    if sides is None:
        is_full = len(tails) in (n * (n - 1), n * n)
    else:
        right = int(sides.sum())
        left = n - right
        # A star has every pair of its two sides, and is no matrix.
        is_full = min(left, right) > 1 and len(tails) == left * right
    return n >= _LEAST_MELTED and is_full and len(distinct(pack(tails, heads))) == len(tails)


def _is_ledger(table: Table, times: RowTimes) -> bool:
    """Whether the rows are deals, which have a time or a sum of money. Among few traders, every pair may have one."""
    words = (word for title in table.titles or () for word in words_of(title))
    return times.values is not None or any(map(_DEALS.fullmatch, words))


def _refuse_measurements(origin: Origin, table: Table, roles: Roles, values: Array) -> None:
    """Refuse a melted table whose values off the diagonal do not say which pairs are edges."""
    if len(values) and values.all() and values.min() < values.max():
        refusal = not_a_graph(origin, values, "it lists every pair, with values that vary and are never 0")
        option = origin.option("columns", replace(roles, weight=None).spelled(table))
        raise FormatError(f"{refusal}\nIf every row is an edge, give {option}")


def _after_removals(origin: Origin, links: Links, ends: Array, events: Array) -> Array:
    """In a dynamic KONECT file +1 adds an edge and -1 removes it. Only the last event of each pair counts."""
    has_times = len(links.source.columns) > _KONECT_TIMES
    times = links.spread(row_weights(origin, links.source, _KONECT_TIMES)) if has_times else np.zeros(len(events))
    order = np.lexsort((times, ends[1], ends[0]))
    last = order[np.append(np.diff(ends[:, order]).any(axis=0), True)]
    weights = np.zeros(len(events))
    weights[last] = events[last] > 0
    origin.notes.append("each pair's last addition or removal decides")
    return weights
