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
from hiddenclique.groups import wording
from hiddenclique.groups.result import Group
from hiddenclique.io.objects import as_graph
from hiddenclique.plots.common import graph_and_set
from hiddenclique.plots.evolution import has_trace, state_evolution
from hiddenclique.plots.matrices import adjacency
from hiddenclique.plots.networks import network
from hiddenclique.plots.values import scores, spectrum

#: Up to this size a network picture says more than the spectrum, however dense the graph; past this one, the
#: spectrum takes too long.
_SMALL, _LARGE = 140, 30_000
#: The most groups in one figure, and the side of each one's panel in inches.
MOST_PANELS, _PANEL = 25, 7
#: The most missing characters that a warning names.
_NAMED = 12


def overview(graph: Any, found: Any, title: str = "") -> Any:
    """A figure of one found set, as `--plot` draws it.

    It shows the set as a network if the graph is small, sparse or two-sided, and otherwise the spectrum.
    """
    from matplotlib.figure import Figure

    graph, members = graph_and_set(graph, found)
    if len(members) and (graph.n <= _SMALL or graph.density < 3 * DENSE_FROM or graph.sides is not None):
        figure = Figure(figsize=(12, 8), layout="constrained")
        axes = figure.subplot_mosaic("NNA;NNB")
        network(graph, found, axes["N"])
    else:
        traced = has_trace(found) and 0 < len(members) < graph.n
        figure = Figure(figsize=(9, 13.2 if traced else 9.6), layout="constrained")
        panels = ["AB", "SE" if graph.n <= _LARGE else "SS", *["TT"] * traced]
        axes = figure.subplot_mosaic(";".join(panels), height_ratios=[3, 2, 2][: len(panels)])
        scores(graph, found, axes["S"])
        if traced:
            state_evolution(graph, found, ax=axes["T"])
        if "E" in axes:
            spectrum(graph, axes["E"])
    adjacency(graph, found, [axes["A"], axes["B"]])
    figure.suptitle(title, parse_math=False)
    return figure


def gallery(graph: Any, groups: Sequence[Group], title: str = "", *, top: int = 4) -> Any:
    """A figure with the network picture of each of the first `top` groups, up to 25, under its rank and figures."""
    from matplotlib.figure import Figure

    graph, drawn = as_graph(graph), groups[: checks.whole("top", top, 1, MOST_PANELS)]
    columns = max(1, len(drawn) if len(drawn) <= 3 else math.ceil(math.sqrt(len(drawn))))
    rows = max(1, math.ceil(len(drawn) / columns))
    figure = Figure(figsize=(_PANEL * columns, _PANEL * rows + 0.4), layout="constrained")
    for rank, group in enumerate(drawn, 1):
        ax = network(graph, group, figure.add_subplot(rows, columns, rank, anchor="N"), neighbours=20)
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
    format = picture_format(path)
    with whole_file(path) as stream, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        # Older versions of Matplotlib add this to each missing character of some scripts.
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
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

    named = " ".join(missing[:_NAMED]) + f" and {len(missing) - _NAMED} more" * (len(missing) > _NAMED)
    return (
        f"the font has no glyph for {named}, so {path} shows boxes in their place. Name a font that has them in a "
        "file called matplotlibrc in the working folder, as in 'font.family: DejaVu Sans, Noto Sans CJK JP'. If that "
        f"font is newly installed, also delete the fontlist files in {get_cachedir()}"
    )
