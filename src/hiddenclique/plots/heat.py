"""The heat map of a real-valued matrix, before and after a block is put first."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.blocks import wording
from hiddenclique.blocks.arrays import other_lines, thinned
from hiddenclique.blocks.result import Blocks
from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.core.errors import InputError
from hiddenclique.io.measurements import Matrix, as_matrix
from hiddenclique.io.objects import is_sparse
from hiddenclique.plots.common import BINNED_FROM, frame_corner
from hiddenclique.theory.ranks import normal_scores

#: The most pixels on a side.
_PIXELS = 240
#: A small block is magnified to this share of the pixels.
_MAGNIFIED = 0.25
#: A large block gets at most this share of them, so that the rest can still be seen.
_LARGEST_SHARE = 0.9
#: A pixel averages at most this many rows, which keeps the picture of a huge matrix quick.
_ROWS_TO_A_PIXEL = 12
#: A sparse matrix is made dense in at most this many columns for each pixel, and ranked within those.
_SPARSE_COLUMNS_TO_A_PIXEL = 40
#: The most titles along a side. More would overprint.
_TITLES = 40
#: A longer title is shortened, so that it leaves room for the picture.
_LONGEST_TITLE = 18
#: The colours run from blue to red over normal scores up to this size.
REACH = 2.0


class Heat(NamedTuple):
    """The mean normal score in each pixel. The first `inside` pixels of each side are the block's."""

    scores: Array
    inside: tuple[int, int]


def heat(matrix: Matrix, ranked: str, rows: Vertices, columns: Vertices, pixels: int = _PIXELS) -> Heat:
    """A picture of a matrix with some rows and columns first. Values are ranked as the search ranked them."""
    if ranked == "columns":
        scores, (width, height) = heat(_flipped(matrix), "rows", columns, rows, pixels)
        return Heat(scores.T, (height, width))
    row_bins, height = _bins(rows, matrix.values.shape[0], pixels)
    column_bins, width = _bins(columns, matrix.values.shape[1], pixels)
    if is_sparse(matrix.values):
        column_bins = [thinned(lines, _SPARSE_COLUMNS_TO_A_PIXEL) for lines in column_bins]
    column_order = np.concatenate(column_bins)
    bin_starts = np.cumsum([0, *map(len, column_bins[:-1])])
    scores = np.empty((len(row_bins), len(column_bins)))
    for y, lines in enumerate(row_bins):
        strip = _scores(matrix, lines[:: math.ceil(len(lines) / _ROWS_TO_A_PIXEL)], column_order)
        sums = np.add.reduceat(np.nansum(strip, axis=0), bin_starts)
        counts = np.add.reduceat(np.count_nonzero(~np.isnan(strip), axis=0), bin_starts)
        scores[y] = sums / np.where(counts, counts, np.nan)
    return Heat(scores, (height, width))


def close_up(matrix: Matrix, ranked: str, rows: Vertices, columns: Vertices) -> Array:
    """The normal scores of the cells where a few rows and columns cross."""
    if ranked == "columns":
        return close_up(_flipped(matrix), "rows", columns, rows).T
    return _scores(matrix, rows, np.arange(matrix.values.shape[1]))[:, columns]


def _flipped(matrix: Matrix) -> Matrix:
    return Matrix(matrix.values.T, matrix.columns, matrix.rows, matrix.symmetric)


def _scores(matrix: Matrix, rows: Vertices, columns: Vertices) -> Array:
    """The normal scores in some columns of a few rows. A symmetric matrix's diagonal is missing."""
    if is_sparse(matrix.values):
        return normal_scores(matrix.values[rows][:, columns].toarray().astype(np.float64))
    values = matrix.values[rows].astype(np.float64)
    if matrix.symmetric:
        values[np.arange(len(rows)), rows] = np.nan
    return normal_scores(values)[:, columns]


