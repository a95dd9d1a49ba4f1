"""A group with its neighbourhood."""

from typing import Any

import numpy as np

from hiddenclique.plots.common import FOUND, OTHER, SECOND_SIDE, axes_or_new, graph_and_set
from hiddenclique.plots.layout import arrange, opacity

#: The most members in each of the two columns.
_ROWS = 40


def network(graph: Any, found: Any, ax: Any = None, *, neighbours: int = 30) -> Any:
    """Draw the found set on a circle, and above and below it the `neighbours` vertices with most links into it.

    Of a large set, the 80 best-linked members are drawn. In a two-sided graph the set is drawn as two columns, one
    for each side, and without neighbours.
    """
    from matplotlib.collections import LineCollection, PatchCollection
    from matplotlib.patches import Circle

    from hiddenclique.plots.lettering import ScaledText

    layout = arrange(*graph_and_set(graph, found), _ROWS, neighbours)
    ax, points, k = axes_or_new(ax, size=(8, 8)), layout.points, layout.members
    for pairs, colour, weight in (layout.outside, OTHER, 0.5), (layout.inside, FOUND, 0.9):
        lines = list(points[pairs])
        ax.add_collection(LineCollection(lines, colors=colour, linewidths=weight, alpha=opacity(len(lines)), zorder=1))
    dots = [Circle(point, layout.dot if i < k else 0.02) for i, point in enumerate(points)]
    colours = [*np.where(layout.sides, SECOND_SIDE, FOUND), *[OTHER] * (len(points) - k)]
    ax.add_collection(PatchCollection(dots, facecolors=colours, edgecolors="white", linewidths=0.5, zorder=2))
    for i, label in enumerate(layout.labels):
        ax.add_artist(ScaledText(label, "black" if i < k else "#5b6b7c")).set_clip_on(False)
    width, height = layout.extent(neighbour_labels=True)
    ax.set(aspect="equal", xlim=(-width, width), ylim=(-height, height), title=layout.caption)
    ax.set_axis_off()
    return ax
