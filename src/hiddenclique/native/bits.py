"""Bit matrices: allocation, degrees, edges in and out, transposition and induced submatrices.

Computes: the basic operations on an adjacency matrix that holds one bit for each pair. Column j of a row is bit
j % 64 of its word j // 64. The stride is the number of words from one row to the next.

Needs: C-contiguous int64 rows, each padded with zeros to the `row_words` of its length. Vertex numbers must be in
range, which nothing here checks.

Why fast: a row is a whole number of 64-byte vectors, so no loop has a remainder to deal with. A submatrix is copied
by transposing tiles of 64×64 bits, which turns the choice of columns into a choice of whole words.
"""

import ctypes
import math

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, bit, lowest, prefetch, stack, without_lowest
from hiddenclique.native.vectors import (
    Vector,
    finish_streaming,
    lane_sum,
    load,
    popcounts,
    splat,
    store,
    stream,
    weave,
)

#: A pass over the rows fetches this many words ahead, which hides the wait for main memory.
_AHEAD = 256
#: The words from one set of eight tiles to the next. A spare vector keeps them out of the same cache sets.
_TILES = 520
#: The words of each row that a large copy fetches at once. For 512 rows they fit in the second cache.
_FETCHED = 80
#: A copy of this many vertices is too large for the second cache, so it is written straight to memory.
_STREAMED = 4000
#: The words of the eight sets of tiles that a large copy works on at once.
_ALL_TILES = 8 * _TILES


def row_words(n: int) -> int:
    """The words in a row of `n` columns: a whole number of 64-byte blocks."""
    return 8 * ((n + 511) // 512)


def _address(array: Array) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]


def aligned_zeros(*shape: int, dtype: type = np.int64) -> Array:
    """A zeroed array that starts on a cache line."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -_address(raw) % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def aligned_empty(*shape: int) -> Array:
    """An array of words that starts on a cache line, and holds anything."""
    words = math.prod(shape)
    raw = np.empty(words + 8, np.int64)
    start = (-_address(raw) % 64) // 8
    return raw[start : start + words].reshape(shape)


def unpack(rows: Bits, n: int) -> Array:
    """Rows of bits as rows of `n` booleans."""
    return np.unpackbits(rows.view(np.uint8), axis=-1, count=n, bitorder="little").view(np.bool_)


def pack_into(rows: Bits, flags: Array) -> None:
    """Store rows of booleans as rows of bits."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    rows.view(np.uint8)[..., : packed.shape[-1]] = packed


@inline
def stride_for(n: int) -> int:
    """`row_words`, inside a kernel."""
    return ((n + 511) >> 9) << 3


@inline
def has(row: Pointer, column: int) -> bool:
    """Whether a row holds `column`."""
    return bool(row[column >> 6] & bit(column))


@inline
def count_row(row: Pointer, words: int) -> int:
    """The set bits in a row."""
    counts = splat(0)
    for w in range(0, words, 8):
        prefetch(row, w + _AHEAD)
        counts += popcounts(load(row, w))
    return int(lane_sum(counts))


@routine
def list_row(row: Pointer, words: int, out: Pointer) -> int:
    """Write out the columns that a row holds, and return how many there are."""
    count = 0
    for w in range(words):
        word = row[w]
        while word:
            out[count] = 64 * w + lowest(word)
            count += 1
            word = without_lowest(word)
    return count


@routine
def fill_row(row: Pointer, words: int, n: int) -> None:
    """Make a row hold the columns below `n`, and no others."""
    for w in range(words):
        row[w] = -1 if w < (n >> 6) else 0
    if n & 63:
        row[n >> 6] = ~(-1 << (n & 63))


@kernel
def count_rows(bits: Bits, start: int, stop: int, out: Array) -> None:
    """The degrees of vertices `start` to `stop`."""
    stride = bits.shape[1]
    for v in range(start, stop):
        out[v] = count_row(at(bits, v * stride), stride)


@kernel
def list_rows(bits: Bits, out: Array) -> None:
    """Write out the columns that each row holds, one row after another."""
    stride = bits.shape[1]
    count = 0
    for v in range(len(bits)):
        count += list_row(at(bits, v * stride), stride, at(out, count))


