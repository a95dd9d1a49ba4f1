"""An engine that goes on reducing one piece, with structions that may make it larger before it gets smaller."""

from hiddenclique.core.arrays import Array
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.independent.greedy import greedy_bounds, greedy_sets
from hiddenclique.solver.independent.reduction import SHRINKING_ROUNDS, unreduced

#: It gives up when the piece is this many times as large as it has been, or after this many rounds.
_MOST_SWELLING = 2.0
_MOST_ROUNDS = 24
#: The work of setting a round up, for each unit of a graph's size and in any case.
_SIZE_WORK = 20
_ROUND_WORK = 3e5


class Elimination(Engine):
    """Offers a greedy set and a bound after each round. Those meet if nothing is left."""

    stage = "reducing"

    def __init__(self, graph: SparseAdjacency, weights: Array) -> None:
        super().__init__()
        self._reduction = unreduced(graph, weights)
        self._level = SHRINKING_ROUNDS
        self._least_size = self._reduction.rest.size

    def _round(self, incumbent: Incumbent) -> float:
        reduction = self._reduction.further(self._level)
        rest = reduction.rest
        if rest is self._reduction.rest:
            self.retire()
            return reduction.work
        incumbent.offer(reduction.lifted(greedy_sets(rest)), "reductions")
        incumbent.tighten(reduction.offset + int(greedy_bounds(rest).sum()), "reductions")
        self._reduction = reduction
        self._level += 1
        self._least_size = min(self._least_size, rest.size)
        if rest.size > _MOST_SWELLING * self._least_size or self._level == _MOST_ROUNDS:
            self.retire()
        return reduction.work + _SIZE_WORK * rest.size + _ROUND_WORK
