"""Numbering the distinct strings in Arrow's columns, with a hash table that the kernels fill."""

import numpy as np
import pyarrow as pa

from hiddenclique.core.arrays import Array
from hiddenclique.io import text_kernel
from hiddenclique.io.tables.arrow import Cells, from_numpy, strings

#: The strings that are numbered at once. The table first makes room as if all of them were new.
_BATCH = 65_536
#: The share of the table's slots that may be taken. Beyond it, look-ups pass many slots.
_MOST_FULL = 2 / 3


class NameIndex:
    """Numbers the distinct strings of some columns in the order in which they first occur. The blank is number 0."""

    def __init__(self) -> None:
        self.count = 0
        #: The hash table, and the names so far. `text_kernel.number_names` describes them.
        self._slots = np.zeros((2, 2), np.int64)
        self._text = np.empty(0, np.uint8)
        self._ends = np.zeros(2, np.int64)
        self.number(pa.chunked_array([strings([b""])]))

    def number(self, column: Cells) -> tuple[Array, Array]:
        """The number of each string, and the distinct numbers but for 0."""
        codes = np.empty(len(column), np.int32)
        done = 0
        for chunk in column.chunks:
            for start in range(0, len(chunk), _BATCH):
                batch = chunk[start : start + _BATCH]
                self._number_batch(batch, codes[done:])
                done += len(batch)
        used = np.zeros(self.count, np.bool_)
        text_kernel.mark(codes, used)
        return codes, np.flatnonzero(used[1:]) + 1

    def _number_batch(self, batch: Cells, out: Array) -> None:
        _, offsets, letters = batch.buffers()
        starts = np.frombuffer(offsets, np.int32, count=len(batch) + 1, offset=4 * batch.offset).astype(np.int64)
        # Numba would compile the kernels a second time for text that is writable.
        text = np.frombuffer(memoryview(letters or b"").toreadonly(), np.uint8)
        self._reserve(self.count + len(batch), self._ends[self.count] + starts[-1] - starts[0])
        keys = np.empty(len(batch), np.int64)
        text_kernel.name_keys(text, starts, keys)
        self.count = text_kernel.number_names(text, starts, keys, self._slots, self._text, self._ends, self.count, out)

    def _reserve(self, count: int, size: int) -> None:
        """Make room for `count` names of `size` bytes in all."""
        if count > _MOST_FULL * len(self._slots):
            larger = np.zeros((1 << (2 * count).bit_length(), 2), np.int64)
            text_kernel.rehash(self._slots, larger)
            self._slots = larger
            self._ends = np.pad(self._ends, (0, len(larger) - len(self._ends)))
        if size > len(self._text):
            self._text = np.pad(self._text, (0, size))

    def text(self) -> bytes:
        """All the names, end to end. A search in it soon shows that none has some mark."""
        return self._text[: self._ends[self.count]].tobytes()

    def __getitem__(self, numbers: Array) -> Cells:
        known = pa.LargeStringArray.from_buffers(self.count, pa.py_buffer(self._ends), pa.py_buffer(self._text))
        return known.take(from_numpy(numbers))
