"""One search on the workers of an executor."""

import json
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.search import cluster, jobs
from hiddenclique.search.problem import Problem


@pytest.fixture
def eager(monkeypatch):
    """Makes a search go to its workers at once, and in tiny pieces."""
    for name, work in {"_WARM_UP": 1, "_SLICE": 1, "_SHORTEST": 1e4, "_LONGEST": 1e4, "_FOR_EACH_WORKER": 0}.items():
        monkeypatch.setattr(cluster, name, work)


class Flaky(Executor):
    """Runs each call at once, on a copy of its arguments, but loses some of the pieces."""

    def __init__(self, losing=0.0, breaks_after=np.inf):
        self.rng, self.losing, self.breaks_after, self.calls = random.Random(0), losing, breaks_after, 0

    def submit(self, function, *arguments):
        self.calls += 1
        if self.calls > self.breaks_after:
            raise RuntimeError("the pool is broken")
        future = Future()
        if function is jobs.work and self.rng.random() < self.losing:
            future.set_exception(OSError("a worker died"))
        else:
            future.set_result(pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps(arguments))))))
        return future


@pytest.mark.parametrize("losing", [0, 0.3, 1])
@pytest.mark.parametrize("weighted", [False, True])
def test_proofs_are_right_however_many_pieces_are_lost(eager, slow_lanes, monkeypatch, losing, weighted):
    # Without local search, only the proof's pieces can find the best clique.
    monkeypatch.setattr("hiddenclique.methods.exact._HEAD_START", 0)
    monkeypatch.setattr("hiddenclique.search.walking.Walk._round", lambda *_: np.inf)
    pieces = 0
    for seed in range(8):
        graph = nx.gnp_random_graph(50, 0.7, seed)
        weights = {v: 1 + v * seed % 9 * weighted for v in graph}
        nx.set_node_attributes(graph, weights, "weight")
        result = hc.find(graph, method="exact", weights=weighted and weights, executor=Flaky(losing))
        assert (result.weight, result.optimal) == (nx.max_weight_clique(graph)[1], True)
        pieces += result.trace.get("pieces", 0) + result.trace.get("pieces lost", 0)
    assert pieces > 16


def test_a_piece_that_never_comes_back_leaves_the_proof_open_and_in_the_checkpoint(eager, slow_lanes, tmp_path):
    class Silent(Flaky):
        def submit(self, function, *arguments):
            is_proof = function is jobs.work and "remainder" in arguments[0].piece.engine.keywords
            return Future() if is_proof else super().submit(function, *arguments)

    graph, options = hc.plant(120, 0, 0.8, rng=0).graph, {"method": "exact", "checkpoint": tmp_path / "saved"}
    result = hc.find(graph, executor=Silent(), time_limit=0.5, **options)
    assert (result.stopped, result.optimal) == ("time_limit", False)
    assert result.seconds < 2
    (proof,) = json.loads((tmp_path / "saved").read_text().splitlines()[1])["proofs"].values()
    assert proof["tasks"]


def test_the_search_goes_on_alone_if_the_executor_breaks(eager):
    graph = hc.plant(150, 0, 0.8, rng=0).graph
    with pytest.warns(UserWarning, match="without its workers"):
        result = hc.find(graph, prove=True, executor=Flaky(breaks_after=4))
    assert (result.size, result.optimal) == (hc.find(graph, prove=True).size, True)


@pytest.mark.parametrize(
    ("n", "k", "options"),
    [
        (5000, 36, {"k": 36}),
        (5000, 38, {}),
        (3000, 38, {"k": 38, "q": 0.9}),
        (1500, 21, {"k": 21, "method": "local-search"}),
    ],
)
def test_guessing_and_local_search_are_shared(eager, monkeypatch, n, k, options):
    monkeypatch.setattr(cluster, "_SHORTEST", 1e7)
    monkeypatch.setattr(cluster, "_LONGEST", 1e7)
    instance = hc.plant(n, k, q=options.get("q", 1), rng=3)
    with ThreadPoolExecutor(2) as pool:
        result = hc.find(instance.graph, executor=pool, **options)
    assert len(set(result.vertices) & set(instance.vertices)) >= 0.95 * k
    assert result.trace["pieces"] and not result.trace["graphs sent"]
    assert not jobs._own


