"""From many overlapping sets to a ranked list of distinct groups."""

import math
from collections import defaultdict
from functools import partial

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.groups import coordinated
from hiddenclique.groups.hidden_rule import judged
from hiddenclique.groups.kinds import KINDS
from hiddenclique.groups.measured_set import MeasuredSet, with_ties
from hiddenclique.groups.refiner import ScoredSet
from hiddenclique.groups.refitting import without_distortion
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.timing.activity import ranks_inside, span_of
from hiddenclique.groups.timing.moments import TimedSet
from hiddenclique.native.keys import first_of, pack, second_of
from hiddenclique.theory import significance

#: Two sets are one group if each has over this share of its members in the other.
_SAME = 0.5
#: A set that is mostly inside a better one is still a group of its own if it is this much denser.
_DENSER = 2.0
#: A set is a piece of another if this share of its members is in that one.
_PIECE = 0.8


def rank(search: GroupSearch, sets: list[ScoredSet], timed_sets: list[TimedSet]) -> list[MeasuredSet]:
    """The distinct groups: coordinated ones, hidden ones, and then communities."""
    if not sets and not timed_sets:
        return []
    search.budget.stage = "ranking"
    sets = _without_copies(sets)
    search.prepare_measures([found.vertices for found in sets])
    in_order = partial(_in_order, search)
    timed = _distinct_accounts(in_order(coordinated.measured(search, timed_sets)))
    others = in_order(judged(search, without_distortion(search, with_ties(search, sets))))
    # A set that only repeats a coordinated group's accounts and targets is left out.
    footprints = [ScoredSet(coordinated.with_targets(search, group.timed), 0) for group in timed if group.timed]
    others = _distinct(with_ties(search, footprints), others)
    # The most surprising version of a community stands for it, and only then does its share count.
    return timed + in_order([_with_share(search, group) if group.kind == "community" else group for group in others])


