"""Dekel, Gurel-Gurevich and Peres, "Finding Hidden Cliques in Linear Time with High Probability" (2011).

This is the algorithm of their §1, and that of their §3.2 for other p and q.
"""

import math

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run
from hiddenclique.recovery.completion import complete_clique, complete_dense
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.dgp_plan import plan


def dgp(
    problem: Problem, run: Run, *, t: int | None = None, alpha: float | None = None, beta: float | None = None
) -> Vertices:
    """Sample and filter t times, take the top degrees, and complete. What is not given is chosen for n and k."""
    return three_phases(problem, run, False, t, alpha, beta, None)


def three_phases(
    problem: Problem, run: Run, refined: bool, t: int | None, alpha: float | None, beta: float | None, eta: float | None
) -> Vertices:
    """The algorithm in both variants. The trace has each round's parameters, and its sizes predicted and actual."""
    graph, k, p, q = problem.graph, problem.size, problem.p, problem.q
    rounds, run.trace["predicted_success"] = plan(graph.n, k, p, q, refined, *_checked(t, alpha, beta, eta))
    run.trace |= {"t": len(rounds), "rounds": []}

    def bar(size: int, deviations: float) -> float:
        return p * size + deviations * math.sqrt(p * (1 - p) * size)

    # Phase 1. V holds the vertices of G_i.
    V, survivors = np.arange(graph.n), []
    for planned in rounds:
        sampled = run.rng("sample").random(len(V)) < planned.alpha
        S, V = V[sampled], V[~sampled]
        if planned.eta is not None:
            S = S[graph.count_in(S)[S] >= bar(len(S), planned.eta)]
        V = V[graph.count_in(S)[V] >= bar(len(S), planned.beta)]
        survivors.append(V)
        parameters = {"alpha": planned.alpha, "beta": planned.beta, "eta": planned.eta}
        run.trace["rounds"].append(parameters | {"predicted_n": planned.n, "n": len(V), "predicted_k": planned.k})

    # Phase 2.
    k_t = max(1, round(rounds[-1].k)) if rounds else k
    K_prime = V[largest(graph.count_in(V)[V], k_t)]
    K_tilde = V[graph.count_in(K_prime)[V] >= (p + q) / 2 * k_t]
    run.trace["phase_2_size"] = len(K_tilde)

    # Phase 3.
    K_star = complete_clique(graph, K_tilde, k) if (p, q) == (0.5, 1) else complete_dense(graph, K_tilde, k, p, q)
    for record, kept in zip(run.trace["rounds"], survivors, strict=True):
        # The algorithm never sees the hidden set, so this counts the vertices of its own answer.
        record["k"] = len(np.intersect1d(kept, K_star, assume_unique=True))
    return K_star


def _checked(
    t: int | None, alpha: float | None, beta: float | None, eta: float | None
) -> tuple[int | None, float | None, float | None, float | None]:
    if t == 0 and (alpha, beta, eta) != (None, None, None):
        raise InputError("alpha, beta and eta set the rounds of sampling, and t = 0 asks for none: leave t or them out")
    return (
        None if t is None else checks.whole("t", t, most=100),
        None if alpha is None else checks.number("alpha", alpha, 0, 1),
        None if beta is None else checks.number("beta", beta, -10, 10),
        None if eta is None else checks.number("eta", eta, -10, 10),
    )
