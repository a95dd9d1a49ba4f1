"""Listing and counting cliques, in rounds over the lanes of `exact/lanes.py`. The search is `enumeration_kernel.py`."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import check
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.sparse import as_sparse
from hiddenclique.native.bits import row_words
from hiddenclique.native.pool import spread
from hiddenclique.solver.cores import Cores
from hiddenclique.solver.exact import lanes
from hiddenclique.solver.exact.tasks_kernel import OrderedGraph
from hiddenclique.solver.listing import enumeration_kernel
from hiddenclique.solver.listing.enumeration_kernel import COUNTED, MAXIMAL, ROOM, SIZED, Lister, ListingRequest

#: The sizes of some cliques, and their vertices one after another. They hold only until the next batch is asked for.
CliqueBatch: TypeAlias = tuple[Array, Array]

#: A lister's output is two arrays of int32.
_OUTPUT_BYTES = 8 * ROOM
#: Each lister's output is counted as this many times its size, which keeps the listers of a long listing few.
_OUTPUT_WEIGHT = 16
#: After this many draws in a row that bring nothing new, few cliques are left, and they are listed instead.
_STALE_DRAWS = 200
#: The most cliques that are drawn and remembered. The rest are listed, so that the memory stays bounded.
_MOST_DRAWS = 1 << 18


@dataclass
class Floor:
    """The least size, or weight, of the cliques of interest. It may be raised between two batches."""

    least: int


def _batches(
    graph: Adjacency, kind: int, floor: Floor, most: int, with_vertices: bool, weights: Array | None = None
) -> Iterator[CliqueBatch]:
    """All that the search of this kind writes, for the cliques from the floor up to `most` vertices."""
    fewest = max(1, floor.least) if weights is None else 1
    if fewest > graph.n:
        return
    cores = Cores(graph)
    if fewest > cores.degeneracy + 1:
        return
    # A clique of interest, and any vertex that could join it, lies in the core of this number.
    ordered = lanes.ordered(graph, cores.order[cores.first_with(fewest - 1) :])
    if graph.lists_at_hand:
        lists = as_sparse(graph)
        offsets, neighbours = lists.offsets, lists.targets
    else:
        offsets, neighbours = np.empty(0, np.int64), np.empty(0, np.int32)
    request = ListingRequest(kind, floor.least, min(most, graph.n), with_vertices, offsets, neighbours)

    capacity = cores.degeneracy
    outsiders = int(graph.degrees().max()) if kind == MAXIMAL else 0
    lister_bytes = _lister_bytes(request, capacity, outsiders)
    memory.require(lister_bytes, "listing its cliques")
    new_lister = partial(enumeration_kernel.new_lister, ordered, capacity, outsiders)
    by_place = None if weights is None else weights[ordered.order]

    def take_turn(lister: Lister, least: int, turn: int) -> int:
        return enumeration_kernel.search(ordered, request._replace(least=least), by_place, lister, turn)

    yield from _rounds(ordered, floor, take_turn, new_lister, lister_bytes + _OUTPUT_WEIGHT * _OUTPUT_BYTES)


def _lister_bytes(request: ListingRequest, capacity: int, outsiders: int) -> int:
    """The memory of a lister for tasks of so many members and outsiders, without its output."""
    # Each member has a row in the matrix, three in the nodes and two in the palette.
    rows = 6 * capacity
    # An outsider has a bit for each member, up to a word of padding, and its start.
    outsider_bytes = capacity // 8 + 16
    mark_bytes = 4 * len(request.offsets)
    return 8 * row_words(capacity) * rows + outsiders * outsider_bytes + mark_bytes


def _rounds(
    graph: OrderedGraph,
    floor: Floor,
    take_turn: Callable[[Lister, int, int], int],
    new_lister: Callable[[], Lister],
    lister_bytes: int,
) -> Iterator[CliqueBatch]:
    """Deal the tasks to a growing number of listers, and pass on what each wrote in each round."""
    listers = [new_lister()]
    lanes.assign(listers[0], lanes.all_tasks(graph.order))
    turn = lanes.FIRST_TURN
    spent = 0
    while any(lanes.has_work(lister) for lister in listers):
        wanted = lanes.lanes_wanted(len(listers), spent, lister_bytes)
        while len(listers) < min(wanted, len(graph.order)):
            listers.append(new_lister())
        lanes.share_tasks(*lanes.busy_and_idle(listers))
        busy = [lister for lister in listers if lanes.has_work(lister)]
        spent += _take_turns(take_turn, busy, floor.least, turn)
        turn = lanes.next_turn(turn)
        for lister in busy:
            yield lister.output()


def _take_turns(take_turn: Callable[[Lister, int, int], int], listers: list[Lister], least: int, turn: int) -> int:
    """Give each lister a turn of so much work, and return the work done."""
    work = [0] * len(listers)

    def run(number: int) -> None:
        work[number] = take_turn(listers[number], least, turn)

    spread(run, len(listers), len(listers) * turn)
    return sum(work)


def maximal_batches(graph: Adjacency, floor: Floor, weights: Array | None = None) -> Iterator[CliqueBatch]:
    """The maximal cliques whose size, or weight, reaches the floor."""
    return _batches(graph, MAXIMAL, floor, graph.n, with_vertices=True, weights=weights)


def sized_batches(graph: Adjacency, k: int) -> Iterator[CliqueBatch]:
    """The cliques of k vertices, for k ≥ 1."""
    return _batches(graph, SIZED, Floor(k), k, with_vertices=True)


def cliques_of_size(graph: Adjacency, k: int) -> Iterator[Vertices]:
    """Each clique of k vertices once."""
    for _, vertices in sized_batches(graph, k):
        yield from vertices.astype(np.int64).reshape(-1, k)


def count_maximal(graph: Adjacency, least: int) -> int:
    """How many maximal cliques have at least so many vertices."""
    return sum(len(sizes) for sizes, _ in _batches(graph, MAXIMAL, Floor(least), graph.n, with_vertices=False))


def _count_leaves(graph: Adjacency, most: int) -> Counter[tuple[int, int]]:
    """How many leaves of Pivoter's search have each number of held vertices and of pivots."""
    leaves = Counter[tuple[int, int]]()
    for held, pivots in _batches(graph, COUNTED, Floor(1), most, with_vertices=False):
        # The leaves are tallied in a flat table, with a row for each number of held vertices.
        width = int(pivots.max(initial=0)) + 1
        tally = np.bincount(held * np.int64(width) + pivots)
        for cell in np.flatnonzero(tally).tolist():
            leaves[divmod(cell, width)] += int(tally[cell])
    return leaves


