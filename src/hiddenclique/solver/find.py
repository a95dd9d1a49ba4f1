"""`find`: the hidden clique, or the largest or heaviest one. `find_independent_set` does the same in the complement."""

import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError, NotApplicableError
from hiddenclique.core.progress import showing
from hiddenclique.core.run import Run
from hiddenclique.core.seeds import Seed
from hiddenclique.core.weights import HEAVIEST, Weights, heaviest_sum
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.vertex_weights import as_weights, with_weights
from hiddenclique.solver.certificates.request import CertificateRequest
from hiddenclique.solver.cluster.cluster import Cluster
from hiddenclique.solver.conclusion import pose
from hiddenclique.solver.cores import Cores
from hiddenclique.solver.independent.independent_set import is_thin
from hiddenclique.solver.methods.table import Method, method_named
from hiddenclique.solver.plan import Plan
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result


def find(
    graph: Any,
    k: int | None = None,
    *,
    method: str = "auto",
    p: float | None = None,
    q: float = 1.0,
    time_limit: float | None = 30.0,
    prove: bool = False,
    threads: int | None = None,
    rng: Seed = 0,
    weights: Any = None,
    start: Iterable[Hashable] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    certificate: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    clean: bool = False,
    guess: int = 0,
    progress: bool = False,
    on_start: Callable[[Run], object] | None = None,
    **options: Any,
) -> Result:
    """Find the clique hidden in a graph, or its largest clique, or with weights its heaviest.

    With `k`, the search stops at the first clique of at least that size, or on proof that there is none.
    Without it, the search stops on a proof of optimality, at the time limit, or when a clique plainly is the
    hidden one.

    Args:
        graph: Anything that `as_graph` takes. It is never changed.
        k: The size of the hidden set, if known.
        method: The algorithm; `hiddenclique methods` lists them. A paper's method returns what the paper does.
        p: The background density; estimated if None.
        q: The density inside the hidden set. Below 1 it asks for the densest set of `k` vertices.
        time_limit: Seconds, not counting compilation or opening a checkpoint; None for no limit.
        prove: Stop only on a proof of optimality or at the time limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed or a NumPy `Generator`.
        weights: A weight for each vertex: an array in the order of the labels, a mapping from labels, or the name of
            an attribute of a NetworkX or igraph graph. False means none. None means the graph's own `vertex_weights`,
            unless `k` or a paper's method asks about size. If the graph is a list or table of edges, a label that
            only the mapping has is a vertex with no edges.
        start: The labels of a known clique, which the answer will be no worse than.
        checkpoint: A file in which the search saves its progress. If it exists, the search goes on from it.
        certificate: A file for evidence that the answer is the best, which `hiddenclique verify` checks with no search.
            It implies `prove`. If there can be none, a warning says why, and `trace["certificate"]` is false.
        executor: Any `concurrent.futures.Executor`, or a dask client, whose workers then share the search.
        clean: Add the cleaning step after the method.
        guess: Run the method on the common neighbours of each clique of this size, in random order.
            `auto`, `exact` and `local-search` choose their own vertices, and ignore it.
        progress: Show on standard error how the search is going.
        on_start: Called with the live run, whose `stage`, `best` and `seconds` another thread may display.
        **options: The method's own options.

    Raises:
        InputError: For a bad graph or argument. If the last save of a checkpoint fails, its `result` is the answer.
        Interrupted: On Ctrl-C, with the best result so far.

    >>> import networkx as nx
    >>> result = find(nx.karate_club_graph())
    >>> result.size, result.optimal
    (5, True)
    """
    chosen = method_named(method)
    with limits(time_limit, threads, rng) as budget:
        graph, weights = with_weights(graph, weights)
        problem = pose(graph, k, p, q, prove or certificate is not None)
        scaled = _weights(graph, problem, chosen, weights)
        if scaled is not None:
            problem = replace(problem, weights=scaled.whole)
        if checkpoint is not None and not (chosen.proves and problem.q == 1):
            raise NotApplicableError("a checkpoint saves a proof, so it needs the method auto or exact, and q = 1")
        if certificate is not None and not (chosen.proves and k is None):
            raise NotApplicableError("a certificate needs the method auto or exact, and no k")
        if clean not in (True, False):
            raise InputError(f"clean must be true or false, not {clean!r}")
        plan = Plan(
            asked=problem,
            labels=graph.labels,
            weights=scaled,
            start=None if start is None else _known_clique(graph, problem, chosen, start),
            checkpoint=checkpoint,
            certificate=None if certificate is None else CertificateRequest(certificate, problem, graph.labels),
            cluster=None if executor is None else _cluster(executor, chosen),
            method=chosen,
            solve=chosen.solver(k is not None, problem.q, options),
            reduces=method == "auto" and is_thin(problem),
            clean=clean,
            guess=checks.whole("guess", guess, most=problem.most_vertices),
        )
        with showing("searching", progress, on_start) as watch:
            return plan.carry_out(budget, watch)