def test_an_independent_set_is_proved_on_the_workers(eager):
    graph = nx.random_regular_graph(8, 90, seed=0)
    result = hc.find_independent_set(graph, executor=Flaky(0.2))
    assert (result.size, result.optimal) == (hc.find_independent_set(graph).size, True)
    assert result.trace["pieces"]


def test_a_generated_graph_travels_as_its_seed_and_any_other_without_its_names():
    generated = hc.plant(3000, 30, rng=0).graph
    assert len(pickle.dumps(generated.portable())) < 300
    with pytest.raises(hc.InputError, match="draws another graph"):
        generated.remake.func((0, 0), *generated.remake.args[1:])
    matrix = reference.random_matrix(70, 0.3, 0)
    for graph in generated, reference.dense(matrix), reference.sparse(matrix):
        graph.labels = [threading.Lock()] * graph.n
        assert np.array_equal(pickle.loads(pickle.dumps(graph.portable()))().to_numpy(), graph.to_numpy())


def test_processes_get_the_graph_about_once_and_the_time_limit_holds():
    graph = hc.as_graph(hc.plant(400, 0, 0.9, rng=0).graph.to_numpy())
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        wait = [pool.submit(jobs.release) for _ in range(2)]
        assert [own.result() for own in wait] == [hc.__version__] * 2
        result = hc.find(graph, prove=True, executor=pool, time_limit=3)
    assert (result.stopped, result.is_clique, result.optimal) == ("time_limit", True, False)
    assert result.seconds < 4
    assert 1 <= result.trace["graphs sent"] <= 10


def test_what_cannot_use_an_executor_says_so(eager):
    graph = hc.plant(200, 0, 0.9, rng=0).graph
    with pytest.raises(hc.NotApplicableError, match="an executor needs"):
        hc.find(graph, 20, method="amp", executor=Flaky())
    with pytest.raises(hc.InputError, match="executor must be"):
        hc.find(graph, executor="tcp://somewhere")
    with pytest.raises(hc.InputError, match="cannot run hiddenclique"):
        hc.find(graph, executor=Flaky(breaks_after=0))

    class Older(Flaky):
        def submit(self, function, *arguments):
            return super().submit(str, "0.0.1") if function is jobs.release else super().submit(function, *arguments)

    with pytest.raises(hc.InputError, match=r"the workers have hiddenclique 0\.0\.1"):
        hc.find(graph, executor=Older())
    job, parcel = jobs.Job("unknown", None, None, 1), jobs.parcel_of(Problem(graph))
    with pytest.raises(hc.InputError, match=r"the search has 0\.0\.1"):
        jobs.work(job, parcel._replace(release="0.0.1"))


@pytest.mark.skipif(os.name != "posix", reason="it kills a process")
def test_a_proof_on_dask_survives_the_death_of_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    graph = hc.plant(220, 0, 0.9, rng=2).graph
    hc.write(graph, tmp_path / "hard.clq")
    size = hc.find(graph, time_limit=0.5).size
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local:
        address = local.scheduler_address
        start = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1", "--nthreads", "1"]
        workers = [subprocess.Popen([*start, "--no-nanny", "--no-dashboard", "--name", name]) for name in "ab"]
        try:
            local.wait_for_workers(2, timeout=60)
            # Otherwise the search could be over before the workers have loaded the library.
            with distributed.Client(local) as client:
                client.run(jobs.release)
            (victim,) = (own for own in local.scheduler.workers.values() if own.name == "a")
            find = [sys.executable, "-m", "hiddenclique", "find", tmp_path / "hard.clq", "--prove", "--json"]
            search = subprocess.Popen([*find, "--time-limit", "200", "--scheduler", address], stdout=subprocess.PIPE)
            while search.poll() is None and not any("work" in str(task.key) for task in list(victim.processing)):
                time.sleep(0.01)
            assert search.poll() is None
            workers[0].kill()
            answer = json.loads(search.communicate(timeout=240)[0])
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert (answer["size"], answer["optimal"]) == (size, True)
