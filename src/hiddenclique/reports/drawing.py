"""The report's pictures as SVG, which is far quicker to make than a Matplotlib figure, and keeps labels as text."""

from itertools import groupby

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.plots.common import FOUND, OTHER
from hiddenclique.plots.heat import REACH, Heat
from hiddenclique.plots.layout import Layout, opacity
from hiddenclique.reports.page import rendered, shown_name

#: The SVG units in one unit of a layout. Coordinates are rounded to whole units, to keep the page small.
_SCALE = 200
#: The radius of a neighbour's dot, in the units of a layout.
_NEIGHBOUR_DOT = 0.022
#: The colours of a heat map, from lowered to raised.
_SHADES = ("#1b4f8a", "#5b8fc2", "#b4cde4", "#f4f4f4", "#f5c0a4", "#e07b4f", "#b5330a")
#: The colour of a pixel with no values.
_NO_VALUES = "#999999"


def network_svg(layout: Layout) -> str:
    """A group's picture. Neighbours are named only when pointed at, which leaves a phone's screen to the members."""
    # In SVG, y grows downward.
    points = np.rint(layout.points * [_SCALE, -_SCALE]).astype(int)
    half_width, half_height = layout.extent(neighbour_labels=False)
    vertices = zip(points.tolist(), layout.radii(_NEIGHBOUR_DOT), layout.colours, layout.names, strict=True)
    dots = [(x, y, _SCALE * radius, colour, shown_name(name)) for (x, y), radius, colour, name in vertices]
    links = [
        (_strokes(points, layout.outside), OTHER, opacity(len(layout.outside))),
        (_strokes(points, layout.inside), FOUND, opacity(len(layout.inside))),
    ]
    return rendered(
        "network.svg",
        width=round(_SCALE * half_width),
        height=round(_SCALE * half_height),
        scale=_SCALE,
        links=links,
        dots=dots,
        labels=layout.labels[: layout.members],
        layout=layout,
    )


def _strokes(points: Array, pairs: Array) -> list[str]:
    """Path data for the links, with one path for each first end. Links of one path do not darken where they cross."""
    paths: dict[int, str] = {}
    for first, ends in zip(pairs[:, 0].tolist(), points[pairs].reshape(-1, 4).tolist(), strict=True):
        paths[first] = paths.get(first, "") + "M{} {} {} {}".format(*ends)
    return list(paths.values())


def heat_svg(heat: Heat, caption: str) -> str:
    """A block's picture. Each colour is one path, with a stroke for each run of its pixels in a row."""
    colours = [*_SHADES, _NO_VALUES]
    middle = len(_SHADES) // 2
    shades = middle + np.rint(np.clip(heat.scores / REACH, -1, 1) * middle)
    shades[np.isnan(shades)] = colours.index(_NO_VALUES)
    paths = dict.fromkeys(colours, "")
    for y, row in enumerate(shades.astype(int).tolist()):
        x = 0
        for shade, run in groupby(row):
            length = len(list(run))
            paths[colours[shade]] += f"M{x} {y}.5h{length}"
            x += length
    height, width = heat.scores.shape
    return rendered("heat.svg", shades=paths.items(), height=height, width=width, inside=heat.inside, caption=caption)
