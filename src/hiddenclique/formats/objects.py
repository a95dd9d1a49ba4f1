"""Graphs from the objects that callers already have."""

import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.formats import matrix
from hiddenclique.formats.arcs import as_number, assemble, check_options, set_sides
from hiddenclique.formats.origin import Origin
from hiddenclique.graph.base import Graph
from hiddenclique.graph.convert import complement_of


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
    return complement_of(as_graph(source))


def _is(source: object, module: str, name: str) -> bool:
    """`isinstance`, without importing a library that the caller has not."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def _converted(origin: Origin, source: Any) -> Graph:
    sparse = _is(source, "scipy.sparse", "sparray") or _is(source, "scipy.sparse", "spmatrix")
    if sparse or isinstance(source, Graph) or _is(source, "networkx", "Graph") or _is(source, "igraph", "Graph"):
        if origin.columns:
            raise InputError(f"columns is for tables, and a {type(source).__name__} has none")
        return matrix.from_sparse(origin, source) if sparse else _from_graph(origin, source)
    if isinstance(source, np.ndarray | list | tuple):
        return _from_rows(origin, source)
    if _is(source, "pandas", "DataFrame") and (graph := _from_square_frame(origin, source)):
        return graph

    from hiddenclique.formats.tables import frames, reading

    if (table := frames.from_frame(source)) is not None:
        return reading.table_graph(origin, table, find_header=False)[0]
    if isinstance(source, Set) or (isinstance(source, Iterable) and not isinstance(source, str | bytes | Mapping)):
        return _from_rows(origin, list(source))
    hint = "; read a file with hiddenclique.read" if isinstance(source, str) or hasattr(source, "__fspath__") else ""
    raise InputError(f"cannot take a {type(source).__name__} as a graph{hint}")


def _from_graph(origin: Origin, source: Any) -> Graph:
    """Each library has its own way to give the edges' `weight` and the vertices' sides."""
    labels: Sequence[Hashable]
    weights: Any
    if isinstance(source, Graph):
        from hiddenclique.graph.base import all_edges

        graph = assemble(origin, source.labels, *all_edges(source), source.edge_weights)
        graph.vertex_weights = source.vertex_weights
        return set_sides(origin, graph, source.sides)
    if _is(source, "igraph", "Graph"):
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

    graph = assemble(origin, labels, ends[0::2], ends[1::2], _weights(weights), source.is_directed(), edge)
    declared = len(sides) and all(isinstance(side, int | np.integer | np.bool_) and side in (0, 1) for side in sides)
    return set_sides(origin, graph, np.array(sides) if declared else None)


def _weights(values: list[Any]) -> Array | None:
    """Edge attributes as weights, if any is a number. An edge without one weighs 1."""
    if all(value is None for value in values):
        return None
    found = [1 if value is None else value if isinstance(value, Real) else as_number(str(value)) for value in values]
    if None not in found:
        return np.array(found, np.float64)
    if any(number is not None and value is not None for number, value in zip(found, values, strict=True)):
        raise InputError(f"the weight {values[found.index(None)]!r} is not a number, as the others are")
    return None


def _from_square_frame(origin: Origin, frame: Any) -> Graph | None:
    """A pandas frame whose rows and columns have the same names is a matrix."""
    index = frame.index
    if origin.columns or not (
        index.is_unique and len(index) == len(frame.columns) and set(index) == set(frame.columns)
    ):
        return None
    values = frame[list(index)].infer_objects()
    if any(kind.kind not in "biuf" for kind in values.dtypes):
        return None
    # pandas reads a blank cell as NaN, and a blank cell is no edge.
    entries = values.to_numpy(bool if all(kind == "bool" for kind in values.dtypes) else float, na_value=0)
    if index.tolist() == list(range(len(index))):
        return _from_rows(origin, entries.astype(int) if len(index) < 4 and (entries % 1 == 0).all() else entries)
    return matrix.from_dense(origin, entries, index.tolist()) if not origin.two_sided else None


def _from_rows(origin: Origin, source: Any) -> Graph:
    """An array or a list of lists: a square one is a matrix, and a narrow one lists edges."""
    listed = not isinstance(source, np.ndarray)
    if listed and not all(
        isinstance(row, Sequence | np.ndarray) and not isinstance(row, str | bytes) for row in source
    ):
        raise InputError("not square: a list must hold the rows of a matrix, or pairs of vertices")
    widths = set(map(len, source)) if listed else set(source.shape[1:])
    if listed and len(widths) > 1 and widths != {2, 3}:
        raise InputError("not square: its rows differ in length, so it is neither a matrix nor a list of pairs")
    height, width = len(source) if listed or source.ndim else 0, max(widths, default=0)
    if listed and not height:
        return assemble(origin, [], np.empty(0, np.int32), np.empty(0, np.int32))
    numeric = not listed or all(isinstance(cell, Real | np.bool_) for row in source[:3] for cell in row[:3])
    if (
        not origin.columns
        and numeric
        and len(widths) < 2 + (not listed) * 99
        and _is_matrix(origin, source, height, width)
    ):
        return matrix.from_dense(origin, np.asarray(np.ma.filled(source, 0)))

    from hiddenclique.formats.tables import frames, reading

    if height == 2 and width > 3 - (not listed) and not origin.columns:
        columns = list(source)
    else:
        columns = (
            [[row[i] if i < len(row) else None for row in source] for i in range(width)]
            if listed
            else list(np.asarray(source).T)
        )
    if not origin.columns and len(columns) <= 3:
        # NetworkX puts an edge's attributes third.
        columns[2:] = [[cell.get("weight") if isinstance(cell, dict) else cell for cell in own] for own in columns[2:]]
        origin.columns = range(1, len(columns) + 1)
        origin.two_sided = bool(origin.two_sided)
    return reading.table_graph(origin, frames.from_columns(columns), "edgelist", find_header=False)[0]


def _is_matrix(origin: Origin, source: Any, height: int, width: int) -> bool:
    """Whether rows of numbers are meant as a matrix, which may be one that `from_dense` refuses."""
    values = source if isinstance(source, np.ndarray) else np.array(source[:1000], object)
    if (
        values.ndim != 2
        or (width not in (2, 3) and height != 2)
        or min(height, width) == 0
        or values.dtype.kind in "bc"
    ):
        return not (values.ndim == 2 and height == 0 and width == 2) and not (width == 0 and height == 2)
    if values.dtype.kind in "US" or not all(isinstance(cell, Real) for cell in values[:3, :3].flat):
        return False
    whole = values.dtype.kind in "iu" or isinstance(values[0, 0], int | np.integer)
    if height == width:
        as_list = origin.option("columns", "1,2" if width == 2 else "1,2,3")
        return not whole or matrix.square_is_matrix(values.astype(float), as_list, "it as floats", ask=True)
    ends = values[:, :2] if height != 2 or width == 3 and not isinstance(source, np.ndarray) else values
    ends = ends[:1000, :1000].astype(float)
    return bool((ends % 1 != 0).any() or (np.isin(ends, (0, 1)).all() and (not whole or ends.size > 4)))
