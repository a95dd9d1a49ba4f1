"""Low degree removal of many vertices at a time, from Feige and Ron, "Finding hidden cliques in linear time" (2010)."""

from collections.abc import Callable

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import add_in_order
from hiddenclique.solver.problem import Problem


def ldrm(problem: Problem, run: Run) -> Vertices:
    """Delete the tenth of lowest degree until a clique is left; then add back, last first, all that still fit."""
    return remove_by_tenths(problem.graph, run, lambda remaining: remaining.degrees())


def remove_by_tenths(graph: Adjacency, run: Run, rank: Callable[[Adjacency], Array]) -> Vertices:
    """The same for any way to `rank` the vertices of the remaining graph."""
    vertices = np.arange(graph.n)
    remaining = graph
    removed = []
    while remaining.m < remaining.n * (remaining.n - 1) // 2:
        run.check()
        run.count("rounds")
        order = np.argsort(rank(remaining), kind="stable")
        tenth = max(1, remaining.n // 10)
        removed.append(vertices[order[:tenth]])
        vertices = np.delete(vertices, order[:tenth])
        remaining = graph.subgraph(vertices)
    return add_in_order(graph, np.concatenate([*removed, vertices])[::-1])
