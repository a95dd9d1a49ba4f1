"""The surprise of a set, and a local search for the sets with most of it.

Computes: from a starting set, the most surprising set that adding and dropping single vertices leads to. A set is
surprising if it has more edges than the null model expects. That model gives each vertex a weight x, and links u
and v with probability min(1, x_u x_v). A vertex's links are its edges into the set.

Needs: sparse rows without loops, a start of distinct vertices that is no larger than the largest size allowed, and
a `State` made for that size, which no other search is using.

Why fast: the links of every vertex near the set are kept up to date, so a step costs one row and not the whole
set. Among vertices with equally many links only the lightest can be the best to add, so few are ever scored. The
scratch is cleaned by a list of what was touched, so no search costs time in the size of the graph.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.kernels.jit import kernel, routine
from hiddenclique.kernels.scalars import Status, new_status

#: The vertices that the search adds or drops beyond its best set, before it turns round.
_SLACK = 7
#: Once the set has this many neighbours, only those with two links into it are considered.
_MANY = 1500
#: A set that grows to a multiple of this size, mostly over covered vertices, is on its way to a known group.
_FAMILIAR = 64
#: The search ends after turning round this often without gain. A set with some surprise is worth one turn more.
_IDLE_TURNS = 2
#: A smaller gain in surprise may be a rounding error, and following it could go round in circles.
LEAST_GAIN = 1e-6
#: The work of computing one surprise, in nanoseconds.
_SCORE_WORK = 100
#: What `improve` returns as the size when it has paused.
PAUSED = -1
#: The bits of a vertex's flags: it is in the set, in the list `touched`, or in the list `linked`.
_IS_MEMBER, _IS_TOUCHED, _IS_LINKED = 1, 2, 4


class Network(NamedTuple):
    """Sparse rows with the null model's weights. `n` counts the whole graph, of which this may be a part."""

    offsets: Array
    neighbours: Array
    x: Array
    n: int
    #: The vertices of the groups found so far.
    covered: Array


class Limits(NamedTuple):
    """The sizes that a set may have, and the work in nanoseconds after which `improve` returns."""

    least: int
    most: int
    budget: int


class State(NamedTuple):
    """One search, with all that it needs to resume. Once that has ended, the state is ready for another."""

    #: `new_state` describes the fields.
    status: Status
    #: For each vertex: its links into the set, and its flags.
    links: Array
    flags: Array
    #: The vertices that have had one link, and those that have had two.
    touched: Array
    linked: Array
    #: For each member: its vertex, and its expected links.
    members: Vertices
    expected: Array
    #: For each number of links, the lightest vertex outside that has so many.
    lightest: Vertices
    #: The most surprising set so far.
    best: Vertices


def new_state(n: int, most: int) -> State:
    """A state for sets of up to `most` among `n` vertices."""
    status = new_status(
        size=0,  # of the set
        edges=0.0,  # inside the set
        expected=0.0,  # the edges that the null model expects there
        touched=0,  # the length of that list
        linked=0,  # the length of that list
        started=False,  # whether the whole start has been added
        growing=False,  # whether the search is adding vertices, or dropping them
        idle_turns=0,  # the times that it has turned round since the last gain
        best_size=0,
        record=0.0,  # the surprise of the best set
        work=0,  # in nanoseconds
    )
    room = most + _SLACK + 2
    return State(
        status,
        links=np.zeros(n, np.int32),
        flags=np.zeros(n, np.uint8),
        touched=np.zeros(n, np.int32),
        linked=np.zeros(n, np.int32),
        members=np.zeros(room, np.int64),
        expected=np.zeros(room),
        lightest=np.zeros(room, np.int64),
        best=np.zeros(most, np.int64),
    )


def surprise(n: int, size: int, edges: float, expected: float) -> float:
    """N · KL(e/N ‖ E/N) - ln C(n, k) - ln k(k+1), for k vertices with N pairs, e edges and E expected ones.

    This is minus the logarithm of the bound on the p-value. Python and the kernels both call it.
    """
    pairs, evidence = size * (size - 1) / 2, 0.0
    if edges > expected > 0:
        evidence = edges * math.log(edges / expected)
        if edges < pairs:
            evidence += (pairs - edges) * math.log((pairs - edges) / (pairs - expected))
    choices = math.lgamma(n + 1.0) - math.lgamma(size + 1.0) - math.lgamma(n - size + 1.0)
    return evidence - choices - math.log(max(1, size * (size + 1)))


_surprise = routine(surprise)


@routine
def _add(graph: Network, state: State, v: int) -> None:
    """Make v a member."""
    status = state.status[0]
    size, total = status.size, 0.0
    for j in range(size):
        chance = min(1.0, graph.x[v] * graph.x[state.members[j]])
        state.expected[j] += chance
        total += chance
    state.members[size], state.expected[size] = v, total
    state.flags[v] |= _IS_MEMBER
    status.edges += state.links[v]
    status.expected += total
    status.size += 1
    status.work += size + 4 * (graph.offsets[v + 1] - graph.offsets[v])
    for i in range(graph.offsets[v], graph.offsets[v + 1]):
        u = graph.neighbours[i]
        state.links[u] += 1
        if not state.flags[u] & _IS_TOUCHED:
            state.flags[u] |= _IS_TOUCHED
            state.touched[status.touched] = u
            status.touched += 1
        elif state.links[u] > 1 and not state.flags[u] & _IS_LINKED:
            state.flags[u] |= _IS_LINKED
            state.linked[status.linked] = u
            status.linked += 1


