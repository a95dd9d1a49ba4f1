"""MatrixMarket. Vertices are numbered from 1.

SciPy's reader refuses banners as Network Repository and others write them, so coordinates are read as a table.
"""

import re
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io import adjacency_matrix
from hiddenclique.io.assembly import check_count, declared_size, refuse_weights
from hiddenclique.io.formats.edge_lines import edge_lines
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source, first_line

BANNER = re.compile(rb"(?mi)^[ \t]*%+[ \t]*MatrixMarket\b(.*)")


def read(source: Source) -> Graph:
    """A banner, a line of sizes, and then the entries."""
    banner, sizes = BANNER.search(source.text), first_line(source.text, b"%#")
    if not banner:
        raise FormatError("the %%MatrixMarket banner is missing; if this is an edge list, say --format edgelist")
    words = banner[1].lower().split()
    if len(words) < 3 or words[1] not in (b"coordinate", b"array") or words[2] == b"complex":
        raise FormatError(
            f"line {source.line_at(banner.start())}: cannot read a MatrixMarket {shown(banner[1].strip())}"
        )
    if b"skew-symmetric" in words:
        raise FormatError("a skew-symmetric matrix has a negative weight for every positive one, and is no graph")
    numbers = sizes[1].split() if sizes else []
    if (
        not sizes
        or len(numbers) != 2 + (words[1] == b"coordinate")
        or not all(re.fullmatch(rb"\d{1,30}", x) for x in numbers)
    ):
        raise FormatError("truncated or damaged: the line of sizes after the banner is missing or wrong")
    shape, general = (int(numbers[0]), int(numbers[1])), b"symmetric" not in words and b"hermitian" not in words
    if not (source.two_sided and general):
        adjacency_matrix.check_square(source, *shape)
    declared_size(max(shape), len(source.text))
    if words[1] == b"array":
        return adjacency_matrix.from_dense(source, _full(source, sizes.end(), shape, general), first=1)
    return _from_coordinates(source, sizes.end(), shape, int(numbers[2]), general, words[2] == b"pattern")


def _from_coordinates(
    source: Source, start: int, shape: tuple[int, int], count: int, general: bool, pattern: bool
) -> Graph:
    from hiddenclique.io.formats import numbered
    from hiddenclique.io.tables.delimited import parse
    from hiddenclique.io.tables.numbers import numbers

    table = parse(source.text, " ", [b"#", b"%"], source.line_at(start), start, remarks=b"[%#]")
    numbered.check_lengths(table, 3 - pattern, 3, "1 2" if pattern else "1 2 0.5")
    rows, columns = (numbered.vertices(table, i, shape[i]) for i in (0, 1))
    check_count(len(table), count, "entries", source.text.count(b"\n"))
    values = np.ones(count, np.bool_)
    if (table.lengths == 3).any():
        values = np.where(table.lengths == 3, numbers(source, table.columns[2], table.place), 1)
    elif count:
        refuse_weights(source)
    return adjacency_matrix.from_entries(source, shape, rows, columns, values, first=1, triangle=not general)


def _full(source: Source, start: int, shape: tuple[int, int], general: bool) -> Array:
    """The array layout: column by column, and only the lower triangle if the matrix is symmetric."""
    try:
        values = np.array(re.sub(rb"%.*", b"", source.text[start:]).split(), np.float64)
    except ValueError as error:
        raise FormatError(f"an entry is not a number: {shown(error)}") from None
    n, m = shape
    check_count(len(values), n * m if general else n * (n + 1) // 2, "entries", source.text.count(b"\n"))
    if general:
        return values.reshape(m, n).T
    full, upper = np.empty((n, n)), np.triu_indices(n)
    full[upper] = full.T[upper] = values
    return full


def write(graph: Graph) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    yield f"%%MatrixMarket matrix coordinate pattern symmetric\n{graph.n} {graph.n} {graph.m}\n".encode()
    numbers = range(1, graph.n + 1)
    yield from edge_lines(graph, (f"{v} " for v in numbers), (f"{v}\n" for v in numbers), swap=True)
