"""Listing and counting cliques, in lanes that can pause and resume.

Computes: one of three things, by one depth-first search over the tasks of `tasks.py`.

- `MAXIMAL`: the maximal cliques, by Bron and Kerbosch's search with Tomita's pivot. The pivot is the vertex with most
  neighbours among the candidates. Every maximal clique holds a vertex that is not its neighbour, so only those are
  branched on. A clique is maximal if no candidate is left, and no vertex that was excluded on the way could join it.
- `COUNTED`: all cliques, as Jain and Seshadhri's Pivoter does. A pivot on the path is optional, and every other vertex
  is held. A leaf with h held vertices and p pivots stands for C(p, i) cliques of size h + i.
- `SIZED`: the cliques of one size. Candidates that fit into too few colours need no branch.

Needs: a lister that `new_lister` made for the graph. For `MAXIMAL` on a sparse graph, the graph's own sparse rows.

Why fast: a task's members form a small bit matrix. A vertex that is excluded from the start needs only its row over
those members, and is dropped if that is empty.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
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
from hiddenclique.solver.exact.colouring_kernel import Matrix, Palette, colour_greedily, new_palette
from hiddenclique.solver.exact.tasks_kernel import (
    Loader,
    Ordered,
    close_rows,
    later_places,
    load_members,
    new_loader,
    take_last,
)

MAXIMAL, COUNTED, SIZED = range(3)
#: The entries of a lister's output. A turn ends when they are used up.
ROOM = 1 << 16
#: Work is estimated in nanoseconds. These are the costs of a node, and of each word of each row that it looks at.
_NODE_WORK, _WORD_WORK = 30, 2


class Request(NamedTuple):
    """What to list or count."""

    kind: int
    #: The least and the greatest size of interest.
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
    #: For each depth, three rows: the candidates, those still to be branched on, and the members that are excluded.
    rows: Array
    #: For each depth: the member being tried, the pivot, and the numbers of held vertices, pivots and outsiders.
    path: Array
    pivot: Array
    held: Array
    pivots: Array
    outside: Array
    #: An outsider is a neighbour of the task that comes before it. Each has a row over the members in `outsiders`, and
    #: those that are adjacent to the whole clique come first in `starts`, which says where their rows are.
    outsiders: Array
    starts: Array
    #: Scratch for colouring.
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


def new_lister(graph: Ordered, capacity: int, outsiders: int, colours: int) -> Lister:
    """An idle lister for tasks of up to `capacity` members and so many outsiders, which tries so many colours."""
    words = (capacity + 63) // 64
    status = new_status(
        task=-1,  # the next task, if it is not negative
        step=1,  # the distance down to the task after that
        own=0,  # the current task
        members=0,  # of that task
        depth=-1,
        cliques=0,  # the entries of `sizes`
        written=0,  # the entries of `vertices`
    )
    path, pivot, held, pivots, outside = np.zeros((5, capacity + 2), np.int64)
    return Lister(
        status,
        new_loader(graph, capacity),
        np.zeros(3 * words * (capacity + 2), np.int64),
        path,
        pivot,
        held,
        pivots,
        outside,
        np.zeros(words * (outsiders + 1), np.int64),
        np.zeros(outsiders + 1, np.int64),
        aligned_zeros(row_words(capacity)),
        new_palette(row_words(capacity), colours),
        np.zeros(ROOM, np.int32),
        np.zeros(ROOM + capacity + 1, np.int32),
    )


@inline
def _common(a: Pointer, b: Pointer, words: int) -> int:
    if words == 1:
        return int(popcount(a[0] & b[0]))
    count = 0
    for w in range(words):
        count += popcount(a[w] & b[w])
    return count


@routine
def _load_outsiders(graph: Ordered, request: Request, lister: Lister, task: int, n: int) -> tuple[int, int]:
    """Write the rows of a task's outsiders. Returns their number, or -1 if one joins all n members; and the work."""
    places, marks, words, v = lister.loader.places, lister.loader.marks, (n + 63) >> 6, graph.order[task]
    stride, count, work = graph.bits.shape[1], 0, 0
    for j in range(0 if stride else n):
        marks[places[j]] = j + 1
    first, last = (0, task) if stride else (request.offsets[v], request.offsets[v + 1])
    for i in range(first, last):
        place = i if stride else graph.place[request.neighbours[i]]
        if not 0 <= place < task or (stride and not has(at(graph.bits, v * stride), graph.order[place])):
            continue
        row = at(lister.outsiders, count * words)
        for w in range(words):
            row[w] = 0
        for j in range(n if stride else 0):
            row[j >> 6] |= bit(j) * has(at(graph.bits, graph.order[place] * stride), graph.order[places[j]])
        for k in range(0 if stride else graph.offsets[place], 0 if stride else graph.offsets[place + 1]):
            j = marks[graph.later[k]] - 1
            if j >= 0:
                row[j >> 6] |= bit(j)
        joined, work = _common(row, row, words), work + _NODE_WORK + n
        lister.starts[count] = count * words
        count += joined > 0
        if joined == n:
            count = -1
            break
    for j in range(0 if stride else n):
        marks[places[j]] = 0
    return count, work + last - first


