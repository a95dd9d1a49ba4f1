"""Edge weights as evidence: scores that are about standard normal, whatever the weights' own distribution.

Only the order of the weights counts, so neither their unit nor a few huge ones matter, and a weight of 0 or below is
just a light one. An edge is then marked down if its ends have heavy edges throughout, or if edges between such ends are
heavy as a rule. A vertex's level is what it adds to the scores of all its edges.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.graph.graph import Graph, table_of
from hiddenclique.groups.view import LEAST_X, View
from hiddenclique.theory.ranks import normal_scores

#: The rounds of fitting each vertex's level.
_ROUNDS = 6
#: Both ends of an edge move at once, so a full step could overshoot. A round takes this share of one.
_DAMPING = 0.7
#: A level is shrunk as if its vertex had at least this many more edges of score 0, which keeps the fit well defined.
_LEAST_SHRINKING = 0.1
#: Vertices are alike in level if theirs round to the same multiple of this.
_LIKE_LEVELS = 0.3
#: This share of the highest levels count as one, and so do the lowest. Otherwise a heavy group would make up a class
#: of its own, and look ordinary there.
_EXTREME = 0.05
#: Edges are alike in their ends' degrees if the logarithms of their chances lie in one interval of this length.
_LIKE_DEGREES = 0.25
#: What is left after marking down is scaled back up, but by no more than this, as it may be nothing but misfit.
_MOST_SCALE = 2.0
#: This stands for a variance of 0 in a division.
_LEAST_VARIANCE = 1e-12


def plain_scores_of(graph: Graph) -> Array | None:
    """The normal score of each edge's weight or of its number of rows, whichever is the more unusual.

    It is None if all the edges are alike.
    """
    table = table_of(graph)
    # A table may be kept for its times or its directions alone.
    if not table or (table.weights is None and len(table) == graph.m):
        return None
    # Rounding hides the order in which a pair's rows were added up.
    totals = table.totals.astype(np.float32)
    by_total = None if totals.min() == totals.max() else normal_scores(totals)
    if table.weights is None or len(table) == graph.m:
        return by_total
    repeats = table.repeats.astype(np.float32)
    if repeats.min() == repeats.max():
        return by_total
    by_repeats = normal_scores(repeats)
    if by_total is None:
        return by_repeats
    # Most pairs have the fewest rows. That says nothing, so it must not lift their light weights.
    return normal_scores(np.where(repeats > repeats.min(), np.fmax(by_total, by_repeats), by_total))


def marked_down(view: View, scores: Array) -> Array:
    """What is left of the plain scores of a view's edges, once their ends have been allowed for."""
    tails, heads = view.ends
    levels = _levels(view, scores)
    left = scores - levels[tails] - levels[heads]
    scale = math.sqrt(_variance(scores) / max(_variance(left), _LEAST_VARIANCE))
    left *= min(_MOST_SCALE, scale)
    left = _standardised(left, _classes_by_level(view, levels))
    return _standardised(left, _classes_by_degree(view))


def _levels(view: View, scores: Array) -> Array:
    """The level of each vertex. It is shrunk towards 0 as far as the vertex's edges are few."""
    tails, heads = view.ends
    degrees = view.graph.degrees().astype(np.float64)
    levels = np.zeros(view.n, np.float32)
    # The variance of the levels is the covariance of two edges that meet.
    products = float((view.sums(scores) ** 2 - view.sums(scores**2)).sum())
    meetings = float(degrees @ (degrees - 1))
    level_variance = products / max(1.0, meetings)
    if level_variance <= 0:
        return levels
    # This is the ratio of the noise's variance to the levels', because a score is two levels and noise.
    shrinking = max(_LEAST_SHRINKING, _variance(scores) / level_variance - 2)
    for _ in range(_ROUNDS):
        unexplained = view.sums(scores - levels[tails] - levels[heads])
        levels += _DAMPING * (unexplained - shrinking * levels) / (degrees + shrinking)
    return levels


def _variance(scores: Array) -> float:
    """The variance of scores whose mean is about 0."""
    return float(np.mean(scores**2, dtype=np.float64))


def _classes_by_level(view: View, levels: Array) -> Array:
    """For each edge, a number that it shares with the edges whose ends have like levels."""
    tails, heads = view.ends
    lowest, highest = np.quantile(levels, [_EXTREME, 1 - _EXTREME])
    grades = np.round(np.clip(levels, lowest, highest) / _LIKE_LEVELS).astype(np.int16)
    grades -= grades.min()
    lower = np.minimum(grades[tails], grades[heads])
    higher = np.maximum(grades[tails], grades[heads])
    return np.asarray(lower * (grades.max() + 1) + higher)


def _classes_by_degree(view: View) -> Array:
    """For each edge, a number that it shares with the edges that the null model finds about as likely."""
    tails, heads = view.ends
    log_x = np.log(np.maximum(view.model.x, LEAST_X), dtype=np.float32)
    log_chances = log_x[tails] + log_x[heads]
    return np.asarray((log_chances - log_chances.min()) / _LIKE_DEGREES).astype(np.int16)


def _standardised(scores: Array, classes: Array) -> Array:
    """The scores less the mean of their class, and scaled down where its variance is over 1."""
    current().check()
    sizes = np.maximum(1, np.bincount(classes))
    means = (np.bincount(classes, scores) / sizes).astype(np.float32)
    centred = scores - means[classes]
    variances = np.bincount(classes, centred**2) / sizes
    scales = np.sqrt(np.maximum(1, variances), dtype=np.float32)
    return np.asarray(centred / scales[classes])
