"""Real-valued matrices, from arrays, data frames and files."""

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.display import counted
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.io.formats import matrix_market
from hiddenclique.io.formats.numpy_files import npy_array, require_dense, sparse_array
from hiddenclique.io.objects import is_sparse
from hiddenclique.io.origin import Origin, shown
from hiddenclique.io.reading import naming, read_table
from hiddenclique.io.recognition import binary_format
from hiddenclique.io.source import Source
from hiddenclique.io.sparse_values import compressed, is_large_and_sparse
from hiddenclique.io.tables.descriptions import Lines, MatrixOptions

#: The cells that are examined at once.
_CHUNK = 1 << 20
#: The most columns of a text file. Each costs Arrow some time and memory, however few the rows are.
MOST_COLUMNS = 200_000
#: The banner of Matrix Market comes first, or after a few comments.
_BANNER_WITHIN = 10_000
#: What to do with a file in a format that we do not read.
_SAVE_MATRIX = (
    "save the matrix as CSV, Matrix Market or .npy, or load it in Python and pass it on, "
    "as in find_blocks(anndata.read_h5ad(path))"
)
#: A computed matrix is symmetric if its two halves differ by less than this share of its values.
_ROUNDING = 1e-5
#: They may also differ by so many units in the last place of their type.
_LAST_PLACES = 4
#: Symmetry is checked in smaller pieces, because most matrices fail in the first.
_SYMMETRY_CHUNK = _CHUNK // 16
#: The spread of a piece is the range of the middle four fifths of so many of its values.
_SPREAD_SAMPLE = 2000
_SPREAD_QUANTILES = (0.1, 0.9)


@dataclass(frozen=True, eq=False)
class Matrix:
    """A matrix of numbers with the titles of its rows and columns, and notes on how it was read.

    Attributes:
        values: The numbers, with NaN where one is missing. They are a SciPy CSR array if they came in a sparse form
            and the matrix is large and mostly zeros.
        rows: The title of each row, or its number from 0. Titles may repeat.
        columns: The same for the columns.
        symmetric: Whether it equals its transpose, but for rounding.
    """

    values: Any
    rows: Sequence[Hashable]
    columns: Sequence[Hashable]
    symmetric: bool
    notes: list[str] = field(default_factory=list)

    @property
    def size(self) -> str:
        """Its shape in words."""
        sides = f"{counted(len(self.rows), 'row')} and {counted(len(self.columns), 'column')}"
        return f"{sides}, symmetric" if self.symmetric else sides

    def __str__(self) -> str:
        return "; ".join([self.size, *self.notes])

    def __repr__(self) -> str:
        return f"<Matrix: {self}>"


class _InMemory(Origin):
    """A matrix that is no file."""

    def option(self, name: str, value: object) -> str:
        """An option as the caller would type it."""
        return f"load_matrix(..., {name}={value!r})"


def load_matrix(
    path: Any,
    *,
    header: bool | None = None,
    row_titles: bool | None = None,
    rows: str | None = None,
    columns: str | None = None,
    delimiter: str | None = None,
    comments: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    index: int | None = None,
) -> Matrix:
    """Read a matrix of measurements from a file or a data frame, and say what was left out.

    Args:
        path: Delimited text, a workbook, Parquet, Matrix Market, `.npy` or `.npz`, perhaps compressed; "-" for
            standard input; or a data frame, an array or an AnnData object.
        header: Whether the first row holds the titles of the columns; judged from the cells if None.
        row_titles: Whether the first column holds the titles of the rows; judged from the cells if None.
        rows: The rows of measurements, by title or by number from 1 under the header, as in "3:"; judged if None.
        columns: The same for the columns, as in "7:", "s1:s9" or "2:5,8".
        delimiter: As in `load`, and so are `comments`, `encoding`, `decimal` and `index`.

    Raises:
        InputError: If the file is missing, damaged, ambiguous or no matrix of numbers. The message names the cause.
    """
    if index is not None:
        index = checks.whole("--index", index)
    if not all(isinstance(choice, str | None) for choice in (rows, columns)):
        raise InputError('rows and columns take text, such as "3:" or "2:5,8"')
    options = MatrixOptions(row_titles, rows, columns)
    if not isinstance(path, str | os.PathLike):
        return _from_object(_InMemory(decimal=decimal), path, options)
    with naming(path):
        source = Source(path, encoding, index, header=header, delimiter=delimiter, comments=comments, decimal=decimal)
        matrix = _from_file(source, options)
        source.check_index()
        return matrix


