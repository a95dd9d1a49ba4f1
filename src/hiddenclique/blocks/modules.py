"""The plain modules of a symmetric matrix, which need no search.

A module is a set of lines whose entries with each other stand out. It grows from a line and its closest others. The
*contrast* of a line is its mean entry with the members, less that with the rest. It belongs to the module if its
contrast is likelier for a member. The values count as they are, because ranks cannot tell a module of most lines from
one of all the others.
"""

import math
from collections.abc import Iterator

import numpy as np

from hiddenclique.blocks.arrays import known_median, strips, thinned
from hiddenclique.blocks.scores import SIGNS, Found, Scores
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import check

#: A start is a line and this many of its closest others.
_CLOSEST = 6
#: A set that has not come to rest after so many steps is no plain module.
_MOST_STEPS = 20
#: The contrast of a plain module's members is higher by this many standard deviations of the other lines' contrasts.
_PLAIN = 2.5
#: At least this share of a module's contrast comes from its own entries.
_OWN_SHARE = 0.25
#: The starts of one sign are given up after this many in a row have led to no module.
_PATIENCE = 8
#: The rows from which the median entry is taken.
_MEDIAN_ROWS = 100
#: The median absolute deviation of a standard normal variable.
_NORMAL_DEVIATION = 0.6745


def leads_of(values: Array) -> Array:
    """How far each entry lies above the median. That is 0 on the diagonal, and where the value is missing."""
    leads = np.array(values, np.float64)
    np.fill_diagonal(leads, np.nan)
    leads -= known_median(thinned(leads, _MEDIAN_ROWS))
    return np.nan_to_num(leads, copy=False)


def plain_modules(leads: Array, scores: Scores) -> Iterator[Found]:
    """The plain modules whose scores are significant. Those of one sign share no line."""
    if len(leads) <= 2 * _CLOSEST:
        return
    for sign in SIGNS:
        starts, tightness = _starts(leads, sign)
        totals = sign * leads.sum(axis=1)
        is_free = np.ones(len(leads), np.bool_)
        is_tried = np.zeros(len(leads), np.bool_)
        failures = 0
        for start in starts[np.argsort(-tightness, kind="stable")]:
            if failures == _PATIENCE:
                break
            if not is_free[start].all() or is_tried[start[0]]:
                continue
            check()
            is_tried[start] = True
            failures += 1
            for first in np.unique(start), _widened(leads, start, sign):
                members = _grown(leads, totals, first, sign, is_free)
                module = None if members is None else scores.judged(members, members)
                if module and module.significant and module.sign == sign:
                    failures = 0
                    is_free[module.rows] = False
                    yield module
                    break


def _starts(leads: Array, sign: int) -> tuple[Array, Array]:
    """For each line, a row of it and its closest others, and the sum of the leads among them."""
    starts = np.empty((len(leads), 1 + _CLOSEST), np.int64)
    starts[:, 0] = np.arange(len(leads))
    for strip in strips(leads.shape):
        check()
        starts[strip, 1:] = np.argpartition(-sign * leads[strip], _CLOSEST)[:, :_CLOSEST]
    return starts, sign * leads[starts[:, :, None], starts[:, None, :]].sum(axis=(1, 2))


def mean_leads(leads: Array, members: Vertices, sign: int) -> Array:
    """Each line's mean lead to the members other than itself."""
    others = np.full(len(leads), len(members))
    others[members] -= 1
    return np.asarray(sign * leads[members].sum(axis=0) / others)


def _widened(leads: Array, start: Vertices, sign: int) -> Vertices:
    """The lines that are nearer to a start than to the farthest line. In a module of most lines, the rest is few."""
    means = mean_leads(leads, start, sign)
    return np.flatnonzero(means > (np.median(means[start]) + means.min()) / 2)


def _grown(leads: Array, totals: Array, start: Vertices, sign: int, is_free: Array) -> Vertices | None:
    """The plain module of free lines that a start leads to, if there is one. `totals` are the lines' sums."""
    members = start
    seen = set()
    for _ in range(_MOST_STEPS):
        if not 2 < len(members) < len(leads) - _CLOSEST:
            return None
        means = mean_leads(leads, members, sign)
        contrasts = means - (totals - means * len(members)) / (len(leads) - len(members))
        rest = np.delete(contrasts, members)
        usual = np.median(rest)
        spread = np.median(abs(rest - usual)) / _NORMAL_DEVIATION
        height = np.median(contrasts[members]) - usual
        if height <= 0:
            return None
        # Two normal densities of one spread, weighed by their numbers of lines, cross here.
        cut = usual + height / 2 + spread**2 * math.log(len(rest) / len(members)) / height
        chosen = np.flatnonzero(is_free & (contrasts > cut))
        # A line at the cut may go in and out for ever.
        seen.add(members.tobytes())
        if chosen.tobytes() in seen:
            # The lines outside a module have as high a contrast with each other, but no higher entries.
            stands_out = means[members].mean() - np.delete(means, members).mean() > _OWN_SHARE * height
            return members if stands_out and height > _PLAIN * spread else None
        members = chosen
    return None
