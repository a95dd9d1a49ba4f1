"""What an algorithm may ask of a graph, however it is stored.

`AdjacencyBatch` is here too, because it is made of adjacencies and an adjacency makes it.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Bits, Vertices, read_only
from hiddenclique.core.errors import InputError
from hiddenclique.graph.batch import Batch
from hiddenclique.graph.sparse_kernel import is_ascending_within
from hiddenclique.native.bits import aligned_zeros, row_words, unpack

#: From this density up, a bit for each pair takes less room than 32 bits for each neighbour.
DENSE_FROM = 1 / 32
#: Up to this size a row of bits is one cache line, at any density.
ALWAYS_DENSE = 512
#: The largest neighbourhood that one thread handles alone, as one of a batch.
MOST_BATCHED = 16_384
#: A pass of less work than this, a third of a second, is not noticed beside a search.
_UNNOTICED_WORK = 3e8
#: Weights that are to be rounded must be smaller than this, so that the sum of their squares fits in float32.
_HUGE_WEIGHT = 1e15

# The costs of message passing on a neighbourhood, as measured.
#: The work that any neighbourhood takes, however small.
_NEIGHBOURHOOD_SET_UP = 8000
#: The entries of a bit matrix that are read in a nanosecond, when a part of it is copied.
_ENTRIES_COPIED_PER_NS = 45
#: The work for each vertex in one iteration, beside the product.
_ITERATION_WORK_PER_VERTEX = 4
#: The entries of a bit matrix that a product covers in a nanosecond.
_ENTRIES_MULTIPLIED_PER_NS = 300
#: The further work for a neighbourhood of any other storage, where Python runs each step.
_UNBATCHED_SET_UP = 1e6


def empty_bits(n: int) -> Bits:
    """An n-by-n bit matrix of zeros, if it fits."""
    memory.require(8.0 * n * row_words(n), f"a bit matrix of {n:,} vertices")
    return aligned_zeros(n, row_words(n))


class Adjacency(ABC):
    """Which pairs of the vertices 0 to n - 1 are edges. It never changes, and knows no labels and no weights."""

    #: Whether the bit matrix can be had with no work and no memory.
    bits_at_hand = False
    #: Whether the lists of neighbours can be had with no work and no memory.
    lists_at_hand = False
    #: A call that draws this graph again from its seed, if it is a generated one.
    remake: Callable[[], "Adjacency"] | None = None

    def __init__(self, n: int) -> None:
        self.n = n
        self._degrees: Array | None = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.n:,} vertices>"

    @cached_property
    def m(self) -> int:
        """The number of edges."""
        return int(self.degrees().sum()) // 2

    @property
    def density(self) -> float:
        """The share of the pairs that are edges."""
        return 2 * self.m / (self.n * (self.n - 1)) if self.n > 1 else 0.0

    @property
    def is_sparse(self) -> bool:
        """Whether it has so few edges for its size that lists of neighbours serve better than rows of bits."""
        return self.n > ALWAYS_DENSE and self.density < DENSE_FROM

    @property
    def degrees_at_hand(self) -> bool:
        """Whether the degrees are known, or cost no noticeable time."""
        return self._degrees is not None or self.pass_work < _UNNOTICED_WORK

    def degrees(self) -> Array:
        """Each vertex's number of neighbours, as a read-only array."""
        if self._degrees is None:
            self._degrees = self._count_degrees()
        return read_only(self._degrees)

    def degrees_of(self, vertices: Vertices) -> Array:
        """The degrees of some vertices. A storage that is costly to read counts only those."""
        return np.asarray(self.degrees()[self.checked(vertices)])

    def portable(self) -> Callable[[], "Adjacency"]:
        """A call that makes this graph's edges again, and is as small as can be when it is pickled."""
        return self._portable() if self.remake is None else self.remake

    def _portable(self) -> Callable[[], "Adjacency"]:
        return partial(copy.copy, self)

    def matvec(self, weights: Any) -> Array:
        """`A @ weights` to float32 accuracy, for a vector or for a matrix of column vectors."""
        weights = np.asarray(weights, np.float64)
        if weights.ndim not in (1, 2) or len(weights) != self.n:
            raise InputError(f"weights must have a row for each of {self.n} vertices, not shape {weights.shape}")
        if not np.isfinite(weights).all():
            raise InputError("weights must be finite, but hold NaN or infinity")
        if weights.ndim == 1:
            return self._matvec(weights)
        out = np.empty(weights.shape)
        for j, column in enumerate(weights.T):
            out[:, j] = self._matvec(column)
        return out

    def rounded_matvec(self, weights: Any) -> Array:
        """`A @ weights` in float32, for weights that are not negative and may be rounded coarsely for speed."""
        weights = np.asarray(weights, np.float32)
        in_range = weights.min(initial=0) >= 0 and weights.max(initial=0) < _HUGE_WEIGHT
        if weights.shape != (self.n,) or not in_range:
            raise InputError(f"weights must be {self.n} numbers that are neither negative nor huge")
        return self._rounded_matvec(weights)

    def _rounded_matvec(self, weights: Array) -> Array:
        return self._matvec(weights.astype(np.float64)).astype(np.float32)

    def checked(self, vertices: Any, distinct: bool = True) -> Vertices:
        """Vertex numbers as kernels need them. Kernels test no index, so every public method starts here."""
        given = np.asarray(vertices)
        if given.ndim != 1 or (len(given) and given.dtype.kind not in "iu"):
            raise InputError(f"vertices must be a flat list of whole numbers from 0 to {self.n - 1}")
        numbers = np.array(given, np.int64)
        if is_ascending_within(numbers, self.n):
            return numbers
        strays = given[(given < 0) | (given >= self.n)]
        if len(strays):
            raise InputError(f"out of range: vertex {strays[0]}, and the vertices are 0 to {self.n - 1}")
        if distinct and not is_ascending_within(np.sort(numbers), self.n):
            raise InputError("the vertices must be distinct")
        return numbers

    def neighbours(self, v: int) -> Vertices:
        """The neighbours of `v`, in ascending order."""
        return self._neighbours(int(self.checked([v])[0]))

    def count_in(self, vertices: Vertices) -> Array:
        """For every vertex, its number of neighbours among distinct `vertices`."""
        return self._count_in(self.checked(vertices))

    def subgraph(self, vertices: Vertices) -> "Adjacency":
        """The graph induced on distinct `vertices`; its vertex i is `vertices[i]`."""
        return self._subgraph(self.checked(vertices))

    def neighbourhoods(self, sets: Array, among: Array) -> Batch:
        """For each row of `sets`, padded with -1, the graph on its common neighbours where the mask `among` holds."""
        sets = np.array(sets, ndmin=2)
        among = np.asarray(among, np.bool_)
        self.checked(sets[sets != -1], distinct=False)
        if sets.ndim != 2 or not len(sets) or among.shape != (self.n,):
            raise InputError(f"neighbourhoods takes some rows of vertices, and a mask of {self.n}")
        return self._neighbourhoods(sets.astype(np.int64), among)

    def _neighbourhoods(self, sets: Array, among: Array) -> Batch:
        members = []
        for row in sets:
            vertices = row[row >= 0]
            is_common = self.count_in(vertices) == len(vertices)
            members.append(np.flatnonzero(among & is_common))
        return AdjacencyBatch([self._subgraph(vertices) for vertices in members], members)

    def neighbourhood_work(self, size: float, parent: float, products: int) -> float:
        """The work of copying `size` vertices out of `parent` many, and of message passing with so many products."""
        copying_a_row = parent / _ENTRIES_COPIED_PER_NS
        iterating_a_row = _ITERATION_WORK_PER_VERTEX + size / _ENTRIES_MULTIPLIED_PER_NS
        work = _NEIGHBOURHOOD_SET_UP + size * (copying_a_row + products * iterating_a_row)
        if self.bits_at_hand:
            return work
        return work + _UNBATCHED_SET_UP + products * size * self.pass_work / self.n

    def to_numpy(self) -> Array:
        """The adjacency matrix, n by n and boolean."""
        # Each entry takes a byte, and a bit in the matrix that is unpacked.
        memory.require((1 + 1 / 8) * self.n**2, f"a boolean matrix of {self.n:,} vertices")
        return unpack(self.to_bits(), self.n)

    def edges_in(self, vertices: Vertices) -> int:
        """The number of edges among distinct `vertices`."""
        return self._edges_in(self.checked(vertices))

    def _edges_in(self, vertices: Vertices) -> int:
        return int(self._count_in(vertices)[vertices].sum()) // 2

    def missing_edge(self, vertices: Vertices) -> list[int]:
        """Two of the distinct `vertices` that are not adjacent; none if they are a clique."""
        vertices = self.checked(vertices)
        inner_degrees = self._count_in(vertices)[vertices]
        lacking = vertices[inner_degrees < len(vertices) - 1]
        if not len(lacking):
            return []
        v = int(lacking[0])
        strangers = np.setdiff1d(vertices, np.append(self.neighbours(v), v))
        return [v, int(strangers[0])]

    @property
    @abstractmethod
    def pass_work(self) -> float:
        """The work of one pass over the graph, in nanoseconds of an ordinary core."""

    @abstractmethod
    def _count_degrees(self) -> Array: ...

    @abstractmethod
    def _matvec(self, weights: Array) -> Array: ...

    @abstractmethod
    def _neighbours(self, v: int) -> Vertices: ...

    @abstractmethod
    def _count_in(self, vertices: Vertices) -> Array: ...

    @abstractmethod
    def _subgraph(self, vertices: Vertices) -> "Adjacency": ...

    @abstractmethod
    def edges(self) -> Iterator[tuple[Array, Array]]:
        """The edges u < v in ascending order, in chunks of two arrays."""

    @abstractmethod
    def peel(self) -> tuple[Vertices, Array]:
        """The order in which deleting a vertex of least degree takes the vertices, and their degrees then."""

    @abstractmethod
    def to_bits(self) -> Bits:
        """The adjacency matrix as bits, if it fits in memory. The caller must not change it."""


