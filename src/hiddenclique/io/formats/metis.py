"""METIS: a header `n m [fmt [ncon]]`, and then line i lists the neighbours of vertex i, from 1."""

import re
from array import array

import numpy as np

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import assemble, check_count, declared_size, vertex_number, weight_of
from hiddenclique.io.attributes import numbers_of
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source, first_line
from hiddenclique.native.keys import distinct, first_of, pack, second_of

_HEADER = re.compile(rb"(\d{1,30})\s+(\d{1,30})(?:\s+([01]{1,3})(?:\s+(\d{1,4}))?)?\s*")
_SUFFIXES = (".graph", ".metis", ".chaco")


def looks_like_metis(head: bytes, suffix: str) -> bool:
    """Whether a text has such a header, and is no edge list, whose lines are all of one length."""
    first = first_line(head, b"%#")
    if not first or not (header := _HEADER.fullmatch(first[1])):
        return False
    lines = [
        text.split()
        for text in head[first.end() :].split(b"\n", 1000)[:-1]
        if not text.lstrip().startswith((b"%", b"#"))
    ]
    widths = {len(fields) for fields in lines if fields}
    if suffix in _SUFFIXES:
        return widths != {len(first[1].split())} or abs(head.count(b"\n", first.end()) - int(header[1])) <= 1
    ragged = len(widths) > 2 or (len(widths) == 2 and not (widths <= {2, 3} or widths <= {1, 2}))
    return ragged and all(field.isdigit() for fields in lines for field in fields) and len(lines) <= int(header[1]) + 2


def read(source: Source) -> Graph:
    """An empty line is a vertex with no neighbours. Every edge must be listed from both its ends."""
    first = first_line(source.text, b"%#")
    if not first or not (header := _HEADER.fullmatch(first[1])):
        raise FormatError(f"expected a METIS header such as '34 78', not {shown(first[1] if first else '')}")
    n, m = declared_size(int(header[1]), len(source.text)), int(header[2])
    has_size, has_weights, has_edge_weights = (digit == ord("1") for digit in (header[3] or b"").zfill(3))
    # A line starts with the vertex's size, which is a cost of communication, and then has its weights.
    weight_count = int(header[4] or 1) if has_weights else 0
    leading = has_size + weight_count
    columns: dict[str, dict[int, str]] = {f"weight{i + 1}": {} for i in range(weight_count)}
    heads, weights, degrees, line = array("i"), array("d"), list[int](), 1
    for line, text in source.lines(first.end()):
        if text.startswith((b"%", b"#")) or (not text and len(degrees) == n):
            continue
        if len(degrees) == n:
            raise FormatError(f"contradicts its header: it declares {n} vertices, and line {line} is one more")
        fields = text.split()
        if weight_count and len(fields) < leading:
            raise FormatError(f"truncated or damaged: line {line} lacks the weight of vertex {len(degrees) + 1}")
        for column, field in zip(columns.values(), fields[has_size:], strict=False):
            column[len(degrees)] = field.decode()
        fields = fields[leading:]
        if has_edge_weights:
            if len(fields) % 2:
                raise FormatError(f"truncated or damaged: a neighbour on line {line} has no weight")
            weights.extend(weight_of(field, line) for field in fields[1::2])
        heads.extend(vertex_number(field, n, line) for field in fields[:: 1 + has_edge_weights])
        degrees.append(len(fields) // (1 + has_edge_weights))

    tails, ends = np.repeat(np.arange(len(degrees)), degrees), np.array(heads, np.int64)
    loops = int(np.count_nonzero(tails == ends))
    if len(ends) not in (2 * m, 2 * m - loops, 2 * m + loops):
        # Editors strip the empty lines of isolated vertices at the end, so too few lines alone is no fault.
        check_count(len(degrees), n, "vertex lines", line)
        check_count(len(ends), 2 * m, "neighbours, which is twice its edges,", line)
    if len(one_sided := np.setdiff1d(distinct(pack(tails, ends)), distinct(pack(ends, tails)), assume_unique=True)):
        u, v = first_of(one_sided[0]) + 1, second_of(one_sided[0]) + 1
        raise FormatError(f"vertex {u} lists {v}, but {v} does not list {u}: is a line missing, or a blank one extra?")
    once, labels = tails <= ends, range(1, n + 1)
    edges = Edges.of(labels, tails[once], ends[once], np.array(weights)[once] if weights else None)
    vertex_weights = None
    if has_size:
        source.notes.append("ignored the vertex sizes")
    if weight_count:
        check_count(len(degrees), n, "vertex lines", line)
    if weight_count == 1:
        vertex_weights = numbers_of(columns, "weight1", labels)
        source.notes.append("has vertex weights")
    else:
        # Of several weights, the user must choose one.
        source.attributes = columns
    return assemble(source, edges, declared=True, vertex_weights=vertex_weights)
