"""The heaviest independent set of a thin graph, as the heaviest clique of its `Complement`.

Reductions shrink the graph. Each component, or connected piece, of what is left gets a greedy set and a bound, and
where those differ, a search of its own.
"""

import heapq

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import SLICE_WORK, check
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.weights import HEAVIEST, heaviest_sum
from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.sparse import SparseAdjacency, as_sparse
from hiddenclique.solver.engine_run import EngineRun
from hiddenclique.solver.exact.tiny import TINY, idle_lane, tiny_graph
from hiddenclique.solver.independent import tiny_pieces_kernel
from hiddenclique.solver.independent.elimination import Elimination
from hiddenclique.solver.independent.greedy import greedy_bounds, greedy_sets, weights_of
from hiddenclique.solver.independent.reduction import SHRINKING_ROUNDS, Reduction, reduced
from hiddenclique.solver.independent.splitting import Splitting
from hiddenclique.solver.local.chains import Pushing
from hiddenclique.solver.portfolio import Portfolio
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.scheduling import Share
from hiddenclique.theory.significance import look_even

#: A graph is thin if it has no more than this density. In a denser one, reductions achieve little.
_THIN_DENSITY = 0.1
#: A small graph is also thin up to this mean degree, because the reductions work on vertices of low degree.
_THIN_DEGREE = 16
#: The engines for cliques need a bit matrix, so they run on the complement of a component of up to this many vertices.
_MOST_COMPLEMENTED = 2048
#: A random component may have this many, because message passing can find a hidden set in it.
_MOST_RANDOM = 20_000
#: That takes at least this mean degree.
_PASSING_DEGREE = 30
#: The share of the chains beside those engines. They lead, because they are the best local search on a thin graph.
_CHAINS_SHARE = 1.5
#: The share of further reductions, which are the only way to a proof for most thin graphs.
_ELIMINATION_SHARE = 3.0
#: Their rounds cannot be cut up, so they wait for this much work for each edge while the chains improve the greedy set.
_ELIMINATION_WAIT = 200
#: The share of splitting into cases. It waits for this much work, because importing HiGHS costs as much.
_SPLITTING_SHARE = 6.0
_SPLITTING_WAIT = 1e8
#: A round of reductions is undone unless it leaves at most this share of the graph's size.
_WORTH_A_ROUND = 0.97
#: After a round of so much work, the run gets a set, in case the time runs out in the next.
_LONG_ROUND = 1e8
#: A component's work in one visit, after which the others have their turn.
_VISIT_WORK = 2e7
#: The work for each vertex of turning a set of the reduced graph into one of the original.
_LIFTING_WORK = 20
#: That is done only after this many times as much searching, so that it takes a small share of the time.
_LIFTS_APART = 10


def is_thin(problem: Problem) -> bool:
    """Whether a problem is on a complement, and `independent_set` suits it better than the engines for cliques do."""
    if not isinstance(problem.graph, Complement) or problem.q < 1 or problem.given_p is not None:
        return False
    graph = problem.graph.original
    if not (graph.lists_at_hand or graph.bits_at_hand):
        return False
    if problem.weights is not None and heaviest_sum(problem.weights, graph.n) > HEAVIEST:
        return False
    return graph.density <= _THIN_DENSITY or 2 * graph.m <= _THIN_DEGREE * graph.n


def independent_set(problem: Problem, run: EngineRun) -> Vertices:
    """Search until every component is settled, or the problem is."""
    assert isinstance(problem.graph, Complement)
    run.budget.stage = "reducing"
    run.trace["regime"] = "independent set"
    standings = _Standings(_shrunk(problem, run), run)
    try:
        standings.settle_tiny_pieces()
        _visit_in_turn(standings, problem, run)
    finally:
        standings.report()
    return run.best


