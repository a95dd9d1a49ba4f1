"""k-means: clusters of points, chosen so that the squared distances to their centres have a small sum.

SciPy has two versions, and neither does as well here. Its `kmeans` starts from uniformly random points, and loses some
of many small classes. Its `kmeans2` can start by k-means++, but never stops early and is slower for many classes.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current

#: One start often leaves two centres in one cluster, and the best of this many seldom does.
_STARTS = 8
#: Lloyd's algorithm settles well within this many steps if there are clusters, and drifts for long if there are none.
_MOST_STEPS = 30
#: A sample of this many points places the centres about as well as all of them do.
_SAMPLE = 20_000


def kmeans(points: Array, count: int, rng: np.random.Generator) -> Array:
    """For each row of `points`, which of at most `count` clusters it belongs to."""
    sample = points if len(points) <= _SAMPLE else rng.choice(points, _SAMPLE, replace=False)
    tries = (_settle(sample, _spread_out(sample, count, rng)) for _ in range(_STARTS))
    centres = min(tries, key=lambda centres: squared_distances(sample, centres).min(axis=1).sum())
    return np.asarray(squared_distances(points, centres).argmin(axis=1))


def squared_distances(points: Array, centres: Array) -> Array:
    """The squared distance from each row of `points` to each row of `centres`."""
    lengths = np.einsum("ij,ij->i", points, points)[:, None] + np.einsum("ij,ij->i", centres, centres)
    return np.asarray(np.maximum(lengths - 2 * points @ centres.T, 0))


def _spread_out(points: Array, count: int, rng: np.random.Generator) -> Array:
    """First centres, by greedy k-means++: draw a few points that lie far from the centres so far, and add the best."""
    # This is the usual number of points to draw for each centre.
    candidates = 2 + int(math.log(count))
    chosen = [int(rng.integers(len(points)))]
    nearest = squared_distances(points, points[chosen])[:, 0]
    while len(chosen) < count and nearest.any():
        current().check()
        drawn = rng.choice(len(points), candidates, p=nearest / nearest.sum())
        after = np.minimum(nearest[:, None], squared_distances(points, points[drawn]))
        best = after.sum(axis=0).argmin()
        chosen.append(drawn[best])
        nearest = after[:, best]
    return points[chosen]


def _settle(points: Array, centres: Array) -> Array:
    """Lloyd's algorithm: move each centre to the mean of the points that are nearest to it, until none moves."""
    for _ in range(_MOST_STEPS):
        current().check()
        nearest = squared_distances(points, centres).argmin(axis=1)
        # This mask has a row for each centre. One that has no members stays where it is.
        members = nearest == np.arange(len(centres))[:, None]
        sizes = members.sum(axis=1, keepdims=True)
        means = np.where(sizes > 0, members @ points / np.maximum(sizes, 1), centres)
        if np.array_equal(means, centres):
            break
        centres = means
    return centres
