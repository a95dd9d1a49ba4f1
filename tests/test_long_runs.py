"""Starting from a known clique, and checkpoints."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.search.problem import Problem
from hiddenclique.search.proof import Branching

STORED = Path(__file__).parent / "checkpoints" / "format-1"


def content(path):
    return json.loads(path.read_text().splitlines()[1])


def test_a_start_is_never_lost():
    instance = hc.plant(3000, 24, rng=0)
    result = hc.find(instance.graph, start=instance.vertices[:-1], time_limit=1e-9)
    assert result.vertices == instance.vertices
    with pytest.raises(hc.InputError, match="no clique: 0 and 2 are not adjacent"):
        hc.find(nx.path_graph(3), start=[0, 2])
    with pytest.raises(hc.InputError, match="no independent set: 0 and 1 are adjacent"):
        hc.find_independent_set(nx.path_graph(3), start=[0, 1])


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_proof_that_is_rebuilt_from_its_remainder_again_and_again(storage, weighted, slow_lanes):
    for matrix, rng in reference.small_graphs(25, 26, (0.3, 0.9)):
        weights = rng.integers(0, 50, len(matrix)) if weighted else None
        best = reference.heaviest(matrix, weights if weighted else [1] * len(matrix))
        problem, remainder = Problem(storage(matrix), weights=weights), None
        while True:
            engine, incumbent = Branching(problem, remainder), Incumbent(len(matrix), weights)
            for _ in range(rng.integers(1, 9)):
                engine.step(incumbent)
            assert incumbent.value <= best <= incumbent.upper_bound
            if engine.finished:
                break
            remainder = engine.remainder()
        assert incumbent.value == best


@pytest.mark.parametrize(
    ("search", "graph", "options"),
    [
        (hc.find, lambda: hc.plant(180, 0, 0.9, rng=0).graph, {}),
        (hc.find, lambda: hc.plant(200, 0, 0.9, rng=0).graph, {"weights": range(200)}),
        (hc.find_independent_set, lambda: nx.disjoint_union_all([nx.random_regular_graph(9, 130, 0)] * 2), {}),
    ],
    ids=["largest", "heaviest", "independent"],
)
def test_short_runs_add_up_to_the_proof(tmp_path, search, graph, options):
    graph = hc.as_graph(graph())
    whole = search(graph, prove=True, **options)
    options = options | {"prove": True, "checkpoint": tmp_path / "saved", "time_limit": whole.seconds / 3}
    for _ in range(200):
        if (result := search(graph, **options)).optimal:
            break
        assert result.upper_bound >= whole.weight
    assert (result.weight, result.optimal) == (whole.weight, True)
    again = search(graph, **options)
    assert (again.optimal, again.trace.get("nodes", 0)) == (True, 0)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_command_that_is_stopped_goes_on(tmp_path, command, how):
    hc.write(hc.plant(400, 0, 0.9, rng=0).graph, tmp_path / "g.clq")
    arguments, saved = ["find", "g.clq", "--prove", "--checkpoint", "saved", "--json"], tmp_path / "saved"
    with subprocess.Popen([sys.executable, "-m", "hiddenclique", *arguments], cwd=tmp_path) as process:
        while process.poll() is None and not (saved.exists() and content(saved)["proofs"]):
            time.sleep(0.02)
        process.send_signal(how)
    before = content(saved)
    answer = json.loads(command(*arguments, "--time-limit", 0.3).stdout)
    assert len(before["best"]) <= answer["size"] < answer["upper_bound"] <= before["bound"]
    assert content(saved)["proofs"] != before["proofs"]


def test_a_checkpoint_of_anything_else_is_refused_and_left_alone(tmp_path):
    graph, saved = nx.karate_club_graph(), tmp_path / "saved"
    hc.find(graph, checkpoint=saved)
    whole = saved.read_bytes()
    for search, other, options, cause in [
        (hc.find, nx.path_graph(34), {}, "another graph"),
        (hc.find, graph, {"weights": range(34)}, "without weights"),
        (hc.find, graph, {"k": 6}, "without k"),
        (hc.find_independent_set, graph, {}, "a search for cliques"),
        (hc.find, graph, {"method": "greedy"}, "auto or exact"),
    ]:
        with pytest.raises(hc.InputError, match=cause):
            search(other, checkpoint=saved, **options)
        assert saved.read_bytes() == whole
    changed = whole.replace(b'"bound":5', b'"bound":4'), whole.replace(b"checkpoint 1", b"checkpoint 2")
    for damaged in b"", whole[:-9], b"1 2\n2 3\n", *changed:
        saved.write_bytes(damaged)
        with pytest.raises(hc.FormatError, match=r"damaged|format 2"):
            hc.find(graph, checkpoint=saved)
        assert saved.read_bytes() == damaged


@pytest.mark.parametrize("name", ["largest", "heaviest", "independent"])
def test_the_stored_checkpoints_of_format_1_go_on(tmp_path, name):
    graph = hc.read(STORED / ("thin.g6" if name == "independent" else "dense.g6"))
    search = hc.find_independent_set if name == "independent" else hc.find
    options = {"prove": True, "weights": np.arange(graph.n) if name == "heaviest" else None}
    (before,) = content(STORED / name)["proofs"].items()
    assert before[1]["parts"]
    result = search(graph, checkpoint=shutil.copy(STORED / name, tmp_path), **options)
    assert (result.weight, result.optimal) == (search(graph, **options).weight, True)
    # The stored proof was taken up and finished, and no other was begun beside it.
    (after,) = content(tmp_path / name)["proofs"].items()
    assert (after[0], after[1]["order"], after[1]["parts"]) == (before[0], before[1]["order"], [])
