"""Local search for the heaviest clique: push a vertex in, and drop the members that it is not adjacent to.

Computes: a tabu walk from clique to clique, after Zhou, Hao and Goëffon's PUSH, which keeps the heaviest that it
meets. Each step takes the vertex that gains most, or loses least. A dropped vertex may not return for some steps.

Needs: a symmetric bit matrix with no loops and at least one vertex, and a walker that `new_walker` made for it. The
weights of any clique add up to less than 2⁶³.

Why fast: each vertex's gain is kept up to date, eight at a time, by the bits of the row that enters or leaves.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import aligned_zeros
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.random_numbers import below
from hiddenclique.native.scalars import Pointer, Status, at, bit, lowest, new_status, pointers, without_lowest
from hiddenclique.native.vectors import lane_max, load, select, splat, store, to_word, where_bits

#: A step that never comes.
_NEVER = 2**63 - 1
#: A gain below any real one.
_WORST = -(2**63)


class WeightedWalker(NamedTuple):
    """One search, with all that it needs to resume. The routines below take it through `pointers`."""

    #: The `weight` of the clique, the `record` weight, the `clock` of steps, and the step of the next `restart`.
    status: Status
    n: int
    stride: int
    weights: Array
    #: Rows of the clique, and of the heaviest clique so far.
    inside: Bits
    best: Bits
    #: For each vertex: its weight less that of the members that it would push out, and the step from which it may.
    gains: Array
    allowed_from: Array
    #: Scratch for the vertices that tie.
    ties: Array

    @property
    def record(self) -> int:
        """The weight of the heaviest clique so far, whose row is `best`."""
        return int(self.status["record"][0])


def new_walker(bits: Bits, weights: Array, seed: int) -> WeightedWalker:
    """A walker at the empty clique."""
    n, stride = bits.shape
    gains, allowed_from, ties = aligned_zeros(3, n + 8)
    gains[:n] = weights
    # The last vector runs past the vertices, and what lies there must not be chosen.
    allowed_from[n:] = _NEVER
    status = new_status(random=seed, weight=0, record=0, clock=0, restart=0)
    inside, best = aligned_zeros(2, stride)
    return WeightedWalker(status, n, stride, weights, inside, best, gains, allowed_from, ties)


@inline
def _toggle(matrix: Pointer, walker: WeightedWalker, v: int, sign: int, allowed_from: int) -> None:
    """Add v to the clique if `sign` is 1, or drop it if that is -1. It may next move after the step `allowed_from`."""
    row = at(matrix, v * walker.stride)
    change = sign * walker.weights[v]
    for i in range(0, walker.n, 8):
        non_neighbours = ~row[i >> 6] >> (i & 63)
        store(walker.gains, i, load(walker.gains, i) - where_bits(non_neighbours, splat(change)))
    walker.inside[v >> 6] ^= bit(v)
    walker.allowed_from[v] = allowed_from
    walker.status.weight += change


@routine
def _push(matrix: Pointer, walker: WeightedWalker, v: int, tenure: int, alone: bool) -> None:
    """Bring v in. The members that it misses, or with `alone` all of them, leave for `tenure` to twice that steps."""
    status = walker.status
    for w in range((walker.n + 63) >> 6):
        leaving = walker.inside[w]
        if not alone:
            leaving &= ~matrix[v * walker.stride + w]
        while leaving:
            allowed_from = status.clock + tenure + below(status, tenure + 1)
            _toggle(matrix, walker, 64 * w + lowest(leaving), -1, allowed_from)
            leaving = without_lowest(leaving)
    _toggle(matrix, walker, v, 1, _NEVER)
    if status.weight > status.record:
        status.record = status.weight
        for w in range(walker.stride):
            walker.best[w] = walker.inside[w]


@inline
def _best_move(walker: WeightedWalker) -> int:
    """A random one of the allowed vertices that gain most, or -1 if none is allowed."""
    now = walker.status.clock
    most = splat(_WORST)
    for i in range(0, walker.n, 8):
        gain = select(load(walker.allowed_from, i) < now, load(walker.gains, i), _WORST)
        most = select(gain > most, gain, most)
    best_gain = lane_max(most)
    count = 0
    for i in range(0, walker.n, 8):
        tied = to_word(load(walker.gains, i) == best_gain) & to_word(load(walker.allowed_from, i) < now)
        while tied:
            walker.ties[count] = i + lowest(tied)
            count += 1
            tied = without_lowest(tied)
    if not count:
        return -1
    return int(walker.ties[below(walker.status, count)])


@kernel
def place(bits: Bits, walker: WeightedWalker, clique: Vertices) -> None:
    """Move a walker to a clique."""
    for j in range(len(clique)):
        alone = j == 0
        _push(at(bits, 0), pointers(walker), clique[j], 0, alone)


@kernel
def push_walk(bits: Bits, walker: WeightedWalker, tenure: int, patience: int, goal: int, steps: int) -> None:
    """Take `steps` steps, or fewer if a clique of the weight `goal` turns up.

    Once in every `patience` steps a random vertex is forced in, and every other time the walk starts again from it.
    """
    matrix = at(bits, 0)
    walker = pointers(walker)
    status = walker.status
    while steps > 0 and status.record < goal:
        steps -= 1
        status.clock += 1
        v = _best_move(walker) if status.clock < status.restart else -1
        alone = False
        if v < 0:
            status.restart = status.clock + patience
            v = below(status, walker.n)
            alone = below(status, 2) == 0
        _push(matrix, walker, v, tenure, alone)
