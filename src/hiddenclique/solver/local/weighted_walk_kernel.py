"""Local search for the heaviest clique: push a vertex in, and drop the members that it is not adjacent to.

Computes: a tabu walk from clique to clique, after Zhou, Hao and Goëffon's PUSH, which keeps the heaviest that it
meets. Each step takes the vertex that gains most, or loses least. A dropped vertex may not return for some steps.

Needs: a symmetric bit matrix with no loops and at least one vertex, and a pusher that `new_pusher` made for it. The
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

#: A step that never comes, and a gain below any real one.
_NEVER, _WORST = 2**63 - 1, -(2**63)


class Pusher(NamedTuple):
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


def new_pusher(bits: Bits, weights: Array, seed: int) -> Pusher:
    """A pusher at the empty clique."""
    n, stride = bits.shape
    gains, allowed_from, ties = aligned_zeros(3, n + 8)
    gains[:n], allowed_from[n:] = weights, _NEVER
    status = new_status(random=seed, weight=0, record=0, clock=0, restart=0)
    inside, best = aligned_zeros(2, stride)
    return Pusher(status, n, stride, weights, inside, best, gains, allowed_from, ties)


@inline
def _toggle(matrix: Pointer, pusher: Pusher, v: int, sign: int, allowed_from: int) -> None:
    row, change = at(matrix, v * pusher.stride), sign * pusher.weights[v]
    for i in range(0, pusher.n, 8):
        store(pusher.gains, i, load(pusher.gains, i) - where_bits(~row[i >> 6] >> (i & 63), splat(change)))
    pusher.inside[v >> 6] ^= bit(v)
    pusher.allowed_from[v] = allowed_from
    pusher.status.weight += change


@routine
def _push(matrix: Pointer, pusher: Pusher, v: int, tenure: int, alone: bool) -> None:
    """Bring v in. The members that it misses, or with `alone` all of them, leave for `tenure` to twice that steps."""
    status = pusher.status
    for w in range((pusher.n + 63) >> 6):
        leaving = pusher.inside[w] & (-1 if alone else ~matrix[v * pusher.stride + w])
        while leaving:
            _toggle(matrix, pusher, 64 * w + lowest(leaving), -1, status.clock + tenure + below(status, tenure + 1))
            leaving = without_lowest(leaving)
    _toggle(matrix, pusher, v, 1, _NEVER)
    if status.weight > status.record:
        status.record = status.weight
        for w in range(pusher.stride):
            pusher.best[w] = pusher.inside[w]


@inline
def _best_move(pusher: Pusher) -> int:
    """A random one of the allowed vertices that gain most, or -1 if none is allowed."""
    most, now = splat(_WORST), pusher.status.clock
    for i in range(0, pusher.n, 8):
        gain = select(load(pusher.allowed_from, i) < now, load(pusher.gains, i), _WORST)
        most = select(gain > most, gain, most)
    top, count = lane_max(most), 0
    for i in range(0, pusher.n, 8):
        tied = to_word(load(pusher.gains, i) == top) & to_word(load(pusher.allowed_from, i) < now)
        while tied:
            pusher.ties[count] = i + lowest(tied)
            count, tied = count + 1, without_lowest(tied)
    return int(pusher.ties[below(pusher.status, count)]) if count else -1


@kernel
def place(bits: Bits, pusher: Pusher, clique: Vertices) -> None:
    """Move a pusher to a clique."""
    for j in range(len(clique)):
        _push(at(bits, 0), pointers(pusher), clique[j], 0, j == 0)


@kernel
def push_walk(bits: Bits, pusher: Pusher, tenure: int, patience: int, goal: int, steps: int) -> None:
    """Take `steps` steps, or fewer if a clique of the weight `goal` turns up.

    Once in every `patience` steps a random vertex is forced in, and every other time the walk starts again from it.
    """
    matrix, pusher = at(bits, 0), pointers(pusher)
    status = pusher.status
    while steps > 0 and status.record < goal:
        steps -= 1
        status.clock += 1
        v = _best_move(pusher) if status.clock < status.restart else -1
        if v < 0:
            status.restart = status.clock + patience
            _push(matrix, pusher, below(status, pusher.n), tenure, below(status, 2) == 0)
        else:
            _push(matrix, pusher, v, tenure, False)
