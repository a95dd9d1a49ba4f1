"""MatrixMarket. Vertices are numbered from 1.

SciPy's reader refuses banners as Network Repository and others write them, so coordinates are read as a table.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, TooLargeError
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import MOST_VERTICES
from hiddenclique.io import adjacency_matrix
from hiddenclique.io.counts import check_count, declared_size
from hiddenclique.io.edge_weights import refuse_weights
from hiddenclique.io.formats.edge_lines import edge_lines
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source
from hiddenclique.io.text import first_line

BANNER = re.compile(rb"(?mi)^[ \t]*%+[ \t]*MatrixMarket\b(.*)")
#: Entries are parsed this many bytes at a time, because a table of text takes more memory than the numbers in it.
_PIECE = 1 << 25
#: An entry's row, column and value.
_BYTES_PER_ENTRY = 16


class _Banner(NamedTuple):
    """What the first line says of the entries."""

    #: Whether each comes with its row and column. Otherwise all are there, in order.
    has_coordinates: bool
    has_values: bool
    #: Whether only one triangle is there.
    symmetric: bool


def read(source: Source) -> Graph:
    """A banner, a line of sizes, and then the entries."""
    banner = _banner(source)
    sizes, start = _sizes(source, 3 if banner.has_coordinates else 2)
    shape = sizes[0], sizes[1]
    if banner.symmetric or not source.two_sided:
        adjacency_matrix.check_square(source, *shape)
    declared_size(max(shape), len(source.text))
    if banner.has_coordinates:
        rows, columns, values = _coordinates(source, start, shape, sizes[2], banner)
        if len(values) and values.dtype.kind == "b":
            refuse_weights(source)
        return adjacency_matrix.from_entries(source, shape, rows, columns, values, first=1, triangle=banner.symmetric)
    return adjacency_matrix.from_dense(source, _full(source, start, shape, banner.symmetric), first=1)


def read_values(source: Source) -> Any:
    """The whole matrix, which is sparse if the file lists coordinates. Entries that repeat add up."""
    from scipy.sparse import coo_array

    banner = _banner(source)
    sizes, start = _sizes(source, 3 if banner.has_coordinates else 2)
    shape = sizes[0], sizes[1]
    if banner.symmetric and shape[0] != shape[1]:
        raise FormatError(f"contradicts its header: a symmetric matrix is square, and this is {shape[0]} by {shape[1]}")
    if not banner.has_coordinates:
        return _full(source, start, shape, banner.symmetric)
    if max(shape) > MOST_VERTICES:
        raise TooLargeError(f"too large: {shape[0]:,} by {shape[1]:,}, and the limit for a side is {MOST_VERTICES:,}")
    rows, columns, values = _coordinates(source, start, shape, sizes[2], banner)
    # The text is freed before the entries are copied.
    source.take()
    if banner.symmetric:
        mirrored = rows != columns
        rows, columns = np.append(rows, columns[mirrored]), np.append(columns, rows[mirrored])
        values = np.append(values, values[mirrored])
    return coo_array((values.astype(np.float64, copy=False), (rows, columns)), shape)


def _banner(source: Source) -> _Banner:
    line = BANNER.search(source.text)
    if not line:
        raise FormatError("the %%MatrixMarket banner is missing; if this is an edge list, say --format edgelist")
    words = line[1].lower().split()
    if len(words) < 3 or words[1] not in (b"coordinate", b"array") or words[2] == b"complex":
        raise FormatError(f"line {source.line_at(line.start())}: cannot read a MatrixMarket {shown(line[1].strip())}")
    if b"skew-symmetric" in words:
        raise FormatError("a skew-symmetric matrix has a negative weight for every positive one, and is no graph")
    return _Banner(
        has_coordinates=words[1] == b"coordinate",
        has_values=words[2] != b"pattern",
        symmetric=b"symmetric" in words or b"hermitian" in words,
    )


def _sizes(source: Source, count: int) -> tuple[list[int], int]:
    """The `count` numbers on the line of sizes, and the offset of the entries after it."""
    line = first_line(source.text, b"%#")
    fields = line[1].split() if line else []
    if not line or len(fields) != count or not all(re.fullmatch(rb"\d{1,30}", field) for field in fields):
        raise FormatError("truncated or damaged: the line of sizes after the banner is missing or wrong")
    return list(map(int, fields)), line.end()


def _coordinates(
    source: Source, start: int, shape: tuple[int, int], count: int, banner: _Banner
) -> tuple[Array, Array, Array]:
    """The rows, columns and values of the entries. Where the file has no values, each is True."""
    from hiddenclique.io.formats import numbered
    from hiddenclique.io.tables.delimited import block_cuts, parse

    text = source.text
    last_line = text.count(b"\n")
    # The header's count is not trusted with memory.
    room = last_line + 1
    memory.require(_BYTES_PER_ENTRY * room, f"reading {room:,} lines")
    rows, columns = np.empty((2, room), np.int32)
    values = np.ones(room)
    has_values = False
    found = 0
    line = source.line_at(start)
    for first, stop in pairwise(block_cuts(text, start, _PIECE)):
        piece = text[first:stop]
        table = parse(piece, " ", [b"#", b"%"], line, remarks=b"[%#]")
        line += piece.count(b"\n")
        if banner.has_values:
            numbered.check_lengths(table, 3, 3, "1 2 0.5")
        else:
            numbered.check_lengths(table, 2, 3, "1 2")
        entries = slice(found, found + len(table))
        found += len(table)
        rows[entries] = numbered.vertices(table, 0, shape[0])
        columns[entries] = numbered.vertices(table, 1, shape[1])
        weights = numbered.weights(source, table, 2)
        if weights is not None:
            values[entries] = weights
            has_values = True
    check_count(found, count, "entries", last_line)
    return rows[:count], columns[:count], values[:count] if has_values else np.ones(count, np.bool_)


def _full(source: Source, start: int, shape: tuple[int, int], symmetric: bool) -> Array:
    """The array layout: column by column, and only the lower triangle if the matrix is symmetric."""
    try:
        values = np.array(re.sub(rb"%.*", b"", source.text[start:]).split(), np.float64)
    except ValueError as error:
        raise FormatError(f"an entry is not a number: {shown(error)}") from None
    n, m = shape
    check_count(len(values), n * (n + 1) // 2 if symmetric else n * m, "entries", source.text.count(b"\n"))
    if not symmetric:
        return values.reshape(m, n).T
    full = np.empty((n, n))
    upper = np.triu_indices(n)
    full[upper] = full.T[upper] = values
    return full


def write(graph: Graph) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    yield f"%%MatrixMarket matrix coordinate pattern symmetric\n{graph.n} {graph.n} {graph.m}\n".encode()
    numbers = range(1, graph.n + 1)
    yield from edge_lines(graph, (f"{v} " for v in numbers), (f"{v}\n" for v in numbers), swap=True)
