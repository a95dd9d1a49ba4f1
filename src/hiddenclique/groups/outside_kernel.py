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
#: The most neighbours of a member that are looked at, and the degree past which a vertex is a hub.
_ROW, _HUB = 512, 256


class Sets(NamedTuple):
    """Sets of vertices, one after another."""

    members: Array
    ends: Array
    #: For each member: its links inside its set, and the sum of those links' normal scores. `count_links` fills them.
    links: Array
    scores: Array


class Pairs(NamedTuple):
    """Pairs of members that both have links outside their set."""

    #: How many of the two are on the second side, the product of their numbers of outside links, and their closeness.
    kinds: Array
    products: Array
    closeness: Array


@kernel
def count_links(graph: Network, sets: Sets, marks: Array, start: int, stop: int) -> None:
    """Fill `links` and `scores` for the sets `start` to `stop`. `marks` is n zeros on entry and on return."""
    for s in range(start, stop):
        for j in range(sets.ends[s], sets.ends[s + 1]):
            marks[sets.members[j]] = 1
        for j in range(sets.ends[s], sets.ends[s + 1]):
            for i in range(graph.offsets[sets.members[j]], graph.offsets[sets.members[j] + 1]):
                if marks[graph.neighbours[i]]:
                    sets.links[j] += 1
                    sets.scores[j] += graph.scores[i] if len(graph.scores) else 0
        for j in range(sets.ends[s], sets.ends[s + 1]):
            marks[sets.members[j]] = 0


@inline
def _degree(graph: Network, v: int) -> int:
    return int(graph.offsets[v + 1] - graph.offsets[v])


@routine
def _spread(graph: Network, marks: Array, reach: Array, v: int, clear: bool) -> None:
    """Add to `reach` the paths of one or two edges from v that leave the set, or clear it where they end."""
    stride = 1 + _degree(graph, v) // _ROW
    for i in range(graph.offsets[v], graph.offsets[v + 1], stride):
        w = graph.neighbours[i]
        if not marks[w] and _degree(graph, w) > 1:
            reach[w] = 0 if clear else reach[w] + stride
            share = stride / (_degree(graph, w) - 1)
            for j in range(graph.offsets[w], graph.offsets[w + 1] if _degree(graph, w) <= _HUB else 0):
                reach[graph.neighbours[j]] = 0 if clear else reach[graph.neighbours[j]] + share


@routine
def _gather(graph: Network, marks: Array, reach: Array, v: int) -> float:
    """The closeness of v to the member whose paths are in `reach`."""
    total, stride = 0.0, 1 + _degree(graph, v) // _ROW
    for i in range(graph.offsets[v], graph.offsets[v + 1], stride):
        w = graph.neighbours[i]
        if reach[w] and not marks[w]:
            total += reach[w] / (_degree(graph, w) - 1)
    return total * stride


@kernel
def measure_pairs(graph: Network, sets: Sets, s: int, linked: bool, marks: Array, reach: Array, out: Pairs) -> int:
    """Measure up to 2 · `SAMPLE`² pairs of set s, and count them.

    With `linked`, a pair is measured only if it is linked or, on one side of a two-sided graph, linked to one member.
    `marks` and `reach` are n zeros on entry and on return.
    """
    first, last, count = sets.ends[s], sets.ends[s + 1], 0
    for j in range(first, last):
        marks[sets.members[j]] = 1
    # A large set has pairs enough with fewer starts.
    for a in range(first, last, 1 + (last - first - 1) // (SAMPLE if last - first < 2 * SAMPLE else SAMPLE // 2)):
        v, facing, beside = sets.members[a], 0, 0
        if _degree(graph, v) == sets.links[a]:
            continue
        _spread(graph, marks, reach, v, False)
        for i in range(graph.offsets[v], graph.offsets[v + 1] if linked else 0):
            w = graph.neighbours[i]
            if marks[w]:
                marks[w] = 2
                for j in range(graph.offsets[w], graph.offsets[w + 1] if graph.null.second else 0):
                    marks[graph.neighbours[j]] = 2 * (marks[graph.neighbours[j]] > 0)
        marks[v] = 1
        for turn in range(1, last - first):
            b = first + (a - first + turn) % (last - first)
            u = sets.members[b]
            kind = graph.vertices[u].side + graph.vertices[v].side
            linkable = not graph.null.second or kind == 1
            wanted = (facing if linkable else beside) < SAMPLE and (marks[u] == 2 or not linked)
            if wanted and _degree(graph, u) > sets.links[b]:
                out.products[count] = float(_degree(graph, v) - sets.links[a]) * (_degree(graph, u) - sets.links[b])
                out.kinds[count], out.closeness[count] = kind, _gather(graph, marks, reach, u)
                count, facing, beside = count + 1, facing + linkable, beside + (not linkable)
            marks[u] = 1
        _spread(graph, marks, reach, v, True)
    for j in range(first, last):
        marks[sets.members[j]] = 0
    return count
