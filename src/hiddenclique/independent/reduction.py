"""A graph after the rules of `kernels.reducing`, and the way back from its independent sets."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseGraph, from_keys
from hiddenclique.kernels import covering, reducing
from hiddenclique.kernels.scalars import new_status

#: The entries of rows that are read between two looks at the clock.
_SLICE = 1 << 21
#: A pass over a large graph is repeated only if it removed more than one vertex in this many.
_WORTH_REPEATING = 2000
#: The rows are packed anew when they have used this share of their room.
_FULL = 0.75


class Rest(NamedTuple):
    """What the rules leave. The vertices of its connected piece i are those from `cuts[i]` up to `cuts[i + 1]`."""

    graph: SparseGraph
    weights: Array
    cuts: Array
    #: Each vertex's number in the original graph, and its side if its piece is two-sided.
    vertices: Vertices
    sides: Array


class Reduction:
    """Applies the rules until they change nothing. The incumbent gets the bounds on the way."""

    def __init__(self, graph: SparseGraph, weights: Array | None, incumbent: Incumbent) -> None:
        memory.require(120.0 * graph.n + 40.0 * graph.m, "reducing the graph")
        self.weighted, weights = weights is not None, np.ones(graph.n, np.int64) if weights is None else weights
        degrees = graph.degrees() - graph.count_in(np.flatnonzero(weights == 0))
        self._graph = reducing.new_shrinking(graph.offsets, graph.targets, weights, degrees)
        while True:
            while self._matters(self._sweep()):
                incumbent.tighten(self.offset + int(self._graph.weights.sum()), "reductions")
            if self.weighted or not self.left:
                break
            reducing.take(self._graph, crown := self._crown())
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
            arena = np.empty(3 * int(self._graph.degrees[self._graph.weights > 0].sum()) + (1 << 16), np.int32)
            reducing.repack(self._graph, arena)
            self._graph = self._graph._replace(arena=arena)
        self._graph.status["cursor"] = self._graph.status["changes"] = 0
        _in_slices(lambda: reducing.sweep(self._graph, self.weighted, _SLICE))
        return self._get("changes")

    def _crown(self) -> Vertices:
        """The vertices that the linear relaxation puts into the set. Afterwards at most half of any piece can be."""
        status = new_status(phase=0, root=0, depth=-1, gained=1)
        matching = covering.Matching(status, *np.full((5, self._graph.n + 1), -1, np.int32))
        while status["gained"][0]:
            status["phase"] += 1
            status["root"] = status["gained"] = 0
            _in_slices(lambda: covering.augment(self._graph, matching, _SLICE))
        on_right = matching.reached == status["phase"][0]
        on_left = (matching.of_left < 0) | on_right[matching.of_left]
        return np.flatnonzero((on_left & ~on_right)[:-1] & (self._graph.weights > 0))

    def rest(self) -> Rest:
        """The graph that is left."""
        n, shrinking = self._graph.n, self._graph
        order, (piece, numbers), sides = np.empty(n, np.int64), np.full((2, n), -1, np.int32), np.zeros(n, np.bool_)
        order = order[: reducing.components(shrinking, order, piece, sides)]
        current().check()
        numbers[order] = np.arange(len(order))
        keys = np.empty(int(shrinking.degrees[order].sum()) // 2, np.int64)
        reducing.edge_keys(shrinking, numbers, keys)
        keys.sort()
        current().check()
        cuts = np.flatnonzero(np.diff(piece[order], prepend=-1, append=-2)) if len(order) else np.zeros(1, np.int64)
        return Rest(from_keys(len(order), keys), shrinking.weights[order], cuts, order, sides[order])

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
