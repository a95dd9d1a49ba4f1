"""The heaviest clique, against brute force and as users give weights."""

import csv
import json
import math

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import reference

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.formats.vertex_weights import read_weights
from hiddenclique.search.problem import Problem
from hiddenclique.search.proof import Branching

#: A triangle of light vertices, and a heavier edge.
EDGES, WEIGHTS = [("a", "b"), ("b", "c"), ("a", "c"), ("c", "d")], {"a": 1, "b": 1, "c": 2, "d": 5}
DIMACS = "p edge 4 4\nn 3 2\nn 4 5\ne 1 2\ne 2 3\ne 1 3\ne 3 4\n"


def random_weights(rng, n):
    return rng.integers(0, rng.choice([2, 5, 200, 2**57]), n)


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
def test_branching_alone_equals_brute_force(storage):
    for matrix, rng in reference.small_graphs(600, 28):
        weights = random_weights(rng, len(matrix))
        incumbent = Incumbent(len(matrix), weights)
        Branching(Problem(storage(matrix), weights=weights)).step(incumbent, math.inf)
        assert incumbent.value == incumbent.upper_bound == reference.heaviest(matrix, weights.tolist())
        assert not storage(matrix).missing_edge(incumbent.best)


def test_joins_of_many_words_have_the_sum_of_their_parts():
    blocks, weights = [reference.random_matrix(n, 0.4, n) for n in (70, 12, 9, 8, 65)], np.arange(164) * 37 % 101
    matrix, total, start = ~np.eye(164, dtype=bool), 0, 0
    for block in blocks:
        span = slice(start, start := start + len(block))
        matrix[span, span], total = block, total + reference.heaviest(block, weights[span].tolist())
    result = hc.find(matrix, weights=weights, method="exact")
    assert (result.weight, result.optimal) == (total, True)


def test_the_bound_holds_after_every_round(slow_lanes):
    for matrix, rng in reference.small_graphs(60, 22):
        weights = random_weights(rng, len(matrix))
        best, incumbent = reference.heaviest(matrix, weights.tolist()), Incumbent(len(matrix), weights)
        engine = Branching(Problem(reference.dense(matrix), weights=weights))
        while not engine.finished:
            engine.step(incumbent)
            assert incumbent.value <= best <= incumbent.upper_bound
        assert incumbent.value == best


@pytest.mark.parametrize("real", [False, True])
def test_find_equals_brute_force_and_its_bound_holds_at_any_time_limit(real):
    for matrix, rng in reference.small_graphs(400, 24):
        weights = rng.lognormal(0, 3, len(matrix)) if real else random_weights(rng, len(matrix))
        best = reference.heaviest(matrix, weights.tolist())
        result = hc.find(reference.dense(matrix), weights=weights, time_limit=rng.choice([1e-9, 1e-4, 5e-4, 30]))
        assert reference.is_maximal_clique(matrix, result.vertices)
        assert result.weight == (math.fsum if real else sum)(weights[result.vertices].tolist())
        assert result.upper_bound >= (best * (1 - 1e-12) if real else best)
        assert result.optimal or result.stopped == "time_limit"
        assert not result.optimal or result.weight == (pytest.approx(best, rel=1e-12) if real else best)


def test_local_search_alone_finds_the_heaviest():
    matrix, weights = reference.random_matrix(150, 0.7, 0), np.arange(150) % 40
    best = hc.find(matrix, weights=weights, method="exact").weight
    assert hc.find(matrix, weights=weights, method="local-search", time_limit=0.3).weight == best


def test_integers_are_exact_where_floats_could_not_tell():
    weights = [2**62 - 1, 2**62 - 2, 2**62, 2**62 - 1, 2**62 - 5]
    result = hc.find([(0, 1), (2, 3), (3, 4)], weights=weights)
    assert (result.vertices, result.weight, result.upper_bound) == ([2, 3], 2**63 - 1, 2**63 - 1)


