"""Starting from a known clique, and checkpoints."""

import errno
import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import before_each_call, counting_clock, stopped_clock
from paths import TESTS

import hiddenclique as hc
from hiddenclique.cli.main import main
from hiddenclique.core.budget import Budget, TimeUp
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.io import reading
from hiddenclique.native import jit
from hiddenclique.solver.exact import checkpoint
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound
from hiddenclique.solver.problem import Problem

STORED = TESTS / "checkpoints" / "format-1"


def content(path):
    return json.loads(path.read_text().splitlines()[1])


def hard_graph():
    """A graph whose proof no test will see the end of."""
    return hc.plant(400, 0, 0.9, rng=0).graph


@pytest.fixture
def disk(monkeypatch):
    """A disk on which writing fails while the test sets `full`."""
    disk = SimpleNamespace(full=False)

    def fail_if_full(_):
        if disk.full:
            raise OSError(errno.ENOSPC, "No space left on device")

    before_each_call(monkeypatch, os, "fsync", fail_if_full)
    return disk


@pytest.fixture
def run_main(monkeypatch, tmp_path, capsys):
    """Runs the command in this process, beside the file g.clq. Returns its exit code, its output and its notes."""
    monkeypatch.chdir(tmp_path)
    hc.write(hard_graph(), "g.clq")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hiddenclique", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return run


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
        problem, remainder = Problem(adjacency_of(storage(matrix)), weights=weights), None
        while True:
            engine, incumbent = BranchAndBound(problem, remainder), Incumbent(len(matrix), weights)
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
def test_short_runs_add_up_to_the_proof(monkeypatch, tmp_path, search, graph, options):
    graph, options = hc.as_graph(graph()), options | {"threads": 1}
    counting_clock(monkeypatch, tick=0.01)
    whole = search(graph, prove=True, time_limit=1e9, **options)
    options = options | {"prove": True, "checkpoint": tmp_path / "saved", "time_limit": whole.seconds / 3}
    assert not search(graph, **options).optimal
    for _ in range(200):
        if (result := search(graph, **options)).optimal:
            break
        assert result.upper_bound >= whole.weight
    assert (result.weight, result.optimal) == (whole.weight, True)
    finished = (tmp_path / "saved").read_bytes()
    again = search(graph, **options | {"time_limit": 1e-9})
    assert (again.optimal, again.stopped, again.trace.get("nodes", 0)) == (True, "done", 0)
    assert (tmp_path / "saved").read_bytes() == finished


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_command_that_is_stopped_goes_on(monkeypatch, tmp_path, how, code):
    hc.write(hard_graph(), tmp_path / "g.clq")
    saved = tmp_path / "saved"
    find = ["find", "g.clq", "--prove", "--checkpoint", "saved", "--json", "--time-limit", "inf"]
    with subprocess.Popen(
        [sys.executable, "-m", "hiddenclique", *find],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        # A shell ignores Ctrl-C for what it runs in the background, which may be these tests.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (saved.exists() and content(saved)["proofs"]):
            time.sleep(0.02)
        process.send_signal(how)
        printed = process.communicate()[0]
    before = content(saved)
    assert process.returncode == code
    if how != signal.SIGKILL:
        assert (json.loads(printed)["stopped"], json.loads(printed)["size"]) == ("interrupted", len(before["best"]))
    counting_clock(monkeypatch)
    result = hc.find(hc.read(tmp_path / "g.clq"), prove=True, checkpoint=saved, time_limit=200)
    assert len(before["best"]) <= result.size < result.upper_bound <= before["bound"]
    assert content(saved)["proofs"] != before["proofs"]
    assert sorted(path.name for path in tmp_path.glob("*saved*")) == ["saved"]


@pytest.mark.parametrize("name", ["find", "groups", "cliques"])
def test_sigterm_ends_a_command_as_ctrl_c_does_even_if_it_comes_twice(monkeypatch, run_main, name):
    stopped = []

    def terminate_a_search(budget):
        if budget.time_limit == 77:
            stopped.append(budget)
            signal.raise_signal(signal.SIGTERM)

    def terminate_again(*_, **__):
        if stopped:
            signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr("hiddenclique.cli.main._ONE_REQUEST", float("inf"))
    before = signal.getsignal(signal.SIGTERM)
    before_each_call(monkeypatch, Budget, "check", terminate_a_search)
    before_each_call(monkeypatch, json, "dumps", terminate_again)
    code, printed, _ = run_main(name, "g.clq", "--json", "--time-limit", 77, "--threads", 1)
    assert (code, json.loads(printed)["stopped"]) == (143, "interrupted")
    assert signal.getsignal(signal.SIGTERM) is before


def test_sigterm_that_the_compiler_swallows_still_ends_a_command(monkeypatch, run_main):
    def read_while_compiling(*_, **__):
        with jit._in_compiler(), pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)

    before_each_call(monkeypatch, reading, "load", read_while_compiling)
    assert run_main("convert", "g.clq", "g.g6")[0] == 143
    assert not Path("g.g6").exists()


