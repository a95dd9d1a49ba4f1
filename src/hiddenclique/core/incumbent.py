"""The best answer so far and the best bound so far. This is the one place that decides what is optimal."""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.weights import heaviest_sum


class Bound(NamedTuple):
    """A proof that no clique has a value above `value`, and what proved it."""

    value: int
    reason: str


class _Offer(NamedTuple):
    """A set that was offered to the incumbent, with all that is kept of it."""

    vertices: Vertices
    merit: float
    value: int
    found_by: str


class Incumbent:
    """The best set found in a graph of `n` vertices, which only improves, and the bounds, which only tighten.

    A set's value is its size or, if the vertices have whole `weights`, its weight.
    """

    def __init__(self, n: int, weights: Array | None = None) -> None:
        self._weights = weights
        self._best = _Offer(no_vertices(), merit=-math.inf, value=0, found_by="")
        self._bounds = [Bound(self._highest_value(n), "the number of vertices")]

    def _highest_value(self, size: int) -> int:
        """The highest value that a set of this size can have."""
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
        return self._best.vertices

    @property
    def value(self) -> int:
        """The value of the best set."""
        return self._best.value

    @property
    def found_by(self) -> str:
        """The name of what found it, for people to read. Nothing may depend on it."""
        return self._best.found_by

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
        if merit is None:
            merit = value
        if merit <= self._best.merit:
            return False
        # This is one assignment, so that Ctrl-C cannot part a set from its value.
        self._best = _Offer(vertices, merit, value, found_by)
        return True

    def tighten(self, value: int, reason: str) -> None:
        """Record a proof that no clique has a value above `value`."""
        if value < self.upper_bound:
            self._bounds.append(Bound(int(value), reason))

    def limit_size(self, size: int, reason: str) -> None:
        """Record a proof that no clique has more than `size` vertices."""
        self.tighten(self._highest_value(size), reason)

    def proves_optimal(self, value: int) -> bool:
        """Whether a clique of this value, which the caller has checked on the graph, is a best one."""
        if value > self.upper_bound:
            raise AssertionError(f"a clique of {value} contradicts {self._bounds[-1]}: please report this graph")
        return value == self.upper_bound
