"""Groups that grow from seeds. A seed is a pair of vertices with more common neighbours than chance would give."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups import seeds_kernel as kernels
from hiddenclique.groups.refiner import Candidate, Refiner
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread

#: The search ends after this many seeds in a row, in falling order of promise, have given no new group.
_PATIENCE = 1500
#: Seeds are grown in waves, within which none knows what the others find. A wave has this share of the seeds so far,
#: but at least and at most so many.
_WAVE, _SMALLEST_WAVE, _LARGEST_WAVE = 1 / 8, 4, 1024
#: The seeds that are looked through for each place in a wave.
_AHEAD = 64
#: The paths of two edges that are followed: so many for each edge, and this many in any graph.
_PATHS_PER_EDGE, _PATHS = 30, 3e8
#: The work between two looks at the clock, in nanoseconds.
_SLICE = 40_000_000


def _middles(degrees: Array) -> Array:
    """Which vertices count as common neighbours: all but the hubs that there is no time for."""
    histogram = np.bincount(degrees)
    paths = np.cumsum(histogram * np.arange(len(histogram), dtype=float) ** 2)
    allowed = max(_PATHS, _PATHS_PER_EDGE * int(degrees.sum()) / 2)
    return np.asarray(degrees <= max(np.searchsorted(paths, allowed), np.median(degrees)))


def seeds_of(view: View) -> Array:
    """The seeds as rows of two vertices, in falling order of promise."""
    n, degrees, network = view.n, view.graph.degrees(), view.network
    pairing = kernels.Pairing(_middles(degrees), view.model.x, np.zeros(n, np.int64), np.zeros(n))
    work = kernels.PATH_WORK * np.cumsum(view.graph.matvec(degrees * pairing.middles + kernels.PATHS_PER_VISIT))
    pieces = max(8, int(work[-1] / _SLICE))
    spans = list(pairwise([0, *np.searchsorted(work, np.arange(1, pieces) * work[-1] / pieces).tolist(), n]))

    def pair(piece: int) -> None:
        counts, twice = np.zeros((2, n + 1), np.int32 if view.graph.m < 2**30 else np.int64)
        kernels.find_partners(network, pairing, counts, twice, *spans[piece])

    spread(pair, pieces, work[-1])
    paired = np.flatnonzero(pairing.surprises)
    order = paired[np.argsort(-pairing.surprises[paired], kind="stable")]
    return np.column_stack([order, pairing.partners[order]])


def grow(refiner: Refiner, seeds: Array) -> Iterator[Candidate]:
    """Significant sets, each grown from a seed that does not lie inside one known group."""
    home, failures, grown, place = refiner.home, 0, 0, 0
    while failures < _PATIENCE and place < len(seeds):
        size = min(max(int(grown * _WAVE), _SMALLEST_WAVE), _LARGEST_WAVE)
        first, second = home[seeds[place : place + _AHEAD * size]].T
        fresh = np.flatnonzero((first < 0) | (first != second))[:size]
        wave = list(seeds[place + fresh])
        grown, place = grown + len(wave), place + (fresh[-1] + 1 if len(fresh) == size else len(first))
        for found in refiner.improve(wave):
            failures += 1
            if found.significant:
                failures *= not refiner.learn(found.vertices)
                yield found
