"""Graphs from the objects that callers already have."""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

from hiddenclique.core.errors import InputError
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, edge_weights
from hiddenclique.io import adjacency_matrix
from hiddenclique.io.arrays import from_array, from_list
from hiddenclique.io.assembly import EndLabels, assemble, check_options, declared_weights
from hiddenclique.io.origin import Origin


def as_graph(
    source: Any,
    *,
    columns: str | Sequence[str | int] | None = None,
    min_weight: float | None = None,
    mutual: bool = False,
    two_sided: bool | None = None,
) -> Graph:
    """Our graph for a matrix, a table or list of edges, or a NetworkX or igraph graph. It is never changed.

    A data frame is read by the same rules as a file. Loops are dropped, and repeated edges add up their weights.
    An edge of a graph object is an edge whatever its weight. In a table or a matrix, 0 means no edge.

    Args:
        source: A NumPy or SciPy matrix; a pandas, Polars or Arrow frame; a list of pairs, or of pairs with
            weights; an (m, 2) or (2, m) array of ends; or a graph of NetworkX, igraph or ours.
        columns: A table's two ends and perhaps its weight, by title or by number from 1.
        min_weight: Keep only the edges of at least this weight.
        mutual: Keep only the pairs with an arc in both directions.
        two_sided: Whether a table's two ends, or a matrix's rows and columns, are different kinds of things.

    Raises:
        InputError: If it is no graph, or could be several. The message names the option for each.

    >>> graph = as_graph([[0, 1, 0], [0, 0, 1], [0, 0, 1]])
    >>> graph.n, graph.m
    (3, 2)
    >>> as_graph([("ann", "bo", 5), ("bo", "cy", 1)], min_weight=2).to_scipy().sum(axis=1).tolist()
    [5.0, 5.0, 0.0]
    """
    if isinstance(source, Graph) and (columns, min_weight, two_sided) == (None, None, None):
        return source
    origin = Origin(columns=columns, min_weight=min_weight, mutual=mutual, two_sided=two_sided)
    return check_options(origin, _converted(origin, source))


def complement(source: Any) -> Graph:
    """The graph with an edge just where `source` has none: its cliques are the independent sets of `source`.

    >>> complement([[0, 1, 0], [1, 0, 0], [0, 0, 0]]).m
    2
    """
    graph = as_graph(source)
    # A vertex that a list of edges left out would not be isolated here, so weights must not add one.
    labels = list(graph.labels) if isinstance(graph.labels, EndLabels) else graph.labels
    return Graph(complement_of(adjacency_of(graph)), labels, vertex_weights=graph.vertex_weights)


def is_instance(source: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def _converted(origin: Origin, source: Any) -> Graph:
    sparse = is_instance(source, "scipy.sparse", "sparray") or is_instance(source, "scipy.sparse", "spmatrix")
    if (
        sparse
        or isinstance(source, Graph)
        or is_instance(source, "networkx", "Graph")
        or is_instance(source, "igraph", "Graph")
    ):
        if origin.columns:
            raise InputError(f"columns is for tables, and a {type(source).__name__} has none")
        return adjacency_matrix.from_sparse(origin, source) if sparse else _from_graph(origin, source)
    if (edges := _viewed_edges(source)) is not None:
        return from_list(origin, edges)
    if isinstance(source, np.ndarray):
        return from_array(origin, source)
    if isinstance(source, list | tuple):
        return from_list(origin, source)
    if is_instance(source, "pandas", "DataFrame") and (graph := _from_square_frame(origin, source)):
        return graph

    from hiddenclique.io.tables import frames, graphs

    if (table := frames.from_frame(source)) is not None:
        return graphs.table_graph(origin, table, find_header=False)[0]
    if isinstance(source, Set) or (isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)):
        return from_list(origin, list(source))
    hint = "; read a file with hiddenclique.read" if isinstance(source, str) or hasattr(source, "__fspath__") else ""
    raise InputError(f"cannot take a {type(source).__name__} as a graph{hint}")


def _viewed_edges(source: Any) -> list[Any] | None:
    """The edges in one of NetworkX's views, each with its attributes and without its key; None for anything else."""
    views = "networkx.classes.reportviews"
    if is_instance(source, views, "OutEdgeView"):
        return list(source.data())
    if not is_instance(source, views, "OutEdgeDataView"):
        return None
    # After its ends, an edge may have a multigraph's key, and then its attributes or the value of one.
    data_at = 3 if getattr(source, "keys", False) else 2
    edges = []
    for edge in source:
        data = edge[data_at] if len(edge) > data_at else None
        edges.append((edge[0], edge[1], data if isinstance(data, Mapping) else {"weight": data}))
    return edges


def _from_graph(origin: Origin, source: Any) -> Graph:
    """Each library has its own way to give the edges' `weight` and the vertices' sides."""
    labels: Sequence[Hashable]
    names: list[Any]
    sides: list[Any]
    if isinstance(source, Graph):
        table = Edges.of(source.labels, *all_edges(adjacency_of(source)), edge_weights(source))
        return assemble(origin, table, declared=True, sides=source.sides, vertex_weights=source.vertex_weights)
    if is_instance(source, "igraph", "Graph"):
        names, sides = (source.vs[key] if key in source.vs.attributes() else [] for key in ("name", "type"))
        labels = names if len(set(names)) == source.vcount() else range(source.vcount())
        ends = np.array(source.get_edgelist(), np.int32).ravel()
        weights = source.es["weight"] if "weight" in source.es.attributes() else []
    else:
        labels, sides = list(source), [side for _, side in source.nodes(data="bipartite")]
        place, edges = {node: v for v, node in enumerate(labels)}, list(iter(source.edges(data="weight")))
        ends = np.fromiter((place[node] for edge in edges for node in edge[:2]), np.int32)
        weights = [edge[2] for edge in edges]

    def edge(i: int) -> str:
        return f"the edge from {labels[ends[2 * i]]!r} to {labels[ends[2 * i + 1]]!r}"

    table = Edges.of(labels, ends[0::2], ends[1::2], declared_weights(origin, weights, edge))
    has_sides = len(sides) and all(isinstance(side, int | np.integer | np.bool_) and side in (0, 1) for side in sides)
    return assemble(
        origin, table, directed=source.is_directed(), declared=True, sides=np.array(sides) if has_sides else None
    )


def _from_square_frame(origin: Origin, frame: Any) -> Graph | None:
    """A pandas frame of numbers whose rows and columns have the same names is a matrix."""
    names = frame.index.tolist() if len(frame) == len(frame.columns) and frame.index.is_unique else []
    if origin.columns or origin.two_sided or not names or set(names) != set(frame.columns):
        return None
    values = frame[names].infer_objects()
    kinds = {kind.kind for kind in values.dtypes}
    if not kinds <= set("biuf"):
        return None
    # pandas reads a blank cell as NaN, and a blank cell is no edge.
    entries = values.to_numpy(bool if kinds == {"b"} else float if "f" in kinds else int, na_value=0)
    return (
        from_array(origin, entries)
        if names == list(range(len(names)))
        else adjacency_matrix.from_dense(origin, entries, names)
    )
