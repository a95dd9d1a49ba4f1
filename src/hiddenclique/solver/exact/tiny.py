"""The proof for a graph so small that setting the engines up would take longer than the search."""

from functools import cache

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.solver.exact import branch_and_bound_kernel as branching
from hiddenclique.solver.exact.branch_and_bound_kernel import Lane
from hiddenclique.solver.exact.tasks_kernel import Ordered
from hiddenclique.solver.problem import Problem

#: The most vertices of a tiny graph, and the most work on it, in nanoseconds.
TINY, _WORK = 64, 2_000_000

#: Lanes that have finished their search and can take another, without weights and with them.
_idle: tuple[list[Lane], list[Lane]] = [], []


@cache
def _places(n: int) -> tuple[Array, Array, Array, Array]:
    """The order, the places and the empty lists of a graph that stays in its own order."""
    return np.arange(n), np.arange(n, dtype=np.int32), np.empty(0, np.int64), np.empty(0, np.int32)


def settle_at_once(problem: Problem, incumbent: Incumbent) -> bool:
    """Give the whole graph to one lane, for one turn. Returns whether that settled the problem."""
    order, place, offsets, later = _places(problem.graph.n)
    graph, weighted = Ordered(order, place, problem.graph.to_bits(), offsets, later), problem.weights is not None
    try:
        lane = _idle[weighted].pop()
    except IndexError:
        lane = branching.new_lane(
            graph._replace(order=_places(TINY)[0], place=_places(TINY)[1]), TINY, TINY + 1, weighted
        )
    lane.give(offsets, order)
    lane.status["found"] = 0
    # The goal does not raise the floor, so that the best clique is found even if it falls short of the goal.
    turn = branching.Turn(incumbent.value, problem.goal or HEAVIEST, _WORK)
    branching.search(graph, offsets, problem.weights, None, lane, turn)
    clique = lane.clique()
    clique.sort()
    incumbent.offer(clique, "exact")
    if not lane.in_part:
        incumbent.tighten(incumbent.value, "branch and bound")
        _idle[weighted].append(lane)
    return problem.is_settled(incumbent)
