"""Adjacency matrices in NumPy's `.npy` and SciPy's `.npz`. Vertices are numbered from 0."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import from_dense, from_sparse
from hiddenclique.io.source import Source


def npy_array(source: Source) -> Array:
    """The array in a `.npy` file, or in an archive of one."""
    if len(source.members) > 1:
        raise FormatError(f"it holds {len(source.members)} arrays: save the matrix alone, with numpy.save")
    stream = io.BytesIO(source.take_data())
    try:
        return np.asarray(np.load(stream)[source.members[0]] if source.members else np.load(stream))
    except Exception as error:
        suffix = ".npz" if source.members else ".npy"
        raise FormatError(f"truncated or damaged {suffix}: {error}") from None


def require_dense(shape: tuple[int, ...], cell_bytes: int) -> None:
    """Refuse a sparse matrix that would not fit in memory with its zeros."""
    # A side of 0 must not hide a huge one.
    cells = math.prod(max(1, side) for side in shape)
    memory.require(cells * cell_bytes, f"a matrix of {' by '.join(f'{side:,}' for side in shape)} with its zeros")


def read_npy(source: Source) -> Graph:
    """A square array."""
    return from_dense(source, npy_array(source))


def sparse_array(source: Source) -> Any:
    """The sparse matrix in an archive that `scipy.sparse.save_npz` wrote."""
    import scipy.sparse

    if "format.npy" not in source.members:
        raise FormatError(
            f"it holds {len(source.members)} arrays, and no sparse matrix: save the matrix alone, with numpy.save"
        )
    try:
        matrix = scipy.sparse.load_npz(io.BytesIO(source.take_data()))
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    except Exception as error:
        raise FormatError(f"truncated or damaged .npz, or no sparse matrix: {error}") from None
    return matrix


def read_npz(source: Source) -> Graph:
    """A sparse matrix, or an archive of one full matrix."""
    if len(source.members) == 1:
        return read_npy(source)
    return from_sparse(source, sparse_array(source))


def write_npz(graph: Graph) -> Iterator[bytes]:
    """The file's bytes: a symmetric CSR array of ones."""
    import scipy.sparse

    out = io.BytesIO()
    scipy.sparse.save_npz(out, graph.to_scipy(weighted=False).astype(np.int8))
    yield out.getvalue()
