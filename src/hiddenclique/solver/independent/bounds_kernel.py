"""Two bounds on an independent set: by a matching, and by cliques that cover the graph.

Computes: a largest matching between a left and a right copy of the vertices, by Pothen and Fan's depth-first phases.
It solves the linear relaxation of the problem. When it is complete, the vertices that its last phase reached only on
the left are in some largest independent set (Nemhauser and Trotter), and of the rest at most half are.

It also computes a greedy cover by cliques, each of which holds at most one member of the set.

Needs: for the matching a `Shrinking` graph, and for the cover sparse rows in ascending order.

Why fast: a phase visits each vertex once, and looks for a free neighbour before it goes deeper.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.scalars import Status, at, pointers
from hiddenclique.solver.independent.reduction_kernel import Shrinking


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


@kernel
def augment(graph: Shrinking, matching: Matching, budget: int) -> bool:
    """Go on with a phase for about `budget` entries of rows. Returns whether it is over."""
    g, m = pointers(graph), pointers(matching)
    status, depth = m.status, m.status.depth
    while budget > 0 and (depth >= 0 or status.root < g.n):
        budget -= 1
        if depth < 0:
            if g.weights[status.root] and m.of_left[status.root] < 0:
                depth, m.path[0], m.tried[0] = 0, status.root, 0
            status.root += 1
            continue
        row, length, free = at(g.arena, g.starts[m.path[depth]]), g.lengths[m.path[depth]], -1
        for i in range(0 if m.tried[depth] else length):
            budget -= 1
            if m.of_right[row[i]] < 0 and g.weights[row[i]]:
                free = row[i]
                break
        if free >= 0:
            m.reached[free] = status.phase
            status.gained += 1
            while depth >= 0:
                v, depth = m.path[depth], depth - 1
                m.of_right[free], m.of_left[v], free = v, free, m.of_left[v]
        elif m.tried[depth] == length:
            depth -= 1
        else:
            # Phases read the rows in alternate directions, so that they do not lose their way in the same places.
            y = row[m.tried[depth] if status.phase & 1 else length - 1 - m.tried[depth]]
            m.tried[depth] += 1
            if m.reached[y] != status.phase and m.of_right[y] >= 0:
                m.reached[y], depth = status.phase, depth + 1
                m.path[depth], m.tried[depth] = m.of_right[y], 0
    status.depth = depth
    return bool(depth < 0 and status.root == g.n)


@inline
def _adjacent(offsets: Array, neighbours: Array, u: int, v: int) -> bool:
    low, high = offsets[u], offsets[u + 1]
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if neighbours[middle] <= v else (low, middle)
    return bool(neighbours[low] == v)


@kernel
def cover(offsets: Array, neighbours: Array, order: Vertices, rest: Array, paid: Array, scratch: Array) -> None:
    """Give each vertex of `order` a clique that weighs what is left of it in `rest`, and note that weight in `paid`.

    The clique takes as much off its other members. Neighbours of low degree are preferred, as they are hard to cover.
    """
    for v in order:
        count = 0
        for i in range(offsets[v], offsets[v + 1] if rest[v] else 0):
            scratch[count] = neighbours[i]
            count += rest[neighbours[i]] > 0
        paid[v], rest[v] = rest[v], 0
        while count:
            u, kept = scratch[0], 0
            for x in scratch[1:count]:
                u = x if offsets[x + 1] - offsets[x] < offsets[u + 1] - offsets[u] else u
            rest[u] = max(0, rest[u] - paid[v])
            for x in scratch[:count]:
                scratch[kept] = x
                kept += _adjacent(offsets, neighbours, u, x)
            count = kept
