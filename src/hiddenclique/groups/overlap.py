"""How far a set's members share their outside contacts.

Their closeness, as `overlap_kernel.py` defines it, is ranked among that of controls with like degrees. A rank counts as
the rarity -ln u, where u is the share of the controls that are as close. For strangers u is uniform, so the mean rarity
is 1 in any graph, however clustered or sparse it is. Each of two comparisons shows communities that the other misses.

- A member's closeness to the rest of the set is compared with that of outsiders.
- The closeness of two linked members is compared with that of random pairs.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import check
from hiddenclique.core.seeds import stream
from hiddenclique.groups.outside_ties import OutsideTies, chance_of_mean
from hiddenclique.groups.overlap_kernel import Paths, find_links, measure_pairs, new_paths, rank_members
from hiddenclique.native.keys import pack
from hiddenclique.native.pool import spread_range

#: The most members of a set that are measured, and the outsiders that each is compared with.
_SAMPLE = 40
_CONTROLS = 40
#: The overlap of k random vertices varies as much as a mean of k times this many independent rarities.
_RARITIES_PER_MEMBER = 1.4
#: The random sets whose pairs are the controls, and the vertices of each that are drawn in each of three ways.
_CONTROL_SETS = 28
_MOST_DRAWS = 10
#: In a small graph each way draws one vertex in this many, so that most of the graph lies outside the set.
_VERTICES_PER_DRAW = 24
#: The degree past which the square of the degree stops favouring a vertex, so that hubs do not take all the draws.
_BUSY = 40
#: The classes of like degrees that the pairs are sorted into.
_CLASSES = 16
#: The work of measuring a usual set, in nanoseconds.
_SET_WORK = 500_000
#: This stands for a share of 0 where a logarithm is taken.
_LEAST_SHARE = 1e-300


class Overlap(NamedTuple):
    """The mean rarity of a set's two comparisons, and about the chance that a random set has so high a mean."""

    mean: float
    chance: float


class _Sample(NamedTuple):
    """A set, some of its members in ascending order, and the links that those have outside it, which are never 0."""

    members: Vertices
    chosen: Vertices
    links: Array


