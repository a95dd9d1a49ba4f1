"""Listing and counting cliques, in lanes that can pause and resume.

Computes: one of three things, by one depth-first search over the tasks of `exact/tasks_kernel.py`.

- `MAXIMAL`: the maximal cliques, by Bron and Kerbosch's search with Tomita's pivot. The pivot is the vertex with most
  neighbours among the candidates. Every maximal clique holds a vertex that is not its neighbour, so only those are
  branched on. A clique is maximal if no candidate is left, and no vertex that was excluded on the way could join it.
- `COUNTED`: all cliques, as Jain and Seshadhri's Pivoter does. A pivot on the path is optional, and every other vertex
  is held. A leaf with h held vertices and p pivots stands for C(p, i) cliques of size h + i.
- `SIZED`: the cliques of one size.

If there is a least size or weight, the candidates that the bound of the exact search rules out need no branch either.
`MAXIMAL` then branches on those that are left or around the pivot, whichever costs less.

Needs: a lister that `new_lister` made for the graph. For `MAXIMAL` on a sparse graph, the graph's own sparse rows.

Why fast: a task's members form a small bit matrix. A vertex that is excluded from the start needs only its row over
those members, and is dropped if that is empty.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.peeling_kernel import peel_all
from hiddenclique.native.bits import aligned_zeros, fill_row, has, row_words, stride_for
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import (
    Pointer,
    Status,
    at,
    bit,
    lowest,
    new_status,
    pointers,
    popcount,
    without_lowest,
)
from hiddenclique.solver.exact.colouring_kernel import Palette, TaskMatrix, absorb, colour_greedily, new_palette
from hiddenclique.solver.exact.tasks_kernel import (
    Loader,
    OrderedGraph,
    close_rows,
    is_dense,
    later_places,
    load_members,
    mark_members,
    new_loader,
    take_last,
    unmark_members,
)
from hiddenclique.solver.exact.weighted_colouring_kernel import WeightSplit, colour_by_weight, new_weight_split

MAXIMAL = 0
COUNTED = 1
SIZED = 2
#: The entries of a lister's output. A turn ends when they are used up.
ROOM = 1 << 16
#: The fixed work of a node, in nanoseconds.
_NODE_WORK = 30
#: The work for each word of each row that a node looks at.
_WORD_WORK = 2
#: The work of trying a candidate as a further colour class.
_TRIAL_WORK = 150
#: The bound is worth a fresh order of a task's members, and a search for conflicts, from this least size on.
_WORTH_BOUNDING = 8
#: A branch around the pivot counts as this many of the bound's, which have fewer candidates and keep their order.
_PIVOT_COST = 4
#: In place of the number of a task's outsiders, this says that the task holds no clique of interest.
_FRUITLESS = -1


class ListingRequest(NamedTuple):
    """What to list or count."""

    kind: int
    #: The least size or weight of interest, and the greatest size.
    least: int
    most: int
    #: Whether the vertices of each clique are wanted, or only its size.
    with_vertices: bool
    #: The sparse rows of the graph. They are empty if it is dense.
    offsets: Array
    neighbours: Array


class Lister(NamedTuple):
    """One depth-first search, with all that it needs to resume."""

    #: `new_lister` describes the fields.
    status: Status
    loader: Loader
    #: For each depth, the three `_NodeRows`.
    rows: Array
    #: For each depth: the member being tried, the pivot, the number or the weight of the held vertices, and the
    #: numbers of pivots and outsiders.
    path: Array
    pivot: Array
    held: Array
    pivots: Array
    outside: Array
    #: An outsider is a neighbour of the task that comes before it. Each has a row over the members in `outsiders`, and
    #: those that are adjacent to the whole clique come first in `starts`, which says where their rows are.
    outsiders: Array
    starts: Array
    #: Scratch for peeling a task's members, and for colouring.
    degrees: Array
    order: Array
    left: Array
    split: WeightSplit
    uncoloured: Array
    palette: Palette
    #: The output: each clique's size, and their vertices one after another. For `COUNTED`, each leaf's h and p.
    sizes: Array
    vertices: Array

    @property
    def in_part(self) -> bool:
        """Whether it has a task that it has not finished."""
        return bool(self.status["depth"][0] >= 0)

    def output(self) -> tuple[Array, Array]:
        """What the last turn wrote. The next one overwrites it."""
        return self.sizes[: self.status["cliques"][0]], self.vertices[: self.status["written"][0]]


class _NodeRows(NamedTuple):
    """The rows over a task's members that make a node of the search."""

    #: The members that are adjacent to the whole clique, and those of them that are still to be branched on.
    candidates: Pointer
    branches: Pointer
    #: The members that could join the clique, but whose cliques have been seen.
    excluded: Pointer


