"""`partition`: the classes of a graph in which the chance of an edge depends only on the classes of its ends."""

from typing import Any

from hiddenclique.classes.search import find_classes
from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import in_time, limits
from hiddenclique.core.errors import InputError
from hiddenclique.core.seeds import Seed
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.io.objects import as_graph


def partition(
    graph: Any, classes: int, *, time_limit: float | None = None, threads: int | None = None, rng: Seed = 0
) -> Array:
    """Sort the vertices into classes, so that the members of a class link to each class at the same rates.

    The rates can be anything, and need not be known: a class may be a community, may avoid itself, or may just have
    more edges than another. This is a variant of the algorithm in McSherry, "Spectral partitioning of random graphs"
    (2001). We add a last stage, which moves vertices, and splits and merges classes, while that makes the graph
    likelier.

    Args:
        graph: Anything that `as_graph` takes. Weights are ignored.
        classes: The number of classes, from 1 to the number of vertices.
        time_limit: Seconds, after which it raises `TimeoutError`; None for no limit.
        threads: The number of threads; all cores if None.
        rng: A seed or a NumPy `Generator`. One seed gives one answer for any number of threads.

    Returns:
        A class number for each vertex, in the order of the graph's `labels`. Class 0 is the largest, and none is
        empty. There is an answer even if the graph has no such classes.

    Raises:
        InputError: For a bad graph or argument.

    >>> import networkx as nx
    >>> partition(nx.complete_bipartite_graph(3, 5), 2).tolist()
    [1, 1, 1, 0, 0, 0, 0, 0]
    """
    m = checks.whole("classes", classes, 1)
    with limits(time_limit, threads, rng) as budget:
        graph = as_graph(graph)
        if m > graph.n:
            raise InputError(f"there cannot be more classes than vertices: classes = {m}, and the graph has {graph.n}")
        return in_time(budget, lambda: find_classes(adjacency_of(graph), m, budget.rng("classes")))
