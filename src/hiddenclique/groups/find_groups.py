"""`find_groups`: the suspiciously tight groups of a network."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, no_vertices
from hiddenclique.core.budget import new_budget, unhurried
from hiddenclique.core.errors import InputError, Interrupted
from hiddenclique.core.run import Run, new_run
from hiddenclique.core.seeds import Seed
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.groups.candidates import candidates_beyond
from hiddenclique.groups.ranking import Ranked, rank, with_overlaps
from hiddenclique.groups.refiner import Candidate, Sizes
from hiddenclique.groups.result import Group, Groups
from hiddenclique.groups.search import Search
from hiddenclique.groups.sources import significant_sets
from hiddenclique.io.objects import as_graph
from hiddenclique.theory import significance

#: A search that was cut short ranks only so many of its most surprising sets, so as to end promptly.
_RANKED_IN_HASTE = 500


def find_groups(
    graph: Any,
    k: int | None = None,
    *,
    around: Iterable[Hashable] | Hashable | None = None,
    top: int | None = 10,
    candidates: bool = False,
    weighted: bool = True,
    time_limit: float | None = 30.0,
    threads: int | None = None,
    rng: Seed = 0,
    max_size: int = 1000,
    on_start: Callable[[Run], object] | None = None,
) -> Groups:
    """Find distinct groups, cliques or not, that are linked more tightly than their degrees explain.

    A group is hidden if its members are strangers outside it. Hidden groups are listed first, and then the others,
    which are ordinary communities. The p-values pay for the whole search.

    Args:
        graph: Anything that `as_graph` takes. It is never changed.
        k: List only groups of exactly this size.
        around: A label or several. Look only near these vertices, for the groups that hold any of them.
        top: The most groups to list, or None for all. It changes neither the search nor the counts.
        candidates: Also list tight groups that are too small to be significant.
        weighted: Whether heavy edges, and edges that the input repeats, count as evidence.
        time_limit: Seconds, not counting compilation; None for no limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed, taken as in `find`. It changes nothing, because the search always makes the same choices.
        max_size: Without `k`, the largest group.
        on_start: Called with the live run, whose `stage` and `seconds` another thread may display.

    Raises:
        InputError: For a bad graph or argument.
        Interrupted: On Ctrl-C, with the groups so far.

    >>> import hiddenclique as hc
    >>> instance = hc.plant_into(hc.chung_lu(5000, rng=0), 25, 0.7, rng=0)
    >>> (group,) = find_groups(instance.graph)
    >>> group.hidden, len(set(group.vertices) & set(instance.vertices)) >= 24
    (True, True)
    """
    budget, top = new_budget(time_limit, threads, rng), None if top is None else checks.whole("top", top, 1)
    with unhurried(budget.threads):
        graph = as_graph(graph)
    most = min(checks.whole("max_size", max_size, 3), graph.n) if k is None else checks.set_size(k, graph.n, 2)
    suspects, run = _suspects(graph, around), new_run(budget, graph.n)
    if on_start:
        on_start(run)

    search, sets, ranked = None, list[Candidate](), list[Ranked]()
    with budget.active():
        search = Search.of(graph, suspects, weighted, Sizes(3 if k is None else most, most), budget)
        for found in significant_sets(search):
            sets.append(found)
            run.incumbent.offer(found.vertices, merit=found.surprise)
        ranked = rank(search, sets)
        if candidates and graph.m:
            ranked += candidates_beyond(search, ranked)
    with unhurried(budget.threads):
        if search and budget.stopped != "done" and not ranked:
            ranked = rank(search, sorted(sets, key=lambda found: -found.surprise)[:_RANKED_IN_HASTE])
        listed = tuple(_described(search, group) for group in with_overlaps(search, ranked[:top])) if search else ()
    hidden, significant = sum(group.hidden for group in ranked), sum(group.found.significant for group in ranked)
    counts = {"hidden": hidden, "community": significant - hidden, "candidate": len(ranked) - significant}
    null_model = _null_model(graph.sides is not None, search is not None and search.amounts is not None)
    groups = Groups(listed, budget.stopped, null_model, budget.seconds, counts, labels_of(graph, suspects))
    if budget.stopped == "interrupted":
        raise Interrupted(groups)
    return groups


def _suspects(graph: Graph, around: Any) -> Vertices:
    """The vertices that `around` names."""
    if around is None:
        return no_vertices()
    suspects = vertices_of(graph, around)
    if not len(suspects):
        raise InputError("around names no vertex; to search the whole graph, leave it out")
    return suspects


def _null_model(two_sided: bool, weighted: bool) -> str:
    edges = "independent edges with probability min(1, x_i x_j), x fitted to the degrees (Chung-Lu)"
    if two_sided:
        edges = "independent edges across the two sides with probability min(1, x_i y_j), x and y fitted to the degrees"
    return edges + "; weights dealt at random to like edges, allowing for each vertex's usual weight" * weighted


def _described(search: Search, group: Ranked) -> Group:
    order = np.argsort(search.label_ranks[group.found.vertices])
    members, links = group.found.vertices[order], group.ties.links[order]
    model, size, edges = search.model.of(members), len(members), group.ties.edges
    expected = significance.expected_links(model.x, model.sides)
    return Group(
        vertices=labels_of(search.source, search.order[members]),
        size=size,
        edges=edges,
        density=edges / max(1, group.ties.pairs),
        expected_edges=float(expected.sum()) / 2,
        log10_p=group.found.log10_p,
        significant=group.found.significant,
        hidden=group.hidden,
        independent=group.ties.independent,
        overlap=group.overlap,
        heaviness=None if search.amounts is None else (1 + math.erf(group.ties.score / math.sqrt(2))) / 2,
        links=links.tolist(),
        expected_links=expected.tolist(),
        outside_links=(search.source.degrees()[search.order[members]] - links).tolist(),
        sides=None if model.sides is None else model.sides.tolist(),
    )
