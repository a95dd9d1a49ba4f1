"""JSON with lists of nodes and of edges: the node-link form of NetworkX and D3, and that of Cytoscape.

NetworkX's readers invent the nodes that an edge misnames, and know neither D3's numbering nor Cytoscape's names.
"""

import json
from typing import Any

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.formats.declarations import Declarations
from hiddenclique.io.source import Source

_FOREIGN = "JSON, but not a form that we read, which are node-link (with nodes, and links or edges) and Cytoscape's"


def _field(item: dict[str, Any], *keys: str) -> str | None:
    """The first of some fields that an item has, as text. D3 may put a whole node in place of its id."""
    value = next((item[key] for key in keys if item.get(key) is not None), None)
    if isinstance(value, dict):
        return _field(value, "id", "name")
    return None if value is None else str(value)


def read(source: Source) -> Graph:
    """A node goes by its id. If the ids are missing or are Cytoscape's, it goes by its name."""
    try:
        content = json.loads(source.decoded, parse_float=str, parse_int=str)
    except (ValueError, RecursionError) as error:
        raise FormatError(_FOREIGN if "Extra data" in str(error) else f"truncated or damaged JSON: {error}") from None
    try:
        cytoscape = "elements" in content
        nodes, edges = _nodes_and_edges(content.get("elements", content), cytoscape)
    except (AttributeError, KeyError, TypeError):
        raise FormatError(_FOREIGN) from None

    ids = [_field(node, "id", "key", "name", "label") for node in nodes]
    by_place = None in ids or _ends_are_places(edges, ids)
    declared = Declarations(source, "item")
    for i, (node_id, node) in enumerate(zip(ids, nodes, strict=True)):
        name = None
        if by_place:
            name = node_id
        elif cytoscape:
            name = _field(node, "name", "shared_name", "label")
        declared.node(str(i) if by_place else node_id, name, i + 1, _attributes(node))
    directed = content.get("directed", cytoscape) is True
    for i, edge in enumerate(edges, 1):
        tail, head = _ends(edge)
        declared.edge(tail, head, _field(edge, "weight", "value"), directed, i)
    return declared.graph()


def _nodes_and_edges(parts: Any, cytoscape: bool) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The fields of each node and of each edge. JSON of any other form fails with one of Python's own errors."""
    if isinstance(parts, list):
        nodes = [item for item in parts if "source" not in item["data"]]
        edges = [item for item in parts if "source" in item["data"]]
    else:
        nodes = parts["nodes"]
        edges = parts["links"] if "links" in parts else parts["edges"]

    def fields(item: Any) -> dict[str, Any]:
        return {**item["data"]} if cytoscape else {**item}

    return list(map(fields, nodes)), list(map(fields, edges))


def _ends(edge: dict[str, Any]) -> tuple[str | None, str | None]:
    return _field(edge, "source", "from"), _field(edge, "target", "to")


def _ends_are_places(edges: list[dict[str, Any]], ids: list[str | None]) -> bool:
    """Whether the edges name their ends by their places in the list of nodes, as D3 may."""
    ends = {end for edge in edges for end in _ends(edge)}
    return bool(ends) and ends.isdisjoint(ids) and ends <= set(map(str, range(len(ids))))


def _attributes(node: dict[str, Any]) -> dict[str, str]:
    # Graphology keeps a node's attributes in an object of their own.
    if isinstance(node.get("attributes"), dict):
        node = node | node["attributes"]
    return {key: str(value) for key, value in node.items() if isinstance(value, str | bool | float)}
