"""JSON with lists of nodes and of edges: the node-link form of NetworkX and D3, and that of Cytoscape.

NetworkX's readers invent the nodes that an edge misnames, and know neither D3's numbering nor Cytoscape's names.
"""

import json
from typing import Any

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats.declarations import Declared
from hiddenclique.io.source import Source

_FOREIGN = "JSON, but not a form that we read, which are node-link (with nodes, and links or edges) and Cytoscape's"


def _field(item: dict[str, Any], *keys: str) -> str | None:
    """The first of some fields that an item has, as text. D3 may put a whole node in place of its id."""
    value = next((item[key] for key in keys if item.get(key) is not None), None)
    return _field(value, "id", "name") if isinstance(value, dict) else None if value is None else str(value)


def read(source: Source) -> Graph:
    """A node goes by its id. If the ids are missing or are Cytoscape's, it goes by its name."""
    try:
        content = json.loads(source.decoded, parse_float=str, parse_int=str)
    except (ValueError, RecursionError) as error:
        raise FormatError(_FOREIGN if "Extra data" in str(error) else f"truncated or damaged JSON: {error}") from None
    try:
        cytoscape, parts = "elements" in content, content.get("elements", content)
        if isinstance(parts, list):
            parts = {
                kind: [x for x in parts if ("source" in x["data"]) == (kind == "edges")] for kind in ("nodes", "edges")
            }
        lists = parts["nodes"], parts["links"] if "links" in parts else parts["edges"]
        nodes, edges = ([dict((item["data"] if cytoscape else item).items()) for item in own] for own in lists)
    except (AttributeError, KeyError, TypeError):
        raise FormatError(_FOREIGN) from None

    ids = [_field(node, "id", "key", "name", "label") for node in nodes]
    ends = {_field(edge, *keys) for edge in edges for keys in (("source", "from"), ("target", "to"))}
    # D3 may name an edge's ends by their places in the list of nodes.
    by_place = None in ids or (not ends & set(ids) and ends <= set(map(str, range(len(nodes)))) and bool(ends))
    declared = Declared(source, "item")
    for i, (own, node) in enumerate(zip(ids, nodes, strict=True)):
        name = own if by_place else _field(node, "name", "shared_name", "label") if cytoscape else None
        # Graphology keeps a node's attributes in an object of their own.
        fields = node | node["attributes"] if isinstance(node.get("attributes"), dict) else node
        attributes = {key: str(value) for key, value in fields.items() if isinstance(value, str | bool | float)}
        declared.node(str(i) if by_place else own, name, i + 1, attributes)
    directed = content.get("directed", cytoscape) is True
    for i, edge in enumerate(edges, 1):
        declared.edge(
            _field(edge, "source", "from"), _field(edge, "target", "to"), _field(edge, "weight", "value"), directed, i
        )
    return declared.graph()