def new_lister(graph: OrderedGraph, capacity: int, outsiders: int) -> Lister:
    """An idle lister for tasks of up to `capacity` members and so many outsiders."""
    words = (capacity + 63) // 64
    status = new_status(
        task=-1,  # the next task, if it is not negative
        step=1,  # the distance down to the task after that
        current=0,  # the task that is loaded
        members=0,  # of that task
        depth=-1,
        cliques=0,  # the entries of `sizes`
        written=0,  # the entries of `vertices`
    )
    path, pivot, held, pivots, outside, order, left = np.zeros((7, capacity + 2), np.int64)
    return Lister(
        status=status,
        loader=new_loader(graph, capacity),
        rows=np.zeros(3 * words * (capacity + 2), np.int64),
        path=path,
        pivot=pivot,
        held=held,
        pivots=pivots,
        outside=outside,
        outsiders=np.zeros(words * (outsiders + 1), np.int64),
        starts=np.zeros(outsiders + 1, np.int64),
        degrees=np.zeros(capacity + 32, np.int32),
        order=order,
        left=left,
        split=new_weight_split(capacity),
        uncoloured=aligned_zeros(row_words(capacity)),
        palette=new_palette(row_words(capacity), capacity + 1),
        sizes=np.zeros(ROOM, np.int32),
        vertices=np.zeros(ROOM + capacity + 1, np.int32),
    )


@inline
def _matrix_of(lister: Lister, n: int) -> TaskMatrix:
    return TaskMatrix(lister.loader.matrix, stride_for(n), (n + 63) >> 6)


@inline
def _node_at(lister: Lister, depth: int, words: int) -> _NodeRows:
    first = at(lister.rows, 3 * words * depth)
    return _NodeRows(first, at(first, words), at(first, 2 * words))


@inline
def _common(a: Pointer, b: Pointer, words: int) -> int:
    """The number of vertices that are in both of two rows."""
    if words == 1:
        return int(popcount(a[0] & b[0]))
    count = 0
    for w in range(words):
        count += popcount(a[w] & b[w])
    return count


@inline
def _blank_outsider(lister: Lister, count: int, words: int) -> Pointer:
    """An empty row after those of `count` outsiders."""
    row = at(lister.outsiders, count * words)
    for w in range(words):
        row[w] = 0
    return row


@inline
def _keep_outsider(lister: Lister, count: int, n: int) -> int:
    """Keep the row after those of `count` outsiders, unless it is empty. Returns their new number.

    An outsider that is adjacent to all n members could join any clique, which makes the task `_FRUITLESS`.
    """
    words = (n + 63) >> 6
    row = at(lister.outsiders, count * words)
    neighbours = _common(row, row, words)
    if neighbours == n:
        return _FRUITLESS
    lister.starts[count] = count * words
    # Adding the truth value spares a branch that cannot be predicted.
    return count + (neighbours > 0)


@routine
def _load_dense_outsiders(graph: OrderedGraph, lister: Lister, task: int, n: int) -> tuple[int, int]:
    """Write the rows of a task's outsiders over its n members. Returns their number or `_FRUITLESS`, and the work."""
    stride = graph.bits.shape[1]
    task_row = at(graph.bits, graph.order[task] * stride)
    count = 0
    work = task
    for place in range(task):
        if not has(task_row, graph.order[place]):
            continue
        whole_row = at(graph.bits, graph.order[place] * stride)
        row = _blank_outsider(lister, count, (n + 63) >> 6)
        for j in range(n):
            # The product spares a branch that cannot be predicted.
            row[j >> 6] |= bit(j) * has(whole_row, graph.order[lister.loader.places[j]])
        work += _NODE_WORK + n
        count = _keep_outsider(lister, count, n)
        if count == _FRUITLESS:
            break
    return count, work


