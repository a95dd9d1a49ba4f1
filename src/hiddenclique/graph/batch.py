"""Several graphs side by side, so that one call multiplies by all of them.

A vector over a batch holds its graphs one after another. Graph g has `sizes[g]` entries from `starts[g]` on, and then
padding, which products may overwrite.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph import batch_kernel as kernels
from hiddenclique.graph.product_kernel import counter_for
from hiddenclique.graph.spares import borrow
from hiddenclique.native.bits import row_words

if TYPE_CHECKING:
    from hiddenclique.graph.adjacency import Adjacency


class Batch(ABC):
    """Some graphs, which are usually parts of a larger one.

    Attributes:
        length: The length of a vector over the batch.
        members: A vector of each vertex's number in the larger graph.
        packed: The graphs as small bit matrices that a kernel can loop over, if they are at hand.
    """

    packed: kernels.Packed | None = None

    def __init__(self, sizes: Array) -> None:
        # A product writes whole words of 64 columns, and a SIMD vector of 16 may start at the last vertex.
        lengths = (sizes + 63) // 64 * 64 + 16
        self.sizes, self.starts, self.length = sizes, np.cumsum(lengths) - lengths, int(lengths.sum())
        self.members = np.zeros(self.length, np.int64)

    @abstractmethod
    def add_products(self, weights: Array, out: Array) -> None:
        """Add each graph's `rounded_matvec` to `out`. Both vectors are float32, and the weights' padding is zero."""

    @abstractmethod
    def narrowed(self, graphs: Array, places: Array) -> "Batch":
        """For each i, the graph on the neighbours of vertex `places[i]` in graph `graphs[i]`."""

    @abstractmethod
    def _copy_parts(self, places: Array, counts: Array, out: Array) -> None:
        """Make `out[g]` the bit matrix of graph g on the first `counts[g]` of `places[g]`."""

    def peel_parts(self, places: Array, counts: Array) -> tuple[Array, Array]:
        """Peel each graph on the first `counts[g]` of `places[g]`, as `Adjacency.peel` does.

        Returns the size of the clique that each leaves, and a row of the degrees at which its vertices went.
        """
        most = places.shape[1]
        parts, cliques, left = borrow(len(places) * most * row_words(most), self), np.empty_like(counts), places * 0
        parts = parts.reshape(len(places), -1)
        self._copy_parts(places, counts, parts)
        kernels.peel_parts(
            parts, counts, cliques, left, np.empty((3, most + 32), np.int64), np.empty(most + 32, np.int32)
        )
        return cliques, left


class GraphBatch(Batch):
    """A batch of graphs of any storage, which multiplies by one after another."""

    def __init__(self, graphs: Sequence["Adjacency"], members: Sequence[Vertices] = ()) -> None:
        super().__init__(np.array([graph.n for graph in graphs]))
        self._graphs = graphs
        for start, own in zip(self.starts, members, strict=False):
            self.members[start : start + len(own)] = own

    def add_products(self, weights: Array, out: Array) -> None:
        for graph, start in zip(self._graphs, self.starts, strict=True):
            out[start : start + graph.n] += graph.rounded_matvec(weights[start : start + graph.n])

    def narrowed(self, graphs: Array, places: Array) -> Batch:
        if len(self._graphs) == 1:
            batch = self._graphs[0].neighbourhoods(places[:, None], np.ones(self.sizes[0], np.bool_))
            batch.members = self.members[batch.members]
            return batch
        around = [(g, self._graphs[g].neighbours(v)) for g, v in zip(graphs, places, strict=True)]
        members = [self.members[self.starts[g] + own] for g, own in around]
        return GraphBatch([self._graphs[g].subgraph(own) for g, own in around], members)

    def _copy_parts(self, places: Array, counts: Array, out: Array) -> None:
        for graph, own, count, matrix in zip(self._graphs, places, counts, out, strict=True):
            bits = graph.subgraph(own[:count]).to_bits()
            matrix[: bits.size] = bits.ravel()


class BitBatch(Batch):
    """Parts of a bit matrix, each copied into a small one. A kernel multiplies by all of them on one thread."""

    packed: kernels.Packed

    def __init__(self, sizes: Array) -> None:
        """Room for matrices of these sizes, which a kernel then fills."""
        super().__init__(sizes)
        words, largest = sizes * ((sizes + 511) // 512 * 8), int(sizes.max())
        ends = np.cumsum(words)
        scratch = (
            np.empty(largest + 32, np.int32),
            counter_for(row_words(largest)),
            borrow(64 * row_words(largest), self),
        )
        self.packed = kernels.Packed(sizes, self.starts, ends - words, borrow(int(ends[-1]), self), *scratch)

    def narrowed(self, graphs: Array, places: Array) -> Batch:
        sizes = np.empty(len(graphs), np.int64)
        kernels.count_neighbours(self.packed, graphs, places, sizes)
        batch = BitBatch(sizes)
        kernels.copy_neighbours(self.packed, self.members, graphs, places, batch.packed, batch.members)
        return batch

    def add_products(self, weights: Array, out: Array) -> None:
        kernels.add_products(self.packed, weights, out)

    def _copy_parts(self, places: Array, counts: Array, out: Array) -> None:
        kernels.copy_parts(self.packed, places, counts, out)
