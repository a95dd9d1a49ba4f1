"""Adjacency matrices in NumPy's `.npy` and SciPy's `.npz`. Vertices are numbered from 0."""

import io
from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.errors import FormatError, InputError
from hiddenclique.graph.graph import Graph
from hiddenclique.io.adjacency_matrix import from_dense, from_sparse, vertex_count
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


def read_npy(source: Source) -> Graph:
    """A square array."""
    return from_dense(source, npy_array(source))


def read_npz(source: Source) -> Graph:
    """A sparse matrix as `scipy.sparse.save_npz` writes it, or an archive of one full matrix."""
    import scipy.sparse

    if len(source.members) == 1:
        return read_npy(source)
    try:
        matrix = scipy.sparse.load_npz(io.BytesIO(source.data))
        vertex_count(source, matrix)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
    except InputError:
        raise
    except Exception as error:
        raise FormatError(f"truncated or damaged .npz, or no sparse matrix: {error}") from None
    return from_sparse(source, matrix)


def write_npz(graph: Graph) -> Iterator[bytes]:
    """The file's bytes: a symmetric CSR array of ones."""
    import scipy.sparse

    out = io.BytesIO()
    scipy.sparse.save_npz(out, graph.to_scipy(weighted=False).astype(np.int8))
    yield out.getvalue()
