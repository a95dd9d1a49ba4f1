"""Greedy independent sets, and greedy bounds on them. Each takes one pass over a thin graph."""

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.sparse import SparseAdjacency, as_sparse, slices
from hiddenclique.native.keys import pack, second_of
from hiddenclique.recovery.cleaning import add_in_order
from hiddenclique.solver.independent import bounds_kernel
from hiddenclique.solver.independent.reduction import ReducedGraph
from hiddenclique.solver.problem import Problem

#: A weight of 0 counts as this in a ratio, which puts its vertex after those that weigh anything.
_NO_WEIGHT = 1e-12


def made_maximal(problem: Problem, vertices: Vertices) -> Vertices:
    """An independent set with every vertex added that still fits. The problem is on the graph's `Complement`.

    This runs after the deadline, so it takes the graph as it is stored.
    """
    assert isinstance(problem.graph, Complement)
    graph = problem.graph.original
    chosen = np.zeros(graph.n, np.bool_)
    chosen[vertices] = True
    fitting = np.flatnonzero((graph.count_in(vertices) == 0) & ~chosen)
    order = _cheapest_first(graph, problem.weights, fitting)
    if graph.lists_at_hand:
        _fill(as_sparse(graph), order, chosen)
    else:
        chosen[add_in_order(problem.graph, order)] = True
    return np.flatnonzero(chosen)


def greedy_sets(rest: ReducedGraph, known: Array | None = None) -> Array:
    """Flags of the best of some greedy sets in each component.

    They prefer nothing, either side, and the flags of a known set. In a two-sided component a side is often best.
    """
    graph = rest.graph
    order = _cheapest_first(graph, rest.weights, np.arange(graph.n))
    preferences = [np.ones(graph.n, np.bool_), rest.sides, ~rest.sides]
    if known is not None:
        preferences.append(known)
    best = np.zeros(graph.n, np.bool_)
    for preferred in preferences:
        chosen = np.zeros(graph.n, np.bool_)
        _fill(graph, order[preferred[order]], chosen)
        _fill(graph, order[~preferred[order]], chosen)
        is_better = weights_of(rest, chosen) > weights_of(rest, best)
        best = np.where(np.repeat(is_better, np.diff(rest.cuts)), chosen, best)
    return best


def greedy_bounds(rest: ReducedGraph) -> Array:
    """A bound for each component, from a cover by cliques, of which an independent set has at most one vertex each."""
    graph = rest.graph
    order = _cheapest_first(graph, None, np.arange(graph.n))
    uncovered = rest.weights.copy()
    paid = np.zeros(graph.n, np.int64)
    scratch = np.empty(graph.n, np.int64)
    for some in slices(graph.degrees()[order]):
        bounds_kernel.cover(graph.offsets, graph.targets, order[some], uncovered, paid, scratch)
    return _totals(rest, paid)


def weights_of(rest: ReducedGraph, chosen: Array) -> Array:
    """The weight of the chosen vertices in each component."""
    return _totals(rest, np.where(chosen, rest.weights, 0))


def _totals(rest: ReducedGraph, values: Array) -> Array:
    """The sum over each component."""
    running_sums = np.append(0, np.cumsum(values))
    return np.diff(running_sums[rest.cuts])


def _fill(graph: SparseAdjacency, order: Vertices, chosen: Array) -> None:
    """Go through `order`, and choose each vertex that has no chosen neighbour."""
    for some in slices(graph.degrees()[order]):
        bounds_kernel.fill(graph.offsets, graph.targets, order[some], chosen)


def _cheapest_first(graph: Adjacency, weights: Array | None, vertices: Vertices) -> Vertices:
    """Ascending vertices in the order of the neighbours that they rule out, for each unit of their weight."""
    costs = graph.degrees()[vertices] + 1
    if weights is not None:
        ratios = costs / np.maximum(weights[vertices], _NO_WEIGHT)
        # Positive floats of 32 bits are ordered as their bits are.
        costs = ratios.astype(np.float32).view(np.int32)
    # Sorting keys is many times as fast as a stable `argsort`, which could not be cut short.
    return np.asarray(second_of(np.sort(pack(costs, vertices))))
