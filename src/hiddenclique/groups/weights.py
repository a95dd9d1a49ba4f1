"""Edge weights as evidence: normal scores, which are standard normal whatever the weights' own distribution.

Only the order of the weights counts, so neither their unit nor a few huge ones matter. An edge is compared with edges
whose ends have like degrees, and is then marked down if its ends have heavy edges throughout.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.groups.network import View

#: Edges are compared if the logarithms of their chances in the null model lie in one interval of this length.
_LIKE_DEGREES = 0.25
#: The rounds of fitting each vertex's level.
_ROUNDS = 6
#: What the levels leave is scaled back up, but by no more than this, as it may be nothing but their misfit.
_MOST_SCALE = 2.0


def normal_scores(values: Array, classes: Array) -> Array:
    """For each value, the mean of a standard normal variable over the quantiles that it takes up in its class."""
    from scipy.special import ndtri

    order = np.argsort(values)
    order = order[np.argsort(classes[order], kind="stable")]
    values, classes, sizes = values[order], classes[order], np.bincount(classes)
    current().check()
    firsts = np.flatnonzero(np.append(True, (values[1:] != values[:-1]) | (classes[1:] != classes[:-1])))
    ties, classes = np.diff(firsts, append=len(values)), classes[firsts]
    # One run of ties ends where the next begins, and the normal density is 0 at both ends of a class.
    density = np.exp(-(ndtri((firsts - (np.cumsum(sizes) - sizes)[classes]) / sizes[classes]) ** 2) / 2)
    means = -np.diff(density, append=0) * sizes[classes] / ties / math.sqrt(2 * math.pi)
    scores = np.empty(len(values), np.float32)
    scores[order] = np.repeat(means.astype(np.float32), ties)
    return scores


def _without_levels(view: View, scores: Array) -> Array:
    """The scores less a level for each end. A level is shrunk towards 0 as far as the vertex's edges are few."""
    tails, heads = (np.ascontiguousarray(end) for end in view.ends)

    def sums(values: Array) -> Array:
        current().check()
        return np.asarray(np.bincount(tails, values, view.n) + np.bincount(heads, values, view.n))

    degrees, variance = view.graph.degrees().astype(np.float64), float(np.mean(scores**2, dtype=np.float64))
    # The variance of the levels is the covariance of two edges that meet.
    between = float((sums(scores) ** 2 - sums(scores**2)).sum()) / max(1.0, float(degrees @ (degrees - 1)))
    if between <= 0:
        return scores
    shrinking, levels, left = max(0.1, variance / between - 2), np.zeros(view.n, np.float32), scores
    for _ in range(_ROUNDS):
        # Both ends of an edge move at once, so a full step could overshoot.
        levels += 0.7 * (sums(left) - shrinking * levels) / (degrees + shrinking)
        left = scores - levels[tails] - levels[heads]
    return np.asarray(left * min(_MOST_SCALE, math.sqrt(variance / float(np.mean(left**2, dtype=np.float64)))))


def weight_scores(view: View, amounts: Array) -> Array:
    """The normal score of each edge of a view, whose weights are `amounts`."""
    tails, heads = view.ends
    logs = np.log(np.maximum(view.model.x, 1e-30), dtype=np.float32)
    chances = logs[tails] + logs[heads]
    return _without_levels(view, normal_scores(amounts, ((chances - chances.min()) / _LIKE_DEGREES).astype(np.int16)))
