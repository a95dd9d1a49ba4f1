"""Graphs that take O(n) memory: one computed from a key, and a view of a part of it."""

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices, no_vertices
from hiddenclique.graph import implicit_kernel as implicit
from hiddenclique.graph import tiles_kernel as tiles
from hiddenclique.graph.adjacency import Adjacency, empty_bits
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.product_kernel import counter_for
from hiddenclique.native.bits import aligned_empty, aligned_zeros, count_rows, gather, pack_into, row_words, unpack
from hiddenclique.native.pool import spread_range

#: The rows and words that are drawn at once: 256 KB, which stays in L2.
_ROWS, _WORDS = 1024, 32
#: A subgraph up to this size is copied, into 128 MB at most. A larger one is a view.
_MOST_COPIED = 32_768
#: The words of a row that are drawn at once to be counted.
_COUNTED = 2048
#: Vertices are scattered if there are this many times more vectors of columns between them than vertices.
_SCATTERED = 3


class ImplicitAdjacency(BitRowAdjacency):
    """The graph that the dense generator would store, drawn afresh for each use."""

    def __init__(self, n: int, p: float, key: Array, hidden: Vertices, block: Bits) -> None:
        super().__init__(n)
        before = np.searchsorted(hidden, np.arange(64 * row_words(n) + 1)).astype(np.int32)
        self._recipe = implicit.Recipe(key, tiles.binary_digits(p), n, hidden.copy(), before, block)
        #: The last set whose edges were counted, and their number. A search and its final check ask about the same one.
        self._last_count = no_vertices(), 0

    @property
    def pass_work(self) -> float:
        return self.n * row_words(self.n) * (0.6 + 0.4 * tiles.draws(self._recipe.digits))

    def _work(self, rows: Vertices) -> float:
        """Rows are drawn 64 at a time, so one costs as much as all its strip."""
        return self.pass_work * min(1.0, 64 * (1 + np.count_nonzero(np.diff(rows >> 6))) / max(self.n, 1))

    def _add_rows(self, weights: Array, out: Array) -> None:
        rows = np.flatnonzero(weights)
        chosen = np.concatenate([weights[rows], np.zeros(16, np.int32)])

        def add(start: int, stop: int) -> None:
            room, counter = aligned_zeros(_ROWS * _WORDS), counter_for(_WORDS)
            for word in range(start, stop, _WORDS):
                piece = room[: _ROWS * min(_WORDS, stop - word)].reshape(_ROWS, -1)
                implicit.product(self._recipe, rows, chosen, word, piece, out, counter)

        spread_range(add, row_words(self.n), self._work(rows), step=_WORDS)

    def degrees_of(self, vertices: Vertices) -> Array:
        vertices, words = self.checked(vertices), row_words(self.n)
        groups = np.split(vertices, np.flatnonzero(np.diff(vertices >> 6)) + 1) if len(vertices) else []
        counts = np.zeros((len(groups), -(-words // _COUNTED), 64), np.int64)

        def count(start: int, stop: int) -> None:
            room = aligned_empty(64 * _COUNTED)
            for group, stretch in (divmod(i, counts.shape[1]) for i in range(start, stop)):
                rows, word = groups[group], stretch * _COUNTED
                piece = room[: len(rows) * min(_COUNTED, words - word)].reshape(len(rows), -1)
                implicit.fill(self._recipe, rows, word, piece)
                count_rows(piece, 0, len(rows), counts[group, stretch])

        spread_range(count, len(groups) * counts.shape[1], self._work(vertices))
        return np.concatenate(
            [vertices[:0], *(own[: len(rows)] for own, rows in zip(counts.sum(1), groups, strict=True))]
        )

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
        padded, counts = np.pad(words, (0, 7)), list[int]()

        def count(start: int, stop: int) -> None:
            counts.append(implicit.count_edges(self._recipe, padded, masks, start, stop, aligned_empty(64, _COUNTED)))

        # The first strips have the most tiles to their right, and the work is stated for them.
        tile_work = 8 * tiles.draws(self._recipe.digits)
        spread_range(count, len(words), len(words) ** 2 * tile_work + len(vertices) ** 2)
        return sum(counts)

    def _rows(self, vertices: Vertices) -> Bits:
        out = aligned_zeros(len(vertices), row_words(self.n))
        implicit.fill(self._recipe, np.array(vertices, np.int64), 0, out)
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        return View(self, vertices) if len(vertices) > _MOST_COPIED else DenseAdjacency(self._copy_of(vertices))

    def _copy_of(self, vertices: Vertices) -> Bits:
        """The bit matrix on `vertices`. Only the words between the first and the last of them are drawn."""
        vertices, out = np.array(vertices, np.int64), empty_bits(len(vertices))
        word = int(vertices.min(initial=self.n)) // 512 * 8
        columns = vertices - 64 * word
        words = row_words(int(columns.max(initial=0)) + 1)
        if 0 < 8 * _SCATTERED * len(vertices) < words:
            return self._copy_of_scattered(vertices, out)

        def copy(start: int, stop: int) -> None:
            rows, strip = aligned_zeros(64, words), aligned_zeros(64 * words)
            for first in range(start, stop, 64):
                some = vertices[first : first + 64]
                implicit.fill(self._recipe, some, word, rows)
                gather(rows, np.arange(len(some)), columns, out, first // 64, strip)

        spread_range(copy, len(vertices), self._work(vertices) * words / max(1, row_words(self.n)), step=64)
        return out

    def _copy_of_scattered(self, vertices: Vertices, out: Bits) -> Bits:
        """The same, by drawing for each column only the vector that holds it."""

        def copy(start: int, stop: int) -> None:
            piece = aligned_empty(len(vertices), 8)
            for i, v in enumerate(vertices[start:stop].tolist(), start):
                implicit.fill(self._recipe, vertices, v // 512 * 8, piece)
                pack_into(out[i], (piece[:, v >> 6 & 7] >> (v & 63) & 1).astype(np.bool_))

        spread_range(copy, len(vertices), self._work(vertices) * 8 * len(vertices) / row_words(self.n))
        return out

    def to_bits(self) -> Bits:
        return self._copy_of(np.arange(self.n))


class View(BitRowAdjacency):
    """The part of an implicit graph on some of its vertices."""

    def __init__(self, whole: ImplicitAdjacency, vertices: Vertices) -> None:
        super().__init__(len(vertices))
        self._whole, self._vertices = whole, np.array(vertices, np.int64)

    @property
    def pass_work(self) -> float:
        return self._whole.pass_work

    def _add_rows(self, weights: Array, out: Array) -> None:
        spread_out, sums = self._whole._padded(np.int32), self._whole._padded(out.dtype.type)
        spread_out[self._vertices] = weights[: self.n]
        self._whole._add_rows(spread_out, sums)
        out[: self.n] += sums[self._vertices]

    def _rows(self, vertices: Vertices) -> Bits:
        out = aligned_zeros(len(vertices), row_words(self.n))
        pack_into(out, unpack(self._whole._rows(self._vertices[vertices]), self._whole.n)[:, self._vertices])
        return out

    def _subgraph(self, vertices: Vertices) -> Adjacency:
        return self._whole._subgraph(self._vertices[vertices])

    def to_bits(self) -> Bits:
        return self._whole._copy_of(self._vertices)
