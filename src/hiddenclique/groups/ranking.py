"""From many overlapping candidates to a ranked list of distinct groups."""

import heapq
import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest
from hiddenclique.core.budget import current
from hiddenclique.groups.refining import Candidate, Search
from hiddenclique.theory import significance

#: A group repeats a better one if this share of the smaller lies in both, unless it is a core this much denser.
_SAME, _DENSER = 0.5, 2.0
#: Two parts are separate groups if the density between them is under this share of the lesser one's own, and
#: either it is within this factor of chance or the whole is at least this dense. A loose community is left
#: whole, as it would fall into ever more pieces.
_APART, _BY_CHANCE, _TIGHT = 0.2, 2.0, 0.1
#: The seconds for which groups are still finished after the search has been cut short.
_GRACE = 0.2
#: Steps of a lazy random walk, which leave a vector that is flat on each loosely joined part.
_SMOOTHING = 40


def _halves(search: Search, vertices: Vertices) -> list[Candidate]:
    """The two parts of a set that is barely joined. Such a union outscores either part, but is no group."""
    matrix, x = search.graph.subgraph(vertices).to_numpy().astype(np.float32), search.x[vertices].astype(np.float32)
    excess = matrix - np.minimum(1, np.outer(x, x))
    np.fill_diagonal(excess, 0)
    strengths = np.maximum(excess.sum(axis=1), 1)
    side = np.cos(np.arange(len(vertices), dtype=np.float32) ** 2)
    for _ in range(_SMOOTHING):
        side -= np.average(side, weights=strengths)
        side = side + np.einsum("ij,j->i", excess, side) / strengths
        side /= abs(side).max() + 1e-30
    order = np.argsort(side, kind="stable")
    places, sizes = np.argsort(order), np.arange(1, len(vertices))
    earlier = np.einsum("ij,ij->i", excess, places[:, None] > places)
    cut = 1 + int(np.argmin(np.cumsum((excess.sum(axis=1) - 2 * earlier)[order])[:-1] / (sizes * sizes[::-1])))

    first, second = order[:cut], order[cut:]
    across, unexplained = (float(values[first][:, second].mean()) for values in (matrix, excess))
    within = min(matrix[part][:, part].sum() / max(1, len(part) * (len(part) - 1)) for part in (first, second))
    by_chance = across < _BY_CHANCE * (across - unexplained) + 3 / (len(first) * len(second))
    if unexplained >= _APART * within or not (by_chance or matrix.mean() > _TIGHT):
        return []
    return [half for part in (first, second) if (half := search.scored(vertices[part])).significant]


def _with_busy_members(search: Search, group: Candidate) -> Candidate:
    """Admit the vertices that are linked to the group like its members, and far beyond their own chances.

    The score compares only the total of edges with its expectation, so it sheds a true member of high degree.
    """
    graph, members, k = search.graph, group.vertices, len(group.vertices)
    links = graph.count_in(members)
    q = min(float(links[members].sum()) / (k * (k - 1)), 1 - 1 / k)
    links[members] = -1
    admitted = []
    for v in largest(links, min(k // 4, search.most - k)).tolist():
        if links[v] >= q * k - 3 * math.sqrt(k * q * (1 - q)):
            chances = np.clip(search.x[v] * search.x[members], 1e-30, q)
            adjacent = np.isin(members, graph.neighbours(v))
            if np.log(np.where(adjacent, q / chances, (1 - q) / (1 - chances))).sum() > math.log(graph.n):
                admitted.append(v)
    larger = search.scored(np.append(members, admitted).astype(np.int64))
    return larger if larger.significant else group


def _repeats(search: Search, group: Vertices, chosen: list[Candidate], memberships: Array) -> bool:
    """`memberships` has a row for each of `chosen`, with a bit for each vertex."""
    shared = (memberships[: len(chosen), group >> 3] >> (group & 7) & 1).sum(axis=1)
    for count, better in zip(shared.tolist(), (other.vertices for other in chosen), strict=True):
        if count > _SAME * len(better):
            return True
        if count > _SAME * len(group):
            own, other = (search.graph.edges_in(vertices) / len(vertices) ** 2 for vertices in (group, better))
            if own < _DENSER * other:
                return True
    return False


def rank(search: Search, candidates: list[Candidate], top: int) -> list[Candidate]:
    """The `top` most surprising distinct groups, each scored afresh on the graph."""
    run = search.run
    deadline = math.inf if run.stopped == "done" else run.seconds + _GRACE
    waiting = [(group.log10_p, i, False, group.vertices) for i, group in enumerate(candidates)]
    heapq.heapify(waiting)
    chosen: list[Candidate] = []
    count, memberships = len(waiting), np.zeros((min(top, search.graph.n), search.graph.n // 8 + 1), np.uint8)
    # Finishing a group seldom raises its score, so one that is finished and still first is next in the ranking.
    while waiting and len(chosen) < top:
        log10_p, _, finished, vertices = heapq.heappop(waiting)
        if log10_p >= significance.SIGNIFICANT or _repeats(search, vertices, chosen, memberships):
            continue
        if finished:
            np.bitwise_or.at(memberships[len(chosen)], vertices >> 3, (1 << (vertices & 7)).astype(np.uint8))
            chosen.append(Candidate(vertices, log10_p))
            continue
        current().check()
        free_size = search.least < search.most and run.seconds <= deadline
        halves = _halves(search, vertices) if free_size else []
        whole = search.scored(vertices)
        for group in halves or [_with_busy_members(search, whole) if free_size else whole]:
            count += 1
            heapq.heappush(waiting, (group.log10_p, count, not halves, group.vertices))
    return sorted(chosen, key=lambda group: group.log10_p)
