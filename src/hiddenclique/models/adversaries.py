"""Planted cliques whose degrees mislead."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.seeds import Seed, stream
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.models.planted import Instance, plant
from hiddenclique.native.bits import unpack

#: The adversary pushes the hidden vertices' degrees down to this quantile of the others'.
_LOW_QUANTILE = 0.1
#: So many halvings find a probability about as exactly as a float holds it.
_HALVINGS = 50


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
    low = np.quantile(np.delete(degrees, instance.planted), _LOW_QUANTILE)
    # Each edge that goes also lowers the degree of one of the others, so the target lies below `low`.
    ratio = k / (n - k)
    target = 0
    if ratio < 1:
        target = (low - ratio * degrees[instance.planted].mean()) / (1 - ratio)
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
    depth = checks.whole("depth", depth, most=10)
    instance = plant(n, k, p, q, rng=rng)
    if not 0 < k < n:
        return instance
    across = _density_across(n, k, p, q, depth)
    graph = adjacency_of(instance.graph)
    outward_degrees = (graph.degrees() - graph.count_in(instance.planted))[instance.planted]
    losses = stream(instance.seed, "model/camouflage").binomial(outward_degrees, 1 - across / p)
    return _cut_off(instance, losses)


def _density_across(n: int, k: int, p: float, q: float, depth: int) -> float:
    """The density between the hidden set and the rest that camouflages it, found by bisection.

    Among the common neighbours of `depth` hidden vertices, a hidden vertex then has the same degree as any other.
    """
    hidden = max(k - depth, 1) * q**depth
    low, high = 0.0, p
    for _ in range(_HALVINGS):
        across = (low + high) / 2
        others = (n - k) * across**depth
        hidden_degree = q * (hidden - 1) + others * across
        other_degree = hidden * across + (others - 1) * p
        if hidden_degree > other_degree:
            high = across
        else:
            low = across
    return across


def _cut_off(instance: Instance, losses: Array) -> Instance:
    """Delete, for each hidden vertex, that many random edges to the vertices outside."""
    graph = adjacency_of(instance.graph)
    planted = instance.planted
    rng = stream(instance.seed, "model/adversary")
    bits = graph.to_bits()
    for v, loss in zip(planted.tolist(), losses.astype(int).tolist(), strict=True):
        outside = np.setdiff1d(np.flatnonzero(unpack(bits[v], graph.n)), planted, assume_unique=True)
        cut = rng.permutation(outside)[: max(0, loss)]
        # Clear the edges in v's row, where several may share a word, and then in v's column.
        np.bitwise_and.at(bits[v], cut >> 6, ~(1 << (cut & 63)))
        bits[cut, v >> 6] &= ~(np.int64(1) << (v & 63))
    return Instance(Graph(DenseAdjacency(bits)), planted, instance.seed)
