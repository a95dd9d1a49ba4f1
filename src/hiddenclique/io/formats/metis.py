"""METIS: a header `n m [fmt [ncon]]`, and then line i lists the neighbours of vertex i, from 1."""

import re
from array import array

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import assemble
from hiddenclique.io.attributes import numbers_of
from hiddenclique.io.counts import check_count, declared_size
from hiddenclique.io.edge_weights import weight_of
from hiddenclique.io.fields import vertex_number
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source
from hiddenclique.io.text import first_line
from hiddenclique.native.keys import distinct, first_of, pack, second_of

_HEADER = re.compile(rb"(\d{1,30})\s+(\d{1,30})(?:\s+([01]{1,3})(?:\s+(\d{1,4}))?)?\s*")
_SUFFIXES = (".graph", ".metis", ".chaco")
#: A graph has fewer vertices than this.
_MOST_VERTICES = 1 << 31
#: The shape of a text's lines is judged from so many.
_JUDGED_LINES = 1000


def looks_like_metis(head: bytes, suffix: str) -> bool:
    """Whether a text has such a header, and lines that fit it or that differ in length as no edge list's do."""
    first = first_line(head, b"%#")
    header = _HEADER.fullmatch(first[1]) if first else None
    if not first or not header:
        return False
    n = int(header[1])
    lines = head[first.end() :].split(b"\n", _JUDGED_LINES)[:-1]
    rows = [text.split() for text in lines if not text.lstrip().startswith((b"%", b"#"))]
    widths = {len(row) for row in rows if row}
    if suffix in _SUFFIXES:
        has_line_per_vertex = abs(head.count(b"\n", first.end()) - n) <= 1
        return has_line_per_vertex or widths != {len(first[1].split())}
    # An edge list may have a weight on some lines, or a lone vertex, and any file may end with two blank lines.
    ragged = len(widths) > 1 and widths not in ({2, 3}, {1, 2})
    if ragged:
        return all(field.isdigit() for row in rows for field in row) and len(rows) <= n + 2
    return n < _MOST_VERTICES and _fit_header(header, rows)


