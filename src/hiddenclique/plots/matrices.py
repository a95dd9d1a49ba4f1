"""The adjacency matrix, before and after the found set is put first."""

from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.plots.common import BINNED_FROM, FOUND, axes_or_new, frame_corner, graph_and_set

#: The most rows of pixels.
_PIXELS = 240
#: A small found set is magnified to this share of the pixels.
_MAGNIFIED = 0.2
#: A large one gets at most this share, so that the other vertices keep some.
_LARGEST_SHARE = 0.99
#: In a sparse graph the shades that matter are all near white. They are stretched until its density is this dark.
_TYPICAL_SHADE = 0.25
#: The shades of a graph that is sparser than this are stretched no further.
_LEAST_DENSITY = 1e-6


def adjacency(graph: Any, found: Any, axes: Any = None) -> Any:
    """Draw on two axes the adjacency matrix as given, and with the found set first. A large one is binned."""
    graph, members = graph_and_set(graph, found)
    axes = axes_or_new(axes, 2, (9, 4.8))
    _draw_as_given(axes[0], graph)
    _draw_found_first(axes[1], graph, members)
    return axes


def _draw_as_given(ax: Any, graph: Graph) -> None:
    n = graph.n
    bins = _bins(np.arange(n), _PIXELS)
    _draw_bins(ax, graph, bins, np.linspace(0, n, len(bins) + 1))
    label = f"{n:,} vertices"
    if n > BINNED_FROM * _PIXELS:
        label += f", about {n / _PIXELS:,.0f} to a pixel"
    ax.set(title="As given", xlabel=label)


def _draw_found_first(ax: Any, graph: Graph, members: Vertices) -> None:
    n = graph.n
    k = len(members)
    width = k
    if k and n > _PIXELS:
        width = round(_PIXELS * min(max(k / n, _MAGNIFIED), _LARGEST_SHARE))
    inside = _bins(members, width)
    outside = _bins(np.delete(np.arange(n), members), _PIXELS - width)
    inner_borders = np.linspace(0, width, len(inside), endpoint=False)
    outer_borders = width + np.arange(len(outside) + 1)
    _draw_bins(ax, graph, inside + outside, np.concatenate([inner_borders, outer_borders]))
    frame_corner(ax, 0, width, width, edgecolor=FOUND)
    magnified = n > _PIXELS and 0 < k < _MAGNIFIED * n
    ax.set(title=f"The {k} found vertices first", xlabel="their block magnified" if magnified else "")


def _bins(vertices: Vertices, most: int) -> list[Vertices]:
    """The vertices in up to `most` runs of about equal length."""
    if not len(vertices):
        return []
    borders = np.linspace(0, len(vertices), min(len(vertices), most) + 1)
    return np.split(vertices, borders[1:-1].astype(int))


def _draw_bins(ax: Any, graph: Graph, bins: list[Vertices], borders: Array) -> None:
    """Shade the density between every two bins. `borders` are where the bins start and end on the axes."""
    from matplotlib.colors import PowerNorm

    if bins:
        power = 1.0
        if graph.n > _PIXELS:
            power = np.log(_TYPICAL_SHADE) / np.log(np.clip(graph.density, _LEAST_DENSITY, _TYPICAL_SHADE))
        ax.pcolormesh(
            borders, borders, _densities(graph, bins), cmap="Greys", norm=PowerNorm(power, 0, 1), rasterized=True
        )
        ax.set(xlim=(0, borders[-1]), ylim=(borders[-1], 0))
    ax.set(aspect="equal", xticks=[], yticks=[])


def _densities(graph: Graph, bins: list[Vertices]) -> Array:
    """The share of the pairs that are edges, between every two bins."""
    sizes = np.array([len(vertices) for vertices in bins])
    order = np.concatenate(bins)
    starts = np.cumsum(sizes) - sizes
    edges = np.array([np.add.reduceat(adjacency_of(graph).count_in(vertices)[order], starts) for vertices in bins])
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return np.asarray(edges / np.maximum(pairs, 1))
