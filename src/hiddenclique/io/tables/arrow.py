"""Arrow's arrays to and from NumPy's, by their buffers.

PyArrow's own conversions import pandas wherever it is installed, which takes longer than reading a small file.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array

#: An Arrow array, which may be in chunks.
Cells: TypeAlias = Any


def to_numpy(cells: Cells) -> Array:
    """Numbers or booleans, of which none is null."""
    if cells.type == pa.bool_():
        return to_numpy(cells.cast(pa.uint8())).view(np.bool_)
    chunks = [np.from_dlpack(chunk) for chunk in getattr(cells, "chunks", [cells]) if len(chunk)]
    return np.concatenate(chunks) if chunks else np.empty(0, np.uint8)


def from_numpy(values: Array) -> Cells:
    """Numbers or booleans."""
    data = np.packbits(values, bitorder="little") if values.dtype == np.bool_ else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def strings(texts: Sequence[bytes]) -> Cells:
    """Strings, given as UTF-8."""
    starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(texts), pa.py_buffer(starts), pa.py_buffer(b"".join(texts)))
