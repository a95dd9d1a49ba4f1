"""From a matrix of any values to `Scores`, in which rows of different level and scale, and heavy tails, are gone."""

import math

import numpy as np

from hiddenclique.blocks.evenness import overall_scores, ranks_columns, sample, standard_means, uneven
from hiddenclique.blocks.scores import Scores, strips
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.pool import spread
from hiddenclique.theory.ranks import normal_scores

#: The bytes that a search keeps for each cell.
BYTES_PER_CELL = 9
#: Normal scores are kept as 16-bit multiples of this.
_STEP = np.float32(1 / 4096)
#: The cells that one thread ranks at once, and the work for each, in nanoseconds.
_CELLS, _WORK = 1 << 17, 25
#: This share of the values at each end is clipped before a row's level is taken.
_TAIL = 0.02
#: Where cells are missing, centring the columns moves the rows. This many rounds of both settle that.
_MOST_ROUNDS = 30
#: What is left after centring the columns is scaled back up, but by no more than this, as it may be only misfit.
_MOST_SCALE = 3.0


class Ranking:
    """The normal scores within each row of `matrix`, which is the caller's own or, if `transposed`, its transpose."""

    def __init__(self, matrix: Array, symmetric: bool, block_shape: tuple[int, int] | None) -> None:
        overall = overall_scores(matrix)
        self.transposed = not symmetric and ranks_columns(overall, matrix.shape)
        self.matrix, self.symmetric = matrix.T if self.transposed else matrix, symmetric
        self.block_shape = (block_shape[1], block_shape[0]) if block_shape and self.transposed else block_shape
        #: Whether to centre the columns even if most of them are alike in level.
        self.levelled = False
        shape = self.matrix.shape
        self._ranks, self._values = np.empty(shape, np.int16), np.empty(shape, np.float32)
        self._observed, self._means = np.ones(shape, np.bool_), np.zeros(shape[0])
        known = (known := sample(matrix))[known == known]
        self._limits = np.quantile(known, [_TAIL, 1 - _TAIL]) if len(known) else np.zeros(2)
        self._rows_alike = not uneven(standard_means(overall.T if self.transposed else overall))
        if symmetric:
            np.fill_diagonal(self._observed, False)
        self._rank(np.arange(shape[0]))

    def set_aside(self, rows: Vertices, columns: Vertices) -> None:
        """Treat the cells of a block as missing from now on, so that they are no evidence for another."""
        self._observed[np.ix_(rows, columns)] = False
        self._rank(rows)

    def observed_values(self, rows: Vertices, columns: Vertices) -> Array:
        """Some of the matrix's own values, with NaN for those that are missing or set aside."""
        cells = np.ix_(rows, columns)
        return np.where(self._observed[cells], self.matrix[cells], np.float64(np.nan))

    def _rank(self, rows: Vertices) -> None:
        pieces = [rows[own] for own in strips((len(rows), self.matrix.shape[1]), _CELLS)]

        def rank(piece: int) -> None:
            own = pieces[piece]
            values = np.where(self._observed[own], self.matrix[own], np.float64(np.nan))
            self._observed[own] = seen = values == values
            self._ranks[own] = np.rint(np.where(seen, normal_scores(values), 0) / _STEP)
            clipped = np.clip(values, *self._limits, out=values)
            self._means[own] = clipped.sum(axis=1, where=seen) / np.maximum(1, np.count_nonzero(seen, axis=1))

        spread(rank, len(pieces), _WORK * len(rows) * self.matrix.shape[1])

    def scores(self) -> Scores:
        """The scores as they stand. They share their memory with those of the call before."""
        values, observed = self._values, None if self._observed.all() else self._observed
        np.multiply(self._ranks, _STEP, out=values)
        counts, sums, squares = _moments(values, observed)
        typical = max(float(squares.sum() / counts.sum()), 1e-12)
        if centred := self.levelled or uneven(sums / np.sqrt(counts * typical)):
            _centre(values, observed)
            values *= min(_MOST_SCALE, math.sqrt(typical * counts.sum() / max(_moments(values, observed)[2].sum(), 1)))
            _shrink(values.T, *_moments(values.T, None if observed is None else observed.T))
            counts, sums, squares = _moments(values, observed)
        _shrink(values, counts, sums, squares)
        for own in strips(values.shape) if self.symmetric else ():
            values[own, own.start :] = (values[own, own.start :] + values[own.start :, own].T) / 2
            values[own.start :, own] = values[own, own.start :].T
        levels = normal_scores(self._means) if self._rows_alike and not self.symmetric else None
        return Scores(values, observed, self.symmetric, self.block_shape, levels=levels, centred=centred)


def _moments(values: Array, observed: Array | None) -> tuple[Array, Array, Array]:
    """For each column: its observed cells, but at least 1; their sum; and the sum of their squares."""
    counts, sums, squares = np.zeros((3, values.shape[1]))
    for own in strips(values.shape):
        counts += len(values[own]) if observed is None else observed[own].sum(axis=0, dtype=np.int32)
        sums += values[own].sum(axis=0)
        squares += np.einsum("ij,ij->j", values[own], values[own])
    return np.maximum(counts, 1), sums, squares


def _shrink(values: Array, counts: Array, sums: Array, squares: Array) -> None:
    """Scale down each column whose variance is over 1 by more than chance usually puts it."""
    excess = np.sqrt(np.maximum(squares / counts - (sums / counts) ** 2, 0)) / (1 + 1 / np.sqrt(counts))
    wide = np.flatnonzero(excess > 1)
    for own in strips(values.shape) if len(wide) else ():
        values[own, wide] /= excess[wide].astype(np.float32)


def _centre(values: Array, observed: Array | None) -> None:
    """Take a level from each column and from each row, so that all of them add up to 0."""
    for _ in range(_MOST_ROUNDS):
        counts, sums, _ = _moments(values, observed)
        if (sums**2 / counts).max() < 0.01:
            return
        for own in strips(values.shape):
            strip, seen = values[own], np.True_ if observed is None else observed[own]
            strip -= (sums / counts).astype(np.float32) * seen
            lengths = values.shape[1] if observed is None else np.maximum(1, seen.sum(axis=1, keepdims=True))
            strip -= (strip.sum(axis=1, keepdims=True) / lengths).astype(np.float32) * seen
