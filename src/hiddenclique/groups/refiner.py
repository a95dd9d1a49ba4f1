"""From rough sets to the groups near them, by the local search of `refiner_kernel.py`."""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import SLICE_WORK, current
from hiddenclique.groups.refiner_kernel import RefinerState, RefinerTask, climb, new_state
from hiddenclique.groups.surprise_kernel import Network
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread
from hiddenclique.theory import significance

#: The size of the smallest group, unless the caller asks for pairs.
SMALLEST_GROUP = 3
#: A search ends when it has turned round so often without gain, so it has tried both adding and dropping.
_TURNS = 2
#: The work of a typical search from a seed, in nanoseconds, which decides how many threads are worth waking.
_USUAL_WORK = 100_000


class Sizes(NamedTuple):
    """The sizes that a group may have."""

    least: int
    most: int


class ScoredSet(NamedTuple):
    """A set, and its surprise: minus the natural logarithm of the bound on its p-value."""

    vertices: Vertices
    surprise: float

    @property
    def log10_p(self) -> float:
        """The base-10 logarithm of the p-value."""
        return min(0.0, -self.surprise / math.log(10))

    @property
    def significant(self) -> bool:
        """Whether it is a group."""
        return self.log10_p < significance.SIGNIFICANT


class Refiner:
    """The local search on one view."""

    def __init__(self, view: View, sizes: Sizes, home: Array | None = None) -> None:
        self.view = view
        self.sizes = sizes
        #: For each vertex, the number of the last known group that holds it, or -1.
        self.home = np.full(view.n, -1, np.int32) if home is None else home.copy()
        self._known_groups = int(self.home.max(initial=-1)) + 1
        self._idle_states: list[RefinerState] = []

    def learn(self, group: Vertices) -> bool:
        """Take note of a group, so that seeds inside it are not grown again. Returns whether it is mostly new."""
        holder = self._holder(group)
        if holder >= 0:
            newcomers = group[self.home[group] < 0]
            self.home[newcomers] = holder
            return False
        self.home[group] = self._known_groups
        self._known_groups += 1
        return True

    def inside_known_group(self, tails: Array, heads: Array) -> Array:
        """For each pair of vertices, whether both are at home in one known group."""
        homes = self.home[tails]
        return np.asarray((homes >= 0) & (homes == self.home[heads]))

    def improve(self, starts: list[Vertices]) -> list[ScoredSet]:
        """For each start, the most surprising set that adding, dropping and swapping lead to. It may be empty.

        A start of two vertices stands for them and their common neighbours.
        """
        return self._search(starts, _TURNS)

    def score(self, starts: list[Vertices]) -> list[ScoredSet]:
        """The same as `improve`, but with no moves after the start."""
        return self._search(starts, turns=0)

    def _holder(self, vertices: Vertices) -> int:
        """The known group that holds over half of these vertices, or -1."""
        homes = np.sort(self.home[vertices])
        median = int(homes[len(homes) // 2])
        return median if 2 * np.count_nonzero(homes == median) > len(homes) else -1

    def _search(self, starts: list[Vertices], turns: int) -> list[ScoredSet]:
        """Deal the starts out to one lane for each thread.

        A lane is given only one slice of work at a time, so that the time limit and Ctrl-C stop all of them.
        """
        count = len(starts)
        network = self.view.network
        task = RefinerTask(
            starts=np.concatenate([np.empty(0, np.int32), *starts], dtype=np.int32),
            ends=np.cumsum([0, *map(len, starts)]),
            home=self.home,
            least=self.sizes.least,
            most=self.sizes.most,
            turns=turns,
            sizes=np.zeros(count, np.int64),
            surprises=np.zeros(count),
        )
        lanes = min(current().threads, count)
        # A search that is cut short leaves its state unfit for another, so the states are put back only at the end.
        states = self._idle_states
        self._idle_states = []
        while len(states) < lanes:
            states.append(new_state(self.view.n, self.sizes.most))
        for lane in range(lanes):
            states[lane].status["start"] = lane

        found: dict[int, ScoredSet] = {}

        def advance(lane: int) -> None:
            found.update(_one_slice(network, states[lane], task, lanes))

        while len(found) < count:
            spread(advance, lanes, work=_USUAL_WORK * count)
        self._idle_states = states
        return [found[i] for i in range(count)]


def _one_slice(network: Network, state: RefinerState, task: RefinerTask, lanes: int) -> dict[int, ScoredSet]:
    """Let one lane work for a slice. Returns the sets of the searches that it finished, by their starts' numbers."""
    status = state.status[0]
    first_start = int(status["start"])
    climb(network, state, task, lanes, SLICE_WORK)

    vertices = state.found[: status["found"] + status["best_size"]].astype(np.int64)
    finished = {}
    taken = 0
    for i in range(first_start, int(status["start"]), lanes):
        size = int(task.sizes[i])
        surprise = float(task.surprises[i]) if size else -math.inf
        finished[i] = ScoredSet(vertices[taken : taken + size], surprise)
        taken += size
    # What is left is the best set of the search that goes on. It moves to the front, to make room.
    state.found[: status["best_size"]] = vertices[taken:]
    status["found"] = 0
    return finished
