"""Normal scores, which put values of any distribution on the scale of a standard normal variable by their ranks."""

import math

import numpy as np

from hiddenclique.core.arrays import Array


def normal_scores(values: Array) -> Array:
    """For each value, the mean of a standard normal variable over the quantiles that it and its equals take up.

    Each row of a matrix is ranked by itself. NaN takes no rank, and stays NaN. So a row's scores add up to 0, and their
    variance is at most 1.

    >>> [round(float(score), 2) + 0 for score in normal_scores(np.array([5.0, 1e9, 5.0, np.nan, -3.0]))]
    [0.0, 1.27, 0.0, nan, -1.27]
    """
    rows = np.atleast_2d(values)
    order = np.argsort(rows, axis=1)
    ordered, last = np.take_along_axis(rows, order, axis=1), np.ones(rows.shape, np.bool_)
    # NaN sorts last, and differs from itself.
    last[:, :-1] = ordered[:, 1:] != ordered[:, :-1]
    counts = np.count_nonzero(ordered == ordered, axis=1)
    if last.all() and not np.ptp(counts):
        last, counts = last[:1], counts[:1]
    scores = np.empty(rows.shape, np.float32)
    np.put_along_axis(scores, order, _in_order(last, counts), axis=1)
    return scores.reshape(values.shape)


def _in_order(last: Array, counts: Array) -> Array:
    """The scores of sorted rows that have `counts` numbers each. `last` marks the end of each run of equals."""
    from scipy.special import ndtri

    ends, width = np.flatnonzero(last) + 1, last.shape[1]
    lengths, rows = np.diff(ends, prepend=0), (ends - 1) // width
    places, counts = ends - rows * width, np.maximum(counts, 1)[rows]
    # The density is 0 at the end of each row, which therefore also serves as the start of the next.
    density = np.exp(-(ndtri(np.minimum(places / counts, 1)) ** 2) / 2) / math.sqrt(2 * math.pi)
    means = -np.diff(density, prepend=0) * counts / lengths
    return np.repeat(np.where(places <= counts, means, np.nan).astype(np.float32), lengths).reshape(last.shape)
