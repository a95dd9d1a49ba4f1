"""Where to start looking for a group: at the vertices whose neighbours are linked against the odds.

Computes: for each vertex, the evidence in its triangles, which is the sum of -ln p over the unlikely edges among
its neighbours. Here p = x_u x_v is the chance of an edge in the null model, which gives each vertex a weight x.
Each vertex also gets a partner: the neighbour that shares most of that evidence and is itself least expected.

Needs: sparse rows without loops, and `unlikely_edges` run over all the vertices in ascending order first.

Why fast: an edge is listed only at its lighter end, so a hub's list is short although many vertices visit it.
Likely edges are not listed at all. Marking a vertex's neighbours makes the test for a triangle one look-up.
"""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.kernels.jit import kernel
from hiddenclique.kernels.surprise import Network

#: An edge at least this likely is no evidence. Leaving those out skips the hubs' many triangles.
_EXPECTED = 0.5
#: The surprise that even an expected edge to a partner counts for, so that shared evidence still ranks those.
_LEAST_SURPRISE = 0.1
#: The work of testing for one triangle, in nanoseconds, and the tests that visiting a neighbour is worth.
TEST_WORK, TESTS_PER_VISIT = 3, 10


class Triangles(NamedTuple):
    """What is known of the triangles at each vertex."""

    #: The unlikely edges whose lighter end is v lead to `heavier[ends[v] : ends[v + 1]]`.
    ends: Array
    heavier: Array
    #: ln x for each vertex.
    logs: Array
    #: The results. `evidence` starts as zeros.
    evidence: Array
    partners: Vertices


@kernel
def unlikely_edges(graph: Network, triangles: Triangles, start: int, stop: int) -> None:
    """Fill `ends` and `heavier` for the vertices `start` to `stop`."""
    x = graph.x
    for v in range(start, stop):
        count = triangles.ends[v]
        for i in range(graph.offsets[v], graph.offsets[v + 1]):
            u = graph.neighbours[i]
            if (x[u] > x[v] or (x[u] == x[v] and u > v)) and x[u] * x[v] < _EXPECTED:
                triangles.heavier[count] = u
                count += 1
        triangles.ends[v + 1] = count


@kernel
def weigh_triangles(graph: Network, triangles: Triangles, support: Array, start: int, stop: int, budget: int) -> int:
    """Fill `evidence` and `partners` from vertex `start` on, until `stop` or about `budget` nanoseconds' work.

    Returns the first vertex that is not done. `support` is scratch for n floats, all zero on entry and on return.
    """
    offsets, neighbours, tests = graph.offsets, graph.neighbours, 0
    ends, heavier, logs, evidence, partners = triangles
    for v in range(start, stop):
        if tests * TEST_WORK > budget:
            return v
        for i in range(offsets[v], offsets[v + 1]):
            support[neighbours[i]] = 1
        for i in range(offsets[v], offsets[v + 1]):
            u = neighbours[i]
            tests += TESTS_PER_VISIT + ends[u + 1] - ends[u]
            for j in range(ends[u], ends[u + 1]):
                if support[heavier[j]]:
                    surprise = -logs[u] - logs[heavier[j]]
                    support[u] += surprise
                    support[heavier[j]] += surprise
                    evidence[v] += surprise
        most = -math.inf
        for i in range(offsets[v], offsets[v + 1]):
            u = neighbours[i]
            merit = support[u] * max(_LEAST_SURPRISE, -logs[u] - logs[v])
            if merit > most:
                most, partners[v] = merit, u
            support[u] = 0
    return stop
