"""G(n, p) as a function of a key: any 64×64 tile of the adjacency matrix, computed on its own.

Computes: rows of a random graph in which each pair is an edge with probability p. Tile (I, J) with I ≤ J is 64 draws
from a xoshiro256++ generator whose state is a hash of (key, I, J); tile (J, I) is its transpose. Only integer
arithmetic is involved, so a key gives the same graph on any machine and for any number of threads. The 64 rows of the
tiles (I, J) for all J are called strip I.

Needs: a key of four int64 words, p as its `binary_digits`, and output rows that are whole 64-byte vectors.

Why fast: one random word settles a binary digit of p for 64 pairs, so p = 1/2 takes one draw for each word. Eight
tiles are computed at once, one in each lane of a vector.
"""

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import has, transpose_tiles
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, bit, lowest, stack
from hiddenclique.native.vectors import Vector, lane_numbers, load, select, store

#: p is rounded to this many binary digits. Each digit up to its last 1 costs a draw.
P_DIGITS = 24


def binary_digits(p: float) -> int:
    """The binary digits of a probability, kept off 0 and 1."""
    return min(max(round(p * 2**P_DIGITS), 1), (1 << P_DIGITS) - 1)


def draws(digits: int) -> int:
    """The random words that one word of the matrix takes."""
    last_one = digits & -digits
    return P_DIGITS + 1 - last_one.bit_length()


@inline
def _mix(x: Vector) -> Vector:
    """The SplitMix64 finaliser."""
    x = (x ^ (x >> 30)) * -0x40A7B892E31B1A47
    x = (x ^ (x >> 27)) * -0x6B2FB644ECCEEE15
    return x ^ (x >> 31)


@inline
def _name(i: Vector, j: Vector) -> Vector:
    """The numbers that seed the tiles (I, J). These are vectors, which the functions of `native.keys` cannot take."""
    return (i << 32) | j


@inline
def _rotate(x: Vector, bits: int) -> Vector:
    return (x << bits) | (x >> (64 - bits))


@inline
def _draw(tiles: Pointer, key: Pointer, names: Vector, digits: int, height: int) -> None:
    """Fill `height` rows of eight tiles with bits that are 1 with the probability whose binary `digits` are given."""
    # The four words of xoshiro256++'s state.
    seeds = _mix(names)
    a = _mix(seeds + key[0])
    b = _mix(seeds + key[1])
    c = _mix(seeds + key[2])
    d = _mix(seeds + key[3])
    last = lowest(digits)
    for digit in range(last, P_DIGITS):
        # Each digit's draws follow all 64 of the digit before, so only the final ones can stop early.
        rows = height if digit == P_DIGITS - 1 else 64
        for i in range(rows):
            fair = _rotate(a + d, 23) + a
            shifted = b << 17
            c ^= a
            d ^= b
            b ^= c
            a ^= d
            c ^= shifted
            d = _rotate(d, 45)
            # Going up from p's last digit, OR maps a probability x to (1 + x)/2, and AND maps it to x/2.
            if digit == last:
                drawn = fair
            elif (digits >> digit) & 1:
                drawn = fair | load(tiles, 8 * i)
            else:
                drawn = fair & load(tiles, 8 * i)
            store(tiles, 8 * i, drawn)


@inline
def draw_upper_tiles(tiles: Pointer, key: Pointer, digits: int, strip: int, words: Vector, height: int) -> None:
    """Draw `height` rows of the tiles (`strip`, J), for eight `words` J that are not left of the diagonal.

    Of a tile on the diagonal, only the bits above the diagonal belong to the matrix.
    """
    _draw(tiles, key, _name(strip, words), digits, height)


@inline
def _first_bits(count: Vector) -> Vector:
    """Words with their lowest `count` bits set, for any count."""
    below_64 = select(count > 0, (1 << (count & 63)) - 1, 0)
    return select(count < 64, below_64, -1)


@routine
def _block(tiles: Pointer, spare: Pointer, key: Pointer, digits: int, n: int, strip: int, word: int) -> None:
    """Rows 64 * `strip` onward of the matrix, in the eight words from `word` on."""
    words = lane_numbers(np.int64) + word
    names = select(words < strip, _name(words, strip), _name(strip, words))
    _draw(tiles, key, names, digits, 64)
    if word + 7 < strip:
        # All eight tiles lie left of the diagonal.
        transpose_tiles(tiles)
    elif word <= strip:
        # The diagonal crosses them, so each row takes its left part from the transposes.
        for i in range(0, 512, 8):
            store(spare, i, load(tiles, i))
        transpose_tiles(spare)
        for i in range(64):
            diagonal = (64 * strip + i) - (words << 6)
            above = load(tiles, 8 * i) & (_first_bits(diagonal + 1) ^ -1)
            below = load(spare, 8 * i) & _first_bits(diagonal)
            store(tiles, 8 * i, above | below)
    if 64 * (word + 8) > n:
        inside = _first_bits(n - (words << 6))
        for i in range(0, 512, 8):
            store(tiles, i, load(tiles, i) & inside)


@routine
def draw(key: Pointer, digits: int, n: int, rows: Pointer, count: int, word: int, words: int, out: Pointer) -> None:
    """Write `words` words of the given rows of G(n, p), from word `word` on. Ascending rows share their tiles."""
    tiles = stack(np.int64, 512)
    spare = stack(np.int64, 512)
    first = 0
    while first < count:
        strip = rows[first] >> 6
        last = first
        while last < count and rows[last] >> 6 == strip:
            last += 1
        for w in range(0, words, 8):
            _block(tiles, spare, key, digits, n, strip, word + w)
            for i in range(first, last):
                store(out, i * words + w, load(tiles, 8 * (rows[i] & 63)))
        first = last


@kernel
def draw_rows(key: Array, digits: int, n: int, rows: Vertices, out: Bits) -> None:
    """Fill `out` with the given rows of G(n, p)."""
    draw(at(key, 0), digits, n, at(rows, 0), len(rows), 0, out.shape[1], at(out, 0))


@inline
def with_bit(word: int, column: int, is_set: bool) -> int:
    """The word with the bit of `column` set or cleared."""
    # A product takes the place of a branch, which the edges of a random block would make unpredictable.
    return int((word & ~bit(column)) | (bit(column) * is_set))


@kernel
def overwrite(bits: Bits, vertices: Vertices, block: Bits) -> None:
    """Replace the edges among `vertices` by those of `block`."""
    for i in range(len(vertices)):
        target = at(bits, vertices[i] * bits.shape[1])
        source = at(block, i * block.shape[1])
        for j in range(len(vertices)):
            column = vertices[j]
            target[column >> 6] = with_bit(target[column >> 6], column, has(source, j))