@kernel
def fill_complete(bits: Bits) -> None:
    """Make the matrix that of the complete graph."""
    n, stride = bits.shape
    for v in range(n):
        fill_row(at(bits, v * stride), stride, n)
        bits[v, v >> 6] ^= bit(v)


@kernel
def set_edges(bits: Bits, tails: Array, heads: Array) -> None:
    """Add edges in both directions, but no loops."""
    for i in range(len(tails)):
        u, v = tails[i], heads[i]
        if u != v:
            bits[u, v >> 6] |= bit(v)
            bits[v, u >> 6] |= bit(u)


@inline
def _exchange(a: Vector, b: Vector, distance: int, mask: int) -> tuple[Vector, Vector]:
    """Swap the bits of `b` under `mask` with the bits of `a` that lie `distance` higher."""
    moved = ((a >> distance) ^ b) & mask
    return a ^ (moved << distance), b ^ moved


@inline
def _exchange_eight(tiles: Pointer, unit: int, wide: int, middle: int, narrow: int) -> None:
    """Three of the transposition's six stages, on eight rows that lie `unit` apart."""
    step = 8 * unit
    a, e = _exchange(load(tiles, 0), load(tiles, 4 * step), 4 * unit, wide)
    c, g = _exchange(load(tiles, 2 * step), load(tiles, 6 * step), 4 * unit, wide)
    a, c = _exchange(a, c, 2 * unit, middle)
    e, g = _exchange(e, g, 2 * unit, middle)
    b, f = _exchange(load(tiles, step), load(tiles, 5 * step), 4 * unit, wide)
    d, h = _exchange(load(tiles, 3 * step), load(tiles, 7 * step), 4 * unit, wide)
    b, d = _exchange(b, d, 2 * unit, middle)
    f, h = _exchange(f, h, 2 * unit, middle)
    for i, (low, high) in enumerate(((a, b), (c, d), (e, f), (g, h))):
        low, high = _exchange(low, high, unit, narrow)
        store(tiles, 2 * i * step, low)
        store(tiles, (2 * i + 1) * step, high)


@routine
def transpose_tiles(tiles: Pointer) -> None:
    """Transpose eight 64×64 tiles in place. They lie side by side: 64 rows of one vector each."""
    for i in range(8):
        _exchange_eight(at(tiles, 8 * i), 8, 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF, 0x00FF00FF00FF00FF)
    for i in range(8):
        _exchange_eight(at(tiles, 64 * i), 1, 0x0F0F0F0F0F0F0F0F, 0x3333333333333333, 0x5555555555555555)


@inline
def _transpose_rows(source: Pointer, stride: int, rows: Pointer, height: int, start: int, strip: Pointer) -> None:
    """Transpose up to 64 chosen rows into `strip`, from their word `start` on, which is a multiple of 8."""
    for w in range(start, stride, 8):
        tiles = at(strip, 64 * w)
        for i in range(height):
            prefetch(source, rows[i] * stride + w + 8)
            store(tiles, 8 * i, load(source, rows[i] * stride + w))
        for i in range(height, 64):
            store(tiles, 8 * i, splat(0))
        transpose_tiles(tiles)


@inline
def _column(strip: Pointer, column: int) -> int:
    """One column of the transposed rows. For each 512 columns, a strip has a row of eight tiles for each of 64."""
    first = column & ~511
    row = column & 63
    tile = (column >> 6) & 7
    return int(strip[first | (row << 3) | tile])


@routine
def gather_word(
    source: Pointer,
    stride: int,
    rows: Pointer,
    height: int,
    columns: Pointer,
    count: int,
    out: Pointer,
    strip: Pointer,
) -> None:
    """Transpose up to 64 chosen rows, and keep the chosen columns: one word in each of `count` rows of `out`.

    `strip` is scratch of 64 * `stride` words. Transposing costs about a cycle a word on any processor, which
    is as fast as PEXT where that exists, and it puts the columns in any order.
    """
    _transpose_rows(source, stride, rows, height, 0, strip)
    out_stride = stride_for(count)
    for j in range(count):
        out[j * out_stride] = _column(strip, columns[j])


@inline
def _clear_padding(matrix: Pointer, count: int) -> None:
    """Zero the last block of each row of a square matrix, which holds the words past its last column."""
    stride = stride_for(count)
    for j in range(count):
        store(matrix, (j + 1) * stride - 8, splat(0))


