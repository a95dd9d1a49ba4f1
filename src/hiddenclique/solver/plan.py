"""What one call of `find` is to do, and the order in which it is done."""

import os
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.budget import Budget
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.core.weights import Weights
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.graph import Graph
from hiddenclique.recovery.cleaning import maximal
from hiddenclique.solver.assistance import Solver, with_cleaning, with_guessing, with_proof
from hiddenclique.solver.certificates.request import CertificateRequest
from hiddenclique.solver.cluster.cluster import Cluster
from hiddenclique.solver.conclusion import conclude
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.exact.checkpoint import opened
from hiddenclique.solver.independent.greedy import made_maximal
from hiddenclique.solver.independent.independent_set import independent_set
from hiddenclique.solver.methods.table import Method
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The caller's arguments, checked, and the search that follows from them."""

    asked: Problem
    #: The labels and the weights in which the answer is given.
    labels: Sequence[Hashable]
    weights: Weights | None
    #: A clique that the answer must be no worse than.
    start: Vertices | None
    checkpoint: str | os.PathLike[str] | None
    certificate: CertificateRequest | None
    cluster: Cluster | None
    method: Method
    #: The method's function, with its options set.
    solve: Callable[..., Vertices]
    #: Whether the problem is for an independent set of a thin graph, whose own search then replaces the method.
    reduces: bool
    clean: bool
    #: The number of vertices to guess, or 0.
    guess: int

    def carry_out(self, budget: Budget, on_start: Callable[[Run], object] | None) -> Result:
        """Search within the budget, and describe the answer."""
        problem = self._problem_to_search()
        budget.stage = self.method.name
        run = EngineRun(budget, Incumbent(problem.graph.n, problem.weights), cluster=self.cluster)
        if self.start is not None:
            run.incumbent.offer(self.start, "start")
        if self.certificate is not None:
            run.on_nodes = self.certificate.watch
        if self.checkpoint is None:
            result = self._search(problem, run, on_start)
        else:
            with opened(self.checkpoint, self.asked, problem.graph, run.incumbent) as checkpoint:
                run.checkpoint = checkpoint
                result = checkpoint.save_after(partial(self._search, problem, run, on_start))
        return result if self.certificate is None else self.certificate.fulfil(result, run.best)

    def _problem_to_search(self) -> Problem:
        """The problem that was asked, with a complement stored as a bit matrix unless the reductions take it."""
        graph = self.asked.graph
        if isinstance(graph, Complement) and not self.reduces:
            return replace(self.asked, graph=complement_of(graph.original))
        return self.asked

    def _search(self, problem: Problem, run: EngineRun, on_start: Callable[[Run], object] | None) -> Result:
        run.budget.restart_clock()
        if on_start:
            on_start(run)
        is_settled_by_file = run.checkpoint is not None and problem.is_settled(run.incumbent)
        if problem.graph.n and not is_settled_by_file:
            with run.budget.active():
                run.answer = self._solver()(problem, run)
        if self.method.maximal:
            run.answer = self._finished(problem, run.best, run.incumbent)
        searched = Graph(problem.graph, self.labels)
        return conclude(searched, run, self.method.name, cliques=problem.q == 1, weights=self.weights)

    def _solver(self) -> Solver:
        """The method with the help that was asked for."""
        if self.reduces:
            return independent_set
        solve = self.solve
        if self.clean:
            solve = with_cleaning(solve)
        if self.guess and not self.method.maximal:
            solve = with_guessing(solve, self.guess)
        if self.asked.prove and not self.method.proves:
            solve = with_proof(solve)
        return solve

    def _finished(self, problem: Problem, answer: Vertices, incumbent: Incumbent) -> Vertices:
        """A maximal clique, or for q < 1 a set of k, however early the search was stopped."""
        if problem.q < 1:
            return answer if len(answer) else largest(problem.graph.degrees(), problem.size)
        clique = max(answer, incumbent.best, key=incumbent.value_of)
        if self.weights is None and len(clique) == incumbent.upper_bound:
            return clique
        clique = made_maximal(problem, clique) if self.reduces else maximal(problem.graph, clique)
        # A checkpoint saves the incumbent's set, which must be no worse than the answer.
        incumbent.offer(clique, incumbent.found_by)
        return clique
