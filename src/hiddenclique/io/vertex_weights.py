"""The weights of vertices, from the objects and the files in which callers have them."""

import math
import os
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, from_table
from hiddenclique.io.assembly import EndLabels
from hiddenclique.io.attributes import checked_weights, exact_array
from hiddenclique.io.fields import as_labels
from hiddenclique.io.objects import as_graph, is_instance
from hiddenclique.io.reading import naming, read_table
from hiddenclique.io.recognition import binary_format
from hiddenclique.io.source import Source


def with_weights(source: Any, weights: Any) -> tuple[Graph, Any]:
    """The graph of `source`, and a weight for each of its vertices. None and False are handed back as they are.

    A list of edges cannot name a vertex that has none, so there the weights may name more vertices, which come last.
    Any other input says which vertices there are, and a mapping may then cover more than this graph.
    """
    graph = as_graph(source)
    if weights is None or weights is False:
        return graph, weights
    if _is_mapping(weights) and isinstance(graph.labels, EndLabels):
        known = set(graph.labels)
        isolated = [label for label, weight in weights.items() if label not in known and not _is_blank(weight)]
        if isolated:
            labels = EndLabels([*graph.labels, *dict.fromkeys(isolated)])
            graph = from_table(Edges(labels, *all_edges(adjacency_of(graph))))
    return graph, as_weights(weights, graph.labels, source)


def _is_mapping(weights: Any) -> bool:
    return isinstance(weights, Mapping) or is_instance(weights, "pandas", "Series")


def _is_blank(weight: Any) -> bool:
    return weight is None or (isinstance(weight, float | np.floating) and math.isnan(weight))


def as_weights(weights: Any, labels: Sequence[Hashable], source: Any = None) -> Array:
    """A weight for each label, as int64 or float64, checked.

    `weights` is a sequence in the order of the labels, a mapping from them, or the name of an attribute of the
    vertices of `source`, which is then a graph of NetworkX or igraph.
    """
    if isinstance(weights, str):
        weights = _attribute(source, weights)
    elif _is_mapping(weights):
        by_label = dict(weights.items())
        weights = [by_label.get(label) for label in labels]
    elif not isinstance(weights, list | tuple | range):
        weights = np.ma.filled(weights.astype(object), np.nan) if np.ma.is_masked(weights) else np.asarray(weights)
        if weights.ndim != 1:
            raise InputError("weights must be a number for each vertex, a mapping from labels, or an attribute's name")
    if len(weights) != len(labels):
        raise InputError(
            f"there must be a weight for each of the {len(labels):,} vertices, and there are {len(weights):,}"
        )
    if not (isinstance(weights, np.ndarray) and weights.dtype.kind in "bif"):
        weights = exact_array(list(weights), labels)
    return checked_weights(weights, labels)


def _attribute(source: Any, name: str) -> list[Any]:
    if is_instance(source, "networkx", "Graph"):
        values = [value for _, value in source.nodes(data=name)]
    elif is_instance(source, "igraph", "Graph"):
        values = source.vs[name] if name in source.vs.attributes() else [None] * source.vcount()
    else:
        raise InputError(
            f"weights={name!r} names an attribute, which only the graphs of NetworkX and igraph have. For one in a "
            f"file, give weights=hiddenclique.load(path).weights({name!r})"
        )
    if values and all(value is None for value in values):
        raise InputError(f"the weights are missing: no vertex has the attribute {name!r}")
    return values


def read_weights(path: str | os.PathLike[str], labels: Sequence[Hashable]) -> tuple[dict[Hashable, Any], list[str]]:
    """The weights in a table with a row for each vertex, by label, also for names beyond `labels`; and notes.

    If the vertices are only numbered, one column of weights in their order will do.
    """
    from hiddenclique.io.tables.comments import any_marked
    from hiddenclique.io.tables.numbers import exact_numbers
    from hiddenclique.io.tables.vertex_table import weights_by_name, without_titles

    with naming(path):
        source = Source(path, comments=not any_marked(labels))
        format = binary_format(source, "export a table of the vertices and their weights")
        known = {str(label): label for label in labels}
        table = without_titles(read_table(source, format), known.keys())
        if isinstance(labels, range) and max(map(len, table.top), default=0) == 1:
            weights = as_weights(exact_numbers(source, table, 0), labels)
            return dict(zip(labels, weights.tolist(), strict=True)), source.notes
        by_name = weights_by_name(source, table, known.keys())
    others = [name for name in by_name if name not in known]
    numbered = all(isinstance(label, int) for label in labels)
    known.update(zip(others, as_labels(others) if numbered else others, strict=True))
    return {known[name]: weight for name, weight in by_name.items()}, source.notes
