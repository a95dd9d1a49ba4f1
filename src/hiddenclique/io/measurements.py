"""Real-valued matrices, from arrays, data frames and files."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hiddenclique.core import checks, memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.adjacency_matrix import npy_array
from hiddenclique.io.objects import is_instance
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.reading import naming, read_table
from hiddenclique.io.recognition import binary_format
from hiddenclique.io.source import Source

#: The cells that are examined at once.
_CHUNK = 1 << 20
#: The most columns of a text file. Each costs Arrow some time and memory, however few the rows are.
MOST_COLUMNS = 200_000
#: A computed matrix is symmetric if its two halves differ by less than this share of its values.
_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False)
class Matrix:
    """A matrix of numbers with the titles of its rows and columns, and notes on how it was read.

    Attributes:
        values: The numbers, with NaN where one is missing.
        rows: The title of each row, or its number from 0. Titles may repeat.
        columns: The same for the columns.
        symmetric: Whether it equals its transpose, but for rounding.
    """

    values: Array
    rows: Sequence[Hashable]
    columns: Sequence[Hashable]
    symmetric: bool
    notes: list[str] = field(default_factory=list)

    @property
    def size(self) -> str:
        """Its shape in words."""
        sides = f"{counted(len(self.rows), 'row')} and {counted(len(self.columns), 'column')}"
        return sides + ", symmetric" * self.symmetric

    def __str__(self) -> str:
        return "; ".join([self.size, *self.notes])

    def __repr__(self) -> str:
        return f"<Matrix: {self}>"


def load_matrix(
    path: str | os.PathLike[str],
    *,
    header: bool | None = None,
    row_titles: bool | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    index: int | None = None,
) -> Matrix:
    """Read a matrix from delimited text, a workbook, Parquet or `.npy`, perhaps compressed; or standard input for "-".

    Args:
        path: The file.
        header: Whether the first row holds the titles of the columns; judged from the cells if None.
        row_titles: Whether the first column holds the titles of the rows; judged from the cells if None.
        delimiter: As in `load`, and so are `encoding`, `decimal` and `index`.

    Raises:
        InputError: If the file is missing, damaged, or no matrix of numbers. The message names the cause.
    """
    place = None if index is None else checks.whole("--index", index)
    with naming(path):
        source = Source(path, encoding, place, header=header, delimiter=delimiter, decimal=decimal)
        if (format := binary_format(source)) in ("npy", "npz"):
            matrix = _checked(npy_array(source), notes=source.notes)
        elif format in (None, "parquet", "workbook"):
            from hiddenclique.io.tables.measured_matrix import measurements

            table = read_table(source, format, MOST_COLUMNS)
            matrix = _checked(*measurements(source, table, format != "parquet", row_titles), notes=source.notes)
        else:
            raise FormatError(f"it is a graph in the format {format}, and no matrix of numbers: use `groups` for it")
        if not source.chosen:
            source.choose(1)
        return matrix


def as_matrix(source: Any) -> Matrix:
    """The matrix in an array, a list of rows, a data frame or a file. The values are not copied if they need not be."""
    if isinstance(source, Matrix):
        return source
    if isinstance(source, str | os.PathLike):
        return load_matrix(source)
    if is_instance(source, "scipy.sparse", "sparray") or is_instance(source, "scipy.sparse", "spmatrix"):
        memory.require(float(np.prod(source.shape, dtype=float)) * source.dtype.itemsize, "the matrix with its zeros")
        return _checked(source.toarray())
    if isinstance(source, np.ma.MaskedArray) and source.dtype.kind in "biuf":
        return _checked(np.where(source.mask, np.nan, source.data))
    if isinstance(source, np.ndarray | list | tuple):
        return _checked(_array(source))

    from hiddenclique.io.tables.measured_matrix import from_frame

    origin = Origin()
    if (parts := from_frame(origin, source)) is not None:
        return _checked(*parts, notes=origin.notes)
    if hasattr(source, "__array__"):
        return _checked(_array(source))
    raise InputError(f"cannot take a {type(source).__name__} as a matrix: give an array, a data frame or a file's path")


def _array(source: Any) -> Array:
    """An array of the caller's values, in which None is a missing one."""
    try:
        values = np.asarray(source)
    except ValueError:
        raise InputError("the rows of the matrix differ in length") from None
    if values.dtype.kind not in "OUS" or values.ndim != 2:
        return values
    numbers = np.empty(values.shape)
    for (i, j), cell in np.ndenumerate(values):
        try:
            numbers[i, j] = np.nan if cell is None else float(cell)
        except (TypeError, ValueError):
            raise InputError(f"row {i}, column {j} holds the text {shown(cell)}, which is not a number") from None
    return numbers


