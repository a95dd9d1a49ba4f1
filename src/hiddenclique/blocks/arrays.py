"""Ways to go through arrays that are large, and in which NaN stands for a missing value."""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.theory.ranks import normal_scores

#: The cells that are handled at once, which bounds the scratch memory.
STRIP_CELLS = 1 << 20


def strips(shape: tuple[int, ...], cells: int = STRIP_CELLS) -> Iterator[slice]:
    """The rows of a matrix, a few at a time. The cuts depend only on its shape, and so does the rounding of a sum."""
    height = max(1, cells // max(1, shape[1]))
    for start in range(0, shape[0], height):
        current().check()
        yield slice(start, start + height)


def thinned(lines: Array, most: int) -> Array:
    """At most so many of some lines, evenly spaced."""
    return lines[:: 1 + len(lines) // most]


def other_lines(lines: Array, n: int) -> Array:
    """The lines of a side of n that are not among these."""
    return np.delete(np.arange(n), lines)


def known(values: Array) -> Array:
    """The values that are not missing, as a flat array."""
    return np.asarray(values[~np.isnan(values)])


def known_median(values: Array) -> float:
    """The median of the values that are not missing, or 0 if all are."""
    numbers = known(values)
    return float(np.median(numbers)) if len(numbers) else 0.0


def ranked_as_a_whole(values: Array) -> Array:
    """The normal scores of a matrix's values among all of them, and not within each row."""
    return normal_scores(values.ravel()).reshape(values.shape)


def row_means(values: Array, weights: Array | None = None) -> Array:
    """The mean of each row's values that are not missing, or 0 if all are. `weights` has an entry for each column."""
    if weights is None:
        weights = np.ones(values.shape[1])
    missing = np.isnan(values)
    if not missing.any():
        return np.asarray(np.einsum("ij,j->i", values, weights) / weights.sum())
    sums = np.einsum("ij,j->i", np.where(missing, 0, values), weights)
    totals = np.einsum("ij,j->i", ~missing, weights)
    return np.asarray(sums / np.where(totals > 0, totals, 1))


def row_deviations(values: Array) -> Array:
    """How far each value lies above the mean of its row."""
    return np.asarray(values - row_means(values)[:, None])


def varying_rows(values: Array) -> Array:
    """The same values, but with every constant row missing, because it says nothing about the columns."""
    varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    return np.where(varies[:, None], values, np.nan)
