"""The heaviest clique, against brute force and as users give weights."""

import csv
import json
import math
import shlex

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import reference
from clocks import counting_clock
from paths import TESTS

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.io.vertex_weights import read_weights
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound
from hiddenclique.solver.problem import Problem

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
        BranchAndBound(Problem(adjacency_of(storage(matrix)), weights=weights)).step(incumbent, math.inf)
        assert incumbent.value == incumbent.upper_bound == reference.heaviest(matrix, weights.tolist())
        assert not adjacency_of(storage(matrix)).missing_edge(incumbent.best)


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
        engine = BranchAndBound(Problem(adjacency_of(reference.dense(matrix)), weights=weights))
        while not engine.finished:
            engine.step(incumbent)
            assert incumbent.value <= best <= incumbent.upper_bound
        assert incumbent.value == best


@pytest.mark.parametrize("real", [False, True])
def test_find_equals_brute_force_and_its_bound_holds_at_any_time_limit(monkeypatch, real):
    counting_clock(monkeypatch)
    for matrix, rng in reference.small_graphs(400, 24):
        weights = rng.lognormal(0, 3, len(matrix)) if real else random_weights(rng, len(matrix))
        best = reference.heaviest(matrix, weights.tolist())
        result = hc.find(reference.dense(matrix), weights=weights, time_limit=rng.choice([1e-9, 1, 3, 1e9]))
        assert reference.is_maximal_clique(matrix, result.vertices)
        assert result.weight == (math.fsum if real else sum)(weights[result.vertices].tolist())
        assert result.upper_bound >= (best * (1 - 1e-12) if real else best)
        assert result.optimal or result.stopped == "time_limit"
        assert not result.optimal or result.weight == (pytest.approx(best, rel=1e-12) if real else best)


def test_local_search_alone_finds_the_heaviest(monkeypatch):
    matrix, weights = reference.random_matrix(150, 0.7, 0), np.arange(150) % 40
    best = hc.find(matrix, weights=weights, method="exact").weight
    counting_clock(monkeypatch)
    assert hc.find(matrix, weights=weights, method="local-search", time_limit=40, threads=1).weight == best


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
        "0,1\na,1\nb,1\nc,2\nd,5\n",
        ",0\na,1\nb,1\nc,2\nd,5\n,9\n",
        "vertex,2024\na,1\nb,1\nc,2\nd,5\n",
        "Label,Id,Degree,Weight\nA,a,2,1\nB,b,2,1\nC,c,3,2\nD,d,1,5\n",
        "a 1\nb 1\nc 2\nd 5\n",
        "\ufeffvertex,weight\r\nd,5\r\nc,2\r\nb,1\r\na,1\r\nTotal,9\r\n",
        "Weights\n\nname;weight\na;1,0\nb;1,0\nc;2,0\nd;5,0\n",
        "# weights\na\t1\nb\t1\nc\t2\nd\t5\nd\t5\n",
    ],
)
def test_files_of_weights(tmp_path, text):
    (tmp_path / "w").write_text(text, encoding="utf-8")
    assert read_weights(tmp_path / "w", "abcd")[0] == WEIGHTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,heavy\nb,1\nc,2\nd,5\n", "not a number"),
        ("a,1\nb,1\nc,2\n", "'d' is missing"),
        ("a,1\nb,\nc,2\nd,5\n", "'b' is missing"),
        ("a,1\nb,1\nc,2\nd,5\nd,6\n", "two weights"),
        ("1\n1\n2\n5\n", "two columns"),
        ("weight,vertex\n1,a\n1,b\n2,c\n5,d\n#DIV/0!,e\n", "line 6: '#DIV/0!' is not a number"),
        ("a,1\nb,1\nc,2\nd,5\n#REF!,3\n", "a formula gave '#REF!'"),
        ("id,age,height\na,1,2\nb,1,2\nc,2,2\nd,5,2\n", "which column holds the weights"),
    ],
)
def test_bad_files_of_weights(tmp_path, text, cause):
    (tmp_path / "w").write_text(text)
    with pytest.raises(hc.InputError, match=cause):
        hc.find(EDGES, weights=read_weights(tmp_path / "w", "abcd")[0])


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
    assert read_weights(tmp_path / "weights", ["ann", "bo"])[0] == {"ann": 1.5, "bo": 2}


@pytest.mark.parametrize(
    "text",
    [
        "weight,vertex\n2,1\n3,2\n1,3\n",
        "vertex,weight\n1,2\n2,3\n3,1\n",
        "price,thing\n2,1\n3,2\n1,3\n",
        "w,node\n2,1\n3,2\n1,3\n",
        '"","node_weight","id"\n1,1,3\n2,2,1\n3,3,2\n',
        "1 2\n2 3\n3 1\n",
        "weight,vertex\n2.0,1.0\n3.0,2.0\n1.0,3.0\n",
    ],
)
def test_titles_tell_weights_from_numbered_vertices(tmp_path, text):
    (tmp_path / "weights").write_text(text)
    assert read_weights(tmp_path / "weights", range(1, 4))[0] == {1: 2, 2: 3, 3: 1}


def test_titles_that_do_not_tell_are_asked_about(tmp_path):
    (tmp_path / "weights").write_text("prix,colis\n2,1\n3,2\n1,3\n")
    with pytest.raises(hc.InputError, match="which column names the vertices"):
        read_weights(tmp_path / "weights", range(1, 4))


