"""The report on a search for blocks: what is particular to blocks, put into the terms of a `Page`."""

from collections import Counter

import numpy as np

from hiddenclique.blocks import wording
from hiddenclique.blocks.arrays import other_lines
from hiddenclique.blocks.result import Block, Blocks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.display import counted, harmless
from hiddenclique.io.measurements import Matrix
from hiddenclique.plots.heat import REACH, close_up, heat
from hiddenclique.reports.page import (
    MOST_NAMES,
    PICTURE_LINES,
    Detail,
    Finding,
    Kind,
    Legend,
    Listing,
    ListingColumn,
    Page,
    Picture,
    how_many_fit,
)

_AXES = "row", "column"
#: The pixels on a side of the picture of the whole matrix.
_PIXELS = 48
#: A close-up keeps so many of its lines on each side for those outside the block.
_BESIDE = 6
#: The significant digits of a mean in a table.
_DIGITS = 4
#: The symbols of a heat map, from lowered to raised, and that of a cell with no value.
_SHADES = "0123456"
_NO_VALUE = "x"
_SYMBOLS = {shade: (f"heat-{shade}", "") for shade in _SHADES} | {
    "0": ("heat-0", "low"),
    "3": ("heat-3", "usual"),
    "6": ("heat-6", "high"),
    _NO_VALUE: ("other", "no value"),
}
_TERMS = {
    "mean": "The mean of the block's values, in the matrix's own unit.",
    "mean inside": "The mean of its values within the block.",
    "mean outside": "The mean of its other values.",
    "position": "Its place among the matrix's rows or columns of measurements, from 1.",
}


def blocks_page(matrix: Matrix, blocks: Blocks, name: str | None) -> Page:
    """The page on some blocks of a matrix."""
    listed = blocks[: how_many_fit([sum(block.shape) for block in blocks])]
    names = _LineNames(matrix, listed)
    within = f"Colours compare a value with the rest of its {blocks.ranked.removesuffix('s')}."
    return Page(
        title=f"Blocks in {harmless(name)}" if name else "Blocks in a matrix",
        noun="block",
        verdict=blocks.verdict,
        meaning=wording.meaning(blocks),
        incomplete=blocks.stopped != "done",
        names=names.texts,
        has_all_names=names.are_all,
        findings=[_finding(block, names) for block in listed],
        details=[_detail(matrix, blocks, block, names) for block in listed],
        unlisted=[],
        total=blocks.total,
        omissions=[f"This page has only the first {len(listed):,} blocks."] if len(listed) < blocks.total else [],
        kinds={
            direction: Kind(f"{direction} block", wording.TERMS["block"], wording.CAVEAT, notable=False)
            for direction in sorted({block.direction for block in listed}, reverse=True)
        },
        legends={
            "close-up": Legend(
                "Close up", f"Some lines of the block, in the frame, and some others. {within}", _SYMBOLS
            ),
            "whole": Legend(
                "The whole matrix",
                f"The block is first, and is magnified if it is small. A cell may average many values. {within}",
                _SYMBOLS,
            ),
        },
        terms=wording.TERMS | _TERMS,
        about={
            "How the matrix was read": _input(matrix, name),
            "How the blocks were judged": [
                ("significant", wording.TERMS["significant"]),
                ("null model", f"Chance means {blocks.null_model}."),
            ],
        },
    )


class _LineNames:
    """The names of the rows and the columns that the page holds. A title that repeats is told apart by its position."""

    def __init__(self, matrix: Matrix, blocks: tuple[Block, ...]) -> None:
        self._titles = [matrix.rows] if matrix.symmetric else [matrix.rows, matrix.columns]
        #: The sides that have names of their own. A symmetric matrix has only rows.
        self.sides = range(len(self._titles))
        self._repeats = Counter(title for titles in self._titles for title in titles)
        self.are_all = sum(map(len, self._titles)) <= MOST_NAMES
        lines = [(side, i) for side in self.sides for i in range(len(self._titles[side]))]
        if not self.are_all:
            lines = sorted({(side, i) for block in blocks for side in self.sides for i in _lines(block, side)})
        self._places = {line: place for place, line in enumerate(lines)}
        self.texts = [self.text(*line) for line in lines]

    def text(self, side: int, line: int) -> str:
        """What the page calls a line."""
        titles = self._titles[side % len(self._titles)]
        if isinstance(titles, range):
            return f"{_AXES[side]} {line + 1}"
        title = titles[line]
        return harmless(title) if self._repeats[title] == 1 else f"{harmless(title)} ({_AXES[side]} {line + 1})"

    def places(self, block: Block, side: int) -> list[int]:
        """The places among `texts` of a block's rows or columns."""
        return [self._places[side, line] for line in _lines(block, side)]

    def shorter_first(self, block: Block) -> list[int]:
        """The sides, in an order in which the long one does not bury the other."""
        return sorted(self.sides, key=lambda side: block.shape[side])


