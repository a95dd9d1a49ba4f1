"""Where to start looking for a group: at two vertices with more common neighbours than chance would give them.

Computes: for each vertex, its partner, which is the earlier vertex with the most surprising number of common
neighbours, and that surprise. In a two-sided graph the partner is on the same side.

Needs: sparse rows in ascending order, without loops. A middle is a vertex that may count as a common neighbour.

Why fast: the caller rules out the hubs as middles, which hold most of the paths and little of the evidence. Only the
vertices that are reached twice are scored.
"""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.groups.surprise_kernel import Network
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.scalars import prefetch

#: The work of following one path of two edges, in nanoseconds.
PATH_WORK = 3
#: Visiting a middle is as much work as following this many paths.
PATHS_PER_VISIT = 10
#: A middle's offset is fetched this many middles ahead, so that it has arrived when its row is fetched.
_OFFSET_AHEAD = 8
_ROW_AHEAD = 4


class Pairing(NamedTuple):
    """The best partner of each vertex."""

    #: For each vertex: whether it is a middle, and the x of the null model.
    middles: Array
    x: Array
    #: The results. `surprises` starts as zeros, and stays so for a vertex with no partner.
    partners: Array
    surprises: Array


@inline
def _count_paths(graph: Network, pairing: Pairing, v: int, counts: Array, twice: Array) -> tuple[int, float]:
    """Count v's common neighbours with each earlier vertex, and list in `twice` those that have two or more.

    Returns the length of that list, and the sum of x over the middles next to v.
    """
    offsets = graph.offsets
    neighbours = graph.neighbours
    last = len(neighbours) - 1
    # A count starts from this base, which is above all the earlier vertices' counts, so none needs clearing.
    base = offsets[v]
    length = 0
    mass = 0.0
    for i in range(offsets[v], offsets[v + 1]):
        prefetch(offsets, neighbours[min(i + _OFFSET_AHEAD, last)])
        prefetch(neighbours, offsets[neighbours[min(i + _ROW_AHEAD, last)]])
        middle = neighbours[i]
        if not pairing.middles[middle]:
            continue
        mass += pairing.x[middle]
        for j in range(offsets[middle], offsets[middle + 1]):
            u = neighbours[j]
            if u >= v:
                break
            counts[u] = max(counts[u], base) + 1
            # The vertex is always written, but kept only on its second path. A branch here could not be predicted.
            twice[length] = u
            length += counts[u] == base + 2
    return length, mass


@kernel
def find_partners(graph: Network, pairing: Pairing, counts: Array, twice: Array, start: int, stop: int) -> None:
    """Fill `partners` and `surprises` for the vertices `start` to `stop`.

    `counts` and `twice` are scratch for n integers, and `counts` holds no value above `offsets[start]`.
    """
    for v in range(start, stop):
        length, mass = _count_paths(graph, pairing, v, counts, twice)
        base = graph.offsets[v]
        for j in range(length):
            u = twice[j]
            common = counts[u] - base
            expected = mass * pairing.x[u]
            # The surprise is at most (common - expected)² / (2 · expected), which spares most of the logarithms.
            if common > expected and (common - expected) ** 2 > 2 * expected * pairing.surprises[v]:
                # Under the null model the count is about Poisson. This is minus the logarithm of Chernoff's bound.
                surprise = common * math.log(common / expected) - common + expected
                if surprise > pairing.surprises[v]:
                    pairing.partners[v] = u
                    pairing.surprises[v] = surprise
