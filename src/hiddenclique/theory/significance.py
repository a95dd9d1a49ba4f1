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


def fit_weights(degrees: Array, sides: Array | None = None) -> Array:
    """The null model's x for each vertex. Vertices of one degree and side share it, so the fit is over degrees."""
    # The formulas of this package are of use without Numba, which is slow to import.
    from hiddenclique.theory import null_model_kernel as fitting

    span = 1 if sides is None else int(degrees.max(initial=0)) + 1
    keys = degrees if sides is None else (degrees + span * (sides == 1)) * (degrees > 0)
    counts = np.bincount(keys, minlength=1)
    counts[0] = 0
    (classes,), by_key = counts.nonzero(), np.zeros(len(counts))
    own, cut = (classes, 0) if sides is None else (classes % span, int(classes.searchsorted(span)))
    x = np.empty(len(classes))
    fitting.fit(own, counts[classes], cut, x, np.empty(len(classes)))
    by_key[classes] = x
    return by_key[keys]


def expected_links(weights: Array, sides: Array | None = None) -> Array:
    """For vertices with these x, the links that the null model expects each to have to the others."""
    from hiddenclique.theory import null_model_kernel as fitting

    order, links = weights.argsort() if sides is None else np.lexsort((weights, sides)), np.zeros(len(weights))
    cut, expected = 0 if sides is None else int(np.count_nonzero(sides == 0)), np.empty(len(weights))
    if sides is None or cut:
        fitting.expect(weights[order].astype(np.float64, copy=False), np.ones(len(weights), np.int64), cut, expected)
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
    pairs, evidence = size * (size - 1) / 2 if pairs is None else pairs, 0.0
    if edges > expected > 0:
        evidence = edges * math.log(edges / expected)
        if edges < pairs:
            evidence += (pairs - edges) * math.log((pairs - edges) / (pairs - expected))
    return evidence - (log_choose(n, size) + size_price(size))


def log10_p_of(vertices: Vertices, edges: int, degrees: Array) -> float:
    """`log10_p` for a set with so many edges, in a graph with these degrees."""
    n, size = len(degrees), len(vertices)
    if degrees.sum() <= _NEARLY_COMPLETE * n * (n - 1):
        return log10_p(n, size, edges, expected_edges(fit_weights(degrees)[vertices]))
    missing = expected_edges(fit_weights(n - 1 - degrees)[vertices])
    return log10_p(n, size, edges, size * (size - 1) / 2 - missing)


def look_even(degrees: Array, n: int | None = None) -> bool:
    """Whether these could be the degrees of G(n, p), or a sample of them: binomial in spread, and with no outlier."""
    count = len(degrees)
    n, mean = n or count, float(degrees.mean()) if count > 2 else 0.0
    if not 0 < mean < n - 1:
        return False
    variance = mean * (1 - mean / (n - 1))
    deviations = np.abs(degrees - mean)
    # Both tests leave G(n, p) about one chance in 10⁴ of failing: the first by the normal law, the second by
    # Bernstein's inequality.
    spread_fits = abs(float((deviations**2).mean()) / variance - 1) < 0.02 + 4 * math.sqrt((2 + 1 / variance) / count)
    odds = math.log(2e4 * count)
    return spread_fits and float(deviations.max()) < odds / 3 + math.sqrt(odds**2 / 9 + 2 * variance * odds)
