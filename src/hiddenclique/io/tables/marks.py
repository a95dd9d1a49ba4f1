"""Incidence tables, in which a mark such as x stands for 1."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hiddenclique.core.errors import FormatError
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import from_numpy, to_numpy
from hiddenclique.io.tables.table import Table, as_text

_MARK = "(?i:x|y|yes|[×✓✔✅☑✗✘•●*]\ufe0f?)"
_NO_MARK = "(?i:|n|no|-|–|0|na|☐)"
#: Whether a table has any marks is judged from so many columns.
_JUDGED_COLUMNS = 50


def marked_columns(table: Table, width: int) -> list[int]:
    """The columns after the first whose top cells are marks or blank, but for a stray one. None, if none has a mark."""
    cells = {cell for row in table.top for cell in row[1:_JUDGED_COLUMNS]}
    if not any(map(re.compile(_MARK).fullmatch, cells)):
        return []
    allowed = re.compile(f"{_MARK}|{_NO_MARK}")
    columns = []
    for i in range(1, min(width, len(table.columns))):
        others = sum(i < len(row) and not allowed.fullmatch(row[i]) for row in table.top)
        if 2 * others < len(table.top):
            columns.append(i)
    return columns


def as_numbers(origin: Origin, table: Table, marked: list[int]) -> Table:
    """The table of the names and the `marked` columns, with 1 for a mark and 0 for none."""
    columns = [table.columns[0]]
    for i in marked:
        cells = as_text(table.columns[i])
        ones = to_numpy(pc.match_substring_regex(cells, f"^{_MARK}$"))
        known = ones | to_numpy(pc.match_substring_regex(cells, f"^{_NO_MARK}$"))
        if not known.all():
            row = int(known.argmin())
            cell = shown(cells[row].as_py())
            raise FormatError(f"{table.place(row)}, column {i + 1}: {cell} is neither a mark, such as x, nor blank")
        columns.append(pa.chunked_array([from_numpy(ones.astype(np.int8))]))
    unused = [shown(title) for i, title in enumerate(table.titles or ()) if i and title and i not in marked]
    if unused:
        origin.notes.append(f"left out {', '.join(unused)}, with no marks")
    titles = [table.title(i) for i in (0, *marked)]
    return replace(table, columns=columns, titles=titles, lengths=np.full(len(table), len(columns)))
