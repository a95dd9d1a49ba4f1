"""The queue of guesses that wait their turn."""

import numpy as np

from hiddenclique.blocks import frontier as frontiers
from hiddenclique.blocks.frontier import Frontier


def test_the_frontier_s_memory_is_bounded_and_its_sets_stay_right(monkeypatch):
    monkeypatch.setattr(frontiers, "_MOST_WAITING", 2000)
    rng, frontier, offered = np.random.default_rng(0), Frontier(3), {}
    for _ in range(400):
        priorities, vertices = rng.random(40).astype(np.float32), rng.integers(10**6, size=40)
        frontier.push(priorities, np.zeros(40), vertices)
        offered |= {(v,): priority for v, priority in zip(vertices, priorities, strict=True)}
        numbers, sets, taken = frontier.pop(100)
        sets = [tuple(row[row >= 0]) for row in sets]
        assert [offered[row] for row in sets] == taken.tolist()
        parents = np.repeat([i for i, row in enumerate(sets) if len(row) < 3], 3).astype(int)
        priorities, vertices = rng.random(len(parents)).astype(np.float32), rng.integers(10**6, size=len(parents))
        frontier.push(priorities, numbers[parents], vertices)
        offered |= {(*sets[i], v): priority for i, v, priority in zip(parents, vertices, priorities, strict=True)}
    assert len(frontier._sets) < 5000


def test_the_frontier_gives_each_set_once_and_best_first():
    frontier = Frontier(2)
    frontier.push(np.array([3.0, 2.0, 1.0]), np.zeros(3), np.array([7, 8, 9]))
    numbers, sets, _ = frontier.pop(2)
    assert sets.tolist() == [[7, -1], [8, -1]]
    frontier.push(np.array([5.0, 4.0]), numbers, np.array([8, 7]))
    assert [frontier.pop(1)[1].tolist() for _ in range(3)] == [[[7, 8]], [[9, -1]], []]
