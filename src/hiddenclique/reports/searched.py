"""The graph that a caller says was searched."""

from typing import Any

from hiddenclique.graph.graph import Graph
from hiddenclique.io.objects import as_graph
from hiddenclique.io.reading import Reading


def graph_of(searched: Any) -> Graph:
    """The graph of a `Reading`, or of anything that `as_graph` takes."""
    return searched.graph if isinstance(searched, Reading) else as_graph(searched)
