"""GraphML. A node goes by its id, unless a program made the ids up, as igraph, yEd and Cytoscape do.

GraphML's schema allows only letters, digits and `._-:` in an id. We write any other character as its code, as in
`Ann_x0020_Lee`, and give the name whole as the node's `label`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.graph.graph import Graph, is_weighted
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.formats.edge_lines import edge_lines
from hiddenclique.io.formats.xml_handler import Element, XmlHandler
from hiddenclique.io.origin import shown
from hiddenclique.io.source import Source

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: What cannot stand in an id: all but the letters that XML lists, and an underscore that would seem to start a code.
_NOT_IN_ID = re.compile(r"[^\w.:-]|[^-.0-9:A-Z_a-z\xc0-\u1fff\u3001-\ud7ff]|_(?=x[0-9A-F]{4})")
#: A parser would read a bare carriage return as a line feed.
_RETURN = {"\r": "&#13;"}
#: Facts about the vertices: under each title, a whole number or a text for every vertex.
Attributes: TypeAlias = Mapping[str, Sequence[int | str]]


class _GraphML(XmlHandler):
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
                self.graphs.append(Declarations(self.source))
            self.directed.append(attributes.get("edgedefault") == "directed")
        elif tag != "data" and self.open and self.open[-1].tag in ("NodeLabel", "Label"):
            # yEd puts elements after a label's text.
            self.open[-1].attributes.setdefault("Text", "".join(self.text))

    def end(self, element: Element, owner: Element) -> None:
        tag, attributes, line = element
        text = "".join(self.text)
        if tag == "data":
            key = attributes.get("key", "")
            owner.attributes[f" {self.names.get(key, key)}"] = text
        elif tag in ("NodeLabel", "Label", "Label.Text"):
            holder = next((each for each in reversed(self.open) if each.tag in ("node", "edge")), owner)
            label = attributes.get("Text", text).strip()
            if label:
                holder.attributes.setdefault("shown", label)
        elif tag == "default" and owner.tag == "key":
            for kind, defaults in self.defaults.items():
                if owner.attributes.get("for", "all") in (kind, "all"):
                    defaults[self.names[owner.attributes.get("id", "")]] = text
        elif tag == "graph":
            self.directed.pop()
        elif tag == "node" and owner.tag == "graph":
            data = _data(element)
            name = attributes["shown"] if "shown" in attributes else _name_in(data)
            self.graphs[-1].node(attributes.get("id"), name, line, self.defaults[tag] | data)
        elif tag == "edge" and owner.tag == "graph":
            directed = attributes.get("directed", str(self.directed[-1])).strip().lower() in ("true", "1")
            weight = _in_lower_case(self.defaults[tag] | _data(element)).get("weight")
            self.graphs[-1].edge(attributes.get("source"), attributes.get("target"), weight, directed, line)


def _data(element: Element) -> dict[str, str]:
    """The data of a node or an edge, by name."""
    return {name[1:]: text for name, text in element.attributes.items() if name.startswith(" ")}


def _name_in(data: dict[str, str]) -> str | None:
    """The name among a node's data, under one of the keys that igraph, Cytoscape and Gephi use."""
    data = _in_lower_case(data)
    return next((data[key] for key in ("name", "shared name", "label") if data.get(key)), None)


def _in_lower_case(data: dict[str, str]) -> dict[str, str]:
    return {name.lower(): text for name, text in data.items()}


def read(source: Source) -> Graph:
    """The graph that `--index` chooses, with the nodes of any graphs nested in it."""
    handler = _GraphML(source)
    declared = handler.parse()
    cytoscape = not {"suid", "shared name"}.isdisjoint(map(str.lower, handler.names.values()))
    ids_are_made_up = cytoscape or all(re.fullmatch(r"n\d+(::n\d+)*", node_id) for node_id in declared.nodes)
    ids_spell_names = all(_as_id(name) == node_id for node_id, name in declared.nodes.items() if name)
    return declared.graph(use_names=ids_are_made_up or ids_spell_names)


def _as_id(name: str) -> str:
    """A name as an id that the schema allows. Different names have different ids."""
    return _NOT_IN_ID.sub(lambda character: f"_x{ord(character[0]):04X}_", name)


def write(graph: Graph, attributes: Attributes | None = None) -> Iterator[bytes]:
    """The file's bytes, in pieces."""
    from xml.sax.saxutils import quoteattr

    labels = list(map(str, graph.labels))
    for label in labels:
        if _NOT_XML.search(label):
            raise InputError(f"XML cannot hold the control character in the label {shown(label)}")
    ids = list(map(_as_id, labels))
    names = [f'"{node_id}"' for node_id in ids]
    columns: dict[str, Sequence[int | str]] = {}
    if ids != labels:
        columns["label"] = labels
    if graph.sides is not None:
        columns["bipartite"] = graph.sides.tolist()
    if attributes:
        columns.update(attributes)
    weighted = is_weighted(graph)

    yield b'<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    if weighted:
        yield b'<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    for title, values in columns.items():
        kind = "int" if all(isinstance(value, int) for value in values) else "string"
        yield f'<key id="{_as_id(title)}" for="node" attr.name={quoteattr(title)} attr.type="{kind}"/>\n'.encode()
    yield b'<graph edgedefault="undirected">\n' + "".join(_nodes(names, columns)).encode()
    ending = "" if weighted else "/>\n"
    openings = (f"<edge source={name}" for name in names)
    closings = (f" target={name}{ending}" for name in names)
    yield from edge_lines(graph, openings, closings, weight=_weight_ending if weighted else None)
    yield b"</graph>\n</graphml>\n"


def _nodes(names: list[str], columns: Attributes) -> list[str]:
    """The element of each node, given their quoted ids."""
    from xml.sax.saxutils import escape

    if not columns:
        return [f"<node id={name}/>\n" for name in names]
    data = []
    for key, values in zip(map(_as_id, columns), columns.values(), strict=True):
        elements = {value: f'<data key="{key}">{escape(str(value), _RETURN)}</data>' for value in set(values)}
        data.append([elements[value] for value in values])
    return [f"<node id={name}>{''.join(facts)}</node>\n" for name, *facts in zip(names, *data, strict=True)]


def _weight_ending(digits: str) -> str:
    """The end of a weighted edge's element. GraphML's numbers are Java's, which has its own words for these two."""
    number = digits.replace("nan", "NaN").replace("inf", "Infinity")
    return f'><data key="weight">{number}</data></edge>\n'
