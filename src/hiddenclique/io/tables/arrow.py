"""Arrow's arrays to and from NumPy's, by their buffers.

PyArrow's own conversions import pandas wherever it is installed, which takes longer than reading a small file.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.io import text_kernel as kernels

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


class Names:
    """Numbers the distinct strings of some columns in the order in which they first occur. The blank is number 0."""

    def __init__(self) -> None:
        self.count = 0
        self._slots, self._text, self._ends = np.zeros((2, 2), np.int64), np.empty(0, np.uint8), np.zeros(2, np.int64)
        self.number(pa.chunked_array([strings([b""])]))

    def number(self, column: Cells) -> tuple[Array, Array]:
        """The number of each string, and the distinct numbers but for 0."""
        out, done = np.empty(len(column), np.int32), 0
        for chunk in (whole[i : i + 65_536] for whole in column.chunks for i in range(0, len(whole), 65_536)):
            starts = np.frombuffer(chunk.buffers()[1], np.int32, len(chunk) + 1, 4 * chunk.offset).astype(np.int64)
            text, keys = np.frombuffer(memoryview(chunk.buffers()[2] or b"").toreadonly(), np.uint8), starts[1:].copy()
            self._reserve(self.count + len(chunk), self._ends[self.count] + starts[-1] - starts[0])
            kernels.name_keys(text, starts, keys)
            known = self._slots, self._text, self._ends, self.count
            self.count = kernels.number_names(text, starts, keys, *known, out[done:])
            done += len(chunk)
        used = np.zeros(self.count, np.bool_)
        kernels.mark(out, used)
        return out, np.flatnonzero(used[1:]) + 1

    def _reserve(self, count: int, size: int) -> None:
        if 3 * count > 2 * len(self._slots):
            old, self._slots = self._slots, np.zeros((1 << (2 * count).bit_length(), 2), np.int64)
            kernels.rehash(old, self._slots)
            self._ends = np.pad(self._ends, (0, len(self._slots) - len(self._ends)))
        if size > len(self._text):
            self._text = np.pad(self._text, (0, size))

    def __getitem__(self, numbers: Array) -> Cells:
        known = pa.LargeStringArray.from_buffers(self.count, pa.py_buffer(self._ends), pa.py_buffer(self._text))
        return known.take(from_numpy(numbers))
