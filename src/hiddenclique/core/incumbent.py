"""The best answer so far and the best bound so far. This is the one place that decides what is optimal."""

import math
from typing import NamedTuple

from hiddenclique.core.arrays import Vertices, no_vertices


class Bound(NamedTuple):
    """A proof that no clique has more than `size` vertices, and what proved it."""

    size: int
    reason: str


class Incumbent:
    """The best set found in a graph of `n` vertices, which only improves, and the bounds, which only tighten."""

    def __init__(self, n: int) -> None:
        self._best, self._merit, self._found_by = no_vertices(), -math.inf, ""
        self._bounds = [Bound(n, "the number of vertices")]

    @property
    def best(self) -> Vertices:
        """The best set."""
        return self._best

    @property
    def found_by(self) -> str:
        """The name of what found it, for people to read. Nothing may depend on it."""
        return self._found_by

    @property
    def upper_bound(self) -> int:
        """The least proved bound on the size of a clique."""
        return self._bounds[-1].size

    @property
    def bounds(self) -> tuple[Bound, ...]:
        """Each bound that was the least in its turn."""
        return tuple(self._bounds)

    def offer(self, vertices: Vertices, found_by: str = "", merit: float | None = None) -> bool:
        """Keep a set if it beats the best so far. Its merit is its size, unless another is given."""
        merit = len(vertices) if merit is None else merit
        if merit <= self._merit:
            return False
        self._best, self._merit, self._found_by = vertices, merit, found_by
        return True

    def tighten(self, size: int, reason: str) -> None:
        """Record a proof that no clique has more than `size` vertices."""
        if size < self.upper_bound:
            self._bounds.append(Bound(int(size), reason))

    def proves_optimal(self, size: int) -> bool:
        """Whether a clique of this size, which the caller has checked on the graph, is a largest one."""
        if size > self.upper_bound:
            raise AssertionError(f"a clique of {size} contradicts {self._bounds[-1]}: please report this graph")
        return size == self.upper_bound
