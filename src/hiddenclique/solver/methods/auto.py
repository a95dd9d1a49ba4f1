"""The default method: message passing, local search and proof, in the shares that suit the graph.

The engines take turns and offer their cliques to one incumbent, so each profits from what the others find.
"""

from collections.abc import Callable
from dataclasses import dataclass

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.recovery.cleaning import densest
from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.engine import Share, take_turns
from hiddenclique.solver.exact.proof import Proof
from hiddenclique.solver.exact.tiny import TINY, settle_at_once
from hiddenclique.solver.local.walk import WALKABLE, Walk
from hiddenclique.solver.methods.sublinear import try_sample
from hiddenclique.solver.planted.judge import Judge, stands_out_alone
from hiddenclique.solver.planted.ladder import Ladder
from hiddenclique.solver.planted.survey import Survey
from hiddenclique.solver.problem import Problem
from hiddenclique.theory import significance
from hiddenclique.theory.regimes import PROVABLE, log10_most_cliques

#: The share of an engine that is unlikely to matter. It is not zero, because a graph's looks can deceive.
_LONG_SHOT = 0.04
#: The share of an engine that only assists another.
_ASSISTING = 0.15
#: The share of the judge where a clique is likely to be the hidden one, so that the search can end soon.
_URGENT = 10.0
#: A graph up to this size gets this much work for a proof, even after its clique has been judged the hidden one.
_SMALL, _SMALL_PROOF = 512, 1e9
#: Local search and proof need the bit matrix. It is not built for a graph that is never stored and is larger than this.
_STORABLE = 20_000
#: Before such a graph is read whole, the degrees of up to this share of its vertices are sampled.
_MOST_SAMPLED = 1 / 8


class Traits:
    """What the choice of a regime rests on."""

    def __init__(self, problem: Problem) -> None:
        graph = problem.graph
        self.n, self.told_k, self.sparse = graph.n, problem.k is not None, graph.is_sparse
        self.unstored = graph.n > _STORABLE and not (graph.bits_at_hand or self.sparse)
        self.weighted, self.has_goal = problem.weights is not None, problem.goal is not None
        #: Whether the degrees could be those of G(n, p).
        self.even = significance.look_even(graph.degrees())
        #: Whether a proof is asked for, or is likely to be quick.
        self.provable = (
            problem.prove or self.sparse or (self.even and log10_most_cliques(graph.n, problem.p) < PROVABLE)
        )


@dataclass(frozen=True)
class Regime:
    """A kind of graph, why it is treated as it is, and each engine's share of the work. A share of 0 leaves it out.

    The proof is branch and bound, the walk is local search, and the hunt is message passing with guessing. The judge
    decides whether a clique plainly is the hidden one, and runs only without k and without `prove`.
    """

    name: str
    applies: Callable[[Traits], bool]
    reason: str
    proof: float
    walk: float
    hunt: float
    judge: float
    #: Whether the walk's share falls as the graph grows, and the hunt's rises, because each is better at one end.
    tilts: bool = False
    #: Whether those two shares fade, because they only assist a proof.
    fades: bool = False


# fmt: off
#: The first regime that applies is taken.
REGIMES = (
    Regime("weighted, to be proved", lambda graph: graph.weighted and graph.provable,
           "The proof leads, and local search raises the weight that it must beat.",
           proof=1, walk=_ASSISTING, hunt=0, judge=0, fades=True),
    Regime("weighted", lambda graph: graph.weighted,
           "Only a proof can end the search. A hidden clique may be the heaviest, so the hunt goes on beside it.",
           proof=1, walk=0.4, hunt=_LONG_SHOT, judge=0),
    Regime("never stored", lambda graph: graph.unstored,
           "Only message passing works without the matrix.",
           proof=0, walk=0, hunt=1, judge=_URGENT),
    Regime("network", lambda graph: graph.sparse and not graph.even,
           "Its cores are small, so a proof is quick, and its hubs mislead message passing.",
           proof=1, walk=_ASSISTING, hunt=0, judge=0),
    Regime("random and provable, told k", lambda graph: graph.provable and graph.even and graph.has_goal,
           "If the clique is there, local search finds it long before the proof would. If not, the proof says so.",
           proof=1, walk=1, hunt=_ASSISTING, judge=0),
    Regime("random and provable", lambda graph: graph.provable and graph.even,
           "The proof leads, and a hidden clique that is found early shortens it.",
           proof=1, walk=_LONG_SHOT, hunt=_ASSISTING, judge=_ASSISTING),
    Regime("structured, to be proved", lambda graph: graph.provable,
           "The proof leads, and local search raises the size that it must beat.",
           proof=1, walk=_ASSISTING, hunt=_LONG_SHOT, judge=_LONG_SHOT, fades=True),
    Regime("random", lambda graph: graph.even,
           "A proof is out of reach. Local search is better on small graphs, and guessing on large ones.",
           proof=_LONG_SHOT, walk=1, hunt=1, judge=_URGENT, tilts=True),
    Regime("structured, told k", lambda graph: graph.told_k,
           "Any clique of that size will do, and local search finds one soonest.",
           proof=1, walk=2, hunt=_LONG_SHOT, judge=0),
    Regime("structured and small", lambda graph: graph.n <= _SMALL,
           "Only a proof can end the search, and it is likely to finish.",
           proof=1, walk=0.4, hunt=_LONG_SHOT, judge=_ASSISTING),
    Regime("structured", lambda graph: True,
           "Only a proof can end the search, unless a large hidden clique is what makes the degrees uneven.",
           proof=1, walk=0.4, hunt=_LONG_SHOT, judge=_URGENT),
)
# fmt: on


