"""Local search over cliques: add a vertex if one fits, else swap one in for the single member that it misses.

Computes: a walk from clique to clique, which keeps the largest that it meets. A vertex misses a member if it is not
adjacent to it, and fits if it misses none. A plateau is a run of swaps, which leave the size as it is.

Two rules choose the next vertex. `wander` is after Pullan and Hoos's DLS-MC: prefer the vertices that were in the
fewest recent cliques, which leads away from the high degrees. `tabu_walk` forbids a dropped vertex to return for
some steps, which crosses the wide plateaus of structured graphs.

Needs: a symmetric bit matrix with no loops and at least one vertex, and a walker that `new_walker` made for it and
`place` has started. A walker must keep to one of the two rules.

Why fast: a walker always knows the vertices that miss no member and those that miss one, from `moves_kernel.py`.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import aligned_zeros, count_row, fill_row, has
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.random_numbers import below
from hiddenclique.native.scalars import Pointer, Status, at, bit, bit_length, lowest, new_status, pointers
from hiddenclique.native.vectors import load, splat, store, to_word
from hiddenclique.solver.local.moves_kernel import nth_vertex, toggle

#: Penalties stop rising at 15. Each further plane would cost every step another pass.
_PENALTY_PLANES = 4
#: The share of the vertices that should bear a penalty, as in Pullan's phased local search.
_PENALISED = 0.75
#: The fewest climbs between two lowerings of the penalties. At 1, each penalty would be undone at once.
_SHORTEST_DELAY = 2
#: With penalties, one climb in this many starts from a random vertex, so that the walk can leave its component.
_JUMP_EVERY = 16
#: The steps ahead for which a tabu vertex's release can be booked, which is far beyond the tenures in use.
_WHEEL = 256
#: A tabu walk forces in a random vertex once in this many steps, so that no plateau holds it for ever.
_KICK_EVERY = 400
#: A tabu walk that cannot add or swap gives up two members for one vertex, which keeps most of the clique. Once in
#: this many times it forces in a random vertex instead, so that it does not circle.
_RANDOM_ESCAPE_EVERY = 8


class Walker(NamedTuple):
    """One search, with all that it needs to resume. The routines below take it through `pointers`."""

    #: `new_walker` describes the fields.
    status: Status
    #: The number of vertices, and the words in a row.
    n: int
    stride: int
    #: Rows of all the vertices, of the clique, and of the largest clique so far.
    everyone: Bits
    inside: Bits
    best: Bits
    #: The planes of each vertex's number of missed members, and rows of the outsiders that miss none or one.
    misses: Bits
    fits: Bits
    swaps: Bits
    #: Rows of the vertices that may not enter, and of those among which the next step chooses.
    barred: Bits
    choice: Bits
    #: For `wander`: a row of the members that remain from the start of the plateau, the planes of the penalties,
    #: and a row of the vertices that bear one.
    original: Bits
    penalties: Bits
    penalised: Bits
    #: For `tabu_walk`: for each of the coming steps, 1 + the barred vertex that it releases, or 0.
    wheel: Array

    @property
    def record(self) -> int:
        """The size of the largest clique so far, whose row is `best`."""
        return int(self.status["record"][0])


def new_walker(bits: Bits, seed: int) -> Walker:
    """A walker that has not started."""
    n, stride = bits.shape
    status = new_status(
        random=seed,
        size=0,  # of the clique
        record=0,  # the size of the largest clique
        last=0,  # the vertex that entered last
        clock=0,  # the steps of the tabu walk
        delay=_SHORTEST_DELAY,  # the climbs between two lowerings of the penalties
        since=0,  # the climbs since the last of those
    )
    return Walker(
        status=status,
        n=n,
        stride=stride,
        everyone=aligned_zeros(stride),
        inside=aligned_zeros(stride),
        best=aligned_zeros(stride),
        misses=aligned_zeros(n.bit_length() + 2, stride),
        fits=aligned_zeros(stride),
        swaps=aligned_zeros(stride),
        barred=aligned_zeros(stride),
        choice=aligned_zeros(stride),
        original=aligned_zeros(stride),
        penalties=aligned_zeros(_PENALTY_PLANES, stride),
        penalised=aligned_zeros(stride),
        wheel=np.zeros(_WHEEL, np.int64),
    )


@inline
def _copy(source: Pointer, target: Pointer, stride: int) -> None:
    for w in range(0, stride, 8):
        store(target, w, load(source, w))


@inline
def _choose_among(walker: Walker, row: Pointer) -> bool:
    """Make the choice those vertices of a row that are not barred. Returns whether there are any."""
    some = splat(0)
    for w in range(0, walker.stride, 8):
        allowed = load(row, w) & (load(walker.barred, w) ^ -1)
        store(walker.choice, w, allowed)
        some |= allowed
    return bool(to_word(some != 0))


@inline
def _choose_missing_two(walker: Walker) -> bool:
    """Make the choice the vertices that miss just two members and are not barred. Returns whether there are any."""
    stride = walker.stride
    for w in range(0, stride, 8):
        # The number 2 has its digit in plane 1, and none in any other.
        other_digits = load(walker.misses, w)
        for plane in range(2, bit_length(walker.status.size)):
            other_digits |= load(walker.misses, plane * stride + w)
        store(walker.choice, w, load(walker.misses, stride + w) & (other_digits ^ -1))
    return _choose_among(walker, walker.choice)


@inline
def _keep_least_penalised(walker: Walker) -> None:
    """Narrow the choice to its vertices of least penalty, a plane at a time from the highest."""
    stride = walker.stride
    choice = walker.choice
    for plane in range(_PENALTY_PLANES - 1, -1, -1):
        digits = at(walker.penalties, plane * stride)
        without_digit = splat(0)
        for w in range(0, stride, 8):
            without_digit |= load(choice, w) & (load(digits, w) ^ -1)
        # The vertices with the digit go if any other remains. A mask of all ones or none spares a branch.
        any_remain = -np.int64(to_word(without_digit != 0) != 0)
        for w in range(0, stride, 8):
            going = load(digits, w) & any_remain
            store(choice, w, load(choice, w) & (going ^ -1))


@inline
def _pick(walker: Walker) -> int:
    """A random vertex of the choice, which must not be empty."""
    count = count_row(walker.choice, walker.stride)
    return nth_vertex(walker.choice, walker.n, below(walker.status, count))


@inline
def _missed(matrix: Pointer, walker: Walker, v: int) -> int:
    """A member that v is not adjacent to, or -1."""
    row = at(matrix, v * walker.stride)
    for w in range(0, walker.stride, 8):
        missed = load(walker.inside, w) & (load(row, w) ^ -1)
        nonzero_words = to_word(missed != 0)
        if nonzero_words:
            word = w + lowest(nonzero_words)
            return int(64 * word + lowest(walker.inside[word] & ~row[word]))
    return -1


@inline
def _bar(walker: Walker, v: int, tenure: int) -> None:
    """Bar v for at least `tenure` steps. A step releases one vertex, so the first step that is still free is booked."""
    for step in range(tenure, _WHEEL):
        slot = (walker.status.clock + step) % _WHEEL
        if not walker.wheel[slot]:
            walker.wheel[slot] = v + 1
            walker.barred[v >> 6] |= bit(v)
            return


@inline
def _release(walker: Walker) -> None:
    """Lift the bar that is booked to end at the current step, if there is one."""
    slot = walker.status.clock % _WHEEL
    released = walker.wheel[slot] - 1
    if released >= 0:
        walker.barred[released >> 6] &= ~bit(released)
        walker.wheel[slot] = 0


@routine
def _enter(matrix: Pointer, walker: Walker, v: int, tenure: int) -> int:
    """Bring v in, and drop the members that it misses, barring each for `tenure` steps. Returns the last, or -1."""
    status = walker.status
    dropped = -1
    while not has(walker.fits, v):
        dropped = _missed(matrix, walker, v)
        toggle(matrix, walker, dropped, -1)
        if tenure:
            _bar(walker, dropped, tenure)
    toggle(matrix, walker, v, 1)
    status.last = v
    if status.size > status.record:
        status.record = status.size
        _copy(walker.inside, walker.best, walker.stride)
    return dropped


@routine
def _empty(walker: Walker) -> None:
    """Drop all the members at once."""
    for w in range(0, walker.stride, 8):
        store(walker.inside, w, splat(0))
        store(walker.swaps, w, splat(0))
        for plane in range(bit_length(walker.status.size)):
            store(walker.misses, plane * walker.stride + w, splat(0))
    _copy(walker.everyone, walker.fits, walker.stride)
    walker.status.size = 0


@routine
def _penalise(walker: Walker) -> None:
    """Raise the members' penalties, and now and then lower everyone's.

    The delay between those is steered so that the share `_PENALISED` of the vertices bear a penalty. That spares a
    parameter whose best value differs from graph to graph.
    """
    status = walker.status
    stride = walker.stride
    penalties = walker.penalties
    status.since += 1
    lowering = status.since >= status.delay
    # A mask of all ones or none lets one pass over the planes both raise and lower, without a branch.
    lowering_mask = -np.int64(lowering)
    for w in range(0, stride, 8):
        at_highest = splat(-1)
        penalised = load(walker.inside, w)
        for plane in range(_PENALTY_PLANES):
            digits = load(penalties, plane * stride + w)
            at_highest &= digits
            penalised |= digits
        store(walker.penalised, w, penalised)
        carry = load(walker.inside, w) & (at_highest ^ -1)
        borrow = penalised & lowering_mask
        for plane in range(_PENALTY_PLANES):
            before = load(penalties, plane * stride + w)
            raised = before ^ carry
            store(penalties, plane * stride + w, raised ^ borrow)
            carry &= before
            borrow &= raised ^ -1
    if lowering:
        status.since = 0
        if count_row(walker.penalised, stride) > _PENALISED * walker.n:
            status.delay = max(_SHORTEST_DELAY, status.delay - 1)
        else:
            status.delay += 1


@inline
def _climb(matrix: Pointer, walker: Walker, penalties: bool) -> int:
    """Add vertices while any fit, and swap across each plateau. No vertex enters twice. Returns the steps taken."""
    stride = walker.stride
    for w in range(0, stride, 8):
        store(walker.barred, w, splat(0))
    # A plateau ends when no member remains of the clique that it began with.
    remaining = walker.status.size
    _copy(walker.inside, walker.original, stride)
    steps = 0
    while True:
        grows = _choose_among(walker, walker.fits)
        if not grows and not (remaining and _choose_among(walker, walker.swaps)):
            return steps
        if penalties:
            _keep_least_penalised(walker)
        v = _pick(walker)
        dropped = _enter(matrix, walker, v, 0)
        walker.barred[v >> 6] |= bit(v)
        steps += 1
        if grows:
            remaining = walker.status.size
            _copy(walker.inside, walker.original, stride)
        else:
            # Subtracting the truth value spares a branch that cannot be predicted.
            remaining -= has(walker.original, dropped)
            walker.original[dropped >> 6] &= ~bit(dropped)


@kernel
def place(bits: Bits, walker: Walker, clique: Vertices) -> None:
    """Start a walker at a clique, which may be empty."""
    matrix = at(bits, 0)
    walker = pointers(walker)
    fill_row(walker.everyone, walker.stride, walker.n)
    _empty(walker)
    for v in clique:
        _enter(matrix, walker, v, 0)


@kernel
def wander(bits: Bits, walker: Walker, penalties: bool, goal: int, steps: int) -> None:
    """Climb, cross the plateau, and start again, for about `steps` steps or until a clique of size `goal`.

    With penalties each climb starts from the last vertex alone. Without, a random vertex is forced in.
    """
    matrix = at(bits, 0)
    walker = pointers(walker)
    status = walker.status
    while steps > 0 and status.record < goal:
        steps -= 1 + _climb(matrix, walker, penalties)
        if penalties:
            _penalise(walker)
            _empty(walker)
        from_last = penalties and below(status, _JUMP_EVERY) != 0
        start = status.last if from_last else below(status, walker.n)
        _enter(matrix, walker, start, 0)


@kernel
def tabu_walk(bits: Bits, walker: Walker, tenure: int, goal: int, steps: int) -> None:
    """Add or swap for `steps` steps or until a clique of size `goal`. A dropped vertex waits `tenure` or more."""
    matrix = at(bits, 0)
    walker = pointers(walker)
    status = walker.status
    while steps > 0 and status.record < goal:
        steps -= 1
        status.clock += 1
        _release(walker)
        has_choice = (
            _choose_among(walker, walker.fits)
            or (below(status, _KICK_EVERY) != 0 and _choose_among(walker, walker.swaps))
            or (below(status, _RANDOM_ESCAPE_EVERY) != 0 and _choose_missing_two(walker))
        )
        v = _pick(walker) if has_choice else below(status, walker.n)
        _enter(matrix, walker, v, tenure + below(status, tenure + 1))
