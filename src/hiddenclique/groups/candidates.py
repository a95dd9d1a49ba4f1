"""Candidates: small, tight groups that need not be significant, such as the complexes of a protein network.

They are local maxima of cohesion, after Nepusz, Yu and Paccanaro: the weight of the edges inside a set, as a share of
the weight of all the edges that touch it. Each member adds a penalty to the latter, for edges that were not observed.
"""

import statistics
from collections import Counter
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.ranking import Ranked, unjudged
from hiddenclique.groups.refiner import Candidate, Refiner, Sizes
from hiddenclique.groups.search import Search
from hiddenclique.groups.view import NullModel, View

#: The penalties, in edges of average weight. The high one finds tight cores, and the low one whole groups.
_PENALTIES = 8.0, 2.0
#: The largest candidate, unless a size is asked for. A larger group that is tight is also significant.
_LARGEST = 50


def _strengths(search: Search) -> Array:
    """Each edge's rank by weight, scaled to a mean of 1. Ranks make the unit of the weights, and outliers, harmless."""
    if search.amounts is None:
        return np.ones(len(search.view.keys), np.float32)
    _, places, counts = np.unique(search.amounts, return_inverse=True, return_counts=True)
    shares = np.append(0, np.cumsum(counts)) / len(places)
    return np.asarray((shares[:-1] + shares[1:])[places], np.float32)


def _cohesive(search: Search, strengths: Array, penalty: float) -> Iterator[tuple[tuple[int, ...], float]]:
    """For each vertex, the set that grows from it, and that set's weight inside."""
    view, (least, most) = search.view, search.sizes
    model, touching = view.model, penalty + view.sums(strengths)
    cohesive = NullModel(model.null._replace(cohesive=True), touching, model.sides, model.suspects)
    sizes = Sizes(2, min(most, _LARGEST)) if least < most else search.sizes
    near = model.suspects | (view.graph.matvec(model.suspects) > 0) if model.null.suspects else touching > penalty
    refiner = Refiner(View(cohesive, view.keys, strengths, view.graph), sizes)
    for vertices, cohesion in refiner.improve(list(np.flatnonzero(near)[:, None])):
        if len(vertices) >= least and (not model.null.suspects or model.suspects[vertices].any()):
            yield tuple(np.sort(vertices).tolist()), float(touching[vertices].sum()) * cohesion / (1 + cohesion)


def candidates_beyond(search: Search, groups: list[Ranked]) -> list[Ranked]:
    """The cohesive sets other than these groups. First come those that are cohesive, dense and often reached."""
    search.run.stage, strengths = "looking for candidates", _strengths(search)
    reached = [found for penalty in _PENALTIES for found in _cohesive(search, strengths, penalty)]
    inside, times = dict(reached), Counter(members for members, _ in reached)
    touching = statistics.geometric_mean(_PENALTIES) + search.view.sums(strengths)

    def merit(members: tuple[int, ...]) -> float:
        k, weight = len(members), inside[members]
        return float(
            weight / (touching[list(members)].sum() - weight) * weight / (k * (k - 1)) * (times[members] / k) ** 0.5
        )

    listed = {tuple(group.found.vertices.tolist()) for group in groups}
    sets = sorted((members for members in inside if members not in listed), key=merit, reverse=True)
    scored = search.refiner.improve(list(map(np.array, sets)), turns=0)
    # A set that passes for significant here is a variant of a listed group, whose evidence it must not claim again.
    return unjudged(search, [Candidate(found.vertices, 0.0) if found.significant else found for found in scored])
