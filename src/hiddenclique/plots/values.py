"""Per-vertex scores, and the spectrum."""

import math
from typing import Any

import numpy as np

from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.linear_algebra import centred, top_eigenvectors
from hiddenclique.io.objects import as_graph
from hiddenclique.plots.common import FOUND, OTHER, axes_or_new, graph_and_set

#: Beyond this size only the top of the spectrum is computed.
_WHOLE_SPECTRUM, _TOP = 3000, 3


def scores(graph: Any, found: Any, ax: Any = None) -> Any:
    """Draw each vertex's score, or if the method has none its links into the found set."""
    graph, members = graph_and_set(graph, found)
    ax, own = axes_or_new(ax), getattr(found, "scores", None)
    values = adjacency_of(graph).count_in(members) if own is None else own
    rest = np.delete(np.arange(graph.n), members)
    ax.plot(rest, values[rest], ".", color=OTHER, markersize=3, rasterized=True, label="others")
    ax.plot(members, values[members], ".", color=FOUND, markersize=6, label="found")
    ax.set(
        title="Each vertex",
        xlabel="vertex, in the order given",
        ylabel="links into the found set" if own is None else "score",
    )
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2, frameon=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def spectrum(graph: Any, ax: Any = None, *, p: float | None = None) -> Any:
    """Draw the eigenvalues of W = (A - p)/√(p(1-p)) against Wigner's semicircle; of a large graph, the top three."""
    graph, ax = as_graph(graph), axes_or_new(ax)
    n, p = graph.n, min(max(graph.density if p is None else p, 1e-9), 1 - 1e-9)
    edge = 2 * math.sqrt(max(n, 1))
    if n <= _WHOLE_SPECTRUM:
        values = np.linalg.eigvalsh((graph.to_numpy() - p * (1 - np.eye(n))) / math.sqrt(p * (1 - p)))
        ax.hist(values, bins=max(10, min(60, n // 10)), density=n > 1, color=OTHER, label="eigenvalues")
    else:
        values = top_eigenvectors(centred(adjacency_of(graph), p), n, _TOP, np.random.default_rng(0))[0]
    x = np.linspace(-edge, edge, 301)
    ax.plot(x, 2 * np.sqrt(np.maximum(edge**2 - x**2, 0)) / (math.pi * edge**2), color="black", label="semicircle")
    # The largest eigenvalue of pure noise strays from the edge by a share of order n^(-2/3).
    outliers = values[values > edge * (1 + 2 * max(n, 1) ** (-2 / 3))]
    marked, label = (outliers, "outliers") if n <= _WHOLE_SPECTRUM else (values, f"top {_TOP} eigenvalues")
    if len(marked):
        ax.plot(marked, np.zeros(len(marked)), "^", color=FOUND, markersize=9, clip_on=False, zorder=3, label=label)
    ax.set(title="Spectrum", xlabel="eigenvalue of the centred matrix", yticks=[], ylim=(0, None))
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=3, frameon=False)
    ax.spines[["top", "right", "left"]].set_visible(False)
    return ax
