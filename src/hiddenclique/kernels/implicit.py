"""A graph that is never stored.

Computes: pieces of the rows of G(n, p) with a hidden subgraph, and products of its adjacency matrix with a vector.

Needs: a `Recipe`, row numbers below n, and pieces that are whole 64-byte vectors wide and end within the padded row.
Weights are as in `product.py`.

Why fast: `tiles.py` draws the rows a piece at a time, and each piece is used while it is still in the cache. Rows in
ascending order share their tiles, and only the rows of hidden vertices need any correction.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.kernels.bits import has
from hiddenclique.kernels.jit import kernel, routine
from hiddenclique.kernels.product import add_product
from hiddenclique.kernels.scalars import Pointer, at, bit
from hiddenclique.kernels.tiles import draw


class Recipe(NamedTuple):
    """G(n, p) by its key and p's binary digits, with the edges among the ascending `hidden` replaced by `block`."""

    key: Array
    digits: int
    n: int
    hidden: Vertices
    #: For each vertex up to the end of the padding, how many hidden ones come before it.
    before: Array
    block: Bits


@routine
def _rows(recipe: Recipe, rows: Pointer, count: int, word: int, words: int, out: Pointer) -> None:
    """Write `words` words of each of `count` rows, from word `word` on, with the hidden edges put in."""
    draw(at(recipe.key, 0), recipe.digits, recipe.n, rows, count, word, words, out)
    before = at(recipe.before, 0)
    for i in range(count):
        if before[rows[i] + 1] > before[rows[i]]:
            inner = at(recipe.block, before[rows[i]] * recipe.block.shape[1])
            for j in range(before[64 * word], before[64 * (word + words)]):
                column = recipe.hidden[j]
                place = i * words + (column >> 6) - word
                out[place] = out[place] & ~bit(column) | bit(column) * has(inner, j)


@kernel
def fill(recipe: Recipe, rows: Vertices, word: int, out: Bits) -> None:
    """Fill `out` with the given rows, from word `word` on."""
    _rows(recipe, at(rows, 0), len(rows), word, out.shape[1], at(out, 0))


@kernel
def product(recipe: Recipe, rows: Vertices, weights: Array, word: int, piece: Bits, out: Array, counter: Array) -> None:
    """Add the weighted sum of `rows` to `out`, for as many words from `word` on as `piece` is wide."""
    height, words = piece.shape
    for first in range(0, len(rows), height):
        count = min(height, len(rows) - first)
        _rows(recipe, at(rows, first), count, word, words, at(piece, 0))
        add_product(at(piece, 0), words, words, at(weights, first), count, 1.0, at(out, 64 * word), at(counter, 0))
