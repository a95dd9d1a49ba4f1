"""`Graph`, which is what users hold: an adjacency with its labels, sides and weights.

Its public members are exactly those that the manual lists. The functions below give the rest of the library its parts.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices, read_only
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.adjacency import Adjacency, all_edges
from hiddenclique.graph.edges import TIME, WEIGHT, Edges
from hiddenclique.graph.read_only_list import read_only_labels
from hiddenclique.graph.side_titles import SideTitles
from hiddenclique.graph.sparse import from_edges
from hiddenclique.native.keys import edge_keys

#: The memory that each edge takes while a SciPy matrix is built: its ends and its value, both ways and in two layouts.
_SCIPY_BYTES_PER_EDGE = 64.0


class Graph:
    """A simple undirected graph that never changes.

    Its methods number the vertices from 0 to n - 1. `labels[v]` is the caller's name for vertex v.
    """

    __slots__ = ("__weakref__", "_adjacency", "_labels", "_side_titles", "_sides", "_table", "_vertex_weights")

    def __init__(
        self,
        adjacency: Adjacency,
        labels: Sequence[Hashable] | None = None,
        *,
        sides: Array | None = None,
        vertex_weights: Array | None = None,
        table: Edges | None = None,
        side_titles: SideTitles | None = None,
    ) -> None:
        self._adjacency = adjacency
        self._labels = range(adjacency.n) if labels is None else read_only_labels(labels)
        self._sides = None if sides is None else read_only(sides.astype(np.int8))
        self._vertex_weights = None if vertex_weights is None else read_only(vertex_weights)
        self._table = table
        self._side_titles = side_titles

    def __reduce__(self) -> tuple[Any, ...]:
        # NumPy's copies are writable, so a copy of the graph goes through the constructor.
        build = partial(Graph, **_details_of(self))
        return build, (self._adjacency, self._labels)

    def __repr__(self) -> str:
        return f"<Graph of {self.n:,} vertices>"

    @property
    def n(self) -> int:
        """The number of vertices."""
        return self._adjacency.n

    @property
    def m(self) -> int:
        """The number of edges."""
        return self._adjacency.m

    @property
    def density(self) -> float:
        """The share of the pairs that are edges."""
        return self._adjacency.density

    @property
    def labels(self) -> Sequence[Hashable]:
        """Each vertex's name."""
        return self._labels

    @property
    def sides(self) -> Array | None:
        """None, or 0 or 1 for each vertex of a two-sided (bipartite) graph, whose edges all join the two sides."""
        return self._sides

    @property
    def vertex_weights(self) -> Array | None:
        """None, or a number for each vertex."""
        return self._vertex_weights

    def degrees(self) -> Array:
        """Each vertex's number of neighbours, as a read-only array."""
        return self._adjacency.degrees()

    def neighbours(self, v: int) -> Vertices:
        """The neighbours of `v`, in ascending order."""
        return self._adjacency.neighbours(v)

    def edges_in(self, vertices: Any) -> int:
        """The number of edges among distinct `vertices`."""
        return self._adjacency.edges_in(vertices)

    def subgraph(self, vertices: Any) -> "Graph":
        """The graph on distinct `vertices`, with all that is known of them. Its vertex i is `vertices[i]`."""
        vertices = self._adjacency.checked(vertices)
        table = None if self._table is None else self._table.among(vertices)
        has_rows = table is not None and len(table) > 0
        return Graph(
            self._adjacency.subgraph(vertices),
            [self._labels[v] for v in vertices.tolist()],
            sides=None if self._sides is None else self._sides[vertices],
            vertex_weights=None if self._vertex_weights is None else self._vertex_weights[vertices],
            table=table if has_rows else None,
            side_titles=self._side_titles,
        )

    def matvec(self, weights: Any) -> Array:
        """`A @ weights` to float32 accuracy, for a vector or for a matrix of column vectors."""
        return self._adjacency.matvec(weights)

    def to_numpy(self) -> Array:
        """The adjacency matrix, n by n and boolean."""
        return self._adjacency.to_numpy()

    def to_scipy(self, weighted: bool = True) -> Any:
        """The symmetric adjacency matrix as a SciPy CSR array of the edges' weights, or of ones if there are none.

        An edge of weight 0 is a stored zero, which most uses of a matrix take for no edge. With `weighted=False`,
        every edge is a one.
        """
        import scipy.sparse

        memory.require(_SCIPY_BYTES_PER_EDGE * self.m, f"a sparse matrix of {self.m:,} edges")
        tails, heads = all_edges(self._adjacency)
        weights = edge_weights(self) if weighted else None
        values = np.ones(2 * self.m) if weights is None else np.concatenate([weights, weights])
        rows = np.concatenate([tails, heads])
        columns = np.concatenate([heads, tails])
        return scipy.sparse.csr_array((values, (rows, columns)), shape=(self.n, self.n))


