"""The bound from prices on cliques, and the engine that splits a piece by it, against the solver for cliques."""

import math

import networkx as nx
import numpy as np
import pytest
import reference
import scipy.optimize
from scipy.spatial import KDTree

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.independent.clique_prices import priced
from hiddenclique.solver.independent.splitting import Splitting


def problems(count, n):
    rng = np.random.default_rng(0)
    for seed in range(count):
        matrix = reference.random_matrix(n, rng.uniform(0.15, 0.35), seed)
        yield matrix, rng.integers(1, [1, 3, 200, 10**15][seed % 4] + 1, n)


def best_weight(matrix, weights):
    return hc.find(hc.complement(matrix), weights=weights, method="exact").weight


def test_splitting_alone_proves_the_optimum_and_every_bound_on_the_way_is_true(monkeypatch):
    # Structions would solve graphs this small before any case is split.
    monkeypatch.setattr("hiddenclique.solver.independent.reduction._Reducer.make_structions", lambda *_: None)
    monkeypatch.setattr("hiddenclique.solver.independent.splitting._WIDEST_GAP", math.inf)
    monkeypatch.setattr("hiddenclique.solver.independent.clique_prices._STEPS_PER_VERTEX", 100)
    rounds = 0
    for matrix, weights in problems(80, 40):
        graph = adjacency_of(reference.sparse(matrix))
        incumbent = Incumbent(graph.n, weights)
        engine = Splitting(graph, weights)
        while not engine.finished:
            engine.step(incumbent)
            rounds += 1
        assert graph.edges_in(incumbent.best) == 0
        assert incumbent.value == incumbent.upper_bound == best_weight(matrix, weights)
    assert rounds > 200


@pytest.mark.parametrize("error", [0.0, 0.3])
def test_the_bounds_hold_whatever_prices_are_proposed(monkeypatch, error):
    rng = np.random.default_rng(1)
    linprog = scipy.optimize.linprog

    def careless(*arguments, **options):
        answer = linprog(*arguments, method="highs-ds")
        answer.ineqlin.marginals += error * rng.normal(size=len(answer.ineqlin.marginals)) / 10
        return answer

    monkeypatch.setattr(scipy.optimize, "linprog", careless)
    for matrix, weights in problems(40, 14):
        pricing = priced(adjacency_of(reference.sparse(matrix)), weights)
        assert pricing.bound >= best_weight(matrix, weights)
        for v in range(len(matrix)):
            beside = np.where(matrix[v], 0, weights)
            assert pricing.bounds_with[v] >= best_weight(matrix, beside)


def test_a_graph_with_too_many_cliques_gets_no_prices():
    graph = adjacency_of(reference.sparse(nx.to_numpy_array(nx.turan_graph(36, 12)) > 0))
    assert priced(graph, np.ones(36, np.int64)) is None


@pytest.mark.parametrize("unit", [1, 0.1])
def test_the_labels_of_a_crowded_city_are_proved(unit):
    rng = np.random.default_rng(0)
    corners = (rng.normal(0, 3, (130, 1, 2)) / [3, 1] - [[0, 0], [1, 0], [0, 1], [1, 1]]).reshape(-1, 2)
    pairs = KDTree(corners).query_pairs(1 + 1e-9, p=np.inf, output_type="ndarray")
    weights = unit * np.outer(rng.integers(1, 50, 130), [10, 9, 8, 7]).ravel()
    result = hc.find_independent_set(hc.as_graph(pairs, vertices=520), weights=weights)
    assert result.optimal
    # SciPy's `milp` gives the same weight.
    assert result.weight == pytest.approx(unit * 14_257)
