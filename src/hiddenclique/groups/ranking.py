"""From many overlapping candidates to a ranked list of distinct groups."""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import suppress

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
#: The entries of a group's matrix that are worked on between two looks at the clock.
_BLOCK = 1 << 21


class _GraceOver(Exception):
    """A search that was cut short has no more time for finishing its groups."""


def _halves(search: Search, vertices: Vertices, check: Callable[[], None]) -> list[Candidate]:
    """The two parts of a set that is barely joined. Such a union outscores either part, but is no group."""
    k, x = len(vertices), search.x[vertices].astype(np.float32)
    matrix, height = search.graph.subgraph(vertices).to_numpy(), max(1, _BLOCK // k)

    def blocks() -> Iterator[slice]:
        for start in range(0, k, height):
            check()
            yield slice(start, start + height)

    # The excess of a pair is its edge, less the chance of one.
    excess = np.empty((k, k), np.float32)
    for rows in blocks():
        excess[rows] = matrix[rows] - np.minimum(1, np.outer(x[rows], x))
        np.fill_diagonal(excess[rows, rows], 0)
    totals = np.concatenate([excess[rows].sum(axis=1) for rows in blocks()])
    strengths, side = np.maximum(totals, 1), np.cos(np.arange(k, dtype=np.float32) ** 2)
    total_strength = strengths.sum()
    for _ in range(_SMOOTHING):
        check()
        side -= (side * strengths).sum() / total_strength
        side = side + np.einsum("ij,j->i", excess, side) / strengths
        side /= abs(side).max() + 1e-30
    order = np.argsort(side, kind="stable")
    places, sizes = np.argsort(order), np.arange(1, k)
    earlier = np.concatenate([np.einsum("ij,ij->i", excess[rows], places[rows, None] > places) for rows in blocks()])
    cut = 1 + int(np.argmin(np.cumsum((totals - 2 * earlier)[order])[:-1] / (sizes * sizes[::-1])))

    def total(values: Array, these: Vertices, those: Vertices) -> float:
        return sum(float(values[these[rows]][:, those].sum()) for rows in blocks())

    first, second = order[:cut], order[cut:]
    across, unexplained = (total(values, first, second) / (len(first) * len(second)) for values in (matrix, excess))
    within = min(total(matrix, part, part) / max(1, len(part) * (len(part) - 1)) for part in (first, second))
    by_chance = across < _BY_CHANCE * (across - unexplained) + 3 / (len(first) * len(second))
    if unexplained >= _APART * within or not (by_chance or np.count_nonzero(matrix) > _TIGHT * k**2):
        return []
    return [half for part in (first, second) if (half := search.scored(vertices[part])).significant]


def _with_busy_members(search: Search, group: Candidate, check: Callable[[], None]) -> Candidate:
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
            check()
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

    def check() -> None:
        current().check()
        if run.seconds > deadline:
            raise _GraceOver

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
        halves, whole = [], search.scored(vertices)
        if search.least < search.most:
            with suppress(_GraceOver):
                check()
                halves = _halves(search, vertices, check)
                whole = whole if halves else _with_busy_members(search, whole, check)
        for group in halves or [whole]:
            count += 1
            heapq.heappush(waiting, (group.log10_p, count, not halves, group.vertices))
    return sorted(chosen, key=lambda group: group.log10_p)
