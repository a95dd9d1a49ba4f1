"""For given n, k, p and q: how hard the problem is, and which methods should solve it."""

import math
from typing import Literal, NamedTuple

from hiddenclique.core import checks
from hiddenclique.theory.significance import log10_p
from hiddenclique.theory.thresholds import (
    log10_expected_cliques,
    message_passing_threshold,
    natural_clique_size,
    signal,
)

#: The c = k √(s/n) from which each method recovers most graphs of some thousands of vertices. These are rules
#: of thumb from measurement, not theorems.
_RELIABLE_FROM = {
    "amp": 0.85,
    "bp": 0.9,
    "tpmr": 0.86,
    "ldr": 1.0,
    "ldrm": 1.02,
    "spectral": 1.5,
    "naive-spectral": 1.7,
    "dgp": 1.75,
    "dgp-refined": 1.7,
    "theta": 1.7,
    "mcsherry": 2.3,
    "frieze-kannan": 1.7,
}
_CLIQUES_ONLY = {"tpmr", "ldr", "ldrm", "theta"}
#: The largest graphs for the methods that hold n² floats.
_MOST_VERTICES = {"theta": 1000, "frieze-kannan": 2000, "bp": 20_000}
#: The largest graph in which `auto` has the time to guess two hidden vertices.
_GUESSES_TWO = 20_000
#: The largest in which it has the time to guess one.
_GUESSES_ONE = 200_000
#: The c from which `auto` recovers most graphs, once it has guessed.
_AUTO_FROM = 0.8
#: `enhanced-spectral` tries about (n/k)² pairs until both are hidden, and has the time for this many.
_MOST_PAIRS_TRIED = 5000
#: The c from which the sample of `sublinear` shows the clique.
_SUBLINEAR_FROM = 3.5
#: It also needs a clique so large that another vertex is adjacent to half of it in only one graph of this many.
_SUBLINEAR_ODDS = 1e4
#: A search of all cliques ends in seconds while there are at most 10 to this power of any one size.
PROVABLE = 9.5
#: The same for `exhaustive`, which has no bounds to prune by.
_LISTABLE = PROVABLE - 2


class Regime(NamedTuple):
    """Where an instance of G(n, p, k, q) lies."""

    name: Literal["lost among natural cliques", "conjectured hard", "easy"]
    #: k √(s/n), which is k/√n at p = 1/2 and q = 1.
    c: float
    #: The methods that should recover the hidden set within the default time limit.
    methods: list[str]


def log10_most_cliques(n: int, p: float) -> float:
    """log₁₀ of the expected number of cliques of the commonest size, which sets the cost of a proof."""
    commonest = min(n, 1 + int(math.log(max(n, 1)) / -math.log(p)))
    return max(log10_expected_cliques(n, size, p) for size in range(commonest + 1))


def regime(n: int, k: int, p: float = 0.5, q: float = 1.0) -> Regime:
    """Whether the hidden set is no denser than chance sets, below message passing's threshold, or above it.

    >>> regime(2000, 15).name, regime(2000, 24).name, regime(2000, 60).name
    ('lost among natural cliques', 'conjectured hard', 'easy')
    """
    n = checks.whole("n", n, 1)
    p = checks.number("p", p, 0, 1)
    k = checks.set_size(k, n)
    q = checks.inner_density(q, p)
    c = k * math.sqrt(signal(p, q) / n)
    if _is_lost(n, k, p, q):
        return Regime("lost among natural cliques", c, [])
    methods = _methods_that_work(n, k, p, q, c)
    if k > message_passing_threshold(n, p, q):
        return Regime("easy", c, methods)
    return Regime("conjectured hard", c, methods)


def _is_lost(n: int, k: int, p: float, q: float) -> bool:
    """Whether chance alone makes sets like the hidden one."""
    if q == 1:
        return k <= natural_clique_size(n, p)
    pairs = k * (k - 1) / 2
    return log10_p(n, k, q * pairs, p * pairs) == 0


def _methods_that_work(n: int, k: int, p: float, q: float, c: float) -> list[str]:
    """The methods that should recover the hidden set within the default time limit."""
    is_clique = q == 1

    def c_after_guessing(count: int) -> float:
        return c * (1 - count / k) * (q / math.sqrt(p)) ** count

    provable = is_clique and log10_most_cliques(n, p) < PROVABLE
    works = {"auto": provable or max(c, c_after_guessing(_vertices_guessed(n))) >= _AUTO_FROM}
    for name, least_c in _RELIABLE_FROM.items():
        fits = n <= _MOST_VERTICES.get(name, n)
        applies = is_clique or name not in _CLIQUES_ONLY
        works[name] = c >= least_c and fits and applies

    finds_a_pair = (n / k) ** 2 < _MOST_PAIRS_TRIED
    works["enhanced-spectral"] = is_clique and finds_a_pair and c_after_guessing(2) >= _RELIABLE_FROM["spectral"]
    # The least of k hidden degrees must exceed the greatest of n others.
    works["degree"] = c >= math.sqrt(2 * math.log(n)) + math.sqrt(2 * math.log(k))
    half_is_decisive = k * -math.log(p) > 2 * math.log(_SUBLINEAR_ODDS * n)
    works["sublinear"] = is_clique and c >= _SUBLINEAR_FROM and half_is_decisive
    works["exhaustive"] = is_clique and log10_most_cliques(n, p) < _LISTABLE
    return [name for name in works if works[name]]


def _vertices_guessed(n: int) -> int:
    """How many hidden vertices `auto` has the time to guess."""
    if n <= _GUESSES_TWO:
        return 2
    if n <= _GUESSES_ONE:
        return 1
    return 0
