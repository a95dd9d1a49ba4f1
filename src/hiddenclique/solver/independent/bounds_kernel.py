"""Bounds on an independent set: from above by a matching and by cliques, and from below by a greedy set.

Computes: a largest matching between a left and a right copy of the vertices, by Pothen and Fan's depth-first phases.
It solves the linear relaxation of the problem. When it is complete, the vertices that its last phase reached only on
the left are in some largest independent set (Nemhauser and Trotter), and of the rest at most half are.

It also computes a greedy cover by cliques, each of which holds at most one member of the set, and a greedy set.

Needs: for the matching a `ShrinkingGraph`, and for the cover sparse rows in ascending order.

Why fast: a phase visits each vertex once, and looks for a free neighbour before it goes deeper.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.scalars import Status, new_status, pointers
from hiddenclique.solver.independent.shrinking_kernel import ShrinkingGraph, row_of


class Matching(NamedTuple):
    """A matching, and the state of the search for a larger one."""

    #: The `phase` from 1, its next `root`, the `depth` of the search or -1, and the pairs that it has `gained`.
    status: Status
    #: The partner of each left and of each right copy, or -1.
    of_left: Array
    of_right: Array
    #: The last phase that reached each right copy.
    reached: Array
    #: For each depth: a left copy, and how many entries of its row have been tried.
    path: Array
    tried: Array


def new_matching(n: int) -> Matching:
    """An empty matching of n vertices. Each array has a spare last entry, which the partner -1 stands for."""
    status = new_status(phase=0, root=0, depth=-1, gained=0)
    of_left, of_right, reached, path, tried = np.full((5, n + 1), -1, np.int32)
    return Matching(status, of_left, of_right, reached, path, tried)


@inline
def _free_neighbour(graph: ShrinkingGraph, matching: Matching, v: int) -> tuple[int, int]:
    """A neighbour of v whose right copy has no partner, or -1; and the number of entries that were read."""
    row = row_of(graph, v)
    for i in range(graph.lengths[v]):
        if matching.of_right[row[i]] < 0 and graph.weights[row[i]]:
            return row[i], i + 1
    return -1, graph.lengths[v]


@inline
def _flip_path(matching: Matching, depth: int, free: int) -> None:
    """Match the last left copy of the path with a free right one, and each other with the next one's old partner."""
    for level in range(depth, -1, -1):
        v = matching.path[level]
        old_partner = matching.of_left[v]
        matching.of_right[free] = v
        matching.of_left[v] = free
        free = old_partner


@kernel
def augment(graph: ShrinkingGraph, matching: Matching, budget: int) -> bool:
    """Go on with a phase for about `budget` entries of rows. Returns whether it is over."""
    graph = pointers(graph)
    matching = pointers(matching)
    status = matching.status
    path = matching.path
    tried = matching.tried
    depth = status.depth
    while budget > 0 and (depth >= 0 or status.root < graph.n):
        budget -= 1
        if depth < 0:
            if graph.weights[status.root] and matching.of_left[status.root] < 0:
                depth = 0
                path[0] = status.root
                tried[0] = 0
            status.root += 1
            continue

        v = path[depth]
        if tried[depth] == 0:
            free, entries = _free_neighbour(graph, matching, v)
            budget -= entries
            if free >= 0:
                matching.reached[free] = status.phase
                _flip_path(matching, depth, free)
                status.gained += 1
                depth = -1
                continue
        length = graph.lengths[v]
        if tried[depth] == length:
            depth -= 1
            continue

        # Phases read the rows in alternate directions, so that they do not lose their way in the same places.
        entry = tried[depth] if status.phase & 1 else length - 1 - tried[depth]
        tried[depth] += 1
        right = row_of(graph, v)[entry]
        if matching.reached[right] != status.phase and matching.of_right[right] >= 0:
            matching.reached[right] = status.phase
            depth += 1
            path[depth] = matching.of_right[right]
            tried[depth] = 0
    status.depth = depth
    return bool(depth < 0 and status.root == graph.n)


@inline
def _adjacent(offsets: Array, neighbours: Array, u: int, v: int) -> bool:
    """Whether v is in the row of u, which must not be empty, by bisection."""
    low, high = offsets[u], offsets[u + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        if neighbours[middle] <= v:
            low = middle
        else:
            high = middle
    return bool(neighbours[low] == v)


@inline
def _of_lowest_degree(offsets: Array, vertices: Vertices) -> int:
    lowest = vertices[0]
    for x in vertices[1:]:
        if offsets[x + 1] - offsets[x] < offsets[lowest + 1] - offsets[lowest]:
            lowest = x
    return int(lowest)


@kernel
def cover(offsets: Array, neighbours: Array, order: Vertices, rest: Array, paid: Array, candidates: Array) -> None:
    """Give each vertex of `order` a clique that weighs what is left of it in `rest`, and note that weight in `paid`.

    The clique takes as much off its other members. Neighbours of low degree are preferred, as they are hard to cover.
    `candidates` is scratch.
    """
    for v in order:
        paid[v] = rest[v]
        if not rest[v]:
            continue
        rest[v] = 0
        # Both loops write every candidate and count only those that stay, which spares an unpredictable branch.
        count = 0
        for i in range(offsets[v], offsets[v + 1]):
            candidates[count] = neighbours[i]
            count += rest[neighbours[i]] > 0
        while count:
            member = _of_lowest_degree(offsets, candidates[:count])
            rest[member] = max(0, rest[member] - paid[v])
            kept = 0
            for x in candidates[:count]:
                candidates[kept] = x
                kept += _adjacent(offsets, neighbours, member, x)
            count = kept


@kernel
def fill(offsets: Array, neighbours: Array, order: Vertices, chosen: Array) -> None:
    """Go through `order`, and choose each vertex that has no chosen neighbour."""
    for v in order:
        i = offsets[v]
        while i < offsets[v + 1] and not chosen[neighbours[i]]:
            i += 1
        chosen[v] = i == offsets[v + 1]
