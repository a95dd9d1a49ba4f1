"""Running a search under the caller's limits, and checking its answer against the graph."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.errors import InputError, Interrupted
from hiddenclique.core.result import Result
from hiddenclique.core.run import Run, current, unhurried
from hiddenclique.core.seeds import Seed, resolve_seed
from hiddenclique.formats.objects import as_graph
from hiddenclique.graph.base import Graph
from hiddenclique.search.cores import degree_bound
from hiddenclique.search.problem import Problem
from hiddenclique.theory import significance


def new_run(time_limit: float | None, threads: int | None, rng: Seed) -> Run:
    """A run with the caller's limits, checked. None or infinity is no time limit."""
    return Run(
        time_limit=checks.time_limit(time_limit) or math.inf,
        threads=current().threads if threads is None else checks.whole("threads", threads, 1),
        seed=resolve_seed(rng),
    )


def pose(graph: Any, k: int | None, p: float | None, q: float, prove: bool = False) -> Problem:
    """The caller's question, checked."""
    p = None if p is None else checks.number("p", p, 0, 1)
    q = checks.inner_density(q, p)
    if q < 1 and k is None:
        raise InputError("q < 1 needs k: a dense subgraph has no natural size")
    if q < 1 and prove:
        raise InputError("only cliques can be proved optimal, so prove needs q = 1")
    graph = as_graph(graph)
    k = None if k is None else checks.set_size(k, graph.n)
    if q < 1 and p is None:
        checks.inner_density(q, graph.density)
    return Problem(graph, k, p, q, bool(prove))


def conclude(
    graph: Graph,
    run: Run,
    name: str,
    search: Callable[[], Vertices],
    finish: Callable[[Vertices], Vertices] | None = None,
    cliques: bool = True,
) -> Result:
    """Run `search`, and describe its answer, or the run's best if it is cut short.

    `finish` is a quick last step that is taken however the search ended. With `cliques` false the question was
    not about cliques, and no answer is called optimal.
    """
    answer = None
    with run.active():
        answer = search() if graph.n else run.best
    with unhurried(run.threads):
        answer = run.best if answer is None else answer
        result = _describe(graph, np.unique(finish(answer) if finish else answer), run, name, cliques)
    if run.stopped == "interrupted":
        raise Interrupted(result)
    return result


def _describe(graph: Graph, vertices: Vertices, run: Run, name: str, cliques: bool) -> Result:
    size, edges = len(vertices), graph.edges_in(vertices)
    is_clique = 2 * edges == size * (size - 1)
    bound, log10_p = int(min(run.bound, graph.n)), 0.0
    # A search that was cut short must not be kept waiting for a pass over a huge graph.
    if run.stopped == "done" or graph.degrees_at_hand:
        bound = min(bound, degree_bound(graph.degrees()))
        expected = significance.expected_edges(significance.fit_weights(graph.degrees())[vertices])
        log10_p = significance.log10_p(graph.n, size, edges, expected)
    if is_clique and size > bound:
        raise AssertionError(f"a clique of {size} contradicts the bound {bound}: please report this graph")
    return Result(
        vertices=graph.names(vertices),
        size=size,
        edges=edges,
        is_clique=is_clique,
        optimal=cliques and is_clique and size == bound,
        upper_bound=bound,
        log10_p=log10_p,
        significant=log10_p < significance.SIGNIFICANT,
        stopped=run.stopped,
        method=run.found_by or name,
        seconds=run.seconds,
        scores=run.scores,
        trace=run.trace,
    )