@routine
def _add_best(graph: Network, state: State) -> bool:
    """Add the vertex that leaves the set most surprising. Returns whether any vertex was linked to the set."""
    status = state.status[0]
    size, x, lightest = status.size, graph.x, state.lightest
    for links in range(size + 1):
        lightest[links] = -1
    few = status.touched < _MANY or status.linked <= size
    candidates, count = (state.touched, status.touched) if few else (state.linked, status.linked)
    for i in range(count):
        u = candidates[i]
        rival = lightest[state.links[u]]
        if not state.flags[u] & _IS_MEMBER and (rival < 0 or x[u] < x[rival]):
            lightest[state.links[u]] = u
    # A vertex with fewer links can only be better if it is also lighter.
    best, most, weight = -1, -math.inf, math.inf
    for links in range(size, 0, -1):
        u = lightest[links]
        if u >= 0 and x[u] < weight:
            weight, expected = x[u], status.expected
            for j in range(size):
                expected += min(1.0, weight * x[state.members[j]])
            value = _surprise(graph.n, size + 1, status.edges + links, expected)
            status.work += _SCORE_WORK + size
            if value > most:
                best, most = u, value
    status.work += 3 * count
    if best >= 0:
        _add(graph, state, best)
    return best >= 0


@routine
def _drop_worst(graph: Network, state: State) -> None:
    """Drop the member without which the set is most surprising."""
    status = state.status[0]
    size, worst, most = status.size - 1, 0, -math.inf
    for j in range(size + 1):
        edges = status.edges - state.links[state.members[j]]
        value = _surprise(graph.n, size, edges, status.expected - state.expected[j])
        if value > most:
            worst, most = j, value
    v = state.members[worst]
    state.flags[v] ^= _IS_MEMBER
    status.edges -= state.links[v]
    status.expected -= state.expected[worst]
    state.members[worst], state.expected[worst] = state.members[size], state.expected[size]
    status.size = size
    status.work += _SCORE_WORK * size + 2 * (graph.offsets[v + 1] - graph.offsets[v])
    for j in range(size):
        state.expected[j] -= min(1.0, graph.x[v] * graph.x[state.members[j]])
    for i in range(graph.offsets[v], graph.offsets[v + 1]):
        state.links[graph.neighbours[i]] -= 1


@routine
def _mostly_covered(graph: Network, state: State) -> bool:
    """Whether over two thirds of the members are in groups that are known already."""
    size, count = state.status[0].size, 0
    for j in range(size):
        count += graph.covered[state.members[j]]
    return bool(3 * count > 2 * size)


@routine
def _clear(state: State) -> None:
    """Make the state ready for another search. The best set stays."""
    status = state.status[0]
    for j in range(status.size):
        state.flags[state.members[j]] = 0
    for i in range(status.touched):
        state.flags[state.touched[i]] = state.links[state.touched[i]] = 0
    status.size = status.touched = status.linked = status.started = 0
    status.edges = status.expected = 0.0


@kernel
def improve(graph: Network, state: State, start: Vertices, limits: Limits) -> tuple[int, float, int]:
    """From `start`, grow and shrink by turns to the most surprising set of an allowed size.

    Going past the best set and back swaps members. Returns the size of the set, which is in `state.best` and is
    empty if none was found; its surprise; and the work done, which exceeds the budget only if the search was cut
    short. If the budget runs out before there is any set of an allowed size, the search pauses instead and the size
    is `PAUSED`. A call with the same arguments then resumes it.
    """
    status, (least, most, budget) = state.status[0], limits
    if not status.started:
        status.work = 0
        while status.size < len(start):
            if status.work > budget:
                return PAUSED, -math.inf, status.work
            _add(graph, state, start[status.size])
        status.started = status.growing = True
        status.work = status.idle_turns = status.best_size = 0
        status.record = -math.inf

    pause_at = status.work + budget
    while status.idle_turns < _IDLE_TURNS + (status.record > 0) and (status.work <= budget or not status.best_size):
        if status.work > pause_at:
            return PAUSED, -math.inf, status.work
        size = status.size
        value = _surprise(graph.n, size, status.edges, status.expected)
        if least <= size <= most and value > status.record + LEAST_GAIN:
            status.best_size, status.record, status.idle_turns = size, value, 0
            for j in range(size):
                state.best[j] = state.members[j]
            if size % _FAMILIAR == 0 and len(start) < _FAMILIAR and _mostly_covered(graph, state):
                status.best_size, status.record = 0, -math.inf
                break
        if status.growing and size < max(status.best_size, least) + _SLACK and _add_best(graph, state):
            continue
        if not status.growing and size > max(2, status.best_size - _SLACK):
            _drop_worst(graph, state)
            continue
        status.growing, status.idle_turns = not status.growing, status.idle_turns + 1
    _clear(state)
    return status.best_size, status.record, status.work