def test_opening_a_checkpoint_takes_none_of_the_time(monkeypatch, tmp_path):
    instance, clock, saved = hc.plant(2000, 80, rng=0), stopped_clock(monkeypatch), tmp_path / "saved"

    def take_a_minute(_):
        clock.seconds += 60

    before_each_call(monkeypatch, checkpoint, "_graph_digest", take_a_minute)
    for _ in range(2):
        result = hc.find(instance.graph, checkpoint=saved, time_limit=1)
        assert (result.vertices, result.stopped, result.seconds) == (instance.vertices, "done", 0)
    counting_clock(monkeypatch)
    assert hc.find(instance.graph, checkpoint=saved, time_limit=1e-9).vertices == instance.vertices


@pytest.mark.parametrize("flags", [[], ["--complement"]])
def test_the_shortest_run_saves_its_answer(monkeypatch, run_main, flags):
    counting_clock(monkeypatch)
    code, printed, notes = run_main("find", "g.clq", "--checkpoint", "saved", "--time-limit", 1e-9, "--json", *flags)
    assert (code, "the progress is saved in saved" in notes) == (0, True)
    assert len(content(Path("saved"))["best"]) == json.loads(printed)["size"] > 1


def test_a_checkpoint_must_be_an_ordinary_file(tmp_path):
    for path, cause in (tmp_path, "ordinary"), (os.devnull, "ordinary"), (tmp_path / "no" / "saved", "folder"):
        with pytest.raises(hc.InputError, match=cause):
            hc.find(nx.path_graph(3), checkpoint=path)
    for _ in range(2):
        assert hc.find(nx.Graph(), checkpoint=tmp_path / "empty").size == 0


def test_a_graph_too_large_for_a_proof_gets_no_checkpoint(tmp_path):
    with pytest.raises(hc.TooLargeError, match="a checkpoint of a proof"):
        hc.find(hc.plant(20_000_000, 0, rng=0, implicit=True).graph, checkpoint=tmp_path / "saved")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["saved", "link"])
def test_a_second_run_at_once_is_refused(tmp_path, name):
    graph = nx.karate_club_graph()
    (tmp_path / "link").symlink_to("saved")

    def second_run(_):
        with pytest.raises(hc.InputError, match="another search is using the checkpoint"):
            hc.find(graph, checkpoint=tmp_path / name)

    assert hc.find(graph, checkpoint=tmp_path / "saved", on_start=second_run).optimal
    assert hc.find(graph, checkpoint=tmp_path / name).optimal


