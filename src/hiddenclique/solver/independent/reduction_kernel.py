"""Reductions for the heaviest independent set: rules that shrink a graph, and keep a way back to its best set.

Computes: a smaller graph, whose best set weighs `offset` less, and a log from which `lift` makes a set of the original
graph. Without weights every vertex weighs 1, and goes on doing so. For a vertex v, the rules are these.

- Transfer. If v's neighbours form a clique, or together weigh no more than v, then v is removed and its weight is
  taken off each of them. v joins the set if none of them does.
- Funnel. If all its neighbours but u form a clique and weigh no more than v, a best set holds v, or else u and at most
  one other neighbour a. Each a is given u's neighbours, and then stands for that choice. This covers the folding of a
  vertex of degree 2.
- Square, without weights. If v lies on a cycle of four with few other neighbours, a best set holds one of its two
  diagonals. The neighbours of one are linked to those of the other. These are Xiao and Nagamochi's twins and desks.
- Confinement, which `confinement_kernel.py` tests. If some best set does without v, it is removed.

It also computes the connected pieces of the smaller graph, and its sparse rows.

Needs: a `ShrinkingGraph` of `shrinking_kernel.py`.

Why fast: each rule gives up after looking at the two neighbours of lowest degree, or at a few entries of each
neighbour's row.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Status, at, new_status, pointers
from hiddenclique.solver.independent.confinement_kernel import is_unconfined
from hiddenclique.solver.independent.shrinking_kernel import (
    HUB,
    LOG_TAIL,
    ShrinkingGraph,
    adjacent,
    end_entry,
    gather,
    link,
    list_unmarked,
    lower,
    row_of,
)

#: A corner of a square has at least this degree. One of less is left to the simpler rules.
_LEAST_CORNER_DEGREE = 3
#: The square rule holds only if a diagonal has at most this many neighbours beside the square.
_MOST_BESIDE = 2
#: So the corners of that diagonal have at most this degree.
_MOST_CORNER_DEGREE = 2 + _MOST_BESIDE
#: The square rule writes two entries of the log, each with those neighbours.
_SQUARE_LOG = 2 * (_MOST_BESIDE + LOG_TAIL)


@inline
def _close_entry(graph: ShrinkingGraph, count: int, u: int, v: int) -> None:
    """End an entry of the log, whose `count` vertices have been written, and remove v."""
    end_entry(graph, count, u, v)
    graph.status.offset += graph.weights[v]
    lower(graph, v, graph.weights[v])


@routine
def _transfer(graph: ShrinkingGraph, v: int) -> None:
    """Take v's weight off its neighbours, which are in `near`, and remove it."""
    survivors = 0
    for i in range(graph.degrees[v]):
        x = graph.near[i]
        lower(graph, x, graph.weights[v])
        if graph.weights[x]:
            graph.log[graph.status.logged + survivors] = x
            survivors += 1
    _close_entry(graph, survivors, -1, v)


@routine
def _fold_funnel(graph: ShrinkingGraph, v: int, u: int) -> bool:
    """Apply the funnel rule, if it adds few edges. Returns whether it did.

    v's neighbours are in `near`, and those that are not adjacent to u have a count of 1.
    """
    status = graph.status
    degree = graph.degrees[v]
    lighter = min(graph.weights[u], graph.weights[v])
    status.stamp += 1
    graph.marks[v] = status.stamp
    # The neighbours that are worth choosing beside u go straight into the log.
    partners = at(graph.log, status.logged)
    count = 0
    for i in range(degree):
        a = graph.near[i]
        graph.marks[a] = status.stamp
        if a != u and graph.counts[a] > 0 and graph.weights[a] + lighter > graph.weights[v]:
            partners[count] = a
            count += 1
    far_count = list_unmarked(graph, u, graph.far, 0)
    if not link(graph, partners, count, far_count):
        return False
    for i in range(degree):
        a = graph.near[i]
        if a == u:
            lower(graph, a, lighter)
        elif graph.counts[a]:
            lower(graph, a, graph.weights[v] - lighter)
        else:
            lower(graph, a, graph.weights[a])
    _close_entry(graph, count, u, v)
    return True