@inline
def _narrow_outsiders(lister: Lister, count: int, v: int) -> int:
    """Put the outsiders that are adjacent to member v first, and return how many there are."""
    starts, column, kept = lister.starts, at(lister.outsiders, v >> 6), 0
    for i in range(count):
        start = starts[i]
        starts[i], starts[kept] = starts[kept], start
        kept += column[start] >> (v & 63) & 1
    return kept


@inline
def _pivot(matrix: Matrix, lister: Lister, candidates: Pointer, count: int, outside: int) -> None:
    """Make the branches those of the `count` candidates that are not neighbours of the pivot."""
    rows, stride, words = matrix
    best, most, own = rows, -1, -1
    for i in range(outside):
        row = at(lister.outsiders, lister.starts[i])
        common = _common(row, candidates, words)
        best, most = (row, common) if common > most else (best, most)
    for w in range(words if most < count else 0):
        word = candidates[w] | candidates[2 * words + w]
        while word:
            v = 64 * w + lowest(word)
            common = _common(at(rows, v * stride), candidates, words) - has(candidates, v)
            best, most, own = (at(rows, v * stride), common, v) if common > most else (best, most, own)
            word = without_lowest(word)
    for w in range(words):
        candidates[words + w] = candidates[w] & ~best[w]
    if own >= 0:
        candidates[words + (own >> 6)] |= bit(own) & candidates[own >> 6]


@inline
def _take_universal(matrix: Matrix, candidates: Pointer, count: int) -> tuple[int, int]:
    """Remove the candidates that are adjacent to all others. Returns their number, and the pivot of the rest or -1."""
    rows, stride, words = matrix
    branches, universal, pivot, most = at(candidates, words), 0, -1, -1
    for w in range(words):
        word = branches[w] = candidates[w]
        while word:
            v = 64 * w + lowest(word)
            common = _common(at(rows, v * stride), candidates, words)
            branches[w] ^= bit(v) * (common == count)
            universal += common == count
            pivot, most = (v, common) if most < common < count else (pivot, most)
            word = without_lowest(word)
    for w in range(words if pivot >= 0 else 0):
        candidates[w] = branches[w]
        branches[w] &= ~rows[pivot * stride + w] | bit(pivot) * (w == pivot >> 6)
    return universal, pivot


@routine
def _uncolourable(matrix: Matrix, lister: Lister, candidates: Pointer, colours: int) -> bool:
    """Make `uncoloured` the candidates that do not fit into so many colours. Returns whether there are any."""
    for w in range(matrix.stride):
        lister.uncoloured[w] = candidates[w] if w < matrix.words else 0
    return colour_greedily(matrix, lister.palette, lister.uncoloured, colours)


