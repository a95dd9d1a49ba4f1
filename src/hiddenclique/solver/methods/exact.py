"""Branch and bound on bitsets, with a colouring bound that MaxSAT reasoning tightens; see `colouring_kernel`."""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.engine import Share, take_turns
from hiddenclique.solver.exact.proof import Proof
from hiddenclique.solver.local.walk import Walk
from hiddenclique.solver.problem import Problem

#: Local search's share of the work. A large clique early is worth far more than that to the bound.
_WALKING = 0.06
#: Its head start, in nanoseconds of work.
_HEAD_START = 1.5e6


def exact(problem: Problem, run: Run) -> Vertices:
    """Search until a proof of optimality, or with k until a clique of that size or a proof of none."""
    bound_by_degrees(problem.graph, run.incumbent)
    take_turns([Share(Proof(problem)), Share(Walk(problem, run.budget.seed), _WALKING, _HEAD_START)], problem, run)
    return run.best