@routine
def _load_sparse_outsiders(
    graph: OrderedGraph, request: ListingRequest, lister: Lister, task: int, n: int
) -> tuple[int, int]:
    """The same for a sparse graph."""
    v = graph.order[task]
    start, stop = request.offsets[v], request.offsets[v + 1]
    count = 0
    work = stop - start
    mark_members(lister.loader, n)
    for i in range(start, stop):
        place = graph.place[request.neighbours[i]]
        if not 0 <= place < task:
            continue
        row = _blank_outsider(lister, count, (n + 63) >> 6)
        for entry in range(graph.offsets[place], graph.offsets[place + 1]):
            member = lister.loader.marks[graph.later[entry]] - 1
            if member >= 0:
                row[member >> 6] |= bit(member)
        work += _NODE_WORK + n
        count = _keep_outsider(lister, count, n)
        if count == _FRUITLESS:
            break
    unmark_members(lister.loader, n)
    return count, work


@routine
def _reorder(graph: OrderedGraph, lister: Lister, n: int, needed: int) -> tuple[int, int]:
    """Put a task's n members in the order that suits colouring. Returns how many are kept, and the work done.

    Those that can be in no clique of `needed` members are dropped.
    """
    loader = lister.loader
    work = load_members(graph, loader, n)
    peel_all(loader.matrix, stride_for(n), n, lister.degrees, lister.order, lister.left)
    kept = n
    while kept and lister.left[n - kept] < needed - 1:
        kept -= 1
    for j in range(kept):
        lister.left[j] = loader.places[lister.order[n - 1 - j]]
    for j in range(kept):
        loader.places[j] = lister.left[j]
    return kept, 2 * work


@inline
def _make_root(
    graph: OrderedGraph, request: ListingRequest, weights: Array | None, lister: Lister, task: int
) -> tuple[int, int, int]:
    """Load a task. Returns the number of its members, that of its outsiders or `_FRUITLESS`, and the work done."""
    n = later_places(graph, task, lister.loader.places) if request.most > 1 else 0
    work = 0
    if weights is None:
        if n + 1 >= request.least >= _WORTH_BOUNDING:
            n, work = _reorder(graph, lister, n, request.least - 1)
        lacking = request.least - 1 - n
    else:
        # Counting down to 0 cannot overflow, as a sum of all the members' weights could.
        lacking = max(0, request.least - weights[task])
        for j in range(n):
            lacking = max(0, lacking - weights[lister.loader.places[j]])
        if not lacking:
            n, work = _reorder(graph, lister, n, 0)
            for j in range(n):
                lister.split.weights[j] = weights[lister.loader.places[j]]
    if lacking > 0:
        return n, _FRUITLESS, work
    outside = 0
    if request.kind == MAXIMAL:
        if is_dense(graph):
            outside, cost = _load_dense_outsiders(graph, lister, task, n)
        else:
            outside, cost = _load_sparse_outsiders(graph, request, lister, task, n)
        work += cost
        if outside == _FRUITLESS:
            return n, outside, work
    work += load_members(graph, lister.loader, n)
    close_rows(lister.loader.matrix, n)
    words = (n + 63) >> 6
    root = _node_at(lister, 0, words)
    fill_row(root.candidates, words, n)
    fill_row(root.excluded, words, 0)
    return n, outside, work


@inline
def _make_child(matrix: TaskMatrix, parent: _NodeRows, child: _NodeRows, v: int) -> int:
    """Make the node that adds member v, and exclude v from its parent. Returns the child's number of candidates."""
    row = at(matrix.rows, v * matrix.stride)
    parent.candidates[v >> 6] ^= bit(v)
    count = 0
    for w in range(matrix.words):
        candidates = parent.candidates[w] & row[w]
        excluded = parent.excluded[w] & row[w]
        child.candidates[w] = candidates
        child.excluded[w] = excluded
        count += popcount(candidates)
    parent.excluded[v >> 6] |= bit(v)
    return count


