"""Colouring the candidates from a good colouring of the whole task, whose classes are called homes.

Computes: what `colour_greedily` does, for a graph that has a colouring with hardly more colours than its clique number.
The homes that hold most candidates become the classes. The candidates of the other homes join those where they fit.

Needs: what `colouring.py` needs, and `Homes` for as many classes as a greedy colouring of the task has.

Why fast: a greedy colouring of each node would lose the good one. And the branches come from the smallest homes, as a
constraint solver branches on the variable with fewest values, which makes the tree many times smaller.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.bits import aligned_zeros, count_row, fill_row
from hiddenclique.native.jit import inline, routine
from hiddenclique.native.scalars import Pointer, Status, at, bit, lowest, new_status
from hiddenclique.native.vectors import lane_sum, load, popcounts, splat, store
from hiddenclique.solver.exact.colouring_kernel import Matrix, Palette, clear_classes, table_width

#: A key holds a home's number of candidates above these bits, and in them the complement of its number.
_NUMBER = (1 << 32) - 1


class Homes(NamedTuple):
    """The homes of a task, and scratch. The routines take it through `pointers`."""

    #: The `count` of homes, and a row for each.
    status: Status
    rows: Pointer
    #: The keys of the homes that hold a candidate, largest first, and a row of the vertices of those that are left out.
    keys: Pointer
    homeless: Pointer


def new_homes(stride: int, most: int) -> Homes:
    """Room for `most` homes, with rows of up to `stride` words."""
    return Homes(new_status(count=0), aligned_zeros(most * stride), np.zeros(most, np.int64), aligned_zeros(stride))


@inline
def _fill_class(matrix: Matrix, free: Pointer, left: Pointer, among: Pointer, out: Pointer, step: int) -> None:
    """Move vertices of `among` that are `free` from `left` to a class, whose words lie `step` apart in `out`."""
    rows, stride, words = matrix
    for w in range(words):
        word, chosen = free[w] & among[w], 0
        while word:
            row = at(rows, (64 * w + lowest(word)) * stride)
            chosen, word = chosen | bit(lowest(word)), word & ~row[w]
            for x in range(0, stride, 8):
                store(free, x, load(free, x) & (load(row, x) ^ -1))
        out[w * step] |= chosen
        left[w] ^= chosen


@routine
def find_homes(matrix: Matrix, n: int, homes: Homes, free: Pointer) -> None:
    """Find the homes by colouring all n vertices greedily. They are in the order of the good colouring, so that takes
    no more colours.
    """
    left, homes.status.count = homes.homeless, 0
    fill_row(left, matrix.stride, n)
    while count_row(left, matrix.stride):
        home = at(homes.rows, homes.status.count * matrix.stride)
        for w in range(matrix.stride):
            home[w], free[w] = 0, left[w]
        _fill_class(matrix, free, left, left, home, 1)
        homes.status.count += 1


@routine
def colour_by_homes(matrix: Matrix, palette: Palette, homes: Homes, left: Pointer, limit: int) -> bool:
    """Fill `limit` classes from `left`. Returns whether any vertex is left over."""
    stride, keys, count, width = matrix.stride, homes.keys, 0, table_width(limit)
    for home in range(homes.status.count):
        counts = splat(0)
        for w in range(0, stride, 8):
            counts += popcounts(load(left, w) & load(homes.rows, home * stride + w))
        key, i = lane_sum(counts) << 32 | (_NUMBER - home), count
        if key > _NUMBER:
            while i and keys[i - 1] < key:
                keys[i] = keys[i - 1]
                i -= 1
            keys[i], count = key, count + 1
    for w in range(0, stride, 8):
        homeless = splat(0)
        for i in range(limit, count):
            homeless |= load(homes.rows, (~keys[i] & _NUMBER) * stride + w)
        store(homes.homeless, w, homeless)
        if count <= limit:
            store(left, w, splat(0))
    for colour in range(limit if count > limit else 0):
        if colour & 7 == 0:
            clear_classes(palette, width, matrix.words, colour)
        for w in range(0, stride, 8):
            store(palette.free, w, load(left, w))
        for among in at(homes.rows, (~keys[colour] & _NUMBER) * stride), homes.homeless:
            _fill_class(matrix, palette.free, left, among, at(palette.table, colour), width)
    return count_row(left, stride) > 0