class AdjacencyBatch(Batch):
    """A batch of graphs of any storage, which multiplies by one after another."""

    def __init__(self, graphs: Sequence[Adjacency], members: Sequence[Vertices] = ()) -> None:
        super().__init__(np.array([graph.n for graph in graphs]))
        self._graphs = graphs
        for start, vertices in zip(self.starts, members, strict=False):
            self.members[start : start + len(vertices)] = vertices

    def add_products(self, weights: Array, out: Array) -> None:
        for graph, start in zip(self._graphs, self.starts, strict=True):
            span = slice(start, start + graph.n)
            out[span] += graph.rounded_matvec(weights[span])

    def narrowed(self, graphs: Array, places: Array) -> Batch:
        if len(self._graphs) == 1:
            everyone = np.ones(self.sizes[0], np.bool_)
            batch = self._graphs[0].neighbourhoods(places[:, None], everyone)
            batch.members = self.members[batch.members]
            return batch
        parts = []
        members = []
        for g, place in zip(graphs, places, strict=True):
            neighbours = self._graphs[g].neighbours(place)
            parts.append(self._graphs[g].subgraph(neighbours))
            members.append(self.members[self.starts[g] + neighbours])
        return AdjacencyBatch(parts, members)

    def _copy_parts(self, places: Array, counts: Array, out: Array) -> None:
        for g, graph in enumerate(self._graphs):
            bits = graph.subgraph(places[g, : counts[g]]).to_bits()
            out[g, : bits.size] = bits.ravel()


def all_edges(graph: Adjacency) -> tuple[Array, Array]:
    """The edges u < v as two arrays."""
    tails = [np.empty(0, np.int32)]
    heads = [np.empty(0, np.int32)]
    for more_tails, more_heads in graph.edges():
        tails.append(more_tails)
        heads.append(more_heads)
    return np.concatenate(tails), np.concatenate(heads)
