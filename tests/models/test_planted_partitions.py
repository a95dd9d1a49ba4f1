import numpy as np
import pytest

import hiddenclique as hc


@pytest.mark.parametrize("scale", [1, 0.05])
def test_planted_edges_have_their_probabilities(scale):
    sizes = np.array([700, 1, 1500, 300])
    p = scale * np.array([[4, 9, 1, 1], [9, 0, 9, 0], [1, 9, 5, 0], [1, 0, 0, 10]]) / 10
    instance = hc.plant_partition(sizes, p, rng=0)
    matrix = instance.graph.to_numpy()
    members = np.eye(4)[instance.classes]
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    assert np.array_equal(matrix, matrix.T) and not matrix.diagonal().any()
    assert np.array_equal(members.sum(axis=0), sizes) and (np.diff(instance.classes) < 0).sum() > 500
    assert (np.abs(members.T @ matrix @ members - p * pairs) <= 5 * np.sqrt(2 * pairs * p * (1 - p))).all()


def test_a_planted_partition_records_its_seed():
    first = hc.plant_partition([30, 40], (0.5, 0.1))
    again = hc.plant_partition([30, 40], [[0.5, 0.1], [0.1, 0.5]], rng=first.seed)
    assert np.array_equal(first.classes, again.classes)
    assert np.array_equal(first.graph.to_numpy(), again.graph.to_numpy())


def test_a_million_vertices_are_planted_without_a_matrix():
    graph = hc.plant_partition([500_000, 500_000], (3e-6, 1e-6), rng=0).graph
    assert graph.m == pytest.approx(10**6, rel=0.01)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hc.plant_partition(100, (0.5, 0.1)), "sizes must list"),
        (lambda: hc.plant_partition(np.array(100), (0.5, 0.1)), "sizes must list"),
        (lambda: hc.plant_partition([], (0.5, 0.1)), "sizes must list"),
        (lambda: hc.plant_partition([5, 2.5], (0.5, 0.1)), "size of a class"),
        (lambda: hc.plant_partition([5, 5], 0.5), "a pair"),
        (lambda: hc.plant_partition([5, 5, 5], np.eye(2)), "3-by-3"),
        (lambda: hc.plant_partition([5, 5], [[0.5], [0.1, 0.5]]), "only numbers"),
        (lambda: hc.plant_partition([5, 5], (1.5, 0.1)), "from 0 to 1, not 1.5"),
        (lambda: hc.plant_partition([5, 5], (0.5, np.nan)), "from 0 to 1, not nan"),
        (lambda: hc.plant_partition([5, 5], [[0.5, 0.1], [0.2, 0.5]]), r"entry \[0, 1\] is 0.1"),
        (lambda: hc.plant_partition([10**7, 10**7], (0.5, 0.1)), "too large"),
        (lambda: hc.plant_partition([10**30], (0.5, 0.1)), "too large"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(hc.InputError, match=cause):
        call()
