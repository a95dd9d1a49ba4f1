"""The steps of a search on their own: `complete`, `decode` and `certify`."""

import math
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run, new_run
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.objects import as_graph
from hiddenclique.recovery.cleaning import clean, extend
from hiddenclique.recovery.completion import complete_clique, complete_dense
from hiddenclique.solver.conclusion import conclude, pose
from hiddenclique.solver.cores import Cores
from hiddenclique.solver.exact import eigenvalue_bound
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result

#: Without k, `decode` assumes this size first. Smaller cliques are everywhere, and need no scores to be found.
_FIRST_SIZE = 4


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
    with limits(time_limit, threads) as budget:
        graph = as_graph(graph)
        problem = pose(graph, k, p, q)
        part = vertices_of(graph, vertices)
        if not 0 < len(part) <= problem.most_vertices:
            raise InputError(f"the part to complete must have from 1 to k vertices, and has {len(part)}")
        run = new_run(budget, graph.n)
        run.answer = part
        with budget.active():
            run.answer = _completed(graph, problem, part)
        return conclude(graph, run, "complete", cliques=problem.q == 1)


def _completed(graph: Graph, problem: Problem, part: Vertices) -> Vertices:
    if problem.q < 1:
        return complete_dense(problem.graph, part, problem.size, problem.p, problem.q)
    if gap := labels_of(graph, problem.graph.missing_edge(part)):
        raise InputError(f"the part is not a clique: {gap[0]!r} and {gap[1]!r} are not adjacent")
    if problem.k is None:
        return extend(problem.graph, part)[0]
    return complete_clique(problem.graph, part, problem.k)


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
    with limits(time_limit, threads) as budget:
        graph = as_graph(graph)
        problem = pose(graph, k, None, q)
        values = as_scores(graph, scores)
        run = new_run(budget, graph.n)
        run.scores = values
        run.answer = largest(values, 1 if problem.k is None else problem.k)
        with budget.active():
            for size in _sizes_to_try(problem):
                run.incumbent.offer(clean(problem.graph, values, size, problem.q))
                # From now on the incumbent has a better answer than the highest scores.
                run.answer = None
        return conclude(graph, run, "decode", cliques=problem.q == 1)


def _sizes_to_try(problem: Problem) -> list[int]:
    """k, or else sizes that double until they pass 2√n."""
    if problem.k is not None:
        return [problem.k]
    if not problem.graph.n:
        return []
    sizes = [_FIRST_SIZE]
    while sizes[-1] <= 2 * math.sqrt(problem.graph.n):
        sizes.append(2 * sizes[-1])
    return sizes


def as_scores(graph: Graph, scores: Any) -> Array:
    """A caller's scores as a float for each vertex, checked."""
    try:
        if isinstance(scores, Mapping):
            scores = [scores[label] for label in graph.labels]
        values = np.array(scores, float)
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
    with limits(time_limit, threads) as budget:
        graph = as_graph(graph)
        given = vertices_of(graph, vertices)
        run = new_run(budget, graph.n)
        run.answer = given
        if graph.n:
            with budget.active():
                _bound_without_search(adjacency_of(graph), given, run)
        return conclude(graph, run, "certify")


def _bound_without_search(graph: Adjacency, given: Vertices, run: Run) -> None:
    """Tighten the run's bound by the core numbers and, if `given` is a clique, by an eigenvalue."""
    cores = Cores(graph)
    run.incumbent.tighten(cores.degeneracy + 1, "the core numbers")
    if graph.missing_edge(given):
        return
    clique = extend(graph, given)[0]
    if len(clique) >= run.incumbent.upper_bound:
        return
    if not eigenvalue_bound.affordable(len(eigenvalue_bound.relevant_to(cores, clique))):
        return
    matrix = eigenvalue_bound.core_matrix(graph, cores, clique)
    if eigenvalue_bound.bounds_by(matrix, len(clique)):
        bound = len(clique)
    else:
        bound = eigenvalue_bound.eigenvalue_bound(matrix, run.rng("start"))
    run.incumbent.tighten(bound, eigenvalue_bound.REASON)
