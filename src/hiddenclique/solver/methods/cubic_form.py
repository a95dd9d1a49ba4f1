"""The cubic form of a graph, which sums a weight over all triples of vertices, and its gradient."""

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import blas_threads
from hiddenclique.native.bits import unpack
from hiddenclique.native.pool import spread, spread_range

#: The product is taken in square tiles of this side, with a look at the clock before each. The tiles are the same for
#: any number of threads, so the rounding is too.
_TILE = 256
#: Each pair takes a float32, and some room for the strips that are being multiplied.
_PAIR_BYTES = 4.2
#: The work of filling in one entry of the matrix.
_ENTRY_WORK = 3.0
#: The triples that the product of matrices gets through in a nanosecond.
_TRIPLES_A_NANOSECOND = 50


class CubicForm:
    """F(x) = Σ W_ij W_jk W_ik x_i x_j x_k, where W = (A - p)/√(p(1-p)) with zeros on the diagonal."""

    def __init__(self, graph: Adjacency, p: float) -> None:
        n = graph.n
        memory.require(_PAIR_BYTES * n * n, f"the cubic form's number for each pair of {n:,} vertices")
        bits = graph.to_bits()
        # The matrix is kept as A - p, whose products cannot overflow float32, and is scaled at the end.
        self._matrix = np.empty((n, n), np.float32)
        self._scale = (p * (1 - p)) ** -1.5

        def fill(start: int, stop: int) -> None:
            np.subtract(unpack(bits[start:stop], n), np.float32(p), out=self._matrix[start:stop])

        spread_range(fill, n, work=_ENTRY_WORK * n * n)
        np.fill_diagonal(self._matrix, 0)

    def gradient(self, x: Array) -> Array:
        """((W diag(x) W) ∘ W) x, where ∘ multiplies entry by entry. This g is a third of F's gradient: F(x) = x·g."""
        matrix = self._matrix
        n = len(x)
        x = x.astype(np.float32)
        strips = [slice(start, start + _TILE) for start in range(0, n, _TILE)]
        # Each strip adds to a row of its own, so that no two threads write to one place.
        shares = np.zeros((len(strips), n))

        def add_strip(i: int) -> None:
            # The product is symmetric, so a tile above the diagonal also serves for its mirror image.
            rows = strips[i]
            weighted = matrix[rows] * x
            for columns in strips[i:]:
                current().check()
                tile = (weighted @ matrix[columns].T) * matrix[rows, columns]
                shares[i, rows] += tile @ x[columns]
                if columns != rows:
                    shares[i, columns] += x[rows] @ tile

        with blas_threads():
            spread(add_strip, len(strips), work=n**3 / _TRIPLES_A_NANOSECOND)
        return np.asarray(self._scale * shares.sum(axis=0))
