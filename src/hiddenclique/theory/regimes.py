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
#: The largest graphs for the methods that hold n² floats, and that `auto` guesses two vertices in.
_MOST_VERTICES = {"theta": 1000, "frieze-kannan": 2000, "bp": 20_000}
_GUESSES_TWO, _GUESSES_ONE = 20_000, 200_000
#: A search of all cliques ends in seconds while there are at most 10 to this power of any one size.
PROVABLE = 9.5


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
    n, p = checks.whole("n", n, 1), checks.number("p", p, 0, 1)
    k, q = checks.set_size(k, n), checks.inner_density(q, p)
    c, pairs = k * math.sqrt(signal(p, q) / n), k * (k - 1) / 2
    if k <= natural_clique_size(n, p) if q == 1 else log10_p(n, k, q * pairs, p * pairs) == 0:
        return Regime("lost among natural cliques", c, [])

    def after_guessing(count: int) -> float:
        return c * (1 - count / k) * (q / math.sqrt(p)) ** count

    provable = q == 1 and log10_most_cliques(n, p) < PROVABLE
    guesses = 2 if n <= _GUESSES_TWO else 1 if n <= _GUESSES_ONE else 0
    works = {"auto": provable or max(c, after_guessing(guesses)) >= 0.8}
    works |= {
        name: c >= least and n <= _MOST_VERTICES.get(name, n) and (q == 1 or name not in _CLIQUES_ONLY)
        for name, least in _RELIABLE_FROM.items()
    }
    works["enhanced-spectral"] = q == 1 and (n / k) ** 2 < 5000 and after_guessing(2) >= _RELIABLE_FROM["spectral"]
    works["degree"] = c >= math.sqrt(2 * math.log(n)) + math.sqrt(2 * math.log(k))
    works["sublinear"] = q == 1 and c >= 3.5 and k * -math.log(p) > 2 * math.log(1e4 * n)
    works["exhaustive"] = q == 1 and log10_most_cliques(n, p) < PROVABLE - 2
    easy = k > message_passing_threshold(n, p, q)
    return Regime("easy" if easy else "conjectured hard", c, [name for name, does in works.items() if does])
