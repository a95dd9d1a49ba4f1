"""The complement of a graph, which is never built: its cliques are the independent sets of that graph."""

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.convert import complement_of
from hiddenclique.native.bits import aligned_zeros, pack_into, row_words


class Complement(BitRowAdjacency):
    """A graph with an edge just where `original` has none."""

    def __init__(self, original: Adjacency) -> None:
        super().__init__(original.n)
        self.original = original

    @property
    def pass_work(self) -> float:
        return self.original.pass_work

    def _count_degrees(self) -> Array:
        return np.asarray(self.n - 1 - self.original.degrees())

    def _count_in(self, vertices: Vertices) -> Array:
        counts = len(vertices) - self.original.count_in(vertices)
        counts[vertices] -= 1
        return np.asarray(counts)

    def _add_rows(self, weights: Array, out: Array) -> None:
        exact = weights[: self.n].astype(np.float64)
        out[: self.n] += exact.sum() - exact - self.original.matvec(exact)

    def _rows(self, vertices: Vertices) -> Bits:
        out = aligned_zeros(len(vertices), row_words(self.n))
        for row, v in zip(out, vertices, strict=True):
            pack_into(row, self._count_in(np.array([v])) > 0)
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        return Complement(self.original.subgraph(vertices))

    def to_bits(self) -> Bits:
        return complement_of(self.original).to_bits()
