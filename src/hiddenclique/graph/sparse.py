"""A graph stored as compressed sparse rows, and the choice between that and a bit matrix."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.core.errors import TooLargeError
from hiddenclique.graph import peeling_kernel, sparse_kernel
from hiddenclique.graph.adjacency import ALWAYS_DENSE, DENSE_FROM, Adjacency, empty_bits
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.native.bits import list_rows, set_edges
from hiddenclique.native.keys import distinct, edge_keys, pack, second_of
from hiddenclique.native.pool import spread_range

#: Neighbours are stored as int32.
MOST_VERTICES = 2**31 - 1
#: The work of visiting a neighbour in a loop that misses the cache.
_VISITING_WORK = 40
#: The neighbours that are visited between two looks at the clock.
_VISITED_AT_ONCE = SLICE_WORK // _VISITING_WORK
#: The work for each edge and for each vertex in a pass, which reads the rows in order.
_PASSING_WORK = 3.0
#: The memory that building and searching a graph take for each vertex.
_BYTES_PER_VERTEX = 96.0
#: The same for each edge.
_BYTES_PER_EDGE = 26


def slices(degrees: Array) -> Iterator[slice]:
    """Cut a list of vertices with these degrees into slices of about equal work, and look at the clock before each."""
    visits = np.cumsum(degrees + 1)
    marks = np.arange(_VISITED_AT_ONCE, visits.max(initial=0), _VISITED_AT_ONCE)
    cuts = np.searchsorted(visits, marks).tolist()
    for start, stop in pairwise([0, *cuts, len(degrees)]):
        check()
        yield slice(start, stop)


def require_room(n: int, m: float, *, copies: int = 1, noun: str = "edges") -> None:
    """Refuse a sparse graph that could not be built and searched.

    `copies` is for a builder that holds the `m` edges several times over. `noun` is for a caller that knows only
    how many entries it was given, among which an edge may appear twice.
    """
    if n > MOST_VERTICES:
        raise TooLargeError(f"too large: {n:,} vertices, and the limit is {MOST_VERTICES:,}")
    what = f"a graph of {n:,} vertices"
    if m:
        what += f" and {m:,.0f} {noun}"
    memory.require(_BYTES_PER_VERTEX * n + _BYTES_PER_EDGE * copies * m, what)


def from_edges(n: int, tails: Array, heads: Array) -> Adjacency:
    """The graph with these edges, in the storage that suits its density. Loops and repeats are dropped."""
    if n <= ALWAYS_DENSE or len(tails) >= DENSE_FROM * n * (n - 1) / 2:
        bits = empty_bits(n)
        set_edges(bits, np.array(tails, np.int32), np.array(heads, np.int32))
        dense = DenseAdjacency(bits)
        # Without its repeats the graph may be sparse after all.
        if not dense.is_sparse:
            return dense
    require_room(n, len(tails), noun="listed pairs")
    keys = edge_keys(tails, heads)
    if (tails == heads).any():
        keys = keys[tails != heads]
    return from_keys(n, distinct(keys))


def as_sparse(graph: Adjacency) -> "SparseAdjacency":
    """A graph as sparse rows, however dense it is."""
    if isinstance(graph, SparseAdjacency):
        return graph
    require_room(graph.n, graph.m)
    offsets = np.append(0, np.cumsum(graph.degrees()))
    targets = np.empty(2 * graph.m, np.int32)
    assert isinstance(graph, BitRowAdjacency)
    for rows, bits in graph.strips():
        list_rows(bits, targets[offsets[rows.start] :])
    return SparseAdjacency(offsets, targets)


def from_keys(n: int, keys: Array) -> "SparseAdjacency":
    """The graph of some `edge_keys`, which are ascending, distinct and no loops."""
    offsets = np.zeros(n + 2, np.int64)
    neighbours = np.empty(2 * len(keys), np.int32)
    sparse_kernel.fill_rows(keys, offsets, neighbours)
    return SparseAdjacency(offsets[:-1], neighbours)


def _writable_graph(offsets: Array, targets: Array) -> "SparseAdjacency":
    """The graph of unpickled rows. Those may be read-only, for which every kernel would be compiled again."""
    return SparseAdjacency(np.array(offsets), np.array(targets))


class SparseAdjacency(Adjacency):
    """A graph in which the neighbours of v are `targets[offsets[v] : offsets[v + 1]]`, in ascending order."""

    lists_at_hand = True

    def __init__(self, offsets: Array, targets: Array) -> None:
        super().__init__(len(offsets) - 1)
        self.offsets = offsets
        self.targets = targets

    @property
    def degrees_at_hand(self) -> bool:
        return True

    @property
    def pass_work(self) -> float:
        return _PASSING_WORK * (self.m + self.n)

    def _count_degrees(self) -> Array:
        return np.diff(self.offsets)

    def _portable(self) -> Callable[[], Adjacency]:
        return partial(_writable_graph, self.offsets, self.targets)

    def _matvec(self, weights: Array) -> Array:
        # A copy is contiguous and writable, so one compiled kernel serves any weights.
        weights = np.array(weights)
        out = np.empty(self.n)

        def multiply(start: int, stop: int) -> None:
            sparse_kernel.product(self.offsets, self.targets, start, stop, weights, out)

        spread_range(multiply, self.n, self.pass_work)
        return out

    def _neighbours(self, v: int) -> Vertices:
        return self.targets[self.offsets[v] : self.offsets[v + 1]].astype(np.int64)

    def _count_in(self, vertices: Vertices) -> Array:
        out = np.zeros(self.n, np.int64)
        sparse_kernel.count_in(self.offsets, self.targets, vertices, out)
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        place = np.zeros(self.n, np.int32)
        place[vertices] = np.arange(1, len(vertices) + 1)
        ends = np.empty((2, self.degrees()[vertices].sum() // 2), np.int32)
        count = sparse_kernel.inner_edges(self.offsets, self.targets, vertices, place, ends)
        return from_edges(len(vertices), ends[0, :count], ends[1, :count])

    def edges(self) -> Iterator[tuple[Array, Array]]:
        for rows in slices(self.degrees()):
            tails = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), self.degrees()[rows])
            heads = self.targets[self.offsets[rows.start] : self.offsets[rows.stop]]
            forward = tails < heads
            yield tails[forward], heads[forward]

    def peel(self) -> tuple[Vertices, Array]:
        degrees = self.degrees()
        # Sorting keys is quicker than a stable argsort of the degrees, and gives the same order.
        order = second_of(np.sort(pack(degrees, np.arange(self.n))))
        state = np.empty((self.n, 2), np.int32)
        state[:, peeling_kernel.DEGREE] = degrees
        state[order, peeling_kernel.PLACE] = np.arange(self.n)
        sizes = np.bincount(degrees)
        firsts = np.cumsum(sizes) - sizes
        for steps in slices(degrees[order]):
            peeling_kernel.peel_csr(self.offsets, self.targets, state, firsts, steps.start, steps.stop, order)
        return order, state[order, peeling_kernel.DEGREE].astype(np.int64)

    def to_bits(self) -> Bits:
        bits = empty_bits(self.n)
        for tails, heads in self.edges():
            set_edges(bits, tails, heads)
        return bits
