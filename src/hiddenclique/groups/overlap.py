"""How far a set's members share their outside contacts.

Two linked members are compared with controls: pairs of vertices that are picked at random from the same graph, and
that have like degrees. `outside_kernel.py` defines how close a pair is.
"""

from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.seeds import stream
from hiddenclique.groups.outside_kernel import MOST_PAIRS, SAMPLE, MemberPairs, measure_pairs
from hiddenclique.groups.outside_ties import OutsideTies, tally
from hiddenclique.native.pool import spread_range

#: The random sets whose pairs are the controls. They give some 25,000 pairs.
_CONTROL_SETS = 28
#: Such a set is drawn in three ways, and each way draws this many vertices, so that all of its pairs are measured.
_MOST_DRAWS = SAMPLE // 3
#: In a small graph each way draws one vertex in this many, so that most of the graph lies outside the set.
_VERTICES_PER_DRAW = 24
#: The degree past which the square of the degree stops favouring a vertex, so that hubs do not take all the draws.
_BUSY = 40
#: The classes of like degrees that the pairs are sorted into.
_CLASSES = 16
#: A mean over less than this share of a set's pairs tells nothing.
_TELLING = 0.1
#: The work of measuring a usual set, in nanoseconds.
_SET_WORK = 500_000
#: This stands for a share of 0 where a logarithm is taken.
_LEAST_SHARE = 1e-300


class Overlap:
    """Measures the overlap of sets in one graph."""

    def __init__(self, outside: OutsideTies) -> None:
        self.outside = outside

    def of(self, sets: list[Vertices]) -> list[float | None]:
        """For each set, the mean `_rarity` of its linked pairs. It is None if no such pair has outside links.

        In a two-sided set, the pairs on one side that share a member have a mean of their own, and the higher counts.
        """
        owners, pairs = self._pairs(sets, linked=True)
        controls = self._controls
        rarity = np.empty(len(owners))
        for kind in np.unique(pairs.kinds):
            rarity[pairs.kinds == kind] = _rarity(_of_kind(pairs, kind), _of_kind(controls, kind))
        is_across = pairs.kinds == 1
        counts = tally(owners, is_across, len(sets))
        means = tally(owners, is_across, len(sets), rarity) / np.maximum(counts, 1)
        totals = counts.sum(axis=1)
        is_telling = counts >= _TELLING * totals[:, None]
        overlaps = np.where(is_telling, means, 0).max(axis=1)
        return [overlap if total else None for overlap, total in zip(overlaps.tolist(), totals, strict=True)]

    @cached_property
    def _controls(self) -> MemberPairs:
        """Pairs of random vertices. Some are drawn by degree or by its square, so that every class has pairs."""
        rng = stream(0, "groups/controls")
        degrees = self.outside.degrees
        sides = self.outside.sides
        draws_per_set = min(_MOST_DRAWS, 1 + len(degrees) // _VERTICES_PER_DRAW)
        draws = []
        for favour in np.minimum(degrees, 1), degrees, np.minimum(degrees, _BUSY) ** 2:
            # Each side gets half of the draws.
            odds = favour / np.maximum(1, np.bincount(sides, favour))[sides]
            draws.append(rng.choice(self.outside.vertices, (_CONTROL_SETS, draws_per_set), p=odds / odds.sum()))
        sets = [np.unique(drawn) for drawn in np.hstack(draws)]
        _, pairs = self._pairs(sets, linked=False)
        return pairs

    def _pairs(self, sets: list[Vertices], linked: bool) -> tuple[Array, MemberPairs]:
        """The set of each pair of members, and the pairs. Closeness is divided by about what is expected."""
        view = self.outside.view
        network = view.network
        packed = self.outside.packed(sets)
        # Each set's table has a row for each field of `MemberPairs`, and a column for each pair.
        tables: dict[int, Array] = {}

        def measure(start: int, stop: int) -> None:
            marks = np.zeros(view.n, np.int8)
            reach = np.zeros(view.n, np.float32)
            table = np.empty((len(MemberPairs._fields), MOST_PAIRS))
            for i in range(start, stop):
                current().check()
                count = measure_pairs(network, packed, i, linked, marks, reach, MemberPairs(*table))
                tables[i] = table[:, :count].astype(np.float32)

        spread_range(measure, len(sets), _SET_WORK * len(sets))
        in_order = [tables[i] for i in range(len(sets))]
        owners = np.repeat(np.arange(len(sets)), [table.shape[1] for table in in_order])
        pairs = MemberPairs(*np.concatenate(in_order, axis=1))
        # A pair's expected closeness is about its product, divided by the sum of the degrees outside its set.
        degrees_inside = np.add.reduceat(self.outside.degrees[packed.members], packed.ends[:-1])
        degrees_outside = len(network.neighbours) - degrees_inside
        closeness = degrees_outside[owners] * pairs.closeness / pairs.products
        return owners, MemberPairs(pairs.kinds.astype(np.int8), pairs.products, closeness)


def _of_kind(pairs: MemberPairs, kind: int) -> MemberPairs:
    chosen = pairs.kinds == kind
    return MemberPairs(pairs.kinds[chosen], pairs.products[chosen], pairs.closeness[chosen])


def _rarity(pairs: MemberPairs, controls: MemberPairs) -> Array:
    """For each pair, -ln u, where u is the share of the controls with a like product that are as close.

    For strangers u is uniform, so the mean is 1 in any graph, however clustered or sparse it is.
    """
    bounds = _class_bounds(controls.products)
    classes = np.searchsorted(bounds, pairs.products)
    control_classes = np.searchsorted(bounds, controls.products)
    rarity = np.empty(len(classes))
    for i in range(len(bounds) + 1):
        closeness = pairs.closeness[classes == i]
        usual = np.sort(controls.closeness[control_classes == i])
        # Among ties, such as the many pairs with no path at all, u is anywhere from `low` to `high`.
        high = 1 - np.searchsorted(usual, closeness, "left") / (len(usual) + 1)
        low = 1 - (np.searchsorted(usual, closeness, "right") + 1) / (len(usual) + 1)
        rarity[classes == i] = _mean_negative_log(low, high)
    return rarity


def _class_bounds(products: Array) -> Array:
    """The products that cut these into classes of about equal size, none of which is empty."""
    ordered = np.sort(products)
    class_size = 1 + len(ordered) // _CLASSES
    bounds = np.unique(ordered[class_size::class_size])
    return np.asarray(bounds[bounds < ordered.max(initial=0)])


def _mean_negative_log(low: Array, high: Array) -> Array:
    """The mean of -ln u for u from `low` to `high`. Its integral is u - u ln u."""
    return np.asarray(1 - (high * np.log(high) - low * np.log(np.maximum(low, _LEAST_SHARE))) / (high - low))
