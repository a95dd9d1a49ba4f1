"""Hiding a clique or a dense set in a graph."""

import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph import tiles_kernel as tiles
from hiddenclique.graph.adjacency import DENSE_FROM, Adjacency, all_edges, empty_bits
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, table_of
from hiddenclique.graph.implicit import ImplicitAdjacency
from hiddenclique.graph.labels import labels_of
from hiddenclique.graph.sparse import from_edges, require_room
from hiddenclique.io.objects import as_graph
from hiddenclique.models.background import draw_key, random_bits, random_edges
from hiddenclique.native.bits import pack_into, unpack
from hiddenclique.native.keys import edge_keys


@dataclass(frozen=True, eq=False)
class Instance:
    """A graph with a set hidden in it.

    Attributes:
        graph: The graph.
        planted: The hidden vertices' numbers, from 0 and in ascending order.
        seed: The seed that gives this instance again.
    """

    graph: Graph
    planted: Vertices
    seed: int

    @property
    def vertices(self) -> list[Hashable]:
        """The hidden set in the graph's labels, as a `Result` would name it."""
        return labels_of(self.graph, self.planted)


def plant(n: int, k: int, p: float = 0.5, q: float = 1.0, *, rng: Seed = None, implicit: bool = False) -> Instance:
    """Draw G(n, p, k, q): pairs inside a random set of k vertices are edges with probability q, others with p.

    One seed gives one graph for any number of threads. Without a seed, one is drawn and recorded.
    With `implicit`, the same graph is computed on each use and takes O(n) memory; but below p = 1/32 a graph
    is always stored, as sparse rows.

    >>> instance = plant(200, 20, rng=0)
    >>> instance.graph.edges_in(instance.planted)
    190
    """
    n, p = checks.whole("n", n), checks.number("p", p, 0, 1)
    k, q, seed = checks.set_size(k, n, least=0), checks.inner_density(q, p), resolve_seed(rng)
    instance = _draw(n, k, p, q, seed, implicit)
    adjacency_of(instance.graph).remake = partial(_drawn_again, _fingerprint(instance), n, k, p, q, seed, implicit)
    return instance


def _fingerprint(instance: Instance) -> tuple[int, int]:
    """Two numbers that depend on all that NumPy's samplers drew, which another release of NumPy may draw otherwise."""
    return zlib.crc32(instance.planted.tobytes()), instance.graph.m if adjacency_of(instance.graph).lists_at_hand else 0


def _drawn_again(fingerprint: tuple[int, int], *arguments: Any) -> Adjacency:
    instance = _draw(*arguments)
    if _fingerprint(instance) != fingerprint:
        raise InputError("this release of NumPy draws another graph from the same seed")
    return adjacency_of(instance.graph)


def _draw(n: int, k: int, p: float, q: float, seed: int, implicit: bool) -> Instance:
    background = stream(seed, "model/background")
    if p < DENSE_FROM:
        edges = random_edges(n, p, background)
        planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
        return Instance(Graph(_join_edges(n, *edges, planted, block)), planted, seed)
    if implicit:
        require_room(n, 0)
        planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
        return Instance(Graph(ImplicitAdjacency(n, p, draw_key(background), planted, block)), planted, seed)
    bits = random_bits(n, p, background)
    planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
    tiles.overwrite(bits, planted, block)
    return Instance(Graph(DenseAdjacency(bits)), planted, seed)


