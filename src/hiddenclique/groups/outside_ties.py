"""The links that a set's members have inside it and outside, and so which of them have lives of their own.

A member has a life of its own if it has about as many links outside the set as an ordinary vertex has in all. The
authors of one paper, or a team that talks mostly to itself, do not.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups.outside_kernel import PackedSets, count_links
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread_range

#: A side's low degree is the one that this share of its vertices fall short of.
_RARELY = 0.1
#: A number of links is ordinary if it is at least this share of the low degree.
_ORDINARY = 0.75
#: The work of visiting a neighbour, in nanoseconds.
_VISIT_WORK = 4


class Ties(NamedTuple):
    """What a set's members have inside it and outside."""

    #: For each member: its links inside the set, and outside it.
    links: Array
    outside_links: Array
    #: For each member, the share of the vertices that it could be linked to which lie outside the set.
    room: Array
    #: The edges inside the set, and the pairs that could be edges.
    edges: int
    pairs: int
    #: The mean normal score of the weights inside the set.
    score: float
    #: For each of the two sides: its members, and those with a life of their own. A one-sided set has only the first.
    side_sizes: list[int]
    side_lives: list[int]

    @property
    def independent(self) -> int:
        """The number of members with a life of their own."""
        return sum(self.side_lives)


class OutsideTies:
    """Measures the `Ties` of sets, on a view of some `vertices` in ascending order."""

    def __init__(self, view: View, vertices: Vertices) -> None:
        self.view = view
        self.vertices = vertices
        self.degrees = view.graph.degrees()
        self.one_sided = view.model.sides is None
        self.sides = np.zeros(view.n, np.int8) if view.model.sides is None else view.model.sides
        self._side_sizes = np.bincount(self.sides, minlength=2)
        #: For each side, the fewest links that are an ordinary number.
        self._ordinary = np.ones(2)
        for side in np.flatnonzero(self._side_sizes):
            low_degree = np.quantile(self.degrees[self.sides == side], _RARELY)
            self._ordinary[side] = max(1, _ORDINARY * low_degree)
        #: The share of all the vertices that have an ordinary number of links.
        self.ordinary_share = float(np.mean(self.degrees >= self._ordinary[self.sides]))
        self.median_degree = float(np.median(self.degrees))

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
        side_sizes = tally(owners, sides, len(sets))

        # A large group leaves its members fewer vertices to be linked to outside it.
        facing = sides if self.one_sided else 1 - sides
        room = 1 - side_sizes[owners, facing] / self._side_sizes[facing]
        outside_links = self.degrees[packed.members] - packed.links
        has_life = outside_links >= np.maximum(1, self._ordinary[sides] * room)
        side_lives = tally(owners[has_life], sides[has_life], len(sets))

        # Both sums count each edge at its two ends.
        links = np.add.reduceat(packed.links, packed.ends[:-1])
        mean_scores = np.add.reduceat(packed.scores, packed.ends[:-1]) / np.maximum(links, 1)
        pairs = sizes * (sizes - 1) // 2 if self.one_sided else side_sizes.prod(axis=1)
        return [
            Ties(
                links=packed.links[start:stop],
                outside_links=outside_links[start:stop],
                room=room[start:stop],
                edges=int(links[i]) // 2,
                pairs=int(pairs[i]),
                score=float(mean_scores[i]),
                side_sizes=side_sizes[i].tolist(),
                side_lives=side_lives[i].tolist(),
            )
            for i, (start, stop) in enumerate(pairwise(packed.ends.tolist()))
        ]


def tally(owners: Array, classes: Array, sets: int, weights: Array | None = None) -> Array:
    """A row for each set, with its number of items of class 0 and of class 1, or else the sum of their weights.

    Item i belongs to the set `owners[i]`.
    """
    return np.bincount(2 * owners + classes, weights, minlength=2 * sets).reshape(sets, 2)
