"""Local search, in rounds of equal work over a fixed team of walkers with different rules."""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Bits, no_vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import stream
from hiddenclique.kernels import walks
from hiddenclique.kernels.bits import unpack
from hiddenclique.kernels.pool import spread
from hiddenclique.search.engine import Engine
from hiddenclique.search.problem import Problem
from hiddenclique.theory.significance import look_even


class Rule(NamedTuple):
    """How a walker moves; see `kernels.walks`. With a `tenure` it is a tabu walk, and otherwise it wanders."""

    tenure: int = 0
    penalties: bool = False

    def walk(self, bits: Bits, walker: walks.Walker, goal: int, steps: int) -> None:
        """Take some steps, or fewer if a clique of size `goal` turns up."""
        if self.tenure:
            walks.tabu_walk(bits, walker, self.tenure, goal, steps)
        else:
            walks.wander(bits, walker, self.penalties, goal, steps)


_PLAIN, _PENALTIES, _SHORT_TABU, _LONG_TABU = Rule(), Rule(penalties=True), Rule(tenure=2), Rule(tenure=7)
#: In a small graph of even degrees a clique that resists is camouflaged, which penalties see through. In a large
#: one a short tabu finds planted cliques fastest. Structured graphs each favour another rule.
_SMALL_EVEN_TEAM = [_SHORT_TABU, _SHORT_TABU, *[_PENALTIES] * 6]
_LARGE_EVEN_TEAM = [*[_SHORT_TABU] * 6, _PENALTIES, _PENALTIES]
_UNEVEN_TEAM = [_SHORT_TABU, _PLAIN, _PENALTIES, _LONG_TABU] * 2
_SMALL = 1200
#: On random graphs local search and guessing are equally good at about this size, and soon unequal on either side.
WALKABLE = 4000
#: A step costs time in the number of vertices, so of a larger graph only the innermost core is walked.
_MOST_DENSE, _MOST_SPARSE = 16_384, 2048
#: A walker's work in the first round and in the longest, in nanoseconds.
_FIRST_TURN, _LONGEST_TURN = 30_000, 10_000_000


class Walk(Engine):
    """Offers ever larger cliques, without end. Its first round sets the walkers up."""

    stage = "local search"

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__()
        self.problem, self._seed, self._turn = problem, seed, _FIRST_TURN
        self._walkers: list[walks.Walker] = []
        #: The size of the incumbent's clique after the last round.
        self._known = -1

    def _set_up(self, incumbent: Incumbent) -> None:
        graph = self.problem.graph
        most = _MOST_SPARSE if graph.is_sparse else _MOST_DENSE
        if graph.n <= most:
            self._vertices, self._bits = np.arange(graph.n), graph.to_bits()
        else:
            cores = self.problem.cores
            self._vertices = np.sort(cores.order[min(cores.first_with(len(incumbent.best)), graph.n - 1) :][-most:])
            self._bits = graph.subgraph(self._vertices).to_bits()
        even_team = _SMALL_EVEN_TEAM if len(self._vertices) <= _SMALL else _LARGE_EVEN_TEAM
        self._team = even_team if look_even(graph.degrees()) else _UNEVEN_TEAM
        seeds = stream(self._seed, "search/walkers").integers(1 << 62, size=len(self._team)).tolist()
        self._walkers = [walks.new_walker(self._bits, seed) for seed in seeds]
        for walker in self._walkers:
            walks.place(self._bits, walker, no_vertices())

    def _round(self, incumbent: Incumbent) -> float:
        if not self._walkers:
            self._set_up(incumbent)
        vertices, bits, team, walkers = self._vertices, self._bits, self._team, self._walkers
        if len(incumbent.best) != self._known:
            # Another engine has found a better clique, and one walker goes on from there.
            walks.place(bits, walkers[0], np.flatnonzero(np.isin(vertices, incumbent.best, kind="table")))
        goal = min(incumbent.upper_bound, self.problem.goal or len(vertices))
        steps, work = 1 + self._turn // (60 + 4 * bits.shape[1]), len(team) * self._turn
        try:
            spread(lambda i: team[i].walk(bits, walkers[i], goal, steps), len(team), work)
        finally:
            leader = max(walkers, key=lambda walker: walker.record)
            incumbent.offer(vertices[unpack(leader.best, len(vertices))], "local-search")
        self._known, self._turn = len(incumbent.best), min(2 * self._turn, _LONGEST_TURN)
        self.counts["steps"] += steps * len(team)
        return work
