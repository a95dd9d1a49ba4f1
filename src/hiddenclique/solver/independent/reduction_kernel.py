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
- Confinement (Xiao and Nagamochi). If every best set with v can trade a member for a vertex outside it, v is removed.
  With weights only its first step holds, which is that a neighbour dominates v.

Needs: a `Shrinking` graph from `new_shrinking`, whose weights add up to less than 2⁶³.

Why fast: a removed vertex stays in its neighbours' rows until they are tidied, and each rule gives up after looking
at the two neighbours of lowest degree, or at a few entries of each neighbour's row.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, Status, at, new_status, pointers

#: A vertex whose degree falls to this is looked at again at once.
_URGENT = 4
#: A funnel may add about this many more edges than it removes.
_NEW_EDGES = 64
#: A rule does not read a row that is this many times as long as that of its vertex.
_HUB = 1000
#: The most vertices that the test of confinement assumes to be in the set.
_ASSUMED = 16


class Shrinking(NamedTuple):
    """A graph that loses vertices and gains edges. The routines below take it through `pointers`."""

    #: `new_shrinking` describes the fields.
    status: Status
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
    #: Scratch. A vertex is marked if its entry of `marks` is the current stamp.
    marks: Array
    counts: Array
    near: Array
    far: Array
    #: For each rule that was applied: some vertices, their number, u or -1, and v.
    log: Array


def new_shrinking(offsets: Array, neighbours: Array, weights: Array, degrees: Array) -> Shrinking:
    """A copy of sparse rows. `degrees` counts only the neighbours whose weight is not 0."""
    n, size = len(weights), 2 * len(neighbours) + (1 << 16)
    rooms, arena, urgent = np.diff(offsets).astype(np.int32), np.empty(size, np.int32), np.empty(n, np.int32)
    arena[: len(neighbours)] = neighbours
    first = np.concatenate([np.flatnonzero(degrees == degree) for degree in (2, 1, 0)])
    urgent[: len(first)] = first
    status = new_status(
        offset=0,  # the weight that the rules have secured
        changes=0,  # to the vertices and their weights
        cursor=0,  # the next vertex of the sweep
        waiting=len(first),  # the entries of `urgent`
        used=len(neighbours),  # the entries of `arena`
        logged=0,  # the entries of `log`
        arena_size=size,
        log_size=size,  # but for three entries a vertex
        stamp=0,
        work=0,  # the entries of rows that were read
    )
    return Shrinking(
        status,
        n,
        weights.copy(),
        degrees.astype(np.int32),
        starts=offsets[:-1].copy(),
        lengths=rooms.copy(),
        rooms=rooms,
        arena=arena,
        urgent=urgent,
        waits=(degrees <= 2).astype(np.uint8),
        marks=np.zeros(n, np.int64),
        counts=np.zeros(n, np.int32),
        near=np.zeros(n, np.int32),
        far=np.zeros(n, np.int32),
        log=np.empty(size + 3 * n, np.int32),
    )


@inline
def _wake(g: Shrinking, v: int) -> None:
    if g.degrees[v] <= _URGENT and not g.waits[v]:
        g.waits[v], g.urgent[g.status.waiting] = True, v
        g.status.waiting += 1


@routine
def _lower(g: Shrinking, v: int, amount: int) -> None:
    """Take some weight off v, and remove it if none is left."""
    g.weights[v] = max(0, g.weights[v] - amount)
    g.status.changes += 1
    _wake(g, v)
    row = at(g.arena, g.starts[v])
    for i in range(0 if g.weights[v] else g.lengths[v]):
        if g.weights[row[i]]:
            g.degrees[row[i]] -= 1
            _wake(g, row[i])
    g.status.work += 0 if g.weights[v] else g.lengths[v]


@routine
def _gather(g: Shrinking, v: int) -> int:
    """Tidy v's row, copy it to `near`, and mark its vertices with counts of 0. Returns their weight."""
    row, count, total = at(g.arena, g.starts[v]), 0, 0
    g.status.stamp += 1
    g.status.work += 8 + g.lengths[v]
    for i in range(g.lengths[v]):
        x = row[i]
        if g.weights[x]:
            row[count] = g.near[count] = x
            g.marks[x], g.counts[x] = g.status.stamp, 0
            count, total = count + 1, total + g.weights[x]
    g.lengths[v] = count
    return total


