"""Cliques hidden on purpose: local search and `exact`."""

import numpy as np
import pytest
import reference
from clocks import counting_clock

import hiddenclique as hc


@pytest.mark.parametrize("method", ["auto", "local-search"])
@pytest.mark.parametrize("depth", [0, 1, 2])
def test_sees_through_camouflage(method, depth):
    instance = hc.plant_camouflaged(300, 26, 0.7, depth=depth, rng=depth)
    degrees = instance.graph.degrees()
    assert degrees[instance.planted].mean() < degrees.mean() + 4 - 2 * depth
    assert hc.find(instance.graph, 26, method=method).vertices == instance.vertices


@pytest.mark.parametrize("method", ["auto", "exact"])
@pytest.mark.parametrize("p", [0.05, 0.3, 0.6, 0.9])
def test_the_answer_is_the_clique_number(method, p):
    for seed in range(15):
        matrix = reference.random_matrix(5 + int(seed * (6 - 4.5 * p)), p, seed)
        result = hc.find(matrix, method=method, rng=seed)
        assert (result.size, result.optimal) == (reference.clique_number(matrix), True)


@pytest.mark.parametrize("limit", [1, 5, 20, 60])
def test_the_bound_holds_at_any_stop(monkeypatch, limit):
    counting_clock(monkeypatch)
    instance = hc.plant_camouflaged(400, 34, 0.75, rng=0)
    result = hc.find(instance.graph, method="exact", time_limit=limit)
    assert result.upper_bound >= 34
    assert not result.optimal or result.size == 34


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("san1000", 15),
        ("san400_0.7_1", 40),
        ("san400_0.5_1", 13),
        ("p_hat700-2", 44),
        ("MANN_a27", 126),
        ("c-fat500-10", 126),
    ],
)
def test_structured_graphs_do_not_stop_early(data, name, size):
    matrix = hc.read(data / f"dimacs/{name}.clq.b").to_numpy()
    order = np.random.default_rng(0).permutation(len(matrix))
    result = hc.find(matrix[np.ix_(order, order)])
    assert (result.size, result.optimal) == (size, True)
