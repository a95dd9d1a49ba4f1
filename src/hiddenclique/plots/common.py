"""What the pictures share."""

from typing import Any

from hiddenclique.core.arrays import Vertices
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.labels import vertices_of
from hiddenclique.io.objects import as_graph

#: The colour of the found set.
FOUND = "#d1410c"
#: The colour of everything else. It is lighter too, so the difference survives grey print.
OTHER = "#8fa3b8"
#: The colour of the members on the second side of a two-sided group.
SECOND_SIDE = "#1b4f8a"
#: A picture says how many lines share a pixel from this many on, which rounds to 2.
BINNED_FROM = 1.5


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


def legend_below(ax: Any, columns: int) -> None:
    """Put the legend under the axes, where it hides nothing."""
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=columns, frameon=False)


def frame_corner(ax: Any, corner: float, width: float, height: float, **style: Any) -> None:
    """Draw a frame round the part of a matrix that was put first. It starts at `corner` on both axes."""
    from matplotlib.patches import Rectangle

    ax.add_patch(Rectangle((corner, corner), width, height, fill=False, linewidth=2, clip_on=False, zorder=3, **style))
