"""A graph stored as a bit matrix: n²/8 bytes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.graph import batch_kernel as batches
from hiddenclique.graph import product_kernel as product
from hiddenclique.graph.adjacency import ALWAYS_DENSE, MOST_BATCHED, Adjacency, empty_bits
from hiddenclique.graph.batch import Batch, BitBatch, GraphBatch
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.spares import borrow
from hiddenclique.graph.sparse_kernel import is_ascending_within
from hiddenclique.native import bits as bit_kernels
from hiddenclique.native.pool import spread_range


def transposed(bits: Bits, vertices: Vertices) -> Bits:
    """The transpose of `bits[vertices][:, vertices]`."""
    out = empty_bits(len(vertices))

    def gather(start: int, stop: int) -> None:
        strip = np.empty(64 * bits.shape[1], np.int64)
        bit_kernels.gather(bits, vertices[start:stop], vertices, out, start // 64, strip)

    spread_range(gather, len(vertices), work=len(vertices) * bits.shape[1] + 2 * out.size, step=512)
    return out


def _aligned_graph(bits: Bits) -> "DenseAdjacency":
    """The graph of a bit matrix that was unpickled, and so may lie anywhere in memory and be read-only."""
    copy = empty_bits(len(bits))
    copy[:] = bits
    return DenseAdjacency(copy)


def _borrowed_graph(n: int) -> "DenseAdjacency":
    """A graph whose matrix is still to be filled, and is used again once the graph is gone."""
    words = bit_kernels.row_words(n)
    memory.require(10.0 * n * words, f"a bit matrix of {n:,} vertices")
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
        return self.bits.size / 3

    def _count_degrees(self) -> Array:
        out = np.empty(self.n, np.int64)
        spread_range(lambda a, b: bit_kernels.count_rows(self.bits, a, b, out), self.n, self.pass_work)
        return out

    def degrees_of(self, vertices: Vertices) -> Array:
        return np.array(
            [np.bitwise_count(self.bits[v].view(np.uint64)).sum() for v in self.checked(vertices)], np.int64
        )

    def _edges_in(self, vertices: Vertices) -> int:
        if self.n > ALWAYS_DENSE:
            return super()._edges_in(vertices)
        return int(np.count_nonzero(bit_kernels.unpack(self.bits[vertices], self.n)[:, vertices])) // 2

    def _portable(self) -> Callable[[], Adjacency]:
        return partial(_aligned_graph, self.bits)

    def _add_rows(self, weights: Array, out: Array) -> None:
        def add(start: int, stop: int) -> None:
            product.product(self.bits, start, stop, weights, out, product.counter_for(stop - start))

        words = self.bits.shape[1]
        additions = int(np.bitwise_count(weights).sum()) if out.dtype == np.float64 else np.count_nonzero(weights)
        spread_range(add, words, work=additions * words / 3, step=8)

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
        copy, work = partial(bit_kernels.copy_columns, self.bits, chosen, vertices), len(vertices) * len(chosen)
        spread_range(lambda a, b: copy(a, b, part.bits), len(vertices), work, step=512)
        return part

    def _neighbourhoods(self, sets: Array, among: Array) -> Batch:
        allowed, sizes = np.zeros(self.bits.shape[1], np.int64), np.empty(len(sets), np.int64)
        chosen = np.empty((len(sets), len(allowed)), np.int64)
        bit_kernels.pack_into(allowed, among)
        batches.intersect(self.bits, allowed, sets, chosen, sizes)
        if sizes.max() > MOST_BATCHED:
            members = [np.flatnonzero(bit_kernels.unpack(row, self.n)) for row in chosen]
            return GraphBatch([self._copied(own, _borrowed_graph(len(own))) for own in members], members)
        batch = BitBatch(sizes)
        batches.copy_out(self.bits, chosen, batch.packed, batch.members)
        return batch

    def to_bits(self) -> Bits:
        return self.bits
