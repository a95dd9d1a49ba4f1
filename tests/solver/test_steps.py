"""The steps of a search on their own: `complete`, `decode` and `certify`."""

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import counting_clock

import hiddenclique as hc


def test_complete_and_decode():
    dense = hc.plant(2000, 150, 0.3, 0.8, rng=0)
    assert hc.complete(dense.graph, dense.vertices[:60], 150, q=0.8).vertices == dense.vertices
    clique = hc.plant(2000, 24, rng=0)
    assert hc.complete(clique.graph, clique.vertices[:8]).vertices == clique.vertices
    scores = np.random.default_rng(0).normal(size=2000) + 2.5 * np.isin(range(2000), clique.planted)
    assert hc.decode(clique.graph, scores, 24).vertices == clique.vertices
    assert hc.decode(clique.graph, dict(enumerate(scores))).vertices == clique.vertices
    assert hc.decode(clique.graph, np.zeros(2000), 24).size < 24


def test_no_certificate_is_below_the_clique_number():
    for seed in range(40):
        matrix = reference.random_matrix(8 + seed, 0.2 + seed % 7 / 10, seed)
        size, greedy = reference.clique_number(matrix), hc.find(matrix, method="greedy", rng=seed).vertices
        for vertices in greedy, greedy[1:], [0, 1, 2, 3]:
            result = hc.certify(matrix, vertices)
            assert result.upper_bound >= size
            assert not result.optimal or (result.is_clique and result.size == size)
        assert hc.find(matrix, method="theta", iterations=1 + seed).upper_bound >= size


def test_the_steps_stop_at_their_time_limit(monkeypatch):
    counting_clock(monkeypatch)
    instance = hc.plant(3000, 80, rng=0)
    part, scores = instance.vertices[:20], np.isin(np.arange(3000), instance.planted[1:])
    for threads in 1, 3:
        assert hc.complete(instance.graph, part, 80, time_limit=None, threads=threads).vertices == instance.vertices
        assert hc.decode(instance.graph, scores, 80, time_limit=None, threads=threads).vertices == instance.vertices
    completed, decoded = (
        hc.complete(instance.graph, part, time_limit=1e-9),
        hc.decode(instance.graph, scores, 79, time_limit=1e-9),
    )
    assert (completed.stopped, completed.vertices) == ("time_limit", part)
    assert (decoded.stopped, decoded.vertices) == ("time_limit", instance.vertices[1:])
    for step, argument in (hc.complete, part), (hc.decode, scores), (hc.certify, part), (hc.cliques, 3):
        for name in "time_limit", "threads":
            with pytest.raises(hc.InputError, match=name.replace("_", " ")):
                step(instance.graph, argument, **{name: -1})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g: hc.complete(g, [0, 5]), "0 and 5 are not adjacent"),
        (lambda g: hc.complete(g, [99]), "no vertex 99"),
        (lambda g: hc.decode(g, [1, 2]), "one score for each"),
        (lambda g: hc.decode(g, [np.nan] * 10), "NaN"),
    ],
)
def test_bad_parts_and_scores_are_refused(call, cause):
    with pytest.raises(hc.InputError, match=cause):
        call(nx.path_graph(10))