def _lines(block: Block, side: int) -> list[int]:
    return block.column_numbers if side else block.row_numbers


def _finding(block: Block, names: _LineNames) -> Finding:
    figures = wording.figures(block)
    height, width = block.shape
    measures: dict[str, tuple[str, float | str]] = {"rows": (f"{height:,}", height), "columns": (f"{width:,}", width)}
    values = {"mean": block.mean, "percentile": block.percentile, "log10 p": block.log10_p}
    measures |= {title: (figures[title], value) for title, value in values.items()}
    members = [place for side in names.shorter_first(block) for place in names.places(block, side)]
    return Finding(block.direction, members, f"{counted(height, 'row')} and {counted(width, 'column')}", measures)


def _detail(matrix: Matrix, blocks: Blocks, block: Block, names: _LineNames) -> Detail:
    figures = {title: wording.figures(block)[title] for title in ("mean", "percentile", "log10 p")}
    pictures = [_close_up(matrix, blocks.ranked, block, names), _whole(matrix, blocks.ranked, block)]
    listings = [_listing(block, side, names) for side in names.shorter_first(block)]
    return Detail([wording.why(block, blocks.ranked)], figures, pictures, listings)


def _listing(block: Block, side: int, names: _LineNames) -> Listing:
    """The table of a block's rows, or of its columns."""
    part = slice(len(block.rows), None) if side else slice(len(block.rows))
    columns = [
        ListingColumn(_AXES[side], "name", names.places(block, side)),
        ListingColumn("position", "number", [line + 1 for line in _lines(block, side)]),
    ]
    for title, means in ("mean inside", block.means_inside), ("mean outside", block.means_outside):
        columns.append(
            ListingColumn(title, "number", ["" if m is None else float(f"{m:.{_DIGITS}g}") for m in means[part]])
        )
    return Listing(counted(block.shape[side], _AXES[side]), columns)


def _close_up(matrix: Matrix, ranked: str, block: Block, names: _LineNames) -> Picture:
    """Lines from all through a block and from all through the rest, each with its name."""
    drawn = []
    inside = []
    for side in 0, 1:
        lines = np.array(_lines(block, side))
        members = _spread(lines, PICTURE_LINES - _BESIDE)
        others = _spread(other_lines(lines, matrix.values.shape[side]), PICTURE_LINES - len(members))
        drawn.append(np.append(members, others))
        inside.append(len(members))
    labels: list[list[tuple[int | str, int]]] = [
        [(names.text(side, line), 1) for line in lines.tolist()] for side, lines in enumerate(drawn)
    ]
    return Picture("close-up", _shaded(close_up(matrix, ranked, *drawn)), labels[0], labels[1], (inside[0], inside[1]))


def _spread(lines: Vertices, most: int) -> Vertices:
    """Up to so many lines, at even steps."""
    count = min(most, len(lines))
    return lines[np.arange(count) * len(lines) // max(1, count)]


def _whole(matrix: Matrix, ranked: str, block: Block) -> Picture:
    scores, inside = heat(matrix, ranked, np.array(block.row_numbers), np.array(block.column_numbers), _PIXELS)
    labels = []
    for side, noun in enumerate(_AXES):
        others = matrix.values.shape[side] - block.shape[side]
        spans: list[tuple[int | str, int]] = [(counted(block.shape[side], noun), inside[side])]
        if others:
            spans.append((counted(others, f"other {noun}"), scores.shape[side] - inside[side]))
        labels.append(spans)
    return Picture("whole", _shaded(scores), labels[0], labels[1], inside)


def _shaded(scores: Array) -> list[str]:
    """Each row of some normal scores as symbols."""
    middle = len(_SHADES) // 2
    shades = middle + np.rint(np.clip(np.nan_to_num(scores) / REACH, -1, 1) * middle).astype(int)
    symbols = np.where(np.isnan(scores), _NO_VALUE, np.array(list(_SHADES))[shades])
    return ["".join(row) for row in symbols]


def _input(matrix: Matrix, name: str | None) -> list[tuple[str, str]]:
    """The terms and texts that describe the input."""
    entries = []
    if name:
        entries.append(("name", harmless(name)))
    entries.append(("size", harmless(matrix.size)))
    return entries + [("notes", harmless(note)) for note in matrix.notes]
