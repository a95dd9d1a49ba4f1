"""One sweep of the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre), which cuts a graph into parts.

Computes: for each vertex in turn, the part that raises the modularity most if the vertex moves there. Modularity is
the share of the edges that lie inside parts, less the share that the degrees would put there by chance.

Needs: sparse rows without loops. A vertex may stand for several, and then a neighbour may be listed several times.

Why fast: a vertex is looked at again only after one of its neighbours has moved.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import kernel
from hiddenclique.native.scalars import prefetch


class Parting(NamedTuple):
    """A graph and its parts. A volume is a sum of degrees in the original graph, as a share of the sum of them all."""

    offsets: Array
    neighbours: Array
    #: For each vertex: its degree in the original graph, its part, and whether to look at it.
    degrees: Array
    parts: Array
    waiting: Array
    #: For each part: the sum of its degrees, and scratch for the links into it, which is zero between calls.
    volumes: Array
    links: Array
    #: Scratch for the parts around one vertex.
    around: Array


@kernel
def move_vertices(parting: Parting, scale: float, start: int, stop: int) -> int:
    """Move the vertices `start` to `stop`, and count the moves. Degrees d and e expect `scale` · d · e edges."""
    offsets, neighbours, degrees, parts, waiting, volumes, links, around = parting
    moves, last = 0, len(neighbours) - 1
    for v in range(start, stop):
        if not waiting[v]:
            continue
        waiting[v], own, count = False, parts[v], 0
        for i in range(offsets[v], offsets[v + 1]):
            prefetch(parts, neighbours[min(i + 24, last)])
            prefetch(links, parts[neighbours[min(i + 12, last)]])
            prefetch(volumes, parts[neighbours[min(i + 12, last)]])
            part = parts[neighbours[i]]
            around[count] = part
            count += not links[part]
            links[part] += 1
        volumes[own] -= degrees[v]
        best, most = own, links[own] - scale * degrees[v] * volumes[own]
        for j in range(count):
            gain = links[around[j]] - scale * degrees[v] * volumes[around[j]]
            if gain > most:
                best, most = around[j], gain
            links[around[j]] = 0
        volumes[best] += degrees[v]
        if best != own:
            parts[v] = best
            moves += 1
            for i in range(offsets[v], offsets[v + 1]):
                waiting[neighbours[i]] |= parts[neighbours[i]] != best
    return moves
