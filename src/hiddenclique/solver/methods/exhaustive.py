"""Exhaustive search, from Montanari, "The hidden clique problem and graphical models" (2013)."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.listing.enumeration import cliques_of_size
from hiddenclique.solver.problem import Problem

#: The cliques that the trace lists. `hiddenclique.cliques` gives them all.
_LISTED = 1000


def exhaustive(problem: Problem, run: Run) -> Vertices:
    """Go through every clique of size k. Returns the first; the trace counts and lists them."""
    run.trace |= {"count": 0, "cliques": []}
    for clique in cliques_of_size(problem.graph, problem.size):
        run.check()
        run.incumbent.offer(clique)
        run.count("count")
        if run.trace["count"] <= _LISTED:
            run.trace["cliques"].append(clique)
    if not run.trace["count"]:
        run.incumbent.tighten(problem.size - 1, "exhaustive search")
    return run.best
