"""From a matrix of any values to `Scores`: fit the columns, rank within the rows, and remove what the fit left."""

import math
from functools import partial

import numpy as np

from hiddenclique.blocks.arrays import row_deviations, row_means, strips, thinned
from hiddenclique.blocks.evenness import SHORT, Differing, differing_columns, differing_sides, ranks_columns
from hiddenclique.blocks.fitting import Fit, best_fit, unfitted
from hiddenclique.blocks.scores import Scores
from hiddenclique.blocks.short_rows import ShortRows
from hiddenclique.blocks.trends import remove_trends, shrink_columns, trend_shapes, trends, widespread
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.seeds import resolve_seed, stream
from hiddenclique.native.pool import spread
from hiddenclique.theory.ranks import normal_scores

#: The bytes that a search keeps for each cell.
_CELL_BYTES = 9
#: The same if the rows are short, so that their values are kept and sorted too.
_SHORT_CELL_BYTES = 72
#: The same if the matrix is symmetric, so that its leads and a copy of the lines that are left are kept too.
_SYMMETRIC_CELL_BYTES = 25
#: Normal scores are kept as 16-bit multiples of this.
_STEP = np.float32(1 / 4096)
#: The cells that one thread ranks at once.
_RANKED_CELLS = 1 << 17
#: The work of ranking one cell, in nanoseconds.
_CELL_WORK = 25
#: The columns are fitted to at most so many rows, or to as many as are ranked at once if those are more.
_FITTED_ROWS = 500
#: What centring leaves of a symmetric matrix is scaled back up, but by no more than this, as it may be only misfit.
_MOST_SCALE = 3.0


def bytes_needed(shape: tuple[int, ...], symmetric: bool) -> int:
    """The memory that the search of a matrix needs, besides the matrix."""
    if symmetric:
        return math.prod(shape) * _SYMMETRIC_CELL_BYTES
    return math.prod(shape) * (_SHORT_CELL_BYTES if min(shape) < SHORT else _CELL_BYTES)