def _in_order(search: GroupSearch, groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """Groups by kind and then by merit. But more suspects come before fewer, and couples after larger groups."""
    model = search.model

    def order(group: MeasuredSet) -> tuple[int, int, bool, float]:
        suspects = int(model.suspects[group.found.vertices].sum()) if model.has_suspects else 0
        is_couple = group.timed is not None and len(group.timed.accounts) == 2
        return KINDS.index(group.kind), -suspects, is_couple, -group.merit

    return sorted(groups, key=order)


def _with_share(search: GroupSearch, group: MeasuredSet) -> MeasuredSet:
    """A community with more merit the more of its members' links it holds, and the shorter the time that those took."""
    members = group.found.vertices
    degrees = search.source.degrees()[search.order[members]]
    merit = group.merit * math.sqrt(np.mean(group.ties.links / np.maximum(1, degrees)))
    if search.rows is not None:
        merit /= span_of(search.rows.log, ranks_inside(search.rows.log, members))
    return group._replace(merit=merit)


def _distinct_accounts(groups: list[MeasuredSet]) -> list[MeasuredSet]:
    """The ranked coordinated groups, less those whose accounts are mostly in better ones. Targets may recur."""
    taken: set[int] = set()
    chosen = []
    for group in groups:
        assert group.timed is not None
        accounts = set(group.timed.accounts.tolist())
        if len(accounts & taken) <= _SAME * len(accounts):
            chosen.append(group)
            taken |= accounts
    return chosen


def most_surprising_first(sets: list[ScoredSet]) -> list[ScoredSet]:
    """The sets in falling order of surprise."""
    return sorted(sets, key=lambda found: -found.surprise)


def _without_copies(sets: list[ScoredSet]) -> list[ScoredSet]:
    """Each set once and in ascending order, and the most surprising first."""
    by_members = {}
    for found in sets:
        members = np.sort(found.vertices)
        by_members[members.tobytes()] = ScoredSet(members, found.surprise)
    return most_surprising_first(list(by_members.values()))


def _distinct(listed: list[MeasuredSet], ranked: list[MeasuredSet]) -> list[MeasuredSet]:
    """The `ranked` groups, less those that repeat a better or a `listed` one, and those that are only unions."""
    if not ranked:
        return []
    groups = listed + ranked
    shared = shared_members([group.found.vertices for group in groups], _SAME)
    chosen = dict(enumerate(listed))
    for i, group in enumerate(ranked, len(listed)):
        current().check()
        counts = shared.get(i, {})
        if any(_repeats(group, chosen[j], count) for j, count in counts.items() if j in chosen):
            continue
        pieces = [groups[j].found for j, count in counts.items() if _is_piece(groups[j], group, count)]
        if not _is_union(group.found, pieces):
            chosen[i] = group
    return list(chosen.values())[len(listed) :]


def _repeats(group: MeasuredSet, better: MeasuredSet, shared: int) -> bool:
    """Whether a group adds nothing to one that ranks higher, with which it shares so many members."""
    if shared <= _SAME * group.size:
        return False
    if shared > _SAME * better.size:
        return True
    # Any large group has denser spots by chance, so a core must be significant with that group as its whole graph.
    ties = group.ties
    expected = ties.pairs * better.ties.edges / better.ties.pairs
    if ties.edges < _DENSER * expected:
        return True
    n = better.size + group.size - shared
    return significance.log10_p(n, group.size, ties.edges, expected, ties.pairs) >= significance.SIGNIFICANT


def _is_piece(group: MeasuredSet, whole: MeasuredSet, shared: int) -> bool:
    """Whether a group could explain a part of another. Only hidden groups can explain a hidden one."""
    if whole.kind == "hidden" and group.kind != "hidden":
        return False
    return _PIECE * group.size <= shared < whole.size


def _is_union(whole: ScoredSet, pieces: list[ScoredSet]) -> bool:
    """Whether separate pieces of a set explain its edges better than it does.

    A union of two groups has more surprise than either of them, but less than both together.
    """
    if not pieces:
        return False
    # Large pieces and small, tight ones may each be the better explanation.
    if _explained(most_surprising_first(pieces)) > whole.surprise:
        return True
    tightest_first = sorted(pieces, key=lambda piece: -piece.surprise / len(piece.vertices))
    return _explained(tightest_first) > whole.surprise


def _explained(pieces: list[ScoredSet]) -> float:
    """The surprise in some sets, leaving out each one that overlaps those before it by much."""
    taken: set[int] = set()
    total = 0.0
    for vertices, surprise in pieces:
        fresh = set(vertices.tolist()) - taken
        if len(fresh) >= _PIECE * len(vertices):
            total += surprise * len(fresh) / len(vertices)
            taken |= fresh
    return total


def shared_members(sets: list[Vertices], least: float) -> dict[int, dict[int, int]]:
    """For each set, the members that it shares with others, where those are over the share `least` of the smaller."""
    sizes = np.array([len(members) for members in sets])
    pairs, counts = np.unique(_meetings(sets, sizes), return_counts=True)
    firsts, seconds = first_of(pairs), second_of(pairs)
    is_enough = counts > least * np.minimum(sizes[firsts], sizes[seconds])
    shared: dict[int, dict[int, int]] = defaultdict(dict)
    for first, second, count in np.column_stack([firsts, seconds, counts])[is_enough].tolist():
        shared[first][second] = count
        shared[second][first] = count
    return shared


def _meetings(sets: list[Vertices], sizes: Array) -> Array:
    """The key of each pair of sets, once for every vertex that both hold."""
    memberships = np.sort(pack(np.concatenate(sets), np.repeat(np.arange(len(sets)), sizes)))
    vertices = first_of(memberships)
    owners = second_of(memberships)
    # The sets that hold a vertex now lie side by side. Pair those that are one place apart, then two, and so on.
    meetings = []
    places = np.arange(len(memberships))
    distance = 1
    while len(places):
        current().check()
        places = places[places + distance < len(memberships)]
        places = places[vertices[places] == vertices[places + distance]]
        meetings.append(pack(owners[places], owners[places + distance]))
        distance += 1
    return np.concatenate(meetings)
