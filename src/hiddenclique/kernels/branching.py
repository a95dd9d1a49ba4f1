"""Branch and bound for the largest clique, in lanes that can pause and resume.

Computes: a clique larger than a given size, or the proof that there is none. Vertices are named by their place in
the smallest-last order (see `peeling.py`). Every clique has a first place, and lies among that place's later
neighbours. Each place is therefore a task: search its later neighbours, depth first. A lane is one such search,
which works down through its share of the tasks.

Needs: an `Ordered` graph whose tasks have been through `bound_tasks`, and through `orient` before that if it is
sparse. A lane must be made for as many later neighbours as any of its tasks has, and for the largest bound of any.

Why fast: a task is copied into a small bit matrix of its own, which stays in the cache, so that the candidates of a
branch are one AND of two rows. Vertices of too low a core number are dropped from it, and the rest are ordered
afresh. `colouring.py` then spares most of the branches.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.kernels.bits import aligned_zeros, fill_row, induce, row_words, stride_for
from hiddenclique.kernels.colouring import Matrix, Palette, branching_set, new_palette
from hiddenclique.kernels.jit import inline, kernel, routine
from hiddenclique.kernels.peeling import peel_all
from hiddenclique.kernels.scalars import (
    Pointer,
    Status,
    at,
    bit,
    bit_length,
    lowest,
    new_status,
    pointers,
    without_lowest,
)
from hiddenclique.kernels.vectors import lane_sum, load, popcounts, splat, store

#: The depth of a lane that has not loaded its task yet.
_NOT_LOADED = -1
#: Work is estimated in nanoseconds. These are the fixed costs of skipping a task, of loading one and each of its
#: vertices, of a node of the search, and of colouring a candidate and trying one as a further class.
_SKIP_WORK, _TASK_WORK, _VERTEX_WORK, _NODE_WORK, _COLOUR_WORK, _TRIAL_WORK = 2, 200, 40, 30, 8, 100


class Ordered(NamedTuple):
    """A graph in smallest-last order: either `bits`, or each place's later places in `offsets` and `later`."""

    #: The vertex at each place, and the place of each vertex.
    order: Vertices
    place: Array
    #: The adjacency matrix by vertex. For a sparse graph it has no columns.
    bits: Bits
    #: The later places of place i are `later[offsets[i] : offsets[i + 1]]`. For a dense graph both are empty.
    offsets: Array
    later: Array
    #: For each task, a bound on the cliques that start with it.
    bounds: Array


class Turn(NamedTuple):
    """What one call of `search` is to do."""

    #: The lane takes every `step`-th task, going down as far as the task `last`.
    step: int
    last: int
    #: Only cliques larger than `best` are of interest, and one of size `goal` ends the turn.
    best: int
    goal: int
    #: The turn also ends after about this much work, in nanoseconds.
    budget: int


class Loader(NamedTuple):
    """Scratch for loading a task. Its members are the task's later neighbours, numbered from 0."""

    #: Each member's place, and for a dense graph its vertex.
    places: Array
    vertices: Vertices
    #: For each place of a sparse graph, 1 + its number as a member. It is all zeros between tasks.
    marks: Array
    #: The bit matrix of the members.
    matrix: Array
    #: The scratch of `peel_all`, and its results: the members' own smallest-last order, and their degrees in it.
    degrees: Array
    order: Array
    left: Array
    #: The members that are searched, in the order of their rows in the lane's matrix.
    kept: Array
    #: The scratch of `induce`.
    strip: Array


class Lane(NamedTuple):
    """One depth-first search, with all that it needs to resume."""

    #: The `task`, its number of `rows`, the `depth` in it, the size of the best clique `found`, and a count of `nodes`.
    status: Status
    #: The task's bit matrix, and the place that each of its rows stands for.
    matrix: Array
    places: Array
    #: For each depth: the row of candidates, the row of those still to be branched on, and the one being tried.
    candidates: Array
    branches: Array
    path: Array
    #: The places of the best clique.
    best: Array
    loader: Loader
    palette: Palette

    @property
    def task(self) -> int:
        """The task that the lane is in or will take next. It has finished all of its later ones."""
        return int(self.status["task"][0])

    def clique(self) -> Array:
        """The places of the best clique that the lane has found."""
        return self.best[: self.status["found"][0]].copy()

    def take_nodes(self) -> int:
        """The number of nodes searched since the last call."""
        nodes = int(self.status["nodes"][0])
        self.status["nodes"] = 0
        return nodes


