"""A group with its neighbourhood."""

from typing import Any

from hiddenclique.plots.common import FOUND, OTHER, axes_or_new, graph_and_set
from hiddenclique.plots.layout import arrange, opacity

#: The most members in each of the two columns.
_ROWS = 40
#: The radius of a neighbour's dot, in the units of a layout.
_NEIGHBOUR_DOT = 0.02
#: The colour of a neighbour's label, which is darker than its dot so that it can be read.
_NEIGHBOUR_TEXT = "#5b6b7c"


def network(graph: Any, found: Any, ax: Any = None, *, neighbours: int = 30) -> Any:
    """Draw the found set on a circle, and above and below it the `neighbours` vertices with most links into it.

    Of a large set, the 80 best-linked members are drawn. In a two-sided graph the set is drawn as two columns, one
    for each side, and without neighbours.
    """
    from matplotlib.collections import LineCollection, PatchCollection
    from matplotlib.patches import Circle

    from hiddenclique.plots.lettering import ScaledText

    graph, members = graph_and_set(graph, found)
    layout = arrange(graph, members, _ROWS, neighbours)
    ax = axes_or_new(ax, size=(8, 8))
    for pairs, colour, weight in [(layout.outside, OTHER, 0.5), (layout.inside, FOUND, 0.9)]:
        lines = list(layout.points[pairs])
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=weight, alpha=opacity(len(lines)), zorder=1))
    dots = [Circle(point, radius) for point, radius in zip(layout.points, layout.radii(_NEIGHBOUR_DOT), strict=True)]
    ax.add_collection(PatchCollection(dots, facecolors=layout.colours, edgecolors="white", linewidths=0.5, zorder=2))
    for i, label in enumerate(layout.labels):
        text = ScaledText(label, "black" if i < layout.members else _NEIGHBOUR_TEXT)
        ax.add_artist(text)
        text.set_clip_on(False)
    width, height = layout.extent()
    ax.set(aspect="equal", xlim=(-width, width), ylim=(-height, height), title=layout.caption)
    ax.set_axis_off()
    return ax
