import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from paths import TESTS

import hiddenclique as hc
from hiddenclique.cli.report import report
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.sweeps import store
from hiddenclique.sweeps.rows import key_of

GRID = {"n": 300, "k": [12, 30], "methods": ["amp", "greedy[clean=true]"]}
posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def timeless(rows):
    return [row | {"seconds": 0} for row in rows]


@pytest.fixture(scope="module")
def expected():
    return timeless(hc.sweep(**GRID, trials=4, workers=1))


def test_rows_are_the_same_for_any_workers_and_can_be_replayed(expected):
    assert timeless(hc.sweep(**GRID, trials=4, workers=3)) == expected
    with ThreadPoolExecutor(2) as executor:
        assert timeless(hc.sweep(**GRID, trials=4, executor=executor, implicit=True)) == expected
    assert timeless(map(hc.replay, expected)) == expected
    assert [row["seed"] for row in expected[:8]] == [row["seed"] for row in expected[8:]]
    assert len({row["seed"] for row in expected}) == 8
    row = expected[0]
    assert hc.find(hc.plant(300, 12, rng=row["seed"]).graph, 12, method="amp", rng=row["seed"]).size == row["size"]


def test_the_store_extends_and_refuses_other_settings(tmp_path, expected):
    first = hc.sweep(**GRID | {"k": 30}, trials=2, out=tmp_path)
    with (tmp_path / store.ROWS).open("ab") as stream:
        stream.write(b'{"method": "amp", "mod')
    assert hc.load_sweep(tmp_path) == first
    rows = hc.sweep(**GRID, trials=4, out=tmp_path)
    assert timeless(rows) == expected
    assert all(row in rows for row in first)
    assert (tmp_path / store.ROWS).read_text().count("\n") == 16
    for change, words in ({"seed": 1}, "seed is 0 there and 1 here"), ({"time_limit": 5}, "time_limit is 30"):
        with pytest.raises(hc.InputError, match=words):
            hc.sweep(**GRID, out=tmp_path, **change)
    with store.opened(tmp_path, {}), pytest.raises(hc.InputError, match="another sweep"):
        hc.sweep(**GRID, out=tmp_path)


def test_a_store_of_format_1_opens_whole_extends_and_shows_its_versions(tmp_path, monkeypatch, capsys):
    shutil.copytree(TESTS / "stores" / "format-1", tmp_path, dirs_exist_ok=True)
    before = (tmp_path / store.ROWS).read_text()
    rows = hc.load_sweep(tmp_path)
    assert rows == sorted(map(json.loads, before.splitlines()), key=key_of)
    settings = {"p": [0.02, 0.5], "model": ["planted", "semirandom", "camouflaged"], "methods": "degree"}
    assert hc.sweep(600, 30, **settings, trials=1, out=tmp_path) == rows
    report(str(tmp_path))
    assert "All rows were made by hiddenclique 0.1.0." in capsys.readouterr().out

    monkeypatch.setattr(hc, "__version__", "9.9")
    assert timeless(map(hc.replay, rows)) == timeless(row | {"cleaned": False, "version": "9.9"} for row in rows)
    extended = hc.sweep(600, 30, **settings, trials=2, out=tmp_path, workers=1)
    assert (extended[::2], [row["version"] for row in extended[1::2]]) == (rows, ["9.9"] * 6)
    assert (tmp_path / store.ROWS).read_text().startswith(before)
    report(str(tmp_path), csv=str(tmp_path / "rows.csv"))
    printed = capsys.readouterr().out
    assert "mix versions 0.1.0 and 9.9" in printed
    assert "degree: 6 by 0.1.0, 6 by 9.9" in printed
    with (tmp_path / "rows.csv").open() as stream:
        assert [row["version"] for row in csv.DictReader(stream)] == ["0.1.0", "9.9"] * 6

    (tmp_path / store.SETTINGS).write_text('{"format_version": 99}')
    with pytest.raises(hc.FormatError, match="version 99"):
        hc.load_sweep(tmp_path)


