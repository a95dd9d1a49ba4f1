"""Pajek: `*Vertices n`, and then sections of edges or arcs. A vertex goes by its label, or else by its number.

In a two-mode network, `*Vertices n k` puts the first k vertices on one side and the rest on the other.
NetworkX skips the list and matrix sections in silence, and merges vertices that share a label.
"""

import re
from array import array
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import assemble_entries
from hiddenclique.io.assembly import assemble
from hiddenclique.io.counts import check_count, declared_size
from hiddenclique.io.edge_weights import declared_weights, weight_of
from hiddenclique.io.fields import as_number, vertex_number
from hiddenclique.io.formats.declarations import names_or_ids
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

_SECTION = re.compile(rb"(?m)^[ \t]*\*(\w+)(.*)\n")
_VERTEX = re.compile(rb'(\S+)\s*(?:"(.*?)"(?!\S)|(\S*))')
_LINKS = (b"edges", b"arcs", b"edgeslist", b"arcslist", b"matrix")
#: In a project file these are followed by a `*Vertices` section that is no network.
_VALUES = (b"partition", b"vector", b"permutation", b"cluster", b"hierarchy")


class _Section(NamedTuple):
    """A line that starts with `*`, and the lines up to the next such."""

    #: The word after the star in lower case, and the rest of that line.
    kind: bytes
    arguments: bytes
    #: The offsets at which the following lines start and stop.
    start: int
    stop: int

    def lines(self, source: Source) -> Iterator[tuple[int, bytes]]:
        return source.filled_lines(b"%#", self.start, self.stop)


def read(source: Source) -> Graph:
    """The network that `--index` chooses."""
    networks = _networks(source)
    vertices, *links = networks[source.choose(len(networks))]
    n, left = _sizes(source, vertices)
    if not links:
        raise FormatError(f"truncated: no *Edges or *Arcs by line {source.line_at(vertices.stop - 1)}")
    labels = _labels(source, vertices, n)
    sides = np.arange(n) >= left if left else None

    tails, heads = array("i"), array("i")
    weights: list[float | str | None] = []
    directed = array("b")
    lines = array("q")
    for section in links:
        for line, tail, head, weight in _edges(section.kind, section.lines(source), n, left):
            tails.append(tail)
            heads.append(head)
            weights.append(weight)
            directed.append(not section.kind.startswith(b"edges"))
            lines.append(line)
    if all(section.kind == b"matrix" for section in links):
        entries = Edges.of(labels, np.array(tails), np.array(heads), np.array(weights))
        return assemble_entries(source, entries, directed=not left, sides=sides)
    values = declared_weights(source, weights, lambda i: f"line {lines[i]}")
    edges = Edges.of(labels, np.array(tails), np.array(heads), values)
    return assemble(source, edges, directed=np.array(directed, np.bool_), declared=True, sides=sides)


def _networks(source: Source) -> list[list[_Section]]:
    """For each network in the file, its `*Vertices` section and then those of its edges."""
    marks = list(_SECTION.finditer(source.text))
    stops = [mark.start() for mark in marks[1:]] + [len(source.text)]
    networks: list[list[_Section]] = []
    previous = b""
    for mark, stop in zip(marks, stops, strict=False):
        section = _Section(mark[1].lower(), mark[2], mark.end(), stop)
        if section.kind == b"vertices" and previous not in _VALUES:
            networks.append([section])
        elif section.kind in _LINKS and networks:
            networks[-1].append(section)
        elif section.kind not in (b"network", b"vertices", b"description", *_VALUES):
            raise FormatError(f"line {source.line_at(mark.start())}: the section {shown(mark[1])} is out of place")
        previous = section.kind
    return networks


def _sizes(source: Source, vertices: _Section) -> tuple[int, int]:
    """The number of vertices, and the number on the first side, which is 0 unless there are two sides."""
    counts = re.match(rb"\s*(\d{1,30})(?:\s+(\d{1,30}))?", vertices.arguments)
    if not counts:
        raise FormatError(f"line {source.line_at(vertices.start - 1)}: *Vertices lacks their number")
    n = declared_size(int(counts[1]), len(source.text))
    left = int(counts[2]) if counts[2] else 0
    if left > n:
        raise FormatError(f"contradicts its header: {left} of its {n} vertices cannot be on one side")
    if left == n:
        left = 0
    return n, left


def _labels(source: Source, vertices: _Section, n: int) -> Sequence[Hashable]:
    names: dict[int, str] = {}
    for line, text in vertices.lines(source):
        number, quoted, bare = _VERTEX.findall(text)[0]
        names[vertex_number(number, n, line)] = (quoted or bare).decode()
    numbers = range(1, n + 1)
    if not names:
        return numbers
    return names_or_ids(source, [names.get(v) for v in range(n)], list(map(str, numbers)))


def _edges(
    kind: bytes, lines: Iterator[tuple[int, bytes]], n: int, left: int
) -> Iterator[tuple[int, int, int, float | str | None]]:
    """The line, ends and weight of each edge. A two-mode matrix has `left` rows, and the others as columns."""
    cells = line = 0
    for line, text in lines:
        fields = text.split(b"%")[0].split()
        if kind == b"matrix":
            for field in fields:
                row, column = divmod(cells, max(1, n - left))
                cells += 1
                weight = weight_of(field, line)
                if weight != 0:
                    yield line, row, left + column, weight
        elif kind.endswith(b"list"):
            tail, *heads = [vertex_number(field, n, line) for field in fields]
            yield from ((line, tail, head, None) for head in heads)
        elif len(fields) < 2:
            raise FormatError(f"missing endpoint: line {line} has only {shown(text)}")
        else:
            tail = vertex_number(fields[0], n, line)
            head = vertex_number(fields[1], n, line)
            # A word in third place starts the edge's looks, as in `c Blue`, unless it stands for an unknown number.
            third = fields[2].decode() if len(fields) > 2 else ""
            is_weight = as_number(third) is not None or third.lower() in ("nan", "na")
            yield line, tail, head, third if is_weight else None
    if kind == b"matrix":
        height = left if left else n
        check_count(cells, height * (n - left), "matrix entries", line)
