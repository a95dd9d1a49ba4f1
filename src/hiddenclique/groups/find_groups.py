"""`find_groups`: the suspiciously tight groups of a network."""

from collections.abc import Callable, Hashable, Iterable
from statistics import NormalDist
from typing import Any

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, no_vertices
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run, new_run
from hiddenclique.core.seeds import Seed
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.groups import wording
from hiddenclique.groups.candidates import candidates_beyond
from hiddenclique.groups.measured_set import MeasuredSet, with_overlaps
from hiddenclique.groups.ranking import most_surprising_first, rank
from hiddenclique.groups.refiner import SMALLEST_GROUP, ScoredSet, Sizes
from hiddenclique.groups.result import Group, Groups
from hiddenclique.groups.search import GroupSearch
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
    with limits(time_limit, threads, rng) as budget:
        if top is not None:
            top = checks.whole("top", top, 1)
        graph = as_graph(graph)
        sizes = _sizes(graph.n, k, max_size)
        suspects = _suspects(graph, around)
        run = new_run(budget, graph.n)
        if on_start:
            on_start(run)

        # The search stays None if the time is up before its graph is in order.
        search = None
        with budget.active():
            search = GroupSearch.of(graph, suspects, weighted, sizes, budget)
        ranked = []
        listed = []
        if search is not None:
            ranked = _search_and_rank(search, run, candidates)
            listed = [_described(search, group) for group in with_overlaps(search, ranked[:top])]
        used_weights = search is not None and search.weighted
        groups = Groups(
            groups=tuple(listed),
            stopped=budget.stopped,
            null_model=wording.null_model(two_sided=graph.sides is not None, weighted=used_weights),
            seconds=budget.seconds,
            counts=_counts(ranked),
            around=labels_of(graph, suspects),
        )
        return budget.hand_back(groups)


def _sizes(n: int, k: int | None, max_size: int) -> Sizes:
    """The sizes that the caller allows, checked."""
    if k is None:
        most = checks.whole("max_size", max_size, SMALLEST_GROUP)
        return Sizes(SMALLEST_GROUP, min(most, n))
    size = checks.set_size(k, n, least=2)
    return Sizes(size, size)


def _suspects(graph: Graph, around: Any) -> Vertices:
    """The vertices that `around` names."""
    if around is None:
        return no_vertices()
    suspects = vertices_of(graph, around)
    if not len(suspects):
        raise InputError("around names no vertex; to search the whole graph, leave it out")
    return suspects


def _search_and_rank(search: GroupSearch, run: Run, candidates: bool) -> list[MeasuredSet]:
    """The groups in the order of their ranks, as far as the budget allows."""
    sets: list[ScoredSet] = []
    ranked: list[MeasuredSet] = []
    with search.budget.active():
        for found in significant_sets(search):
            sets.append(found)
            run.incumbent.offer(found.vertices, merit=found.surprise)
        ranked = rank(search, sets)
        if candidates and search.source.m:
            ranked += candidates_beyond(search, ranked)
    if search.budget.stopped != "done" and not ranked:
        return rank(search, most_surprising_first(sets)[:_RANKED_IN_HASTE])
    return ranked


def _counts(ranked: list[MeasuredSet]) -> dict[str, int]:
    """How many groups there are of each kind."""
    hidden = sum(group.hidden for group in ranked)
    significant = sum(group.found.significant for group in ranked)
    return {"hidden": hidden, "community": significant - hidden, "candidate": len(ranked) - significant}


def _described(search: GroupSearch, group: MeasuredSet) -> Group:
    """A group in the caller's terms, with its members in the order of their labels."""
    ties = group.ties
    by_label = np.argsort(search.label_ranks[group.found.vertices])
    members = group.found.vertices[by_label]
    links = ties.links[by_label]
    source_members = search.order[members]
    model = search.model.of(members)
    expected_links = significance.expected_links(model.x, model.sides)
    return Group(
        vertices=labels_of(search.source, source_members),
        size=group.size,
        edges=ties.edges,
        density=ties.edges / max(1, ties.pairs),
        expected_edges=float(expected_links.sum()) / 2,
        log10_p=group.found.log10_p,
        significant=group.found.significant,
        hidden=group.hidden,
        independent=ties.independent,
        overlap=group.overlap,
        heaviness=NormalDist().cdf(ties.score) if search.weighted else None,
        links=links.tolist(),
        expected_links=expected_links.tolist(),
        # The ties may have been measured on a sample of the graph, so their outside links would not do.
        outside_links=(search.source.degrees()[source_members] - links).tolist(),
        sides=None if model.sides is None else model.sides.tolist(),
    )
