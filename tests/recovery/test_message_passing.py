"""Message passing against its formulas, and the guessing that runs it on neighbourhoods."""

from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.graph.adjacency import AdjacencyBatch
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.spares import borrow
from hiddenclique.recovery.cleaning import clean_shortlist
from hiddenclique.recovery.guessing import Guessing
from hiddenclique.recovery.message_passing import Beliefs, MessagePassing
from hiddenclique.recovery.message_passing_kernel import PlantedModel


@pytest.mark.parametrize("n", [63, 64, 65, 513])
@pytest.mark.parametrize(("p", "q"), [(0.5, 1), (0.2, 0.7)])
def test_beliefs_follow_the_formulas(n, p, q):
    matrix, k = reference.random_matrix(n, p, n), 0.4 * np.sqrt(n)
    steps = MessagePassing(adjacency_of(reference.sparse(matrix)), k, PlantedModel(p, q, 0.3, 0.2))
    beliefs = next(islice(steps, 3, None))[1]
    assert beliefs == pytest.approx(reference.message_passing(matrix, k, p, q, 0.3, 0.2, 4), rel=0.1)


def test_the_padding_gets_no_belief_however_sharp_the_fields_are():
    batch = AdjacencyBatch([adjacency_of(hc.plant(21, 0, rng=0).graph)])
    beliefs = Beliefs(batch, np.array([8.0]), PlantedModel(0.05, 1.0))
    beliefs.state.fields[:21] = [200, *[0] * 20]
    beliefs.update()
    assert beliefs.state.beliefs[:21].sum() > 6
    assert not beliefs.state.beliefs[21:].any() and not beliefs.state.weights[21:].any()


def test_exchanging_the_loops_over_a_batch_changes_no_bit():
    graph = adjacency_of(hc.plant(900, 30, rng=0).graph)
    results = []
    for packed in True, False:
        batch = graph.neighbourhoods([[0, -1], [1, 2], [3, -1]], np.ones(900))
        plain = SimpleNamespace(**vars(batch) | {"packed": None}, add_products=batch.add_products)
        results.append(
            Beliefs(batch if packed else plain, np.array([29.0, 28, 29]), PlantedModel(0.5, 1.0)).run(5).beliefs
        )
    assert np.array_equal(*results)
    assert results[0].sum() == pytest.approx(86, rel=0.2)


@pytest.mark.parametrize("q", [1.0, 0.9])
def test_a_right_guess_finds_the_set_on_every_storage(q):
    stored, implicit = (hc.plant(1100, 60, q=q, rng=1, implicit=choice) for choice in (False, True))
    for graph in map(adjacency_of, [stored.graph, implicit.graph, reference.sparse(stored.graph.to_numpy())]):
        search = Guessing(graph, 60, PlantedModel(0.5, q), np.full(1100, 60 / 1100))
        roots = np.array([np.setdiff1d(np.arange(99), stored.planted)[0], stored.planted[0]])
        outcome = search.families.follow(graph, search.take(1)[0], roots)
        assert np.array_equal(clean_shortlist(graph, outcome.candidates, 60, q), stored.planted)


@pytest.mark.parametrize(("p", "k"), [(0.05, 7), (0.5, 20)])
def test_a_family_does_not_depend_on_old_memory(p, k, monkeypatch):
    instance = hc.plant(2000, k, p, rng=0)
    graph = adjacency_of(instance.graph)
    search = Guessing(graph, k, PlantedModel(p, 1.0), np.full(2000, k / 2000))
    band, _ = search.take(1)
    roots = np.array([*instance.planted[:6], *range(6)])
    first = search.families.follow(graph, band, roots)
    for rubbish in 0, -1:
        monkeypatch.setattr(
            "hiddenclique.graph.batch.borrow", lambda *asked, rubbish=rubbish: borrow(*asked) * 0 + rubbish
        )
        again = search.families.follow(graph, band, roots)
        assert (again.merit, again.guesses) == (first.merit, first.guesses)
        assert np.array_equal(again.candidates, first.candidates)


def test_guessing_visits_every_root_and_then_ends():
    graph = adjacency_of(hc.plant(80, 0, rng=0).graph)
    search, visited = Guessing(graph, 12, PlantedModel(0.5, 1.0), np.linspace(0, 0.3, 80)), {}
    while taken := search.take(1e6):
        visited.setdefault(id(taken[0]), []).extend(taken[1].tolist())
    assert list(visited.values()) == [list(range(79, 0, -1))] * max(1, len(visited))
