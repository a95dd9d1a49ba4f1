"""A graph cut into parts by the Louvain method, each of which holds a community or a few, and their densest sets."""

from itertools import pairwise

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import SLICE_WORK, current
from hiddenclique.graph.sparse import SparseAdjacency, from_keys
from hiddenclique.groups.louvain_kernel import LouvainLevel, move_vertices
from hiddenclique.groups.refiner import SMALLEST_GROUP
from hiddenclique.groups.view import View
from hiddenclique.native.keys import edge_keys

#: The most sweeps over one level. The parts only give starts to the local search, so they need not be exact.
_SWEEPS = 8
#: The sweeps end sooner if one moves under this share of the vertices.
_SETTLED = 0.05
#: The work of visiting a neighbour, in nanoseconds.
_VISIT_WORK = 10


def partitions(view: View) -> list[Array]:
    """The finest and the coarsest partition of the Louvain method, each as the part of every vertex.

    They may be one and the same, and then there is only one. If no vertices join, there is none.
    """
    rows = view.graph
    degrees: Array = rows.degrees().astype(np.float64)
    tails, heads = view.ends
    parts = np.arange(view.n, dtype=np.int32)
    levels: list[Array] = []
    while len(tails):
        merged = _one_level(rows, degrees)
        count = int(merged.max()) + 1
        if count == rows.n:
            break
        parts = merged[parts]
        levels.append(parts)
        # Each part becomes one vertex of the next level.
        degrees = np.bincount(merged, degrees)
        tails, heads = merged[tails], merged[heads]
        between = tails != heads
        tails, heads = tails[between], heads[between]
        rows = from_keys(count, edge_keys(tails, heads))
    del levels[1:-1]
    return levels


def _one_level(rows: SparseAdjacency, degrees: Array) -> Array:
    """The part of each vertex, numbered from 0. A vertex stands for others with these degrees in all."""
    n = rows.n
    level = LouvainLevel(
        rows.offsets,
        rows.targets,
        degrees,
        parts=np.arange(n, dtype=np.int32),
        waiting=np.ones(n, np.bool_),
        volumes=degrees.copy(),
        links=np.zeros(n, np.int32),
        around=np.zeros(n + 1, np.int32),
    )
    scale = 1 / degrees.sum()
    visits_per_slice = SLICE_WORK // _VISIT_WORK
    cuts = np.searchsorted(rows.offsets, np.arange(visits_per_slice, len(rows.targets), visits_per_slice)).tolist()
    for _ in range(_SWEEPS):
        moves = 0
        for start, stop in pairwise([0, *cuts, n]):
            current().check()
            moves += move_vertices(level, scale, start, stop)
        if moves < _SETTLED * n:
            break
    is_used = np.bincount(level.parts, minlength=n) > 0
    numbers = np.cumsum(is_used, dtype=np.int32) - 1
    return numbers[level.parts]


def cores(view: View, parts: Array, inside: Array, most: int) -> list[Vertices]:
    """The densest set of each part, of up to `most` vertices. `inside` says which edges lie inside parts.

    This is Charikar's method: delete a vertex of least degree again and again, and keep the set that had most edges
    for each vertex.
    """
    order, links = _reverse_peeling(from_keys(view.n, view.keys[inside]), parts)
    part_sizes = np.bincount(parts)
    firsts = np.cumsum(part_sizes) - part_sizes

    # Each position in `order` stands for the set that runs from the first vertex of its part up to there.
    sizes = np.arange(1, view.n + 1) - np.repeat(firsts, part_sizes)
    running_edges = np.cumsum(links)
    edges_before_part = (running_edges - links)[firsts]
    edges = running_edges - np.repeat(edges_before_part, part_sizes)
    ratios = np.where(sizes <= most, edges / sizes, 0)

    best_ratios = np.maximum.reduceat(ratios, firsts)
    is_best = ratios == np.repeat(best_ratios, part_sizes)
    best_sizes = np.maximum.reduceat(np.where(is_best, sizes, 0), firsts)
    # A set with fewer edges than vertices is a forest.
    worthy = (best_sizes >= SMALLEST_GROUP) & (best_ratios >= 1)
    starts = firsts[worthy]
    stops = starts + best_sizes[worthy]
    return [order[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]


def _reverse_peeling(graph: SparseAdjacency, parts: Array) -> tuple[Vertices, Array]:
    """The vertices part by part, each part's last deleted first, and each vertex's links to those before it."""
    order, links = graph.peel()
    order = order[::-1]
    links = links[::-1]
    by_part = np.argsort(parts[order], kind="stable")
    return order[by_part], links[by_part]
