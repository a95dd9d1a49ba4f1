"""The naive spectral algorithm, from Montanari, "The hidden clique problem and graphical models" (2013)."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.run import Run
from hiddenclique.graph.linear_algebra import TOLERANCE, centred, top_eigenvectors
from hiddenclique.solver.problem import Problem


def naive_spectral(problem: Problem, run: Run, *, tolerance: float = TOLERANCE) -> Vertices:
    """The k largest |v_i| of the top eigenvector v of W = (A - p)/√(p(1-p))."""
    graph, tolerance = problem.graph, checks.number("tolerance", tolerance, 0, 1)
    (eigenvalue,), (v,) = top_eigenvectors(centred(graph, problem.p), graph.n, 1, run.rng("start"), tolerance)
    run.scores = np.abs(v)
    run.trace |= {"eigenvalue": float(eigenvalue), "eigenvector": v * np.sign(v[run.scores.argmax()])}
    return largest(run.scores, problem.size)
