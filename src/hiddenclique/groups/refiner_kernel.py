"""A local search for the sets with most surprise, which `surprise.py` defines.

Computes: from each starting set, the most surprising set that adding and dropping vertices leads to. The search
goes a little way past its best set in each direction, which also swaps members. A vertex's links are its edges into
the set. A start of two vertices stands for them and their common neighbours.

Needs: sparse rows without loops, starts of distinct vertices that are no larger than the largest size allowed, and
a `State` made for that size, which no other search is using.

Why fast: each vertex near the set has a record of what it would bring, which is kept up to date, so a move costs one
row and a scan of those records. They lie side by side, so no search costs time in the size of the graph. Logarithms
are taken once for each number of links, and a large set moves several vertices after each scan.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.groups.surprise_kernel import (
    Network,
    Null,
    arrangement,
    cohesion,
    edge_evidence,
    linking,
    price,
    weighing,
    with_weights,
)
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Status, new_status, prefetch

#: The search adds this many vertices past its best set before it turns to dropping them, and the other way round.
_SLACK = 7
#: The price of a vertex is what one more member adds to the cost of the search in the p-value. Once the set is
#: significant, a move may lose only this share of that, or the search would cross into a neighbouring group. Until then
#: it may lose the whole price.
_TOLERANCE = 0.5
#: Once the set has this many neighbours, only those with two links into it are considered.
_MANY = 300
#: The most common neighbours that complete a start of two vertices.
_COMMON = 64
#: A common neighbour is left out if the null model expects over half of its links.
_BUSY = 2
#: After one scan, a set may move one vertex for every so many of its members.
_STRIDE = 12
#: A set that has grown to this size, mostly over one known group, is on its way to that group.
_FAMILIAR = 20
#: A smaller gain in surprise may be a rounding error, and following it could go round in circles.
LEAST_GAIN = 1e-6
#: The work of a scan and of each record in it, and of visiting a neighbour, in nanoseconds.
_SCAN_WORK, _RECORD_WORK, _VISIT_WORK = 1000, 5, 8
#: What a search is doing.
_LOADING, _GROWING, _SHRINKING = 0, 1, 2

#: The record of a vertex near the set: what it adds to the set's totals if it is a member.
_NEAR = np.dtype(
    [
        ("evidence", np.float64),
        ("score", np.float64),
        ("gain", np.float64),
        ("log", np.float32),
        ("mass", np.float32),
        ("vertex", np.int32),
        ("links", np.int32),
        ("side", np.int8),
        ("suspect", np.int8),
        ("member", np.bool_),
        ("listed", np.bool_),
    ],
    align=True,
)


class Task(NamedTuple):
    """The searches to make. Start i is `starts[ends[i] : ends[i + 1]]`."""

    starts: Array
    ends: Array
    #: For each vertex, the number of a known group that holds it, or -1.
    home: Array
    #: The sizes that a set may have.
    least: int
    most: int
    #: A search ends when it has turned round so often without gain.
    turns: int
    #: The results for each start: the size of its best set, which is 0 if it has none, and that set's surprise.
    sizes: Array
    surprises: Array


class State(NamedTuple):
    """One search, with all that it needs to resume. Once that has ended, the state is ready for another."""

    #: `new_state` describes the fields.
    status: Status
    #: For each side: the members, the suspects among them, and their mass.
    counts: Array
    suspects: Array
    masses: Array
    #: For each vertex, its place in `near`. Place 0 stands for none.
    places: Array
    near: Array
    #: All the places, those of the vertices that have had two links, and those of the members.
    everywhere: Array
    linked: Array
    members: Array
    #: During a scan: the `arrangement` after a move, by the links of the vertex, or 1 if it is not yet known.
    arrangements: Array
    #: The best sets of the searches that this call has finished, one after another, and then that of the present one.
    found: Array


def new_state(n: int, most: int) -> State:
    """A state for sets of up to `most` among `n` vertices."""
    status = new_status(
        start=0,  # the number of the present search
        phase=_LOADING,
        size=0,  # of the set
        edges=0.0,  # inside the set
        evidence=0.0,  # in those edges
        score=0.0,  # of their weights
        mass=0.0,  # summed over the set's pairs
        surprise=0.0,  # of the set
        near=0,  # the last place in use
        linked=0,  # the length of that list
        idle_turns=0,  # the times that the search has turned round since its last gain
        best_size=0,
        record=0.0,  # the surprise of the best set
        found=0,  # where the best set begins in that array. The caller may take what lies before.
        work=0,  # in nanoseconds
    )
    room = most + _SLACK + 2
    return State(
        status,
        counts=np.zeros(2, np.int64),
        suspects=np.zeros(2, np.int64),
        masses=np.zeros(2),
        places=np.zeros(n, np.int32),
        near=np.zeros(n + 1, _NEAR),
        everywhere=np.arange(1, n + 1, dtype=np.int32),
        linked=np.zeros(n, np.int32),
        members=np.zeros(room, np.int32),
        arrangements=np.zeros(room),
        found=np.zeros(most + 65_536, np.int32),
    )


@inline
def _place(graph: Network, state: State, v: int) -> int:
    """The place of v's record, which is made if it has none."""
    if not state.places[v]:
        state.status[0].near += 1
        state.places[v] = state.status[0].near
        record, facts = state.near[state.places[v]], graph.vertices[v]
        record.vertex, record.log, record.mass = v, facts.log, facts.mass
        record.side, record.suspect = facts.side, facts.suspect
        record.evidence = record.score = 0.0
        record.links, record.member, record.listed = 0, False, False
    return int(state.places[v])


