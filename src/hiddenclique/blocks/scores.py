"""A matrix of scores as the search sees it: its products with many vectors at once, and the surprise of a block."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hiddenclique.blocks.arrays import STRIP_CELLS, strips
from hiddenclique.blocks.scores_kernel import MISSING, fill_prices, log_choices, sum_rows
from hiddenclique.blocks.short_rows import ShortRows
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.theory.significance import SIGNIFICANT

#: A block is raised or lowered.
SIGNS = (1, -1)
#: What a p-value pays because either sign could have been chosen.
SIGN_PRICE = math.log(2)
#: Cleaning adds up values that are rounded to this many steps in a standard deviation, so that each fits in a byte.
_PER_UNIT = 28
#: A strip that is copied into its transpose is this small, so that it stays in the cache.
_TRANSPOSED_CELLS = STRIP_CELLS // 8
#: `sum_rows` skips most rows, so one call may range over this many cells.
_SUMMED_CELLS = 64 * STRIP_CELLS
#: Rows are far fewer than columns if there are this many columns for each.
_FAR_FEWER = 4
#: Centring the columns is taken to leave at least this share of a block's variance, however many rows it has.
_LEAST_LEFT = 0.1
#: The sharper bound is worth its time for blocks whose rows have up to this many cells.
_FEW_CELLS = 50_000
#: The values of θ that the sharper bound tries. It holds for each, so the best is taken.
_SLOPES = (3, 6, 12, 50)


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


def most_surprising(blocks: Iterable[Found]) -> Found:
    """The first of the blocks with the greatest surprise."""
    return max(blocks, key=lambda block: block.surprise)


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
    #: The values behind the ranks, if the rows are short.
    short_rows: ShortRows | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and of columns."""
        return self.values.shape

    @property
    def samples(self) -> int:
        """The side whose lines are taken to be the samples: the columns, unless the rows are far fewer."""
        return 0 if _FAR_FEWER * self.shape[0] < self.shape[1] else 1

    def sharpness(self, block: Found) -> float:
        """A block's surprise for each of its samples. By surprise alone, two classes together would outrank each."""
        samples = block.rows if self.samples == 0 else block.columns
        return block.surprise / len(samples)

    @cached_property
    def deviation(self) -> float:
        """The root of the mean square, which ties and missing values bring below 1. It is never 0."""
        squares = sum(float(np.vdot(self.values[strip], self.values[strip])) for strip in strips(self.shape))
        return max(1e-6, math.sqrt(squares / self.values.size))

    def times(self, side: int, weights: Array) -> Array:
        """For each row of `weights`, which weighs the lines of the other side, the sum along each line of `side`."""
        sums = np.zeros((len(weights), self.shape[side]), np.float32)
        for strip in strips(self.shape):
            if side == 0:
                sums[:, strip] = weights @ self.values[strip].T
            else:
                sums += weights[:, strip] @ self.values[strip]
        return sums

    @cached_property
    def _coarse(self) -> tuple[Array, Array]:
        """The values rounded to bytes: first column by column, and then row by row."""
        by_columns = np.empty(self.shape[::-1], np.int8)
        by_rows = np.empty(self.shape, np.int8)
        for strip in strips(self.shape, _TRANSPOSED_CELLS):
            by_rows[strip] = np.rint(np.clip(self.values[strip] * _PER_UNIT, -127, 127))
            if self.observed is not None:
                by_rows[strip][~self.observed[strip]] = MISSING
            by_columns[:, strip] = by_rows[strip].T
        return by_columns, by_rows

    def sums(self, side: int, members: Array) -> tuple[Array, Array]:
        """For each mask in `members` of the other side's lines: each line's rough sum there, and its count of cells."""
        sums = np.zeros((len(members), self.shape[side]), np.int32)
        counts = np.zeros_like(sums)
        for masks in strips((len(members), self.values.size), _SUMMED_CELLS):
            sum_rows(self._coarse[side], members[masks], sums[masks], counts[masks])
        return sums.astype(np.float32) / _PER_UNIT, counts

    @cached_property
    def prices(self) -> list[Array]:
        """For each side and each k, what a p-value pays for the choice of k lines, and for that of k itself."""
        tables = [np.empty(n + 1) for n in self.shape]
        for table in tables:
            fill_prices(table, self.block_shape is None)
        return tables

    def price(self, height: int, width: int) -> float:
        """What a p-value pays for the choice of so many rows and columns."""
        return float(self.prices[0][height] + self.prices[1][width])

    def variance(self, cells: Array, lengths: Array | None = None) -> Array:
        """The variance of a sum of so many cells of a row, which has `lengths` cells if some are missing."""
        if not self.ranked:
            return cells
        length = self.shape[1] if lengths is None else lengths
        return np.asarray(cells * (length - cells) / np.maximum(length - 1, 1))

    def judged(self, rows: Vertices, columns: Vertices) -> Found:
        """A block with its exact surprise: S²/2V for a sum S of variance V, less the price of the search."""
        total = self._block_sum(rows, columns)
        variance = self._block_variance(rows, columns)
        sign = 1 if total > 0 else -1
        evidence = total**2 / (2 * max(variance, 1))
        price = self.price(len(rows), len(columns))
        if self.short_rows:
            price -= self._saving(self.short_rows, rows, len(columns), sign)

        within_reach = evidence > price / 2
        small = self.short_rows is not None or len(rows) * self.shape[1] <= _FEW_CELLS
        rows_stand_out = total**2 > variance * len(rows)
        if self.ranked and within_reach and small and rows_stand_out:
            evidence = max(evidence, self._evidence_of_extremes(rows, columns, sign))

        surprise = evidence - price
        if self.symmetric:
            # A symmetric block holds each cell twice, and its set is chosen once.
            surprise /= 2
        return Found(rows, columns, sign, surprise - SIGN_PRICE)

    def _saving(self, short_rows: ShortRows, rows: Vertices, width: int, sign: int) -> float:
        """How much less some rows cost by their places than as any rows. Having the two prices costs a factor of 2."""
        as_any_rows = log_choices(np.array([self.shape[0]]), np.array([len(rows)]))
        return max(0.0, as_any_rows - short_rows.price(rows, width, sign)) - math.log(2)

    def _block_sum(self, rows: Vertices, columns: Vertices) -> float:
        total = 0.0
        for strip in strips((len(rows), self.shape[1])):
            total += float(self.values[rows[strip]][:, columns].sum(dtype=np.float64))
        return total

    def _block_variance(self, rows: Vertices, columns: Vertices) -> float:
        """The variance that the block's sum would have in noise."""
        if self.observed is None:
            variance = len(rows) * float(self.variance(np.array(len(columns))))
            # Centring hides a block that has most of the rows. A free search finds the other rows in its place.
            if self.centred and self.block_shape:
                variance *= max(_LEAST_LEFT, (self.shape[0] - len(rows)) / (self.shape[0] - 1))
            return variance
        variance = 0.0
        for strip in strips((len(rows), self.shape[1])):
            seen = self.observed[rows[strip]]
            variance += float(self.variance(seen[:, columns].sum(axis=1), seen.sum(axis=1)).sum())
        return variance

    def _evidence_of_extremes(self, rows: Vertices, columns: Vertices, sign: int) -> float:
        """Another bound on -ln of the chance of so large a sum. It is sharper if each row's highest are in the block.

        For b cells drawn from a row x of c, and any θ and t, E exp(θS) ≤ exp(θbt) Π (1 + exp θ(xⱼ - t)) / C(c, b). As
        θ grows, with t just under the b-th highest cell, this gives the exact chance 1/C(c, b) of drawing the highest.
        """
        width = self.shape[1]
        seen = np.ones((len(rows), width), np.bool_) if self.observed is None else self.observed[rows]
        lengths = seen.sum(axis=1)
        drawn = seen[:, columns].sum(axis=1)
        # A row that is wholly inside the block, or wholly outside, is no evidence.
        kept = (drawn > 0) & (drawn < lengths)
        values = np.where(seen, sign * self.values[rows], -np.inf)[kept]

        # Each row's t lies midway between its b-th highest cell and the next.
        around_cut = width - drawn[kept, None] - [0, 1]
        cuts = np.take_along_axis(np.sort(values), around_cut, axis=1).mean(axis=1)
        values = values - cuts[:, None]
        total = float(values[:, columns].sum(where=seen[kept][:, columns]))
        exponent = max(slope * total - float(np.logaddexp(0, slope * values).sum()) for slope in _SLOPES)
        return log_choices(lengths[kept], drawn[kept]) + exponent
