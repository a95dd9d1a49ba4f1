import networkx as nx
import numpy as np
import pytest
import reference
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.solver.methods.table import METHODS

EASY = {"greedy": None, "exhaustive": (150, 15), "degree": (500, 190), "theta": (150, 30), "metropolis": (300, 18)}


def recovered(method, n, k, seeds, p=0.5, q=1.0, **options):
    instances = (hc.plant(n, k, p, q, rng=seed) for seed in range(seeds))
    return sum(hc.find(x.graph, k, method=method, q=q, **options).vertices == x.vertices for x in instances)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "greedy"])
def test_recovers_an_easy_clique(method):
    assert recovered(method, *EASY.get(method, (1200, 130)), seeds=2) == 2


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("options", [{}, {"clean": True}, {"guess": 1}, {"prove": True}], ids=str)
def test_every_claim_holds_on_small_odd_graphs(method, options):
    graphs = [
        np.zeros((1, 1), bool),
        np.zeros((50, 50), bool),
        ~np.eye(45, dtype=bool),
        reference.random_matrix(3, 0.7, 0),
    ]
    for matrix in [*graphs, reference.random_matrix(20, 0.5, 0)]:
        result = hc.find(matrix, min(3, len(matrix)), method=method, time_limit=0.3, **options)
        size = reference.clique_number(matrix)
        assert result.edges == matrix[np.ix_(result.vertices, result.vertices)].sum() // 2
        assert result.is_clique == (2 * result.edges == result.size * (result.size - 1))
        assert result.upper_bound >= size
        assert not result.optimal or (result.is_clique and result.size == size)
        assert METHODS[method].proves or result.method == method


@pytest.mark.parametrize("method", METHODS)
def test_honours_the_time_limit(monkeypatch, method):
    counting_clock(monkeypatch)
    assert hc.find(hc.plant(600, 0, rng=0).graph, 20, method=method, time_limit=1e-9).stopped == "time_limit"


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.dense])
def test_dense_subgraph(method):
    assert recovered(method, 1200, 330, 1, p=0.3, q=0.9) == 1


@pytest.mark.parametrize(("p", "q", "k"), [(0.5, 0.9, 65), (0.3, 0.8, 48), (0.1, 0.5, 44)])
def test_auto_finds_dense_subgraphs_near_the_threshold(p, q, k):
    instance = hc.plant(4000, k, p, q, rng=0)
    result = hc.find(instance.graph, k, q=q)
    assert (result.size, result.significant, result.optimal, result.stopped) == (k, True, False, "done")
    assert len(set(result.vertices) & set(instance.vertices)) >= 0.95 * k


def test_the_spectral_methods_give_no_hidden_help():
    assert recovered("spectral", 2000, 100, 3) == 3
    assert recovered("spectral", 2000, 30, 3) == 0
    assert recovered("spectral", 500, 22, 3) == 0
    assert recovered("enhanced-spectral", 500, 22, 3) == 3
    assert recovered("spectral", 500, 32, 3, guess=1) == 3
    assert recovered("degree", 2000, 130, 3) == 0
    assert recovered("degree", 2000, 130, 3, clean=True) == 3


def test_greedy_finds_about_log_n():
    graph = hc.plant(2048, 0, rng=0).graph
    results = [hc.find(graph, method="greedy", rng=seed) for seed in range(30)]
    assert 10 < np.mean([result.size for result in results]) < 12
    assert reference.is_maximal_clique(graph.to_numpy(), results[0].vertices)


def test_dgp_follows_its_prediction():
    instance = hc.plant(10_000, 250, rng=0)
    result = hc.find(instance.graph, 250, method="dgp", t=1, alpha=0.3728, beta=0.72)
    (record,) = result.trace["rounds"]
    assert result.vertices == instance.vertices
    assert record["predicted_k"] == pytest.approx(250 * hc.theory.rho(0.3728, 0.72, 2.5))
    assert record["n"] == pytest.approx(record["predicted_n"], rel=0.1)
    assert record["k"] == pytest.approx(record["predicted_k"], rel=0.2)


@pytest.mark.parametrize("n", [500, 2000, 4000])
@pytest.mark.parametrize(
    ("method", "given"),
    [("dgp", {"alpha": 0.3728, "beta": 0.72}), ("dgp", {"beta": 0.72}), ("dgp-refined", {"eta": 1.2})],
)
def test_dgp_uses_the_parameters_that_it_is_given(n, method, given):
    k = round(4 * n**0.5)
    instance = hc.plant(n, k, rng=0)
    result = hc.find(instance.graph, k, method=method, **given)
    assert result.trace["rounds"]
    assert all(record.items() >= given.items() and record["n"] < n for record in result.trace["rounds"])
    assert result.vertices == instance.vertices


@pytest.mark.parametrize("method", ["dgp", "dgp-refined"])
def test_dgp_near_its_threshold(method):
    assert recovered(method, 10_000, 170, 20) >= 14


def test_theta_survives_the_adversary():
    instance = hc.plant_semirandom(300, 45, rng=0)
    assert not (instance.graph.to_numpy() & ~hc.plant(300, 45, rng=0).graph.to_numpy()).any()
    assert not set(hc.find(instance.graph, 45, method="degree").vertices) & set(instance.vertices)
    result = hc.find(instance.graph, method="theta")
    assert (result.vertices, result.optimal) == (instance.vertices, True)


def test_theta_of_the_pentagon():
    result = hc.find(nx.cycle_graph(5), method="theta")
    assert (result.trace["objective"], result.upper_bound) == (pytest.approx(5**0.5, rel=1e-3), 2)


def test_prove_tries_the_certificate_first():
    result = hc.find(hc.plant(2000, 110, rng=0).graph, prove=True)
    assert (result.size, result.optimal, result.trace["bounds"][-1]["reason"]) == (
        110,
        True,
        "an eigenvalue certificate",
    )


@pytest.mark.parametrize("k", range(1, 8))
def test_cliques_lists_each_once(k):
    matrix = reference.random_matrix(30, 0.6, k)
    expected = sorted(sorted(c) for c in nx.enumerate_all_cliques(nx.from_numpy_array(matrix)) if len(c) == k)
    assert sorted(hc.cliques(matrix, k)) == expected
    assert hc.find(matrix, k, method="exhaustive").trace["count"] == len(expected)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda g: hc.find(g, method="dgp"), "needs k"),
        (lambda g: hc.find(g, 5, method="ldr", q=0.9), "only cliques"),
        (lambda g: hc.find(g, 5, method="amp", alpha=1), "no option 'alpha'"),
        (lambda g: hc.find(g, 5, method="dgp", alpha=1), "alpha must"),
        (lambda g: hc.find(g, 5, method="dgp", t=0, alpha=0.5), "t = 0 asks for none"),
        (lambda g: hc.find(nx.empty_graph(5000), method="theta"), "too large"),
        (lambda g: hc.find(hc.plant(10**6, 0, 1e-7).graph, 5, method="bp"), "too large"),
        (lambda g: hc.find(hc.plant(10**6, 0, 1e-7).graph, 5, method="frieze-kannan"), "too large"),
        (lambda g: hc.find(hc.plant(10**7, 0, 1e-9).graph, 5, method="tempering"), "too large"),
        (lambda g: hc.find(g, 5, method="tempering", replicas=0), "replicas must"),
        (lambda g: hc.find(g, 5, method="mcsherry", refine="no"), "refine must"),
    ],
)
def test_what_does_not_apply_says_so(call, cause):
    with pytest.raises(hc.InputError, match=cause):
        call(nx.path_graph(10))
