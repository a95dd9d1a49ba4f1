"""Planted cliques whose degrees mislead."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.seeds import Seed, stream
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.models.planted import Instance, plant
from hiddenclique.native.bits import unpack


def plant_semirandom(n: int, k: int, p: float = 0.5, q: float = 1.0, *, rng: Seed = None) -> Instance:
    """G(n, p, k, q) after an adversary has deleted edges outside the hidden set.

    Ours deletes edges that leave the set, until each of its vertices has a degree in the lowest tenth.

    >>> instance = plant_semirandom(500, 100, rng=0)
    >>> bool(instance.graph.degrees()[instance.planted].max() < np.median(instance.graph.degrees()))
    True
    """
    instance = plant(n, k, p, q, rng=rng)
    if not 0 < k < n:
        return instance
    degrees = instance.graph.degrees()
    # Each edge that goes also lowers the degree of one of the others.
    low, ratio = np.quantile(np.delete(degrees, instance.planted), 0.1), k / (n - k)
    target = (low - ratio * degrees[instance.planted].mean()) / (1 - ratio) if ratio < 1 else 0
    return _cut_off(instance, np.ceil(degrees[instance.planted] - target))


def plant_camouflaged(n: int, k: int, p: float = 0.5, q: float = 1.0, *, depth: int = 1, rng: Seed = None) -> Instance:
    """A hidden set with too few edges to the outside to stand out, in the manner of Brockington and Culberson.

    At `depth` 0 its vertices have the same expected degree as all others. At depth d they have it among the
    common neighbours of any d of them, which takes degrees below average and defeats guessing as well.

    >>> instance = plant_camouflaged(800, 60, depth=0, rng=0)
    >>> degrees = instance.graph.degrees()
    >>> bool(abs(degrees[instance.planted].mean() - degrees.mean()) < 6)
    True
    """
    depth, instance = checks.whole("depth", depth, most=10), plant(n, k, p, q, rng=rng)
    if not 0 < k < n:
        return instance
    hidden = max(k - depth, 1) * q**depth
    # The density across, by bisection: among those common neighbours, a hidden vertex's degree equals another's.
    low, high = 0.0, p
    for _ in range(50):
        across = (low + high) / 2
        others = (n - k) * across**depth
        stands_out = q * (hidden - 1) + others * across > hidden * across + (others - 1) * p
        low, high = (low, across) if stands_out else (across, high)
    outward = (instance.graph.degrees() - adjacency_of(instance.graph).count_in(instance.planted))[instance.planted]
    return _cut_off(instance, stream(instance.seed, "model/camouflage").binomial(outward, 1 - across / p))


def _cut_off(instance: Instance, losses: Array) -> Instance:
    """Delete, for each hidden vertex, that many random edges to the vertices outside."""
    graph, planted, rng = adjacency_of(instance.graph), instance.planted, stream(instance.seed, "model/adversary")
    bits = graph.to_bits()
    for v, loss in zip(planted.tolist(), losses.astype(int).tolist(), strict=True):
        outside = np.setdiff1d(np.flatnonzero(unpack(bits[v], graph.n)), planted, assume_unique=True)
        cut = rng.permutation(outside)[: max(0, loss)]
        np.bitwise_and.at(bits[v], cut >> 6, ~(1 << (cut & 63)))
        bits[cut, v >> 6] &= ~(np.int64(1) << (v & 63))
    return Instance(Graph(DenseAdjacency(bits)), planted, instance.seed)
