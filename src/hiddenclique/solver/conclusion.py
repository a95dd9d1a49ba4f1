"""Running a search under the caller's limits, and checking its answer against the graph."""

from collections.abc import Callable

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import unhurried
from hiddenclique.core.errors import InputError, Interrupted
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


def conclude(
    graph: Graph,
    run: Run,
    name: str,
    search: Callable[[], Vertices],
    finish: Callable[[Vertices], Vertices] | None = None,
    cliques: bool = True,
    weights: Weights | None = None,
) -> Result:
    """Run `search`, and describe its answer, or the run's best if it is cut short.

    `finish` is a quick last step that is taken however the search ended. With `cliques` false the question was
    not about cliques, and no answer is called optimal.
    """
    answer = None
    with run.budget.active():
        answer = search() if graph.n else run.best
    with unhurried(run.budget.threads):
        answer = run.best if answer is None else answer
        result = _describe(graph, distinct(np.array(finish(answer) if finish else answer)), run, name, cliques, weights)
    if run.budget.stopped == "interrupted":
        raise Interrupted(result)
    return result


def _log10_p(graph: Adjacency, vertices: Vertices, edges: int, run: Run) -> float:
    if not graph.degrees_at_hand:
        sampled = None if graph.bits_at_hand else sampled_log10_p(graph, vertices, edges, run.rng("significance"))
        # A search that was cut short must not be kept waiting for a pass over a huge graph.
        if sampled is not None or run.budget.stopped != "done":
            return sampled or 0.0
    return significance.log10_p_of(vertices, edges, graph.degrees())


def _describe(graph: Graph, vertices: Vertices, run: Run, name: str, cliques: bool, weights: Weights | None) -> Result:
    adjacency = adjacency_of(graph)
    size, edges = len(vertices), graph.edges_in(vertices)
    is_clique = 2 * edges == size * (size - 1)
    incumbent, log10_p = run.incumbent, _log10_p(adjacency, vertices, edges, run)
    if adjacency.degrees_at_hand and incumbent.value_of(vertices) * is_clique < incumbent.upper_bound:
        bound_by_degrees(adjacency, incumbent)
    optimal = is_clique and incumbent.proves_optimal(incumbent.value_of(vertices)) and cliques
    weight, unscaled = (weights.total(vertices), weights.unscaled) if weights else (size, int)
    bounds = [{"value": unscaled(value), "reason": reason} for value, reason in incumbent.bounds]
    trace = run.trace | {"bounds": bounds}
    if "cliques" in trace:
        # Methods know only the vertices' numbers.
        trace["cliques"] = [labels_of(graph, clique) for clique in trace["cliques"]]
    return Result(
        vertices=labels_of(graph, vertices),
        size=size,
        edges=edges,
        is_clique=is_clique,
        optimal=optimal,
        upper_bound=weight if optimal else max(weight * is_clique, unscaled(incumbent.upper_bound)),
        log10_p=log10_p,
        significant=log10_p < significance.SIGNIFICANT,
        stopped=run.budget.stopped,
        method=incumbent.found_by or name,
        seconds=run.seconds,
        weight=weight,
        weighted=weights is not None,
        scores=run.scores,
        trace=trace,
    )
