"""Lines of vertices that are numbered from 1, as DIMACS, PACE and MatrixMarket have them."""

from contextlib import suppress

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.io.fields import vertex_number
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.tables.arrow import to_numpy
from hiddenclique.io.tables.numbers import numbers
from hiddenclique.io.tables.table import Table
from hiddenclique.native.pool import spread_range

#: The work of turning a cell into a vertex.
_NANOSECONDS_PER_CELL = 20.0


def check_lengths(table: Table, least: int, most: int, example: str) -> None:
    """Refuse a line with too few or too many fields."""
    check_lines(table, (table.lengths < least) | (table.lengths > most), example)


def check_lines(table: Table, odd: Array, example: str) -> None:
    """Refuse the first of the `odd` lines, if there is one."""
    if odd.any():
        row = int(odd.argmax())
        line = shown(" ".join(table[row : row + 1].top[0]))
        raise FormatError(f"truncated or damaged: {table.place(row)} should be like {example!r}, and is {line}")


def vertices(table: Table, column: int, n: int) -> Array:
    """A column of vertices from 1 to n, as numbers from 0."""
    out = np.empty(len(table), np.int32)
    faulty = []

    def convert(start: int, stop: int) -> None:
        with suppress(pa.ArrowInvalid):
            out[start:stop] = to_numpy(table.columns[column][start:stop].cast(pa.int32())) - 1
            if 0 <= out[start:stop].min() <= out[start:stop].max() < n:
                return
        faulty.append((start, stop))

    spread_range(convert, len(table), _NANOSECONDS_PER_CELL * len(table))
    # The pieces that Arrow could not convert are done cell by cell, which finds the first bad line.
    for start, stop in sorted(faulty):
        cells = zip(table.columns[column][start:stop].to_pylist(), table.lines[start:stop], strict=True)
        out[start:stop] = [vertex_number(cell.encode(), n, line) for cell, line in cells]
    return out


def weights(origin: Origin, table: Table, column: int) -> Array | None:
    """The weights in a column, with 1 for a line that ends before it; None if all do."""
    given = table.lengths > column
    if not given.any():
        return None
    return np.where(given, numbers(origin, table.columns[column], table.place), 1)
