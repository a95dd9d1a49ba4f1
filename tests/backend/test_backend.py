"""The backend for NetworkX."""

import os
import pickle
import subprocess
import sys

import networkx as nx
import pytest
from networkx.algorithms import approximation

import hiddenclique as hc

pytestmark = pytest.mark.filterwarnings("ignore:.*cache")
OURS = {"backend": "hiddenclique"}


def test_the_answers_are_those_of_networkx():
    for seed in range(40):
        graph = nx.relabel_nodes(nx.gnp_random_graph(seed % 14, 0.5, seed), str)
        # Loops, and the weights of edges, mean nothing to these functions.
        graph.add_edges_from([("0", "0"), ("1", "2")], weight=-(seed % 2))
        nx.set_node_attributes(graph, {v: int(v) * seed % 7 - 1 for v in graph}, "weight")
        for listing in nx.find_cliques, nx.find_cliques_recursive, nx.enumerate_all_cliques:
            assert sorted(map(sorted, listing(graph, **OURS))) == sorted(map(sorted, listing(graph)))
        for nodes in None, "1", ["2", "0"]:
            assert nx.node_clique_number(graph, nodes, **OURS) == nx.node_clique_number(graph, nodes)
        clique, weight = nx.max_weight_clique(graph, **OURS)
        best = max(sum(max(0, graph.nodes[v]["weight"]) for v in members) for members in nx.find_cliques(graph))
        assert weight == sum(graph.nodes[v]["weight"] for v in clique) == best
        assert approximation.large_clique_size(graph, **OURS) == max(map(len, nx.find_cliques(graph)))
        largest = max(map(len, nx.find_cliques(nx.complement(graph))))
        assert len(approximation.maximum_independent_set(graph, **OURS)) == largest


def test_each_node_gets_a_search_where_the_cliques_are_too_many():
    assert set(nx.node_clique_number(nx.complete_multipartite_graph(*[3] * 25), **OURS).values()) == {25}


def test_a_graph_that_has_changed_is_read_again():
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, 1, "weight")
    assert nx.max_weight_clique(graph, **OURS)[1] == 2
    graph.nodes[2]["weight"] = 10
    assert nx.max_weight_clique(graph, **OURS) == ([1, 2], 11)


def test_importing_networkx_loads_nothing_heavy():
    script = "import sys, networkx; print(*sorted(m for m in sys.modules if m.startswith(('hiddenclique', 'numba'))))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["hiddenclique", "hiddenclique.backend"], "")


def test_networkx_s_own_tests_pass(tmp_path):
    modules = "tests.test_clique", "tests.test_max_weight_clique", "approximation.tests.test_clique"
    environment = os.environ | {"NETWORKX_TEST_BACKEND": "hiddenclique", "NETWORKX_FALLBACK_TO_NX": "True"}
    arguments = [sys.executable, "-m", "pytest", "--pyargs", *(f"networkx.algorithms.{name}" for name in modules)]
    done = subprocess.run(arguments, cwd=tmp_path, env=environment | {"PYTEST_ADDOPTS": ""}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize("weight", [0, -1, float("nan"), "strong"])
def test_an_edge_counts_whatever_its_weight(weight):
    graph = nx.complete_graph(4)
    graph[0][1]["weight"] = weight
    assert nx.max_weight_clique(graph, weight=None, backend="hiddenclique")[1] == 4


@pytest.mark.skipif(not hasattr(nx, "config"), reason="this NetworkX has no priority of backends")
def test_by_priority_only_large_calls_are_taken_and_nothing_of_ours_stays_in_the_graph(monkeypatch):
    calls = []
    listing = hc.maximal_cliques
    monkeypatch.setattr(hc, "maximal_cliques", lambda graph, **options: calls.append(graph.n) or listing(graph))
    small, large = nx.karate_club_graph(), nx.gnm_random_graph(100, 1000, 0)
    with nx.config(backend_priority=["hiddenclique"]):
        assert [bool(list(nx.find_cliques(graph))) for graph in (small, large)] == [True, True]
    assert calls == [100]
    assert b"hiddenclique.backend" not in pickle.dumps(large)
    assert nx.utils.graphs_equal(pickle.loads(pickle.dumps(large)), large)
