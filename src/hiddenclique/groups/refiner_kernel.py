"""A local search for the sets with most surprise, which `surprise_kernel.py` defines.

Computes: from each starting set, the most surprising set that adding and dropping vertices leads to. The search
goes a little way past its best set in each direction, which also swaps members. A vertex's links are its edges into
the set. A start of two vertices stands for them and their common neighbours.

Needs: sparse rows without loops, starts of distinct vertices that are no larger than the largest size allowed, and
a `RefinerState` made for that size, which no other search is using.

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
    NullConstants,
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
_MANY_NEIGHBOURS = 300
#: A hub has more neighbours than this, and this many times as many as the mean.
_HUB = 5000
_HUB_TIMES_THE_MEAN = 20
#: The most common neighbours that complete a start of two vertices.
_MOST_COMMON = 64
#: A common neighbour is left out if the null model expects over half of its links.
_BUSY = 2
#: But a start takes any common neighbours until it has this size, so that it has something to grow from.
_SMALLEST_START = 4
#: Members that do not belong are dropped from a start only down to this size, because a pair cannot stand out.
_SMALLEST_KEPT = 3
#: The fewest members that a set has while it is searched, and the fewest on each side of a two-sided group.
_PAIR = 2
#: After one scan, a set may move one vertex for every so many of its members.
_MEMBERS_PER_MOVE = 12
#: Such a further move must gain over this share of what the best one does.
_NEARLY_AS_GOOD = 0.5
#: A set that has grown to this size, mostly over one known group, is on its way to that group.
_FAMILIAR = 20
#: A smaller gain in surprise may be a rounding error, and following it could go round in circles.
LEAST_GAIN = 1e-6
#: The work of a scan, of each record in it, and of visiting a neighbour, in nanoseconds.
_SCAN_WORK = 1000
_RECORD_WORK = 5
_VISIT_WORK = 8
#: A neighbour's record is fetched this many neighbours ahead.
_AHEAD = 8
#: The room for the sets that one call hands back, in vertices. With less, it would return too often.
_FOUND_ROOM = 65_536
#: An `arrangement` is never positive, so this stands for one that has not been computed.
_UNKNOWN = 1.0
#: What a search is doing.
_LOADING = 0
_GROWING = 1
_SHRINKING = 2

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


class RefinerTask(NamedTuple):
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


class RefinerState(NamedTuple):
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
    #: During a scan: the `arrangement` after a move, by the links of the vertex, or `_UNKNOWN`.
    arrangements: Array
    #: The best sets of the searches that this call has finished, one after another, and then that of the present one.
    found: Array


def new_state(n: int, most: int) -> RefinerState:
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
    # A set grows past the largest size by the slack, and the links of a vertex run from 0 to the set's size.
    room = most + _SLACK + 2
    return RefinerState(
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
        found=np.zeros(most + _FOUND_ROOM, np.int32),
    )


@inline
def _place(graph: Network, state: RefinerState, v: int) -> int:
    """The place of v's record, which is made if it has none."""
    if not state.places[v]:
        state.status[0].near += 1
        state.places[v] = state.status[0].near
        facts = graph.vertices[v]
        record = state.near[state.places[v]]
        record.vertex = v
        record.log = facts.log
        record.mass = facts.mass
        record.side = facts.side
        record.suspect = facts.suspect
        record.evidence = 0.0
        record.score = 0.0
        record.links = 0
        record.member = False
        record.listed = False
    return int(state.places[v])


@inline
def _member(state: RefinerState, j: int) -> int:
    """The vertex that is the set's j-th member."""
    return int(state.near[state.members[j]].vertex)


@inline
def _facing(graph: Network, side: int) -> int:
    """The side that a vertex on this one can be linked to."""
    return 1 - side if graph.null.second else 0


@inline
def _expected(graph: Network, state: RefinerState, record: Any) -> float:
    """A lower bound on the links that the null model expects of a vertex."""
    facing = _facing(graph, record.side)
    others = state.masses[facing]
    if record.member and facing == record.side:
        others -= record.mass
    return float(record.mass * others)


@inline
def _is_hub(graph: Network, record: Any) -> bool:
    """Whether a vertex has too many neighbours to be tried in a set unless it gains at once."""
    degree = graph.offsets[record.vertex + 1] - graph.offsets[record.vertex]
    return bool(degree > _HUB and degree * len(graph.vertices) > _HUB_TIMES_THE_MEAN * len(graph.neighbours))


