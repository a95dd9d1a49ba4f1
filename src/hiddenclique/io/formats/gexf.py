"""GEXF, which Gephi writes. A node goes by its label.

A graph that changes over time has every edge it ever had. Each value that a weight takes is a row of its own.
"""

from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.formats.xml_handler import Element, XmlHandler
from hiddenclique.io.source import Source

#: The attributes that say when a value holds.
_WHEN = {"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}


class _Gexf(XmlHandler):
    """A node's attributes are collected under their titles. Of an edge's, only the weight matters."""

    root = "gexf"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        #: The title of each attribute by its class and id, the nodes' defaults by title, and the edges' default.
        self.titles: dict[tuple[str | None, str | None], str] = {}
        self.defaults: dict[str, str] = {}
        self.default_weight: str | None = None
        #: The attributes of each node that is open. Nodes may be nested.
        self.values: list[dict[str, str]] = []
        #: The values that the weight of the open edge takes over time.
        self.weights: list[str | None] = []
        self.default_type = "undirected"

    def start(self, element: Element) -> None:
        tag, attributes, _ = element
        if tag == "graph":
            self.graphs.append(Declarations(self.source))
            self.default_type = attributes.get("defaultedgetype", "undirected")
        elif tag == "node":
            self.values.append({})
        elif tag == "attribute":
            key = attributes.get("id", "")
            self.titles[self.open[-1].attributes.get("class"), key] = attributes.get("title", key)
        elif tag == "attvalue" and len(self.open) > 1:
            self._take_value(self.open[-2], attributes)

    def _take_value(self, owner: Element, attributes: dict[str, str]) -> None:
        key = attributes.get("for", attributes.get("id"))
        value = attributes.get("value", "")
        title = self.titles.get((owner.tag, key))
        # The weight is built into the format, so it need not be declared.
        if owner.tag == "edge" and str(title or key).lower() == "weight":
            if _WHEN.isdisjoint(attributes):
                owner.attributes.setdefault("weight", value)
            else:
                self.weights.append(value)
        elif owner.tag == "node" and title and self.values[-1].setdefault(title, value) != value:
            # A value that changes over time is no single number.
            self.values[-1][title] += f" then {value}"

    def end(self, element: Element, owner: Element) -> None:
        tag, attributes, line = element
        if tag == "default" and owner.tag == "attribute":
            self._take_default(self.open[-2].attributes.get("class"), owner.attributes.get("id", ""))
        elif tag == "node" and self.graphs:
            self.graphs[-1].node(attributes.get("id"), attributes.get("label"), line, self.defaults | self.values.pop())
        elif tag == "edge" and self.graphs:
            directed = attributes.get("type", self.default_type) == "directed"
            for weight in self.weights or [attributes.get("weight", self.default_weight)]:
                self.graphs[-1].edge(attributes.get("source"), attributes.get("target"), weight, directed, line)
            self.weights.clear()

    def _take_default(self, kind: str | None, key: str) -> None:
        title = self.titles[kind, key]
        if kind == "node":
            self.defaults[title] = "".join(self.text)
        elif kind == "edge" and title.lower() == "weight":
            self.default_weight = "".join(self.text)


def read(source: Source) -> Graph:
    """The file's graph."""
    return _Gexf(source).parse().graph()
