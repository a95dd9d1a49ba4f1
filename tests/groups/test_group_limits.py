"""`find_groups` ends at its time limit or at Ctrl-C, however large the groups, and leaves nothing computing."""

import os
import signal
import threading
import time

import pytest

import hiddenclique as hc
from hiddenclique.core.budget import TimeUp
from hiddenclique.groups import louvain as partition
from hiddenclique.groups import refiner as refining
from hiddenclique.groups import seeds as growing
from hiddenclique.groups import sources as finding

#: The seconds by which a call may overrun. It allows for a busy machine; the faults cost ten seconds or more.
SLACK = 2.0


@pytest.fixture(scope="module")
def network():
    """A network in which growing one set of 60,000 takes many seconds. The kernels are compiled before any timing."""
    hc.find_groups(hc.plant_into(hc.chung_lu(2000, rng=0), 30, rng=0).graph)
    return hc.chung_lu(100_000, rng=0)


def assert_idle():
    before = time.process_time()
    time.sleep(0.3)
    assert time.process_time() - before < 0.1


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_k_keeps_the_time_limit(network, threads):
    groups = hc.find_groups(network, 60_000, time_limit=0.5, threads=threads)
    assert groups.stopped == "time_limit"
    assert groups.seconds < 0.5 + SLACK
    assert_idle()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_stops_every_thread(network):
    timer = threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(hc.Interrupted) as caught:
            hc.find_groups(network, 60_000, time_limit=60, threads=2, on_start=lambda _: timer.start())
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    assert caught.value.result.seconds < 0.7 + SLACK
    assert_idle()


def test_a_search_cut_short_ranks_what_it_has(monkeypatch):
    def out_of_time(*_, **__):
        raise TimeUp

    instance = hc.plant_into(hc.communities(2000, rng=0), 20, rng=0)
    monkeypatch.setattr(finding, "_from_parts", out_of_time)
    groups = hc.find_groups(instance.graph)
    assert groups.verdict.startswith("search incomplete (time limit)")
    assert (groups[0].vertices, groups[0].hidden) == (instance.vertices, True)


@pytest.mark.parametrize("threads", [1, 3])
def test_the_size_of_the_pieces_does_not_change_the_groups(monkeypatch, threads):
    graph = hc.plant_into(hc.plant_into(hc.chung_lu(3000, rng=1), 30, 0.8, rng=1).graph, 40, 0.6, rng=2).graph
    whole = hc.find_groups(graph)
    monkeypatch.setattr(growing, "_SLICE", 10_000)
    monkeypatch.setattr(partition, "_CHUNK", 1000)
    monkeypatch.setattr(refining, "_SLICE", 20_000)
    assert len(whole) == 2
    assert list(hc.find_groups(graph, threads=threads)) == list(whole)


def test_searches_that_pause_give_the_same_groups_on_any_threads(monkeypatch):
    graph = hc.plant_into(hc.chung_lu(600, rng=1), 30, 0.8, rng=1).graph
    monkeypatch.setattr(refining, "_SLICE", 5000)
    alone = list(hc.find_groups(graph, 30, threads=1))
    assert alone
    assert list(hc.find_groups(graph, 30, threads=3)) == alone
