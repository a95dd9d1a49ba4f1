"""Local search: several walkers each move from one clique to the next, by adding and swapping vertices.

No one rule for the moves is best on every graph, so the walkers form a team with different rules.
"""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices, no_vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import stream
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.native.bits import row_words, unpack
from hiddenclique.native.pool import MOST_THREADS, spread
from hiddenclique.solver.engine import Engine, Piece
from hiddenclique.solver.local import walk_kernel as walks
from hiddenclique.solver.local import weighted_walk_kernel as pushing
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.significance import look_even


def _step_work(words: int) -> int:
    """The work of one step of a walker that seeks size, on rows of so many words."""
    return 60 + 4 * words


class Rule(NamedTuple):
    """How a walker moves; see `walk_kernel`. With a `tenure` it is a tabu walk, and otherwise it wanders."""

    tenure: int = 0
    penalties: bool = False

    def new_walker(self, bits: Bits, weights: Array | None, seed: int) -> walks.Walker:
        """A walker at the empty clique."""
        walker = walks.new_walker(bits, seed)
        self.place(bits, walker, no_vertices())
        return walker

    def place(self, bits: Bits, walker: walks.Walker, clique: Vertices) -> None:
        """Move a walker to a clique."""
        walks.place(bits, walker, clique)

    def step_work(self, bits: Bits) -> int:
        """The work of one step, in nanoseconds."""
        return _step_work(bits.shape[1])

    def walk(self, bits: Bits, walker: walks.Walker, goal: int, steps: int) -> None:
        """Take some steps, or fewer if a clique of size `goal` turns up."""
        if self.tenure:
            walks.tabu_walk(bits, walker, self.tenure, goal, steps)
        else:
            walks.wander(bits, walker, self.penalties, goal, steps)


class Pushing(NamedTuple):
    """The same for a walker that seeks weight; see `solver.local.weighted_walk_kernel`."""

    tenure: int
    patience: int

    def new_walker(self, bits: Bits, weights: Array, seed: int) -> pushing.Pusher:
        return pushing.new_pusher(bits, weights, seed)

    def place(self, bits: Bits, walker: pushing.Pusher, clique: Vertices) -> None:
        pushing.place(bits, walker, clique)

    def step_work(self, bits: Bits) -> int:
        return 60 + len(bits) // 2

    def walk(self, bits: Bits, walker: pushing.Pusher, goal: int, steps: int) -> None:
        pushing.push_walk(bits, walker, self.tenure, self.patience, goal, steps)


#: Some graphs want many short walks, and others long ones.
_WEIGHING_TEAM = [Pushing(tenure, patience) for patience in (100, 4000, 400, 1500) for tenure in (7, 2)]
_PLAIN, _PENALTIES, _SHORT_TABU, _LONG_TABU = Rule(), Rule(penalties=True), Rule(tenure=2), Rule(tenure=7)
#: If a clique is hard to find in a small graph of even degrees, it was probably hidden among vertices of low degree,
#: which the penalties lead to. In a large one, a short tabu finds planted cliques fastest. Graphs with uneven degrees
#: each favour another rule, so their team has all four.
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
#: After s seconds of work there are this many times √s walkers, so that both their number and their walks grow.
_GROWTH = 4


def most_walked(graph: Adjacency) -> int:
    """The most vertices of a graph that local search takes on."""
    return _MOST_SPARSE if graph.is_sparse else _MOST_DENSE


def work_to_find(n: int, k: float, p: float) -> float:
    """The mean work until local search meets a clique of k in G(n, p), if its members have low degrees.

    This is a fit to semirandom and camouflaged cliques, for n from 600 to 12,000 and p from 0.1 to 0.85, and is mostly
    right to a factor of two. Its first term is the cost of picking members by luck until they dominate their common
    neighbours. A clique whose members have ordinary degrees is found about four times sooner.
    """
    luck = math.log(n / k) ** 2 / -math.log(p)
    size_over_noise = k / math.sqrt(n * p / (1 - p))
    log_steps = 4 + 0.14 * luck - 2.6 * math.log(size_over_noise) + 0.5 * math.log(n)
    # However large the clique is, a walker must come upon it and then climb it.
    steps = math.exp(min(log_steps, 100)) + n / 10 + 2 * k
    return steps * _step_work(row_words(n))


class Walk(Engine):
    """Offers ever larger cliques, without end. Its first round sets the walkers up."""

    stage = "local search"

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__()
        self.problem, self._seed, self._turn = problem, seed, _FIRST_TURN
        self._walkers: list[Any] = []
        #: The value of the incumbent's clique after the last round.
        self._known = -1
        self._lent = 0

    def can_lend(self, incumbent: Incumbent) -> bool:
        return True

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece:
        """A piece is a new team, of which one walker starts from the best clique."""
        self._lent += 1
        return Piece(partial(Walk, seed=int(stream(self._seed, f"search/team {self._lent}").integers(1 << 48))), work)

    def _set_up(self, incumbent: Incumbent) -> None:
        graph, weights = self.problem.graph, self.problem.weights
        most = most_walked(graph)
        if graph.n <= most:
            self._vertices, self._bits = np.arange(graph.n), graph.to_bits()
        else:
            cores = self.problem.cores
            first = cores.first_with(incumbent.value) if weights is None else 0
            self._vertices = np.sort(cores.order[min(first, graph.n - 1) :][-most:])
            self._bits = graph.subgraph(self._vertices).to_bits()
        even_team = _SMALL_EVEN_TEAM if len(self._vertices) <= _SMALL else _LARGE_EVEN_TEAM
        team = even_team if look_even(graph.degrees()) else _UNEVEN_TEAM
        self._team: list[Any] = team if weights is None else _WEIGHING_TEAM
        self._weights = None if weights is None else weights[self._vertices]
        self._seeds = stream(self._seed, "search/walkers").integers(1 << 62, size=MOST_THREADS).tolist()

    def _round(self, incumbent: Incumbent) -> float:
        if not self._walkers:
            self._set_up(incumbent)
        vertices, bits, team, walkers = self._vertices, self._bits, self._team, self._walkers
        count = min(MOST_THREADS, max(len(team), int(_GROWTH * math.sqrt(self.spent / 1e9))))
        rules = [team[i % len(team)] for i in range(count)]
        walkers += [rules[i].new_walker(bits, self._weights, self._seeds[i]) for i in range(len(walkers), count)]
        if incumbent.value != self._known:
            # Another engine has found a better clique, and one walker goes on from there.
            team[0].place(bits, walkers[0], np.flatnonzero(np.isin(vertices, incumbent.best, kind="table")))
        goal = min(incumbent.upper_bound, self.problem.goal or HEAVIEST)
        steps, work = 1 + self._turn // team[0].step_work(bits), count * self._turn
        try:
            spread(lambda i: rules[i].walk(bits, walkers[i], goal, steps), count, work)
        finally:
            leader = max(walkers, key=lambda walker: walker.record)
            incumbent.offer(vertices[unpack(leader.best, len(vertices))], "local-search")
        self._known, self._turn = incumbent.value, min(2 * self._turn, _LONGEST_TURN)
        self.counts["steps"] += steps * count
        return work
