"""A search over cliques, cut into one task for each vertex.

Computes: the lists and the small bit matrix of a task. Vertices are named by their place in an order, which is usually
the smallest-last one (see `peeling.py`). Every clique has a first place, and lies among that place's later neighbours.
Each place is therefore a task: search its later neighbours, which are the task's members.

Needs: an `Ordered` graph, which has been through `orient` if it is sparse, and a `Loader` for as many members as any
task has.

Why fast: in the smallest-last order no task has more members than the graph's largest core number. Its matrix then
stays in the cache, and the candidates of a branch are one AND of two rows.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import aligned_zeros, induce, row_words, stride_for
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, at, bit, bit_length, lowest, without_lowest
from hiddenclique.native.vectors import splat, store

#: Work is estimated in nanoseconds. These are the fixed costs of loading a task and each of its members.
_TASK_WORK, _MEMBER_WORK = 200, 40


class Ordered(NamedTuple):
    """Some vertices of a graph in order: either `bits`, or each place's later places in `offsets` and `later`."""

    #: The vertex at each place, and the place of each vertex, which is -1 if it takes no part.
    order: Vertices
    place: Array
    #: The adjacency matrix by vertex. For a sparse graph it has no columns.
    bits: Bits
    #: The later places of place i are `later[offsets[i] : offsets[i + 1]]`. For a dense graph both are empty.
    offsets: Array
    later: Array


class Loader(NamedTuple):
    """Scratch for loading a task. Its members are numbered from 0."""

    #: Each member's place, and for a dense graph its vertex.
    places: Array
    vertices: Vertices
    #: For each place of a sparse graph, 1 + its number as a member. It is all zeros between tasks.
    marks: Array
    #: The bit matrix of the members, and the scratch of `induce`.
    matrix: Array
    strip: Array


def new_loader(graph: Ordered, capacity: int) -> Loader:
    """A loader for up to `capacity` members."""
    stride = row_words(capacity)
    return Loader(
        # `later_places` may write one entry past the last member.
        places=np.zeros(capacity + 1, np.int64),
        vertices=np.zeros(capacity + 1, np.int64),
        marks=np.zeros(len(graph.offsets), np.int32),
        matrix=aligned_zeros(capacity * stride),
        strip=aligned_zeros(64 * max(stride, graph.bits.shape[1])),
    )


@kernel
def orient(offsets: Array, neighbours: Array, graph: Ordered, start: int, stop: int) -> None:
    """Fill `graph.later` for the places `start` to `stop`, from sparse rows.

    While `graph.later` is empty, this only writes each place's count into the next entry of `graph.offsets`.
    """
    for task in range(start, stop):
        v, count = graph.order[task], 0
        for i in range(offsets[v], offsets[v + 1]):
            if graph.place[neighbours[i]] > task:
                if len(graph.later):
                    graph.later[graph.offsets[task] + count] = graph.place[neighbours[i]]
                count += 1
        if not len(graph.later):
            graph.offsets[task + 1] = count


@routine
def later_places(graph: Ordered, task: int, out: Pointer) -> int:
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
def bound_tasks(graph: Ordered, weights: Array, bounds: Array, scratch: Array, start: int, stop: int) -> int:
    """Colour the places from `stop` down to `start`, and bound each task. Returns the most members of any.

    A task's bound is its own weight and, for each colour, that of its heaviest member. `scratch` has four rows, each
    two longer than the order. It starts as -1, and must be kept from call to call.
    """
    colours, seen, heaviest, members, most = scratch[0], scratch[1], scratch[2], scratch[3], 0
    for task in range(stop - 1, start - 1, -1):
        bound, count = weights[task], later_places(graph, task, at(members, 0))
        for j in range(count):
            colour, weight = colours[members[j]], weights[members[j]]
            before = heaviest[colour] if seen[colour] == task else 0
            seen[colour], heaviest[colour] = task, max(before, weight)
            bound += heaviest[colour] - before
        colour = 0
        while seen[colour] == task:
            colour += 1
        colours[task], bounds[task], most = colour, bound, max(most, count)
    return most


@routine
def load_members(graph: Ordered, loader: Loader, n: int) -> int:
    """Fill the loader's matrix with the edges among its first `n` places. Returns the work done."""
    places, marks, matrix, stride = loader.places, loader.marks, loader.matrix, stride_for(n)
    work = _TASK_WORK + n * (graph.bits.shape[1] + _MEMBER_WORK)
    if graph.bits.shape[1]:
        for j in range(n):
            loader.vertices[j] = graph.order[places[j]]
        induce(at(graph.bits, 0), graph.bits.shape[1], loader.vertices, n, matrix, loader.strip)
        return int(work)
    offsets, later = at(graph.offsets, 0), at(graph.later, 0)
    for j in range(n):
        marks[places[j]] = j + 1
    for w in range(0, n * stride, 8):
        store(matrix, w, splat(0))
    for j in range(n):
        first, last = offsets[places[j]], offsets[places[j] + 1]
        work += 2 * (last - first)
        for i in range(first, last):
            other = marks[later[i]] - 1
            if other >= 0:
                matrix[j * stride + (other >> 6)] |= bit(other)
                matrix[other * stride + (j >> 6)] |= bit(j)
    for j in range(n):
        marks[places[j]] = 0
    return int(work)


@inline
def close_rows(matrix: Pointer, n: int) -> None:
    """Make each vertex its own neighbour, as `colouring.py` needs."""
    for j in range(n):
        matrix[j * stride_for(n) + (j >> 6)] |= bit(j)


@inline
def take_last(row: Pointer, words: int) -> int:
    """Remove the last vertex of a row and return it, or -1."""
    for w in range(words - 1, -1, -1):
        if row[w]:
            place = bit_length(row[w]) - 1
            row[w] ^= bit(place)
            return int(64 * w + place)
    return -1