def test_every_way_to_give_weights():
    graph = nx.Graph(EDGES)
    nx.set_node_attributes(graph, WEIGHTS, "w")
    named = igraph.Graph.TupleList(EDGES)
    named.vs["w"] = list(WEIGHTS.values())
    shuffled = pd.Series(WEIGHTS).iloc[::-1]
    for source, weights in (graph, "w"), (named, "w"), (EDGES, WEIGHTS), (EDGES, shuffled), (EDGES, (1, 1, 2, 5)):
        result = hc.find(source, weights=weights)
        assert (result.vertices, result.weight, result.weighted, result.optimal) == (["c", "d"], 7, True, True)
    assert (hc.find(graph).weight, hc.find(graph).weighted) == (3, False)
    assert hc.find_independent_set(graph, weights="w").weight == 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": [1, 1, -2, 5]}, "'c' is negative"),
        ({"weights": [1, 1, None, 5]}, "'c' is missing"),
        ({"weights": {"a": 1}}, "'b' is missing"),
        ({"weights": np.array([1, 1, np.nan, 5])}, "missing"),
        ({"weights": [1, 1, math.inf, 5]}, "infinite"),
        ({"weights": [1, 1, "2", 5]}, "not a number"),
        ({"weights": [1, 1]}, "each of the 4"),
        ({"weights": 3}, "a number for each vertex"),
        ({"weights": "w"}, "attribute"),
        ({"weights": [2**63, 1, 1, 1]}, "64 bits"),
        ({"weights": [2**62] * 4}, "64 bits"),
        ({"weights": WEIGHTS, "k": 2}, "only one"),
        ({"weights": WEIGHTS, "method": "greedy"}, "cannot use weights"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.find(EDGES, **options)


def test_a_file_s_own_weights_count_unless_the_question_is_about_size(read):
    graph = read(DIMACS)
    assert (hc.find(graph).vertices, hc.find(graph).weight) == ([3, 4], 7)
    assert hc.find(graph, weights=False).vertices == hc.find(graph, 3).vertices == [1, 2, 3]


@pytest.mark.parametrize(
    "text",
    [
        "a 1\nb 1\nc 2\nd 5\n",
        "\ufeffvertex,weight\r\nd,5\r\nc,2\r\nb,1\r\na,1\r\nstranger,9\r\n",
        "Weights\n\nname;weight\na;1,0\nb;1,0\nc;2,0\nd;5,0\n",
        "# weights\na\t1\nb\t1\nc\t2\nd\t5\nd\t5\n",
    ],
)
def test_files_of_weights(tmp_path, text):
    (tmp_path / "w").write_text(text, encoding="utf-8")
    assert read_weights(tmp_path / "w", "abcd")[0].tolist() == [1, 1, 2, 5]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,heavy\nb,1\nc,2\nd,5\n", "not a number"),
        ("a,1\nb,1\nc,2\n", "'d' is missing"),
        ("a,1\nb,\nc,2\nd,5\n", "'b' is missing"),
        ("a,1\nb,1\nc,2\nd,5\nd,6\n", "two weights"),
        ("1\n1\n2\n5\n", "two columns"),
    ],
)
def test_bad_files_of_weights(tmp_path, text, cause):
    (tmp_path / "w").write_text(text)
    with pytest.raises(hc.InputError, match=cause):
        read_weights(tmp_path / "w", "abcd")


def test_the_commands(command, tmp_path):
    (tmp_path / "g.clq").write_text(DIMACS)
    (tmp_path / "w.txt").write_text("9\n9\n1\n1\n")
    done = command("find", "g.clq")
    assert "clique of weight 7 and size 2, proved optimal" in done.stdout
    assert "vertex weights count" in done.stderr
    assert json.loads(command("find", "g.clq", "--weights", "w.txt", "--json").stdout)["weight"] == 19
    for options in [], ["--unweighted"]:
        (tmp_path / "answer").write_text(command("find", "g.clq", "--json", *options).stdout)
        assert "confirmed: optimal" in command("verify", "g.clq", "answer").stdout
    (tmp_path / "answer").write_text(json.dumps({"vertices": [1, 2, 3], "weight": 4, "optimal": True}))
    assert "refuted: optimal = true (there is a clique of weight 7" in command("verify", "g.clq", "answer").stdout


def test_public_files(data):
    with (data / "ANSWERS.tsv").open() as answers:
        known = {row["file"]: row["known_value"] for row in csv.DictReader(answers, delimiter="\t")}
    for name in "weighted/brock200_2.clq", "weighted/in201.grf", "weighted/kidney-077.wclq.gz":
        result = hc.find(hc.read(data / name))
        assert (result.weight, result.optimal) == (int(known[name]), True)


@pytest.mark.parametrize("text", ["name,price\nann,1.5\nbo,2\n", "price,name\n1.5,ann\n2,bo\n", "2 bo\n1.5 ann\n"])
def test_a_file_of_weights_may_have_the_names_in_either_column(tmp_path, text):
    (tmp_path / "weights").write_text(text)
    assert read_weights(tmp_path / "weights", ["ann", "bo"])[0].tolist() == [1.5, 2]
