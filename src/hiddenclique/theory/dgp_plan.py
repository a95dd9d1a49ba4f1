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

#: The values of α, β and η that are tried. They reach well to both sides of the paper's choices.
_ALPHAS = np.arange(0.1, 0.86, 0.05)
_BETAS = np.arange(0.0, 2.7, 0.1)
_ETAS = np.arange(-0.6, 1.9, 0.3)
#: Each round discards most of the vertices, so no graph lasts for more.
_MOST_ROUNDS = 8
#: The relative error of a predicted boost, which rests on normal tails.
_DOUBT = 0.05
#: A further round must add this much to the chance of success.
_WORTH_A_ROUND = 0.002
#: Plans keep "about as many" hidden vertices if they share one of this many bins for each unit of ln k.
_BINS_PER_LOG = 6
#: Predicted shares and sizes stay above this, so that they can be divided by.
_TINY = 1e-9
#: A plan whose ln k has this variance is hopeless already. The cap keeps its exponential finite.
_MOST_VARIANCE = 25
#: Not far beyond this many standard deviations, a normal tail underflows to zero.
_FARTHEST_TAIL = 30

#: The chance of success is averaged over this many values of the true k_t, by Gauss-Hermite quadrature.
_QUADRATURE_POINTS = 15
#: Even for a known k_t, the logarithm of the hidden vertices among the top degrees has this variance, divided by k_t.
_TOP_DEGREE_VARIANCE = 0.6
#: At most this share of the remaining vertices is taken to be hidden, so that there are others to compare them with.
_MOST_HIDDEN_SHARE = 0.99
#: The cut among the degrees is sought within this many standard deviations, and this many halvings find it to 10⁻⁶.
_CUT_RANGE = 8.0
_CUT_HALVINGS = 24
#: The degrees alone show a clique in G(n, 1/2) once k²/n is about this.
_DEGREES_SUFFICE = 60
#: Completing a dense set survives one stray vertex for this many hidden ones.
_HIDDEN_PER_STRAY = 5


class Round(NamedTuple):
    """One round's parameters, and the predicted numbers of all vertices and of hidden ones after it."""

    alpha: float
    beta: float
    eta: float | None
    n: float
    k: float


class _HiddenSetModel(NamedTuple):
    """The graph G(n, p, k, q) that the plan is for."""

    n: int
    k: int
    p: float
    q: float


class _RoundChoices(NamedTuple):
    """The parameters that a round may take: choice j is entry j of each array. Only the refined variant has η."""

    alphas: Array
    betas: Array
    etas: Array | None


class _Forecasts(NamedTuple):
    """Some plans of equal length, and what each is predicted to leave."""

    plans: list[tuple[Round, ...]]
    #: The numbers of all vertices and of hidden ones.
    sizes: Array
    hidden: Array
    #: The variance of the logarithm of the true number of hidden ones.
    variance: Array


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
    if t is not None:
        fewest_rounds = most_rounds = t
    else:
        fewest_rounds = 0 if (alpha, beta, eta) == (None, None, None) else 1
        most_rounds = _MOST_ROUNDS
    model = _HiddenSetModel(n, k, p, q)
    choices = _choices(refined, alpha, beta, eta)
    forecasts = _Forecasts([()], np.array([float(n)]), np.array([float(k)]), np.zeros(1))
    best_plan: tuple[Round, ...] = ()
    best_chance = -1.0
    for rounds in range(most_rounds + 1):
        if rounds > 0:
            forecasts = _one_round_longer(model, forecasts, choices)
        if rounds < fewest_rounds:
            continue
        chances = _success(model, forecasts)
        if chances.max() > best_chance + _WORTH_A_ROUND:
            best_plan = forecasts.plans[int(chances.argmax())]
            best_chance = float(chances.max())
        if best_chance > 1 - _WORTH_A_ROUND:
            break
    return best_plan, best_chance


def _choices(refined: bool, alpha: float | None, beta: float | None, eta: float | None) -> _RoundChoices:
    """Every combination of the parameters that are not given."""
    axes = [_ALPHAS if alpha is None else [alpha], _BETAS if beta is None else [beta]]
    if refined:
        axes.append(_ETAS if eta is None else [eta])
    grids = [grid.ravel() for grid in np.meshgrid(*axes)]
    return _RoundChoices(grids[0], grids[1], grids[2] if refined else None)


def _one_round_longer(model: _HiddenSetModel, forecasts: _Forecasts, choices: _RoundChoices) -> _Forecasts:
    """Extend each plan by each choice, and keep the promising results."""
    sizes, hidden, variance = _after_a_round(model, forecasts, choices)
    # Of the plans that keep about as many hidden vertices, only that with the best c for an unlucky run is kept.
    bins = np.round(_BINS_PER_LOG * np.log(np.maximum(hidden, 1)))
    unlucky_log_c = np.log(hidden / np.sqrt(sizes)) - np.sqrt(variance)
    order = np.lexsort((-unlucky_log_c, bins))
    _, first_in_bin = np.unique(bins[order], return_index=True)
    kept = order[first_in_bin]

    plans = []
    for place in kept.tolist():
        i, j = divmod(place, len(choices.alphas))
        eta = None if choices.etas is None else float(choices.etas[j])
        last = Round(float(choices.alphas[j]), float(choices.betas[j]), eta, float(sizes[place]), float(hidden[place]))
        plans.append((*forecasts.plans[i], last))
    return _Forecasts(plans, sizes[kept], hidden[kept], variance[kept])


