"""The bound of the exact search with weights: which candidates must be branched on.

Computes: a part of the candidates that holds no clique heavier than `limit`. Colour classes are filled greedily, as in
`colouring_kernel.py`. A class weighs as much as its lightest vertex, and takes that much off each of them. So a heavy
vertex is split over several classes (Babel's bound), and a clique of vertices with nothing left weighs no more than the
classes. A vertex with some weight left is then chosen, to find classes that cannot all contribute beside it. Those pay
for its weight, as in Jiang, Li, Liu and Manyà's two-stage MaxSAT reasoning.

Needs: what `colouring_kernel.py` needs, with a `Palette` for as many colours as there are candidates.

Why fast: the search for conflicts is that of `colouring_kernel.py`, which tests eight classes at once.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.jit import inline, routine
from hiddenclique.native.scalars import Pointer, at, bit, lowest, without_lowest
from hiddenclique.solver.exact.colouring_kernel import (
    MOST_FAILURES,
    Palette,
    TaskMatrix,
    explain,
    propagate,
    start_class,
    table_width,
)
from hiddenclique.solver.exact.transcript_kernel import Transcript, write, write_list

#: The work of putting a vertex into a class, in nanoseconds.
_MEMBER_WORK = 8
#: The fixed work of one search for a conflict.
_TRIAL_WORK = 100


class WeightSplit(NamedTuple):
    """How the weights of a task's vertices are split over the classes. The routines take it through `pointers`."""

    weights: Pointer
    #: What is left of each vertex's weight, and a row of the vertices that may still be rid of theirs.
    rest: Pointer
    hopeful: Pointer
    #: The vertices of the class that is being filled.
    members: Pointer
    #: What each class can still pay, and a bit for each that can pay nothing.
    funds: Pointer
    spent: Pointer


def new_weight_split(capacity: int) -> WeightSplit:
    """Room for up to `capacity` vertices."""
    return WeightSplit(*np.zeros((len(WeightSplit._fields), capacity + 2), np.int64))


@inline
def _fill_class(
    matrix: TaskMatrix, palette: Palette, split: WeightSplit, width: int, colour: int, limit: int
) -> tuple[int, int]:
    """Fill a class greedily from the hopeful vertices. Returns its number of members, and its weight.

    A vertex with more than `limit` left is hopeful no longer.
    """
    rows, stride, words = matrix
    free = palette.free
    start_class(palette, width, words, colour)
    for w in range(words):
        free[w] = split.hopeful[w]
    count = 0
    lightest = limit
    for w in range(words):
        waiting = free[w]
        chosen = 0
        while waiting:
            v = 64 * w + lowest(waiting)
            if split.rest[v] > limit:
                split.hopeful[w] ^= bit(v)
                waiting = without_lowest(waiting)
                continue
            lightest = min(lightest, split.rest[v])
            split.members[count] = v
            count += 1
            chosen |= bit(v)
            row = at(rows, v * stride)
            waiting &= ~row[w]
            for later in range(w + 1, words):
                free[later] &= ~row[later]
        palette.table[w * width + colour] = chosen
    return count, lightest


@inline
def _split_weights(
    matrix: TaskMatrix,
    palette: Palette,
    split: WeightSplit,
    transcript: Transcript | None,
    width: int,
    left: Pointer,
    limit: int,
) -> tuple[int, int]:
    """Fill classes that together weigh `limit` at most. Returns their number, and that of their members."""
    for w in range(matrix.words):
        waiting = left[w]
        split.hopeful[w] = waiting
        while waiting:
            v = 64 * w + lowest(waiting)
            split.rest[v] = split.weights[v]
            waiting = without_lowest(waiting)
    classes = 0
    placed = 0
    while True:
        count, class_weight = _fill_class(matrix, palette, split, width, classes, limit)
        if transcript is not None:
            write_list(transcript, split.members, count)
        if not count:
            return classes, placed
        for j in range(count):
            v = split.members[j]
            split.rest[v] -= class_weight
            # The product spares a branch that cannot be predicted.
            covered = bit(v) * (split.rest[v] == 0)
            split.hopeful[v >> 6] ^= covered
            left[v >> 6] ^= covered
        split.funds[classes] = class_weight
        classes += 1
        placed += count
        limit -= class_weight


@inline
def _pay(palette: Palette, split: WeightSplit, involved: int, v: int) -> None:
    """Have each of the `involved` classes of a conflict pay as much of v's weight as they all can."""
    paid = split.rest[v]
    for j in range(involved):
        paid = min(paid, split.funds[palette.involved[j]])
    for j in range(involved):
        colour = palette.involved[j]
        split.funds[colour] -= paid
        # The product spares a branch that cannot be predicted.
        split.spent[colour >> 6] |= bit(colour) * (split.funds[colour] == 0)
    split.rest[v] -= paid


@routine
def colour_by_weight(
    matrix: TaskMatrix,
    palette: Palette,
    split: WeightSplit,
    transcript: Transcript | None,
    left: Pointer,
    count: int,
    limit: int,
) -> int:
    """Remove from the `count` candidates in the row `left` a part that holds no clique heavier than `limit`.

    Returns the work done. A `transcript` gets the classes and the conflicts.
    """
    if limit < 0:
        return 0
    width = table_width(count)
    classes, placed = _split_weights(matrix, palette, split, transcript, width, left, limit)
    work = _MEMBER_WORK * (count + placed)
    class_words = (classes >> 6) + 1
    for x in range(class_words):
        split.spent[x] = 0
    failures = 0
    for w in range(matrix.words):
        waiting = left[w]
        while waiting and failures < MOST_FAILURES:
            v = 64 * w + lowest(waiting)
            waiting = without_lowest(waiting)
            while split.rest[v]:
                work += _TRIAL_WORK + classes * matrix.words
                for x in range(class_words):
                    palette.settled[x] = split.spent[x]
                conflict_step = propagate(matrix, palette, width, classes, v)
                if conflict_step < 0:
                    failures += 1
                    break
                involved = explain(matrix, palette, width, conflict_step)
                _pay(palette, split, involved, v)
                if transcript is not None:
                    write_list(transcript, palette.involved, involved)
                    write(transcript, v)
            # A vertex that is paid for needs no branch of the search. The product spares one of the processor's.
            left[w] ^= bit(v) * (split.rest[v] == 0)
    if transcript is not None:
        write(transcript, 0)
    return work
