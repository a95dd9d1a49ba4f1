"""Local search for independent sets on sparse rows, by simulated annealing.

Computes: a walk from set to set, which keeps the heaviest that it meets at the end of a sweep. A sweep offers each
vertex the chance to push its way in, which drops its neighbours. A push that loses the weight w happens with the
probability exp(-βw), and β rises from sweep to sweep. Each such cooling is longer than the one before.

Needs: sparse rows without loops, and weights that add up to less than 2⁶³.

Why fast: what each vertex would push out is kept up to date, so refusing it reads one number.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.random_numbers import below
from hiddenclique.native.scalars import Pointer, Status, at, lowest, new_status, pointers

#: β at the start and the end of a cooling, for a weight of the mean size. The sets of most graphs freeze in between.
_HOT, _COLD = 4.0, 14.0
#: The sweeps of the first cooling. Each is longer than the last by half.
_FIRST_COOLING = 8
#: Work is estimated in nanoseconds. These are the costs of offering a vertex its chance, and of an entry of a row.
_OFFER_WORK, _ENTRY_WORK = 3, 2


class Annealer(NamedTuple):
    """One search, with all that it needs to resume."""

    #: The `weight` of the set and its `record`; the next `vertex`; and the `sweep` of a cooling of some `length`.
    status: Status
    #: Flags of the set, and of the heaviest so far.
    inside: Array
    best: Array
    #: For each vertex, the weight of its neighbours in the set less its own.
    losses: Array

    @property
    def record(self) -> int:
        """The weight of the heaviest set so far."""
        return int(self.status["record"][0])


def new_annealer(weights: Array, seed: int) -> Annealer:
    """An annealer at the empty set."""
    status = new_status(random=seed, weight=0, record=0, vertex=0, sweep=0, length=_FIRST_COOLING)
    inside, best = np.zeros((2, len(weights)), np.uint8)
    return Annealer(status, inside, best, -weights)


@inline
def _toggle(offsets: Pointer, neighbours: Pointer, annealer: Annealer, v: int, change: int) -> int:
    annealer.inside[v] = change > 0
    annealer.status.weight += change
    for i in range(offsets[v], offsets[v + 1]):
        annealer.losses[neighbours[i]] += change
    return int(_ENTRY_WORK * (offsets[v + 1] - offsets[v]))


@kernel
def anneal(rows: Array, entries: Array, weights: Array, mean: float, state: Annealer, budget: int) -> None:
    """Go on for about `budget` work. `mean` is the mean of the weights, which are positive."""
    annealer, offsets, neighbours, n = pointers(state), at(rows, 0), at(entries, 0), len(weights)
    status, inside, losses = annealer.status, annealer.inside, annealer.losses
    while budget > 0:
        # The chance of a push halves with each loss of this much. Losses of 16 halvings are never taken.
        halving = 0.693 * mean / (_HOT + (_COLD - _HOT) * status.sweep / (status.length - 1))
        v, hopeless = status.vertex, np.int64(min(16 * halving, 9e18))
        while v < n and budget > 0:
            budget -= _OFFER_WORK
            if losses[v] <= hopeless and not inside[v]:
                # The trailing zeros of a random number count the halvings that it passes, and its top bits add a part.
                chance = below(status, 1 << 30)
                if losses[v] < halving * (lowest(chance | 1 << 16) + (chance >> 20) / 1024 - 0.25):
                    for i in range(offsets[v], offsets[v + 1] if losses[v] + weights[v] else 0):
                        if inside[neighbours[i]]:
                            budget -= _toggle(offsets, neighbours, annealer, neighbours[i], -weights[neighbours[i]])
                    budget -= 2 * _toggle(offsets, neighbours, annealer, v, weights[v])
            v += 1
        status.vertex = v % n
        if v == n:
            if status.weight > status.record:
                status.record = status.weight
                for u in range(n):
                    annealer.best[u] = inside[u]
            status.sweep += 1
            if status.sweep == status.length:
                status.sweep, status.length = 0, status.length * 3 // 2


@kernel
def fill(offsets: Array, neighbours: Array, order: Vertices, chosen: Array) -> None:
    """Go through `order`, and choose each vertex that has no chosen neighbour."""
    for v in order:
        i = offsets[v]
        while i < offsets[v + 1] and not chosen[neighbours[i]]:
            i += 1
        chosen[v] = i == offsets[v + 1]
