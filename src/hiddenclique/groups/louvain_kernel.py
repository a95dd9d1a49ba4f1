"""One sweep of the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre), which cuts a graph into parts.

Computes: for each vertex in turn, the part that raises the modularity most if the vertex moves there. Modularity is
the share of the edges that lie inside parts, less the share that the degrees would put there by chance.

Needs: sparse rows without loops. A vertex may stand for several, and then a neighbour may be listed several times.

Why fast: a vertex is looked at again only after one of its neighbours has moved.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.scalars import prefetch

#: A neighbour's part is fetched this many neighbours ahead, so that it has arrived when its totals are fetched.
_PART_AHEAD = 24
_TOTALS_AHEAD = 12


class LouvainLevel(NamedTuple):
    """A graph and its parts. A part's volume is the sum of its vertices' degrees in the original graph."""

    offsets: Array
    neighbours: Array
    #: For each vertex: its degree in the original graph, its part, and whether to look at it.
    degrees: Array
    parts: Array
    waiting: Array
    #: For each part: its volume, and scratch for the links into it, which is zero between calls.
    volumes: Array
    links: Array
    #: Scratch for the parts around one vertex.
    around: Array


@inline
def _count_links(level: LouvainLevel, v: int) -> int:
    """Count v's `links` into each part, and list those parts in `around`. Returns how many there are."""
    neighbours = level.neighbours
    parts = level.parts
    last = len(neighbours) - 1
    count = 0
    for i in range(level.offsets[v], level.offsets[v + 1]):
        prefetch(parts, neighbours[min(i + _PART_AHEAD, last)])
        coming = parts[neighbours[min(i + _TOTALS_AHEAD, last)]]
        prefetch(level.links, coming)
        prefetch(level.volumes, coming)
        part = parts[neighbours[i]]
        # The part is always written, but kept only if it is new. A branch here could not be predicted.
        level.around[count] = part
        count += not level.links[part]
        level.links[part] += 1
    return count


@inline
def _best_part(level: LouvainLevel, v: int, count: int, scale: float) -> int:
    """The best for v of its present part and the first `count` in `around`, whose `links` are cleared."""
    best = level.parts[v]
    best_gain = level.links[best] - scale * level.degrees[v] * level.volumes[best]
    for j in range(count):
        part = level.around[j]
        gain = level.links[part] - scale * level.degrees[v] * level.volumes[part]
        if gain > best_gain:
            best = part
            best_gain = gain
        level.links[part] = 0
    return int(best)


@kernel
def move_vertices(level: LouvainLevel, scale: float, start: int, stop: int) -> int:
    """Move the vertices `start` to `stop`, and count the moves. Degrees d and e expect `scale` · d · e edges."""
    moves = 0
    for v in range(start, stop):
        if not level.waiting[v]:
            continue
        level.waiting[v] = False
        present = level.parts[v]
        count = _count_links(level, v)
        level.volumes[present] -= level.degrees[v]
        best = _best_part(level, v, count, scale)
        level.volumes[best] += level.degrees[v]
        if best != present:
            level.parts[v] = best
            moves += 1
            for i in range(level.offsets[v], level.offsets[v + 1]):
                u = level.neighbours[i]
                level.waiting[u] |= level.parts[u] != best
    return moves
