"""Names for the array types that pass between the layers."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
#: Vertex numbers, from 0.
Vertices: TypeAlias = NDArray[np.int64]
#: A bit matrix: column j of a row is bit j % 64 of its word j // 64. Rows are padded with zeros to 64 bytes.
Bits: TypeAlias = NDArray[np.int64]


def no_vertices() -> Vertices:
    """The empty set."""
    return np.empty(0, np.int64)


def largest(scores: Array, count: int) -> Vertices:
    """The positions of the `count` largest scores, in ascending order. Ties go to the earlier position."""
    if count >= len(scores):
        return np.arange(len(scores))
    if count <= 0:
        return no_vertices()
    cut = np.partition(scores, len(scores) - count)[len(scores) - count]
    above = np.flatnonzero(scores > cut)
    tied = np.flatnonzero(scores == cut)
    return np.sort(np.concatenate([above, tied[: count - len(above)]]))


def read_only(array: Array) -> Array:
    """A view of an array through which it cannot be changed."""
    view = array.view()
    view.flags.writeable = False
    return view
