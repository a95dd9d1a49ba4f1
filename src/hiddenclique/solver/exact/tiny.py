"""The proof for a graph so small that setting the engines up would take longer than the search."""

from functools import cache

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.solver.exact import branch_and_bound_kernel
from hiddenclique.solver.exact.branch_and_bound_kernel import Lane, Turn, new_lane
from hiddenclique.solver.exact.tasks_kernel import OrderedGraph
from hiddenclique.solver.problem import Problem

#: The most vertices of a tiny graph, whose rows are then single words.
TINY = 64
#: The most work on it, in nanoseconds. A graph that needs more is worth setting the engines up for.
_MOST_WORK = 2_000_000

#: The lane is given the whole graph as one part, so there are no fixed places, no tasks to bound and no lists.
_NO_FIXED = np.empty(0, np.int64)
_NO_BOUNDS = np.empty(0, np.int64)
_NO_OFFSETS = np.empty(0, np.int64)
_NO_LATER = np.empty(0, np.int32)

#: Lanes that have finished their search and can take another, by whether they are for weights.
_idle_lanes: dict[bool, list[Lane]] = {False: [], True: []}


@cache
def _unchanged_order(n: int) -> tuple[Vertices, Array]:
    """The order and the places of n vertices that stay where they are."""
    return np.arange(n), np.arange(n, dtype=np.int32)


def tiny_graph(bits: Bits) -> OrderedGraph:
    """A tiny graph as the search takes it."""
    return OrderedGraph(*_unchanged_order(len(bits)), bits, _NO_OFFSETS, _NO_LATER)


def idle_lane(graph: OrderedGraph, weighted: bool) -> Lane:
    """A lane for any tiny graph that has found nothing."""
    try:
        lane = _idle_lanes[weighted].pop()
    except IndexError:
        return new_lane(graph, TINY, TINY + 1, weighted)
    lane.status["found"] = 0
    return lane


def settle_at_once(problem: Problem, incumbent: Incumbent) -> bool:
    """Give the whole graph to one lane, for one turn. Returns whether that settled the problem."""
    graph = tiny_graph(problem.graph.to_bits())
    weighted = problem.weights is not None
    lane = idle_lane(graph, weighted)
    lane.give(_NO_FIXED, graph.order)
    # The goal does not raise the floor, so that the best clique is found even if it falls short of the goal.
    turn = Turn(incumbent.value, problem.goal or HEAVIEST, _MOST_WORK)
    branch_and_bound_kernel.search(graph, _NO_BOUNDS, problem.weights, None, None, lane, turn)
    clique = lane.clique()
    clique.sort()
    incumbent.offer(clique, "exact")
    if not lane.in_part:
        incumbent.tighten(incumbent.value, "branch and bound")
        _idle_lanes[weighted].append(lane)
    return problem.is_settled(incumbent)
