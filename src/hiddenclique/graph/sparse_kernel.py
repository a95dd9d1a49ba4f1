"""Loops over lists of vertices, and over compressed sparse rows.

Needs: the neighbours of v in `neighbours[offsets[v] : offsets[v + 1]]`, as int32 in ascending order, and int64 offsets.

Why fast: each loop reads only the rows that it is asked about, once and in order.
"""

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import kernel
from hiddenclique.native.keys import first_inline, second_inline
from hiddenclique.native.scalars import prefetch

#: A row is fetched this many edges before it is written, which is about the wait for memory. Its offset is needed for
#: that, so it is fetched twice as early.
_AHEAD = 16


@kernel
def is_ascending_within(vertices: Vertices, n: int) -> bool:
    """Whether the vertices rise strictly, and lie from 0 to n - 1."""
    last = -1
    for v in vertices:
        if v <= last:
            return False
        last = v
    return last < n


@kernel
def fill_rows(keys: Array, offsets: Array, neighbours: Array) -> None:
    """Build the rows from the edges u < v, given as their distinct keys in ascending order.

    `offsets` has n + 2 zeros on entry, and the rows' offsets in its first n + 1 places on return.
    """
    for key in keys:
        offsets[first_inline(key) + 2] += 1
        offsets[second_inline(key) + 2] += 1
    for v in range(2, len(offsets)):
        offsets[v] += offsets[v - 1]
    last = len(keys) - 1
    for i in range(len(keys)):
        # The rows of the larger ends lie all over the memory, so they are fetched some edges ahead.
        later = second_inline(keys[min(i + 2 * _AHEAD, last)])
        prefetch(offsets, later + 1)
        sooner = second_inline(keys[min(i + _AHEAD, last)])
        prefetch(neighbours, offsets[sooner + 1])
        u, v = first_inline(keys[i]), second_inline(keys[i])
        neighbours[offsets[u + 1]] = v
        offsets[u + 1] += 1
        neighbours[offsets[v + 1]] = u
        offsets[v + 1] += 1


@kernel
def spread_values(keys: Array, values: Array, cursors: Array, out: Array) -> None:
    """Put each edge's value at both of its places in the rows that `fill_rows` built from these keys.

    `cursors` is a copy of the offsets, which is used up.
    """
    for i in range(len(keys)):
        for v in first_inline(keys[i]), second_inline(keys[i]):
            out[cursors[v]] = values[i]
            cursors[v] += 1


@kernel
def product(offsets: Array, neighbours: Array, start: int, stop: int, weights: Array, out: Array) -> None:
    """Rows `start` to `stop` of the adjacency matrix times `weights`."""
    for v in range(start, stop):
        total = 0.0
        for i in range(offsets[v], offsets[v + 1]):
            total += weights[neighbours[i]]
        out[v] = total


@kernel
def count_in(offsets: Array, neighbours: Array, vertices: Vertices, out: Array) -> None:
    """Add to `out` each vertex's number of neighbours among `vertices`."""
    for v in vertices:
        for i in range(offsets[v], offsets[v + 1]):
            out[neighbours[i]] += 1


@kernel
def inner_edges(offsets: Array, neighbours: Array, vertices: Vertices, place: Array, out: Array) -> int:
    """List the edges among `vertices` by their places in it, and count them.

    `place[v]` is one more than the place of v, or 0 if v is not among them.
    """
    count = 0
    for j in range(len(vertices)):
        for i in range(offsets[vertices[j]], offsets[vertices[j] + 1]):
            other = place[neighbours[i]] - 1
            if other > j:
                out[0, count] = j
                out[1, count] = other
                count += 1
    return count
