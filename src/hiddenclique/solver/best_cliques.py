"""`maximum_cliques` and `top_cliques`: prove the best value, and then list the maximal cliques that come near it."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import Budget, in_time, limits
from hiddenclique.core.errors import Interrupted
from hiddenclique.core.weights import TOLERANCE
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.vertex_weights import with_weights
from hiddenclique.solver.find import find, weights_for
from hiddenclique.solver.listing.cliques import CliquesAround
from hiddenclique.solver.listing.enumeration import Floor, maximal_batches

#: With weights, the first step down from the best value is this share of it. Each later step is twice as long.
_FIRST_STEP = 0.005


def maximum_cliques(
    graph: Any, *, weights: Any = None, time_limit: float | None = None, threads: int | None = None
) -> Iterator[list[Hashable]]:
    """Every largest clique, or with weights every heaviest one, as a list of labels.

    `weights` is as in `find`, and the other arguments are as in `maximal_cliques`. Only maximal cliques are listed,
    so a vertex of weight 0 is never left out of one. Real weights count as equal if they differ by a billionth.

    >>> import networkx as nx
    >>> sorted(maximum_cliques(nx.karate_club_graph()))
    [[0, 1, 2, 3, 7], [0, 1, 2, 3, 13]]
    """
    with limits(time_limit, threads) as budget:
        return _Question(graph, weights, budget).all_best()


def top_cliques(
    graph: Any, top: int = 10, *, weights: Any = None, time_limit: float | None = None, threads: int | None = None
) -> list[list[Hashable]]:
    """The `top` largest maximal cliques, or with weights the heaviest, the best first.

    There are fewer if the graph has fewer. Which of several equal ones come last does not depend on the threads. The
    other arguments are as in `maximum_cliques`.

    >>> import networkx as nx
    >>> [len(clique) for clique in top_cliques(nx.karate_club_graph(), 5)]
    [5, 5, 4, 4, 3]
    """
    with limits(time_limit, threads) as budget:
        return _Question(graph, weights, budget).best_few(checks.whole("top", top, 1))


class _Question:
    """A graph with the whole weights that its cliques are judged by, if any."""

    def __init__(self, graph: Any, weights: Any, budget: Budget) -> None:
        self._graph: Graph
        self._graph, self._given = with_weights(graph, weights)
        scaled = weights_for(self._graph, self._given)
        self._weights = None if scaled is None else scaled.whole
        self._is_rounded = scaled is not None and scaled.given.dtype.kind == "f"
        self._budget = budget

    def _best_value(self) -> tuple[int, float]:
        """The value of a best clique, and the seconds that its proof took."""
        budget = self._budget
        limit = None if math.isinf(budget.time_limit) else budget.time_limit
        try:
            result = find(self._graph, weights=self._given, prove=True, time_limit=limit, threads=budget.threads)
        except Interrupted:
            raise KeyboardInterrupt from None
        if not result.optimal:
            raise TimeoutError(f"the time limit of {limit:g} s ran out before the best clique was proved")
        if self._weights is None:
            return result.size, result.seconds
        return int(self._weights[vertices_of(self._graph, result.vertices)].sum()), result.seconds

    def all_best(self) -> Iterator[list[Hashable]]:
        best, spent = self._best_value()
        least = best - int(TOLERANCE * best) if self._is_rounded else best
        batches = maximal_batches(adjacency_of(self._graph), Floor(least), self._weights)
        yield from CliquesAround(self._graph, ()).listed(batches, 1, self._budget, spent)

    def best_few(self, top: int) -> list[list[Hashable]]:
        best, spent = self._best_value()
        found = in_time(self._budget, lambda: _best_few(adjacency_of(self._graph), self._weights, best, top), spent)
        return [labels_of(self._graph, clique) for clique in found]


def _best_few(graph: Adjacency, weights: Array | None, best: int, top: int) -> list[Vertices]:
    """List the cliques in ever lower bands of value, until there are enough. A high floor prunes far more."""
    found: list[Vertices] = []
    step = 1 if weights is None else max(1, int(_FIRST_STEP * best))
    most = least = best
    while most >= 0 and len(found) < top:
        found += _best_between(graph, weights, least, most, top - len(found))
        most = least - 1
        least = max(0, least - step)
        step *= 2
    return found


def _best_between(graph: Adjacency, weights: Array | None, least: int, most: int, wanted: int) -> list[Vertices]:
    """The best maximal cliques with values from `least` to `most`. Once there are enough, the floor rises."""
    floor = Floor(least)
    kept: list[tuple[int, Vertices]] = []
    for sizes, vertices in maximal_batches(graph, floor, weights):
        if not len(sizes):
            continue
        starts = np.cumsum(sizes) - sizes
        values = sizes.astype(np.int64) if weights is None else np.add.reduceat(weights[vertices], starts)
        in_band = np.flatnonzero(values <= most)
        for i in in_band[np.argsort(-values[in_band], kind="stable")[:wanted]].tolist():
            kept.append((int(values[i]), vertices[starts[i] : starts[i] + sizes[i]].astype(np.int64)))
        kept = sorted(kept, key=lambda pair: -pair[0])[:wanted]
        if len(kept) == wanted:
            floor.least = kept[-1][0] + 1
            if floor.least > most:
                break
    return [clique for _, clique in kept]
