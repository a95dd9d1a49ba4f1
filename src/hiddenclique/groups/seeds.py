"""Groups that grow from seeds. A seed is a pair of vertices with more common neighbours than chance would give."""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import SLICE_WORK
from hiddenclique.groups.refiner import Refiner, ScoredSet
from hiddenclique.groups.seeds_kernel import PATH_WORK, PATHS_PER_VISIT, Pairing, find_partners
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread

#: The search ends after this many seeds in a row, in falling order of promise, have given no new group.
_PATIENCE = 1500
#: Seeds are grown in waves, within which none knows what the others find. A wave has this share of the seeds so far.
_WAVE_SHARE = 1 / 8
#: The first waves are small, because the best seeds tend to lie in one group, which should be grown only once.
_SMALLEST_WAVE = 4
#: A wave of this size keeps all the threads busy, and a larger one would only repeat more work.
_LARGEST_WAVE = 1024
#: The seeds that are looked through for each place in a wave.
_AHEAD = 64
#: The paths of two edges that are followed in any graph, which is about a second's work.
_PATHS = 3e8
#: A large graph may have this many for each edge, so that the time grows in step with its size.
_PATHS_PER_EDGE = 30
#: The vertices are paired in at least this many pieces, so that threads can share the work.
_FEWEST_PIECES = 8
#: The kernel's counts reach twice the number of edges, so with fewer edges than this they fit into 32 bits.
_INT32_EDGES = 2**30


def seeds_of(view: View) -> Array:
    """The seeds as rows of two vertices, in falling order of promise."""
    n = view.n
    network = view.network
    degrees = view.graph.degrees()
    middles = _middles(degrees)
    pairing = Pairing(middles, view.model.x, partners=np.zeros(n, np.int64), surprises=np.zeros(n))
    paths = view.graph.matvec(np.where(middles, degrees, 0) + PATHS_PER_VISIT)
    running_work = PATH_WORK * np.cumsum(paths)
    cuts = _even_cuts(running_work)
    count_type = np.int32 if view.graph.m < _INT32_EDGES else np.int64

    def pair(piece: int) -> None:
        counts = np.zeros(n + 1, count_type)
        twice = np.zeros(n + 1, count_type)
        find_partners(network, pairing, counts, twice, cuts[piece], cuts[piece + 1])

    spread(pair, len(cuts) - 1, running_work[-1])
    paired = np.flatnonzero(pairing.surprises)
    order = paired[np.argsort(-pairing.surprises[paired], kind="stable")]
    return np.column_stack([order, pairing.partners[order]])


def _middles(degrees: Array) -> Array:
    """Which vertices count as common neighbours: all but the hubs that there is no time for."""
    histogram = np.bincount(degrees)
    paths_up_to_degree = np.cumsum(histogram * np.arange(len(histogram), dtype=float) ** 2)
    allowed_paths = max(_PATHS, _PATHS_PER_EDGE * int(degrees.sum()) / 2)
    too_high = np.searchsorted(paths_up_to_degree, allowed_paths)
    return np.asarray((degrees < too_high) | (degrees <= np.median(degrees)))


def _even_cuts(running_work: Array) -> list[int]:
    """The bounds, from 0 to n, that cut the vertices into pieces of equal work and of about a slice at most."""
    total = running_work[-1]
    pieces = max(_FEWEST_PIECES, int(total / SLICE_WORK))
    inner = np.searchsorted(running_work, np.arange(1, pieces) * total / pieces)
    return [0, *inner.tolist(), len(running_work)]


def grow(refiner: Refiner, seeds: Array) -> Iterator[ScoredSet]:
    """Significant sets, each grown from a seed that does not lie inside one known group."""
    failures = 0
    grown = 0
    while failures < _PATIENCE and len(seeds):
        size = min(max(int(grown * _WAVE_SHARE), _SMALLEST_WAVE), _LARGEST_WAVE)
        wave, seeds = _next_wave(refiner, seeds, size)
        grown += len(wave)
        for found in refiner.improve(list(wave)):
            failures += 1
            if found.significant:
                if refiner.learn(found.vertices):
                    failures = 0
                yield found


def _next_wave(refiner: Refiner, seeds: Array, size: int) -> tuple[Array, Array]:
    """Up to `size` of the first seeds that lie in no known group, and the seeds that have not been looked at."""
    ahead = seeds[: _AHEAD * size]
    is_known = refiner.inside_known_group(ahead[:, 0], ahead[:, 1])
    fresh = np.flatnonzero(~is_known)[:size]
    looked_at = fresh[-1] + 1 if len(fresh) == size else len(ahead)
    return ahead[fresh], seeds[looked_at:]
