"""Finding groups by message passing, for dense graphs and those of even degrees, where no seed stands out.

Neither the size k nor the density q of a group is known. So we try a series of sizes, and assume for each the q at
which message passing can just find a set of that size. That also finds denser sets of similar size. The local search
then settles the true size.
"""

import math
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.groups.refiner import Candidate, Refiner
from hiddenclique.groups.refiner_kernel import LEAST_GAIN
from hiddenclique.groups.search import Search
from hiddenclique.recovery.hunt import Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel
from hiddenclique.theory.thresholds import message_passing_threshold

#: The assumed sets lie this far above message passing's threshold, and their sizes this far apart.
_MARGIN, _STEP = 1.35, 2.0
#: Guessing for one hypothesis ends when it should have succeeded this many times over, or after this much work.
_PATIENCE, _LONGEST = 4.0, 3e8


def _hypotheses(search: Search, p: float) -> Iterator[tuple[int, float]]:
    n = search.graph.n
    smallest = _MARGIN * message_passing_threshold(n, p)
    k = search.sizes.most if search.sizes.least == search.sizes.most else max(smallest, 4)
    while k <= min(search.sizes.most, n / 2):
        yield round(k), min(1.0, p + (1 - p) * smallest / k)
        k *= _STEP


def _refined(search: Search, vertices: Vertices) -> Candidate:
    """The local search on a dense graph: only the vertices with many links into the set are copied for it."""
    found = Candidate(vertices[: search.sizes.most], -math.inf)
    while True:
        links = search.graph.count_in(found.vertices)
        nearby = np.union1d(found.vertices, largest(links, 2 * max(len(found.vertices), search.sizes.least) + 50))
        (better,) = Refiner(search.part(nearby), search.sizes).improve([np.searchsorted(nearby, found.vertices)])
        if better.surprise < found.surprise + LEAST_GAIN or not len(better.vertices):
            return found
        found = Candidate(nearby[better.vertices], better.surprise)
        if not found.significant:
            return found


def _sense_one(search: Search, k: int, p: float, q: float, aside: Vertices) -> Candidate | None:
    """A significant group that lies mostly outside `aside`."""
    graph, spent, record = search.graph, 0.0, -1
    for found in Hunt(graph, k, PlantedModel(p, q), _PATIENCE if graph.bits_at_hand else 0, aside):
        # Only a set that is denser than those before it can lead anywhere new.
        if (edges := graph.edges_in(found.vertices)) > record:
            record, group = edges, _refined(search, found.vertices)
            if group.significant and np.isin(group.vertices, aside).mean() < 0.5:
                return group
        spent += found.work * found.guessed
        if spent > _LONGEST:
            break
    return None


def sense(search: Search, aside: Vertices) -> Iterator[Candidate]:
    """Significant groups that lie mostly outside `aside`. Each is set aside too, so that the next can be sensed."""
    search.run.stage = "message passing"
    p = search.graph.density
    for k, q in _hypotheses(search, p) if 0 < p < 1 else ():
        while len(aside) < search.graph.n - k and (group := _sense_one(search, k, p, q, aside)):
            yield group if search.amounts is None else search.refiner.improve([group.vertices])[0]
            aside = np.union1d(aside, group.vertices)
