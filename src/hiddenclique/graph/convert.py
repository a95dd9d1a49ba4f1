"""Graphs from bit matrices and from other graphs."""

import numpy as np

from hiddenclique.core.arrays import Bits
from hiddenclique.graph.adjacency import Adjacency, empty_bits
from hiddenclique.graph.dense import DenseAdjacency, transposed
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.native.bits import fill_complete


def from_arcs(bits: Bits, mutual: bool = False) -> Adjacency:
    """The graph with an edge wherever `bits`, which it takes over, has an arc either way, or with `mutual` both."""
    everyone = np.arange(len(bits))
    reversed_arcs = transposed(bits, everyone)
    if mutual:
        bits &= reversed_arcs
    else:
        bits |= reversed_arcs
    del reversed_arcs  # It is as large as the graph, and sparse rows may need the room.
    clear_diagonal(bits)
    graph = DenseAdjacency(bits)
    return as_sparse(graph) if graph.is_sparse else graph


def clear_diagonal(bits: Bits) -> None:
    """Drop the loops."""
    everyone = np.arange(len(bits))
    bits[everyone, everyone >> 6] &= ~(1 << (everyone & 63))


def complement_of(graph: Adjacency) -> Adjacency:
    """The graph with the same vertices, and an edge just where `graph` has none."""
    bits = empty_bits(graph.n)
    fill_complete(bits)
    bits ^= graph.to_bits()
    return DenseAdjacency(bits)
