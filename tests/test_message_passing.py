from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.graph import batch as batches
from hiddenclique.kernels.beliefs import Model
from hiddenclique.search import frontier as frontiers
from hiddenclique.search import guessing
from hiddenclique.search.cleaning import grow, peel_to_clique
from hiddenclique.search.frontier import Frontier
from hiddenclique.search.message_passing import Beliefs, MessagePassing


@pytest.mark.parametrize("n", [63, 64, 65, 513])
@pytest.mark.parametrize(("p", "q"), [(0.5, 1), (0.2, 0.7)])
def test_beliefs_follow_the_formulas(n, p, q):
    matrix, k = reference.random_matrix(n, p, n), 0.4 * np.sqrt(n)
    steps = MessagePassing(reference.sparse(matrix), k, Model(p, q, 0.3, 0.2))
    beliefs = next(islice(steps, 3, None))[1]
    assert beliefs == pytest.approx(reference.message_passing(matrix, k, p, q, 0.3, 0.2, 4), rel=0.1)


@pytest.mark.parametrize("n", [2, 63, 64, 65, 513, 1100])
@pytest.mark.parametrize("q", [1.0, 0.9])
def test_guesses_come_out_alike_on_every_storage(n, q, monkeypatch):
    monkeypatch.setattr(guessing, "ITERATIONS", 3)
    k = max(2, int(n**0.6))
    stored, implicit = (hc.plant(n, k, q=q, rng=n, implicit=choice) for choice in (False, True))
    guesses, hidden = np.array([[stored.planted[0], -1], stored.planted[:2]]), np.array([k - 1.0, max(1, k - 2.0)])
    graphs = stored.graph, implicit.graph, reference.sparse(stored.graph.to_numpy())
    dense, same, exact = (guessing.Guessing(x, k, Model(0.5, q), np.ones(n)).try_batch(guesses, hidden) for x in graphs)
    for other in same, exact:
        assert other.merits == pytest.approx(dense.merits, rel=0.1 * (q < 1))
        lists = (own.shortlists[0, own.beliefs[0] > 0] for own in (dense, other))
        shared, here, there = np.intersect1d(*lists, return_indices=True)
        assert len(shared) >= 0.8 * (dense.beliefs[0] > 0).sum()
        assert dense.beliefs[0, here] == pytest.approx(other.beliefs[0, there], rel=0.2)
    assert dense.merits[0] == k - 1 or q < 1 or n < 500


@pytest.mark.parametrize("p", [0.05, 0.5])
def test_a_guess_depends_neither_on_its_batch_nor_on_old_memory(p, monkeypatch):
    instance = hc.plant(2000, 25, p, rng=0)
    search = guessing.Guessing(instance.graph, 25, Model(p, 1.0), np.ones(2000))
    guesses, hidden = np.array([*instance.planted[:6], *range(6)])[:, None], np.full(12, 24.0)
    together, empty = search.try_batch(guesses, hidden), batches.aligned_empty
    for rubbish in 0, -1:
        monkeypatch.setattr(batches, "aligned_empty", lambda *shape, rubbish=rubbish: empty(*shape) * 0 + rubbish)
        for g in range(12):
            alone = search.try_batch(guesses[g : g + 1], hidden[:1])
            assert alone.merits[0] == together.merits[g]
            assert np.array_equal(alone.beliefs[0], together.beliefs[g])


def test_the_padding_gets_no_belief_however_sharp_the_fields_are():
    beliefs = Beliefs(batches.GraphBatch([hc.plant(21, 0, rng=0).graph]), np.array([8.0]), Model(0.05, 1.0))
    beliefs.state.fields[:21] = [200, *[0] * 20]
    beliefs.update()
    assert beliefs.state.beliefs[:21].sum() > 6
    assert not beliefs.state.beliefs[21:].any() and not beliefs.state.weights[21:].any()


def test_exchanging_the_loops_over_a_batch_changes_no_bit():
    graph, results = hc.plant(900, 30, rng=0).graph, []
    for packed in True, False:
        batch = graph.neighbourhoods([[0, -1], [1, 2], [3, -1]], np.ones(900))
        plain = SimpleNamespace(**vars(batch) | {"packed": None}, add_products=batch.add_products)
        results.append(Beliefs(batch if packed else plain, np.array([29.0, 28, 29]), Model(0.5, 1.0)).run(5).beliefs)
    assert np.array_equal(*results)
    assert results[0].sum() == pytest.approx(86, rel=0.2)


def test_the_frontier_s_memory_is_bounded_and_its_sets_stay_right(monkeypatch):
    monkeypatch.setattr(frontiers, "_MOST_WAITING", 2000)
    rng, frontier, offered = np.random.default_rng(0), Frontier(3), {}
    for _ in range(400):
        priorities, vertices = rng.random(40).astype(np.float32), rng.integers(10**6, size=40)
        frontier.push(priorities, np.zeros(40), vertices)
        offered |= {(v,): priority for v, priority in zip(vertices, priorities, strict=True)}
        numbers, sets, taken = frontier.pop(100)
        sets = [tuple(own[own >= 0]) for own in sets]
        assert [offered[own] for own in sets] == taken.tolist()
        parents = np.repeat([i for i, own in enumerate(sets) if len(own) < 3], 3).astype(int)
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


def test_peeling_gives_a_clique_that_is_maximal_among_the_candidates():
    for n in reference.SIZES:
        matrix = reference.random_matrix(n, 0.6, n)
        assert reference.is_maximal_clique(matrix, peel_to_clique(reference.dense(matrix), np.arange(n)))


def test_growing_gets_past_a_stray_vertex():
    instance = hc.plant(2000, 60, rng=0)
    stray = np.setdiff1d(np.arange(2000), instance.planted)[0]
    half = np.append(np.intersect1d(instance.graph.neighbours(stray), instance.planted), stray)
    assert np.array_equal(grow(instance.graph, half), instance.planted)
