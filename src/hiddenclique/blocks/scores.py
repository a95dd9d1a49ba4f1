"""A matrix of scores as the search sees it: its products with many vectors at once, and the surprise of a block."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.theory.significance import SIGNIFICANT

#: The cells that are handled at once, which bounds the scratch memory and the time between two looks at the clock.
_CELLS = 1 << 20


def strips(shape: tuple[int, ...], cells: int = _CELLS) -> Iterator[slice]:
    """The rows of a matrix, a few at a time. The cuts depend only on its shape, and so does the rounding of a sum."""
    height = max(1, cells // max(1, shape[1]))
    for start in range(0, shape[0], height):
        current().check()
        yield slice(start, start + height)


class Found(NamedTuple):
    """A block with its sign, which is 1 if it is raised. Its surprise is -ln of the bound on its p-value."""

    rows: Vertices
    columns: Vertices
    sign: int
    surprise: float

    @property
    def significant(self) -> bool:
        """Whether noise would hardly hold such a block."""
        return self.surprise > -SIGNIFICANT * math.log(10)


@dataclass(frozen=True)
class Scores:
    """Values that are about standard normal where there is no block. A missing one is 0, and is not `observed`."""

    values: Array
    observed: Array | None
    #: Whether a block has one set for its rows and its columns.
    symmetric: bool = False
    #: The shape that every block must have.
    block_shape: tuple[int, int] | None = None
    #: Whether each row adds up to 0, as ranks do.
    ranked: bool = True
    #: For each row, a normal score of its level before it was ranked. Only the search uses it, and no p-value does.
    levels: Array | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of columns."""
        return self.values.shape

    @cached_property
    def deviation(self) -> float:
        """The root of the mean square, which ties and missing values bring below 1."""
        squares = sum(float(np.vdot(self.values[own], self.values[own])) for own in strips(self.shape))
        return max(1e-6, math.sqrt(squares / self.values.size))

    def sums(self, side: int, weights: Array) -> Array:
        """For each row of `weights`, which weighs the lines of the other side, the sum along each line of `side`."""
        return _product(self.values, side, weights)

    def counts(self, side: int, members: Array) -> Array:
        """For each row of `members`, which marks lines of the other side, each line's observed cells among them."""
        if self.observed is None:
            return np.broadcast_to(members.sum(axis=1, keepdims=True), (len(members), self.shape[side]))
        return _product(self.observed, side, members)

    @cached_property
    def prices(self) -> list[Array]:
        """For each side and each k, what a p-value pays for the choice of k lines, and for that of k itself."""
        from scipy.special import gammaln

        prices = []
        for n in self.shape:
            k = np.arange(n + 1.0)
            of_size = 0 if self.block_shape else np.log(np.maximum(1, k * (k + 1)))
            prices.append(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1) + of_size)
        return prices

    def variance(self, cells: Array, length: Array | int) -> Array:
        """The variance of a sum of so many cells, from a row that has `length` of them."""
        return np.asarray(cells * (length - cells) / np.maximum(length - 1, 1) if self.ranked else cells)

    def judged(self, rows: Vertices, columns: Vertices) -> Found:
        """A block with its exact surprise: S²/2V for a sum S of variance V, less the price of the search."""
        total = variance = 0.0
        for own in strips((len(rows), self.shape[1])):
            total += float(self.values[rows[own]][:, columns].sum(dtype=np.float64))
            if self.observed is not None:
                seen = self.observed[rows[own]]
                variance += float(self.variance(seen[:, columns].sum(axis=1), seen.sum(axis=1)).sum())
        if self.observed is None:
            variance = len(rows) * float(self.variance(np.array(len(columns)), self.shape[1]))
        surprise = total**2 / (2 * max(variance, 1)) - self.prices[0][len(rows)] - self.prices[1][len(columns)]
        # A symmetric block holds each cell twice, and its set is chosen once. Either sign could have been chosen.
        return Found(rows, columns, 1 if total > 0 else -1, float(surprise) / (1 + self.symmetric) - math.log(2))


def _product(matrix: Array, side: int, weights: Array) -> Array:
    weights, out = weights.astype(np.float32, copy=False), np.zeros((len(weights), matrix.shape[side]), np.float32)
    for own in strips(matrix.shape):
        strip = matrix[own].astype(np.float32, copy=False)
        if side == 0:
            out[:, own] = weights @ strip.T
        else:
            out += weights[:, own] @ strip
    return out
