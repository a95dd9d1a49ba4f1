"""Candidates: small, tight groups that need not be significant, such as the complexes of a protein network.

They are local maxima of cohesion, after Nepusz, Yu and Paccanaro: the weight of the edges inside a set, as a share of
the weight of all the edges that touch it. Each member adds a penalty to the latter, for edges that were not observed.
"""

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.groups.network import Model, View
from hiddenclique.groups.ranking import Ranked, shared_members, unjudged
from hiddenclique.groups.refining import Candidate, Refiner, Sizes
from hiddenclique.groups.search import Search
from hiddenclique.groups.weights import rank_intervals

#: The penalties, in edges of average weight. The high one finds the cores that are surest, and those are listed first.
_PENALTIES = 8.0, 2.0
#: The largest candidate, unless a size is asked for. A larger group that is tight is also significant.
_LARGEST = 50
#: Two sets are one if the product of the shares that each has in the other is at least this.
_SAME = 0.9


def _strengths(search: Search) -> Array:
    """Each edge's rank by weight, scaled to a mean of 1. Ranks make the unit of the weights, and outliers, harmless."""
    if search.amounts is None:
        return np.ones(len(search.view.keys), np.float32)
    places, shares = rank_intervals(search.amounts)
    return np.asarray((shares[:-1] + shares[1:])[places], np.float32)


def _cohesive(search: Search, strengths: Array, penalty: float) -> list[Vertices]:
    """The sets that grow from single vertices, from the most cohesive and dense to the least."""
    view, (least, most) = search.view, search.sizes
    model, degrees = view.model, view.graph.degrees()
    touching = penalty + view.sums(strengths)
    cohesive = View(
        Model(model.null._replace(cohesive=True), touching, model.sides, model.suspects), view.keys, strengths
    )
    near = model.suspects | (view.graph.matvec(model.suspects) > 0) if model.null.suspects else degrees > 0
    refiner = Refiner(cohesive, Sizes(2, min(most, _LARGEST)) if least < most else search.sizes)
    ranked = {}
    for vertices, cohesion in refiner.improve(list(np.flatnonzero(near)[:, None])):
        if len(vertices) >= least and (not model.null.suspects or model.suspects[vertices].any()):
            inside = touching[vertices].sum() * cohesion / (1 + cohesion)
            ranked[tuple(np.sort(vertices).tolist())] = cohesion * inside / (len(vertices) * (len(vertices) - 1))
    return [np.array(members) for members in sorted(ranked, key=ranked.__getitem__, reverse=True)]


def candidates_beyond(search: Search, groups: list[Ranked]) -> list[Ranked]:
    """The cohesive sets that differ from these groups and from each other."""
    search.run.stage, strengths = "looking for candidates", _strengths(search)
    sets = [group.found.vertices for group in groups]
    sets += [own for penalty in _PENALTIES for own in _cohesive(search, strengths, penalty)]
    shared, chosen = shared_members(sets, _SAME) if sets else {}, dict.fromkeys(range(len(groups)))
    for i in range(len(groups), len(sets)):
        others = shared.get(i, {}).items()
        if not any(j in chosen and count**2 >= _SAME * len(sets[i]) * len(sets[j]) for j, count in others):
            chosen[i] = None
    scored = search.refiner.improve([sets[i] for i in list(chosen)[len(groups) :]], turns=0)
    # A set that passes for significant here is a variant of a listed group, whose evidence it must not claim again.
    return unjudged(search, [Candidate(found.vertices, 0.0) if found.significant else found for found in scored])
