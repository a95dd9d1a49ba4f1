"""The bound of the exact search: which candidates must be branched on.

Computes: a part of the candidates that holds no clique larger than `limit`, and so needs no branch. A colour class
is a set of vertices with no edge among them. A clique takes at most one vertex from each class, so the candidates
that fit into `limit` classes are such a part (San Segundo's BBMC). Each vertex left over is then tried as one more
class. Choosing it leaves only its neighbours alive, and a class with one live vertex forces the choice of that one.
If some class ends up empty, there is a conflict: the classes involved cannot all contribute, and the bound still
holds (the MaxSAT reasoning of Li's MoMC).

The classes of a conflict stay in use, as in Fu and Malik's MaxSAT algorithm: each gets a virtual vertex that
lets it abstain, and the virtual vertices of one conflict exclude each other. They fill one extra word.

Needs: a symmetric bit matrix in which each vertex is its own neighbour, and a `Palette` made for rows at least as
long and for at least `limit` colours. What the palette holds on entry does not matter.

Why fast: taking a vertex into a class rules out all its neighbours in one vector operation. The classes are stored
word by word rather than class by class, so that one vector operation tests eight of them.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.bits import aligned_zeros
from hiddenclique.native.jit import inline, routine
from hiddenclique.native.scalars import Pointer, at, bit, lowest, without_lowest
from hiddenclique.native.vectors import lane_numbers, load, select, splat, store, to_word

#: The virtual vertices are the bits of one word.
_VIRTUALS = 64
#: Classes beyond the colouring's: one for each conflict, which takes at least two virtual vertices.
_EXTRA_CLASSES = _VIRTUALS // 2
#: The search for conflicts ends when it has failed for this many vertices. Later ones seldom succeed.
MOST_FAILURES = 8


class TaskMatrix(NamedTuple):
    """The bit matrix of a task. Its rows lie `stride` words apart, and only their first `words` hold vertices."""

    rows: Pointer
    stride: int
    words: int


class Palette(NamedTuple):
    """The colour classes, and scratch for the routines below, which take it through `pointers`."""

    #: Word w of class c is at `w * width + c`, where `table_width` gives the width. The virtual word comes last.
    table: Pointer
    #: A row of the vertices that may still join the class that is being filled.
    free: Pointer
    #: A bit for each class that has been settled, which means that its choice has been made.
    settled: Pointer
    #: For each forced choice in turn: the row of live vertices before it, their virtual word, and the class.
    alive: Pointer
    alive_virtuals: Pointer
    choosers: Pointer
    #: The classes that a conflict rests on, and a row of their vertices that ends with the virtual word.
    involved: Pointer
    needed: Pointer
    #: For each virtual vertex, those that choosing it excludes.
    rivals: Pointer


def _table_width(limit: int) -> int:
    """The room for classes in the table: whole vectors, with one to spare."""
    return (limit + _EXTRA_CLASSES + 15) & ~7


table_width = inline(_table_width)


def new_palette(stride: int, limit: int) -> Palette:
    """Scratch for rows of up to `stride` words and up to `limit` colours."""
    width = _table_width(limit)
    return Palette(
        table=aligned_zeros((stride + 1) * width),
        free=aligned_zeros(stride),
        settled=aligned_zeros(width // 64 + 1),
        alive=aligned_zeros(width * stride),
        alive_virtuals=aligned_zeros(width),
        choosers=aligned_zeros(width),
        involved=aligned_zeros(width),
        needed=aligned_zeros(stride + 1),
        rivals=aligned_zeros(_VIRTUALS),
    )


@inline
def start_class(palette: Palette, width: int, words: int, colour: int) -> None:
    """See that a class is empty, if the classes are filled in order. Every eighth call empties the next eight."""
    if colour & 7 == 0:
        for w in range(words + 1):
            store(palette.table, w * width + colour, splat(0))


@inline
def colour_greedily(matrix: TaskMatrix, palette: Palette, left: Pointer, limit: int) -> bool:
    """Fill `limit` classes greedily, in vertex order, from `left`. Returns whether any vertex is left over."""
    rows, stride, words = matrix
    free = palette.free
    slots = lane_numbers(np.int64)
    width = table_width(limit)
    for colour in range(limit):
        start_class(palette, width, words, colour)
        for w in range(0, stride, 8):
            store(free, w, load(left, w))
        anything_left = 0
        for w in range(0, stride, 8):
            # The current vector of both rows stays in registers. A slot is one of its eight words.
            free_here = load(free, w)
            left_here = load(left, w)
            nonzero_slots = to_word(free_here != 0)
            while nonzero_slots:
                slot = lowest(nonzero_slots)
                position = lowest(free[w + slot])
                row = at(rows, (64 * (w + slot) + position) * stride)
                palette.table[(w + slot) * width + colour] |= bit(position)
                left_here ^= select(slots == slot, splat(bit(position)), 0)
                free_here &= load(row, w) ^ -1
                store(free, w, free_here)
                for later in range(w + 8, stride, 8):
                    store(free, later, load(free, later) & (load(row, later) ^ -1))
                nonzero_slots = to_word(free_here != 0)
            store(left, w, left_here)
            anything_left |= to_word(left_here != 0)
        if not anything_left:
            return False
    return True


@inline
def _scarce_classes(
    table: Pointer, width: int, words: int, alive: Pointer, virtuals: int, first: int, stop: int
) -> tuple[int, int]:
    """Of up to 64 classes from `first` on: a bit for each with at most one live vertex, and for each with none."""
    forced = 0
    empty = 0
    for colour in range(first, stop, 8):
        some = load(table, words * width + colour) & virtuals
        several = splat(0)
        for w in range(words):
            live = load(table, w * width + colour) & alive[w]
            several |= some & live
            some |= live
        # Folding the words together can only hide a second vertex that shares the first one's bit,
        # and `several` has caught those.
        forced |= to_word((several | (some & (some - 1))) == 0) << (colour - first)
        empty |= to_word(some == 0) << (colour - first)
    return forced, empty


@inline
def _live_vertex(table: Pointer, width: int, words: int, alive: Pointer, colour: int) -> int:
    """The live vertex of a class that has at most one, or -1 if it has no real one."""
    vertex = -1
    for w in range(words):
        live = table[w * width + colour] & alive[w]
        vertex = 64 * w + lowest(live) if live else vertex
    return vertex


@inline
def propagate(matrix: TaskMatrix, palette: Palette, width: int, classes: int, chosen: int) -> int:
    """Choose the vertex `chosen`, and then make every choice that is forced, recording each as a step.

    Returns the step whose class has no live vertex, or -1 if there is no conflict. The classes that are `settled` on
    entry take no part.
    """
    rows, stride, words = matrix
    table = palette.table
    settled = palette.settled
    alive = palette.alive
    for w in range(0, stride, 8):
        store(alive, w, load(rows, chosen * stride + w))
    # The places beyond the last class count as settled, so that what the table holds there is never used.
    settled[classes >> 6] |= -1 << (classes & 63)
    step = 0
    virtuals = -1
    palette.alive_virtuals[0] = virtuals
    while True:
        first_step = step
        for first in range(0, classes, 64):
            forced, empty = _scarce_classes(table, width, words, alive, virtuals, first, min(classes, first + 64))
            forced &= ~settled[first >> 6]
            if forced & empty:
                palette.choosers[step] = first + lowest(forced & empty)
                return step
            settled[first >> 6] |= forced
            while forced:
                colour = first + lowest(forced)
                forced = without_lowest(forced)
                palette.choosers[step] = colour
                v = _live_vertex(table, width, words, alive, colour)
                virtual = table[words * width + colour] & virtuals
                if v < 0 and not virtual:
                    return step
                # A virtual vertex kills only its rivals, and a real one kills all but its neighbours.
                for w in range(0, stride, 8):
                    survivors = load(alive, w) if virtual else load(alive, w) & load(rows, v * stride + w)
                    store(alive, stride + w, survivors)
                if virtual:
                    virtuals &= ~palette.rivals[lowest(virtual)]
                step += 1
                alive = at(alive, stride)
                palette.alive_virtuals[step] = virtuals
        if step == first_step:
            return -1


@inline
def explain(matrix: TaskMatrix, palette: Palette, width: int, last: int) -> int:
    """List in `involved` the classes that the conflict at step `last` rests on. Returns how many.

    Going back through the steps, a class is involved if its choice killed a vertex of a class that is.
    """
    _, stride, words = matrix
    needed = palette.needed
    virtuals = palette.alive_virtuals
    for w in range(words + 1):
        needed[w] = 0
    count = 0
    for step in range(last, -1, -1):
        alive = at(palette.alive, step * stride)
        killed = virtuals[step] & ~virtuals[step + 1] & needed[words]
        for w in range(words):
            killed |= alive[w] & ~alive[stride + w] & needed[w]
        if killed or step == last:
            colour = palette.choosers[step]
            palette.involved[count] = colour
            count += 1
            for w in range(words + 1):
                needed[w] |= palette.table[w * width + colour]
    return count


@inline
def _add_virtuals(palette: Palette, width: int, words: int, first: int, count: int) -> None:
    """Give each of the `count` involved classes a virtual vertex. These are numbered from `first`, and are rivals."""
    rivals = (bit(count) - 1) << first
    for j in range(count):
        palette.table[words * width + palette.involved[j]] |= bit(first + j)
        palette.rivals[first + j] = rivals


@routine
def absorb(matrix: TaskMatrix, palette: Palette, left: Pointer, limit: int) -> int:
    """Remove from the row `left` the vertices that can join the palette's `limit` classes without raising their bound.

    Returns the number of vertices that were tried, as a measure of work.
    """
    width = table_width(limit)
    words = matrix.words
    classes = limit
    virtuals = 0
    tried = 0
    failures = 0
    for w in range(words):
        waiting = left[w]
        while waiting:
            position = lowest(waiting)
            waiting = without_lowest(waiting)
            tried += 1
            for x in range((classes >> 6) + 1):
                palette.settled[x] = 0
            conflict_step = propagate(matrix, palette, width, classes, 64 * w + position)
            if conflict_step < 0:
                failures += 1
                if failures == MOST_FAILURES:
                    return tried
                continue
            left[w] ^= bit(position)
            involved = explain(matrix, palette, width, conflict_step)
            if virtuals + involved + 1 >= _VIRTUALS:
                return tried

            # The vertex becomes a class of its own, which is part of the conflict.
            for x in range(words + 1):
                palette.table[x * width + classes] = 0
            palette.table[w * width + classes] = bit(position)
            palette.involved[involved] = classes
            involved += 1
            classes += 1
            _add_virtuals(palette, width, words, virtuals, involved)
            virtuals += involved
    return tried
