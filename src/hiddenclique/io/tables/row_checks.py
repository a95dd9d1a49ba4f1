"""Refusing the rows that do not fit a table's reading."""

import re

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.delimiters import split_comment
from hiddenclique.io.tables.ends import adjacency_list_advice
from hiddenclique.io.tables.numbers import kind_of
from hiddenclique.io.tables.table import FEW_ROWS, Table

#: A column holds vertex numbers if this share of its cells are digits.
_MOSTLY_NUMBERS = 0.8
#: With more distinct words than this among the numbers, the words are vertices too.
_MOST_STRAY_WORDS = 2
#: The usual length of a row is that among so many.
_COUNTED_ROWS = 100_000


def check_ends(table: Table, tail: int, head: int) -> None:
    """Refuse a missing end, a cell that lists several, a last row of totals, and a comment that may be an edge."""
    _check_filled(table, tail)
    _check_filled(table, head)
    _check_single_heads(table, tail, head)
    _check_no_totals(table)
    _check_comments(table, tail, head)


def _check_filled(table: Table, column: int) -> None:
    if column >= len(table.columns):
        row = 0
    elif not table.codes(column).all():
        row = int(table.codes(column).argmin())
    else:
        return
    raise FormatError(f"missing endpoint: {table.place(row)} has nothing in column {column + 1}")


def _check_single_heads(table: Table, tail: int, head: int) -> None:
    tails = {cells[tail] for cells in table.top}
    for row, cells in enumerate(table.top):
        listed = tails.intersection(re.split(r" *[,;|] *", cells[head]))
        if len(listed) > 1 and cells[head] not in tails:
            raise FormatError(f"{table.place(row)} lists several vertices in one cell: give each edge its own row")


def _check_no_totals(table: Table) -> None:
    last = table[-1:].top[0][0]
    if len(table) > 2 and re.fullmatch(r"(?i)(grand )?totals?:?|sum", last) and table.holds(0, last).sum() == 1:
        raise FormatError(f"{table.place(-1)} seems to be a row of totals, and not an edge: delete it")


def _check_comments(table: Table, tail: int, head: int) -> None:
    """Refuse a comment that reads as an edge whose tail begins with the comment's mark."""

    def is_vertex(name: str) -> bool:
        return bool(table.holds(tail, name).any() or table.holds(head, name).any())

    if tail != 0:
        return
    for line, text in table.comments:
        if not re.match(r"[#%][^\s#%]", text):
            continue
        cells = split_comment(text, table.delimiter)
        has_shape_of_row = len(cells) == table.lengths[-1] and head < len(cells) and kind_of(cells[head]) == "text"
        # It is a comment if its first name is a vertex without the mark, or if its second is no vertex.
        if has_shape_of_row and not is_vertex(cells[0][1:]) and is_vertex(cells[head]):
            raise FormatError(
                f"line {line} starts with {shown(cells[0])}, which may be a comment or a name: put the name in "
                "quotes, or a space after the comment's mark"
            )


def check_stray_words(origin: Origin, table: Table, tail: int, head: int) -> None:
    """Refuse a lone word among vertex numbers. It marks a missing end, such as NULL, or a row that is no edge."""
    samples = table.sample(tail) + table.sample(head)
    if origin.columns or len(table) < FEW_ROWS or sum(map(str.isdigit, samples)) < _MOSTLY_NUMBERS * len(samples):
        return
    words = _words(table, tail, head)
    if not 0 < len(words) <= _MOST_STRAY_WORDS:
        return
    kinds = set(map(kind_of, table.names[words].to_pylist()))
    if not kinds <= {"missing", "text"}:
        return
    rows = np.flatnonzero(np.isin(table.codes(tail), words) | np.isin(table.codes(head), words))
    is_first_or_last = rows.tolist() in ([0], [len(table) - 1])
    if kinds == {"missing"} or is_first_or_last:
        raise table.refusal(
            f"missing endpoint: {table.place(rows[0])} has a word where the other rows have a number",
            f"Delete such rows. If it is a vertex, give {origin.option('columns', table.spelled([tail, head]))}",
        )


def _words(table: Table, tail: int, head: int) -> Array:
    """The codes of the names in two columns that are not all digits."""
    codes = np.arange(1, table.names.count)
    words = codes[to_numpy(pc.invert(pc.ascii_is_decimal(table.names[codes]))) > 0]
    if not len(words):
        return words
    return np.intersect1d(words, np.union1d(table.distinct(tail), table.distinct(head)))


def check_lengths(origin: Origin, table: Table) -> None:
    """Refuse a row that is longer than the others or than the header, or that is shorter with no header above it."""
    width = _proper_width(table)
    odd = table.lengths > len(table.columns)
    for column in range(width, len(table.columns)):
        odd |= table.filled(column)
    if not table.titles or table.delimiter == " ":
        odd |= (table.lengths < width) & (table.lengths > 1)
    if not odd.any() or (table.lengths.max() == 3 and not table.titles and _weights_are_optional(table)):
        return
    row = odd.argmax()
    if _may_list_neighbours(table.top) and odd.sum() > 1:
        advice = adjacency_list_advice(origin)
    else:
        advice = "If no name is cut, name the columns that matter with --columns, and rows may then differ in length."
    raise table.refusal(
        f"{table.place(row)} has {counted(table.lengths[row], 'cell')} where others have {width:,}: it is cut off, "
        "or a name or number needs quotes, or this is no edge list",
        advice,
    )


def _proper_width(table: Table) -> int:
    """The number of cells that a row should have."""
    # The commonest length, among those that the table kept whole. A tie goes to the longer.
    lengths = table.lengths[:_COUNTED_ROWS]
    counts = np.bincount(lengths[lengths <= len(table.columns)], minlength=1)
    commonest = len(counts) - 1 - int(counts[::-1].argmax())
    if not table.titles:
        return commonest
    # More cells after a titled number may be the rest of it, cut at its comma.
    if len(table.titles) > 2 and kind_of(table.top[0][-1]) == "whole" and table.delimiter == ",":
        return len(table.titles)
    return max(len(table.titles), min(commonest, int(table.lengths.min())))


def _may_list_neighbours(rows: list[list[str]]) -> bool:
    """Whether no two rows start alike, and the cells after the first two name vertices as well."""
    firsts = {row[0] for row in rows}
    ends = {cell for row in rows for cell in row[:2]}
    later = {cell for row in rows for cell in row[2:]}
    return len(firsts) == len(rows) and not later.isdisjoint(ends)


def _weights_are_optional(table: Table) -> bool:
    """Whether rows of three cells have a weight that the others lack.

    A file that is cut off has just its last row short, and an adjacency list starts no two rows alike.
    """
    thirds = set(map(kind_of, table[table.lengths == 3].sample(2)))
    listing = kind_of(table.top[0][0]) != "text" and np.bincount(table.codes(0)).max() == 1
    return "text" not in thirds and not listing and bool((table.lengths[:-1] < 3).any())
