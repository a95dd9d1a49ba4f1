"""The ways to a proof, cheapest first: core numbers, branch and bound, clusters and eigenvalues."""

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.recovery.cleaning import extend
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.exact import cluster_bound, eigenvalue_bound
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound, whole_of
from hiddenclique.solver.exact.colour_order import CLASS_WORK, colour_order
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.significance import look_even

#: On a structured graph, a certificate waits until branch and bound has done this share of its work. So a graph that
#: branching settles at once never pays for one, and one that needs it waits only a little.
_BEFORE_CERTIFICATE = 0.5
#: The bound by clusters seldom helps, so it waits for this many times its own work.
_BEFORE_CLUSTERS = 10
#: Likewise, a good colouring is sought once branching has done this share of the most that seeking it can cost.
_BEFORE_COLOURING = 0.25
#: It is sought only among so many vertices, because each colour takes a search of its own.
_MOST_COLOURED = 4096
#: It is sought again only when branching has done this many times as much work, so that failures cost little in all.
_COLOURINGS_APART = 8


class Proof(Engine):
    """Raises the incumbent's clique and lowers its bound until they settle the problem.

    `branching` is the branch and bound to go on with, if an earlier run has begun one.
    """

    stage = "proving"

    def __init__(self, problem: Problem, branching: BranchAndBound | None = None) -> None:
        super().__init__()
        self.problem = problem
        self._branching = BranchAndBound(problem) if branching is None else branching
        self.counts = self._branching.counts
        self._peeled = False
        self._clustered = False
        #: The size of the last clique for which a certificate was tried.
        self._certified_size = 0
        #: The size to beat when a good colouring was last sought.
        self._coloured_size = 0
        #: The work of branching before which no colouring is sought again.
        self._next_colouring = 0.0

    def _round(self, incumbent: Incumbent) -> float:
        work = 0.0
        if not self._peeled:
            self._peel(incumbent)
        elif self._is_time_to_certify(incumbent.best):
            self._certify(incumbent)
        elif self._is_time_to_colour(incumbent):
            self._colour(incumbent)
        elif self._is_time_to_cluster():
            cluster_bound.tighten(self.problem, incumbent)
            self._clustered = True
        else:
            work = self._branching.step(incumbent)
        self.finished = self.problem.is_settled(incumbent)
        return work

    def can_lend(self, incumbent: Incumbent) -> bool:
        if not self._branching.can_lend(incumbent) or self._is_time_to_cluster():
            return False
        return not (self._is_time_to_certify(incumbent.best) or self._is_time_to_colour(incumbent))

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        return self._branching.lend(incumbent, work, ways)

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        self._branching.spent += answer.work
        self._branching.receive(piece, answer, incumbent)

    def _peel(self, incumbent: Incumbent) -> None:
        cores = self.problem.cores
        incumbent.offer(extend(self.problem.graph, cores.last_clique())[0], "peeling")
        incumbent.limit_size(cores.degeneracy + 1, "the core numbers")
        self._peeled = True

    def _is_time_to_cluster(self) -> bool:
        graph = self.problem.graph
        if self._clustered or graph.n > cluster_bound.MOST_VERTICES or graph.density < cluster_bound.LEAST_DENSITY:
            return False
        return self._branching.spent > _BEFORE_CLUSTERS * cluster_bound.work(graph.n)

    def _is_time_to_certify(self, clique: Vertices) -> bool:
        graph = self.problem.graph
        size = len(clique)
        if not self.problem.prove or size <= self._certified_size or self.problem.weights is not None:
            return False
        core_size = graph.n - self.problem.cores.first_with(size)
        matrix_rows = min(graph.n, core_size + size)
        if not eigenvalue_bound.promising(matrix_rows, graph.density, size):
            return False
        if self._branching.spent >= _BEFORE_CERTIFICATE * eigenvalue_bound.work(matrix_rows):
            return True
        if graph.is_sparse:
            return False
        # Around a clique in a dense random graph, branching has no hope and the certificate is sure to work.
        degrees_without_clique = np.delete(graph.degrees() - graph.count_in(clique), clique)
        return look_even(degrees_without_clique)

    def _certify(self, incumbent: Incumbent) -> None:
        graph = self.problem.graph
        # The certificate's matrix needs a maximal clique.
        incumbent.offer(extend(graph, incumbent.best)[0], incumbent.found_by)
        self._certified_size = len(incumbent.best)
        matrix = eigenvalue_bound.core_matrix(graph, self.problem.cores, incumbent.best)
        if eigenvalue_bound.bounds_by(matrix, self._certified_size):
            incumbent.tighten(self._certified_size, eigenvalue_bound.REASON)

    def _is_time_to_colour(self, incumbent: Incumbent) -> bool:
        branching = self._branching
        begun = branching.begun
        if not begun or begun.coloured or self.problem.weights is not None or len(begun.order) > _MOST_COLOURED:
            return False
        is_earned = branching.spent > max(self._next_colouring, _BEFORE_COLOURING * CLASS_WORK * branching.colours)
        return is_earned and branching.floor(incumbent) > self._coloured_size

    def _colour(self, incumbent: Incumbent) -> None:
        """Seek a colouring with few colours, and if there is one, start branching again in its order."""
        branching = self._branching
        assert branching.begun
        self._coloured_size = branching.floor(incumbent)
        self._next_colouring = _COLOURINGS_APART * branching.spent
        order = colour_order(self.problem.graph, branching.begun.order, self._coloured_size, branching.colours)
        if order is not None:
            branching.restart(whole_of(order, incumbent.best, coloured=True))
