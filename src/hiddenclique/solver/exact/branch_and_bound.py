"""Branch and bound, which proves a clique the best by trying or ruling out every other.

The search is shared among lanes, which `lanes.py` explains. What is left of it is a `Remainder`.
"""

from collections import deque
from dataclasses import replace
from functools import partial

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.native.bits import row_words
from hiddenclique.native.pool import MOST_THREADS, spread
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.exact import lanes
from hiddenclique.solver.exact.branch_and_bound_kernel import Lane, Turn, new_lane, search
from hiddenclique.solver.exact.recolouring_kernel import Homes, new_homes
from hiddenclique.solver.exact.remainder import Part, Remainder
from hiddenclique.solver.problem import Problem

#: A piece that is lent only to be cut up has this many times less work.
_SHORTER = 10
#: A piece has at least this much work for each pair of candidates, so that it does more than copy its graph.
_LEAST_FOR_A_PAIR = 30


class BranchAndBound(Engine):
    """Searches for cliques that beat the incumbent's, and tightens its bound as the work runs out.

    If the problem has a goal, smaller cliques are skipped, and the search ends at one that large or on proof of none.
    It searches the whole graph, or else the `remainder` of an earlier search.
    """

    stage = "proving"

    def __init__(self, problem: Problem, remainder: Remainder | None = None, most_lanes: int = MOST_THREADS) -> None:
        super().__init__()
        self.problem = problem
        self._most_lanes = most_lanes
        #: The value of a clique that ends the search.
        self._goal = problem.goal or HEAVIEST
        #: Each lane's work in the next round.
        self._turn = lanes.FIRST_TURN
        self._lanes: list[Lane] = []
        #: The work that no lane has been given.
        self._waiting = remainder
        #: The work that other machines have, by the piece that it went out with.
        self._lent: dict[Piece, Remainder] = {}

    def floor(self, incumbent: Incumbent) -> int:
        """The value up to which cliques are of no interest. It never falls, so a skipped task stays skipped."""
        if self.problem.goal is None:
            return incumbent.value
        return max(incumbent.value, self.problem.goal - 1)

    @property
    def begun(self) -> Remainder | None:
        """Once the search has begun, the work that waits for a lane. It also tells the search's order."""
        return self._waiting if self._lanes else None

    def remainder(self) -> Remainder | None:
        """What is left to do, or None before the first round. It is right however a round was cut short."""
        if self._waiting is None:
            return None
        return self._gathered([self._waiting, *self._lent.values()])

    def restart(self, remainder: Remainder) -> None:
        """Drop all progress, and go on from a remainder."""
        # This is one assignment, so that Ctrl-C cannot leave the places of the old order beside the new one.
        self._waiting, self._lanes, self._lent = remainder, [], {}

    def can_lend(self, incumbent: Incumbent) -> bool:
        return bool(self._lanes) and not self._is_over(incumbent)

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        assert self._waiting
        if any(lanes.has_work(lane) for lane in self._lanes):
            self._waiting = self._gathered([self._waiting])
            self._lanes = [self._new_lane()]
        if not self._waiting.has_work:
            return None
        # Some work is kept back, so that a worker whose piece ends early need not wait for another's to come in.
        share, rest = self._waiting.split(ways + 1)
        most_lanes = 1
        if ways > 1 + len(rest.tasks) + len(rest.parts):
            # While workers wait for want of parts, a piece is short, and its lanes cut it into many.
            most_lanes = MOST_THREADS
            work /= _SHORTER
        engine = partial(BranchAndBound, remainder=share, most_lanes=most_lanes)
        piece = Piece(engine, max(work, _LEAST_FOR_A_PAIR * self._capacity**2))
        self._lent[piece] = share
        self._waiting = rest
        return piece

    def left(self, incumbent: Incumbent) -> tuple[list[range], list[Part]]:
        if self._is_ruled_out(incumbent):
            return [], []
        rest = self.remainder()
        assert rest
        return rest.tasks, rest.parts

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        super().receive(piece, answer, incumbent)
        # A piece from before a restart speaks of another order.
        if self._waiting and piece in self._lent:
            tasks, parts = answer.left
            self._waiting.best = incumbent.best
            self._waiting.tasks += tasks
            self._waiting.parts += parts
            del self._lent[piece]
            self._tighten(incumbent, "branch and bound")

    def _is_ruled_out(self, incumbent: Incumbent) -> bool:
        """Whether it is proved that no clique is of interest."""
        return incumbent.upper_bound <= self.floor(incumbent)

    def _is_over(self, incumbent: Incumbent) -> bool:
        return incumbent.value >= self._goal or self._is_ruled_out(incumbent)

    def _round(self, incumbent: Incumbent) -> float:
        if self._waiting:
            incumbent.offer(self._waiting.best, "exact")
        if not self._lanes and not self._is_over(incumbent):
            self._set_up(incumbent)
        work = 0 if self._is_over(incumbent) else self._search(incumbent)
        self.finished = self._is_over(incumbent)
        return work

    def _set_up(self, incumbent: Incumbent) -> None:
        """Order the graph, bound its tasks and make the first lane."""
        problem = self.problem
        if self._waiting is None:
            # Without weights, a clique above the floor lies in the core of that number.
            first = problem.cores.first_with(self.floor(incumbent)) if problem.weights is None else 0
            self._waiting = whole_of(problem.cores.order[first:], incumbent.best)
        self._ordered = lanes.ordered(problem.graph, self._waiting.order)
        self._weights = None if problem.weights is None else problem.weights[self._waiting.order]
        colours, self._bounds, self._capacity = lanes.task_bounds(self._ordered, self._weights)
        #: The number of colours of a greedy colouring in this order.
        self.colours = int(colours.max(initial=-1)) + 1
        #: The bound on the tasks up to each one, which are those that a lane still has before it.
        self._bounds_ahead = np.maximum.accumulate(self._bounds)
        #: The most vertices of a clique.
        self._deepest = int(self._bounds.max(initial=0)) if problem.weights is None else self._capacity + 1
        #: The homes of each lane, which only the order of a colouring has.
        self._homes: list[Homes | None] = []
        memory.require(self._lane_bytes(), "the exact search")
        self._lanes = [self._new_lane()]
        self._tighten(incumbent, "a colouring")

    def _lane_bytes(self) -> int:
        """A lane has two matrices, about four rows for each depth, and a mark for each place of a sparse graph."""
        rows = 2 * self._capacity + 4 * self._deepest
        return 8 * row_words(self._capacity) * rows + 4 * len(self._ordered.offsets)

    def _new_lane(self) -> Lane:
        return new_lane(self._ordered, self._capacity, self._deepest, weighted=self._weights is not None)

    def _search(self, incumbent: Incumbent) -> int:
        """Give each lane a turn, and collect what they found."""
        assert self._waiting
        self._add_lanes()
        self._deal()
        self._waiting.best = incumbent.best
        busy = [number for number, lane in enumerate(self._lanes) if lanes.has_work(lane)]
        turn = Turn(self.floor(incumbent), self._goal, self._turn)
        work = [0] * len(busy)

        def take_turn(i: int) -> None:
            lane = self._lanes[busy[i]]
            homes = self._homes[busy[i]]
            work[i] = search(self._ordered, self._bounds, self._weights, homes, None, lane, turn)

        try:
            spread(take_turn, len(busy), len(busy) * self._turn)
        finally:
            self._collect(incumbent)
            self.counts["nodes"] += sum(lane.take_nodes() for lane in self._lanes)
        self._tighten(incumbent, "branch and bound")
        self._turn = lanes.next_turn(self._turn)
        return sum(work)

    def _add_lanes(self) -> None:
        """Make as many lanes as the work so far has earned."""
        assert self._waiting
        wanted = lanes.lanes_wanted(len(self._lanes), self.spent, self._lane_bytes())
        while len(self._lanes) < min(wanted, self._most_lanes):
            self._lanes.append(self._new_lane())
        while len(self._homes) < len(self._lanes):
            homes = new_homes(row_words(self._capacity), self._capacity + 1) if self._waiting.coloured else None
            self._homes.append(homes)

    def _deal(self) -> None:
        """Find work for the idle lanes: first what waits, then the tasks of other lanes, and last their branches."""
        assert self._waiting
        waiting = self._waiting
        busy, idle = lanes.busy_and_idle(self._lanes)
        while idle and waiting.has_work:
            lane = idle.pop()
            busy.append(lane)
            # Work is given before it is removed, so that Ctrl-C in between loses none.
            if waiting.parts:
                lane.give(*waiting.parts[-1])
                waiting.parts.pop()
            else:
                lanes.assign(lane, waiting.tasks[-1])
                waiting.tasks.pop()
        lanes.share_tasks(busy, idle)
        _share_branches(busy, idle)

    def _collect(self, incumbent: Incumbent) -> None:
        """Give the incumbent the lanes' best cliques. A lane has skipped whatever is no better than its own."""
        assert self._waiting
        incumbent.offer(self._waiting.best, "exact")
        for lane in self._lanes:
            places = lane.clique()
            if len(places):
                incumbent.offer(np.sort(self._waiting.order[places]), "exact")

    def _open_tasks(self, remainders: list[Remainder]) -> list[range]:
        """The tasks that have not been begun, in some remainders and in the lanes."""
        in_remainders = [tasks for remainder in remainders for tasks in remainder.tasks]
        in_lanes = [tasks for tasks in map(lanes.tasks_of, self._lanes) if tasks]
        return in_remainders + in_lanes

    def _gathered(self, remainders: list[Remainder]) -> Remainder:
        """One remainder with the work of these and of the lanes."""
        found = Incumbent(self.problem.graph.n, self.problem.weights)
        self._collect(found)
        parts = [part for remainder in remainders for part in remainder.parts]
        parts += [Part(*part) for lane in self._lanes for part in lane.parts()]
        return replace(remainders[0], best=found.best, tasks=self._open_tasks(remainders), parts=parts)

    def _tighten(self, incumbent: Incumbent, reason: str) -> None:
        """Lower the bound. Any clique better than `floor` lies in an unfinished task, so their bounds hold for all."""
        assert self._waiting
        remainders = [self._waiting, *self._lent.values()]
        next_tasks = [tasks.start for tasks in self._open_tasks(remainders)]
        begun_tasks = [part.fixed[0] for remainder in remainders for part in remainder.parts]
        begun_tasks += [lane.fixed[0] for lane in self._lanes if lane.in_part]
        bound = max(self._bounds_ahead[next_tasks].max(initial=0), self._bounds[begun_tasks].max(initial=0))
        incumbent.tighten(max(self.floor(incumbent), int(bound)), reason)


def _share_branches(busy: list[Lane], idle: list[Lane]) -> None:
    """Have the busy lanes hand open branches to the idle ones, each in its turn, until either run out."""
    # The branches that are nearest to a root are the largest.
    givers = deque(sorted((lane for lane in busy if lane.in_part), key=lambda lane: len(lane.fixed_places())))
    while idle and givers:
        giver = givers.popleft()
        if giver.hand_over(idle[-1]):
            idle.pop()
            givers.append(giver)


def whole_of(order: Vertices, best: Vertices, coloured: bool = False) -> Remainder:
    """A proof over the vertices in `order` that has not begun."""
    tasks = [lanes.all_tasks(order)] if len(order) else []
    return Remainder(order, coloured, best, tasks)