@inline
def _count_gaps(graph: ShrinkingGraph, degree: int) -> int:
    """Make the count of each vertex in `near` the number of the others that it is not adjacent to. Returns their sum.

    It gives up with -1 at a hub, and as soon as two counts are above 1, because then no funnel is possible.
    """
    status = graph.status
    near = graph.near
    gaps = 0
    lonely = 0
    for i in range(degree):
        # The vertices are sorted by degree only as far as they are read.
        for j in range(i + 1, degree):
            if graph.degrees[near[j]] < graph.degrees[near[i]]:
                near[i], near[j] = near[j], near[i]
        x = near[i]
        graph.marks[x] = 0
        # The longest row is not read, because the others have counted its edges.
        length = graph.lengths[x] if i + 1 < degree else 0
        if length > HUB * degree:
            return -1
        row = row_of(graph, x)
        for j in range(length):
            if graph.marks[row[j]] == status.stamp:
                graph.counts[x] += 1
                graph.counts[row[j]] += 1
        graph.counts[x] = degree - 1 - graph.counts[x]
        gaps += graph.counts[x]
        status.work += length + degree
        # Adding the truth value spares a branch that cannot be predicted.
        lonely += graph.counts[x] > 1
        if lonely > 1:
            return -1
    return gaps


@inline
def _outweighed_by_another(graph: ShrinkingGraph, v: int, u: int) -> bool:
    """Whether a neighbour of v other than u weighs more than v. The neighbours are in `near`."""
    for i in range(graph.degrees[v]):
        x = graph.near[i]
        if x != u and graph.weights[x] > graph.weights[v]:
            return True
    return False


@routine
def _transfer_or_fold(graph: ShrinkingGraph, v: int) -> bool:
    """Apply the transfer or the funnel rule to v. Returns whether either held."""
    degree = graph.degrees[v]
    outweighs_neighbours = gather(graph, v) <= graph.weights[v]
    gaps = 0 if outweighs_neighbours else _count_gaps(graph, degree)
    if gaps < 0 or graph.status.logged + degree > graph.status.log_size:
        return False
    if gaps == 0:
        _transfer(graph, v)
        return True
    for i in range(degree):
        u = graph.near[i]
        # Each missing edge is counted at both ends, so u is an end of them all if it has half of the gaps.
        if 2 * graph.counts[u] == gaps and not _outweighed_by_another(graph, v, u):
            return _fold_funnel(graph, v, u)
    return False


@routine
def _fold_square(graph: ShrinkingGraph, v: int, w: int, a: int, b: int) -> bool:
    """Apply the square rule to the cycle v, a, w, b, if it holds. Returns whether it did."""
    status = graph.status
    if adjacent(graph, v, w) or adjacent(graph, a, b):
        return False
    if min(graph.degrees[w], graph.degrees[a], graph.degrees[b]) < _LEAST_CORNER_DEGREE:
        return False
    status.stamp += 1
    graph.marks[v] = graph.marks[w] = graph.marks[a] = graph.marks[b] = status.stamp

    # The other neighbours of v and w go straight into the log. Neither a nor b may be adjacent to one.
    beside = at(graph.log, status.logged)
    count = list_unmarked(graph, v, beside, 0)
    count = list_unmarked(graph, w, beside, count)
    if count > _MOST_BESIDE:
        return False
    for i in range(count):
        if adjacent(graph, beside[i], a) or adjacent(graph, beside[i], b):
            return False
    far_count = list_unmarked(graph, a, graph.far, 0)
    far_count = list_unmarked(graph, b, graph.far, far_count)
    if count == _MOST_BESIDE and far_count > _MOST_BESIDE:
        return False
    if not link(graph, beside, count, far_count):
        return False

    # The second entry of the log has the same vertices as the first.
    for i in range(count):
        beside[count + LOG_TAIL + i] = beside[i]
    lower(graph, a, 1)
    lower(graph, b, 1)
    _close_entry(graph, count, a, v)
    _close_entry(graph, count, b, w)
    return True


@routine
def _try_squares(graph: ShrinkingGraph, v: int) -> None:
    """Try the square rule on each cycle of four through v, until it holds."""
    gather(graph, v)
    if graph.status.logged + _SQUARE_LOG >= graph.status.log_size:
        return
    for i in range(graph.degrees[v]):
        a = graph.near[i]
        if graph.lengths[a] >= HUB:
            continue
        for entry in range(graph.lengths[a]):
            w = row_of(graph, a)[entry]
            if w == v or not graph.weights[w] or graph.degrees[w] > _MOST_CORNER_DEGREE:
                continue
            for j in range(i):
                b = graph.near[j]
                if w != b and adjacent(graph, w, b) and _fold_square(graph, v, w, a, b):
                    return