@inline
def _belongs(null: NullConstants, record: Any, expected: float) -> bool:
    """Whether a vertex has more links than expected, or weights that are a standard deviation above the usual.

    A busy vertex that the members avoid is unlikely too, and would raise the surprise, but it is no member.
    """
    return bool(null.cohesive or record.links > expected or (record.score > 0 and record.score**2 > record.links))


@inline
def _update_neighbours(graph: Network, state: RefinerState, moved: Any, sign: int) -> None:
    """Bring the records of a vertex's neighbours up to date, after it has joined (sign 1) or left (sign -1)."""
    status = state.status[0]
    start, stop = graph.offsets[moved.vertex], graph.offsets[moved.vertex + 1]
    status.work += _VISIT_WORK * (stop - start)
    for i in range(start, stop):
        coming = graph.neighbours[min(i + _AHEAD, stop - 1)]
        prefetch(state.places, coming)
        prefetch(graph.vertices, coming)
        place = _place(graph, state, graph.neighbours[i])
        other = state.near[place]
        other.links += sign
        other.evidence += sign * edge_evidence(graph.null, float(moved.log) + other.log, float(moved.mass) * other.mass)
        if len(graph.scores):
            other.score += sign * graph.scores[i]
        if other.links > 1 and not other.listed:
            other.listed = True
            state.linked[status.linked] = place
            status.linked += 1


@routine
def _move(graph: Network, state: RefinerState, place: int) -> None:
    """Add the vertex at a place, or drop it if it is a member."""
    status = state.status[0]
    record = state.near[place]
    if record.member:
        sign = -1
        for j in range(status.size):
            if state.members[j] == place:
                state.members[j] = state.members[status.size - 1]
    else:
        sign = 1
        state.members[status.size] = place
    status.mass += sign * _expected(graph, state, record)
    state.masses[record.side] += sign * record.mass
    record.member = not record.member
    state.counts[record.side] += sign
    state.suspects[record.side] += sign * record.suspect
    status.size += sign
    status.edges += sign * record.links
    status.evidence += sign * record.evidence
    status.score += sign * record.score
    _update_neighbours(graph, state, record, sign)


@inline
def _changed(counts: Array, side: int, change: int) -> tuple[int, int]:
    """The counts of the two sides, with so many more on one of them."""
    if side:
        return counts[0], counts[1] + change
    return counts[0] + change, counts[1]


@inline
def _pairs(graph: Network, state: RefinerState, side: int, change: int) -> float:
    """The set's pairs that could be edges, with so many more members on one side."""
    first, second = _changed(state.counts, side, change)
    return float(first * second) if graph.null.second else first * (first - 1) / 2


@routine
def _price(graph: Network, state: RefinerState, side: int, change: int, suspects: int) -> float:
    """The price of the set, with so many more members on one side, and so many more suspects."""
    if graph.null.cohesive:
        return 0.0
    first, second = _changed(state.counts, side, change)
    first_suspects, second_suspects = _changed(state.suspects, side, suspects)
    return price(graph.null, first, second, first_suspects, second_suspects)


@inline
def _present_price(graph: Network, state: RefinerState) -> float:
    return _price(graph, state, 0, 0, 0)


@routine
def _surprise(graph: Network, state: RefinerState) -> float:
    """The surprise of the set as it is."""
    status = state.status[0]
    if graph.null.cohesive:
        return cohesion(status.score, state.masses[0] + state.masses[1])
    pairs = _pairs(graph, state, 0, 0)
    value = linking(graph.null, pairs, status.edges, status.evidence, status.mass, arrangement(pairs, status.edges))
    if len(graph.scores):
        value += with_weights(weighing(status.edges, status.score), math.log(status.edges + 1) / 2)
    return value - _present_price(graph, state)


@inline
def _sign(state: RefinerState) -> int:
    """What a move of the present phase adds to the set's size."""
    return 1 if state.status[0].phase == _GROWING else -1


