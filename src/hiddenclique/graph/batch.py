"""Several graphs side by side, so that one call multiplies by all of them.

A vector over a batch holds its graphs one after another. Graph g has `sizes[g]` entries from `starts[g]` on, and then
padding, which products may overwrite.
"""

from abc import ABC, abstractmethod

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph import batch_kernel
from hiddenclique.graph.product_kernel import counter_for
from hiddenclique.graph.spares import borrow
from hiddenclique.native.bits import row_words

#: Scratch is this much longer than its graph, because kernels write whole SIMD vectors past the last vertex.
_SCRATCH_PADDING = 32


class Batch(ABC):
    """Some graphs, which are usually parts of a larger one.

    Attributes:
        sizes: Each graph's number of vertices.
        starts: Where each graph's part of a vector starts.
        length: The length of a vector over the batch.
        members: A vector of each vertex's number in the larger graph.
        packed: The graphs as small bit matrices that a kernel can loop over, if they are at hand.
    """

    packed: batch_kernel.Packed | None = None

    def __init__(self, sizes: Array) -> None:
        # A product writes whole words of 64 columns, and a SIMD vector of 16 may start at the last vertex.
        lengths = (sizes + 63) // 64 * 64 + 16
        self.sizes = sizes
        self.starts = np.cumsum(lengths) - lengths
        self.length = int(lengths.sum())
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
        parts = borrow(len(places) * most * row_words(most), self).reshape(len(places), -1)
        self._copy_parts(places, counts, parts)
        cliques = np.empty_like(counts)
        left = np.zeros_like(places)
        scratch = np.empty((3, most + _SCRATCH_PADDING), np.int64)
        degrees = np.empty(most + _SCRATCH_PADDING, np.int32)
        batch_kernel.peel_parts(parts, counts, cliques, left, scratch, degrees)
        return cliques, left


class BitBatch(Batch):
    """Parts of a bit matrix, each copied into a small one. A kernel multiplies by all of them on one thread."""

    packed: batch_kernel.Packed

    def __init__(self, sizes: Array) -> None:
        """Room for matrices of these sizes, which a kernel then fills."""
        super().__init__(sizes)
        # This is `row_words` for all the sizes at once.
        strides = (sizes + 511) // 512 * 8
        words = sizes * strides
        ends = np.cumsum(words)
        largest = int(sizes.max())
        self.packed = batch_kernel.Packed(
            sizes=sizes,
            starts=self.starts,
            offsets=ends - words,
            words=borrow(int(ends[-1]), self),
            steps=np.empty(largest + _SCRATCH_PADDING, np.int32),
            counter=counter_for(row_words(largest)),
            strip=borrow(64 * row_words(largest), self),
        )

    def narrowed(self, graphs: Array, places: Array) -> Batch:
        sizes = np.empty(len(graphs), np.int64)
        batch_kernel.count_neighbours(self.packed, graphs, places, sizes)
        batch = BitBatch(sizes)
        batch_kernel.copy_neighbours(self.packed, self.members, graphs, places, batch.packed, batch.members)
        return batch

    def add_products(self, weights: Array, out: Array) -> None:
        batch_kernel.add_products(self.packed, weights, out)

    def _copy_parts(self, places: Array, counts: Array, out: Array) -> None:
        batch_kernel.copy_parts(self.packed, places, counts, out)
