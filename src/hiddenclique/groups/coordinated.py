"""Coordinated sets of accounts as groups of a search, which the ranking can set beside the others."""

import math
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.groups.measured_set import MeasuredSet, with_ties
from hiddenclique.groups.refiner import ScoredSet
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.timing.activity import share_in_moments
from hiddenclique.groups.timing.coordination import Coordination
from hiddenclique.groups.timing.moments import TimedSet


def coordinated_sets(search: GroupSearch) -> Iterator[TimedSet]:
    """Significant sets of accounts, with overlaps, whose groups the search may list."""
    if search.rows is None:
        return
    search.budget.stage = "looking for accounts that act together"
    suspects = np.flatnonzero(search.model.suspects)
    for timed in Coordination(search.rows.log, search.sizes.most).groups(suspects):
        members = _members(search, timed)
        if search.allows_size(len(members)) and search.model.allows(members):
            yield timed


def with_targets(search: GroupSearch, timed: TimedSet) -> Vertices:
    """A set's accounts and the targets of its moments, in ascending order."""
    assert search.rows is not None
    return np.union1d(timed.accounts, search.rows.log.targets[timed.places])


def _members(search: GroupSearch, timed: TimedSet) -> Vertices:
    return timed.accounts if search.model.sides is None else with_targets(search, timed)


def measured(search: GroupSearch, sets: list[TimedSet]) -> list[MeasuredSet]:
    """The groups of some sets. Each has more merit the more of its accounts' activity it holds."""
    groups = []
    scored = [ScoredSet(_members(search, timed), timed.surprise) for timed in sets]
    for group, timed in zip(with_ties(search, scored), sets, strict=True):
        assert search.rows is not None
        merit = timed.surprise * math.sqrt(share_in_moments(search.rows, timed))
        groups.append(group._replace(kind="coordinated", merit=merit, timed=timed))
    return groups
