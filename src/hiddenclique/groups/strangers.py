"""Whether a group's members are strangers outside it, which is what tells a hidden group from a community.

Two things must hold. Most members have a life of their own: about as many links outside the group as an ordinary
vertex has in all. And two linked members are no closer outside the group than two vertices of this graph that are
picked at random. `kernels/acquaintance.py` defines closeness.
"""

import math
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.seeds import stream
from hiddenclique.groups.network import View
from hiddenclique.kernels import acquaintance as kernels
from hiddenclique.kernels.pool import spread_range

#: An ordinary number of links is at least this share of the degree that this share of the vertices fall short of.
_ORDINARY, _RARELY = 0.75, 0.1
#: In a hidden group, members have a life of their own at least this share as often as random vertices would.
_INDEPENDENT = 2 / 3
#: In a two-sided group nearly all must have one: either on both sides, with a few on each, or on one side, with many.
#: The latter happens when real accounts rate products that were made up for them.
_NEARLY_ALL, _FEW, _MANY = 0.85, 4, 15
#: The overlap of strangers is 1 on average. A hidden group of k may have this much, and this much over √k for luck.
_OVERLAP, _LUCK = 1.25, 0.8
#: The random sets whose pairs show how close strangers are, and the classes of degrees that the pairs are sorted into.
_CONTROLS, _CLASSES = 24, 12
#: A mean over less than this share of a set's pairs tells nothing.
_TELLING = 0.1
#: The work of visiting a neighbour, and of measuring a usual set, in nanoseconds.
_VISIT_WORK, _SET_WORK = 4, 500_000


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
    #: Their share of the members, or of one side if that counts for more. It is 0 if they are too few to tell.
    share: float


