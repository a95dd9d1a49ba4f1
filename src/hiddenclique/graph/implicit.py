"""Graphs that take O(n) memory: one computed from a key, and a part of such a graph."""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices, no_vertices
from hiddenclique.graph import implicit_kernel, tiles_kernel
from hiddenclique.graph.adjacency import Adjacency, empty_bits
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.product_kernel import counter_for
from hiddenclique.native.bits import aligned_empty, aligned_zeros, count_rows, gather, pack_into, row_words, unpack
from hiddenclique.native.pool import spread_range

#: The words of each row that a product draws at once.
_PIECE_WORDS = 32
#: The rows that a product draws at once. With their words they take 256 KB, which stays in L2.
_PIECE_ROWS = 1024
#: The words of each row that are drawn at once to be counted. For 64 rows they take 1 MB.
_COUNTED_WORDS = 2048
#: A subgraph up to this size is copied, into 128 MB at most. A larger one stays implicit.
_MOST_COPIED = 32_768
#: Vertices are scattered if there are this many times more vectors of columns between them than vertices.
_SCATTERED = 3
#: The work of a pass for each word of the matrix, beside drawing it.
_WORD_WORK = 0.6
#: The work of drawing one random word.
_DRAW_WORK = 0.4
#: In counting a set's edges, the work for a pair of its words, for each draw that a word takes.
_TILE_WORK = 8


def _first_word_of_vector(column: int) -> int:
    """The first word of the vector that holds a column. Rows are drawn in such vectors of 8 words, or 512 columns."""
    return column // 512 * 8


