"""Arrays and lists of lists as graphs. A square one is a matrix, and a narrow one lists edges."""

from collections.abc import Mapping, Sequence
from datetime import date
from numbers import Integral, Real
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io import adjacency_matrix
from hiddenclique.io.edge_weights import declared_weights
from hiddenclique.io.origin import Origin

#: What an input is meant as is judged from so many rows.
_JUDGED = 1000


def from_array(origin: Origin, array: Array) -> Graph:
    """The graph of a matrix, of an (m, 2) or (m, 3) array of edges, or of a (2, m) edge index."""
    if array.ndim != 2 or (not origin.columns and _is_matrix(origin, array)):
        return adjacency_matrix.from_dense(origin, np.asarray(np.ma.filled(array, 0)))
    array = np.asarray(array)
    height, width = array.shape
    is_edge_index = height == 2 and width > 2 and not origin.columns
    return _from_columns(origin, list(array if is_edge_index else array.T))


def from_list(origin: Origin, rows: Sequence[Any]) -> Graph:
    """The graph of the rows of a matrix, of pairs with or without weights, or of a list of tails and one of heads."""
    if not all(isinstance(row, Sequence | np.ndarray) and not isinstance(row, str | bytes) for row in rows):
        raise InputError("not square: a list must hold the rows of a matrix, or pairs of vertices")
    widths = set(map(len, rows)) if rows else {2}
    if len(widths) > 1 and widths != {2, 3}:
        raise InputError("not square: its rows differ in length, so it is neither a matrix nor a list of pairs")
    numeric = len(widths) == 1 and all(isinstance(cell, Real | np.bool_) for row in rows[:_JUDGED] for cell in row[:3])
    if _are_two_pairs(rows):
        numeric = False
    if rows and numeric and not origin.columns and _is_matrix(origin, np.array(rows[:_JUDGED]), listed=True):
        return adjacency_matrix.from_dense(origin, np.array(rows))
    if len(rows) == 2 and max(widths) > 3 and not origin.columns:
        return _from_columns(origin, list(rows))
    columns = [[row[i] if i < len(row) else None for row in rows] for i in range(max(widths))]
    if len(columns) == 3 and any(isinstance(cell, Mapping) for cell in columns[2]):
        return _from_attributed(origin, *columns)
    columns[2:] = [list(map(_weight_in, column)) for column in columns[2:]]
    return _from_columns(origin, columns)


def _are_two_pairs(rows: Sequence[Any]) -> bool:
    """Whether a square of two rows of integers is meant as edges: if they are tuples, or are no adjacency matrix."""
    if len(rows) != 2 or not all(len(row) == 2 and all(isinstance(end, Integral) for end in row) for row in rows):
        return False
    (a, b), (c, d) = rows
    is_matrix = {a, b, c, d} <= {0, 1, -1} or (a == d == 0 and b == c)
    return not is_matrix or (isinstance(rows[0], tuple) and not isinstance(a, bool))


def columns_of_square(source: Any, n: int) -> tuple[int, ...] | None:
    """The columns of two pairs or three triples, if they cannot be the matrix of a graph on n vertices; else None."""
    is_rows = isinstance(source, list | tuple) or (isinstance(source, np.ndarray) and source.ndim == 2)
    if not is_rows or len(source) not in (2, 3) or len(source) == n:
        return None
    if not all(isinstance(row, Sequence | np.ndarray) and len(row) == len(source) for row in source):
        return None
    if isinstance(source[0][-1], date | np.datetime64 | str):
        # No matrix holds these, and a third column of them is no weight.
        return None
    return tuple(range(1, len(source) + 1))


def _weight_in(cell: Any) -> Any:
    """NetworkX puts an edge's attributes after its ends."""
    return cell.get("weight") if isinstance(cell, Mapping) else cell


def _from_attributed(origin: Origin, tails: list[Any], heads: list[Any], attributes: list[Any]) -> Graph:
    """Edges with attributes are those of a graph object, so each is an edge whatever its weight."""
    weights = declared_weights(origin, list(map(_weight_in, attributes)), lambda i: f"row {i}")
    if weights is None:
        if origin.columns:
            origin.columns = origin.columns[:2]
        return _from_columns(origin, [tails, heads])
    return _from_columns(origin, [tails, heads, weights], declared=True)


def _is_matrix(origin: Origin, array: Array, listed: bool = False) -> bool:
    """Whether an array is meant as a matrix, which may be one that is then refused.

    In an array that was `listed` in Python, one real weight makes floats of the ends too.
    """
    height, width = array.shape
    has_shape_of_edges = width in (2, 3) or (height == 2 and width > 3)
    if array.dtype.kind in "bc" or not has_shape_of_edges:
        return True
    if array.dtype.kind not in "iuf":
        return False
    has_floats = array.dtype.kind == "f"
    if height == width:
        may_be_weighted_edges = listed and width == 3 and not (array[:, :2] % 1).any() and array[:, 2].all()
        if has_floats and not may_be_weighted_edges:
            return True
        as_list = origin.option("columns", "1,2" if width == 2 else "1,2,3")
        return adjacency_matrix.square_is_matrix(array, as_list, "it as an array of floats", ask=True)
    is_edge_index = height == 2 and (width > 3 or not listed)
    ends = array[:, :_JUDGED] if is_edge_index else array[:_JUDGED, :2]
    if (ends % 1 != 0).any():
        return True
    # Nobody lists more than two edges on the vertices 0 and 1, or numbers just those two with floats.
    is_odd_list = ends.size > 4 or (has_floats and not listed and height > 0)
    return is_odd_list and bool(np.isin(ends, (0, 1)).all())


def _from_columns(origin: Origin, columns: list[Any], declared: bool = False) -> Graph:
    """Two ends of one kind come first, and then the weight or the time, unless the caller says otherwise."""
    from hiddenclique.io.tables import edge_list, frames
    from hiddenclique.io.tables.columns import Column

    table = frames.from_columns(columns)
    if not origin.columns and len(columns) in (2, 3):
        has_weights = len(columns) == 3 and Column(table, 2).kind != "date"
        origin.columns = range(1, 4 if has_weights else 3)
    origin.two_sided = bool(origin.two_sided)
    return edge_list.read(origin, table, declared)
