"""Local search over cliques: add a vertex if one fits, else swap one in for the single member that it misses.

For every vertex we keep the number of members that it misses, in bit planes. Adding or dropping a member is
then a ripple through a few vectors, which also yields the vertices that miss none and those that miss one.

Two rules choose among them. `wander` is after Pullan and Hoos's DLS-MC: prefer the vertices that were in the
fewest recent cliques, which leads away from the high degrees. `tabu_walk` forbids a dropped vertex to return for
some steps, which crosses the wide plateaus of structured graphs.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.kernels.bits import aligned_zeros, count_row, fill_row, has
from hiddenclique.kernels.chance import below
from hiddenclique.kernels.jit import inline, kernel, routine
from hiddenclique.kernels.scalars import Pointer, at, bit, bit_length, lowest, popcount, without_lowest
from hiddenclique.kernels.vectors import load, splat, store, to_word

#: The places in a walker's status.
RANDOM, SIZE, RECORD, LAST, CLOCK, DELAY, SINCE = range(7)
#: The rows of a walker: all vertices, the clique, the record, those that miss no member or just one, those that
#: may not enter, the clique when its plateau began, scratch, and the planes of the penalties and of the misses.
EVERYONE, INSIDE, BEST, FITS, SWAPS, BARRED, START, CHOICE, PENALTIES = range(9)
_PENALTY_PLANES = 4
_MISSES = PENALTIES + _PENALTY_PLANES
#: The steps ahead for which a tabu vertex's release can be booked.
_WHEEL = 256
#: A tabu walk forces in a random vertex once in this many steps, so that no plateau holds it for ever.
_KICK_EVERY = 400
#: The share of the vertices that should bear a penalty.
_PENALISED = 0.75


class Walker(NamedTuple):
    """One search, with all that it needs to resume."""

    status: Array
    rows: Bits
    #: For each of the coming steps, 1 + the tabu vertex that it releases, or 0.
    wheel: Array

    @property
    def record(self) -> int:
        return int(self.status[RECORD])

    @property
    def best(self) -> Array:
        return self.rows[BEST]


def new_walker(bits: Bits, seed: int) -> Walker:
    """A walker that has not started."""
    rows = aligned_zeros(_MISSES + len(bits).bit_length() + 2, bits.shape[1])
    return Walker(np.array([seed, 0, 0, 0, 0, 2, 0]), rows, np.zeros(_WHEEL, np.int64))


@inline
def _toggle(bits: Pointer, stride: int, rows: Pointer, status: Pointer, v: int, change: int) -> None:
    """Add v to the clique if `change` is 1, or drop it if that is -1."""
    planes = bit_length(status[SIZE] + 1)
    status[SIZE] += change
    rows[INSIDE * stride + (v >> 6)] ^= bit(v)
    borrow = change >> 1
    for w in range(0, stride, 8):
        everyone = load(rows, EVERYONE * stride + w)
        carry = everyone ^ load(bits, v * stride + w)
        before = load(rows, _MISSES * stride + w)
        odd, many = before ^ carry, splat(0)
        store(rows, _MISSES * stride + w, odd)
        for plane in range(_MISSES + 1, _MISSES + planes):
            carry &= before ^ borrow
            before = load(rows, plane * stride + w)
            store(rows, plane * stride + w, before ^ carry)
            many |= before ^ carry
        store(rows, FITS * stride + w, everyone ^ (odd | many))
        # A member misses only itself.
        store(rows, SWAPS * stride + w, odd & ((many | load(rows, INSIDE * stride + w)) ^ -1))


@inline
def _allowed(rows: Pointer, stride: int, row: int) -> bool:
    """Make the choice those vertices of a row that are not barred. Returns whether there are any."""
    some = splat(0)
    for w in range(0, stride, 8):
        choice = load(rows, row * stride + w) & (load(rows, BARRED * stride + w) ^ -1)
        store(rows, CHOICE * stride + w, choice)
        some |= choice
    return bool(to_word(some != 0))


@inline
def _least_penalised(rows: Pointer, stride: int) -> None:
    """Narrow the choice to its vertices of least penalty, a plane at a time from the highest."""
    for plane in range(_MISSES - 1, PENALTIES - 1, -1):
        some = splat(0)
        for w in range(0, stride, 8):
            some |= load(rows, CHOICE * stride + w) & (load(rows, plane * stride + w) ^ -1)
        narrow = -np.int64(to_word(some != 0) != 0)
        for w in range(0, stride, 8):
            store(
                rows,
                CHOICE * stride + w,
                load(rows, CHOICE * stride + w) & (load(rows, plane * stride + w) & narrow ^ -1),
            )


@inline
def _pick(row: Pointer, stride: int, words: int, status: Pointer) -> int:
    """A random vertex of a row that is not empty."""
    wanted = below(status, count_row(row, stride))
    word = seen = skipped = 0
    for w in range(words):
        seen += popcount(row[w])
        word += seen <= wanted
        skipped = seen if seen <= wanted else skipped
    left = row[word]
    for _ in range(wanted - skipped):
        left = without_lowest(left)
    return int(64 * word + lowest(left))


@inline
def _missed(bits: Pointer, stride: int, rows: Pointer, v: int) -> int:
    """A member that v is not adjacent to, or -1."""
    for w in range(0, stride, 8):
        lanes = to_word(load(rows, INSIDE * stride + w) & (load(bits, v * stride + w) ^ -1) != 0)
        if lanes:
            word = w + lowest(lanes)
            return int(64 * word + lowest(rows[INSIDE * stride + word] & ~bits[v * stride + word]))
    return -1


@inline
def _copy(rows: Pointer, stride: int, source: int, target: int) -> None:
    for w in range(0, stride, 8):
        store(rows, target * stride + w, load(rows, source * stride + w))


@routine
def _enter(bits: Pointer, stride: int, rows: Pointer, status: Pointer, v: int, wheel: Pointer, tenure: int) -> int:
    """Bring v in, and drop the members that it misses, barring each for `tenure` steps. Returns the last, or -1."""
    dropped = -1
    while not has(at(rows, FITS * stride), v):
        dropped = _missed(bits, stride, rows, v)
        _toggle(bits, stride, rows, status, dropped, -1)
        for step in range(tenure, _WHEEL if tenure else 0):
            if not wheel[(status[CLOCK] + step) % _WHEEL]:
                wheel[(status[CLOCK] + step) % _WHEEL] = dropped + 1
                rows[BARRED * stride + (dropped >> 6)] |= bit(dropped)
                break
    _toggle(bits, stride, rows, status, v, 1)
    status[LAST] = v
    if status[SIZE] > status[RECORD]:
        status[RECORD] = status[SIZE]
        _copy(rows, stride, INSIDE, BEST)
    return dropped


@routine
def _empty(rows: Pointer, stride: int, status: Pointer) -> None:
    for w in range(0, stride, 8):
        store(rows, INSIDE * stride + w, splat(0))
        store(rows, SWAPS * stride + w, splat(0))
        for plane in range(_MISSES, _MISSES + bit_length(status[SIZE])):
            store(rows, plane * stride + w, splat(0))
    _copy(rows, stride, EVERYONE, FITS)
    status[SIZE] = 0


@routine
def _penalise(rows: Pointer, stride: int, n: int, status: Pointer) -> None:
    """Raise the members' penalties, and now and then lower everyone's.

    The delay between those is steered so that three quarters of the vertices bear a penalty, as in Pullan's
    phased local search. That spares a parameter whose best value differs from graph to graph.
    """
    status[SINCE] += 1
    decay = status[SINCE] >= status[DELAY]
    for w in range(0, stride, 8):
        full, some = splat(-1), load(rows, INSIDE * stride + w)
        for plane in range(PENALTIES, _MISSES):
            full &= load(rows, plane * stride + w)
            some |= load(rows, plane * stride + w)
        store(rows, CHOICE * stride + w, some)
        carry, borrow = load(rows, INSIDE * stride + w) & (full ^ -1), some & -np.int64(decay)
        for plane in range(PENALTIES, _MISSES):
            before = load(rows, plane * stride + w)
            raised = before ^ carry
            store(rows, plane * stride + w, raised ^ borrow)
            carry &= before
            borrow &= raised ^ -1
    if decay:
        crowded = count_row(at(rows, CHOICE * stride), stride) > _PENALISED * n
        status[SINCE], status[DELAY] = 0, max(2, status[DELAY] + (-1 if crowded else 1))


@kernel
def place(bits: Bits, walker: Walker, clique: Vertices) -> None:
    """Start a walker at a clique, which may be empty."""
    rows, stride, status = at(walker.rows, 0), bits.shape[1], at(walker.status, 0)
    fill_row(rows, stride, len(bits))
    _empty(rows, stride, status)
    for v in clique:
        _enter(at(bits, 0), stride, rows, status, v, at(walker.wheel, 0), 0)


@kernel
def wander(bits: Bits, walker: Walker, penalties: bool, goal: int, steps: int) -> None:
    """Climb, cross the plateau, and start again, for about `steps` steps or until a clique of size `goal`.

    With penalties each climb starts from the last vertex alone. Without, a random vertex is forced in.
    """
    matrix, (n, stride) = at(bits, 0), bits.shape
    rows, status, wheel = at(walker.rows, 0), at(walker.status, 0), at(walker.wheel, 0)
    while steps > 0 and status[RECORD] < goal:
        for w in range(0, stride, 8):
            store(rows, BARRED * stride + w, splat(0))
        # A plateau ends when no member is left of the clique that it began with.
        original = status[SIZE]
        _copy(rows, stride, INSIDE, START)
        while True:
            grows = _allowed(rows, stride, FITS)
            if not (grows or (original and _allowed(rows, stride, SWAPS))):
                break
            if penalties:
                _least_penalised(rows, stride)
            v = _pick(at(rows, CHOICE * stride), stride, (n + 63) >> 6, status)
            dropped = _enter(matrix, stride, rows, status, v, wheel, 0)
            rows[BARRED * stride + (v >> 6)] |= bit(v)
            steps -= 1
            if grows:
                original = status[SIZE]
                _copy(rows, stride, INSIDE, START)
            else:
                original -= has(at(rows, START * stride), dropped)
                rows[START * stride + (dropped >> 6)] &= ~bit(dropped)
        steps -= 1
        if penalties:
            _penalise(rows, stride, n, status)
            _empty(rows, stride, status)
        v = status[LAST] if penalties and below(status, 16) else below(status, n)
        _enter(matrix, stride, rows, status, v, wheel, 0)


@kernel
def tabu_walk(bits: Bits, walker: Walker, tenure: int, goal: int, steps: int) -> None:
    """Add or swap for `steps` steps or until a clique of size `goal`. A dropped vertex waits `tenure` or more."""
    matrix, (n, stride) = at(bits, 0), bits.shape
    rows, status, wheel = at(walker.rows, 0), at(walker.status, 0), at(walker.wheel, 0)
    while steps > 0 and status[RECORD] < goal:
        steps -= 1
        status[CLOCK] += 1
        released = wheel[status[CLOCK] % _WHEEL]
        if released:
            rows[BARRED * stride + ((released - 1) >> 6)] &= ~bit(released - 1)
            wheel[status[CLOCK] % _WHEEL] = 0
        level = _allowed(rows, stride, FITS) or (below(status, _KICK_EVERY) != 0 and _allowed(rows, stride, SWAPS))
        if level or (below(status, 8) != 0 and _missing_two(rows, stride, status)):
            v = _pick(at(rows, CHOICE * stride), stride, (n + 63) >> 6, status)
        else:
            v = below(status, n)
        _enter(matrix, stride, rows, status, v, wheel, tenure + below(status, tenure + 1))


@inline
def _missing_two(rows: Pointer, stride: int, status: Pointer) -> bool:
    """Make the choice the vertices that miss just two members and are not barred. Returns whether there are any."""
    for w in range(0, stride, 8):
        others = load(rows, _MISSES * stride + w)
        for plane in range(_MISSES + 2, _MISSES + bit_length(status[SIZE])):
            others |= load(rows, plane * stride + w)
        store(rows, CHOICE * stride + w, load(rows, (_MISSES + 1) * stride + w) & (others ^ -1))
    return _allowed(rows, stride, CHOICE)
