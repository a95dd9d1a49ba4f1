"""From many overlapping sets to a ranked list of distinct groups."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import current
from hiddenclique.groups.outside_ties import Ties
from hiddenclique.groups.overlap import are_strangers
from hiddenclique.groups.refiner import Candidate
from hiddenclique.groups.search import Search
from hiddenclique.theory import significance

#: Two sets are one group if each has over this share of its members in the other.
_SAME = 0.5
#: A set that is mostly inside a better one is still a group of its own if it is this much denser.
_DENSER = 2.0
#: A set is a piece of another if this share of its members is in that one.
_PIECE = 0.8


class Ranked(NamedTuple):
    """A set with what decides its rank. Its overlap is measured only if it could be hidden, and is else None."""

    found: Candidate
    ties: Ties
    overlap: float | None
    hidden: bool

    @property
    def merit(self) -> float:
        """Its surprise. That of a hidden group is discounted for members who may not be strangers."""
        if not self.hidden:
            return self.found.surprise
        return self.found.surprise * self.ties.share**4 / max(1, self.overlap or 1) ** 2


def shared_members(sets: list[Vertices], least: float) -> dict[int, dict[int, int]]:
    """For each set, the members that it shares with others, where those are over the share `least` of the smaller."""
    sizes = np.array([len(own) for own in sets])
    keys = np.sort(np.concatenate(sets) << 32 | np.repeat(np.arange(len(sets)), sizes))
    vertices, owners, places, pairs = keys >> 32, keys & 0xFFFFFFFF, np.arange(len(keys)), [keys[:0]]
    # The sets that hold a vertex lie side by side, so each two of them lie some distance apart.
    while len(places := places[places + len(pairs) < len(keys)]):
        current().check()
        places = places[vertices[places] == vertices[places + len(pairs)]]
        pairs.append(owners[places] << 32 | owners[places + len(pairs)])
    both, counts = np.unique(np.concatenate(pairs), return_counts=True)
    first, second = both >> 32, both & 0xFFFFFFFF
    shared: dict[int, dict[int, int]] = defaultdict(dict)
    for a, b, count in (
        np.array([first, second, counts]).T[counts > least * np.minimum(sizes[first], sizes[second])].tolist()
    ):
        shared[a][b] = shared[b][a] = count
    return shared


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """The sets without repeats, each in ascending order, and the most surprising first."""
    by_members = {(members := np.sort(vertices)).tobytes(): Candidate(members, value) for vertices, value in candidates}
    return sorted(by_members.values(), key=lambda found: -found.surprise)


def _explained(pieces: list[Candidate]) -> float:
    """The surprise in some sets, leaving out each one that overlaps those before it by much."""
    taken: set[int] = set()
    total = 0.0
    for vertices, surprise in pieces:
        fresh = set(vertices.tolist()) - taken
        if len(fresh) >= _PIECE * len(vertices):
            total += surprise * len(fresh) / len(vertices)
            taken |= fresh
    return total


def _is_union(whole: Ranked, others: list[tuple[Ranked, int]]) -> bool:
    """Whether separate pieces of a set explain its edges better than it does. Each of `others` shares so many members.

    A union of two groups has more surprise than either of them, but less than both together.
    """
    pieces = [
        other.found
        for other, count in others
        if _PIECE * len(other.found.vertices) <= count < len(whole.found.vertices) and other.hidden >= whole.hidden
    ]
    # Large pieces and small, tight ones may each be the better explanation.
    orders = (sorted(pieces, key=lambda found: -found.surprise / len(found.vertices) ** power) for power in (0, 1))
    return bool(pieces) and any(_explained(order) > whole.found.surprise for order in orders)


def _repeats(group: Ranked, better: Ranked, count: int) -> bool:
    """Whether a group adds nothing to one that ranks higher, with which it shares so many members."""
    size, outer = len(group.found.vertices), len(better.found.vertices)
    if count <= _SAME * size or count > _SAME * outer:
        return count > _SAME * size
    # Any large group has denser spots by chance, so a core must be significant with that group as its whole graph.
    (_, edges, pairs, *_), expected = group.ties, group.ties.pairs * better.ties.edges / better.ties.pairs
    if edges < _DENSER * expected:
        return True
    return significance.log10_p(outer + size - count, size, edges, expected, pairs) >= significance.SIGNIFICANT


def unjudged(search: Search, candidates: list[Candidate]) -> list[Ranked]:
    """Sets with their ties, in the order given, and none of them marked as hidden."""
    ties = search.outside.ties([found.vertices for found in candidates]) if candidates else []
    return [Ranked(found, own, None, False) for found, own in zip(candidates, ties, strict=True)]


def with_overlaps(search: Search, groups: list[Ranked]) -> list[Ranked]:
    """The same groups with their overlaps, which ranking measures only where they matter."""
    missing = [i for i, group in enumerate(groups) if group.overlap is None]
    if not missing:
        return groups
    overlaps = dict(zip(missing, search.overlap.of([groups[i].found.vertices for i in missing]), strict=True))
    return [group._replace(overlap=overlaps.get(i, group.overlap)) for i, group in enumerate(groups)]


def rank(search: Search, candidates: list[Candidate]) -> list[Ranked]:
    """The distinct groups: hidden ones, and then communities. Among each, those with more suspects come first."""
    if not candidates:
        return []
    search.run.stage, candidates, suspects = "ranking", _distinct(candidates), search.model.suspects
    search.look_around([found.vertices for found in candidates])
    groups = unjudged(search, candidates)
    possible = [group for group in groups if group.ties.share]
    groups = [group for group in groups if not group.ties.share] + [
        group._replace(hidden=are_strangers(group.overlap, len(group.found.vertices)))
        for group in with_overlaps(search, possible)
    ]
    around = suspects.any()
    groups.sort(
        key=lambda group: (
            not group.hidden,
            -int(suspects[group.found.vertices].sum()) if around else 0,
            -group.merit,
        )
    )
    shared = shared_members([group.found.vertices for group in groups], _SAME)
    chosen: dict[int, Ranked] = {}
    for i, group in enumerate(groups):
        current().check()
        others = shared.get(i, {})
        if not any(_repeats(group, chosen[j], count) for j, count in others.items() if j in chosen) and not _is_union(
            group, [(groups[j], count) for j, count in others.items()]
        ):
            chosen[i] = group
    return list(chosen.values())