@routine
def induce(source: Pointer, stride: int, vertices: Pointer, count: int, out: Pointer, strip: Pointer) -> None:
    """The submatrix of a symmetric matrix on `vertices`, in their order. `strip` is as for `gather_word`."""
    _clear_padding(out, count)
    for first in range(0, count, 64):
        height = min(64, count - first)
        gather_word(source, stride, at(vertices, first), height, vertices, count, at(out, first >> 6), strip)


@inline
def _spread_words(source: Pointer, starts: Pointer, tiles: Pointer) -> None:
    """Load a vector from each of eight rows, and store word t of them all as one vector of the t-th set of tiles."""
    a, b = weave(load(source, starts[0]), load(source, starts[64]), 1)
    c, d = weave(load(source, starts[128]), load(source, starts[192]), 1)
    e, f = weave(load(source, starts[256]), load(source, starts[320]), 1)
    g, h = weave(load(source, starts[384]), load(source, starts[448]), 1)
    a, c = weave(a, c, 2)
    b, d = weave(b, d, 2)
    e, g = weave(e, g, 2)
    f, h = weave(f, h, 2)
    for t, (low, high) in enumerate((weave(a, e, 4), weave(b, f, 4), weave(c, g, 4), weave(d, h, 4))):
        store(tiles, _TILES * t, low)
        store(tiles, _TILES * (t + 4), high)


@inline
def _fetch_rows(source: Pointer, starts: Pointer, start: int, stop: int) -> None:
    """Fetch some words of 512 rows. Memory is several times quicker when it is read along the rows than across them."""
    for i in range(512):
        for w in range(start, stop, 8):
            prefetch(source, starts[i] + w)


@routine
def induce_chosen(
    source: Pointer, stride: int, chosen: Pointer, vertices: Pointer, count: int, start: int, stop: int, out: Pointer
) -> None:
    """`induce` for the `count` ascending `vertices` that the row `chosen` holds. It is quicker if they are hundreds.

    `out` must start on a cache line. It gets the columns from `start`, which is a multiple of 512, up to `stop`.
    The lanes of a tile come from different rows, so that each column that is kept is a whole vector of the copy.
    """
    all_tiles = stack(np.int64, _ALL_TILES)
    # The rows are taken 512 at a time. The last turn repeats a row to make up that number, and `real` masks it out.
    starts = stack(np.int64, 512)
    real = stack(np.int64, 8)
    out_stride = stride_for(count)
    for first in range(start, stop, 512):
        for i in range(512):
            starts[i] = vertices[min(first + i, count - 1)] * stride
        fill_row(real, 8, min(512, count - first))
        target = at(out, first >> 6)
        for w in range(0, stride, 8):
            if w % _FETCHED == 0:
                _fetch_rows(source, starts, w, min(stride, w + _FETCHED))
            for i in range(64):
                _spread_words(at(source, w), at(starts, i), at(all_tiles, 8 * i))
            for t in range(8):
                columns = chosen[w + t]
                tiles = at(all_tiles, _TILES * t)
                if columns:
                    transpose_tiles(tiles)
                while columns:
                    column = load(tiles, 8 * lowest(columns)) & load(real, 0)
                    if count >= _STREAMED:
                        stream(target, column)
                    else:
                        store(target, 0, column)
                    target = at(target, out_stride)
                    columns = without_lowest(columns)
    if count >= _STREAMED:
        finish_streaming()


@kernel
def copy_columns(source: Bits, chosen: Array, vertices: Vertices, start: int, stop: int, out: Bits) -> None:
    """`induce_chosen` for arrays."""
    induce_chosen(
        at(source, 0), source.shape[1], at(chosen, 0), at(vertices, 0), len(vertices), start, stop, at(out, 0)
    )


@kernel
def gather(source: Bits, rows: Vertices, columns: Vertices, out: Bits, word: int, strip: Array) -> None:
    """Write the transpose of `source[rows][:, columns]` into `out`, from its column 64 * `word` on."""
    for first in range(0, len(rows), 64):
        height = min(64, len(rows) - first)
        target = at(out, word + (first >> 6))
        gather_word(
            at(source, 0),
            source.shape[1],
            at(rows, first),
            height,
            at(columns, 0),
            len(columns),
            target,
            at(strip, 0),
        )