@inline
def _facing(graph: Network, side: int) -> int:
    """The side that a vertex on this one can be linked to."""
    return 1 - side if graph.null.second else 0


@inline
def _expected(graph: Network, state: State, own: Any) -> float:
    """A lower bound on the links that the null model expects of a vertex."""
    facing = _facing(graph, own.side)
    return float(own.mass * (state.masses[facing] - own.mass * (own.member and facing == own.side)))


@inline
def _belongs(null: Null, own: Any, expected: float) -> bool:
    """Whether a vertex has more links than expected, or heavy ones.

    A busy vertex that the members avoid is unlikely too, and would raise the surprise, but it is no member.
    """
    return bool(null.cohesive or own.links > expected or (own.score > 0 and own.score**2 > own.links))


@routine
def _move(graph: Network, state: State, place: int) -> None:
    """Add the vertex at a place, or drop it if it is a member."""
    status, own = state.status[0], state.near[place]
    sign, side = -1 if own.member else 1, own.side
    if own.member:
        for j in range(status.size):
            if state.members[j] == place:
                state.members[j] = state.members[status.size - 1]
    else:
        state.members[status.size] = place
    status.mass += sign * _expected(graph, state, own)
    state.masses[side] += sign * own.mass
    own.member = not own.member
    state.counts[side] += sign
    state.suspects[side] += sign * own.suspect
    status.size += sign
    status.edges += sign * own.links
    status.evidence += sign * own.evidence
    status.score += sign * own.score

    first, last = graph.offsets[own.vertex], graph.offsets[own.vertex + 1]
    status.work += _VISIT_WORK * (last - first)
    for i in range(first, last):
        prefetch(state.places, graph.neighbours[min(i + 8, last - 1)])
        prefetch(graph.vertices, graph.neighbours[min(i + 8, last - 1)])
        at = _place(graph, state, graph.neighbours[i])
        other = state.near[at]
        other.links += sign
        other.evidence += sign * edge_evidence(graph.null, float(own.log) + other.log, float(own.mass) * other.mass)
        if len(graph.scores):
            other.score += sign * graph.scores[i]
        if other.links > 1 and not other.listed:
            other.listed, state.linked[status.linked] = True, at
            status.linked += 1


@inline
def _pairs(graph: Network, first: int, second: int) -> float:
    return float(first * second) if graph.null.second else first * (first - 1) / 2


@routine
def _price(graph: Network, state: State, side: int, change: int, suspects: int) -> float:
    """The price of the set, with so many more members on one side, and so many more suspects."""
    if graph.null.cohesive:
        return 0.0
    first, second = state.counts[0] + change * (1 - side), state.counts[1] + change * side
    return price(
        graph.null, first, second, state.suspects[0] + suspects * (1 - side), state.suspects[1] + suspects * side
    )


