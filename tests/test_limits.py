"""Every front door keeps to its time limit and threads, and leaves nothing computing."""

import signal
import threading
import time

import numpy as np
import psutil
import pytest

import hiddenclique as hc
from hiddenclique.core.budget import Budget, current
from hiddenclique.kernels.pool import spread
from hiddenclique.search import semidefinite


def assert_idle(children_before):
    """Nothing of ours uses the processor. BLAS threads spin for a moment before they sleep."""
    time.sleep(0.3)
    used = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - used < 0.05
    assert set(psutil.Process().children()) <= children_before


@pytest.mark.parametrize("interrupt", [False, True])
def test_theta_leaves_nothing_computing(interrupt):
    graph, children = hc.plant(2500, 60, rng=0).graph, set(psutil.Process().children())
    hc.find(hc.plant(30, 9, rng=0).graph, method="theta")
    if interrupt:
        timer = threading.Timer(0.5, signal.raise_signal, [signal.SIGINT])
        with pytest.raises(hc.Interrupted):
            hc.find(graph, method="theta", on_start=lambda _: timer.start())
    else:
        assert hc.find(graph, method="theta", time_limit=0.5).stopped == "time_limit"
    assert_idle(children)


def test_a_large_projection_equals_a_small_one(monkeypatch):
    matrix = np.random.default_rng(0).normal(size=(50, 50))
    monkeypatch.setattr(semidefinite, "MOST_IN_PROCESS", 10)
    with semidefinite.projector(50) as project:
        for each in matrix + matrix.T, matrix @ matrix.T:
            assert project(each) == pytest.approx(semidefinite.positive_part(each))


def test_certify_leaves_nothing_computing():
    instance, children = hc.plant(8000, 200, rng=0), set(psutil.Process().children())
    result = hc.certify(instance.graph, instance.vertices, time_limit=0.8)
    assert (result.stopped, result.optimal, result.size) == ("time_limit", False, 200)
    assert_idle(children)


def test_groups_stop_before_the_degrees_of_a_huge_graph_are_counted():
    graph = hc.plant(2_000_000, 0, rng=0, implicit=True).graph
    assert hc.find_groups(graph, time_limit=0.2).stopped == "time_limit"
    assert not graph.degrees_at_hand


def test_the_steps_stop_at_their_time_limit():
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


def test_a_list_of_cliques_that_is_cut_short_raises():
    with pytest.raises(TimeoutError):
        list(hc.cliques(hc.plant(2000, 0, rng=0).graph, 16, time_limit=0.1))
    cliques = hc.cliques(np.ones((4, 4)), 3, time_limit=0.3)
    next(cliques)
    time.sleep(0.4)
    assert len(list(cliques)) == 3


def test_helper_threads_see_the_caller_s_budget():
    budget, seen, both = Budget(threads=2), [], threading.Barrier(2)
    with budget.active():
        spread(lambda _: (both.wait(30), seen.append(current())), 2, work=1e9)
    assert [each is budget for each in seen] == [True, True]
