"""Hiding a clique or a dense set in a random graph.

A hidden set is drawn as its vertices and a *block*: the bit matrix of the edges among them, in their order.
"""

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
from hiddenclique.graph import tiles_kernel
from hiddenclique.graph.adjacency import DENSE_FROM, Adjacency, all_edges
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.implicit import ImplicitAdjacency
from hiddenclique.graph.labels import labels_of
from hiddenclique.graph.sparse import from_edges, require_room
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
    n = checks.whole("n", n)
    p = checks.number("p", p, 0, 1)
    k = checks.set_size(k, n, least=0)
    q = checks.inner_density(q, p)
    seed = resolve_seed(rng)
    instance = _draw(n, k, p, q, seed, implicit)
    adjacency_of(instance.graph).remake = partial(_drawn_again, _fingerprint(instance), n, k, p, q, seed, implicit)
    return instance


def _fingerprint(instance: Instance) -> tuple[int, int]:
    """Two numbers that depend on all that NumPy's samplers drew, which another release of NumPy may draw otherwise."""
    graph = adjacency_of(instance.graph)
    # Only a sparse graph's edges come from NumPy's samplers.
    sampled_edges = graph.m if graph.lists_at_hand else 0
    return zlib.crc32(instance.planted.tobytes()), sampled_edges


def _drawn_again(fingerprint: tuple[int, int], *arguments: Any) -> Adjacency:
    """The graph of `_draw`, for another process that would sooner draw it than be sent it."""
    instance = _draw(*arguments)
    if _fingerprint(instance) != fingerprint:
        raise InputError("this release of NumPy draws another graph from the same seed")
    return adjacency_of(instance.graph)


def _draw(n: int, k: int, p: float, q: float, seed: int, implicit: bool) -> Instance:
    background = stream(seed, "model/background")
    hidden = stream(seed, "model/hidden")
    # In each case the background comes first, so that a graph which is too large is refused before anything is drawn.
    graph: Adjacency
    if p < DENSE_FROM:
        tails, heads = random_edges(n, p, background)
        planted, block = hidden_set(n, k, q, hidden)
        graph = with_block(n, tails, heads, planted, block)
    elif implicit:
        require_room(n, 0)
        planted, block = hidden_set(n, k, q, hidden)
        graph = ImplicitAdjacency(n, p, draw_key(background), planted, block)
    else:
        bits = random_bits(n, p, background)
        planted, block = hidden_set(n, k, q, hidden)
        tiles_kernel.overwrite(bits, planted, block)
        graph = DenseAdjacency(bits)
    return Instance(Graph(graph), planted, seed)


def hidden_set(n: int, k: int, q: float, rng: np.random.Generator) -> tuple[Vertices, Bits]:
    """Random vertices, and the bit matrix of the edges among them."""
    block = random_bits(k, q, rng)
    return np.sort(rng.choice(n, k, replace=False)).astype(np.int64), block


def with_block(n: int, tails: Array, heads: Array, planted: Vertices, block: Bits) -> Adjacency:
    """The graph of these edges, with those among `planted` replaced by `block`."""
    inner = DenseAdjacency(block)
    require_room(n, len(tails) + inner.m, copies=2)
    hidden = np.zeros(n, np.bool_)
    hidden[planted] = True
    outside = ~(hidden[tails] & hidden[heads])
    new_tails, new_heads = all_edges(inner)
    names = planted.astype(np.int32)
    tails = np.concatenate([tails[outside], names[new_tails]])
    heads = np.concatenate([heads[outside], names[new_heads]])
    return from_edges(n, tails, heads)
