"""Help that any method can be given: cleaning after it, guessing around it, and a proof of how good it was."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import TimeUp, unhurried
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import clean, densest, extend
from hiddenclique.recovery.completion import common_neighbours
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.listing.enumeration import cliques_in_random_order
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.scheduling import Share

#: A method with its options set.
Solver = Callable[[Problem, EngineRun], Vertices]
#: One that uses no engine, as a paper's method does not, and so takes any run.
PlainSolver = Callable[[Problem, Run], Vertices]


def clean_each(problem: Problem, run: Run, rounds: Iterable[Array]) -> Vertices:
    """Clean each round of scores until that gives the hidden set, and return the best set."""
    for scores in rounds:
        run.scores = scores
        run.count("iterations")
        if problem.offer(run.incumbent, clean(problem.graph, scores, problem.size, problem.q)):
            break
    return run.best


def _cleaned(problem: Problem, answer: Vertices, scores: Array | None) -> Vertices:
    """The best set that cleaning makes of a method's answer or of its scores."""
    graph = problem.graph
    k = max(1, len(answer)) if problem.k is None else problem.k
    # Each member of the answer votes for its neighbours, and for itself as it would for another member on average.
    votes = graph.count_in(answer).astype(np.float64)
    votes[answer] += problem.q
    candidates = [clean(graph, votes, k, problem.q)]
    if scores is not None:
        candidates.append(clean(graph, scores, k, problem.q))
    if problem.q == 1 and problem.merit(answer) == len(answer):
        candidates.append(extend(graph, answer)[0])
    return max(candidates, key=problem.merit)


def with_cleaning(solve: Solver) -> Solver:
    """`solve`, and then the cleaning step on its set and on its scores, whichever gives more."""

    def solve_and_clean(problem: Problem, run: EngineRun) -> Vertices:
        try:
            answer = solve(problem, run)
        except TimeUp:
            if len(run.best):
                with unhurried():
                    run.answer = _cleaned(problem, run.best, run.scores)
            raise
        return _cleaned(problem, answer, run.scores)

    return solve_and_clean


def with_guessing(solve: PlainSolver, guess_size: int) -> PlainSolver:
    """`solve` on the common neighbours of each clique of that size, in random order, until it finds the hidden set."""

    def guess_and_solve(problem: Problem, run: Run) -> Vertices:
        # The density of the whole graph is a better estimate than that of any neighbourhood.
        problem = replace(problem, given_p=problem.p)
        for guess in cliques_in_random_order(problem.graph, guess_size, run.rng("guesses")):
            run.count("guesses")
            found = _solve_around(guess, solve, problem, run)
            if problem.q < 1:
                found = densest(problem.graph, found, problem.size, problem.q)
            if problem.offer(run.incumbent, found):
                break
        return run.best

    return guess_and_solve


def _solve_around(guess: Vertices, solve: PlainSolver, problem: Problem, run: Run) -> Vertices:
    """A guess together with what `solve` finds among its common neighbours."""
    common = common_neighbours(problem.graph, guess)
    if not len(common):
        return guess
    k = None
    if problem.k is not None:
        expected_members = (problem.k - len(guess)) * problem.q ** len(guess)
        k = min(round(expected_members), len(common))
        if k <= 0:
            return guess
    neighbourhood = replace(problem, graph=problem.graph.subgraph(common), k=k)
    found = solve(neighbourhood, Run(run.budget, Incumbent(len(common))))
    return np.union1d(guess, common[found])


def with_proof(solve: Solver) -> Solver:
    """`solve`, and then a search for the clique number. The answer stays the method's, even if it is beaten."""

    def solve_and_prove(problem: Problem, run: EngineRun) -> Vertices:
        run.answer = solve(problem, run)
        # The method's incumbent may hold a set that is no clique, so the proof keeps its own.
        proving = replace(run, incumbent=Incumbent(problem.graph.n, problem.weights))
        proving.incumbent.tighten(*run.incumbent.bounds[-1])
        problem.offer(proving.incumbent, run.answer)
        try:
            proving.take_turns([Share(proving.new_proof(problem))], problem)
        finally:
            for bound in proving.incumbent.bounds:
                run.incumbent.tighten(*bound)
        return run.answer

    return solve_and_prove
