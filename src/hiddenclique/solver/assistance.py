"""Help that any method can be given: cleaning after it, and guessing around it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import TimeUp, unhurried
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import clean, densest, extend
from hiddenclique.recovery.completion import common_neighbours
from hiddenclique.solver.listing.enumeration import cliques_in_random_order
from hiddenclique.solver.problem import Problem

Solver = Callable[[Problem, Run], Vertices]


def clean_each(problem: Problem, run: Run, scores: Iterable[Array]) -> Vertices:
    """Clean each round of scores until that gives the hidden set, and return the best set."""
    for run.scores in scores:
        run.count("iterations")
        if problem.offer(run.incumbent, clean(problem.graph, run.scores, problem.size, problem.q)):
            break
    return run.best


def _cleaned(problem: Problem, answer: Vertices, scores: Array | None) -> Vertices:
    graph, k = problem.graph, problem.k or max(1, len(answer))
    votes = graph.count_in(answer).astype(np.float64)
    votes[answer] += problem.q
    cleaned = [clean(graph, values, k, problem.q) for values in (votes, scores) if values is not None]
    if problem.q == 1 and problem.merit(answer) == len(answer):
        cleaned.append(extend(graph, answer)[0])
    return max(cleaned, key=problem.merit)


def with_cleaning(solve: Solver) -> Solver:
    """`solve`, and then the cleaning step on its set and on its scores, whichever gives more."""

    def solve_and_clean(problem: Problem, run: Run) -> Vertices:
        try:
            answer = solve(problem, run)
        except TimeUp:
            if len(run.best):
                with unhurried():
                    run.answer = _cleaned(problem, run.best, run.scores)
            raise
        return _cleaned(problem, answer, run.scores)

    return solve_and_clean


def with_guessing(solve: Solver, s: int) -> Solver:
    """`solve` on the common neighbours of each s-clique, in random order, until that gives the hidden set."""

    def guess_and_solve(problem: Problem, run: Run) -> Vertices:
        graph, q, p = problem.graph, problem.q, problem.p
        for guess in cliques_in_random_order(graph, s, run.rng("guesses")):
            run.count("guesses")
            found, common = guess, common_neighbours(graph, guess)
            k = None if problem.k is None else min(round((problem.k - s) * q**s), len(common))
            if len(common) and (k is None or k > 0):
                part = replace(problem, graph=graph.subgraph(common), k=k, given_p=p)
                found = np.union1d(guess, common[solve(part, Run(run.budget, Incumbent(len(common))))])
            if problem.offer(run.incumbent, found if q == 1 else densest(graph, found, problem.size, q)):
                break
        return run.best

    return guess_and_solve
