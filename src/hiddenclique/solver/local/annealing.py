"""Simulated annealing as an engine. The moves are in `annealing_kernel.py`."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.solver.local.annealing_kernel import Annealer, anneal, new_annealer
from hiddenclique.solver.local.team import Team

#: The annealers grow in number as the root of the work for each vertex, in this unit.
_WORK_PER_VERTEX = 4e5
#: They join so many at a time, so that even the first round can use a second core.
_JOINING = 2


class Annealing(Team[Annealer]):
    """Offers ever heavier independent sets of a graph, without end."""

    def __init__(self, graph: SparseAdjacency, weights: Array, seed: int) -> None:
        super().__init__(seed, "search/annealers")
        self.graph = graph
        self._weights = weights
        self._mean_weight = float(weights.mean())

    def _new_member(self, number: int, seed: int) -> Annealer:
        return new_annealer(self._weights, seed)

    def _best_set(self, member: Annealer) -> Vertices:
        return np.flatnonzero(member.best)

    def _advance(self, number: int) -> None:
        annealer = self._members[number]
        anneal(self.graph.offsets, self.graph.targets, self._weights, self._mean_weight, annealer, self._turn)

    def _round(self, incumbent: Incumbent) -> float:
        earned = int(math.sqrt(self.spent / (_WORK_PER_VERTEX * self.graph.n)))
        self._grow_to(_JOINING * (1 + earned))
        return self._take_turns(self._advance, incumbent)
