"""The default method: message passing, local search and proof, in the shares that suit the graph.

The engines take turns and offer their cliques to one incumbent, so each profits from what the others find.
`solver.regimes` has the table of shares.
"""

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.recovery.cleaning import densest
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.exact.tiny import TINY, settle_at_once
from hiddenclique.solver.methods.sublinear import try_sample
from hiddenclique.solver.planted.judge import stands_out_alone
from hiddenclique.solver.planted.ladder import Ladder
from hiddenclique.solver.planted.survey import Survey
from hiddenclique.solver.portfolio import SHORT_PROOF, Portfolio
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.regimes import MOST_STORED
from hiddenclique.solver.scheduling import Share
from hiddenclique.theory.significance import look_even

#: Before a costly graph is read whole, the degrees of up to this share of its vertices are sampled.
_MOST_SAMPLED = 1 / 8


def auto(problem: Problem, run: EngineRun) -> Vertices:
    """The largest clique, or for q < 1 the densest k-set, that can be found before the stop rule holds."""
    if problem.q < 1:
        return _dense_set(problem, run)
    if problem.graph.n <= TINY and run.checkpoint is None and settle_at_once(problem, run.incumbent):
        run.trace["regime"] = "tiny"
        return run.best
    if _is_costly_to_read(problem.graph) and problem.weights is None and _settled_by_a_sample(problem, run):
        return run.best

    portfolio = Portfolio(problem, run)
    run.trace["regime"] = portfolio.regime.name
    _take_turns(portfolio.shares, portfolio.ladder, problem, run)
    if portfolio.judge and portfolio.judge.finished:
        run.trace["stands out"] = True
    if portfolio.proof_is_cheap:
        # A clique that has been judged the hidden one is still worth a short try at a proof.
        proof_alone = [share for share in portfolio.shares if share.engine is portfolio.proof]
        run.schedule(proof_alone, problem).take_turns(until=SHORT_PROOF)
    return run.best


def _dense_set(problem: Problem, run: EngineRun) -> Vertices:
    """Hunt until a k-set is significant and about as dense as q."""
    graph = problem.graph
    k = problem.size
    is_network = graph.is_sparse and not look_even(graph.degrees())
    if is_network:
        # Hubs mislead message passing, so the vertices that peeling leaves to the last are tried first.
        order, _ = graph.peel()
        if problem.offer(run.incumbent, densest(graph, order[-k:], k, problem.q), "peeling"):
            return run.best
    ladder = Ladder(problem)
    _take_turns([Share(ladder)], ladder, problem, run)
    return run.best


def _take_turns(shares: list[Share], ladder: Ladder, problem: Problem, run: EngineRun) -> None:
    """Run the engines, and keep the ladder's scores for the result however they end."""
    try:
        run.take_turns(shares, problem)
    finally:
        run.scores = ladder.scores


def _is_costly_to_read(graph: Adjacency) -> bool:
    is_stored = graph.bits_at_hand or graph.lists_at_hand
    return not graph.degrees_at_hand or (graph.n > MOST_STORED and not is_stored)


def _settled_by_a_sample(problem: Problem, run: Run) -> bool:
    """Try `sublinear` on a small share of a graph, and say whether the search may end."""
    run.budget.stage = "sampling"
    survey = Survey(problem.graph, run.rng("sample"))
    while not try_sample(survey, problem, run):
        if 2 * len(survey.vertices) > _MOST_SAMPLED * problem.graph.n or not survey.double():
            return False
    run.trace["regime"] = "sampled"
    if problem.k is None and not problem.prove and stands_out_alone(survey, run.incumbent.best):
        run.trace["stands out"] = True
        return True
    return problem.is_settled(run.incumbent)
