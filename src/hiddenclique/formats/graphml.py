"""GraphML. A node goes by its id, unless a program made the ids up, as igraph, yEd and Cytoscape do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.formats.edge_lines import edge_lines, has_plain_weights
from hiddenclique.formats.named import Declared
from hiddenclique.formats.origin import shown
from hiddenclique.formats.source import Source
from hiddenclique.formats.xml_events import Element, Handler
from hiddenclique.graph.base import Graph

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: A parser would read a bare carriage return as a line feed.
_RETURN = {"\r": "&#13;"}
#: Facts about the vertices: under each plain word, a whole number or a text for every vertex.
Attributes: TypeAlias = Mapping[str, Sequence[int | str]]


class _GraphML(Handler):
    """Data is copied into its owner's attributes, under its meaning with a space before it."""

    root = "graphml"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.meanings: dict[str, str] = {}
        self.default_weight: str | None = None
        self.directed: list[bool] = []

    def start(self, element: Element) -> None:
        tag, attributes, line = element
        if tag == "hyperedge":
            raise FormatError(f"line {line}: a hyperedge is no edge of a graph")
        if tag == "key":
            self.meanings[attributes.get("id", "")] = attributes.get("attr.name", attributes.get("id", "")).lower()
        elif tag == "graph":
            if not self.directed:
                self.graphs.append(Declared(self.source))
            self.directed.append(attributes.get("edgedefault") == "directed")
        elif tag != "data" and self.open[-1:] and self.open[-1].tag in ("NodeLabel", "Label"):
            # yEd puts elements after a label's text.
            self.open[-1].attributes.setdefault("Text", "".join(self.text))

    def end(self, element: Element, owner: Element) -> None:
        (tag, attributes, line), text = element, "".join(self.text)
        if tag == "data":
            owner.attributes[f" {self.meanings.get(attributes.get('key', ''), attributes.get('key'))}"] = text
        elif tag in ("NodeLabel", "Label", "Label.Text"):
            holder = next((each for each in reversed(self.open) if each.tag in ("node", "edge")), owner)
            if label := attributes.get("Text", text).strip():
                holder.attributes.setdefault("shown", label)
        elif tag == "default" and self.meanings.get(owner.attributes.get("id", "")) == "weight":
            self.default_weight = text if owner.attributes.get("for") != "node" else self.default_weight
        elif tag == "graph":
            self.directed.pop()
        elif tag == "node" and owner.tag == "graph":
            name = next(filter(None, map(attributes.get, ("shown", " name", " shared name", " label"))), None)
            self.graphs[-1].node(attributes.get("id"), name, line, attributes.get(" bipartite"))
        elif tag == "edge" and owner.tag == "graph":
            directed = attributes.get("directed", str(self.directed[-1])).lower() == "true"
            weight = attributes.get(" weight", self.default_weight)
            self.graphs[-1].edge(attributes.get("source"), attributes.get("target"), weight, directed, line)


def read(source: Source) -> Graph:
    """The graph that `--index` chooses, with the nodes of any graphs nested in it."""
    handler = _GraphML(source)
    declared = handler.parse()
    cytoscape = not {"suid", "shared name"}.isdisjoint(handler.meanings.values())
    return declared.graph(use_names=cytoscape or all(re.fullmatch(r"n\d+(::n\d+)*", own) for own in declared.nodes))


def write(graph: Graph, attributes: Attributes | None = None) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    from xml.sax.saxutils import escape, quoteattr

    names = [quoteattr(str(label)) for label in graph.labels]
    if unfit := next(filter(_NOT_XML.search, names), None):
        raise InputError(f"XML cannot hold the control character in the label {shown(unfit)}")
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    weighted = has_plain_weights(graph)
    yield b'<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n' * weighted
    columns = {**({} if graph.sides is None else {"bipartite": graph.sides.tolist()}), **(attributes or {})}
    data = []
    for key, values in columns.items():
        kind = "int" if all(isinstance(value, int) for value in values) else "string"
        yield f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n'.encode()
        cells = {value: f'<data key="{key}">{escape(str(value), _RETURN)}</data>' for value in set(values)}
        data.append([cells[value] for value in values])
    endings = (f">{''.join(own)}</node>\n" for own in zip(*data, strict=True)) if data else ["/>\n"] * graph.n
    yield b'<graph edgedefault="undirected">\n' + "".join(map("<node id={}{}".format, names, endings)).encode()
    openings, closings = (f"<edge source={x}" for x in names), (f" target={x}" + "/>\n" * (not weighted) for x in names)
    weight = '><data key="weight">{}</data></edge>\n'.format if weighted else None
    yield from edge_lines(graph, openings, closings, weight=weight)
    yield b"</graph>\n</graphml>\n"