def count_all(graph: Adjacency, most: int) -> Counter[int]:
    """How many cliques there are of each size up to `most`."""
    counts = Counter[int]()
    for (held, pivots), leaves in _count_leaves(graph, most).items():
        check()
        # Each leaf stands for C(pivots, chosen) cliques, and each such number comes from the one before.
        cliques = leaves
        for chosen in range(min(pivots, most - held) + 1):
            counts[held + chosen] += cliques
            cliques = cliques * (pivots - chosen) // (chosen + 1)
    return counts


def _draw_clique(graph: Adjacency, size: int, rng: np.random.Generator) -> tuple[int, ...]:
    """A clique that is drawn a vertex at a time from the common neighbours, until it has `size` or is maximal."""
    drawn: list[int] = []
    common = np.arange(graph.n)
    while len(drawn) < size and len(common):
        v = int(common[rng.integers(len(common))])
        drawn.append(v)
        common = np.intersect1d(common, graph.neighbours(v), assume_unique=True)
    return tuple(sorted(drawn))


def cliques_in_random_order(graph: Adjacency, size: int, rng: np.random.Generator) -> Iterator[Vertices]:
    """Each clique of `size` vertices once: first those that random draws find, and then the others."""
    seen: set[tuple[int, ...]] = set()
    stale_draws = 0
    while stale_draws < _STALE_DRAWS and len(seen) < _MOST_DRAWS:
        check()
        drawn = _draw_clique(graph, size, rng)
        if len(drawn) < size or drawn in seen:
            stale_draws += 1
            continue
        stale_draws = 0
        seen.add(drawn)
        yield np.array(drawn)
    for clique in cliques_of_size(graph, size):
        if tuple(clique.tolist()) not in seen:
            yield clique
