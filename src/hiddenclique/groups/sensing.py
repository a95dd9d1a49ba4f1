"""Groups that message passing senses: the way for dense or even graphs, where no seed stands out.

Neither k nor q is known. For a ladder of sizes we assume the q at which a set of that size is just within
reach, which also finds the denser sets of like size. Refining what comes out then settles both.
"""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices, no_vertices
from hiddenclique.groups.refining import Candidate, Search, refine_nearby
from hiddenclique.kernels.beliefs import Model
from hiddenclique.search.hunting import Hunt
from hiddenclique.theory.thresholds import message_passing_threshold

#: The assumed sets lie this far above message passing's threshold, and their sizes this far apart.
_MARGIN, _STEP = 1.35, 2.0
#: Guessing for one hypothesis ends when it should have succeeded this many times over, or after this much work.
_PATIENCE, _LONGEST = 4.0, 3e8


def _hypotheses(search: Search, p: float) -> Iterator[tuple[int, float]]:
    n = search.graph.n
    smallest = _MARGIN * message_passing_threshold(n, p)
    k = search.most if search.least == search.most else max(smallest, 4)
    while k <= min(search.most, n / 2):
        yield round(k), min(1.0, p + (1 - p) * smallest / k)
        k *= _STEP


def _sense_one(search: Search, k: int, p: float, q: float, aside: Vertices) -> Candidate | None:
    """A significant group that lies mostly outside `aside`."""
    graph, spent, record = search.graph, 0.0, -1
    for found in Hunt(graph, k, Model(p, q), _PATIENCE if graph.bits_at_hand else 0, aside):
        # Only a set that is denser than those before it can lead anywhere new.
        if (edges := graph.edges_in(found.vertices)) > record:
            record, group = edges, refine_nearby(search, found.vertices)
            if group.significant and np.isin(group.vertices, aside).mean() < 0.5:
                return group
        spent += found.work * found.guessed
        if spent > _LONGEST:
            break
    return None


def sense(search: Search, most: int) -> Iterator[Candidate]:
    """Up to `most` significant groups, each set aside so that the next can be sensed."""
    search.run.stage = "message passing"
    p, aside = search.graph.density, no_vertices()
    for k, q in _hypotheses(search, p) if 0 < p < 1 else ():
        while most and len(aside) < search.graph.n - k and (group := _sense_one(search, k, p, q, aside)):
            yield group
            aside, most = np.union1d(aside, group.vertices), most - 1
