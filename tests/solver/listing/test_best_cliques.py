"""The best cliques, against NetworkX's list of all the maximal ones."""

import json

import networkx as nx
import numpy as np
import pytest
import reference

import hiddenclique as hc


def cases(count):
    rng = np.random.default_rng(0)
    for seed in range(count):
        matrix = reference.random_matrix(int(rng.integers(1, 45)), rng.uniform(0.1, 0.85), seed)
        weights = rng.integers(0, rng.choice([2, 4, 1000]), len(matrix)) if seed % 2 else None
        storage = reference.sparse if seed % 3 else reference.dense
        yield storage(matrix), weights, sorted(map(sorted, nx.find_cliques(nx.from_numpy_array(matrix))))


def test_the_best_are_those_of_the_whole_list():
    for graph, weights, everything in cases(240):

        def value(clique, weights=weights):
            return len(clique) if weights is None else weights[clique].sum()

        values = sorted(map(value, everything), reverse=True)
        assert sorted(hc.maximum_cliques(graph, weights=weights)) == [c for c in everything if value(c) == values[0]]
        for top in 1, 7, 300:
            found = hc.top_cliques(graph, top, weights=weights)
            assert list(map(value, found)) == values[:top]
            assert len(set(map(tuple, found)) & set(map(tuple, everything))) == len(found)


def test_a_high_least_size_loses_no_clique():
    for seed in range(8):
        matrix = reference.random_matrix(70, 0.72, seed)
        everything = list(hc.maximal_cliques(matrix))
        largest = max(map(len, everything))
        for least in largest - 3, largest - 1, largest, largest + 1:
            assert sorted(hc.maximal_cliques(matrix, least)) == sorted(c for c in everything if len(c) >= least)
        assert len(list(hc.cliques(matrix, largest - 2))) == hc.count_cliques(matrix)[largest - 2]


def test_the_subsets_of_a_huge_clique_are_not_tried():
    instance = hc.plant(300, 60, 0.3, rng=0)
    one_thread, two = (hc.top_cliques(instance.graph, 5, threads=threads) for threads in (1, 2))
    assert one_thread == two
    assert one_thread[0] == instance.vertices
    assert len(one_thread[1]) < 40


def test_real_weights_that_differ_only_by_rounding_are_equal():
    graph = nx.Graph([("a", "b"), ("c", "d"), ("e", "f")])
    weights = {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.0, "e": 0.2, "f": 0.099}
    assert sorted(hc.maximum_cliques(graph, weights=weights)) == [["a", "b"], ["c", "d"]]


def test_an_empty_graph_and_a_search_that_is_cut_short():
    assert list(hc.maximum_cliques(nx.Graph())) == hc.top_cliques(nx.Graph()) == []
    hard = hc.plant(400, 0, 0.9, rng=0).graph
    with pytest.raises(TimeoutError):
        hc.top_cliques(hard, time_limit=0.05)
    with pytest.raises(TimeoutError):
        next(hc.maximum_cliques(hard, time_limit=0.05))


def test_the_command(command, tmp_path):
    graph = nx.Graph([("a", "b"), ("b", "c"), ("a", "c"), ("c", "d"), ("d", "e")])
    nx.set_node_attributes(graph, {"a": 1, "b": 1, "c": 1, "d": 5, "e": 2}, "worth")
    nx.write_graphml(graph, tmp_path / "g.graphml")
    assert command("cliques", "g.graphml", "--maximum").stdout == "a b c\n"
    answer = json.loads(command("cliques", "g.graphml", "--top", 2, "--weights", "worth", "--json").stdout)
    assert answer["cliques"] == [["d", "e"], ["c", "d"]]
    assert command("cliques", "g.graphml", "--maximum", "-k", 2).returncode == 2
