"""The heaviest independent set of a thin graph, as the heaviest clique of its `Complement`.

Reductions shrink the graph. Each connected piece of what is left gets a greedy set and a bound, and where those differ,
a search of its own.
"""

import heapq
import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.core.run import Run
from hiddenclique.core.weights import HEAVIEST, heaviest_sum
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.sparse import SparseAdjacency, as_sparse, slices
from hiddenclique.recovery.cleaning import add_in_order
from hiddenclique.solver.engine import Share, is_over, take_turns
from hiddenclique.solver.independent import bounds_kernel as covering
from hiddenclique.solver.independent.reduction import Reduction, Rest
from hiddenclique.solver.local import annealing_kernel as annealing
from hiddenclique.solver.local.annealing import Annealing
from hiddenclique.solver.methods.auto import Plan
from hiddenclique.solver.problem import Problem
from hiddenclique.theory.significance import look_even

#: A graph is thin if it has no more than this density, or this mean degree. In any other, reductions achieve little.
_THIN_DENSITY, _THIN_DEGREE = 0.1, 16
#: The engines for cliques run on the complement of a piece of up to this many vertices. A random piece that is dense
#: enough for message passing may be larger.
_MOST_COMPLEMENTED, _MOST_RANDOM, _PASSING_DEGREE = 2048, 20_000, 30
#: Annealing's share beside those engines, and a piece's work in one visit, in nanoseconds.
_ANNEALING, _VISIT = 1.5, 2e7
#: Turning a set of the reduced graph into one of the original costs about 20 ns a vertex. It is done only after ten
#: times as much work, so that it takes at most a tenth of the time.
_LIFTING = 10 * 20
#: A weight of 0 counts as this in a ratio, which puts its vertex after those that weigh anything.
_NO_WEIGHT = 1e-12


def _original(problem: Problem) -> Adjacency:
    assert isinstance(problem.graph, Complement)
    return problem.graph.original


def is_thin(problem: Problem) -> bool:
    """Whether `independent_set` suits a problem on a complement better than the engines for cliques do."""
    graph, weights = _original(problem), problem.weights
    stored = graph.lists_at_hand or graph.bits_at_hand
    plain = (
        problem.q == 1 and problem.given_p is None and (weights is None or heaviest_sum(weights, graph.n) <= HEAVIEST)
    )
    return stored and plain and (graph.density <= _THIN_DENSITY or 2 * graph.m <= _THIN_DEGREE * graph.n)


def made_maximal(problem: Problem, vertices: Vertices) -> Vertices:
    """An independent set with every vertex added that still fits.

    This runs after the deadline, so it takes the graph as it is stored.
    """
    graph = _original(problem)
    chosen = np.zeros(graph.n, np.bool_)
    chosen[vertices] = True
    free = _cheapest_first(graph, problem.weights, np.flatnonzero((graph.count_in(vertices) == 0) & ~chosen))
    if graph.lists_at_hand:
        _fill(as_sparse(graph), free, chosen)
    else:
        chosen[add_in_order(problem.graph, free)] = True
    return np.flatnonzero(chosen)


def _fill(graph: SparseAdjacency, order: Vertices, chosen: Array) -> None:
    """Go through `order`, and choose each vertex that has no chosen neighbour."""
    for some in slices(graph.degrees()[order]):
        annealing.fill(graph.offsets, graph.targets, order[some], chosen)


def _cheapest_first(graph: Adjacency, weights: Array | None, vertices: Vertices) -> Vertices:
    """Ascending vertices in the order of the neighbours that they rule out, for each unit of their weight."""
    costs = graph.degrees()[vertices] + 1
    if weights is not None:
        # Positive floats of 32 bits are ordered as their bits are.
        costs = (costs / np.maximum(weights[vertices], _NO_WEIGHT)).astype(np.float32).view(np.int32).astype(np.int64)
    # Sorting keys is many times as fast as a stable `argsort`, which could not be cut short.
    return np.asarray(np.sort(costs << 32 | vertices) & 0xFFFFFFFF)


