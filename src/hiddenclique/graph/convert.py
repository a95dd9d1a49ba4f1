"""Graphs from bit matrices and from other graphs."""

from collections.abc import Hashable, Sequence

import numpy as np

from hiddenclique.core.arrays import Bits
from hiddenclique.graph.adjacency import Graph, all_edges, empty_bits
from hiddenclique.graph.dense import DenseGraph, transposed
from hiddenclique.graph.sparse import from_edges
from hiddenclique.native.bits import fill_complete


def from_arcs(bits: Bits, labels: Sequence[Hashable] | None = None, mutual: bool = False) -> Graph:
    """The graph with an edge wherever `bits`, which it takes over, has an arc either way, or with `mutual` both."""
    everyone = np.arange(len(bits))
    (np.bitwise_and if mutual else np.bitwise_or)(bits, transposed(bits, everyone), out=bits)
    bits[everyone, everyone >> 6] &= ~(1 << (everyone & 63))
    graph = DenseGraph(bits, labels)
    return from_edges(graph.n, *all_edges(graph), labels) if graph.is_sparse else graph


def complement_of(graph: Graph) -> Graph:
    """The graph with the same vertices, and an edge just where `graph` has none."""
    bits = empty_bits(graph.n)
    fill_complete(bits)
    bits ^= graph.to_bits()
    complement = DenseGraph(bits, graph.labels)
    complement.vertex_weights = graph.vertex_weights
    return complement
