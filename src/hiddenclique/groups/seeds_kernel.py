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
from hiddenclique.native.jit import kernel
from hiddenclique.native.scalars import prefetch

#: The work of following one path of two edges, in nanoseconds, and the paths that visiting a middle is worth.
PATH_WORK, PATHS_PER_VISIT = 3, 10


class Pairing(NamedTuple):
    """The best partner of each vertex."""

    #: For each vertex: whether it is a middle, and the x of the null model.
    middles: Array
    x: Array
    #: The results. `surprises` starts as zeros, and stays so for a vertex with no partner.
    partners: Array
    surprises: Array


@kernel
def find_partners(graph: Network, pairing: Pairing, counts: Array, twice: Array, start: int, stop: int) -> None:
    """Fill `partners` and `surprises` for the vertices `start` to `stop`.

    `counts` and `twice` are scratch for n integers, and `counts` holds no value above `offsets[start]`.
    """
    offsets, neighbours, (middles, x, partners, surprises) = graph.offsets, graph.neighbours, pairing
    for v in range(start, stop):
        # A count starts from this base, which is above all the earlier vertices' counts, so none needs clearing.
        length, mass, base = 0, 0.0, offsets[v]
        for i in range(offsets[v], offsets[v + 1]):
            prefetch(offsets, neighbours[min(i + 8, len(neighbours) - 1)])
            prefetch(neighbours, offsets[neighbours[min(i + 4, len(neighbours) - 1)]])
            middle = neighbours[i]
            if middles[middle]:
                mass += x[middle]
                for j in range(offsets[middle], offsets[middle + 1]):
                    u = neighbours[j]
                    if u >= v:
                        break
                    counts[u] = max(counts[u], base) + 1
                    twice[length] = u
                    length += counts[u] == base + 2
        for j in range(length):
            u = twice[j]
            # Under the null model the count is about Poisson. This is minus the logarithm of Chernoff's bound.
            count, expected = counts[u] - base, mass * x[u]
            if count > expected and (count - expected) ** 2 > 2 * expected * surprises[v]:
                surprise = count * math.log(count / expected) - count + expected
                if surprise > surprises[v]:
                    partners[v], surprises[v] = u, surprise
