"""Symmetric matrices whose entries are not independent, as correlations and distances are not.

If i is close to j and j to k, then i is close to k. So even the correlations of pure noise hold blocks that no matrix
of independent entries would. For n variables measured m times, the mean product τ of the standardised entries around a
triangle is 1/√m. The sum over a set of k variables then has a χ² distribution, and a mean entry of z has the evidence

    (t - ln(1 + t)) / 2τ²,    with t = τ (k - 1) z

As τ falls to 0, this becomes the evidence (k - 1)² z² / 4 of independent entries.

Entries that pile up at their lowest value are *folded*: they are the sizes of correlations, without the signs. Their
triangles have a mean product of about τ², an entry's z is that of its rank among such sizes, and a set has had the
choice of a sign for each member.
"""

import math
from collections.abc import Sequence

import numpy as np

from hiddenclique.blocks.arrays import known, known_median, other_lines, thinned
from hiddenclique.blocks.ranking import Ranking
from hiddenclique.blocks.scores import SIGN_PRICE, SIGNS, Found, Scores
from hiddenclique.core.arrays import Array, Vertices

#: The lines inside a block, and those outside it, that stand for the others.
_SAMPLE = 300
#: τ counts only beyond this many of its standard errors, so that independent entries get no correction.
_CHANCE_ERRORS = 3
#: A member is weak if it stands out by less than this share of what the average one does.
_WEAK = 0.5


def allowing_for_triangles(ranking: Ranking, scores: Scores, block: Found, modules: Sequence[Vertices] = ()) -> Found:
    """A block of a symmetric matrix, with no more members and surprise than the triangles outside it allow.

    A variable that is close to one member by chance is close to all of them, so weak members are dropped. The triangles
    that some other `modules` make by standing out are not counted.
    """
    outside = thinned(other_lines(block.rows, scores.shape[0]), _SAMPLE)
    if len(outside) < 3:
        return block
    classes = np.zeros(scores.shape[0], np.int64)
    for number, module in enumerate(modules, 1):
        classes[module] = number
    tau = _triangles(block.sign * scores.values[np.ix_(outside, outside)], classes[outside])
    if tau <= 0:
        return block

    members = block.rows if scores.block_shape else _strong_members(ranking, block, outside)
    inside = thinned(members, _SAMPLE)
    within = known(block.sign * ranking.observed_values(inside, inside))
    beside = known(block.sign * ranking.observed_values(inside, outside))
    if not len(within) or not len(beside) or not beside.std():
        return block
    price = float(scores.prices[0][len(members)]) + SIGN_PRICE
    if _are_folded(beside):
        tau = math.sqrt(tau)
        mean_entry = _mean_size(within, beside)
        price += len(members) * SIGN_PRICE
    else:
        mean_entry = float((within.mean() - beside.mean()) / beside.std())
    t = tau * (len(members) - 1) * max(0.0, mean_entry)
    surprise = (t - math.log1p(t)) / (2 * tau**2) - price
    return Found(members, members, block.sign, min(scores.judged(members, members).surprise, surprise))


def are_dependent(scores: Scores) -> bool:
    """Whether a symmetric matrix has more triangles of either sign than independent entries would give."""
    lines = thinned(np.arange(scores.shape[0]), _SAMPLE)
    values = scores.values[np.ix_(lines, lines)]
    return any(_triangles(sign * values, np.zeros(len(lines))) > 0 for sign in SIGNS)


def _triangles(values: Array, classes: Array) -> float:
    """The τ of a symmetric matrix once each line's mean in each class is taken out, less what chance could give."""
    rest = values.astype(np.float64)
    for number in np.unique(classes):
        lines = classes == number
        rest[lines] -= rest[lines].mean(axis=0)
        rest[:, lines] -= rest[:, lines].mean(axis=1, keepdims=True)
    np.fill_diagonal(rest, 0)
    products = float(np.vdot(rest @ rest, rest))
    squares = max(float(np.vdot(rest, rest)), 1e-12)
    # Among independent entries τ has the standard error √(6/n³).
    return float(products / squares**1.5 - _CHANCE_ERRORS * math.sqrt(6) / len(rest) ** 1.5)


def _are_folded(entries: Array) -> bool:
    """Whether the lower half of some entries is narrower than their middle half."""
    lowest, lower, middle, upper = np.quantile(entries, [0, 0.25, 0.5, 0.75])
    return bool(middle - lowest < upper - lower)


def _mean_size(within: Array, beside: Array) -> float:
    """The mean z of folded entries, if those `beside` them are the sizes of standard normal ones."""
    from scipy.special import ndtri

    shares = np.searchsorted(np.sort(beside), within) / (len(beside) + 1)
    return float(ndtri((1 + shares) / 2).mean())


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
