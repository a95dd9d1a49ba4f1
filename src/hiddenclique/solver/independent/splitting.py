"""An engine that splits one piece into cases, until reductions and the bound of `clique_prices.py` settle them all."""

import heapq
import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.independent.clique_prices import Pricing, priced
from hiddenclique.solver.independent.greedy import greedy_sets
from hiddenclique.solver.independent.reduction import SHRINKING_ROUNDS, Reduction, unreduced

#: The work of setting a round up, in nanoseconds.
_ROUND_WORK = 3e6
#: A case that has lost over this share of its vertices to the bound is reduced again before it is split.
_WORTH_REDUCING = 0.05
#: The cases multiply with the gap between the bound and the best set. It gives up on a gap of so many usual vertices.
_WIDEST_GAP = 4
#: It also gives up when so many cases are open, which limits their memory.
_MOST_CASES = 500


class _Case(NamedTuple):
    """A graph that may hold a better set. In a heap the highest bound comes first, and then the oldest case."""

    negated_bound: int
    number: int
    reduction: Reduction


class Splitting(Engine):
    """Settles or splits one case in each round. Every set that beats the incumbent lies in one of the open cases."""

    stage = "bounding"

    def __init__(self, graph: SparseAdjacency, weights: Array) -> None:
        super().__init__()
        self._cases = [_Case(-int(weights.sum()), 0, unreduced(graph, weights))]
        self._made = 1

    def _round(self, incumbent: Incumbent) -> float:
        reduction = self._cases[0].reduction.further(SHRINKING_ROUNDS - 1)
        rest = reduction.rest
        work = _ROUND_WORK + reduction.work
        if not rest.graph.n:
            incumbent.offer(reduction.lifted(np.zeros(0, np.bool_)), "reductions")
            self._replace_first([], 0, incumbent)
            return work
        pricing = priced(rest.graph, rest.weights)
        if pricing is None:
            self.retire()
            return work
        incumbent.offer(reduction.lifted(greedy_sets(rest, pricing.shares > 0.5)), "a linear program")
        bound = reduction.offset + math.floor(pricing.bound)
        gap = bound - incumbent.value
        parts = _parts(reduction, pricing, incumbent.value) if gap > 0 else []
        self._replace_first(parts, bound, incumbent)
        if gap > _WIDEST_GAP * incumbent.value / max(1, len(incumbent.best)) or len(self._cases) > _MOST_CASES:
            self.retire()
        return work + pricing.work

    def _replace_first(self, parts: list[Reduction], bound: int, incumbent: Incumbent) -> None:
        """Put the parts of the first case in its place, and report the highest bound that is still open."""
        negated_bound = max(-bound, heapq.heappop(self._cases).negated_bound)
        for part in parts:
            heapq.heappush(self._cases, _Case(negated_bound, self._made, part))
            self._made += 1
        highest = -self._cases[0].negated_bound if self._cases else 0
        incumbent.tighten(max(highest, incumbent.value), "a linear program")
        self.finished = highest <= incumbent.value


def _parts(reduction: Reduction, pricing: Pricing, to_beat: int) -> list[Reduction]:
    """Smaller cases, which between them hold a best set of this one if that is above `to_beat`."""
    rest = reduction.rest
    is_hopeless = pricing.bounds_with < to_beat + 1 - reduction.offset
    hopeful = reduction.without(np.flatnonzero(is_hopeless))
    if is_hopeless.mean() > _WORTH_REDUCING:
        return [hopeful]
    # A set lacks either a vertex or all its neighbours. The program's most doubtful weight makes both bounds fall.
    doubts = np.minimum(pricing.shares, 1 - pricing.shares) * rest.weights
    v = int(np.argmax(np.where(is_hopeless, -np.inf, doubts)))
    return [hopeful.without(np.array([v])), hopeful.without(rest.graph.neighbours(v))]
