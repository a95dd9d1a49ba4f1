"""A graph after the rules of `solver.independent.reduction_kernel`, and the way back from its independent sets."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SLICE, SparseAdjacency, slices
from hiddenclique.native.scalars import new_status
from hiddenclique.solver.independent import bounds_kernel as covering
from hiddenclique.solver.independent import reduction_kernel as reducing

#: A pass over a large graph is repeated only if it removed more than one vertex in this many.
_WORTH_REPEATING = 2000
#: The rows are packed anew when they have used this share of their room.
_FULL = 0.75


class Rest(NamedTuple):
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
        memory.require(120.0 * graph.n + 40.0 * graph.m, "reducing the graph")
        self.weighted, weights = weights is not None, np.ones(graph.n, np.int64) if weights is None else weights
        degrees = graph.degrees() - graph.count_in(np.flatnonzero(weights == 0))
        current().check()
        self._graph = reducing.new_shrinking(graph.offsets, graph.targets, weights, degrees)
        while True:
            while self._matters(self._sweep()):
                incumbent.tighten(self.offset + int(self._graph.weights.sum()), "reductions")
            if self.weighted or not self.left:
                break
            crown = self._crown()
            for some in slices(self._graph.lengths[crown]):
                reducing.take(self._graph, crown[some])
            incumbent.tighten(self.offset + self.left // 2, "a matching")
            if not self._matters(len(crown)):
                break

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

    def _matters(self, changes: int) -> bool:
        return changes > self.left // _WORTH_REPEATING

    def _sweep(self) -> int:
        """Try the rules on each vertex. Returns the number of changes."""
        if self._get("used") > _FULL * len(self._graph.arena):
            self._repack()
        self._graph.status["cursor"] = self._graph.status["changes"] = 0
        _in_slices(lambda: reducing.sweep(self._graph, self.weighted, SLICE))
        return self._get("changes")

    def _repack(self) -> None:
        graph, used = self._graph, 0
        arena = np.empty(3 * int(graph.degrees[graph.weights > 0].sum()) + (1 << 16), np.int32)
        for some in slices(graph.lengths):
            used = reducing.repack(graph, arena, used, some.start, some.stop)
        graph.status["used"] = used
        graph.status["arena_size"] = len(arena)
        self._graph = graph._replace(arena=arena)

    def _crown(self) -> Vertices:
        """The vertices that the linear relaxation puts into the set. Afterwards at most half of any piece can be."""
        status = new_status(phase=0, root=0, depth=-1, gained=1)
        matching = covering.Matching(status, *np.full((5, self._graph.n + 1), -1, np.int32))
        while status["gained"][0]:
            status["phase"] += 1
            status["root"] = status["gained"] = 0
            _in_slices(lambda: covering.augment(self._graph, matching, SLICE))
        on_right = matching.reached == status["phase"][0]
        on_left = (matching.of_left < 0) | on_right[matching.of_left]
        return np.flatnonzero((on_left & ~on_right)[:-1] & (self._graph.weights > 0))

    def rest(self) -> Rest:
        """The graph that is left."""
        shrinking = self._graph
        found = reducing.new_components(shrinking.n)
        _in_slices(lambda: reducing.explore(shrinking, found, SLICE))
        order = found.order[: self.left]
        numbers = np.full(shrinking.n, -1, np.int32)
        numbers[order] = np.arange(len(order))
        offsets = np.append(0, np.cumsum(shrinking.degrees[order], dtype=np.int64))
        cursors, targets = offsets.copy(), np.empty(offsets[-1], np.int32)
        for some in slices(shrinking.lengths[order]):
            reducing.enter_in_rows(shrinking, order[some], numbers, cursors, targets)
        cuts = np.append(np.flatnonzero(np.diff(found.piece[order], prepend=-1)), len(order))
        return Rest(SparseAdjacency(offsets, targets), shrinking.weights[order], cuts, order, found.side[order])

    def lifted(self, vertices: Vertices) -> Vertices:
        """An independent set of the original graph, from one of what is left, in the original's numbers."""
        chosen = np.zeros(self._graph.n, np.bool_)
        chosen[vertices] = True
        reducing.lift(self._graph.log[: self._get("logged")], chosen)
        return np.flatnonzero(chosen)


def _in_slices(is_over: Callable[[], bool]) -> None:
    current().check()
    while not is_over():
        current().check()
