"""Branch and bound for the largest or the heaviest clique, in lanes that can pause, resume and hand work over.

Computes: a clique whose value is above a given one, or the proof that there is none. A clique's value is its size, or
with weights their sum. A lane is one depth-first search. It works down through its share of the tasks of
`tasks_kernel.py`, and can be given a part: some places that are fixed as a clique, and the candidates for extending it.

Needs: each task's bound from `bound_tasks`, and a lane that was made for as many members and as large a clique as any
task has. Weights are not negative, and those of any clique add up to less than 2⁶³.

Why fast: the members of a task are ordered afresh, and those of too low a core number are dropped.
`colouring_kernel.py` or `weighted_colouring_kernel.py` then spares most of the branches.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.peeling_kernel import peel_all
from hiddenclique.native.bits import aligned_zeros, fill_row, induce, row_words, stride_for, unpack
from hiddenclique.native.jit import inline, kernel, routine
from hiddenclique.native.scalars import Status, at, bit, new_status, pointers
from hiddenclique.native.vectors import lane_numbers, lane_sum, load, popcounts, select, splat, store
from hiddenclique.solver.exact.colouring_kernel import Palette, TaskMatrix, absorb, colour_greedily, new_palette
from hiddenclique.solver.exact.recolouring_kernel import Homes, colour_by_homes, find_homes
from hiddenclique.solver.exact.tasks_kernel import (
    Loader,
    OrderedGraph,
    close_rows,
    later_places,
    load_members,
    new_loader,
    take_last,
)
from hiddenclique.solver.exact.transcript_kernel import Transcript, is_full, write, write_ranks
from hiddenclique.solver.exact.weighted_colouring_kernel import WeightSplit, colour_by_weight, new_weight_split

#: The depth of a lane that has nothing loaded, and the candidates of one that has not been given a part.
_NONE = -1
#: The work of looking at a task's bound, in nanoseconds.
_SKIP_WORK = 2
#: Peeling a task's members takes a nanosecond for this many pairs of them.
_PAIRS_PEELED = 8
#: The fixed work of a node of the search.
_NODE_WORK = 30
#: The fixed work of colouring a candidate.
_COLOUR_WORK = 8
#: Ruling its neighbours out of the class takes a nanosecond for this many words of its row.
_WORDS_CLEARED = 4
#: The fixed work of trying a candidate as a further class.
_TRIAL_WORK = 100
#: The work of that trial for each word of each class.
_CLASS_WORD_WORK = 2


class Turn(NamedTuple):
    """What one call of `search` is to do."""

    #: Only cliques of a value above `best` are of interest, and one of the value `goal` ends the turn.
    best: int
    goal: int
    #: The turn also ends after about this much work, in nanoseconds.
    budget: int


class Lane(NamedTuple):
    """One depth-first search, with all that it needs to resume."""

    #: `new_lane` describes the fields.
    status: Status
    #: The places that are fixed. The first is that of the task to which they belong.
    fixed: Array
    #: The bit matrix of the candidates, and the place that each of its rows stands for.
    matrix: Array
    places: Array
    #: For each depth: the row of candidates, the row of those still to be branched on, the one being tried, and the
    #: value of the clique before it.
    candidates: Array
    branches: Array
    path: Array
    values: Array
    #: The places of the best clique.
    best: Array
    #: The scratch of `peel_all`, and its results: the members' own smallest-last order, and their degrees in it.
    degrees: Array
    order: Array
    left: Array
    #: The members that are searched, in the order of their rows in the matrix.
    kept: Array
    loader: Loader
    palette: Palette
    split: WeightSplit

    def _get(self, field: str) -> int:
        return int(self.status[field][0])

    @property
    def in_part(self) -> bool:
        """Whether it has a task or a part that it has not finished."""
        return self._get("depth") != _NONE or self._get("given") != _NONE

    def fixed_places(self) -> Array:
        """A view of the places that are fixed in the current task or part."""
        return self.fixed[: self._get("fixed")]

    def clique(self) -> Array:
        """The places of the best clique that the lane has found."""
        return self.best[: self._get("found")].copy()

    def take_nodes(self) -> int:
        """The number of nodes searched since the last call."""
        nodes = self._get("nodes")
        self.status["nodes"] = 0
        return nodes

    def give(self, fixed: Array, candidates: Array) -> None:
        """Give a part to a lane that has none. Until the last line has run, the lane is as it was."""
        self.fixed[: len(fixed)] = fixed
        self.loader.places[: len(candidates)] = candidates
        self.status["fixed"] = len(fixed)
        self.status["given"] = len(candidates)

    def _by_depth(self, rows: Array) -> Array:
        """A view of `candidates` or `branches`, with a row for each depth that is in use."""
        depths = self._get("depth") + 1
        stride = row_words(self._get("rows"))
        return rows[: depths * stride].reshape(depths, stride)

    def _open_depths(self) -> list[int]:
        """The depths that have a branch left, from the root down."""
        return np.flatnonzero(self._by_depth(self.branches).any(axis=1)).tolist()

    def _members_in(self, row: Array) -> Array:
        return np.flatnonzero(unpack(row, self._get("rows")))

    def _part(self, depth: int, candidates: Array) -> tuple[Array, Array]:
        """The part that fixes the path above `depth`, and has this row of candidates."""
        fixed = np.concatenate([self.fixed_places(), self.places[self.path[:depth]]])
        return fixed, self.places[self._members_in(candidates)]

    def parts(self) -> list[tuple[Array, Array]]:
        """The parts that hold all that is left of the current task or part."""
        given = self._get("given")
        if given != _NONE:
            return [(self.fixed_places().copy(), self.loader.places[:given].copy())]
        candidates = self._by_depth(self.candidates)
        return [self._part(depth, candidates[depth]) for depth in self._open_depths()]

    def hand_over(self, other: "Lane") -> bool:
        """Move the open branch that is nearest to the root to an idle lane. Returns whether there was one."""
        open_depths = self._open_depths()
        if not open_depths:
            return False
        depth = open_depths[0]
        candidates = self._by_depth(self.candidates)[depth]
        branches = self._by_depth(self.branches)[depth]
        stride = len(branches)
        v = int(self._members_in(branches)[-1])
        fixed, common = self._part(depth, candidates & self.matrix[v * stride : (v + 1) * stride])
        other.give(np.append(fixed, self.places[v]), common[common != self.places[v]])
        # It is given before it is removed, so that Ctrl-C in between can only make it be searched twice.
        for row in branches, candidates:
            row[v >> 6] &= ~(np.int64(1) << (v & 63))
        return True


def new_lane(graph: OrderedGraph, capacity: int, deepest: int, weighted: bool) -> Lane:
    """An idle lane for up to `capacity` members, and cliques of up to `deepest` vertices."""
    stride = row_words(capacity)
    status = new_status(
        task=-1,  # the next task, if it is not negative
        step=1,  # the distance down to the task after that
        fixed=0,  # the number of fixed places
        given=_NONE,  # the candidates of a part that waits in the loader
        rows=0,  # of the matrix
        depth=_NONE,
        found=0,  # the size of the best clique
        nodes=0,
    )
    fixed, places, path, values, best, order, left, kept = np.zeros((8, capacity + 2), np.int64)
    candidates, branches = aligned_zeros(2, (deepest + 2) * stride)
    return Lane(
        status=status,
        fixed=fixed,
        matrix=aligned_zeros(capacity * stride),
        places=places,
        candidates=candidates,
        branches=branches,
        path=path,
        values=values,
        best=best,
        degrees=np.zeros(capacity + 32, np.int32),
        order=order,
        left=left,
        kept=kept,
        loader=new_loader(graph, capacity),
        palette=new_palette(stride, capacity if weighted else deepest),
        split=new_weight_split(capacity if weighted else 0),
    )


@inline
def _matrix_of(lane: Lane, n: int) -> TaskMatrix:
    return TaskMatrix(lane.matrix, stride_for(n), (n + 63) >> 6)


@routine
def _load(graph: OrderedGraph, lane: Lane, n: int, needed: int, keeps_order: bool) -> tuple[int, int]:
    """Make the lane's matrix that of the loader's `n` places. Returns its number of rows, and the work done.

    Only cliques of `needed` of them matter, and in those each vertex has `needed` - 1 neighbours. The rows come in
    the reverse of the members' own smallest-last order or, with `keeps_order`, in that of their places.
    """
    loader = lane.loader
    work = load_members(graph, loader, n) + n * n // _PAIRS_PEELED
    peel_all(loader.matrix, stride_for(n), n, lane.degrees, lane.order, lane.left)
    size = n
    while size and lane.left[n - size] < needed - 1:
        size -= 1
    for j in range(size):
        member = lane.order[n - 1 - j]
        row = j
        while keeps_order and row and loader.places[lane.kept[row - 1]] < loader.places[member]:
            lane.kept[row] = lane.kept[row - 1]
            row -= 1
        lane.kept[row] = member
    for j in range(size):
        lane.places[j] = loader.places[lane.kept[j]]
    induce(loader.matrix, stride_for(n), lane.kept, size, lane.matrix, loader.strip)
    close_rows(lane.matrix, size)
    return size, work


@inline
def _make_root(
    graph: OrderedGraph, weights: Array | None, homes: Homes | None, lane: Lane, best: int
) -> tuple[int, int, int]:
    """Load the part that the lane was given. Returns its candidates, the value of its fixed places, and the work."""
    status = lane.status
    if weights is None:
        value = status.fixed
        needed = best + 1 - value
    else:
        value = 0
        for j in range(status.fixed):
            value += weights[lane.fixed[j]]
        needed = 0
    n, work = _load(graph, lane, status.given, needed, homes is not None)
    status.given = _NONE
    if weights is not None:
        for j in range(n):
            lane.split.weights[j] = weights[lane.places[j]]
    fill_row(lane.candidates, stride_for(n), n)
    fill_row(lane.branches, stride_for(n), n)
    if homes is not None:
        find_homes(_matrix_of(lane, n), n, pointers(homes), lane.palette.free)
    return n, value, work


@inline
def _make_child(matrix: TaskMatrix, lane: Lane, depth: int, v: int) -> int:
    """Remove v from the candidates at `depth`, and make its neighbours among them those below. Returns how many."""
    stride = matrix.stride
    candidates = at(lane.candidates, depth * stride)
    branches = at(lane.branches, depth * stride)
    bit_of_v = splat(bit(v))
    counts = splat(0)
    for w in range(0, stride, 8):
        # v is cleared inside the vector, because loading one just after a store to one of its words is slow.
        others = load(candidates, w) ^ select(lane_numbers(np.int64) == (v >> 6) - w, bit_of_v, 0)
        common = others & load(matrix.rows, v * stride + w)
        counts += popcounts(common)
        store(candidates, w, others)
        store(candidates, stride + w, common)
        store(branches, stride + w, common)
    return int(lane_sum(counts))


@inline
def _prune_by_size(matrix: TaskMatrix, homes: Homes | None, lane: Lane, depth: int, count: int, limit: int) -> int:
    """Drop from the `count` branches at `depth` some that hold no clique larger than `limit`. Returns the work done."""
    branches = at(lane.branches, depth * matrix.stride)
    if homes is None:
        any_left = colour_greedily(matrix, lane.palette, branches, limit)
    else:
        any_left = limit > 0 and colour_by_homes(matrix, lane.palette, pointers(homes), branches, limit)
    work = count * (_COLOUR_WORK + matrix.stride // _WORDS_CLEARED)
    if any_left and limit > 1:
        tried = absorb(matrix, lane.palette, branches, limit)
        work += tried * (_TRIAL_WORK + limit * matrix.words * _CLASS_WORD_WORK)
    return work


@inline
def _keep_clique(lane: Lane, depth: int) -> None:
    """Make the fixed places and the path down to `depth` the lane's best clique."""
    fixed = lane.status.fixed
    for j in range(fixed):
        lane.best[j] = lane.fixed[j]
    for j in range(depth + 1):
        lane.best[fixed + j] = lane.places[lane.path[j]]
    lane.status.found = fixed + depth + 1


