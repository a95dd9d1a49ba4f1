"""Finding groups by message passing, for dense graphs and those of even degrees, where no seed stands out.

Neither the size k nor the density q of a group is known. So we try a series of sizes, and assume for each the q at
which message passing can just find a set of that size. That also finds denser sets of similar size. The local search
then settles the true size.
"""

import math
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.groups.refiner import Refiner, ScoredSet
from hiddenclique.groups.refiner_kernel import LEAST_GAIN
from hiddenclique.groups.search import GroupSearch
from hiddenclique.recovery.hunt import Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.theory.thresholds import message_passing_threshold

#: The assumed sets lie this factor above message passing's threshold, near which it often fails.
_MARGIN = 1.35
#: The ratio of one assumed size to the one before it.
_STEP = 2.0
#: The smallest size that is assumed. In a very sparse graph the threshold is below any size worth trying.
_SMALLEST = 4
#: Guessing for one hypothesis ends when it should have succeeded this many times over.
_PATIENCE = 4.0
#: It also ends after this much work, in nanoseconds.
_MOST_GUESSING = 3e8
#: A group is new if under this share of its members have been set aside.
_MOSTLY = 0.5
#: The local search sees the best-linked vertices: twice the set's size, and this many more for a small set.
_SPARE_VERTICES = 50


def by_message_passing(search: GroupSearch, aside: Vertices) -> Iterator[ScoredSet]:
    """Significant groups that lie mostly outside `aside`. Each is set aside too, so that the next can be found."""
    search.budget.stage = "message passing"
    p = search.graph.density
    if not 0 < p < 1:
        return
    for k, q in _hypotheses(search, p):
        while len(aside) < search.graph.n - k:
            group = _next_group(search, k, PlantedModel(p, q), aside)
            if group is None:
                break
            aside = np.union1d(aside, group.vertices)
            if search.weighted:
                # So far it has been judged by its edges alone.
                (group,) = search.refiner.improve([group.vertices])
            yield group


def _hypotheses(search: GroupSearch, p: float) -> Iterator[tuple[int, float]]:
    """The sizes k to assume in a graph of density p, each with its density q."""
    n = search.graph.n
    sizes = search.sizes
    smallest_clique = _MARGIN * message_passing_threshold(n, p)
    k = sizes.most if sizes.least == sizes.most else max(smallest_clique, _SMALLEST)
    while k <= min(sizes.most, n / 2):
        q = min(1.0, p + (1 - p) * smallest_clique / k)
        yield round(k), q
        k *= _STEP


def _next_group(search: GroupSearch, k: int, model: PlantedModel, aside: Vertices) -> ScoredSet | None:
    """A significant group that lies mostly outside `aside`."""
    graph = search.graph
    patience = _PATIENCE if graph.bits_at_hand else 0
    guessing_work = 0.0
    most_edges = -1
    for attempt in Hunt(graph, k, model, patience, aside):
        edges = graph.edges_in(attempt.vertices)
        # Only a set that is denser than those before it can lead anywhere new.
        if edges > most_edges:
            most_edges = edges
            group = _refined(search, attempt.vertices)
            if group.significant and np.isin(group.vertices, aside).mean() < _MOSTLY:
                return group
        if attempt.guessed:
            guessing_work += attempt.work
        if guessing_work > _MOST_GUESSING:
            break
    return None


def _refined(search: GroupSearch, vertices: Vertices) -> ScoredSet:
    """The local search on a dense graph: only the vertices with many links into the set are copied for it."""
    found = ScoredSet(vertices[: search.sizes.most], -math.inf)
    while True:
        links = search.graph.count_in(found.vertices)
        size = max(len(found.vertices), search.sizes.least)
        nearby = np.union1d(found.vertices, largest(links, 2 * size + _SPARE_VERTICES))
        refiner = Refiner(search.view_among(nearby), search.sizes)
        (better,) = refiner.improve([np.searchsorted(nearby, found.vertices)])
        if better.surprise < found.surprise + LEAST_GAIN or not len(better.vertices):
            return found
        found = ScoredSet(nearby[better.vertices], better.surprise)
        if not found.significant:
            return found
