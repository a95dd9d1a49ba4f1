"""An order of the vertices that depends on the graph's shape, and not on how it was written or numbered.

The search breaks ties by the order of the vertices, so in this order it finds the same groups for any numbering.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.graph import Graph
from hiddenclique.groups.view import View
from hiddenclique.native.keys import pack

#: Vertices are told apart by the degrees up to this many steps away.
_ROUNDS = 8
#: Hashes of this many bits are so short that floats add them exactly, and so in any order.
_SUMMABLE_BITS = 24
#: The bits of a colour that decide the order among vertices of one degree.
_ORDERING_BITS = 32


def by_label(graph: Graph) -> Vertices:
    """The vertices in the order of their labels."""
    labels: Any = graph.labels
    if isinstance(labels, range):
        return np.arange(graph.n)
    types = {type(label) for label in labels}
    if types not in ({int}, {str}):
        labels = [repr(label) for label in labels]
    if all(earlier <= later for earlier, later in pairwise(labels)):
        return np.arange(graph.n)
    return np.array(sorted(range(graph.n), key=labels.__getitem__))


def by_shape(view: View, tie_order: Vertices) -> Vertices:
    """The positions in `tie_order`, a list of all the vertices, sorted by degree and then by colour."""
    colours = _top_bits(_colours(view), _ORDERING_BITS).astype(np.int64)
    keys = pack(view.graph.degrees(), colours)
    return np.argsort(keys[tie_order], kind="stable")


def _colours(view: View) -> Array:
    """A hash of each vertex's surroundings.

    This is colour refinement: each round hashes a vertex's colour together with those of its neighbours.
    """
    colours = _first_colours(view)
    count_before = 0
    for _ in range(_ROUNDS):
        of_neighbours = view.graph.matvec(_summable(colours)).astype(np.uint64)
        colours = _hashed(_hashed(colours) + of_neighbours)
        count = 1 + int(np.count_nonzero(np.diff(np.sort(colours))))
        if count in (count_before, view.n):
            break
        count_before = count
    return colours


def _first_colours(view: View) -> Array:
    """A hash of what a vertex is by itself: its degree, whether it is a suspect, its side, and its edges' weights."""
    # The last two bits hold the suspect and the side.
    traits = 4 * view.graph.degrees() + 2 * view.model.suspects
    if view.model.sides is not None:
        traits += view.model.sides
    colours = _hashed(traits)
    if view.scores is not None:
        of_edges = _summable(_hashed(view.scores.view(np.uint32)))
        colours ^= view.sums(of_edges).astype(np.uint64)
    return colours


def _hashed(numbers: Array) -> Array:
    """A hash of each whole number. The constants are those of the last step of the generator SplitMix64."""
    words = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(words ^ (words >> np.uint64(31)))


def _top_bits(hashes: Array, bits: int) -> Array:
    return hashes >> np.uint64(64 - bits)


def _summable(hashes: Array) -> Array:
    return _top_bits(hashes, _SUMMABLE_BITS).astype(np.float64)
