"""Symmetric matrices whose entries are not independent, as correlations and distances are not.

If i is close to j and j to k, then i is close to k. So even the correlations of pure noise hold blocks that no matrix
of independent entries would. For n variables measured m times, the mean product τ of the standardised entries around a
triangle is 1/√m. The sum over a set of k variables then has a χ² distribution, and a mean entry of z has the evidence

    (t - ln(1 + t)) / 2τ²,    with t = τ (k - 1) z

As τ falls to 0, this becomes the evidence (k - 1)² z² / 4 of independent entries.
"""

import math

import numpy as np

from hiddenclique.blocks.arrays import known, known_median, other_lines, thinned
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import SIGN_PRICE, Found, Scores
from hiddenclique.core.arrays import Array, Vertices

#: The lines inside a block, and those outside it, that stand for the others.
_SAMPLE = 300
#: Below this t, the correction is under a tenth of the evidence, and within the error of τ.
_NEGLIGIBLE = 0.1
#: τ counts only beyond this many of its standard errors, so that independent entries get no correction.
_CHANCE_ERRORS = 3
#: A member is weak if it stands out by less than this share of what the average one does.
_WEAK = 0.5


def allowing_for_triangles(ranking: Ranking, scores: Scores, block: Found, taken: Vertices) -> Found:
    """A block of a symmetric matrix, with no more members and surprise than the triangles outside it allow.

    A variable that is close to one member by chance is close to all of them. So weak members are dropped, and the
    members of earlier blocks, which are `taken`, are no evidence.
    """
    outside = thinned(other_lines(block.rows, scores.shape[0]), _SAMPLE)
    if len(outside) < 3:
        return block
    tau = _triangles(block.sign * scores.values[np.ix_(outside, outside)])
    if tau <= 0:
        return block

    def t_of(members: Vertices) -> float:
        if len(members) < 2:
            return 0.0
        return tau * (len(members) - 1) * _mean_entry(ranking, scores, members, outside, block.sign)

    if t_of(block.rows) < _NEGLIGIBLE:
        return block
    members = block.rows if scores.block_shape else _strong_members(ranking, block, outside)
    fresh = np.setdiff1d(members, taken)
    t = t_of(fresh)
    evidence = (t - math.log1p(t)) / (2 * tau**2)
    surprise = evidence - float(scores.prices[0][len(fresh)]) - SIGN_PRICE
    return Found(members, members, block.sign, min(scores.judged(members, members).surprise, surprise))


def _triangles(values: Array) -> float:
    """The τ of a symmetric matrix, less what chance could give."""
    rest = values.astype(np.float64)
    # A block pushes all the other scores one way, which must not pass for triangles.
    rest -= rest.mean(axis=0) + rest.mean(axis=1)[:, None] - rest.mean()
    np.fill_diagonal(rest, 0)
    products = float(np.vdot(rest @ rest, rest))
    squares = max(float(np.vdot(rest, rest)), 1e-12)
    # Among independent entries τ has the standard error √(6/n³).
    return float(products / squares**1.5 - _CHANCE_ERRORS * math.sqrt(6) / len(rest) ** 1.5)


def _mean_entry(ranking: Ranking, scores: Scores, members: Vertices, outside: Vertices, sign: int) -> float:
    """The z of a set. Ranks understate one that is far above the rest of its rows, so its values may speak for it."""
    inside = thinned(members, _SAMPLE)
    by_ranks = sign * float(scores.values[np.ix_(inside, inside)].mean()) / (1 - len(members) / scores.shape[0])
    within = known(sign * ranking.observed_values(inside, inside))
    beside = known(sign * ranking.observed_values(inside, outside))
    if not len(within) or not len(beside) or not beside.std():
        return max(0.0, by_ranks)
    by_values = float((within.mean() - beside.mean()) / beside.std())
    return max(0.0, by_ranks, by_values)


def _strong_members(ranking: Ranking, block: Found, outside: Vertices) -> Vertices:
    """What is left of a block when its weak members are dropped one by one, the weakest first. At least two stay."""
    beside = ranking.observed_values(thinned(block.rows, _SAMPLE), outside)
    leads = block.sign * (ranking.observed_values(block.rows, block.rows) - known_median(beside))
    seen = ~np.isnan(leads)
    sums = np.nansum(leads, axis=1)
    counts = seen.sum(axis=1)
    kept = np.ones(len(leads), np.bool_)
    for _ in range(len(kept) - 2):
        means = np.where(kept, sums / np.maximum(counts, 1), np.inf)
        weakest = means.argmin()
        average = sums[kept].sum() / max(1, counts[kept].sum())
        if means[weakest] >= _WEAK * average:
            break
        kept[weakest] = False
        sums -= np.nan_to_num(leads[weakest])
        counts -= seen[weakest]
    return block.rows[kept]
