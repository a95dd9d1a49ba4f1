"""The sources of the sets that may be groups.

Each source misses some kinds of group, so there are several: seeds, the parts of a partition, the edges between those
parts, the heaviest edges, and message passing.
"""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest, no_vertices
from hiddenclique.groups.louvain import cores, partitions
from hiddenclique.groups.message_passing import sense
from hiddenclique.groups.refiner import Candidate, Refiner
from hiddenclique.groups.search import Search
from hiddenclique.groups.seeds import grow, seeds_of
from hiddenclique.groups.view import View
from hiddenclique.native.pool import both
from hiddenclique.theory import significance

#: In a random graph with more paths of two edges than this, seeds are slow to find and show nothing.
_MOST_PATHS = 1e9
#: From this density up, message passing is worth trying even if the degrees are uneven.
_DENSE = 0.1
#: A set is known if over this share of its members are in groups that seeds have given.
_KNOWN = 0.8
#: If the parts have less modularity than this, the edges between them are too like the whole graph to show more.
_CLUSTERED = 0.25
#: The edges with normal scores over each of these are searched by themselves.
_HEAVY = 1.0, 2.0
#: Around suspects: the vertices that are searched for each, and the seeds that are grown for each in one view.
_NEARBY, _NEARBY_SEEDS = 2000, 12


def _seeds(view: View) -> Array:
    """The seeds of a view. Around suspects, only the best few of those that hold a suspect or a neighbour of one."""
    seeds, suspects = seeds_of(view), view.model.suspects
    if not view.model.null.suspects:
        return seeds
    chosen = [seeds[suspects[seeds].any(axis=1)]]
    for v in np.flatnonzero(suspects).tolist():
        chosen.append(seeds[np.isin(seeds, view.graph.neighbours(v)).any(axis=1)][:_NEARBY_SEEDS])
    return np.concatenate(chosen)


def _from_some_edges(refiner: Refiner, view: View, afresh: bool = True) -> list[Candidate]:
    """The groups of a view of some edges, each as it is and as the other edges improve it.

    Improving a set can lead into a member's community, so the set as it was found must compete too. Unless the search
    starts `afresh`, it passes over the seeds that lie in known groups.
    """
    own = Refiner(view, refiner.sizes, None if afresh else refiner.home)
    sets = [found.vertices for found in grow(own, _seeds(view))] if len(view.keys) else []
    return refiner.improve(sets, turns=0) + refiner.improve(sets)


def _from_parts(refiner: Refiner, parts: Array, finest: bool) -> Iterator[Candidate]:
    """Sets from the parts of a partition, and from the edges between them."""
    view, home, (tails, heads) = refiner.view, refiner.home, refiner.view.ends
    inside, volumes = parts[tails] == parts[heads], np.bincount(parts, view.graph.degrees()) / (2 * len(tails))
    # The core of a coarse part would be the known groups in it, unless their edges are left out.
    open_edges = inside if finest else inside & ((home[tails] != home[heads]) | (home[tails] < 0))
    starts, between = both(
        lambda: cores(view, parts, open_edges, refiner.sizes.most),
        lambda: view.only(~inside) if inside.mean() - (volumes**2).sum() > _CLUSTERED else None,
        work=view.graph.pass_work,
    )
    # A large, loose group has no seed that stands out, but it tends to be the core of a part.
    starts = [start for start in starts if view.model.suspects[start].any()] if view.model.null.suspects else starts
    known = [np.count_nonzero(home[start] >= 0) > _KNOWN * len(start) for start in starts]
    yield from refiner.improve([start for start, old in zip(starts, known, strict=True) if not old])
    if finest:
        # Improving the others would only lead to the known groups again, but they may be tight cores of those.
        yield from refiner.improve(list(compress(starts, known)), turns=0)
    # A hidden group's members lie in different communities, so it stands out among the edges between them.
    if between:
        yield from _from_some_edges(refiner, between, afresh=not finest)


def _from_edges(search: Search, view: View, levels: list[Array]) -> Iterator[Candidate]:
    """Sets from seeds, and from the partitions `levels`."""
    search.run.stage, refiner = "growing groups", Refiner(view, search.sizes)
    yield from grow(refiner, _seeds(view))
    search.run.stage = "looking between communities"
    for level, parts in enumerate(levels):
        yield from _from_parts(refiner, parts, finest=level + 1 < len(levels))


def _from_weights(search: Search, view: View) -> Iterator[Candidate]:
    """Sets from the heaviest edges alone."""
    if view.scores is not None:
        search.run.stage, refiner = "looking at heavy edges", Refiner(view, search.sizes)
        for least in _HEAVY:
            yield from _from_some_edges(refiner, view.only(view.scores > least))


def _everywhere(search: Search) -> Iterator[Candidate]:
    """Sets from the edges, and from message passing where the graph is dense or has even degrees."""
    graph, aside = search.graph, np.zeros(search.graph.n, np.bool_)

    def noted(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
        for found in candidates:
            aside[found.vertices] |= found.significant
            yield found

    def rest_is_even() -> bool:
        rest = (graph.degrees() - graph.count_in(np.flatnonzero(aside)))[~aside]
        return 2 * len(rest) > graph.n and significance.look_even(rest)

    one_sided = search.model.sides is None
    quick = graph.is_sparse or not one_sided or float((graph.degrees().astype(float) ** 2).sum()) < _MOST_PATHS
    if quick:
        yield from noted(_from_edges(search, search.view, search.levels or partitions(search.view)))
    if one_sided and (not quick or graph.density >= _DENSE or rest_is_even()):
        yield from noted(sense(search, np.flatnonzero(aside)))
    if not quick and not rest_is_even():
        yield from _from_edges(search, search.view, search.levels or partitions(search.view))
    if search.amounts is not None:
        yield from _from_weights(search, search.view)


def _nearby(search: Search, suspects: Vertices) -> Vertices:
    """The suspects, and the vertices where a short random walk from them is likeliest to be, for their degrees."""
    degrees, here = np.maximum(search.graph.degrees(), 1), search.model.suspects.astype(float)
    visits = here.copy()
    for _ in range(3):
        here = search.graph.matvec(here / degrees)
        visits += here
    visits /= np.sqrt(degrees)
    return np.union1d(suspects, largest(visits, min(_NEARBY * len(suspects), int(np.count_nonzero(visits)))))


def _around(search: Search, suspects: Vertices) -> Iterator[Candidate]:
    """Sets that hold a suspect, from the graph near the suspects."""
    near = _nearby(search, suspects)
    local = search.listed.on(near) if search.listed else search.part(near)
    own = np.searchsorted(near, suspects)
    together = Refiner(local, search.sizes).improve([own] if 2 <= len(own) <= search.sizes.most else [])
    for source in together, _from_edges(search, local, partitions(local)), _from_weights(search, local):
        for found in source:
            if local.model.suspects[found.vertices].any():
                yield Candidate(near[found.vertices], found.surprise)


def significant_sets(search: Search) -> Iterator[Candidate]:
    """Significant sets, with repeats and overlaps."""
    suspects = np.flatnonzero(search.model.suspects) if search.model.null.suspects else no_vertices()
    if search.source.m:
        sets = _around(search, suspects) if len(suspects) else _everywhere(search)
        yield from (found for found in sets if found.significant)
