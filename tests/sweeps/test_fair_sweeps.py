"""Every method of a sweep is timed, cleaned and ended by the same rules."""

import csv
import ctypes
import json
import os
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import hiddenclique as hc
from hiddenclique.cli.print_rates import print_report
from hiddenclique.cli.report import report
from hiddenclique.core import clock
from hiddenclique.sweeps import store

linux = pytest.mark.skipif(sys.platform != "linux", reason="follows daemons")


def by_method(methods, n=200, k=100, **settings):
    return {row["method"]: row for row in hc.sweep(n, k, methods=methods, trials=1, **settings)}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_late_answer_fails_whoever_gives_it(capsys):
    def late_generator(graph, k):
        yield from graph.degrees().argsort()[-100:]
        time.sleep(0.5)

    def compiling(graph, k):
        # The pause never ends, so nothing that follows is timed. It outlasts the limit and the worker's grace.
        clock.kept_pause = clock.paused()
        clock.kept_pause.__enter__()
        time.sleep(1.6)
        yield from graph.degrees().argsort()[-100:]

    # Without k, local search holds the hidden clique almost at once, and goes on until the limit.
    rows = by_method(["local-search", late_generator, compiling], hide_k=True, time_limit=0.3, workers=1)
    for name in "local-search", "late_generator":
        assert [rows[name][field] for field in ("stopped", "exact", "overlap", "size")] == ["time_limit", False, 0, 0]
    assert rows["compiling"]["exact"]
    (curve,) = hc.curves([rows["local-search"] | {"exact": True, "overlap": 1.0}])
    assert (curve.points[0].successes, curve.points[0].overlap) == (0, 0)
    print_report(list(rows.values()), crossings=False)
    assert "within 0.3 s. Time-outs and errors are failures." in capsys.readouterr().out