def test_a_user_s_methods_succeed_fail_crash_and_hang():
    def vandal(graph, k):
        adjacency_of(graph).to_bits()[:] = 0
        print("noise on standard output")
        return []

    def hang(graph):
        time.sleep(600)

    methods = {
        "a vandal": vandal,
        "crash": lambda graph: os._exit(7),
        "error": lambda graph, k: 1 / 0,
        "scores": lambda graph, k=None, rng=None: graph.degrees() + rng.random(graph.n),
        "stranger": lambda graph, size: [graph.n],
        "vertices": lambda graph, k: np.argsort(graph.degrees())[-k:],
    }
    rows = {row["method"]: row for row in hc.sweep(300, 150, methods=methods, trials=1, time_limit=None, workers=1)}
    assert [name for name, row in rows.items() if row["exact"]] == ["scores", "vertices"]
    assert "exit code 7" in rows["crash"]["error"]
    assert "ZeroDivisionError" in rows["error"]["error"]
    assert "no vertex 300" in rows["stranger"]["error"]
    assert (rows["a vandal"]["stopped"], rows["a vandal"]["size"]) == ("done", 0)
    # The second trial shows that a new worker takes the place of the one that hung.
    hung = hc.sweep(300, 150, methods=hang, trials=2, time_limit=0.5, workers=1)
    assert [row["stopped"] for row in hung] == ["time_limit"] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either as k or as c"),
        ({"k": 400}, "larger than the graph"),
        ({"k": 5, "methods": "dgp", "hide_k": True}, "needs k"),
        ({"k": 5, "methods": "amp[t=1]"}, "no option"),
        ({"k": 5, "options": {"t": 1}}, "no method"),
        ({"k": 5, "methods": "nowhere:f"}, "cannot import"),
        ({"k": 5, "model": "tidy"}, "unknown model"),
    ],
)
def test_bad_arguments_leave_no_store(tmp_path, arguments, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.sweep(300, **arguments, out=tmp_path / "store")
    assert not list(tmp_path.iterdir())


#: A method that answers twenty times, and then waits until the file `go` exists.
GATED = """
import time
from pathlib import Path
from hiddenclique.core import clock

def top(graph, k):
    folder = Path({folder!r})
    with (folder / "calls").open("a") as calls:
        calls.write(".")
    with clock.paused():
        while (folder / "calls").stat().st_size > 20 and not (folder / "go").exists():
            time.sleep(0.01)
    return graph.degrees().argsort()[-k:]
"""
SWEEP = ["sweep", "-n", "200", "-k", "100", "--method", "mine:top", "--trials", "80", "-o", "store"]


def start_sweep(folder, *arguments, **options):
    """A sweep that has saved some of its rows, and cannot finish before the file `go` exists."""
    (folder / "mine.py").write_text(GATED.format(folder=str(folder)))
    process = subprocess.Popen([sys.executable, "-m", "hiddenclique", *SWEEP, *arguments], cwd=folder, **options)
    rows = folder / "store" / store.ROWS
    while process.poll() is None and not (rows.exists() and rows.read_text().count("\n") >= 5):
        time.sleep(0.01)
    return process


def assert_whole(folder):
    lines = (folder / "store" / store.ROWS).read_text().splitlines()
    assert sorted(json.loads(line)["trial"] for line in lines) == list(range(80))
    assert all(json.loads(line)["exact"] for line in lines)


@posix
@pytest.mark.parametrize(("blow", "code"), [("SIGKILL", -9), ("SIGINT", 130), ("full disk", 2)])
def test_resumes_with_no_row_lost_or_doubled(tmp_path, command, blow, code):
    import resource

    limit = (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))) if blow == "full disk" else None
    process = start_sweep(tmp_path, "--workers", "2", preexec_fn=limit, stderr=subprocess.DEVNULL)
    if not limit:
        process.send_signal(getattr(signal, blow))
    assert process.wait(60) == code
    saved = hc.load_sweep(tmp_path / "store")
    assert 5 <= len(saved) < 80
    (tmp_path / "go").touch()
    assert command(*SWEEP).returncode == 0
    assert all(row in hc.load_sweep(tmp_path / "store") for row in saved)
    assert_whole(tmp_path)


@posix
def test_a_cluster_survives_the_death_of_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        workers = [subprocess.Popen([*start, "--nthreads", "1", "--no-nanny", "--no-dashboard"]) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=60)
            process = start_sweep(tmp_path, "--scheduler", cluster.scheduler_address)
            workers[0].kill()
            assert len(hc.load_sweep(tmp_path / "store")) < 80
            (tmp_path / "go").touch()
            assert process.wait(120) == 0
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert_whole(tmp_path)


def test_crossings_are_read_off_the_closest_rising_curve(expected):
    rates = {10: 0, 20: 4, 30: 2, 40: 8, 50: 10}
    (curve,) = hc.curves(expected[0] | {"k": k, "exact": i < hits} for k, hits in rates.items() for i in range(10))
    assert (curve.crossing(0.5), curve.crossing(0.9)) == pytest.approx((34, 45))
    assert hc.curves([expected[0] | {"exact": False}])[0].crossing(0.5) == np.inf


def test_sweep_and_report_commands(command, tmp_path):
    methods = "amp,dgp[t=0,clean=true]"
    assert command("sweep", "-n", 400, "-c", "0.5:2.5:1", "--method", methods, "--trials", 3, "-o", "s").returncode == 0
    done = command("report", "s", "--csv", "rows.csv", "--plot", "phases.svg")
    assert "0.44 to 1.00" in done.stdout
    assert "90% at" in done.stdout
    with (tmp_path / "rows.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert {(row["method"], row["k"]) for row in rows} == {
        (a, b) for a in ("amp", "dgp[clean=true,t=0]") for b in ("10", "30", "50")
    }
    assert "1.261" in (tmp_path / "phases.svg").read_text()
    assert command("sweep", "-n", 400, "-k", "9:1", "-o", "s").returncode == command("report", "none").returncode == 2
