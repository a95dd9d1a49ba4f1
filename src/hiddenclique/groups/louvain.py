"""A graph cut into parts, each of which holds a community or a few."""

from itertools import pairwise

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.sparse import SparseAdjacency, from_keys
from hiddenclique.groups import louvain_kernel as modularity
from hiddenclique.groups.view import View
from hiddenclique.native.keys import edge_keys

#: The sweeps over one level end after so many, or when under this share of the vertices has moved.
_SWEEPS, _SETTLED = 8, 0.05
#: The neighbours that are visited between two looks at the clock.
_CHUNK = 1 << 21


def _one_level(rows: SparseAdjacency, degrees: Array) -> Array:
    """The part of each vertex, numbered from 0. A vertex stands for others with these degrees in all."""
    n = rows.n
    parting = modularity.Parting(
        rows.offsets,
        rows.targets,
        degrees,
        parts=np.arange(n, dtype=np.int32),
        waiting=np.ones(n, np.bool_),
        volumes=degrees.copy(),
        links=np.zeros(n, np.int32),
        around=np.zeros(n + 1, np.int32),
    )
    cuts = np.searchsorted(rows.offsets, np.arange(_CHUNK, len(rows.targets), _CHUNK)).tolist()
    for _ in range(_SWEEPS):
        moves = 0
        for start, stop in pairwise([0, *cuts, n]):
            current().check()
            moves += modularity.move_vertices(parting, 1 / degrees.sum(), start, stop)
        if moves < _SETTLED * n:
            break
    used = np.bincount(parting.parts, minlength=n) > 0
    return (np.cumsum(used, dtype=np.int32) - 1)[parting.parts]


def partitions(view: View) -> list[Array]:
    """The finest and the coarsest partition of the Louvain method, each as the part of every vertex.

    They may be one and the same, and then there is only one.
    """
    degrees: Array = view.graph.degrees().astype(np.float64)
    rows, levels = view.graph, list[Array]()
    parts, (tails, heads) = np.arange(view.n, dtype=np.int32), view.ends
    while len(tails) and (merged := _one_level(rows, degrees)).max() + 1 < rows.n:
        parts, tails, heads, degrees = merged[parts], merged[tails], merged[heads], np.bincount(merged, degrees)
        levels[1:] = [parts]
        between = tails != heads
        tails, heads = tails[between], heads[between]
        rows = from_keys(len(degrees), edge_keys(tails, heads))
    return levels


def cores(view: View, parts: Array, inside: Array, most: int) -> list[Vertices]:
    """The densest set of each part, of 3 to `most` vertices. `inside` says which edges lie inside parts.

    This is Charikar's method: delete a vertex of least degree again and again, and keep the set that had most edges
    for each vertex.
    """
    order, lost = from_keys(view.n, view.keys[inside]).peel()
    by_part = np.argsort(parts[order[::-1]], kind="stable")
    order, lost = order[::-1][by_part], lost[::-1][by_part]
    counts = np.bincount(parts)
    firsts = np.cumsum(counts) - counts
    sizes, edges = np.arange(1, view.n + 1) - np.repeat(firsts, counts), np.cumsum(lost)
    ratios = (edges - np.repeat((edges - lost)[firsts], counts)) / sizes * (sizes <= most)
    best = np.maximum.reduceat(sizes * (ratios == np.repeat(np.maximum.reduceat(ratios, firsts), counts)), firsts)
    best = np.minimum(best, most)
    # A set with fewer edges than vertices is a forest.
    worthy = (best >= 3) & (ratios[firsts + best - 1] >= 1)
    return [
        order[first : first + size] for first, size in zip(firsts[worthy].tolist(), best[worthy].tolist(), strict=True)
    ]