def _shrunk(problem: Problem, run: EngineRun) -> Reduction:
    """The graph after the rounds that make it no larger, for as long as they help."""
    assert isinstance(problem.graph, Complement)
    reduction = reduced(as_sparse(problem.graph.original), problem.weights, run.incumbent)
    for level in range(SHRINKING_ROUNDS):
        if not reduction.rest.graph.n:
            break
        if reduction.work > _LONG_ROUND:
            run.incumbent.offer(reduction.lifted(greedy_sets(reduction.rest)), "reductions")
        further = reduction.further(level)
        if further.rest.size > _WORTH_A_ROUND * reduction.rest.size:
            break
        reduction = further
    return reduction


class _Standings:
    """The best set and the bound of each component. Together they give those of the whole graph."""

    def __init__(self, reduction: Reduction, run: EngineRun) -> None:
        self._reduction = reduction
        self._incumbent = run.incumbent
        self.rest = reduction.rest
        self.sizes = np.diff(self.rest.cuts)
        run.trace |= {"vertices left": self.rest.graph.n, "pieces": len(self.sizes)}

        #: A flag for each vertex that is left, which says whether it is in its component's best set.
        self.chosen = greedy_sets(self.rest, reduction.kept(run.incumbent.best))
        self.values = weights_of(self.rest, self.chosen)
        self._found_by = "reductions"
        # The first set is offered at once, because the time may run out while the bounds are found.
        self._report_set()

        self.bounds = greedy_bounds(self.rest)
        if reduction.is_halved:
            self.bounds = np.minimum(self.bounds, self.sizes // 2)
        self._reason = "a cover by cliques, or a matching" if self.rest.graph.n else "reductions"
        self._report_bound()

    @property
    def value(self) -> int:
        """The value of the whole graph's set, at least."""
        return self._reduction.offset + int(self.values.sum())

    def span(self, i: int) -> slice:
        """The vertices of component i."""
        return slice(int(self.rest.cuts[i]), int(self.rest.cuts[i + 1]))

    def subgraph(self, i: int) -> SparseAdjacency:
        """Component i as a graph of its own."""
        span = self.span(i)
        offsets = self.rest.graph.offsets[span.start : span.stop + 1]
        targets = self.rest.graph.targets[offsets[0] : offsets[-1]]
        return SparseAdjacency(offsets - offsets[0], targets - np.int32(span.start))

    def settle_tiny_pieces(self) -> None:
        """Prove those pieces that are too small to be worth engines of their own."""
        numbers = np.flatnonzero((self.values < self.bounds) & (self.sizes <= TINY))
        if not len(numbers):
            return
        rest = self.rest
        arrays = rest.graph.offsets, rest.graph.targets, rest.weights, rest.cuts, self.chosen, self.values, self.bounds
        graph = tiny_graph(empty_bits(TINY))
        lane = idle_lane(graph, weighted=True)
        self._found_by = "exact"
        self._reason = "branch and bound"
        while len(numbers):
            check()
            done = tiny_pieces_kernel.settle(tiny_pieces_kernel.Pieces(*arrays), numbers, graph, lane, SLICE_WORK)
            numbers = numbers[done:]

    def update(self, i: int, incumbent: Incumbent) -> None:
        """Take the set and the bound of a search in component i, where they are better."""
        if incumbent.value > self.values[i]:
            flags = np.zeros(self.sizes[i], np.bool_)
            flags[incumbent.best] = True
            # This is one assignment, so that Ctrl-C cannot leave a mixture of two sets.
            self.chosen[self.span(i)] = flags
            self.values[i] = incumbent.value
            self._found_by = incumbent.found_by
        if incumbent.upper_bound < self.bounds[i]:
            self.bounds[i], self._reason = incumbent.bounds[-1]

    def report(self) -> None:
        """Give the run's incumbent the set and the bound of the whole graph."""
        self._report_set()
        self._report_bound()

    def _report_set(self) -> None:
        self._incumbent.offer(self._reduction.lifted(self.chosen), self._found_by)

    def _report_bound(self) -> None:
        self._incumbent.tighten(self._reduction.offset + int(self.bounds.sum()), self._reason)


def _visit_in_turn(standings: _Standings, problem: Problem, run: EngineRun) -> None:
    """Give the unsettled components equal work, the smallest first, until they or the problem are settled."""
    unsettled = np.flatnonzero(standings.values < standings.bounds).tolist()
    # A heap of each component's work so far, its size and its number.
    waiting = sorted((0.0, int(standings.sizes[i]), i) for i in unsettled)
    searches: dict[int, _ComponentSearch] = {}
    unreported_work = 0.0
    while waiting and not problem.is_settled(run.incumbent):
        run.check()
        work, size, i = heapq.heappop(waiting)
        if i not in searches:
            searches[i] = _ComponentSearch(standings, i, problem, run, alone=len(unsettled) == 1)
        try:
            is_over = searches[i].visit(until=work + _VISIT_WORK)
        finally:
            standings.update(i, searches[i].incumbent)
        if is_over:
            del searches[i]
        else:
            heapq.heappush(waiting, (work + _VISIT_WORK, size, i))
        unreported_work += _VISIT_WORK
        if unreported_work > _LIFTS_APART * _LIFTING_WORK * problem.graph.n:
            unreported_work = 0.0
            standings.report()


class _ComponentSearch:
    """The search in component i, which starts from its greedy set and bound. It may be `alone` in being unsettled."""

    def __init__(self, standings: _Standings, i: int, whole: Problem, run: EngineRun, alone: bool) -> None:
        graph = standings.subgraph(i)
        span = standings.span(i)
        weights = standings.rest.weights[span]
        problem_weights = None if (weights == 1).all() else weights
        self.incumbent = Incumbent(graph.n, problem_weights)
        self.incumbent.offer(np.flatnonzero(standings.chosen[span]))
        self.incumbent.tighten(int(standings.bounds[i]), "")

        # Only a component that is searched alone knows how large its own set must be.
        k = None
        if alone and whole.k is not None and whole.k > standings.value and problem_weights is None:
            k = min(graph.n, self.incumbent.value + whole.k - standings.value)
        is_complemented = _suits_clique_engines(graph)
        complement = complement_of(graph) if is_complemented else Complement(graph)
        problem = Problem(complement, k, prove=whole.prove or not alone, weights=problem_weights)

        # The workers keep to one problem until it is over, and the chains have no pieces to lend them.
        cluster = run.cluster if alone and is_complemented else None
        self._run = EngineRun(run.budget, self.incumbent, trace=run.trace, checkpoint=run.checkpoint, cluster=cluster)
        shares = [
            Share(Pushing(graph, weights, standings.chosen[span], run.budget.seed), _CHAINS_SHARE),
            Share(Elimination(graph, weights), _ELIMINATION_SHARE, set_up=_ELIMINATION_WAIT * graph.m),
        ]
        if graph.n <= _MOST_COMPLEMENTED:
            shares.append(Share(Splitting(graph, weights), _SPLITTING_SHARE, set_up=_SPLITTING_WAIT))
        if is_complemented:
            shares += Portfolio(problem, self._run).shares
        self._schedule = self._run.schedule(shares, problem)

    def visit(self, until: float) -> bool:
        """Search until the engines are due past `until`, or with workers to the end. Returns whether it is over."""
        if self._run.cluster is None:
            self._schedule.take_turns(until)
        else:
            self._run.take_turns(self._schedule.shares, self._schedule.problem)
        return self._schedule.is_over()


def _suits_clique_engines(graph: SparseAdjacency) -> bool:
    """Whether a component is small, or else random and dense enough for message passing."""
    if graph.n <= _MOST_COMPLEMENTED:
        return True
    return graph.n <= _MOST_RANDOM and 2 * graph.m >= _PASSING_DEGREE * graph.n and look_even(graph.degrees())
