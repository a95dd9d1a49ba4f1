"""Local search by chains of pushes, as an engine. The moves are in `chains_kernel.py`."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.solver.local import chains_kernel
from hiddenclique.solver.local.chains_kernel import Chainer
from hiddenclique.solver.local.team import Team

#: The walks grow in number as the root of the work for each vertex, in this unit.
_WORK_PER_VERTEX = 1e6
#: They join so many at a time, so that even the first round can use a second core.
_JOINING = 2
#: The walks are merged when each has done this much work for each edge and vertex, so that merging takes a small share.
_MERGERS_APART = 30


class Pushing(Team[Chainer]):
    """Offers ever heavier independent sets of a graph, without end. It starts from the set with these `flags`."""

    def __init__(self, graph: SparseAdjacency, weights: Array, flags: Array, seed: int) -> None:
        super().__init__(seed, "search/chains")
        self.graph = graph
        self._weights = weights
        self._best = flags.astype(np.uint8)
        self._best_weight = np.array([weights[flags].sum()])
        self._unmerged_work = 0

    def _new_member(self, number: int, seed: int) -> Chainer:
        graph = self.graph
        return chains_kernel.new_chainer(
            graph.offsets, graph.targets, self._weights, self._best, self._best_weight, seed
        )

    def _best_set(self, member: Chainer) -> Vertices:
        return np.flatnonzero(member.best)

    def _advance(self, number: int) -> None:
        chains_kernel.advance(self._members[number], self._turn)

    def _round(self, incumbent: Incumbent) -> float:
        earned = int(math.sqrt(self.spent / (_WORK_PER_VERTEX * self.graph.n)))
        self._grow_to(_JOINING * (1 + earned))
        return self._take_turns(self._advance, incumbent)

    def _pool_results(self) -> None:
        self._unmerged_work += self._turn
        if self._unmerged_work >= min(_MERGERS_APART * (self.graph.n + self.graph.m), self.spent):
            self._unmerged_work = 0
            for member in self._members:
                chains_kernel.merge(member)
