import inspect
import multiprocessing
import os
import signal

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import before_each_call, counting_clock

import hiddenclique as hc
from hiddenclique.solver.local.walk import Walk
from hiddenclique.theory import significance


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("n", "k", "p", "told"),
    [(2000, 24, 0.5, True), (2000, 27, 0.5, False), (2000, 60, 0.5, False), (2000, 900, 0.5, False),
     (4000, 16, 0.1, False), (1000, 60, 0.8, False), (20_000, 12, 0.002, False)],
)  # fmt: skip
def test_recovers_the_planted_clique(n, k, p, told, seed):
    instance = hc.plant(n, k, p, rng=seed)
    result = hc.find(instance.graph, k if told else None, time_limit=None, rng=seed)
    assert result.vertices == instance.planted.tolist()
    assert (result.is_clique, result.significant, result.stopped) == (True, True, "done")
    assert result.edges == k * (k - 1) // 2
    assert result.upper_bound >= k


@pytest.mark.parametrize(("first", "second"), [(30, 27), (27, 30), (60, 61), (45, 44), (200, 150)])
def test_of_two_planted_cliques_it_returns_the_larger(first, second):
    one = hc.plant(2000, first, rng=first)
    two = hc.plant_into(one.graph, second, rng=first)
    result = hc.find(two.graph, time_limit=None)
    assert result.vertices == (one if first > second else two).vertices
    assert result.stopped == "done"


def test_chance_cliques_are_not_significant():
    results = [hc.find(hc.plant(150, 0, p, rng=seed).graph) for seed in range(50) for p in (0.1, 0.5)]
    assert all(result.optimal for result in results)
    assert sum(result.significant for result in results) <= 1


def test_the_clique_of_the_hubs_is_not_significant():
    weights = np.arange(1, 2001) ** (-1 / 1.2)
    result = hc.find(nx.expected_degree_graph(weights * 12 / weights.mean(), seed=0))
    assert result.size > 12
    assert not result.significant


def test_the_null_model_expects_the_observed_degrees():
    degrees = hc.as_graph(nx.barabasi_albert_graph(500, 8, seed=0)).degrees()
    x = significance.fit_weights(degrees)
    chances = np.minimum(1, np.outer(x, x)) * (1 - np.eye(500))
    assert chances.sum(axis=1) == pytest.approx(degrees, rel=1e-3)
    assert significance.expected_edges(x[:40]) == pytest.approx(chances[:40, :40].sum() / 2)


@pytest.mark.parametrize("n", [0, 1, 2, 65, 3000])
def test_edgeless_and_complete_graphs(n):
    for matrix, size in (np.zeros((n, n), bool), min(n, 1)), (np.ones((n, n), bool), n):
        result = hc.find(matrix)
        assert (result.size, result.upper_bound, result.optimal, result.significant) == (
            size,
            size,
            True,
            False,
        )


def test_answers_in_the_caller_s_labels():
    graph = nx.Graph([("a", (1, 2)), ((1, 2), 7), (7, "a"), (7, "b"), ("b", "b")])
    assert hc.find(graph).vertices == ["a", (1, 2), 7]


def test_proves_that_there_is_no_clique_of_size_k():
    matrix = reference.random_matrix(120, 0.5, 0)
    size = reference.clique_number(matrix)
    result = hc.find(matrix, size + 2)
    assert result.stopped == "done"
    assert size <= result.upper_bound < size + 2
    assert reference.is_maximal_clique(matrix, result.vertices)


def test_prove_goes_on_after_the_clique_is_found():
    instance = hc.plant(700, 30, rng=0)
    assert hc.find(instance.graph, 30, prove=True).optimal


@pytest.mark.parametrize(("n", "k", "p"), [(2000, 25, 0.5), (150, 0, 0.8)])
def test_threads_do_not_change_the_answer_or_the_way_to_it(n, k, p):
    graph = hc.plant(n, k, p, rng=5).graph
    results = [hc.find(graph, k or None, threads=threads) for threads in (1, 2, 5)]
    assert all((result.vertices, result.trace) == (results[0].vertices, results[0].trace) for result in results)


@pytest.mark.parametrize("limit", [1e-9, 200])
def test_at_the_time_limit_it_returns_a_maximal_clique(monkeypatch, limit):
    counting_clock(monkeypatch)
    graph = hc.plant(1500, 0, rng=0).graph
    result = hc.find(graph, time_limit=limit)
    assert (result.stopped, result.optimal) == ("time_limit", False)
    assert reference.is_maximal_clique(graph.to_numpy(), result.vertices)


def test_ctrl_c_raises_with_the_best_so_far(monkeypatch):
    def press_once_under_way(walk, _):
        if walk.spent > 1e7:
            signal.raise_signal(signal.SIGINT)

    graph = hc.plant(1500, 0, rng=0).graph
    before_each_call(monkeypatch, Walk, "step", press_once_under_way)
    with pytest.raises(KeyboardInterrupt) as caught:
        hc.find(graph, time_limit=None)
    assert caught.value.result.stopped == "interrupted"
    assert reference.is_maximal_clique(graph.to_numpy(), caught.value.result.vertices)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def _solve(seed):
    return hc.find(hc.plant(3000, 60, rng=seed).graph, 60, threads=2).size


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_works_in_a_forked_child():
    assert _solve(0) == 60
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(_solve, [1]).get(60) == 60


@pytest.mark.parametrize(
    ("name", "size"),
    [("real/CA-GrQc.txt", 44), ("real/facebook_combined.txt", 69), ("real/Email-Enron.txt", 20),
     ("dimacs/brock200_2.clq.b", 12)],
)  # fmt: skip
def test_public_graphs_are_proved(data, name, size):
    result = hc.find(hc.read(data / name))
    assert (result.size, result.optimal) == (size, True)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"k": 51}, "larger than the graph"),
        ({"k": 0}, "k must"),
        ({"p": 1}, "p must"),
        ({"k": 5, "p": 0.5, "q": 0.4}, "greater than"),
        ({"k": 5, "q": 0.2}, "greater than"),
        ({"q": 0.9}, "needs k"),
        ({"time_limit": -1}, "time limit"),
        ({"threads": 0}, "threads"),
        ({"rng": -1}, "seed"),
        ({"method": "magic"}, "unknown method"),
    ],
)
def test_bad_arguments(options, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.find(reference.random_matrix(50, 0.5, 0), **options)


@pytest.mark.parametrize("search", [hc.find, hc.find_independent_set])
@pytest.mark.parametrize(("wrong", "right"), [("seed", "rng"), ("timeout", "time_limit"), ("n_jobs", "threads")])
def test_another_library_s_name_is_answered_with_ours(search, wrong, right):
    with pytest.raises(hc.InputError, match=f"no argument '{wrong}': write {right}"):
        search([(0, 1), (1, 2)], **{wrong: 1})


def test_both_searches_have_one_signature():
    assert inspect.signature(hc.find_independent_set) == inspect.signature(hc.find)


def test_the_repr_of_a_result_is_short():
    result = hc.find_independent_set([(f"{i}" + "x" * 500, f"y{i}") for i in range(3000)])
    assert result.size == 3000
    assert len(repr(result)) < 2000
