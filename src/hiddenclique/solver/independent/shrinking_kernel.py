"""A graph that loses vertices and gains edges, on which the rules of `reduction_kernel.py` work.

Computes: each vertex's weight, degree and row of neighbours through those changes, and a stack of the vertices whose
degree has fallen so low that the rules should look at them again.

Needs: sparse rows without loops, and weights that add up to less than 2⁶³.

Why fast: a removed vertex stays in its neighbours' rows until they are tidied. A row that outgrows its room moves to
the end of one large arena, so nothing is allocated.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, Status, at, new_status, pointers

#: A vertex whose degree falls to this is looked at again at once.
_URGENT = 4
#: At the start only the vertices up to this degree are urgent, because a rule is nearly sure to hold for them.
_URGENT_AT_FIRST = 2
#: `link` may add about this many more edges than the rule that calls it removes.
_NEW_EDGES = 64
#: The fixed work of `gather`, in entries of rows.
_GATHER_WORK = 8
#: An arena has this many entries beyond its share, so that a small graph never runs out.
SPARE_ENTRIES = 1 << 16
#: The entries of the log for each spare vertex.
_LOG_FOR_SPARE = 8
#: The rows are packed anew when they have used this share of the arena.
FULL = 0.75
#: An entry of the log ends with three numbers.
LOG_TAIL = 3
#: A rule does not read a longer row than this, or than this many times the row of its vertex.
HUB = 1000


class ShrinkingGraph(NamedTuple):
    """The graph, with the scratch and the log of the rules. The routines take it through `pointers`."""

    #: `new_shrinking_graph` describes the fields.
    status: Status
    #: The number of vertices, with the spare ones, which weigh 0 until a struction uses them.
    n: int
    #: Each vertex's weight, which is 0 once it is removed, and its number of neighbours that are not removed.
    weights: Array
    degrees: Array
    #: Row v has `lengths[v]` entries of `arena` from `starts[v]` on, and room for `rooms[v]`.
    starts: Array
    lengths: Array
    rooms: Array
    arena: Array
    #: The vertices that wait to be looked at, and a flag for each that does.
    urgent: Array
    waits: Array
    #: Scratch. A vertex is marked if its entry of `marks` is the current stamp. `near` and `far` are lists of vertices.
    marks: Array
    counts: Array
    near: Array
    far: Array
    #: For each rule that was applied: some vertices, their number, u or -1, and v. `lift` says what they mean.
    log: Array


def new_shrinking_graph(
    offsets: Array, neighbours: Array, weights: Array, degrees: Array, spare: int
) -> ShrinkingGraph:
    """A copy of sparse rows, with room for `spare` more vertices. `degrees` leaves out the neighbours of weight 0."""
    vertices = len(weights)
    n = vertices + spare
    offsets = np.pad(offsets, (0, spare), "edge")
    size = 2 * len(neighbours) + SPARE_ENTRIES
    log_size = size + _LOG_FOR_SPARE * spare
    arena = np.empty(size, np.int32)
    arena[: len(neighbours)] = neighbours
    lengths = np.diff(offsets).astype(np.int32)
    # The lowest degrees lie on top of the stack.
    first = np.concatenate([np.flatnonzero(degrees == degree) for degree in range(_URGENT_AT_FIRST, -1, -1)])
    urgent = np.empty(n, np.int32)
    urgent[: len(first)] = first
    waits = np.zeros(n, np.uint8)
    waits[first] = True
    status = new_status(
        vertices=vertices,  # that are or were in use
        urgent_degree=_URGENT,  # up to which a vertex that changes is urgent
        offset=0,  # the weight that the rules have secured
        changes=0,  # to the vertices and their weights
        cursor=0,  # the next vertex of the sweep
        waiting=len(first),  # the entries of `urgent`
        used=len(neighbours),  # the entries of `arena`
        logged=0,  # the entries of `log`
        arena_size=size,
        log_size=log_size,  # but for a tail for each vertex
        stamp=0,
        work=0,  # the entries of rows that were read
    )
    return ShrinkingGraph(
        status=status,
        n=n,
        weights=np.pad(weights, (0, spare)),
        degrees=np.pad(degrees.astype(np.int32), (0, spare)),
        starts=offsets[:-1].copy(),
        lengths=lengths,
        rooms=lengths.copy(),
        arena=arena,
        urgent=urgent,
        waits=waits,
        marks=np.zeros(n, np.int64),
        counts=np.zeros(n, np.int64),
        near=np.zeros(n, np.int32),
        far=np.zeros(2 * n, np.int32),
        log=np.empty(log_size + LOG_TAIL * n, np.int32),
    )


@inline
def row_of(graph: ShrinkingGraph, v: int) -> Pointer:
    """The start of v's row, which may still hold removed vertices. `link` may move it."""
    return at(graph.arena, graph.starts[v])


