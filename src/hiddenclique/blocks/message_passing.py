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


class Assumption(NamedTuple):
    """What a run takes the block to be. The mean is negative for a lowered block."""

    rows: int
    columns: int
    mean: float


def faintest(scores: Scores, rows: int, columns: int, sign: int) -> Assumption:
    """The faintest block of a shape that is significant and within reach. A run for it also finds stronger ones."""
    price = scores.prices[0][rows] + scores.prices[1][columns]
    squared = max(_MARGIN * 2 * price, _SIGNAL * math.sqrt(scores.values.size))
    return Assumption(rows, columns, sign * math.sqrt(squared / (rows * columns)))


def pass_messages(scores: Scores, assumptions: list[Assumption], guesses: Array | None = None) -> list[Array]:
    """The beliefs of the rows and of the columns, with a row for each run.

    Each row of `guesses` lists lines that its run takes to be in the block, padded with -1. The matrix's columns are
    numbered after its rows.
    """
    table, (r, c) = np.array(assumptions, np.float32), scores.shape
    sizes, means = table[:, :2].T.astype(np.float64, order="C"), table[:, 2:]
    runs, places = np.nonzero(guesses >= 0) if guesses is not None else (np.empty(0, np.int64),) * 2
    lines = places if guesses is None else guesses[runs, places]
    known = [(runs[lines < r], lines[lines < r]), (runs[lines >= r], lines[lines >= r] - r)]
    known = [(runs, lines % r)] * 2 if scores.symmetric else known
    # A row with part of a block has a higher sum, but ranking has made all sums 0. Its level before ranking restores
    # that.
    hints = [0 if scores.levels is None else means * table[:, 1:2] / math.sqrt(c) * scores.levels, 0]

    padded = [np.empty((len(table), n + 16 - n % 16), np.float32) for n in (r, c)]
    beliefs = [own[:, :n] for own, n in zip(padded, (r, c), strict=True)]
    odds, responses = np.empty(max(r, c) + 16, np.float32), np.zeros((len(table), 1), np.float32)

    def update(side: int, fields: Array | float) -> None:
        beliefs[side][:] = fields
        padded[side][:, scores.shape[side] :] = beliefs[side][known[side]] = ABSENT
        believe_rows(padded[side], scores.shape[side], sizes[side], odds, responses)
        beliefs[side][known[side]] = 1

    update(1, 0)
    update(0, hints[0])
    responses[:] = 0
    for side in (1, 0) * ITERATIONS:
        sums = scores.times(side, beliefs[1 - side])
        update(side, means / scores.deviation * sums - means**2 * responses * beliefs[side] + hints[side])
    return beliefs
