"""The steps of a search on their own: `complete`, `decode` and `certify`."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import new_budget, unhurried
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import new_run
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.objects import as_graph
from hiddenclique.recovery.cleaning import clean, extend
from hiddenclique.recovery.completion import complete_clique, complete_dense
from hiddenclique.solver.conclusion import conclude, pose
from hiddenclique.solver.cores import Cores
from hiddenclique.solver.exact import eigenvalue_bound as certificates
from hiddenclique.solver.result import Result


def complete(
    graph: Any,
    vertices: Iterable[Hashable],
    k: int | None = None,
    *,
    p: float | None = None,
    q: float = 1.0,
    time_limit: float | None = 30.0,
    threads: int | None = None,
) -> Result:
    """The whole hidden set from a part of it.

    This is Lemma 2.9 of Dekel, Gurel-Gurevich and Peres, which needs about log₂ n vertices of a clique, and for
    q < 1 their Lemma B.5. Without `k`, the part is extended to a maximal clique by low degree removal.
    `time_limit` and `threads` are those of `find`. If the time runs out, the result is the part itself.

    >>> import hiddenclique as hc
    >>> instance = hc.plant(2000, 22, rng=0)
    >>> complete(instance.graph, instance.vertices[:12], 22).vertices == instance.vertices
    True
    """
    budget = new_budget(time_limit, threads)
    with unhurried(budget.threads):
        graph = as_graph(graph)
        problem = pose(graph, k, p, q)
    part = vertices_of(graph, vertices)
    if not 0 < len(part) <= (problem.k or graph.n):
        raise InputError(f"the part to complete must have from 1 to k vertices, and has {len(part)}")
    run = new_run(budget, graph.n)
    run.answer = part

    def search() -> Vertices:
        if problem.q == 1 and (gap := labels_of(graph, problem.graph.missing_edge(part))):
            raise InputError(f"the part is not a clique: {gap[0]!r} and {gap[1]!r} are not adjacent")
        if problem.q < 1:
            return complete_dense(problem.graph, part, problem.size, problem.p, problem.q)
        return extend(problem.graph, part)[0] if k is None else complete_clique(problem.graph, part, problem.size)

    return conclude(graph, run, "complete", search, cliques=problem.q == 1)


def decode(
    graph: Any,
    scores: Any,
    k: int | None = None,
    *,
    q: float = 1.0,
    time_limit: float | None = 30.0,
    threads: int | None = None,
) -> Result:
    """Turn your own scores into a clique or a dense set, by the step that the manual calls cleaning.

    There is a score for each vertex, higher for the likelier ones, in an array or in a dict by label. Without `k` it
    tries several sizes, and returns the largest clique. `time_limit` and `threads` are those of `find`. If the time
    runs out before any cleaning is done, the result is the vertices of highest score.

    >>> import hiddenclique as hc
    >>> instance = hc.plant(2000, 120, rng=0)
    >>> decode(instance.graph, instance.graph.degrees()).vertices == instance.vertices
    True
    """
    budget = new_budget(time_limit, threads)
    with unhurried(budget.threads):
        graph = as_graph(graph)
        problem = pose(graph, k, None, q)
    values = as_scores(graph, scores)
    run = new_run(budget, graph.n)
    run.scores, run.answer = values, largest(values, problem.k or 1)
    sizes = [problem.k] if problem.k else [4 << i for i in range(int(2 * math.sqrt(graph.n)).bit_length() - 1)] or [4]

    def search() -> Vertices:
        for size in sizes:
            run.incumbent.offer(clean(problem.graph, values, size, problem.q))
            run.answer = None
        return run.best

    return conclude(graph, run, "decode", search, cliques=problem.q == 1)


def as_scores(graph: Graph, scores: Any) -> Array:
    """A caller's scores as a float for each vertex, checked."""
    try:
        values = np.array([scores[label] for label in graph.labels] if isinstance(scores, Mapping) else scores, float)
    except KeyError as error:
        raise InputError(f"the scores lack the vertex {error.args[0]!r}") from None
    except (TypeError, ValueError):
        raise InputError("the scores must be numbers") from None
    if values.shape != (graph.n,):
        raise InputError(f"there must be one score for each of {graph.n} vertices, not shape {values.shape}")
    if np.isnan(values).any():
        raise InputError("the scores hold NaN")
    return values


def certify(
    graph: Any, vertices: Iterable[Hashable], *, time_limit: float | None = 30.0, threads: int | None = None
) -> Result:
    """Try to prove a clique maximum without any search, by core numbers and by an eigenvalue.

    The result describes `vertices` as given. Its `upper_bound` always holds, and `optimal` is true if they meet
    it. The eigenvalue proves planted cliques from about k = 2√n; for smaller ones use `find(prove=True)`.

    >>> import hiddenclique as hc
    >>> instance = hc.plant(600, 60, rng=0)
    >>> certify(instance.graph, instance.vertices).optimal
    True
    """
    budget = new_budget(time_limit, threads)
    with unhurried(budget.threads):
        graph = as_graph(graph)
    adjacency = adjacency_of(graph)
    given: Vertices = vertices_of(graph, vertices)
    run = new_run(budget, graph.n)
    run.answer, incumbent = given, run.incumbent

    def search() -> Vertices:
        cores = Cores(adjacency)
        incumbent.tighten(cores.degeneracy + 1, "the core numbers")
        if adjacency.missing_edge(given):
            return given
        clique = extend(adjacency, given)[0]
        if len(clique) < incumbent.upper_bound and certificates.affordable(
            len(certificates.relevant_to(cores, clique))
        ):
            matrix = certificates.core_matrix(adjacency, cores, clique)
            proved = certificates.bounds_by(matrix, len(clique))
            bound = len(clique) if proved else certificates.eigenvalue_bound(matrix, run.rng("start"))
            incumbent.tighten(bound, certificates.REASON)
        return given

    return conclude(graph, run, "certify", search)
