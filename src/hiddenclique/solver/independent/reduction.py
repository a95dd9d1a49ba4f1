"""A graph after the rules of `reduction_kernel.py`, and the way back from its independent sets."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency, slices
from hiddenclique.solver.independent import bounds_kernel, reduction_kernel, shrinking_kernel

#: A pass over a large graph is repeated only if it removed more than one vertex in this many.
_WORTH_REPEATING = 2000
#: The rows are packed anew when they have used this share of their room.
_FULL = 0.75
#: They then get room for this many times their entries, so that they are seldom packed again.
_ROOM_FACTOR = 3
#: The memory of the shrinking graph, the matching and the rest, for each vertex.
_VERTEX_BYTES = 120.0
#: The same for each edge.
_EDGE_BYTES = 40.0
#: The work for an entry of a row, in nanoseconds. In a large graph its vertex is seldom in the cache.
_ENTRY_WORK = 40


class ReducedGraph(NamedTuple):
    """What the rules leave. The vertices of its connected piece i are those from `cuts[i]` up to `cuts[i + 1]`."""

    graph: SparseAdjacency
    weights: Array
    cuts: Array
    #: Each vertex's number in the original graph, and its side if its piece is two-sided.
    vertices: Vertices
    sides: Array


class Reduction:
    """Applies the rules until they change nothing. The incumbent gets the bounds on the way."""

    def __init__(self, graph: SparseAdjacency, weights: Array | None, incumbent: Incumbent) -> None:
        memory.require(_VERTEX_BYTES * graph.n + _EDGE_BYTES * graph.m, "reducing the graph")
        self.weighted = weights is not None
        if weights is None:
            weights = np.ones(graph.n, np.int64)
        degrees = graph.degrees() - graph.count_in(np.flatnonzero(weights == 0))
        check()
        self._graph = shrinking_kernel.new_shrinking_graph(graph.offsets, graph.targets, weights, degrees)
        self._reduce(incumbent)

    def _get(self, field: str) -> int:
        return int(self._graph.status[field][0])

    @property
    def offset(self) -> int:
        """The weight that `lifted` adds to a set, at least."""
        return self._get("offset")

    @property
    def left(self) -> int:
        """The number of vertices that are left."""
        return int(np.count_nonzero(self._graph.weights))

    def _reduce(self, incumbent: Incumbent) -> None:
        """Sweep for as long as that helps. Without weights, then take a crown, and start again if that helped."""
        while True:
            while self._matters(self._sweep()):
                incumbent.tighten(self.offset + int(self._graph.weights.sum()), "reductions")
            if self.weighted or not self.left:
                return
            crown = self._crown()
            for some in slices(self._graph.lengths[crown]):
                reduction_kernel.take(self._graph, crown[some])
            incumbent.tighten(self.offset + self.left // 2, "a matching")
            if not self._matters(len(crown)):
                return

    def _matters(self, changes: int) -> bool:
        return changes > self.left // _WORTH_REPEATING

    def _sweep(self) -> int:
        """Try the rules on each vertex. Returns the number of changes."""
        if self._get("used") > _FULL * len(self._graph.arena):
            self._repack()
        self._graph.status["cursor"] = 0
        self._graph.status["changes"] = 0
        _in_slices(partial(reduction_kernel.sweep, self._graph, self.weighted))
        return self._get("changes")

    def _repack(self) -> None:
        """Move the rows to a new arena, without the removed vertices and the gaps."""
        graph = self._graph
        entries = int(graph.degrees[graph.weights > 0].sum())
        arena = np.empty(_ROOM_FACTOR * entries + shrinking_kernel.SPARE_ENTRIES, np.int32)
        used = 0
        for some in slices(graph.lengths):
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

    def rest(self) -> ReducedGraph:
        """The graph that is left."""
        components = reduction_kernel.new_components(self._graph.n)
        _in_slices(partial(reduction_kernel.explore, self._graph, components))
        order = components.order[: self.left]
        piece_starts = np.flatnonzero(np.diff(components.piece[order], prepend=-1))
        return ReducedGraph(
            graph=self._renumbered(order),
            weights=self._graph.weights[order],
            cuts=np.append(piece_starts, len(order)),
            vertices=order,
            sides=components.side[order],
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

    def lifted(self, vertices: Vertices) -> Vertices:
        """An independent set of the original graph, from one of what is left, in the original's numbers."""
        chosen = np.zeros(self._graph.n, np.bool_)
        chosen[vertices] = True
        reduction_kernel.lift(self._graph.log[: self._get("logged")], chosen)
        return np.flatnonzero(chosen)


def _in_slices(advance: Callable[[int], bool]) -> None:
    """Give a kernel one slice's entries of rows after another, until it says that it is done."""
    done = False
    while not done:
        check()
        done = advance(SLICE_WORK // _ENTRY_WORK)
