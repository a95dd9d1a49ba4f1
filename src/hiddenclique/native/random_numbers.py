"""Random numbers inside kernels: SplitMix64, whose whole state is one word that the caller keeps."""

import numpy as np

from hiddenclique.native.jit import inline
from hiddenclique.native.scalars import Status

_STEP, _FIRST, _SECOND = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
#: The number of values that `uniform` can take, which is within what `below` can draw.
_RESOLUTION = 1 << 30


@inline
def below(status: Status, count: int) -> int:
    """A whole number from 0 to `count` - 1, for a count under 2³¹. It advances the field `status.random`."""
    x = np.uint64(status.random) + _STEP
    status.random = x
    x = (x ^ (x >> np.uint64(30))) * _FIRST
    x = (x ^ (x >> np.uint64(27))) * _SECOND
    return int(np.int64(x >> np.uint64(32)) * count >> 32)


@inline
def uniform(status: Status) -> float:
    """A number strictly between 0 and 1. It advances the field `status.random`."""
    return (below(status, _RESOLUTION) + 0.5) / _RESOLUTION
