"""How the members of a set are connected outside it.

Computes: each member's links inside its set, and the closeness of two members. That is the sum over the paths of two
or three edges that join them outside the set, where a path counts 1 / (d - 1) for each inner vertex of degree d. So a
shared contact with few other contacts counts for much, and a shared hub for little.

Needs: sparse rows without loops. Set i is `members[ends[i] : ends[i + 1]]`, and its members are distinct.

Why fast: the paths from one member are spread once, and then every other member only adds up its own row. A large set
and a long row are sampled evenly, and no path of three edges is followed through a hub.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.groups.surprise_kernel import Network
from hiddenclique.native.jit import inline, kernel, routine

#: The most members that paths start from, and the most members that each is compared with.
SAMPLE = 32
#: The most pairs that are measured in one set. In a two-sided set, a member is compared with a sample of each side.
MOST_PAIRS = 2 * SAMPLE**2
#: The most neighbours of a member that are looked at.
_LONGEST_ROW = 512
#: A vertex of higher degree is a hub. Paths through it are many, and each counts for almost nothing.
_HUB = 256
#: The marks of vertices: outside the set, in it, and in it and linked to the member that is being compared.
_OUTSIDE = 0
_MEMBER = 1
_LINKED = 2


class PackedSets(NamedTuple):
    """Sets of vertices, one after another."""

    members: Array
    ends: Array
    #: For each member: its links inside its set, and the sum of those links' normal scores. `count_links` fills them.
    links: Array
    scores: Array


class MemberPairs(NamedTuple):
    """Pairs of members that both have links outside their set."""

    #: How many of the two are on the second side.
    kinds: Array
    #: The product of their numbers of outside links.
    products: Array
    closeness: Array


@inline
def _degree(graph: Network, v: int) -> int:
    return int(graph.offsets[v + 1] - graph.offsets[v])


@inline
def _mark_members(sets: PackedSets, s: int, marks: Array, mark: int) -> None:
    for j in range(sets.ends[s], sets.ends[s + 1]):
        marks[sets.members[j]] = mark


@kernel
def count_links(graph: Network, sets: PackedSets, marks: Array, start: int, stop: int) -> None:
    """Fill `links` and `scores` for the sets `start` to `stop`. `marks` is n zeros on entry and on return."""
    for s in range(start, stop):
        _mark_members(sets, s, marks, _MEMBER)
        for j in range(sets.ends[s], sets.ends[s + 1]):
            v = sets.members[j]
            for i in range(graph.offsets[v], graph.offsets[v + 1]):
                if marks[graph.neighbours[i]]:
                    sets.links[j] += 1
                    if len(graph.scores):
                        sets.scores[j] += graph.scores[i]
        _mark_members(sets, s, marks, _OUTSIDE)


@routine
def _spread(graph: Network, marks: Array, reach: Array, v: int, clear: bool) -> None:
    """Add to `reach` the paths of one or two edges from v that leave the set, or clear it where they end."""
    stride = 1 + _degree(graph, v) // _LONGEST_ROW
    for i in range(graph.offsets[v], graph.offsets[v + 1], stride):
        contact = graph.neighbours[i]
        degree = _degree(graph, contact)
        if marks[contact] or degree <= 1:
            continue
        reach[contact] = 0 if clear else reach[contact] + stride
        if degree <= _HUB:
            share = stride / (degree - 1)
            for j in range(graph.offsets[contact], graph.offsets[contact + 1]):
                end = graph.neighbours[j]
                reach[end] = 0 if clear else reach[end] + share


@routine
def _gather(graph: Network, marks: Array, reach: Array, v: int) -> float:
    """The closeness of v to the member whose paths are in `reach`."""
    stride = 1 + _degree(graph, v) // _LONGEST_ROW
    total = 0.0
    for i in range(graph.offsets[v], graph.offsets[v + 1], stride):
        contact = graph.neighbours[i]
        if reach[contact] and not marks[contact]:
            total += reach[contact] / (_degree(graph, contact) - 1)
    return total * stride


@inline
def _mark_linked(graph: Network, marks: Array, v: int) -> None:
    """Mark the members that are linked to v, and in a two-sided graph also those that are linked to one of these."""
    for i in range(graph.offsets[v], graph.offsets[v + 1]):
        neighbour = graph.neighbours[i]
        if not marks[neighbour]:
            continue
        marks[neighbour] = _LINKED
        if graph.null.second:
            for j in range(graph.offsets[neighbour], graph.offsets[neighbour + 1]):
                if marks[graph.neighbours[j]]:
                    marks[graph.neighbours[j]] = _LINKED
    marks[v] = _MEMBER


@inline
def _outside_links(graph: Network, sets: PackedSets, place: int) -> int:
    """The links that the member at a place in `sets.members` has outside its set."""
    return int(_degree(graph, sets.members[place]) - sets.links[place])


@inline
def _compare(
    graph: Network,
    sets: PackedSets,
    s: int,
    place: int,
    linked: bool,
    marks: Array,
    reach: Array,
    out: MemberPairs,
    count: int,
) -> int:
    """Measure the pairs of the member at a place, whose paths are in `reach`, and take off the marks of its links.

    `out` holds `count` pairs already. Returns the new count.
    """
    first = sets.ends[s]
    size = sets.ends[s + 1] - first
    v = sets.members[place]
    # The pairs so far that could be edges, and those that lie on one side of a two-sided graph.
    facing = 0
    beside = 0
    # Each member begins with those after it, so that the samples differ.
    for turn in range(1, size):
        other_place = first + (place - first + turn) % size
        u = sets.members[other_place]
        wanted = marks[u] == _LINKED or not linked
        marks[u] = _MEMBER
        if not wanted or not _outside_links(graph, sets, other_place):
            continue
        kind = graph.vertices[u].side + graph.vertices[v].side
        if graph.null.second and kind != 1:
            if beside == SAMPLE:
                continue
            beside += 1
        else:
            if facing == SAMPLE:
                continue
            facing += 1
        out.kinds[count] = kind
        out.products[count] = float(_outside_links(graph, sets, place)) * _outside_links(graph, sets, other_place)
        out.closeness[count] = _gather(graph, marks, reach, u)
        count += 1
    return count


@kernel
def measure_pairs(
    graph: Network, sets: PackedSets, s: int, linked: bool, marks: Array, reach: Array, out: MemberPairs
) -> int:
    """Measure up to `MOST_PAIRS` pairs of set s, and count them.

    With `linked`, a pair is measured only if it is linked or, on one side of a two-sided graph, linked to one member.
    `marks` and `reach` are n zeros on entry and on return.
    """
    size = sets.ends[s + 1] - sets.ends[s]
    # A large set has pairs enough with fewer starts.
    starts = SAMPLE if size < 2 * SAMPLE else SAMPLE // 2
    stride = 1 + (size - 1) // starts
    count = 0
    _mark_members(sets, s, marks, _MEMBER)
    for place in range(sets.ends[s], sets.ends[s + 1], stride):
        if not _outside_links(graph, sets, place):
            continue
        v = sets.members[place]
        _spread(graph, marks, reach, v, False)
        if linked:
            _mark_linked(graph, marks, v)
        count = _compare(graph, sets, s, place, linked, marks, reach, out, count)
        _spread(graph, marks, reach, v, True)
    _mark_members(sets, s, marks, _OUTSIDE)
    return count
