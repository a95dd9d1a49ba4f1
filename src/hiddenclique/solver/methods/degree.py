"""The largest degrees, from Kučera, "Expected complexity of graph partitioning problems" (1995)."""

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.run import Run
from hiddenclique.solver.problem import Problem


def degree(problem: Problem, run: Run) -> Vertices:
    """The k vertices of largest degree."""
    run.scores = problem.graph.degrees()
    return largest(run.scores, problem.size)
