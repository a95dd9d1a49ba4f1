"""`find_groups`: the suspiciously tight groups of a network."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from hiddenclique.api.results import new_budget, start
from hiddenclique.core import checks
from hiddenclique.core.arrays import no_vertices
from hiddenclique.core.budget import unhurried
from hiddenclique.core.errors import Interrupted
from hiddenclique.core.groups import Group, Groups
from hiddenclique.core.run import Run
from hiddenclique.core.seeds import Seed
from hiddenclique.formats.objects import as_graph
from hiddenclique.graph.base import Graph
from hiddenclique.groups.growing import grow_from_seeds
from hiddenclique.groups.ranking import rank
from hiddenclique.groups.refining import Candidate, Search
from hiddenclique.groups.sensing import sense
from hiddenclique.theory import significance

NULL_MODEL = "independent edges with probability min(1, x_i x_j), x fitted to the degrees (Chung-Lu)"
#: In a random graph with more paths of two edges than this, weighing triangles is slow and shows nothing.
_MOST_PATHS = 1e9


def find_groups(
    graph: Any,
    k: int | None = None,
    *,
    top: int = 10,
    time_limit: float | None = 30.0,
    threads: int | None = None,
    rng: Seed = 0,
    max_size: int = 1000,
    on_start: Callable[[Run], object] | None = None,
) -> Groups:
    """Find distinct groups, cliques or not, that have more edges than their degrees explain.

    Only significant groups are listed, the most surprising first. Their p-values pay for the whole search.

    Args:
        graph: Anything that `as_graph` takes. It is never changed.
        k: List only groups of exactly this size.
        top: The most groups to list.
        time_limit: Seconds, not counting compilation; None for no limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed, taken as in `find`. The search makes no random choice, so it changes nothing.
        max_size: Without `k`, the largest group.
        on_start: Called with the live run, whose `stage` and `seconds` another thread may display.

    Raises:
        InputError: For a bad graph or argument.
        Interrupted: On Ctrl-C, with the groups so far.

    >>> import hiddenclique as hc
    >>> instance = hc.plant_into(hc.chung_lu(5000, rng=0), 25, 0.7, rng=0)
    >>> (group,) = find_groups(instance.graph)
    >>> len(set(group.vertices) & set(instance.vertices)) >= 24
    True
    """
    budget, top = new_budget(time_limit, threads, rng), checks.whole("top", top, 1)
    with unhurried(budget.threads):
        graph = _in_order_of_labels(as_graph(graph))
    most = min(checks.whole("max_size", max_size, 3), graph.n) if k is None else checks.set_size(k, graph.n, 2)
    run = start(budget, graph)
    if on_start:
        on_start(run)

    candidates: list[Candidate] = []
    with budget.active():
        # Counting the degrees of a graph that is never stored is a long pass, so it too is under the time limit.
        search = Search(graph, significance.fit_weights(graph.degrees()), 3 if k is None else most, most, budget)
        for found in _candidates(search, top):
            candidates.append(found)
            run.incumbent.offer(found.vertices, merit=-found.log10_p)
        budget.stage = "ranking"
        ranked = rank(search, candidates, top) if candidates else []
    with unhurried(budget.threads):
        if budget.stopped != "done":
            ranked = rank(search, candidates, top) if candidates else []
        listed = tuple(_described(search, found) for found in ranked)
    groups = Groups(listed, budget.stopped, NULL_MODEL, budget.seconds)
    if budget.stopped == "interrupted":
        raise Interrupted(groups)
    return groups


def _candidates(search: Search, top: int) -> Iterator[Candidate]:
    """Significant sets, from message passing where the graph is dense or even, and from seeds where it is not."""
    graph = search.graph
    degrees, sparse, aside = graph.degrees(), graph.is_sparse, no_vertices()
    even = significance.look_even(degrees)
    for found in sense(search, top) if even or not sparse else ():
        aside = np.union1d(aside, found.vertices)
        yield found
    if len(aside) and not sparse:
        even = significance.look_even(np.delete(degrees - graph.count_in(aside), aside))
    if sparse or not even or float((degrees.astype(float) ** 2).sum()) < _MOST_PATHS:
        yield from grow_from_seeds(search)


def _in_order_of_labels(graph: Graph) -> Graph:
    """The graph with its vertices sorted, so that ties do not fall by the order in which it was written."""
    labels: Any = graph.labels
    if isinstance(labels, range):
        return graph
    keys = labels if {type(label) for label in labels} in ({int}, {str}) else list(map(repr, labels))
    if all(a <= b for a, b in pairwise(keys)):
        return graph
    order = np.array(sorted(range(graph.n), key=keys.__getitem__))
    ordered = graph.subgraph(order)
    ordered.labels = graph.names(order)
    return ordered


def _described(search: Search, found: Candidate) -> Group:
    members, size = found.vertices, len(found.vertices)
    links, expected = search.graph.count_in(members)[members], significance.expected_links(search.x[members])
    edges = int(links.sum()) // 2
    return Group(
        vertices=search.graph.names(members),
        size=size,
        edges=edges,
        density=2 * edges / (size * (size - 1)),
        expected_edges=float(expected.sum()) / 2,
        log10_p=found.log10_p,
        significant=found.significant,
        links=links.tolist(),
        expected_links=expected.tolist(),
    )
