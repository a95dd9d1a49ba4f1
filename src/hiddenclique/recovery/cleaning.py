"""From scores that are roughly right to the set itself."""

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest, no_vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.peeling_kernel import add_back_bits
from hiddenclique.recovery.completion import common_neighbours

#: The candidates that are taken at once: one block of bits.
_BATCH = 512
#: Re-ranking for q < 1 settles in two or three rounds, or cycles for ever.
_MOST_ROUNDS = 10
#: A shortlist is this many times as long as the set, which leaves room for members whose scores are unlucky.
_SHORTLIST_FACTOR = 2
#: A large clique is extended by this share of its size at once, so that the rounds stay few.
_EXTENSION_SHARE = 1 / 4


def _add_back(inner: Adjacency, order: Vertices) -> Vertices:
    """Go through all vertices of a small graph, last first, and keep each that is adjacent to all those kept."""
    bits = inner.to_bits()
    allowed = np.empty(bits.shape[1], np.int64)
    clique = np.empty(inner.n, np.int64)
    size = add_back_bits(bits, order, allowed, clique)
    return clique[:size]


def add_in_order(graph: Adjacency, order: Vertices) -> Vertices:
    """Go through `order`, and keep each vertex that is adjacent to all those kept."""
    kept = [no_vertices()]
    while len(order):
        # The batch is reversed because `_add_back` starts at the end.
        batch = order[:_BATCH][::-1]
        added = batch[_add_back(graph.subgraph(batch), np.arange(len(batch)))]
        kept.append(added)
        later = order[_BATCH:]
        order = later[graph.count_in(added)[later] == len(added)]
    return np.sort(np.concatenate(kept))


def peel_to_clique(graph: Adjacency, vertices: Vertices) -> Vertices:
    """Among `vertices`, delete one of lowest degree until a clique is left; then add back in reverse order."""
    inner = graph.subgraph(vertices)
    order, _ = inner.peel()
    return np.sort(vertices[_add_back(inner, order)])


def extend(graph: Adjacency, clique: Vertices) -> tuple[Vertices, Array]:
    """A maximal clique that holds `clique`, and every vertex's number of neighbours in it."""
    counts = graph.count_in(clique)
    while True:
        common = np.flatnonzero(counts == len(clique))
        if not len(common):
            return clique, counts
        most = max(_BATCH, int(_EXTENSION_SHARE * len(clique)))
        added = peel_to_clique(graph, common[:most])
        clique = np.sort(np.concatenate([clique, added]))
        counts += graph.count_in(added)


def maximal(graph: Adjacency, clique: Vertices) -> Vertices:
    """A maximal clique that holds `clique`. If that is one already, little of the graph is read."""
    if not len(common_neighbours(graph, clique)):
        return clique
    extended, _ = extend(graph, clique)
    return extended


def grow(graph: Adjacency, clique: Vertices) -> Vertices:
    """Extend a clique, then re-rank all vertices by neighbours in it and peel again, for as long as that helps.

    Extending alone is not enough: one stray vertex makes half of a hidden clique maximal.
    """
    best, counts = extend(graph, clique)
    while True:
        peeled = peel_to_clique(graph, largest(counts, _SHORTLIST_FACTOR * len(best)))
        if np.array_equal(peeled, best):
            return best
        challenger, counts = extend(graph, peeled)
        if len(challenger) <= len(best):
            return best
        best = challenger


def densest(graph: Adjacency, vertices: Vertices, k: int, q: float) -> Vertices:
    """Repeatedly take the k vertices with most neighbours in the set; a member counts q for itself."""
    best = vertices
    most_links = -1
    for _ in range(_MOST_ROUNDS):
        counts = graph.count_in(vertices).astype(np.float64)
        if len(vertices) == k:
            links = int(counts[vertices].sum())
            if links <= most_links:
                break
            best = vertices
            most_links = links
        counts[vertices] += q
        vertices = largest(counts, k)
    return best


def clean_shortlist(graph: Adjacency, shortlist: Vertices, k: int, q: float = 1.0) -> Vertices:
    """The hidden set, from candidates that hold much of it: a maximal clique, or for q < 1 a dense k-set."""
    if q == 1:
        return grow(graph, peel_to_clique(graph, shortlist))
    order, _ = graph.subgraph(shortlist).peel()
    return densest(graph, shortlist[order[-k:]], k, q)


def clean(graph: Adjacency, scores: Array, k: int, q: float = 1.0) -> Vertices:
    """The hidden set of about k vertices, from the shortlist of the best scores."""
    return clean_shortlist(graph, largest(scores, _SHORTLIST_FACTOR * k), k, q)
