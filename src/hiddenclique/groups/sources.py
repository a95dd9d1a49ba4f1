"""The sources of the sets that may be groups.

Each source misses some kinds of group, so there are several: seeds, the parts of a partition, the edges between those
parts, the heaviest edges, and message passing.
"""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.groups.louvain import cores, partitions
from hiddenclique.groups.message_passing import by_message_passing
from hiddenclique.groups.refiner import Refiner, ScoredSet
from hiddenclique.groups.search import GroupSearch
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
#: A set at least this dense is never cut to the usual limit on its size.
_WHOLE_DENSITY = 0.25
#: The vertices that are searched for each suspect.
_NEARBY = 2000
#: They are chosen by a random walk of this many steps, which reaches a suspect's group and its members' contacts.
_WALK_STEPS = 3
#: The seeds that are grown in one view for the neighbours of each suspect.
_NEARBY_SEEDS = 12


def significant_sets(search: GroupSearch) -> Iterator[ScoredSet]:
    """Significant sets, with repeats and overlaps."""
    sets = _around_suspects(search) if search.model.has_suspects else _everywhere(search)
    is_outgrown = np.zeros(search.source.n, np.bool_)
    for found in sets:
        if not found.significant or is_outgrown[found.vertices].all():
            continue
        if search.is_open and _was_cut_short(search, found):
            whole = _outgrown(search, found)
            is_outgrown[whole.vertices] = True
            yield whole
        else:
            yield found


def _was_cut_short(search: GroupSearch, found: ScoredSet) -> bool:
    """Whether a dense set has reached the usual limit, which is meant for loose ones."""
    size = len(found.vertices)
    if not search.sizes.most == size < search.source.n:
        return False
    return 2 * search.graph.edges_in(found.vertices) > _WHOLE_DENSITY * size**2


def _outgrown(search: GroupSearch, found: ScoredSet) -> ScoredSet:
    """A dense set, grown with no limit among the vertices that are well linked to it."""
    links = search.graph.count_in(found.vertices)
    nearby = np.union1d(found.vertices, np.flatnonzero(2 * links > links[found.vertices].mean()))
    view = search.view_among(nearby) if search.listed is None else search.listed.on(nearby)
    refiner = Refiner(view, search.sizes._replace(most=len(nearby)))
    (whole,) = refiner.improve([np.searchsorted(nearby, found.vertices)])
    return ScoredSet(nearby[whole.vertices], whole.surprise) if whole.surprise > found.surprise else found


def _everywhere(search: GroupSearch) -> Iterator[ScoredSet]:
    """Sets from the edges, and from message passing where the graph is dense or has even degrees."""
    graph = search.graph
    in_group = np.zeros(graph.n, np.bool_)

    def noted(sets: Iterator[ScoredSet]) -> Iterator[ScoredSet]:
        for found in sets:
            if found.significant:
                in_group[found.vertices] = True
            yield found

    one_sided = search.model.sides is None
    if one_sided and _seeds_are_slow(graph):
        yield from noted(by_message_passing(search, np.flatnonzero(in_group)))
        if not _rest_is_even(graph, in_group):
            yield from _from_all_edges(search)
    else:
        yield from noted(_from_all_edges(search))
        if one_sided and (graph.density >= _DENSE or _rest_is_even(graph, in_group)):
            yield from by_message_passing(search, np.flatnonzero(in_group))
    if search.weighted:
        yield from _from_weights(search, search.view)


def _seeds_are_slow(graph: Adjacency) -> bool:
    if graph.is_sparse:
        return False
    paths = float((graph.degrees().astype(float) ** 2).sum())
    return paths >= _MOST_PATHS


def _rest_is_even(graph: Adjacency, in_group: Array) -> bool:
    """Whether most vertices are in no group, and their degrees among themselves are like those of a random graph."""
    degrees = graph.degrees() - graph.count_in(np.flatnonzero(in_group))
    rest = degrees[~in_group]
    return 2 * len(rest) > graph.n and significance.look_even(rest)


def _around_suspects(search: GroupSearch) -> Iterator[ScoredSet]:
    """Sets that hold a suspect, from the graph near the suspects."""
    suspects = np.flatnonzero(search.model.suspects)
    nearby = _nearby(search, suspects)
    view = search.view_among(nearby) if search.listed is None else search.listed.on(nearby)
    from_suspects = []
    if 1 < len(suspects) <= search.sizes.most:
        from_suspects = Refiner(view, search.sizes).improve([np.searchsorted(nearby, suspects)])
    for found in chain(from_suspects, _from_edges(search, view, partitions(view)), _from_weights(search, view)):
        if view.model.allows(found.vertices):
            yield ScoredSet(nearby[found.vertices], found.surprise)


