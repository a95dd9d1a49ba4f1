"""Per-vertex scores, and the spectrum."""

import math
from typing import Any

import numpy as np

from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.linear_algebra import centred, top_eigenvectors
from hiddenclique.io.objects import as_graph
from hiddenclique.plots.common import FOUND, OTHER, axes_or_new, graph_and_set, legend_below

#: Beyond this size only the top of the spectrum is computed.
_WHOLE_SPECTRUM = 3000
#: The eigenvalues that make the top.
_TOP = 3
#: A density is kept this far from 0 and 1, because W divides by √(p(1-p)).
_DENSITY_MARGIN = 1e-9


def scores(graph: Any, found: Any, ax: Any = None, *, planted: Any = None) -> Any:
    """Draw each vertex's score, or if the method has none its links into the found set. A `planted` set is ringed."""
    graph, members = graph_and_set(graph, found)
    ax = axes_or_new(ax)
    values = getattr(found, "scores", None)
    quantity = "score"
    if values is None:
        values = adjacency_of(graph).count_in(members)
        quantity = "links into the found set"
    rest = np.delete(np.arange(graph.n), members)
    ax.plot(rest, values[rest], ".", color=OTHER, markersize=3, rasterized=True, label="others")
    ax.plot(members, values[members], ".", color=FOUND, markersize=6, label="found")
    if planted is not None:
        _, ringed = graph_and_set(graph, planted)
        ax.plot(ringed, values[ringed], "o", color="black", fillstyle="none", markeredgewidth=0.7, label="planted")
    ax.set(title="Each vertex", xlabel="vertex, in the order given", ylabel=quantity)
    legend_below(ax, columns=3)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def spectrum(graph: Any, ax: Any = None, *, p: float | None = None) -> Any:
    """Draw the eigenvalues of W = (A - p)/√(p(1-p)) against Wigner's semicircle; of a large graph, the top three."""
    graph = as_graph(graph)
    ax = axes_or_new(ax)
    n = graph.n
    if p is None:
        p = graph.density
    p = min(max(p, _DENSITY_MARGIN), 1 - _DENSITY_MARGIN)
    edge = 2 * math.sqrt(max(n, 1))

    if n <= _WHOLE_SPECTRUM:
        values = np.linalg.eigvalsh((graph.to_numpy() - p * (1 - np.eye(n))) / math.sqrt(p * (1 - p)))
        ax.hist(values, bins=max(10, min(60, n // 10)), density=n > 1, color=OTHER, label="eigenvalues")
        # The largest eigenvalue of pure noise strays from the edge by a share of order n^(-2/3).
        marked = values[values > edge * (1 + 2 * max(n, 1) ** (-2 / 3))]
        label = "outliers"
    else:
        marked = top_eigenvectors(centred(adjacency_of(graph), p), n, _TOP, np.random.default_rng(0))[0]
        label = f"top {_TOP} eigenvalues"

    x = np.linspace(-edge, edge, 301)
    semicircle = 2 * np.sqrt(np.maximum(edge**2 - x**2, 0)) / (math.pi * edge**2)
    ax.plot(x, semicircle, color="black", label="semicircle")
    if len(marked):
        ax.plot(marked, np.zeros(len(marked)), "^", color=FOUND, markersize=9, clip_on=False, zorder=3, label=label)
    ax.set(title="Spectrum", xlabel="eigenvalue of the centred matrix", yticks=[], ylim=(0, None))
    legend_below(ax, columns=3)
    ax.spines[["top", "right", "left"]].set_visible(False)
    return ax
