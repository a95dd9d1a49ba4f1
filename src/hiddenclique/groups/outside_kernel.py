"""The links that each member of a set has inside it.

Computes: their number, and the sum of their weights' normal scores.

Needs: sparse rows without loops. Set i is `members[ends[i] : ends[i + 1]]`, and its members are distinct.

Why fast: the members are marked, so each of their rows is read once.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.groups.surprise_kernel import Network
from hiddenclique.native.jit import kernel


class PackedSets(NamedTuple):
    """Sets of vertices, one after another."""

    members: Array
    ends: Array
    #: For each member: its links inside its set, and the sum of those links' normal scores. `count_links` fills them.
    links: Array
    scores: Array


@kernel
def count_links(graph: Network, sets: PackedSets, marks: Array, start: int, stop: int) -> None:
    """Fill `links` and `scores` for the sets `start` to `stop`. `marks` is n zeros on entry and on return."""
    for s in range(start, stop):
        places = range(sets.ends[s], sets.ends[s + 1])
        for j in places:
            marks[sets.members[j]] = 1
        for j in places:
            v = sets.members[j]
            for i in range(graph.offsets[v], graph.offsets[v + 1]):
                if marks[graph.neighbours[i]]:
                    sets.links[j] += 1
                    if len(graph.scores):
                        sets.scores[j] += graph.scores[i]
        for j in places:
            marks[sets.members[j]] = 0
