"""Symmetric matrices whose entries are not independent, as correlations and distances are not.

If i is close to j and j to k, then i is close to k. So even the correlations of pure noise hold blocks that no matrix
of independent entries would. For n variables measured m times, the mean product τ of the standardised entries around a
triangle is 1/√m. The sum over a set of k variables then has a χ² distribution, and a mean entry of z has the evidence

    (t - ln(1 + t)) / 2τ²,    with t = τ (k - 1) z

As τ falls to 0, this becomes the evidence (k - 1)² z² / 4 of independent entries.
"""

import math

import numpy as np

from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import Found, Scores

#: The lines inside a block, and those outside it, that stand for the others.
_SAMPLE = 300
#: Below this t, the correction is under a tenth of the evidence, and within the error of τ.
_NEGLIGIBLE = 0.1


def allowing_for_triangles(ranking: Ranking, scores: Scores, block: Found) -> Found:
    """A block of a symmetric matrix, with no more surprise than the triangles outside it allow."""
    k, n = len(block.rows), scores.shape[0]
    inside, outside = (own[:: 1 + len(own) // _SAMPLE] for own in (block.rows, np.delete(np.arange(n), block.rows)))
    if len(outside) < 3:
        return block
    rest = block.sign * scores.values[np.ix_(outside, outside)].astype(np.float64)
    # The block pushes all the other scores one way, which must not pass for triangles.
    rest -= rest.mean(axis=0) + rest.mean(axis=1)[:, None] - rest.mean()
    np.fill_diagonal(rest, 0)
    products = float(np.vdot(rest @ rest, rest)) / max(float(np.vdot(rest, rest)), 1e-12) ** 1.5
    # Among independent entries this sum has the standard deviation √6, in the same unit.
    tau = products - 3 * math.sqrt(6) / len(outside) ** 1.5
    # Ranks understate a block that is far above the rest of its rows, so the values themselves may speak for it.
    within, beside = (block.sign * ranking.observed_values(inside, own) for own in (inside, outside))
    within, beside = within[within == within], beside[beside == beside]
    if not len(beside) or not beside.std():
        return block
    lead = float((within.mean() - beside.mean()) / beside.std())
    t = tau * (k - 1) * max(lead, block.sign * float(scores.values[np.ix_(inside, inside)].mean()) / (1 - k / n))
    if tau <= 0 or t < _NEGLIGIBLE:
        return block
    surprise = (t - math.log1p(t)) / (2 * tau**2) - float(scores.prices[0][k]) - math.log(2)
    return block._replace(surprise=min(block.surprise, surprise))
