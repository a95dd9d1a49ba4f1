"""`verify` confirms what is true, refutes what is false, and says what it could not settle."""

import json
import sys

import networkx as nx
import pytest
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives its exit code and its output, or else its error."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hiddenclique", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        printed = capsys.readouterr()
        return ending.value.code, printed.out or printed.err

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    return run


@pytest.fixture
def verify(run, tmp_path):
    def verify(solution, *arguments, file="g.clq"):
        (tmp_path / "answer").write_bytes((solution if isinstance(solution, str) else json.dumps(solution)).encode())
        return run("verify", file, "answer", *arguments)

    return verify


@pytest.fixture
def find(run):
    def find(graph, *arguments):
        hc.write(graph, "g.clq")
        return json.loads(run("find", "g.clq", "--json", *arguments)[1])

    return find


@pytest.mark.parametrize(
    ("solution", "code", "words"),
    [
        ("Ann Lee\n007\r\nc\n", 0, "size 3, maximal"),
        ('# ours\n"Ann Lee", 007', 0, "size 2, not maximal"),
        ('["c", 7]', 0, "size 2"),
        ("007 7", 1, "the edge 007 7 is missing"),
        ('{"vertices": ["007", "7"]}', 1, "the edge 007 7 is missing"),
        ("c 8", 1, "no vertex 8"),
        ("7\n7", 2, "twice"),
        ("", 2, "no vertices"),
        ('{"vertices": [], "optimal": true}', 1, "refuted: optimal"),
        ('{"vertices": ["7"], "size": 1.0}', 0, "confirmed: size"),
        ('{"vertices": ["7"], "optimal": "yes"}', 2, "optimal must be true or false"),
        ('{"vertices": ["7"], "log10_p": NaN}', 2, "log10_p must be a number"),
    ],
)
def test_forms_of_solution(verify, tmp_path, solution, code, words):
    (tmp_path / "g.csv").write_text("from,to\nAnn Lee,007\n007,c\nc,Ann Lee\nc,7\n")
    ending, printed = verify(solution, file="g.csv")
    assert ending == code
    assert words in printed


@pytest.mark.parametrize(
    ("q", "arguments"),
    [
        (1, []),
        (1, ["-k", 30]),
        (1, ["--prove"]),
        (1, ["--complement"]),
        (1, ["--method", "greedy", "--prove"]),
        (1, ["--method", "degree", "-k", 60]),
        (1, ["--time-limit", 1e-9]),
        (0.97, ["-k", 30, "-q", 0.97, "--time-limit", 1]),
        (0.9, ["-k", 12, "-q", 0.9, "--complement", "--time-limit", 0.05]),
    ],
)
def test_every_claim_of_a_true_answer_is_confirmed(find, verify, q, arguments):
    answer = find(hc.plant(150, 30, q=q, rng=0).graph, *arguments)
    code, printed = verify(answer, "--threads", 1)
    assert code == 0
    assert [line.split(":")[0] for line in printed.splitlines()] == ["verified"] + ["confirmed"] * (
        9 + answer["optimal"]
    )


@pytest.mark.parametrize(
    ("field", "lie"),
    [
        ("size", {"size": 31}),
        ("edges", {"edges": 434}),
        ("is_clique", {"is_clique": False}),
        ("upper_bound", {"upper_bound": 29}),
        ("log10_p", {"log10_p": -500}),
        ("significant", {"significant": False}),
        ("graph.n", {"graph": {"n": 151}}),
        ("graph.m", {"graph": {"m": 1}}),
    ],
)
def test_each_false_claim_is_refuted_alone(find, verify, field, lie):
    code, printed = verify(find(hc.plant(150, 30, rng=0).graph) | lie)
    assert code == 1
    assert [line.split()[1] for line in printed.splitlines() if line.startswith("refuted")] == [field]


@pytest.mark.parametrize("arguments", [[], ["--complement"]])
def test_a_maximal_clique_is_not_taken_for_a_maximum_one(find, verify, arguments):
    graph = hc.plant(150, 30, rng=0).graph
    answer = find(hc.complement(graph) if arguments else graph, "--method", "greedy", *arguments)
    assert answer["size"] < 20
    for lie in {"optimal": True}, {"upper_bound": 29}:
        code, printed = verify(answer | lie)
        assert code == 1
        assert ", maximal" in printed
        assert "of size 30" in printed


def test_the_complement_can_be_asked_for_by_the_option(find, verify):
    vertices = find(nx.petersen_graph(), "--complement")["vertices"]
    assert verify({"vertices": vertices, "optimal": True}, "--complement")[0] == 0
    assert verify(vertices)[0] == 1


def test_a_proof_that_is_out_of_reach_is_not_settled(monkeypatch, find, verify):
    answer = find(hc.plant(600, 80, 0.9, rng=0).graph, "-k", 80)
    counting_clock(monkeypatch, tick=0.002)
    code, printed = verify(answer | {"optimal": True}, "--time-limit", 0.2)
    assert code == 0
    assert "not settled: optimal = true (the time limit ran out" in printed
    assert verify(answer, "--time-limit", 0)[0] == 2


@pytest.mark.parametrize(
    ("claims", "arguments", "code", "words"),
    [
        ({"vertices": [3, 4]}, [], 0, "weight 7 and size 2"),
        ({"vertices": [1, 2, 3]}, [], 1, "there is a clique of weight 7"),
        ({"vertices": [1, 2, 3]}, ["--unweighted"], 0, "confirmed: optimal"),
        ({"vertices": [1, 2, 3], "weighted": False}, [], 0, "confirmed: optimal"),
        ({"vertices": [3, 4]}, ["--unweighted"], 1, "there is a clique of size 3"),
        ({"vertices": [3, 4], "weighted": True}, ["--unweighted"], 2, "leave out --unweighted"),
    ],
)
def test_a_bare_answer_is_judged_by_the_weights_that_find_would_use(verify, tmp_path, claims, arguments, code, words):
    (tmp_path / "g.clq").write_text("p edge 4 4\nn 3 2\nn 4 5\ne 1 2\ne 2 3\ne 1 3\ne 3 4\n")
    ending, printed = verify(claims | {"optimal": True}, *arguments)
    assert ending == code
    assert words in printed


def test_a_set_that_lacks_an_isolated_vertex_is_not_optimal(verify, tmp_path):
    (tmp_path / "g.csv").write_text("source,target\na,b\n")
    (tmp_path / "w.csv").write_text("vertex,weight\nbook,9\na,1\nb,2\n")
    code, printed = verify({"vertices": ["b"], "optimal": True}, "--complement", "--weights", "w.csv", file="g.csv")
    assert code == 1
    assert "of weight 11: b book" in printed
