"""Local search for independent sets on sparse rows, by chains of pushes.

Computes: a walk from set to set. A chain starts by pushing a random vertex into the set, which drops its neighbours.
Each further push is that which loses least among the neighbours of the dropped vertices, and no dropped vertex may
return. The chain is then undone back to its heaviest point. So it finds swaps of any number of vertices, as the method
of Lin and Kernighan does for tours. That point may be lighter than the start by a random amount, whose mean is the
temperature. This falls to 0 in each cooling, and each cooling is longer than the one before.

It also merges a walk's set into the best one. The vertices in which two sets differ fall into connected parts, and the
heavier side of each part can be taken whatever is done with the others.

Needs: sparse rows without loops, and positive weights that add up to less than 2⁶³.

Why fast: a chain reads only the rows around it, and what each vertex would push out is kept up to date.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.random_numbers import below, uniform
from hiddenclique.native.scalars import Status, new_status, pointers

#: The temperature at the start of a cooling, as a share of the mean weight.
_HOT = 0.2
#: The chains of the first cooling for each vertex, and the factor by which each cooling is longer.
_FIRST_COOLING = 1
_LONGER = 2
#: A chain ends after a random number of pushes, up to this one, that bring no gain.
_PATIENCE = 8
#: It also ends when it has so many candidates, because each push reads them all.
_MOST_CANDIDATES = 1000
#: Its first vertex is the one that loses least of so many random ones.
_DRAWS = 3
#: The work of starting a chain, of moving a vertex in or out, and of one entry of a row or a list, in nanoseconds.
_CHAIN_WORK = 30
_TOGGLE_WORK = 15
_ENTRY_WORK = 2


class Chainer(NamedTuple):
    """One walk, with all that it needs to resume."""

    #: `new_chainer` describes the fields.
    status: Status
    offsets: Array
    neighbours: Array
    weights: Array
    #: Flags of the set. For each vertex, the weight of its neighbours in the set less its own.
    inside: Array
    losses: Array
    #: For each vertex, the last chain that dropped it, and the last that listed it among the `candidates`.
    dropped_in: Array
    listed_in: Array
    candidates: Array
    #: The vertices that the chain has moved in or out, in their order.
    trail: Array
    #: The flags of the best set, and its weight. All the walks of a team share these.
    best: Array
    best_weight: Array

    @property
    def record(self) -> int:
        """The weight of the best set."""
        return int(self.best_weight[0])


def new_chainer(
    offsets: Array, neighbours: Array, weights: Array, best: Array, best_weight: Array, seed: int
) -> Chainer:
    """A walk at the empty set, which will first take the vertices of the `best` one."""
    n = len(weights)
    status = new_status(
        random=seed,
        hot=_HOT * float(weights.mean()),
        copied=0,  # the vertices whose flags have been taken from the best set
        weight=0,  # of the set
        chain=0,  # the number of the current chain or merger
        cooling=_FIRST_COOLING * n,  # its length in chains
        cooled=0,  # the chains of it that are done
        toggles=0,  # the entries of `trail`
        listed=0,  # the entries of `candidates`
        work=0,
    )
    dropped_in, listed_in = np.zeros((2, n), np.int64)
    lists = np.zeros(n, np.int32), np.zeros(2 * n, np.int32)
    inside = np.zeros(n, np.uint8)
    return Chainer(
        status, offsets, neighbours, weights, inside, -weights, dropped_in, listed_in, *lists, best, best_weight
    )


@routine
def _toggle(walk: Chainer, v: int) -> None:
    """Move v into the set or out of it."""
    change = -walk.weights[v] if walk.inside[v] else walk.weights[v]
    walk.inside[v] = change > 0
    walk.status.weight += change
    walk.status.work += _TOGGLE_WORK + _ENTRY_WORK * (walk.offsets[v + 1] - walk.offsets[v])
    for i in range(walk.offsets[v], walk.offsets[v + 1]):
        walk.losses[walk.neighbours[i]] += change


@inline
def _push(walk: Chainer, v: int) -> None:
    """Bring v in and drop its neighbours. Their neighbours become candidates, if they would now lose little."""
    status = walk.status
    first = status.toggles
    entry = walk.offsets[v]
    while walk.losses[v] + walk.weights[v]:
        u = walk.neighbours[entry]
        entry += 1
        if walk.inside[u]:
            _toggle(walk, u)
            walk.dropped_in[u] = status.chain
            walk.trail[status.toggles] = u
            status.toggles += 1
    _toggle(walk, v)
    for t in range(first, status.toggles):
        u = walk.trail[t]
        for i in range(walk.offsets[u], walk.offsets[u + 1]):
            x = walk.neighbours[i]
            if walk.losses[x] < walk.weights[u] and walk.listed_in[x] != status.chain:
                walk.listed_in[x] = status.chain
                walk.candidates[status.listed] = x
                status.listed += 1
    walk.trail[status.toggles] = v
    status.toggles += 1


@inline
def _cheapest(walk: Chainer) -> int:
    """The candidate that loses least, or -1. The list is read from a random place on, which breaks ties."""
    status = walk.status
    status.work += _ENTRY_WORK * status.listed
    cheapest = -1
    least = np.iinfo(np.int64).max
    place = below(status, status.listed)
    for _ in range(status.listed):
        place = place + 1 if place + 1 < status.listed else 0
        x = walk.candidates[place]
        if walk.losses[x] < least and not walk.inside[x] and walk.dropped_in[x] != status.chain:
            cheapest = x
            least = walk.losses[x]
    return cheapest


@inline
def _run_chain(walk: Chainer, v: int, tolerated: int) -> None:
    """Make a chain that starts with v. It may end lighter by the weight that is `tolerated`."""
    status = walk.status
    status.chain += 1
    status.toggles = 0
    status.listed = 0
    heaviest = status.weight - tolerated
    kept = 0
    patience = 1 + below(status, _PATIENCE)
    left = patience
    while v >= 0 and (left > 0 or walk.losses[v] < 0):
        _push(walk, v)
        left = patience if status.weight > heaviest else left - 1
        if status.weight >= heaviest:
            heaviest = status.weight
            kept = status.toggles
        v = _cheapest(walk) if status.listed < _MOST_CANDIDATES else -1
    for t in range(status.toggles - 1, kept - 1, -1):
        _toggle(walk, walk.trail[t])


@kernel
def advance(walk: Chainer, budget: int) -> None:
    """Go on for about `budget` work."""
    n = len(walk.weights)
    walk = pointers(walk)
    status = walk.status
    status.work = 0
    while status.work < budget and status.copied < n:
        # The best set may change between two turns, so a vertex of it may no longer fit.
        v = status.copied
        if walk.best[v] and walk.losses[v] == -walk.weights[v]:
            _toggle(walk, v)
        status.copied += 1
        status.work += _ENTRY_WORK
    while status.work < budget:
        status.work += _CHAIN_WORK
        v = below(status, n)
        for _ in range(_DRAWS - 1):
            other = below(status, n)
            if walk.inside[v] or (not walk.inside[other] and walk.losses[other] < walk.losses[v]):
                v = other
        if not walk.inside[v]:
            temperature = status.hot * (1 - status.cooled / status.cooling)
            _run_chain(walk, v, int(min(-temperature * math.log(uniform(status)), status.weight)))
        status.cooled += 1
        if status.cooled == status.cooling:
            status.cooled = 0
            status.cooling *= _LONGER


@kernel
def merge(walk: Chainer) -> None:
    """Give the best set each part of the walk's set that is no lighter than its own."""
    n = len(walk.weights)
    walk = pointers(walk)
    walk.status.chain += 1
    part = walk.candidates
    for root in range(n):
        if walk.inside[root] == walk.best[root] or walk.listed_in[root] == walk.status.chain:
            continue
        walk.listed_in[root] = walk.status.chain
        part[0] = root
        size = 1
        done = 0
        gain = 0
        while done < size:
            v = part[done]
            done += 1
            gain += walk.weights[v] if walk.inside[v] else -walk.weights[v]
            for i in range(walk.offsets[v], walk.offsets[v + 1]):
                x = walk.neighbours[i]
                if walk.inside[x] != walk.best[x] and walk.listed_in[x] != walk.status.chain:
                    walk.listed_in[x] = walk.status.chain
                    part[size] = x
                    size += 1
        if gain >= 0:
            walk.best_weight[0] += gain
            for j in range(size):
                walk.best[part[j]] = walk.inside[part[j]]