@routine
def _surprise(graph: Network, state: State) -> float:
    status, pairs = state.status[0], _pairs(graph, state.counts[0], state.counts[1])
    if graph.null.cohesive:
        return cohesion(status.score, state.masses[0] + state.masses[1])
    value = linking(graph.null, pairs, status.edges, status.evidence, status.mass, arrangement(pairs, status.edges))
    if len(graph.scores):
        value += with_weights(weighing(status.edges, status.score), math.log(status.edges + 1) / 2)
    return value - _price(graph, state, 0, 0, 0)


@routine
def _scan(graph: Network, state: State, places: Array, side: int, forced: bool) -> int:
    """Set the `gain` of moving each vertex of one side at these places. Returns the place of the best, or 0."""
    status, null, near, arrangements = state.status[0], graph.null, state.near, state.arrangements
    sign, weighted = 1 if status.phase == _GROWING else -1, len(graph.scores) > 0
    edges, evidence, mass, score, now = status.edges, status.evidence, status.mass, status.score, status.surprise
    pairs = _pairs(graph, state.counts[0] + sign * (1 - side), state.counts[1] + sign * side)
    facing, touching = state.masses[_facing(graph, side)], state.masses[0] + state.masses[1]
    ordinary = _price(graph, state, side, sign, 0)
    suspect = _price(graph, state, side, sign, sign) if null.suspects else ordinary
    # The logarithm in `with_weights` changes little with one move, so it is taken as it is now.
    unknown_rise = math.log(edges + 1) / 2 if weighted else 0.0
    for links in range(status.size + 1):
        arrangements[links] = 1

    best, most = 0, -math.inf
    for place in places:
        own = near[place]
        if own.side != side:
            continue
        own.gain, links = -math.inf, own.links
        expected = own.mass * (facing - own.mass * (sign < 0 and not null.second))
        if sign > 0 and (own.member or not links or not (forced or _belongs(null, own, expected))):
            continue
        if null.cohesive:
            value = cohesion(score + sign * own.score, touching + sign * own.mass)
        else:
            after = edges + sign * links
            if arrangements[links] > 0:
                arrangements[links] = arrangement(pairs, after)
            value = linking(
                null, pairs, after, evidence + sign * own.evidence, mass + sign * expected, arrangements[links]
            )
            if weighted:
                value += with_weights(weighing(after, score + sign * own.score), unknown_rise)
            value -= suspect if own.suspect else ordinary
        own.gain = value - now
        if own.gain > most:
            best, most = place, own.gain
    return best


