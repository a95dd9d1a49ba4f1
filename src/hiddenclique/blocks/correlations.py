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
from hiddenclique.core.arrays import Array, Vertices

#: The lines inside a block, and those outside it, that stand for the others.
_SAMPLE = 300
#: Below this t, the correction is under a tenth of the evidence, and within the error of τ.
_NEGLIGIBLE = 0.1


def allowing_for_triangles(ranking: Ranking, scores: Scores, block: Found, taken: Vertices) -> Found:
    """A block of a symmetric matrix, with no more members and surprise than the triangles outside it allow.

    A variable that is close to one member by chance is close to all of them. So weak members are dropped, and the
    members of earlier blocks, which are `taken`, are no evidence.
    """
    outside = _some(np.delete(np.arange(scores.shape[0]), block.rows))
    if len(outside) < 3 or (tau := _triangles(block.sign * scores.values[np.ix_(outside, outside)])) <= 0:
        return block
    if tau * (len(block.rows) - 1) * _mean_entry(ranking, scores, block.rows, outside, block.sign) < _NEGLIGIBLE:
        return block
    members = block.rows if scores.block_shape else _strong_members(ranking, block, outside)
    fresh = np.setdiff1d(members, taken)
    t = tau * (len(fresh) - 1) * _mean_entry(ranking, scores, fresh, outside, block.sign) if len(fresh) > 1 else 0
    surprise = (t - math.log1p(t)) / (2 * tau**2) - float(scores.prices[0][len(fresh)]) - math.log(2)
    return Found(members, members, block.sign, min(scores.judged(members, members).surprise, surprise))


def _some(lines: Vertices) -> Vertices:
    return lines[:: 1 + len(lines) // _SAMPLE]


def _triangles(values: Array) -> float:
    """The τ of a symmetric matrix, less three of its standard errors."""
    rest = values.astype(np.float64)
    # A block pushes all the other scores one way, which must not pass for triangles.
    rest -= rest.mean(axis=0) + rest.mean(axis=1)[:, None] - rest.mean()
    np.fill_diagonal(rest, 0)
    products = float(np.vdot(rest @ rest, rest)) / max(float(np.vdot(rest, rest)), 1e-12) ** 1.5
    # Among independent entries this sum has the standard deviation √6, in the same unit.
    return float(products - 3 * math.sqrt(6) / len(rest) ** 1.5)


def _mean_entry(ranking: Ranking, scores: Scores, members: Vertices, outside: Vertices, sign: int) -> float:
    """The z of a set. Ranks understate one that is far above the rest of its rows, so its values may speak for it."""
    inside = _some(members)
    ranked = sign * float(scores.values[np.ix_(inside, inside)].mean()) / (1 - len(members) / scores.shape[0])
    within, beside = (sign * ranking.observed_values(inside, own) for own in (inside, outside))
    within, beside = within[within == within], beside[beside == beside]
    if not len(within) or not len(beside) or not beside.std():
        return max(0.0, ranked)
    return max(0.0, ranked, float((within.mean() - beside.mean()) / beside.std()))


def _strong_members(ranking: Ranking, block: Found, outside: Vertices) -> Vertices:
    """What is left when the weakest member is dropped for as long as it stands out half as far as the average one."""
    beside = block.sign * ranking.observed_values(_some(block.rows), outside)
    leads = block.sign * ranking.observed_values(block.rows, block.rows)
    leads -= np.median(beside[beside == beside]) if (beside == beside).any() else 0
    seen, kept = leads == leads, np.ones(len(leads), np.bool_)
    sums, counts = np.nansum(leads, axis=1), seen.sum(axis=1)
    for _ in range(len(kept) - 2):
        means = np.where(kept, sums / np.maximum(counts, 1), np.inf)
        weakest = means.argmin()
        if means[weakest] >= sums[kept].sum() / max(1, counts[kept].sum()) / 2:
            break
        kept[weakest] = False
        sums, counts = sums - np.nan_to_num(leads[weakest]), counts - seen[weakest]
    return block.rows[kept]
