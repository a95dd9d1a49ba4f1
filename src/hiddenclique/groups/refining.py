"""From a rough set to the group near it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import Budget
from hiddenclique.graph.base import Graph
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.kernels import surprise as kernels
from hiddenclique.kernels.pool import spread
from hiddenclique.theory import significance

#: The work between two looks at the clock, in nanoseconds.
_SLICE = 40_000_000
#: The work of a typical search from a seed, which decides how many threads are worth waking.
_USUAL_WORK = 200_000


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
        return self.improve_each([vertices])[0]

    def improve_each(self, starts: list[Vertices]) -> list[Candidate]:
        """`improve` for several sets side by side.

        A thread is given only one slice of work at a time, so that the time limit and Ctrl-C stop all of them.
        """
        searches = [self._slices(start) for start in starts]
        found: dict[int, Candidate] = {}
        begun: set[int] = set()
        paused: list[int] = []

        def advance(waiting: list[int], turn: int) -> None:
            i = waiting[turn]
            # Each search under way holds scratch for the whole graph, so long ones are finished before more begin.
            if i in begun or not paused:
                begun.add(i)
                if (candidate := next(searches[i])) is None:
                    paused.append(i)
                else:
                    found[i] = candidate

        while waiting := [i for i in range(len(starts)) if i not in found]:
            self.search.run.check()
            paused.clear()
            spread(partial(advance, waiting), len(waiting), work=_USUAL_WORK * len(waiting))
        return [found[i] for i in range(len(starts))]

    def _slices(self, vertices: Vertices) -> Iterator[Candidate | None]:
        """One search, which yields None after each slice of work and then its result."""
        limits, before = kernels.Limits(self.search.least, self.search.most, _SLICE), -math.inf
        try:
            state = self._states.pop()
        except IndexError:
            state = kernels.new_state(len(self.network.x), limits.most)
        while True:
            size, value, work = kernels.improve(self.network, state, vertices, limits)
            if size != kernels.PAUSED:
                # A search that was cut short starts again from its best set, for as long as that gains.
                vertices = state.best[:size].copy()
                if work <= _SLICE or not size or value <= before + kernels.LEAST_GAIN:
                    break
                before = value
            yield None
        self._states.append(state)
        yield Candidate(np.sort(vertices), -value / math.log(10))


def refine_nearby(search: Search, vertices: Vertices) -> Candidate:
    """`Refiner.improve` on a dense graph: only the vertices with many links into the set are copied for it."""
    found = Candidate(vertices[: search.most], math.inf)
    while True:
        links = search.graph.count_in(found.vertices)
        nearby = np.union1d(found.vertices, largest(links, 2 * max(len(found.vertices), search.least) + 50))
        better = Refiner(search, nearby).improve(np.searchsorted(nearby, found.vertices))
        if better.log10_p > found.log10_p - kernels.LEAST_GAIN:
            return found
        found = Candidate(nearby[better.vertices], better.log10_p)
        if not found.significant:
            return found