@inline
def wake(graph: ShrinkingGraph, v: int) -> None:
    """Put v on the stack of urgent vertices, if its degree is low and it is not there."""
    if graph.degrees[v] <= graph.status.urgent_degree and not graph.waits[v]:
        graph.waits[v] = True
        graph.urgent[graph.status.waiting] = v
        graph.status.waiting += 1


@routine
def lower(graph: ShrinkingGraph, v: int, amount: int) -> None:
    """Take some weight off v, and remove it if none is left."""
    graph.weights[v] = max(0, graph.weights[v] - amount)
    graph.status.changes += 1
    wake(graph, v)
    if graph.weights[v]:
        return
    row = row_of(graph, v)
    for i in range(graph.lengths[v]):
        if graph.weights[row[i]]:
            graph.degrees[row[i]] -= 1
            wake(graph, row[i])
    graph.status.work += graph.lengths[v]


@inline
def end_entry(graph: ShrinkingGraph, count: int, u: int, v: int) -> None:
    """End an entry of the log, whose `count` vertices have been written."""
    tail = at(graph.log, graph.status.logged + count)
    tail[0] = count
    tail[1] = u
    tail[2] = v
    graph.status.logged += count + LOG_TAIL


@routine
def gather(graph: ShrinkingGraph, v: int) -> int:
    """Tidy v's row, copy it to `near`, and mark its vertices afresh with counts of 0. Returns their weight."""
    graph.status.stamp += 1
    graph.status.work += _GATHER_WORK + graph.lengths[v]
    row = row_of(graph, v)
    count = 0
    weight = 0
    for i in range(graph.lengths[v]):
        x = row[i]
        if graph.weights[x]:
            row[count] = x
            graph.near[count] = x
            graph.marks[x] = graph.status.stamp
            graph.counts[x] = 0
            count += 1
            weight += graph.weights[x]
    graph.lengths[v] = count
    return weight


@routine
def list_unmarked(graph: ShrinkingGraph, v: int, out: Pointer, count: int) -> int:
    """Mark v's neighbours that are not marked, and add them to a list of `count`. Returns its new length."""
    row = row_of(graph, v)
    for i in range(graph.lengths[v]):
        x = row[i]
        if graph.weights[x] and graph.marks[x] != graph.status.stamp:
            graph.marks[x] = graph.status.stamp
            out[count] = x
            count += 1
    return count


@inline
def adjacent(graph: ShrinkingGraph, a: int, b: int) -> bool:
    """Whether two vertices that are not removed have an edge. It reads the shorter row."""
    shorter, other = (a, b) if graph.lengths[a] < graph.lengths[b] else (b, a)
    graph.status.work += graph.lengths[shorter]
    row = row_of(graph, shorter)
    present = False
    # A loop without an early exit is compiled to vector instructions.
    for i in range(graph.lengths[shorter]):
        present |= row[i] == other
    return present


@routine
def reserve(graph: ShrinkingGraph, v: int, more: int) -> bool:
    """Make room for `more` entries in v's row. Returns whether the arena had it."""
    status = graph.status
    needed = graph.lengths[v] + more
    if needed <= graph.rooms[v]:
        return True
    room = 2 * needed
    if status.used + room > status.arena_size:
        return False
    for i in range(graph.lengths[v]):
        graph.arena[status.used + i] = graph.arena[graph.starts[v] + i]
    graph.starts[v] = status.used
    graph.rooms[v] = room
    status.used += room
    return True


@inline
def append(graph: ShrinkingGraph, v: int, neighbour: int) -> None:
    graph.arena[graph.starts[v] + graph.lengths[v]] = neighbour
    graph.lengths[v] += 1
    graph.degrees[v] += 1


@routine
def link(graph: ShrinkingGraph, some: Pointer, count: int, far_count: int) -> bool:
    """Link `count` vertices to the first `far_count` of `far`, if that adds few edges. Returns whether it did."""
    if (count - 1) * (far_count - 1) > _NEW_EDGES:
        return False
    for i in range(count):
        if not reserve(graph, some[i], far_count):
            return False
    for j in range(far_count):
        if not reserve(graph, graph.far[j], count):
            return False
    for i in range(count):
        for j in range(far_count):
            a, b = some[i], graph.far[j]
            if not adjacent(graph, a, b):
                append(graph, a, b)
                append(graph, b, a)
    return True


@kernel
def repack(graph: ShrinkingGraph, arena: Array, used: int, first: int, stop: int) -> int:
    """Copy some rows to a new arena after its `used` entries, without the vertices that are removed.

    Returns the entries that are used then. Once it has every row, the new arena must replace the old one.
    """
    graph = pointers(graph)
    for v in range(first, stop):
        start = used
        if graph.weights[v]:
            row = row_of(graph, v)
            for i in range(graph.lengths[v]):
                # Writing every entry and counting only those that stay spares a branch that cannot be predicted.
                arena[used] = row[i]
                used += graph.weights[row[i]] > 0
        graph.starts[v] = start
        graph.lengths[v] = used - start
        graph.rooms[v] = used - start
    return used
