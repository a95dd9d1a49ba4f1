"""A clique that changes one vertex at a time, and the vertices that could join it.

Computes: for every vertex, the number of members that it misses, which means that it is not adjacent to them. From
those come a row of the vertices that miss none, `fits`, and a row of the outsiders that miss one, `swaps`.

Needs: a symmetric bit matrix with no loops. Only a vertex that fits may be added, and only a member dropped.

Why fast: the numbers are kept in bit planes: plane i is a row that holds binary digit i of every vertex's number.
Adding or dropping a member is then a ripple of carries through a few vectors, which also yields both rows.
"""

from typing import Any, TypeAlias

from hiddenclique.native.jit import inline
from hiddenclique.native.scalars import Pointer, bit, bit_length, lowest, popcount, without_lowest
from hiddenclique.native.vectors import load, splat, store

#: A named tuple with the clique's `status.size`, the `stride` of a row, and pointers to the planes `misses` and to the
#: rows `everyone`, `inside`, `fits` and `swaps`.
CountedClique: TypeAlias = Any


@inline
def toggle(matrix: Pointer, clique: CountedClique, v: int, change: int) -> None:
    """Add v to the clique if `change` is 1, or drop it if that is -1."""
    stride = clique.stride
    misses = clique.misses
    planes = bit_length(clique.status.size + 1)
    clique.status.size += change
    clique.inside[v >> 6] ^= bit(v)
    # Adding carries past a digit that was 1, and subtracting borrows past a digit that was 0. This mask is all ones
    # when subtracting, so that one loop does both without a branch.
    borrow = change >> 1
    for w in range(0, stride, 8):
        everyone = load(clique.everyone, w)
        carry = everyone ^ load(matrix, v * stride + w)
        before = load(misses, w)
        # These get the vertices that now miss an odd number of members, and those that miss more than one.
        odd = before ^ carry
        many = splat(0)
        store(misses, w, odd)
        for plane in range(1, planes):
            carry &= before ^ borrow
            before = load(misses, plane * stride + w)
            after = before ^ carry
            store(misses, plane * stride + w, after)
            many |= after
        store(clique.fits, w, everyone ^ (odd | many))
        # A member misses only itself.
        store(clique.swaps, w, odd & ((many | load(clique.inside, w)) ^ -1))


@inline
def nth_vertex(row: Pointer, n: int, wanted: int) -> int:
    """The vertex of a row that has `wanted` others before it. The row has `n` columns, and must hold that many."""
    seen = 0
    words_before = 0
    vertices_before = 0
    # Counting through the whole row spares an exit from the loop that cannot be predicted.
    for w in range((n + 63) >> 6):
        seen += popcount(row[w])
        words_before += seen <= wanted
        vertices_before = seen if seen <= wanted else vertices_before
    word = row[words_before]
    for _ in range(wanted - vertices_before):
        word = without_lowest(word)
    return int(64 * words_before + lowest(word))
