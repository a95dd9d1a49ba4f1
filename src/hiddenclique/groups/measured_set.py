"""A set with the measures that decide its kind and its rank."""

from typing import NamedTuple

from hiddenclique.groups.outside_ties import Ties
from hiddenclique.groups.refiner import ScoredSet
from hiddenclique.groups.search import GroupSearch


class MeasuredSet(NamedTuple):
    """A set, what has been measured of it, and what `hidden_rule.py` makes of that."""

    found: ScoredSet
    ties: Ties
    #: What ranks it among the sets of its kind, the highest first.
    merit: float
    #: This is costly, so it is None until `with_overlaps` is asked for it. It stays so if it cannot be told.
    overlap: float | None = None
    hidden: bool = False

    @property
    def size(self) -> int:
        """The number of members."""
        return len(self.found.vertices)


def with_ties(search: GroupSearch, sets: list[ScoredSet]) -> list[MeasuredSet]:
    """Sets with their ties, in the order given. None is marked as hidden, and the merit of each is its surprise."""
    if not sets:
        return []
    all_ties = search.outside.of([found.vertices for found in sets])
    return [MeasuredSet(found, ties, merit=found.surprise) for found, ties in zip(sets, all_ties, strict=True)]


def with_overlaps(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The same sets with their overlaps."""
    missing = [i for i, group in enumerate(groups) if group.overlap is None]
    if not missing:
        return groups
    overlaps = search.overlap.of([groups[i].found.vertices for i in missing])
    completed = list(groups)
    for i, overlap in zip(missing, overlaps, strict=True):
        completed[i] = groups[i]._replace(overlap=overlap)
    return completed
