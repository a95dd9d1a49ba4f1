"""The spectral algorithm of Alon, Krivelevich and Sudakov, "Finding a large hidden clique in a random graph" (1998), in
the form of Montanari, "The hidden clique problem and graphical models" (2013).
"""

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.graph.linear_algebra import TOLERANCE
from hiddenclique.solver.methods.naive_spectral import naive_spectral
from hiddenclique.solver.problem import Problem


def spectral(problem: Problem, run: Run, *, tolerance: float = TOLERANCE) -> Vertices:
    """Every vertex with more than (p + q)k/2, which is 3k/4, neighbours among the naive algorithm's k."""
    r = naive_spectral(problem, run, tolerance=tolerance)
    return np.flatnonzero(problem.graph.count_in(r) > (problem.p + problem.q) / 2 * problem.size)
