"""A matrix that is mostly one value, seen as a two-sided graph of its other cells, with the groups' null model.

A mark is a cell that has the rarer of two values, or that is not 0 in a large matrix that is mostly zeros. The null
model gives each line a number x, and marks a cell with the chance min(1, x_row x_column). A cell is open until a block
that holds it is set aside. Sets of lines are masks in these files.
"""

from typing import Any, NamedTuple

import numpy as np

from hiddenclique.blocks.arrays import strips
from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import check
from hiddenclique.groups.view import LEAST_X, NullModel
from hiddenclique.io.measurements import Matrix
from hiddenclique.io.sparse_values import is_large_and_sparse

#: The marks are kept by rows and by columns, and a part of them is copied now and then.
_BYTES_PER_MARK = 24
#: Each line has a number for each band and each direction of the starts, several times over.
_BYTES_PER_LINE = 2000
#: Sums of chances take the lines in this many bands of like x. Only the band where the chances reach 1 is not exact.
_BANDS = 32
#: The rounds that fit x to the open cells. Each brings the expected marks of one side after the other to the observed.
_FITTING_ROUNDS = 8
#: Lines that hold up to this share of the marks are copied and summed. For more, one product with all is quicker.
_COPIED_SHARE = 0.25
#: No residual counts as over five standard deviations, however unlikely its cell was.
_LEAST_VARIANCE = 1 / 25


class Marking(NamedTuple):
    """Which cells of a matrix are marks: those that differ from the usual value."""

    usual: float
    #: 1 if marks are higher than the usual value, and -1 if they are lower.
    sign: int


def marking_of(matrix: Matrix) -> Marking | None:
    """The marking of a matrix that is searched by its marks, or None. It follows from the values, however stored."""
    values = matrix.values
    if matrix.symmetric:
        return None
    if is_large_and_sparse(values):
        return Marking(0, 1)
    low, high = values.min(), values.max()
    highs = 0
    for strip in strips(values.shape):
        is_high = values[strip] == high
        # A missing value equals neither.
        if not (is_high | (values[strip] == low)).all():
            return None
        highs += int(np.count_nonzero(is_high))
    return Marking(low, 1) if 2 * highs <= values.size else Marking(high, -1)


