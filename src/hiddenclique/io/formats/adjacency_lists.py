"""Formats whose lines list a vertex and its neighbours: Cytoscape's SIF, and NetworkX's adjacency lists."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import assemble
from hiddenclique.io.edge_weights import declared_weights
from hiddenclique.io.fields import as_labels
from hiddenclique.io.origin import no_graph, shown
from hiddenclique.io.source import Source

#: The weight among the attributes that NetworkX writes after an edge.
ATTRIBUTE_WEIGHT = re.compile(rb"'weight': *(?:np\.\w+\()?'?([^,})']+)")


def _fields(text: bytes, delimiter: bytes | None) -> list[bytes]:
    """The fields of a line that are not blank. With no delimiter, white space parts them."""
    stripped = map(bytes.strip, text.split(delimiter))
    return [field for field in stripped if field]


def _graph(source: Source, rows: Iterable[list[bytes]], weights: Array | None = None) -> Graph:
    """The graph of rows that are each a vertex and its neighbours, with the vertices in the order of their names."""
    numbers: dict[bytes, int] = {}
    tails, heads = list[int](), list[int]()
    for row in rows:
        tail, *others = [numbers.setdefault(name, len(numbers)) for name in row]
        tails += [tail] * len(others)
        heads += others
    if not numbers:
        raise no_graph()
    names = np.array(as_labels([name.decode() for name in numbers]), object)
    order = np.argsort(names)
    places = np.argsort(order)
    edges = Edges.of(names[order].tolist(), places[tails], places[heads], weights)
    return assemble(source, edges, directed=True, declared=True)


def read_sif(source: Source) -> Graph:
    """Each line is a vertex, a type of interaction, and its partners. If any tab is there, only tabs delimit."""
    delimiter = b"\t" if b"\t" in source.text else None

    def rows() -> Iterator[list[bytes]]:
        for line, text in source.filled_lines(b"#"):
            fields = _fields(text, delimiter)
            if len(fields) == 2:
                raise FormatError(
                    f"missing endpoint: line {line} has a vertex and a type of interaction, but no partner"
                )
            yield [fields[0], *fields[2:]]

    return _graph(source, rows())


def read_adjacency(source: Source) -> Graph:
    """Each line is a vertex and its neighbours. The vertex may end in a colon."""
    lines = [text.partition(b" # ")[0] for _, text in source.filled_lines(b"#")]
    # Where there are tabs, commas or semicolons, names may hold spaces.
    mark = next((mark for mark in (b"\t", b",", b";") if any(mark in text for text in lines)), None)
    if all(re.match(rb"[^:]+:(\s|$)", text) for text in lines):
        lines = [text.replace(b":", mark or b" ", 1) for text in lines]
    rows = (_fields(text, mark) for text in lines)
    return _graph(source, filter(None, rows))


def read_multiline(source: Source) -> Graph:
    """A line has a vertex and its number of neighbours, and then each of those has a line, with the attributes."""
    rows: list[list[bytes]] = []
    # Each edge's weight as it is written, and its line.
    weights: list[str] = []
    places: list[int] = []
    lines = source.filled_lines(b"#")
    for line, text in lines:
        found = re.fullmatch(rb"(.+?)\s+(\d{1,9})", text)
        if not found:
            raise FormatError(f"line {line}: expected a vertex and its number of neighbours, not {shown(text)}")
        degree = int(found[2])
        neighbours = []
        for edge_line, edge in islice(lines, degree):
            name, _, attributes = edge.partition(b"{")
            neighbours.append(name.strip())
            weight = ATTRIBUTE_WEIGHT.search(attributes)
            weights.append(weight[1].decode() if weight else "")
            places.append(edge_line)
        if len(neighbours) < degree:
            raise FormatError(f"truncated: line {line} declares {degree} neighbours, and {len(neighbours)} follow")
        rows.append([found[1], *neighbours])
    return _graph(source, rows, declared_weights(source, weights, lambda i: f"line {places[i]}"))