def _after_a_round(model: _HiddenSetModel, forecasts: _Forecasts, choices: _RoundChoices) -> tuple[Array, Array, Array]:
    """The `sizes`, `hidden` and `variance` after one more round: for each plan in turn, an entry for each choice."""
    alphas, betas, etas = choices
    n_i = forecasts.sizes[:, None]
    k_i = forecasts.hidden[:, None]
    c = k_i * np.sqrt(signal(model.p, model.q) / n_i)

    # The paper's δ and γ are the shares of the hidden vertices and of the others that the sample takes.
    delta = gamma = alphas
    if etas is not None:
        delta = alphas * upper_tail(etas - c * np.sqrt(alphas))
        gamma = alphas * upper_tail(etas)
    # This is its boost cδ/√γ, but with the sample's hidden vertices counted in its size.
    lead = c * delta / np.sqrt(gamma * (1 - k_i / n_i) + delta * k_i / n_i)
    rho = np.maximum((1 - alphas) * upper_tail(betas - lead), _TINY)
    hidden = np.maximum(rho * k_i, _TINY)
    others = (1 - alphas) * upper_tail(betas) * (n_i - k_i)
    sizes = np.maximum(others + hidden, hidden + 1)

    # Fewer hidden vertices than predicted also give a smaller lead, so errors grow from round to round. A refined round
    # depends on them twice: in choosing its sample, and in using it.
    growth = lead * _hazard(betas - lead)
    dependences = 1 if etas is None else 2
    inherited = (1 + growth * dependences) ** 2 * forecasts.variance[:, None]
    from_chance = ((1 - rho) / rho + growth**2 * (1 - delta) / np.maximum(delta, _TINY)) / k_i
    fresh = from_chance + (_DOUBT * growth) ** 2
    variance = np.minimum(inherited + fresh, _MOST_VARIANCE)
    return sizes.ravel(), hidden.ravel(), variance.ravel()


def _success(model: _HiddenSetModel, forecasts: _Forecasts) -> Array:
    """For each plan, the chance that phases 2 and 3 succeed, averaged over the hidden vertices that it may leave."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(_QUADRATURE_POINTS)
    n_t = forecasts.sizes[:, None]
    k_t = np.maximum(np.round(forecasts.hidden[:, None]), 1)
    variance = forecasts.variance[:, None] + _TOP_DEGREE_VARIANCE / k_t
    hidden = np.minimum(k_t * np.exp(np.sqrt(variance) * nodes - variance / 2), _MOST_HIDDEN_SHARE * n_t)
    kept, strays = _after_phase_2(model, n_t, k_t, hidden)
    return np.asarray(_phase_3_success(model, kept, strays) @ weights / weights.sum())


def _after_phase_2(model: _HiddenSetModel, n_t: Array, k_t: Array, hidden: Array) -> tuple[Array, Array]:
    """The hidden vertices and the strays in K̃, if n_t vertices remain and `hidden` are where k_t were predicted."""
    p, q = model.p, model.q
    others = n_t - hidden
    lead = hidden * np.sqrt(signal(p, q) / n_t)
    sigma = np.sqrt(p * (1 - p))

    # K′ is the k_t largest degrees, of which `inside` are hidden.
    cut = _degree_cut(hidden, others, lead, k_t)
    inside = np.minimum(hidden * upper_tail(cut - lead), k_t)
    # K′ was chosen for its degrees, so everyone has more neighbours in it than p gives.
    luck = ((k_t - inside) * _hazard(cut) + inside * _hazard(cut - lead)) / np.sqrt(k_t * n_t)

    # K̃ is the vertices with (p + q)/2 · k_t neighbours in K′, which is `excess` more than chance gives.
    excess = np.ceil((p + q) / 2 * k_t) - 0.5 - p * k_t
    bar = excess / np.sqrt(k_t) / sigma - luck
    strays = others * upper_tail(bar / np.sqrt(1 - np.minimum(k_t / n_t, 0.5) / 2))
    spread = np.sqrt(inside * q * (1 - q) + (k_t - inside) * sigma**2 + 0.25)
    kept = hidden * upper_tail((excess - (q - p) * inside - luck * sigma * np.sqrt(k_t)) / spread)
    return kept, strays


def _degree_cut(hidden: Array, others: Array, lead: Array, k_t: Array) -> Array:
    """How many standard deviations above the mean the k_t largest degrees begin, found by bisection."""
    low = np.full(hidden.shape, -_CUT_RANGE)
    high = lead + _CUT_RANGE
    for _ in range(_CUT_HALVINGS):
        cut = (low + high) / 2
        too_many = hidden * upper_tail(cut - lead) + others * upper_tail(cut) > k_t
        low = np.where(too_many, cut, low)
        high = np.where(too_many, high, cut)
    return np.asarray(cut)


def _phase_3_success(model: _HiddenSetModel, kept: Array, strays: Array) -> Array:
    """The chance that K̃ can be completed: it needs enough hidden vertices, and strays that do no harm."""
    n, k, p, q = model
    if p == 0.5 and q == 1:
        # One stray vertex spoils Lemma 2.9. Each right one halves the graph, until degrees suffice.
        needed = max(1.0, float(np.log2(_DEGREES_SUFFICE * n / k**2))) + 1
        harmless = np.exp(-strays)
    else:
        # With so many, a cut halfway between p and q lets through only about k/4 of the other vertices.
        needed = 8 * np.log(4 * n / k) / signal(p, q)
        harmless = upper_tail((strays - kept / _HIDDEN_PER_STRAY) / np.sqrt(strays + 1))
    return np.asarray(harmless * upper_tail((needed - kept) / np.sqrt(kept + 0.5)))


def _hazard(x: Array) -> Array:
    """φ(x)/Φ̄(x): the mean of a standard normal above x, and the slope of -ln Φ̄."""
    x = np.minimum(x, _FARTHEST_TAIL)
    return np.asarray(np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi) / upper_tail(x))
