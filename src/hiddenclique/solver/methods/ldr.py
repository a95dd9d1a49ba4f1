"""Low degree removal, from Feige and Ron, "Finding hidden cliques in linear time" (2010)."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import add_in_order
from hiddenclique.solver.problem import Problem


def ldr(problem: Problem, run: Run) -> Vertices:
    """Delete a vertex of lowest degree until a clique is left; then add back, last first, all that still fit."""
    order, _ = problem.graph.peel()
    return add_in_order(problem.graph, order[::-1])
