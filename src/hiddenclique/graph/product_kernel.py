"""A symmetric bit matrix times a vector of whole numbers.

Computes: A·w, added to an array of floats. `round_weights` first turns real weights into small whole numbers.

Needs: int32 weights that are not negative, padded with zeros to a multiple of 16; an output with 64 entries for each
word of a row; and for each thread a counter from `counter_for`.

Why fast: by symmetry the product is a weighted sum of rows. The sums are held in bit planes: plane i is a row that
holds binary digit i of every column's sum. Each set bit of a weight adds its row once, sixteen rows at a time through
carry-save adders, which turn three rows into a row of sums and a row of carries. That is five logic operations for
each vector of the matrix and no popcount, and a row of weight zero is never read. Weights that are rounded to a few
levels have about one set bit each, so the product costs about as much as a pass for the degrees.
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Bits
from hiddenclique.native.bits import aligned_zeros
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, bit_length, distance, lowest, prefetch, stack, without_lowest
from hiddenclique.native.vectors import (
    Vector,
    add_scaled,
    convert,
    lane_max,
    lane_sum,
    load,
    select,
    splat,
    store,
    to_word,
    where_bits,
)

#: The rows of the piece that is summed at once. They stay in L3.
_ROWS = 4096
#: The words of each of those rows. Their counter stays in L1.
_WORDS = 256
#: Room to list a piece's rows, with padding for the last group of sixteen and for the group fetched after it.
_LISTED = _ROWS + 32
#: From this stride on a matrix is too large for the near caches, so each group of rows is fetched ahead.
_FETCHED_AHEAD = 128
#: Planes for 31-bit weights on `_ROWS` rows, and one more that stays zero to pad the last group of rows.
_PLANES = 48
#: The rounding step is the weights' root mean square over this. The noise added is under 1% of their power.
_STEPS_PER_RMS = 3.0
#: Weights count as equal if the largest square is under this many times their mean square.
_NEARLY_EQUAL = 1.001
#: The weights' mean square is taken to be at least this, so that weights of zero still have a step.
_LEAST_POWER = 1e-30


def counter_for(words: int) -> Array:
    """Scratch for a product with rows of `words` words."""
    return aligned_zeros(_PLANES * min(words, _WORDS))


@inline
def _add(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector]:
    """A full adder on every bit: the sum and the carry."""
    odd = a ^ b
    # The carry is c where a and b differ, and otherwise a. Written so, it is one instruction with AVX-512.
    return odd ^ c, ((a ^ c) & odd) ^ a


@inline
def _add_four(source: Pointer, rows: Pointer, ones: Vector, twos: Vector) -> tuple[Vector, Vector, Vector]:
    """Add four rows to the two lowest planes. Returns those, and the carry into the third."""
    ones, first = _add(load(source, rows[0]), load(source, rows[1]), ones)
    ones, second = _add(load(source, rows[2]), load(source, rows[3]), ones)
    twos, carry = _add(first, second, twos)
    return ones, twos, carry


@inline
def _add_sixteen(source: Pointer, rows: Pointer, counter: Pointer, words: int, planes: int) -> None:
    """Add one vector from each of sixteen rows to a counter with `planes` planes that lie `words` apart."""
    ones, twos, first = _add_four(source, rows, load(counter, 0), load(counter, words))
    ones, twos, second = _add_four(source, at(rows, 4), ones, twos)
    fours, early = _add(first, second, load(counter, 2 * words))
    ones, twos, first = _add_four(source, at(rows, 8), ones, twos)
    ones, twos, second = _add_four(source, at(rows, 12), ones, twos)
    fours, late = _add(first, second, fours)
    eights, carry = _add(early, late, load(counter, 3 * words))
    store(counter, 0, ones)
    store(counter, words, twos)
    store(counter, 2 * words, fours)
    store(counter, 3 * words, eights)
    for plane in range(4, planes):
        before = load(counter, plane * words)
        store(counter, plane * words, before ^ carry)
        carry &= before


@inline
def _clear(start: Pointer, words: int) -> None:
    for w in range(0, words, 8):
        store(start, w, splat(0))


@inline
def _list_rows(weights: Pointer, height: int, level: int, stride: int, padding: int, rows: Pointer) -> int:
    """List where each row starts whose weight has the bit `level`, and then 32 times `padding`. Returns how many."""
    count = 0
    for first in range(0, height, 64):
        chosen = 0
        for j in range(0, min(64, height - first), 16):
            chosen |= to_word((load(weights, first + j) & (1 << level)) != 0) << j
        while chosen:
            rows[count] = (first + lowest(chosen)) * stride
            count += 1
            chosen = without_lowest(chosen)
    for j in range(0, 32, 8):
        store(rows, count + j, splat(padding))
    return count


@routine
def _count(source: Pointer, stride: int, words: int, weights: Pointer, height: int, counter: Pointer) -> int:
    """Sum the weighted rows of one piece into `counter`. Returns the number of planes that hold the sum."""
    rows = stack(np.int64, _LISTED)
    any_bits = splat(np.int32(0))
    for j in range(0, height, 16):
        any_bits |= load(weights, j)
    levels = bit_length(lane_max(any_bits))
    if levels == 0:
        return 0
    # Sixteen rows always write four planes, and each doubling of the rows may carry into one more.
    most_planes = levels + 4 + bit_length(height >> 4)
    _clear(counter, most_planes * words)
    # The last plane stands in for the rows that the last group of sixteen lacks.
    zeros = at(counter, (_PLANES - 1) * words)
    _clear(zeros, words)
    padding = distance(source, zeros)
    total = 0
    for level in range(levels):
        count = _list_rows(weights, height, level, stride, padding, rows)
        for first in range(0, count, 16):
            total += min(16, count - first) << level
            planes = bit_length(total) - level
            for w in range(0, words, 8):
                if stride >= _FETCHED_AHEAD:
                    for j in range(first + 16, first + 32):
                        prefetch(source, rows[j] + w)
                _add_sixteen(at(source, w), at(rows, first), at(counter, level * words + w), words, planes)
    return int(bit_length(total))


@inline
def _add_counter(counter: Pointer, planes: int, width: int, words: int, scale: float, out: Pointer) -> None:
    """Add `scale` times the sums in the first `words` of a counter's `width` words to `out`, eight planes at a time."""
    for low in range(0, planes, 8):
        factor = scale * (1 << low)
        for w in range(words):
            digits = splat(np.uint8(0))
            for plane in range(low, min(planes, low + 8)):
                digits |= where_bits(counter[plane * width + w], splat(np.uint8(1 << (plane - low))))
            add_scaled(out, 64 * w, digits, factor)