def _checked(
    values: Array,
    rows: Sequence[Hashable] | None = None,
    columns: Sequence[Hashable] | None = None,
    notes: list[str] | None = None,
) -> Matrix:
    """The matrix of these values, if a block could be looked for in it."""
    if values.ndim not in (1, 2):
        raise FormatError(f"a matrix has rows and columns, and this has the shape {values.shape}")
    if values.dtype.kind not in "biuf":
        raise FormatError(f"a matrix must hold real numbers, not {values.dtype}")
    (r, c), notes = np.atleast_2d(values).shape, notes or []
    if min(r, c) < 2:
        lack = "is empty" if not r * c else f"has only one {'row' if r == 1 else 'column'}"
        raise FormatError(f"the matrix {lack}, and a block needs at least two rows and two columns")
    rows, columns = range(r) if rows is None else rows, range(c) if columns is None else columns
    if r == c > 2 and values.dtype.kind == "f" and (_is_triangle(values) or _is_triangle(values.T)):
        values = np.where(np.isnan(values), values.T, values)
        notes.append("one triangle is blank, and is taken to mirror the other")
    symmetric = r == c and _is_symmetric(values)
    missing = _examine(values, rows, columns, symmetric)
    return Matrix(values, rows, columns, symmetric, notes + [counted(missing, "missing value")] * bool(missing))


def _is_triangle(values: Array) -> bool:
    """Whether every value above the diagonal is missing."""
    return all(np.isnan(row[i + 1 :]).all() for i, row in enumerate(values))


def _is_symmetric(values: Array) -> bool:
    height = max(1, _CHUNK // 16 // len(values))
    for start in range(0, len(values), height):
        one, other = (own[start : start + height].astype(np.float64) for own in (values, values.T))
        finite = one[np.isfinite(one)]
        # A large common level must not make all values look equal, so the tolerance follows their spread.
        spread = float(np.ptp(np.quantile(finite[:2000], [0.1, 0.9]))) if len(finite) else 0.0
        unit = 4 * float(np.finfo(values.dtype).eps) if values.dtype.kind == "f" else 0.0
        if not np.allclose(one, other, rtol=unit, atol=_ROUNDING * spread, equal_nan=True):
            return False
    return True


def _examine(values: Array, rows: Sequence[Hashable], columns: Sequence[Hashable], symmetric: bool) -> int:
    """The number of missing values. Refuses infinities, and a matrix in which nothing varies."""
    missing, height, rows_vary = 0, max(1, _CHUNK // values.shape[1]), False
    low, high = np.full((2, values.shape[1]), np.nan)
    for start in range(0, len(values), height):
        strip = values[start : start + height].astype(np.float64)
        # The diagonal of a symmetric matrix is ignored, so it may be infinite, as that of distances' inverses is.
        if symmetric:
            np.fill_diagonal(strip[:, start:], np.nan)
        if (infinite := np.isinf(strip)).any():
            i, j = np.argwhere(infinite)[0].tolist()
            raise FormatError(
                f"the value in row {shown(rows[start + i])}, column {shown(columns[j])} is infinite. If it is the "
                "logarithm of 0, give the values themselves; if it is unknown, leave it blank or NaN"
            )
        missing += int(np.count_nonzero(np.isnan(strip))) - len(strip) * symmetric
        rows_vary = rows_vary or bool((np.fmin.reduce(strip, axis=1) < np.fmax.reduce(strip, axis=1)).any())
        low, high = np.fmin(low, np.fmin.reduce(strip)), np.fmax(high, np.fmax.reduce(strip))
    if np.isnan(low).all():
        raise FormatError("the matrix has no variation: all of its values are missing")
    if np.nanmin(low) == np.nanmax(high):
        raise FormatError(f"the matrix has no variation: every value is {np.nanmin(low):g}")
    if not rows_vary or not (low < high).any():
        raise FormatError(f"the matrix has no variation within any {'column' if rows_vary else 'row'}")
    return missing
