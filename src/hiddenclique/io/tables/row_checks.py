"""Refusing the rows that do not fit a table's reading."""

import re

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, counted, shown
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.delimited import split
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table


def check_ends(table: Table, tail: int, head: int) -> None:
    """Refuse a missing end, a cell that lists several, a last row of totals, and a comment that may be an edge."""
    for column in tail, head:
        if column >= len(table.columns) or not table.codes(column).all():
            row = table.codes(column).argmin() if column < len(table.columns) else 0
            raise FormatError(f"missing endpoint: {table.place(row)} has nothing in column {column + 1}")
    tails = {cells[tail] for cells in table.top}
    for i, cell in enumerate(cells[head] for cells in table.top):
        if len(tails & {*re.split(r" *[,;|] *", cell)}) > 1 and cell not in tails:
            raise FormatError(f"{table.place(i)} lists several vertices in one cell: give each edge its own row")
    last = table[-1:].top[0][0]
    if len(table) > 2 and re.fullmatch(r"(?i)(grand )?totals?:?|sum", last) and table.holds(0, last).sum() == 1:
        raise FormatError(f"{table.place(-1)} seems to be a row of totals, and not an edge: delete it")
    for line, text in table.comments:
        cells = split(text[:10_000], table.delimiter) if re.match(r"[#%][^\s#%]", text) else []
        # It is a comment if its first name is a vertex without the mark, or if its second is no vertex.
        if len(cells) == table.lengths[-1] > head > tail == 0 and kind_of(cells[head]) == "text":
            known = [any(table.holds(i, name).any() for i in (tail, head)) for name in (cells[0][1:], cells[head])]
            if known == [False, True]:
                raise FormatError(
                    f"line {line} starts with {shown(cells[0])}, which may be a comment or a name: put the name in "
                    "quotes, or a space after the comment's mark"
                )


def check_stray_words(origin: Origin, table: Table, tail: int, head: int) -> None:
    """Refuse a lone word among vertex numbers. It marks a missing end, such as NULL, or a row that is no edge."""
    samples = table.sample(tail) + table.sample(head)
    if origin.columns or len(table) < FEW_ROWS or sum(map(str.isdigit, samples)) < 0.8 * len(samples):
        return
    names = table.names[np.arange(1, table.names.count)]
    words = 1 + np.flatnonzero(to_numpy(pc.invert(pc.ascii_is_decimal(names))))
    words = np.intersect1d(words, np.union1d(table.distinct(tail), table.distinct(head))) if len(words) else words
    if 0 < len(words) <= 2 and {"missing", "text"} >= (kinds := set(map(kind_of, table.names[words].to_pylist()))):
        rows = np.flatnonzero(np.isin(table.codes(tail), words) | np.isin(table.codes(head), words))
        if kinds == {"missing"} or rows.tolist() in ([0], [len(table) - 1]):
            raise table.refusal(
                f"missing endpoint: {table.place(rows[0])} has a word where the other rows have a number",
                f"Delete such rows. If it is a vertex, give {origin.option('columns', table.spelled([tail, head]))}",
            )


def check_lengths(origin: Origin, table: Table) -> None:
    """Refuse a row that is longer than the others or than the header, or that is shorter with no header above it."""
    # The commonest length, among those that the table kept whole. A tie goes to the longer.
    first = table.lengths[:100_000]
    counts = np.bincount(first[first <= len(table.columns)], minlength=1)
    width = len(counts) - 1 - int(counts[::-1].argmax())
    if table.titles:
        # More cells after a titled number may be the rest of it, cut at its comma.
        cut = len(table.titles) > 2 and kind_of(table.top[0][-1]) == "whole" and table.delimiter == ","
        width = max(len(table.titles), 0 if cut else min(width, int(table.lengths.min())))
    odd = table.lengths > len(table.columns)
    for column in range(width, len(table.columns)):
        odd |= table.filled(column)
    if not table.titles or table.delimiter == " ":
        odd |= (table.lengths < width) & (table.lengths > 1)
    if not odd.any() or (table.lengths.max() == 3 and not table.titles and _weights_are_optional(table)):
        return
    row, firsts = odd.argmax(), {cells[0] for cells in table.top}
    later, early = ({cell for cells in table.top for cell in cells[part]} for part in (slice(2, None), slice(2)))
    if len(firsts) == len(table.top) and later & early and odd.sum() > 1:
        advice = f"If each line is a vertex and then its neighbours, give {origin.option('format', 'adjlist')}"
    else:
        advice = "If no name is cut, name the columns that matter with --columns, and rows may then differ in length."
    raise table.refusal(
        f"{table.place(row)} has {counted(table.lengths[row], 'cell')} where others have {width:,}: it is cut off, "
        "or a name or number needs quotes, or this is no edge list",
        advice,
    )


def _weights_are_optional(table: Table) -> bool:
    """Whether rows of three cells have a weight that the others lack.

    A file that is cut off has just its last row short, and an adjacency list starts no two rows alike.
    """
    thirds = set(map(kind_of, table[table.lengths == 3].sample(2)))
    listing = kind_of(table.top[0][0]) != "text" and np.bincount(table.codes(0)).max() == 1
    return "text" not in thirds and not listing and bool((table.lengths[:-1] < 3).any())
