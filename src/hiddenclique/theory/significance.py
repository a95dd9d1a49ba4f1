"""How surprising a dense set is, given the degrees.

The null model has independent edges with p_ij = min(1, x_i x_j), where x is fitted so that each vertex's
expected degree is its observed one. Taking x = d/√(2m) instead would undercount the hubs, and call the clique
that they form by chance a discovery.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.kernels.surprise import surprise

#: A set is significant when log₁₀ of its p-value is below this.
SIGNIFICANT = -2.0

_FIT_TOLERANCE, _FIT_ROUNDS = 1e-4, 500


def _expected_degrees(x: Array, counts: Array) -> Array:
    """Σ_j min(1, x_i x_j) over j ≠ i, for ascending positive values `x` that occur `counts` times."""
    if x[-1] <= 1:
        return np.asarray(x * (float((x * counts).sum()) - x))
    capped_from = np.searchsorted(x, 1 / x)
    weight_below = np.concatenate([[0.0], np.cumsum(x * counts)])[capped_from]
    count_below = np.concatenate([[0], np.cumsum(counts)])[capped_from]
    return np.asarray(x * weight_below + (counts.sum() - count_below) - np.minimum(1, x * x))


def fit_weights(degrees: Array) -> Array:
    """The null model's x for each vertex. Vertices of one degree share it, so the fit is over distinct degrees."""
    histogram = np.bincount(degrees, minlength=1)
    values = np.flatnonzero(histogram[1:]) + 1
    by_degree = np.zeros(len(histogram))
    if len(values):
        counts = histogram[values]
        x = values / math.sqrt(float((values * counts).sum()))
        for _ in range(_FIT_ROUNDS):
            shortfall = values / _expected_degrees(x, counts)
            if np.abs(shortfall - 1).max() < _FIT_TOLERANCE:
                break
            # The square root shares the correction between an edge's two ends.
            x = np.maximum.accumulate(x * np.sqrt(shortfall))
        by_degree[values] = x
    return by_degree[degrees]


def expected_links(weights: Array) -> Array:
    """For vertices with these x, the links that the null model expects each to have to the others."""
    order = np.argsort(weights)
    order, links = order[weights[order] > 0], np.zeros(len(weights))
    if len(order):
        links[order] = _expected_degrees(weights[order], np.ones(len(order)))
    return links


def expected_edges(weights: Array) -> float:
    """The edges that the null model expects among vertices with these x."""
    return float(expected_links(weights).sum()) / 2


def log10_p(n: int, size: int, edges: float, expected: float) -> float:
    """log₁₀ of a bound on the chance that any set among `n` vertices is as surprising as this one.

    With N pairs, ln P ≤ ln C(n, k) + ln k(k+1) - N · KL(e/N ‖ E/N), where k(k+1) pays for trying every size.

    >>> round(log10_p(2000, 30, 435, 435 / 2))
    -61
    """
    return min(0.0, -surprise(n, size, edges, expected) / math.log(10))


def log10_p_of(vertices: Vertices, edges: int, degrees: Array) -> float:
    """`log10_p` for a set with so many edges, in a graph with these degrees."""
    return log10_p(len(degrees), len(vertices), edges, expected_edges(fit_weights(degrees)[vertices]))


def look_even(degrees: Array) -> bool:
    """Whether these could be the degrees of G(n, p): binomial in their spread, and with no outlier."""
    n = len(degrees)
    mean = float(degrees.mean()) if n > 2 else 0.0
    if not 0 < mean < n - 1:
        return False
    variance = mean * (1 - mean / (n - 1))
    deviations = np.abs(degrees - mean)
    # Both tests leave G(n, p) about one chance in 10⁴ of failing: the first by the normal law, the second by
    # Bernstein's inequality.
    spread_fits = abs(float((deviations**2).mean()) / variance - 1) < 0.02 + 4 * math.sqrt((2 + 1 / variance) / n)
    odds = math.log(2e4 * n)
    return spread_fits and float(deviations.max()) < odds / 3 + math.sqrt(odds**2 / 9 + 2 * variance * odds)
