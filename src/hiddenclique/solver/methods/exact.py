"""Branch and bound on bitsets, with a colouring bound that MaxSAT reasoning tightens; see `colouring_kernel`."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.local.walk import Walk
from hiddenclique.solver.portfolio import WALK_HEAD_START
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.scheduling import Share

#: Local search's share of the work. A large clique early is worth far more than that to the bound.
_WALKING = 0.06


def exact(problem: Problem, run: EngineRun) -> Vertices:
    """Search until a proof of optimality, or with k until a clique of that size or a proof of none."""
    bound_by_degrees(problem.graph, run.incumbent)
    proof = Share(run.new_proof(problem))
    walk = Share(Walk(problem, run.budget.seed), _WALKING, WALK_HEAD_START)
    run.take_turns([proof, walk], problem)
    return run.best
