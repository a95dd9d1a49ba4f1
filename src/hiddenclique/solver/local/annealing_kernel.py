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

#: β at the start of a cooling, for a weight of the mean size. The sets of most graphs are still fluid there.
_HOT = 4.0
#: β at its end, where they have frozen.
_COLD = 14.0
#: The sweeps of the first cooling. Each is longer than the last by half.
_FIRST_COOLING = 8
#: ln 2, to as many digits as the draw of `_tolerated_halvings` deserves.
_LN_2 = 0.693
#: A loss that halves the chance of a push more often than this is never taken, which spares a random number.
_MOST_HALVINGS = 16
#: No loss is larger than this, which still fits a signed word.
_LARGEST_LOSS = 9e18
#: The bits of a random draw, and how many of the highest make the fraction of a halving.
_DRAW_BITS = 30
_FRACTION_BITS = 10
#: Each draw is lowered by this part of a halving. So even a push that loses nothing is refused one time in eight.
_RELUCTANCE = 0.25
#: The work of offering a vertex its chance, in nanoseconds.
_OFFER_WORK = 3
#: The work of updating the loss of one neighbour.
_ENTRY_WORK = 2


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
    return Annealer(status, inside, best, losses=-weights)


@inline
def _toggle(offsets: Pointer, neighbours: Pointer, annealer: Annealer, v: int, change: int) -> int:
    """Add v to the set if `change` is its weight, or drop it if that is minus its weight. Returns the work done."""
    annealer.inside[v] = change > 0
    annealer.status.weight += change
    for i in range(offsets[v], offsets[v + 1]):
        annealer.losses[neighbours[i]] += change
    return int(_ENTRY_WORK * (offsets[v + 1] - offsets[v]))


@inline
def _push(offsets: Pointer, neighbours: Pointer, weights: Pointer, annealer: Annealer, v: int) -> int:
    """Bring v in, and drop its neighbours. Returns the work done."""
    work = 0
    pushed_out = annealer.losses[v] + weights[v]
    if pushed_out:
        for i in range(offsets[v], offsets[v + 1]):
            u = neighbours[i]
            if annealer.inside[u]:
                work += _toggle(offsets, neighbours, annealer, u, -weights[u])
    # v's row counts twice, because it was also read for the members to drop.
    return work + 2 * _toggle(offsets, neighbours, annealer, v, weights[v])


@inline
def _tolerated_halvings(status: Status) -> float:
    """A random number that exceeds h with a chance of about 2⁻ʰ, and takes no logarithm.

    The trailing zeros of a random draw count the whole halvings, and its top bits add a fraction.
    """
    draw = below(status, 1 << _DRAW_BITS)
    whole = lowest(draw | 1 << _MOST_HALVINGS)
    fraction = (draw >> (_DRAW_BITS - _FRACTION_BITS)) / (1 << _FRACTION_BITS)
    return float(whole + fraction - _RELUCTANCE)


@inline
def _end_sweep(annealer: Annealer, n: int) -> None:
    """Keep the set if it is a record, and go on to the next sweep, which may start a longer cooling."""
    status = annealer.status
    if status.weight > status.record:
        status.record = status.weight
        for v in range(n):
            annealer.best[v] = annealer.inside[v]
    status.vertex = 0
    status.sweep += 1
    if status.sweep == status.length:
        status.sweep = 0
        status.length += status.length // 2


@kernel
def anneal(offsets: Array, neighbours: Array, weights: Array, mean: float, annealer: Annealer, budget: int) -> None:
    """Go on for about `budget` work. `mean` is the mean of the weights, which are positive."""
    annealer = pointers(annealer)
    status = annealer.status
    losses = annealer.losses
    n = len(weights)
    while budget > 0:
        beta = _HOT + (_COLD - _HOT) * status.sweep / (status.length - 1)
        # The chance of a push halves with each loss of this much.
        halving = _LN_2 * mean / beta
        hopeless = np.int64(min(_MOST_HALVINGS * halving, _LARGEST_LOSS))
        v = status.vertex
        while v < n and budget > 0:
            budget -= _OFFER_WORK
            if losses[v] <= hopeless and not annealer.inside[v] and losses[v] < halving * _tolerated_halvings(status):
                budget -= _push(at(offsets, 0), at(neighbours, 0), at(weights, 0), annealer, v)
            v += 1
        status.vertex = v
        if v == n:
            _end_sweep(annealer, n)


@kernel
def fill(offsets: Array, neighbours: Array, order: Vertices, chosen: Array) -> None:
    """Go through `order`, and choose each vertex that has no chosen neighbour."""
    for v in order:
        i = offsets[v]
        while i < offsets[v + 1] and not chosen[neighbours[i]]:
            i += 1
        chosen[v] = i == offsets[v + 1]
