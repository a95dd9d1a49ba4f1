"""The question that a method is asked, and what counts as its answer."""

import math
from dataclasses import dataclass
from functools import cached_property

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.errors import NotApplicableError
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.cores import Cores
from hiddenclique.theory import significance

#: An estimate of p is at most this many times below the graph's density, even if the hidden set explains every edge.
_MOST_THINNING = 100
#: It is at least this, because the methods divide by p.
_LEAST_P = 1e-12
#: It is at most this share of q, because they need the hidden set to be denser than the rest.
_MOST_P_OVER_Q = 1 - 1e-4
#: An estimate is taken for 1/2 if it is within this many standard errors of it.
_STANDARD_ERRORS = 4
#: On a small graph that is a wide range, so the estimate must also be this close.
_NEAR_HALF = 0.02
#: It is not rounded to 1/2 unless q is above this, so that p stays well below q.
_LEAST_Q_FOR_HALF = 0.55
#: The edges of a hidden set with q < 1 may fall short of their mean by this many standard deviations.
_DEVIATIONS_SHORT = 3


@dataclass(frozen=True)
class Problem:
    """Find the hidden set of `graph`, taken to be G(n, p, k, q)."""

    graph: Adjacency
    #: The size of the set, if known.
    k: int | None = None
    #: The background density, if the caller gave it.
    given_p: float | None = None
    q: float = 1.0
    #: Whether only a proof of optimality may end the search early.
    prove: bool = False
    #: A whole weight for each vertex, if the heaviest clique is wanted and not the largest.
    weights: Array | None = None

    @cached_property
    def p(self) -> float:
        """The background density: as given, or else estimated without the hidden set's edges.

        An estimate within sampling error of 1/2 is 1/2, where the papers state their main algorithms.
        """
        if self.given_p is not None:
            return self.given_p
        graph = self.graph
        inside = 0.0 if self.k is None else self.k * (self.k - 1) / 2
        outside = max(1, graph.n * (graph.n - 1) / 2 - inside)
        estimate = max((graph.m - self.q * inside) / outside, graph.density / _MOST_THINNING, _LEAST_P)
        standard_error = 0.5 / math.sqrt(outside)
        if abs(estimate - 0.5) < min(_STANDARD_ERRORS * standard_error, _NEAR_HALF) and self.q > _LEAST_Q_FOR_HALF:
            return 0.5
        return min(estimate, self.q * _MOST_P_OVER_Q)

    @property
    def size(self) -> int:
        """k, for a method that cannot do without it."""
        if self.k is None:
            raise NotApplicableError("this method needs k, the size of the hidden set")
        return self.k

    @property
    def most_vertices(self) -> int:
        """The most vertices that the hidden set can have."""
        return self.graph.n if self.k is None else self.k

    @property
    def goal(self) -> int | None:
        """The size of clique at which the search may stop without a proof."""
        return None if self.prove else self.k

    def is_settled(self, incumbent: Incumbent) -> bool:
        """Whether the incumbent's clique is optimal or meets the goal, or the goal is proved out of reach."""
        if self.q < 1:
            return False
        if incumbent.value >= incumbent.upper_bound:
            return True
        goal = self.goal
        return goal is not None and (incumbent.value >= goal or incumbent.upper_bound < goal)

    @cached_property
    def cores(self) -> Cores:
        """The graph's core numbers."""
        return Cores(self.graph)

    @cached_property
    def _null_weights(self) -> Array:
        """The vertices' weights in the random graph that has the same degrees."""
        return significance.fit_weights(self.graph.degrees())

    def merit(self, vertices: Vertices) -> float:
        """A clique's size or weight, and less than 0 for any other set; for q < 1, the edges of a k-set."""
        edges = self.graph.edges_in(vertices)
        if self.q < 1:
            return edges
        size = len(vertices)
        if 2 * edges != size * (size - 1):
            return -math.inf
        return size if self.weights is None else int(self.weights[vertices].sum())

    def offer(self, incumbent: Incumbent, vertices: Vertices, found_by: str = "") -> bool:
        """Offer a set to the incumbent, and say whether it ends the search.

        A clique of k does. For q < 1 a k-set does if it is significant, and no more than three standard
        deviations short of the density q.
        """
        merit = self.merit(vertices)
        if not incumbent.offer(vertices, found_by, merit) or self.k is None:
            return False
        if self.q == 1:
            return merit >= self.k
        pairs = self.k * (self.k - 1) / 2
        if merit < self.q * pairs - _DEVIATIONS_SHORT * math.sqrt(self.q * (1 - self.q) * pairs):
            return False
        expected = significance.expected_edges(self._null_weights[vertices])
        return significance.log10_p(self.graph.n, self.k, merit, expected) < significance.SIGNIFICANT
