"""GEXF, which Gephi writes. A node goes by its label. A graph that changes over time has every edge it ever had."""

from hiddenclique.formats.named import Declared
from hiddenclique.formats.source import Source
from hiddenclique.formats.xml_events import Element, Handler
from hiddenclique.graph.base import Graph


class _Gexf(Handler):
    """The values of declared attributes are copied into their owner's own."""

    root = "gexf"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.meanings: dict[tuple[str | None, str | None], str] = {}
        self.default_type = "undirected"

    def start(self, element: Element) -> None:
        tag, attributes, _ = element
        if tag == "graph":
            self.graphs.append(Declared(self.source))
            self.default_type = attributes.get("defaultedgetype", "undirected")
        elif tag == "attribute":
            self.meanings[self.open[-1].attributes.get("class"), attributes.get("id")] = attributes.get(
                "title", ""
            ).lower()
        elif tag == "attvalue" and len(self.open) > 1:
            meaning = self.meanings.get((self.open[-2].tag, attributes.get("for", attributes.get("id"))))
            if meaning in ("weight", "bipartite"):
                self.open[-2].attributes.setdefault(meaning, attributes.get("value", ""))

    def end(self, element: Element, owner: Element) -> None:
        tag, attributes, line = element
        if tag == "node" and self.graphs:
            self.graphs[-1].node(attributes.get("id"), attributes.get("label"), line, attributes.get("bipartite"))
        elif tag == "edge" and self.graphs:
            directed = attributes.get("type", self.default_type) == "directed"
            self.graphs[-1].edge(
                attributes.get("source"), attributes.get("target"), attributes.get("weight"), directed, line
            )


def read(source: Source) -> Graph:
    """The file's graph."""
    return _Gexf(source).parse().graph()