@routine
def _scan(graph: Network, state: RefinerState, places: Array, side: int, forced: bool) -> int:
    """Set the `gain` of moving each vertex of one side at these places. Returns the place of the best, or 0."""
    status = state.status[0]
    null = graph.null
    sign = _sign(state)
    weighted = len(graph.scores) > 0
    # The totals are copied, because the compiler cannot tell that writing a gain leaves them unchanged.
    edges = status.edges
    evidence = status.evidence
    mass = status.mass
    score = status.score
    surprise = status.surprise
    facing_mass = state.masses[_facing(graph, side)]
    whole_mass = state.masses[0] + state.masses[1]
    faces_itself = sign < 0 and not null.second

    pairs = _pairs(graph, state, side, sign)
    ordinary_price = _price(graph, state, side, sign, 0)
    suspect_price = _price(graph, state, side, sign, sign) if null.suspects else ordinary_price
    # The logarithm in `with_weights` changes little with one move, so it is taken as it is now.
    unknown_rise = math.log(edges + 1) / 2 if weighted else 0.0
    arrangements = state.arrangements
    for links in range(status.size + 1):
        arrangements[links] = _UNKNOWN

    best = 0
    best_gain = -math.inf
    for place in places:
        record = state.near[place]
        if record.side != side:
            continue
        record.gain = -math.inf
        links = record.links
        others = facing_mass - record.mass if faces_itself else facing_mass
        expected = record.mass * others
        if sign > 0:
            if record.member or not links:
                continue
            if not forced and not _belongs(null, record, expected):
                continue
        if null.cohesive:
            value = cohesion(score + sign * record.score, whole_mass + sign * record.mass)
        else:
            new_edges = edges + sign * links
            new_evidence = evidence + sign * record.evidence
            new_mass = mass + sign * expected
            if arrangements[links] == _UNKNOWN:
                arrangements[links] = arrangement(pairs, new_edges)
            value = linking(null, pairs, new_edges, new_evidence, new_mass, arrangements[links])
            if weighted:
                value += with_weights(weighing(new_edges, score + sign * record.score), unknown_rise)
            value -= suspect_price if record.suspect else ordinary_price
        record.gain = value - surprise
        if record.gain > best_gain and (sign < 0 or record.gain > 0 or not _is_hub(graph, record)):
            best = place
            best_gain = record.gain
    return best


@inline
def _best_move(graph: Network, state: RefinerState, places: Array, forced: bool) -> int:
    """Scan these places on each side. Returns the place of the best move, or 0 if there is none."""
    state.status[0].work += _SCAN_WORK + _RECORD_WORK * len(places)
    best = 0
    for side in range(2 if graph.null.second else 1):
        place = _scan(graph, state, places, side, forced)
        if place and (not best or state.near[place].gain > state.near[best].gain):
            best = place
    return best


@inline
def _tolerated_loss(graph: Network, state: RefinerState, side: int) -> float:
    """The most surprise that moving a vertex of this side may lose."""
    vertex_price = abs(_price(graph, state, side, _sign(state), 0) - _present_price(graph, state))
    return vertex_price * _TOLERANCE if state.status[0].record > 0 else vertex_price


@inline
def _move_runners_up(graph: Network, state: RefinerState, places: Array, least_gain: float, most: int) -> None:
    """After the best move, make up to `most` others that gained over `least_gain` in the same scan."""
    # Dropping a member puts the last one in its position. So the list is shorter by now, and is gone through backwards.
    length = len(places) - 1 if state.status[0].phase == _SHRINKING else len(places)
    moves = 0
    for i in range(length - 1, -1, -1):
        if moves >= most:
            break
        if state.near[places[i]].gain > least_gain:
            _move(graph, state, places[i])
            moves += 1


