"""The top of the spectrum of W = (A - p)/√(p(1-p)), after Montanari, "The hidden clique problem and graphical
models" (2013). The hidden set adds a rank-one term of size θ = k√s to noise whose bulk ends at 2√n.
"""

import math

from hiddenclique.theory.thresholds import signal


def spectral_outlier(n: int, k: int, p: float = 0.5, q: float = 1.0) -> float:
    """W's largest eigenvalue as n grows: θ + n/θ once θ > √n, and the bulk's edge before.

    >>> round(spectral_outlier(2000, 100)), round(spectral_outlier(2000, 30))
    (120, 89)
    """
    theta = max(k * math.sqrt(signal(p, q)), math.sqrt(n))
    return theta + n / theta


def spectral_overlap(n: int, k: int, p: float = 0.5, q: float = 1.0) -> float:
    """|⟨u, v⟩| for the hidden set's unit vector u and W's top eigenvector v, as n grows: √(1 - n/θ²), or 0."""
    return math.sqrt(1 - n / max(k**2 * signal(p, q), n))


def sin_theta_bound(n: int, k: int, p: float = 0.5, q: float = 1.0) -> float:
    """The slides' bound on ‖v - u‖, 3√n / (θ - 3√n), capped at the √2 that always holds.

    >>> round(sin_theta_bound(10**6, 100_000), 3)
    0.031
    """
    gap = k * math.sqrt(signal(p, q)) - 3 * math.sqrt(n)
    if gap <= 0:
        return math.sqrt(2)
    return min(math.sqrt(2), 3 * math.sqrt(n) / gap)
