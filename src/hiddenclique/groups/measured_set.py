"""A set with the measures that decide its kind and its rank."""

import math
from typing import NamedTuple

from hiddenclique.groups.outside_ties import Ties
from hiddenclique.groups.overlap import Overlap
from hiddenclique.groups.refiner import ScoredSet
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.timing.moments import TimedSet


class MeasuredSet(NamedTuple):
    """A set, and what has been measured and made of it."""

    found: ScoredSet
    ties: Ties
    #: A `Group.kind`, and what ranks it among the sets of that kind, the highest first.
    kind: str
    merit: float
    #: This is costly, so it is None until `with_overlaps` is asked for it. It stays so if it cannot be told.
    overlap: Overlap | None = None
    #: For a coordinated group, its accounts and their moments.
    timed: TimedSet | None = None
    #: Whether it is a candidate that owes its evidence to a significant group.
    variant: bool = False

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.found.vertices)

    @property
    def strangers_p(self) -> float:
        """The chance that a random set has as few links outside it and as much overlap, by Fisher's method."""
        product = self.ties.few_links_p
        if self.overlap is not None:
            product *= self.overlap.chance
        return product * (1 - math.log(product)) if product else 0.0


def with_ties(search: GroupSearch, sets: list[ScoredSet]) -> list[MeasuredSet]:
    """Sets with their ties, in the order given. Each is a community or a candidate, and its merit is its surprise."""
    if not sets:
        return []
    all_ties = search.outside.of([found.vertices for found in sets])
    return [
        MeasuredSet(found, ties, "community" if found.significant else "candidate", merit=found.surprise)
        for found, ties in zip(sets, all_ties, strict=True)
    ]


def with_overlaps(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The same sets with their overlaps."""
    missing = [i for i, group in enumerate(groups) if group.overlap is None]
    if not missing:
        return groups
    measured = search.overlap.of([groups[i].found.vertices for i in missing])
    completed = list(groups)
    for i, overlap in zip(missing, measured, strict=True):
        completed[i] = groups[i]._replace(overlap=overlap)
    return completed
