"""Random numbers inside kernels: SplitMix64, whose whole state is one word that the caller keeps."""

import numpy as np

from hiddenclique.native.jit import inline
from hiddenclique.native.scalars import Status

#: The generator's published constants: what each draw adds to the state, and the two multipliers that mix it.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)
#: The number of values that `uniform` can take, which is within what `below` can draw.
_RESOLUTION = 1 << 30


@inline
def below(status: Status, count: int) -> int:
    """A whole number from 0 to `count` - 1, for a count under 2³¹. It advances the field `status.random`."""
    x = np.uint64(status.random) + _STEP
    status.random = x
    x = (x ^ (x >> np.uint64(30))) * _FIRST
    x = (x ^ (x >> np.uint64(27))) * _SECOND
    # The top 32 bits are a fraction of 2³², and the answer is that fraction of the count.
    fraction = np.int64(x >> np.uint64(32))
    return int((fraction * count) >> 32)


@inline
def uniform(status: Status) -> float:
    """A number strictly between 0 and 1. It advances the field `status.random`."""
    return (below(status, _RESOLUTION) + 0.5) / _RESOLUTION
