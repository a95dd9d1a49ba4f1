"""A second look at each set, under a null model that stronger groups do not distort.

A group that holds many of the edges makes the null model expect everyone's edges to lead into it. All the other
vertices then seem too closely linked to each other. So a set must also stand out once the links of the groups that
are tighter than it have been taken off the degrees, as far as those links make hubs of their members.
"""

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.measured_set import MeasuredSet
from hiddenclique.groups.refiner import Refiner, ScoredSet
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.view import LEAST_X, NullModel
from hiddenclique.native.keys import distinct

#: The model is fitted again whenever the links that are left have fallen to this share.
_STEP = 0.9


def without_distortion(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The groups that stay significant, each with the lesser of its two surprises."""
    degrees = search.source.degrees()[search.order]
    left = degrees.copy()
    fitted_total = degrees.sum()
    model = search.model
    waiting = sorted(groups, key=lambda group: -group.ties.edges / group.size)
    lowered = _lowered_degrees(search, degrees, waiting)
    result = []
    while waiting:
        count = _lower(left.copy(), waiting, lowered, _STEP * fitted_total)
        batch = waiting[:count] if model is search.model else _rescored(search, model, waiting[:count])
        kept = [i for i, group in enumerate(batch) if group.found.significant]
        result += [batch[i] for i in kept]
        _lower(left, [batch[i] for i in kept], [lowered[i] for i in kept], 0)
        del waiting[:count], lowered[:count]
        if waiting and left.sum() < _STEP * fitted_total:
            fitted_total = left.sum()
            model = NullModel.fit(left, model.sides, model.suspects)
    return result


def _lowered_degrees(search: GroupSearch, degrees: Array, groups: list[MeasuredSet]) -> list[Array]:
    """For each group, its members' outside links, but no fewer than the median degree of the others on their side."""
    sides = np.zeros(len(degrees), np.int8) if search.model.sides is None else search.model.sides
    by_side = [np.sort(degrees[sides == side]) for side in np.unique(sides)]
    lowered = []
    for group in groups:
        members = group.found.vertices
        # Where it matters, the members have the highest degrees, and the others' median lies among the lower ones.
        place = (1 - group.size / len(degrees)) / 2
        medians = np.array([of_side[int(place * len(of_side))] for of_side in by_side])
        lowered.append(np.maximum(degrees[members] - group.ties.links, medians[sides[members]]))
    return lowered


def _lower(left: Array, groups: list[MeasuredSet], lowered: list[Array], least: float) -> int:
    """Lower the degrees that are `left`, group by group, until their sum is under `least`. Returns the groups taken."""
    total = int(left.sum())
    for i, group in enumerate(groups):
        members = group.found.vertices
        fewer = np.minimum(left[members], lowered[i])
        total -= int((left[members] - fewer).sum())
        left[members] = fewer
        if total < least:
            return i + 1
    return len(groups)


def _rescored(search: GroupSearch, model: NullModel, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The groups, with the surprise that a model gives them if that is less."""
    rises = np.log(np.maximum(model.x, LEAST_X) / np.maximum(search.model.x, LEAST_X))
    # Only a set whose edges have become likelier can lose.
    doubted = [i for i, group in enumerate(groups) if group.ties.links @ rises[group.found.vertices] > 0]
    if not doubted:
        return groups
    sets = [groups[i].found.vertices for i in doubted]
    vertices = distinct(np.concatenate(sets))
    if search.listed is None:
        view = search.view_among(vertices).under(model.of(vertices))
        sets = [np.searchsorted(vertices, members) for members in sets]
    else:
        view = search.listed.under(model)
    sizes = search.sizes._replace(most=max(map(len, sets)))
    result = list(groups)
    for i, again in zip(doubted, Refiner(view, sizes).score(sets), strict=True):
        found = groups[i].found
        surprise = min(found.surprise, again.surprise)
        result[i] = groups[i]._replace(found=ScoredSet(found.vertices, surprise), merit=surprise)
    return result
