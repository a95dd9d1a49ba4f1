"""Skipping rows of totals, and refusing the rows that do not fit a table's reading."""

import re

import numpy as np
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.ends import adjacency_list_advice
from hiddenclique.io.tables.numbers import kind_of, matches, numbers
from hiddenclique.io.tables.roles import Roles
from hiddenclique.io.tables.rounded_ids import check_not_rounded
from hiddenclique.io.tables.table import FEW_ROWS, Table, as_text
from hiddenclique.native.keys import distinct

#: A column holds vertex numbers if this share of its cells are digits.
_MOSTLY_NUMBERS = 0.8
#: With more distinct words than this among the numbers, the words are vertices too.
_MOST_STRAY_WORDS = 2
#: The usual length of a row is that among so many.
_COUNTED_ROWS = 100_000
#: The word that marks a row of totals, and the most such rows: a subtotal, totals in and out, and a grand total.
_TOTAL = re.compile(r"(?i)(?:(?:grand|sub|net)[ -]?)?(?:totals?|totale|totaal|sum|summe|gesamt|closing balance)\b:?")
_MOST_TOTALS = 4


def without_totals(origin: Origin, table: Table) -> Table:
    """The table without the rows of totals at its end."""
    length = len(table)
    while len(table) > 2 and length - len(table) < _MOST_TOTALS and _ends_with_totals(table):
        table = table[:-1]
    if len(table) < length:
        origin.notes.append(f"skipped {counted(length - len(table), 'row')} of totals")
    return table


def _ends_with_totals(table: Table) -> bool:
    """Whether the last row has nothing but numbers and a word such as Total, or is a trailer or a bare sum."""
    row = table[-1:].top[0]
    words = [column for column, cell in enumerate(row) if kind_of(cell) in ("text", "date")]
    if len(words) == 1:
        label = row[words[0]]
        if not _TOTAL.match(label):
            return words == [0] and _is_trailer(table, row)
        # More may follow the word, as in `Total paid`, if the row is no edge: it lacks what the first rows all have.
        has_gap = not _filled(row) >= set.intersection(*map(_filled, table.top[:-1]))
        return bool(has_gap or _TOTAL.fullmatch(label)) and table.holds(words[0], label).sum() == 1
    return not words and len(row) > 2 and not any(row[:2]) and _ends_with_sum(table, len(row) - 1)


def _is_trailer(table: Table, row: list[str]) -> bool:
    """Whether the last `row`, like `TRL,78`, has a new word and then the number of rows, under a column of names."""
    if len(table) < FEW_ROWS:
        return False
    # The count may take in the trailer, and the header too.
    counts = {str(len(table) + more) for more in (-1, 0, 1)}
    above = [table[:-1].sample(column) for column, cell in enumerate(row) if cell.lstrip("0") in counts]
    is_under_names = any(set(map(kind_of, cells)) == {"text"} for cells in above)
    return is_under_names and table.holds(0, row[0]).sum() == 1


def _filled(row: list[str]) -> set[int]:
    return {column for column, cell in enumerate(row) if cell}


def _ends_with_sum(table: Table, column: int) -> bool:
    try:
        values = numbers(Origin(), table.columns[column], table.place)
    except FormatError:
        return False
    return bool(np.isclose(np.nansum(values[:-1]), values[-1]))


def without_subtotals(origin: Origin, table: Table, roles: Roles) -> Table:
    """The table without the rows that lack an end and say Total, as after each month of a ledger."""
    lacks_end = np.zeros(len(table), np.bool_)
    for end in roles.tails, roles.heads:
        if not any(table.codes(column).all() for column in end):
            lacks_end |= np.all([table.codes(column) == 0 for column in end], axis=0)
    if not lacks_end.any():
        return table
    says_total = [matches(as_text(cells), _TOTAL.pattern) for cells in table[lacks_end].columns]
    is_total = np.zeros(len(table), np.bool_)
    is_total[lacks_end] = np.any(says_total, axis=0)
    if is_total.any():
        origin.notes.append(f"skipped {counted(int(is_total.sum()), 'row')} of subtotals")
    return table[~is_total]


def check_ends(origin: Origin, table: Table, roles: Roles) -> None:
    """Refuse rounded ids, and a last row that may be totals."""
    for column in roles.ends:
        check_not_rounded(table, column)
    last = table[-1:].top[0]
    if (
        not origin.columns
        and len(table) > 2
        and last
        and _TOTAL.fullmatch(last[0])
        and table.holds(0, last[0]).sum() == 1
    ):
        option = origin.option("columns", roles.spelled(table))
        raise FormatError(f"{table.place(-1)} may be a row of totals: delete it. If it is an edge, give {option}")


def check_filled(origin: Origin, table: Table, column: int) -> None:
    """Refuse a row that has nothing in the only column of an end."""
    codes = table.codes(column)
    if codes.all():
        return
    blank = counted(len(codes) - int(np.count_nonzero(codes)), "such row")
    raise FormatError(
        f"missing endpoint: {table.place(codes.argmin())} has nothing in column {column + 1}. "
        f"To skip {blank}, give {origin.option('skip_incomplete', True)}"
    )


def check_stray_words(origin: Origin, table: Table, roles: Roles) -> None:
    """Refuse a lone word among vertex numbers. It marks a missing end, such as NULL, or a row that is no edge."""
    tail, head = roles.tails[0], roles.heads[0]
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
            f"Delete such rows, or give {origin.option('skip_incomplete', True)}"
            if kinds == {"missing"}
            else "Delete it",
            f"If it is a vertex, give {origin.option('columns', roles.spelled(table))}",
        )


def _words(table: Table, tail: int, head: int) -> Array:
    """The codes of the names in two columns that are not all digits."""
    codes = np.arange(1, table.names.count)
    words = codes[to_numpy(pc.invert(pc.ascii_is_decimal(table.names[codes]))) > 0]
    if not len(words):
        return words
    return np.intersect1d(words, distinct(np.append(table.distinct(tail), table.distinct(head))), assume_unique=True)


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
