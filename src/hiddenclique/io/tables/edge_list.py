"""A table whose rows are edges, as a graph."""

import re

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import not_a_graph
from hiddenclique.io.assembly import EndLabels, assemble, check_count
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables.ends import find_ends, has_two_sides, named_columns
from hiddenclique.io.tables.labels import vertices, with_like_ends
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.row_checks import check_ends, check_lengths, check_stray_words
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.io.tables.weight_column import find_weight, row_weights
from hiddenclique.native.keys import distinct, pack

#: KONECT's first comment says what its edges are.
_KONECT = re.compile(r"%\s*(sym|asym|bip)(?:\s+(\w+))?\s*")
#: The comments in which SNAP and KONECT count the edges.
_COUNTS = re.compile(r"#\s*Nodes:\s*\d+\s+Edges:\s*(\d{1,18})\s*"), re.compile(r"%\s*(\d{1,18})\s+\d+\s+\d+\s*")


def read(origin: Origin, table: Table, all_edges: bool = False) -> Graph:
    """The graph of a table's rows of data. With `all_edges`, a row is an edge whatever its weight."""
    konect = _KONECT.fullmatch(table.comments[0][1]) if table.comments else None
    declared = [int(found[1]) for _, text in table.comments if (found := _COUNTS[bool(konect)].fullmatch(text))]
    if len(table):
        graph = _graph(origin, table, konect, all_edges)
    elif declared or table.titles or table.objects is not None:
        graph = assemble(origin, Edges(EndLabels(), np.empty(0, np.int32), np.empty(0, np.int32)))
    else:
        raise FormatError("no graph in it: the file is empty, or holds only comments")
    # Headers count an undirected edge once or twice, and with or without the repeats.
    if declared and sum(declared) not in (2 * len(table), len(table) / 2, graph.m):
        check_count(len(table), sum(declared), "edges", int(table.lines.max(initial=1)))
    return graph


def _graph(origin: Origin, table: Table, konect: re.Match[str] | None, all_edges: bool) -> Graph:
    roles, nodes = named_columns(origin, table), np.empty(0, np.int32)
    neo4j = [table.titles.index(title) for title in ("_id", "_start", "_end") if table.titles and title in table.titles]
    if len(neo4j) == 3 and (edges := table.filled(neo4j[1]) | table.filled(neo4j[2])).any():
        # Neo4j lists the vertices in the same table, each with an id and no ends.
        ids, table = table[~edges & table.filled(neo4j[0])].columns[neo4j[0]], table[edges]
        roles, nodes = roles or neo4j[1:], table.names.number(as_text(ids))[1]
    if not origin.columns:
        check_lengths(origin, table)
    roles = roles or ([0, 1, 2][: max(2, len(table.columns))] if konect else find_ends(origin, table))
    tail, head, weight = [*roles, -1][:3]
    table = with_like_ends(table, tail, head)
    check_ends(table, tail, head)
    check_stray_words(origin, table, tail, head)
    two_sided = origin.two_sided
    if two_sided is None:
        two_sided = konect[1] == "bip" if konect else has_two_sides(origin, table, tail, head)
    labels, ends, sides = vertices(table, tail, head, two_sided, nodes)

    melted, weights = _is_melted(len(labels), ends, sides), None
    if weight < 0 and (not origin.columns or origin.min_weight is not None):
        weight = -1 if (found := find_weight(origin, table, [tail, head], melted)) is None else found
    if weight >= 0 and all_edges:
        weights = numbers(origin, table.columns[weight], table.place)
    elif weight >= 0:
        weights = row_weights(origin, table, weight, melted)
        values = weights[ends[0] != ends[1]] if melted and origin.min_weight is None else weights[:0]
        if len(values) and values.all() and values.min() < values.max():
            raise not_a_graph(origin, values, "it lists every pair, with values that vary and are never 0")
        if konect and konect[2] == "dynamic":
            weights = _after_removals(origin, table, ends if konect[1] == "asym" else np.sort(ends, axis=0), weights)
    if len(table.columns) > 2:
        weighed = f"weights in {weight + 1}" if weight >= 0 else "no weights"
        origin.notes.append(f"ends in columns {tail + 1} and {head + 1}, {weighed}")
    table.forget(range(len(table.columns)))
    # A table that lists its vertices, as Neo4j's does, has named them all.
    labels = labels if len(nodes) else EndLabels(labels)
    directed = not konect or konect[1] == "asym"
    rows = Edges.of(labels, ends[0], ends[1], weights)
    return assemble(origin, rows, directed=directed, declared=all_edges, place=table.place, sides=sides)


def _is_melted(n: int, ends: Array, sides: Array | None) -> bool:
    """Whether the table is a matrix in long form, with one row for every ordered pair.

    Then only the rows' values can say which pairs are edges.
    """
    sizes = (n * (n - 1), n * n) if sides is None else ((n - sides.sum()) * sides.sum() * (1 < sides.sum() < n - 1),)
    return n > 4 and ends.shape[1] in sizes and len(distinct(pack(*ends))) == ends.shape[1]


def _after_removals(origin: Origin, table: Table, ends: Array, events: Array) -> Array:
    """In a dynamic KONECT file +1 adds an edge and -1 removes it. Only the last event of each pair counts."""
    times = row_weights(origin, table, 3) if len(table.columns) > 3 else np.zeros(len(table))
    order = np.lexsort((times, ends[1], ends[0]))
    last = order[np.append(np.diff(ends[:, order]).any(axis=0), True)]
    weights = np.zeros(len(table))
    weights[last] = events[last] > 0
    origin.notes.append("each pair's last addition or removal decides")
    return weights
