"""A bound for a dense graph whose missing edges gather in small clusters.

A clique holds no more of a cluster than the cluster's own best clique, so those add up to a bound. The clusters are the
connected parts of the missing edges, once those in few triangles of missing edges are ignored.
"""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import check
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.exact.tiny import TINY, settle_at_once
from hiddenclique.solver.problem import Problem

#: It is tried only up to this many vertices, and from this density on.
MOST_VERTICES = 2048
LEAST_DENSITY = 0.75


def work(n: int) -> float:
    """About the work of `tighten`, in nanoseconds. The constant part is for importing SciPy."""
    return 3e7 + 30 * n**2


def tighten(problem: Problem, incumbent: Incumbent) -> None:
    """Give the incumbent the bound."""
    bound = 0
    for members in _clusters(problem.graph):
        check()
        weights = None if problem.weights is None else problem.weights[members]
        inner = Incumbent(len(members), weights)
        settle_at_once(Problem(problem.graph.subgraph(members), weights=weights), inner)
        bound += inner.upper_bound
    incumbent.tighten(bound, "the best cliques of its clusters")


def _clusters(graph: Adjacency) -> Iterator[Vertices]:
    """Tiny clusters that cover the graph. Where a part is too large, its missing edges must be in more triangles."""
    from scipy.sparse.csgraph import connected_components

    missing = (~graph.to_numpy() & ~np.eye(graph.n, dtype=np.bool_)).astype(np.float32)
    triangles = missing * (missing @ missing)
    left = np.arange(graph.n)
    least = 1
    while len(left):
        check()
        count, parts = connected_components(triangles[np.ix_(left, left)] >= least, directed=False)
        is_tiny = np.bincount(parts) <= TINY
        yield from (left[parts == part] for part in range(count) if is_tiny[part])
        left = left[~is_tiny[parts]]
        least += 1 + least // 2
