"""The three steps, one after another."""

from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables import edge_list
from hiddenclique.io.tables.grid import Grid
from hiddenclique.io.tables.header import without_header
from hiddenclique.io.tables.table import Table


def table_graph(origin: Origin, table: Table, form: str | None = None, find_header: bool = True) -> tuple[Graph, str]:
    """A table's graph and its form, which is `matrix` or `edgelist`, and is recognised unless it is given."""
    if not len(table) and form == "matrix":
        raise FormatError("no graph in it: the file is empty, or holds only comments")
    if len(table) and (form == "matrix" or not form):
        grid = Grid(origin, table, find_header)
        if form or grid.is_matrix():
            return grid.graph(), "matrix"
    if find_header and len(table):
        table = without_header(origin, table)
    return edge_list.read(origin, table), "edgelist"