def new_lane(graph: Ordered, task: int, capacity: int, deepest: int) -> Lane:
    """A lane that starts at `task`, for up to `capacity` later neighbours and cliques up to `deepest`."""
    stride = row_words(capacity)

    def new_list() -> Array:
        # `_later` may write one entry past the last neighbour, and a clique holds the task's own place too.
        return np.zeros(capacity + 1, np.int64)

    loader = Loader(
        places=new_list(),
        vertices=new_list(),
        marks=np.zeros(len(graph.offsets), np.int32),
        matrix=aligned_zeros(capacity * stride),
        degrees=np.zeros(capacity + 32, np.int32),
        order=new_list(),
        left=new_list(),
        kept=new_list(),
        strip=aligned_zeros(64 * max(stride, graph.bits.shape[1])),
    )
    return Lane(
        status=new_status(task=task, rows=0, depth=_NOT_LOADED, found=0, nodes=0),
        matrix=aligned_zeros(capacity * stride),
        places=new_list(),
        candidates=aligned_zeros((deepest + 2) * stride),
        branches=aligned_zeros((deepest + 2) * stride),
        path=new_list(),
        best=new_list(),
        loader=loader,
        palette=new_palette(stride, deepest),
    )


@kernel
def orient(offsets: Array, neighbours: Array, graph: Ordered, start: int, stop: int) -> None:
    """Fill `graph.later` for the places `start` to `stop`, from sparse rows. `graph.offsets` must be ready."""
    for task in range(start, stop):
        v, count = graph.order[task], graph.offsets[task]
        for i in range(offsets[v], offsets[v + 1]):
            if graph.place[neighbours[i]] > task:
                graph.later[count] = graph.place[neighbours[i]]
                count += 1


@routine
def _later(graph: Ordered, task: int, out: Pointer) -> int:
    """List a task's later places, and count them. `out` needs room for one more."""
    count, stride = 0, graph.bits.shape[1]
    if stride == 0:
        for i in range(graph.offsets[task], graph.offsets[task + 1]):
            out[count] = graph.later[i]
            count += 1
    row = at(graph.bits, graph.order[task] * stride)
    for w in range(stride):
        word, places = row[w], at(graph.place, 64 * w)
        while word:
            # Writing every neighbour and counting only the later ones spares a branch that cannot be predicted.
            place = places[lowest(word)]
            out[count] = place
            count += place > task
            word = without_lowest(word)
    return count


@kernel
def bound_tasks(graph: Ordered, colours: Array, seen: Array, scratch: Array, start: int, stop: int) -> None:
    """Colour the places from `stop` down to `start`, and bound each by the colours among its later places.

    The places from `stop` on must have their `colours` already. `seen` holds the last task that met each colour,
    and starts as -1. Both it and `scratch` need two more entries than any task has later neighbours.
    """
    for task in range(stop - 1, start - 1, -1):
        distinct = 0
        for j in range(_later(graph, task, at(scratch, 0))):
            colour = colours[scratch[j]]
            distinct += seen[colour] != task
            seen[colour] = task
        colour = 0
        while seen[colour] == task:
            colour += 1
        colours[task], graph.bounds[task] = colour, distinct + 1


@routine
def _copy_sparse(offsets: Pointer, later: Pointer, loader: Loader, n: int) -> int:
    """Fill the loader's matrix with the edges among its `n` members. Returns the number of edges looked at."""
    places, marks, matrix, stride, looked_at = loader.places, loader.marks, loader.matrix, stride_for(n), 0
    for j in range(n):
        marks[places[j]] = j + 1
    for w in range(0, n * stride, 8):
        store(matrix, w, splat(0))
    for j in range(n):
        first, last = offsets[places[j]], offsets[places[j] + 1]
        looked_at += last - first
        for i in range(first, last):
            other = marks[later[i]] - 1
            if other >= 0:
                matrix[j * stride + (other >> 6)] |= bit(other)
                matrix[other * stride + (j >> 6)] |= bit(j)
    for j in range(n):
        marks[places[j]] = 0
    return looked_at