@inline
def _close_entry(g: Shrinking, count: int, u: int, v: int) -> None:
    """End an entry of the log, whose `count` vertices have been written, and remove v."""
    end = at(g.log, g.status.logged + count)
    end[0], end[1], end[2] = count, u, v
    g.status.logged += count + 3
    g.status.offset += g.weights[v]
    _lower(g, v, g.weights[v])


@routine
def _transfer(g: Shrinking, v: int) -> None:
    """Take v's weight off its neighbours, which are in `near`, and remove it."""
    count = 0
    for i in range(g.degrees[v]):
        _lower(g, g.near[i], g.weights[v])
        if g.weights[g.near[i]]:
            g.log[g.status.logged + count] = g.near[i]
            count += 1
    _close_entry(g, count, -1, v)


@routine
def _reserve(g: Shrinking, v: int, more: int) -> bool:
    """Make room for `more` entries in v's row. Returns whether the arena had it."""
    status, room = g.status, 2 * (g.lengths[v] + more)
    if g.lengths[v] + more <= g.rooms[v]:
        return True
    if status.used + room > status.arena_size:
        return False
    for i in range(g.lengths[v]):
        g.arena[status.used + i] = g.arena[g.starts[v] + i]
    g.starts[v], g.rooms[v] = status.used, room
    status.used += room
    return True


@inline
def _adjacent(g: Shrinking, a: int, b: int) -> bool:
    short, other = (a, b) if g.lengths[a] < g.lengths[b] else (b, a)
    row, present = at(g.arena, g.starts[short]), False
    g.status.work += g.lengths[short]
    for i in range(g.lengths[short]):
        present |= row[i] == other
    return present


