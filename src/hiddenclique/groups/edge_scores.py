"""Edge weights as evidence: scores that are about standard normal, whatever the weights' own distribution.

Only the order of the weights counts, so neither their unit nor a few huge ones matter, and a weight of 0 or below is
just a light one. An edge is then marked down if its ends have heavy edges throughout, or if edges between such ends are
heavy as a rule.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.groups.view import View

#: The rounds of fitting each vertex's level.
_ROUNDS = 6
#: Vertices are alike in level if theirs round to the same multiple of this. The highest and the lowest few count as
#: one, or else a heavy group would make up a class of its own and look ordinary there.
_LIKE_LEVELS, _EXTREME = 0.3, 0.05
#: Edges are alike in their ends' degrees if the logarithms of their chances lie in one interval of this length.
_LIKE_DEGREES = 0.25
#: What is left after marking down is scaled back up, but by no more than this, as it may be nothing but misfit.
_MOST_SCALE = 2.0


def _levels(view: View, scores: Array) -> Array:
    """What each vertex adds to the scores of its edges. A level is shrunk towards 0 as far as its edges are few."""
    (tails, heads), sums = view.ends, view.sums
    degrees, levels = view.graph.degrees().astype(np.float64), np.zeros(view.n, np.float32)
    # The variance of the levels is the covariance of two edges that meet.
    between = float((sums(scores) ** 2 - sums(scores**2)).sum()) / max(1.0, float(degrees @ (degrees - 1)))
    if between > 0:
        shrinking = max(0.1, _variance(scores) / between - 2)
        for _ in range(_ROUNDS):
            # Both ends of an edge move at once, so a full step could overshoot.
            levels += 0.7 * (sums(scores - levels[tails] - levels[heads]) - shrinking * levels) / (degrees + shrinking)
    return levels


def _variance(scores: Array) -> float:
    return float(np.mean(scores**2, dtype=np.float64))


def _within(classes: Array, scores: Array) -> Array:
    """The scores less the mean of their class, and scaled down where its variance is over 1."""
    current().check()
    sizes = np.maximum(1, np.bincount(classes))
    scores = scores - (np.bincount(classes, scores) / sizes).astype(np.float32)[classes]
    return np.asarray(
        scores / np.sqrt(np.maximum(1, np.bincount(classes, scores**2) / sizes), dtype=np.float32)[classes]
    )


def marked_down(view: View, scores: Array) -> Array:
    """What is left of the `normal_scores` of a view's edges, once their ends have been allowed for."""
    (tails, heads), levels = view.ends, _levels(view, scores)
    left = scores - levels[tails] - levels[heads]
    left *= min(_MOST_SCALE, math.sqrt(_variance(scores) / max(_variance(left), 1e-12)))

    grades = np.round(np.clip(levels, *np.quantile(levels, [_EXTREME, 1 - _EXTREME])) / _LIKE_LEVELS).astype(np.int16)
    grades -= grades.min()
    low, high = np.minimum(grades[tails], grades[heads]), np.maximum(grades[tails], grades[heads])
    logs = np.log(np.maximum(view.model.x, 1e-30), dtype=np.float32)
    chances = logs[tails] + logs[heads]
    return _within(
        ((chances - chances.min()) / _LIKE_DEGREES).astype(np.int16), _within(low * (grades.max() + 1) + high, left)
    )
