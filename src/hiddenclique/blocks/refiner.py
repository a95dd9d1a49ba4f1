"""Cleaning: from a rough block to the most surprising one near it, for many starts at once.

A step keeps the lines of one side, and takes the best lines of the other for them.
"""

import numpy as np

from hiddenclique.blocks.scores import Found, Scores
from hiddenclique.core.arrays import Array

#: The first steps keep the sizes of the start. Until a rough block is significant, shrinking would always pay.
_FIXED_STEPS = 4
#: A climb ends when a step of each side has gained nothing, or after this many steps.
_MOST_STEPS = 40


def best_lines(values: Array, sizes: Array) -> Array:
    """For each row of `values`, a mask of its `sizes` largest."""
    chosen = np.zeros(values.shape, np.bool_)
    for mask, own, size in zip(chosen, values, sizes, strict=True):
        mask[np.argpartition(own, -size)[-size:]] = True
    return chosen


def climb(scores: Scores, columns: Array, heights: Array, signs: Array, fixed_steps: int = _FIXED_STEPS) -> list[Found]:
    """The block that each start leads to. A start is a mask of `columns`, a number of rows and a sign."""
    rows, columns = _climbed(scores, columns, heights, signs, fixed_steps)
    found = [_settled(scores, *own) for own in zip(rows, columns, strict=True)]
    # A block that would grow past half of the columns is found from the other side, as one of the opposite sign.
    wide = np.flatnonzero(columns.sum(axis=1) == scores.shape[1] // 2)
    if len(wide) and scores.ranked and not scores.block_shape:
        rows, columns = _climbed(scores, ~columns[wide], rows[wide].sum(axis=1), -signs[wide], 1)
        for i, *own in zip(wide, rows, columns, strict=True):
            found[i] = max(found[i], _settled(scores, *own), key=lambda block: block.surprise)
    return found


def _climbed(scores: Scores, columns: Array, heights: Array, signs: Array, fixed_steps: int) -> list[Array]:
    """The masks of the rows and of the columns at which the starts come to rest."""
    members = [np.zeros((len(signs), scores.shape[0]), np.bool_), columns.copy()]
    sizes, values = [heights.copy(), columns.sum(axis=1)], np.full(len(signs), -np.inf)
    means, live = np.zeros((len(signs), 1), np.float32), np.arange(len(signs))
    if scores.block_shape:
        sizes, fixed_steps = [np.full(len(signs), size) for size in scores.block_shape], _MOST_STEPS
    for step in range(_MOST_STEPS):
        side, other = step % 2, members[1 - step % 2][live]
        sums, counts = scores.sums(side, other)
        sums *= signs[live, None].astype(np.float32)
        # This is a line's log-likelihood ratio over the block's mean. A line with few observed cells needs less.
        merits = sums if scores.observed is None else sums - means[live] / 2 * counts.astype(np.float32)
        if step < fixed_steps:
            chosen = best_lines(merits, sizes[side][live])
        else:
            chosen = best_lines(merits, _best_sizes(scores, side, merits, sums, counts, sizes[0][live]))
        new = chosen.sum(axis=1), sizes[1 - side][live]
        total, cells = sums.sum(axis=1, where=chosen, dtype=np.float64), counts.sum(axis=1, where=chosen)
        value = _evidence(scores, total, cells, new[side]) - scores.prices[side][new[0]]
        value -= scores.prices[1 - side][new[1]]
        # The columns of a start need not be as many as they should, so the first step's value does not count.
        gained = (value > values[live] + 1e-3) | (step < 2)
        kept = live[gained]
        members[side][kept], sizes[side][kept], values[kept] = chosen[gained], new[0][gained], value[gained]
        means[kept, 0] = (total / np.maximum(cells, 1))[gained]
        live = live if step <= fixed_steps < _MOST_STEPS else kept
        if not len(live):
            break
    return members


def _evidence(scores: Scores, sums: Array, cells: Array, heights: Array) -> Array:
    """The S²/2V of `Scores.judged`, as if every row had as many observed cells."""
    return np.asarray(np.maximum(sums, 0) ** 2 / (2 * np.maximum(heights * scores.variance(cells / heights), 1)))


def _best_sizes(scores: Scores, side: int, merits: Array, sums: Array, counts: Array, heights: Array) -> Array:
    """How many lines of a side, in the order of their merits, make the most surprising block."""
    n = scores.shape[side]
    # Among ranks, a block that is raised on most columns is the same as one that is lowered on the others.
    most = n // 2 if side == 1 and scores.ranked else n
    sizes = np.arange(1, most + 1)
    if scores.observed is None:
        sums, cells = np.sort(sums, axis=1)[:, ::-1][:, :most], counts[:, :1] * sizes
    else:
        order = np.argsort(-merits, axis=1)[:, :most]
        sums, cells = np.take_along_axis(sums, order, axis=1), np.take_along_axis(counts, order, axis=1).cumsum(axis=1)
    evidence = _evidence(scores, sums.cumsum(axis=1, dtype=np.float64), cells, heights[:, None] if side else sizes)
    return np.asarray(1 + (evidence - scores.prices[side][sizes]).argmax(axis=1))


def _settled(scores: Scores, rows: Array, columns: Array) -> Found:
    """The block for a mask of rows and one of columns. In a symmetric matrix, it is the best one set near them."""
    if not scores.symmetric:
        return scores.judged(np.flatnonzero(rows), np.flatnonzero(columns))
    masks = [rows, columns] if scores.block_shape else [rows, columns, rows & columns, rows | columns]
    sets = {mask.tobytes(): np.flatnonzero(mask) for mask in masks if mask.any()}
    return max((scores.judged(own, own) for own in sets.values()), key=lambda found: found.surprise)
