"""The protocol for any graph that can give its rows as bits, and sum them with whole weights."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.budget import check
from hiddenclique.graph import peeling_kernel as peeling
from hiddenclique.graph import product_kernel as product
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.native.bits import row_words, unpack

#: Matrix entries that are unpacked or peeled between two looks at the clock.
_UNPACKED, _PEELED = 1 << 22, 1 << 26


def places_of(flags: Array, first_row: int = 0, first_column: int = 0) -> tuple[Array, Array]:
    """`np.nonzero` for a block of a boolean matrix that starts at this row and column, but several times as fast."""
    height, width = flags.shape
    columns = np.flatnonzero(flags)
    starts = width * np.arange(height + 1)
    counts = np.diff(np.searchsorted(columns, starts))
    columns -= np.repeat(starts[:-1] - first_column, counts)
    return np.repeat(np.arange(first_row, first_row + height), counts), columns


class BitRowAdjacency(Adjacency):
    """A graph whose products are sums of bit rows."""

    @abstractmethod
    def _rows(self, vertices: Vertices) -> Bits:
        """The adjacency rows of `vertices`."""

    @abstractmethod
    def _add_rows(self, weights: Array, out: Array) -> None:
        """Add `A @ weights` to `out`. The weights are int32 and not negative; both arrays are padded."""

    def _padded(self, dtype: type) -> Array:
        return np.zeros(64 * row_words(self.n), dtype)

    def _count_degrees(self) -> Array:
        return self._count_in(np.arange(self.n))

    def _neighbours(self, v: int) -> Vertices:
        return np.flatnonzero(unpack(self._rows(np.array([v]))[0], self.n))

    def _count_in(self, vertices: Vertices) -> Array:
        weights, out = self._padded(np.int32), self._padded(np.float32 if self.n < 1 << 24 else np.float64)
        weights[vertices] = 1
        self._add_rows(weights, out)
        return out[: self.n].astype(np.int64)

    def _rounded_matvec(self, weights: Array) -> Array:
        exact, steps, out = self._padded(np.float32), self._padded(np.int32), self._padded(np.float32)
        exact[: self.n] = weights
        step = product.rounded(exact, self.n, steps)
        self._add_rows(steps, out)
        return out[: self.n] * np.float32(step)

    def _matvec(self, weights: Array) -> Array:
        """Sum the weights in bands of one sign and like size, each as whole numbers of 24 significant bits."""
        total = np.zeros(self.n)
        for sign in (1, -1):
            fractions, exponents = np.frexp(sign * weights)
            waiting = np.flatnonzero(fractions > 0)
            while len(waiting):
                floor = int(exponents[waiting].max()) - 6
                near = exponents[waiting] >= floor
                band, waiting = waiting[near], waiting[~near]
                whole, out = self._padded(np.int32), self._padded(np.float64)
                whole[band] = np.rint(fractions[band] * 2**24).astype(np.int32) << (exponents[band] - floor)
                self._add_rows(whole, out)
                total += math.ldexp(sign, floor - 24) * out[: self.n]
        return total

    def unpacked(self) -> Iterator[tuple[slice, Array]]:
        """The adjacency matrix in strips of booleans, each with its rows. It looks at the clock before each."""
        height = max(1, _UNPACKED // max(self.n, 1))
        for first in range(0, self.n, height):
            check()
            stop = min(self.n, first + height)
            yield slice(first, stop), unpack(self._rows(np.arange(first, stop)), self.n)

    def edges(self) -> Iterator[tuple[Array, Array]]:
        for rows, flags in self.unpacked():
            flags[:, rows] = np.triu(flags[:, rows])
            yield places_of(flags[:, rows.start :], rows.start, rows.start)

    def peel(self) -> tuple[Vertices, Array]:
        bits = self.to_bits()
        degrees = np.full(self.n + 16, peeling.GONE, np.int32)
        degrees[: self.n] = self.degrees()
        order, left = np.empty((2, self.n), np.int64)
        steps = max(1, _PEELED // max(self.n, 1))
        for start in range(0, self.n, steps):
            check()
            peeling.peel_bits(bits, degrees, start, min(self.n, start + steps), order, left)
        return order, left
