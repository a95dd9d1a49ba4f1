"""Candidates: small, tight groups that need not be significant, such as the complexes of a protein network.

They are local maxima of cohesion, after Nepusz, Yu and Paccanaro: the weight of the edges inside a set, as a share of
the weight of all the edges that touch it. Each member adds a penalty to the latter, for edges that were not observed.
"""

import statistics
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.measured_set import MeasuredSet, with_ties
from hiddenclique.groups.refiner import Refiner, ScoredSet, Sizes
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.view import NullModel, View

#: A set's vertices in ascending order, so that equal sets are equal keys.
Members: TypeAlias = tuple[int, ...]

#: The penalties, in edges of average weight. The high one finds tight cores, and the low one whole groups.
_PENALTIES = 8.0, 2.0
#: The smallest candidate, unless a size is asked for. Many complexes are just two proteins.
_SMALLEST = 2
#: The largest candidate, unless a size is asked for. A larger group that is tight is also significant.
_LARGEST = 50


def candidates_beyond(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The cohesive sets other than these groups, the surest first."""
    search.budget.stage = "looking for candidates"
    listed = {tuple(group.found.vertices.tolist()) for group in groups}
    sets = [np.array(members) for members in _cohesive_sets(search) if members not in listed]
    scored = search.refiner.score(sets)
    # A set that passes for significant here is a variant of a listed group, whose evidence it must not claim again.
    modest = [ScoredSet(found.vertices, 0.0) if found.significant else found for found in scored]
    pairs = zip(with_ties(search, modest), scored, strict=True)
    return [candidate._replace(variant=found.significant) for candidate, found in pairs]


def _cohesive_sets(search: GroupSearch) -> list[Members]:
    """The local maxima of cohesion. First come those that are cohesive, dense and often reached."""
    strengths = _strengths(search)
    weights_inside: dict[Members, float] = {}
    times_reached = Counter[Members]()
    for penalty in _PENALTIES:
        for members, weight in _grow_from_each_vertex(search, strengths, penalty):
            weights_inside[members] = weight
            times_reached[members] += 1
    touching = statistics.geometric_mean(_PENALTIES) + search.view.sums(strengths)

    def merit(members: Members) -> float:
        k = len(members)
        inside = weights_inside[members]
        cohesion = inside / (touching[list(members)].sum() - inside)
        recurrence = (times_reached[members] / k) ** 0.5
        return float(cohesion * inside / (k * (k - 1)) * recurrence)

    return sorted(weights_inside, key=merit, reverse=True)


def _strengths(search: GroupSearch) -> Array:
    """Each edge's rank by weight, scaled to a mean of 1. Ranks make the unit of the weights, and outliers, harmless."""
    if search.plain_scores is None:
        return np.ones(len(search.view.keys), np.float32)
    _, places, counts = np.unique(search.plain_scores, return_inverse=True, return_counts=True)
    # Equal weights span a range of ranks, and get the sum of its two ends.
    bounds = np.append(0, np.cumsum(counts)) / len(places)
    strengths = bounds[:-1] + bounds[1:]
    return np.asarray(strengths[places], np.float32)


def _grow_from_each_vertex(search: GroupSearch, strengths: Array, penalty: float) -> Iterator[tuple[Members, float]]:
    """For each vertex, the set that grows from it, and that set's weight inside."""
    view = search.view
    model = view.model
    touching = penalty + view.sums(strengths)
    by_cohesion = NullModel(model.null._replace(cohesive=True), touching, model.sides, model.suspects)
    sizes = search.sizes
    if sizes.least < sizes.most:
        sizes = Sizes(_SMALLEST, min(sizes.most, _LARGEST))
    refiner = Refiner(View(by_cohesion, view.keys, strengths, view.graph), sizes)

    if model.has_suspects:
        is_next_to_suspect = view.graph.matvec(model.suspects) > 0
        starts = np.flatnonzero(model.suspects | is_next_to_suspect)
    else:
        starts = np.flatnonzero(touching > penalty)
    for vertices, cohesion in refiner.improve(list(starts[:, None])):
        if len(vertices) >= search.sizes.least and model.allows(vertices):
            # This solves cohesion = inside / (touching - inside).
            inside = float(touching[vertices].sum()) * cohesion / (1 + cohesion)
            yield tuple(np.sort(vertices).tolist()), inside
