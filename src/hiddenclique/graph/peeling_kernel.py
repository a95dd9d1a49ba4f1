"""Smallest-last order: delete a vertex of least degree, again and again.

Computes: that order, and each vertex's degree when it goes. The largest of those degrees up to a vertex is its core
number. The one order also gives the branching order of the exact search, and low-degree removal.

Needs: a symmetric graph without loops. For a bit matrix, the degrees are int32 with room for 16 more entries.

Why fast: on a bit matrix, one pass lowers sixteen degrees at a time and finds the next minimum as it goes. On sparse
rows the vertices stay sorted by degree, so each edge costs one swap (after Batagelj and Zaveršnik).
"""

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import count_row, fill_row, has
from hiddenclique.native.jit import kernel, routine
from hiddenclique.native.scalars import Pointer, at, lowest
from hiddenclique.native.vectors import lane_min, load, select, splat, store, to_word, where_bits

#: The degree given to deleted vertices and to padding: above any real one, however often it is lowered.
GONE = 1 << 30
#: The column of `peel_csr`'s state that holds each vertex's degree.
DEGREE = 0
#: The column that holds its place in the order.
PLACE = 1


@routine
def _delete_lowest(
    bits: Pointer, stride: int, n: int, degrees: Pointer, start: int, stop: int, order: Pointer, left: Pointer
) -> None:
    """Steps `start` to `stop` of the order. Ties go to the vertex with the lowest number."""
    ones = splat(np.int32(1))
    least = splat(np.int32(GONE))
    for i in range(0, n, 16):
        least = select(load(degrees, i) < least, load(degrees, i), least)
    for step in range(start, stop):
        degree = lane_min(least)
        v = 0
        while not to_word(load(degrees, v) == degree):
            v += 16
        v += lowest(to_word(load(degrees, v) == degree))
        order[step] = v
        left[step] = degree
        degrees[v] = GONE
        row = at(bits, v * stride)
        least = splat(np.int32(GONE))
        for i in range(0, n, 16):
            adjacent = row[i >> 6] >> (i & 63)
            lowered = load(degrees, i) - where_bits(adjacent, ones)
            store(degrees, i, lowered)
            least = select(lowered < least, lowered, least)


@routine
def peel_all(bits: Pointer, stride: int, n: int, degrees: Pointer, order: Pointer, left: Pointer) -> None:
    """Order a small bit matrix. `left[i]` is the degree of `order[i]` when it goes; `degrees` is scratch."""
    for v in range(n):
        degrees[v] = count_row(at(bits, v * stride), stride)
    store(degrees, n, splat(np.int32(GONE)))
    _delete_lowest(bits, stride, n, degrees, 0, n, order, left)


@routine
def add_back(bits: Pointer, stride: int, n: int, order: Pointer, allowed: Pointer, clique: Pointer) -> int:
    """Go through `order` backwards, and keep each vertex that is adjacent to all those kept. Returns how many."""
    fill_row(allowed, stride, n)
    size = 0
    for step in range(n - 1, -1, -1):
        v = order[step]
        if has(allowed, v):
            clique[size] = v
            size += 1
            for w in range(0, stride, 8):
                store(allowed, w, load(allowed, w) & load(bits, v * stride + w))
    return size


@kernel
def peel_bits(bits: Bits, degrees: Array, start: int, stop: int, order: Vertices, left: Array) -> None:
    """Steps `start` to `stop` of the order. `degrees` is int32, padded with `GONE`, and is used up."""
    _delete_lowest(at(bits, 0), bits.shape[1], len(bits), at(degrees, 0), start, stop, at(order, 0), at(left, 0))


@kernel
def add_back_bits(bits: Bits, order: Vertices, allowed: Array, clique: Vertices) -> int:
    """`add_back` for arrays."""
    return add_back(at(bits, 0), bits.shape[1], len(bits), at(order, 0), at(allowed, 0), at(clique, 0))


@kernel
def peel_csr(
    offsets: Array, neighbours: Array, state: Array, firsts: Array, start: int, stop: int, order: Vertices
) -> None:
    """Steps `start` to `stop` of the order, in time linear in the edges.

    `order` is kept sorted by degree, with degree d starting at `firsts[d]`. `state[v]` holds v's degree and
    its place in `order`, side by side so that they cost one cache miss.
    """
    for step in range(start, stop):
        v = order[step]
        for i in range(offsets[v], offsets[v + 1]):
            u = neighbours[i]
            degree = state[u, DEGREE]
            place = state[u, PLACE]
            if place > step:
                # Swap u with the first vertex of its degree, which makes it the last of the degree below.
                first = max(firsts[degree], step + 1)
                other = order[first]
                order[place] = other
                state[other, PLACE] = place
                order[first] = u
                state[u, PLACE] = first
                firsts[degree] = first + 1
                state[u, DEGREE] = degree - 1
