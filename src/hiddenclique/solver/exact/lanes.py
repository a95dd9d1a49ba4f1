"""What the searches over the tasks of `tasks_kernel.py` share: the ordered graph, and the dealing of tasks to lanes.

A lane is one depth-first search that can pause. The number of lanes grows with the work done, and never depends on the
threads. Lanes learn of each other only between rounds, so a search is the same for any number of threads.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.native.pool import MOST_THREADS, spread_range
from hiddenclique.native.scalars import Status
from hiddenclique.solver.exact import tasks_kernel
from hiddenclique.solver.exact.tasks_kernel import OrderedGraph

#: A lane's work in the first round, in nanoseconds. It is short, because many searches end at once.
FIRST_TURN = 200_000
#: A lane's work in the longest round. In a longer one it would learn too late of the cliques of the others.
LONGEST_TURN = 8_000_000
#: The lanes' memory stays under this, unless one lane alone needs more.
_LANE_BYTES = 1 << 29
#: Setting a lane up costs about this much work.
_LANE_WORK = 150_000
#: Up to this number, a lane is added as soon as the search has done as much work as setting it up costs.
_EARLY_LANES = 16
#: After that, one round is at most this share of all the work so far, so that little is wasted if the search ends.
_ROUND_SHARE = 1 / 8
#: The lanes grow by at most this factor in a round, because new ones get their work from the old.
_MOST_GROWTH = 4
#: The work of looking up the place of a neighbour, which may lie anywhere in memory.
_LOOKUP_WORK = 10.0
#: The work of colouring, for each column of a dense row or entry of a sparse one.
_COLOURING_WORK = 5


class LaneLike(Protocol):
    """A lane of any search. It takes the tasks `task`, `task - step` and so on down to 0, as its status has them."""

    @property
    def status(self) -> Status: ...

    @property
    def in_part(self) -> bool: ...


AnyLane = TypeVar("AnyLane", bound=LaneLike)


def all_tasks(order: Vertices) -> range:
    """The tasks of an order, from the last place down, which is from the small tasks to the large."""
    return range(len(order) - 1, -1, -1)


def tasks_of(lane: LaneLike) -> range:
    """The tasks that a lane has not begun."""
    return range(int(lane.status["task"][0]), -1, -int(lane.status["step"][0]))


def has_work(lane: LaneLike) -> bool:
    """Whether a lane is in the middle of something, or has tasks before it."""
    return lane.in_part or bool(tasks_of(lane))


def busy_and_idle(lanes: Sequence[AnyLane]) -> tuple[list[AnyLane], list[AnyLane]]:
    """The lanes that have work, and the others."""
    busy = [lane for lane in lanes if has_work(lane)]
    idle = [lane for lane in lanes if not has_work(lane)]
    return busy, idle


def assign(lane: LaneLike, tasks: range) -> None:
    """Give tasks to a lane that has none."""
    lane.status["step"] = -tasks.step
    lane.status["task"] = tasks.start


def share_tasks(busy: Sequence[AnyLane], idle: list[AnyLane]) -> None:
    """Give idle lanes every other task of the lanes with most, and take them off the list.

    So all lanes move through the order together, from the small tasks to the large.
    """
    lanes = list(busy)
    fullest_first = [(-len(tasks_of(lane)), number) for number, lane in enumerate(lanes)]
    heapq.heapify(fullest_first)
    while idle and fullest_first:
        _, giver = heapq.heappop(fullest_first)
        tasks = tasks_of(lanes[giver])
        if len(tasks) < 2:
            return
        taker = len(lanes)
        lanes.append(idle.pop())
        # They are given before they are removed, so that Ctrl-C in between loses none.
        assign(lanes[taker], tasks[1::2])
        lanes[giver].status["step"] = -tasks[::2].step
        for number in giver, taker:
            heapq.heappush(fullest_first, (-len(tasks_of(lanes[number])), number))


def lanes_wanted(count: int, spent: float, lane_bytes: int) -> int:
    """The lanes for the next round, after `count` of them have done so much work."""
    earned_early = min(_EARLY_LANES, spent / _LANE_WORK)
    earned_later = _ROUND_SHARE * spent / LONGEST_TURN
    earned = int(max(earned_early, earned_later))
    most = min(_MOST_GROWTH * count, MOST_THREADS, _LANE_BYTES // max(1, lane_bytes))
    return max(1, count, min(earned, most))


def next_turn(turn: int) -> int:
    """A lane's work in the round after one with this much."""
    return min(2 * turn, LONGEST_TURN)


def ordered(graph: Adjacency, order: Vertices) -> OrderedGraph:
    """The part of a graph on the vertices in `order`, as the kernels take it."""
    place = np.full(graph.n, -1, np.int32)
    place[order] = np.arange(len(order))
    if not graph.lists_at_hand:
        return OrderedGraph(order, place, graph.to_bits(), offsets=np.empty(0, np.int64), later=np.empty(0, np.int32))

    lists = as_sparse(graph)
    work = _LOOKUP_WORK * graph.degrees()[order].sum()
    offsets = np.zeros(len(order) + 1, np.int64)
    counts = offsets[1:]

    def count(start: int, stop: int) -> None:
        tasks_kernel.count_later(lists.offsets, lists.targets, order, place, start, counts[start:stop])

    spread_range(count, len(order), work)
    np.cumsum(offsets, out=offsets)
    no_bits = np.empty((0, 0), np.int64)
    result = OrderedGraph(order, place, no_bits, offsets, later=np.empty(offsets[-1], np.int32))

    def fill(start: int, stop: int) -> None:
        tasks_kernel.fill_later(lists.offsets, lists.targets, result, start, stop)

    spread_range(fill, len(order), work)
    return result


class TaskBounds(NamedTuple):
    """A greedy colouring from the last place down, the bound that it gives each task, and the most members of any."""

    colours: Array
    bounds: Array
    capacity: int


def task_bounds(graph: OrderedGraph, weights: Array | None = None) -> TaskBounds:
    """Colour the places, and bound the tasks. `weights` go by place."""
    n = len(graph.order)
    if weights is None:
        weights = np.ones(n, np.int64)
    # Only one of these is not zero.
    columns = 64 * graph.bits.shape[1]
    mean_degree = 2 * len(graph.later) // max(1, n)
    tasks_in_slice = max(1, SLICE_WORK // (_COLOURING_WORK * (columns + mean_degree + 1)))

    colouring = tasks_kernel.new_greedy_colouring(n)
    bounds = np.empty(n, np.int64)
    capacity = 0
    for stop in range(n, 0, -tasks_in_slice):
        check()
        start = max(0, stop - tasks_in_slice)
        most_members = tasks_kernel.bound_tasks(graph, weights, bounds, colouring, start, stop)
        capacity = max(capacity, most_members)
    return TaskBounds(colouring.colours[:n], bounds, capacity)
