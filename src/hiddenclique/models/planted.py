"""Hiding a clique or a dense set in a graph."""

import zlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph import tiles_kernel as tiles
from hiddenclique.graph.adjacency import DENSE_FROM, Graph, all_edges, empty_bits
from hiddenclique.graph.dense import DenseGraph
from hiddenclique.graph.implicit import ImplicitGraph
from hiddenclique.graph.sparse import from_edges, require_room
from hiddenclique.io.objects import as_graph
from hiddenclique.models.background import draw_key, random_bits, random_edges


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
        return self.graph.names(self.planted)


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
    instance.graph.remake = partial(_drawn_again, _fingerprint(instance), n, k, p, q, seed, implicit)
    return instance


def _fingerprint(instance: Instance) -> tuple[int, int]:
    """Two numbers that depend on all that NumPy's samplers drew, which another release of NumPy may draw otherwise."""
    return zlib.crc32(instance.planted.tobytes()), instance.graph.m if instance.graph.lists_at_hand else 0


def _drawn_again(fingerprint: tuple[int, int], *arguments: Any) -> Graph:
    instance = _draw(*arguments)
    if _fingerprint(instance) != fingerprint:
        raise InputError("this release of NumPy draws another graph from the same seed")
    return instance.graph


def _draw(n: int, k: int, p: float, q: float, seed: int, implicit: bool) -> Instance:
    background = stream(seed, "model/background")
    if p < DENSE_FROM:
        edges = random_edges(n, p, background)
        planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
        return Instance(_join_edges(n, *edges, planted, block, None), planted, seed)
    if implicit:
        require_room(n, 0)
        planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
        return Instance(ImplicitGraph(n, p, draw_key(background), planted, block), planted, seed)
    bits = random_bits(n, p, background)
    planted, block = _hidden_set(n, k, q, stream(seed, "model/hidden"))
    tiles.overwrite(bits, planted, block)
    return Instance(DenseGraph(bits), planted, seed)


def plant_into(graph: Any, k: int, q: float = 1.0, *, rng: Seed = None) -> Instance:
    """Copy `graph`, and redraw the pairs inside a random set of k vertices as edges with probability q.

    >>> import networkx as nx
    >>> plant_into(nx.empty_graph("abcde"), 3, rng=0).graph.m
    3
    """
    graph = as_graph(graph)
    k, q, seed = checks.set_size(k, graph.n, least=0), checks.inner_density(q), resolve_seed(rng)
    # Its own stream: with the seed that made `graph`, the set must not land on the one already hidden there.
    planted, block = _hidden_set(graph.n, k, q, stream(seed, "model/added"))
    if graph.lists_at_hand:
        return Instance(_join_edges(graph.n, *all_edges(graph), planted, block, graph.labels), planted, seed)
    bits = empty_bits(graph.n)
    bits[:] = graph.to_bits()
    tiles.overwrite(bits, planted, block)
    return Instance(DenseGraph(bits, graph.labels), planted, seed)


def _hidden_set(n: int, k: int, q: float, rng: np.random.Generator) -> tuple[Vertices, Bits]:
    """Random vertices, and the bit matrix of the edges among them."""
    block = random_bits(k, q, rng)
    return np.sort(rng.choice(n, k, replace=False)).astype(np.int64), block


def _join_edges(
    n: int, tails: Array, heads: Array, planted: Vertices, block: Bits, labels: Sequence[Hashable] | None
) -> Graph:
    """The graph of these edges, with those among `planted` replaced by `block`."""
    inner = DenseGraph(block)
    require_room(n, len(tails) + inner.m, copies=2)
    hidden = np.zeros(n, np.bool_)
    hidden[planted] = True
    outside = ~(hidden[tails] & hidden[heads])
    new_tails, new_heads = all_edges(inner)
    names = planted.astype(np.int32)
    tails = np.concatenate([tails[outside], names[new_tails]])
    return from_edges(n, tails, np.concatenate([heads[outside], names[new_heads]]), labels)
