"""GEXF, which Gephi writes. A node goes by its label. A graph that changes over time has every edge it ever had."""

from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.formats.xml_handler import Element, XmlHandler
from hiddenclique.io.source import Source


class _Gexf(XmlHandler):
    """A node's attributes are collected under their titles. Of an edge's, only the weight matters."""

    root = "gexf"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        #: The title of each attribute by its class and id, and the nodes' defaults by title.
        self.titles: dict[tuple[str | None, str | None], str] = {}
        self.defaults: dict[str, str] = {}
        #: The attributes of each node that is open. Nodes may be nested.
        self.values: list[dict[str, str]] = []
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
            self._take_value(self.open[-2], attributes.get("for", attributes.get("id")), attributes.get("value", ""))

    def _take_value(self, owner: Element, key: str | None, value: str) -> None:
        title = self.titles.get((owner.tag, key))
        if title is None:
            return
        if owner.tag == "edge" and title.lower() == "weight":
            owner.attributes.setdefault("weight", value)
        elif owner.tag == "node" and self.values[-1].setdefault(title, value) != value:
            # A value that changes over time is no single number.
            self.values[-1][title] += f" then {value}"

    def end(self, element: Element, owner: Element) -> None:
        tag, attributes, line = element
        if tag == "default" and owner.tag == "attribute" and self.open[-2].attributes.get("class") == "node":
            self.defaults[self.titles["node", owner.attributes.get("id", "")]] = "".join(self.text)
        elif tag == "node" and self.graphs:
            self.graphs[-1].node(attributes.get("id"), attributes.get("label"), line, self.defaults | self.values.pop())
        elif tag == "edge" and self.graphs:
            directed = attributes.get("type", self.default_type) == "directed"
            self.graphs[-1].edge(
                attributes.get("source"), attributes.get("target"), attributes.get("weight"), directed, line
            )


def read(source: Source) -> Graph:
    """The file's graph."""
    return _Gexf(source).parse().graph()
