"""Refusing long ids whose last digits a spreadsheet has rounded away, as in 1.25E+18."""

import re

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import shown
from hiddenclique.io.tables.arrow import from_numpy
from hiddenclique.io.tables.numbers import matches
from hiddenclique.io.tables.table import FEW_ROWS, Table
from hiddenclique.io.tables.titles import AMOUNTS, ROWS, TIMES, words_of

#: A spreadsheet writes a number of 12 digits or more with an exponent, and keeps at most 15 digits of any.
_EXPONENT = re.compile(r"\d(?:[.,](\d+))?[eE]\+(1[1-9]|[2-9]\d)")
_ZEROED = re.compile(r"[1-9]\d{14}0{3,}")
#: Words in the titles of long numbers that are no ends, so that their last digits do not matter.
_MAY_BE_ROUNDED = AMOUNTS | TIMES | ROWS | {"tweet", "status", "conversation", "balance", "fee"}


def _is_rounded(cell: str) -> bool:
    """Whether a cell is a long number with an exponent, and has fewer digits than that calls for."""
    found = _EXPONENT.fullmatch(cell)
    return found is not None and len(found[1] or "") < int(found[2])


def check_not_rounded(table: Table, column: int) -> None:
    """Refuse a column of ids of which any has been rounded."""
    sample = table.sample(column)
    if len(sample) >= FEW_ROWS and all(map(_ZEROED.fullmatch, sample)):
        raise _refusal(column, sample[0])
    codes = table.distinct(column)
    if b"+" in table.names.text():
        names = table.names[codes]
        for cell in filter(_is_rounded, names.filter(from_numpy(matches(names, _EXPONENT.pattern))).to_pylist()):
            raise _refusal(column, cell)


def check_no_rounded_pair(table: Table) -> None:
    """Refuse two columns that share rounded numbers. They would pass for measurements, and others for the ends."""
    seen: set[str] = set()
    for column in range(len(table.columns)):
        if words_of(table.title(column)) & _MAY_BE_ROUNDED:
            continue
        cells = set(filter(_is_rounded, table.sample(column)))
        if shared := cells & seen:
            raise _refusal(column, min(shared))
        seen |= cells


def _refusal(column: int, cell: str) -> FormatError:
    """The refusal of rounded ids. No option can bring their digits back."""
    return FormatError(
        f"the ids in column {column + 1} have been rounded, as a spreadsheet does, to forms like {shown(cell)}, so "
        "different ids may now have the same name. Export them again from their source, with that column as text"
    )
