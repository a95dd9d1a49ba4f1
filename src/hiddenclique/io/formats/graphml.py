"""GraphML. A node goes by its id, unless a program made the ids up, as igraph, yEd and Cytoscape do."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.graph.graph import Graph, is_weighted
from hiddenclique.io.formats.declarations import Declared
from hiddenclique.io.formats.edge_lines import edge_lines
from hiddenclique.io.formats.xml_handler import Element, Handler
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: A parser would read a bare carriage return as a line feed.
_RETURN = {"\r": "&#13;"}
#: Facts about the vertices: under each plain word, a whole number or a text for every vertex.
Attributes: TypeAlias = Mapping[str, Sequence[int | str]]


class _GraphML(Handler):
    """Data is copied into its owner's attributes, under its key's name with a space before it."""

    root = "graphml"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        #: Each key's name by its id, and the default values of nodes and of edges by name.
        self.names: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.directed: list[bool] = []

    def start(self, element: Element) -> None:
        tag, attributes, line = element
        if tag == "hyperedge":
            raise FormatError(f"line {line}: a hyperedge is no edge of a graph")
        if tag == "key":
            self.names[attributes.get("id", "")] = attributes.get("attr.name", attributes.get("id", ""))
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
            key = attributes.get("key", "")
            owner.attributes[f" {self.names.get(key, key)}"] = text
        elif tag in ("NodeLabel", "Label", "Label.Text"):
            holder = next((each for each in reversed(self.open) if each.tag in ("node", "edge")), owner)
            if label := attributes.get("Text", text).strip():
                holder.attributes.setdefault("shown", label)
        elif tag == "default" and owner.tag == "key":
            for kind, defaults in self.defaults.items():
                if owner.attributes.get("for", "all") in (kind, "all"):
                    defaults[self.names[owner.attributes.get("id", "")]] = text
        elif tag == "graph":
            self.directed.pop()
        elif tag == "node" and owner.tag == "graph":
            data = _data(element)
            names = attributes.get("shown"), *map(_in_lower_case(data).get, ("name", "shared name", "label"))
            self.graphs[-1].node(attributes.get("id"), next(filter(None, names), None), line, self.defaults[tag] | data)
        elif tag == "edge" and owner.tag == "graph":
            directed = attributes.get("directed", str(self.directed[-1])).lower() == "true"
            weight = _in_lower_case(self.defaults[tag] | _data(element)).get("weight")
            self.graphs[-1].edge(attributes.get("source"), attributes.get("target"), weight, directed, line)


def _data(element: Element) -> dict[str, str]:
    """The data of a node or an edge, by name."""
    return {name[1:]: text for name, text in element.attributes.items() if name.startswith(" ")}


def _in_lower_case(data: dict[str, str]) -> dict[str, str]:
    return {name.lower(): text for name, text in data.items()}


def read(source: Source) -> Graph:
    """The graph that `--index` chooses, with the nodes of any graphs nested in it."""
    handler = _GraphML(source)
    declared = handler.parse()
    cytoscape = not {"suid", "shared name"}.isdisjoint(map(str.lower, handler.names.values()))
    return declared.graph(use_names=cytoscape or all(re.fullmatch(r"n\d+(::n\d+)*", own) for own in declared.nodes))


def write(graph: Graph, attributes: Attributes | None = None) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    from xml.sax.saxutils import escape, quoteattr

    names = [quoteattr(str(label)) for label in graph.labels]
    if unfit := next(filter(_NOT_XML.search, names), None):
        raise InputError(f"XML cannot hold the control character in the label {shown(unfit)}")
    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    weighted = is_weighted(graph)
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
    yield from edge_lines(graph, openings, closings, weight=_weight_ending if weighted else None)
    yield b"</graph>\n</graphml>\n"


def _weight_ending(digits: str) -> str:
    """The end of a weighted edge's element. GraphML's numbers are Java's, which has its own words for these two."""
    number = digits.replace("nan", "NaN").replace("inf", "Infinity")
    return f'><data key="weight">{number}</data></edge>\n'
