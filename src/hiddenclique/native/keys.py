"""Keys: two numbers below 2³¹ packed into one int64, so that pairs sort and compare as plain numbers do.

The functions take arrays or single numbers. Kernels call their compiled twins, whose names end in `_inline`.
"""

from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline


def pack(first: Any, second: Any) -> Any:
    """The key of a pair. Keys sort by `first`, and then by `second`."""
    return np.int64(first) << 32 | second


def first_of(key: Any) -> Any:
    """The first number of a key."""
    return key >> 32


def second_of(key: Any) -> Any:
    """The second number of a key."""
    return key & 0xFFFFFFFF


pack_inline = inline(pack)
first_inline = inline(first_of)
second_inline = inline(second_of)


def edge_keys(tails: Array, heads: Array) -> Array:
    """A key for each edge that is the same in both directions, because the smaller end comes first."""
    return np.asarray(pack(np.minimum(tails, heads), np.maximum(tails, heads)))


def halves(keys: Array) -> tuple[Array, Array]:
    """The first and the second numbers of contiguous keys, as int32 views that take no memory."""
    pairs = keys.view(np.int32).reshape(-1, 2)
    if np.little_endian:
        return pairs[:, 1], pairs[:, 0]
    return pairs[:, 0], pairs[:, 1]


def distinct(keys: Array) -> Array:
    """The distinct values in ascending order. `keys` is sorted in place."""
    keys.sort()
    fresh = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=fresh[1:])
    return keys if fresh.all() else keys[fresh]
