"""`find_groups` ends at its time limit or at Ctrl-C, however large the groups, and leaves nothing computing."""

import os
import signal
import threading
from types import SimpleNamespace

import pytest
from clocks import before_each_call, counting_clock, stopped_clock

import hiddenclique as hc
from hiddenclique.core.budget import SLICE_WORK, TimeUp
from hiddenclique.groups import louvain, refiner, seeds, sources

#: The seconds of work by which each thread may overrun: the slice that it is in, and the last step of that slice.
OVERRUN = 2 * SLICE_WORK / 1e9


@pytest.fixture(scope="module")
def network():
    """A network in which growing one set of 60,000 is many seconds of work."""
    return hc.chung_lu(100_000, rng=0)


@pytest.fixture
def climbing(monkeypatch):
    """A clock that moves by the work that the local search counts, and the other threads that are in that search."""
    watched = SimpleNamespace(clock=stopped_clock(monkeypatch), busy=set())
    climb = refiner.climb

    def timed_climb(network, state, *rest):
        thread = threading.current_thread()
        if thread is not threading.main_thread():
            watched.busy.add(thread)
        climb(network, state, *rest)
        watched.clock.seconds += int(state.status["work"][0]) / 1e9
        watched.busy.discard(thread)

    monkeypatch.setattr(refiner, "climb", timed_climb)
    return watched


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_k_keeps_the_time_limit(network, climbing, threads):
    groups = hc.find_groups(network, 60_000, time_limit=0.5, threads=threads)
    assert groups.stopped == "time_limit"
    assert 0.5 < groups.seconds < 0.5 + threads * OVERRUN
    assert not climbing.busy


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_every_thread(network, climbing, monkeypatch):
    unsent = threading.Lock()

    def interrupt_once(*_):
        if climbing.clock.seconds > 0.2 and unsent.acquire(blocking=False):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before_each_call(monkeypatch, refiner, "climb", interrupt_once)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(hc.Interrupted) as caught:
            hc.find_groups(network, 60_000, time_limit=60, threads=2)
    finally:
        signal.signal(signal.SIGINT, before)
    # Each of the two threads may finish a slice before the signal is sent, and one after it.
    assert caught.value.result.seconds < 0.2 + 4 * OVERRUN
    assert not climbing.busy


def test_a_search_cut_short_never_says_nothing_unusual(monkeypatch):
    graph = hc.chung_lu(2000, rng=0)
    counting_clock(monkeypatch)
    for looks_at_the_clock in 0.5, 5, 20:
        assert hc.find_groups(graph, time_limit=looks_at_the_clock).verdict.startswith("search incomplete")
    with pytest.raises(hc.Interrupted) as caught:
        hc.find_groups(graph, on_start=lambda run: setattr(run.budget, "stopped", "interrupted"))
    assert caught.value.result.stopped == "interrupted"


def test_a_search_cut_short_ranks_what_it_has(monkeypatch):
    def out_of_time(*_, **__):
        raise TimeUp

    instance = hc.plant_into(hc.communities(2000, rng=0), 20, rng=0)
    monkeypatch.setattr(sources, "_from_parts", out_of_time)
    groups = hc.find_groups(instance.graph)
    assert groups.verdict.startswith("search incomplete (time limit)")
    assert (groups[0].vertices, groups[0].hidden) == (instance.vertices, True)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_size_of_the_pieces_does_not_change_the_groups(monkeypatch, threads):
    graph = hc.plant_into(hc.plant_into(hc.chung_lu(3000, rng=1), 30, 0.8, rng=1).graph, 40, 0.6, rng=2).graph
    whole = hc.find_groups(graph)
    monkeypatch.setattr(seeds, "SLICE_WORK", 10_000)
    monkeypatch.setattr(louvain, "SLICE_WORK", 10_000)
    monkeypatch.setattr(refiner, "SLICE_WORK", 20_000)
    assert len(whole) == 2
    assert list(hc.find_groups(graph, threads=threads)) == list(whole)


def test_searches_that_pause_give_the_same_groups_on_any_threads(monkeypatch):
    graph = hc.plant_into(hc.chung_lu(600, rng=1), 30, 0.8, rng=1).graph
    monkeypatch.setattr(refiner, "SLICE_WORK", 5000)
    alone = list(hc.find_groups(graph, 30, threads=1))
    assert alone
    assert list(hc.find_groups(graph, 30, threads=3)) == alone


def test_counting_the_degrees_of_a_graph_that_is_never_stored_keeps_the_time_limit(monkeypatch):
    graph = hc.plant(3_000_000, 100, rng=0, implicit=True).graph
    counting_clock(monkeypatch, tick=1)
    assert hc.find_groups(graph, time_limit=3).verdict.startswith("search incomplete")
