"""The rule for which groups are hidden.

A group's `strangers_p` is the chance that a random set would be as inward-looking outside it. Its merit is its surprise
times a root of that chance. It is hidden if it passes for a random set, and if its merit is well above what is usual
among the network's own groups.
"""

import math

import numpy as np

from hiddenclique.groups.kinds import LEAST_STRANGERS_P
from hiddenclique.groups.measured_set import MeasuredSet, with_overlaps
from hiddenclique.groups.search import GroupSearch

#: With this root, a chance of one in a hundred costs a group four fifths of its merit.
_ROOT = 1 / 3
#: The usual merit is that of the group in this place, or at which the groups after the first hold this share of the
#: vertices. If there is no such group, groups of strangers are rare, and all are unusual.
_USUAL_PLACE = 10
_USUAL_SHARE = 0.15
#: A hidden group has this many times the usual merit.
_UNUSUAL = 3.0
#: A set with over this share of its members in better sets is a variant of those, and takes no place.
_VARIANT = 0.5


def judged(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The same groups, with the hidden ones marked and given their merit."""
    # The overlap is costly, and can only lower a group's chance and its merit. So it is measured only for the groups
    # that may pass for random sets, and then for those that may have enough merit to make one of them usual.
    possible = with_overlaps(search, [group for group in groups if _passes_for_random(group)])
    weakest = min(map(_merit, filter(_passes_for_random, possible)), default=math.inf)
    others = [group for group in groups if not _passes_for_random(group)]
    rivals = with_overlaps(search, [group for group in others if _UNUSUAL * _merit(group) >= weakest])
    unmeasured = [group for group in others if _UNUSUAL * _merit(group) < weakest]

    by_merit = sorted(((_merit(group), group) for group in possible + rivals), key=lambda pair: -pair[0])
    least_merit = _UNUSUAL * _usual_merit(search, by_merit)
    marked = []
    for merit, group in by_merit:
        is_hidden = _passes_for_random(group) and merit > least_merit
        marked.append(group._replace(kind="hidden", merit=merit) if is_hidden else group)
    return marked + unmeasured


def _passes_for_random(group: MeasuredSet) -> bool:
    return group.strangers_p >= LEAST_STRANGERS_P


def _merit(group: MeasuredSet) -> float:
    return group.found.surprise * math.pow(group.strangers_p, _ROOT)


def _usual_merit(search: GroupSearch, by_merit: list[tuple[float, MeasuredSet]]) -> float:
    is_held = np.zeros(search.source.n, np.bool_)
    place = 0
    held = 0
    for merit, group in by_merit:
        members = group.found.vertices
        fresh = int(np.count_nonzero(~is_held[members]))
        if fresh < _VARIANT * group.size:
            continue
        is_held[members] = True
        place += 1
        if place > 1:
            held += fresh
        if place == _USUAL_PLACE or held > _USUAL_SHARE * search.source.n:
            return merit
    return 0.0
