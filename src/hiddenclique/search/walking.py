"""Local search, in rounds of equal work over a fixed team of walkers with different rules."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from hiddenclique.core.arrays import Bits, Vertices
from hiddenclique.core.run import Run
from hiddenclique.graph.sparse import SparseGraph
from hiddenclique.kernels import walks
from hiddenclique.kernels.bits import unpack
from hiddenclique.kernels.pool import spread
from hiddenclique.search.problem import Problem
from hiddenclique.theory.significance import look_even

Rule = Callable[[Bits, walks.Walker, int, int], None]


def _wander(penalties: bool, bits: Bits, walker: walks.Walker, goal: int, steps: int) -> None:
    walks.wander(bits, walker, penalties, goal, steps)


def _tabu(tenure: int, bits: Bits, walker: walks.Walker, goal: int, steps: int) -> None:
    walks.tabu_walk(bits, walker, tenure, goal, steps)


_PENALTIES, _PLAIN = partial(_wander, True), partial(_wander, False)
_SHORT_TABU, _LONG_TABU = partial(_tabu, 2), partial(_tabu, 7)
#: In a small graph of even degrees a clique that resists is camouflaged, which penalties see through. In a large
#: one a short tabu finds planted cliques fastest. Structured graphs each favour another rule.
_SMALL_EVEN_TEAM: list[Rule] = [_SHORT_TABU, _SHORT_TABU, *[_PENALTIES] * 6]
_LARGE_EVEN_TEAM: list[Rule] = [*[_SHORT_TABU] * 6, _PENALTIES, _PENALTIES]
_UNEVEN_TEAM: list[Rule] = [_SHORT_TABU, _PLAIN, _PENALTIES, _LONG_TABU] * 2
_SMALL = 1200
#: On random graphs local search and guessing are equally good at about this size, and soon unequal on either side.
WALKABLE = 4000
#: A step costs time in the number of vertices, so of a larger graph only the innermost core is walked.
_MOST_DENSE, _MOST_SPARSE = 16_384, 2048
#: A walker's work in the first round and in the longest, in nanoseconds.
_FIRST_TURN, _LONGEST_TURN = 30_000, 10_000_000


def _ground(problem: Problem, run: Run) -> tuple[Vertices, Bits]:
    """The vertices to walk on, in ascending order, and their bit matrix."""
    graph = problem.graph
    most = _MOST_SPARSE if isinstance(graph, SparseGraph) else _MOST_DENSE
    if graph.n <= most:
        return np.arange(graph.n), graph.to_bits()
    vertices = np.sort(problem.cores.order[min(problem.cores.first_with(len(run.best)), graph.n - 1) :][-most:])
    return vertices, graph.subgraph(vertices).to_bits()


def walk(problem: Problem, run: Run) -> Iterator[float]:
    """Offer ever larger cliques to the run, without end, yielding the work of each round."""
    vertices, bits = _ground(problem, run)
    even_team = _SMALL_EVEN_TEAM if len(vertices) <= _SMALL else _LARGE_EVEN_TEAM
    team = even_team if look_even(problem.graph.degrees()) else _UNEVEN_TEAM
    walkers = [walks.new_walker(bits, seed) for seed in run.rng("walkers").integers(1 << 62, size=len(team)).tolist()]
    for walker in walkers:
        walks.place(bits, walker, vertices[:0])
    step_work, turn, known = 60 + 4 * bits.shape[1], _FIRST_TURN, None
    while True:
        if run.best is not known:
            # Another engine has found a better clique, and one walker goes on from there.
            walks.place(bits, walkers[0], np.flatnonzero(np.isin(vertices, run.best, kind="table")))
        goal, steps = int(min(run.bound, problem.goal or len(vertices))), 1 + turn // step_work
        try:
            spread(partial(_take_turn, team, bits, walkers, goal, steps), len(team), len(team) * turn)
        finally:
            leader = max(walkers, key=lambda walker: walker.record)
            run.offer(vertices[unpack(leader.best, len(vertices))], "local-search")
        known = run.best
        run.count("steps", steps * len(team))
        yield len(team) * turn
        turn = min(2 * turn, _LONGEST_TURN)


def _take_turn(team: list[Rule], bits: Bits, walkers: list[walks.Walker], goal: int, steps: int, i: int) -> None:
    team[i](bits, walkers[i], goal, steps)