@routine
def add_product(
    source: Pointer,
    stride: int,
    words: int,
    weights: Pointer,
    height: int,
    scale: float,
    out: Pointer,
    counter: Pointer,
) -> None:
    """Add `scale` times the weighted sum of `height` rows to `out`, for the columns in their first `words` words.

    `weights` is int32, not negative, and padded with zeros to a multiple of 16.
    """
    for word in range(0, words, _WORDS):
        # Rows are summed in whole vectors of 8 words, but only the words that are wanted are turned into floats.
        wanted = min(_WORDS, words - word)
        width = (wanted + 7) & ~7
        for row in range(0, height, _ROWS):
            piece = at(source, row * stride + word)
            planes = _count(piece, stride, width, at(weights, row), min(_ROWS, height - row), counter)
            _add_counter(counter, planes, width, wanted, scale, at(out, 64 * word))


@routine
def round_weights(weights: Pointer, n: int, out: Pointer) -> float:
    """Round float32 weights, not negative and padded with zeros, to a few whole steps. Returns the step."""
    squares = splat(np.float32(0))
    highest = splat(np.float32(0))
    for i in range(0, n, 16):
        squares += load(weights, i) * load(weights, i)
        highest = select(load(weights, i) > highest, load(weights, i), highest)
    power = max(lane_sum(squares) / max(n, 1), _LEAST_POWER)
    # Equal weights, as at the start of message passing, need only one step, and so one pass over the rows.
    are_equal = lane_max(highest) ** 2 < _NEARLY_EQUAL * power
    per_step = (1.0 if are_equal else _STEPS_PER_RMS) / math.sqrt(power)
    for i in range(0, n, 16):
        store(out, i, convert(load(weights, i) * per_step + 0.5, np.int32))
    return 1 / per_step


@kernel
def product(bits: Bits, start: int, stop: int, weights: Array, out: Array, counter: Array) -> None:
    """Add `bits @ weights` to `out`, for the columns in words `start` to `stop`."""
    height, stride = bits.shape
    add_product(at(bits, start), stride, stop - start, at(weights, 0), height, 1.0, at(out, 64 * start), at(counter, 0))


@kernel
def rounded(weights: Array, n: int, out: Array) -> float:
    """`round_weights` for arrays."""
    return round_weights(at(weights, 0), n, at(out, 0))
