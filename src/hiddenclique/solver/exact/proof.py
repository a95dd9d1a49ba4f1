"""The ways to a proof, cheapest first: core numbers, branch and bound, and the eigenvalue certificate."""

from dataclasses import replace

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import extend
from hiddenclique.solver.assistance import Solver
from hiddenclique.solver.engine import Answer, Engine, Piece, Share, take_turns
from hiddenclique.solver.exact import eigenvalue_bound as certificates
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound, whole_of
from hiddenclique.solver.exact.colour_order import CLASS_WORK, colour_order
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.significance import look_even

#: On a structured graph, a certificate waits until branch and bound has done this share of its work. So a graph that
#: branching settles at once never pays for one, and one that needs it waits only a little.
_BEFORE_CERTIFICATE = 0.5
#: Likewise, a good colouring is sought once branching has done this share of the most that seeking it can cost, and
#: only among so many vertices.
_BEFORE_COLOURING, _MOST_COLOURED = 0.25, 4096


class Proof(Engine):
    """Raises the incumbent's clique and lowers its bound until they settle the problem."""

    stage = "proving"

    def __init__(self, problem: Problem) -> None:
        super().__init__()
        self.problem, self._peeled = problem, False
        self._branching = problem.checkpoint.resume(problem) if problem.checkpoint else BranchAndBound(problem)
        self.counts = self._branching.counts
        #: The size of the last clique for which a certificate was tried.
        self._certified = 0
        #: The size to beat when a good colouring was last sought, and the work before which none is sought again.
        self._coloured, self._next_colouring = 0, 0.0

    def _round(self, incumbent: Incumbent) -> float:
        graph, cores, work = self.problem.graph, self.problem.cores, 0.0
        if not self._peeled:
            incumbent.offer(extend(graph, cores.last_clique())[0], "peeling")
            incumbent.limit_size(cores.degeneracy + 1, "the core numbers")
            self._peeled = True
        elif self._is_time_to_certify(incumbent.best):
            incumbent.offer(extend(graph, incumbent.best)[0], incumbent.found_by)
            self._certified = len(incumbent.best)
            if certificates.bounds_by(certificates.core_matrix(graph, cores, incumbent.best), self._certified):
                incumbent.tighten(self._certified, certificates.REASON)
        elif self._is_time_to_colour(incumbent):
            self._colour(incumbent)
        else:
            work = self._branching.step(incumbent)
        self.finished = self.problem.is_settled(incumbent)
        return work

    def can_lend(self, incumbent: Incumbent) -> bool:
        return self._branching.can_lend(incumbent) and not (
            self._is_time_to_certify(incumbent.best) or self._is_time_to_colour(incumbent)
        )

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece | None:
        return self._branching.lend(incumbent, work, ways)

    def receive(self, piece: Piece, answer: Answer, incumbent: Incumbent) -> None:
        self._branching.spent += answer.work
        self._branching.receive(piece, answer, incumbent)

    def _is_time_to_colour(self, incumbent: Incumbent) -> bool:
        branching, begun = self._branching, self._branching.begun
        if not begun or begun.coloured or self.problem.weights is not None or len(begun.order) > _MOST_COLOURED:
            return False
        earned = branching.spent > max(self._next_colouring, _BEFORE_COLOURING * CLASS_WORK * branching.colours)
        return earned and branching.floor(incumbent) > self._coloured

    def _colour(self, incumbent: Incumbent) -> None:
        branching, begun = self._branching, self._branching.begun
        assert begun
        self._coloured, self._next_colouring = branching.floor(incumbent), 8 * branching.spent
        order = colour_order(self.problem.graph, begun.order, self._coloured, branching.colours)
        if order is not None:
            branching.restart(whole_of(order, incumbent.best, coloured=True))

    def _is_time_to_certify(self, clique: Vertices) -> bool:
        graph, size = self.problem.graph, len(clique)
        if not self.problem.prove or size <= self._certified or self.problem.weights is not None:
            return False
        n = min(graph.n, graph.n - self.problem.cores.first_with(size) + size)
        if not certificates.promising(n, graph.density, size):
            return False
        if self._branching.spent >= _BEFORE_CERTIFICATE * certificates.work(n):
            return True
        # Around a clique in a dense random graph, branching has no hope and the certificate is sure to work.
        return not graph.is_sparse and look_even(np.delete(graph.degrees() - graph.count_in(clique), clique))


def with_proof(solve: Solver) -> Solver:
    """`solve`, and then a search for the clique number. The answer stays the method's, even if it is beaten."""

    def solve_and_prove(problem: Problem, run: Run) -> Vertices:
        run.answer = solve(problem, run)
        # The method's incumbent may hold a set that is no clique, so the proof keeps its own.
        proof = replace(run, incumbent=Incumbent(problem.graph.n, problem.weights))
        proof.incumbent.tighten(*run.incumbent.bounds[-1])
        problem.offer(proof.incumbent, run.answer)
        try:
            take_turns([Share(Proof(problem))], problem, proof)
        finally:
            for bound in proof.incumbent.bounds:
                run.incumbent.tighten(*bound)
        return run.answer

    return solve_and_prove