def plant_into(graph: Any, k: int, q: float = 1.0, *, rng: Seed = None) -> Instance:
    """Copy `graph`, and redraw the pairs inside a random set of k vertices as edges with probability q.

    The copy keeps the labels, the sides and the weights. In a two-sided graph each side gives half of the set, and
    only pairs across the sides are drawn. Each edge inside the set gets the weight, or the repeats, of a random edge
    of the graph, so that those do not give the set away.

    >>> import networkx as nx
    >>> plant_into(nx.empty_graph("abcde"), 3, rng=0).graph.m
    3
    """
    graph = as_graph(graph)
    k, q, seed = checks.set_size(k, graph.n, least=0), checks.inner_density(q), resolve_seed(rng)
    # Its own stream: with the seed that made `graph`, the set must not land on the one already hidden there.
    generator = stream(seed, "model/added")
    if graph.sides is None:
        planted, block = _hidden_set(graph.n, k, q, generator)
    else:
        planted, block = _two_sided_set(graph.sides, k, q, generator)
    adjacency = _overwritten(adjacency_of(graph), planted, block)
    table = table_of(graph)
    if table is not None:
        table = _overwritten_rows(table, planted, block, generator)
    copy = Graph(adjacency, graph.labels, sides=graph.sides, vertex_weights=graph.vertex_weights, table=table)
    return Instance(copy, planted, seed)


def _overwritten(graph: Adjacency, planted: Vertices, block: Bits) -> Adjacency:
    """A copy in which the edges among `planted` are those of `block`."""
    if graph.lists_at_hand:
        return _join_edges(graph.n, *all_edges(graph), planted, block)
    bits = empty_bits(graph.n)
    bits[:] = graph.to_bits()
    tiles.overwrite(bits, planted, block)
    return DenseAdjacency(bits)


def _overwritten_rows(table: Edges, planted: Vertices, block: Bits, rng: np.random.Generator) -> Edges:
    """The same for a table. Each edge of `block` gets a copy of the rows of a random edge."""
    outside = table.rows(~(np.isin(table.tails, planted) & np.isin(table.heads, planted)))
    tails, heads = (planted[ends] for ends in all_edges(DenseAdjacency(block)))
    keys = edge_keys(table.tails, table.heads)
    order = np.argsort(keys, kind="stable")
    _, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    donors = rng.integers(len(starts), size=len(tails))
    copies = counts[donors]
    first_copies = np.cumsum(copies) - copies
    rows = order[np.repeat(starts[donors] - first_copies, copies) + np.arange(copies.sum())]
    return Edges(
        table.labels,
        np.concatenate([outside.tails, np.repeat(tails, copies)], dtype=np.int32),
        np.concatenate([outside.heads, np.repeat(heads, copies)], dtype=np.int32),
        {name: np.concatenate([outside.columns[name], values[rows]]) for name, values in table.columns.items()},
    )


def _two_sided_set(sides: Array, k: int, q: float, rng: np.random.Generator) -> tuple[Vertices, Bits]:
    """Random vertices, half from each side as far as it has them, and the bit matrix of the edges across."""
    smaller, larger = sorted((np.flatnonzero(sides == side) for side in (0, 1)), key=len)
    from_smaller = rng.choice(smaller, min(k // 2, len(smaller)), replace=False)
    from_larger = rng.choice(larger, k - len(from_smaller), replace=False)
    planted = np.sort(np.concatenate([from_smaller, from_larger]))
    block = random_bits(k, q, rng)
    pack_into(block, unpack(block, k) & (sides[planted, None] != sides[planted]))
    return planted, block


def _hidden_set(n: int, k: int, q: float, rng: np.random.Generator) -> tuple[Vertices, Bits]:
    """Random vertices, and the bit matrix of the edges among them."""
    block = random_bits(k, q, rng)
    return np.sort(rng.choice(n, k, replace=False)).astype(np.int64), block


def _join_edges(n: int, tails: Array, heads: Array, planted: Vertices, block: Bits) -> Adjacency:
    """The graph of these edges, with those among `planted` replaced by `block`."""
    inner = DenseAdjacency(block)
    require_room(n, len(tails) + inner.m, copies=2)
    hidden = np.zeros(n, np.bool_)
    hidden[planted] = True
    outside = ~(hidden[tails] & hidden[heads])
    new_tails, new_heads = all_edges(inner)
    names = planted.astype(np.int32)
    tails = np.concatenate([tails[outside], names[new_tails]])
    return from_edges(n, tails, np.concatenate([heads[outside], names[new_heads]]))