class Marks:
    """The marks in the open cells, and the null model that is fitted to them. Each list has an item for each side."""

    def __init__(self, values: Any, marking: Marking) -> None:
        from scipy.sparse import csr_array

        pattern = csr_array(values != marking.usual)
        memory.require(
            _BYTES_PER_MARK * pattern.nnz + _BYTES_PER_LINE * sum(values.shape),
            f"searching {pattern.nnz:,} entries in {values.shape[0]:,} rows and {values.shape[1]:,} columns",
        )
        self.lines = [
            csr_array((part.data.astype(np.float32), part.indices, part.indptr), part.shape)
            for part in (pattern, pattern.T.tocsr())
        ]
        self.degrees = [np.diff(lines.indptr).astype(np.int64) for lines in self.lines]
        #: The lines that have a mark. No other line can be told from its like, so no other is in a block.
        self.used = [degrees > 0 for degrees in self.degrees]
        #: Lines are of one kind if they are in the same blocks. So `_open` need only say which kinds have open cells.
        self.kinds = [np.zeros(n, np.int64) for n in values.shape]
        self._open = np.ones((1, 1), np.float32)

        sides = np.repeat([0, 1], values.shape)
        model = NullModel.fit(np.concatenate(self.degrees), sides, np.zeros(len(sides), np.bool_))
        self._x = np.split(model.x, [values.shape[0]])
        self._bands = [self._banded(side) for side in (0, 1)]
        self._total_up()

    def observed(self, side: int, across: Array) -> Array:
        """For each line of a side, its marks in some lines of the other side."""
        check()
        if self.degrees[1 - side][across].sum() > _COPIED_SHARE * self.lines[side].nnz:
            return np.asarray(self.lines[side] @ across.astype(np.float32), np.float64)
        chosen = self.lines[1 - side][np.flatnonzero(across)]
        return np.asarray(np.ones(chosen.shape[0], np.float32) @ chosen, np.float64)

    def expected(self, side: int, weights: Array) -> Array:
        """For each line of a side, the sum over its open cells of their chances, weighted by the lines across."""
        check()
        bands, slopes = self._bands[side]
        sums = self.by_class(side, weights * self._x[1 - side], bands, _BANDS)
        return np.asarray(np.einsum("ib,ib->i", slopes, sums[self.kinds[side]]), np.float64)

    def open_sums(self, side: int, weights: Array) -> Array:
        """For each line of a side, the sum of the weights of the lines across in which its cell is open."""
        sums = self.by_class(side, weights, np.zeros(len(weights), np.int64), 1)
        return np.asarray(sums[self.kinds[side], 0], np.float64)

    def by_class(self, side: int, weights: Array, classes: Array, count: int) -> Array:
        """The same for each kind of line, and apart for each of `count` classes of the lines across."""
        is_open = self._open.T if side else self._open
        table = np.bincount(self.kinds[1 - side] * count + classes, weights, is_open.shape[1] * count)
        return np.asarray(is_open @ table.reshape(-1, count).astype(np.float32))

    def residuals(self) -> Array:
        """The dense matrix of the marks less their chances, in standard deviations. A cell that is not open is 0."""
        chances = np.minimum(np.outer(self._shrunk(0), self._shrunk(1)), 1)
        chances *= self._open[np.ix_(*self.kinds)]
        deviations = np.sqrt(np.maximum(chances * (1 - chances), _LEAST_VARIANCE))
        return np.asarray((self.lines[0].toarray() - chances) / deviations)

    def _shrunk(self, side: int) -> Array:
        """A side's x, drawn towards their mean as far as chance explains their spread.

        Message passing starts from the few extra marks of a block's lines, which the fitted x would explain away.
        """
        x = self._x[side]
        cells, observed, _ = self.totals[side]
        share = observed.sum() / max(cells.sum(), 1)
        by_chance = share * (1 - share) * cells.sum()
        spread = ((observed - share * cells) ** 2).sum()
        kept = 1 - by_chance / spread if spread > by_chance else 0
        mean = x[self.used[side]].mean()
        return np.asarray(self.used[side] * (mean + kept * (x - mean)), np.float32)

    def set_aside(self, members: tuple[Array, Array]) -> None:
        """Make the cells of a block missing, and fit the null model to the rest."""
        former_kinds = []
        in_block = []
        for side, lines in enumerate(self.lines):
            check()
            for line in np.flatnonzero(members[side]).tolist():
                entries = slice(lines.indptr[line], lines.indptr[line + 1])
                kept = lines.data[entries]
                kept[members[1 - side][lines.indices[entries]]] = 0
                self.degrees[side][line] = np.count_nonzero(kept)
            keys, self.kinds[side] = np.unique(2 * self.kinds[side] + members[side], return_inverse=True)
            former_kinds.append(keys // 2)
            in_block.append(keys % 2 == 1)
        memory.require(self._open.itemsize * len(in_block[0]) * len(in_block[1]), "listing so many blocks")
        self._open = self._open[np.ix_(*former_kinds)]
        self._open[np.ix_(*in_block)] = 0

        for side in (0, 1) * _FITTING_ROUNDS:
            self._bands[side] = self._banded(side)
            expected = self.expected(side, self.used[1 - side])
            self._x[side] = self._x[side] * self.degrees[side] / np.maximum(expected, LEAST_X)
        self._bands = [self._banded(side) for side in (0, 1)]
        self._total_up()

    def _banded(self, side: int) -> tuple[Array, Array]:
        """The band of each line across, and for each line of this side and each band, a cell's chance over that x."""
        across = self._x[1 - side]
        # Chances reach 1 only against the larger x, so the bands are narrow there.
        bands = (np.sqrt(across / max(across.max(), LEAST_X)) * (_BANDS - 1)).astype(np.int64)
        means = np.bincount(bands, across, _BANDS) / np.maximum(np.bincount(bands, minlength=_BANDS), 1)
        limits = 1 / np.maximum(means, LEAST_X)
        return bands, np.minimum(self._x[side][:, None], limits, dtype=np.float32)

    def _total_up(self) -> None:
        #: For each line: its open cells, its marks, and its expected marks.
        self.totals = [self.tallies(side, self.used[1 - side], self.degrees[side]) for side in (0, 1)]

    def tallies(self, side: int, across: Array, observed: Array) -> Array:
        """For each line of a side, within some lines across: its open cells, its marks, and its expected marks."""
        return np.stack([self.open_sums(side, across) * self.used[side], observed, self.expected(side, across)])
