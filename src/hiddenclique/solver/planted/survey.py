"""What the degrees of a sample say about a graph that is too large to read."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.theory import significance

#: The sample is made of runs of this many consecutive vertices, because a graph that is never stored draws that many
#: rows at the price of one.
_RUN = 64
#: To judge a set, the degrees of this many of its members are read.
_MEMBERS = 16
#: So are those of at least this many other vertices, which show whether the degrees are even.
_OTHERS = 512


class Survey:
    """A random sample of vertices with their degrees. It starts with one run, and doubles on request."""

    def __init__(self, graph: Adjacency, rng: np.random.Generator) -> None:
        self.graph = graph
        self.vertices: Vertices = no_vertices()
        self.degrees: Array = no_vertices()
        #: The runs in the order in which they are sampled, and how many have been.
        self._runs = rng.permutation(math.ceil(graph.n / _RUN))
        self._taken = 0
        self.double()

    def double(self) -> bool:
        """Take as many vertices again. Returns whether there were any."""
        runs = np.sort(self._runs[self._taken : max(1, 2 * self._taken)])
        fresh = (_RUN * runs[:, None] + np.arange(_RUN)).ravel()
        fresh = fresh[fresh < self.graph.n]
        self.degrees = np.append(self.degrees, self.graph.degrees_of(fresh))
        self.vertices = np.append(self.vertices, fresh)
        self._taken += len(runs)
        return len(runs) > 0

    def degrees_outside(self, vertices: Vertices) -> Array:
        """The degrees of the sampled vertices that are not among these."""
        return np.asarray(self.degrees[~np.isin(self.vertices, vertices)])

    @property
    def density(self) -> float:
        """The graph's density, by the median so that a hidden set hardly counts. It is kept off 0 and 1."""
        n = self.graph.n
        degree = max(float(np.median(self.degrees)), 0.5)
        return min(degree / n, 1 - 1 / (n + 1))


def sampled_log10_p(graph: Adjacency, vertices: Vertices, edges: int, rng: np.random.Generator) -> float | None:
    """`significance.log10_p` from a sample of the degrees; or None if they are too uneven for that.

    It errs on the safe side: every member is taken to have the largest degree seen in the set, and every other vertex
    the least one seen outside it.
    """
    size = len(vertices)
    survey = Survey(graph, rng)
    while len(survey.vertices) < _OTHERS:
        if not survey.double():
            break
    others = survey.degrees_outside(vertices)
    if size < 2 or not significance.look_even(others, graph.n):
        return None
    members = np.sort(rng.permutation(vertices)[:_MEMBERS])
    largest_degree = int(graph.degrees_of(members).max())
    least_total = max(1, int(others.min()) * (graph.n - 1))
    chance = min(1.0, largest_degree**2 / least_total)
    return significance.log10_p(graph.n, size, edges, chance * size * (size - 1) / 2)
