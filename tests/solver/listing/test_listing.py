"""Listing and counting cliques, against NetworkX."""

import json
import math
import subprocess
import sys
from collections import Counter
from itertools import islice

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import counting_clock, stopped_clock
from paths import ROOT

import hiddenclique as hc

KARATE = ROOT / "examples" / "karate.txt"
STORAGES = [reference.dense, reference.sparse]


def check_everything(graph, matrix, rng):
    source = nx.from_numpy_array(matrix)
    least = int(rng.integers(0, 6))
    k = int(rng.integers(1, 6))
    fixed = rng.choice(len(matrix), min(len(matrix), rng.choice([0, 0, 1, 2])), replace=False).tolist()
    every = [clique for clique in nx.enumerate_all_cliques(source) if set(fixed) <= set(clique)]
    maximal = [sorted(clique) for clique in nx.find_cliques(source) if set(fixed) <= set(clique)]
    maximal = sorted(clique for clique in maximal if len(clique) >= least)
    assert sorted(hc.maximal_cliques(graph, least, fixed)) == maximal
    assert hc.count_maximal_cliques(graph, least, fixed) == len(maximal)
    assert sorted(hc.cliques(graph, k, fixed)) == sorted(clique for clique in every if len(clique) == k)
    assert hc.count_cliques(graph, None, fixed) == Counter(map(len, every))
    assert hc.count_cliques(graph, k, fixed) == Counter(len(clique) for clique in every if len(clique) <= k)


@pytest.mark.parametrize("storage", STORAGES)
def test_equals_networkx(storage):
    for matrix, rng in reference.small_graphs(600, 13):
        check_everything(storage(matrix), matrix, rng)


@pytest.mark.parametrize("storage", STORAGES)
def test_lanes_that_pause_after_every_node(storage, slow_lanes):
    for matrix, rng in reference.small_graphs(15, 14):
        check_everything(storage(matrix), matrix, rng)


@pytest.mark.parametrize("storage", STORAGES)
def test_tasks_of_several_words(storage):
    matrix = reference.random_matrix(230, 0.08, 0)
    matrix[:140, :140] = ~np.eye(140, dtype=bool)
    for v in range(0, 140, 25):
        matrix[v, v + 1] = matrix[v + 1, v] = False
    maximal = sorted(map(sorted, nx.find_cliques(nx.from_numpy_array(matrix))))
    assert sorted(hc.maximal_cliques(storage(matrix))) == maximal
    counts = hc.count_cliques(storage(matrix))
    assert counts[70] == sum(math.comb(6, i) * 2**i * math.comb(128, 70 - i) for i in range(7))
    assert counts[133] == len(list(hc.cliques(storage(matrix), 133)))


def test_the_order_is_the_same_on_any_number_of_threads():
    graph = hc.plant(250, 0, 0.4, rng=0).graph
    one = list(hc.maximal_cliques(graph, threads=1))
    three = list(hc.maximal_cliques(graph, threads=3))
    assert one == three
    assert len(set(map(tuple, one))) == len(one) > 50_000


def test_an_endless_listing_streams_and_says_when_it_is_cut_short(monkeypatch):
    counting_clock(monkeypatch)
    graph = hc.as_graph(nx.complete_multipartite_graph(*[3] * 40))
    assert {len(clique) for clique in islice(hc.maximal_cliques(graph), 1000)} == {40}
    with pytest.raises(TimeoutError):
        sum(1 for _ in hc.maximal_cliques(graph, time_limit=20))
    for count in hc.count_maximal_cliques, hc.count_cliques:
        with pytest.raises(TimeoutError):
            count(graph, time_limit=20)


def test_the_caller_s_time_between_two_cliques_is_not_counted(monkeypatch):
    clock = stopped_clock(monkeypatch)
    graph = hc.plant(100, 0, rng=0).graph
    listed = 0
    for _ in hc.maximal_cliques(graph, time_limit=1):
        clock.seconds += 60
        listed += 1
    assert listed == hc.count_maximal_cliques(graph)


def test_labels_of_any_kind_and_no_vertices():
    assert list(hc.maximal_cliques(nx.Graph([((0, 1), (2, 3))]), containing=[(2, 3)])) == [[(0, 1), (2, 3)]]
    assert (list(hc.maximal_cliques(nx.Graph())), hc.count_cliques(nx.Graph())) == ([], {})
    with pytest.raises(hc.InputError, match="no vertex 'zed'"):
        hc.maximal_cliques([("ann", "bo")], containing=["zed"])


def test_enron(data):
    graph = hc.read(data / "real" / "Email-Enron.txt")
    counts = hc.count_cliques(graph)
    assert (hc.count_maximal_cliques(graph), sum(counts.values()), counts[5]) == (226_859, 107_255_301, 5_809_356)


def test_the_command(command):
    assert len(command("cliques", KARATE).stdout.splitlines()) == 36
    assert command("cliques", KARATE, "-k", 3, "--count").stdout == "45\n"
    answer = json.loads(command("cliques", KARATE, "--min-size", 5, "--containing", "14", "--json").stdout)
    assert answer == {"cliques": [["1", "2", "3", "4", "14"]], "count": 1, "complete": True, "stopped": "done"}
    assert json.loads(command("cliques", KARATE, "--by-size", "--json").stdout)["sizes"]["4"] == 11


def test_the_command_when_it_cannot_finish(command, tmp_path):
    hc.write(nx.complete_multipartite_graph(*[3] * 40), tmp_path / "g.clq")
    done = command("cliques", "g.clq", "--json", "--time-limit", 0.01)
    assert (done.returncode, json.loads(done.stdout)["complete"]) == (1, False)
    assert "incomplete" in done.stderr
    assert command("cliques", "g.clq", "--count", "--time-limit", 0.01).stdout == ""
    arguments = [sys.executable, "-m", "hiddenclique", "cliques", tmp_path / "g.clq"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert len(process.stdout.readline().split()) == 40
        process.stdout.close()
        assert (process.wait(30), process.stderr.read().count(b"\n")) == (0, 1)
