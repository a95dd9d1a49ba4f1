"""The report on a search for blocks: what is particular to blocks, put into the terms of a `Page`."""

from collections.abc import Hashable
from itertools import groupby

import numpy as np

from hiddenclique.blocks import wording
from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.core.display import harmless, shortened
from hiddenclique.io.measurements import Matrix
from hiddenclique.plots.heat import REACH, heat
from hiddenclique.reports.page import MEMBER_ROWS, Detail, Finding, Page, rendered, undetailed, within_limits

#: The pixels on a side of a picture. Each costs a few bytes of the page.
_PIXELS = 48
#: The colours from lowered to raised, and then that of a pixel with no values.
_SHADES = "#1b4f8a", "#5b8fc2", "#b4cde4", "#f4f4f4", "#f5c0a4", "#e07b4f", "#b5330a", "#999999"
#: The longest title that a table shows whole.
_LONGEST = 120

Member = tuple[Hashable, str, float | None, float | None]


def blocks_page(matrix: Matrix, blocks: Blocks, name: str | None) -> Page:
    """The page on some blocks of a matrix."""
    members = [_members(block, blocks.symmetric) for block in blocks]
    listed, pictured = within_limits(list(map(len, members)))
    findings = [
        Finding(
            title=f"Block {i + 1}",
            notable=block.direction == "raised",
            facts=wording.figures(block),
            names=[member[0] for member in members[i]],
            detail=_detail(matrix, blocks, block, members[i]) if i < pictured else None,
        )
        for i, block in enumerate(blocks[:listed])
    ]
    read = [("name", harmless(name))] if name else []
    read += [("notes" if i else "size", harmless(text)) for i, text in enumerate([matrix.size, *matrix.notes])]
    return Page(
        title=f"Blocks in {harmless(name)}" if name else "Blocks in a matrix",
        noun="block",
        verdict=blocks.verdict,
        meaning=wording.meaning(blocks),
        incomplete=blocks.stopped != "done",
        findings=findings,
        total=blocks.total,
        omissions=[f"This page has only the first {listed:,} blocks."] * (listed < blocks.total)
        + undetailed("block", listed, pictured),
        about={
            "How the matrix was read": read,
            "How to read this page": [*wording.TERMS.items(), ("null model", f"Chance means {blocks.null_model}.")],
        },
    )


def _members(block: Block, symmetric: bool) -> list[Member]:
    """A block's lines with their axes and means. The shorter side comes first, so that a long one does not bury it."""
    axes = ["row"] * len(block.rows) + ["column"] * len(block.columns)
    lines = list(zip(block.rows + block.columns, axes, block.means_inside, block.means_outside, strict=True))
    rows, columns = lines[: len(block.rows)], lines[len(block.rows) :]
    return rows if symmetric else rows + columns if len(rows) <= len(columns) else columns + rows


def _detail(matrix: Matrix, blocks: Blocks, block: Block, members: list[Member]) -> Detail:
    caption = (
        f"The matrix with the block first, in the frame. Red is high and blue is low for its {blocks.ranked[:-1]}. "
        "A small block is magnified, and a pixel may average many values."
    )
    scores, inside = heat(matrix, blocks.ranked, np.array(block.row_numbers), np.array(block.column_numbers), _PIXELS)
    middle = (len(_SHADES) - 2) // 2
    levels = np.nan_to_num(middle + np.rint(np.clip(scores / REACH, -1, 1) * middle), nan=-1).astype(int)
    paths = dict.fromkeys(_SHADES, "")
    for y, row in enumerate(levels.tolist()):
        x = 0
        for level, run in groupby(row):
            paths[_SHADES[level]] += f"M{x} {y}.5h{(length := len(list(run)))}"
            x += length
    height, width = scores.shape
    picture = rendered("heat.svg", shades=paths.items(), height=height, width=width, inside=inside, caption=caption)
    rows = [
        [shortened(harmless(title), _LONGEST), axis, *map(wording.number, means)]
        for title, axis, *means in members[:MEMBER_ROWS]
    ]
    titles = ["title", "axis", "mean inside", "mean outside"]
    return Detail(wording.why(block, blocks.ranked), wording.CAVEAT, picture, caption, titles, rows)
