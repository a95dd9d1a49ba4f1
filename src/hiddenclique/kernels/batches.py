"""Batches of small bit matrices: copying them out of a large one, multiplying by them, and peeling them.

A batch keeps its matrices one after another in one array, and matrix g starts at word `offsets[g]`. It has
`sizes[g]` vertices, whose entries in the batch's vectors start at `starts[g]`.

Why fast: one call covers many graphs, so Python's cost is shared. And a neighbourhood that is copied into a matrix of
its own is a quarter of the size for each guessed vertex, so it soon fits in the cache.
"""

from hiddenclique.core.arrays import Array, Bits
from hiddenclique.kernels.bits import count_row, induce, list_row, stride_for
from hiddenclique.kernels.jit import kernel, routine
from hiddenclique.kernels.peeling import add_back, peel_all
from hiddenclique.kernels.product import add_product, round_weights
from hiddenclique.kernels.scalars import Pointer, at, lowest, popcount, without_lowest
from hiddenclique.kernels.vectors import load, store, to_word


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
def copy_out(bits: Bits, chosen: Bits, layout: Array, members: Array, matrices: Array, strip: Array) -> None:
    """Make matrix g the part of `bits` on the vertices in the bit row `chosen[g]`, and list those in `members`.

    `layout` has the rows `sizes`, `starts` and `offsets`. `strip` is scratch of 64 rows of `bits`.
    """
    sizes, starts, offsets, stride = layout[0], layout[1], layout[2], bits.shape[1]
    for g in range(len(sizes)):
        list_row(at(chosen, g * stride), stride, at(members, starts[g]))
        induce(at(bits, 0), stride, at(members, starts[g]), sizes[g], at(matrices, offsets[g]), at(strip, 0))


@kernel
def add_products(matrices: Array, layout: Array, weights: Array, out: Array, steps: Array, counter: Array) -> None:
    """Add each matrix times its part of `weights`, coarsely rounded, to `out`. The last two are scratch."""
    sizes, starts, offsets = layout[0], layout[1], layout[2]
    for g in range(len(sizes)):
        n, stride, words = sizes[g], stride_for(sizes[g]), (sizes[g] + 63) >> 6
        step = round_weights(at(weights, starts[g]), n, at(steps, 0))
        add_product(at(matrices, offsets[g]), stride, words, at(steps, 0), n, step, at(out, starts[g]), at(counter, 0))


@kernel
def copy_parts(matrices: Array, layout: Array, places: Array, counts: Array, out: Array, strip: Array) -> None:
    """Make `out[g]` the part of matrix g on its first `counts[g]` vertices of `places[g]`."""
    sizes, offsets = layout[0], layout[2]
    for g in range(len(sizes)):
        induce(at(matrices, offsets[g]), stride_for(sizes[g]), at(places[g], 0), counts[g], at(out[g], 0), at(strip, 0))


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
