"""Graphs from the objects that callers already have."""

import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, Literal

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, edge_weights, with_rows_of
from hiddenclique.io import adjacency_matrix
from hiddenclique.io.arrays import columns_of_square, from_array, from_list
from hiddenclique.io.assembly import EndLabels, assemble, check_options
from hiddenclique.io.dicts import from_dict
from hiddenclique.io.edge_weights import declared_weights
from hiddenclique.io.given_vertices import as_vertices, with_vertices
from hiddenclique.io.origin import Origin


def as_graph(
    source: Any,
    *,
    columns: str | Sequence[str | int] | None = None,
    min_weight: float | None = None,
    mutual: bool = False,
    two_sided: bool | None = None,
    time: str | int | Literal[False] | None = None,
    date_order: str | None = None,
    lists: bool | None = None,
    join_spellings: bool | None = None,
    skip_incomplete: bool = False,
    absolute: bool = False,
    weighted: bool = True,
    vertices: int | Iterable[Hashable] | None = None,
) -> Graph:
    """Our graph for a matrix, a table or list of edges, or a NetworkX or igraph graph. It is never changed.

    A data frame is read by the same rules as a file. Loops are dropped, and repeated edges add up their weights.
    An edge of a graph object is an edge whatever its weight. In a table or a matrix, 0 means no edge.

    Args:
        source: A NumPy or SciPy matrix; a pandas, Polars or Arrow frame; a list of pairs, or of pairs with
            weights; an (m, 2) or (2, m) array of ends; a dict of each vertex's neighbours; or a graph of NetworkX,
            igraph or ours.
        columns: A table's two ends and perhaps its weight, by title or by number from 1.
        min_weight: Keep only the edges of at least this weight.
        mutual: Keep only the pairs with an arc in both directions.
        two_sided: Whether a table's two ends, or a matrix's rows and columns, are different kinds of things.
        time: The column of the rows' times, or two joined by a plus for date and time. False reads no times, and
            None looks for them.
        date_order: Whether the "day" or the "month" comes first in a date; judged from the dates if None.
        lists: Whether a cell may hold several names; judged from the cells if None.
        join_spellings: Whether two spellings of a name, such as @ann and ann, are one vertex; judged if None.
        skip_incomplete: Skip the rows with a blank end, which are otherwise refused.
        absolute: Count a signed amount by its size.
        weighted: Whether to read a table's edge weights.
        vertices: All the labels in their order, or n for the labels 0 to n - 1, so that isolated vertices are kept.

    Raises:
        InputError: If it is no graph, or could be several. The message names the option for each.

    >>> graph = as_graph([[0, 1, 0], [0, 0, 1], [0, 0, 1]])
    >>> graph.n, graph.m
    (3, 2)
    >>> as_graph([("ann", "bo", 5), ("bo", "cy", 1)], min_weight=2).to_scipy().sum(axis=1).tolist()
    [5.0, 5.0, 0.0]
    """
    if isinstance(source, Graph) and (columns, min_weight, two_sided) == (None, None, None):
        return source if vertices is None else with_vertices(source, as_vertices(vertices))
    origin = Origin(
        columns=columns,
        min_weight=min_weight,
        mutual=mutual,
        two_sided=two_sided,
        time=time,
        date_order=date_order,
        lists=lists,
        join_spellings=join_spellings,
        skip_incomplete=skip_incomplete,
        absolute=absolute,
        weighted=weighted,
    )
    if vertices is None:
        return check_options(origin, _converted(origin, source))
    labels = as_vertices(vertices)
    if not origin.columns:
        origin.columns = columns_of_square(source, len(labels))
    return with_vertices(check_options(origin, _converted(origin, source)), labels)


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


def is_sparse(source: object) -> bool:
    """Whether an object is one of SciPy's sparse arrays or matrices."""
    return is_instance(source, "scipy.sparse", "sparray") or is_instance(source, "scipy.sparse", "spmatrix")