@inline
def _write(graph: Ordered, request: Request, lister: Lister, size: int) -> None:
    """Write out the clique of the task and the path, with its vertices in ascending order."""
    status, out = lister.status, at(lister.vertices, lister.status.written)
    lister.sizes[status.cliques] = size
    status.cliques += 1
    for j in range(size if request.with_vertices else 0):
        i, v = j, graph.order[lister.loader.places[lister.path[j - 1]] if j else status.own]
        while i and out[i - 1] > v:
            out[i] = out[i - 1]
            i -= 1
        out[i] = v
    status.written += size * request.with_vertices


@kernel
def search(graph: Ordered, request: Request, lister: Lister, budget: int) -> int:
    """Go on for about `budget` work, or until the output is full. Returns the work done.

    Each pass of the loop makes one node, one level below `depth`: the root of a new task, or the next branch.
    """
    lister = pointers(lister)
    status, kind, work = lister.status, request.kind, 0
    depth, n = status.depth, status.members
    status.cliques = status.written = 0
    while work < budget and max(status.cliques, status.written) < ROOM:
        words, work = (n + 63) >> 6, work + _NODE_WORK
        if depth < 0:
            if status.task < 0:
                break
            status.own = status.task
            status.task -= status.step
            n = later_places(graph, status.own, lister.loader.places) if request.most > 1 else 0
            words, count, held, pivots, outside = (n + 63) >> 6, n, 1, 0, 0
            if kind == MAXIMAL and n + 1 >= request.least:
                outside, cost = _load_outsiders(graph, request, lister, status.own, n)
                work += cost
            if outside < 0 or n + 1 < request.least:
                continue
            work += load_members(graph, lister.loader, n)
            close_rows(lister.loader.matrix, n)
            child = lister.rows
            fill_row(child, words, n)
            fill_row(at(child, 2 * words), words, 0)
        else:
            parent, child = at(lister.rows, 3 * words * depth), at(lister.rows, 3 * words * (depth + 1))
            v = take_last(at(parent, words), words)
            if v < 0:
                depth -= 1
                continue
            lister.path[depth], row, count = v, at(lister.loader.matrix, v * stride_for(n)), 0
            parent[v >> 6] ^= bit(v)
            for w in range(words):
                child[w], child[2 * words + w] = parent[w] & row[w], parent[2 * words + w] & row[w]
                count += popcount(child[w])
            parent[2 * words + (v >> 6)] |= bit(v)
            optional = kind == COUNTED and v == lister.pivot[depth]
            held, pivots = lister.held[depth] + 1 - optional, lister.pivots[depth] + optional
            outside = _narrow_outsiders(lister, lister.outside[depth], v)

        matrix, needed, pivot = Matrix(lister.loader.matrix, stride_for(n), words), request.least - held, -1
        work += _WORD_WORK * (count + outside) * words
        if kind == COUNTED:
            # One vertex short of the greatest size, each candidate adds one clique, as a pivot does.
            universal, pivot = (count, -1) if held + 1 >= request.most else _take_universal(matrix, child, count)
            pivots += universal
            if pivot < 0:
                lister.sizes[status.cliques], lister.vertices[status.cliques] = held, pivots
                status.cliques = status.written = status.cliques + 1
                continue
        elif count < needed or (needed > 1 and not _uncolourable(matrix, lister, child, needed - 1)):
            continue
        elif kind == MAXIMAL and count:
            _pivot(matrix, lister, child, count, outside)
        elif kind == SIZED and needed:
            for w in range(words):
                child[words + w] = lister.uncoloured[w] if needed > 1 else child[w]
        else:
            if kind == SIZED or not (outside or _common(at(child, 2 * words), at(child, 2 * words), words)):
                _write(graph, request, lister, held)
            continue
        depth += 1
        lister.held[depth], lister.pivots[depth], lister.outside[depth], lister.pivot[depth] = (
            held,
            pivots,
            outside,
            pivot,
        )
    status.depth, status.members = depth, n
    return work
