"""Whether the rows or the columns of a matrix differ in level and scale, which decides how it is ranked."""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.theory.ranks import normal_scores

#: The most cells that are looked at.
_SAMPLE_CELLS = 1 << 16
#: Ranks within a row of fewer cells keep too little of a block's strength.
_SHORT = 32
#: The columns are ranked in place of the rows if they differ this many times as much.
_CLEARLY = 2.0
#: If only a few columns differ, they may be a tall block. They must then add this share to the variance.
_MUCH = 0.1


def sample(matrix: Array) -> Array:
    """Evenly spaced rows and columns of a matrix."""
    short = min(*matrix.shape, math.isqrt(_SAMPLE_CELLS))
    counts = (min(n, _SAMPLE_CELLS // short) for n in matrix.shape)
    lines = (np.arange(count) * n // count for n, count in zip(matrix.shape, counts, strict=True))
    return np.asarray(matrix[np.ix_(*lines)], np.float64)


def uneven(levels: Array) -> bool:
    """Whether most of some levels, which would be standard normal if their lines were alike, spread more widely.

    A block shifts only a few lines, so the median deviation does not see it.
    """
    levels = levels[np.isfinite(levels)]
    if not len(levels):
        return False
    return bool(np.median(abs(levels - np.median(levels))) / 0.6745 > 1.2 + 2 / math.sqrt(len(levels)))


def standard_means(values: Array) -> Array:
    """Each row's mean in units of its standard error, with 0 for the mean of all. It is NaN for an empty row."""
    counts, sums = np.count_nonzero(values == values, axis=1), np.nansum(values, axis=1)
    means = sums / np.maximum(counts, 1)
    within = float(np.nansum((values - means[:, None]) ** 2)) / max(1, int(np.maximum(counts - 1, 0).sum()))
    scaled = (means - sums.sum() / max(1, counts.sum())) * np.sqrt(counts / max(within, 1e-12))
    return np.where(counts > 0, scaled, np.nan)


def _excess(values: Array) -> float:
    """The variance between the rows beyond what chance gives, as a share of that within them."""
    means = standard_means(values)
    count = max(2, int(np.count_nonzero(means == means)))
    return max(0.0, float(np.nansum(means**2)) / (count - 1) - 1 - 4 * math.sqrt(2 / count)) / int(values.shape[1])


def overall_scores(matrix: Array) -> Array:
    """The normal scores of a `sample`, ranked as a whole."""
    values = sample(matrix)
    return normal_scores(values.ravel()).reshape(values.shape).astype(np.float64)


def ranks_columns(scores: Array, shape: tuple[int, ...]) -> bool:
    """Whether to rank within the columns of a matrix, and not within its rows. `scores` are its `overall_scores`."""
    # Lines that differ in scale differ in the level of their scores' sizes.
    by_rows, by_columns = (_excess(own) + _excess(abs(own)) for own in (scores, scores.T))
    rows_differ, columns_differ = (
        uneven(standard_means(own)) or uneven(standard_means(abs(own))) for own in (scores, scores.T)
    )
    if by_columns > _CLEARLY * by_rows and (columns_differ or by_columns > _MUCH):
        return True
    return shape[1] < min(_SHORT, shape[0]) and not rows_differ
