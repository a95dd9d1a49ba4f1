"""From a rough set to the group near it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import Budget
from hiddenclique.graph.base import Graph
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.kernels import surprise as kernels
from hiddenclique.theory import significance

#: The work between two looks at the clock, in nanoseconds.
_SLICE = 40_000_000


class Candidate(NamedTuple):
    """A set in ascending order, and log₁₀ of its p-value, not capped."""

    vertices: Vertices
    log10_p: float

    @property
    def significant(self) -> bool:
        """Whether it may be listed."""
        return self.log10_p < significance.SIGNIFICANT


@dataclass(frozen=True)
class Search:
    """A graph with its null model's weights, and the sizes that a group may have."""

    graph: Graph
    x: Array
    least: int
    most: int
    run: Budget

    def scored(self, vertices: Vertices) -> Candidate:
        """A set with its p-value."""
        edges, expected = self.graph.edges_in(vertices), significance.expected_edges(self.x[vertices])
        return Candidate(np.sort(vertices), significance.log10_p(self.graph.n, len(vertices), edges, expected))


class Refiner:
    """The local search on a graph, or on its part `vertices`. Threads may share one."""

    def __init__(self, search: Search, vertices: Vertices | None = None) -> None:
        self.search = search
        rows = as_sparse(search.graph if vertices is None else search.graph.subgraph(vertices))
        x = search.x if vertices is None else search.x[vertices]
        self.network = kernels.Network(rows.offsets, rows.targets, x, search.graph.n, np.zeros(rows.n, np.bool_))
        self._states: list[kernels.State] = []

    def improve(self, vertices: Vertices) -> Candidate:
        """The most surprising set that adding, dropping and swapping lead to."""
        search, before = self.search, -math.inf
        try:
            state = self._states.pop()
        except IndexError:
            state = kernels.new_state(len(self.network.x), search.most)
        while True:
            search.run.check()
            best = np.empty(search.most, np.int64)
            size, value, work = kernels.improve(self.network, state, vertices, search.least, search.most, _SLICE, best)
            vertices = best[:size]
            if work <= _SLICE or not size or value <= before + 1e-6:
                break
            before = value
        self._states.append(state)
        return Candidate(np.sort(vertices), -value / math.log(10))


def refine_nearby(search: Search, vertices: Vertices) -> Candidate:
    """`Refiner.improve` on a dense graph: only the vertices with many links into the set are copied for it."""
    found = Candidate(vertices[: search.most], math.inf)
    while True:
        links = search.graph.count_in(found.vertices)
        nearby = np.union1d(found.vertices, largest(links, 2 * max(len(found.vertices), search.least) + 50))
        better = Refiner(search, nearby).improve(np.searchsorted(nearby, found.vertices))
        if better.log10_p > found.log10_p - 1e-6:
            return found
        found = Candidate(nearby[better.vertices], better.log10_p)
        if not found.significant:
            return found
