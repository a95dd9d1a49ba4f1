"""Every front door keeps to its time limit and threads, and leaves nothing computing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
import reference
from clocks import before_each_call, counting_clock, stopped_clock

import hiddenclique as hc
from hiddenclique.core.budget import Budget, current
from hiddenclique.graph import sparse
from hiddenclique.graph.bitrows import BitRowAdjacency
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native import pool
from hiddenclique.native.pool import spread
from hiddenclique.solver.exact import eigenvalue_bound
from hiddenclique.solver.independent import bounds_kernel, reduction_kernel
from hiddenclique.solver.methods import semidefinite


@pytest.fixture
def assert_idle(monkeypatch):
    """Checks that all the work which the test gave to threads has ended, and that no thread or process is left."""
    children, threads, futures = set(psutil.Process().children()), set(threading.enumerate()), []
    submit = ThreadPoolExecutor.submit

    def noted_submit(*arguments):
        futures.append(submit(*arguments))
        return futures[-1]

    def assert_idle():
        assert futures
        assert all(future.done() for future in futures)
        # The threads of the pool stay, and wait for work.
        assert set(threading.enumerate()) <= threads | pool._pool()._threads
        assert set(psutil.Process().children()) <= children

    monkeypatch.setattr(ThreadPoolExecutor, "submit", noted_submit)
    return assert_idle


@pytest.mark.parametrize("interrupt", [False, True])
def test_theta_leaves_nothing_computing(monkeypatch, assert_idle, interrupt):
    graph, clock = hc.plant(800, 30, rng=0).graph, stopped_clock(monkeypatch)

    def stop_while_waiting(futures, timeout):
        if interrupt:
            raise KeyboardInterrupt
        clock.seconds += 60
        return SimpleNamespace(done=False)

    monkeypatch.setattr(semidefinite, "wait", stop_while_waiting)
    if interrupt:
        with pytest.raises(hc.Interrupted):
            hc.find(graph, method="theta")
    else:
        assert hc.find(graph, method="theta").stopped == "time_limit"
    assert_idle()


def test_a_large_projection_equals_a_small_one(monkeypatch):
    matrix = np.random.default_rng(0).normal(size=(50, 50))
    monkeypatch.setattr(semidefinite, "MOST_IN_PROCESS", 10)
    with semidefinite.projector(50) as project:
        for each in matrix + matrix.T, matrix @ matrix.T:
            assert project(each) == pytest.approx(semidefinite.positive_part(each))


def test_certify_leaves_nothing_computing(monkeypatch, assert_idle):
    instance, clock = hc.plant(3000, 150, rng=0), stopped_clock(monkeypatch)

    def run_out(*_):
        clock.seconds += 60

    # The time runs out just as the certificate's matrix is to be factorised.
    before_each_call(monkeypatch, eigenvalue_bound, "bounds_by", run_out)
    result = hc.certify(instance.graph, instance.vertices, time_limit=30, threads=2)
    assert (result.stopped, result.optimal, result.size) == ("time_limit", False, 150)
    assert_idle()


def test_groups_stop_before_the_degrees_of_a_huge_graph_are_counted(monkeypatch):
    counting_clock(monkeypatch)
    graph = hc.plant(2_000_000, 0, rng=0, implicit=True).graph
    assert hc.find_groups(graph, time_limit=3).stopped == "time_limit"
    assert not adjacency_of(graph).degrees_at_hand


def test_a_list_of_cliques_that_is_cut_short_raises(monkeypatch):
    counting_clock(monkeypatch)
    with pytest.raises(TimeoutError):
        list(hc.cliques(hc.plant(2000, 0, rng=0).graph, 16, time_limit=10))


def test_the_reader_of_a_list_of_cliques_takes_none_of_its_time(monkeypatch):
    clock = stopped_clock(monkeypatch)
    cliques = hc.cliques(np.ones((4, 4)), 3, time_limit=1)
    next(cliques)
    clock.seconds += 60
    assert len(list(cliques)) == 3


def hamming(length, distance):
    """The matrix of the words over four letters, which are linked if they differ in at most so many places."""
    words = np.indices([4] * length).reshape(length, -1).T
    differences = (words[:, None] != words).sum(axis=2)
    return (differences > 0) & (differences <= distance)


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
@pytest.mark.parametrize("weighted", [False, True])
def test_an_independent_set_needs_no_conversion_after_the_deadline(monkeypatch, storage, weighted):
    matrix, conversions = hamming(5, 1) | reference.random_matrix(1024, 0.02, 0), []
    matrix[:100] = matrix[:, :100] = False
    graph, weights = storage(matrix), np.arange(1024) % 7 if weighted else None
    counting_clock(monkeypatch)
    before_each_call(monkeypatch, BitRowAdjacency, "strips", lambda _: conversions.append(current().time_limit))
    for limit in range(1, 60, 2):
        result = hc.find_independent_set(graph, weights=weights, time_limit=limit, threads=1)
        assert (result.stopped, result.seconds) == ("time_limit", limit + 1)
        assert reference.is_maximal_clique(~matrix & ~np.eye(1024, dtype=bool), result.vertices)
    assert float("inf") not in conversions


def test_the_passes_before_an_independent_search_look_at_the_clock_between_slices(monkeypatch):
    graph, clock = reference.sparse(hamming(5, 1)), counting_clock(monkeypatch)
    whole = hc.find_independent_set(graph, 200, time_limit=1e9)
    monkeypatch.setattr(sparse, "_VISITED_AT_ONCE", 1000)
    monkeypatch.setattr("hiddenclique.solver.independent.reduction.SLICE_WORK", 40_000)
    passes = [
        (bounds_kernel, "fill"),
        (bounds_kernel, "cover"),
        (reduction_kernel, "explore"),
        (reduction_kernel, "enter_in_rows"),
    ]
    moments = {name: set() for _, name in passes}
    for module, name in passes:
        before_each_call(monkeypatch, module, name, lambda *_, name=name: moments[name].add(clock.seconds))
    assert hc.find_independent_set(graph, 200, time_limit=1e9).vertices == whole.vertices
    assert min(map(len, moments.values())) >= 2 * graph.m // sparse._VISITED_AT_ONCE


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
def test_edges_are_listed_and_converted_in_slices(monkeypatch, storage):
    monkeypatch.setattr("hiddenclique.graph.bitrows._UNPACKED_AT_ONCE", 1000)
    monkeypatch.setattr(sparse, "_VISITED_AT_ONCE", 100)
    matrix = reference.random_matrix(131, 0.3, 0)
    graph, clock = adjacency_of(storage(matrix)), counting_clock(monkeypatch)
    with Budget(time_limit=1e9).active():
        chunks = list(graph.edges())
    assert clock.seconds >= len(chunks) > 10
    assert np.array_equal(np.concatenate(chunks, axis=1), np.nonzero(np.triu(matrix)))
    assert np.array_equal(sparse.as_sparse(graph).targets, np.nonzero(matrix)[1])


def test_helper_threads_see_the_caller_s_budget():
    budget, seen, both = Budget(threads=2), [], threading.Barrier(2)
    with budget.active():
        spread(lambda _: (both.wait(30), seen.append(current())), 2, work=1e9)
    assert [each is budget for each in seen] == [True, True]
