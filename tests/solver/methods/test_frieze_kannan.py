import numpy as np
import pytest
import reference
from clocks import before_each_call, counting_clock

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.methods import cubic_form


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (16, 0.5), (41, 0.2)])
def test_the_gradient_is_the_sum_over_triples(n, p, monkeypatch):
    monkeypatch.setattr(cubic_form, "_TILE", 16)
    matrix, x = reference.random_matrix(n, p, n), np.random.default_rng(0).random(n)
    W = (matrix - p) / np.sqrt(p * (1 - p)) * ~np.eye(n, dtype=bool)
    for graph in reference.dense(matrix), reference.sparse(matrix):
        expected = np.einsum("ij,jk,ik,j,k->i", W, W, W, x, x)
        assert cubic_form.CubicForm(adjacency_of(graph), p).gradient(x) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("clean", [False, True])
def test_the_climb_recovers_a_clique(clean):
    for seed in range(5):
        instance = hc.plant(500, 28, rng=seed)
        result = hc.find(instance.graph, 28, method="frieze-kannan", clean=clean)
        assert result.vertices == instance.vertices
        # The clique's own unit vector has this height, and the maximum near it is a little higher.
        assert 1 < result.trace["form"][-1] / (27 * 26 / 28**0.5) < 1.5


def test_the_climb_ends_at_a_local_maximum_only():
    # The clique's own unit vector is higher than where this climb ends.
    instance = hc.plant(500, 22, rng=1)
    result = hc.find(instance.graph, 22, method="frieze-kannan", iterations=400)
    assert result.vertices != instance.vertices
    assert len(result.trace["form"]) < 400
    assert result.trace["form"][0] < result.trace["form"][-1] < 21 * 20 / 22**0.5


def test_threads_do_not_change_the_climb():
    graph = hc.plant(700, 0, rng=0).graph
    one, three = (hc.find(graph, 20, method="frieze-kannan", iterations=4, threads=threads) for threads in (1, 3))
    assert np.array_equal(one.scores, three.scores)


def test_the_time_limit_cuts_a_product_short(monkeypatch):
    # One product has 1,275 tiles, and the time runs out after at most 100.
    monkeypatch.setattr(cubic_form, "_TILE", 8)
    graph, products = hc.plant(400, 0, rng=0).graph, []
    counting_clock(monkeypatch)
    before_each_call(monkeypatch, cubic_form.CubicForm, "gradient", lambda *_: products.append(1))
    result = hc.find(graph, 20, method="frieze-kannan", time_limit=100, threads=1)
    assert (result.stopped, result.seconds, len(products)) == ("time_limit", 101, 1)
