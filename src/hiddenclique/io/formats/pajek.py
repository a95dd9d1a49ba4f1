"""Pajek: `*Vertices n`, and then sections of edges or arcs. A vertex goes by its label, or else by its number.

In a two-mode network, `*Vertices n k` puts the first k vertices on one side and the rest on the other.
NetworkX skips the list and matrix sections in silence, and merges vertices that share a label.
"""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import from_mirrored
from hiddenclique.io.assembly import (
    as_number,
    assemble,
    check_count,
    declared_size,
    declared_weights,
    vertex_number,
    weight_of,
)
from hiddenclique.io.formats.declarations import names_or_ids
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

_SECTION = re.compile(rb"(?m)^[ \t]*\*(\w+)(.*)\n")
_VERTEX = re.compile(rb'(\S+)\s*(?:"(.*?)"(?!\S)|(\S*))')
_LINKS = (b"edges", b"arcs", b"edgeslist", b"arcslist", b"matrix")
#: In a project file these are followed by a `*Vertices` section that is no network.
_VALUES = (b"partition", b"vector", b"permutation", b"cluster", b"hierarchy")


def _filled(source: Source, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    return ((line, text) for line, text in source.lines(start, stop) if text and text[:1] not in b"%#")


def read(source: Source) -> Graph:
    """The network that `--index` chooses."""
    marks = list(_SECTION.finditer(source.text))
    stops = [mark.start() for mark in marks[1:]] + [len(source.text)]
    networks: list[list[tuple[re.Match[bytes], int]]] = []
    before = b""
    for mark, stop in zip(marks, stops, strict=False):
        name = mark[1].lower()
        if name == b"vertices" and before not in _VALUES:
            networks.append([(mark, stop)])
        elif name in _LINKS and networks:
            networks[-1].append((mark, stop))
        elif name not in (b"network", b"vertices", b"description", *_VALUES):
            raise FormatError(f"line {source.line_at(mark.start())}: the section {shown(mark[1])} is out of place")
        before = name
    (vertices, stop), *sections = networks[source.choose(len(networks))]
    if not (count := re.match(rb"\s*(\d{1,30})(?:\s+(\d{1,30}))?", vertices[2])):
        raise FormatError(f"line {source.line_at(vertices.start())}: *Vertices lacks their number")
    n, left = declared_size(int(count[1]), len(source.text)), int(count[2] or 0)
    if left > n:
        raise FormatError(f"contradicts its header: {left} of its {n} vertices cannot be on one side")
    left %= n or 1
    if not sections:
        raise FormatError(f"truncated: no *Edges or *Arcs by line {source.line_at(stop - 1)}")

    names: dict[int, str] = {}
    for line, text in _filled(source, vertices.end(), stop):
        number, quoted, bare = _VERTEX.findall(text)[0]
        names[vertex_number(number, n, line)] = (quoted or bare).decode()
    numbers = range(1, n + 1)
    labels = names_or_ids(source, [names.get(v) for v in range(n)], list(map(str, numbers))) if names else numbers

    ends, directed, lines = array("i"), array("b"), array("q")
    weights: list[float | str | None] = []
    for mark, stop in sections:
        for line, tail, head, weight in _edges(mark[1].lower(), _filled(source, mark.end(), stop), n, left):
            ends.extend((tail, head))
            weights.append(weight)
            directed.append(not mark[1].lower().startswith(b"edges"))
            lines.append(line)
    tails, heads = np.array(ends[0::2]), np.array(ends[1::2])
    sides = np.arange(n) >= left if left else None
    if all(mark[1].lower() == b"matrix" for mark, _ in sections):
        return from_mirrored(source, labels, tails, heads, np.array(weights), directed=not left, sides=sides)
    values = declared_weights(source, weights, lambda i: f"line {lines[i]}")
    edges = Edges.of(labels, tails, heads, values)
    return assemble(source, edges, directed=np.array(directed, np.bool_), declared=True, sides=sides)


def _edges(
    kind: bytes, lines: Iterator[tuple[int, bytes]], n: int, left: int
) -> Iterator[tuple[int, int, int, float | str | None]]:
    """The line, ends and weight of each edge. A two-mode matrix has `left` rows, and the others as columns."""
    cells = line = 0
    for line, text in lines:
        fields = text.split(b"%")[0].split()
        if kind == b"matrix":
            for field in fields:
                row, column = divmod(cells, n - left or 1)
                cells += 1
                if weight := weight_of(field, line):
                    yield line, row, left + column, weight
        elif kind.endswith(b"list"):
            tail, *heads = (vertex_number(field, n, line) for field in fields)
            yield from ((line, tail, head, None) for head in heads)
        elif len(fields) < 2:
            raise FormatError(f"missing endpoint: line {line} has only {shown(text)}")
        else:
            tail, head = (vertex_number(field, n, line) for field in fields[:2])
            # A word in third place starts the edge's looks, as in `c Blue`, unless it stands for an unknown number.
            third = fields[2].decode() if len(fields) > 2 else ""
            is_weight = as_number(third) is not None or third.lower() in ("nan", "na")
            yield line, tail, head, third if is_weight else None
    if kind == b"matrix":
        check_count(cells, (left or n) * (n - left), "matrix entries", line)
