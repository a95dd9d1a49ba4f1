"""From rough sets to the groups near them."""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.groups import refiner_kernel as climbing
from hiddenclique.groups.view import View
from hiddenclique.native.pool import spread
from hiddenclique.theory import significance

#: The work between two looks at the clock, in nanoseconds.
_SLICE = 40_000_000
#: The work of a typical search from a seed, which decides how many threads are worth waking.
_USUAL_WORK = 100_000


class Sizes(NamedTuple):
    """The sizes that a group may have."""

    least: int
    most: int


class Candidate(NamedTuple):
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
        self.view, self.sizes = view, sizes
        #: For each vertex, the number of the last known group that holds it, or -1.
        self.home = np.full(view.n, -1, np.int32) if home is None else home.copy()
        self._known = int(self.home.max(initial=-1)) + 1
        self._states: list[climbing.State] = []

    def _holder(self, vertices: Vertices) -> int:
        """The known group that holds over half of these vertices, or -1."""
        homes = np.sort(self.home[vertices])
        middle = int(homes[len(homes) // 2])
        return middle if 2 * np.count_nonzero(homes == middle) > len(homes) else -1

    def learn(self, group: Vertices) -> bool:
        """Take note of a group, so that seeds inside it are not grown again. Returns whether it is mostly new."""
        if (known := self._holder(group)) >= 0:
            self.home[group[self.home[group] < 0]] = known
        else:
            self.home[group] = self._known
            self._known += 1
        return known < 0

    def improve(self, starts: list[Vertices], turns: int = 2) -> list[Candidate]:
        """For each start, the most surprising set that adding, dropping and swapping lead to. It may be empty.

        A start of two vertices stands for them and their common neighbours. A search ends when it has turned round
        `turns` times without gain, so with 0 it only scores its start. A thread is given only one slice of
        work at a time, so that the time limit and Ctrl-C stop all of them.
        """
        count, network = len(starts), self.view.network
        flat = np.concatenate([np.empty(0, np.int32), *starts], dtype=np.int32)
        ends = np.cumsum([0, *map(len, starts)])
        task = climbing.Task(flat, ends, self.home, *self.sizes, turns, np.zeros(count, np.int64), np.zeros(count))
        lanes = min(current().threads, count)
        # A search that is cut short leaves its state unfit for another, so the states are put back only at the end.
        states, self._states = self._states, []
        states += [climbing.new_state(self.view.n, self.sizes.most) for _ in range(lanes - len(states))]
        found: dict[int, Candidate] = {}

        def advance(lane: int) -> None:
            state, status, taken = states[lane], states[lane].status[0], 0
            first = int(status["start"])
            climbing.climb(network, state, task, lanes, _SLICE)
            sets = state.found[: status["found"] + status["best_size"]].astype(np.int64)
            for i in range(first, int(status["start"]), lanes):
                size = int(task.sizes[i])
                found[i] = Candidate(sets[taken : taken + size], float(task.surprises[i]) if size else -math.inf)
                taken += size
            state.found[: status["best_size"]], status["found"] = sets[taken:], 0

        for lane in range(lanes):
            states[lane].status["start"] = lane
        while len(found) < count:
            spread(advance, lanes, work=_USUAL_WORK * count)
        self._states = states
        return [found[i] for i in range(count)]
