"""Reducing a graph in rounds, and the way back from the independent sets of what is left."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency, slices
from hiddenclique.solver.independent import bounds_kernel, reduction_kernel, shrinking_kernel, struction_kernel

#: The cheap rules are tried again if they changed more than one vertex in this many. Later rounds see to the rest.
_WORTH_SWEEPING = 4
#: The same for a crown, which no later round takes.
_WORTH_A_CROWN = 2000
#: Rows that are packed anew get room for this many times their entries, so that they are seldom packed again.
_ROOM_FACTOR = 4
#: The memory of the shrinking graph, the matching and the rest, for each vertex.
_VERTEX_BYTES = 120.0
#: The same for each edge.
_EDGE_BYTES = 40.0
#: The work for an entry of a row, in nanoseconds. In a large graph its vertex is seldom in the cache.
_ENTRY_WORK = 40
#: The same on average, for the turns of engines.
_USUAL_ENTRY_WORK = 5
#: Cheap structions that shrink the graph most leave the smallest rest. So the first round takes only vertices of up to
#: this degree, and structions of up to this growth. Each later round multiplies the one and adds to the other.
_FIRST_DEGREE = 12
_DEGREE_FACTOR = 1.25
_FIRST_GROWTH = 0.7
_GROWTH_STEP = 0.1
#: The rounds in which no struction makes the graph larger.
SHRINKING_ROUNDS = 4
#: In the later rounds, the test of confinement follows ever longer demands, up to this length.
_LONGEST_DEMAND = 4
#: Those rounds are costly. So after this many vertices, a sweep is given up unless it has changed one in so many.
_TRIAL_VERTICES = 10_000
_WORTH_GOING_ON = 200
#: A round may add this many vertices for each that it starts with, and these few besides.
_SPARE_FACTOR = 3
_FEW_SPARE = 1000


class ReducedGraph(NamedTuple):
    """What the rules leave. The vertices of its connected piece i are those from `cuts[i]` up to `cuts[i + 1]`."""

    graph: SparseAdjacency
    weights: Array
    cuts: Array
    #: Each vertex's side, if its piece is two-sided.
    sides: Array

    @property
    def size(self) -> int:
        """The edges and the vertices, in one number."""
        return self.graph.m + struction_kernel.VERTEX_SIZE * self.graph.n


class _Way(NamedTuple):
    """What one round did: of its `n` vertices, it left those in `order`, by the rules in its `log`."""

    n: int
    order: Vertices
    log: Array
    #: The vertices that it started with. The others are those of its structions.
    given: int


class Reduction(NamedTuple):
    """A graph after some rounds of rules. Its best set weighs `offset` more than that of the `rest`."""

    rest: ReducedGraph
    offset: int = 0
    ways: tuple[_Way, ...] = ()
    #: Whether at most half of each piece can be independent.
    is_halved: bool = False
    #: The work of the last round.
    work: float = 0.0

    def lifted(self, chosen: Array) -> Vertices:
        """An independent set of the original graph, from the flags of one of the rest."""
        for way in reversed(self.ways):
            flags = np.zeros(way.n + 1, np.bool_)
            flags[way.order] = chosen
            reduction_kernel.lift(way.log, flags)
            chosen = flags[: way.given]
        return np.flatnonzero(chosen)

    def kept(self, vertices: Vertices) -> Array:
        """The flags of those vertices of the rest that are among some of the original graph."""
        for way in self.ways:
            vertices = np.flatnonzero(np.isin(way.order, vertices))
        return np.isin(np.arange(self.rest.graph.n), vertices)

    def without(self, vertices: Vertices) -> "Reduction":
        """This with some vertices of the rest given the weight 0, so that the next round removes them."""
        weights = self.rest.weights.copy()
        weights[vertices] = 0
        return self._replace(rest=self.rest._replace(weights=weights))

    def further(self, level: int) -> "Reduction":
        """This after one more round, which has structions. The first has the level 0.

        A large graph on which the structions have hardly any effect keeps the very same `rest`.
        """
        graph = self.rest.graph
        reducer = _Reducer(graph, self.rest.weights, _SPARE_FACTOR * graph.n + _FEW_SPARE)
        reducer.is_on_trial = True
        reducer.sweep(weighted=True, longest_demand=min(2 + level, _LONGEST_DEMAND))
        reducer.make_structions(int(_FIRST_DEGREE * _DEGREE_FACTOR**level), _FIRST_GROWTH + _GROWTH_STEP * level)
        if reducer.is_fruitless:
            return self._replace(work=reducer.work)
        rest, way = reducer.outcome()
        return Reduction(rest, self.offset + reducer.offset, (*self.ways, way), work=reducer.work)


def reduced(graph: SparseAdjacency, weights: Array | None, incumbent: Incumbent) -> Reduction:
    """A graph after a first round, which has only the cheap rules. The incumbent gets the bounds on the way."""
    reducer = _Reducer(graph, np.ones(graph.n, np.int64) if weights is None else weights, spare=0)
    reducer.apply_cheap_rules(weights is not None, incumbent)
    rest, way = reducer.outcome()
    return Reduction(rest, reducer.offset, (way,), is_halved=weights is None, work=reducer.work)


def unreduced(graph: SparseAdjacency, weights: Array) -> Reduction:
    """A connected graph with positive weights, after no round."""
    return Reduction(ReducedGraph(graph, weights, cuts=np.array([0, graph.n]), sides=np.zeros(graph.n, np.bool_)))


class _Reducer:
    """A graph on which the rules are at work."""

    def __init__(self, graph: SparseAdjacency, weights: Array, spare: int) -> None:
        memory.require(_VERTEX_BYTES * (graph.n + spare) + _EDGE_BYTES * graph.m, "reducing the graph")
        degrees = graph.degrees() - graph.count_in(np.flatnonzero(weights == 0))
        check()
        self._given = graph.n
        self._graph = shrinking_kernel.new_shrinking_graph(graph.offsets, graph.targets, weights, degrees, spare)
        self.work = 0.0
        #: Whether a sweep ends early if the round is fruitless.
        self.is_on_trial = False
        self._changes = 0

    def _get(self, field: str) -> int:
        return int(self._graph.status[field][0])

    @property
    def offset(self) -> int:
        """The weight that the rules have secured."""
        return self._get("offset")

    @property
    def left(self) -> int:
        """The number of vertices that are left."""
        return int(np.count_nonzero(self._graph.weights))

    @property
    def is_fruitless(self) -> bool:
        """Whether the sweeps have changed too little, for the vertices that the latest has seen."""
        seen = self._get("cursor")
        return seen > _TRIAL_VERTICES and _WORTH_GOING_ON * (self._changes + self._get("changes")) < seen

    def apply_cheap_rules(self, weighted: bool, incumbent: Incumbent) -> None:
        """Sweep for as long as that helps. Without weights, then take a crown, and start again if that helped."""
        while True:
            while self.sweep(weighted, longest_demand=1) > self.left // _WORTH_SWEEPING:
                incumbent.tighten(self.offset + int(self._graph.weights.sum()), "reductions")
            if weighted or not self.left:
                return
            crown = self._crown()
            for some in slices(self._graph.lengths[crown]):
                reduction_kernel.take(self._graph, crown[some])
            incumbent.tighten(self.offset + self.left // 2, "a matching")
            if len(crown) <= self.left // _WORTH_A_CROWN:
                return

    def sweep(self, weighted: bool, longest_demand: int) -> int:
        """Try the cheap rules on each vertex. Returns the number of changes."""
        return self._swept(reduction_kernel.sweep, weighted, longest_demand)

    def make_structions(self, most_degree: int, most_growth: float) -> None:
        """Try the struction on each vertex, and again wherever something has changed."""
        self._graph.status["urgent_degree"] = self._graph.n
        self._graph.waits[: self._given] = True
        around = struction_kernel.new_surroundings()
        while self._swept(struction_kernel.sweep, around, most_degree, most_growth) and not self.is_fruitless:
            pass

    def _swept(self, kernel: Callable[..., bool], *options: object) -> int:
        """Run a kernel's sweep from the first vertex. Returns the number of changes."""
        self._changes += self._get("changes")
        self._graph.status["cursor"] = 0
        self._graph.status["changes"] = 0

        def advance(budget: int) -> bool:
            if self._get("used") > shrinking_kernel.FULL * len(self._graph.arena):
                self._repack()
            is_over = kernel(self._graph, *options, budget)
            self.work += _USUAL_ENTRY_WORK * self._get("work")
            return is_over or (self.is_on_trial and self.is_fruitless)

        _in_slices(advance)
        return self._get("changes")

    def _repack(self) -> None:
        """Move the rows to a new arena, without the removed vertices and the gaps."""
        graph = self._graph
        entries = int(graph.degrees[graph.weights > 0].sum())
        arena = np.empty(_ROOM_FACTOR * entries + shrinking_kernel.SPARE_ENTRIES, np.int32)
        used = 0
        for some in slices(graph.lengths[: self._get("vertices")]):
            used = shrinking_kernel.repack(graph, arena, used, some.start, some.stop)
        graph.status["used"] = used
        graph.status["arena_size"] = len(arena)
        self._graph = graph._replace(arena=arena)

    def _largest_matching(self) -> bounds_kernel.Matching:
        """Run phases until one gains nothing."""
        matching = bounds_kernel.new_matching(self._graph.n)
        status = matching.status
        while True:
            status["phase"] += 1
            status["root"] = 0
            status["gained"] = 0
            _in_slices(partial(bounds_kernel.augment, self._graph, matching))
            if not status["gained"][0]:
                return matching

    def _crown(self) -> Vertices:
        """The vertices that the linear relaxation puts into the set. Afterwards at most half of any piece can be."""
        matching = self._largest_matching()
        reached_right = matching.reached == matching.status["phase"][0]
        # The last phase started from each left copy without a partner, and went on to the partner of each right one.
        reached_left = (matching.of_left < 0) | reached_right[matching.of_left]
        only_left = reached_left & ~reached_right
        return np.flatnonzero(only_left[: self._graph.n] & (self._graph.weights > 0))

    def outcome(self) -> tuple[ReducedGraph, _Way]:
        """The graph that is left, and the way back from it."""
        components = reduction_kernel.new_components(self._graph.n)
        _in_slices(partial(reduction_kernel.explore, self._graph, components))
        order = components.order[: self.left]
        piece_starts = np.flatnonzero(np.diff(components.piece[order], prepend=-1))
        rest = ReducedGraph(
            graph=self._renumbered(order),
            weights=self._graph.weights[order],
            cuts=np.append(piece_starts, len(order)),
            sides=components.side[order],
        )
        return rest, _Way(
            self._get("vertices"), order.copy(), self._graph.log[: self._get("logged")].copy(), self._given
        )

    def _renumbered(self, order: Vertices) -> SparseAdjacency:
        """The sparse rows of the vertices that are left, numbered by their positions in `order`."""
        graph = self._graph
        numbers = np.full(graph.n, -1, np.int32)
        numbers[order] = np.arange(len(order))
        offsets = np.append(0, np.cumsum(graph.degrees[order], dtype=np.int64))
        targets = np.empty(offsets[-1], np.int32)
        cursors = offsets.copy()
        for some in slices(graph.lengths[order]):
            reduction_kernel.enter_in_rows(graph, order[some], numbers, cursors, targets)
        return SparseAdjacency(offsets, targets)


def _in_slices(advance: Callable[[int], bool]) -> None:
    """Give a kernel one slice's entries of rows after another, until it says that it is done."""
    done = False
    while not done:
        check()
        done = advance(SLICE_WORK // _ENTRY_WORK)
