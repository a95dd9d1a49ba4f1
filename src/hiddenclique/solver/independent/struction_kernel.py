"""The struction: a reduction that replaces a vertex and its neighbours by the choices that could beat the vertex.

Computes: a graph whose best set weighs `offset` less, and the log for `lift`. A rival of v is an independent set of its
neighbours that outweighs it. Some best set holds either v or a rival. So v and its neighbours are removed, v's weight
is secured, and each rival becomes a vertex that weighs its excess over v. Those vertices form a clique, and each is
adjacent to all that its rival was. This is the extended struction of Gellner, Lamm, Schulz, Strash and Zaválnij,
"Boosting Data Reduction for the Maximum Weight Independent Set Problem Using Increasing Transformations" (2021).

A rival is left out if another outweighs it by as much as a set can weigh among the vertices that only the other rules
out. Each neighbour that is in no rival is removed, even if the struction would make the graph too large.

Needs: a `ShrinkingGraph` with spare vertices, in which every changed vertex is urgent.

Why fast: the neighbours of v, and theirs, are numbered afresh, so that any set of either is one vector.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.native.bits import aligned_zeros, count_row, fill_row, has, list_row
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Pointer, Status, at, bit, lowest, new_status, pointers
from hiddenclique.native.vectors import lane_numbers, load, select, splat, store, to_word
from hiddenclique.solver.independent.shrinking_kernel import (
    FULL,
    LOG_TAIL,
    ShrinkingGraph,
    append,
    end_entry,
    gather,
    lower,
    reserve,
    row_of,
    wake,
)

#: The words of a vector, and the most vertices in one.
_WORDS = 8
_MOST = 64 * _WORDS
#: A pair is a vector over the neighbours of v, followed by one over the vertices beyond them.
_PAIR = 2 * _WORDS
#: The most rivals of a struction.
_MOST_RIVALS = 256
#: The sets that are tried for each rival that a struction may have, and for a rival that holds a given neighbour.
_STEPS_PER_RIVAL = 12
_STEPS_PER_NEIGHBOUR = 100
#: The work of trying a set, and of comparing two rivals, in entries of rows.
_STEP_WORK = 3
#: In the size of a graph, a vertex counts as this many edges.
VERTEX_SIZE = 20


class Surroundings(NamedTuple):
    """The graph around one vertex, and the search for its rivals."""

    #: The vertices `beyond` the neighbours; the `depth` of the search and its `steps` left; the number of `rivals`.
    status: Status
    #: For each neighbour, the pair of itself and its own neighbours.
    rows: Pointer
    #: For each depth: the neighbours that may still be added, the set's weight, and the pair of it and what it rules
    #: out beyond.
    candidates: Pointer
    values: Pointer
    sets: Pointer
    #: The same weight and pair for each rival.
    rival_values: Pointer
    rivals: Pointer
    #: For each vertex beyond: the vector of its neighbours there, and the graph's stamp when that was filled.
    far_rows: Pointer
    far_stamps: Pointer
    scratch: Pointer


def new_surroundings() -> Surroundings:
    """Room for the surroundings of any vertex of one graph."""
    arrays = aligned_zeros(len(Surroundings._fields) - 1, (_MOST + 2) * _PAIR)
    return Surroundings(new_status(beyond=0, depth=0, steps=0, rivals=0), *arrays)


@routine
def _survey(graph: ShrinkingGraph, around: Surroundings, v: int) -> bool:
    """Fill the rows, and list v's neighbours in `near` and those beyond in `far`. Returns False beside a hub.

    Each of those vertices gets its bit in a pair as its count. v itself is among those beyond.
    """
    gather(graph, v)
    for i in range(graph.degrees[v]):
        if graph.degrees[graph.near[i]] > _MOST:
            return False
        graph.counts[graph.near[i]] = i
    stamp = graph.status.stamp
    beyond = 0
    for i in range(graph.degrees[v]):
        pair = at(around.rows, i * _PAIR)
        store(pair, 0, splat(0))
        store(pair, _WORDS, splat(0))
        pair[i >> 6] = bit(i)
        u = graph.near[i]
        row = row_of(graph, u)
        graph.status.work += graph.lengths[u]
        # The row is tidied on the way.
        length = 0
        for j in range(graph.lengths[u]):
            x = row[j]
            if not graph.weights[x]:
                continue
            row[length] = x
            length += 1
            if graph.marks[x] != stamp:
                graph.marks[x] = stamp
                graph.counts[x] = _MOST + min(beyond, _MOST - 1)
                graph.far[beyond] = x
                beyond += 1
            pair[graph.counts[x] >> 6] |= bit(graph.counts[x])
        graph.lengths[u] = length
    around.status.beyond = beyond
    return True


@inline
def _first_of(vector: Pointer) -> int:
    """The first vertex in a vector, or -1."""
    filled_words = to_word(load(vector, 0) != 0)
    if not filled_words:
        return -1
    w = lowest(filled_words)
    return int(64 * w + lowest(vector[w]))


@inline
def _start_search(around: Surroundings, degree: int, steps: int) -> None:
    """Start at the empty set, with all neighbours as candidates."""
    fill_row(around.candidates, _WORDS, degree)
    around.status.depth = 0
    around.status.steps = steps


@routine
def _next_rival(graph: ShrinkingGraph, around: Surroundings, weight: int) -> bool:
    """Go on to the next set that is heavier than `weight`. Returns False at the end, or when the steps run out."""
    status = around.status
    depth = status.depth
    while depth >= 0 and status.steps > 0:
        candidates = at(around.candidates, depth * _WORDS)
        i = _first_of(candidates)
        if i < 0:
            depth -= 1
            continue
        status.steps -= 1
        graph.status.work += _STEP_WORK
        only_i = select(lane_numbers(np.int64) == i >> 6, splat(bit(i)), 0)
        store(candidates, _WORDS, load(candidates, 0) & (load(around.rows, i * _PAIR) ^ -1))
        store(candidates, 0, load(candidates, 0) ^ only_i)
        pair = at(around.sets, depth * _PAIR)
        store(pair, _PAIR, load(pair, 0) | only_i)
        store(pair, _PAIR + _WORDS, load(pair, _WORDS) | load(around.rows, i * _PAIR + _WORDS))
        around.values[depth + 1] = around.values[depth] + graph.weights[graph.near[i]]
        depth += 1
        if around.values[depth] > weight:
            status.depth = depth
            return True
    return False


@inline
def _drop_hopeless(graph: ShrinkingGraph, around: Surroundings, v: int) -> bool:
    """Remove each neighbour that is in no rival. Returns whether there was one."""
    degree = graph.degrees[v]
    for i in range(degree):
        u = graph.near[i]
        if graph.weights[u] > graph.weights[v]:
            continue
        _start_search(around, degree, _STEPS_PER_NEIGHBOUR)
        store(around.candidates, 0, load(around.candidates, 0) & (load(around.rows, i * _PAIR) ^ -1))
        if not _next_rival(graph, around, graph.weights[v] - graph.weights[u]) and around.status.steps:
            lower(graph, u, graph.weights[u])
    return bool(graph.degrees[v] < degree)


@inline
def _far_row(graph: ShrinkingGraph, around: Surroundings, j: int) -> Pointer:
    """The neighbours of vertex j among those beyond. Few are ever asked for, so each is filled only then."""
    vector = at(around.far_rows, j * _WORDS)
    if around.far_stamps[j] != graph.status.stamp:
        around.far_stamps[j] = graph.status.stamp
        store(vector, 0, splat(0))
        row = row_of(graph, graph.far[j])
        graph.status.work += graph.lengths[graph.far[j]]
        for i in range(graph.lengths[graph.far[j]]):
            place = graph.counts[row[i]] - _MOST
            if graph.marks[row[i]] == graph.status.stamp and place >= 0:
                vector[place >> 6] |= bit(place)
    return vector


@routine
def _beats(graph: ShrinkingGraph, around: Surroundings, pair: Pointer, other: Pointer, lead: int) -> bool:
    """Whether a set's `lead` over another pays for what only it rules out, by a greedy cover of that with cliques."""
    uncovered = around.scratch
    joinable = at(around.scratch, _WORDS)
    store(uncovered, 0, load(pair, _WORDS) & (load(other, _WORDS) ^ -1))
    j = _first_of(uncovered)
    while j >= 0:
        store(joinable, 0, load(uncovered, 0))
        heaviest = 0
        while j >= 0:
            heaviest = max(heaviest, graph.weights[graph.far[j]])
            if heaviest > lead:
                return False
            uncovered[j >> 6] ^= bit(j)
            store(joinable, 0, load(joinable, 0) & load(_far_row(graph, around, j), 0))
            j = _first_of(joinable)
        lead -= heaviest
        j = _first_of(uncovered)
    return True


