"""Lines of vertices that are numbered from 1, as DIMACS, PACE and MatrixMarket have them."""

from contextlib import suppress

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.formats.arcs import vertex_number
from hiddenclique.formats.origin import shown
from hiddenclique.formats.tables.arrow import to_numpy
from hiddenclique.formats.tables.table import Table


def check_lengths(table: Table, least: int, most: int, example: str) -> None:
    """Refuse a line with too few or too many fields."""
    if (odd := (table.lengths < least) | (table.lengths > most)).any():
        row = int(odd.argmax())
        line = shown(" ".join(table[row : row + 1].top[0]))
        raise FormatError(f"truncated or damaged: {table.place(row)} should be like {example!r}, and is {line}")


def vertices(table: Table, column: int, n: int) -> Array:
    """A column of vertices from 1 to n, as numbers from 0."""
    out = np.empty(len(table), np.int32)
    for start in range(0, len(table), 65_536):
        cells, rows = table.columns[column][start : start + 65_536], slice(start, start + 65_536)
        with suppress(pa.ArrowInvalid):
            out[rows] = to_numpy(cells.cast(pa.int32())) - 1
            if 0 <= out[rows].min() <= out[rows].max() < n:
                continue
        out[rows] = [
            vertex_number(x.encode(), n, line) for x, line in zip(cells.to_pylist(), table.lines[rows], strict=True)
        ]
    return out
