"""Batches of small bit matrices: copying them out of a large one, multiplying by them, and peeling them.

Needs: a `Packed` record, and vectors over the batch as `graph.batch` lays them out.

Why fast: one call covers many graphs, so Python's cost is shared. And a neighbourhood that is copied into a matrix of
its own is a quarter of the size for each guessed vertex, so it soon fits in the cache.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array, Bits
from hiddenclique.graph.peeling_kernel import add_back, peel_all
from hiddenclique.graph.product_kernel import add_product, round_weights
from hiddenclique.native.bits import count_row, induce, induce_chosen, list_row, stride_for
from hiddenclique.native.jit import kernel, routine
from hiddenclique.native.scalars import Pointer, at, lowest, popcount, without_lowest
from hiddenclique.native.vectors import load, store, to_word


class Packed(NamedTuple):
    """Bit matrices one after another, with the scratch for working on them."""

    #: For each matrix: its vertices, where its part of a vector starts, and where its words start in `words`.
    sizes: Array
    starts: Array
    offsets: Array
    words: Array
    #: Scratch for the rounded weights, for the product's counter, and for 64 rows of the largest matrix.
    steps: Array
    counter: Array
    strip: Array


@kernel
def intersect(bits: Bits, allowed: Array, sets: Array, out: Bits, sizes: Array) -> None:
    """Find and count the common neighbours, within the bit row `allowed`, of each row of `sets`. -1 is padding."""
    stride = bits.shape[1]
    for g in range(len(sets)):
        for w in range(0, stride, 8):
            common = load(allowed, w)
            for v in sets[g]:
                if v >= 0:
                    common &= load(bits, v * stride + w)
            store(out, g * stride + w, common)
        sizes[g] = count_row(at(out, g * stride), stride)


@kernel
def copy_out(bits: Bits, chosen: Bits, packed: Packed, members: Array) -> None:
    """Make matrix g the part of `bits` on the vertices in the bit row `chosen[g]`, and list those in `members`."""
    stride = bits.shape[1]
    for g in range(len(chosen)):
        own, row = at(members, packed.starts[g]), at(chosen, g * stride)
        count = list_row(row, stride, own)
        induce_chosen(at(bits, 0), stride, row, own, count, 0, count, at(packed.words, packed.offsets[g]))


@kernel
def count_neighbours(packed: Packed, graphs: Array, places: Array, out: Array) -> None:
    """The degree of vertex `places[i]` in matrix `graphs[i]`."""
    for i in range(len(graphs)):
        stride = stride_for(packed.sizes[graphs[i]])
        out[i] = count_row(at(packed.words, packed.offsets[graphs[i]] + places[i] * stride), stride)


@kernel
def copy_neighbours(parent: Packed, names: Array, graphs: Array, places: Array, packed: Packed, members: Array) -> None:
    """Make matrix i the part of the parent's matrix `graphs[i]` on the neighbours of its vertex `places[i]`.

    `members` gets their entries of `names`, which is a vector over the parent.
    """
    for i in range(len(graphs)):
        g, own = graphs[i], at(members, packed.starts[i])
        matrix, stride = at(parent.words, parent.offsets[g]), stride_for(parent.sizes[g])
        row = at(matrix, places[i] * stride)
        count = list_row(row, stride, own)
        induce_chosen(matrix, stride, row, own, count, 0, count, at(packed.words, packed.offsets[i]))
        for j in range(packed.sizes[i]):
            own[j] = names[parent.starts[g] + own[j]]


@routine
def multiply(packed: Packed, g: int, weights: Pointer, out: Pointer) -> None:
    """Add matrix g times its coarsely rounded `weights` to `out`."""
    n, matrix, steps = packed.sizes[g], at(packed.words, packed.offsets[g]), at(packed.steps, 0)
    step = round_weights(weights, n, steps)
    add_product(matrix, stride_for(n), (n + 63) >> 6, steps, n, step, out, at(packed.counter, 0))


@kernel
def add_products(packed: Packed, weights: Array, out: Array) -> None:
    """`multiply` for each matrix, with its part of two vectors over the batch."""
    for g in range(len(packed.sizes)):
        multiply(packed, g, at(weights, packed.starts[g]), at(out, packed.starts[g]))


@kernel
def copy_parts(packed: Packed, places: Array, counts: Array, out: Array) -> None:
    """Make `out[g]` the part of matrix g on its first `counts[g]` vertices of `places[g]`."""
    for g in range(len(counts)):
        matrix, stride = at(packed.words, packed.offsets[g]), stride_for(packed.sizes[g])
        induce(matrix, stride, at(places[g], 0), counts[g], at(out[g], 0), at(packed.strip, 0))


@routine
def _threshold(scores: Pointer, n: int, most: int) -> float:
    """A score that `most` of the n exceed, or nearly as many. Bisection finds it without sorting."""
    low = high = scores[0]
    for i in range(n):
        low, high = min(low, scores[i]), max(high, scores[i])
    low -= 1 + abs(low) * 1e-3
    for _ in range(16 if n > most else 0):
        middle, count = (low + high) / 2, 0
        for i in range(0, n, 16):
            count += popcount(to_word(load(scores, i) > middle))
        if 8 * count < 7 * most:
            high = middle
            continue
        low = middle
        if count <= most:
            break
    return float(low)


@kernel
def shortlist(scores: Array, starts: Array, sizes: Array, places: Array, counts: Array) -> None:
    """Fill `places[g]` with graph g's vertices of highest score, or nearly fill it, and count them.

    Each graph's scores must be followed by 16 very low ones.
    """
    for g in range(len(sizes)):
        own, count, most = at(scores, starts[g]), 0, places.shape[1]
        low = _threshold(own, sizes[g], most)
        for i in range(0, sizes[g], 16):
            above = to_word(load(own, i) > low)
            while above and count < most:
                places[g, count] = i + lowest(above)
                count += 1
                above = without_lowest(above)
        counts[g] = count


@kernel
def peel_parts(parts: Array, counts: Array, cliques: Array, left: Array, scratch: Array, degrees: Array) -> None:
    """Peel each matrix of `copy_parts`: note its vertices' degrees as they go in `left`, and the clique's size.

    `scratch` has three rows, and it and `degrees` are 32 longer than any count.
    """
    order, allowed, members = at(scratch[0], 0), at(scratch[1], 0), at(scratch[2], 0)
    for g in range(len(counts)):
        matrix, n = at(parts[g], 0), counts[g]
        peel_all(matrix, stride_for(n), n, at(degrees, 0), order, at(left[g], 0))
        cliques[g] = add_back(matrix, stride_for(n), n, order, allowed, members)
