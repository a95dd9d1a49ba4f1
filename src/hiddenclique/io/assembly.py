"""From a reader's table of edges to a graph, by the same rules for loops, weights, directions and repeats."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import WEIGHT, Edges
from hiddenclique.graph.graph import Graph, from_table
from hiddenclique.graph.read_only_list import ReadOnlyList
from hiddenclique.io.edge_weights import are_edges, refuse_weights
from hiddenclique.io.origin import Origin
from hiddenclique.native.keys import distinct, pack


class EndLabels(ReadOnlyList):
    """The labels of an input that names a vertex only as the end of an edge, and so leaves out the isolated ones."""


def assemble(
    origin: Origin,
    edges: Edges,
    *,
    directed: bool | Array = False,
    declared: bool = False,
    place: Callable[[int], str] | None = None,
    sides: Array | None = None,
    vertex_weights: Array | None = None,
) -> Graph:
    """The graph of a reader's table of edges, with a note of what was dropped or merged.

    `directed` says, for all rows or for each, whether it needs its reverse under `mutual`. A row that is `declared`
    is an edge whatever its weight, unless `min_weight` is given. In any other, 0 means no edge. `place` says where a
    row was written, for a message. The graph gets the `sides` only if every edge runs between them.
    """
    _note_lookalikes(origin, edges.labels)
    if origin.absolute and edges.weights is not None:
        edges = replace(edges, columns={**edges.columns, WEIGHT: np.abs(edges.weights)})
    kept = edges.tails != edges.heads
    note_loops(origin, len(edges) - int(np.count_nonzero(kept)))
    if edges.weights is None:
        refuse_weights(origin)
    elif declared:
        kept = _without_light_declared(origin, edges.weights, kept)
    else:
        kept = _without_light_entries(origin, edges.weights, kept, place)
    if origin.mutual and np.any(directed) and kept.any():
        kept = _without_one_way(origin, edges, kept, directed)
    if not origin.weighted:
        edges = replace(edges, columns={name: values for name, values in edges.columns.items() if name != WEIGHT})
    if not kept.all():
        edges = edges.rows(kept)
    if sides is not None and (origin.two_sided is False or (sides[edges.tails] == sides[edges.heads]).any()):
        sides = None
    graph = from_table(edges, sides, vertex_weights, directed=bool(np.any(directed)))
    repeats = len(edges) - graph.m
    if repeats:
        origin.notes.append(f"merged {counted(repeats, 'repeated or reversed edge')}")
    if sides is not None:
        second = int(sides.sum())
        origin.notes.append(f"two-sided, with {graph.n - second:,} and {second:,} vertices")
    return graph


def note_loops(origin: Origin, loops: int) -> None:
    """Tell the user of any loops that were dropped."""
    if loops:
        origin.notes.append(f"dropped {counted(loops, 'loop')}")


def _note_lookalikes(origin: Origin, labels: Sequence[Any]) -> None:
    """Names are kept as written, so two that differ invisibly are two vertices, which the user must hear."""
    if not labels or not isinstance(labels[0], str):
        return
    odd = [name for name in labels if isinstance(name, str) and (not name.isascii() or name != name.strip())]
    known = set(labels) if odd else set()
    for name in odd:
        plain = unicodedata.normalize("NFKC", name).strip()
        if plain != name and plain in known:
            origin.notes.append(f"warning: {name!a} and {plain!a} look alike, but are two vertices")
            return


def _without_light_declared(origin: Origin, weights: Array, kept: Array) -> Array:
    """The `kept` rows that `min_weight` leaves. If it is not given, even those that weigh nothing stay."""
    if origin.min_weight is None:
        weightless = int(np.count_nonzero(kept & ~(weights > 0)))
        if weightless:
            origin.notes.append(f"kept {counted(weightless, 'edge')} whose weight is 0, negative or not a number")
        return kept
    heavy = weights >= origin.min_weight
    light = int(np.count_nonzero(kept & ~heavy))
    if light:
        origin.notes.append(f"dropped {counted(light, 'edge')} of weight unknown or under {origin.min_weight:g}")
    return np.asarray(kept & heavy)


def _without_light_entries(origin: Origin, weights: Array, kept: Array, place: Callable[[int], str] | None) -> Array:
    """The `kept` rows of a table or matrix that are edges."""
    if not kept.all():
        # The weight of a loop is no reason to refuse the input.
        weights = np.where(kept, weights, 0)
    heavy = are_edges(origin, weights, place)
    light = int(np.count_nonzero(kept) - np.count_nonzero(heavy))
    if light:
        cause = "0" if origin.min_weight is None else f"0, unknown or under {origin.min_weight:g}"
        origin.notes.append(f"dropped {counted(light, 'edge')} of weight {cause}")
    return heavy


def _without_one_way(origin: Origin, edges: Edges, kept: Array, directed: bool | Array) -> Array:
    """The `kept` rows that have no direction, or whose reverse is kept too."""
    arcs = distinct(pack(edges.tails, edges.heads)[kept])
    reverses = pack(edges.heads, edges.tails)
    has_reverse = arcs[np.searchsorted(arcs, reverses) % len(arcs)] == reverses
    one_way = kept & directed & ~has_reverse
    origin.notes.append(f"dropped {counted(int(one_way.sum()), 'one-way arc')}")
    return np.asarray(kept & ~one_way)


def check_options(origin: Origin, graph: Graph) -> Graph:
    """Refuse the options that the input could not obey."""
    if origin.two_sided and graph.sides is None:
        raise FormatError(
            f"{origin.option('two_sided', True)} was given, but it does not declare two sides that every edge joins"
        )
    return graph
