"""The bound of the exact search with weights: which candidates must be branched on.

Computes: a part of the candidates that holds no clique heavier than `limit`. Colour classes are filled greedily, as in
`colouring.py`. A class weighs as much as its lightest vertex, and takes that much off each of them. So a heavy vertex
is split over several classes (Babel's bound), and a clique of vertices with nothing left weighs no more than the
classes. A vertex with some weight left is then chosen, to find classes that cannot all contribute beside it. Those pay
for its weight, as in Jiang, Li, Liu and Manyà's two-stage MaxSAT reasoning.

Needs: what `colouring.py` needs, with a `Palette` for as many colours as there are candidates.

Why fast: the search for conflicts is that of `colouring.py`, which tests eight classes at once.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.jit import inline, routine
from hiddenclique.native.scalars import Pointer, at, bit, lowest, without_lowest
from hiddenclique.solver.exact.colouring_kernel import (
    FAILURES,
    Matrix,
    Palette,
    clear_classes,
    explain,
    propagate,
    table_width,
)

#: Work is estimated in nanoseconds. These are the costs of putting a vertex into a class, and of a trial.
_MEMBER_WORK, _TRIAL_WORK = 8, 100


class Scales(NamedTuple):
    """The weights of a matrix's vertices, and scratch for `heavy_branching_set`, which takes it through `pointers`."""

    weights: Pointer
    #: What is left of each vertex's weight, and a row of the vertices that may still be rid of theirs.
    rest: Pointer
    hopeful: Pointer
    #: The vertices of the class that is being filled.
    members: Pointer
    #: What each class can still pay, and a bit for each that can pay nothing.
    funds: Pointer
    spent: Pointer


def new_scales(capacity: int) -> Scales:
    """Scales for up to `capacity` vertices."""
    return Scales(*np.zeros((len(Scales._fields), capacity + 2), np.int64))


@inline
def _split(matrix: Matrix, palette: Palette, scales: Scales, width: int, left: Pointer, limit: int) -> tuple[int, int]:
    """Fill classes that weigh `limit` at most. Returns their number, and that of their members."""
    rows, stride, words = matrix
    free, rest, hopeful = palette.free, scales.rest, scales.hopeful
    for w in range(words):
        word = hopeful[w] = left[w]
        while word:
            rest[64 * w + lowest(word)] = scales.weights[64 * w + lowest(word)]
            word = without_lowest(word)
    classes = placed = 0
    while True:
        if classes & 7 == 0:
            clear_classes(palette, width, words, classes)
        for w in range(words):
            free[w] = hopeful[w]
        count, least = 0, limit
        for w in range(words):
            word, chosen = free[w], 0
            while word:
                v = 64 * w + lowest(word)
                if rest[v] > limit:
                    hopeful[w] ^= bit(v)
                    word = without_lowest(word)
                    continue
                scales.members[count], least, row = v, min(least, rest[v]), at(rows, v * stride)
                count, chosen, word = count + 1, chosen | bit(v), word & ~row[w]
                for later in range(w + 1, words):
                    free[later] &= ~row[later]
            palette.table[w * width + classes] = chosen
        if not count:
            return classes, placed
        for j in range(count):
            v = scales.members[j]
            rest[v] -= least
            done = bit(v) * (rest[v] == 0)
            hopeful[v >> 6] ^= done
            left[v >> 6] ^= done
        scales.funds[classes] = least
        classes, placed, limit = classes + 1, placed + count, limit - least


@routine
def heavy_branching_set(matrix: Matrix, palette: Palette, scales: Scales, left: Pointer, count: int, limit: int) -> int:
    """Remove from the `count` candidates in the row `left` a part that holds no clique heavier than `limit`.

    Returns the work done.
    """
    if limit < 0:
        return 0
    width, funds, spent, failures = table_width(count), scales.funds, scales.spent, 0
    classes, placed = _split(matrix, palette, scales, width, left, limit)
    work = _MEMBER_WORK * (count + placed)
    for w in range((classes >> 6) + 1):
        spent[w] = 0
    for w in range(matrix.words):
        waiting = left[w]
        while waiting and failures < FAILURES:
            v = 64 * w + lowest(waiting)
            waiting = without_lowest(waiting)
            while scales.rest[v]:
                work += _TRIAL_WORK + classes * matrix.words
                for x in range((classes >> 6) + 1):
                    palette.settled[x] = spent[x]
                last = propagate(matrix, palette, width, classes, v)
                if last < 0:
                    failures += 1
                    break
                involved, paid = explain(matrix, palette, width, last), scales.rest[v]
                for j in range(involved):
                    paid = min(paid, funds[palette.involved[j]])
                for j in range(involved):
                    c = palette.involved[j]
                    funds[c] -= paid
                    spent[c >> 6] |= bit(c) * (funds[c] == 0)
                scales.rest[v] -= paid
            left[w] ^= bit(v) * (scales.rest[v] == 0)
    return work