class ImplicitAdjacency(BitRowAdjacency):
    """The graph that the dense generator would store, drawn afresh for each use."""

    def __init__(self, n: int, p: float, key: Array, hidden: Vertices, block: Bits) -> None:
        super().__init__(n)
        before = np.searchsorted(hidden, np.arange(64 * row_words(n) + 1)).astype(np.int32)
        digits = tiles_kernel.binary_digits(p)
        self._recipe = implicit_kernel.Recipe(key, digits, n, hidden.copy(), before, block)
        self._draws_per_word = tiles_kernel.draws(digits)
        #: The last set whose edges were counted, and their number. A search and its final check ask about the same one.
        self._last_count = no_vertices(), 0

    @property
    def pass_work(self) -> float:
        return self.n * row_words(self.n) * (_WORD_WORK + _DRAW_WORK * self._draws_per_word)

    def _work(self, rows: Vertices) -> float:
        """The work of drawing some rows. They come in strips of 64, so one costs as much as all its strip."""
        strips = 1 + np.count_nonzero(np.diff(rows >> 6))
        return self.pass_work * min(1.0, 64 * strips / max(self.n, 1))

    def _add_rows(self, weights: Array, out: Array) -> None:
        rows = np.flatnonzero(weights)
        row_weights = np.concatenate([weights[rows], np.zeros(16, np.int32)])

        def add(start: int, stop: int) -> None:
            room = aligned_zeros(_PIECE_ROWS * _PIECE_WORDS)
            counter = counter_for(_PIECE_WORDS)
            for word in range(start, stop, _PIECE_WORDS):
                width = min(_PIECE_WORDS, stop - word)
                piece = room[: _PIECE_ROWS * width].reshape(_PIECE_ROWS, width)
                implicit_kernel.product(self._recipe, rows, row_weights, word, piece, out, counter)

        spread_range(add, row_words(self.n), self._work(rows), step=_PIECE_WORDS)

    def degrees_of(self, vertices: Vertices) -> Array:
        vertices = self.checked(vertices)
        if not len(vertices):
            return no_vertices()
        # A run of vertices in one strip is drawn together, one stretch of columns at a time.
        runs = np.split(vertices, np.flatnonzero(np.diff(vertices >> 6)) + 1)
        words = row_words(self.n)
        stretches = math.ceil(words / _COUNTED_WORDS)
        counts = np.zeros((len(runs), stretches, 64), np.int64)

        def count(start: int, stop: int) -> None:
            room = aligned_empty(64 * _COUNTED_WORDS)
            for job in range(start, stop):
                run, stretch = divmod(job, stretches)
                rows = runs[run]
                word = stretch * _COUNTED_WORDS
                width = min(_COUNTED_WORDS, words - word)
                piece = room[: len(rows) * width].reshape(len(rows), width)
                implicit_kernel.fill(self._recipe, rows, word, piece)
                count_rows(piece, 0, len(rows), counts[run, stretch])

        spread_range(count, len(runs) * stretches, self._work(vertices))
        totals = counts.sum(axis=1)
        return np.concatenate([totals[run, : len(rows)] for run, rows in enumerate(runs)])

    def _edges_in(self, vertices: Vertices) -> int:
        vertices = np.sort(vertices)
        counted, edges = self._last_count
        if not np.array_equal(vertices, counted):
            edges = self._count_edges(vertices)
            self._last_count = vertices, edges
        return edges

    def _count_edges(self, vertices: Vertices) -> int:
        """The edges among ascending vertices, by drawing each tile that holds a pair of them."""
        words, starts = np.unique(vertices >> 6, return_index=True)
        masks = np.bitwise_or.reduceat(1 << (vertices & 63), starts)
        padded = np.pad(words, (0, 7))
        counts: list[int] = []

        def count(start: int, stop: int) -> None:
            piece = aligned_empty(64, _COUNTED_WORDS)
            counts.append(implicit_kernel.count_edges(self._recipe, padded, masks, start, stop, piece))

        # The first strips have the most tiles to their right, and the work is stated for them.
        tile_work = _TILE_WORK * self._draws_per_word
        spread_range(count, len(words), len(words) ** 2 * tile_work + len(vertices) ** 2)
        return sum(counts)

    def _rows(self, vertices: Vertices) -> Bits:
        out = aligned_zeros(len(vertices), row_words(self.n))
        implicit_kernel.fill(self._recipe, np.array(vertices, np.int64), 0, out)
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        if len(vertices) > _MOST_COPIED:
            return ImplicitSubgraph(self, vertices)
        return DenseAdjacency(self._copy_of(vertices))

    def _copy_of(self, vertices: Vertices) -> Bits:
        """The bit matrix on `vertices`. Only the words between the first and the last of them are drawn."""
        vertices = np.array(vertices, np.int64)
        first_word = _first_word_of_vector(int(vertices.min(initial=self.n)))
        columns = vertices - 64 * first_word
        words = row_words(int(columns.max(initial=0)) + 1)
        vectors = words // 8
        if len(vertices) and vectors > _SCATTERED * len(vertices):
            return self._copy_of_scattered(vertices)
        out = empty_bits(len(vertices))

        def copy(start: int, stop: int) -> None:
            rows = aligned_zeros(64, words)
            strip = aligned_zeros(64 * words)
            for first in range(start, stop, 64):
                some = vertices[first : first + 64]
                implicit_kernel.fill(self._recipe, some, first_word, rows)
                gather(rows, np.arange(len(some)), columns, out, first // 64, strip)

        spread_range(copy, len(vertices), self._work(vertices) * words / max(1, row_words(self.n)), step=64)
        return out

    def _copy_of_scattered(self, vertices: Vertices) -> Bits:
        """The same, by drawing for each column only the vector that holds it."""
        out = empty_bits(len(vertices))

        def copy(start: int, stop: int) -> None:
            piece = aligned_empty(len(vertices), 8)
            for i in range(start, stop):
                v = int(vertices[i])
                first_word = _first_word_of_vector(v)
                implicit_kernel.fill(self._recipe, vertices, first_word, piece)
                word, place = divmod(v, 64)
                column = (piece[:, word - first_word] >> place) & 1
                pack_into(out[i], column.astype(np.bool_))

        spread_range(copy, len(vertices), self._work(vertices) * 8 * len(vertices) / row_words(self.n))
        return out

    def to_bits(self) -> Bits:
        return self._copy_of(np.arange(self.n))


class ImplicitSubgraph(BitRowAdjacency):
    """The part of an implicit graph on some of its vertices."""

    def __init__(self, whole: ImplicitAdjacency, vertices: Vertices) -> None:
        super().__init__(len(vertices))
        self._whole = whole
        self._vertices = np.array(vertices, np.int64)

    @property
    def pass_work(self) -> float:
        return self._whole.pass_work

    def _add_rows(self, weights: Array, out: Array) -> None:
        whole_weights = self._whole._padded(np.int32)
        whole_weights[self._vertices] = weights[: self.n]
        sums = self._whole._padded(out.dtype.type)
        self._whole._add_rows(whole_weights, sums)
        out[: self.n] += sums[self._vertices]

    def _rows(self, vertices: Vertices) -> Bits:
        out = aligned_zeros(len(vertices), row_words(self.n))
        whole_rows = unpack(self._whole._rows(self._vertices[vertices]), self._whole.n)
        pack_into(out, whole_rows[:, self._vertices])
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        return self._whole._subgraph(self._vertices[vertices])

    def to_bits(self) -> Bits:
        return self._whole._copy_of(self._vertices)
