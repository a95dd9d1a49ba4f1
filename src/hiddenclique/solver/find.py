"""`find`: the hidden clique, or the largest or heaviest one. `find_independent_set` does the same in the complement."""

import os
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.budget import new_budget, unhurried
from hiddenclique.core.errors import InputError, NotApplicableError
from hiddenclique.core.run import Run, new_run
from hiddenclique.core.seeds import Seed
from hiddenclique.core.weights import HEAVIEST, Weights, heaviest_sum
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.convert import complement_of
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.io.vertex_weights import as_weights, with_weights
from hiddenclique.recovery.cleaning import maximal
from hiddenclique.solver.assistance import with_cleaning, with_guessing
from hiddenclique.solver.cluster.cluster import Cluster
from hiddenclique.solver.conclusion import conclude, pose
from hiddenclique.solver.exact.checkpoint import opened
from hiddenclique.solver.exact.proof import with_proof
from hiddenclique.solver.independent.independent_set import independent_set, is_thin, made_maximal
from hiddenclique.solver.methods.table import Method, method_named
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
    executor: Executor | None = None,
    clean: bool = False,
    guess: int = 0,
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
        executor: Any `concurrent.futures.Executor`, or a dask client, whose workers then share the search.
        clean: Add the cleaning step after the method.
        guess: Run the method on the common neighbours of each clique of this size, in random order.
            `auto`, `exact` and `local-search` choose their own vertices, and ignore it.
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
    chosen, budget = method_named(method), new_budget(time_limit, threads, rng)
    with unhurried(budget.threads):
        graph, weights = with_weights(graph, weights)
        problem = pose(graph, k, p, q, prove)
        scale = _weights(graph, problem, chosen, weights)
        problem = replace(problem, weights=scale.whole) if scale else problem
        known = None if start is None else _known_clique(graph, problem, chosen, start)
        asked = problem
        thin = isinstance(problem.graph, Complement) and method == "auto" and is_thin(problem)
        if isinstance(problem.graph, Complement) and not thin:
            problem = replace(problem, graph=complement_of(problem.graph.original))
    if checkpoint is not None and not (chosen.proves and problem.q == 1):
        raise NotApplicableError("a checkpoint saves a proof, so it needs the method auto or exact, and q = 1")
    if executor is not None:
        problem = replace(problem, cluster=_cluster(executor, chosen))
    solve = chosen.solver(k is not None, problem.q, options)
    solve = independent_set if thin else solve
    if clean not in (True, False):
        raise InputError(f"clean must be true or false, not {clean!r}")
    if clean and not thin:
        solve = with_cleaning(solve)
    if checks.whole("guess", guess, most=problem.k or problem.graph.n) and not chosen.maximal:
        solve = with_guessing(solve, guess)
    if prove and not chosen.proves:
        solve = with_proof(solve)

    def search() -> Vertices:
        if problem.checkpoint and problem.is_settled(run.incumbent):
            return run.best
        return solve(problem, run)

    def finish(vertices: Vertices) -> Vertices:
        if not chosen.maximal:
            return vertices
        if problem.q < 1:
            return vertices if len(vertices) else largest(problem.graph.degrees(), problem.size)
        vertices = max(vertices, run.incumbent.best, key=run.incumbent.value_of)
        if len(vertices) == run.incumbent.upper_bound and scale is None:
            return vertices
        vertices = made_maximal(problem, vertices) if thin else maximal(problem.graph, vertices)
        # A checkpoint saves the incumbent's set, which must be no worse than the answer.
        run.incumbent.offer(vertices, run.incumbent.found_by)
        return vertices

    def answer() -> Result:
        budget.restart_clock()
        if on_start:
            on_start(run)
        return conclude(Graph(problem.graph, graph.labels), run, method, search, finish, problem.q == 1, scale)

    budget.stage, run = method, new_run(budget, graph.n, problem.weights)
    if known is not None:
        run.incumbent.offer(known, "start")
    if checkpoint is None:
        return answer()
    with unhurried(budget.threads), opened(checkpoint, asked, problem.graph, run.incumbent) as saved:
        problem = replace(problem, checkpoint=saved)
        return saved.save_after(answer)


def find_independent_set(graph: Any, k: int | None = None, *, weights: Any = None, **options: Any) -> Result:
    """Find the largest independent set, which is a set with no edge inside, or with weights the heaviest.

    The arguments and the result are those of `find` on the complement graph, so `is_clique` says that the set is
    independent. The complement of a sparse graph is never built. The vertices outside the set are a vertex cover.

    >>> import networkx as nx
    >>> result = find_independent_set(nx.karate_club_graph())
    >>> result.size, result.optimal
    (20, True)
    """
    with unhurried(new_budget(None, options.get("threads")).threads):
        converted, weights = with_weights(graph, weights)
    complement = Graph(Complement(adjacency_of(converted)), converted.labels, vertex_weights=converted.vertex_weights)
    return find(complement, k, weights=weights, **options)


def _weights(graph: Graph, problem: Problem, method: Method, weights: Any) -> Weights | None:
    """The weights that the search is for, if any."""
    about_size = problem.k is not None or not method.maximal
    if weights is False or (weights is None and (about_size or graph.vertex_weights is None)):
        return None
    if problem.k is not None:
        raise InputError("k asks for a clique of some size, and weights ask for the heaviest: give only one of them")
    if about_size:
        raise NotApplicableError(f"{method.name} cannot use weights: use auto, exact or local-search")
    scale = Weights.of(as_weights(graph.vertex_weights, graph.labels) if weights is None else weights)
    may_overflow = heaviest_sum(scale.whole, graph.n) > HEAVIEST
    if may_overflow and heaviest_sum(scale.whole, problem.cores.degeneracy + 1) > HEAVIEST:
        raise InputError("the weights of a set could add up to more than 64 bits hold: give them as floats")
    return scale


def _cluster(executor: Any, method: Method) -> Cluster:
    if not method.maximal:
        raise NotApplicableError("an executor needs the method auto, exact or local-search")
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor(pure=False)
    if not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor must be a concurrent.futures.Executor or a dask client, not {executor!r}")
    return Cluster(executor)


def _known_clique(graph: Graph, problem: Problem, method: Method, start: Iterable[Hashable]) -> Vertices:
    if not method.maximal or problem.q < 1:
        raise NotApplicableError("start needs the method auto, exact or local-search, and q = 1")
    known = vertices_of(graph, start)
    if gap := labels_of(graph, problem.graph.missing_edge(known)):
        noun, link = ("independent set", "") if isinstance(problem.graph, Complement) else ("clique", "not ")
        raise InputError(f"the start is no {noun}: {gap[0]!r} and {gap[1]!r} are {link}adjacent")
    return known
