"""Formats whose lines list a vertex and its neighbours: Cytoscape's SIF, and NetworkX's adjacency lists."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import as_labels, assemble, declared_weights
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

#: The weight among the attributes that NetworkX writes after an edge.
ATTRIBUTE_WEIGHT = re.compile(rb"'weight': *(?:np\.\w+\()?'?([^,})']+)")


def _filled(source: Source) -> Iterator[tuple[int, bytes]]:
    return ((line, text) for line, text in source.lines() if text and not text.startswith(b"#"))


def _graph(source: Source, rows: Iterable[list[bytes]], weights: Array | None = None, directed: bool = True) -> Graph:
    """The graph of rows that are each a vertex and its neighbours, with the vertices in the order of their names."""
    numbers: dict[bytes, int] = {}
    tails, heads = list[int](), list[int]()
    for row in rows:
        tail, *others = (numbers.setdefault(name, len(numbers)) for name in row)
        tails += [tail] * len(others)
        heads += others
    if not numbers:
        raise FormatError("no graph in it: the file is empty, or holds only comments")
    names = np.array(as_labels([name.decode() for name in numbers]), object)
    order = np.argsort(names)
    places = np.argsort(order)
    edges = Edges.of(names[order].tolist(), places[tails], places[heads], weights)
    return assemble(source, edges, directed=directed, declared=True)


def read_sif(source: Source) -> Graph:
    """Each line is a vertex, a type of interaction, and its partners. If any tab is there, only tabs delimit."""
    delimiter = b"\t" if b"\t" in source.text else None

    def rows() -> Iterator[list[bytes]]:
        for line, text in _filled(source):
            fields = [name for field in text.split(delimiter) if (name := field.strip())]
            if len(fields) == 2:
                raise FormatError(
                    f"missing endpoint: line {line} has a vertex and a type of interaction, but no partner"
                )
            yield [fields[0], *fields[2:]]

    return _graph(source, rows())


def read_adjacency(source: Source) -> Graph:
    """Each line is a vertex and its neighbours. The vertex may end in a colon."""
    lines = [text.partition(b" # ")[0] for _, text in _filled(source)]
    # Where there are tabs, commas or semicolons, names may hold spaces.
    mark = next((mark for mark in (b"\t", b",", b";") if any(mark in text for text in lines)), None)
    if all(re.match(rb"[^:]+:(\s|$)", text) for text in lines):
        lines = [text.replace(b":", mark or b" ", 1) for text in lines]
    rows = ([name for field in text.split(mark) if (name := field.strip())] for text in lines)
    return _graph(source, filter(None, rows))


def read_multiline(source: Source) -> Graph:
    """A line has a vertex and its number of neighbours, and then each of those has a line, with the attributes."""
    rows: list[list[bytes]] = []
    # Each edge's weight as it is written, and its line.
    weights: list[str] = []
    places: list[int] = []
    lines = _filled(source)
    for line, text in lines:
        if not (found := re.fullmatch(rb"(.+?)\s+(\d{1,9})", text)):
            raise FormatError(f"line {line}: expected a vertex and its number of neighbours, not {shown(text)}")
        rows.append([found[1]])
        for _, (own, neighbour) in zip(range(int(found[2])), lines, strict=False):
            name, _brace, attributes = neighbour.partition(b"{")
            rows[-1].append(name.strip())
            weights.append(b"".join(ATTRIBUTE_WEIGHT.findall(attributes)[:1]).decode())
            places.append(own)
        if len(rows[-1]) <= int(found[2]):
            raise FormatError(
                f"truncated: line {line} declares {int(found[2])} neighbours, and {len(rows[-1]) - 1} follow"
            )
    return _graph(source, rows, declared_weights(source, weights, lambda i: f"line {places[i]}"))
