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

#: Each round keeps a share of the vertices, so no graph lasts for more rounds than this.
_MOST_ROUNDS = 100
#: A bar further from the mean than so many standard deviations would keep every vertex, or none.
_MOST_DEVIATIONS = 10


def dgp(
    problem: Problem, run: Run, *, t: int | None = None, alpha: float | None = None, beta: float | None = None
) -> Vertices:
    """Sample and filter t times, take the top degrees, and complete. What is not given is chosen for n and k."""
    return three_phases(problem, run, t, alpha, beta, eta=None, refined=False)


def three_phases(
    problem: Problem, run: Run, t: int | None, alpha: float | None, beta: float | None, eta: float | None, refined: bool
) -> Vertices:
    """The algorithm in both variants. The trace has each round's parameters, and its sizes predicted and actual."""
    graph = problem.graph
    k = problem.size
    p, q = problem.p, problem.q
    t, alpha, beta, eta = _checked(t, alpha, beta, eta)
    rounds, predicted_success = plan(graph.n, k, p, q, refined, t, alpha, beta, eta)
    run.trace |= {"predicted_success": predicted_success, "t": len(rounds), "rounds": []}

    def bar(size: int, deviations: float) -> float:
        """The count of neighbours in a set of this size that is so many standard deviations above its mean."""
        return p * size + deviations * math.sqrt(p * (1 - p) * size)

    # Phase 1. V holds the vertices of G_i.
    V = np.arange(graph.n)
    survivors = []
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
    is_main_case = p == 0.5 and q == 1
    K_star = complete_clique(graph, K_tilde, k) if is_main_case else complete_dense(graph, K_tilde, k, p, q)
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
        None if t is None else checks.whole("t", t, most=_MOST_ROUNDS),
        None if alpha is None else checks.number("alpha", alpha, 0, 1),
        None if beta is None else checks.number("beta", beta, -_MOST_DEVIATIONS, _MOST_DEVIATIONS),
        None if eta is None else checks.number("eta", eta, -_MOST_DEVIATIONS, _MOST_DEVIATIONS),
    )
