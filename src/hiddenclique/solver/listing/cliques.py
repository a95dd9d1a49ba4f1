"""Listing and counting cliques.

Each function takes `time_limit` and `threads` as `find` does, but has no limit by default. If the time runs out it
raises `TimeoutError`, so that a part never passes for the whole. An iterator counts only the time within it.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.budget import Budget, in_time, limits
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.objects import as_graph
from hiddenclique.native.keys import pack, second_of
from hiddenclique.recovery.completion import common_neighbours
from hiddenclique.solver.listing import enumeration
from hiddenclique.solver.listing.enumeration import CliqueBatch, Floor


def maximal_cliques(
    graph: Any,
    min_size: int = 1,
    containing: Iterable[Hashable] | Hashable = (),
    *,
    time_limit: float | None = None,
    threads: int | None = None,
) -> Iterator[list[Hashable]]:
    """Every maximal clique, which is one that no vertex can be added to, as a list of labels.

    The cliques come in the same order on any number of threads, and only a few are in memory at once.

    Args:
        graph: Anything that `as_graph` takes.
        min_size: Leave out smaller cliques.
        containing: Only the cliques that hold this label, or all of these. There are none if those are no clique.
        time_limit: Seconds within the iterator, after which it raises `TimeoutError`.
        threads: The number of threads; all cores if None.

    >>> import networkx as nx
    >>> sorted(maximal_cliques(nx.karate_club_graph(), min_size=4, containing=[33]))
    [[8, 30, 32, 33], [23, 29, 32, 33]]
    """
    with limits(time_limit, threads) as budget:
        least = checks.whole("min_size", min_size)
        around = CliquesAround(graph, containing)
        batches = enumeration.maximal_batches(around.neighbourhood, Floor(around.least_added(least)))
        return around.listed(batches, least, budget)


def cliques(
    graph: Any,
    k: int,
    containing: Iterable[Hashable] | Hashable = (),
    *,
    time_limit: float | None = None,
    threads: int | None = None,
) -> Iterator[list[Hashable]]:
    """Every clique of exactly `k` vertices, maximal or not. The other arguments are those of `maximal_cliques`.

    >>> import networkx as nx
    >>> sorted(cliques(nx.karate_club_graph(), 5))
    [[0, 1, 2, 3, 7], [0, 1, 2, 3, 13]]
    """
    with limits(time_limit, threads) as budget:
        k = checks.whole("k", k, 1)
        around = CliquesAround(graph, containing, most=k)
        batches = enumeration.sized_batches(around.neighbourhood, around.least_added(k))
        return around.listed(batches, k, budget)


def count_cliques(
    graph: Any,
    max_size: int | None = None,
    containing: Iterable[Hashable] | Hashable = (),
    *,
    time_limit: float | None = None,
    threads: int | None = None,
) -> dict[int, int]:
    """The exact number of cliques of each size that occurs, from 1 up to `max_size`. They are not listed on the way.

    The other arguments are those of `maximal_cliques`.

    >>> import networkx as nx
    >>> count_cliques(nx.karate_club_graph())
    {1: 34, 2: 78, 3: 45, 4: 11, 5: 2}
    >>> count_cliques(nx.complete_graph(100))[50]
    100891344545564193334812497256
    """
    with limits(time_limit, threads) as budget:
        most = None if max_size is None else checks.whole("max_size", max_size, 1)
        around = CliquesAround(graph, containing, most)
        most_added = around.neighbourhood.n if most is None else most - around.size
        counts_by_added = in_time(budget, lambda: enumeration.count_all(around.neighbourhood, most_added))
    if around.size and around.possible:
        counts_by_added[0] = 1
    return {around.size + added: count for added, count in sorted(counts_by_added.items())}


def count_maximal_cliques(
    graph: Any,
    min_size: int = 1,
    containing: Iterable[Hashable] | Hashable = (),
    *,
    time_limit: float | None = None,
    threads: int | None = None,
) -> int:
    """The number of cliques that `maximal_cliques` would list.

    >>> import networkx as nx
    >>> count_maximal_cliques(nx.karate_club_graph())
    36
    """
    with limits(time_limit, threads) as budget:
        least = checks.whole("min_size", min_size)
        around = CliquesAround(graph, containing)
        if around.stands_alone(least):
            return 1
        return in_time(budget, lambda: enumeration.count_maximal(around.neighbourhood, around.least_added(least)))


class CliquesAround:
    """The cliques of up to `most` vertices that hold some fixed ones. Each adds to them a clique of `neighbourhood`."""

    def __init__(self, graph: Any, containing: Any, most: int | None = None) -> None:
        self._graph = as_graph(graph)
        self._fixed = vertices_of(self._graph, containing)
        whole = adjacency_of(self._graph)
        #: The number of fixed vertices.
        self.size = len(self._fixed)
        too_many = most is not None and self.size > most
        #: Whether there is any such clique.
        self.possible = not too_many and not whole.missing_edge(self._fixed)
        if not self.size:
            self._addable = np.arange(whole.n)
        elif self.possible and self.size != most:
            self._addable = common_neighbours(whole, self._fixed)
        else:
            self._addable = no_vertices()
        #: The graph on the vertices that may be added.
        self.neighbourhood = whole.subgraph(self._addable) if self.size else whole

    def least_added(self, least: int) -> int:
        """The fewest vertices that a clique of `neighbourhood` must have, for the whole to have `least`."""
        return max(1, least - self.size)

    def stands_alone(self, least: int) -> bool:
        """Whether the fixed vertices are a clique of at least this size, to which nothing may be added."""
        return self.possible and self.size >= max(1, least) and not self.neighbourhood.n

    def listed(
        self, batches: Iterator[CliqueBatch], least: int, budget: Budget, spent: float = 0.0
    ) -> Iterator[list[Hashable]]:
        """Batches of cliques in `neighbourhood`, as whole cliques in the caller's labels.

        The time that the caller takes between two cliques is not counted, and `spent` seconds are already gone.
        """
        if self.stands_alone(least):
            yield labels_of(self._graph, self._fixed)
            return
        labels = np.fromiter(self._graph.labels, object, self._graph.n)
        labelled = (self._labelled(batch, labels) for batch in batches)
        while True:
            found = in_time(budget, lambda: next(labelled, None), spent)
            if found is None:
                return
            spent = budget.seconds
            yield from found

    def _labelled(self, batch: CliqueBatch, labels: Array) -> list[list[Hashable]]:
        sizes, vertices = batch
        if self.size:
            vertices = self._with_fixed(sizes, self._addable[vertices])
            sizes = sizes + self.size
        return _cut_into_lists(labels[vertices].tolist(), sizes)

    def _with_fixed(self, sizes: Array, vertices: Vertices) -> Vertices:
        """The vertices of a batch, with the fixed ones sorted into each clique."""
        numbers = np.arange(len(sizes))
        added_keys = pack(np.repeat(numbers, sizes), vertices)
        fixed_keys = pack(numbers[:, None], self._fixed)
        return np.asarray(second_of(np.sort(np.append(added_keys, fixed_keys))))


def _cut_into_lists(labels: list[Hashable], sizes: Array) -> list[list[Hashable]]:
    """Cut a list into consecutive ones of these sizes."""
    cuts = [0, *np.cumsum(sizes).tolist()]
    with memory.without_collecting():
        return [labels[start:stop] for start, stop in pairwise(cuts)]