def from_table(
    table: Edges, sides: Array | None = None, vertex_weights: Array | None = None, directed: bool = False
) -> Graph:
    """The graph of a table that has no loops. It keeps the table only if that says more than the graph does.

    A table whose rows are `directed` always does.
    """
    adjacency = from_edges(len(table.labels), table.tails, table.heads)
    has_repeats = len(table) > adjacency.m
    has_weights = table.weights is not None and bool((table.weights != 1).any())
    kept = None
    if has_repeats or has_weights:
        kept = table
    elif (table.is_timed or directed) and len(table):
        # Weights that are all 1 are none, with times as without.
        kept = replace(table, columns={name: values for name, values in table.columns.items() if name != WEIGHT})
    return Graph(adjacency, table.labels, sides=sides, vertex_weights=vertex_weights, table=kept)


def adjacency_of(graph: Graph) -> Adjacency:
    """The graph's vertices and edges by number, which is all that the algorithms need."""
    return graph._adjacency


def table_of(graph: Graph) -> Edges | None:
    """The table that the graph was built from, if it has directions, weights, repeats or times."""
    return graph._table


def is_weighted(graph: Graph) -> bool:
    """Whether the input gave the edges weights."""
    return graph._table is not None and graph._table.weights is not None


def edge_weights(graph: Graph) -> Array | None:
    """None, or the weight of each edge u < v in ascending order, which is the sum over its rows in both directions."""
    if graph._table is None or graph._table.weights is None:
        return None
    return graph._table.totals


def times_of(graph: Graph) -> Array | None:
    """The time of each row of `table_of(graph)`, in UTC and with NaT for a blank. It is None if the input had none.

    Raises:
        FormatError: If the input has times that could not be read. The message says how to go on.
    """
    table = graph._table
    if table is None:
        return None
    if table.time_problem is not None:
        # An error that is raised gathers a traceback, which the graph must not keep.
        raise FormatError(*table.time_problem.args)
    return table.columns.get(TIME)


def with_rows_of(graph: Graph, source: Graph) -> Graph:
    """A graph that has some of the edges of `source`, with all the rows that `source` has for those edges."""
    table = source._table
    if table is None:
        return graph
    is_kept = np.isin(edge_keys(table.tails, table.heads), edge_keys(*all_edges(graph._adjacency)))
    return with_side_titles(from_table(table.rows(is_kept), graph.sides, graph.vertex_weights), source._side_titles)


def relabelled(graph: Graph, labels: Sequence[Hashable]) -> Graph:
    """The same graph with other labels."""
    table = None if graph._table is None else replace(graph._table, labels=labels)
    return Graph(graph._adjacency, labels, **_details_of(graph, table=table))


def side_titles_of(graph: Graph) -> SideTitles | None:
    """What the input calls the two sides, if it has two and names them."""
    return None if graph.sides is None else graph._side_titles


def with_side_titles(graph: Graph, titles: SideTitles | None) -> Graph:
    """The same graph with these titles for its sides."""
    return Graph(graph._adjacency, graph.labels, **_details_of(graph, side_titles=titles))


def _details_of(graph: Graph, **changed: Any) -> dict[str, Any]:
    """The keywords that give a new graph all that this one has beyond its edges and labels, but for changes."""
    return {
        "sides": graph.sides,
        "vertex_weights": graph.vertex_weights,
        "table": graph._table,
        "side_titles": graph._side_titles,
        **changed,
    }
