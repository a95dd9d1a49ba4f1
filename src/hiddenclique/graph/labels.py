"""Between labels and the numbers of their vertices. Every argument that names vertices is read here."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph


def labels_of(graph: Graph, vertices: Any) -> list[Hashable]:
    """The labels of some vertices."""
    labels = graph.labels
    return [labels[v] for v in np.asarray(vertices).tolist()]


def vertices_of(graph: Graph, given: Any) -> Vertices:
    """The distinct vertices, in ascending order, that are named by one label, a collection of labels, or a result.

    >>> import hiddenclique as hc
    >>> import networkx as nx
    >>> graph = hc.as_graph(nx.empty_graph(["a", "b", "ab", (0, 0)]))
    >>> [vertices_of(graph, given).tolist() for given in ("ab", ["a", "b"], ("a", "b"), (0, 0))]
    [[2], [0, 1], [0, 1], [3]]
    """
    labels = graph.labels
    numbers = {label: v for v, label in enumerate(labels)}
    vertices = []
    for label in _listed(given, numbers):
        if not _is_label(label, numbers):
            raise InputError(f"the graph has no vertex {label!r}")
        # Python takes True for 1, so a mask would silently name the vertices 0 and 1.
        if isinstance(label, bool | np.bool_) and not isinstance(labels[numbers[label]], bool | np.bool_):
            raise InputError("vertices are named by their labels, and not by true and false for each vertex")
        vertices.append(numbers[label])
    return np.unique(np.array(vertices, np.int64))


def _listed(given: Any, numbers: Mapping[Hashable, int]) -> Iterable[Any]:
    """The labels that were given. Text is always one label, and so is a tuple or other collection that is a label."""
    if isinstance(given, np.ndarray):
        return list(np.atleast_1d(given).tolist())
    if isinstance(given, str | bytes):
        return [given]
    if not _is_label(given, numbers):
        members = getattr(given, "vertices", given)
        return members if isinstance(members, Iterable) else [given]
    if not isinstance(given, Iterable):
        return [given]
    parts = list(given)
    if not parts:
        # The empty tuple is the default of several arguments, so it names no vertex even where it is a label.
        return []
    if all(_is_label(part, numbers) for part in parts):
        raise InputError(
            f"{given!r} is a vertex, and so is each of its items: write [{given!r}] for the one, or {parts!r} for them"
        )
    return [given]


def _is_label(thing: Any, numbers: Mapping[Hashable, int]) -> bool:
    try:
        return thing in numbers
    except TypeError:  # It cannot be hashed, as a list cannot.
        return False
