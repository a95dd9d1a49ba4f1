"""Finding the members of many groups in their graph."""

from collections.abc import Iterable

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.labels import labels_of, vertices_of
from hiddenclique.groups.facts import GroupFacts, Unlisted


def member_numbers(graph: Graph, groups: Iterable[GroupFacts | Unlisted]) -> list[Vertices]:
    """The vertices of each group's members, in their order, at the cost of one pass over the graph's labels."""
    memberships = [group.vertices for group in groups]
    everyone = vertices_of(graph, [label for members in memberships for label in members])
    number_of = dict(zip(labels_of(graph, everyone), everyone.tolist(), strict=True))
    return [np.array([number_of[label] for label in members], np.int64) for members in memberships]
