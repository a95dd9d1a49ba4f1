"""DIMACS, as text and binary, and the PACE form, whose edges lack the letter. Vertices are numbered from 1."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.convert import from_arcs
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.io.assembly import assemble
from hiddenclique.io.counts import check_count, declared_size, miscount
from hiddenclique.io.edge_weights import refuse_weights
from hiddenclique.io.formats.edge_lines import edge_lines
from hiddenclique.io.source import Source

if TYPE_CHECKING:
    from hiddenclique.io.tables.table import Table

PROBLEM_LINE = re.compile(rb"(?mi)^[ \t]*p[ \t]+(?:([a-z]+)[ \t]+)?(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*$")
#: The binary form starts with a line that holds the length of the text after it.
BINARY_START = re.compile(rb"[ \t]*(\d{1,9})[ \t\r]*\n(?=\s*[cp]\s|\s*c)")
#: Comments, and the lines of parameters that we pass over.
_SKIPPED = [b"c", b"C", b"#", b"%", b"x "]
_EDGE_LINE = re.compile(rb"(?m)^[ \t]*(e[ \t]+)?\d+[ \t]+\d")
_WEIGHT_LINE = re.compile(rb"(?m)^[ \t]*[nv][ \t]+\d+[ \t]+[-+.\d]")
#: Binary DIMACS puts a row's first column in a byte's high bit, and we put it in the low one.
_REVERSED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")


def _problem(text: bytes, length: int) -> tuple[int, int, tuple[int, int]]:
    """The numbers of vertices and of edges on the problem line, and the offsets of its start and its end."""
    found = PROBLEM_LINE.search(text)
    if not found:
        raise FormatError("no DIMACS problem line, such as 'p edge 34 78': the header is missing or cut off")
    kind, n, m = found.groups(default=b"")
    if kind.lower() in (b"cnf", b"wcnf", b"sat"):
        raise FormatError("a DIMACS formula, not a graph")
    if kind.lower() in (b"hs", b"htd"):
        raise FormatError("a PACE hypergraph, not a graph")
    return declared_size(int(n), length), int(m), found.span()


def read_text(source: Source) -> Graph:
    """A `p edge n m` line, and then m lines `e u v`, perhaps with weights, among lines `n u weight` or `v u weight`."""
    n, m, (start, stop) = _problem(source.text, len(source.text))
    _check_preamble(source, start)
    next_line = source.line_at(stop) + 1
    table = _rows(source.take(plain=True), next_line, stop + 1)
    last_line = int(table.lines[-1]) if len(table) else next_line

    vertex_weights = None
    only_edges = table.holds(0, "e").all()
    if not only_edges:
        table, vertex_weights = _without_vertex_lines(source, table, n)
    lettered = len(table) > 0 and not table.top[0][0].isdigit()
    directed = False
    if lettered and not only_edges:
        _check_letters(table)
        directed = bool(table.holds(0, "a").any())
    edges = _edges(source, table, n, lettered)
    if lettered and m == 2 * len(edges):
        source.notes.append(f"warning: the header declares {m} edges, which is twice the {len(edges)} listed")
    else:
        check_count(len(edges), m, "edges", last_line)
    table.forget(range(len(table.columns)))
    return assemble(source, edges, directed=directed, declared=True, vertex_weights=vertex_weights)


def _check_preamble(source: Source, stop: int) -> None:
    """Refuse data in the text before the problem line, where it would be passed over."""
    for thing, pattern in {"an edge": _EDGE_LINE, "a vertex's weight": _WEIGHT_LINE}.items():
        if early := pattern.search(source.text, 0, stop):
            raise FormatError(f"line {source.line_at(early.start())}: {thing} comes before the problem line")


def _check_letters(table: "Table") -> None:
    """Refuse a line that is neither an edge nor an arc."""
    from hiddenclique.io.formats import numbered

    known = table.holds(0, "e") | table.holds(0, "E") | table.holds(0, "a")
    numbered.check_lines(table, ~known, "e 1 2")


def _edges(source: Source, table: "Table", n: int, lettered: bool) -> Edges:
    """The edges on lines that have two ends and perhaps a weight, after a letter if they are `lettered`."""
    from hiddenclique.io.formats import numbered

    first = 1 if lettered else 0
    numbered.check_lengths(table, first + 2, first + 3, "e 1 2" if lettered else "1 2")
    tails = numbered.vertices(table, first, n)
    heads = numbered.vertices(table, first + 1, n)
    return Edges.of(range(1, n + 1), tails, heads, numbered.weights(source, table, first + 2))


def _rows(text: bytes, line: int, start: int) -> "Table":
    """The lines from an offset on, but for comments."""
    from hiddenclique.io.tables.delimited import parse

    return parse(text, " ", _SKIPPED, line, start, remarks=rb"[%#]|c\s")


def _without_vertex_lines(source: Source, table: "Table", n: int) -> tuple["Table", Array | None]:
    """The lines that do not describe a vertex, and the weights on those that do.

    Solvers for weighted problems write weights on `v` lines. In the original format these hold the coordinates of
    a geometric graph. Then a `d` line gives the dimension, or else no `v` line is a vertex's number and one more.
    """
    n_lines = table.holds(0, "n")
    v_lines = table.holds(0, "v")
    d_lines = table.holds(0, "d")
    geometric = d_lines.any() or not any(len(row) == 3 and row[1].isdigit() for row in table[v_lines].top)
    if geometric and v_lines.any():
        source.notes.append("ignored the coordinates on the v lines")
    weighed = n_lines if geometric else n_lines | v_lines
    return table[~(n_lines | v_lines | d_lines)], _vertex_weights(source, table[weighed], n)


def _vertex_weights(source: Source, table: "Table", n: int) -> Array | None:
    """The weights on some lines, as exact integers if all are. A vertex without a line weighs 1."""
    from hiddenclique.io.formats import numbered
    from hiddenclique.io.tables.numbers import exact_numbers

    if not len(table):
        return None
    numbered.check_lengths(table, 3, 3, f"{table.top[0][0]} 1 20")
    given = exact_numbers(source, table, 2)
    vertices = numbered.vertices(table, 1, n)
    weights = np.ones(n, given.dtype)
    weights[vertices] = given
    overwritten = weights[vertices] != given
    if overwritten.any():
        row = overwritten.argmax()
        raise FormatError(f"{table.place(row)}: vertex {vertices[row] + 1} has no single weight")
    source.notes.append("has vertex weights")
    return weights


def read_binary(source: Source) -> Graph:
    """A line with the preamble's length, the preamble, and then row i of the lower triangle in i // 8 + 1 bytes."""
    opening = BINARY_START.match(source.data)
    if not opening:
        raise FormatError("line 1: binary DIMACS starts with the length of its preamble")
    start = opening.end() + int(opening[1])
    if start > len(source.data):
        raise FormatError(f"truncated: the file ends within its preamble of {int(opening[1])} bytes")
    preamble = source.data[opening.end() : start]
    n, _, _ = _problem(preamble, len(source.data))
    found = len(source.data) - start
    needed = _triangle_bytes(n)
    if found != needed:
        raise miscount(found, needed, f"{n} vertices need {needed} bytes of edges, and the file has {found}")
    refuse_weights(source)
    bits = empty_bits(n)
    data = np.frombuffer(source.data, np.uint8)
    for i, row in enumerate(bits.view(np.uint8)):
        row[: i // 8 + 1] = _REVERSED[data[start : start + i // 8 + 1]]
        row[i // 8] &= _before_diagonal(i)
        start += i // 8 + 1
    vertex_weights = None
    if _WEIGHT_LINE.search(preamble):
        _, vertex_weights = _without_vertex_lines(source, _rows(preamble + b"\n", line=2, start=0), n)
    return Graph(from_arcs(bits), range(1, n + 1), vertex_weights=vertex_weights)


def _triangle_bytes(n: int) -> int:
    """The sum of i // 8 + 1 over the rows i: eight rows have each length, and the rest are one byte longer."""
    longest, rest = divmod(n, 8)
    return 8 * longest * (longest + 1) // 2 + rest * (longest + 1)


def _before_diagonal(i: int) -> int:
    """The bits of row i's last byte that lie in the lower triangle."""
    return (1 << i % 8) - 1


def write_text(graph: Graph) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    yield f"p edge {graph.n} {graph.m}\n".encode()
    numbers = range(1, graph.n + 1)
    if graph.vertex_weights is not None:
        yield "".join(f"n {v} {weight}\n" for v, weight in enumerate(graph.vertex_weights.tolist(), 1)).encode()
    yield from edge_lines(graph, (f"e {v} " for v in numbers), (f"{v}\n" for v in numbers))


def write_binary(graph: Graph) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    preamble = f"p edge {graph.n} {graph.m}\n"
    yield f"{len(preamble)}\n{preamble}".encode()
    for i, row in enumerate(adjacency_of(graph).to_bits().view(np.uint8)):
        lower = row[: i // 8 + 1].copy()
        lower[-1] &= _before_diagonal(i)
        yield _REVERSED[lower].tobytes()
