"""Sweeps of detection and of the block model, with their store, reports and figures."""

import json
import math
import shutil
from concurrent.futures import Executor, Future
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from paths import TESTS

import hiddenclique as hc
from hiddenclique.cli.report import report
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.sweeps import store
from hiddenclique.sweeps.rows import key_of
from hiddenclique.sweeps.scoring import outcome_of

STORES = TESTS / "stores"


class Here(Executor):
    """Runs each trial in this process, which spares the start of a worker."""

    def submit(self, run, trial):
        future = Future()
        future.set_result(trial.row(**outcome_of(trial)))
        return future


def sweep(*arguments, **settings):
    return hc.sweep(*arguments, **settings, executor=Here())


def timeless(rows):
    return [row | {"seconds": 0, "version": ""} for row in rows]


def by_name(rows):
    return {curve.name: curve for curve in hc.curves(rows)}


def told(graph, k):
    return k


def by_sums(matrix, k):
    return matrix.sum(axis=1).argsort()[-k:], matrix.sum(axis=0).argsort()[-k:]


@pytest.fixture(scope="module")
def detection(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detection")
    sweep(100, [2, 30], task="detect", methods=["degree", told], trials=10, nulls=100, out=folder)
    return folder


def test_power_is_full_for_a_large_clique_and_nil_for_a_tiny_one(detection):
    curves = by_name(hc.load_sweep(detection))
    assert set(curves) == {"degree", "told", "edge-count", "top-eigenvalue"}
    for name in "degree", "edge-count", "top-eigenvalue":
        tiny, large = curves[name].points
        assert tiny.rate <= 0.1
        assert large.rate == 1
        assert large.detection.false_alarms <= 5
        assert (large.detection.calibration_nulls, large.detection.test_nulls) == (100, 100)
    # This statistic is the k that the function was told. It ties with its own nulls, and so raises no alarm.
    assert [(x.detection.threshold, x.rate, x.detection.false_alarms) for x in curves["told"].points] == [
        (2, 0, 0),
        (30, 0, 0),
    ]


def test_nulls_hide_nothing_are_apart_and_are_shared_where_k_is_not_used(detection):
    frame = pd.DataFrame(hc.load_sweep(detection))
    assert frame.groupby("role").seed.nunique().to_dict() == {"calibration": 100, "planted": 20, "test": 100}
    assert frame.seed.nunique() == 220
    nulls = frame[frame.role != "planted"]
    assert nulls.groupby("method").k.agg(set).to_dict() == {
        "degree": {2, 30},
        "told": {2, 30},
        "edge-count": {0},
        "top-eigenvalue": {0},
    }
    first = nulls.groupby("method").first()
    graph = hc.plant(100, 0, rng=int(first.seed["edge-count"])).graph
    assert first.statistic["edge-count"] == graph.m
    assert first.statistic["top-eigenvalue"] == pytest.approx(np.linalg.eigvalsh(2 * graph.to_numpy() - 1.0)[-1], 1e-3)


def test_detection_extends_and_replays_and_says_when_nulls_are_too_few(tmp_path, capsys):
    settings = {"task": "detect", "methods": ["amp", "edge-count"], "out": tmp_path}
    first = sweep(60, 20, **settings, trials=1, nulls=5)
    assert {row["method"] for row in first} == {"amp", "edge-count"}
    assert all(math.isnan(curve.points[0].rate) for curve in hc.curves(first))
    report(str(tmp_path), plot=str(tmp_path / "power.svg"))
    assert "needs at least 99 calibration nulls, and it has 5" in capsys.readouterr().out
    assert "no threshold" in (tmp_path / "power.svg").read_text()
    rows = sweep(60, 20, **settings, trials=2, nulls=99)
    assert all(row in rows for row in first)
    assert (tmp_path / store.ROWS).read_text().count("\n") == len(rows) == 2 * (2 + 2 * 99)
    assert by_name(rows)["amp"].points[0].rate == 1
    assert timeless(map(hc.replay, first)) == timeless(first)


def test_a_user_s_numbers_sets_and_failures():
    def vandal(graph, k):
        adjacency_of(graph).to_bits()[:] = 0
        return range(k)

    methods = {
        "nan": lambda graph: math.nan,
        "infinite": lambda graph: np.array(np.inf),
        "scores": lambda graph: graph.degrees(),
        "set": lambda graph, k: range(k),
        "vandal": vandal,
        "empty": lambda graph: [],
    }
    rows = sweep(60, 40, task="detect", methods=methods, trials=1, nulls=1)
    planted = {row["method"]: row for row in rows if row["role"] == "planted"}
    json.dumps(rows, allow_nan=False)
    assert "NaN" in planted["nan"]["error"]
    assert planted["infinite"]["statistic"] > planted["scores"]["statistic"] > planted["set"]["statistic"]
    assert planted["set"]["statistic"] > planted["empty"]["statistic"]
    assert planted["vandal"]["statistic"] == planted["set"]["statistic"]
    assert "only in the task detect" in sweep(60, 40, methods=told, trials=1)[0]["error"]


def test_a_late_statistic_is_no_detection(detection):
    rows = [row | {"stopped": "time_limit"} if row["role"] == "planted" else row for row in hc.load_sweep(detection)]
    assert by_name(rows)["degree"].points[-1].rate == 0


def test_blocks_are_recovered_and_scored_by_f1():
    def nearly(matrix, k):
        rows, columns = by_sums(matrix, k)
        return np.isin(np.arange(len(matrix)), rows), columns[1:]

    rows = sweep(80, 12, model="block", mean=[0.1, 8], methods=["auto", nearly], trials=2)
    assert [[x.rate for x in curve.points] for curve in hc.curves(rows)] == [[0, 1], [0, 1]]
    assert (rows[-1]["exact"], rows[-1]["f1"], rows[-1]["size"]) == (False, pytest.approx(46 / 47), 23)
    assert timeless([hc.replay(rows[3]), hc.replay(rows[-1], nearly)]) == timeless([rows[3], rows[-1]])
    bad = {"outside": lambda matrix: ([80], [0]), "flat": lambda matrix: [1, 2, 3]}
    flat, outside = sweep(80, 12, model="block", mean=1, methods=bad, trials=1)
    assert "must return a pair" in flat["error"]
    assert "from 0 to 79" in outside["error"]


def test_blocks_are_detected_and_share_nulls_unless_the_mean_is_asked_for():
    def knows(matrix, mean):
        return mean

    rows = sweep(30, 8, model="block", mean=[0.01, 5], task="detect", methods=[by_sums, knows], trials=5, nulls=99)
    curves = by_name(rows)
    for name in "by_sums", "sum", "top-singular-value":
        assert [round(x.rate) for x in curves[name].points] == [0, 1]
        assert sum(row["method"] == name for row in rows) == 2 * 5 + 2 * 99
    assert [x.detection.threshold for x in curves["knows"].points] == [0.01, 5]
    null, planted = sweep(40, 8, model="block", mean=5, task="detect", trials=1, nulls=1)[:2]
    assert (null["method"], null["role"], planted["role"]) == ("auto", "calibration", "planted")
    assert planted["statistic"] > 10 > null["statistic"]
    methods = {"empty": lambda matrix: ([], []), "guess": lambda matrix: (range(8), range(8))}
    rows = sweep(40, 8, model="block", mean=0, task="detect", methods=methods, trials=1, nulls=1)
    statistics = {row["method"]: row["statistic"] for row in rows if row["role"] == "planted"}
    assert statistics["empty"] < statistics["guess"] < 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"task": "guess"}, "unknown task"),
        ({"nulls": 100}, "only the task detect"),
        ({"task": "detect", "nulls": 0}, "nulls must be"),
        ({"methods": "edge-count"}, "needs the task detect"),
        ({"task": "detect", "methods": "sum"}, "not for this model"),
        ({"task": "detect", "methods": {"edge-count": told}}, "name of a classical test"),
        ({"mean": 1}, "belongs to the block model"),
        ({"model": "block"}, "needs a mean"),
        ({"model": "block", "mean": -1}, "the mean, unless it is 0, must be"),
        ({"model": "block", "mean": 1, "n": 10**7}, "a matrix of 10,000,000"),
        ({"model": "block", "mean": 1, "p": 0.3}, "belong to the graph models"),
        ({"model": "block", "mean": 1, "methods": "amp"}, "only on graphs"),
        ({"model": "block", "mean": 1, "methods": "auto[clean=true]"}, "no options"),
        ({"model": ["block", "planted"], "mean": 1}, "a sweep of its own"),
    ],
)
def test_bad_arguments_leave_no_store(tmp_path, arguments, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.sweep(**{"n": 50, "k": 5} | arguments, out=tmp_path / "store")
    assert not list(tmp_path.iterdir())


def format_of(folder):
    return json.loads((folder / store.SETTINGS).read_text())["format_version"]


def test_a_store_keeps_format_1_until_it_needs_2_and_the_upgrade_is_atomic(tmp_path, monkeypatch):
    shutil.copytree(STORES / "format-1", tmp_path, dirs_exist_ok=True)
    fields = {*hc.load_sweep(tmp_path)[0], "cleaned", "version"}
    assert set(sweep(600, 30, methods="degree", trials=2, out=tmp_path)[1]) == fields
    old, before = hc.load_sweep(tmp_path), (tmp_path / store.ROWS).read_bytes()
    assert format_of(tmp_path) == 1

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    settings = {"task": "detect", "methods": "degree", "trials": 1, "nulls": 1, "out": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full_disk)
        with pytest.raises(hc.InputError, match="No space"):
            sweep(600, 30, **settings)
    assert (format_of(tmp_path), (tmp_path / store.ROWS).read_bytes()) == (1, before)
    new = sweep(600, 30, **settings)
    assert format_of(tmp_path) == 2
    assert (tmp_path / store.ROWS).read_bytes().startswith(before)
    assert hc.load_sweep(tmp_path) == sorted(old + new, key=key_of)
    assert sorted(path.name for path in tmp_path.iterdir()) == [store.ROWS, store.SETTINGS]


def test_a_store_of_format_2_opens_whole_and_its_seeds_have_not_changed(tmp_path):
    shutil.copytree(STORES / "format-2", tmp_path, dirs_exist_ok=True)
    rows = hc.load_sweep(tmp_path)
    assert rows == sorted(map(json.loads, (tmp_path / store.ROWS).read_text().splitlines()), key=key_of)

    def all_kinds(**settings):
        found = sweep(60, 20, methods="degree", **settings)
        found += sweep(60, 20, methods=["degree", "edge-count"], task="detect", nulls=1, **settings)
        found += sweep(40, 8, model="block", mean=5, **settings)
        found += sweep(40, 8, model="block", mean=5, methods="sum", task="detect", nulls=1, **settings)
        return sorted(found, key=key_of)

    # The methods may improve, but the classical tests' statistics show that a seed still gives the same data.
    for fresh, stored in zip(all_kinds(trials=1), rows, strict=True):
        assert (set(fresh), key_of(fresh), fresh["seed"]) == (set(stored), key_of(stored), stored["seed"])
        if stored["method"] in ("edge-count", "sum"):
            assert fresh["statistic"] == pytest.approx(stored["statistic"], abs=1e-3)
    extended = all_kinds(trials=2, out=tmp_path)
    assert len(extended) == len(rows) + 5
    assert all(row in extended for row in rows)


def test_frames_give_the_same_curves_even_after_csv(detection, tmp_path, capsys):
    polars = pytest.importorskip("polars")
    shutil.copytree(detection, tmp_path, dirs_exist_ok=True)
    with (tmp_path / store.ROWS).open("a") as stream:
        stream.write((STORES / "format-1" / store.ROWS).read_text())
    sweep(30, 8, model="block", mean=5, methods={"=$x": by_sums, "fails": told}, trials=2, out=tmp_path)
    rows, csv = hc.load_sweep(tmp_path), tmp_path / "rows.csv"
    report(str(tmp_path), csv=str(csv), as_json=True)
    printed = json.loads(capsys.readouterr().out)["curves"]
    assert (printed[0]["method"], printed[0]["points"][-1]["power"]) == ("degree", 1)
    # The default parser of some pandas releases is off in the last digit.
    frame = pd.read_csv(csv, engine="pyarrow")
    assert [x.points[-1].rate for x in hc.curves(pd.read_csv(csv))] == [x.points[-1].rate for x in hc.curves(rows)]
    cell = frame.query("task == 'detect' and role == 'planted' and method == 'degree' and k == 30")
    assert (set(cell.power), set(cell.alarm)) == ({1}, {1})
    for given in pd.DataFrame(rows), frame, frame.convert_dtypes(), polars.read_csv(csv), polars.scan_csv(csv):
        assert hc.curves(given) == hc.curves(rows)
    assert hc.replay(frame.iloc[0])["statistic"] == rows[0]["statistic"]
    labels = [text.get_text() for ax in hc.phase_diagram(frame).axes for text in ax.get_legend().get_texts()]
    assert "=$x" in labels
    for bad, cause in (
        (frame.drop(columns="statistic"), "no statistic"),
        (str(csv), "list of dicts"),
        ([1], "not a dict"),
    ):
        with pytest.raises(hc.InputError, match=cause):
            hc.curves(bad)


def test_several_n_share_a_diagram_beside_their_times():
    rows = sweep([100, 400], c=[1, 5], methods=["degree", "amp"], trials=1)
    rates, times = hc.phase_diagram(rows).axes
    assert sum(list(line.get_xdata()) == [1, 5] for line in rates.lines) == 4
    assert {"n = 100", "n = 400", "amp", "degree"} <= {text.get_text() for text in rates.get_legend().get_texts()}
    assert [list(line.get_xdata()) for line in times.lines] == [[100, 400]] * 2
    amp = [np.median([row["seconds"] for row in rows if (row["method"], row["n"]) == ("amp", n)]) for n in (100, 400)]
    assert any(list(line.get_ydata()) == pytest.approx(amp) for line in times.lines)


@pytest.mark.parametrize(("k", "mean"), [(10, [1, 2]), ([5, 10], 2)])
def test_a_block_diagram_is_drawn_against_lambda_whichever_varies(k, mean):
    (ax,) = hc.phase_diagram(sweep(100, k, model="block", mean=mean, methods=by_sums, trials=1)).axes
    curve, passing, spectral, _ = (list(line.get_xdata()) for line in ax.lines)
    assert [*curve, passing[0], spectral[0]] == pytest.approx([1, 4, 1 / math.e, 1])


def test_the_command_detects_blocks(command):
    line = "sweep --task detect --model block -n 30 -k 8 --mean 4,5 --method sum --trials 3 --nulls 99 --workers 1 -o s"
    done = command(*line.split())
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("3/3") == 2
    assert "/99" in done.stdout
    assert "threshold's own uncertainty" in done.stdout
