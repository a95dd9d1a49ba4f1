"""Cells as numbers, however their writer marks decimals and thousands."""

import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import Cells, from_numpy, to_numpy
from hiddenclique.io.tables.name_index import NameIndex
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.native.pool import spread_range

#: The work of turning a cell into a float.
_NANOSECONDS_PER_CELL = 40.0
#: How programs write a value that is missing.
_MISSING = re.compile(r"(?i:|-|\.|\?|na|nan|#?n/a|null|none|\\N)")
#: Currency signs and spaces may stand anywhere in a number, as may the apostrophes that mark Swiss thousands.
_DECORATION = "[$€£¥ \xa0\u202f']"
#: No space follows a mark of decimals or of thousands, so `12, 10` is a list, and must not become `12,10`.
_LIST_COMMA = ", "
#: Accountants write a negative amount as (38.41) or as 38.41-.
_DEBIT = r"^(?:\((\d[\d.,]*)\)|(\d[\d.,]*[.,]\d\d)-)$"
#: A number, with T for the mark of its thousands and D for its decimal mark.
_NUMBER = r"[-+]?(?:(?:[1-9]\d?\d?(?:[T]\d\d\d)+|\d+)(?:[D]\d*)?|[D]\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?inf(?:inity)?)"
#: For each decimal mark, the pattern of a number.
_STYLES = {
    "point": _NUMBER.replace("T", ",").replace("D", "."),
    "comma": _NUMBER.replace("T", ".").replace("D", ","),
}
_ANY = re.compile("|".join([*_STYLES.values(), "(?i:true|false)"]), re.ASCII)
_WHOLE = re.compile(r"[-+]?[0-9]+(\.0*(e\+00)?)?")
_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ](\d\d)?\d\d|\d\d?:\d\d)([T :].*)?")


@lru_cache(4096)
def kind_of(cell: str) -> str:
    """What a cell holds: it is `missing`, or a `whole` number, a `real` one, a `date` or `text`."""
    if _WHOLE.fullmatch(cell):
        return "whole"
    if _MISSING.fullmatch(cell):
        return "missing"
    if _DATE.fullmatch(cell):
        return "date"
    return "real" if _ANY.fullmatch(_bare(cell)) else "text"


def is_number(cell: str) -> bool:
    """Whether a cell holds a number, whole or not."""
    return kind_of(cell) in ("whole", "real")


def _bare(cell: str) -> str:
    plain = re.sub(_DECORATION, "", cell.replace(_LIST_COMMA, ";")).replace("−", "-")
    return re.sub(_DEBIT, r"-\1\2", plain)


def matches(cells: Cells, pattern: str) -> Array:
    """Which cells are, as a whole, what a regular expression describes."""
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$")).view(np.bool_)


def exact_numbers(origin: Origin, table: Table, column: int) -> Array:
    """A column's numbers: as int64 if all are whole, which floats could not hold exactly, and else as `numbers`."""
    cells = table.cells(column)
    if not all(re.fullmatch(r"[-+]?[0-9]{1,99}", cell) for cell in cells):
        return numbers(origin, table.columns[column], table.place, table.delimiter)
    for row, cell in enumerate(cells):
        if abs(int(cell)) >= 1 << 63:
            raise FormatError(f"{table.place(row)}: {shown(cell)} does not fit in 64 bits")
    return np.array(list(map(int, cells)), np.int64)


def numbers(origin: Origin, cells: Cells, place: Callable[[int], str], delimiter: str = "") -> Array:
    """The numbers in some cells, with NaN where one is missing. `place` says where a cell stands, for a message."""
    if not len(cells):
        return np.empty(0)
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        nan = from_numpy(np.array([np.nan]))[0]
        return to_numpy(pc.fill_null(cells.cast(pa.float64(), safe=False), nan))
    cells = as_text(cells)
    values, unread = _cast_by_arrow(cells)
    if origin.decimal == "comma":
        unread[:] = True
    if not unread.any():
        return values
    style = origin.decimal
    # The cells that Arrow could read have a decimal point, if they have any mark.
    if style is None and (values[~unread] % 1 > 0).any():
        style = "point"
    rows = np.flatnonzero(unread)
    if not unread.all():
        cells = cells.filter(from_numpy(unread))
    values[rows] = _marked_numbers(origin, cells, style, lambda i: place(int(rows[i])), delimiter)
    return values


def _cast_by_arrow(cells: Cells) -> tuple[Array, Array]:
    """The numbers that Arrow can read, and which cells lie in a piece that it cannot."""
    values = np.full(len(cells), np.nan)
    unread = np.zeros(len(cells), np.bool_)

    def convert(start: int, stop: int) -> None:
        try:
            values[start:stop] = to_numpy(cells[start:stop].cast(pa.float64()))
        except pa.ArrowInvalid:
            unread[start:stop] = True

    spread_range(convert, len(cells), _NANOSECONDS_PER_CELL * len(cells))
    return values, unread


def _marked_numbers(
    origin: Origin, cells: Cells, style: str | None, place: Callable[[int], str], delimiter: str
) -> Array:
    """Numbers with any marks. If the `style` of their decimals is not known, it is the one that fits most cells."""
    # This is slow, so it is done once for each distinct cell.
    names = NameIndex()
    codes, _ = names.number(cells)
    text = _undecorated(names[np.arange(names.count)])
    fits = {name: matches(text, f"{pattern}|nan") for name, pattern in _STYLES.items()}
    if style is None:
        style = "point" if fits["point"][codes].sum() >= fits["comma"][codes].sum() else "comma"
    if not fits[style].all():
        row = int(fits[style][codes].argmin())
        cell = cells[row].as_py()
        detail = f" with a decimal {style}, as the others are" if kind_of(cell) == "real" else ""
        raise FormatError(f"{place(row)}: {shown(cell)} is not a number{detail}")
    commas = matches(text, ".*,.*")
    if commas.any():
        example = shown(text[int(commas.argmax())].as_py())
        # Spreadsheets use semicolons where the comma marks decimals, so 1,200 could be either, unless 950 is near.
        either = fits["point"].all() and fits["comma"].all() and not matches(text, r"\d\d\d").any()
        if delimiter == ";" and either and not origin.decimal:
            raise FormatError(
                f"{place(int(commas[codes].argmax()))}: the comma in {example} may mark thousands or decimals. "
                "For thousands, give --decimal point. For decimals, give --decimal comma"
            )
        origin.notes.append(f"the comma in {example} marks {'thousands' if style == 'point' else 'decimals'}")
    text = pc.replace_substring(text, "," if style == "point" else ".", "")
    text = pc.replace_substring(text, ",", ".")
    return np.asarray(to_numpy(text.cast(pa.float64()))[codes])


def _undecorated(text: Cells) -> Cells:
    """Cells without currency signs and spaces, and with Arrow's spelling for signs, truth and what is missing."""
    spellings = {
        _LIST_COMMA: ";",
        _DECORATION: "",
        "−": "-",
        _DEBIT: r"-\1\2",
        "^(?i:true)$": "1",
        "^(?i:false)$": "0",
        f"^{_MISSING.pattern}$": "nan",
    }
    for pattern, replacement in spellings.items():
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text
