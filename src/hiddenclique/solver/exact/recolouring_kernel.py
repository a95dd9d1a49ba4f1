"""Colouring the candidates from a good colouring of the whole task, whose classes are called homes.

Computes: what `colour_greedily` does, for a graph that has a colouring with hardly more colours than its clique number.
The homes that hold most candidates become the classes. The candidates of the other homes join those where they fit.

Needs: what `colouring_kernel.py` needs, and `Homes` for as many classes as a greedy colouring of the task has.

Why fast: a greedy colouring of each node would lose the good one. And the branches come from the smallest homes, as a
constraint solver branches on the variable with fewest values, which makes the tree many times smaller.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.bits import aligned_zeros, count_row, fill_row
from hiddenclique.native.jit import inline, routine
from hiddenclique.native.keys import pack_inline, second_inline
from hiddenclique.native.scalars import Pointer, Status, at, bit, lowest, new_status
from hiddenclique.native.vectors import lane_sum, load, popcounts, splat, store
from hiddenclique.solver.exact.colouring_kernel import Palette, TaskMatrix, start_class, table_width


class Homes(NamedTuple):
    """The homes of a task, and scratch. The routines take it through `pointers`."""

    #: The `count` of homes, and a row for each.
    status: Status
    rows: Pointer
    #: The homes that hold a candidate, fullest first. Each is a key of minus its candidates and its number.
    ranking: Pointer
    #: A row of the vertices whose homes do not become classes.
    homeless: Pointer


def new_homes(stride: int, most: int) -> Homes:
    """Room for `most` homes, with rows of up to `stride` words."""
    return Homes(
        status=new_status(count=0),
        rows=aligned_zeros(most * stride),
        ranking=np.zeros(most, np.int64),
        homeless=aligned_zeros(stride),
    )


@inline
def _fill_class(matrix: TaskMatrix, free: Pointer, left: Pointer, among: Pointer, out: Pointer, step: int) -> None:
    """Move vertices of `among` that are `free` from `left` to a class, whose words lie `step` apart in `out`."""
    rows, stride, words = matrix
    for w in range(words):
        waiting = free[w] & among[w]
        chosen = 0
        while waiting:
            position = lowest(waiting)
            row = at(rows, (64 * w + position) * stride)
            chosen |= bit(position)
            waiting &= ~row[w]
            for x in range(0, stride, 8):
                store(free, x, load(free, x) & (load(row, x) ^ -1))
        out[w * step] |= chosen
        left[w] ^= chosen


@routine
def find_homes(matrix: TaskMatrix, n: int, homes: Homes, free: Pointer) -> None:
    """Find the homes by colouring all n vertices greedily.

    The vertices are in the order of the good colouring, so this takes no more colours than that has.
    """
    left = homes.homeless
    fill_row(left, matrix.stride, n)
    homes.status.count = 0
    while count_row(left, matrix.stride):
        home = at(homes.rows, homes.status.count * matrix.stride)
        for w in range(matrix.stride):
            home[w] = 0
            free[w] = left[w]
        _fill_class(matrix, free, left, left, home, 1)
        homes.status.count += 1


@inline
def _rank_homes(homes: Homes, stride: int, candidates: Pointer) -> int:
    """Sort the homes that hold a candidate into `ranking`, by insertion. Returns how many there are."""
    ranking = homes.ranking
    ranked = 0
    for home in range(homes.status.count):
        counts = splat(0)
        for w in range(0, stride, 8):
            counts += popcounts(load(candidates, w) & load(homes.rows, home * stride + w))
        residents = lane_sum(counts)
        if residents:
            key = pack_inline(-residents, home)
            rank = ranked
            while rank and ranking[rank - 1] > key:
                ranking[rank] = ranking[rank - 1]
                rank -= 1
            ranking[rank] = key
            ranked += 1
    return ranked


@inline
def _ranked_home(homes: Homes, stride: int, rank: int) -> Pointer:
    """The row of the home that has this place in `ranking`."""
    return at(homes.rows, second_inline(homes.ranking[rank]) * stride)


@routine
def colour_by_homes(matrix: TaskMatrix, palette: Palette, homes: Homes, left: Pointer, limit: int) -> bool:
    """Fill `limit` classes from `left`. Returns whether any vertex is left over."""
    stride = matrix.stride
    ranked = _rank_homes(homes, stride, left)
    if ranked <= limit:
        for w in range(0, stride, 8):
            store(left, w, splat(0))
        return False

    for w in range(0, stride, 8):
        homeless = splat(0)
        for rank in range(limit, ranked):
            homeless |= load(_ranked_home(homes, stride, rank), w)
        store(homes.homeless, w, homeless)
    width = table_width(limit)
    for colour in range(limit):
        start_class(palette, width, matrix.words, colour)
        for w in range(0, stride, 8):
            store(palette.free, w, load(left, w))
        for among in _ranked_home(homes, stride, colour), homes.homeless:
            _fill_class(matrix, palette.free, left, among, at(palette.table, colour), width)
    return count_row(left, stride) > 0