def _nearby(search: GroupSearch, suspects: Vertices) -> Vertices:
    """The suspects, and the vertices where a short random walk from them is likeliest to be, for their degrees."""
    degrees = np.maximum(search.graph.degrees(), 1)
    chances = search.model.suspects.astype(float)
    visits = chances.copy()
    for _ in range(_WALK_STEPS):
        chances = search.graph.matvec(chances / degrees)
        visits += chances
    visits /= np.sqrt(degrees)
    count = min(_NEARBY * len(suspects), int(np.count_nonzero(visits)))
    return np.union1d(suspects, largest(visits, count))


def _from_all_edges(search: GroupSearch) -> Iterator[ScoredSet]:
    levels = search.levels
    if not levels:
        levels = partitions(search.view)
    return _from_edges(search, search.view, levels)


def _from_edges(search: GroupSearch, view: View, levels: list[Array]) -> Iterator[ScoredSet]:
    """Sets from seeds, and from the partitions `levels`."""
    search.budget.stage = "growing groups"
    refiner = Refiner(view, search.sizes)
    yield from grow(refiner, _seeds(view))
    search.budget.stage = "looking between communities"
    for parts in levels:
        yield from _from_parts(refiner, parts, coarsest=parts is levels[-1])


def _seeds(view: View) -> Array:
    """The seeds of a view. Around suspects, only those that hold one, and the best few that hold a neighbour of one."""
    seeds = seeds_of(view)
    if not view.model.has_suspects:
        return seeds
    is_suspect = view.model.suspects
    chosen = [seeds[is_suspect[seeds].any(axis=1)]]
    for suspect in np.flatnonzero(is_suspect).tolist():
        holds_neighbour = np.isin(seeds, view.graph.neighbours(suspect)).any(axis=1)
        chosen.append(seeds[holds_neighbour][:_NEARBY_SEEDS])
    return np.concatenate(chosen)


def _from_parts(refiner: Refiner, parts: Array, coarsest: bool) -> Iterator[ScoredSet]:
    """Sets from the parts of a partition, and from the edges between them."""
    view = refiner.view
    tails, heads = view.ends
    inside = parts[tails] == parts[heads]
    # The core of a coarse part would be the known groups in it, unless their edges are left out.
    open_edges = inside & ~refiner.inside_known_group(tails, heads) if coarsest else inside
    part_cores, between = both(
        lambda: cores(view, parts, open_edges, refiner.sizes.most),
        lambda: _between_parts(view, parts, inside),
        work=view.graph.pass_work,
    )
    # A large, loose group has no seed that stands out, but it tends to be the core of a part.
    fresh, known = _fresh_and_known(refiner, [core for core in part_cores if view.model.allows(core)])
    yield from refiner.improve(fresh)
    if not coarsest:
        # Improving these would only lead to the known groups again, but they may be tight cores of those.
        yield from refiner.score(known)
    # A hidden group's members lie in different communities, so it stands out among the edges between them.
    if between is not None:
        yield from _from_some_edges(refiner, between, afresh=coarsest)


def _between_parts(view: View, parts: Array, inside: Array) -> View | None:
    """The edges between the parts, if the parts are clusters. `inside` says which edges lie inside parts."""
    volumes = np.bincount(parts, view.graph.degrees()) / (2 * len(view.keys))
    modularity = inside.mean() - (volumes**2).sum()
    return view.only(~inside) if modularity > _CLUSTERED else None


def _fresh_and_known(refiner: Refiner, sets: list[Vertices]) -> tuple[list[Vertices], list[Vertices]]:
    """The sets, split by whether they lie mostly in known groups."""
    fresh = []
    known = []
    for members in sets:
        if np.count_nonzero(refiner.home[members] >= 0) > _KNOWN * len(members):
            known.append(members)
        else:
            fresh.append(members)
    return fresh, known


def _from_weights(search: GroupSearch, view: View) -> Iterator[ScoredSet]:
    """Sets from the heaviest edges alone."""
    if view.scores is None:
        return
    search.budget.stage = "looking at heavy edges"
    refiner = Refiner(view, search.sizes)
    for least in _HEAVY:
        yield from _from_some_edges(refiner, view.only(view.scores > least), afresh=True)


def _from_some_edges(refiner: Refiner, view: View, afresh: bool) -> list[ScoredSet]:
    """The groups of a view of some edges, each as it is and as all the edges of `refiner` improve it.

    Improving a set can lead into a member's community, so the set as it was found must compete too. Unless the search
    starts `afresh`, it passes over the seeds that lie in known groups.
    """
    if not len(view.keys):
        return []
    view_refiner = Refiner(view, refiner.sizes, None if afresh else refiner.home)
    sets = [found.vertices for found in grow(view_refiner, _seeds(view))]
    return refiner.score(sets) + refiner.improve(sets)
