"""The greedy algorithm of Grimmett and McDiarmid, "On colouring random graphs" (1975)."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import add_in_order
from hiddenclique.solver.problem import Problem


def greedy(problem: Problem, run: Run) -> Vertices:
    """Take the vertices in random order, and keep each that is adjacent to all kept so far."""
    return add_in_order(problem.graph, run.rng("order").permutation(problem.graph.n))
