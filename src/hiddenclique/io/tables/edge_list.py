"""A table whose rows are edges, as a graph."""

import re
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import not_a_graph
from hiddenclique.io.assembly import EndLabels, assemble
from hiddenclique.io.counts import check_count
from hiddenclique.io.origin import Origin, no_graph
from hiddenclique.io.tables.ends import find_ends, has_two_sides
from hiddenclique.io.tables.labels import vertices, with_like_ends
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.roles import Roles, named_columns
from hiddenclique.io.tables.row_checks import check_ends, check_lengths, check_stray_words
from hiddenclique.io.tables.table import Table, as_text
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
    else:
        raise no_graph()
    # Headers count an undirected edge once or twice, and with or without the repeats.
    if counts and sum(counts) not in (2 * len(table), len(table) / 2, graph.m):
        check_count(len(table), sum(counts), "edges", int(table.lines.max(initial=1)))
    return graph


def _graph(origin: Origin, table: Table, konect: _Konect | None, declared: bool) -> Graph:
    named = named_columns(origin, table)
    table, neo4j_ends, listed = _without_neo4j_nodes(table)
    if not origin.columns:
        check_lengths(origin, table)
    roles = named or _roles(origin, table, neo4j_ends, konect)
    (tail,), (head,) = roles.tails, roles.heads
    weight = roles.weight
    table = with_like_ends(table, tail, head)
    check_ends(table, tail, head)
    check_stray_words(origin, table, tail, head)
    two_sided = origin.two_sided
    if two_sided is None:
        two_sided = konect.two_sided if konect else has_two_sides(origin, table, tail, head)
    labels, ends, sides = vertices(table, tail, head, two_sided, listed)

    melted = _is_melted(len(labels), ends, sides)
    if weight is None and (not origin.columns or origin.min_weight is not None):
        weight = find_weight(origin, table, [tail, head], melted)
    if weight is None:
        weights = None
    elif declared:
        weights = numbers(origin, table.columns[weight], table.place)
    else:
        weights = row_weights(origin, table, weight, melted)
        if melted and origin.min_weight is None:
            _refuse_measurements(origin, weights[ends[0] != ends[1]])
        if konect and konect.dynamic:
            weights = _after_removals(origin, table, ends if konect.directed else np.sort(ends, axis=0), weights)
    if len(table.columns) > 2:
        weighed = "no weights" if weight is None else f"weights in {weight + 1}"
        origin.notes.append(f"ends in columns {tail + 1} and {head + 1}, {weighed}")
    table.forget(range(len(table.columns)))

    # A table that lists its vertices, as Neo4j's does, has named them all.
    edges = Edges.of(labels if len(listed) else EndLabels(labels), ends[0], ends[1], weights)
    directed = konect.directed if konect else True
    return assemble(origin, edges, directed=directed, declared=declared, place=table.place, sides=sides)


def _without_neo4j_nodes(table: Table) -> tuple[Table, list[int], Array]:
    """Neo4j lists the vertices among the edges, each with an id and no ends.

    Returns the rows of edges, the columns of their ends, and the codes of the listed vertices. Any other table comes
    back whole, with no columns and no codes.
    """
    if table.titles and {"_id", "_start", "_end"} <= set(table.titles):
        ids = table.titles.index("_id")
        tail, head = table.titles.index("_start"), table.titles.index("_end")
        is_edge = table.filled(tail) | table.filled(head)
        if is_edge.any():
            nodes = table[~is_edge & table.filled(ids)]
            edges = table[is_edge]
            _, listed = edges.names.number(as_text(nodes.columns[ids]))
            return edges, [tail, head], listed
    return table, [], np.empty(0, np.int32)


def _roles(origin: Origin, table: Table, neo4j_ends: list[int], konect: _Konect | None) -> Roles:
    """The roles that the format fixes, or else those that the table shows."""
    if neo4j_ends:
        return Roles(neo4j_ends[:1], neo4j_ends[1:])
    if konect:
        return Roles([0], [1], 2 if len(table.columns) > 2 else None)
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


def _refuse_measurements(origin: Origin, values: Array) -> None:
    """Refuse a melted table whose values off the diagonal do not say which pairs are edges."""
    if len(values) and values.all() and values.min() < values.max():
        raise not_a_graph(origin, values, "it lists every pair, with values that vary and are never 0")


def _after_removals(origin: Origin, table: Table, ends: Array, events: Array) -> Array:
    """In a dynamic KONECT file +1 adds an edge and -1 removes it. Only the last event of each pair counts."""
    times = row_weights(origin, table, _KONECT_TIMES) if len(table.columns) > _KONECT_TIMES else np.zeros(len(table))
    order = np.lexsort((times, ends[1], ends[0]))
    last = order[np.append(np.diff(ends[:, order]).any(axis=0), True)]
    weights = np.zeros(len(table))
    weights[last] = events[last] > 0
    origin.notes.append("each pair's last addition or removal decides")
    return weights
