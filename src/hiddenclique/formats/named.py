"""Graphs whose files declare their nodes by id, as GML, GraphML, GEXF and JSON do."""

from array import array
from collections.abc import Hashable, Sequence

import numpy as np

from hiddenclique.core.errors import FormatError
from hiddenclique.formats.arcs import as_labels, as_number, assemble, set_sides, weight_of
from hiddenclique.formats.origin import shown
from hiddenclique.formats.source import Source
from hiddenclique.graph.base import Graph


def names_or_ids(source: Source, names: Sequence[str | None], ids: list[str]) -> Sequence[Hashable]:
    """The nodes' names where they tell the nodes apart, and else their ids. An unnamed node goes by its id."""
    chosen = [name or own for name, own in zip(names, ids, strict=True)]
    if len(set(chosen)) < len(chosen):
        source.notes.append("the nodes' names repeat, so they go by their ids")
        chosen = ids
    return as_labels(chosen)


class Declared:
    """Collects one graph's nodes and edges, which may come in any order.

    Each comes with the number of its line, or of whatever `unit` the format counts in.
    """

    def __init__(self, source: Source, unit: str = "line") -> None:
        self.source, self.unit = source, unit
        #: Each node's name, or None, by its id.
        self.nodes: dict[str, str | None] = {}
        self._sides: list[float | None] = []
        #: Each id's number in the order of first mention by an edge.
        self._numbers: dict[str, int] = {}
        self._lines, self._ends, self._directed = array("q"), array("i"), array("b")
        self._weights: list[str | None] = []

    def node(self, own: str | None, name: str | None, line: int, side: str | None = None) -> None:
        """Declare a node. Its `side` is the attribute that NetworkX calls `bipartite`."""
        if own is None or own in self.nodes:
            fault = "has no id" if own is None else f"repeats the id {shown(own)}"
            raise FormatError(f"{self.unit} {line}: a node {fault}")
        self.nodes[own] = name
        self._sides.append(as_number(side) if side else None)

    def edge(self, tail: str | None, head: str | None, weight: str | None, directed: bool, line: int) -> None:
        """Declare an edge."""
        if tail is None or head is None:
            raise FormatError(f"missing endpoint: the edge at {self.unit} {line} lacks its source or its target")
        self._ends.extend(self._numbers.setdefault(end, len(self._numbers)) for end in (tail, head))
        self._lines.append(line)
        self._weights.append(weight)
        self._directed.append(directed)

    def graph(self, use_names: bool = True) -> Graph:
        """The graph, with its vertices in the order of their declarations."""
        places = {own: v for v, own in enumerate(self.nodes)}
        for end, number in self._numbers.items():
            if end not in places:
                line = self._lines[self._ends.index(number) // 2]
                raise FormatError(f"out of range: {self.unit} {line} names the undeclared node {shown(end)}")
        ends = np.array([places[end] for end in self._numbers], np.int32)[np.array(self._ends, np.int32)]
        names = list(self.nodes.values()) if use_names else [None] * len(places)
        labels, weights = names_or_ids(self.source, names, list(places)), None
        # Words such as "friend" describe the edges, and do not weigh them.
        if any(weight and as_number(weight) is not None for weight in self._weights):
            weights = np.array([weight_of(x or "", line) for x, line in zip(self._weights, self._lines, strict=True)])
        directed = np.array(self._directed, np.bool_)
        graph = assemble(
            self.source, labels, ends[0::2], ends[1::2], weights, directed, lambda i: f"{self.unit} {self._lines[i]}"
        )
        return set_sides(self.source, graph, np.array(self._sides) if set(self._sides) == {0, 1} else None)
