"""What an algorithm may ask of a graph, however it is stored."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.graph.batch import Batch, GraphBatch
from hiddenclique.graph.sparse_kernel import is_ascending_within
from hiddenclique.native.bits import aligned_zeros, row_words, unpack

#: From this density up, a bit for each pair takes less room than 32 bits for each neighbour.
DENSE_FROM = 1 / 32
#: Up to this size a row of bits is one cache line, at any density.
ALWAYS_DENSE = 512
#: The largest neighbourhood that one thread handles alone, as one of a batch.
MOST_BATCHED = 16_384


def empty_bits(n: int) -> Bits:
    """An n-by-n bit matrix of zeros, if it fits."""
    memory.require(8.0 * n * row_words(n), f"a bit matrix of {n:,} vertices")
    return aligned_zeros(n, row_words(n))


class Adjacency(ABC):
    """Which pairs of the vertices 0 to n - 1 are edges. It never changes, and knows no labels and no weights."""

    #: Whether the bit matrix, and whether the lists of neighbours, can be had with no work and no memory.
    bits_at_hand = lists_at_hand = False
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
        return self._degrees is not None or self.pass_work < 3e8

    def degrees(self) -> Array:
        """Each vertex's number of neighbours, as a read-only array."""
        if self._degrees is None:
            degrees = self._count_degrees()
            degrees.flags.writeable = False
            self._degrees = degrees
        return self._degrees

    def degrees_of(self, vertices: Vertices) -> Array:
        """The degrees of some vertices. A storage that is costly to read counts only those."""
        return np.asarray(self.degrees()[self.checked(vertices)])

    def portable(self) -> Callable[[], "Adjacency"]:
        """A call that makes this graph's edges again, and is as small as can be when it is pickled."""
        return self.remake or self._portable()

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
        # The squares of the weights must fit in float32 too.
        if weights.shape != (self.n,) or not 0 <= weights.min(initial=0) <= weights.max(initial=0) < 1e15:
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
        if not is_ascending_within(numbers, self.n):
            if len(strays := given[(given < 0) | (given >= self.n)]):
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
        sets, among = np.array(sets, ndmin=2), np.asarray(among, np.bool_)
        self.checked(sets[sets != -1], distinct=False)
        if sets.ndim != 2 or not len(sets) or among.shape != (self.n,):
            raise InputError(f"neighbourhoods takes some rows of vertices, and a mask of {self.n}")
        return self._neighbourhoods(sets.astype(np.int64), among)

    def _neighbourhoods(self, sets: Array, among: Array) -> Batch:
        members = [np.flatnonzero(among & (self.count_in(own[own >= 0]) == (own >= 0).sum())) for own in sets]
        return GraphBatch([self._subgraph(own) for own in members], members)

    def neighbourhood_work(self, size: float, parent: float, products: int) -> float:
        """The work of copying `size` vertices out of `parent` many, and of message passing with so many products."""
        # As measured on a bit matrix: the copy, and for each product its vertices and its pairs.
        work = 8000 + size * (parent / 45 + products * (4 + size / 300))
        return work if self.bits_at_hand else work + 1e6 + products * size * self.pass_work / self.n

    def to_numpy(self) -> Array:
        """The adjacency matrix, n by n and boolean."""
        memory.require(1.125 * self.n**2, f"a boolean matrix of {self.n:,} vertices")
        return unpack(self.to_bits(), self.n)

    def edges_in(self, vertices: Vertices) -> int:
        """The number of edges among distinct `vertices`."""
        return self._edges_in(self.checked(vertices))

    def _edges_in(self, vertices: Vertices) -> int:
        return int(self._count_in(vertices)[vertices].sum()) // 2

    def missing_edge(self, vertices: Vertices) -> list[int]:
        """Two of the distinct `vertices` that are not adjacent; none if they are a clique."""
        vertices = self.checked(vertices)
        for v in vertices[self._count_in(vertices)[vertices] < len(vertices) - 1][:1]:
            return [int(v), int(np.setdiff1d(vertices, np.append(self.neighbours(v), v))[0])]
        return []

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


def all_edges(graph: Adjacency) -> tuple[Array, Array]:
    """The edges u < v as two arrays."""
    chunks = [(np.empty(0, np.int32), np.empty(0, np.int32)), *graph.edges()]
    return np.concatenate([tails for tails, _ in chunks]), np.concatenate([heads for _, heads in chunks])
