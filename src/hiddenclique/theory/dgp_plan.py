"""Choosing DGP's t, α, β and η for a finite graph.

The paper's choices are asymptotic. At n = 10,000 one refined round of them leaves about 21 vertices, and a
second destroys the clique. So we predict the sizes after each round, with their spread, estimate from them the
chance that phases 2 and 3 succeed, and take the plan for which that is highest.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.theory.dgp import upper_tail
from hiddenclique.theory.thresholds import signal

_ALPHAS, _BETAS, _ETAS = np.arange(0.1, 0.86, 0.05), np.arange(0.0, 2.7, 0.1), np.arange(-0.6, 1.9, 0.3)
_MOST_ROUNDS = 8
#: The relative error of a predicted boost, which rests on normal tails.
_DOUBT = 0.05
#: A further round must add this much to the chance of success.
_WORTH_A_ROUND = 0.002


class Round(NamedTuple):
    """One round's parameters, and the predicted numbers of all vertices and of hidden ones after it."""

    alpha: float
    beta: float
    eta: float | None
    n: float
    k: float


def _hazard(x: Array) -> Array:
    """φ(x)/Φ̄(x): the mean of a standard normal above x, and the slope of -ln Φ̄."""
    x = np.minimum(x, 30)
    return np.asarray(np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi) / upper_tail(x))


def _success(n: int, k: int, p: float, q: float, n_t: Array, k_t: Array, variance: Array) -> Array:
    """The chance that phases 2 and 3 succeed, if ln of the true k_t has that variance about the prediction."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(15)
    n_t, k_t = n_t[:, None], np.maximum(np.round(k_t[:, None]), 1)
    # Even for a known k_t, how many hidden vertices are among the top degrees varies.
    variance = variance[:, None] + 0.6 / k_t
    hidden = np.minimum(k_t * np.exp(np.sqrt(variance) * nodes - variance / 2), 0.99 * n_t)
    others, lead, sigma = n_t - hidden, hidden * np.sqrt(signal(p, q) / n_t), np.sqrt(p * (1 - p))

    # K′ is the k_t largest degrees: those more than `cut` standard deviations above the mean.
    low, high = np.full(hidden.shape, -8.0), lead + 8
    for _ in range(24):
        cut = (low + high) / 2
        too_many = hidden * upper_tail(cut - lead) + others * upper_tail(cut) > k_t
        low, high = np.where(too_many, cut, low), np.where(too_many, high, cut)
    inside = np.minimum(hidden * upper_tail(cut - lead), k_t)
    # K′ was chosen for its degrees, so everyone has more neighbours in it than p gives.
    luck = ((k_t - inside) * _hazard(cut) + inside * _hazard(cut - lead)) / np.sqrt(k_t * n_t)
    excess = np.ceil((p + q) / 2 * k_t) - 0.5 - p * k_t
    bar = excess / np.sqrt(k_t) / sigma - luck
    strays = others * upper_tail(bar / np.sqrt(1 - np.minimum(k_t / n_t, 0.5) / 2))
    spread = np.sqrt(inside * q * (1 - q) + (k_t - inside) * sigma**2 + 0.25)
    kept = hidden * upper_tail((excess - (q - p) * inside - luck * sigma * np.sqrt(k_t)) / spread)

    if p == 0.5 and q == 1:
        # One stray vertex spoils Lemma 2.9. Each right one halves the graph, until degrees suffice.
        needed, harmless = max(1.0, float(np.log2(60 * n / k**2))) + 1, np.exp(-strays)
    else:
        needed, harmless = 8 * np.log(4 * n / k) / signal(p, q), upper_tail((strays - kept / 5) / np.sqrt(strays + 1))
    return np.asarray((harmless * upper_tail((needed - kept) / np.sqrt(kept + 0.5))) @ weights / weights.sum())


@lru_cache(maxsize=256)
def plan(
    n: int,
    k: int,
    p: float = 0.5,
    q: float = 1.0,
    refined: bool = False,
    t: int | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    eta: float | None = None,
) -> tuple[tuple[Round, ...], float]:
    """The best rounds, keeping whatever is given, and their predicted chance of success.

    A given α, β or η is a parameter of the rounds, so there is then at least one.
    """
    fewest = t if t is not None else 0 if (alpha, beta, eta) == (None, None, None) else 1
    choices = [_ALPHAS if alpha is None else [alpha], _BETAS if beta is None else [beta]]
    choices.append([0.0] if not refined else _ETAS if eta is None else [eta])
    alphas, betas, etas = (grid.ravel() for grid in np.meshgrid(*choices))
    plans: list[tuple[Round, ...]] = [()]
    sizes, hidden, variance = np.array([float(n)]), np.array([float(k)]), np.zeros(1)
    best: tuple[tuple[Round, ...], float] = (), -1.0
    for rounds in range(1 + (_MOST_ROUNDS if t is None else t)):
        if rounds:
            n_i, k_i = sizes[:, None], hidden[:, None]
            c = k_i * np.sqrt(signal(p, q) / n_i)
            # The paper's δ and γ, and its boost cδ/√γ, but with the sample's hidden vertices counted in its size.
            sampled = alphas * (upper_tail(etas - c * np.sqrt(alphas)) if refined else 1)
            others = alphas * (upper_tail(etas) if refined else 1) * (1 - k_i / n_i)
            lead = c * sampled / np.sqrt(others + sampled * k_i / n_i)
            rho = np.maximum((1 - alphas) * upper_tail(betas - lead), 1e-9)
            hidden = np.maximum(rho * k_i, 1e-9).ravel()
            sizes = np.maximum(((1 - alphas) * upper_tail(betas) * (n_i - k_i)).ravel() + hidden, hidden + 1)
            # Fewer hidden vertices than predicted also give a smaller lead, so errors grow from round to round.
            growth = lead * _hazard(betas - lead)
            fresh = ((1 - rho) / rho + growth**2 * (1 - sampled) / np.maximum(sampled, 1e-9)) / k_i + (
                _DOUBT * growth
            ) ** 2
            variance = np.minimum((1 + growth * (2 if refined else 1)) ** 2 * variance[:, None] + fresh, 25).ravel()

            # Of the plans that keep about as many hidden vertices, only that with the best c for an unlucky run.
            bins = np.round(6 * np.log(np.maximum(hidden, 1)))
            order = np.lexsort((np.sqrt(variance) - np.log(hidden / np.sqrt(sizes)), bins))
            kept = order[np.unique(bins[order], return_index=True)[1]]
            plans = [
                (
                    *plans[i],
                    Round(float(alphas[j]), float(betas[j]), float(etas[j]) if refined else None, n_next, k_next),
                )
                for i, j, n_next, k_next in zip(
                    *divmod(kept, len(alphas)), sizes[kept].tolist(), hidden[kept].tolist(), strict=True
                )
            ]
            sizes, hidden, variance = sizes[kept], hidden[kept], variance[kept]
        if rounds >= fewest:
            chances = _success(n, k, p, q, sizes, hidden, variance)
            if chances.max() > best[1] + _WORTH_A_ROUND:
                best = plans[int(chances.argmax())], float(chances.max())
            if best[1] > 1 - _WORTH_A_ROUND:
                break
    return best