class Outside:
    """The measures of sets that look outside them, taken on a view of some `vertices` in ascending order."""

    def __init__(self, view: View, vertices: Vertices) -> None:
        self.view, self._vertices, self.degrees = view, vertices, view.graph.degrees()
        self.sides = np.zeros(view.n, np.int8) if view.model.sides is None else view.model.sides
        self._counts = np.bincount(self.sides, minlength=2)
        low = [np.quantile(self.degrees[self.sides == side], _RARELY) if self._counts[side] else 0 for side in (0, 1)]
        self._ordinary = np.maximum(1, _ORDINARY * np.array(low))
        self._usual = float(np.mean(self.degrees >= self._ordinary[self.sides]))

    def _counted(self, sets: list[Vertices]) -> kernels.Sets:
        members = np.concatenate(sets)
        members = members if self._vertices[-1] < self.view.n else np.searchsorted(self._vertices, members)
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
        members, ends, links, scores = self._counted(sets)
        sides, sizes = self.sides[members], np.diff(ends)
        # A large group leaves its members fewer vertices to be linked to outside it.
        facing = sides if self.view.model.sides is None else 1 - sides
        second = np.repeat(np.add.reduceat(sides, ends[:-1], dtype=np.int64), sizes)
        left = 1 - np.where(facing, second, np.repeat(sizes, sizes) - second) / self._counts[facing]
        independent = self.degrees[members] - links >= np.maximum(1, self._ordinary[sides] * left)
        columns = independent & (sides == 0), independent & (sides == 1), sides == 0, sides, scores, links
        sums = np.array([np.add.reduceat(column, ends[:-1], dtype=np.float64) for column in columns])
        lives, counts, (totals, arcs) = sums.reshape(3, 2, -1)
        shares = lives.sum(axis=0) / sizes
        if self.view.model.sides is not None:
            one_side = (lives * (lives >= _MANY) / np.maximum(counts, 1)).max(axis=0)
            shares = np.maximum(shares * (lives.min(axis=0) >= _FEW), one_side)
        pairs = sizes * (sizes - 1) // 2 if self.view.model.sides is None else counts.prod(axis=0).astype(int)
        figures = arcs.astype(int) // 2, pairs, totals / np.maximum(arcs, 1), lives.sum(axis=0).astype(int), shares
        return list(map(Ties, (links[a:b] for a, b in pairwise(ends.tolist())), *(own.tolist() for own in figures)))

    def has_lives(self, ties: Ties) -> bool:
        """Whether enough members have a life of their own for the set to be hidden."""
        return ties.share >= max(0.5, self._usual * (_INDEPENDENT if self.view.model.sides is None else _NEARLY_ALL))

    def _pairs(self, sets: list[Vertices], linked: bool) -> tuple[Array, kernels.Pairs]:
        """Pairs of the sets' members, and the set of each. Closeness is given as a multiple of about what is expected."""
        packed, network, measured = self._counted(sets), self.view.network, {}
        stubs = len(network.neighbours) - np.add.reduceat(self.degrees[packed.members], packed.ends[:-1])

        def measure(start: int, stop: int) -> None:
            marks, reach = np.zeros(self.view.n, np.int8), np.zeros(self.view.n, np.float32)
            out = np.empty((3, 2 * kernels.SAMPLE**2))
            for i in range(start, stop):
                current().check()
                count = kernels.measure_pairs(network, packed, i, linked, marks, reach, kernels.Pairs(*out))
                measured[i] = out[:, :count].astype(np.float32)

        spread_range(measure, len(sets), _SET_WORK * len(sets))
        owners = np.repeat(np.arange(len(sets)), [measured[i].shape[1] for i in range(len(sets))])
        kinds, products, closeness = np.concatenate([measured[i] for i in range(len(sets))], axis=1)
        return owners, kernels.Pairs(kinds.astype(np.int8), products, stubs[owners] * closeness / products)

    @cached_property
    def _controls(self) -> kernels.Pairs:
        """Pairs of random vertices. Half of those are drawn by their degree, so that every class of degrees has some."""
        rng, draws = stream(0, "groups/controls"), min(kernels.SAMPLE // 2, 1 + self.view.n // 16)
        linked, targets = np.flatnonzero(self.degrees), self.view.graph.targets
        sets = [np.union1d(rng.choice(linked, draws), rng.choice(targets, draws)) for _ in range(_CONTROLS)]
        return self._pairs([self._vertices[own] for own in sets], linked=False)[1]

    def overlaps(self, sets: list[Vertices]) -> list[float | None]:
        """For each set, the mean `_rarity` of its linked pairs. It is None if no such pair has outside links.

        In a two-sided set, the pairs on one side that share a member have a mean of their own, and the higher counts.
        """
        if not sets:
            return []
        (owners, pairs), controls = self._pairs(sets, linked=True), self._controls
        rarity = np.empty(len(owners))
        for kind in np.unique(pairs.kinds):
            own, like = pairs.kinds == kind, controls.kinds == kind
            rarity[own] = _rarity(*(x[own] for x in pairs[1:]), *(x[like] for x in controls[1:]))
        cells = 2 * owners + pairs.kinds % 2
        counts, totals = (np.bincount(cells, x, 2 * len(sets)).reshape(-1, 2) for x in (None, rarity))
        telling = counts >= _TELLING * counts.sum(axis=1, keepdims=True)
        means = (telling * totals / np.maximum(counts, 1)).max(axis=1)
        return [mean if count else None for mean, count in zip(means.tolist(), counts.sum(axis=1), strict=True)]


def _rarity(products: Array, closeness: Array, control_products: Array, control_closeness: Array) -> Array:
    """For each pair, -ln u, where u is the share of the random pairs with a like product that are as close.

    For strangers u is uniform, so the mean is 1 in any graph, however clustered or sparse it is.
    """
    ordered = np.sort(control_products)
    bounds = np.unique(ordered[:: 1 + len(ordered) // _CLASSES][1:])
    bounds = bounds[bounds < ordered.max(initial=0)]
    classes, control_classes = np.searchsorted(bounds, products), np.searchsorted(bounds, control_products)
    rarity = np.empty(len(products))
    for i in range(len(bounds) + 1):
        own, control = closeness[classes == i], np.sort(control_closeness[control_classes == i])
        # Among ties, such as the many pairs with no path at all, u is anywhere from `low` to `high`. Take the mean.
        high = 1 - np.searchsorted(control, own, "left") / (len(control) + 1)
        low = 1 - (np.searchsorted(control, own, "right") + 1) / (len(control) + 1)
        rarity[classes == i] = 1 - (high * np.log(high) - low * np.log(np.maximum(low, 1e-300))) / (high - low)
    return rarity


def are_strangers(overlap: float | None, size: int) -> bool:
    """Whether strangers could have this overlap."""
    return overlap is not None and overlap < _OVERLAP + _LUCK / math.sqrt(size)