def _fit_header(header: re.Match[bytes], rows: list[list[bytes]]) -> bool:
    """Whether the first rows list each other back, and as many neighbours as the header says.

    That tells a graph whose vertices have like degrees from a table.
    """
    n, m = int(header[1]), int(header[2])
    vertices = _VertexLines(header, n)
    try:
        for line, fields in enumerate(rows):
            if fields or line < n:
                vertices.add(line, fields)
        tails, heads = vertices.arcs()
        seen = len(vertices.degrees)
        is_inside = heads < seen
        _check_both_ways(tails[is_inside], heads[is_inside])
    except FormatError:
        return False
    if not len(heads) or (tails == heads).any():
        return False
    if seen == n:
        return len(heads) == 2 * m
    # The rest is unseen or cut off. A list of n pairs under the line `n n` has the right count too.
    is_regular = len(heads) * n == 2 * m * seen
    lists_back = bool(is_inside.any())
    return (is_regular and (lists_back or m > n)) or (lists_back and seen > _JUDGED_LINES // 2)


class _VertexLines:
    """Collects the line of each vertex. The header's `fmt` has a digit for each of three optional kinds of field.

    A line starts with the vertex's size, which is a cost of communication, and then has the vertex's weights. Each
    neighbour is followed by the weight of its edge.
    """

    def __init__(self, header: re.Match[bytes], n: int) -> None:
        self.n = n
        fmt = header[3].decode().zfill(3) if header[3] else "000"
        self.has_size = fmt[0] == "1"
        self.has_edge_weights = fmt[2] == "1"
        weight_count = 0
        if fmt[1] == "1":
            weight_count = int(header[4]) if header[4] else 1
        self.vertex_weights: dict[str, dict[int, str]] = {f"weight{i + 1}": {} for i in range(weight_count)}
        self.degrees: list[int] = []
        self.neighbours = array("i")
        self.edge_weights = array("d")

    def add(self, line: int, fields: list[bytes]) -> None:
        """Take in the line of the next vertex."""
        vertex = len(self.degrees)
        if vertex == self.n:
            raise FormatError(f"contradicts its header: it declares {self.n} vertices, and line {line} is one more")
        if self.has_size:
            fields = fields[1:]
        if len(fields) < len(self.vertex_weights):
            raise FormatError(f"truncated or damaged: line {line} lacks the weight of vertex {vertex + 1}")
        for column, field in zip(self.vertex_weights.values(), fields, strict=False):
            column[vertex] = field.decode()
        fields = fields[len(self.vertex_weights) :]
        if self.has_edge_weights:
            if len(fields) % 2:
                raise FormatError(f"truncated or damaged: a neighbour on line {line} has no weight")
            self.edge_weights.extend(weight_of(field, line) for field in fields[1::2])
            fields = fields[0::2]
        self.neighbours.extend(vertex_number(field, self.n, line) for field in fields)
        self.degrees.append(len(fields))

    def arcs(self) -> tuple[Array, Array]:
        """Each vertex with each neighbour that its line lists."""
        return np.repeat(np.arange(len(self.degrees)), self.degrees), np.array(self.neighbours, np.int64)

    def edges(self, m: int, last_line: int) -> Edges:
        """Each edge once, if the lines hold the `m` that the header declares."""
        tails, heads = self.arcs()
        # Writers differ in how they count a loop.
        loops = int(np.count_nonzero(tails == heads))
        if len(heads) not in (2 * m, 2 * m - loops, 2 * m + loops):
            # Editors strip the empty lines of isolated vertices at the end, so too few lines alone is no fault.
            check_count(len(self.degrees), self.n, "vertex lines", last_line)
            check_count(len(heads), 2 * m, "neighbours, which is twice its edges,", last_line)
        _check_both_ways(tails, heads)
        once = tails <= heads
        weights = np.array(self.edge_weights)[once] if self.edge_weights else None
        return Edges.of(range(1, self.n + 1), tails[once], heads[once], weights)


def _check_both_ways(tails: Array, heads: Array) -> None:
    one_way = np.setdiff1d(distinct(pack(tails, heads)), distinct(pack(heads, tails)), assume_unique=True)
    if len(one_way):
        u, v = first_of(one_way[0]) + 1, second_of(one_way[0]) + 1
        raise FormatError(f"vertex {u} lists {v}, but {v} does not list {u}: is a line missing, or a blank one extra?")


def read(source: Source) -> Graph:
    """An empty line is a vertex with no neighbours. Every edge must be listed from both its ends."""
    first = first_line(source.text, b"%#")
    header = _HEADER.fullmatch(first[1]) if first else None
    if not first or not header:
        raise FormatError(f"expected a METIS header such as '34 78', not {shown(first[1] if first else '')}")
    n = declared_size(int(header[1]), len(source.text))
    vertices = _VertexLines(header, n)
    line = 1
    for line, text in source.lines(first.end()):
        is_padding = not text and len(vertices.degrees) == n
        if not is_padding and not text.startswith((b"%", b"#")):
            vertices.add(line, text.split())
    edges = vertices.edges(int(header[2]), line)

    if vertices.has_size:
        source.notes.append("ignored the vertex sizes")
    if vertices.vertex_weights:
        check_count(len(vertices.degrees), n, "vertex lines", line)
    vertex_weights = None
    if len(vertices.vertex_weights) == 1:
        vertex_weights = numbers_of(vertices.vertex_weights, "weight1", edges.labels)
        source.notes.append("has vertex weights")
    else:
        # Of several weights, the user must choose one.
        source.attributes = vertices.vertex_weights
    return assemble(source, edges, declared=True, vertex_weights=vertex_weights)
