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

#: Log-odds are kept within this, so that no message rounds to certainty.
_LIMIT = 14.0


def bp(problem: Problem, run: Run, *, iterations: int = 30) -> Vertices:
    """Pass a message along each pair, and clean after each iteration."""
    memory.require(10.0 * problem.graph.n**2, f"bp's message for each pair of {problem.graph.n:,} vertices")
    return clean_each(problem, run, islice(_fields(problem), checks.whole("iterations", iterations, 1)))


def _fields(problem: Problem) -> Iterator[Array]:
    """h_i = log(k/(n-k)) + Σ_j log(1 + S_ij a_{j→i}), with a_{i→j} = sigmoid(h_i - log(1 + S_ij a_{j→i}))."""
    n, k, p, q = problem.graph.n, problem.size, problem.p, problem.q
    A = problem.graph.to_numpy()
    on_edge, off_edge = np.float32(q / p - 1), np.float32((1 - q) / (1 - p) - 1)
    prior = math.log(k / max(n - k, 0.5))
    h = np.full(n, prior, np.float32)
    # sent[i, j] is log(1 + S_ij a_{i→j}).
    sent, before = np.zeros((n, n), np.float32), np.zeros((n, n), np.float32)

    def send(start: int, stop: int) -> None:
        a = 1 / (1 + np.exp(np.clip(before[:, start:stop].T - h[start:stop, None], -_LIMIT, 4 * _LIMIT)))
        sent[start:stop] = np.log1p(np.where(A[start:stop], on_edge, off_edge) * a)
        np.fill_diagonal(sent[start:stop, start:stop], 0)

    while True:
        sent, before = before, sent
        spread_range(send, n, work=60.0 * n * n)
        h = prior + sent.sum(axis=0)
        yield h
