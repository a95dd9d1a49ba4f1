"""Whole figures, and their files."""

import math
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hiddenclique.core import checks
from hiddenclique.core.errors import InputError, MissingGlyphsWarning
from hiddenclique.core.files import whole_file
from hiddenclique.graph.adjacency import DENSE_FROM
from hiddenclique.graph.graph import Graph
from hiddenclique.groups import wording
from hiddenclique.groups.result import Group
from hiddenclique.io.objects import as_graph
from hiddenclique.plots.common import graph_and_set
from hiddenclique.plots.evolution import has_trace, state_evolution
from hiddenclique.plots.matrices import adjacency
from hiddenclique.plots.networks import network
from hiddenclique.plots.values import scores, spectrum

#: Up to this size a network picture says more than the spectrum, however dense the graph.
_SMALL = 140
#: Below this density it does so at any size.
_SPARSE = 3 * DENSE_FROM
#: Past this size the spectrum takes too long.
_LARGE = 30_000
#: The most groups in one figure.
MOST_PANELS = 25
#: The side of each group's panel, in inches.
_PANEL = 7
#: Up to this many panels stand in one row, and more form a square.
_ONE_ROW = 3
#: The most missing characters that a warning names.
_NAMED = 12


def overview(graph: Any, found: Any, title: str = "") -> Any:
    """A figure of one found set, as `--plot` draws it.

    It shows the set as a network if the graph is small, sparse or two-sided, and otherwise the spectrum.
    """
    graph, members = graph_and_set(graph, found)
    if len(members) and (graph.n <= _SMALL or graph.density < _SPARSE or graph.sides is not None):
        figure, axes = _figure_with_network(graph, found)
    else:
        figure, axes = _figure_with_scores(graph, found, traced=has_trace(found) and 0 < len(members) < graph.n)
    adjacency(graph, found, [axes["as given"], axes["found first"]])
    figure.suptitle(title, parse_math=False)
    return figure


def _figure_with_network(graph: Graph, found: Any) -> tuple[Any, dict[str, Any]]:
    """A figure and its axes by name. The two for the adjacency matrix are still empty."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 8), layout="constrained")
    panels: Any = [["network", "network", "as given"], ["network", "network", "found first"]]
    axes = figure.subplot_mosaic(panels)
    network(graph, found, axes["network"])
    return figure, axes


def _figure_with_scores(graph: Graph, found: Any, traced: bool) -> tuple[Any, dict[str, Any]]:
    """The same with the scores, the spectrum if it is quick, and the course of message passing if it was `traced`."""
    from matplotlib.figure import Figure

    panels: Any = [["as given", "found first"], ["scores", "spectrum" if graph.n <= _LARGE else "scores"]]
    height_ratios = [3, 2]
    if traced:
        panels.append(["evolution", "evolution"])
        height_ratios.append(2)
    figure = Figure(figsize=(9, 13.2 if traced else 9.6), layout="constrained")
    axes = figure.subplot_mosaic(panels, height_ratios=height_ratios)
    scores(graph, found, axes["scores"])
    if traced:
        state_evolution(graph, found, ax=axes["evolution"])
    if "spectrum" in axes:
        spectrum(graph, axes["spectrum"])
    return figure, axes


def gallery(graph: Any, groups: Sequence[Group], title: str = "", *, top: int = 4) -> Any:
    """A figure with the network picture of each of the first `top` groups, up to 25, under its rank and figures."""
    from matplotlib.figure import Figure

    graph = as_graph(graph)
    drawn = groups[: checks.whole("top", top, 1, MOST_PANELS)]
    columns = max(1, len(drawn)) if len(drawn) <= _ONE_ROW else math.ceil(math.sqrt(len(drawn)))
    rows = max(1, math.ceil(len(drawn) / columns))
    figure = Figure(figsize=(_PANEL * columns, _PANEL * rows + 0.4), layout="constrained")
    for rank, group in enumerate(drawn, 1):
        ax = figure.add_subplot(rows, columns, rank, anchor="N")
        network(graph, group, ax, neighbours=20)
        ax.set_title(f"Group {rank}: {wording.headline(group)}\n{ax.get_title()}", fontsize=10.5)
    figure.suptitle(title, parse_math=False)
    return figure


def picture_format(path: str | os.PathLike[str]) -> str:
    """The format that a picture's file name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg", ".pdf"):
        raise InputError(f"a picture's name must end in .png, .svg or .pdf, and {path} does not")
    return suffix[1:]


def save(figure: Any, path: str | os.PathLike[str]) -> None:
    """Write a figure as PNG, SVG or PDF. The file appears whole or not at all.

    Warns:
        MissingGlyphsWarning: Once, if the fonts lack characters of the labels. It names them, and the remedy.
    """
    from matplotlib import rc_context

    format = picture_format(path)
    with whole_file(path) as stream, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        # Older versions of Matplotlib add this to each missing character of some scripts.
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        # Journals refuse the Type 3 fonts that Matplotlib puts into a PDF by default.
        with rc_context({"pdf.fonttype": 42}):
            figure.savefig(stream, format=format, dpi=130)
    missing = set()
    for warning in caught:
        if glyph := re.match(r"Glyph (\d+) .*missing", str(warning.message)):
            missing.add(chr(int(glyph[1])))
        else:
            warnings.warn_explicit(warning.message, warning.category, warning.filename, warning.lineno)
    if missing:
        warnings.warn(_about_glyphs(sorted(missing), path), MissingGlyphsWarning, stacklevel=2)


def _about_glyphs(missing: list[str], path: str | os.PathLike[str]) -> str:
    from matplotlib import get_cachedir

    named = " ".join(missing[:_NAMED])
    if len(missing) > _NAMED:
        named += f" and {len(missing) - _NAMED} more"
    return (
        f"the font has no glyph for {named}, so {path} shows boxes in their place. Name a font that has them in a "
        "file called matplotlibrc in the working folder, as in 'font.family: DejaVu Sans, Noto Sans CJK JP'. If that "
        f"font is newly installed, also delete the fontlist files in {get_cachedir()}"
    )
