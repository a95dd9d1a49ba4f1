"""Groups that grow from seeds: the way for networks, where triangles give a group away."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.groups.refining import Candidate, Refiner, Search
from hiddenclique.kernels import seeds as kernels
from hiddenclique.kernels.pool import spread, spread_range
from hiddenclique.kernels.surprise import Network

#: The search ends after this many seeds in a row, in falling order of promise, have given no new group.
_PATIENCE = 1500
#: The seeds that grow side by side, between two looks at what is already covered.
_BATCH = 16
#: The neighbours that are sifted between two looks at the clock.
_CHUNK = 1 << 21
#: The most work on triangles between two looks at the clock, in nanoseconds.
_SLICE = 40_000_000


def _triangles(network: Network, search: Search) -> kernels.Triangles:
    """Weigh the triangles at every vertex."""
    n, degrees = len(network.x), np.diff(network.offsets)
    triangles = kernels.Triangles(
        ends=np.zeros(n + 1, np.int64),
        heavier=np.empty(len(network.neighbours) // 2, np.int32),
        logs=np.log(np.maximum(network.x, 1e-30)),
        evidence=np.zeros(n),
        partners=np.zeros(n, np.int64),
    )
    cuts = np.searchsorted(network.offsets, np.arange(_CHUNK, len(network.neighbours), _CHUNK)).tolist()
    for start, stop in pairwise([0, *cuts, n]):
        search.run.check()
        kernels.unlikely_edges(network, triangles, start, stop)

    # Most of the work may lie in a few ranges of vertices, such as those of a large group. These take more rounds.
    unfinished: list[tuple[int, int]] = []

    def weigh(start: int, stop: int) -> None:
        reached = kernels.weigh_triangles(network, triangles, np.zeros(n, np.float32), start, stop, _SLICE)
        if reached < stop:
            unfinished.append((reached, stop))

    tests = float((degrees * (np.diff(triangles.ends) + kernels.TESTS_PER_VISIT)).sum())
    spread_range(weigh, n, work=kernels.TEST_WORK * tests)
    while unfinished:
        spread(lambda _: weigh(*unfinished.pop(0)), len(unfinished), work=_SLICE * len(unfinished))
    return triangles


def _seeds(network: Network, search: Search) -> tuple[Vertices, Vertices]:
    """The vertices in falling order of promise, and each vertex's most promising neighbour."""
    triangles, degrees = _triangles(network, search), np.diff(network.offsets)
    search.run.check()
    # Chance gives a vertex evidence like the square of its degree, and a group gives it like the group's part.
    promise = triangles.evidence / np.maximum(degrees, 1) ** 1.5 + 1e-9 * np.minimum(degrees, 20)
    order = np.argsort(-promise.astype(np.float32), kind="stable")
    return order[degrees[order] > 1], triangles.partners


def grow_from_seeds(search: Search) -> Iterator[Candidate]:
    """Significant groups, each grown from a seed that no earlier one covers."""
    search.run.stage = "weighing triangles"
    refiner = Refiner(search)
    order, partners = _seeds(refiner.network, search)
    search.run.stage = "growing groups"
    covered, failures = refiner.network.covered, 0
    waiting = (v for v in order.tolist() if not covered[v])
    while failures < _PATIENCE:
        # While seeds succeed, the next is likely to be in the same group, so they are taken few at a time.
        batch = [v for _, v in zip(range(2 if failures < _BATCH else _BATCH), waiting, strict=False)]
        if not batch:
            return
        for found in refiner.improve_each([np.array([v, partners[v]]) for v in batch]):
            failures += 1
            if found.significant:
                failures *= bool(covered[found.vertices].mean() > 0.5)
                covered[found.vertices] = True
                yield found
