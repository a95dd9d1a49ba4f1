"""The Lovász theta function, after Feige and Krauthgamer, "Finding and certifying a large hidden clique in a
semirandom graph" (2000). This is a variant in that ADMM solves the program, and only to the accuracy needed.

    θ = max Σ X_ij  over positive semidefinite X of trace 1 with X_ij = 0 on the non-edges
"""

from collections.abc import Callable

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.errors import NotApplicableError
from hiddenclique.core.run import Run
from hiddenclique.graph.linear_algebra import blas_threads
from hiddenclique.solver.exact.eigenvalue_bound import REASON, eigenvalue_bound
from hiddenclique.solver.methods.semidefinite import projector
from hiddenclique.solver.problem import Problem

#: Each iteration is an eigendecomposition, and a solution takes some hundred.
_MOST_VERTICES = 3000
#: Iterations between two roundings, and the relative residual at which the program counts as solved.
_ROUND_EVERY, _TOLERANCE = 10, 1e-4


def theta(problem: Problem, run: Run, *, iterations: int = 2000) -> Vertices:
    """The vertices with X_ii > 1/(2k), with θ for k if that is unknown, and a proved bound from the dual."""
    n = problem.graph.n
    if n > _MOST_VERTICES:
        raise NotApplicableError(f"too large: theta takes up to {_MOST_VERTICES:,} vertices, and this graph has {n:,}")
    iterations = checks.whole("iterations", iterations, 1)
    with projector(n) as positive_part, blas_threads(n):
        return _admm(problem, run, iterations, positive_part)


def _admm(problem: Problem, run: Run, iterations: int, positive_part: Callable[[Array], Array]) -> Vertices:
    n = problem.graph.n
    free = problem.graph.to_numpy() | np.eye(n, dtype=np.bool_)
    # X is scaled to trace n, so that it and the dual U have entries of like size.
    Z, U, rho = np.eye(n), np.zeros((n, n)), 1.0
    for iteration in range(1, iterations + 1):
        run.check()
        X = np.where(free, Z - U + 1 / rho, 0.0)
        X[np.diag_indices(n)] += 1 - X.trace() / n
        before, Z = Z, positive_part(X + U)
        U += X - Z
        if iteration % _ROUND_EVERY and iteration < iterations:
            continue

        run.trace |= {"iterations": iteration, "objective": float(Z.sum() / n)}
        run.scores = Z.diagonal() / n
        # The latest rounding is the answer, also if the time runs out.
        run.answer = np.flatnonzero(run.scores > 1 / (2 * (problem.k or max(run.trace["objective"], 1))))
        run.incumbent.tighten(eigenvalue_bound(np.where(free, 1.0, rho * (U + U.T) / 2), run.rng("start")), REASON)
        primal, dual = (
            np.linalg.norm(X - Z) / np.linalg.norm(X),
            np.linalg.norm(Z - before) / (np.linalg.norm(U) + 1e-9),
        )
        if problem.merit(run.best) >= run.incumbent.upper_bound or max(primal, dual) < _TOLERANCE:
            break
        change = 2.0 if primal > 3 * dual else 0.5 if dual > 3 * primal else 1.0
        rho, U = rho * change, U / change
    return run.best
