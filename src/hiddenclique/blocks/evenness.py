"""Whether the rows or the columns of a matrix differ in level and scale, which decides how it is ranked."""

import math

import numpy as np

from hiddenclique.blocks.arrays import known, ranked_as_a_whole
from hiddenclique.core.arrays import Array

#: The most cells that are looked at.
_SAMPLE_CELLS = 1 << 16
#: Ranks within a row of fewer cells keep too little of a block's strength.
_SHORT = 32
#: The columns are ranked in place of the rows if they differ this many times as much.
_CLEARLY = 2.0
#: If only a few columns differ, they may be a tall block. They must then add this share to the variance.
_MUCH = 0.1
#: The median absolute deviation of a standard normal variable.
_NORMAL_DEVIATION = 0.6745
#: Levels are uneven if they spread this many times as widely as those of alike lines, beyond the error of the estimate.
_WIDER = 1.2
#: The variance between rows counts only beyond this many standard errors of what chance gives.
_CHANCE_ERRORS = 4


def sample(matrix: Array) -> Array:
    """Evenly spaced rows and columns of a matrix."""
    short_side = min(*matrix.shape, math.isqrt(_SAMPLE_CELLS))
    most = _SAMPLE_CELLS // short_side
    rows = _evenly_spaced(matrix.shape[0], most)
    columns = _evenly_spaced(matrix.shape[1], most)
    return np.asarray(matrix[np.ix_(rows, columns)], np.float64)


def _evenly_spaced(n: int, most: int) -> Array:
    count = min(n, most)
    return np.arange(count) * n // count


def overall_scores(matrix: Array) -> Array:
    """The normal scores of a `sample`, ranked as a whole."""
    return ranked_as_a_whole(sample(matrix)).astype(np.float64)


def uneven(levels: Array) -> bool:
    """Whether most of some levels, which would be standard normal if their lines were alike, spread more widely.

    A block shifts only a few lines, so the median deviation does not see it.
    """
    levels = levels[np.isfinite(levels)]
    if not len(levels):
        return False
    spread = np.median(abs(levels - np.median(levels))) / _NORMAL_DEVIATION
    error = 2 / math.sqrt(len(levels))
    return bool(spread > _WIDER + error)


def rows_differ_in_level(values: Array) -> bool:
    """Whether the means of most rows differ by more than chance."""
    return uneven(_standard_means(values))


def _standard_means(values: Array) -> Array:
    """Each row's mean in units of its standard error, with 0 for the mean of all. It is NaN for an empty row."""
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    sums = np.nansum(values, axis=1)
    means = sums / np.maximum(counts, 1)
    mean_of_all = sums.sum() / max(1, counts.sum())
    degrees_of_freedom = max(1, int(np.maximum(counts - 1, 0).sum()))
    variance_within = float(np.nansum((values - means[:, None]) ** 2)) / degrees_of_freedom
    scaled = (means - mean_of_all) * np.sqrt(counts / max(variance_within, 1e-12))
    return np.where(counts > 0, scaled, np.nan)


def ranks_columns(scores: Array, shape: tuple[int, ...]) -> bool:
    """Whether to rank within the columns of a matrix, and not within its rows. `scores` are its `overall_scores`."""
    by_rows = _difference_of_rows(scores)
    by_columns = _difference_of_rows(scores.T)
    if by_columns > _CLEARLY * by_rows and (by_columns > _MUCH or _rows_differ(scores.T)):
        return True
    rows_are_short = shape[1] < min(_SHORT, shape[0])
    return rows_are_short and not _rows_differ(scores)


def _rows_differ(scores: Array) -> bool:
    """Whether most rows differ in level or in scale. A row's scale is the level of its scores' sizes."""
    return rows_differ_in_level(scores) or rows_differ_in_level(abs(scores))


def _difference_of_rows(scores: Array) -> float:
    """How much the rows differ, in level and in scale together."""
    return _excess(scores) + _excess(abs(scores))


def _excess(values: Array) -> float:
    """The variance between the rows beyond what chance gives, as a share of that within them."""
    means = _standard_means(values)
    count = max(2, len(known(means)))
    variance = float(np.nansum(means**2)) / (count - 1)
    return max(0.0, variance - 1 - _CHANCE_ERRORS * math.sqrt(2 / count)) / int(values.shape[1])
