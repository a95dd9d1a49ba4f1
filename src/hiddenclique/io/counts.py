"""Checking the numbers of vertices and edges that a file's header declares."""

import math

from hiddenclique.core.errors import FormatError, TooLargeError
from hiddenclique.graph.sparse import MOST_VERTICES, require_room

#: A vertex takes memory even if it has no edges. A header may declare this many, which take under a gigabyte, in a
#: file of any length. Beyond that the file must have a byte for each, so that a slip in one number is caught.
_TAKEN_ON_TRUST = 10_000_000


def declared_size(n: int, length: float = math.inf) -> int:
    """A number of vertices from a header, refused at once if it could not be held.

    `length` is the number of bytes of text that describe the graph, if it comes from a file.
    """
    if n > MOST_VERTICES:
        raise TooLargeError(f"too large: the header declares {n} vertices, and the limit is {MOST_VERTICES:,}")
    if n > max(_TAKEN_ON_TRUST, length):
        raise TooLargeError(
            f"too large: the header declares {n:,} vertices, but {length:,} bytes can give edges to few of them, and "
            "the rest would only fill memory. Correct the header, or give the edges alone as an edge list"
        )
    require_room(n, 0)
    return n


def check_count(found: int, declared: int, noun: str, last_line: int) -> None:
    """Refuse a file that holds more or fewer of something than its header declares."""
    if found != declared:
        raise miscount(
            found, declared, f"the header declares {declared} {noun}, and the file has {found} by line {last_line}"
        )


def miscount(found: int, declared: int, details: str) -> FormatError:
    """The refusal of a file that holds too little, as one that was cut off does, or too much."""
    cause = "truncated" if found < declared else "contradicts its header"
    return FormatError(f"{cause}: {details}")
