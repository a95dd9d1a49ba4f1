"""Branch and bound for the largest or the heaviest clique, in lanes that can pause, resume and hand work over.

Computes: a clique whose value is above a given one, or the proof that there is none. A clique's value is its size, or
with weights their sum. A lane is one depth-first search. It works down through its share of the tasks of `tasks.py`,
and can be given a part: some places that are fixed as a clique, and the candidates for extending it.

Needs: each task's bound from `bound_tasks`, and a lane that was made for as many members and as large a clique as any
task has. Weights are not negative, and those of any clique add up to less than 2⁶³.

Why fast: the members of a task are ordered afresh, and those of too low a core number are dropped. `colouring.py`
or `splitting.py` then spares most of the branches.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.peeling_kernel import peel_all
from hiddenclique.native.bits import aligned_zeros, fill_row, induce, row_words, stride_for, unpack
from hiddenclique.native.jit import kernel, routine
from hiddenclique.native.scalars import Status, at, bit, new_status, pointers
from hiddenclique.native.vectors import lane_numbers, lane_sum, load, popcounts, select, splat, store
from hiddenclique.solver.exact.colouring_kernel import Matrix, Palette, absorb, colour_greedily, new_palette
from hiddenclique.solver.exact.recolouring_kernel import Homes, colour_by_homes, find_homes
from hiddenclique.solver.exact.tasks_kernel import (
    Loader,
    Ordered,
    close_rows,
    later_places,
    load_members,
    new_loader,
    take_last,
)
from hiddenclique.solver.exact.weighted_colouring_kernel import Scales, heavy_branching_set, new_scales

#: The depth of a lane that has nothing loaded, and the candidates of one that has not been given a part.
_NONE = -1
#: Work is estimated in nanoseconds. These are the fixed costs of skipping a task, of a node of the search, and of
#: colouring a candidate and trying one as a further class.
_SKIP_WORK, _NODE_WORK, _COLOUR_WORK, _TRIAL_WORK = 2, 30, 8, 100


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
    scales: Scales

    def _get(self, field: str) -> int:
        return int(self.status[field][0])

    @property
    def in_part(self) -> bool:
        """Whether it has a task or a part that it has not finished."""
        return self._get("depth") != _NONE or self._get("given") != _NONE

    def clique(self) -> Array:
        """The places of the best clique that the lane has found."""
        return self.best[: self._get("found")].copy()

    def take_nodes(self) -> int:
        """The number of nodes searched since the last call."""
        nodes, self.status["nodes"] = self._get("nodes"), 0
        return nodes

    def give(self, fixed: Array, candidates: Array) -> None:
        """Give a part to a lane that has none. Until the last line has run, the lane is as it was."""
        self.fixed[: len(fixed)], self.loader.places[: len(candidates)] = fixed, candidates
        self.status["fixed"] = len(fixed)
        self.status["given"] = len(candidates)

    def _rows(self, rows: Array) -> Array:
        """The rows of the depths that are in use."""
        depths, stride = self._get("depth") + 1, row_words(self._get("rows"))
        return rows[: depths * stride].reshape(depths, stride)

    def _part(self, depth: int, candidates: Array) -> tuple[Array, Array]:
        fixed = np.concatenate([self.fixed[: self._get("fixed")], self.places[self.path[:depth]]])
        return fixed, self.places[np.flatnonzero(unpack(candidates, self._get("rows")))]

    def parts(self) -> list[tuple[Array, Array]]:
        """The parts that hold all that is left of the current task or part."""
        if (given := self._get("given")) != _NONE:
            return [(self.fixed[: self._get("fixed")].copy(), self.loader.places[:given].copy())]
        candidates = self._rows(self.candidates)
        return [self._part(int(d), candidates[d]) for d in np.flatnonzero(self._rows(self.branches).any(axis=1))]

    def hand_over(self, other: "Lane") -> bool:
        """Move the open branch that is nearest to the root to an idle lane, if there is one."""
        candidates, branches = self._rows(self.candidates), self._rows(self.branches)
        for depth in np.flatnonzero(branches.any(axis=1))[:1].tolist():
            v, stride = int(np.flatnonzero(unpack(branches[depth], self._get("rows")))[-1]), branches.shape[1]
            fixed, common = self._part(depth, candidates[depth] & self.matrix[v * stride : (v + 1) * stride])
            other.give(np.append(fixed, self.places[v]), common[common != self.places[v]])
            # It is given before it is removed, so that Ctrl-C in between can only make it be searched twice.
            for rows in branches, candidates:
                rows[depth, v >> 6] &= ~(np.int64(1) << (v & 63))
            return True
        return False


def new_lane(graph: Ordered, capacity: int, deepest: int, weighted: bool) -> Lane:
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
        status,
        fixed,
        aligned_zeros(capacity * stride),
        places,
        candidates,
        branches,
        path,
        values,
        best,
        np.zeros(capacity + 32, np.int32),
        order,
        left,
        kept,
        new_loader(graph, capacity),
        new_palette(stride, capacity if weighted else deepest),
        new_scales(capacity * weighted),
    )


@routine
def _load(graph: Ordered, lane: Lane, n: int, needed: int, keeps_order: bool) -> tuple[int, int]:
    """Make the lane's matrix that of the loader's `n` places. Returns its number of rows, and the work done.

    Only cliques of `needed` of them matter, and in those each vertex has `needed` - 1 neighbours.
    """
    loader = lane.loader
    work = load_members(graph, loader, n) + n * n // 8
    peel_all(loader.matrix, stride_for(n), n, lane.degrees, lane.order, lane.left)
    size = n
    while size and lane.left[n - size] < needed - 1:
        size -= 1
    for j in range(size):
        i, member = j, lane.order[n - 1 - j]
        while keeps_order and i and loader.places[lane.kept[i - 1]] < loader.places[member]:
            lane.kept[i] = lane.kept[i - 1]
            i -= 1
        lane.kept[i] = member
    for j in range(size):
        lane.places[j] = loader.places[lane.kept[j]]
    induce(loader.matrix, stride_for(n), lane.kept, size, lane.matrix, loader.strip)
    close_rows(lane.matrix, size)
    return size, work


@kernel
def search(graph: Ordered, bounds: Array, weights: Array | None, homes: Homes | None, lane: Lane, turn: Turn) -> int:
    """Go on with a lane's search for one turn, and return the work done. `weights` has one for each place.

    With `homes`, which belong to the lane, the order is that of a good colouring, and the members of a task keep it.

    Each pass of the loop makes one node of the search tree, one level below `depth`: either the root of a new task or
    part, or the next branch of the node at `depth`. The node is then pruned, or entered, or is a new best clique.
    """
    lane = pointers(lane)
    status, best = lane.status, turn.best
    depth, n = status.depth, status.rows
    work = nodes = 0
    while work < turn.budget and best < turn.goal:
        stride, words = stride_for(n), (n + 63) >> 6
        if depth == _NONE:
            if status.given == _NONE:
                task = status.task
                if task < 0:
                    break
                status.task -= status.step
                work += _SKIP_WORK
                if bounds[task] <= best:
                    continue
                lane.fixed[0], status.fixed, status.given = task, 1, later_places(graph, task, lane.loader.places)
            value, needed = status.fixed, best + 1 - status.fixed
            if weights is not None:
                value = needed = 0
                for j in range(status.fixed):
                    value += weights[lane.fixed[j]]
            n, cost = _load(graph, lane, status.given, needed, homes is not None)
            if weights is not None:
                for j in range(n):
                    lane.scales.weights[j] = weights[lane.places[j]]
            status.given, work = _NONE, work + cost
            stride, words, count = stride_for(n), (n + 63) >> 6, n
            fill_row(lane.candidates, stride, n)
            fill_row(lane.branches, stride, n)
            if homes is not None:
                find_homes(Matrix(lane.matrix, stride, words), n, pointers(homes), lane.palette.free)
        else:
            candidates, branches = at(lane.candidates, depth * stride), at(lane.branches, depth * stride)
            v = take_last(branches, words)
            if v < 0:
                depth -= 1
                continue
            lane.path[depth] = v
            value = lane.values[depth] + (1 if weights is None else lane.scales.weights[v])
            counts, own = splat(0), splat(bit(v))
            for w in range(0, stride, 8):
                others = load(candidates, w) ^ select(lane_numbers(np.int64) == (v >> 6) - w, own, 0)
                common = others & load(lane.matrix, v * stride + w)
                counts += popcounts(common)
                store(candidates, w, others)
                store(candidates, stride + w, common)
                store(branches, stride + w, common)
            count = lane_sum(counts)

        nodes += 1
        work += _NODE_WORK
        # The node's clique is the fixed places and the path down to `depth`. It has `count` candidates.
        if count and (weights is not None or value + count > best):
            depth += 1
            lane.values[depth] = value
            matrix, left, limit = Matrix(lane.matrix, stride, words), at(lane.branches, depth * stride), best - value
            if weights is None:
                if homes is None:
                    undecided = colour_greedily(matrix, lane.palette, left, limit)
                else:
                    undecided = limit > 0 and colour_by_homes(matrix, lane.palette, pointers(homes), left, limit)
                tried = absorb(matrix, lane.palette, left, limit) if undecided and limit > 1 else 0
                work += count * (_COLOUR_WORK + stride // 4) + tried * (_TRIAL_WORK + limit * words * 2)
            else:
                work += heavy_branching_set(matrix, lane.palette, lane.scales, left, count, limit)
        elif value > best:
            best, status.found = value, status.fixed + depth + 1
            for j in range(status.found):
                lane.best[j] = lane.fixed[j] if j < status.fixed else lane.places[lane.path[j - status.fixed]]
    status.depth, status.rows = depth, n
    status.nodes += nodes
    return work
