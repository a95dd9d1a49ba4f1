"""Local search with vertex penalties, plateau swaps and tabu, after Pullan and Hoos, "Dynamic Local Search for
the Maximum Clique Problem" (2006). The rules are in `solver.local.walk_kernel`.
"""

from hiddenclique.core.arrays import Vertices
from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.local.walk import Walk
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.scheduling import Share


def local_search(problem: Problem, run: EngineRun) -> Vertices:
    """Walk until a clique of size k, or else until the time limit."""
    bound_by_degrees(problem.graph, run.incumbent)
    # Even where the degrees rule out k, it looks for the best clique that one round gives.
    walk = Walk(problem, run.budget.seed)
    walk.step(run.incumbent)
    run.take_turns([Share(walk)], problem)
    return run.best