@kernel
def sweep(graph: ShrinkingGraph, weighted: bool, longest_demand: int, budget: int) -> bool:
    """Go on trying the rules on each vertex, for about `budget` entries of rows. Returns whether the sweep is over.

    Urgent vertices come first, and get only the two cheap rules.
    """
    graph = pointers(graph)
    status = graph.status
    status.work = 0
    while status.work < budget and (status.waiting or status.cursor < status.vertices):
        urgent = status.waiting > 0
        if urgent:
            status.waiting -= 1
            v = graph.urgent[status.waiting]
            graph.waits[v] = False
        else:
            v = status.cursor
            status.cursor += 1
        if not graph.weights[v]:
            continue
        reduced = _transfer_or_fold(graph, v)
        if reduced or urgent:
            continue
        if is_unconfined(graph, v, longest_demand):
            lower(graph, v, graph.weights[v])
        elif not weighted and _LEAST_CORNER_DEGREE <= graph.degrees[v] <= _MOST_CORNER_DEGREE:
            _try_squares(graph, v)
    return not status.waiting and status.cursor == status.vertices


@kernel
def take(graph: ShrinkingGraph, vertices: Vertices) -> None:
    """Put an independent set into the answer. No neighbour may weigh more than its vertex."""
    graph = pointers(graph)
    for v in vertices:
        gather(graph, v)
        _transfer(graph, v)


@kernel
def lift(log: Array, chosen: Array) -> None:
    """Turn the flags of an independent set of the reduced graph into those of one of the original.

    The log is read backwards. An entry's v joins the set, unless its u or one of its other vertices is chosen. In that
    case u joins, if the entry has one. An entry with no v has -1 there, which is the spare last flag.
    """
    end = len(log)
    while end:
        tail = end - LOG_TAIL
        count = log[tail]
        u = log[tail + 1]
        v = log[tail + 2]
        end = tail - count
        blocked = u >= 0 and chosen[u]
        for i in range(end, tail):
            blocked |= chosen[log[i]]
        if not blocked:
            chosen[v] = True
        elif u >= 0:
            chosen[u] = True


class Components(NamedTuple):
    """A breadth-first search for the connected pieces, with all that it needs to resume."""

    #: The next `root`, the `pieces` so far, and how many entries of `order` are `listed` and how many are `done`.
    status: Status
    #: The vertices, piece by piece.
    order: Array
    #: Each vertex's piece or -1, and the parity of its distance from the first vertex of that piece.
    piece: Array
    side: Array


def new_components(n: int) -> Components:
    """A search that has not begun."""
    status = new_status(root=0, pieces=0, listed=0, done=0)
    return Components(status, order=np.empty(n, np.int64), piece=np.full(n, -1, np.int32), side=np.zeros(n, np.bool_))


@kernel
def explore(graph: ShrinkingGraph, components: Components, budget: int) -> bool:
    """Go on with the search for about `budget` entries of rows. Returns whether it is over."""
    graph = pointers(graph)
    status = pointers(components).status
    _, order, piece, side = components
    while budget > 0 and (status.done < status.listed or status.root < graph.n):
        budget -= 1
        if status.done == status.listed:
            root = status.root
            status.root += 1
            if graph.weights[root] and piece[root] < 0:
                piece[root] = status.pieces
                status.pieces += 1
                order[status.listed] = root
                status.listed += 1
            continue
        v = order[status.done]
        status.done += 1
        budget -= graph.lengths[v]
        row = row_of(graph, v)
        for i in range(graph.lengths[v]):
            x = row[i]
            if piece[x] < 0 and graph.weights[x]:
                piece[x] = piece[v]
                side[x] = not side[v]
                order[status.listed] = x
                status.listed += 1
    return bool(status.done == status.listed and status.root == graph.n)


@kernel
def enter_in_rows(graph: ShrinkingGraph, vertices: Vertices, numbers: Array, cursors: Array, out: Array) -> None:
    """Append each of `vertices` to the new rows of its neighbours, which so far end at their `cursors` in `out`.

    The rows use new `numbers`, which are -1 for the vertices that are removed. If the vertices come in the order of
    those, every row is ascending without a sort.
    """
    graph = pointers(graph)
    for v in vertices:
        row = row_of(graph, v)
        for i in range(graph.lengths[v]):
            neighbour = numbers[row[i]]
            if neighbour >= 0:
                out[cursors[neighbour]] = numbers[v]
                cursors[neighbour] += 1
