"""Where a hidden set stops being lost among chance cliques, and where message passing finds it."""

import math

from hiddenclique.theory.price_kernel import log_choose

#: From this lead on, the next one counts as infinite. Not far beyond it, exp(μ²/2) overflows.
_LARGEST_LEAD = 30


def log10_expected_cliques(n: int, k: int, p: float = 0.5) -> float:
    """log₁₀ of the expected number of k-cliques in G(n, p), which is C(n, k) p^(k(k-1)/2).

    >>> round(10 ** log10_expected_cliques(5, 3), 2)
    1.25
    """
    return (log_choose(n, k) + k * (k - 1) / 2 * math.log(p)) / math.log(10)


def natural_clique_size(n: int, p: float = 0.5) -> int:
    """The size of the largest clique that chance alone is expected to make in G(n, p).

    >>> natural_clique_size(2000)
    17
    """
    k = 0
    while log10_expected_cliques(n, k + 1, p) >= 0:
        k += 1
    return k


def signal(p: float = 0.5, q: float = 1.0) -> float:
    """s = (q - p)² / (p (1 - p)): what one pair says about whether both its ends are hidden."""
    return (q - p) ** 2 / (p * (1 - p))


def message_passing_threshold(n: float, p: float = 0.5, q: float = 1.0) -> float:
    """The size k above which message passing finds the hidden set as n grows. It is where k² s / n = 1/e.

    >>> round(message_passing_threshold(10_000), 1)
    60.7
    """
    return math.sqrt(n / (math.e * signal(p, q)))


def state_evolution(n: int, k: float, p: float = 0.5, q: float = 1.0, iterations: int = 10) -> list[float]:
    """After each iteration of belief propagation, the hidden vertices' lead in standard deviations.

    It follows μ′ = k √(s/n) · exp(μ²/2) from 0: to a fixed point below the threshold, to infinity above it.

    >>> [round(mu, 2) for mu in state_evolution(10_000, 100, iterations=3)]
    [1.0, 1.65, 3.89]
    """
    c = k * math.sqrt(signal(p, q) / n)
    lead = 0.0
    leads = []
    for _ in range(iterations):
        lead = c * math.exp(lead**2 / 2) if lead < _LARGEST_LEAD else math.inf
        leads.append(lead)
    return leads