def _converted(origin: Origin, source: Any) -> Graph:
    convert = _converter_without_columns(source)
    if convert is not None:
        if origin.columns:
            raise InputError(f"columns is for tables, and a {type(source).__name__} has none")
        return convert(origin, source)
    edges = _viewed_edges(source)
    if edges is not None:
        return from_list(origin, edges)
    if isinstance(source, np.ndarray):
        return from_array(origin, source)
    if isinstance(source, list | tuple):
        return from_list(origin, source)
    if isinstance(source, Mapping) and not isinstance(source, Set):
        return from_dict(origin, source)
    if is_instance(source, "pandas", "DataFrame"):
        graph = _from_square_frame(origin, source)
        if graph is not None:
            return graph

    from hiddenclique.io.tables import frames, graphs

    table = frames.from_frame(source)
    if table is not None:
        graph, _ = graphs.table_graph(origin, table)
        return graph
    if isinstance(source, Set) or (isinstance(source, Iterable) and not isinstance(source, str | bytes)):
        return from_list(origin, list(source))
    hint = "; read a file with hiddenclique.read" if isinstance(source, str) or hasattr(source, "__fspath__") else ""
    raise InputError(f"cannot take a {type(source).__name__} as a graph{hint}")


def _converter_without_columns(source: Any) -> Callable[[Origin, Any], Graph] | None:
    """The function that converts a sparse matrix or a graph object; None for anything else."""
    if is_sparse(source):
        return adjacency_matrix.from_sparse
    if isinstance(source, Graph):
        return _from_ours
    if is_instance(source, "networkx", "Graph"):
        return _from_networkx
    if is_instance(source, "igraph", "Graph"):
        return _from_igraph
    return None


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


def _from_ours(origin: Origin, graph: Graph) -> Graph:
    tails, heads = all_edges(adjacency_of(graph))
    edges = Edges.of(graph.labels, tails, heads, edge_weights(graph))
    kept = assemble(origin, edges, declared=True, sides=graph.sides, vertex_weights=graph.vertex_weights)
    return with_rows_of(kept, graph)


def _from_networkx(origin: Origin, graph: Any) -> Graph:
    labels = list(graph)
    places = {node: v for v, node in enumerate(labels)}
    # Given the view itself, `list` would first ask for its length, which takes a pass over the graph.
    rows = list(iter(graph.edges(data="weight")))
    ends = np.fromiter((places[node] for row in rows for node in row[:2]), np.int32)
    edges = _declared_edges(origin, labels, ends, [row[2] for row in rows])
    sides = _as_sides([side for _, side in graph.nodes(data="bipartite")])
    return assemble(origin, edges, directed=graph.is_directed(), declared=True, sides=sides)


def _from_igraph(origin: Origin, graph: Any) -> Graph:
    names = _igraph_attribute(graph.vs, "name")
    labels = names if len(set(names)) == graph.vcount() else range(graph.vcount())
    ends = np.array(graph.get_edgelist(), np.int32).ravel()
    edges = _declared_edges(origin, labels, ends, _igraph_attribute(graph.es, "weight"))
    sides = _as_sides(_igraph_attribute(graph.vs, "type"))
    return assemble(origin, edges, directed=graph.is_directed(), declared=True, sides=sides)


def _igraph_attribute(items: Any, name: str) -> list[Any]:
    """An attribute of igraph's vertices or edges, or nothing if they lack it."""
    return items[name] if name in items.attributes() else []


def _declared_edges(origin: Origin, labels: Sequence[Hashable], ends: Array, weights: list[Any]) -> Edges:
    """The table of another library's edges. In `ends`, each tail is followed by its head."""
    tails, heads = ends[0::2], ends[1::2]

    def place(i: int) -> str:
        return f"the edge from {labels[tails[i]]!r} to {labels[heads[i]]!r}"

    return Edges.of(labels, tails, heads, declared_weights(origin, weights, place))


def _as_sides(values: list[Any]) -> Array | None:
    """An attribute of the vertices as their sides, if it is 0 or 1 for each."""
    if values and all(isinstance(side, int | np.integer | np.bool_) and side in (0, 1) for side in values):
        return np.array(values)
    return None


def _from_square_frame(origin: Origin, frame: Any) -> Graph | None:
    """A pandas frame of numbers whose rows and columns have the same names is a matrix."""
    if origin.columns or origin.two_sided or len(frame) != len(frame.columns) or not frame.index.is_unique:
        return None
    names = frame.index.tolist()
    if not names or set(names) != set(frame.columns):
        return None
    values = frame[names].infer_objects()
    kinds = {dtype.kind for dtype in values.dtypes}
    if not kinds <= set("biuf"):
        return None
    entry_type: type = int
    if kinds == {"b"}:
        entry_type = bool
    elif "f" in kinds:
        entry_type = float
    # pandas reads a blank cell as NaN, and a blank cell is no edge.
    entries = values.to_numpy(entry_type, na_value=0)
    if names == list(range(len(names))):
        return from_array(origin, entries)
    return adjacency_matrix.from_dense(origin, entries, names)