@pytest.mark.parametrize("dress", [dict, pd.Series])
def test_a_vertex_that_only_the_weights_name_belongs_to_a_list_of_edges(read, dress):
    weights = dress({"a": 1, "b": 2, "c": 9, "unweighed": None})
    for edges in [("a", "b")], pd.DataFrame({"source": ["a"], "target": ["b"]}), read("source,target\na,b\n"):
        result = hc.find_independent_set(edges, weights=weights)
        assert (result.vertices, result.weight, result.optimal) == (["b", "c"], 11, True)
        assert hc.find(edges, weights=weights).vertices == ["c"]
    assert hc.find_independent_set([], weights=weights).weight == 12


def test_weights_add_no_vertex_to_a_graph_that_declares_its_own():
    weights = {"a": 1, "b": 2, "c": 9}
    assert hc.find_independent_set(nx.Graph([("a", "b")]), weights=weights).vertices == ["b"]
    assert hc.find_independent_set(hc.complement([("a", "b")]), weights=weights).vertices == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        DIMACS.replace("\nn ", "\nv "),
        DIMACS.replace("\nn ", "\nv\t"),
        DIMACS.replace("\nn 3", "\nv 3"),
        DIMACS + "d 2 L2\nv 1 7\nv 2 9\nv 3 3\nv 4 1\n",
        DIMACS + "v 0.1 0.7\nv 0.2 0.9\nv 0.3 0.3\nv 0.4 0.1\n",
        b"23\np edge 4 4\nn 3 2\nn 4 5\n\x00\x80\xc0\x20",
        "4 4 10\n1 2 3\n1 1 3\n2 1 2 4\n5 3\n",
        "4 4 111\n7 1 2 9 3 9\n7 1 1 9 3 9\n7 2 1 9 2 9 4 9\n7 5 3 9\n",
    ],
)
def test_every_way_in_which_a_file_weighs_its_vertices(read, text):
    result = hc.find(read(text, "g.graph"))
    assert (result.vertices, result.weight) == ([3, 4], 7)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("n 1 5\n" + DIMACS, "weight comes before the problem line"),
        (DIMACS + "v 3 4\n", "no single weight"),
        (DIMACS + "v 1 4\nv 2\n", "should be like"),
        ("3 1 10\n1 2\n1 1\n\n", "lacks the weight of vertex 3"),
        ("3 1 10\n1 2\n1 1\n", "truncated"),
    ],
)
def test_a_file_s_damaged_weights_are_refused(read, text, cause):
    with pytest.raises(hc.InputError, match=cause):
        read(text, "g.graph")


def test_one_of_several_metis_weights_is_chosen_by_name(tmp_path):
    (tmp_path / "g.graph").write_text("4 4 10 2\n9 1 2 3\n9 1 1 3\n9 2 1 2 4\n9 5 3\n")
    reading = hc.load(tmp_path / "g.graph")
    assert reading.graph.vertex_weights is None
    assert reading.weights("weight2").tolist() == [1, 1, 2, 5]


@pytest.mark.parametrize(
    "write",
    [
        nx.write_graphml,
        nx.write_gml,
        nx.write_gexf,
        lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph, edges="links"))),
    ],
)
def test_an_attribute_of_a_file_s_nodes(tmp_path, write):
    graph = nx.Graph(EDGES)
    nx.set_node_attributes(graph, WEIGHTS, "Price")
    nx.set_node_attributes(graph, "red", "colour")
    nx.set_node_attributes(graph, {"a": 4}, "age")
    write(graph, tmp_path / "g")
    reading = hc.load(tmp_path / "g")
    assert reading.weights("Price").tolist() == reading.weights("price").tolist() == [1, 1, 2, 5]
    for name, cause in ("colour", "'red', which is not a number"), ("age", "'b' is missing"), ("cost", "'age'"):
        with pytest.raises(hc.InputError, match=cause):
            reading.weights(name)


@pytest.mark.parametrize(
    "text",
    [
        '<graphml><key id="w" for="node" attr.name="w"><default>3</default></key><graph>'
        '<node id="a"/><node id="b"><data key="w">9007199254740993</data></node></graph></graphml>',
        '<gexf><graph><attributes class="node"><attribute id="0" title="w"><default>3</default></attribute>'
        '</attributes><nodes><node id="a"/><node id="b"><attvalues><attvalue for="0" value="9007199254740993"/>'
        "</attvalues></node></nodes></graph></gexf>",
    ],
)
def test_an_attribute_has_its_default_and_stays_exact(tmp_path, text):
    (tmp_path / "g").write_text(text)
    assert hc.load(tmp_path / "g").weights("w").tolist() == [3, 2**53 + 1]


LOGS = TESTS / "logs"


def logged_commands():
    with (LOGS / "EXPECTED.tsv").open(encoding="utf-8") as stream:
        rows = csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if "weight" in json.loads(row["answer"] or "{}")]


@pytest.mark.parametrize("row", logged_commands(), ids=lambda row: row["file"])
def test_weighted_files_as_other_programs_write_them(command, tmp_path, row):
    _, file, *options = (word.replace("{}", str(LOGS / row["file"])) for word in shlex.split(row["command"]))
    printed = command("find", file, *options, "--json").stdout
    found, expected = json.loads(printed), json.loads(row["answer"])
    assert (found["weight"], set(found["vertices"])) == (expected["weight"], set(expected["vertices"]))
    (tmp_path / "answer").write_text(printed)
    checked = command("verify", file, "answer", *options)
    assert checked.returncode == 0
    assert "confirmed: optimal" in checked.stdout


def test_the_command_names_an_attribute_that_it_does_not_use(command):
    done = command("find", LOGS / "node_weights.graphml")
    assert "for the heaviest clique, give --weights weight" in done.stderr
    done = command("find", LOGS / "node_weights.graphml", "--weights", "price")
    assert done.returncode == 2
    assert "names no file and no attribute; the attributes that hold numbers are 'weight'" in done.stderr
