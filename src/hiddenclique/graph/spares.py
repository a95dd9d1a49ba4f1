"""Large buffers that are kept for the next user.

Guessing copies thousands of graphs a second. Fresh memory from the operating system costs more than the copy that fills
it, and whether the allocator keeps freed memory depends on its settings, which dask for one changes.
"""

import math
import weakref

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.native.bits import aligned_empty

#: Smaller buffers than this many words are not worth keeping.
_LEAST_WORDS = 1 << 13
#: Lengths are rounded up to this many significant binary digits, so that they recur.
_LENGTH_DIGITS = 3


def borrow(words: int, owner: object) -> Array:
    """A buffer that starts on a cache line and holds anything. When `owner` is gone, the search may use it again."""
    if words < _LEAST_WORDS:
        return aligned_empty(words)
    step = 1 << (words.bit_length() - _LENGTH_DIGITS)
    length = step * math.ceil(words / step)
    free = current().spares.setdefault(length, [])
    try:
        buffer = free.pop()
    except IndexError:
        buffer = aligned_empty(length)
    giving_back = weakref.finalize(owner, free.append, buffer)
    giving_back.atexit = False
    return buffer[:words]
