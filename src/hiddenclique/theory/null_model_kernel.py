"""The null model of `theory.significance`, in which i and j are linked with probability min(1, x_i x_j).

Computes: each vertex's expected degree, and the x for which those are the observed degrees.

Needs: vertices in classes of equal x, which are positive and ascend within each side. The classes of the second side
start at `cut`, which is 0 if the graph has one side.

Why fast: the vertices of one degree are one class, and as x grows the place where the products reach 1 only moves down.
"""

import math

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import kernel, routine

#: The fit ends when every expected degree is within this share of the observed one.
_TOLERANCE = 1e-4
#: Some degrees have no exact fit, such as those of a star, and x would then move without end.
_MOST_ROUNDS = 500


@routine
def _reach(x: Array, counts: Array, start: int, stop: int, first: int, last: int, out: Array) -> None:
    """For the classes from `start` to `stop`, the expected links to those from `first` to `last`."""
    # Both sums only grow, so that no small one is the difference of two large ones.
    # The first is over the pairs whose product is below 1.
    j = first
    total = 0.0
    for i in range(stop - 1, start - 1, -1):
        while j < last and x[i] * x[j] < 1:
            total += x[j] * counts[j]
            j += 1
        out[i] = x[i] * total
    # The second is over the others, which are linked for certain.
    j = last
    total = 0.0
    for i in range(start, stop):
        while j > first and x[i] * x[j - 1] >= 1:
            j -= 1
            total += counts[j]
        out[i] += total


@routine
def _expect(x: Array, counts: Array, cut: int, out: Array) -> None:
    if cut:
        _reach(x, counts, 0, cut, cut, len(x), out)
        _reach(x, counts, cut, len(x), 0, cut, out)
    else:
        _reach(x, counts, 0, len(x), 0, len(x), out)
        # A vertex is not linked to itself.
        for i in range(len(x)):
            out[i] -= min(1.0, x[i] * x[i])


@kernel
def expect(x: Array, counts: Array, cut: int, out: Array) -> None:
    """The expected degree in each class."""
    _expect(x, counts, cut, out)


@kernel
def fit(degrees: Array, counts: Array, cut: int, x: Array, expected: Array) -> None:
    """The x of each class, from its degree."""
    first_side = cut if cut else len(x)
    total = 0.0
    for i in range(first_side):
        total += degrees[i] * counts[i]
    for i in range(len(x)):
        x[i] = degrees[i] / math.sqrt(total)
    for _ in range(_MOST_ROUNDS):
        _expect(x, counts, cut, expected)
        worst = 0.0
        for i in range(len(x)):
            worst = max(worst, abs(degrees[i] / expected[i] - 1))
        if worst < _TOLERANCE:
            break
        for i in range(len(x)):
            # The square root shares the correction between an edge's two ends.
            x[i] *= math.sqrt(degrees[i] / expected[i])
            # Within a side, x must keep ascending.
            if i != 0 and i != cut:
                x[i] = max(x[i], x[i - 1])
    if cut:
        # Only the products across two sides matter. With equal maxima, no x is over 1 unless some product is.
        ratio = math.sqrt(x[len(x) - 1] / x[cut - 1])
        for i in range(len(x)):
            x[i] = x[i] * ratio if i < cut else x[i] / ratio
