"""The exact search, in rounds of equal work over a fixed number of lanes.

Lanes learn of each other's cliques only between rounds. So the search is the same for any number of threads.
"""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.run import Run
from hiddenclique.graph.base import Graph
from hiddenclique.graph.sparse import SparseGraph
from hiddenclique.kernels import branching
from hiddenclique.kernels.bits import row_words
from hiddenclique.kernels.branching import Lane, Ordered
from hiddenclique.kernels.pool import spread, spread_range
from hiddenclique.search.cores import Cores

#: The most threads that a proof can use.
_LANES = 16
#: The lanes' memory stays under this, unless one lane alone needs more.
_LANE_BYTES = 1 << 29
#: A lane's work in the first round and in the longest, in nanoseconds.
_FIRST_TURN, _LONGEST_TURN = 200_000, 8_000_000


def prove(graph: Graph, cores: Cores, run: Run, goal: int | None = None) -> Iterator[float]:
    """Search for cliques larger than the run's best, and lower its bound. Yields the work of each round.

    With a `goal`, smaller cliques are skipped, and the search ends at one that large or on proof of none.
    """

    def floor() -> int:
        return max(len(run.best), 1 if goal is None else goal - 1)

    run.bound = min(run.bound, cores.degeneracy + 1)
    if run.bound <= floor():
        return
    first = cores.first_with(floor())
    ordered = _ordered(graph, cores, first, run)
    # The bound on the tasks up to each one, which are those that a lane still has before it.
    ahead = np.maximum.accumulate(ordered.bounds)
    lanes = _lanes(ordered, cores.degeneracy, int(ahead[-1]))
    step, turn = len(lanes), _FIRST_TURN
    while True:
        run.bound = min(run.bound, max(floor(), ahead[max((lane.task for lane in lanes), default=0)]))
        if run.bound <= floor() or len(run.best) >= (goal or graph.n):
            return
        first = cores.first_with(floor())
        work = _round(ordered, lanes, (step, first, floor(), goal or graph.n, turn), run)
        lanes = [lane for lane in lanes if lane.task >= first]
        if not lanes:
            run.bound = min(run.bound, floor())
        yield work
        turn = min(2 * turn, _LONGEST_TURN * step // max(1, len(lanes)), 4 * _LONGEST_TURN)


def _round(ordered: Ordered, lanes: list[Lane], arguments: tuple[int, int, int, int, int], run: Run) -> float:
    """Give each lane a turn, and collect what they found."""
    work = [0] * len(lanes)

    def take_turn(i: int) -> None:
        work[i] = branching.search(ordered, lanes[i], branching.Turn(*arguments))

    try:
        spread(take_turn, len(lanes), len(lanes) * arguments[-1])
    finally:
        for lane in lanes:
            run.offer(np.sort(ordered.order[lane.clique()]), "exact")
            run.count("nodes", lane.take_nodes())
    return sum(work)


def _ordered(graph: Graph, cores: Cores, first: int, run: Run) -> Ordered:
    """The graph as the kernels take it, with the tasks from `first` on bounded by a greedy colouring."""
    n, order = graph.n, cores.order
    place = np.empty(n, np.int32)
    place[order] = np.arange(n)
    bounds = np.zeros(n, np.int32)
    later_counts = np.where(np.arange(n) >= first, cores.left, 0)
    offsets: Array = np.concatenate([[0], np.cumsum(later_counts)])
    if isinstance(graph, SparseGraph):
        ordered = Ordered(order, place, np.empty((0, 0), np.int64), offsets, np.empty(offsets[-1], np.int32), bounds)
        rows = graph.offsets, graph.targets
        spread_range(lambda a, b: branching.orient(*rows, ordered, first + a, first + b), n - first, 20 * offsets[-1])
    else:
        ordered = Ordered(order, place, graph.to_bits(), offsets[:0], np.empty(0, np.int32), bounds)

    colours, seen = np.zeros(n, np.int32), np.full(cores.degeneracy + 2, -1, np.int32)
    scratch = np.empty(cores.degeneracy + 66, np.int64)
    chunk = max(1, (1 << 23) // (2 * cores.degeneracy + ordered.bits.shape[1] + 1))
    for stop in range(n, first, -chunk):
        run.check()
        branching.bound_tasks(ordered, colours, seen, scratch, max(first, stop - chunk), stop)
    return ordered


def _lanes(ordered: Ordered, capacity: int, deepest: int) -> list[Lane]:
    size = 8 * row_words(capacity) * (2 * capacity + 4 * deepest) + 4 * len(ordered.offsets)
    memory.require(size, "the exact search")
    count = max(1, min(_LANES, _LANE_BYTES // size))
    return [branching.new_lane(ordered, len(ordered.order) - 1 - i, capacity, deepest) for i in range(count)]
