"""Whether a set's members share their outside contacts, which is the second half of being strangers outside it.

Two linked members are compared with pairs of vertices that are picked at random from the same graph, and that have
like degrees. `groups/outside_kernel.py` defines how close a pair is.
"""

import math
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.core.seeds import stream
from hiddenclique.groups import outside_kernel as kernels
from hiddenclique.groups.outside_ties import Outside
from hiddenclique.native.pool import spread_range

#: The overlap of strangers is 1 on average. A hidden group of k members may have the first number plus the second
#: divided by √k, which allows for luck, but never more than the third.
_OVERLAP, _OVERLAP_LUCK, _MOST_OVERLAP = 1.15, 1.6, 1.55
#: The random sets whose pairs show how close strangers are, and the classes of degrees that the pairs are sorted into.
_CONTROLS, _CLASSES = 28, 16
#: The degree past which the square of the degree stops favouring a vertex, so that hubs do not take all the draws.
_BUSY = 40
#: A mean over less than this share of a set's pairs tells nothing.
_TELLING = 0.1
#: The work of measuring a usual set, in nanoseconds.
_SET_WORK = 500_000


class Overlap:
    """The overlap of sets in one graph."""

    def __init__(self, outside: Outside) -> None:
        self.outside, self.view = outside, outside.view

    def _pairs(self, sets: list[Vertices], linked: bool) -> tuple[Array, kernels.Pairs]:
        """Pairs of the sets' members, and the set of each. Closeness is divided by about what is expected."""
        packed, network, measured = self.outside.packed(sets), self.view.network, {}
        stubs = len(network.neighbours) - np.add.reduceat(self.outside.degrees[packed.members], packed.ends[:-1])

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
        """Pairs of random vertices. Some are drawn by degree or by its square, so that every class has pairs."""
        rng, degrees, sides = stream(0, "groups/controls"), self.outside.degrees, self.outside.sides
        shape, draws = (_CONTROLS, min(kernels.SAMPLE // 3, 1 + self.view.n // 24)), []
        for odds in np.minimum(degrees, 1), degrees, np.minimum(degrees, _BUSY) ** 2:
            odds = odds / np.bincount(sides, odds)[sides].clip(1)
            draws.append(rng.choice(self.outside.vertices, shape, p=odds / odds.sum()))
        return self._pairs([np.unique(own) for own in np.hstack(draws)], linked=False)[1]

    def of(self, sets: list[Vertices]) -> list[float | None]:
        """For each set, the mean `_rarity` of its linked pairs. It is None if no such pair has outside links.

        In a two-sided set, the pairs on one side that share a member have a mean of their own, and the higher counts.
        """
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
    return overlap is not None and overlap < min(_MOST_OVERLAP, _OVERLAP + _OVERLAP_LUCK / math.sqrt(size))
