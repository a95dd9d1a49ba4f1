"""What the degrees of a sample say about a graph that is too large to read."""

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.theory import significance

#: The sample is made of runs of this many consecutive vertices, because a graph that is never stored draws that many
#: rows at the price of one.
_RUN = 64
#: To judge a set, the degrees of so many of its members and of at least so many other vertices are read.
_MEMBERS, _OTHERS = 16, 512


class Survey:
    """A random sample of vertices with their degrees. It starts with one run, and doubles on request."""

    def __init__(self, graph: Adjacency, rng: np.random.Generator) -> None:
        self.graph, self._runs = graph, rng.permutation(-(-graph.n // _RUN))
        self.vertices: Vertices = no_vertices()
        self.degrees: Array = no_vertices()
        self._taken = 0
        self.double()

    def double(self) -> bool:
        """Take as many vertices again. Returns whether there were any."""
        runs = np.sort(self._runs[self._taken : max(1, 2 * self._taken)])
        fresh = (_RUN * runs[:, None] + np.arange(_RUN)).ravel()
        fresh = fresh[fresh < self.graph.n]
        self.vertices, self.degrees = (
            np.append(self.vertices, fresh),
            np.append(self.degrees, self.graph.degrees_of(fresh)),
        )
        self._taken += len(runs)
        return len(runs) > 0

    def degrees_outside(self, vertices: Vertices) -> Array:
        """The degrees of the sampled vertices that are not among these."""
        return np.asarray(self.degrees[~np.isin(self.vertices, vertices)])

    @property
    def density(self) -> float:
        """The graph's density, by the median so that a hidden set hardly counts. It is kept off 0 and 1."""
        return min(max(float(np.median(self.degrees)), 0.5) / self.graph.n, 1 - 1 / (self.graph.n + 1))


def sampled_log10_p(graph: Adjacency, vertices: Vertices, edges: int, rng: np.random.Generator) -> float | None:
    """`significance.log10_p` from a sample of the degrees; or None if they are too uneven for that.

    It errs on the safe side: every member is taken to have the largest degree seen in the set, and every other vertex
    the least one seen outside it.
    """
    survey, size = Survey(graph, rng), len(vertices)
    while len(survey.vertices) < _OTHERS and survey.double():
        pass
    others = survey.degrees_outside(vertices)
    if size < 2 or not significance.look_even(others, graph.n):
        return None
    most = int(graph.degrees_of(np.sort(rng.permutation(vertices)[:_MEMBERS])).max())
    chance = min(1.0, most * most / max(1, int(others.min()) * (graph.n - 1)))
    return significance.log10_p(graph.n, size, edges, chance * size * (size - 1) / 2)
