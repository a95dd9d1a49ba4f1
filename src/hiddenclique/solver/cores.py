"""Core numbers, which say where a large clique can be."""

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency


class Cores:
    """A graph's smallest-last order. Core numbers never fall along it, so every core is one of its tails."""

    def __init__(self, graph: Adjacency) -> None:
        #: The vertices in the order of peeling, and the neighbours that each has left when its turn comes.
        self.order, self.left = graph.peel()
        self._numbers = np.maximum.accumulate(self.left)
        #: The largest core number. No clique has more than one vertex beyond it.
        self.degeneracy = int(self._numbers[-1])

    def first_with(self, number: int) -> int:
        """The place in the order where the core of that number starts."""
        return int(np.searchsorted(self._numbers, number))

    def last_clique(self) -> Vertices:
        """The longest tail of the order that is a clique."""
        later_vertices = np.arange(len(self.order))[::-1]
        start = np.argmax(self.left == later_vertices)
        return np.sort(self.order[start:])


def bound_by_degrees(graph: Adjacency, incumbent: Incumbent) -> None:
    """Bound the cliques by the largest k for which k vertices have at least k - 1 neighbours each."""
    with_degree = np.bincount(graph.degrees())
    with_at_least = np.cumsum(with_degree[::-1])[::-1]
    # A clique of d + 1 needs more than d vertices of degree at least d.
    is_possible = with_at_least > np.arange(len(with_at_least))
    incumbent.limit_size(int(is_possible.sum()), "the degrees")
