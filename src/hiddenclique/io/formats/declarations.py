"""Graphs whose files declare their nodes by id, as GML, GraphML, GEXF and JSON do."""

from array import array
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import assemble
from hiddenclique.io.attributes import spellings
from hiddenclique.io.edge_weights import declared_weights
from hiddenclique.io.fields import as_labels, as_number
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source


def names_or_ids(source: Source, names: Sequence[str | None], ids: list[str]) -> Sequence[Hashable]:
    """The nodes' names where they tell the nodes apart, and else their ids. An unnamed node goes by its id."""
    chosen = [name or node_id for name, node_id in zip(names, ids, strict=True)]
    if len(set(chosen)) < len(chosen):
        source.notes.append("the nodes' names repeat, so they go by their ids")
        chosen = ids
    return as_labels(chosen)


class Declarations:
    """Collects one graph's nodes and edges, which may come in any order.

    Each comes with the number of its line, or of whatever `unit` the format counts in.
    """

    def __init__(self, source: Source, unit: str = "line") -> None:
        self.source = source
        self.unit = unit
        #: Each node's name, or None, by its id.
        self.nodes: dict[str, str | None] = {}
        self._attributes: dict[str, dict[int, str]] = {}
        #: Each id's number in the order of first mention by an edge.
        self._numbers: dict[str, int] = {}
        #: For each edge, the numbers of its tail and head, its line, whether it is an arc, and its weight.
        self._ends = array("i")
        self._lines = array("q")
        self._directed = array("b")
        self._weights: list[str | None] = []

    def node(self, node_id: str | None, name: str | None, line: int, attributes: Mapping[str, str]) -> None:
        """Declare a node, with the text of its attributes."""
        if node_id is None or node_id in self.nodes:
            fault = "has no id" if node_id is None else f"repeats the id {shown(node_id)}"
            raise FormatError(f"{self.unit} {line}: a node {fault}")
        for key, text in attributes.items():
            if text.strip():
                self._attributes.setdefault(key, {})[len(self.nodes)] = text
        self.nodes[node_id] = name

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
        places = {node_id: v for v, node_id in enumerate(self.nodes)}
        for end, number in self._numbers.items():
            if end not in places:
                line = self._lines[self._ends.index(number) // 2]
                raise FormatError(f"out of range: {self.unit} {line} names the undeclared node {shown(end)}")
        ends = np.array([places[end] for end in self._numbers], np.int32)[np.array(self._ends, np.int32)]
        names = list(self.nodes.values()) if use_names else [None] * len(places)
        labels = names_or_ids(self.source, names, list(places))
        weights = declared_weights(self.source, self._weights, lambda i: f"{self.unit} {self._lines[i]}")
        directed = np.array(self._directed, np.bool_)
        self.source.attributes = self._attributes
        edges = Edges.of(labels, ends[0::2], ends[1::2], weights)
        return assemble(self.source, edges, directed=directed, declared=True, sides=self._sides())

    def _sides(self) -> Array | None:
        """Each node's side, if all have the attribute that NetworkX calls `bipartite`, or igraph `type`."""
        for name in spellings(self._attributes, "bipartite") + spellings(self._attributes, "type"):
            sides = list(map(as_number, self._attributes[name].values()))
            if len(sides) == len(self.nodes) and set(sides) == {0, 1}:
                return np.array(sides)
        return None
