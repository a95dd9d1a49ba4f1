"""A dict as a graph. It holds each vertex's neighbours, or else the columns of a table."""

from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from itertools import combinations
from typing import Any

import numpy as np

from hiddenclique.core.errors import InputError
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph
from hiddenclique.io.assembly import assemble
from hiddenclique.io.edge_weights import declared_weights
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.titles import Titling, titling

#: A pair of titles is looked for among so many keys.
_MOST_PAIRED = 50


def from_dict(origin: Origin, source: Mapping[Any, Any]) -> Graph:
    """The graph of `{u: [v, ...]}`, of `{u: {v: weight or attributes}}`, or of `{title: column}`."""
    for key, value in source.items():
        if not isinstance(value, Collection) or isinstance(value, str | bytes):
            raise InputError(f"a dict must hold each vertex's neighbours, and {key!r} has a {type(value).__name__}")
    if not _is_table(origin, source):
        return _from_neighbours(origin, source)
    from hiddenclique.io.tables import frames, graphs

    # pandas gives each column as a dict from the rows' numbers.
    columns = [list(value.values()) if isinstance(value, Mapping) else value for value in source.values()]
    graph, _ = graphs.table_graph(origin, frames.from_columns(columns, list(map(str, source))))
    return graph


def _is_table(origin: Origin, source: Mapping[Any, Any]) -> bool:
    values = source.values()
    shapes = {tuple(value) if isinstance(value, Mapping) else len(value) for value in values}
    has_shape = len(shapes) == 1 and not any(isinstance(value, Set) for value in values)
    if origin.columns and not has_shape:
        raise InputError("columns is for tables, and the values of this dict are no lists of one length")
    if origin.columns:
        return True
    if not has_shape or len(source) < 2 or not all(isinstance(key, str) for key in source):
        return False
    items = [item for value in values for item in value]
    if not items or any(isinstance(item, str) and item in source for item in items):
        return False
    if any(titling(*two) > Titling.TWINS for two in combinations(list(source)[:_MOST_PAIRED], 2)):
        return True
    if origin.two_sided:
        return False
    raise InputError(
        "the dict may hold the columns of a table, or the neighbours of vertices that are nobody's neighbours. "
        f"For columns, name the ends, as in {origin.option('columns', '1,2')}. "
        f"For neighbours, give {origin.option('two_sided', True)}"
    )


def _from_neighbours(origin: Origin, source: Mapping[Any, Any]) -> Graph:
    places = {label: v for v, label in enumerate(source)}
    arcs = {}
    for tail, neighbours in enumerate(source.values()):
        for head in neighbours.tolist() if hasattr(neighbours, "tolist") else neighbours:
            if not isinstance(head, Hashable):
                raise InputError(f"a dict must hold each vertex's neighbours, and {shown(head)} can be no vertex")
            value = neighbours[head] if isinstance(neighbours, Mapping) else None
            weight = value.get("weight") if isinstance(value, Mapping) else value
            arcs[tail, places.setdefault(head, len(places))] = weight
    # Like a symmetric matrix, a dict that lists every edge from both ends states each once.
    directed = any((head, tail) not in arcs or arcs[head, tail] != weight for (tail, head), weight in arcs.items())
    if not directed:
        arcs = {(tail, head): weight for (tail, head), weight in arcs.items() if tail <= head}
    labels: Sequence[Hashable] = list(places)
    tails, heads = np.array(list(arcs), np.int32).reshape(-1, 2).T

    def place(i: int) -> str:
        return f"the edge from {labels[tails[i]]!r} to {labels[heads[i]]!r}"

    edges = Edges.of(labels, tails.copy(), heads.copy(), declared_weights(origin, list(arcs.values()), place))
    sides = np.arange(len(labels)) >= len(source) if origin.two_sided else None
    return assemble(origin, edges, directed=directed, declared=True, sides=sides)