@inline
def _keep_rival(around: Surroundings, place: int, pair: Pointer, value: int) -> None:
    around.rival_values[place] = value
    store(around.rivals, place * _PAIR, load(pair, 0))
    store(around.rivals, place * _PAIR + _WORDS, load(pair, _WORDS))


@inline
def _add_rival(graph: ShrinkingGraph, around: Surroundings) -> None:
    """Add the search's set to the rivals unless one beats it, and drop those that it beats."""
    status = around.status
    pair = at(around.sets, status.depth * _PAIR)
    value = around.values[status.depth]
    graph.status.work += _STEP_WORK * status.rivals
    for r in range(status.rivals - 1, -1, -1):
        other = at(around.rivals, r * _PAIR)
        lead = around.rival_values[r] - value
        if lead >= 0 and _beats(graph, around, other, pair, lead):
            return
        if lead <= 0 and _beats(graph, around, pair, other, -lead):
            status.rivals -= 1
            _keep_rival(around, r, at(around.rivals, status.rivals * _PAIR), around.rival_values[status.rivals])
    _keep_rival(around, status.rivals, pair, value)
    status.rivals += 1


@inline
def _find_rivals(graph: ShrinkingGraph, around: Surroundings, v: int, most: int) -> bool:
    """List the rivals of v. Returns whether that was finished with no more than `most`."""
    around.status.rivals = 0
    _start_search(around, graph.degrees[v], _STEPS_PER_RIVAL * most)
    while _next_rival(graph, around, graph.weights[v]):
        _add_rival(graph, around)
        # Later rivals may beat some of those so far, but seldom so many.
        if around.status.rivals > most + most // 2:
            return False
    return bool(around.status.steps and around.status.rivals <= most)


