"""The two ends of every search: checking the caller's question, and checking the answer against the graph."""

from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run
from hiddenclique.core.weights import Weights
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of
from hiddenclique.native.keys import distinct
from hiddenclique.solver.cores import bound_by_degrees
from hiddenclique.solver.planted.survey import sampled_log10_p
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result
from hiddenclique.theory import significance


def pose(graph: Graph, k: int | None, p: float | None, q: float, prove: bool = False) -> Problem:
    """The caller's question, checked."""
    p = None if p is None else checks.number("p", p, 0, 1)
    q = checks.inner_density(q, p)
    if q < 1 and k is None:
        raise InputError("q < 1 needs k: a dense subgraph has no natural size")
    if q < 1 and prove:
        raise InputError("only cliques can be proved optimal, so prove needs q = 1")
    k = None if k is None else checks.set_size(k, graph.n)
    if q < 1 and p is None:
        checks.inner_density(q, graph.density)
    return Problem(adjacency_of(graph), k, p, q, bool(prove))


def conclude(graph: Graph, run: Run, name: str, cliques: bool = True, weights: Weights | None = None) -> Result:
    """Describe the best set of a run that has ended. If Ctrl-C ended it, the result is raised as `Interrupted`.

    `name` is what is said to have found the set, unless the incumbent knows better. With `cliques` false the question
    was not about cliques, and no answer is called optimal.
    """
    adjacency = adjacency_of(graph)
    incumbent = run.incumbent
    vertices = distinct(np.array(run.best))
    size = len(vertices)
    edges = adjacency.edges_in(vertices)
    is_clique = 2 * edges == size * (size - 1)
    log10_p = _log10_p(adjacency, vertices, edges, run)

    clique_value = incumbent.value_of(vertices) if is_clique else 0
    if adjacency.degrees_at_hand and clique_value < incumbent.upper_bound:
        bound_by_degrees(adjacency, incumbent)
    optimal = is_clique and incumbent.proves_optimal(clique_value) and cliques

    weight = size if weights is None else weights.total(vertices)
    upper_bound = _unscaled(incumbent.upper_bound, weights)
    # The search's own weights are rounded, and its bound must neither exceed an optimum nor fall below a clique.
    if optimal or (is_clique and weight >= upper_bound):
        upper_bound = weight

    result = Result(
        vertices=labels_of(graph, vertices),
        size=size,
        edges=edges,
        is_clique=is_clique,
        optimal=optimal,
        upper_bound=upper_bound,
        log10_p=log10_p,
        significant=log10_p < significance.SIGNIFICANT,
        stopped=run.budget.stopped,
        method=incumbent.found_by if incumbent.found_by else name,
        seconds=run.seconds,
        weight=weight,
        weighted=weights is not None,
        scores=run.scores,
        trace=_trace(graph, run, weights),
    )
    return run.budget.hand_back(result)


def _log10_p(graph: Adjacency, vertices: Vertices, edges: int, run: Run) -> float:
    """A set's significance. Where the degrees are costly to count, a sample of them is tried first."""
    if not (graph.degrees_at_hand or graph.bits_at_hand):
        sampled = sampled_log10_p(graph, vertices, edges, run.rng("significance"))
        if sampled is not None:
            return sampled
    if not graph.degrees_at_hand and run.budget.stopped != "done":
        # A search that was cut short must not be kept waiting for a pass over a huge graph.
        return 0.0
    return significance.log10_p_of(vertices, edges, graph.degrees())


def _unscaled(value: int, weights: Weights | None) -> int | float:
    """A value of the search, in the caller's unit."""
    return value if weights is None else weights.unscaled(value)


def _trace(graph: Graph, run: Run, weights: Weights | None) -> dict[str, Any]:
    """The run's trace and its bounds, in the caller's labels and unit."""
    bounds = [{"value": _unscaled(value, weights), "reason": reason} for value, reason in run.incumbent.bounds]
    trace = run.trace | {"bounds": bounds}
    if "cliques" in trace:
        trace["cliques"] = [labels_of(graph, clique) for clique in trace["cliques"]]
    return trace