@routine
def _load(graph: Ordered, lane: Lane, task: int, best: int) -> tuple[int, int]:
    """Make the lane's matrix that of a task. Returns its number of rows, and the work done."""
    loader, graph_stride = lane.loader, graph.bits.shape[1]
    n = _later(graph, task, loader.places)
    work = _TASK_WORK + n * (graph_stride + _VERTEX_WORK) + n * n // 8
    if graph_stride:
        for j in range(n):
            loader.vertices[j] = graph.order[loader.places[j]]
        induce(at(graph.bits, 0), graph_stride, loader.vertices, n, loader.matrix, loader.strip)
    else:
        work += 2 * _copy_sparse(at(graph.offsets, 0), at(graph.later, 0), loader, n)

    # To beat `best`, a clique needs `best` of these vertices, each with `best - 1` neighbours among them.
    peel_all(loader.matrix, stride_for(n), n, loader.degrees, loader.order, loader.left)
    size = n
    while size and loader.left[n - size] < best - 1:
        size -= 1
    for j in range(size):
        loader.kept[j] = loader.order[n - 1 - j]
        lane.places[j] = loader.places[loader.kept[j]]
    if size:
        induce(loader.matrix, stride_for(n), loader.kept, size, lane.matrix, loader.strip)
    return size, work


@inline
def _take_last(row: Pointer, words: int) -> int:
    """Remove the last vertex of a row and return it, or -1."""
    for w in range(words - 1, -1, -1):
        if row[w]:
            place = bit_length(row[w]) - 1
            row[w] ^= bit(place)
            return int(64 * w + place)
    return -1


@kernel
def search(graph: Ordered, lane: Lane, turn: Turn) -> int:
    """Go on with a lane's search for one turn, and return the work done.

    Each pass of the loop makes one node of the search tree, one level below `depth`: either the root of a new task,
    or the next branch of the node at `depth`. The node is then pruned, or entered, or is a new best clique.
    """
    lane = pointers(lane)
    status, best = lane.status, turn.best
    task, depth, n = status.task, status.depth, status.rows
    work = nodes = 0
    while task >= turn.last and work < turn.budget and best < turn.goal:
        stride, words = stride_for(n), (n + 63) >> 6
        if depth == _NOT_LOADED:
            n, cost = _load(graph, lane, task, best) if graph.bounds[task] > best else (0, _SKIP_WORK)
            work += cost
            if n == 0:
                task -= turn.step
                continue
            stride, words, count = stride_for(n), (n + 63) >> 6, n
            fill_row(lane.candidates, stride, n)
            fill_row(lane.branches, stride, n)
        else:
            candidates, branches = at(lane.candidates, depth * stride), at(lane.branches, depth * stride)
            v = _take_last(branches, words)
            if v < 0:
                depth -= 1
                task -= turn.step if depth == _NOT_LOADED else 0
                continue
            lane.path[depth] = v
            counts = splat(0)
            for w in range(0, stride, 8):
                common = load(candidates, w) & load(lane.matrix, v * stride + w)
                counts += popcounts(common)
                store(candidates, stride + w, common)
                store(branches, stride + w, common)
            candidates[v >> 6] ^= bit(v)
            count = lane_sum(counts)

        nodes += 1
        work += _NODE_WORK
        # The node's clique is the task's own place and the path down to `depth`. It has `count` candidates.
        size = depth + 2
        if size + count <= best:
            task -= turn.step if depth == _NOT_LOADED else 0
        elif count:
            depth += 1
            matrix, limit = Matrix(lane.matrix, stride, words), best - size
            tried = branching_set(matrix, lane.palette, at(lane.branches, depth * stride), limit)
            work += count * (_COLOUR_WORK + stride // 4) + tried * (_TRIAL_WORK + limit * words * 2)
        else:
            best = status.found = size
            lane.best[depth + 1] = task
            for j in range(depth + 1):
                lane.best[j] = lane.places[lane.path[j]]
    status.task, status.depth, status.rows = task, depth, n
    status.nodes += nodes
    return work
