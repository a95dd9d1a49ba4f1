"""What the pictures share."""

from typing import Any

from hiddenclique.core.arrays import Vertices
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.labels import vertices_of
from hiddenclique.io.objects import as_graph

#: The found set, and everything else. They differ in lightness too, so they survive grey print.
FOUND, OTHER = "#d1410c", "#8fa3b8"
#: The members on the second side of a two-sided group.
SECOND_SIDE = "#1b4f8a"


def graph_and_set(graph: Any, found: Any) -> tuple[Graph, Vertices]:
    """Our graph, and the numbers of a found set."""
    graph = as_graph(graph)
    return graph, vertices_of(graph, found)


def axes_or_new(axes: Any, count: int = 1, size: tuple[float, float] = (6.4, 4.4)) -> Any:
    """The caller's axes, or `count` new ones side by side."""
    if axes is not None:
        return axes
    from matplotlib import pyplot

    return pyplot.subplots(1, count, figsize=size, layout="constrained")[1]
