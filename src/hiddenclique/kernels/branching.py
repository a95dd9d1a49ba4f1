"""Branch and bound for the largest clique, in lanes that can pause and resume.

Every clique has a first vertex in the smallest-last order, and lies among that vertex's later neighbours.
Each vertex is therefore a task: copy its later neighbours into a small bit matrix, drop those of too low a core
number, order the rest afresh, and search them. Vertices are named by their place in the order.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.kernels.bits import aligned_zeros, fill_row, induce, list_row, row_words, stride_for
from hiddenclique.kernels.colouring import branching_set, scratch_words
from hiddenclique.kernels.jit import inline, kernel, routine
from hiddenclique.kernels.peeling import peel_all
from hiddenclique.kernels.scalars import Pointer, at, bit, bit_length
from hiddenclique.kernels.vectors import lane_sum, load, popcounts, splat, store

#: The places in a lane's status: its task, the depth in it (-1 before it starts), its number of vertices, the
#: size of the lane's best clique, and the nodes searched.
TASK, DEPTH, SIZE, FOUND, NODES = range(5)
#: The rows of a lane's lists.
NAMES, PATH, CLIQUE, MEMBERS, ORDER, LEFT = range(6)


class Ordered(NamedTuple):
    """A graph in smallest-last order: either `bits`, or each place's later places in `offsets` and `later`."""

    order: Vertices
    place: Array
    bits: Bits
    offsets: Array
    later: Array
    #: For each task, a bound on the cliques that start with it.
    bounds: Array


class Lane(NamedTuple):
    """One depth-first search, with all that it needs to resume."""

    status: Array
    matrix: Array
    #: The candidates and the branching set at each depth. While a task loads, its unordered matrix.
    frames: Array
    scratch: Array
    lists: Array
    degrees: Array
    marks: Array

    @property
    def task(self) -> int:
        return int(self.status[TASK])

    def clique(self) -> Array:
        return self.lists[CLIQUE, : self.status[FOUND]]

    def take_nodes(self) -> int:
        nodes, self.status[NODES] = int(self.status[NODES]), 0
        return nodes


class Turn(NamedTuple):
    step: int
    last: int
    best: int
    goal: int
    budget: int


def new_lane(graph: Ordered, task: int, capacity: int, deepest: int) -> Lane:
    """A lane that starts at `task`, for up to `capacity` later neighbours and cliques up to `deepest`."""
    stride = row_words(capacity)
    scratch = max(scratch_words(stride, deepest), 64 * max(stride, graph.bits.shape[1]))
    return Lane(
        np.array([task, -1, 0, 0, 0]),
        aligned_zeros(capacity * stride),
        aligned_zeros(max(capacity, 2 * deepest + 4) * stride),
        aligned_zeros(scratch),
        np.zeros((6, capacity + 2), np.int64),
        np.zeros(capacity + 32, np.int32),
        np.zeros(len(graph.offsets), np.int32),
    )


@kernel
def orient(offsets: Array, neighbours: Array, graph: Ordered, start: int, stop: int) -> None:
    """List the later places of the places `start` to `stop`, from sparse rows."""
    for task in range(start, stop):
        v, count = graph.order[task], graph.offsets[task]
        for i in range(offsets[v], offsets[v + 1]):
            if graph.place[neighbours[i]] > task:
                graph.later[count] = graph.place[neighbours[i]]
                count += 1


@routine
def _later(graph: Ordered, task: int, out: Pointer, spare: Pointer) -> int:
    """List a task's later places, and count them. `spare` is scratch of 64 words."""
    count, stride = 0, graph.bits.shape[1]
    if stride == 0:
        for i in range(graph.offsets[task], graph.offsets[task + 1]):
            out[count] = graph.later[i]
            count += 1
    for w in range(stride):
        for j in range(list_row(at(graph.bits, graph.order[task] * stride + w), 1, spare)):
            out[count] = at(graph.place, 64 * w)[spare[j]]
            count += out[count] > task
    return count


@kernel
def bound_tasks(graph: Ordered, colours: Array, seen: Array, scratch: Array, start: int, stop: int) -> None:
    """Colour the places from `stop` down to `start`, and bound each by the colours among its later places."""
    later = at(scratch, 64)
    for task in range(stop - 1, start - 1, -1):
        distinct = 0
        for j in range(_later(graph, task, later, at(scratch, 0))):
            distinct += seen[colours[later[j]]] != task
            seen[colours[later[j]]] = task
        colour = 0
        while seen[colour] == task:
            colour += 1
        colours[task], graph.bounds[task] = colour, distinct + 1


