"""Simulated annealing as an engine; the moves are in `solver.local.annealing_kernel`."""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import stream
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.native.pool import MOST_THREADS, spread
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.local import annealing_kernel as annealing

#: An annealer's work in the first round and in the longest, in nanoseconds.
_FIRST_TURN, _LONGEST_TURN = 30_000, 10_000_000
#: The annealers grow in number as the root of the work for each vertex, in this unit.
_WORK_PER_VERTEX = 4e5


class Annealing(Engine):
    """Offers ever heavier independent sets of a graph, without end."""

    stage = "local search"

    def __init__(self, graph: SparseAdjacency, weights: Array, seed: int) -> None:
        super().__init__()
        self.graph, self._weights, self._mean, self._turn = graph, weights, float(weights.mean()), _FIRST_TURN
        self._seeds = stream(seed, "search/annealers").integers(1 << 62, size=MOST_THREADS)
        self._team: list[annealing.Annealer] = []

    def _round(self, incumbent: Incumbent) -> float:
        graph, team = self.graph, self._team
        count = min(MOST_THREADS, 2 + 2 * int(math.sqrt(self.spent / (_WORK_PER_VERTEX * graph.n))))
        team += [annealing.new_annealer(self._weights, int(seed)) for seed in self._seeds[len(team) : count]]
        arguments, work = (graph.offsets, graph.targets, self._weights, self._mean), count * self._turn
        try:
            spread(lambda i: annealing.anneal(*arguments, team[i], self._turn), count, work)
        finally:
            leader = max(team, key=lambda annealer: annealer.record)
            if leader.record > incumbent.value:
                incumbent.offer(np.flatnonzero(leader.best), "local-search")
        self._turn = min(2 * self._turn, _LONGEST_TURN)
        return work
