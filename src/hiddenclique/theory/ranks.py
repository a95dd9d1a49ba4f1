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
    ordered = np.take_along_axis(rows, order, axis=1)
    # NaN sorts last, and differs from itself, so each one is a run of its own.
    ends_run = np.ones(rows.shape, np.bool_)
    ends_run[:, :-1] = ordered[:, 1:] != ordered[:, :-1]
    counts = np.count_nonzero(~np.isnan(ordered), axis=1)
    if ends_run.all() and np.ptp(counts) == 0:
        # Rows that have no ties and equally many numbers all have the scores of the first.
        ends_run = ends_run[:1]
        counts = counts[:1]
    scores = np.empty(rows.shape, np.float32)
    np.put_along_axis(scores, order, _in_order(ends_run, counts), axis=1)
    return scores.reshape(values.shape)


def _in_order(ends_run: Array, counts: Array) -> Array:
    """The scores of sorted rows that have `counts` numbers each. `ends_run` marks the last of each run of equals."""
    from scipy.special import ndtri

    # For each run: its length, the values of its row up to its end, and all the numbers in its row.
    width = ends_run.shape[1]
    ends = np.flatnonzero(ends_run) + 1
    lengths = np.diff(ends, prepend=0)
    rows = (ends - 1) // width
    ranks = ends - rows * width
    totals = np.maximum(counts, 1)[rows]

    # A standard normal's mean between two quantiles is the fall in its density there, over the share between them.
    # The density is 0 at the end of each row, which therefore also serves as the start of the next.
    quantiles = ndtri(np.minimum(ranks / totals, 1))
    density = np.exp(-(quantiles**2) / 2) / math.sqrt(2 * math.pi)
    means = -np.diff(density, prepend=0) * totals / lengths
    scores = np.where(ranks <= totals, means, np.nan).astype(np.float32)
    return np.repeat(scores, lengths).reshape(ends_run.shape)
