"""Belief propagation, after Deshpande and Montanari, "Finding Hidden Cliques of Size √(N/e) in Nearly Linear Time"
(2013).

This is a variant: it passes probabilities, and ends in the library's cleaning step in place of the paper's.
"""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.native.pool import spread_range
from hiddenclique.solver.assistance import clean_each
from hiddenclique.solver.problem import Problem

#: A message's log-odds are at most this, so that it does not round to certainty in float32.
_MOST_LOG_ODDS = 14.0
#: They are at least this, so that the exponential does not overflow.
_LEAST_LOG_ODDS = -56.0
#: Each pair takes two floats and an entry of A, and some room to spare.
_PAIR_BYTES = 10.0
#: The work of one message, which takes an exponential and a logarithm.
_MESSAGE_WORK = 60.0


def bp(problem: Problem, run: Run, *, iterations: int = 30) -> Vertices:
    """Pass a message along each pair, and clean after each iteration."""
    memory.require(_PAIR_BYTES * problem.graph.n**2, f"bp's message for each pair of {problem.graph.n:,} vertices")
    return clean_each(problem, run, islice(_fields(problem), checks.whole("iterations", iterations, 1)))


def _fields(problem: Problem) -> Iterator[Array]:
    """h_i = log(k/(n-k)) + Σ_j log(1 + S_ij a_{j→i}), with a_{i→j} = sigmoid(h_i - log(1 + S_ij a_{j→i}))."""
    n, k = problem.graph.n, problem.size
    p, q = problem.p, problem.q
    A = problem.graph.to_numpy()
    S_on_edge = np.float32(q / p - 1)
    S_off_edge = np.float32((1 - q) / (1 - p) - 1)
    # Where k = n, half an outsider keeps the odds finite.
    prior = math.log(k / max(n - k, 0.5))
    h = np.full(n, prior, np.float32)
    # sent[i, j] is log(1 + S_ij a_{i→j}), and `before` is the same an iteration earlier.
    sent = np.zeros((n, n), np.float32)
    before = np.zeros((n, n), np.float32)

    def send(start: int, stop: int) -> None:
        odds_against = np.exp(np.clip(before[:, start:stop].T - h[start:stop, None], -_MOST_LOG_ODDS, -_LEAST_LOG_ODDS))
        a = 1 / (1 + odds_against)
        sent[start:stop] = np.log1p(np.where(A[start:stop], S_on_edge, S_off_edge) * a)
        np.fill_diagonal(sent[start:stop, start:stop], 0)

    while True:
        sent, before = before, sent
        spread_range(send, n, work=_MESSAGE_WORK * n * n)
        h = prior + sent.sum(axis=0)
        yield h
