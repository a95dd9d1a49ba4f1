"""Core numbers, which say where a large clique can be."""

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency


class Cores:
    """A graph's smallest-last order. Core numbers never fall along it, so every core is one of its tails."""

    def __init__(self, graph: Adjacency) -> None:
        self.order, self.left = graph.peel()
        self._numbers = np.maximum.accumulate(self.left)
        #: The largest core number. No clique has more than one vertex beyond it.
        self.degeneracy = int(self._numbers[-1])

    def first_with(self, number: int) -> int:
        """The place in the order where the core of that number starts."""
        return int(np.searchsorted(self._numbers, number))

    def last_clique(self) -> Vertices:
        """The longest tail of the order that is a clique."""
        return np.sort(self.order[np.argmax(self.left == np.arange(len(self.order))[::-1]) :])


def bound_by_degrees(graph: Adjacency, incumbent: Incumbent) -> None:
    """Bound the cliques by the largest k for which k vertices have at least k - 1 neighbours each."""
    at_least = np.cumsum(np.bincount(graph.degrees())[::-1])[::-1]
    incumbent.limit_size(int((at_least > np.arange(len(at_least))).sum()), "the degrees")
