"""The report on a search for blocks: what is particular to blocks, put into the terms of a `Page`."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from hiddenclique.blocks import wording
from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.core.display import harmless
from hiddenclique.io.measurements import Matrix
from hiddenclique.plots.heat import heat
from hiddenclique.reports.drawing import heat_svg
from hiddenclique.reports.page import MEMBER_ROWS, Detail, Finding, Page, shown_name, undetailed, within_limits

#: The pixels on a side of a picture. Each costs a few bytes of the page.
_PIXELS = 48


class _Line(NamedTuple):
    """A row or a column of a block."""

    title: Hashable
    axis: str
    mean_inside: float | None
    mean_outside: float | None


def blocks_page(matrix: Matrix, blocks: Blocks, name: str | None) -> Page:
    """The page on some blocks of a matrix."""
    lines = [_lines(block, blocks.symmetric) for block in blocks]
    listed, detailed = within_limits(list(map(len, lines)))
    findings = [
        Finding(
            title=f"Block {i + 1}",
            notable=block.direction == "raised",
            facts=wording.figures(block),
            names=[line.title for line in lines[i]],
            detail=_detail(matrix, blocks, block, lines[i]) if i < detailed else None,
        )
        for i, block in enumerate(blocks[:listed])
    ]
    omissions = []
    if listed < blocks.total:
        omissions.append(f"This page has only the first {listed:,} blocks.")
    if detailed < listed:
        omissions.append(undetailed("block", detailed))
    return Page(
        title=f"Blocks in {harmless(name)}" if name else "Blocks in a matrix",
        noun="block",
        verdict=blocks.verdict,
        meaning=wording.meaning(blocks),
        incomplete=blocks.stopped != "done",
        findings=findings,
        total=blocks.total,
        omissions=omissions,
        about={
            "How the matrix was read": _input(matrix, name),
            "How to read this page": [*wording.TERMS.items(), ("null model", f"Chance means {blocks.null_model}.")],
        },
    )


def _input(matrix: Matrix, name: str | None) -> list[tuple[str, str]]:
    """The terms and texts that describe the input."""
    entries = []
    if name:
        entries.append(("name", harmless(name)))
    entries.append(("size", harmless(matrix.size)))
    return entries + [("notes", harmless(note)) for note in matrix.notes]


def _lines(block: Block, symmetric: bool) -> list[_Line]:
    """A block's rows and columns. The shorter side comes first, so that a long one does not bury it."""
    axes = ["row"] * len(block.rows) + ["column"] * len(block.columns)
    lines = list(map(_Line, block.rows + block.columns, axes, block.means_inside, block.means_outside))
    rows, columns = lines[: len(block.rows)], lines[len(block.rows) :]
    if symmetric:
        return rows
    return rows + columns if len(rows) <= len(columns) else columns + rows


def _detail(matrix: Matrix, blocks: Blocks, block: Block, lines: list[_Line]) -> Detail:
    ranked_line = blocks.ranked.removesuffix("s")
    caption = (
        f"The matrix with the block first, in the frame. Red is high and blue is low for its {ranked_line}. "
        "A small block is magnified, and a pixel may average many values."
    )
    pixels = heat(matrix, blocks.ranked, np.array(block.row_numbers), np.array(block.column_numbers), _PIXELS)
    titles = ["title", "axis", "mean inside", "mean outside"]
    rows = [
        [shown_name(line.title), line.axis, wording.number(line.mean_inside), wording.number(line.mean_outside)]
        for line in lines[:MEMBER_ROWS]
    ]
    return Detail(wording.why(block, blocks.ranked), wording.CAVEAT, heat_svg(pixels, caption), caption, titles, rows)