def test_cleaning_is_shown_and_can_be_matched(tmp_path, monkeypatch, capsys):
    (tmp_path / "by_degree.py").write_text(
        "from hiddenclique.core.arrays import largest\n"
        "def scores(graph): return graph.degrees()\n"
        "def top(graph, k): return largest(graph.degrees(), k)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    raw = ["degree", "by_degree:top", "by_degree:scores[clean=false]"]
    cleaned = ["degree[clean=true]", "by_degree:top[clean=true]", "by_degree:scores"]
    rows = by_method(raw + cleaned, 400, 45, workers=1)
    assert {(rows[name]["cleaned"], rows[name]["overlap"]) for name in raw} == {(False, rows["degree"]["overlap"])}
    assert not rows["degree"]["exact"]
    assert all(rows[name]["cleaned"] and rows[name]["exact"] for name in cleaned)
    print_report(list(rows.values()), crossings=False)
    printed = capsys.readouterr().out
    shown = {line.split()[0]: line.split()[-1] for line in printed.splitlines() if line}
    assert [shown[name] for name in raw + cleaned] == ["no"] * 3 + ["yes"] * 3
    assert "not added to every method" in printed


def test_odd_exceptions_are_errors_and_reach_the_csv(tmp_path):
    class Unprintable(Exception):
        def __str__(self):
            raise RuntimeError

    def raising(kind, *arguments):
        def method(graph):
            raise kind(*arguments)

        return method

    methods = {
        "KeyboardInterrupt": raising(KeyboardInterrupt),
        "GeneratorExit": raising(GeneratorExit),
        "SystemExit: 3": raising(SystemExit, 3),
        "TimeoutError": raising(TimeoutError),
        "Unprintable: its message cannot be shown": raising(Unprintable),
        "ValueError: \\udc80": raising(ValueError, "\udc80"),
    }
    rows = by_method(methods, out=tmp_path, workers=1)
    assert all((row["stopped"], row["error"]) == ("error", name) for name, row in rows.items())
    # An older release stored a surrogate as it was.
    with (tmp_path / store.ROWS).open("a") as stream:
        print(json.dumps(rows["TimeoutError"] | {"method": "\\udc80", "error": "\udc80"}), file=stream)
    report(str(tmp_path), csv=str(tmp_path / "rows.csv"))
    with (tmp_path / "rows.csv").open(encoding="utf-8") as stream:
        assert [row["error"] for row in csv.DictReader(stream)] == [*sorted(methods), "\\udc80"]


def spawning(record, then):
    """A method that starts a child and a daemon, and adds their process ids and its own to a file."""

    def method(graph):
        # No time limit may end the method before it has recorded its processes.
        with clock.paused():
            child = subprocess.Popen(["sleep", "100"])
            daemon = subprocess.check_output("sleep 100 >/dev/null & echo $!", shell=True, start_new_session=True)
            with Path(record).open("a") as stream:
                print(os.getpid(), child.pid, int(daemon), file=stream)
        if then == "hang":
            # A reading of the running stopwatch spares the sweep the long wait that it allows for compiling.
            time.sleep(0.25)
            # This call keeps the interpreter's lock, as compiled code may.
            ctypes.PyDLL(None).sleep(100)
            Path(record).with_name("woke").touch()
        return os._exit(1) if then == "crash" else []

    return method


def all_gone(record):
    return not any(psutil.pid_exists(int(pid)) for pid in record.read_text().split())


@linux
@pytest.mark.parametrize(("then", "stopped"), [("return", "done"), ("crash", "error")])
def test_a_method_s_processes_end_with_the_sweep(tmp_path, then, stopped):
    assert by_method(spawning(tmp_path / "pids", then))["method"]["stopped"] == stopped
    assert all_gone(tmp_path / "pids")


@linux
def test_a_stuck_method_and_its_processes_end_at_the_limit_on_an_executor_too(tmp_path):
    with ThreadPoolExecutor(1) as executor:
        rows = by_method(spawning(tmp_path / "pids", "hang"), time_limit=0.3, executor=executor)
    assert rows["method"]["stopped"] == "time_limit"
    assert not (tmp_path / "woke").exists()
    assert all_gone(tmp_path / "pids")


@linux
def test_a_stuck_method_and_its_processes_end_when_the_sweep_is_killed(tmp_path):
    import cloudpickle

    record = tmp_path / "pids"
    code = "import sys, pickle, hiddenclique as hc; hc.sweep(50, 5, methods=pickle.load(sys.stdin.buffer), trials=1)"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as process:
        cloudpickle.dump(spawning(record, "hang"), process.stdin)
        process.stdin.close()
        try:
            eventually(lambda: record.exists() and record.read_text())
        finally:
            process.kill()
    eventually(lambda: all_gone(record))


class KilledWorker(Exception):
    """What dask raises for a task that was on several of its workers when they died."""


class DyingCluster(Executor):
    """Loses trial 0 once and trial 1 every time."""

    def __init__(self):
        self.seen = set()

    def submit(self, run, trial):
        future = Future()
        if trial.number == 1 or (trial.number == 0 and 0 not in self.seen):
            future.set_exception(KilledWorker())
        else:
            future.set_result(trial.row(stopped="done"))
        self.seen.add(trial.number)
        return future


def test_trials_that_a_cluster_loses_are_sent_again_and_never_stored(tmp_path):
    with pytest.raises(hc.InputError, match="1 of the trials did not finish"):
        hc.sweep(50, 5, trials=3, out=tmp_path, executor=DyingCluster())
    assert [(row["trial"], row["stopped"]) for row in hc.load_sweep(tmp_path)] == [(0, "done"), (2, "done")]


class Closing(Executor):
    """Finishes three trials, of which the first only after it was cancelled, and then fails in the given way."""

    def __init__(self, way):
        self.way = way

    def submit(self, run, trial):
        future, row = Future(), trial.row(stopped="done")
        if trial.number == 0:
            future.set_running_or_notify_cancel()
            future.cancel = lambda: future.done() or future.set_result(row)
        elif trial.number < 3:
            future.set_result(row)
        elif self.way == "refuses":
            raise Exception("the client is closed")
        elif self.way == "cancels":
            future.cancel()
        elif trial.number == 3:
            future.set_exception(OSError("the connection is lost"))
        return future


@pytest.mark.parametrize(("way", "cause"), [("refuses", "is closed"), ("cancels", "was closed"), ("loses", "is lost")])
def test_a_sweep_whose_executor_fails_keeps_its_finished_trials(tmp_path, way, cause):
    for out, advice in (None, "`result` has their rows"), (tmp_path, "again to resume"):
        with pytest.raises(hc.InputError, match=f"{cause}.*3 of 6 trials are finished.*{advice}") as caught:
            hc.sweep(50, 5, trials=6, out=out, executor=Closing(way))
        assert [row["trial"] for row in caught.value.result] == [0, 1, 2]
    assert [row["trial"] for row in hc.load_sweep(tmp_path)] == [0, 1, 2]


def test_a_sweep_on_an_executor_that_is_already_closed_says_so():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(hc.InputError, match=r"after shutdown.*0 of 2 trials"):
        hc.sweep(50, 5, trials=2, executor=executor)


def test_a_sweep_notices_a_lost_executor_that_leaves_its_trials_unanswered(monkeypatch):
    class Lost(Executor):
        def submit(self, run, *trial):
            if not trial:
                raise Exception("the client is closed")
            return Future()

    monkeypatch.setattr("hiddenclique.sweeps.executors._QUIET_SECONDS", -1)
    with pytest.raises(hc.InputError, match=r"is closed.*0 of 2 trials"):
        hc.sweep(50, 5, trials=2, executor=Lost())