def as_matrix(source: Any) -> Matrix:
    """The matrix in whatever `load_matrix` takes. The values are not copied if they need not be."""
    return source if isinstance(source, Matrix) else load_matrix(source)


def _from_file(source: Source, options: MatrixOptions) -> Matrix:
    format = binary_format(source, _SAVE_MATRIX)
    if format in ("npy", "npz"):
        return _from_array(source, sparse_array(source) if len(source.members) > 1 else npy_array(source), options)
    if format not in (None, "parquet", "workbook"):
        raise FormatError(f"it is a graph in the format {format}, and no matrix of numbers: use `groups` for it")
    if format is None and matrix_market.BANNER.search(source.decoded, 0, _BANNER_WITHIN):
        return _from_array(source, matrix_market.read_values(source), options)
    from hiddenclique.io.tables.matrix_heading import blank_study_lines, delimiter_of_numbers
    from hiddenclique.io.tables.measured_matrix import from_table

    if format is None:
        blank_study_lines(source)
        source.delimiter = source.delimiter or delimiter_of_numbers(source)
    table = read_table(source, format, MOST_COLUMNS)
    return _checked(*from_table(source, table, format != "parquet", options), notes=source.notes)


def _from_object(origin: Origin, source: Any, options: MatrixOptions) -> Matrix:
    if is_sparse(source) or isinstance(source, np.ndarray | list | tuple):
        return _from_array(origin, source, options)
    if all(hasattr(source, name) for name in ("obs_names", "var_names", "X")):
        if source.X is None:
            raise InputError("the AnnData object has no X: give one of its layers, as in data.to_df(layer)")
        # A sparse X that is backed by a file is no array until it is loaded.
        values = source.X.to_memory() if hasattr(source.X, "to_memory") else source.X
        return _from_array(origin, values, options, list(source.obs_names), list(source.var_names))
    from hiddenclique.io.tables.measured_matrix import from_frame

    parts = from_frame(origin, source, options)
    if parts is not None:
        return _checked(*parts, notes=origin.notes)
    if hasattr(source, "__array__"):
        return _from_array(origin, source, options)
    raise InputError(f"cannot take a {type(source).__name__} as a matrix: give an array, a data frame or a file's path")


def _from_array(
    origin: Origin,
    source: Any,
    options: MatrixOptions,
    rows: Sequence[Hashable] | None = None,
    columns: Sequence[Hashable] | None = None,
) -> Matrix:
    """An array of any kind, all of which is measurements unless the caller chooses among its lines."""
    values = _array(source)
    if options.rows is not None or options.columns is not None:
        _check_form(values)
        rows = rows or range(values.shape[0])
        columns = columns or range(values.shape[1])
        kept_rows = Lines(origin, "row", rows, options.rows or ":").measured()
        kept_columns = Lines(origin, "column", columns, options.columns or ":").measured()
        values = values[np.ix_(kept_rows, kept_columns)]
        rows = list(compress(rows, kept_rows))
        columns = list(compress(columns, kept_columns))
    if is_sparse(values):
        if is_large_and_sparse(values) and not _is_sparse_symmetric(values):
            _check_sparse_variation(values)
            height, width = values.shape
            return Matrix(values, rows or range(height), columns or range(width), False, list(origin.notes))
        values = _dense(values)
    return _checked(values, rows, columns, origin.notes)


def _dense(values: Any) -> Array:
    """A sparse matrix with its zeros."""
    require_dense(values.shape, values.dtype.itemsize)
    return np.asarray(values.toarray())


def _is_sparse_symmetric(values: Any) -> bool:
    """Whether a sparse matrix may be symmetric but for rounding, which its dense form then settles."""
    if values.shape[0] != values.shape[1]:
        return False
    pattern = values != 0
    if (pattern != pattern.T).nnz:
        return False
    numbers = values.astype(np.float64)
    return bool(abs(numbers - numbers.T).max() <= _ROUNDING * numbers.max())


def _check_sparse_variation(values: Any) -> None:
    """Refuse a sparse matrix in which each row, or each column, has only one value."""
    for axis, line in (1, "row"), (0, "column"):
        counts = (values != 0).sum(axis=axis)
        if np.isin(counts, (0, values.shape[axis])).all() and not (values.min(axis) != values.max(axis)).nnz:
            raise FormatError(f"the matrix has no variation within any {line}")


