"""How close the members of a set are to each other through their contacts outside it.

Computes: a vertex's closeness to some members, which is the sum over the paths of two or three edges that join it to
them outside the set, divided by its own outside links. A path counts 1 / (d - 1) for each inner vertex of degree d. So
a shared contact with few other contacts counts for much, and a shared hub for little.

Needs: sparse rows without loops, distinct members, and `Paths` that are all zeros. They are left so.

Why fast: the paths from the members are spread once, and then any vertex only adds up its own row. A long row is
sampled evenly, and no path of three edges is followed through a hub.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.surprise_kernel import Network
from hiddenclique.native.jit import inline, kernel, routine

#: The most neighbours of a vertex that are looked at.
_LONGEST_ROW = 128
#: A vertex of higher degree is a hub. Paths through it are many, and each counts for almost nothing.
_HUB = 256
#: A path of one edge has this weight. Weights are whole numbers, so that taking paths off again leaves exactly 0.
_WHOLE = 1 << 20


class Paths(NamedTuple):
    """The weight of the paths from some members, for each vertex."""

    is_member: Array
    #: Those of one or two edges that end at the vertex, and those that it passes on to each of its neighbours.
    arriving: Array
    passed_on: Array


def new_paths(n: int) -> Paths:
    """No paths, among `n` vertices."""
    return Paths(np.zeros(n, np.bool_), np.zeros(n, np.int64), np.zeros(n, np.int64))


@inline
def _degree(graph: Network, v: int) -> int:
    return int(graph.offsets[v + 1] - graph.offsets[v])


@routine
def _spread(graph: Network, paths: Paths, member: int, sign: int) -> None:
    """Add the paths from a member that leave the set, or take them off if the sign is -1."""
    stride = 1 + _degree(graph, member) // _LONGEST_ROW
    for i in range(graph.offsets[member], graph.offsets[member + 1], stride):
        contact = graph.neighbours[i]
        degree = _degree(graph, contact)
        if paths.is_member[contact] or degree <= 1:
            continue
        paths.arriving[contact] += sign * stride * _WHOLE
        if degree <= _HUB:
            share = sign * (stride * _WHOLE // (degree - 1))
            paths.passed_on[contact] += share
            for j in range(graph.offsets[contact], graph.offsets[contact + 1]):
                paths.arriving[graph.neighbours[j]] += share


@routine
def _closeness(graph: Network, paths: Paths, v: int) -> float:
    total = 0.0
    contacts = 0
    for i in range(graph.offsets[v], graph.offsets[v + 1], 1 + _degree(graph, v) // _LONGEST_ROW):
        contact = graph.neighbours[i]
        if paths.is_member[contact]:
            continue
        contacts += 1
        # A path that has come through v itself must not return to it.
        arriving = paths.arriving[contact] - paths.passed_on[v]
        if arriving:
            total += arriving / (_degree(graph, contact) - 1)
    return total / max(1, contacts)


@kernel
def rank_members(graph: Network, paths: Paths, members: Array, sample: Array, controls: Array, ranks: Array) -> None:
    """Compare each of a `sample` of the members, by its closeness to the rest of the sample, with its `controls`.

    Its row of `ranks` gets the number of them that are closer, of those that are just as close, and of all.
    """
    for member in members:
        paths.is_member[member] = True
    for member in sample:
        _spread(graph, paths, member, 1)
    for i in range(len(sample)):
        _spread(graph, paths, sample[i], -1)
        of_member = _closeness(graph, paths, sample[i])
        for control in controls[i]:
            if not paths.is_member[control]:
                of_control = _closeness(graph, paths, control)
                ranks[i, 0] += of_control > of_member
                ranks[i, 1] += of_control == of_member
                ranks[i, 2] += 1
        _spread(graph, paths, sample[i], 1)
    for member in sample:
        _spread(graph, paths, member, -1)
    for member in members:
        paths.is_member[member] = False


@kernel
def measure_pairs(graph: Network, paths: Paths, members: Array, pairs: Array, closeness: Array) -> None:
    """Fill in the closeness of each pair of members. Pairs with the same first member should stand together."""
    for member in members:
        paths.is_member[member] = True
    for i in range(len(pairs)):
        if i == 0 or pairs[i - 1, 0] != pairs[i, 0]:
            _spread(graph, paths, pairs[i, 0], 1)
        closeness[i] = _closeness(graph, paths, pairs[i, 1])
        if i + 1 == len(pairs) or pairs[i + 1, 0] != pairs[i, 0]:
            _spread(graph, paths, pairs[i, 0], -1)
    for member in members:
        paths.is_member[member] = False


@kernel
def find_links(graph: Network, vertices: Array, is_linked: Array) -> None:
    """Fill in which of a few vertices, in ascending order, are linked to which."""
    for i in range(len(vertices)):
        j = 0
        for neighbour in graph.neighbours[graph.offsets[vertices[i]] : graph.offsets[vertices[i] + 1]]:
            while j + 1 < len(vertices) and vertices[j] < neighbour:
                j += 1
            is_linked[i, j] |= vertices[j] == neighbour