@routine
def _step(graph: Network, state: RefinerState, room: int, forced: bool) -> bool:
    """Make the best move of the present phase, and up to `room` in all if others are nearly as good.

    Unless it is `forced`, a move that loses too much is not made. Returns whether any was.
    """
    status = state.status[0]
    if status.phase == _SHRINKING:
        places = state.members[: status.size]
    elif status.near < _MANY_NEIGHBOURS or status.linked <= status.size:
        places = state.everywhere[: status.near]
    else:
        places = state.linked[: status.linked]
    best = _best_move(graph, state, places, forced)
    if not best:
        return False
    record = state.near[best]
    gain = record.gain
    # This keeps it from being moved a second time, as a runner-up.
    record.gain = -math.inf
    if gain < 0 and not forced and -gain > _tolerated_loss(graph, state, record.side):
        return False
    _move(graph, state, best)
    if gain > 0:
        moves = min(room, status.size // _MEMBERS_PER_MOVE)
        _move_runners_up(graph, state, places, _NEARLY_AS_GOOD * gain, moves - 1)
    return True


@routine
def _is_familiar(state: RefinerState, home: Array) -> bool:
    """Whether over half of the members are in one known group, by Boyer and Moore's majority vote."""
    size = state.status[0].size
    favourite = -1
    lead = 0
    for j in range(size):
        group = home[_member(state, j)]
        if lead == 0:
            favourite = group
        lead += 1 if group == favourite else -1
    votes = 0
    for j in range(size):
        if home[_member(state, j)] == favourite:
            votes += 1
    return favourite >= 0 and 2 * votes > size


@inline
def _has_allowed_shape(graph: Network, state: RefinerState, task: RefinerTask) -> bool:
    """Whether the set's size is allowed, and in a two-sided graph that of each side."""
    if not task.least <= state.status[0].size <= task.most:
        return False
    smaller_side = min(state.counts[0], state.counts[1])
    return bool(not graph.null.second or smaller_side >= min(_PAIR, task.most // 2))


@routine
def _note(graph: Network, state: RefinerState, task: RefinerTask) -> None:
    """Score the set, and keep it if it is the best so far. A search that is heading for a known group is given up."""
    status = state.status[0]
    status.surprise = _surprise(graph, state)
    if _has_allowed_shape(graph, state, task) and status.surprise > status.record + LEAST_GAIN:
        status.best_size = status.size
        status.record = status.surprise
        status.idle_turns = 0
        for j in range(status.size):
            state.found[status.found + j] = _member(state, j)
        if task.turns and status.size >= _FAMILIAR and _is_familiar(state, task.home):
            status.best_size = 0
            status.idle_turns = task.turns


@inline
def _add_common_neighbours(graph: Network, state: RefinerState, task: RefinerTask) -> None:
    """Complete a start of two vertices. So far, the vertices with two links are just their common neighbours."""
    status = state.status[0]
    for i in range(min(status.linked, _MOST_COMMON, task.most - _PAIR)):
        record = state.near[state.linked[i]]
        if _is_hub(graph, record):
            continue
        if record.links > _expected(graph, state, record) * _BUSY or status.size < _SMALLEST_START:
            _move(graph, state, state.linked[i])


@inline
def _drop_misfits(graph: Network, state: RefinerState, task: RefinerTask) -> None:
    """Drop the members of a start that do not belong in it."""
    status = state.status[0]
    for j in range(status.size - 1, -1, -1):
        if status.size <= max(_SMALLEST_KEPT, task.least):
            break
        record = state.near[state.members[j]]
        if not _belongs(graph.null, record, _expected(graph, state, record)):
            _move(graph, state, state.members[j])


@routine
def _load(graph: Network, state: RefinerState, task: RefinerTask) -> None:
    """Add the next vertex of the start, or once they are all in, begin to grow."""
    status = state.status[0]
    first = task.ends[status.start]
    length = task.ends[status.start + 1] - first
    if status.size < length:
        _move(graph, state, _place(graph, state, task.starts[first + status.size]))
        return
    if length == _PAIR:
        _add_common_neighbours(graph, state, task)
    if task.turns:
        _drop_misfits(graph, state, task)
    status.phase = _GROWING
    status.idle_turns = 0
    status.record = -math.inf
    _note(graph, state, task)


@routine
def _step_or_turn(graph: Network, state: RefinerState, task: RefinerTask) -> None:
    """Step on, or else turn round."""
    status = state.status[0]
    size = status.size
    aim = max(status.best_size, task.least)
    # With one size allowed, the only way to a better set leads through worse ones.
    forced = task.least == task.most or not status.best_size
    moved = False
    if status.phase == _GROWING:
        if size < aim + _SLACK:
            moved = _step(graph, state, task.most - size, forced)
    else:
        # A set that is no surprise yet may have a small core that is one.
        lowest = _PAIR if status.record < 0 and not forced else max(_PAIR, aim - _SLACK)
        if size > lowest:
            moved = _step(graph, state, size - task.least, forced or size > aim)
    if moved:
        _note(graph, state, task)
    else:
        status.phase = _SHRINKING if status.phase == _GROWING else _GROWING
        status.idle_turns += 1


@routine
def _finish(state: RefinerState, task: RefinerTask) -> None:
    """Hand in the result, and make the state ready for the next search."""
    status = state.status[0]
    task.sizes[status.start] = status.best_size
    task.surprises[status.start] = status.record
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
def climb(graph: Network, state: RefinerState, task: RefinerTask, stride: int, work: int) -> None:
    """Search from every `stride`-th start, beginning with `status.start`, for about `work` nanoseconds.

    It also returns when `state.found` is full. Calling it again resumes it.
    """
    status = state.status[0]
    status.work = 0
    while status.start < len(task.sizes) and status.work <= work and status.found + task.most <= len(state.found):
        if status.phase == _LOADING:
            _load(graph, state, task)
        elif status.idle_turns < task.turns:
            _step_or_turn(graph, state, task)
        else:
            _finish(state, task)
            status.start += stride
