"""The adjacency matrix, before and after the found set is put first."""

from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.plots.common import FOUND, axes_or_new, graph_and_set

#: The most rows of pixels, and the share of them that a small found set is magnified to.
_PIXELS, _MAGNIFIED = 240, 0.2


def _densities(graph: Graph, bins: list[Vertices]) -> Array:
    """The share of the pairs that are edges, between every two bins."""
    sizes = np.array([len(vertices) for vertices in bins])
    order, firsts = np.concatenate(bins), np.cumsum(sizes) - sizes
    edges = np.array([np.add.reduceat(adjacency_of(graph).count_in(vertices)[order], firsts) for vertices in bins])
    return np.asarray(edges / np.maximum(np.outer(sizes, sizes) - np.diag(sizes), 1))


def _bins(vertices: Vertices, most: int) -> list[Vertices]:
    return (
        np.split(vertices, np.linspace(0, len(vertices), min(len(vertices), most) + 1)[1:-1].astype(int))
        if len(vertices)
        else []
    )


def adjacency(graph: Any, found: Any, axes: Any = None) -> Any:
    """Draw on two axes the adjacency matrix as given, and with the found set first. A large one is binned."""
    from matplotlib.colors import PowerNorm
    from matplotlib.patches import Rectangle

    graph, members = graph_and_set(graph, found)
    axes, n, k = axes_or_new(axes, 2, (9, 4.8)), graph.n, len(members)
    rest = np.delete(np.arange(n), members)
    room = k if n <= _PIXELS else round(_PIXELS * min(max(k / n, _MAGNIFIED), 0.99))
    inside = _bins(members, room)
    width = room if k else 0
    outside = _bins(rest, _PIXELS - width)
    # In a sparse graph the shades that matter are all near white, so they are stretched.
    shades = PowerNorm(np.log(0.25) / np.log(np.clip(graph.density, 1e-6, 0.25)) if n > _PIXELS else 1, 0, 1)

    plain = _bins(np.arange(n), _PIXELS)
    edges = np.concatenate([np.linspace(0, width, len(inside) + 1)[:-1], width + np.arange(len(outside) + 1)])
    for ax, bins, ticks in zip(
        axes, (plain, inside + outside), (np.linspace(0, n, len(plain) + 1), edges), strict=True
    ):
        if bins:
            ax.pcolormesh(ticks, ticks, _densities(graph, bins), cmap="Greys", norm=shades, rasterized=True)
            ax.set(xlim=(0, ticks[-1]), ylim=(ticks[-1], 0))
        ax.set(aspect="equal", xticks=[], yticks=[])
    axes[1].add_patch(
        Rectangle((0, 0), width, width, fill=False, edgecolor=FOUND, linewidth=2, clip_on=False, zorder=3)
    )
    axes[0].set(
        title="As given", xlabel=f"{n:,} vertices" + (f", about {n / _PIXELS:,.0f} to a pixel" * (n > 1.5 * _PIXELS))
    )
    axes[1].set(
        title=f"The {k} found vertices first", xlabel="their block magnified" * (n > _PIXELS and 0 < k < _MAGNIFIED * n)
    )
    return axes
