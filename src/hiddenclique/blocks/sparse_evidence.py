"""The surprise of a block of marks.

A block cuts the matrix into four quarters, whose marks are compared with what the null model expects. But real chances
are never exactly products, and in a large matrix the least misfit is significant. So a block must also stand out from
its like: its rows must have more marks in its columns than in other columns that are as full outside the block, and the
same with the sides exchanged. The least of the three kinds of evidence counts.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.blocks.sparse_marks import Marks
from hiddenclique.core.arrays import Array

#: Chances are kept this far from 0 and 1, where their logarithms have no bound.
_LEAST_CHANCE = 1e-12


class Cut(NamedTuple):
    """A block's rows and columns, its sign, which is 1 if it has more marks than expected, and its surprise."""

    members: tuple[Array, Array]
    sign: int
    surprise: float


def evidence(cells: Any, observed: Any, expected: Any) -> Any:
    """Minus the logarithm of Chernoff's bound on the chance of a count of marks this far from the expected one."""
    from scipy.special import rel_entr

    cells = np.maximum(cells, _LEAST_CHANCE)
    chance = np.clip(expected / cells, _LEAST_CHANCE, 1 - _LEAST_CHANCE)
    share = np.clip(observed / cells, 0, 1)
    return cells * (rel_entr(share, chance) + rel_entr(1 - share, 1 - chance))


def evidence_against_like(marks: Marks, side: int, members: tuple[Array, Array], sign: int) -> float:
    """The evidence in a block if each of its lines on one side has its marks shuffled among like lines across.

    Where the block's lines across are all emptier outside it than the others, as in a matrix of several blocks, they
    have no like. But a fuller line is then a fair comparison for a raised block, and an emptier one for a lowered one.
    That is what isotonic regression gives. The better of the two comparisons counts, at the price of choosing it.
    """
    from scipy.optimize import isotonic_regression

    lines, across = members[side], members[1 - side]
    inside = marks.observed(1 - side, lines)
    classes = _classes(marks, 1 - side, lines, inside)
    count = int(classes.max()) + 1

    # The tables have a row for each kind of the block's lines, and a column for each class.
    kinds, heights = np.unique(marks.kinds[side][lines], return_counts=True)
    widths = marks.by_class(side, marks.used[1 - side], classes, count)[kinds].astype(np.float64)
    widths_inside = marks.by_class(side, across, classes, count)[kinds].astype(np.float64)
    found = np.array(
        [np.bincount(classes, marks.observed(1 - side, lines & (marks.kinds[side] == kind)), count) for kind in kinds]
    )

    shares = widths_inside / np.maximum(widths, 1)
    pooled_shares = shares.copy()
    for kind, is_open in enumerate(widths > 0):
        if is_open.any():
            fit = isotonic_regression(shares[kind, is_open], weights=widths[kind, is_open], increasing=sign > 0)
            pooled_shares[kind, is_open] = fit.x

    cells = float(heights @ widths_inside.sum(axis=1))
    observed = float(inside[across].sum())
    return max(_two_samples(cells, observed, found, own, sign) for own in (shares, pooled_shares)) - math.log(2)


def _classes(marks: Marks, side: int, across: Array, inside: Array) -> Array:
    """The n lines of a side in √n classes, by how full they are outside some lines across that hold `inside` marks."""
    room = marks.open_sums(side, marks.degrees[1 - side] * ~across)
    fullness = (marks.degrees[side] - inside) / np.maximum(room, 1)
    ordered = np.sort(fullness[marks.used[side]])
    step = math.isqrt(len(ordered))
    return np.asarray(np.searchsorted(ordered[step::step], fullness, "right"))


def _two_samples(cells: float, observed: float, found: Array, shares: Array, sign: int) -> float:
    """The evidence in a block's `observed` marks, if each of those `found` falls into it with the chance in `shares`.

    What the block has too many, the cells that it is compared with have too few. They count as one sample, of the size
    that gives the block's count its true variance.
    """
    expected = float((found * shares).sum())
    excess = observed - expected
    if sign * excess <= 0 or expected == 0:
        return 0.0
    others = expected / float((found * shares**2).sum()) - 1
    inside = evidence(cells, observed, expected)
    return float(inside + evidence(others * cells, others * expected - excess, others * expected))
