"""The question that a method is asked, and what counts as its answer."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.errors import NotApplicableError
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.cores import Cores
from hiddenclique.theory import significance

if TYPE_CHECKING:
    from hiddenclique.solver.cluster.cluster import Cluster
    from hiddenclique.solver.exact.checkpoint import Checkpoint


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
    #: Where a proof finds what an earlier run left of it, and saves what it leaves.
    checkpoint: "Checkpoint | None" = None
    #: The workers on which the engines may run.
    cluster: "Cluster | None" = None

    @cached_property
    def p(self) -> float:
        """The background density: as given, or else estimated without the hidden set's edges.

        An estimate within sampling error of 1/2 is 1/2, where the papers state their main algorithms.
        """
        if self.given_p is not None:
            return self.given_p
        graph, k = self.graph, self.k or 0
        inside = k * (k - 1) / 2
        outside = max(1, graph.n * (graph.n - 1) / 2 - inside)
        estimate = max((graph.m - self.q * inside) / outside, graph.density / 100, 1e-12)
        near_half = abs(estimate - 0.5) < min(2 / math.sqrt(outside), 0.02) and self.q > 0.55
        return 0.5 if near_half else min(estimate, self.q * (1 - 1e-4))

    @property
    def size(self) -> int:
        """k, for a method that cannot do without it."""
        if self.k is None:
            raise NotApplicableError("this method needs k, the size of the hidden set")
        return self.k

    @property
    def goal(self) -> int | None:
        """The size of clique at which the search may stop without a proof."""
        return None if self.prove else self.k

    def is_settled(self, incumbent: Incumbent) -> bool:
        """Whether the incumbent's clique is optimal or meets the goal, or the goal is proved out of reach."""
        if self.q < 1:
            return False
        bound = incumbent.upper_bound
        return incumbent.value >= min(bound, self.goal or bound) or bound < (self.goal or 0)

    @cached_property
    def cores(self) -> Cores:
        """The graph's core numbers."""
        return Cores(self.graph)

    @cached_property
    def _weights(self) -> Array:
        return significance.fit_weights(self.graph.degrees())

    def merit(self, vertices: Vertices) -> float:
        """A clique's size or weight, and less than 0 for any other set; for q < 1, the edges of a k-set."""
        edges, size = self.graph.edges_in(vertices), len(vertices)
        if self.q < 1:
            return edges
        value = size if self.weights is None else int(self.weights[vertices].sum())
        return value if 2 * edges == size * (size - 1) else -math.inf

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
        if merit < self.q * pairs - 3 * math.sqrt(self.q * (1 - self.q) * pairs):
            return False
        expected = significance.expected_edges(self._weights[vertices])
        return significance.log10_p(self.graph.n, self.k, merit, expected) < significance.SIGNIFICANT
