"""What the searches over `solver.exact.tasks_kernel` share: the ordered graph, and the dealing of tasks to lanes.

A lane is one depth-first search that can pause. The number of lanes grows with the work done, and never depends on the
threads. Lanes learn of each other only between rounds, so a search is the same for any number of threads.
"""

import heapq
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.native.pool import MOST_THREADS, spread_range
from hiddenclique.native.scalars import Status
from hiddenclique.solver.exact import tasks_kernel as tasks
from hiddenclique.solver.exact.tasks_kernel import Ordered

#: A lane's work in the first round and in the longest, in nanoseconds.
FIRST_TURN, LONGEST_TURN = 200_000, 8_000_000
#: The lanes' memory stays under this, unless one lane alone needs more.
_LANE_BYTES = 1 << 29
#: The lanes grow quickly up to the first number. After that they grow only so fast that one round is at most the given
#: share of all the work so far, so that little is wasted if the search ends.
_EARLY_LANES, _ROUND_SHARE = 16, 1 / 8
#: Setting a lane up costs about this much work.
_LANE_WORK = 150_000


class Lane(Protocol):
    """A lane takes the tasks `task`, `task - step` and so on down to 0, which are two fields of its status."""

    @property
    def status(self) -> Status: ...

    @property
    def in_part(self) -> bool: ...


AnyLane = TypeVar("AnyLane", bound=Lane)


def tasks_of(lane: Lane) -> range:
    """The tasks that a lane has not begun."""
    return range(int(lane.status["task"][0]), -1, -int(lane.status["step"][0]))


def has_work(lane: Lane) -> bool:
    """Whether a lane is in the middle of something, or has tasks before it."""
    return lane.in_part or bool(tasks_of(lane))


def assign(lane: Lane, own: range) -> None:
    """Give tasks to a lane that has none."""
    lane.status["step"] = -own.step
    lane.status["task"] = own.start


def share_tasks(busy: Sequence[AnyLane], idle: list[AnyLane]) -> None:
    """Give idle lanes every other task of the lanes with most, and take them off the list.

    So all lanes move through the order together, from the small tasks to the large.
    """
    lanes = list(busy)
    longest = [(-len(tasks_of(lane)), i) for i, lane in enumerate(lanes)]
    heapq.heapify(longest)
    while idle and longest and longest[0][0] < -1:
        i = heapq.heappop(longest)[1]
        own = tasks_of(lanes[i])
        lanes.append(idle.pop())
        # They are given before they are removed, so that Ctrl-C in between loses none.
        assign(lanes[-1], own[1::2])
        lanes[i].status["step"] = -own[::2].step
        for j in i, len(lanes) - 1:
            heapq.heappush(longest, (-len(tasks_of(lanes[j])), j))


def lanes_wanted(count: int, spent: float, lane_bytes: int) -> int:
    """The lanes for the next round, after `count` of them have done so much work."""
    earned = max(min(_EARLY_LANES, spent / _LANE_WORK), _ROUND_SHARE * spent / LONGEST_TURN)
    return max(1, count, int(min(4 * count, earned, MOST_THREADS, _LANE_BYTES // max(1, lane_bytes))))


def ordered(graph: Adjacency, order: Vertices) -> Ordered:
    """The part of a graph on the vertices in `order`, as the kernels take it."""
    place, nothing = np.full(graph.n, -1, np.int32), np.empty(0, np.int32)
    place[order] = np.arange(len(order))
    if not graph.lists_at_hand:
        return Ordered(order, place, graph.to_bits(), np.empty(0, np.int64), nothing)
    lists, work = as_sparse(graph), 10.0 * graph.degrees()[order].sum()

    def orient(later: Array) -> Ordered:
        result = Ordered(order, place, np.empty((0, 0), np.int64), offsets, later)
        spread_range(lambda a, b: tasks.orient(lists.offsets, lists.targets, result, a, b), len(order), work)
        return result

    offsets = np.zeros(len(order) + 1, np.int64)
    orient(nothing)
    np.cumsum(offsets, out=offsets)
    # The list must not be empty, or the places would be counted again.
    return orient(np.empty(offsets[-1] + 1, np.int32))


class Colouring(NamedTuple):
    """A greedy colouring from the last place down, the bound that it gives each task, and the most members of any."""

    colours: Array
    bounds: Array
    capacity: int


def task_bounds(graph: Ordered, weights: Array | None = None) -> Colouring:
    """Colour the places, and bound the tasks. `weights` go by place."""
    n, most = len(graph.order), 0
    bounds, scratch = np.empty(n, np.int64), np.full((4, n + 2), -1, np.int64)
    chunk = max(1, (1 << 22) // (64 * graph.bits.shape[1] + 2 * len(graph.later) // max(1, n) + 1))
    weights = np.ones(n, np.int64) if weights is None else weights
    for stop in range(n, 0, -chunk):
        current().check()
        most = max(most, tasks.bound_tasks(graph, weights, bounds, scratch, max(0, stop - chunk), stop))
    return Colouring(scratch[0, :n], bounds, most)
