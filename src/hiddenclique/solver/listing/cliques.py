"""Listing and counting cliques.

Each function takes `time_limit` and `threads` as `find` does, but has no limit by default. If the time runs out it
raises `TimeoutError`, so that a part never passes for the whole. An iterator counts only the time within it.
"""

import gc
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, pairwise
from typing import Any, TypeVar

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import Budget, new_budget, unhurried
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.objects import as_graph
from hiddenclique.native.keys import pack, second_of
from hiddenclique.recovery.completion import common_neighbours
from hiddenclique.solver.listing import enumeration

Answer = TypeVar("Answer")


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
    budget, least = new_budget(time_limit, threads), checks.whole("min_size", min_size)
    around = _Around(graph, containing, budget)
    return around.listed(lambda part: enumeration.maximal_batches(part, max(1, least - around.size)), least)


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
    budget, k = new_budget(time_limit, threads), checks.whole("k", k, 1)
    around = _Around(graph, containing, budget, most=k)
    return around.listed(lambda part: enumeration.sized_batches(part, max(1, k - around.size)), k)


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
    budget, most = new_budget(time_limit, threads), None if max_size is None else checks.whole("max_size", max_size, 1)
    around = _Around(graph, containing, budget, most)
    counts = around.counted(lambda part: enumeration.count_all(part, most - around.size if most else part.n))
    return dict(sorted((counts + Counter({around.size: int(around.possible and around.size > 0)})).items()))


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
    budget, least = new_budget(time_limit, threads), checks.whole("min_size", min_size)
    around = _Around(graph, containing, budget)
    counts = around.counted(lambda part: enumeration.count_maximal(part, max(1, least - around.size)))
    return counts.total() + around.stands_alone(least)


class _Around:
    """The cliques that hold some fixed vertices. Each adds to them a clique of `part`, their common neighbours."""

    def __init__(self, graph: Any, containing: Any, budget: Budget, most: int | None = None) -> None:
        self._budget, self._spent = budget, 0.0
        with unhurried(budget.threads):
            self._graph = as_graph(graph)
            self._part = whole = adjacency_of(self._graph)
            self._fixed = vertices_of(self._graph, containing)
            self.size = len(self._fixed)
            self.possible = self.size <= (most or self.size) and not whole.missing_edge(self._fixed)
            self._common = np.arange(self._graph.n)
            if self.size:
                grows = self.possible and self.size != most
                self._common = common_neighbours(whole, self._fixed) if grows else self._fixed[:0]
                self._part = whole.subgraph(self._common)

    def stands_alone(self, least: int) -> bool:
        """Whether the fixed vertices are a clique of at least this size, to which nothing may be added."""
        return self.possible and self.size >= max(1, least) and not self._part.n

    def _charged(self, work: Callable[[], Answer]) -> Answer:
        """The result of some work, whose time is added to that of the calls before."""
        budget, answers = self._budget, list[Answer]()
        budget.restart_clock(self._spent)
        with budget.active():
            budget.check()
            answers.append(work())
        self._spent = budget.seconds
        if budget.stopped == "interrupted":
            raise KeyboardInterrupt
        if not answers:
            raise TimeoutError(f"the time limit of {budget.time_limit:g} s ran out before every clique was seen")
        return answers[0]

    def counted(self, count: Callable[[Adjacency], Counter[int]]) -> Counter[int]:
        """Counts by size in `part`, as counts of whole cliques."""
        return Counter({size + self.size: own for size, own in self._charged(lambda: count(self._part)).items()})

    def listed(
        self, batches: Callable[[Adjacency], Iterator[tuple[Array, Array]]], least: int
    ) -> Iterator[list[Hashable]]:
        """Batches of cliques in `part`, as whole cliques in the caller's labels."""
        if self.stands_alone(least):
            yield labels_of(self._graph, self._fixed)
        found, labels = batches(self._part), np.fromiter(self._graph.labels, object, self._graph.n)

        def more() -> list[list[Hashable]] | None:
            return self._charged(lambda: self._named(next(found, None), labels))

        yield from chain.from_iterable(iter(more, None))

    def _named(self, batch: tuple[Array, Array] | None, labels: Array) -> list[list[Hashable]] | None:
        if batch is None:
            return None
        sizes, vertices = batch
        if self.size:
            vertices, sizes = self._with_fixed(sizes, self._common[vertices]), sizes + self.size
        names = labels[vertices].tolist()
        # Each new list brings the next collection of garbage nearer, and those would take most of the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            return [names[start:stop] for start, stop in pairwise([0, *np.cumsum(sizes).tolist()])]
        finally:
            if collecting:
                gc.enable()

    def _with_fixed(self, sizes: Array, vertices: Vertices) -> Vertices:
        """The vertices of a batch, with the fixed ones sorted into each clique."""
        cliques = np.arange(len(sizes))
        keys = np.append(pack(np.repeat(cliques, sizes), vertices), pack(cliques[:, None], self._fixed))
        return np.asarray(second_of(np.sort(keys)))
