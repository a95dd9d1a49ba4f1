"""Whether a set's members have lives of their own, which is the first half of being strangers outside it.

A member has a life of its own if it has about as many links outside the set as an ordinary vertex has in all. The
authors of one paper, or a team that talks mostly to itself, do not. `overlap.py` has the second half.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups import outside_kernel as kernels
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread_range

#: Take the degree that the second share of the vertices fall short of. A number of links is ordinary if it is at least
#: the first share of that.
_ORDINARY, _RARELY = 0.75, 0.1
#: In a hidden group, members have a life of their own at least this share as often as random vertices would.
_NEARLY_ALL = 0.85
#: Fewer such members than this prove nothing: in a sparse graph, some of its many small communities look the same.
_FEWEST = 5
#: A one-sided group of k may fall short of that share by this much over √k, for luck.
_LUCK = 0.6
#: But its members must have, on average, this share of the median degree outside it.
_FULL_LIVES = 0.55
#: A two-sided group needs a few such members on each side, or else many on one, and then only that side counts. The
#: latter happens when real accounts rate products that were made up for them.
_FEW, _MANY = 4, 15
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
    #: The number of members with a life of their own.
    independent: int
    #: Their share of the members, or of one side if that counts for more. It is 0 unless the set could be hidden.
    share: float


class Outside:
    """The measures of sets that look outside them, taken on a view of some `vertices` in ascending order."""

    def __init__(self, view: View, vertices: Vertices) -> None:
        self.view, self.vertices, self.degrees = view, vertices, view.graph.degrees()
        self.sides = np.zeros(view.n, np.int8) if view.model.sides is None else view.model.sides
        self._counts = np.bincount(self.sides, minlength=2)
        low = [np.quantile(self.degrees[self.sides == side], _RARELY) if self._counts[side] else 0 for side in (0, 1)]
        self._ordinary = np.maximum(1, _ORDINARY * np.array(low))
        self._usual = float(np.mean(self.degrees >= self._ordinary[self.sides]))

    def packed(self, sets: list[Vertices]) -> kernels.Sets:
        """Some sets as kernels take them, in the view's numbering and with their links counted."""
        members = np.concatenate(sets)
        members = members if self.vertices[-1] < self.view.n else np.searchsorted(self.vertices, members)
        ends = np.cumsum([0, *map(len, sets)])
        packed = kernels.Sets(members, ends, np.zeros(len(members), np.int64), np.zeros(len(members)))
        network = self.view.network
        spread_range(
            lambda start, stop: kernels.count_links(network, packed, np.zeros(self.view.n, np.int8), start, stop),
            len(sets),
            _VISIT_WORK * float(self.degrees[members].sum()),
        )
        return packed

    def ties(self, sets: list[Vertices]) -> list[Ties]:
        """The ties of each of some sets, none of which is empty."""
        members, ends, links, scores = self.packed(sets)
        sides, sizes, one_sided = self.sides[members], np.diff(ends), self.view.model.sides is None

        def sums(values: Array) -> Array:
            return np.add.reduceat(values, ends[:-1], dtype=np.result_type(values, np.int64))

        counts = np.array([sizes - sums(sides), sums(sides)])
        # A large group leaves its members fewer vertices to be linked to outside it.
        facing, owners = sides if one_sided else 1 - sides, np.repeat(np.arange(len(sets)), sizes)
        left, outside = 1 - counts[facing, owners] / self._counts[facing], self.degrees[members] - links
        independent = outside >= np.maximum(1, self._ordinary[sides] * left)
        lives = np.array([sums(independent & (sides == side)) for side in (0, 1)])
        shares = lives.sum(axis=0) / sizes
        if one_sided:
            shares *= sums(outside - _FULL_LIVES * np.median(self.degrees) * left) >= 0
        else:
            one_side = (lives * (lives >= _MANY) / np.maximum(counts, 1)).max(axis=0)
            shares = np.maximum(shares * (lives.min(axis=0) >= _FEW), one_side)
        needed = np.maximum(0.5, self._usual * (_NEARLY_ALL - one_sided * _LUCK / np.sqrt(sizes)))
        shares *= (shares >= needed) & (lives.sum(axis=0) >= _FEWEST)

        arcs, pairs = sums(links), sizes * (sizes - 1) // 2 if one_sided else counts.prod(axis=0)
        figures = arcs // 2, pairs, sums(scores) / np.maximum(arcs, 1), lives.sum(axis=0), shares
        return list(map(Ties, (links[a:b] for a, b in pairwise(ends.tolist())), *(own.tolist() for own in figures)))