@routine
def _load(graph: Ordered, lane: Lane, task: int, best: int) -> tuple[int, int]:
    """Make the lane's matrix that of a task. Returns its size, and the work done."""
    length = lane.lists.shape[1]
    names, members = at(lane.lists, NAMES * length), at(lane.lists, MEMBERS * length)
    order, left = at(lane.lists, ORDER * length), at(lane.lists, LEFT * length)
    unordered, strip, marks = at(lane.frames, 0), at(lane.scratch, 0), at(lane.marks, 0)
    n = _later(graph, task, members, strip)
    stride = stride_for(n)
    work = 200 + n * (graph.bits.shape[1] + 40) + n * n // 8
    if graph.bits.shape[1]:
        for j in range(n):
            names[j] = graph.order[members[j]]
        induce(at(graph.bits, 0), graph.bits.shape[1], names, n, unordered, strip)
    else:
        for j in range(n):
            marks[members[j]] = j + 1
        for w in range(0, n * stride, 8):
            store(unordered, w, splat(0))
        for j in range(n):
            first, last = graph.offsets[members[j]], graph.offsets[members[j] + 1]
            work += 2 * (last - first)
            for i in range(first, last):
                other = marks[at(graph.later, 0)[i]] - 1
                if other >= 0:
                    unordered[j * stride + (other >> 6)] |= bit(other)
                    unordered[other * stride + (j >> 6)] |= bit(j)
        for j in range(n):
            marks[members[j]] = 0

    # To beat `best`, a clique needs `best` of these vertices, each with `best - 1` neighbours among them.
    peel_all(unordered, stride, n, at(lane.degrees, 0), order, left)
    size = n
    while size and left[n - size] < best - 1:
        size -= 1
    for j in range(size):
        left[j] = order[n - 1 - j]
        names[j] = members[left[j]]
    if size:
        induce(unordered, stride, left, size, at(lane.matrix, 0), strip)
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
    """Look for cliques larger than `best` in every `step`-th task down to `last`.

    Pauses at a clique of size `goal` or after about `budget` nanoseconds' work, and returns the work done.
    """
    step, last, best, goal, budget = turn
    status, length = lane.status, lane.lists.shape[1]
    matrix, frames, scratch = at(lane.matrix, 0), at(lane.frames, 0), at(lane.scratch, 0)
    names, path, clique = (
        at(lane.lists, NAMES * length),
        at(lane.lists, PATH * length),
        at(lane.lists, CLIQUE * length),
    )
    task, depth, n = status[TASK], status[DEPTH], status[SIZE]
    work = nodes = 0
    while task >= last and work < budget and best < goal:
        stride, words = stride_for(n), (n + 63) >> 6
        if depth < 0:
            n, cost = _load(graph, lane, task, best) if graph.bounds[task] > best else (0, 2)
            work += cost
            if n == 0:
                task -= step
                continue
            stride, words, count = stride_for(n), (n + 63) >> 6, n
            child = frames
            fill_row(child, stride, n)
            fill_row(at(child, stride), stride, n)
        else:
            candidates = at(frames, 2 * depth * stride)
            v = _take_last(at(candidates, stride), words)
            if v < 0:
                depth -= 1
                task -= step if depth < 0 else 0
                continue
            path[depth] = v
            child = at(candidates, 2 * stride)
            counts = splat(0)
            for w in range(0, stride, 8):
                common = load(candidates, w) & load(matrix, v * stride + w)
                counts += popcounts(common)
                store(child, w, common)
                store(child, stride + w, common)
            candidates[v >> 6] ^= bit(v)
            count = lane_sum(counts)

        nodes += 1
        work += 30
        size = depth + 2
        if size + count <= best:
            task -= step if depth < 0 else 0
        elif count:
            tried = branching_set(matrix, stride, words, at(child, stride), best - size, scratch)
            work += count * (8 + stride // 4) + tried * (100 + (best - size) * words * 2)
            depth += 1
        else:
            best = status[FOUND] = size
            clique[depth + 1] = task
            for j in range(depth + 1):
                clique[j] = names[path[j]]
    status[TASK], status[DEPTH], status[SIZE] = task, depth, n
    status[NODES] += nodes
    return work
