"""An order of the vertices that depends on the graph's shape, and not on how it was written or numbered.

The search breaks ties by the order of the vertices, so in this order it finds the same groups for any numbering.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.graph import Graph
from hiddenclique.groups.view import View

#: Vertices are told apart by the degrees up to this many steps away.
_ROUNDS = 8


def by_label(graph: Graph) -> Vertices:
    """The vertices in the order of their labels."""
    labels: Any = graph.labels
    if isinstance(labels, range):
        return np.arange(graph.n)
    keys = labels if {type(label) for label in labels} in ({int}, {str}) else list(map(repr, labels))
    if all(a <= b for a, b in pairwise(keys)):
        return np.arange(graph.n)
    return np.array(sorted(range(graph.n), key=keys.__getitem__))


def _mixed(words: Array) -> Array:
    """A hash of each whole number. This is the last step of the generator SplitMix64."""
    words = words.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        words = (words ^ words >> np.uint64(shift)) * np.uint64(factor)
    return np.asarray(words ^ words >> np.uint64(31))


def _short(words: Array) -> Array:
    """Hashes cut so short that floats add them exactly, and so in any order."""
    return (words >> np.uint64(40)).astype(np.float64)


def by_shape(view: View, ties: Vertices) -> Vertices:
    """The positions in `ties`, a list of all the vertices, sorted by degree and by a colour for the surroundings.

    This is colour refinement: each round hashes a vertex's colour together with those of its neighbours.
    """
    model, degrees = view.model, view.graph.degrees()
    colours = _mixed(4 * degrees + 2 * model.suspects + (0 if model.sides is None else model.sides))
    if view.scores is not None:
        marks = _short(_mixed(view.scores.view(np.uint32)))
        colours ^= view.sums(marks).astype(np.uint64)
    count = 0
    for _ in range(_ROUNDS):
        colours = _mixed(_mixed(colours) + view.graph.matvec(_short(colours)).astype(np.uint64))
        before, count = count, 1 + int(np.count_nonzero(np.diff(np.sort(colours))))
        if count in (before, view.n):
            break
    keys = degrees << 32 | (colours >> np.uint64(32)).astype(np.int64)
    return np.argsort(keys[ties], kind="stable")