def independent_set(problem: Problem, run: Run) -> Vertices:
    """Search until every piece is settled, or the problem is."""
    run.budget.stage, run.trace["regime"] = "reducing", "independent set"
    reduction = Reduction(as_sparse(_original(problem)), problem.weights, run.incumbent)
    rest = reduction.rest()
    run.trace |= {"vertices left": rest.graph.n, "pieces": len(rest.cuts) - 1}
    chosen = _first_sets(rest, run.incumbent.best)
    values = _totals(rest, rest.weights * chosen)
    found_by, reason = "reductions", "a cover by cliques, or a matching" if rest.graph.n else "reductions"
    # The first set is offered at once, because the time may run out while the bounds are found.
    run.incumbent.offer(reduction.lifted(rest.vertices[chosen]), found_by)
    bounds = _first_bounds(rest, reduction.weighted)
    run.incumbent.tighten(reduction.offset + int(bounds.sum()), reason)

    def report() -> None:
        run.incumbent.offer(reduction.lifted(rest.vertices[chosen]), found_by)
        run.incumbent.tighten(reduction.offset + int(bounds.sum()), reason)

    unsettled = np.flatnonzero(values < bounds).tolist()
    # Only a piece that is searched alone knows how large its own set must be.
    missing = None if problem.k is None or len(unsettled) != 1 else problem.k - reduction.offset - int(values.sum())
    pieces = {i: _Piece(problem, rest, i, len(unsettled) == 1, missing) for i in unsettled}
    waiting, unreported = sorted((0.0, int(rest.cuts[i + 1] - rest.cuts[i]), i) for i in unsettled), 0.0
    try:
        while waiting and not problem.is_settled(run.incumbent):
            run.check()
            until, size, i = heapq.heappop(waiting)
            piece = pieces[i]
            try:
                if not piece.visit(run, chosen[piece.span], int(bounds[i]), until + _VISIT):
                    heapq.heappush(waiting, (until + _VISIT, size, i))
            finally:
                if piece.incumbent.value > values[i]:
                    own = np.zeros(size, np.bool_)
                    own[piece.incumbent.best] = True
                    chosen[piece.span], values[i], found_by = own, piece.incumbent.value, piece.incumbent.found_by
                if piece.incumbent.upper_bound < bounds[i]:
                    bounds[i], reason = piece.incumbent.bounds[-1]
            if (unreported := unreported + _VISIT) > _LIFTING * problem.graph.n:
                unreported = 0.0
                report()
    finally:
        report()
        run.trace["regime"] = "independent set"
    return run.best


def _totals(rest: Rest, values: Array) -> Array:
    """The sum over each piece."""
    return np.diff(np.append(0, np.cumsum(values))[rest.cuts])


def _first_sets(rest: Rest, known: Vertices) -> Array:
    """Flags of the best of some greedy sets in each piece.

    They prefer nothing, the vertices of a known set, and either side. In a two-sided piece a side is often the best.
    """
    graph, best = rest.graph, np.zeros(rest.graph.n, np.bool_)
    order = _cheapest_first(graph, rest.weights, np.arange(graph.n))
    preferences = [~best, rest.sides, ~rest.sides] + [np.isin(rest.vertices, known)] * bool(len(known))
    for preferred in preferences:
        chosen = np.zeros(graph.n, np.bool_)
        for part in order[preferred[order]], order[~preferred[order]]:
            _fill(graph, part, chosen)
        better = _totals(rest, rest.weights * chosen) > _totals(rest, rest.weights * best)
        best = np.where(np.repeat(better, np.diff(rest.cuts)), chosen, best)
    return best


def _first_bounds(rest: Rest, weighted: bool) -> Array:
    """A bound for each piece."""
    graph, left, paid = rest.graph, rest.weights.copy(), np.zeros(rest.graph.n, np.int64)
    order, scratch = _cheapest_first(graph, None, np.arange(graph.n)), np.empty(graph.n, np.int64)
    for some in slices(graph.degrees()[order]):
        covering.cover(graph.offsets, graph.targets, order[some], left, paid, scratch)
    return _totals(rest, paid) if weighted else np.minimum(_totals(rest, paid), np.diff(rest.cuts) // 2)


class _Piece:
    """The search in one connected piece. If it is the only one, its set must grow by `missing`, where that is known."""

    def __init__(self, whole: Problem, rest: Rest, i: int, alone: bool, missing: int | None) -> None:
        self._whole, self._rest, self._alone, self._missing = whole, rest, alone, missing
        self.span = slice(int(rest.cuts[i]), int(rest.cuts[i + 1]))
        self._weights = None if whole.weights is None else rest.weights[self.span]
        self._shares: list[Share] = []

    @cached_property
    def incumbent(self) -> Incumbent:
        """The best set of the piece, and its bound."""
        return Incumbent(self.span.stop - self.span.start, self._weights)

    def _set_up(self, run: Run) -> None:
        whole, rows = self._whole, self._rest.graph
        offsets = rows.offsets[self.span.start : self.span.stop + 1]
        graph = SparseAdjacency(
            offsets - offsets[0], rows.targets[offsets[0] : offsets[-1]] - np.int32(self.span.start)
        )
        k = None if self._missing is None or self._missing < 1 else min(graph.n, self.incumbent.value + self._missing)
        random = graph.n <= _MOST_RANDOM and 2 * graph.m >= _PASSING_DEGREE * graph.n and look_even(graph.degrees())
        complemented = graph.n <= _MOST_COMPLEMENTED or random
        searched = complement_of(graph) if complemented else Complement(graph)
        self._problem = Problem(searched, k, None, 1.0, whole.prove or not self._alone, self._weights, whole.checkpoint)
        if self._alone and complemented:
            self._problem = replace(self._problem, cluster=whole.cluster)
        self._shares = [Share(Annealing(graph, self._rest.weights[self.span], run.budget.seed), _ANNEALING)]
        self._shares += Plan(self._problem, run).shares if complemented else []

    def visit(self, run: Run, chosen: Array, bound: int, until: float) -> bool:
        """Search until its engines are due past `until`, from a known set and bound. Returns whether it is over."""
        own = Run(run.budget, self.incumbent, trace=run.trace)
        if not self._shares:
            self.incumbent.offer(np.flatnonzero(chosen))
            self.incumbent.tighten(bound, "")
            self._set_up(own)
        take_turns(self._shares, self._problem, own, math.inf if self._problem.cluster else until)
        if over := is_over(self._shares, self._problem, own):
            self._shares = self._shares[:1]
        return over