def _bins(members: Vertices, n: int, pixels: int) -> tuple[list[Vertices], int]:
    """The lines in each pixel of a side, with the members first, and the number of the members' pixels."""
    rest = other_lines(members, n)
    inside = len(members)
    outside = len(rest)
    if n > pixels:
        share = min(max(len(members) / n, _MAGNIFIED), _LARGEST_SHARE)
        inside = min(inside, max(1, round(pixels * share)))
        outside = min(outside, pixels - inside)
    bins = []
    if inside:
        bins += np.array_split(members, inside)
    if outside:
        bins += np.array_split(rest, outside)
    return bins, inside


def heat_map(matrix: Any, blocks: Blocks, rank: int = 1, title: str = "") -> Any:
    """A figure of a matrix as it was given, and with the block of this `rank`, from 1, put first.

    Colours are the normal scores of the values within their rows, or within their columns if the search ranked those.
    With no blocks, the figure shows only the matrix as given.
    """
    from matplotlib.figure import Figure

    if blocks and rank not in range(1, len(blocks) + 1):
        raise InputError(f"rank must be from 1 to {len(blocks)}, not {rank!r}")
    matrix = as_matrix(matrix)
    panels = 2 if blocks else 1
    figure = Figure(figsize=(1 + 5.5 * panels, 6.6), layout="constrained")
    axes = figure.subplots(1, panels, squeeze=False)[0]

    image = _draw_panel(axes[0], matrix, blocks.ranked, no_vertices(), no_vertices())
    axes[0].set_title("As given")
    summary = blocks.verdict
    if blocks:
        block = blocks[rank - 1]
        _draw_panel(axes[1], matrix, blocks.ranked, np.array(block.row_numbers), np.array(block.column_numbers))
        axes[1].set_title(f"Block {rank} first")
        summary += f"\nBlock {rank}: {wording.headline(block)}"

    line = blocks.ranked.removesuffix("s")
    figure.colorbar(image, ax=axes, shrink=0.7, label=f"normal score within the {line}", extend="both")
    figure.suptitle(title or summary, parse_math=False)
    return figure


def _draw_panel(ax: Any, matrix: Matrix, ranked: str, rows: Vertices, columns: Vertices) -> Any:
    """Draw the matrix with some rows and columns first, and return the image."""
    from matplotlib import colormaps

    scores, (height, width) = heat(matrix, ranked, rows, columns)
    colours = colormaps["RdBu_r"].with_extremes(bad="0.6")
    image = ax.imshow(scores, cmap=colours, vmin=-REACH, vmax=REACH, aspect="auto", interpolation="nearest")
    _set_titles(ax.yaxis, matrix.rows, rows, rotation=0)
    _set_titles(ax.xaxis, matrix.columns, columns, rotation=90)
    ax.set_ylabel(_side_label("row", len(matrix.rows), len(rows), scores.shape[0]))
    ax.set_xlabel(_side_label("column", len(matrix.columns), len(columns), scores.shape[1]))
    if height:
        frame_corner(ax, -0.5, width, height)
    return image


def _set_titles(axis: Any, titles: Sequence[Hashable], members: Vertices, rotation: int) -> None:
    """Write the titles of a side's lines along it, the members first, unless there are too many."""
    names = []
    if len(titles) <= _TITLES:
        lines = np.append(members, other_lines(members, len(titles)))
        names = [shortened(harmless(titles[i]), _LONGEST_TITLE) for i in lines.tolist()]
    axis.set_ticks(range(len(names)), names, fontsize=7, rotation=rotation, parse_math=False)


def _side_label(noun: str, n: int, members: int, pixels: int) -> str:
    """How many lines a side has, and how they were fitted into its pixels."""
    label = counted(n, noun)
    if not members and n > BINNED_FROM * pixels:
        return f"{label}, about {n / pixels:,.0f} to a pixel"
    if 0 < members < _MAGNIFIED * n and n > pixels:
        return f"{label}, the block magnified"
    return label