@inline
def _growth(around: Surroundings, degree: int) -> float:
    """The size of what the struction would add, over that of what it would remove."""
    rivals = around.status.rivals
    removed = VERTEX_SIZE * (degree + 1)
    for i in range(degree):
        # An edge between two neighbours is in both their rows.
        removed += count_row(at(around.rows, i * _PAIR), _WORDS) // 2
        removed += count_row(at(around.rows, i * _PAIR + _WORDS), _WORDS)
    added = VERTEX_SIZE * rivals + rivals * (rivals - 1) // 2
    for r in range(rivals):
        added += count_row(at(around.rivals, r * _PAIR + _WORDS), _WORDS) - 1
    return float(added / removed)


@inline
def _make_room(graph: ShrinkingGraph, around: Surroundings, degree: int) -> bool:
    """See that the graph and the log can take the rivals. Returns whether they can."""
    status = graph.status
    rivals = around.status.rivals
    beyond = around.status.beyond
    if status.vertices + rivals > graph.n or status.logged + (degree + 1) * (rivals + LOG_TAIL) > status.log_size:
        return False
    for j in range(beyond):
        if not reserve(graph, graph.far[j], rivals):
            return False
    return bool(status.used + rivals * (rivals + beyond) <= status.arena_size)


@inline
def _log_struction(graph: ShrinkingGraph, around: Surroundings, v: int) -> None:
    """Log that v joins the set unless a rival is chosen, and that a neighbour joins if a rival that holds it is."""
    first = graph.status.vertices
    for i in range(graph.degrees[v]):
        count = 0
        for r in range(around.status.rivals):
            graph.log[graph.status.logged + count] = first + r
            count += has(at(around.rivals, r * _PAIR), i)
        if count:
            end_entry(graph, count, graph.near[i], -1)
    for r in range(around.status.rivals):
        graph.log[graph.status.logged + r] = first + r
    end_entry(graph, around.status.rivals, -1, v)


@inline
def _replace(graph: ShrinkingGraph, around: Surroundings, v: int) -> None:
    """Put a vertex for each rival in place of v and its neighbours."""
    status = graph.status
    weight = graph.weights[v]
    degree = graph.degrees[v]
    status.offset += weight
    lower(graph, v, weight)
    for i in range(degree):
        lower(graph, graph.near[i], graph.weights[graph.near[i]])
    first = status.vertices
    status.vertices += around.status.rivals
    for new in range(first, status.vertices):
        count = list_row(at(around.rivals, (new - first) * _PAIR + _WORDS), _WORDS, around.scratch)
        graph.weights[new] = around.rival_values[new - first] - weight
        wake(graph, new)
        graph.starts[new] = status.used
        graph.rooms[new] = count + around.status.rivals
        status.used += graph.rooms[new]
        status.work += graph.rooms[new]
        for other in range(first, status.vertices):
            if other != new:
                append(graph, new, other)
        for j in range(count):
            x = graph.far[around.scratch[j]]
            if x != v:
                append(graph, new, x)
                append(graph, x, new)


@kernel
def sweep(graph: ShrinkingGraph, around: Surroundings, most_degree: int, most_growth: float, budget: int) -> bool:
    """Go on through the urgent vertices for about `budget` entries of rows. Returns whether the sweep is over.

    It also returns when the rows must be packed anew.
    """
    graph = pointers(graph)
    around = pointers(around)
    status = graph.status
    status.work = 0
    while status.work < budget and status.cursor < status.vertices and status.used <= FULL * status.arena_size:
        v = status.cursor
        status.cursor += 1
        degree = graph.degrees[v]
        if not graph.weights[v] or not graph.waits[v] or degree > min(most_degree, _MOST):
            continue
        graph.waits[v] = False
        # Here the flags alone say which vertices are urgent, so their stack is not kept.
        status.waiting = 0
        if not _survey(graph, around, v) or _drop_hopeless(graph, around, v) or around.status.beyond > _MOST:
            continue
        if not _find_rivals(graph, around, v, min(int(max(1.0, most_growth) * (degree + 1)), _MOST_RIVALS)):
            continue
        if _growth(around, degree) <= most_growth and _make_room(graph, around, degree):
            _log_struction(graph, around, v)
            _replace(graph, around, v)
    return bool(status.cursor == status.vertices)
