"""How surprising a dense set is, given the degrees.

The null model has independent edges with p_ij = min(1, x_i x_j), where x is fitted so that each vertex's
expected degree is its observed one. Taking x = d/√(2m) instead would undercount the hubs, and call the clique
that they form by chance a discovery. In a two-sided graph the same holds for the pairs across the sides, and there
are no edges within a side.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.theory.price_kernel import log_choose, size_price

#: A set is significant when log₁₀ of its p-value is below this.
SIGNIFICANT = -2.0

#: Above this density the fit's tolerance would swamp the few missing edges, so the model is fitted to those.
_NEARLY_COMPLETE = 0.99

#: Each test of `look_even` leaves G(n, p) about one chance in this many of failing.
_ODDS = 1e4
#: A normal variable strays by this many standard deviations about that seldom.
_DEVIATIONS = 4
#: The degrees' variance may be off by this further share, which only matters where a large sample makes the test sharp.
_VARIANCE_SLACK = 0.02


def fit_weights(degrees: Array, sides: Array | None = None) -> Array:
    """The null model's x for each vertex. Vertices of one degree and side share it, so the fit is over degrees."""
    # The formulas of this package are of use without Numba, which is slow to import.
    from hiddenclique.theory import null_model_kernel

    # A class's key is its degree, plus `span` on the second side. All isolated vertices have the key 0, and x = 0.
    span = int(degrees.max(initial=0)) + 1
    keys = degrees
    if sides is not None:
        keys = np.where((sides == 1) & (degrees > 0), degrees.astype(np.int64) + span, degrees)
    counts = np.bincount(keys, minlength=1)
    counts[0] = 0
    classes = np.flatnonzero(counts)
    cut = 0 if sides is None else int(classes.searchsorted(span))
    x = np.empty(len(classes))
    null_model_kernel.fit(classes % span, counts[classes], cut, x, np.empty(len(classes)))
    x_by_key = np.zeros(len(counts))
    x_by_key[classes] = x
    return x_by_key[keys]


def expected_links(weights: Array, sides: Array | None = None) -> Array:
    """For vertices with these x, the links that the null model expects each to have to the others."""
    from hiddenclique.theory import null_model_kernel

    links = np.zeros(len(weights))
    if sides is None:
        order = weights.argsort()
        cut = 0
    else:
        order = np.lexsort((weights, sides))
        cut = int(np.count_nonzero(sides == 0))
        if cut == 0:
            return links  # They are all on the second side, which the kernel would take for a graph of one side.
    # Each vertex is a class of its own.
    counts = np.ones(len(weights), np.int64)
    expected = np.empty(len(weights))
    null_model_kernel.expect(weights[order].astype(np.float64, copy=False), counts, cut, expected)
    links[order] = expected
    return links


def expected_edges(weights: Array) -> float:
    """The edges that the null model expects among vertices with these x."""
    return float(expected_links(weights).sum()) / 2


def log10_p(n: int, size: int, edges: float, expected: float, pairs: float | None = None) -> float:
    """log₁₀ of a bound on the chance that any set among `n` vertices is as surprising as this one.

    With N pairs, ln P ≤ ln C(n, k) + ln k(k+1) - N · KL(e/N ‖ E/N), where k(k+1) pays for trying every size.
    Give `pairs` if not every two members could be linked.

    >>> round(log10_p(2000, 30, 435, 435 / 2))
    -61
    """
    return min(0.0, -set_surprise(n, size, edges, expected, pairs) / math.log(10))


def set_surprise(n: int, size: int, edges: float, expected: float, pairs: float | None = None) -> float:
    """Minus the natural logarithm of the bound of `log10_p`. It still ranks the sets for which that bound is over 1."""
    if pairs is None:
        pairs = size * (size - 1) / 2
    evidence = 0.0
    if edges > expected > 0:
        evidence = edges * math.log(edges / expected)
        if edges < pairs:
            evidence += (pairs - edges) * math.log((pairs - edges) / (pairs - expected))
    return evidence - (log_choose(n, size) + size_price(size))


def log10_p_of(vertices: Vertices, edges: int, degrees: Array) -> float:
    """`log10_p` for a set with so many edges, in a graph with these degrees."""
    n = len(degrees)
    size = len(vertices)
    if degrees.sum() <= _NEARLY_COMPLETE * n * (n - 1):
        return log10_p(n, size, edges, expected_edges(fit_weights(degrees)[vertices]))
    missing = expected_edges(fit_weights(n - 1 - degrees)[vertices])
    return log10_p(n, size, edges, size * (size - 1) / 2 - missing)


def look_even(degrees: Array, n: int | None = None) -> bool:
    """Whether these could be the degrees of G(n, p), or a sample of them: binomial in spread, and with no outlier."""
    count = len(degrees)
    if count <= 2:
        return False
    if n is None:
        n = count
    mean = float(degrees.mean())
    if not 0 < mean < n - 1:
        return False
    variance = mean * (1 - mean / (n - 1))
    deviations = np.abs(degrees - mean)

    # The observed variance is about normal around the binomial's.
    variance_error = abs(float((deviations**2).mean()) / variance - 1)
    standard_error = math.sqrt((2 + 1 / variance) / count)
    spread_fits = variance_error < _VARIANCE_SLACK + _DEVIATIONS * standard_error
    # Bernstein's inequality bounds the farthest degree, on either side.
    log_odds = math.log(2 * _ODDS * count)
    farthest = log_odds / 3 + math.sqrt(log_odds**2 / 9 + 2 * variance * log_odds)
    return spread_fits and float(deviations.max()) < farthest
