"""Whole figures, and their files."""

import os
import warnings
from pathlib import Path
from typing import Any

from hiddenclique.core.errors import InputError
from hiddenclique.core.files import whole_file
from hiddenclique.graph.base import DENSE_FROM
from hiddenclique.plots.common import graph_and_set
from hiddenclique.plots.matrices import adjacency
from hiddenclique.plots.networks import network
from hiddenclique.plots.values import scores, spectrum

#: Up to this size a network picture says more than the spectrum, however dense the graph; past this one, the
#: spectrum takes too long.
_SMALL, _LARGE = 140, 30_000


def overview(graph: Any, found: Any, title: str = "") -> Any:
    """A figure of the pictures that suit the graph: the network if it is small or sparse, else the spectrum."""
    from matplotlib.figure import Figure

    graph, members = graph_and_set(graph, found)
    if len(members) and (graph.n <= _SMALL or graph.density < 3 * DENSE_FROM):
        figure = Figure(figsize=(12, 8), layout="constrained")
        axes = figure.subplot_mosaic("NNA;NNB")
        network(graph, found, axes["N"])
    else:
        figure = Figure(figsize=(9, 9.6), layout="constrained")
        axes = figure.subplot_mosaic("AB;SE" if graph.n <= _LARGE else "AB;SS", height_ratios=[3, 2])
        scores(graph, found, axes["S"])
        if "E" in axes:
            spectrum(graph, axes["E"])
    adjacency(graph, found, [axes["A"], axes["B"]])
    figure.suptitle(title, parse_math=False)
    return figure


def picture_format(path: str | os.PathLike[str]) -> str:
    """The format that a picture's file name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(f"a picture's name must end in .png, .svg or .pdf, and {path} does not")
    return suffix[1:]


def save(figure: Any, path: str | os.PathLike[str]) -> None:
    """Write a figure as PNG, SVG or PDF. The file appears whole or not at all."""
    format = picture_format(path)
    with whole_file(path) as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format=format, dpi=130)