def test_without_locks_a_run_keeps_the_proof_that_another_has_finished(monkeypatch, tmp_path):
    graph, saved = hc.plant(100, 0, 0.8, rng=0).graph, tmp_path / "saved"
    monkeypatch.setattr("hiddenclique.core.locks.lock", lambda *_: None)
    counting_clock(monkeypatch)
    finished = {}

    def second_run(_):
        assert hc.find(graph, prove=True, checkpoint=saved, time_limit=None).optimal
        finished.update(content(saved))

    hc.find(graph, prove=True, checkpoint=saved, time_limit=1e-9, on_start=second_run)
    assert content(saved) == finished


def test_a_save_that_fails_keeps_the_answer_and_the_old_file(monkeypatch, tmp_path, disk):
    graph, saved = hard_graph(), tmp_path / "saved"
    counting_clock(monkeypatch)
    first = hc.find(graph, checkpoint=saved, time_limit=1e-9)
    before, disk.full = saved.read_bytes(), True
    with pytest.warns(UserWarning, match="goes on"), pytest.raises(hc.InputError, match="No space left") as caught:
        hc.find(graph, checkpoint=saved, time_limit=100)
    result = pickle.loads(pickle.dumps(caught.value)).result
    assert (result.stopped, result.is_clique, result.size > first.size) == ("time_limit", True, True)
    assert saved.read_bytes() == before


def test_a_search_outlasts_a_save_that_fails(monkeypatch, tmp_path, disk):
    counting_clock(monkeypatch)

    def fill(_):
        disk.full = True

    def free(*_, **__):
        disk.full = False

    before_each_call(monkeypatch, checkpoint.warnings, "warn", free)
    with pytest.warns(UserWarning, match="not saved.*No space left"):
        result = hc.find(hard_graph(), checkpoint=tmp_path / "saved", time_limit=100, on_start=fill)
    assert len(content(tmp_path / "saved")["best"]) == result.size


@pytest.mark.parametrize(("ending", "code"), [(TimeUp, 2), (KeyboardInterrupt, 130)])
def test_the_command_prints_the_answer_and_then_that_it_is_not_saved(monkeypatch, run_main, disk, ending, code):
    def end_with_a_full_disk(*_):
        disk.full = True
        raise ending

    stopped_clock(monkeypatch)
    before_each_call(monkeypatch, BranchAndBound, "_round", end_with_a_full_disk)
    found, printed, notes = run_main("find", "g.clq", "--checkpoint", "saved")
    assert (found, printed.startswith("Found a clique"), "progress is saved" in notes) == (code, True, False)
    assert notes.splitlines()[-1] == "error: the progress is not saved: cannot write saved: No space left on device"


def test_the_command_reports_a_save_that_fails_meanwhile_in_a_plain_note(monkeypatch, run_main, disk):
    def fill(*_):
        disk.full = True

    counting_clock(monkeypatch)
    before_each_call(monkeypatch, checkpoint.Checkpoint, "resume", fill)
    _, _, notes = run_main("find", "g.clq", "--checkpoint", "saved", "--time-limit", 100, "--threads", 1)
    cause = "the progress is not saved: cannot write saved: No space left on device"
    assert notes.splitlines()[-2:] == [f"note: {cause}; the search goes on, and will try again", f"error: {cause}"]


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


@pytest.mark.parametrize("name", ["largest", "heaviest", "independent", "independent-by-matrix"])
def test_the_stored_checkpoints_of_format_1_go_on(tmp_path, name):
    graph = hc.read(STORED / ("thin.g6" if "independent" in name else "dense.g6"))
    search = hc.find_independent_set if "independent" in name else hc.find
    options = {"prove": True, "time_limit": None, "weights": np.arange(graph.n) if name == "heaviest" else None}
    (before,) = content(STORED / name)["proofs"].items()
    assert before[1]["parts"]
    result = search(graph, checkpoint=shutil.copy(STORED / name, tmp_path), **options)
    assert (result.weight, result.optimal) == (search(graph, **options).weight, True)
    # The stored proof was taken up and finished, and no other was begun beside it.
    (after,) = content(tmp_path / name)["proofs"].items()
    assert (after[0], after[1]["order"], after[1]["parts"]) == (before[0], before[1]["order"], [])
