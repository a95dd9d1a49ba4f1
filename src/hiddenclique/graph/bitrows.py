"""What all storages share that can give their rows as bits, and sum them with whole weights."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.graph import peeling_kernel, product_kernel
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.native.bits import row_words, unpack

#: The work of unpacking one entry of the matrix and of listing it if it is an edge.
_UNPACKING_WORK = 5
#: The entries that are unpacked between two looks at the clock.
_UNPACKED_AT_ONCE = SLICE_WORK // _UNPACKING_WORK
#: The work of lowering one vertex's degree in one step of peeling.
_PEELING_WORK = 0.3
#: The significant bits of a float32.
_FLOAT32_BITS = 24
#: The binary exponents of weights that are summed together differ by at most this, so that the weights fit in int32.
_BAND_WIDTH = 6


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
        """A vector of zeros with an entry for each bit of a row."""
        return np.zeros(64 * row_words(self.n), dtype)

    def _count_degrees(self) -> Array:
        return self._count_in(np.arange(self.n))

    def _neighbours(self, v: int) -> Vertices:
        row = self._rows(np.array([v]))[0]
        return np.flatnonzero(unpack(row, self.n))

    def _count_in(self, vertices: Vertices) -> Array:
        weights = self._padded(np.int32)
        weights[vertices] = 1
        float32_is_exact = self.n < 1 << _FLOAT32_BITS
        out = self._padded(np.float32 if float32_is_exact else np.float64)
        self._add_rows(weights, out)
        return out[: self.n].astype(np.int64)

    def _rounded_matvec(self, weights: Array) -> Array:
        exact = self._padded(np.float32)
        exact[: self.n] = weights
        steps = self._padded(np.int32)
        step = product_kernel.rounded(exact, self.n, steps)
        out = self._padded(np.float32)
        self._add_rows(steps, out)
        return out[: self.n] * np.float32(step)

    def _matvec(self, weights: Array) -> Array:
        """Sum the weights in bands of one sign and like size, each as whole numbers with the precision of float32."""
        total = np.zeros(self.n)
        for sign in (1, -1):
            fractions, exponents = np.frexp(sign * weights)
            waiting = np.flatnonzero(fractions > 0)
            while len(waiting):
                floor = int(exponents[waiting].max()) - _BAND_WIDTH
                in_band = exponents[waiting] >= floor
                band = waiting[in_band]
                waiting = waiting[~in_band]
                mantissas = np.rint(fractions[band] * 2**_FLOAT32_BITS).astype(np.int32)
                whole = self._padded(np.int32)
                whole[band] = mantissas << (exponents[band] - floor)
                sums = self._padded(np.float64)
                self._add_rows(whole, sums)
                total += math.ldexp(sign, floor - _FLOAT32_BITS) * sums[: self.n]
        return total

    def strips(self) -> Iterator[tuple[slice, Bits]]:
        """The adjacency matrix in strips, each with its rows. It looks at the clock before each."""
        height = max(1, _UNPACKED_AT_ONCE // max(self.n, 1))
        for first in range(0, self.n, height):
            check()
            stop = min(self.n, first + height)
            yield slice(first, stop), self._rows(np.arange(first, stop))

    def edges(self) -> Iterator[tuple[Array, Array]]:
        for rows, bits in self.strips():
            flags = unpack(bits, self.n)
            flags[:, rows] = np.triu(flags[:, rows])
            yield places_of(flags[:, rows.start :], rows.start, rows.start)

    def peel(self) -> tuple[Vertices, Array]:
        bits = self.to_bits()
        degrees = np.full(self.n + 16, peeling_kernel.GONE, np.int32)
        degrees[: self.n] = self.degrees()
        order = np.empty(self.n, np.int64)
        left = np.empty(self.n, np.int64)
        steps = max(1, int(SLICE_WORK / (_PEELING_WORK * max(self.n, 1))))
        for start in range(0, self.n, steps):
            check()
            peeling_kernel.peel_bits(bits, degrees, start, min(self.n, start + steps), order, left)
        return order, left
