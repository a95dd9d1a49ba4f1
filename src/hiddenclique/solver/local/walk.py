"""Local search for cliques: a team of walkers each move from one clique to the next, by the rules of `rules.py`."""

import math
from functools import partial

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.seeds import SEED_BITS, stream
from hiddenclique.core.weights import HEAVIEST
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.native.bits import row_words, unpack
from hiddenclique.solver.engine import Piece
from hiddenclique.solver.local.rules import WalkRule, rules_for, size_step_work
from hiddenclique.solver.local.team import Team
from hiddenclique.solver.local.walk_kernel import Walker
from hiddenclique.solver.local.weighted_walk_kernel import WeightedWalker
from hiddenclique.solver.problem import Problem

#: On random graphs local search and guessing are equally good at about this size, and soon unequal on either side.
WALKABLE = 4000
#: A step costs time in the number of vertices, so of a larger graph only the innermost core is walked.
_MOST_DENSE = 16_384
#: The same for a sparse graph, whose large cliques lie in a small core.
_MOST_SPARSE = 2048
#: After s seconds of work there are this many times √s walkers, so that both their number and their walks grow.
_GROWTH = 4

#: The fit of `work_to_find` for the logarithm of the steps: its constant, and the factor of each term.
_FIT_CONSTANT = 4
_FIT_LUCK = 0.14
_FIT_SIGNAL = 2.6
_FIT_VERTICES = 0.5
#: The logarithm is cut off here, far beyond any search, so that its exponential cannot overflow.
_HOPELESS = 100
#: However large the clique is, a walker must come upon it, which takes a step for each so many vertices.
_VERTICES_PER_STEP = 10
#: It must then climb the clique, which takes so many steps for each member.
_STEPS_PER_MEMBER = 2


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
    log_steps = _FIT_CONSTANT + _FIT_LUCK * luck - _FIT_SIGNAL * math.log(size_over_noise) + _FIT_VERTICES * math.log(n)
    steps = math.exp(min(log_steps, _HOPELESS)) + n / _VERTICES_PER_STEP + _STEPS_PER_MEMBER * k
    return steps * size_step_work(row_words(n))


class Walk(Team[Walker | WeightedWalker]):
    """Offers ever larger or heavier cliques, without end. Its first round sets the walkers up."""

    def __init__(self, problem: Problem, seed: int) -> None:
        super().__init__(seed, "search/walkers")
        self.problem = problem
        #: The value of the incumbent's clique after the last round.
        self._known_value = -1
        self._pieces_lent = 0

    def can_lend(self, incumbent: Incumbent) -> bool:
        return True

    def lend(self, incumbent: Incumbent, work: float, ways: int) -> Piece:
        """A piece is a new team, of which one walker starts from the best clique."""
        self._pieces_lent += 1
        seed = int(stream(self._seed, f"search/team {self._pieces_lent}").integers(1 << SEED_BITS))
        return Piece(partial(Walk, seed=seed), work)

    def _set_up(self, incumbent: Incumbent) -> None:
        """Choose the vertices to walk, and the rules."""
        graph = self.problem.graph
        weights = self.problem.weights
        if graph.n <= most_walked(graph):
            self._vertices = np.arange(graph.n)
            self._bits = graph.to_bits()
        else:
            self._vertices = self._innermost_core(incumbent)
            self._bits = graph.subgraph(self._vertices).to_bits()
        self._weights = None if weights is None else weights[self._vertices]
        self._rules = rules_for(graph.degrees(), len(self._vertices), weighted=weights is not None)

    def _innermost_core(self, incumbent: Incumbent) -> Vertices:
        """The last vertices of the smallest-last order: at least one, and no more than can be walked or can help."""
        graph = self.problem.graph
        cores = self.problem.cores
        first = graph.n - most_walked(graph)
        if self.problem.weights is None:
            first = max(first, cores.first_with(incumbent.value))
        return np.sort(cores.order[min(first, graph.n - 1) :])

    def _rule_of(self, number: int) -> WalkRule:
        return self._rules[number % len(self._rules)]

    def _new_member(self, number: int, seed: int) -> Walker | WeightedWalker:
        walker: Walker | WeightedWalker = self._rule_of(number).new_walker(self._bits, self._weights, seed)
        return walker

    def _best_set(self, member: Walker | WeightedWalker) -> Vertices:
        return self._vertices[unpack(member.best, len(self._vertices))]

    def _round(self, incumbent: Incumbent) -> float:
        if not self._members:
            self._set_up(incumbent)
        seconds = self.spent / 1e9
        self._grow_to(max(len(self._rules), int(_GROWTH * math.sqrt(seconds))))
        if incumbent.value != self._known_value:
            # Another engine has found a better clique, and one walker goes on from there.
            clique = np.flatnonzero(np.isin(self._vertices, incumbent.best, kind="table"))
            self._rule_of(0).place(self._bits, self._members[0], clique)
        goal = min(incumbent.upper_bound, self.problem.goal or HEAVIEST)
        steps = 1 + self._turn // self._rule_of(0).step_work(self._bits)

        def advance(number: int) -> None:
            self._rule_of(number).walk(self._bits, self._members[number], goal, steps)

        work = self._take_turns(advance, incumbent)
        self._known_value = incumbent.value
        self.counts["steps"] += steps * len(self._members)
        return work
