"""Approximate message passing on a matrix, for many assumptions at once.

A run assumes a block of mean μ on a given number of lines of each side. With beliefs a that rows are in it and b that
columns are, and with z such that the beliefs add up to those numbers, an iteration is

    b ← sigmoid(μ Xᵀa - μ² b Σ a(1 - a) + z)
    a ← sigmoid(μ X b - μ² a Σ b(1 - b) + z′)

The second term is a line's own belief coming back through the other side. Subtracting it is the Onsager correction.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.blocks.scores import Scores
from hiddenclique.core.arrays import Array
from hiddenclique.recovery.message_passing_kernel import ABSENT, believe_rows

#: The iterations of a run. More would find a few more blocks, but so would spending that time on guesses.
ITERATIONS = 12
#: The signal λ = μ²ab/√(rc) that a run assumes at least. At the sizes that fit in memory most blocks are found there.
_SIGNAL = 0.6
#: A run assumes a block with this multiple of the evidence that would just pay for the search.
_MARGIN = 1.1
#: The kernel takes this many beliefs at a time, so each run's beliefs are padded to a multiple of it.
_LANES = 16


class Assumption(NamedTuple):
    """What a run takes the block to be. The mean is negative for a lowered block."""

    height: int
    width: int
    mean: float


def faintest(scores: Scores, height: int, width: int, sign: int) -> Assumption:
    """The faintest block of a shape that is significant and within reach. A run for it also finds stronger ones."""
    # Both are values of μ²ab, which is twice the block's evidence.
    significant = _MARGIN * 2 * scores.price(height, width)
    within_reach = _SIGNAL * math.sqrt(scores.values.size)
    mean = math.sqrt(max(significant, within_reach) / (height * width))
    return Assumption(height, width, sign * mean)


def pass_messages(scores: Scores, assumptions: list[Assumption], guesses: Array | None = None) -> tuple[Array, Array]:
    """The beliefs of the rows and of the columns, with a row for each run.

    Each row of `guesses` lists the lines that its run takes to be in the block. The matrix's columns are numbered after
    its rows.
    """
    if guesses is None:
        guesses = np.empty((len(assumptions), 0), np.int64)
    heights, widths, means = np.hsplit(np.array(assumptions, np.float32), 3)
    guessed_rows, guessed_columns = _guessed_by_side(scores, guesses)
    rows = _Side(scores.shape[0], heights, guessed_rows)
    columns = _Side(scores.shape[1], widths, guessed_columns)

    # A row with part of a block has a higher sum, but ranking has made all sums 0. Its level before ranking restores
    # that.
    hints: Array | float = 0.0
    if scores.levels is not None:
        hints = means * widths / math.sqrt(scores.shape[1]) * scores.levels

    columns.believe(0.0)
    rows.believe(hints)
    # The first beliefs of the rows owe nothing to those of the columns, so nothing comes back through them.
    rows.responses[:] = 0
    gains = means / scores.deviation
    for _ in range(ITERATIONS):
        columns.believe(gains * scores.times(1, rows.beliefs) - means**2 * rows.responses * columns.beliefs)
        rows.believe(gains * scores.times(0, columns.beliefs) - means**2 * columns.responses * rows.beliefs + hints)
    return rows.beliefs, columns.beliefs


class _Side:
    """The beliefs of all runs about the n lines of one side.

    Run g takes `sizes[g]` of the lines to be in the block. `guessed` is an index of the beliefs that are fixed at 1.
    """

    def __init__(self, n: int, sizes: Array, guessed: tuple[Array, Array]) -> None:
        self._n = n
        self._sizes = sizes.ravel().astype(np.float64)
        self._guessed = guessed
        self._padded = np.empty((len(sizes), n + _LANES - n % _LANES), np.float32)
        self._odds = np.empty(n + _LANES, np.float32)
        self.beliefs = self._padded[:, :n]
        #: Each run's Σ a(1 - a) over its beliefs a.
        self.responses = np.zeros((len(sizes), 1), np.float32)

    def believe(self, fields: Array | float) -> None:
        """Take new beliefs from fields, which are their log-odds but for a constant."""
        self.beliefs[:] = fields
        self.beliefs[self._guessed] = ABSENT
        self._padded[:, self._n :] = ABSENT
        believe_rows(self._padded, self._n, self._sizes, self._odds, self.responses)
        self.beliefs[self._guessed] = 1


def _guessed_by_side(scores: Scores, guesses: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """The run and the number of each guessed row, and the same for each guessed column."""
    runs = np.repeat(np.arange(len(guesses)), guesses.shape[1])
    lines = guesses.ravel()
    if scores.symmetric:
        return (runs, lines), (runs, lines)
    is_row = lines < scores.shape[0]
    return (runs[is_row], lines[is_row]), (runs[~is_row], lines[~is_row] - scores.shape[0])
