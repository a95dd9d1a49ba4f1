"""Cleaning: from a rough block to the most surprising one near it, for many starts at once.

A step of a climb keeps the lines of one side, and takes the best lines of the other for them.
"""

import numpy as np

from hiddenclique.blocks.scores import Found, Scores, most_surprising
from hiddenclique.core.arrays import Array

#: The first steps keep the sizes of the start. Until a rough block is significant, shrinking would always pay.
_FIXED_STEPS = 4
#: A climb ends when a step has gained nothing, or after this many steps.
_MOST_STEPS = 40
#: A smaller gain in surprise may be only rounding.
_LEAST_GAIN = 1e-3


def best_lines(values: Array, sizes: Array) -> Array:
    """For each row of `values`, a mask of its `sizes` largest."""
    chosen = np.zeros(values.shape, np.bool_)
    for mask, row, size in zip(chosen, values, sizes, strict=True):
        mask[np.argpartition(row, -size)[-size:]] = True
    return chosen


def climb(scores: Scores, columns: Array, heights: Array, signs: Array, fixed_steps: int = _FIXED_STEPS) -> list[Found]:
    """The block that each start leads to. A start is a mask of `columns`, a number of rows and a sign."""
    climbs = _Climbs(scores, columns, heights, signs)
    found = climbs.run(fixed_steps)

    # A block that would grow past half of the columns is found from the other side, as one of the opposite sign.
    rows, columns = climbs.members
    wide = np.flatnonzero(columns.sum(axis=1) == scores.shape[1] // 2)
    if len(wide) and scores.ranked and not scores.block_shape:
        opposites = _Climbs(scores, ~columns[wide], rows[wide].sum(axis=1), -signs[wide]).run(fixed_steps=1)
        for i, opposite in zip(wide, opposites, strict=True):
            found[i] = most_surprising([found[i], opposite])
    return found


class _Climbs:
    """Climbs that take their steps together. Each array has an entry for each climb."""

    def __init__(self, scores: Scores, columns: Array, heights: Array, signs: Array) -> None:
        count = len(signs)
        self._scores = scores
        self._signs = signs
        #: The masks of the rows and of the columns.
        self.members = [np.zeros((count, scores.shape[0]), np.bool_), columns.copy()]
        if scores.block_shape:
            self._sizes = [np.full(count, size) for size in scores.block_shape]
        else:
            self._sizes = [heights.copy(), columns.sum(axis=1)]
        self._surprises = np.full(count, -np.inf)
        self._means = np.zeros((count, 1), np.float32)

    def run(self, fixed_steps: int) -> list[Found]:
        """The blocks at which the climbs come to rest."""
        any_shape = self._scores.block_shape is None
        live = np.arange(len(self._signs))
        for step in range(_MOST_STEPS):
            gainers = self._step(step, live, resize=any_shape and step >= fixed_steps)
            # A climb that may change its shape goes on at least until it has had the chance.
            if not any_shape or step > fixed_steps:
                live = gainers
            if not len(live):
                break
        return [_settled(self._scores, rows, columns) for rows, columns in zip(*self.members, strict=True)]

    def _step(self, step: int, live: Array, resize: bool) -> Array:
        """Choose the lines of one side anew in the `live` climbs. Return those that gained, and so took the step."""
        scores = self._scores
        side = step % 2
        sums, counts = scores.sums(side, self.members[1 - side][live])
        sums *= self._signs[live, None].astype(np.float32)
        # A line's merit is its log-likelihood ratio over the block's mean. A line with few observed cells needs less.
        merits = sums
        if scores.observed is not None:
            merits = sums - self._means[live] / 2 * counts.astype(np.float32)

        sizes = self._sizes[side][live]
        other_sizes = self._sizes[1 - side][live]
        if resize:
            sizes = _best_sizes(scores, side, merits, sums, counts, other_sizes)
        chosen = best_lines(merits, sizes)
        sizes = chosen.sum(axis=1)
        totals = sums.sum(axis=1, where=chosen, dtype=np.float64)
        cells = counts.sum(axis=1, where=chosen)
        evidence = _evidence(scores, totals, cells, heights=sizes if side == 0 else other_sizes)
        surprises = evidence - scores.prices[side][sizes] - scores.prices[1 - side][other_sizes]

        # The columns of a start need not be as many as they should, so the first step of each side is always taken.
        gained = (surprises > self._surprises[live] + _LEAST_GAIN) | (step < 2)
        gainers = live[gained]
        self.members[side][gainers] = chosen[gained]
        self._sizes[side][gainers] = sizes[gained]
        self._surprises[gainers] = surprises[gained]
        self._means[gainers, 0] = (totals / np.maximum(cells, 1))[gained]
        return np.asarray(gainers)


def _evidence(scores: Scores, sums: Array, cells: Array, heights: Array) -> Array:
    """The S²/2V of `Scores.judged`, as if every row had as many observed cells."""
    variances = heights * scores.variance(cells / heights)
    return np.asarray(np.maximum(sums, 0) ** 2 / (2 * np.maximum(variances, 1)))


def _best_sizes(scores: Scores, side: int, merits: Array, sums: Array, counts: Array, other_sizes: Array) -> Array:
    """How many lines of a side, in the order of their merits, make the most surprising block."""
    most = scores.shape[side]
    if side == 1 and scores.ranked:
        # Among ranks, a block that is raised on most columns is the same as one that is lowered on the others.
        most //= 2
    sizes = np.arange(1, most + 1)
    if scores.observed is None:
        best_sums = np.sort(sums, axis=1)[:, ::-1][:, :most]
        cells = counts[:, :1] * sizes
    else:
        order = np.argsort(-merits, axis=1)[:, :most]
        best_sums = np.take_along_axis(sums, order, axis=1)
        cells = np.take_along_axis(counts, order, axis=1).cumsum(axis=1)
    heights = sizes if side == 0 else other_sizes[:, None]
    evidence = _evidence(scores, best_sums.cumsum(axis=1, dtype=np.float64), cells, heights)
    return np.asarray(1 + (evidence - scores.prices[side][sizes]).argmax(axis=1))


def _settled(scores: Scores, rows: Array, columns: Array) -> Found:
    """The block for a mask of rows and one of columns. In a symmetric matrix, it is the best one set near them."""
    if not scores.symmetric:
        return scores.judged(np.flatnonzero(rows), np.flatnonzero(columns))
    masks = [rows, columns]
    if not scores.block_shape:
        masks += [rows & columns, rows | columns]
    distinct = {mask.tobytes(): np.flatnonzero(mask) for mask in masks if mask.any()}
    return most_surprising(scores.judged(members, members) for members in distinct.values())