def auto(problem: Problem, run: Run) -> Vertices:
    """The largest clique, or for q < 1 the densest k-set, that can be found before the stop rule holds."""
    if problem.q < 1:
        return _dense_set(problem, run)
    graph = problem.graph
    if graph.n <= TINY and not problem.checkpoint and settle_at_once(problem, run.incumbent):
        run.trace["regime"] = "tiny"
        return run.best
    costly = not graph.degrees_at_hand or (graph.n > _STORABLE and not (graph.bits_at_hand or graph.lists_at_hand))
    if costly and problem.weights is None and _settled_by_a_sample(problem, run):
        return run.best
    plan = Plan(problem, run)
    _take_turns(plan.shares, plan.ladder, problem, run)
    if any(isinstance(share.engine, Judge) and share.engine.finished for share in plan.shares):
        run.trace["stands out"] = True
    if plan.traits.sparse or plan.traits.n <= _SMALL:
        take_turns([share for share in plan.shares if share.engine is plan.proof], problem, run, until=_SMALL_PROOF)
    return run.best


class Plan:
    """The engines for a clique problem, and their shares."""

    def __init__(self, problem: Problem, run: Run) -> None:
        bound_by_degrees(problem.graph, run.incumbent)
        self.traits, self.proof, self.ladder = Traits(problem), Proof(problem), Ladder(problem)
        regime = next(regime for regime in REGIMES if regime.applies(self.traits))
        run.trace["regime"] = regime.name
        self.shares = _shares(regime, self.traits, self.proof, Walk(problem, run.budget.seed), self.ladder)
        if regime.judge and problem.k is None and not problem.prove:
            self.shares.insert(0, Share(Judge(problem.graph, run.budget.seed), regime.judge))


def _shares(regime: Regime, traits: Traits, proof: Proof, walk: Walk, ladder: Ladder) -> list[Share]:
    """The regime's shares, with the head starts that let each engine settle an easy graph at once."""
    n, walking, hunting = traits.n, regime.walk, regime.hunt
    if regime.tilts:
        advantage = (WALKABLE / n) ** 3
        walking, hunting = (max(_LONG_SHOT, min(1, share)) for share in (advantage, 1 / advantage))
    # The engine that is cheapest to start goes first: the proof on a small or sparse graph, and else the hunt.
    if traits.sparse or n <= _SMALL:
        proof_set_up, walk_set_up, hunt_set_up = 0.0, 1e5 + 4e6 * traits.sparse, 5e5
    else:
        proof_set_up, walk_set_up, hunt_set_up = n**2, max(n**2 / 10, 2e6), 0.0
    shares = [
        Share(proof, regime.proof, _SMALL_PROOF * (n <= _SMALL and not traits.told_k), proof_set_up),
        Share(walk, walking, 1.5e6, walk_set_up, regime.fades),
        Share(
            ladder, hunting, 40 * ladder.problem.graph.pass_work + 3e6, hunt_set_up, regime.fades or traits.n <= _SMALL
        ),
    ]
    return [share for share in shares if share.part]


def _dense_set(problem: Problem, run: Run) -> Vertices:
    """Hunt until a k-set is significant and about as dense as q."""
    graph, k, q = problem.graph, problem.size, problem.q
    is_network = graph.is_sparse and not significance.look_even(graph.degrees())
    if is_network and problem.offer(run.incumbent, densest(graph, graph.peel()[0][-k:], k, q), "peeling"):
        return run.best
    _take_turns([Share(ladder := Ladder(problem))], ladder, problem, run)
    return run.best


def _take_turns(shares: list[Share], ladder: Ladder, problem: Problem, run: Run) -> None:
    try:
        take_turns(shares, problem, run)
    finally:
        run.scores = ladder.scores


def _settled_by_a_sample(problem: Problem, run: Run) -> bool:
    """Try `sublinear` on a small share of a graph that is costly to read, and say whether the search may end."""
    graph, incumbent = problem.graph, run.incumbent
    run.budget.stage, survey = "sampling", Survey(graph, run.rng("sample"))
    while not try_sample(survey, problem, run):
        if 2 * len(survey.vertices) > _MOST_SAMPLED * graph.n or not survey.double():
            return False
    run.trace["regime"] = "sampled"
    if problem.k is None and not problem.prove and stands_out_alone(survey, incumbent.best):
        run.trace["stands out"] = True
        return True
    return problem.is_settled(incumbent)