@inline
def _narrow_outsiders(lister: Lister, count: int, v: int) -> int:
    """Put the outsiders that are adjacent to member v first, and return how many there are."""
    starts = lister.starts
    column = at(lister.outsiders, v >> 6)
    kept = 0
    for i in range(count):
        # Swapping every outsider and counting only the adjacent ones spares a branch that cannot be predicted.
        start = starts[i]
        starts[i] = starts[kept]
        starts[kept] = start
        kept += column[start] >> (v & 63) & 1
    return kept


@inline
def _branch_around_pivot(matrix: TaskMatrix, lister: Lister, node: _NodeRows, count: int, outside: int) -> None:
    """Make the branches those of the `count` candidates that are not neighbours of Tomita's pivot."""
    rows, stride, words = matrix
    pivot_row = rows
    pivot_member = -1
    most = -1
    for i in range(outside):
        row = at(lister.outsiders, lister.starts[i])
        common = _common(row, node.candidates, words)
        if common > most:
            pivot_row = row
            most = common
    if most < count:
        for w in range(words):
            waiting = node.candidates[w] | node.excluded[w]
            while waiting:
                v = 64 * w + lowest(waiting)
                row = at(rows, v * stride)
                # A member's row holds the member itself. Subtracting the truth value spares a branch.
                common = _common(row, node.candidates, words) - has(node.candidates, v)
                if common > most:
                    pivot_row = row
                    pivot_member = v
                    most = common
                waiting = without_lowest(waiting)
    for w in range(words):
        node.branches[w] = node.candidates[w] & ~pivot_row[w]
    if pivot_member >= 0:
        node.branches[pivot_member >> 6] |= bit(pivot_member) & node.candidates[pivot_member >> 6]


@inline
def _take_universal(matrix: TaskMatrix, node: _NodeRows, count: int) -> tuple[int, int]:
    """Remove the candidates that are adjacent to all others. Returns their number, and the pivot of the rest or -1.

    The branches become that pivot and the candidates that are not its neighbours.
    """
    rows, stride, words = matrix
    universal = 0
    pivot = -1
    most = -1
    for w in range(words):
        waiting = node.candidates[w]
        node.branches[w] = waiting
        while waiting:
            v = 64 * w + lowest(waiting)
            common = _common(at(rows, v * stride), node.candidates, words)
            # Arithmetic on this truth value spares a branch that cannot be predicted.
            is_universal = common == count
            node.branches[w] ^= bit(v) * is_universal
            universal += is_universal
            if most < common < count:
                pivot = v
                most = common
            waiting = without_lowest(waiting)
    if pivot >= 0:
        for w in range(words):
            node.candidates[w] = node.branches[w]
            # The pivot is in its own row, but stays a branch. The product finds its word without a branch.
            node.branches[w] &= ~rows[pivot * stride + w] | bit(pivot) * (w == pivot >> 6)
    return universal, pivot


@routine
def _bound(
    matrix: TaskMatrix,
    request: ListingRequest,
    weights: Array | None,
    lister: Lister,
    node: _NodeRows,
    count: int,
    needed: int,
) -> tuple[int, int]:
    """Make `uncoloured` some candidates of which a clique of interest has one. Returns how many, and the work."""
    for w in range(matrix.stride):
        lister.uncoloured[w] = node.candidates[w] if w < matrix.words else 0
    work = 0
    if weights is not None:
        work = colour_by_weight(matrix, lister.palette, lister.split, None, lister.uncoloured, count, needed - 1)
    elif needed > 1:
        any_left = colour_greedily(matrix, lister.palette, lister.uncoloured, needed - 1)
        if any_left and needed > 2 and request.least >= _WORTH_BOUNDING:
            work = _TRIAL_WORK * absorb(matrix, lister.palette, lister.uncoloured, needed - 1)
    return _common(lister.uncoloured, lister.uncoloured, matrix.words), work


@inline
def _write_clique(graph: OrderedGraph, request: ListingRequest, lister: Lister, size: int) -> None:
    """Write out the clique of the task and the path, with its vertices in ascending order."""
    status = lister.status
    lister.sizes[status.cliques] = size
    status.cliques += 1
    if not request.with_vertices:
        return
    out = at(lister.vertices, status.written)
    out[0] = graph.order[status.current]
    for j in range(1, size):
        v = graph.order[lister.loader.places[lister.path[j - 1]]]
        position = j
        while position and out[position - 1] > v:
            out[position] = out[position - 1]
            position -= 1
        out[position] = v
    status.written += size