@kernel
def search(
    graph: OrderedGraph,
    bounds: Array,
    weights: Array | None,
    homes: Homes | None,
    transcript: Transcript | None,
    lane: Lane,
    turn: Turn,
) -> int:
    """Go on with a lane's search for one turn, and return the work done. `weights` has one for each place.

    With `homes`, which belong to the lane, the order is that of a good colouring, and the members of a task keep it.
    A `transcript`, which needs weights, records the search, and ends the turn when it is full.

    Each pass of the loop makes one node of the search tree, one level below `depth`: either the root of a new task or
    part, or the next branch of the node at `depth`. The node is then pruned, or entered, or is a new best clique.
    """
    lane = pointers(lane)
    status = lane.status
    best = turn.best
    depth = status.depth
    n = status.rows
    work = 0
    nodes = 0
    while work < turn.budget and best < turn.goal:
        if transcript is not None and is_full(transcript):
            break
        if depth == _NONE and status.given == _NONE:
            task = status.task
            if task < 0:
                break
            status.task -= status.step
            work += _SKIP_WORK
            if bounds[task] <= best:
                continue
            # A whole task is the part that fixes only its first place.
            lane.fixed[0] = task
            status.fixed = 1
            status.given = later_places(graph, task, lane.loader.places)

        if depth == _NONE:
            n, value, cost = _make_root(graph, weights, homes, lane, best)
            work += cost
            matrix = _matrix_of(lane, n)
            count = n
            if transcript is not None:
                write_ranks(transcript, lane.places, n)
        else:
            matrix = _matrix_of(lane, n)
            v = take_last(at(lane.branches, depth * matrix.stride), matrix.words)
            if v < 0:
                depth -= 1
                continue
            lane.path[depth] = v
            if transcript is not None:
                write(transcript, v)
            value = lane.values[depth] + (1 if weights is None else lane.split.weights[v])
            count = _make_child(matrix, lane, depth, v)

        # The node's clique is the fixed places and the path down to `depth`. It has `count` candidates.
        nodes += 1
        work += _NODE_WORK
        if count and (weights is not None or value + count > best):
            depth += 1
            lane.values[depth] = value
            if weights is None:
                work += _prune_by_size(matrix, homes, lane, depth, count, best - value)
            else:
                branches = at(lane.branches, depth * matrix.stride)
                work += colour_by_weight(matrix, lane.palette, lane.split, transcript, branches, count, best - value)
        elif value > best:
            best = value
            _keep_clique(lane, depth)
    status.depth = depth
    status.rows = n
    status.nodes += nodes
    return work
