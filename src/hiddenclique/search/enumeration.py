"""Every clique of one size."""

from collections.abc import Iterator

import numpy as np

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.base import Graph

#: After this many draws in a row that bring nothing new, few cliques are left, and they are listed instead.
_STALE_DRAWS = 200
#: The most cliques that are drawn and remembered. The rest are listed, so that the memory stays bounded.
_MOST_DRAWS = 1 << 18


def cliques_of_size(graph: Graph, k: int) -> Iterator[Vertices]:
    """Each clique of k vertices once, for k ≥ 1."""
    eligible = graph.degrees() >= k - 1
    for v in np.flatnonzero(eligible).tolist():
        current().check()
        later = graph.neighbours(v)
        later = later[(later > v) & eligible[later]]
        if len(later) >= k - 1:
            rows = (
                [int.from_bytes(row, "little") for row in graph.subgraph(later).to_bits()]
                if k > 2
                else [0] * len(later)
            )
            for rest in _within(rows, k - 1):
                yield np.concatenate([[v], np.sort(later[rest])])


def _within(rows: list[int], size: int) -> Iterator[list[int]]:
    """The cliques of a graph whose rows are integers, depth first."""
    if size <= 1:
        yield from ([v] for v in range(len(rows))) if size else [[]]
        return
    everyone = (1 << len(rows)) - 1
    chosen: list[int] = []
    frames = [(everyone, _must_branch(rows, everyone, size))]
    while frames:
        candidates, branches = frames.pop()
        del chosen[len(frames) :]
        if not branches:
            continue
        v = branches.bit_length() - 1
        frames.append((candidates ^ 1 << v, branches ^ 1 << v))
        chosen.append(v)
        if len(chosen) == size:
            yield chosen.copy()
        else:
            frames.append((candidates & rows[v], _must_branch(rows, candidates & rows[v], size - len(chosen))))


def _must_branch(rows: list[int], candidates: int, size: int) -> int:
    """What is left after `size` - 1 independent sets: every clique of `size` candidates has a vertex there."""
    for _ in range(size - 1):
        current().check()
        free = candidates
        while free:
            v = free.bit_length() - 1
            candidates ^= 1 << v
            free &= ~(rows[v] | 1 << v)
        if not candidates:
            break
    return candidates


def cliques_in_random_order(graph: Graph, size: int, rng: np.random.Generator) -> Iterator[Vertices]:
    """Each clique of `size` vertices once, drawn a vertex at a time from the common neighbours."""
    seen: set[tuple[int, ...]] = set()
    stale = 0
    while stale < _STALE_DRAWS and len(seen) < _MOST_DRAWS:
        current().check()
        drawn, common = list[int](), np.arange(graph.n)
        while len(drawn) < size and len(common):
            drawn.append(int(common[rng.integers(len(common))]))
            common = np.intersect1d(common, graph.neighbours(drawn[-1]), assume_unique=True)
        clique = tuple(sorted(drawn))
        stale += 1
        if len(clique) == size and clique not in seen:
            seen.add(clique)
            stale = 0
            yield np.array(clique)
    yield from (clique for clique in cliques_of_size(graph, size) if tuple(clique.tolist()) not in seen)
