"""`find`: the hidden clique, or the largest one."""

from collections.abc import Callable
from typing import Any

from hiddenclique.api.results import conclude, new_budget, pose, start
from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, largest
from hiddenclique.core.budget import unhurried
from hiddenclique.core.errors import InputError
from hiddenclique.core.result import Result
from hiddenclique.core.run import Run
from hiddenclique.core.seeds import Seed
from hiddenclique.methods.table import method_named
from hiddenclique.search.assistance import with_cleaning, with_guessing
from hiddenclique.search.cleaning import extend
from hiddenclique.search.exactness import with_proof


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
    clean: bool = False,
    guess: int = 0,
    on_start: Callable[[Run], object] | None = None,
    **options: Any,
) -> Result:
    """Find the clique hidden in a graph, or its largest clique.

    With `k`, the search stops at the first clique of at least that size, or on proof that there is none.
    Without it, the search stops on a proof of optimality, at the time limit, or when a clique plainly is the
    hidden one.

    Args:
        graph: Anything that `as_graph` takes. It is never changed.
        k: The size of the hidden set, if known.
        method: The algorithm; `hiddenclique methods` lists them. A paper's method returns what the paper does.
        p: The background density; estimated if None.
        q: The density inside the hidden set. Below 1 it asks for the densest set of `k` vertices.
        time_limit: Seconds, not counting compilation; None for no limit.
        prove: Stop only on a proof of optimality or at the time limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed or a NumPy `Generator`.
        clean: Add the cleaning step after the method.
        guess: Run the method on the common neighbours of each clique of this size, in random order.
            `auto`, `exact` and `local-search` choose their own vertices, and ignore it.
        on_start: Called with the live run, whose `stage`, `best` and `seconds` another thread may display.
        **options: The method's own options.

    Raises:
        InputError: For a bad graph or argument.
        Interrupted: On Ctrl-C, with the best result so far.

    >>> import networkx as nx
    >>> result = find(nx.karate_club_graph())
    >>> result.size, result.optimal
    (5, True)
    """
    chosen, budget = method_named(method), new_budget(time_limit, threads, rng)
    with unhurried(budget.threads):
        problem = pose(graph, k, p, q, prove)
    solve = chosen.solver(k is not None, problem.q, options)
    if clean not in (True, False):
        raise InputError(f"clean must be true or false, not {clean!r}")
    if clean:
        solve = with_cleaning(solve)
    if checks.whole("guess", guess, most=problem.k or problem.graph.n) and not chosen.maximal:
        solve = with_guessing(solve, guess)
    if prove and not chosen.proves:
        solve = with_proof(solve)

    def finish(vertices: Vertices) -> Vertices:
        if not chosen.maximal:
            return vertices
        if problem.q == 1:
            return extend(problem.graph, vertices)[0]
        return vertices if len(vertices) else largest(problem.graph.degrees(), problem.size)

    budget.stage, run = method, start(budget, problem.graph)
    if on_start:
        on_start(run)
    return conclude(problem.graph, run, method, lambda: solve(problem, run), finish, cliques=problem.q == 1)
