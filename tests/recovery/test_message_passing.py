from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.blocks import frontier as frontiers
from hiddenclique.blocks.frontier import Frontier
from hiddenclique.graph import batch as batches
from hiddenclique.recovery.cleaning import clean_shortlist, grow, peel_to_clique
from hiddenclique.recovery.guessing import Guessing
from hiddenclique.recovery.message_passing import Beliefs, MessagePassing
from hiddenclique.recovery.message_passing_kernel import PlantedModel


@pytest.mark.parametrize("n", [63, 64, 65, 513])
@pytest.mark.parametrize(("p", "q"), [(0.5, 1), (0.2, 0.7)])
def test_beliefs_follow_the_formulas(n, p, q):
    matrix, k = reference.random_matrix(n, p, n), 0.4 * np.sqrt(n)
    steps = MessagePassing(reference.sparse(matrix), k, PlantedModel(p, q, 0.3, 0.2))
    beliefs = next(islice(steps, 3, None))[1]
    assert beliefs == pytest.approx(reference.message_passing(matrix, k, p, q, 0.3, 0.2, 4), rel=0.1)


def graphs_of(batch):
    """The members of each graph of a batch, and their degrees there."""
    ones, degrees = np.zeros((2, batch.length), np.float32)
    spans = [slice(start, start + size) for start, size in zip(batch.starts, batch.sizes, strict=True)]
    for span in spans:
        ones[span] = 1
    batch.add_products(ones, degrees)
    return [(batch.members[span], degrees[span]) for span in spans]


@pytest.mark.parametrize("n", [63, 64, 65, 513, 1100])
@pytest.mark.parametrize("roots", [[0], [0, 5, 62]])
def test_a_child_is_the_graph_on_the_common_neighbours_on_every_storage(n, roots):
    stored, implicit = (hc.plant(n, 9, rng=n, implicit=choice).graph for choice in (False, True))
    matrix, present = stored.to_numpy(), np.arange(n) != 7
    for graph in stored, implicit, reference.sparse(matrix):
        parents = graph.neighbourhoods(np.array(roots)[:, None], present)
        which = np.repeat(np.arange(len(roots)), 2)
        places = (parents.sizes[which] - 1) * (np.arange(len(which)) % 2)
        seconds = parents.members[parents.starts[which] + places]
        for g, v, (members, degrees) in zip(which, seconds, graphs_of(parents.narrowed(which, places)), strict=True):
            assert np.array_equal(members, np.flatnonzero(matrix[roots[g]] & matrix[v] & present))
            assert degrees == pytest.approx(matrix[np.ix_(members, members)].sum(axis=1), rel=0.2)


@pytest.mark.parametrize("q", [1.0, 0.9])
def test_a_right_guess_finds_the_set_on_every_storage(q):
    stored, implicit = (hc.plant(1100, 60, q=q, rng=1, implicit=choice) for choice in (False, True))
    for graph in stored.graph, implicit.graph, reference.sparse(stored.graph.to_numpy()):
        search = Guessing(graph, 60, PlantedModel(0.5, q), np.full(1100, 60 / 1100))
        roots = np.array([np.setdiff1d(np.arange(99), stored.planted)[0], stored.planted[0]])
        outcome = search.families.follow(graph, search.take(1)[0], roots)
        assert np.array_equal(clean_shortlist(graph, outcome.candidates, 60, q), stored.planted)


@pytest.mark.parametrize(("p", "k"), [(0.05, 7), (0.5, 20)])
def test_a_family_does_not_depend_on_old_memory(p, k, monkeypatch):
    instance = hc.plant(2000, k, p, rng=0)
    search = Guessing(instance.graph, k, PlantedModel(p, 1.0), np.full(2000, k / 2000))
    band, roots, empty = search.take(1)[0], np.array([*instance.planted[:6], *range(6)]), batches.borrow
    first = search.families.follow(instance.graph, band, roots)
    for rubbish in 0, -1:
        monkeypatch.setattr(batches, "borrow", lambda *own, rubbish=rubbish: empty(*own) * 0 + rubbish)
        again = search.families.follow(instance.graph, band, roots)
        assert (again.merit, again.guesses) == (first.merit, first.guesses)
        assert np.array_equal(again.candidates, first.candidates)


def test_guessing_visits_every_root_and_then_ends():
    graph = hc.plant(80, 0, rng=0).graph
    search, visited = Guessing(graph, 12, PlantedModel(0.5, 1.0), np.linspace(0, 0.3, 80)), {}
    while taken := search.take(1e6):
        visited.setdefault(id(taken[0]), []).extend(taken[1].tolist())
    assert list(visited.values()) == [list(range(79, 0, -1))] * max(1, len(visited))


@pytest.mark.parametrize("n", [65, 513, 1100])
def test_a_large_neighbourhood_is_copied_like_a_small_one(n, monkeypatch):
    monkeypatch.setattr("hiddenclique.graph.dense.MOST_BATCHED", 0)
    matrix = reference.random_matrix(n, 0.5, n)
    for own in np.flatnonzero(matrix[0]), np.arange(n), np.array([n - 1]):
        assert np.array_equal(reference.dense(matrix).subgraph(own).to_numpy(), matrix[np.ix_(own, own)])


def test_a_copy_that_is_written_past_the_cache_is_the_same(monkeypatch):
    graph, everyone = hc.plant(8400, 0, rng=0).graph, np.ones(8400)
    around = graph.neighbours(0)
    expected = graph.subgraph(around).to_bits()
    assert np.array_equal(graph.neighbourhoods([[0]], everyone).packed.words, expected.ravel())
    monkeypatch.setattr("hiddenclique.graph.dense.MOST_BATCHED", 0)
    ((members, degrees),) = graphs_of(graph.neighbourhoods([[0]], everyone))
    assert np.array_equal(members, around)
    assert degrees == pytest.approx(graph.count_in(around)[around])


def test_the_padding_gets_no_belief_however_sharp_the_fields_are():
    beliefs = Beliefs(batches.GraphBatch([hc.plant(21, 0, rng=0).graph]), np.array([8.0]), PlantedModel(0.05, 1.0))
    beliefs.state.fields[:21] = [200, *[0] * 20]
    beliefs.update()
    assert beliefs.state.beliefs[:21].sum() > 6
    assert not beliefs.state.beliefs[21:].any() and not beliefs.state.weights[21:].any()


def test_exchanging_the_loops_over_a_batch_changes_no_bit():
    graph, results = hc.plant(900, 30, rng=0).graph, []
    for packed in True, False:
        batch = graph.neighbourhoods([[0, -1], [1, 2], [3, -1]], np.ones(900))
        plain = SimpleNamespace(**vars(batch) | {"packed": None}, add_products=batch.add_products)
        results.append(
            Beliefs(batch if packed else plain, np.array([29.0, 28, 29]), PlantedModel(0.5, 1.0)).run(5).beliefs
        )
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
