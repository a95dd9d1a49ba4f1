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
from hiddenclique.io.tables.arrow import Cells, Names, from_numpy, to_numpy
from hiddenclique.io.tables.table import Table, as_text
from hiddenclique.native.pool import spread_range

#: How programs write a value that is missing.
MISSING = r"(?i:|-|\.|\?|na|nan|#?n/a|null|none|\\N)"
#: Currency signs and spaces may stand anywhere in a number, as may the apostrophes that mark Swiss thousands.
_DECORATION = "[$€£¥ \xa0\u202f']"
_NUMBER = r"[-+]?(?:(?:[1-9]\d?\d?(?:[T]\d\d\d)+|\d+)(?:[D]\d*)?|[D]\d+)(?:[eE][-+]?\d+)?|(?i:[-+]?inf(?:inity)?)"
#: For each decimal mark, the pattern of a number and the mark of its thousands.
_STYLES = {
    "point": (_NUMBER.replace("T", ",").replace("D", "."), ","),
    "comma": (_NUMBER.replace("T", ".").replace("D", ","), "."),
}
_ANY = re.compile("|".join([*(pattern for pattern, _ in _STYLES.values()), "(?i:true|false)"]), re.ASCII)
_WHOLE, _MISSING = re.compile(r"[-+]?[0-9]+(\.0*(e\+00)?)?"), re.compile(MISSING)
_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3})[-/. ](\d\d)?\d\d|\d\d?:\d\d)([T :].*)?")


@lru_cache(4096)
def kind_of(cell: str) -> str:
    """What a cell holds: it is `missing`, or a `whole` number, a `real` one, a `date` or `text`."""
    if _WHOLE.fullmatch(cell):
        return "whole"
    if _MISSING.fullmatch(cell):
        return "missing"
    return "date" if _DATE.fullmatch(cell) else "real" if _ANY.fullmatch(_bare(cell)) else "text"


def _bare(cell: str) -> str:
    return re.sub(_DECORATION, "", cell).replace("−", "-")


def _matches(cells: Cells, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def exact_numbers(origin: Origin, table: Table, column: int) -> Array:
    """A column's numbers: as int64 if all are whole, which floats could not hold exactly, and else as `numbers`."""
    cells = as_text(table.columns[column]).to_pylist()
    if not all(re.fullmatch(r"[-+]?[0-9]{1,99}", cell) for cell in cells):
        return numbers(origin, table.columns[column], table.place, table.delimiter)
    for row, cell in enumerate(cells):
        if abs(int(cell)) >= 1 << 63:
            raise FormatError(f"{table.place(row)}: {shown(cell)} does not fit in 64 bits")
    return np.array(list(map(int, cells)), np.int64)


def numbers(origin: Origin, cells: Cells, place: Callable[[int], str], delimiter: str = "") -> Array:
    """The numbers in some cells, with NaN where one is missing. `place` says where a cell stands, for a message."""
    out, odd = np.full(len(cells), np.nan), np.zeros(len(cells), np.bool_)
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return to_numpy(pc.fill_null(cells.cast(pa.float64(), safe=False), from_numpy(out[:1])[0])) if len(out) else out
    cells = as_text(cells)

    def convert(start: int, stop: int) -> None:
        try:
            out[start:stop] = to_numpy(cells[start:stop].cast(pa.float64()))
        except pa.ArrowInvalid:
            odd[start:stop] = True

    spread_range(convert, len(cells), 40.0 * len(cells))
    if origin.decimal == "comma":
        odd[:] = True
    if not odd.any():
        return out

    # The rest is slow, so it is done once for each distinct cell.
    names, slow = Names(), np.flatnonzero(odd)
    codes, _ = names.number(cells if odd.all() else cells.filter(from_numpy(odd)))
    text = pc.replace_substring_regex(names[np.arange(names.count)], _DECORATION, "")
    for old, new in ("−", "-"), ("^(?i:true)$", "1"), ("^(?i:false)$", "0"), (f"^{MISSING}$", "nan"):
        text = pc.replace_substring_regex(text, old, new)
    fits = {name: _matches(text, f"{pattern}|nan") for name, (pattern, _) in _STYLES.items()}
    # The cells that Arrow could read have a decimal point, if they have any mark.
    points = origin.decimal is None and bool((out[~odd] % 1 > 0).any())
    style = origin.decimal or (
        "point" if points or fits["point"][codes].sum() >= fits["comma"][codes].sum() else "comma"
    )
    if not fits[style].all():
        row = int(slow[fits[style][codes].argmin()])
        mixed = f" with a decimal {style}, as the others are" * (kind_of(cells[row].as_py()) == "real")
        raise FormatError(f"{place(row)}: {shown(cells[row].as_py())} is not a number{mixed}")
    if (commas := _matches(text, ".*,.*")).any():
        example = shown(text[int(commas.argmax())].as_py())
        # Spreadsheets use semicolons where the comma marks decimals, so 1,200 could be either, unless 950 is near.
        either = fits["point"].all() and fits["comma"].all() and not _matches(text, r"\d\d\d").any()
        if delimiter == ";" and either and not origin.decimal:
            raise FormatError(
                f"{place(int(slow[commas[codes].argmax()]))}: the comma in {example} may mark thousands or decimals. "
                "For thousands, give --decimal point. For decimals, give --decimal comma"
            )
        origin.notes.append(f"the comma in {example} marks {'thousands' if style == 'point' else 'decimals'}")
    text = pc.replace_substring(pc.replace_substring(text, _STYLES[style][1], ""), ",", ".")
    out[odd] = to_numpy(text.cast(pa.float64()))[codes]
    return out