@routine
def _step(graph: Network, state: State, room: int, forced: bool) -> bool:
    """Make the best move of the present phase, and up to `room` in all if others are nearly as good.

    Unless it is `forced`, a move that loses too much is not made. Returns whether any was.
    """
    status, sign = state.status[0], 1
    if status.phase == _SHRINKING:
        places, sign = state.members[: status.size], -1
    elif status.near < _MANY or status.linked <= status.size:
        places = state.everywhere[: status.near]
    else:
        places = state.linked[: status.linked]
    status.work += _SCAN_WORK + _RECORD_WORK * len(places)
    best = 0
    for side in range(2 if graph.null.second else 1):
        place = _scan(graph, state, places, side, forced)
        if place and (not best or state.near[place].gain > state.near[best].gain):
            best = place
    if not best:
        return False
    most, state.near[best].gain = state.near[best].gain, -math.inf
    if most < 0 and not forced:
        fee = abs(_price(graph, state, state.near[best].side, sign, 0) - _price(graph, state, 0, 0, 0))
        if -most > fee * (_TOLERANCE if status.record > 0 else 1.0):
            return False
    _move(graph, state, best)

    # Backwards, because dropping a member moves the last one into its position.
    room = min(room, status.size // _STRIDE) - 1 if most > 0 else 0
    for i in range(len(places) - 1 - (sign < 0), -1, -1):
        if room <= 0:
            break
        if state.near[places[i]].gain > most / 2:
            _move(graph, state, places[i])
            room -= 1
    return True


@routine
def _is_familiar(state: State, home: Array) -> bool:
    """Whether over half of the members are in one known group, by Boyer and Moore's majority vote."""
    size, favourite, lead, count = state.status[0].size, -1, 0, 0
    for j in range(size):
        own = home[state.near[state.members[j]].vertex]
        favourite = favourite if lead else own
        lead += 1 if own == favourite else -1
    for j in range(size):
        count += home[state.near[state.members[j]].vertex] == favourite
    return favourite >= 0 and 2 * count > size


@routine
def _note(graph: Network, state: State, task: Task) -> None:
    """Score the set, and keep it if it is the best so far."""
    status = state.status[0]
    size, status.surprise = status.size, _surprise(graph, state)
    shaped = not graph.null.second or min(state.counts[0], state.counts[1]) >= min(2, task.most // 2)
    if task.least <= size <= task.most and shaped and status.surprise > status.record + LEAST_GAIN:
        status.best_size, status.record, status.idle_turns = size, status.surprise, 0
        for j in range(size):
            state.found[status.found + j] = state.near[state.members[j]].vertex
        if task.turns and size >= _FAMILIAR and _is_familiar(state, task.home):
            status.best_size, status.idle_turns = 0, task.turns


@routine
def _load(graph: Network, state: State, task: Task) -> None:
    """Add the next vertex of the start, or once they are all in, begin to grow."""
    status = state.status[0]
    first, length = task.ends[status.start], task.ends[status.start + 1] - task.ends[status.start]
    if status.size < length:
        _move(graph, state, _place(graph, state, task.starts[first + status.size]))
        return
    for i in range(min(status.linked, _COMMON, task.most - 2) if length == 2 else 0):
        own = state.near[state.linked[i]]
        if own.links > _expected(graph, state, own) * _BUSY or status.size < 4:
            _move(graph, state, state.linked[i])
    for j in range(status.size - 1, -1, -1):
        own = state.near[state.members[j]]
        if (
            status.size > max(3, task.least)
            and task.turns
            and not _belongs(graph.null, own, _expected(graph, state, own))
        ):
            _move(graph, state, state.members[j])
    status.phase, status.idle_turns, status.record = _GROWING, 0, -math.inf
    _note(graph, state, task)


@routine
def _climb(graph: Network, state: State, task: Task) -> None:
    """Step on, or else turn round."""
    status = state.status[0]
    size, aim = status.size, max(status.best_size, task.least)
    # With one size allowed, the only way to a better set leads through worse ones.
    forced = task.least == task.most or not status.best_size
    if status.phase == _GROWING:
        moved = size < aim + _SLACK and _step(graph, state, task.most - size, forced)
    else:
        lowest = 2 if status.record < 0 and not forced else max(2, aim - _SLACK)
        moved = size > lowest and _step(graph, state, size - task.least, forced or size > aim)
    if moved:
        _note(graph, state, task)
    else:
        status.phase, status.idle_turns = _GROWING + _SHRINKING - status.phase, status.idle_turns + 1


@routine
def _finish(state: State, task: Task) -> None:
    """Hand in the result, and make the state ready for the next search."""
    status = state.status[0]
    task.sizes[status.start], task.surprises[status.start] = status.best_size, status.record
    status.found += status.best_size
    for place in range(1, status.near + 1):
        state.places[state.near[place].vertex] = 0
    for side in range(2):
        state.counts[side] = state.suspects[side] = 0
        state.masses[side] = 0.0
    status.size = status.near = status.linked = status.best_size = 0
    status.edges = status.evidence = status.score = status.mass = 0.0
    status.phase = _LOADING


@kernel
def climb(graph: Network, state: State, task: Task, stride: int, budget: int) -> None:
    """Search from every `stride`-th start, beginning with `status.start`, for about `budget` nanoseconds' work.

    It also returns when `state.found` is full. Calling it again resumes it.
    """
    status = state.status[0]
    status.work = 0
    while status.start < len(task.sizes) and status.work <= budget and status.found + task.most <= len(state.found):
        if status.phase == _LOADING:
            _load(graph, state, task)
        elif status.idle_turns < task.turns:
            _climb(graph, state, task)
        else:
            _finish(state, task)
            status.start += stride
