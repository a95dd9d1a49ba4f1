"""The best answer so far and the best bound so far. This is the one place that decides what is optimal."""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.weights import heaviest_sum


class Bound(NamedTuple):
    """A proof that no clique has a value above `value`, and what proved it."""

    value: int
    reason: str


class Incumbent:
    """The best set found in a graph of `n` vertices, which only improves, and the bounds, which only tighten.

    A set's value is its size or, if the vertices have whole `weights`, its weight.
    """

    def __init__(self, n: int, weights: Array | None = None) -> None:
        self._weights, self._found = weights, (no_vertices(), -math.inf, 0, "")
        self._bounds = [Bound(self._most(n), "the number of vertices")]

    def _most(self, size: int) -> int:
        return int(size) if self._weights is None else heaviest_sum(self._weights, size)

    @property
    def weighted(self) -> bool:
        """Whether a set's value is its weight."""
        return self._weights is not None

    def value_of(self, vertices: Vertices) -> int:
        """The value of a clique."""
        return len(vertices) if self._weights is None else int(self._weights[vertices].sum())

    @property
    def best(self) -> Vertices:
        """The best set."""
        return self._found[0]

    @property
    def value(self) -> int:
        """The value of the best set."""
        return self._found[2]

    @property
    def found_by(self) -> str:
        """The name of what found it, for people to read. Nothing may depend on it."""
        return self._found[3]

    @property
    def upper_bound(self) -> int:
        """The least proved bound on the value of a clique."""
        return self._bounds[-1].value

    @property
    def bounds(self) -> tuple[Bound, ...]:
        """Each bound that was the least in its turn."""
        return tuple(self._bounds)

    def offer(self, vertices: Vertices, found_by: str = "", merit: float | None = None) -> bool:
        """Keep a set if it beats the best so far, and say whether it did.

        Sets are compared by their value, unless the caller gives a `merit`, as a search for dense sets does.
        """
        value = self.value_of(vertices)
        merit = value if merit is None else merit
        if merit <= self._found[1]:
            return False
        # This is one assignment, so that Ctrl-C cannot part a set from its value.
        self._found = vertices, merit, value, found_by
        return True

    def tighten(self, value: int, reason: str) -> None:
        """Record a proof that no clique has a value above `value`."""
        if value < self.upper_bound:
            self._bounds.append(Bound(int(value), reason))

    def limit_size(self, size: int, reason: str) -> None:
        """Record a proof that no clique has more than `size` vertices."""
        self.tighten(self._most(size), reason)

    def proves_optimal(self, value: int) -> bool:
        """Whether a clique of this value, which the caller has checked on the graph, is a best one."""
        if value > self.upper_bound:
            raise AssertionError(f"a clique of {value} contradicts {self._bounds[-1]}: please report this graph")
        return value == self.upper_bound
