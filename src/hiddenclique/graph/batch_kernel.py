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
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, lowest, popcount, without_lowest
from hiddenclique.native.vectors import load, store, to_word

#: The most halvings in the search for a shortlist's threshold. Scores that are closer still count as tied.
_MOST_HALVINGS = 16
#: A threshold will do if it fills this share of a shortlist.
_FULL_ENOUGH = 7 / 8
#: The search starts below the least score by 1 and by this share of it, which rounding cannot undo.
_MARGIN = 1e-3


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


@inline
def _matrix(packed: Packed, g: int) -> tuple[Pointer, int]:
    """Where matrix g starts, and its stride."""
    return at(packed.words, packed.offsets[g]), stride_for(packed.sizes[g])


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
        row = at(chosen, g * stride)
        vertices = at(members, packed.starts[g])
        count = list_row(row, stride, vertices)
        induce_chosen(at(bits, 0), stride, row, vertices, count, 0, count, at(packed.words, packed.offsets[g]))


@kernel
def count_neighbours(packed: Packed, graphs: Array, places: Array, out: Array) -> None:
    """The degree of vertex `places[i]` in matrix `graphs[i]`."""
    for i in range(len(graphs)):
        matrix, stride = _matrix(packed, graphs[i])
        out[i] = count_row(at(matrix, places[i] * stride), stride)


@kernel
def copy_neighbours(parent: Packed, names: Array, graphs: Array, places: Array, packed: Packed, members: Array) -> None:
    """Make matrix i the part of the parent's matrix `graphs[i]` on the neighbours of its vertex `places[i]`.

    `members` gets their entries of `names`, which is a vector over the parent.
    """
    for i in range(len(graphs)):
        g = graphs[i]
        matrix, stride = _matrix(parent, g)
        vertices = at(members, packed.starts[i])
        row = at(matrix, places[i] * stride)
        count = list_row(row, stride, vertices)
        induce_chosen(matrix, stride, row, vertices, count, 0, count, at(packed.words, packed.offsets[i]))
        for j in range(packed.sizes[i]):
            vertices[j] = names[parent.starts[g] + vertices[j]]


@routine
def multiply(packed: Packed, g: int, weights: Pointer, out: Pointer) -> None:
    """Add matrix g times its coarsely rounded `weights` to `out`."""
    n = packed.sizes[g]
    matrix, stride = _matrix(packed, g)
    steps = at(packed.steps, 0)
    step = round_weights(weights, n, steps)
    words = (n + 63) >> 6
    add_product(matrix, stride, words, steps, n, step, out, at(packed.counter, 0))


@kernel
def add_products(packed: Packed, weights: Array, out: Array) -> None:
    """`multiply` for each matrix, with its part of two vectors over the batch."""
    for g in range(len(packed.sizes)):
        multiply(packed, g, at(weights, packed.starts[g]), at(out, packed.starts[g]))


@kernel
def copy_parts(packed: Packed, places: Array, counts: Array, out: Array) -> None:
    """Make `out[g]` the part of matrix g on its first `counts[g]` vertices of `places[g]`."""
    for g in range(len(counts)):
        matrix, stride = _matrix(packed, g)
        induce(matrix, stride, at(places[g], 0), counts[g], at(out[g], 0), at(packed.strip, 0))


@routine
def _threshold(scores: Pointer, n: int, most: int) -> float:
    """A score that `most` of the n exceed, or nearly as many. Bisection finds it without sorting."""
    low = scores[0]
    high = scores[0]
    for i in range(n):
        low = min(low, scores[i])
        high = max(high, scores[i])
    low -= 1 + abs(low) * _MARGIN
    if n <= most:
        return float(low)
    for _ in range(_MOST_HALVINGS):
        middle = (low + high) / 2
        count = 0
        for i in range(0, n, 16):
            count += popcount(to_word(load(scores, i) > middle))
        if count < _FULL_ENOUGH * most:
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
    most = places.shape[1]
    for g in range(len(sizes)):
        graph_scores = at(scores, starts[g])
        threshold = _threshold(graph_scores, sizes[g], most)
        count = 0
        for i in range(0, sizes[g], 16):
            above = to_word(load(graph_scores, i) > threshold)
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
    order = at(scratch[0], 0)
    allowed = at(scratch[1], 0)
    members = at(scratch[2], 0)
    for g in range(len(counts)):
        matrix = at(parts[g], 0)
        n = counts[g]
        peel_all(matrix, stride_for(n), n, at(degrees, 0), order, at(left[g], 0))
        cliques[g] = add_back(matrix, stride_for(n), n, order, allowed, members)
