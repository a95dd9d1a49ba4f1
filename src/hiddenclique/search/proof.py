"""Branch and bound, in rounds of equal work over a fixed number of lanes.

A lane is one depth-first search that can pause; `kernels.branching` explains its tasks. Lanes learn of each other's
cliques only between rounds, so the search is the same for any number of threads.
"""

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.base import Graph
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.kernels import branching
from hiddenclique.kernels.bits import row_words
from hiddenclique.kernels.branching import Lane, Ordered
from hiddenclique.kernels.pool import spread, spread_range
from hiddenclique.search.cores import Cores
from hiddenclique.search.engine import Engine
from hiddenclique.search.problem import Problem

#: The most threads that a proof can use.
_LANES = 16
#: The lanes' memory stays under this, unless one lane alone needs more.
_LANE_BYTES = 1 << 29
#: There is at most one lane for this many pairs of vertices in the open tasks.
_PAIRS_PER_LANE = 20_000
#: A lane's work in the first round and in the longest, in nanoseconds.
_FIRST_TURN, _LONGEST_TURN = 200_000, 8_000_000


class Branching(Engine):
    """Searches for cliques larger than the incumbent's, and tightens its bound as the tasks run out.

    If the problem has a goal, smaller cliques are skipped, and the search ends at one that large or on proof of none.
    """

    stage = "proving"

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.problem, self._turn = problem, _FIRST_TURN
        self._lanes: list[Lane] = []

    def _floor(self, incumbent: Incumbent) -> int:
        """The size up to which cliques are of no interest. It never falls, so a skipped task stays skipped."""
        return max(len(incumbent.best), (self.problem.goal or 0) - 1, 1)

    def _is_over(self, incumbent: Incumbent) -> bool:
        reached = len(incumbent.best) >= (self.problem.goal or self.problem.graph.n)
        return reached or incumbent.upper_bound <= self._floor(incumbent)

    def _tighten(self, incumbent: Incumbent, reason: str) -> None:
        """A clique above the floor would start at a task that some lane has yet to finish."""
        ahead = self._ahead[max(lane.task for lane in self._lanes)] if self._lanes else 0
        incumbent.tighten(max(self._floor(incumbent), int(ahead)), reason)

    def _set_up(self, incumbent: Incumbent) -> None:
        cores = self.problem.cores
        self._ordered = _ordered(self.problem.graph, cores, cores.first_with(self._floor(incumbent)))
        #: The bound on the tasks up to each one, which are those that a lane still has before it.
        self._ahead = np.maximum.accumulate(self._ordered.bounds)
        self._lanes = _lanes(self._ordered, cores.degeneracy, int(self._ahead[-1]), self._floor(incumbent))
        self._step = len(self._lanes)
        self._tighten(incumbent, "a colouring")

    def _round(self, incumbent: Incumbent) -> float:
        incumbent.tighten(self.problem.cores.degeneracy + 1, "the core numbers")
        if not self._lanes and not self._is_over(incumbent):
            self._set_up(incumbent)
        work = 0 if self._is_over(incumbent) else self._search(incumbent)
        self.finished = self._is_over(incumbent)
        return work

    def _search(self, incumbent: Incumbent) -> int:
        """Give each lane a turn, and collect what they found."""
        lanes, floor, goal = self._lanes, self._floor(incumbent), self.problem.goal or self.problem.graph.n
        turn = branching.Turn(self._step, self.problem.cores.first_with(floor), floor, goal, self._turn)
        work = [0] * len(lanes)

        def take_turn(i: int) -> None:
            work[i] = branching.search(self._ordered, lanes[i], turn)

        try:
            spread(take_turn, len(lanes), len(lanes) * self._turn)
        finally:
            for lane in lanes:
                incumbent.offer(np.sort(self._ordered.order[lane.clique()]), "exact")
                self.counts["nodes"] += lane.take_nodes()
        self._lanes = [lane for lane in lanes if lane.task >= turn.last]
        self._tighten(incumbent, "branch and bound")
        self._turn = min(2 * self._turn, _LONGEST_TURN * self._step // max(1, len(self._lanes)), 4 * _LONGEST_TURN)
        return sum(work)


def _ordered(graph: Graph, cores: Cores, first: int) -> Ordered:
    """The graph as the kernels take it, with the tasks from `first` on bounded by a greedy colouring."""
    n, order = graph.n, cores.order
    place = np.empty(n, np.int32)
    place[order] = np.arange(n)
    bounds = np.zeros(n, np.int32)
    later_counts = np.where(np.arange(n) >= first, cores.left, 0)
    offsets: Array = np.concatenate([[0], np.cumsum(later_counts)])
    if graph.lists_at_hand:
        ordered = Ordered(order, place, np.empty((0, 0), np.int64), offsets, np.empty(offsets[-1], np.int32), bounds)
        lists = as_sparse(graph)
        rows = lists.offsets, lists.targets
        spread_range(lambda a, b: branching.orient(*rows, ordered, first + a, first + b), n - first, 20 * offsets[-1])
    else:
        ordered = Ordered(order, place, graph.to_bits(), offsets[:0], np.empty(0, np.int32), bounds)

    colours, seen = np.zeros(n, np.int32), np.full(cores.degeneracy + 2, -1, np.int32)
    scratch = np.empty(cores.degeneracy + 66, np.int64)
    chunk = max(1, (1 << 23) // (2 * cores.degeneracy + ordered.bits.shape[1] + 1))
    for stop in range(n, first, -chunk):
        current().check()
        branching.bound_tasks(ordered, colours, seen, scratch, max(first, stop - chunk), stop)
    return ordered


def _lanes(ordered: Ordered, capacity: int, deepest: int, floor: int) -> list[Lane]:
    size = 8 * row_words(capacity) * (2 * capacity + 4 * deepest) + 4 * len(ordered.offsets)
    memory.require(size, "the exact search")
    # A lane takes time to set up, so a search of a few small tasks gets only a few.
    worthwhile = np.count_nonzero(ordered.bounds > floor) * capacity**2 // _PAIRS_PER_LANE
    count = max(1, min(_LANES, _LANE_BYTES // size, int(worthwhile)))
    return [branching.new_lane(ordered, len(ordered.order) - 1 - i, capacity, deepest) for i in range(count)]
