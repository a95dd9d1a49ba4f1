"""Branch and bound, which proves a clique the best by trying or ruling out every other.

The search is shared among lanes, which `solver.exact.lanes` explains. What is left of it is a `Remainder`.
"""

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
from hiddenclique.solver.exact import branch_and_bound_kernel as branching
from hiddenclique.solver.exact import lanes as dealing
from hiddenclique.solver.exact.branch_and_bound_kernel import Lane
from hiddenclique.solver.exact.lanes import has_work, tasks_of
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
        self.problem, self._turn, self._most_lanes = problem, dealing.FIRST_TURN, most_lanes
        #: The work that no lane has been given.
        self._waiting = remainder
        self._lanes: list[Lane] = []
        #: The work that other machines have, by the piece that it went out with.
        self._lent: dict[Piece, Remainder] = {}

    def floor(self, incumbent: Incumbent) -> int:
        """The value up to which cliques are of no interest. It never falls, so a skipped task stays skipped."""
        return max(incumbent.value, (self.problem.goal or 0) - 1)

    def _is_over(self, incumbent: Incumbent) -> bool:
        return incumbent.value >= (self.problem.goal or HEAVIEST) or incumbent.upper_bound <= self.floor(incumbent)

    def remainder(self) -> Remainder | None:
        """What is left to do, or None before the first round. It is right however a round was cut short."""
        return self._waiting and self._gathered([self._waiting, *self._lent.values()])

    def _gathered(self, others: list[Remainder]) -> Remainder:
        """The lanes' work together with some more."""
        best = Incumbent(self.problem.graph.n, self.problem.weights)
        self._collect(best)
        tasks = [own for other in others for own in other.tasks] + [own for own in map(tasks_of, self._lanes) if own]
        parts = [part for other in others for part in other.parts]
        parts += [Part(*part) for lane in self._lanes for part in lane.parts()]
        return replace(others[0], best=best.best, tasks=tasks, parts=parts)

    def can_lend(self, incumbent: Incumbent) -> bool:
        return bool(self._lanes) and not self._is_over(incumbent)

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        assert self._waiting
        if any(has_work(lane) for lane in self._lanes):
            self._waiting = self._gathered([self._waiting])
            self._lanes = [branching.new_lane(self._ordered, *self._lane_shape)]
        if not (self._waiting.tasks or self._waiting.parts):
            return None
        # Some work is kept back, so that a worker whose piece ends early need not wait for another's to come in.
        share, rest = self._waiting.split(ways + 1)
        # While workers wait for want of parts, a piece is short, and its lanes cut it into many.
        scarce = ways > 1 + len(rest.tasks) + len(rest.parts)
        engine = partial(BranchAndBound, remainder=share, most_lanes=MOST_THREADS if scarce else 1)
        piece = Piece(engine, max(work / _SHORTER if scarce else work, _LEAST_FOR_A_PAIR * self._lane_shape[0] ** 2))
        self._lent[piece] = share
        self._waiting = rest
        return piece

    def left(self, incumbent: Incumbent) -> tuple[list[range], list[Part]]:
        rest = self.remainder()
        assert rest
        return ([], []) if incumbent.upper_bound <= self.floor(incumbent) else (rest.tasks, rest.parts)

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        super().receive(piece, answer, incumbent)
        # A piece from before a restart speaks of another order.
        if self._waiting and piece in self._lent:
            self._waiting.best = incumbent.best
            self._waiting.tasks += answer.left[0]
            self._waiting.parts += answer.left[1]
            del self._lent[piece]
            self._tighten(incumbent, "branch and bound")

    @property
    def begun(self) -> Remainder | None:
        """Once the search has begun, the work that waits for a lane. It also tells the search's order."""
        return self._waiting if self._lanes else None

    def restart(self, remainder: Remainder) -> None:
        """Drop all progress, and go on from a remainder."""
        self._waiting, self._lanes, self._lent = remainder, [], {}

    def _collect(self, incumbent: Incumbent) -> None:
        """Give the incumbent the lanes' best cliques. A lane has skipped whatever is no better than its own."""
        assert self._waiting
        incumbent.offer(self._waiting.best, "exact")
        for lane in self._lanes:
            if len(clique := lane.clique()):
                incumbent.offer(np.sort(self._waiting.order[clique]), "exact")

    def _tighten(self, incumbent: Incumbent, reason: str) -> None:
        """Lower the bound. Any clique better than `floor` lies in an unfinished task, so their bounds hold for all."""
        assert self._waiting
        others = self._waiting, *self._lent.values()
        ahead = [own.start for other in others for own in other.tasks]
        ahead += [own.start for own in map(tasks_of, self._lanes) if own]
        begun = [part.fixed[0] for other in others for part in other.parts]
        begun += [lane.fixed[0] for lane in self._lanes if lane.in_part]
        bound = max(self._ahead[ahead].max(initial=0), self._bounds[begun].max(initial=0))
        incumbent.tighten(max(self.floor(incumbent), int(bound)), reason)

    def _set_up(self, incumbent: Incumbent) -> None:
        problem = self.problem
        if self._waiting is None:
            # Without weights, a clique above the floor lies in the core of that number.
            first = problem.cores.first_with(self.floor(incumbent)) if problem.weights is None else 0
            self._waiting = whole_of(problem.cores.order[first:], incumbent.best)
        self._ordered = dealing.ordered(problem.graph, self._waiting.order)
        self._weights = None if problem.weights is None else problem.weights[self._waiting.order]
        colours, self._bounds, capacity = dealing.task_bounds(self._ordered, self._weights)
        #: The number of colours of a greedy colouring in this order.
        self.colours = int(colours.max(initial=-1)) + 1
        self._homes: list[Homes | None] = []
        #: The bound on the tasks up to each one, which are those that a lane still has before it.
        self._ahead = np.maximum.accumulate(self._bounds)
        deepest = int(self._bounds.max(initial=0)) if problem.weights is None else capacity + 1
        self._lane_bytes = 8 * row_words(capacity) * (2 * capacity + 4 * deepest) + 4 * len(self._ordered.offsets)
        memory.require(self._lane_bytes, "the exact search")
        self._lane_shape = capacity, deepest, problem.weights is not None
        self._lanes = [branching.new_lane(self._ordered, *self._lane_shape)]
        self._tighten(incumbent, "a colouring")

    def _round(self, incumbent: Incumbent) -> float:
        if self._waiting:
            incumbent.offer(self._waiting.best, "exact")
        if not self._lanes and not self._is_over(incumbent):
            self._set_up(incumbent)
        work = 0 if self._is_over(incumbent) else self._search(incumbent)
        self.finished = self._is_over(incumbent)
        return work

    def _deal(self) -> list[int]:
        """Find work for the idle lanes, and return the numbers of those that have some."""
        assert self._waiting
        lanes, waiting = self._lanes, self._waiting
        count = min(self._most_lanes, dealing.lanes_wanted(len(lanes), self.spent, self._lane_bytes))
        lanes += [branching.new_lane(self._ordered, *self._lane_shape) for _ in range(count - len(lanes))]
        busy = [lane for lane in lanes if has_work(lane)]
        idle = [lane for lane in lanes if not has_work(lane)]
        # Work is given before it is removed, so that Ctrl-C in between loses none.
        while idle and (waiting.parts or waiting.tasks):
            busy.append(idle.pop())
            if waiting.parts:
                busy[-1].give(*waiting.parts[-1])
            else:
                dealing.assign(busy[-1], waiting.tasks[-1])
            (waiting.parts or waiting.tasks).pop()
        dealing.share_tasks(busy, idle)
        # The branches that are nearest to a root are the largest.
        givers = sorted((lane for lane in busy if lane.in_part), key=lambda lane: int(lane.status["fixed"][0]))
        while idle and givers:
            givers = [lane for lane in givers if idle and lane.hand_over(idle[-1]) and idle.pop()]
        return [i for i, lane in enumerate(lanes) if has_work(lane)]

    def _search(self, incumbent: Incumbent) -> int:
        """Give each lane a turn, and collect what they found."""
        assert self._waiting
        lanes, busy, self._waiting.best = self._lanes, self._deal(), incumbent.best
        turn = branching.Turn(self.floor(incumbent), self.problem.goal or HEAVIEST, self._turn)
        stride = row_words(self._lane_shape[0])
        for _ in range(len(self._homes), len(self._lanes)):
            self._homes.append(new_homes(stride, self._lane_shape[0] + 1) if self._waiting.coloured else None)
        work = [0] * len(lanes)

        def take_turn(i: int) -> None:
            work[i] = branching.search(self._ordered, self._bounds, self._weights, self._homes[i], lanes[i], turn)

        try:
            spread(lambda j: take_turn(busy[j]), len(busy), len(busy) * self._turn)
        finally:
            self._collect(incumbent)
            self.counts["nodes"] += sum(lane.take_nodes() for lane in lanes)
        self._tighten(incumbent, "branch and bound")
        self._turn = min(2 * self._turn, dealing.LONGEST_TURN)
        return sum(work)


def whole_of(order: Vertices, best: Vertices, coloured: bool = False) -> Remainder:
    """A proof over the vertices in `order` that has not begun."""
    return Remainder(order, coloured, best, [range(len(order) - 1, -1, -1)] if len(order) else [])
