"""A graph stored as a bit matrix: n²/8 bytes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.graph import batch_kernel, product_kernel
from hiddenclique.graph.adjacency import ALWAYS_DENSE, MOST_BATCHED, Adjacency, AdjacencyBatch, empty_bits
from hiddenclique.graph.batch import Batch, BitBatch
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.spares import borrow
from hiddenclique.graph.sparse_kernel import is_ascending_within
from hiddenclique.native.bits import copy_columns, count_rows, gather, pack_into, row_words, unpack
from hiddenclique.native.pool import spread_range

#: The words of the matrix that a pass reads in a nanosecond.
_WORDS_PER_NS = 3
#: The memory for each word of a borrowed matrix, whose length may be rounded up by a quarter.
_BORROWED_BYTES_PER_WORD = 10.0


def transposed(bits: Bits, vertices: Vertices) -> Bits:
    """The transpose of `bits[vertices][:, vertices]`."""
    out = empty_bits(len(vertices))

    def transpose(start: int, stop: int) -> None:
        strip = np.empty(64 * bits.shape[1], np.int64)
        gather(bits, vertices[start:stop], vertices, out, start // 64, strip)

    spread_range(transpose, len(vertices), work=len(vertices) * bits.shape[1] + 2 * out.size, step=512)
    return out


def _aligned_graph(bits: Bits) -> "DenseAdjacency":
    """The graph of a bit matrix that was unpickled, and so may lie anywhere in memory and be read-only."""
    copy = empty_bits(len(bits))
    copy[:] = bits
    return DenseAdjacency(copy)


def _borrowed_graph(n: int) -> "DenseAdjacency":
    """A graph whose matrix is still to be filled, and is used again once the graph is gone."""
    words = row_words(n)
    memory.require(_BORROWED_BYTES_PER_WORD * n * words, f"a bit matrix of {n:,} vertices")
    graph = DenseAdjacency(np.empty((n, 0), np.int64))
    graph.bits = borrow(n * words, graph).reshape(n, words)
    return graph


class DenseAdjacency(BitRowAdjacency):
    """A graph over a symmetric bit matrix with an empty diagonal, which it owns."""

    bits_at_hand = True

    def __init__(self, bits: Bits) -> None:
        super().__init__(len(bits))
        self.bits = bits

    @property
    def pass_work(self) -> float:
        return self.bits.size / _WORDS_PER_NS

    def _count_degrees(self) -> Array:
        out = np.empty(self.n, np.int64)
        spread_range(lambda start, stop: count_rows(self.bits, start, stop, out), self.n, self.pass_work)
        return out

    def degrees_of(self, vertices: Vertices) -> Array:
        unsigned = self.bits.view(np.uint64)
        return np.array([np.bitwise_count(unsigned[v]).sum() for v in self.checked(vertices)], np.int64)

    def _edges_in(self, vertices: Vertices) -> int:
        if self.n > ALWAYS_DENSE:
            return super()._edges_in(vertices)
        rows = unpack(self.bits[vertices], self.n)
        return int(np.count_nonzero(rows[:, vertices])) // 2

    def _portable(self) -> Callable[[], Adjacency]:
        return partial(_aligned_graph, self.bits)

    def _add_rows(self, weights: Array, out: Array) -> None:
        def add(start: int, stop: int) -> None:
            product_kernel.product(self.bits, start, stop, weights, out, product_kernel.counter_for(stop - start))

        words = self.bits.shape[1]
        # A row is added once for each set bit of its weight. Only the exact weights of float64 sums have many.
        additions = int(np.bitwise_count(weights).sum()) if out.dtype == np.float64 else np.count_nonzero(weights)
        spread_range(add, words, work=additions * words / _WORDS_PER_NS, step=8)

    def _rows(self, vertices: Vertices) -> Bits:
        return self.bits[vertices]

    def _subgraph(self, vertices: Vertices) -> "DenseAdjacency":
        if len(vertices) <= MOST_BATCHED or not is_ascending_within(vertices, self.n):
            return DenseAdjacency(transposed(self.bits, vertices))
        return self._copied(vertices, DenseAdjacency(empty_bits(len(vertices))))

    def _copied(self, vertices: Vertices, part: "DenseAdjacency") -> "DenseAdjacency":
        """Fill the matrix of `part` with the graph on many ascending vertices, on all threads."""
        chosen = np.zeros(self.bits.shape[1], np.int64)
        np.bitwise_or.at(chosen, vertices >> 6, 1 << (vertices & 63))

        def copy(start: int, stop: int) -> None:
            copy_columns(self.bits, chosen, vertices, start, stop, part.bits)

        spread_range(copy, len(vertices), work=len(vertices) * len(chosen), step=512)
        return part

    def _neighbourhoods(self, sets: Array, among: Array) -> Batch:
        words = self.bits.shape[1]
        allowed = np.zeros(words, np.int64)
        pack_into(allowed, among)
        chosen = np.empty((len(sets), words), np.int64)
        sizes = np.empty(len(sets), np.int64)
        batch_kernel.intersect(self.bits, allowed, sets, chosen, sizes)
        if sizes.max() > MOST_BATCHED:
            members = [np.flatnonzero(unpack(row, self.n)) for row in chosen]
            parts = [self._copied(vertices, _borrowed_graph(len(vertices))) for vertices in members]
            return AdjacencyBatch(parts, members)
        batch = BitBatch(sizes)
        batch_kernel.copy_out(self.bits, chosen, batch.packed, batch.members)
        return batch

    def to_bits(self) -> Bits:
        return self.bits
