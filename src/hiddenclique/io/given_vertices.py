"""A graph on the vertices that the caller names, of which its edges may leave some out."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.errors import InputError
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, from_table, table_of
from hiddenclique.graph.sparse import require_room


def as_vertices(vertices: Any) -> Sequence[Hashable]:
    """The labels that a count or a collection stands for."""
    if not isinstance(vertices, Iterable) or isinstance(vertices, str | bytes):
        count = checks.whole("vertices", vertices)
        require_room(count, 0)
        return range(count)
    labels = vertices.tolist() if hasattr(vertices, "tolist") else list(vertices)
    if not all(isinstance(label, Hashable) for label in labels) or len(set(labels)) < len(labels):
        raise InputError("vertices must be a count, or labels that are hashable and all different")
    return list(labels)


def with_vertices(graph: Graph, labels: Sequence[Hashable]) -> Graph:
    """A graph with the same edges on `labels`, which include its own. A new vertex is on side 0, and weighs 1."""
    place_of = {label: v for v, label in enumerate(labels)}
    for label in graph.labels:
        if label not in place_of:
            given = f"0 to {len(labels) - 1}" if isinstance(labels, range) else "the labels given"
            raise InputError(f"the graph has the vertex {label!r}, which is not among vertices, {given}")
    places = np.array([place_of[label] for label in graph.labels], np.int32)
    edges = table_of(graph)
    if edges is None:
        edges = Edges(graph.labels, *all_edges(adjacency_of(graph)))
    sides = None
    if graph.sides is not None:
        sides = np.zeros(len(labels), graph.sides.dtype)
        sides[places] = graph.sides
    weights = None
    if graph.vertex_weights is not None:
        weights = np.ones(len(labels), graph.vertex_weights.dtype)
        weights[places] = graph.vertex_weights
    return from_table(
        replace(edges, labels=labels, tails=places[edges.tails], heads=places[edges.heads]), sides, weights
    )
