"""The constants and bounds of Dekel, Gurel-Gurevich and Peres, "Finding Hidden Cliques in Linear Time with High
Probability" (2011). Here c = k/√n at p = 1/2 and q = 1, and in general c = k √(s/n); η selects the refined variant.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.errors import InputError
from hiddenclique.theory.thresholds import signal

#: At this c a round keeps every hidden vertex that it can, so no larger c does better.
_LARGEST_C = 1e3


def upper_tail(x: Any) -> Any:
    """Φ̄(x), the chance that a standard normal exceeds x."""
    from scipy.special import ndtr

    return ndtr(-x)


def gamma(alpha: Any, eta: Any) -> Any:
    """γ = α Φ̄(η): the share of all vertices that are in the refined variant's sample (Lemma 3.2).

    >>> print(f"{gamma(0.8, 1.2):.5f}")
    0.09206
    """
    return alpha * upper_tail(eta)


def delta(alpha: Any, eta: Any, c: Any) -> Any:
    """δ = α Φ̄(η - c√α): the share of the hidden vertices that are in the refined variant's sample (Lemma 3.2)."""
    return alpha * upper_tail(eta - c * np.sqrt(alpha))


def boost(alpha: Any, c: Any, eta: Any = None) -> Any:
    """A hidden vertex's lead in neighbours in the sample, in standard deviations: c√α, or refined cδ/√γ."""
    if eta is None:
        return c * np.sqrt(alpha)
    return c * delta(alpha, eta, c) / np.sqrt(gamma(alpha, eta))


def tau(alpha: Any, beta: Any) -> Any:
    """τ = (1 - α) Φ̄(β): the share of all vertices that a round keeps (Definition 2.1).

    >>> print(f"{tau(0.3728, 0.72):.5f}")
    0.14787
    """
    return (1 - alpha) * upper_tail(beta)


def rho(alpha: Any, beta: Any, c: Any, eta: Any = None) -> Any:
    """ρ = (1 - α) Φ̄(β - boost): the share of the hidden vertices that a round keeps (Definition 2.1, Theorem 3.3).

    >>> print(f"{rho(0.3728, 0.72, 1.65):.5f}")
    0.38455
    """
    return (1 - alpha) * upper_tail(beta - boost(alpha, c, eta))


def rho_prime(alpha: Any, beta: Any, c: Any, p: float, q: float) -> Any:
    """ρ′: the share of the hidden vertices that a round keeps in G(n, p, c√n, q) (Section 3.2).

    >>> print(f"{rho_prime(0.3728, 0.72, 1.65, p=0.5, q=1):.5f}")
    0.38455
    """
    return rho(alpha, beta, c * math.sqrt(signal(p, q)))


def c_tilde(alpha: float, beta: float, eta: float | None = None) -> float:
    """c̃: the least c for which ρ ≥ √τ, so that a round does not lower c (Definition 2.2). Infinite if none is."""
    from scipy.optimize import brentq

    def gain(c: float) -> float:
        return float(rho(alpha, beta, c, eta) - math.sqrt(tau(alpha, beta)))

    if 0 < alpha < 1 and gain(0) < 0 < gain(_LARGEST_C):
        return float(brentq(gain, 0, _LARGEST_C))
    return math.inf


class Optimum(NamedTuple):
    """The least c̃, and the parameters that give it."""

    c: float
    alpha: float
    beta: float
    eta: float | None = None


def optimum(refined: bool = False) -> Optimum:
    """The least c = k/√n at which their algorithm works, with the parameters that reach it. The paper calls it c₀ or
    c*.

    >>> round(optimum().c, 4)
    1.6246
    """
    from scipy.optimize import minimize

    # The search starts from an α, β and η near the paper's.
    start = [0.7, 2.0, 1.0] if refined else [0.5, 1.0]
    best = minimize(lambda x: c_tilde(*x), start, method="Nelder-Mead", options={"xatol": 1e-6, "fatol": 1e-10})
    return Optimum(float(best.fun), *best.x.tolist())


def degree_failure_bound(n: int, k: int, p: float = 0.5, q: float = 1.0) -> float:
    """A bound on the chance that the k largest degrees are not the hidden set (Lemmas 2.7 and B.3).

    It is 2(n + k) exp(-(q - p)² k² / 2n), capped at 1.
    """
    return min(1.0, 2 * (n + k) * math.exp(-((q - p) ** 2) * k**2 / (2 * n)))


class Exponents(NamedTuple):
    """Lemma 2.10: the algorithm fails with a chance of at most exp(-Θ(n^ε₀))."""

    a: float
    b: float
    #: The lemma claims every ε₀ below this, 1/a.
    stated: float
    #: Its proof gives every ε₀ below this, 1/(1 + a).
    proved: float


def failure_exponents(alpha: float, beta: float, c: float, eta: float | None = None) -> Exponents:
    """The exponents of Lemma 2.10. For c ≤ c̃ it promises nothing, and ε₀ is 0."""
    kept = float(tau(alpha, beta))
    hidden = float(rho(alpha, beta, c, eta))
    if hidden**2 <= kept:
        return Exponents(math.inf, math.inf, 0.0, 0.0)
    a = -math.log(kept) / math.log(hidden**2 / kept)
    return Exponents(a, a - 1, 1 / a, 1 / (1 + a))


def rounds(
    n: float, alpha: float, beta: float, c: float, eta: float | None = None, epsilon: float | None = None
) -> float:
    """t = ε₄ ln n / ln(ρ²/τ): the number of rounds in Lemma 2.10, before any rounding.

    `epsilon` is ε₄, between 0 and 1/a. By default it is 1/(1 + a), which gives the proof its best bound.

    >>> print(f"{rounds(10**6, 0.3728, 0.72, 3.0):.2f}")
    5.31
    """
    exponents = failure_exponents(alpha, beta, c, eta)
    if not exponents.stated:
        raise InputError(f"Lemma 2.10 needs c above {c_tilde(alpha, beta, eta):.4g} for these parameters")
    epsilon = exponents.proved if epsilon is None else checks.number("epsilon", epsilon, 0, exponents.stated)
    return epsilon * math.log(n) / math.log(rho(alpha, beta, c, eta) ** 2 / tau(alpha, beta))