@routine
def _link(g: Shrinking, some: Pointer, count: int, far: int) -> bool:
    """Link `count` vertices to the first so many of `far`, if that adds few edges. Returns whether it did."""
    possible = (count - 1) * (far - 1) <= _NEW_EDGES
    for i in range(count + far):
        possible = possible and (_reserve(g, some[i], far) if i < count else _reserve(g, g.far[i - count], count))
    for i in range(count * far if possible else 0):
        a, b = some[i // far], g.far[i % far]
        if not _adjacent(g, a, b):
            for x, y in (a, b), (b, a):
                g.arena[g.starts[x] + g.lengths[x]] = y
                g.lengths[x] += 1
                g.degrees[x] += 1
    return possible


@routine
def _list_new(g: Shrinking, v: int, out: Pointer, count: int) -> int:
    """Mark v's neighbours that are not marked, and add them to a list of `count`. Returns its new length."""
    row = at(g.arena, g.starts[v])
    for i in range(g.lengths[v]):
        if g.weights[row[i]] and g.marks[row[i]] != g.status.stamp:
            g.marks[row[i]], out[count] = g.status.stamp, row[i]
            count += 1
    return count


@routine
def _fold(g: Shrinking, v: int, u: int) -> bool:
    """Apply the funnel rule, if it adds few edges. v's neighbours are in `near`, and those apart from u count 1."""
    status, degree = g.status, g.degrees[v]
    apart, count, lighter = at(g.log, status.logged), 0, min(g.weights[u], g.weights[v])
    status.stamp += 1
    g.marks[v] = status.stamp
    for i in range(degree):
        a = apart[count] = g.near[i]
        g.marks[a] = status.stamp
        count += a != u and g.counts[a] > 0 and g.weights[a] + lighter > g.weights[v]
    if not _link(g, apart, count, _list_new(g, u, g.far, 0)):
        return False
    for i in range(degree):
        a = g.near[i]
        _lower(g, a, lighter if a == u else g.weights[v] - lighter if g.counts[a] else g.weights[a])
    _close_entry(g, count, u, v)
    return True


@routine
def _settle(g: Shrinking, v: int) -> bool:
    """Apply the transfer or the funnel rule to v. Returns whether either held."""
    status, near, degree = g.status, g.near, g.degrees[v]
    outweighs, gaps, lonely, heavy = _gather(g, v) <= g.weights[v], 0, 0, 0
    # Each neighbour's count becomes the number of the others that it is not adjacent to. The longest row is not read.
    for i in range(0 if outweighs else degree):
        for j in range(i + 1, degree):
            if g.degrees[near[j]] < g.degrees[near[i]]:
                near[i], near[j] = near[j], near[i]
        x, length = near[i], g.lengths[near[i]] if i + 1 < degree else 0
        row, g.marks[x] = at(g.arena, g.starts[x]), 0
        if length > _HUB * degree:
            return False
        for j in range(length):
            if g.marks[row[j]] == status.stamp:
                g.counts[x] += 1
                g.counts[row[j]] += 1
        g.counts[x] = degree - 1 - g.counts[x]
        gaps, lonely, heavy = gaps + g.counts[x], lonely + (g.counts[x] > 1), heavy + (g.weights[x] > g.weights[v])
        status.work += length + degree
        if lonely > 1:
            return False
    if status.logged + degree > status.log_size:
        return False
    if not gaps:
        _transfer(g, v)
        return True
    for i in range(degree):
        if 2 * g.counts[near[i]] == gaps and heavy == (g.weights[near[i]] > g.weights[v]):
            return _fold(g, v, near[i])
    return False


@routine
def _choose_diagonal(g: Shrinking, v: int, w: int, a: int, b: int) -> bool:
    """Apply the square rule to the cycle v, a, w, b, if it holds. Returns whether it did."""
    status, beside = g.status, at(g.log, g.status.logged)
    if _adjacent(g, v, w) or _adjacent(g, a, b) or min(g.degrees[w], g.degrees[a], g.degrees[b]) < 3:
        return False
    status.stamp += 1
    g.marks[v] = g.marks[w] = g.marks[a] = g.marks[b] = status.stamp
    count = _list_new(g, w, beside, _list_new(g, v, beside, 0))
    if count > 2 or _adjacent(g, beside[0], a) or _adjacent(g, beside[0], b):
        return False
    if _adjacent(g, beside[count - 1], a) or _adjacent(g, beside[count - 1], b):
        return False
    far = _list_new(g, b, g.far, _list_new(g, a, g.far, 0))
    if (count == 2 and far > 2) or not _link(g, beside, count, far):
        return False
    for i in range(count):
        beside[count + 3 + i] = beside[i]
    _lower(g, a, 1)
    _lower(g, b, 1)
    _close_entry(g, count, a, v)
    _close_entry(g, count, b, w)
    return True


@routine
def _square(g: Shrinking, v: int) -> bool:
    """Try the square rule on each cycle of four through v, which has 3 or 4 neighbours. Returns whether it held."""
    _gather(g, v)
    for i in range(g.degrees[v] if g.status.logged + 10 < g.status.log_size else 0):
        a = g.near[i]
        for k in range(g.lengths[a] if g.lengths[a] < _HUB else 0):
            w = g.arena[g.starts[a] + k]
            for j in range(i if w != v and g.weights[w] and g.degrees[w] <= 4 else 0):
                if w != g.near[j] and _adjacent(g, w, g.near[j]) and _choose_diagonal(g, v, w, a, g.near[j]):
                    return True
    return False


@routine
def _is_unconfined(g: Shrinking, v: int, weighted: bool) -> bool:
    """Whether some best set does without v.

    Suppose that all hold v, and so a set S that starts as v alone. A vertex u with one neighbour in S could replace it,
    unless u has a neighbour in the set beyond S. If only one vertex could be that neighbour, it joins S. If none could,
    the supposition fails.
    """
    status, size = g.status, g.degrees[v]
    _gather(g, v)
    g.marks[v] = status.stamp
    for assumed in range(1, _ASSUMED):
        forced = -1
        for j in range(size):
            u = g.near[j]
            if g.counts[u] or g.degrees[u] > size + 1 or g.weights[u] < g.weights[v]:
                continue
            row, beyond, last = at(g.arena, g.starts[u]), 0, -1
            for i in range(g.lengths[u]):
                status.work += 1
                if g.marks[row[i]] != status.stamp and g.weights[row[i]]:
                    beyond, last = beyond + 1, row[i]
                    if beyond > 1:
                        break
            if not beyond:
                return True
            if beyond == 1 and (forced < 0 or g.degrees[last] < g.degrees[forced]):
                forced = last
        if forced < 0 or weighted or g.lengths[forced] > _HUB:
            break
        row, g.marks[forced] = at(g.arena, g.starts[forced]), status.stamp
        for i in range(g.lengths[forced]):
            x = row[i]
            g.counts[x] = g.marks[x] == status.stamp
            if g.weights[x] and not g.counts[x]:
                g.marks[x], g.near[size] = status.stamp, x
                size += 1
        status.work += size * assumed
    return False


@kernel
def sweep(graph: Shrinking, weighted: bool, budget: int) -> bool:
    """Go on trying the rules on each vertex, for about `budget` entries of rows. Returns whether the sweep is over."""
    g = pointers(graph)
    status = g.status
    status.work = 0
    while status.work < budget and (status.waiting or status.cursor < g.n):
        urgent = status.waiting > 0
        if urgent:
            status.waiting -= 1
            v = g.urgent[status.waiting]
            g.waits[v] = False
        else:
            v = status.cursor
            status.cursor += 1
        if not g.weights[v] or _settle(g, v) or urgent:
            continue
        if _is_unconfined(g, v, weighted):
            _lower(g, v, g.weights[v])
        elif not weighted and 3 <= g.degrees[v] <= 4:
            _square(g, v)
    return not status.waiting and status.cursor == g.n


@kernel
def repack(graph: Shrinking, arena: Array, used: int, first: int, stop: int) -> int:
    """Copy some rows to a new arena after its `used` entries, without the vertices that are removed.

    Returns the entries that are used then. Once it has every row, the new arena must replace the old one.
    """
    g = pointers(graph)
    for v in range(first, stop):
        start = used
        for i in range(g.starts[v], g.starts[v] + g.lengths[v] * (g.weights[v] > 0)):
            arena[used] = g.arena[i]
            used += g.weights[g.arena[i]] > 0
        g.starts[v], g.lengths[v], g.rooms[v] = start, used - start, used - start
    return used


@kernel
def take(graph: Shrinking, vertices: Vertices) -> None:
    """Put an independent set into the answer. No neighbour may weigh more than its vertex."""
    g = pointers(graph)
    for v in vertices:
        _gather(g, v)
        _transfer(g, v)


@kernel
def lift(log: Array, chosen: Array) -> None:
    """Turn the flags of an independent set of the reduced graph into those of one of the original."""
    end = len(log)
    while end:
        count, u, v = log[end - 3], log[end - 2], log[end - 1]
        end -= count + 3
        blocked = u >= 0 and chosen[u]
        for i in range(end, end + count):
            blocked |= chosen[log[i]]
        if not blocked or u >= 0:
            chosen[u if blocked else v] = True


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
    return Components(status, np.empty(n, np.int64), np.full(n, -1, np.int32), np.zeros(n, np.bool_))


@kernel
def explore(graph: Shrinking, components: Components, budget: int) -> bool:
    """Go on with the search for about `budget` entries of rows. Returns whether it is over."""
    g, status = pointers(graph), pointers(components).status
    order, piece, side = components.order, components.piece, components.side
    while budget > 0 and (status.done < status.listed or status.root < g.n):
        budget -= 1
        if status.done == status.listed:
            if g.weights[status.root] and piece[status.root] < 0:
                piece[status.root], order[status.listed] = status.pieces, status.root
                status.listed += 1
                status.pieces += 1
            status.root += 1
            continue
        v = order[status.done]
        status.done += 1
        budget -= g.lengths[v]
        for i in range(g.starts[v], g.starts[v] + g.lengths[v]):
            x = g.arena[i]
            if piece[x] < 0 and g.weights[x]:
                piece[x], side[x], order[status.listed] = piece[v], not side[v], x
                status.listed += 1
    return bool(status.done == status.listed and status.root == g.n)


@kernel
def enter_in_rows(graph: Shrinking, vertices: Vertices, numbers: Array, cursors: Array, out: Array) -> None:
    """Append each of `vertices` to the new rows of its neighbours, which so far end at their `cursors` in `out`.

    The rows use new `numbers`, which are -1 for the vertices that are removed. If the vertices come in the order of
    those, every row is ascending without a sort.
    """
    g = pointers(graph)
    for v in vertices:
        for i in range(g.starts[v], g.starts[v] + g.lengths[v]):
            row = numbers[g.arena[i]]
            if row >= 0:
                out[cursors[row]] = numbers[v]
                cursors[row] += 1
