"""The engines that search for a clique side by side, with the shares that the graph's regime gives them."""

from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.local.walk import WALKABLE, Walk
from hiddenclique.solver.planted.judge import Judge
from hiddenclique.solver.planted.ladder import Ladder
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.regimes import LONG_SHOT, Traits, regime_of
from hiddenclique.solver.scheduling import Share

#: The work that a proof on a small graph is always given, because that often finishes it.
SHORT_PROOF = 1e9
#: The head start of local search, in which it finds the best clique of an easy graph.
WALK_HEAD_START = 1.5e6
#: The head start of the hunt is this many passes over the graph, or about one run of message passing.
_HUNT_PASSES = 40
#: It also has this much work for the steps that do not grow with the graph.
_HUNT_OVERHEAD = 3e6

#: On a small or sparse graph the proof starts first, and local search waits for this much work.
_WALK_DELAY = 1e5
#: On a sparse graph it waits this much longer, because it must first build a bit matrix.
_MATRIX_DELAY = 4e6
#: The hunt waits for this much work on either.
_HUNT_DELAY = 5e5
#: On any other graph the hunt starts first. The proof waits for its ordering, at a nanosecond for each entry of the
#: matrix, and local search for a set-up that is this many times as quick.
_WALK_SET_UP_SPEED = 10
#: Where the degrees are uneven, the ordering often settles the problem, so the proof waits this many times less.
_STRUCTURED_HASTE = 10
#: Local search then waits at least for this much work, in which the hunt finds a large clique.
_LEAST_WALK_DELAY = 2e6


class Portfolio:
    """The engines for a clique problem, and their `shares`. Head starts let each settle an easy graph at once."""

    def __init__(self, problem: Problem, run: EngineRun) -> None:
        bound_by_degrees(problem.graph, run.incumbent)
        self._graph = problem.graph
        self.traits = Traits(problem)
        self.regime = regime_of(self.traits)
        #: Whether the proof is the cheapest engine to start, and so goes first. Otherwise the hunt does.
        self.proof_is_cheap = self.traits.sparse or self.traits.small

        self.proof = run.new_proof(problem)
        self.ladder = Ladder(problem)
        self.judge: Judge | None = None
        shares = [self._proof_share(), self._walk_share(Walk(problem, run.budget.seed)), self._hunt_share()]
        if self.regime.judge and problem.k is None and not problem.prove:
            self.judge = Judge(problem.graph, run.budget.seed)
            shares.insert(0, Share(self.judge, self.regime.judge))
        self.shares = [share for share in shares if share.part]

    def _proof_share(self) -> Share:
        head_start = SHORT_PROOF if self.traits.small and not self.traits.told_k else 0.0
        set_up = 0.0 if self.proof_is_cheap else self._graph.n**2 / (1 if self.traits.even else _STRUCTURED_HASTE)
        return Share(self.proof, self.regime.proof, head_start, set_up, fades=self._hunt_leads())

    def _walk_share(self, walk: Walk) -> Share:
        part = _tilted(self._walk_advantage()) if self.regime.tilts else self.regime.walk
        if self.traits.sparse:
            set_up = _WALK_DELAY + _MATRIX_DELAY
        elif self.traits.small:
            set_up = _WALK_DELAY
        else:
            set_up = max(self._graph.n**2 / _WALK_SET_UP_SPEED, _LEAST_WALK_DELAY)
        return Share(walk, part, WALK_HEAD_START, set_up, self.regime.fades or self._hunt_leads())

    def _hunt_share(self) -> Share:
        part = _tilted(1 / self._walk_advantage()) if self.regime.tilts else self.regime.hunt
        head_start = _HUNT_PASSES * self._graph.pass_work + _HUNT_OVERHEAD
        set_up = _HUNT_DELAY if self.proof_is_cheap else 0.0
        return Share(self.ladder, part, head_start, set_up, fades=self.regime.fades or self.traits.small)

    def _hunt_leads(self) -> bool:
        """Whether the graph is random and so large that the other engines find a clique soon or never."""
        return self.regime.tilts and self._walk_advantage() < 2 * LONG_SHOT

    def _walk_advantage(self) -> float:
        """About how many times as good local search is as the hunt, on a random graph of this size."""
        return (WALKABLE / self._graph.n) ** 3


def _tilted(advantage: float) -> float:
    """The share of an engine that is so many times as good as its rival."""
    return max(LONG_SHOT, min(1, advantage))
