"""A group's picture as SVG, which is far quicker to make than a Matplotlib figure, and keeps its labels as text."""

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import harmless, shortened
from hiddenclique.plots.common import FOUND, OTHER, SECOND_SIDE
from hiddenclique.plots.layout import Layout, opacity
from hiddenclique.reports.page import rendered

#: The SVG units in one unit of a layout. Coordinates are rounded to whole units, to keep the page small.
_SCALE = 200
#: The longest name that is shown when the pointer rests on a dot.
_LONGEST = 120


def network_svg(layout: Layout) -> str:
    """The picture. Neighbours are named only when pointed at, which leaves the room to the members on a phone."""
    points = np.rint(layout.points * [_SCALE, -_SCALE]).astype(int)
    width, height = (round(_SCALE * half) for half in layout.extent(neighbour_labels=False))
    k = layout.members
    colours = [*np.where(layout.sides, SECOND_SIDE, FOUND).tolist(), *[OTHER] * (len(points) - k)]
    dots = [
        (x, y, _SCALE * (layout.dot if i < k else 0.022), colours[i], shortened(harmless(name), _LONGEST))
        for i, (name, (x, y)) in enumerate(zip(layout.names, points.tolist(), strict=True))
    ]
    links = [
        (_strokes(points, pairs), colour, opacity(len(pairs)))
        for pairs, colour in ((layout.outside, OTHER), (layout.inside, FOUND))
    ]
    labels = layout.labels[:k]
    return rendered(
        "network.svg", width=width, height=height, scale=_SCALE, links=links, dots=dots, labels=labels, layout=layout
    )


def _strokes(points: Array, pairs: Array) -> list[str]:
    """Path data for the links, with one path for each first end. Links of one path do not darken where they cross."""
    paths: dict[int, str] = {}
    for first, ends in zip(pairs[:, 0].tolist(), points[pairs].reshape(-1, 4).tolist(), strict=True):
        paths[first] = paths.get(first, "") + "M{} {} {} {}".format(*ends)
    return list(paths.values())
