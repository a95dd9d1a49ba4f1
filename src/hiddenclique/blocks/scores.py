"""A matrix of scores as the search sees it: its products with many vectors at once, and the surprise of a block."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hiddenclique.blocks.scores_kernel import MISSING, sum_rows
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.theory.significance import SIGNIFICANT

#: The cells that are handled at once, which bounds the scratch memory and the time between two looks at the clock.
_CELLS = 1 << 20
#: Cleaning adds up values that are rounded to this many steps in a standard deviation, so that each fits in a byte.
_PER_UNIT = 28
#: Rows are far fewer than columns if there are this many columns for each.
_FAR_FEWER = 4
#: The sharper bound is worth its time for blocks whose rows have up to this many cells. It tries these values of θ.
_FEW_CELLS, _SLOPES = 50_000, (3, 6, 12, 50)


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
    #: Whether each column adds up to about 0 as well.
    centred: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of columns."""
        return self.values.shape

    @property
    def samples(self) -> int:
        """The side whose lines are taken to be the samples: the columns, unless the rows are far fewer."""
        return int(_FAR_FEWER * self.shape[0] >= self.shape[1])

    def sharpness(self, block: Found) -> float:
        """A block's surprise for each of its samples. By surprise alone, two classes together would outrank each."""
        return block.surprise / len((block.rows, block.columns)[self.samples])

    @cached_property
    def deviation(self) -> float:
        """The root of the mean square, which ties and missing values bring below 1."""
        squares = sum(float(np.vdot(self.values[own], self.values[own])) for own in strips(self.shape))
        return max(1e-6, math.sqrt(squares / self.values.size))

    def times(self, side: int, weights: Array) -> Array:
        """For each row of `weights`, which weighs the lines of the other side, the sum along each line of `side`."""
        out = np.zeros((len(weights), self.shape[side]), np.float32)
        for own in strips(self.shape):
            if side == 0:
                out[:, own] = weights @ self.values[own].T
            else:
                out += weights[:, own] @ self.values[own]
        return out

    @cached_property
    def _coarse(self) -> tuple[Array, Array]:
        """The values rounded to bytes: first column by column, and then row by row."""
        by_columns, by_rows = np.empty(self.shape[::-1], np.int8), np.empty(self.shape, np.int8)
        for own in strips(self.shape, _CELLS // 8):
            by_rows[own] = np.rint(np.clip(self.values[own] * _PER_UNIT, -127, 127))
            if self.observed is not None:
                by_rows[own][~self.observed[own]] = MISSING
            by_columns[:, own] = by_rows[own].T
        return by_columns, by_rows

    def sums(self, side: int, members: Array) -> tuple[Array, Array]:
        """For each mask in `members` of the other side's lines: each line's rough sum there, and its count of cells."""
        sums, counts = np.zeros((2, len(members), self.shape[side]), np.int32)
        for own in strips((len(members), self.values.size), 64 * _CELLS):
            sum_rows(self._coarse[side], members[own], sums[own], counts[own])
        return sums.astype(np.float32) / _PER_UNIT, counts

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

    def variance(self, cells: Array, lengths: Array | None = None) -> Array:
        """The variance of a sum of so many cells of a row, which has `lengths` cells if some are missing."""
        length = self.shape[1] if lengths is None else lengths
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
            variance = len(rows) * float(self.variance(np.array(len(columns))))
            # Centring hides a block that has most of the rows. A free search finds the other rows in its place.
            if self.centred and self.block_shape:
                variance *= max(0.1, (self.shape[0] - len(rows)) / (self.shape[0] - 1))
        sign, evidence = 1 if total > 0 else -1, total**2 / (2 * max(variance, 1))
        price = float(self.prices[0][len(rows)] + self.prices[1][len(columns)])
        if (
            self.ranked
            and evidence > price / 2
            and len(rows) * self.shape[1] <= _FEW_CELLS
            and total**2 > variance * len(rows)
        ):
            evidence = max(evidence, self._evidence_of_extremes(rows, columns, sign))
        # A symmetric block holds each cell twice, and its set is chosen once. Either sign could have been chosen.
        return Found(rows, columns, sign, (evidence - price) / (1 + self.symmetric) - math.log(2))

    def _evidence_of_extremes(self, rows: Vertices, columns: Vertices, sign: int) -> float:
        """Another bound on -ln of the chance of so large a sum. It is sharper if each row's highest are in the block.

        For b cells drawn from a row x of c, and any θ and t, E exp(θS) ≤ exp(θbt) Π (1 + exp θ(xⱼ - t)) / C(c, b). As
        θ grows, with t just under the b-th highest cell, this gives the exact chance 1/C(c, b) of drawing the highest.
        """
        from scipy.special import gammaln

        seen = np.ones((len(rows), self.shape[1]), np.bool_) if self.observed is None else self.observed[rows]
        lengths, drawn = seen.sum(axis=1), seen[:, columns].sum(axis=1)
        # A row that is wholly inside the block, or wholly outside, is no evidence.
        kept = (drawn > 0) & (drawn < lengths)
        values, lengths, drawn = np.where(seen, sign * self.values[rows], -np.inf)[kept], lengths[kept], drawn[kept]
        cuts = np.take_along_axis(np.sort(values), self.shape[1] - drawn[:, None] - [0, 1], axis=1).mean(axis=1)
        values = values - cuts[:, None]
        choices = float((gammaln(lengths + 1) - gammaln(drawn + 1) - gammaln(lengths - drawn + 1)).sum())
        total = float(values[:, columns].sum(where=seen[kept][:, columns]))
        return choices + max(slope * total - float(np.logaddexp(0, slope * values).sum()) for slope in _SLOPES)
