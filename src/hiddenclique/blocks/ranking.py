"""From a matrix of any values to `Scores`, in which rows of different level and scale, and heavy tails, are gone."""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.blocks.arrays import known, strips
from hiddenclique.blocks.evenness import overall_scores, ranks_columns, rows_differ_in_level, sample, uneven
from hiddenclique.blocks.scores import Scores
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.pool import spread
from hiddenclique.theory.ranks import normal_scores

#: The bytes that a search keeps for each cell.
BYTES_PER_CELL = 9
#: Normal scores are kept as 16-bit multiples of this.
_STEP = np.float32(1 / 4096)
#: The cells that one thread ranks at once.
_RANKED_CELLS = 1 << 17
#: The work of ranking one cell, in nanoseconds.
_CELL_WORK = 25
#: This share of the values at each end is clipped before a row's level is taken.
_TAIL = 0.02
#: Where cells are missing, centring the columns moves the rows. This many rounds of both settle that.
_MOST_ROUNDS = 30
#: Centring is done when the square of each column's sum is under this share of the variance that noise gives it.
_CENTRED = 0.01
#: What is left after centring the columns is scaled back up, but by no more than this, as it may be only misfit.
_MOST_SCALE = 3.0


class Ranking:
    """The normal scores within each row of `matrix`, which is the caller's own or, if `transposed`, its transpose."""

    def __init__(self, matrix: Array, symmetric: bool, block_shape: tuple[int, int] | None) -> None:
        self._limits = _clipping_limits(matrix)
        overall = overall_scores(matrix)
        self.transposed = not symmetric and ranks_columns(overall, matrix.shape)
        if self.transposed:
            matrix = matrix.T
            overall = overall.T
            if block_shape:
                block_shape = (block_shape[1], block_shape[0])
        self.matrix = matrix
        self.symmetric = symmetric
        self.block_shape = block_shape
        #: Whether to centre the columns even if most of them are alike in level.
        self.levelled = False

        self._rows_alike = not rows_differ_in_level(overall)
        self._ranks = np.empty(matrix.shape, np.int16)
        self._values = np.empty(matrix.shape, np.float32)
        self._row_means = np.zeros(len(matrix))
        self._observed = np.ones(matrix.shape, np.bool_)
        if symmetric:
            np.fill_diagonal(self._observed, False)
        self._rank(np.arange(len(matrix)))

    def set_aside(self, rows: Vertices, columns: Vertices) -> None:
        """Treat the cells of a block as missing from now on, so that they are no evidence for another."""
        self._observed[np.ix_(rows, columns)] = False
        self._rank(rows)

    def observed_values(self, rows: Vertices, columns: Vertices) -> Array:
        """Some of the matrix's own values, with NaN for those that are missing or set aside."""
        cells = np.ix_(rows, columns)
        return np.where(self._observed[cells], self.matrix[cells], np.float64(np.nan))

    def scores(self) -> Scores:
        """The scores as they stand. They share their memory with those of the call before."""
        values = np.multiply(self._ranks, _STEP, out=self._values)
        observed = None if self._observed.all() else self._observed
        columns = _column_moments(values, observed)
        mean_square = max(float(columns.squares.sum() / columns.counts.sum()), 1e-12)
        centred = self.levelled or uneven(columns.sums / np.sqrt(columns.counts * mean_square))
        if centred:
            _centre(values, observed)
            _scale_back(values, observed, mean_square * columns.counts.sum())
            columns = _column_moments(values, observed)
        _shrink_columns(values, columns)

        levels = None
        if self.symmetric:
            _symmetrise(values)
        elif self._rows_alike:
            levels = normal_scores(self._row_means)
        return Scores(values, observed, self.symmetric, self.block_shape, levels=levels, centred=centred)

    def _rank(self, rows: Vertices) -> None:
        width = self.matrix.shape[1]
        pieces = [rows[strip] for strip in strips((len(rows), width), _RANKED_CELLS)]
        spread(lambda i: self._rank_piece(pieces[i]), len(pieces), _CELL_WORK * len(rows) * width)

    def _rank_piece(self, rows: Vertices) -> None:
        values = np.where(self._observed[rows], self.matrix[rows], np.float64(np.nan))
        seen = ~np.isnan(values)
        self._observed[rows] = seen
        self._ranks[rows] = np.rint(np.where(seen, normal_scores(values), 0) / _STEP)
        clipped = np.clip(values, *self._limits, out=values)
        self._row_means[rows] = clipped.sum(axis=1, where=seen) / np.maximum(1, np.count_nonzero(seen, axis=1))


def _clipping_limits(matrix: Array) -> Array:
    """The least and the greatest value that count in a row's level."""
    values = known(sample(matrix))
    if not len(values):
        return np.zeros(2)
    return np.quantile(values, [_TAIL, 1 - _TAIL])


class _Moments(NamedTuple):
    """For each column: its observed cells, but at least 1; their sum; and the sum of their squares."""

    counts: Array
    sums: Array
    squares: Array


def _column_moments(values: Array, observed: Array | None) -> _Moments:
    counts = np.zeros(values.shape[1])
    sums = np.zeros_like(counts)
    squares = np.zeros_like(counts)
    for strip in strips(values.shape):
        part = values[strip]
        counts += len(part) if observed is None else observed[strip].sum(axis=0, dtype=np.int32)
        sums += part.sum(axis=0)
        squares += np.einsum("ij,ij->j", part, part)
    return _Moments(np.maximum(counts, 1), sums, squares)


def _shrink_columns(values: Array, moments: _Moments) -> None:
    """Scale down each column whose variance is over 1 by more than chance usually puts it."""
    counts, sums, squares = moments
    deviations = np.sqrt(np.maximum(squares / counts - (sums / counts) ** 2, 0))
    excess = deviations / (1 + 1 / np.sqrt(counts))
    wide = np.flatnonzero(excess > 1)
    if not len(wide):
        return
    for strip in strips(values.shape):
        values[strip, wide] /= excess[wide].astype(np.float32)


def _centre(values: Array, observed: Array | None) -> None:
    """Take a level from each column and from each row, so that all of them add up to 0."""
    for _ in range(_MOST_ROUNDS):
        counts, sums, _ = _column_moments(values, observed)
        if (sums**2 / counts).max() < _CENTRED:
            return
        column_means = (sums / counts).astype(np.float32)
        for strip in strips(values.shape):
            part = values[strip]
            if observed is None:
                part -= column_means
                part -= part.sum(axis=1, keepdims=True) / values.shape[1]
            else:
                seen = observed[strip]
                part -= np.where(seen, column_means, 0)
                row_means = part.sum(axis=1, keepdims=True) / np.maximum(1, seen.sum(axis=1, keepdims=True))
                part -= np.where(seen, row_means.astype(np.float32), 0)


def _scale_back(values: Array, observed: Array | None, squares_before: float) -> None:
    """Restore the sum of squares that centring has lowered, and then shrink the rows that this makes too wide."""
    squares = _column_moments(values, observed).squares.sum()
    values *= min(_MOST_SCALE, math.sqrt(squares_before / max(squares, 1)))
    rows = _column_moments(values.T, None if observed is None else observed.T)
    _shrink_columns(values.T, rows)


def _symmetrise(values: Array) -> None:
    """Replace each cell and its mirror image by their mean."""
    for strip in strips(values.shape):
        onward = slice(strip.start, None)
        values[strip, onward] = (values[strip, onward] + values[onward, strip].T) / 2
        values[onward, strip] = values[strip, onward].T
