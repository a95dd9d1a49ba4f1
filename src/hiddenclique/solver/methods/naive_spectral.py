"""The naive spectral algorithm, from Montanari, "The hidden clique problem and graphical models" (2013)."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.run import Run
from hiddenclique.graph.linear_algebra import TOLERANCE, centred, top_eigenvectors
from hiddenclique.solver.problem import Problem


def naive_spectral(problem: Problem, run: Run, *, tolerance: float = TOLERANCE) -> Vertices:
    """The k largest |v_i| of the top eigenvector v of W = (A - p)/√(p(1-p))."""
    tolerance = checks.number("tolerance", tolerance, 0, 1)
    W = centred(problem.graph, problem.p)
    eigenvalues, eigenvectors = top_eigenvectors(W, problem.graph.n, 1, run.rng("start"), tolerance)
    v = eigenvectors[0]
    run.scores = np.abs(v)
    # An eigenvector's sign is arbitrary, so the trace has the one whose largest entry is positive.
    run.trace |= {"eigenvalue": float(eigenvalues[0]), "eigenvector": v * np.sign(v[run.scores.argmax()])}
    return largest(run.scores, problem.size)