class OverlapMeasure:
    """Measures the overlap of sets in one graph."""

    def __init__(self, outside: OutsideTies) -> None:
        self._outside = outside
        self._network = outside.view.network

    def of(self, sets: list[Vertices]) -> list[Overlap | None]:
        """The overlap of each set. It is None if fewer than two members have outside links."""
        samples = self._samples(sets)
        measurable = [i for i, sample in enumerate(samples) if len(sample.chosen) > 1]
        controls = self._control_pairs
        found: list[Overlap | None] = [None] * len(sets)

        def measure(start: int, stop: int) -> None:
            paths = new_paths(self._outside.view.n)
            batch = [samples[i] for i in measurable[start:stop]]
            of_members = self._of_members(paths, batch)
            of_pairs = self._of_linked_pairs(paths, batch, *controls)
            means = np.nanmean([of_members, of_pairs], axis=0).tolist()
            for i, sample, mean in zip(measurable[start:stop], batch, means, strict=True):
                found[i] = Overlap(mean, chance_of_mean(_RARITIES_PER_MEMBER * len(sample.chosen), mean))

        if measurable:
            spread_range(measure, len(measurable), _SET_WORK * len(measurable))
        return found

    def _samples(self, sets: list[Vertices]) -> list[_Sample]:
        packed = self._outside.packed([np.sort(members) for members in sets])
        outside_links = self._outside.degrees[packed.members] - packed.links
        samples = []
        cuts = packed.ends[1:-1]
        for members, links in zip(np.split(packed.members, cuts), np.split(outside_links, cuts), strict=True):
            places = np.flatnonzero(links)
            if len(places) > _SAMPLE:
                places = places[np.arange(_SAMPLE) * len(places) // _SAMPLE]
            samples.append(_Sample(members, members[places], links[places]))
        return samples

    def _of_members(self, paths: Paths, batch: list[_Sample]) -> Array:
        """For each set, the mean rarity of its members among their controls."""
        counts = np.array([len(sample.chosen) for sample in batch])
        controls = self._controls(batch, counts)
        ranks = np.zeros((len(controls), 3), np.int64)
        for sample, stop in zip(batch, np.cumsum(counts).tolist(), strict=True):
            check()
            rows = slice(stop - len(sample.chosen), stop)
            rank_members(self._network, paths, sample.members, sample.chosen, controls[rows], ranks[rows])
        return _means(_rarities(*ranks.T), counts)

    def _controls(self, batch: list[_Sample], counts: Array) -> Array:
        """A row for each chosen member, of vertices on its side whose degrees are nearest to its outside links."""
        keys = self._outside.sorted_degrees
        sides = self._outside.sides[np.concatenate([sample.chosen for sample in batch])]
        links = np.concatenate([sample.links for sample in batch])
        side_starts, side_stops = (np.searchsorted(keys, pack(sides + step, 0)) for step in (0, 1))
        firsts, stops = (np.searchsorted(keys, pack(sides, links + step)) for step in (0, 1))
        widths = np.minimum(np.maximum(_CONTROLS, stops - firsts), side_stops - side_starts)
        starts = np.clip((firsts + stops - widths) // 2, side_starts, side_stops - widths)
        # Where more vertices are alike than are needed, each member takes an even sample of its own.
        shifts = np.concatenate([np.arange(count) / count for count in counts.tolist()])
        steps = np.arange(_CONTROLS) + shifts[:, None]
        places = starts[:, None] + (steps * widths[:, None] / _CONTROLS).astype(np.int64)
        return np.asarray(self._outside.by_degree[places])

    def _of_linked_pairs(self, paths: Paths, batch: list[_Sample], bounds: Array, usual: Array) -> Array:
        """For each set, the mean rarity of its linked pairs among the `usual` ones, or NaN if it has none."""
        measured = []
        for sample in batch:
            check()
            is_linked = np.zeros((len(sample.chosen), len(sample.chosen)), np.bool_)
            find_links(self._network, sample.chosen, is_linked)
            measured.append(self._pairs(paths, sample, is_linked))
        counts = np.array([len(products) for products, _ in measured])
        products, closeness = map(np.concatenate, zip(*measured, strict=True))
        return _means(_among(usual, np.searchsorted(bounds, products) + 1j * closeness), counts)

    def _pairs(self, paths: Paths, sample: _Sample, is_wanted: Array) -> tuple[Array, Array]:
        """For some pairs: the product of their outside links, and their closeness divided by about what is expected."""
        firsts, seconds = np.nonzero(np.triu(is_wanted, 1))
        closeness = np.empty(len(firsts))
        pairs = np.column_stack([sample.chosen[firsts], sample.chosen[seconds]])
        measure_pairs(self._network, paths, sample.members, pairs, closeness)
        degrees_outside = len(self._network.neighbours) - self._outside.degrees[sample.members].sum()
        return sample.links[firsts] * sample.links[seconds], closeness * degrees_outside / sample.links[firsts]

    @cached_property
    def _control_pairs(self) -> tuple[Array, Array]:
        """The products that cut random pairs into classes, and those pairs as `_among` takes them."""
        outside = self._outside
        rng = stream(0, "groups/controls")
        draws_per_set = min(_MOST_DRAWS, 1 + len(outside.degrees) // _VERTICES_PER_DRAW)
        draws = []
        # Some are drawn by degree or by its square, so that every class has pairs. Each side gets half of the draws.
        for favour in np.minimum(outside.degrees, 1), outside.degrees, np.minimum(outside.degrees, _BUSY) ** 2:
            odds = favour / np.maximum(1, np.bincount(outside.sides, favour))[outside.sides]
            draws.append(rng.choice(outside.vertices, (_CONTROL_SETS, draws_per_set), p=odds / odds.sum()))
        paths = new_paths(outside.view.n)
        measured = []
        for sample in self._samples([np.unique(drawn) for drawn in np.hstack(draws)]):
            check()
            sides = outside.sides[sample.chosen]
            measured.append(self._pairs(paths, sample, (sides[:, None] != sides) | outside.one_sided))
        products, closeness = map(np.concatenate, zip(*measured, strict=True))
        class_size = 1 + len(products) // _CLASSES
        bounds = np.unique(np.sort(products)[class_size::class_size])
        bounds = bounds[bounds < products.max(initial=0)]
        return bounds, np.sort(np.searchsorted(bounds, products) + 1j * closeness)


def _means(values: Array, counts: Array) -> Array:
    """The mean of each run of so many values. That of none is NaN."""
    sums = np.bincount(np.repeat(np.arange(len(counts)), counts), values, len(counts))
    return np.asarray(sums / np.where(counts, counts, np.nan))


def _among(controls: Array, pairs: Array) -> Array:
    """The rarity of each pair among the sorted controls of its class.

    A pair is a complex number, because those sort by one part and then the other: its class, and its closeness.
    """
    first = np.searchsorted(controls, pairs.real)
    end = np.searchsorted(controls, pairs.real + 1)
    closer = end - np.searchsorted(controls, pairs, "right")
    return _rarities(closer, end - closer - np.searchsorted(controls, pairs), end - first)


def _rarities(closer: Array, as_close: Array, controls: Array) -> Array:
    """Each -ln u. Among ties, such as the many vertices with no path at all, it is the mean over their range of u."""
    low = closer / (controls + 1)
    high = (closer + as_close + 1) / (controls + 1)
    # The integral of -ln u is u - u ln u.
    return np.asarray(1 - (high * np.log(high) - low * np.log(np.maximum(low, _LEAST_SHARE))) / (high - low))
