"""Truncated power method removal, from Feige and Ron, "Finding hidden cliques in linear time" (2010)."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import adjacency, blas_threads
from hiddenclique.solver.methods.ldrm import remove_by_tenths
from hiddenclique.solver.problem import Problem

#: The steps of the power method before each removal.
_STEPS = 5


def tpmr(problem: Problem, run: Run) -> Vertices:
    """As `ldrm`, ranking the remaining vertices by five damped steps of the power method from their degrees."""
    with blas_threads():
        return remove_by_tenths(problem.graph, run, _power_steps)


def _power_steps(remaining: Adjacency) -> Array:
    times_a = adjacency(remaining)
    v = remaining.degrees().astype(np.float64)
    for _ in range(_STEPS):
        u = times_a(v)
        v = (u - u.mean()) / (2 * math.sqrt(remaining.n)) + v / 2
    return v