class Ranking:
    """The normal scores within each row of `matrix`, which is the caller's own or, if `transposed`, its transpose."""

    def __init__(self, matrix: Array, symmetric: bool, block_shape: tuple[int, int] | None) -> None:
        rows, columns = differing_sides(matrix)
        self.transposed = not symmetric and ranks_columns(matrix.shape, rows, columns)
        if self.transposed:
            matrix = matrix.T
            rows = columns
            if block_shape:
                block_shape = (block_shape[1], block_shape[0])
        self.matrix = matrix
        self.symmetric = symmetric
        self.block_shape = block_shape
        #: Whether the columns are known to differ in level, even if most of them are alike.
        self.levelled = symmetric and rows >= Differing.SOME

        self._differing_rows = rows
        self._short = not symmetric and matrix.shape[1] < SHORT
        self._seed = resolve_seed(current().rng("ties"))
        self._ranks = np.empty(matrix.shape, np.int16)
        self._values = np.empty(matrix.shape, np.float32)
        self._residuals = np.empty(matrix.shape if self._short else 0)
        self._row_levels = np.zeros(len(matrix))
        self._row_scales = np.zeros(len(matrix))
        self._observed = np.ones(matrix.shape, np.bool_)
        if symmetric:
            np.fill_diagonal(self._observed, False)
        self._fit = self._best_fit()
        self._rank_all()

    def level_columns(self) -> None:
        """Take the columns to differ in level from now on."""
        self.levelled = True
        self._refit()

    def set_aside(self, rows: Vertices, columns: Vertices) -> None:
        """Treat the cells of a block as missing from now on, so that they count neither for another nor in the fit."""
        self._observed[np.ix_(rows, columns)] = False
        for strip in strips((len(rows), self.matrix.shape[1])):
            lines = rows[strip]
            self._rank(lines, np.where(self._observed[lines], self._ranks[lines], np.nan))
        # A block of fewer rows has moved the fit of its columns by less than the error of that fit.
        if self._fit and len(rows) ** 2 > len(self.matrix):
            self._refit()

    def observed_values(self, rows: Vertices, columns: Vertices) -> Array:
        """Some of the matrix's own values, with NaN for those that are missing or set aside."""
        cells = np.ix_(rows, columns)
        return np.where(self._observed[cells], self.matrix[cells], np.float64(np.nan))

    def scores(self) -> Scores:
        """The scores as they stand. They share their memory with those of the call before."""
        values = np.multiply(self._ranks, _STEP, out=self._values)
        observed = None if self._observed.all() else self._observed
        detrended = self._detrend(values, observed)
        shrink_columns(values, observed)
        if self.symmetric:
            _symmetrise(values)

        levels = None
        if self._differing_rows < Differing.MOST and not self.symmetric:
            levels = normal_scores(self._row_levels)
        short_rows = None
        if self._short:
            short_rows = ShortRows(np.where(self._observed, self._residuals, np.nan), self._row_levels)
        centred = detrended or self._fit is not None
        return Scores(
            values, observed, self.symmetric, self.block_shape, levels=levels, centred=centred, short_rows=short_rows
        )

    def _whole_rows(self, rows: Vertices) -> Array:
        return np.where(self._observed[rows], self.matrix[rows], np.float64(np.nan))

    def _best_fit(self) -> Fit | None:
        """The fit that leaves the least trend, or None if the columns need no fit."""
        if self.symmetric:
            return None
        height, width = self.matrix.shape
        sample = self._whole_rows(thinned(np.arange(height), max(_FITTED_ROWS, _RANKED_CELLS // width)))
        # Among alike rows, a few columns that differ may be a tall block, which a fit would hide.
        rows_may_differ = self._short or self._differing_rows == Differing.MOST
        enough = Differing.SOME if rows_may_differ else Differing.MOST
        if differing_columns(sample) < enough and not self.levelled:
            return None
        return best_fit(sample, partial(self._misfit, sample))

    def _misfit(self, sample: Array, fit: Fit) -> float:
        """The share of the scores' variance that is trend, in some rows after a fit."""
        residuals = fit(sample, stream(self._seed, "sample"))
        scores = np.nan_to_num(normal_scores(residuals))
        if not scores.any():
            return math.inf
        shapes = self._trend_shapes(np.asarray(scores.any(axis=1)), row_means(sample), _row_scales(residuals))
        return float((trends(scores, shapes) ** 2).sum() / (scores**2).sum())

    def _trend_shapes(self, has_cells: Array, levels: Array, scales: Array) -> Array:
        # The scale of a short row says more about a block in it than about the row.
        return trend_shapes(has_cells, [levels] if self._short else [levels, scales])

    def _refit(self) -> None:
        self._fit = self._best_fit()
        self._rank_all()

    def _rank_all(self) -> None:
        height = len(self.matrix)
        pieces = np.array_split(np.arange(height), min(height, 1 + self.matrix.size // _RANKED_CELLS))
        fit = self._fit or unfitted

        def rank_piece(i: int) -> None:
            rows = pieces[i]
            values = self._whole_rows(rows)
            residuals = fit(values, stream(self._seed, f"piece {i}"))
            self._observed[rows] = ~np.isnan(residuals)
            self._rank(rows, residuals)
            self._row_levels[rows] = row_means(values)
            if self._fit:
                self._row_scales[rows] = _row_scales(residuals)
            if self._short:
                self._residuals[rows] = residuals

        spread(rank_piece, len(pieces), _CELL_WORK * self.matrix.size)

    def _rank(self, rows: Vertices, residuals: Array) -> None:
        self._ranks[rows] = np.rint(np.where(self._observed[rows], normal_scores(residuals), 0) / _STEP)

    def _detrend(self, values: Array, observed: Array | None) -> bool:
        """Remove the trends that most columns show, and say whether there were any."""
        has_cells = np.asarray(self._observed.any(axis=1))
        if self._fit:
            shapes = self._trend_shapes(has_cells, self._row_levels, self._row_scales)
        else:
            shapes = trend_shapes(has_cells, [])
        removed = widespread(values, shapes)
        removed[0] |= self.levelled
        if not removed.any():
            return False
        size_before = float(np.linalg.norm(values))
        remove_trends(values, observed, shapes[:, removed])
        if self.symmetric:
            # No fit came first, so the columns' levels have taken up a part of the ranks.
            values *= min(_MOST_SCALE, size_before / max(float(np.linalg.norm(values)), 1))
        shrink_columns(values.T, None if observed is None else observed.T)
        return True


def _row_scales(residuals: Array) -> Array:
    return row_means(abs(row_deviations(residuals)))


def _symmetrise(values: Array) -> None:
    """Replace each cell and its mirror image by their mean."""
    for strip in strips(values.shape):
        onward = slice(strip.start, None)
        values[strip, onward] = (values[strip, onward] + values[onward, strip].T) / 2
        values[onward, strip] = values[strip, onward].T