@inline
def _write_leaf(lister: Lister, held: int, pivots: int) -> None:
    """Write out a leaf of `COUNTED`."""
    status = lister.status
    lister.sizes[status.cliques] = held
    lister.vertices[status.cliques] = pivots
    status.cliques += 1
    status.written = status.cliques


@inline
def _choose_branches(
    matrix: TaskMatrix, request: ListingRequest, lister: Lister, node: _NodeRows, count: int, outside: int, bounded: int
) -> None:
    """Branch around the pivot, or on the `bounded` candidates in `uncoloured` if there are some and they cost less."""
    if request.kind == MAXIMAL and not 0 < bounded < _PIVOT_COST:
        _branch_around_pivot(matrix, lister, node, count, outside)
        if not bounded or _PIVOT_COST * _common(node.branches, node.branches, matrix.words) <= bounded:
            return
    for w in range(matrix.words):
        node.branches[w] = lister.uncoloured[w]


@kernel
def search(graph: OrderedGraph, request: ListingRequest, weights: Array | None, lister: Lister, budget: int) -> int:
    """Go on for about `budget` work, or until the output is full. Returns the work done. `weights` go by place.

    Each pass of the loop makes one node, one level below `depth`: the root of a new task, or the next branch.
    """
    lister = pointers(lister)
    status = lister.status
    status.cliques = 0
    status.written = 0
    depth = status.depth
    n = status.members
    work = 0
    while work < budget and max(status.cliques, status.written) < ROOM:
        work += _NODE_WORK
        if depth < 0:
            if status.task < 0:
                break
            status.current = status.task
            status.task -= status.step
            n, outside, cost = _make_root(graph, request, weights, lister, status.current)
            work += cost
            if outside == _FRUITLESS:
                continue
            matrix = _matrix_of(lister, n)
            node = _node_at(lister, 0, matrix.words)
            count = n
            held = 1 if weights is None else weights[status.current]
            v = -1
            pivots = 0
        else:
            matrix = _matrix_of(lister, n)
            parent = _node_at(lister, depth, matrix.words)
            v = take_last(parent.branches, matrix.words)
            if v < 0:
                depth -= 1
                continue
            lister.path[depth] = v
            node = _node_at(lister, depth + 1, matrix.words)
            count = _make_child(matrix, parent, node, v)
            # Arithmetic on this truth value spares a branch that cannot be predicted.
            optional = request.kind == COUNTED and v == lister.pivot[depth]
            held = lister.held[depth] + (1 - optional if weights is None else lister.split.weights[v])
            pivots = lister.pivots[depth] + optional
            outside = lister.outside[depth]

        work += _WORD_WORK * (count + outside) * matrix.words
        pivot = -1
        if request.kind == COUNTED:
            # One vertex short of the greatest size, each candidate adds one clique, as a pivot does.
            universal = count
            if held + 1 < request.most:
                universal, pivot = _take_universal(matrix, node, count)
            pivots += universal
            if pivot < 0:
                _write_leaf(lister, held, pivots)
                continue
        else:
            needed = request.least - held
            bounded = 0
            if needed > 0:
                if count < (needed if weights is None else 1):
                    continue
                bounded, cost = _bound(matrix, request, weights, lister, node, count, needed)
                work += cost
                if not bounded:
                    continue
            if v >= 0:
                outside = _narrow_outsiders(lister, outside, v)
            if needed <= 0 and (request.kind == SIZED or not count):
                if request.kind == SIZED or not (outside or _common(node.excluded, node.excluded, matrix.words)):
                    _write_clique(graph, request, lister, depth + 2)
                continue
            _choose_branches(matrix, request, lister, node, count, outside, bounded)
        depth += 1
        lister.held[depth] = held
        lister.pivots[depth] = pivots
        lister.outside[depth] = outside
        lister.pivot[depth] = pivot
    status.depth = depth
    status.members = n
    return work
