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
#: Iterations between two roundings, each of which also pays for a certificate.
_ROUND_EVERY = 10
#: The relative residual at which the program counts as solved.
_TOLERANCE = 1e-4
#: The penalty ρ is doubled or halved when one residual is this many times the other, so that both fall together.
_IMBALANCE = 3
#: This is added to the norm of U, which may be 0.
_TINY_NORM = 1e-9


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
    Z = np.eye(n)
    U = np.zeros((n, n))
    rho = 1.0
    for iteration in range(1, iterations + 1):
        run.check()
        X = np.where(free, Z - U + 1 / rho, 0.0)
        X[np.diag_indices(n)] += 1 - X.trace() / n
        before = Z
        Z = positive_part(X + U)
        U += X - Z
        if iteration % _ROUND_EVERY and iteration < iterations:
            continue

        objective = float(Z.sum() / n)
        run.trace |= {"iterations": iteration, "objective": objective}
        run.scores = Z.diagonal() / n
        k = max(objective, 1) if problem.k is None else problem.k
        # The latest rounding is the answer, also if the time runs out.
        run.answer = np.flatnonzero(run.scores > 1 / (2 * k))
        M = np.where(free, 1.0, rho * (U + U.T) / 2)
        run.incumbent.tighten(eigenvalue_bound(M, run.rng("start")), REASON)

        primal = np.linalg.norm(X - Z) / np.linalg.norm(X)
        dual = np.linalg.norm(Z - before) / (np.linalg.norm(U) + _TINY_NORM)
        if problem.merit(run.best) >= run.incumbent.upper_bound or max(primal, dual) < _TOLERANCE:
            break
        if primal > _IMBALANCE * dual:
            rho *= 2
            U /= 2
        elif dual > _IMBALANCE * primal:
            rho /= 2
            U *= 2
    return run.best
