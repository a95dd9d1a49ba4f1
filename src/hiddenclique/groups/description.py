"""From a ranked set to a `Group`, which is in the caller's terms."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from hiddenclique.graph.graph import side_titles_of
from hiddenclique.graph.labels import labels_of
from hiddenclique.groups.facts import Moment, Unlisted
from hiddenclique.groups.measured_set import MeasuredSet
from hiddenclique.groups.result import Group
from hiddenclique.groups.search import GroupSearch
from hiddenclique.groups.timing.activity import ranks_inside, share_in_moments, time_of
from hiddenclique.groups.timing.moments import TimedSet
from hiddenclique.theory import significance


def described(search: GroupSearch, group: MeasuredSet) -> Group:
    """A group with its members in the order of their labels."""
    by_links = _by_links(search, group)
    if search.rows is None:
        return by_links
    log = search.rows.log
    if group.timed is None:
        ranks = ranks_inside(log, np.sort(group.found.vertices))
    else:
        ranks = log.ranks[group.timed.places]
        share = share_in_moments(search.rows, group.timed)
        by_links = replace(by_links, share=share, moments=_moments(search, group.timed))
    if not len(ranks):
        return by_links
    return replace(by_links, start=time_of(log, ranks.min()), end=time_of(log, ranks.max()))


def named(search: GroupSearch, group: MeasuredSet) -> Unlisted:
    """Only the kind and the members of a group."""
    members = group.found.vertices
    return Unlisted(
        group.kind, labels_of(search.source, search.order[members[np.argsort(search.label_ranks[members])]])
    )


def _by_links(search: GroupSearch, group: MeasuredSet) -> Group:
    """All that can be said of a group without times."""
    ties = group.ties
    by_label = np.argsort(search.label_ranks[group.found.vertices])
    members = group.found.vertices[by_label]
    links = ties.links[by_label]
    source_members = search.order[members]
    # The ties may have been measured on a sample of the graph, so their outside links would not do.
    degrees = search.source.degrees()[source_members]
    model = search.model.of(members)
    expected_links = significance.expected_links(model.x, model.sides)
    titles = None if model.sides is None else side_titles_of(search.source)
    return Group(
        vertices=labels_of(search.source, source_members),
        size=group.size,
        edges=ties.edges,
        density=ties.edges / max(1, ties.pairs),
        expected_edges=float(expected_links.sum()) / 2,
        log10_p=group.found.log10_p,
        significant=group.found.significant,
        hidden=group.kind == "hidden",
        independent=ties.independent,
        overlap=None if group.overlap is None else group.overlap.mean,
        heaviness=NormalDist().cdf(ties.score) if search.weighted else None,
        links=links.tolist(),
        expected_links=expected_links.tolist(),
        outside_links=(degrees - links).tolist(),
        sides=None if model.sides is None else model.sides.tolist(),
        side_titles=titles,
        strangers_p=group.strangers_p,
        share=float(np.mean(links / np.maximum(1, degrees))),
        variant=group.variant,
    )


def _moments(search: GroupSearch, timed: TimedSet) -> list[Moment]:
    """A set's moments in the order of time."""
    assert search.rows is not None
    log = search.rows.log
    moments = []
    for places in np.split(timed.places, np.flatnonzero(np.diff(timed.moments)) + 1):
        (target,) = labels_of(search.source, search.order[log.targets[places[:1]]])
        accounts = np.unique(log.accounts[places])
        names = labels_of(search.source, search.order[accounts[np.argsort(search.label_ranks[accounts])]])
        moments.append(Moment(target, time_of(log, log.ranks[places[0]]), time_of(log, log.ranks[places[-1]]), names))
    return sorted(moments, key=lambda moment: moment.start)
