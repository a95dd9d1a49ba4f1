"""The planted partition: the chance of an edge depends only on the classes of its two ends."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph.adjacency import DENSE_FROM, empty_bits
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges, require_room
from hiddenclique.models.background import bernoulli_pairs
from hiddenclique.native.bits import set_edges

#: About this many edges are drawn at once, so that a dense graph takes little more memory than its bits.
_CHUNK = 1 << 20


@dataclass(frozen=True, eq=False)
class PartitionInstance:
    """A graph whose vertices belong to hidden classes.

    Attributes:
        graph: The graph.
        classes: Each vertex's class, as its position in the list of sizes.
        seed: The seed that gives this instance again.
    """

    graph: Graph
    classes: Array
    seed: int


def plant_partition(sizes: Iterable[int], probabilities: Any, *, rng: Seed = None) -> PartitionInstance:
    """Deal the vertices at random into classes, and link each pair with the probability for its two classes.

    This is also called the stochastic block model. A sparse graph takes time and memory in proportion to its edges.

    Args:
        sizes: The number of vertices in each of the m classes.
        probabilities: A symmetric m-by-m matrix, or a pair: the probability inside a class, and between two classes.
        rng: A seed or a NumPy `Generator`. Without one, a seed is drawn and recorded.

    >>> instance = plant_partition([3, 4], (1, 0), rng=0)
    >>> instance.graph.m, np.bincount(instance.classes).tolist()
    (9, [3, 4])
    """
    counts = _checked_sizes(sizes)
    seed = resolve_seed(rng)
    matrix = _checked_probabilities(probabilities, len(counts))
    n = int(counts.sum())
    expected = counts @ (matrix @ counts - matrix.diagonal()) / 2
    is_dense = expected >= DENSE_FROM * n * (n - 1) / 2
    require_room(n, 0 if is_dense else expected, copies=2)

    # The classes are drawn as ranges of consecutive vertices, which `names` then scatters.
    names = stream(seed, "model/hidden").permutation(n).astype(np.int32)
    classes = np.empty(n, np.int64)
    classes[names] = np.repeat(np.arange(len(counts)), counts)
    chunks = (names[ends] for ends in _edges(counts, matrix, stream(seed, "model/background")))
    if not is_dense:
        tails, heads = np.concatenate([np.empty((2, 0), np.int32), *chunks], axis=1)
        return PartitionInstance(Graph(from_edges(n, tails, heads)), classes, seed)
    bits = empty_bits(n)
    for tails, heads in chunks:
        set_edges(bits, tails, heads)
    return PartitionInstance(Graph(DenseAdjacency(bits)), classes, seed)


def _edges(sizes: Array, matrix: Array, rng: np.random.Generator) -> Iterator[Array]:
    """The edges u < v, in chunks of two rows, where each class is a range of consecutive vertices."""
    firsts = [0, *np.cumsum(sizes).tolist()]
    for a, row in enumerate(matrix):
        members = range(firsts[a], firsts[a + 1])
        # Consecutive classes that have the same probability are drawn together, which matters when there are many.
        changes = a + np.flatnonzero(np.diff(row[a:], prepend=-1, append=-1))
        for b, end in pairwise(changes):
            if row[b] > 0:
                yield from _edges_between(members, range(firsts[b], firsts[end]), row[b], rng)


def _edges_between(rows: range, columns: range, p: float, rng: np.random.Generator) -> Iterator[Array]:
    """The edges u < v between two ranges of vertices, in chunks of two rows."""
    height = 1 + int(_CHUNK / max(1, p * len(columns)))
    for start in range(0, len(rows), height):
        u, v = bernoulli_pairs(rows[start : start + height], columns, p, rng)
        ascending = u < v
        yield np.array([u[ascending], v[ascending]])


def _checked_sizes(sizes: Any) -> Array:
    given = list(sizes) if np.iterable(sizes) and not isinstance(sizes, str) else []
    if not given:
        raise InputError(f"sizes must list the number of vertices in each class, such as [300, 400], not {sizes!r}")
    counts = [checks.whole("the size of a class", size, 1) for size in given]
    require_room(sum(counts), 0)
    return np.array(counts, np.int64)


def _checked_probabilities(probabilities: Any, m: int) -> Array:
    """The m-by-m matrix of probabilities."""
    wanted = f"probabilities must be a pair (inside, between), or a {m}-by-{m} matrix with a row for each class"
    try:
        given = np.array(probabilities, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{wanted}, and must hold only numbers") from None
    if given.shape not in ((2,), (m, m)):
        raise InputError(f"{wanted}, not of shape {given.shape}")
    in_range = (given >= 0) & (given <= 1)
    if not in_range.all():
        raise InputError(f"a probability must be from 0 to 1, not {given[~in_range][0]:g}")
    if given.ndim == 1:
        # Each entry takes a float and a boolean.
        memory.require(9.0 * m * m, f"a matrix of probabilities for {m:,} classes")
        return np.asarray(np.where(np.eye(m, dtype=np.bool_), given[0], given[1]))
    lopsided = np.argwhere(~np.isclose(given, given.T, atol=0))
    if len(lopsided):
        a, b = lopsided[0]
        raise InputError(
            f"probabilities must be symmetric, because edges have no direction, but entry [{a}, {b}] is "
            f"{given[a, b]:g} and entry [{b}, {a}] is {given[b, a]:g}"
        )
    return given
