"""A graph that is never stored.

Computes: pieces of the rows of G(n, p) with a hidden subgraph, products of its adjacency matrix with a vector, and
the number of edges inside a set.

Needs: a `Recipe`, row numbers below n, and pieces that are whole 64-byte vectors wide and end within the padded row.
Weights are as in `product_kernel.py`.

Why fast: `tiles_kernel.py` draws the rows a piece at a time, and each piece is used while it is still in the cache.
Rows in ascending order share their tiles, and only the rows of hidden vertices need any correction. Counting draws
only the tiles that hold a pair of the set, each once, and only as far down as the set's last row in it.

The hidden set must never make a question cheaper, or a search would gain from what it cannot know. So every pair is
first drawn as a pair of G(n, p), and only `_overwrite_hidden` reads the hidden edges.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.graph.product_kernel import add_product
from hiddenclique.graph.tiles_kernel import draw, draw_upper_tiles, with_bit
from hiddenclique.native.bits import has
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, bit_length, lowest, popcount, stack, without_lowest
from hiddenclique.native.vectors import load


class Recipe(NamedTuple):
    """G(n, p) by its key and p's binary digits, with the edges among the ascending `hidden` replaced by `block`."""

    key: Array
    digits: int
    n: int
    hidden: Vertices
    #: For each vertex up to the end of the padding, how many hidden ones come before it.
    before: Array
    block: Bits


@inline
def _overwrite_hidden(recipe: Recipe, row: int, word: int, words: int, out: Pointer) -> None:
    """Put the hidden edges into `words` words of a row, of which `out` points to the word `word`."""
    before = at(recipe.before, 0)
    is_hidden = before[row + 1] > before[row]
    if is_hidden:
        block_row = at(recipe.block, before[row] * recipe.block.shape[1])
        hidden = at(recipe.hidden, 0)
        for j in range(before[64 * word], before[64 * (word + words)]):
            column = hidden[j]
            place = (column >> 6) - word
            out[place] = with_bit(out[place], column, has(block_row, j))


@routine
def _rows(recipe: Recipe, rows: Pointer, count: int, word: int, words: int, out: Pointer) -> None:
    """Write `words` words of each of `count` rows, from word `word` on, with the hidden edges put in."""
    draw(at(recipe.key, 0), recipe.digits, recipe.n, rows, count, word, words, out)
    for i in range(count):
        _overwrite_hidden(recipe, rows[i], word, words, at(out, i * words))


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


@inline
def _draw_piece(recipe: Recipe, strip: int, rows: int, words: Pointer, count: int, piece: Bits) -> None:
    """Draw `count` of the `words` of the `rows` of a strip, which are bits, as they are in G(n, p).

    Each word is put as far from the left of `piece` as it is from the first of them.
    """
    tiles = stack(np.int64, 512)
    for first in range(0, count, 8):
        draw_upper_tiles(tiles, at(recipe.key, 0), recipe.digits, strip, load(words, first), bit_length(rows))
        waiting = rows
        while waiting:
            i = lowest(waiting)
            waiting = without_lowest(waiting)
            row = at(piece, i * piece.shape[1] - words[0])
            for lane in range(min(8, count - first)):
                row[words[first + lane]] = tiles[8 * i + lane]


@routine
def _count_piece(recipe: Recipe, strip: int, rows: int, words: Pointer, masks: Pointer, count: int, piece: Bits) -> int:
    """The edges from the `rows` of a strip to the later columns in `masks` of `count` of the `words`."""
    _draw_piece(recipe, strip, rows, words, count, piece)
    width = words[count - 1] + 1 - words[0]
    edges = 0
    while rows:
        i = lowest(rows)
        rows = without_lowest(rows)
        row = at(piece, i * piece.shape[1] - words[0])
        _overwrite_hidden(recipe, 64 * strip + i, words[0], width, at(row, words[0]))
        # In the tile on the diagonal, the later columns are the rows that are still waiting.
        later = rows if words[0] == strip else masks[0]
        edges += popcount(row[words[0]] & later)
        for j in range(1, count):
            edges += popcount(row[words[j]] & masks[j])
    return edges


@kernel
def count_edges(recipe: Recipe, words: Array, masks: Array, start: int, stop: int, piece: Bits) -> int:
    """The edges of a set whose smaller end lies in one of `words[start:stop]`. `piece` is room for 64 rows.

    The set is given as the ascending `words` of a row that hold any of it, with seven more of padding, and as its
    bits in each of them, which are the `masks`.
    """
    edges = 0
    first = start
    while first < len(masks):
        # The words from `first` up to `last` are those that fit into the piece side by side.
        last = first
        while last < len(masks) and words[last] < words[first] + piece.shape[1]:
            last += 1
        for i in range(start, min(stop, last)):
            left = max(first, i)
            edges += _count_piece(recipe, words[i], masks[i], at(words, left), at(masks, left), last - left, piece)
        first = last
    return edges
