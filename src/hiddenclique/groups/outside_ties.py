"""The links that a set's members have inside it and outside, and whether those outside are fewer than is usual.

A random vertex would have as many links outside a set as vertices have in all. The authors of one paper, or a team that
talks mostly to itself, have fewer.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups.outside_kernel import PackedSets, count_links
from hiddenclique.groups.view import View
from hiddenclique.native.keys import pack
from hiddenclique.native.pool import spread_range

#: A larger set counts as this many members. Otherwise the slightest bias of the search would tell it from a random set.
_MOST_COUNTED = 64
#: No member counts as having fewer outside links than this share of the vertices, so that one cannot decide alone.
_RAREST = 0.025
#: A member is independent if it has so many links outside, and more than this share of its side have in all.
_FEWEST_OUTSIDE = 2
_ORDINARY = 0.1
#: The work of visiting a neighbour, in nanoseconds.
_VISIT_WORK = 4


class Ties(NamedTuple):
    """What a set's members have inside it and outside."""

    #: For each member, its links inside the set.
    links: Array
    #: The edges inside the set, and the pairs that could be edges.
    edges: int
    pairs: int
    #: The mean normal score of the weights inside the set.
    score: float
    #: The number of members with an ordinary number of links outside the set.
    independent: int
    #: The chance that random vertices would have as few. In a two-sided set, the side with the higher chance counts.
    few_links_p: float


class OutsideTies:
    """Measures the `Ties` of sets, on a view of some `vertices` in ascending order."""

    def __init__(self, view: View, vertices: Vertices) -> None:
        self.view = view
        self.vertices = vertices
        self.degrees = view.graph.degrees()
        self.one_sided = view.model.sides is None
        self.sides = np.zeros(view.n, np.int8) if view.model.sides is None else view.model.sides
        self._side_sizes = np.bincount(self.sides, minlength=2)
        #: The vertices by side and then by degree, and the key of those two for each.
        keys = pack(self.sides, self.degrees)
        self.by_degree = np.argsort(keys, kind="stable")
        self.sorted_degrees = keys[self.by_degree]

    def packed(self, sets: list[Vertices]) -> PackedSets:
        """Some sets as kernels take them, in the view's numbering and with their links counted."""
        members = np.concatenate(sets)
        has_gaps = self.vertices[-1] >= self.view.n
        if has_gaps:
            members = np.searchsorted(self.vertices, members)
        ends = np.cumsum([0, *map(len, sets)])
        packed = PackedSets(members, ends, links=np.zeros(len(members), np.int64), scores=np.zeros(len(members)))
        network = self.view.network

        def count(start: int, stop: int) -> None:
            marks = np.zeros(self.view.n, np.int8)
            count_links(network, packed, marks, start, stop)

        spread_range(count, len(sets), _VISIT_WORK * float(self.degrees[members].sum()))
        return packed

    def of(self, sets: list[Vertices]) -> list[Ties]:
        """The ties of each of some sets, none of which is empty."""
        packed = self.packed(sets)
        sizes = np.diff(packed.ends)
        owners = np.repeat(np.arange(len(sets)), sizes)
        sides = self.sides[packed.members]
        side_sizes = _tally(owners, sides, len(sets))

        # A large group leaves its members fewer vertices to be linked to outside it.
        facing = sides if self.one_sided else 1 - sides
        room = 1 - side_sizes[owners, facing] / self._side_sizes[facing]
        outside_links = self.degrees[packed.members] - packed.links
        fewer = self._share_with_fewer(sides, np.rint(outside_links / np.maximum(room, 1 / self.view.n)))
        rarities = _tally(owners, sides, len(sets), -np.log(np.maximum(fewer, _RAREST)))
        mean_rarities = rarities / np.maximum(1, side_sizes)
        independent = np.bincount(owners, (outside_links >= _FEWEST_OUTSIDE) & (fewer >= _ORDINARY), len(sets))

        # Both sums count each edge at its two ends.
        links = np.add.reduceat(packed.links, packed.ends[:-1])
        mean_scores = np.add.reduceat(packed.scores, packed.ends[:-1]) / np.maximum(links, 1)
        pairs = sizes * (sizes - 1) // 2 if self.one_sided else side_sizes.prod(axis=1)
        return [
            Ties(
                links=packed.links[start:stop],
                edges=int(links[i]) // 2,
                pairs=int(pairs[i]),
                score=float(mean_scores[i]),
                independent=int(independent[i]),
                few_links_p=max(map(chance_of_mean, side_sizes[i].tolist(), mean_rarities[i].tolist())),
            )
            for i, (start, stop) in enumerate(pairwise(packed.ends.tolist()))
        ]

    def _share_with_fewer(self, sides: Array, links: Array) -> Array:
        """For some numbers of links, the share of the vertices on a side that have fewer. Ties count half."""
        keys = pack(sides, links.astype(np.int64))
        places = (np.searchsorted(self.sorted_degrees, keys) + np.searchsorted(self.sorted_degrees, keys, "right")) / 2
        return np.asarray((places - sides * self._side_sizes[0]) / self._side_sizes[sides])


def chance_of_mean(count: float, mean: float) -> float:
    """About the chance that so many values of -ln u, for uniform u, have this mean or more. It is 0 if there are none.

    The cube root of their mean is nearly normal, as Wilson and Hilferty showed.
    """
    if not count:
        return 0.0
    variance = 1 / (9 * min(count, _MOST_COUNTED))
    return math.erfc((mean ** (1 / 3) - 1 + variance) / math.sqrt(2 * variance)) / 2


def _tally(owners: Array, classes: Array, sets: int, weights: Array | None = None) -> Array:
    """A row for each set, with its number of items of class 0 and of class 1, or else the sum of their weights.

    Item i belongs to the set `owners[i]`.
    """
    return np.bincount(2 * owners + classes, weights, minlength=2 * sets).reshape(sets, 2)
