"""The kinds of graph that the default method tells apart, and each engine's share of the work on them."""

from collections.abc import Callable
from dataclasses import dataclass

from hiddenclique.solver.problem import Problem
from hiddenclique.theory.regimes import PROVABLE, log10_most_cliques
from hiddenclique.theory.significance import look_even

#: The share of an engine that is unlikely to matter. It is not zero, because a graph's looks can deceive.
LONG_SHOT = 0.04
#: The share of an engine that only assists another.
_ASSISTING = 0.15
#: The share of local search beside a hard proof, where its clique is the answer if the time runs out.
_FALLBACK = 0.4
#: The share of the judge where a clique is likely to be the hidden one, so that the search can end soon.
_URGENT = 10.0
#: Up to this many vertices, a proof is likely to finish.
_MOST_SMALL = 512
#: Local search and proof need the bit matrix. It is not built for a graph that is never stored and is larger than this.
MOST_STORED = 20_000


class Traits:
    """What the choice of a regime rests on."""

    def __init__(self, problem: Problem) -> None:
        graph = problem.graph
        self.small = graph.n <= _MOST_SMALL
        self.sparse = graph.is_sparse
        self.unstored = graph.n > MOST_STORED and not (graph.bits_at_hand or self.sparse)
        self.weighted = problem.weights is not None
        self.told_k = problem.k is not None
        self.has_goal = problem.goal is not None
        #: Whether the degrees could be those of G(n, p).
        self.even = look_even(graph.degrees())
        #: Whether a proof is asked for, or is likely to be quick.
        self.provable = problem.prove or self.sparse or (self.even and _has_few_cliques(problem))


def _has_few_cliques(problem: Problem) -> bool:
    return log10_most_cliques(problem.graph.n, problem.p) < PROVABLE


@dataclass(frozen=True)
class SearchRegime:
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
    SearchRegime("weighted, to be proved", lambda graph: graph.weighted and graph.provable,
                 "The proof leads, and local search raises the weight that it must beat.",
                 proof=1, walk=_ASSISTING, hunt=0, judge=0, fades=True),
    SearchRegime("weighted", lambda graph: graph.weighted,
                 "Only a proof can end the search. A hidden clique may be the heaviest, so the hunt goes on beside it.",
                 proof=1, walk=_FALLBACK, hunt=LONG_SHOT, judge=0),
    SearchRegime("never stored", lambda graph: graph.unstored,
                 "Only message passing works without the matrix.",
                 proof=0, walk=0, hunt=1, judge=_URGENT),
    SearchRegime("network", lambda graph: graph.sparse and not graph.even,
                 "Its cores are small, so a proof is quick, and its hubs mislead message passing.",
                 proof=1, walk=_ASSISTING, hunt=0, judge=0),
    SearchRegime("random and provable, told k", lambda graph: graph.provable and graph.even and graph.has_goal,
                 "If the clique is there, local search finds it long before the proof. If not, the proof says so.",
                 proof=1, walk=1, hunt=_ASSISTING, judge=0),
    SearchRegime("random and provable", lambda graph: graph.provable and graph.even,
                 "The proof leads, and a hidden clique that is found early shortens it.",
                 proof=1, walk=LONG_SHOT, hunt=_ASSISTING, judge=_ASSISTING),
    SearchRegime("structured, to be proved", lambda graph: graph.provable,
                 "The proof leads, and local search raises the size that it must beat.",
                 proof=1, walk=_ASSISTING, hunt=LONG_SHOT, judge=LONG_SHOT, fades=True),
    SearchRegime("random", lambda graph: graph.even,
                 "A proof is out of reach. Local search is better on small graphs, and guessing on large ones.",
                 proof=LONG_SHOT, walk=1, hunt=1, judge=_URGENT, tilts=True),
    SearchRegime("structured, told k", lambda graph: graph.told_k,
                 "Any clique of that size will do, and local search finds one soonest.",
                 proof=1, walk=2, hunt=LONG_SHOT, judge=0),
    SearchRegime("structured and small", lambda graph: graph.small,
                 "Only a proof can end the search, and it is likely to finish.",
                 proof=1, walk=_FALLBACK, hunt=LONG_SHOT, judge=_ASSISTING),
    SearchRegime("structured", lambda graph: True,
                 "Only a proof can end the search, unless a large hidden clique is what makes the degrees uneven.",
                 proof=1, walk=_FALLBACK, hunt=LONG_SHOT, judge=_URGENT),
)
# fmt: on


def regime_of(traits: Traits) -> SearchRegime:
    """The regime of a graph with these traits."""
    return next(regime for regime in REGIMES if regime.applies(traits))
