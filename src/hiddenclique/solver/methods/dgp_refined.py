"""Dekel, Gurel-Gurevich and Peres, "Finding Hidden Cliques in Linear Time with High Probability" (2011), §3.1."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.methods.dgp import three_phases
from hiddenclique.solver.problem import Problem


def dgp_refined(
    problem: Problem,
    run: Run,
    *,
    t: int | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    eta: float | None = None,
) -> Vertices:
    """As `dgp`, but each sample first keeps only its vertices of degree η standard deviations above the mean."""
    return three_phases(problem, run, t, alpha, beta, eta, refined=True)
