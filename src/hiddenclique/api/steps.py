"""The steps of a search on their own: `complete`, `decode`, `certify` and `cliques`."""

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from hiddenclique.api.results import conclude, new_run, pose
from hiddenclique.core import checks
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.core.result import Result
from hiddenclique.core.run import Run
from hiddenclique.formats.objects import as_graph
from hiddenclique.graph.base import Graph
from hiddenclique.search import certificates
from hiddenclique.search.cleaning import clean, extend
from hiddenclique.search.completion import complete_clique, complete_dense
from hiddenclique.search.cores import Cores
from hiddenclique.search.enumeration import cliques_of_size


def complete(
    graph: Any, vertices: Iterable[Hashable], k: int | None = None, *, p: float | None = None, q: float = 1.0
) -> Result:
    """The whole hidden set from a part of it.

    This is Lemma 2.9 of Dekel, Gurel-Gurevich and Peres, which needs about log₂ n vertices of a clique, and for
    q < 1 their Lemma B.5. Without `k`, the part is extended to a maximal clique by low degree removal.

    >>> import hiddenclique as hc
    >>> instance = hc.plant(2000, 22, rng=0)
    >>> complete(instance.graph, instance.vertices[:12], 22).vertices == instance.vertices
    True
    """
    problem = pose(graph, k, p, q)
    graph, part = problem.graph, problem.graph.numbers(vertices)
    if not 0 < len(part) <= (problem.k or graph.n):
        raise InputError(f"the part to complete must have from 1 to k vertices, and has {len(part)}")
    if problem.q == 1 and (gap := graph.missing_edge(part)):
        raise InputError(f"the part is not a clique: {gap[0]!r} and {gap[1]!r} are not adjacent")

    def search() -> Vertices:
        if problem.q < 1:
            return complete_dense(graph, part, problem.size, problem.p, problem.q)
        return extend(graph, part)[0] if k is None else complete_clique(graph, part, problem.size)

    return conclude(graph, Run(), "complete", search, cliques=problem.q == 1)


def decode(graph: Any, scores: Any, k: int | None = None, *, q: float = 1.0) -> Result:
    """The cleaning step on anyone's scores: one for each vertex, higher for likelier ones, or a dict by label.

    Without `k` it cleans for several sizes, and returns the largest clique.

    >>> import hiddenclique as hc
    >>> instance = hc.plant(2000, 120, rng=0)
    >>> decode(instance.graph, instance.graph.degrees()).vertices == instance.vertices
    True
    """
    problem = pose(graph, k, None, q)
    graph, run = problem.graph, Run()
    run.scores = values = as_scores(graph, scores)
    sizes = [problem.k] if problem.k else [4 << i for i in range(int(2 * math.sqrt(graph.n)).bit_length() - 1)] or [4]

    def search() -> Vertices:
        return max((clean(graph, values, size, problem.q) for size in sizes), key=len)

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
    graph, run = as_graph(graph), new_run(time_limit, threads, 0)
    given: Vertices = graph.numbers(vertices)
    run.offer(given)

    def search() -> Vertices:
        cores = Cores(graph)
        run.bound = cores.degeneracy + 1
        if graph.missing_edge(given):
            return given
        clique = extend(graph, given)[0]
        # Any larger clique lies in this core.
        relevant = np.union1d(clique, cores.order[cores.first_with(len(clique)) :])
        if len(clique) < run.bound and certificates.affordable(len(relevant)):
            matrix = certificates.clique_matrix(graph.subgraph(relevant), np.searchsorted(relevant, clique))
            proved = certificates.bounds_by(matrix, len(clique))
            run.bound = min(
                run.bound, len(clique) if proved else certificates.eigenvalue_bound(matrix, run.rng("start"))
            )
        return given

    return conclude(graph, run, "certify", search)


def cliques(graph: Any, k: int) -> Iterator[list[Hashable]]:
    """Every clique of exactly `k` vertices, each once, in the caller's labels.

    >>> import networkx as nx
    >>> sorted(cliques(nx.karate_club_graph(), 5))
    [[0, 1, 2, 3, 7], [0, 1, 2, 3, 13]]
    """
    graph = as_graph(graph)
    return map(graph.names, cliques_of_size(graph, checks.whole("k", k, 1)))
