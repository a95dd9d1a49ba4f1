"""The heat map of a real-valued matrix, before and after a block is put first."""

from typing import Any, NamedTuple

import numpy as np

from hiddenclique.blocks import wording
from hiddenclique.blocks.result import Blocks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.core.errors import InputError
from hiddenclique.io.measurements import Matrix, as_matrix
from hiddenclique.theory.ranks import normal_scores

#: The most pixels on a side, and the share of them that a small block is magnified to.
_PIXELS, _MAGNIFIED = 240, 0.25
#: A pixel averages at most this many rows, which keeps the picture of a huge matrix quick.
_ROWS_TO_A_PIXEL = 12
#: The most titles along a side. More would overprint.
_TITLES = 40
#: The colours run from blue to red over normal scores up to this size.
REACH = 2.0


class Heat(NamedTuple):
    """The mean normal score in each pixel. The first `inside` pixels of each side are the block's."""

    scores: Array
    inside: tuple[int, int]


def heat(matrix: Matrix, ranked: str, rows: Vertices, columns: Vertices, pixels: int = _PIXELS) -> Heat:
    """A picture of a matrix with some rows and columns first. Values are ranked as the search ranked them."""
    if ranked == "columns":
        flipped = Matrix(matrix.values.T, matrix.columns, matrix.rows, matrix.symmetric)
        scores, (width, height) = heat(flipped, "rows", columns, rows, pixels)
        return Heat(scores.T, (height, width))
    (down, height), (across, width) = (
        _bins(own, n, pixels) for own, n in zip((rows, columns), matrix.values.shape, strict=True)
    )
    order, firsts = np.concatenate(across), np.cumsum([0, *map(len, across[:-1])])
    scores = np.empty((len(down), len(across)))
    for out, lines in zip(scores, down, strict=True):
        lines = lines[:: 1 + (len(lines) - 1) // _ROWS_TO_A_PIXEL]
        values = matrix.values[lines].astype(np.float64)
        if matrix.symmetric:
            values[np.arange(len(lines)), lines] = np.nan
        strip = normal_scores(values)[:, order]
        sums, counts = (
            np.add.reduceat(own, firsts) for own in (np.nansum(strip, axis=0), (strip == strip).sum(axis=0))
        )
        out[:] = sums / np.where(counts, counts, np.nan)
    return Heat(scores, (height, width))


def _bins(members: Vertices, n: int, pixels: int) -> tuple[list[Vertices], int]:
    """The lines in each pixel of a side, with the members first, and the number of the members' pixels."""
    rest = np.delete(np.arange(n), members)
    inside = min(len(members), max(1, round(pixels * min(max(len(members) / n, _MAGNIFIED), 0.9))))
    counts = (len(members), len(rest)) if n <= pixels else (inside, min(len(rest), pixels - inside))
    parts = (np.array_split(own, count) for own, count in zip((members, rest), counts, strict=True) if count)
    return [lines for part in parts for lines in part], counts[0]


def heat_map(matrix: Any, blocks: Blocks, rank: int = 1, title: str = "") -> Any:
    """A figure of a matrix as it was given, and with the block of this `rank`, from 1, put first.

    Colours are the normal scores of the values within their rows, or within their columns if the search ranked those.
    With no blocks, the figure shows only the matrix as given.
    """
    from matplotlib import colormaps
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    if blocks and rank not in range(1, len(blocks) + 1):
        raise InputError(f"rank must be from 1 to {len(blocks)}, not {rank!r}")
    matrix, none = as_matrix(matrix), np.empty(0, np.int64)
    block = blocks[rank - 1] if blocks else None
    orders = [(none, none), *([(np.array(block.row_numbers), np.array(block.column_numbers))] if block else [])]
    figure = Figure(figsize=(1 + 5.5 * len(orders), 6.6), layout="constrained")
    axes = figure.subplots(1, len(orders), squeeze=False)[0]
    colours = colormaps["RdBu_r"].with_extremes(bad="0.6")
    for ax, order in zip(axes, orders, strict=True):
        scores, (height, width) = heat(matrix, blocks.ranked, *order)
        image = ax.imshow(scores, cmap=colours, vmin=-REACH, vmax=REACH, aspect="auto", interpolation="nearest")
        for axis, titles, members, pixels, noun in zip(
            (ax.yaxis, ax.xaxis), (matrix.rows, matrix.columns), order, scores.shape, ("row", "column"), strict=True
        ):
            lines = np.append(members, np.delete(np.arange(len(titles)), members)) if len(titles) <= _TITLES else none
            names = [shortened(harmless(titles[i]), 18) for i in lines.tolist()]
            axis.set_ticks(range(len(names)), names, fontsize=7, rotation=90 * (noun == "column"), parse_math=False)
            binned = ", the block magnified" if len(members) else f", about {len(titles) / pixels:,.0f} to a pixel"
            magnified = len(titles) > (pixels if len(members) else 1.5 * pixels) and len(members) < _MAGNIFIED * len(
                titles
            )
            axis.set_label_text(counted(len(titles), noun) + binned * magnified)
        if height:
            ax.add_patch(Rectangle((-0.5, -0.5), width, height, fill=False, linewidth=2, clip_on=False, zorder=3))
        ax.set_title(f"Block {rank} first" if height else "As given")
    figure.colorbar(image, ax=axes, shrink=0.7, label=f"normal score within the {blocks.ranked[:-1]}", extend="both")
    figure.suptitle(
        title or blocks.verdict + (f"\nBlock {rank}: {wording.headline(block)}" if block else ""), parse_math=False
    )
    return figure