def find_independent_set(
    graph: Any,
    k: int | None = None,
    *,
    method: str = "auto",
    p: float | None = None,
    q: float = 1.0,
    time_limit: float | None = 30.0,
    prove: bool = False,
    threads: int | None = None,
    rng: Seed = 0,
    weights: Any = None,
    start: Iterable[Hashable] | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    certificate: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    clean: bool = False,
    guess: int = 0,
    progress: bool = False,
    on_start: Callable[[Run], object] | None = None,
    **options: Any,
) -> Result:
    """Find the largest independent set, which is a set with no edge inside, or with weights the heaviest.

    The arguments and the result are those of `find` on the complement graph, so `is_clique` says that the set is
    independent. The complement of a sparse graph is never built. The vertices outside the set are a vertex cover.

    >>> import networkx as nx
    >>> result = find_independent_set(nx.karate_club_graph())
    >>> result.size, result.optimal
    (20, True)
    """
    with limits(None, threads):
        converted, weights = with_weights(graph, weights)
    complement = Graph(Complement(adjacency_of(converted)), converted.labels, vertex_weights=converted.vertex_weights)
    return find(
        complement,
        k,
        method=method,
        p=p,
        q=q,
        time_limit=time_limit,
        prove=prove,
        threads=threads,
        rng=rng,
        weights=weights,
        start=start,
        checkpoint=checkpoint,
        certificate=certificate,
        executor=executor,
        clean=clean,
        guess=guess,
        progress=progress,
        on_start=on_start,
        **options,
    )


def _weights(graph: Graph, problem: Problem, method: Method, weights: Any) -> Weights | None:
    """The weights that the search is for, if any."""
    about_size = problem.k is not None or not method.maximal
    if weights is False or (weights is None and (about_size or graph.vertex_weights is None)):
        return None
    if problem.k is not None:
        raise InputError("k asks for a clique of some size, and weights ask for the heaviest: give only one of them")
    if about_size:
        raise NotApplicableError(f"{method.name} cannot use weights: use auto, exact or local-search")
    return weights_for(graph, weights)


def weights_for(graph: Graph, weights: Any) -> Weights | None:
    """The weights that `with_weights` gave, or else the graph's own, ready for a search."""
    if weights is False or (weights is None and graph.vertex_weights is None):
        return None
    if weights is None:
        weights = as_weights(graph.vertex_weights, graph.labels)
    scaled = Weights.of(weights)
    # The core numbers limit the size of a clique, but take a pass over the graph. So they are the second resort.
    may_overflow = heaviest_sum(scaled.whole, graph.n) > HEAVIEST
    if may_overflow and heaviest_sum(scaled.whole, Cores(adjacency_of(graph)).degeneracy + 1) > HEAVIEST:
        raise InputError("the weights of a set could add up to more than 64 bits hold: give them as floats")
    return scaled


def _cluster(executor: Any, method: Method) -> Cluster:
    """The workers of an executor or of a dask client, if the method can use them."""
    if not method.maximal:
        raise NotApplicableError("an executor needs the method auto, exact or local-search")
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor or a dask client, not {executor!r}")
    return Cluster(executor)


def _known_clique(graph: Graph, problem: Problem, method: Method, start: Iterable[Hashable]) -> Vertices:
    """The vertices of the caller's `start`, checked."""
    if not method.maximal or problem.q < 1:
        raise NotApplicableError("start needs the method auto, exact or local-search, and q = 1")
    known = vertices_of(graph, start)
    gap = labels_of(graph, problem.graph.missing_edge(known))
    if not gap:
        return known
    if isinstance(problem.graph, Complement):
        raise InputError(f"the start is no independent set: {gap[0]!r} and {gap[1]!r} are adjacent")
    raise InputError(f"the start is no clique: {gap[0]!r} and {gap[1]!r} are not adjacent")
