"""A search over cliques, cut into one task for each vertex.

Computes: the lists and the small bit matrix of a task. Vertices are named by their place in an order, which is usually
the smallest-last one (see `graph/peeling_kernel.py`). Every clique has a first place, and lies among that place's later
neighbours. Each place is therefore a task: search its later neighbours, which are the task's members.

Needs: an `OrderedGraph`, and a `Loader` for as many members as any task has.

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

#: The fixed work of loading a task, in nanoseconds.
_TASK_WORK = 200
#: The fixed work of loading each of its members.
_MEMBER_WORK = 40
#: The work of reading one entry of a member's list.
_ENTRY_WORK = 2


class OrderedGraph(NamedTuple):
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


def new_loader(graph: OrderedGraph, capacity: int) -> Loader:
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
def count_later(offsets: Array, neighbours: Array, order: Vertices, place: Array, start: int, out: Array) -> None:
    """Count in sparse rows the later places of each place from `start` on, for as many as `out` has room."""
    for j in range(len(out)):
        task = start + j
        v = order[task]
        count = 0
        for i in range(offsets[v], offsets[v + 1]):
            if place[neighbours[i]] > task:
                count += 1
        out[j] = count


@kernel
def fill_later(offsets: Array, neighbours: Array, graph: OrderedGraph, start: int, stop: int) -> None:
    """Fill `graph.later` for the places `start` to `stop`, from sparse rows."""
    for task in range(start, stop):
        v = graph.order[task]
        end = graph.offsets[task]
        for i in range(offsets[v], offsets[v + 1]):
            place = graph.place[neighbours[i]]
            if place > task:
                graph.later[end] = place
                end += 1


@inline
def is_dense(graph: OrderedGraph) -> bool:
    """Whether the graph is held as `bits`."""
    return bool(graph.bits.shape[1] > 0)


@routine
def later_places(graph: OrderedGraph, task: int, out: Pointer) -> int:
    """List a task's later places, and count them. `out` needs room for one more."""
    count = 0
    if not is_dense(graph):
        for i in range(graph.offsets[task], graph.offsets[task + 1]):
            out[count] = graph.later[i]
            count += 1
        return count

    stride = graph.bits.shape[1]
    row = at(graph.bits, graph.order[task] * stride)
    for w in range(stride):
        word = row[w]
        places = at(graph.place, 64 * w)
        while word:
            # Writing every neighbour and counting only the later ones spares a branch that cannot be predicted.
            place = places[lowest(word)]
            out[count] = place
            count += place > task
            word = without_lowest(word)
    return count


class GreedyColouring(NamedTuple):
    """A greedy colouring from the last place down, with all that `bound_tasks` needs to resume."""

    #: The colour of each place.
    colours: Array
    #: For each colour: the last task that had a member of it, and the weight of the heaviest such member.
    seen_by: Array
    heaviest: Array
    #: Scratch for the members of a task.
    members: Array


def new_greedy_colouring(n: int) -> GreedyColouring:
    """A colouring of n places that has not begun."""
    return GreedyColouring(*np.full((len(GreedyColouring._fields), n + 2), -1, np.int64))


@kernel
def bound_tasks(
    graph: OrderedGraph, weights: Array, bounds: Array, colouring: GreedyColouring, start: int, stop: int
) -> int:
    """Colour the places from `stop` down to `start`, and bound each task. Returns the most members of any.

    A task's bound is its own weight and, for each colour, that of its heaviest member.
    """
    colours, seen_by, heaviest, members = colouring
    most_members = 0
    for task in range(stop - 1, start - 1, -1):
        count = later_places(graph, task, at(members, 0))
        most_members = max(most_members, count)
        bound = weights[task]
        for j in range(count):
            colour = colours[members[j]]
            weight = weights[members[j]]
            before = heaviest[colour] if seen_by[colour] == task else 0
            seen_by[colour] = task
            heaviest[colour] = max(before, weight)
            bound += heaviest[colour] - before
        bounds[task] = bound
        unused = 0
        while seen_by[unused] == task:
            unused += 1
        colours[task] = unused
    return most_members


@inline
def mark_members(loader: Loader, n: int) -> None:
    """Note the number of each of the loader's first `n` places in its `marks`."""
    for j in range(n):
        loader.marks[loader.places[j]] = j + 1


@inline
def unmark_members(loader: Loader, n: int) -> None:
    """Undo `mark_members`."""
    for j in range(n):
        loader.marks[loader.places[j]] = 0


@routine
def load_members(graph: OrderedGraph, loader: Loader, n: int) -> int:
    """Fill the loader's matrix with the edges among its first `n` places. Returns the work done."""
    places = loader.places
    matrix = loader.matrix
    work = _TASK_WORK + n * (graph.bits.shape[1] + _MEMBER_WORK)
    if is_dense(graph):
        for j in range(n):
            loader.vertices[j] = graph.order[places[j]]
        induce(at(graph.bits, 0), graph.bits.shape[1], loader.vertices, n, matrix, loader.strip)
        return int(work)

    offsets = at(graph.offsets, 0)
    later = at(graph.later, 0)
    stride = stride_for(n)
    mark_members(loader, n)
    for w in range(0, n * stride, 8):
        store(matrix, w, splat(0))
    for j in range(n):
        start, stop = offsets[places[j]], offsets[places[j] + 1]
        work += _ENTRY_WORK * (stop - start)
        for i in range(start, stop):
            other = loader.marks[later[i]] - 1
            if other >= 0:
                matrix[j * stride + (other >> 6)] |= bit(other)
                matrix[other * stride + (j >> 6)] |= bit(j)
    unmark_members(loader, n)
    return int(work)


@inline
def close_rows(matrix: Pointer, n: int) -> None:
    """Make each vertex its own neighbour, as `colouring_kernel.py` needs."""
    for j in range(n):
        matrix[j * stride_for(n) + (j >> 6)] |= bit(j)


@inline
def take_last(row: Pointer, words: int) -> int:
    """Remove the last vertex of a row and return it, or -1."""
    for w in range(words - 1, -1, -1):
        if row[w]:
            position = bit_length(row[w]) - 1
            row[w] ^= bit(position)
            return int(64 * w + position)
    return -1
