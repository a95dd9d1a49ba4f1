"""`find_groups`: the suspiciously tight groups of a network."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices, no_vertices
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError
from hiddenclique.core.progress import showing
from hiddenclique.core.run import Run, new_run
from hiddenclique.core.seeds import Seed
from hiddenclique.graph.graph import Graph, adjacency_of, times_of
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.groups import wording
from hiddenclique.groups.candidates import candidates_beyond
from hiddenclique.groups.coordinated import coordinated_sets
from hiddenclique.groups.description import described, named
from hiddenclique.groups.kinds import KINDS, NOTABLE
from hiddenclique.groups.measured_set import MeasuredSet, with_overlaps
from hiddenclique.groups.ranking import most_surprising_first, rank
from hiddenclique.groups.refiner import SMALLEST_GROUP, ScoredSet, Sizes
from hiddenclique.groups.result import Groups
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.sources import significant_sets
from hiddenclique.groups.timing.moments import TimedSet
from hiddenclique.io.objects import as_graph

#: By default at least so many groups are listed.
_USUAL_TOP = 10
#: A search that was cut short ranks only so many of its most surprising sets, so as to end promptly.
_RANKED_IN_HASTE = 500
#: Unless the caller sets a limit, only a dense group has more members than this.
_USUAL_LIMIT = 1000


def find_groups(
    graph: Any,
    k: int | None = None,
    *,
    around: Iterable[Hashable] | Hashable | None = None,
    exclude: Iterable[Hashable] | Hashable = (),
    top: int | Literal["auto"] | None = "auto",
    candidates: bool = False,
    weighted: bool = True,
    time_limit: float | None = 30.0,
    threads: int | None = None,
    rng: Seed = 0,
    max_size: int | None = None,
    progress: bool = False,
    on_start: Callable[[Run], object] | None = None,
) -> Groups:
    """Find distinct groups that act together, or that are linked more tightly than their degrees explain.

    A group is coordinated if its accounts act on the same targets at the same moments, which needs a table with times.
    It is hidden if its members are strangers outside it, and such a group is unusual in the network. These two kinds
    are listed first, and then the communities. The p-values pay for the whole search.

    Args:
        graph: Anything that `as_graph` takes. It is never changed.
        k: List only groups of exactly this size.
        around: A label or several. Look only near these vertices, for the groups that hold any of them.
        exclude: A label or several, such as known hubs. They are left out, with all their edges.
        top: The most groups to list, or None for all. "auto" lists ten, or all the coordinated and hidden ones if
            those are more. It changes neither the search nor the counts.
        candidates: Also list tight groups that are too small to be significant.
        weighted: Whether heavy edges, and edges that the input repeats, count as evidence.
        time_limit: Seconds, not counting compilation; None for no limit.
        threads: The number of threads; all cores if None. It never changes the answer of a finished run.
        rng: A seed, taken as in `find`. It changes nothing, because the search always makes the same choices.
        max_size: Without `k`, the largest group. If None, a loose group has at most 1,000 members.
        progress: Show on standard error how the search is going.
        on_start: Called with the live run, whose `stage` and `seconds` another thread may display.

    Raises:
        InputError: For a bad graph or argument, or for times that cannot be read.
        Interrupted: On Ctrl-C, with the groups so far.

    >>> import hiddenclique as hc
    >>> instance = hc.plant_into(hc.chung_lu(5000, rng=0), 25, 0.7, rng=0)
    >>> (group,) = find_groups(instance.graph)
    >>> group.hidden, len(set(group.vertices) & set(instance.vertices)) >= 24
    (True, True)
    """
    with limits(time_limit, threads, rng) as budget, showing("searching", progress, on_start) as watch:
        if top not in (None, "auto"):
            top = checks.whole("top", top, 1)
        graph = as_graph(graph)
        is_timed = times_of(graph) is not None
        sizes = _sizes(graph.n, k, max_size)
        suspects = _suspects(graph, around)
        excluded = _excluded(graph, exclude, suspects)
        run = new_run(budget, graph.n)
        watch(run)

        # The search stays None if there is nothing to search, or if the time is up before its graph is in order.
        search = None
        is_empty = False
        with budget.active():
            rest, suspects_in_rest = _without_idle(graph, excluded, suspects)
            is_empty = not rest.m
            if not is_empty and sizes.least <= rest.n:
                sizes = sizes._replace(most=min(sizes.most, rest.n))
                search = GroupSearch.of(rest, suspects_in_rest, weighted, sizes, budget)
                search.is_open = k is None and max_size is None
        ranked = []
        listed = []
        unlisted = []
        if search is not None:
            ranked = _search_and_rank(search, run, candidates)
            most = max(_USUAL_TOP, sum(group.kind in NOTABLE for group in ranked)) if top == "auto" else top
            listed = [described(search, group) for group in with_overlaps(search, ranked[:most])]
            unlisted = [named(search, group) for group in ranked[len(listed) :]]
        used_weights = search is not None and search.weighted
        groups = Groups(
            groups=tuple(listed),
            stopped=budget.stopped,
            null_model=wording.null_model(two_sided=graph.sides is not None, weighted=used_weights, timed=is_timed),
            seconds=budget.seconds,
            counts={kind: sum(group.kind == kind for group in ranked) for kind in KINDS},
            around=labels_of(graph, suspects),
            excluded=labels_of(graph, excluded),
            k=k,
            max_size=max_size,
            empty=is_empty,
            timed=is_timed,
            unlisted=unlisted,
        )
        return budget.hand_back(groups)


def _sizes(n: int, k: int | None, max_size: int | None) -> Sizes:
    """The sizes that the caller allows, checked."""
    if k is None:
        most = _USUAL_LIMIT if max_size is None else checks.whole("max_size", max_size, SMALLEST_GROUP)
        return Sizes(SMALLEST_GROUP, most)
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


def _excluded(graph: Graph, exclude: Any, suspects: Vertices) -> Vertices:
    """The vertices that `exclude` names."""
    if exclude is None or (isinstance(exclude, tuple | list) and not exclude):
        # Looking up labels takes time in a large graph, even if there are none.
        return no_vertices()
    excluded = vertices_of(graph, exclude)
    in_both = labels_of(graph, excluded[np.isin(excluded, suspects)])
    if in_both:
        raise InputError(f"{in_both[0]!r} is both excluded and a vertex to search around")
    return excluded


def _without_idle(graph: Graph, excluded: Vertices, suspects: Vertices) -> tuple[Graph, Vertices]:
    """The graph without the excluded vertices and those with no edges to others, and the suspects' numbers in it."""
    is_kept = graph.degrees() > (adjacency_of(graph).count_in(excluded) if len(excluded) else 0)
    is_kept[excluded] = False
    is_kept[suspects] = True
    if is_kept.all():
        return graph, suspects
    kept = np.flatnonzero(is_kept)
    return graph.subgraph(kept), np.searchsorted(kept, suspects)


def _search_and_rank(search: GroupSearch, run: Run, candidates: bool) -> list[MeasuredSet]:
    """The groups in the order of their ranks, as far as the budget allows."""
    sets: list[ScoredSet] = []
    timed_sets: list[TimedSet] = []
    ranked: list[MeasuredSet] = []
    with search.budget.active():
        for timed in coordinated_sets(search):
            timed_sets.append(timed)
            run.incumbent.offer(timed.accounts, merit=timed.surprise)
        for found in significant_sets(search):
            sets.append(found)
            run.incumbent.offer(found.vertices, merit=found.surprise)
        ranked = rank(search, sets, timed_sets)
        if candidates:
            ranked += candidates_beyond(search, ranked)
    if search.budget.stopped != "done" and not ranked:
        return rank(search, most_surprising_first(sets)[:_RANKED_IN_HASTE], timed_sets[:_RANKED_IN_HASTE])
    return ranked
