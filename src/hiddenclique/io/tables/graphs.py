"""A table of cells as a graph, whether it is an adjacency matrix or a list of edges."""

from dataclasses import replace

import pyarrow as pa

from hiddenclique.graph.graph import Graph
from hiddenclique.io.origin import Origin, no_graph
from hiddenclique.io.tables import edge_list
from hiddenclique.io.tables.grid import Grid
from hiddenclique.io.tables.header import without_header
from hiddenclique.io.tables.table import Table


def table_graph(origin: Origin, table: Table, form: str | None = None) -> tuple[Graph, str]:
    """A table's graph and its form, which is `matrix` or `edgelist`, and is recognised unless it is given."""
    # A frame, a Parquet file and JSON objects come with their titles.
    find_header = table.titles is None
    if not len(table) and form == "matrix":
        raise no_graph()
    if len(table) and form != "edgelist":
        grid = Grid(origin, table, find_header)
        if form == "matrix" or grid.is_matrix():
            return grid.graph(), "matrix"
        # The grid would keep the cells in memory after they have been read.
        del grid
    if find_header and len(table):
        table = without_header(origin, table)
    table = without_row_numbers(table)
    return edge_list.read(origin, table), "edgelist"


def without_row_numbers(table: Table) -> Table:
    """A table without the index of pandas if that only numbers the rows, as one of integers with no name does."""
    if table.index_columns != 1 or table.title(0) or not pa.types.is_integer(table.columns[0].type):
        return table
    titles = (table.titles or [])[1:]
    return replace(table, columns=table.columns[1:], titles=titles, lengths=table.lengths - 1, index_columns=0)