def _array(source: Any) -> Any:
    """An array of the caller's values, in which None is a missing one. A sparse matrix stays sparse."""
    if is_sparse(source):
        return compressed(source) if source.ndim == 2 else _dense(source)
    if isinstance(source, np.ma.MaskedArray) and source.dtype.kind in "biuf":
        return np.where(source.mask, np.nan, source.data)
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
    notes: Sequence[str] = (),
) -> Matrix:
    """The matrix of these values, if a block could be looked for in it."""
    _check_form(values)
    height, width = values.shape
    if rows is None:
        rows = range(height)
    if columns is None:
        columns = range(width)
    notes = list(notes)
    if height == width > 2 and values.dtype.kind == "f" and (_is_triangle(values) or _is_triangle(values.T)):
        values = np.where(np.isnan(values), values.T, values)
        notes.append("one triangle is blank, and is taken to mirror the other")
    symmetric = height == width and _is_symmetric(values)
    missing = _examine(values, rows, columns, symmetric)
    if missing:
        notes.append(counted(missing, "missing value"))
    return Matrix(values, rows, columns, symmetric, notes)


def _check_form(values: Array) -> None:
    """Refuse anything but real numbers in at least two rows and two columns."""
    if values.ndim not in (1, 2):
        raise FormatError(f"a matrix has rows and columns, and this has the shape {values.shape}")
    if values.dtype.kind not in "biuf":
        raise FormatError(f"a matrix must hold real numbers, not {values.dtype}")
    height, width = values.shape if values.ndim == 2 else (1, len(values))
    if not height * width:
        lack = "is empty"
    elif height == 1:
        lack = "has only one row"
    elif width == 1:
        lack = "has only one column"
    else:
        return
    raise FormatError(f"the matrix {lack}, and a block needs at least two rows and two columns")


def _is_triangle(values: Array) -> bool:
    """Whether every value above the diagonal is missing."""
    return all(np.isnan(row[i + 1 :]).all() for i, row in enumerate(values))


def _is_symmetric(values: Array) -> bool:
    height = max(1, _SYMMETRY_CHUNK // len(values))
    precision = _LAST_PLACES * float(np.finfo(values.dtype).eps) if values.dtype.kind == "f" else 0.0
    for start in range(0, len(values), height):
        strip = values[start : start + height].astype(np.float64)
        mirrored = values.T[start : start + height].astype(np.float64)
        # A large common level must not make all values look equal, so the tolerance follows their spread.
        sample = strip[np.isfinite(strip)][:_SPREAD_SAMPLE]
        spread = float(np.ptp(np.quantile(sample, _SPREAD_QUANTILES))) if len(sample) else 0.0
        if not np.allclose(strip, mirrored, rtol=precision, atol=_ROUNDING * spread, equal_nan=True):
            return False
    return True


def _examine(values: Array, rows: Sequence[Hashable], columns: Sequence[Hashable], symmetric: bool) -> int:
    """The number of missing values. Refuses infinities, and a matrix in which nothing varies."""
    height = max(1, _CHUNK // values.shape[1])
    missing = 0
    rows_vary = False
    # The least and the greatest value of each column.
    low, high = np.full((2, values.shape[1]), np.nan)
    for start in range(0, len(values), height):
        strip = values[start : start + height].astype(np.float64)
        # The diagonal of a symmetric matrix is ignored, so it may be infinite, as that of distances' inverses is.
        if symmetric:
            np.fill_diagonal(strip[:, start:], np.nan)
            missing -= len(strip)
        infinite = np.isinf(strip)
        if infinite.any():
            i, j = np.argwhere(infinite)[0].tolist()
            raise FormatError(
                f"the value in row {shown(rows[start + i])}, column {shown(columns[j])} is infinite. If it is the "
                "logarithm of 0, give the values themselves; if it is unknown, leave it blank or NaN"
            )
        missing += int(np.count_nonzero(np.isnan(strip)))
        if not rows_vary:
            rows_vary = bool((np.fmin.reduce(strip, axis=1) < np.fmax.reduce(strip, axis=1)).any())
        low = np.fmin(low, np.fmin.reduce(strip))
        high = np.fmax(high, np.fmax.reduce(strip))
    if np.isnan(low).all():
        raise FormatError("the matrix has no variation: all of its values are missing")
    if np.nanmin(low) == np.nanmax(high):
        raise FormatError(f"the matrix has no variation: every value is {np.nanmin(low):g}")
    if not rows_vary or not (low < high).any():
        raise FormatError(f"the matrix has no variation within any {'column' if rows_vary else 'row'}")
    return missing
