"""Listing and counting cliques, in rounds over the lanes of `exact.lanes`. The search is in `enumeration_kernel`."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.native.bits import row_words
from hiddenclique.native.pool import spread
from hiddenclique.solver.cores import Cores
from hiddenclique.solver.exact import lanes as dealing
from hiddenclique.solver.listing import enumeration_kernel as listing
from hiddenclique.solver.listing.enumeration_kernel import COUNTED, MAXIMAL, SIZED, Request

#: Each lane's output is counted as this many times its size, which keeps the lanes of a long listing small.
_OUTPUT_WEIGHT = 16
#: After this many draws in a row that bring nothing new, few cliques are left, and they are listed instead.
_STALE_DRAWS = 200
#: The most cliques that are drawn and remembered. The rest are listed, so that the memory stays bounded.
_MOST_DRAWS = 1 << 18


def _outputs(graph: Adjacency, kind: int, least: int, most: int, with_vertices: bool) -> Iterator[tuple[Array, Array]]:
    """What each lane wrote in each round, which holds until the next is asked for."""
    if least > graph.n:
        return
    # A clique of interest, and any vertex that could join it, lies in the core of this number.
    cores = Cores(graph)
    if least > cores.degeneracy + 1:
        return
    ordered = dealing.ordered(graph, cores.order[cores.first_with(least - 1) :])
    lists = as_sparse(graph) if graph.lists_at_hand else None
    rows = (lists.offsets, lists.targets) if lists else (ordered.offsets, ordered.later)
    request = Request(kind, least, min(most, graph.n), with_vertices, *rows)
    capacity, outsiders = cores.degeneracy, int(graph.degrees().max()) * (kind == MAXIMAL)
    size = 8 * row_words(capacity) * (4 * capacity + 2 * least) + outsiders * (16 + capacity // 8) + 4 * len(rows[0])
    memory.require(size, "listing its cliques")

    lanes, turn, spent = [listing.new_lister(ordered, capacity, outsiders, least)], dealing.FIRST_TURN, 0
    dealing.assign(lanes[0], range(len(ordered.order) - 1, -1, -1))
    work: dict[int, int] = {}

    def take_turn(i: int) -> None:
        work[i] = listing.search(ordered, request, busy[i], turn)

    while any(map(dealing.has_work, lanes)):
        count = dealing.lanes_wanted(len(lanes), spent, size + 8 * _OUTPUT_WEIGHT * listing.ROOM)
        count = min(count, len(ordered.order))
        lanes += [listing.new_lister(ordered, capacity, outsiders, least) for _ in range(count - len(lanes))]
        dealing.share_tasks(
            [lane for lane in lanes if dealing.has_work(lane)], [lane for lane in lanes if not dealing.has_work(lane)]
        )
        busy = list(filter(dealing.has_work, lanes))
        spread(take_turn, len(busy), len(busy) * turn)
        spent, turn = spent + sum(work[i] for i in range(len(busy))), min(2 * turn, dealing.LONGEST_TURN)
        yield from (lane.output() for lane in busy)


def maximal_batches(graph: Adjacency, least: int) -> Iterator[tuple[Array, Array]]:
    """The maximal cliques of at least so many vertices, in batches: their sizes, and their vertices in one array."""
    return _outputs(graph, MAXIMAL, least, graph.n + 1, with_vertices=True)


def sized_batches(graph: Adjacency, k: int) -> Iterator[tuple[Array, Array]]:
    """The same for the cliques of k vertices, for k ≥ 1."""
    return _outputs(graph, SIZED, k, k, with_vertices=True)


def cliques_of_size(graph: Adjacency, k: int) -> Iterator[Vertices]:
    """Each clique of k vertices once."""
    for _, vertices in sized_batches(graph, k):
        yield from vertices.astype(np.int64).reshape(-1, k)


def count_maximal(graph: Adjacency, least: int) -> Counter[int]:
    """How many maximal cliques there are of each size from `least` up."""
    counts = Counter[int]()
    for sizes, _ in _outputs(graph, MAXIMAL, least, graph.n + 1, with_vertices=False):
        counts.update(dict(enumerate(np.bincount(sizes).tolist())))
    return +counts


def count_all(graph: Adjacency, most: int) -> Counter[int]:
    """How many cliques there are of each size up to `most`."""
    leaves, counts = Counter[tuple[int, int]](), Counter[int]()
    for held, pivots in _outputs(graph, COUNTED, 1, most, with_vertices=False):
        width = int(pivots.max(initial=0)) + 1
        tally = np.bincount(held * np.int64(width) + pivots)
        leaves.update({divmod(key, width): int(tally[key]) for key in np.flatnonzero(tally).tolist()})
    for (h, p), count in leaves.items():
        current().check()
        for size in range(h, min(h + p, most) + 1):
            counts[size] += count
            count = count * (h + p - size) // (size - h + 1)
    return counts


def cliques_in_random_order(graph: Adjacency, size: int, rng: np.random.Generator) -> Iterator[Vertices]:
    """Each clique of `size` vertices once, drawn a vertex at a time from the common neighbours."""
    seen: set[tuple[int, ...]] = set()
    stale = 0
    while stale < _STALE_DRAWS and len(seen) < _MOST_DRAWS:
        current().check()
        drawn, common = list[int](), np.arange(graph.n)
        while len(drawn) < size and len(common):
            drawn.append(int(common[rng.integers(len(common))]))
            common = np.intersect1d(common, graph.neighbours(drawn[-1]), assume_unique=True)
        clique = tuple(sorted(drawn))
        stale += 1
        if len(clique) == size and clique not in seen:
            seen.add(clique)
            stale = 0
            yield np.array(clique)
    yield from (clique for clique in cliques_of_size(graph, size) if tuple(clique.tolist()) not in seen)
