"""The whole hidden set from a part of it, after Dekel, Gurel-Gurevich and Peres."""

import numpy as np

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.graph.adjacency import Adjacency

#: The vertices whose neighbours are counted first. At p = 1/2, chance joins no vertex to so many.
_FIRST = 48


def common_neighbours(graph: Adjacency, vertices: Vertices) -> Vertices:
    """The vertices adjacent to all of `vertices`."""
    common = np.arange(graph.n)
    done = 0
    # A few members of a large clique leave no candidate outside it, and then the others need not be read.
    while done < len(vertices) and len(common):
        some = vertices[done : 2 * done + _FIRST]
        fits = graph.count_in(some) == len(some)
        fits[vertices] = False
        common = common[fits[common]]
        done += len(some)
    return common


def complete_clique(graph: Adjacency, part: Vertices, k: int) -> Vertices:
    """Lemma 2.9: the k largest degrees in the graph induced on the part and its common neighbours."""
    inner = np.union1d(part, common_neighbours(graph, part))
    return inner[largest(graph.count_in(inner)[inner], k)]


def complete_dense(graph: Adjacency, part: Vertices, k: int, p: float, q: float) -> Vertices:
    """Lemma B.5: twice, take the vertices whose neighbours in the set are nearer to the share q than to p."""
    halfway = (p + q) / 2
    near = np.union1d(part, np.flatnonzero(graph.count_in(part) >= halfway * len(part)))
    return np.flatnonzero(graph.count_in(near) >= halfway * k)
