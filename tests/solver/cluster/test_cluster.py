"""One search on the workers of an executor."""

import json
import multiprocessing
import pickle
import random
import threading
from collections import Counter
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import networkx as nx
import numpy as np
import psutil
import pytest
import reference
from typer.testing import CliRunner

import hiddenclique as hc
from hiddenclique.cli.main import app
from hiddenclique.core import clock
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.cluster import cluster, worker
from hiddenclique.solver.cluster.dask_client import client_of
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound
from hiddenclique.solver.exact.proof import Proof
from hiddenclique.solver.problem import Problem


@pytest.fixture(autouse=True)
def fake_time(monkeypatch):
    """Time stands still for a search and its lending. With a `step`, each wait for the workers takes that long."""
    time = SimpleNamespace(now=0.0, step=0.0)
    real_wait = cluster.wait

    def wait(futures, timeout, return_when):
        time.now += time.step
        return real_wait(futures, 0 if time.step else timeout, return_when)

    # A budget holds on to the function `clock.now`, so it is the source of that function's time that is replaced.
    monkeypatch.setattr(clock, "time", SimpleNamespace(perf_counter=lambda: time.now))
    monkeypatch.setattr(clock, "_lost", 0.0)
    for module in cluster, worker:
        monkeypatch.setattr(module, "time", SimpleNamespace(monotonic=lambda: time.now, sleep=lambda _: None))
    monkeypatch.setattr(cluster, "wait", wait)
    return time


@pytest.fixture
def eager(monkeypatch):
    """Makes a search go to its workers at once, and in tiny pieces."""
    for name, work in {
        "_WARM_UP": 1,
        "SLICE_WORK": 1,
        "_SHORTEST": 1e4,
        "_LONGEST": 1e4,
        "_FOR_EACH_WORKER": 0,
    }.items():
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
        if function is worker.work and self.rng.random() < self.losing:
            future.set_exception(OSError("a worker died"))
        else:
            future.set_result(pickle.loads(pickle.dumps(function(*pickle.loads(pickle.dumps(arguments))))))
        return future


class Watched(Executor):
    """Passes calls on to a real executor, and tells `on_piece` how many pieces were sent before each one.

    It waits for the answer to the greeting, so that the search cannot end alone however slowly the workers start.
    """

    def __init__(self, executor, on_piece=lambda count: None):
        self.executor, self.on_piece, self.pieces = executor, on_piece, 0

    def submit(self, function, *arguments):
        if function is worker.work:
            self.on_piece(self.pieces)
            self.pieces += 1
        future = self.executor.submit(function, *arguments)
        if function is worker.release:
            future.result()
        return future


@pytest.mark.filterwarnings("ignore:the search does the pieces")
@pytest.mark.parametrize("losing", [0, 0.3, 1])
@pytest.mark.parametrize("weighted", [False, True])
def test_proofs_are_right_however_many_pieces_are_lost(eager, slow_lanes, monkeypatch, losing, weighted):
    # Without local search, only the proof's pieces can find the best clique.
    monkeypatch.setattr("hiddenclique.solver.methods.exact.WALK_HEAD_START", 0)
    monkeypatch.setattr("hiddenclique.solver.local.walk.Walk._round", lambda *_: np.inf)
    pieces = 0
    for seed in range(8):
        graph = nx.gnp_random_graph(50, 0.7, seed)
        weights = {v: 1 + v * seed % 9 * weighted for v in graph}
        nx.set_node_attributes(graph, weights, "weight")
        result = hc.find(graph, method="exact", weights=weighted and weights, executor=Flaky(losing))
        assert (result.weight, result.optimal) == (nx.max_weight_clique(graph)[1], True)
        pieces += result.trace.get("pieces", 0) + result.trace.get("pieces lost", 0)
    assert pieces > 16


def test_a_piece_that_never_comes_back_leaves_the_proof_open_and_in_the_checkpoint(eager, fake_time, tmp_path):
    fake_time.step = 0.125

    class Silent(Flaky):
        def submit(self, function, *arguments):
            is_proof = function is worker.work and "remainder" in arguments[0].piece.engine.keywords
            return Future() if is_proof else super().submit(function, *arguments)

    graph, options = hc.plant(120, 0, 0.8, rng=0).graph, {"method": "exact", "checkpoint": tmp_path / "saved"}
    result = hc.find(graph, executor=Silent(), time_limit=2, **options)
    assert (result.stopped, result.optimal) == ("time_limit", False)
    assert result.seconds == 2.125
    (proof,) = json.loads((tmp_path / "saved").read_text().splitlines()[1])["proofs"].values()
    assert proof["tasks"]


def test_a_proof_that_pauses_to_colour_does_not_then_wait_here_for_its_lent_work(eager, monkeypatch):
    coloured, search = [], BranchAndBound._search

    def search_some(self, incumbent):
        work = search(self, incumbent)
        assert work or not self._lent
        return work

    monkeypatch.setattr(cluster, "SLICE_WORK", 1e12)
    monkeypatch.setattr(BranchAndBound, "_search", search_some)
    monkeypatch.setattr(Proof, "_is_time_to_colour", lambda self, _: bool(self._branching._lent) and not coloured)
    monkeypatch.setattr(Proof, "_colour", coloured.append)
    result = hc.find(hc.plant(130, 0, 0.8, rng=0).graph, method="exact", executor=Flaky())
    assert result.optimal and coloured and result.trace["pieces"]


class Unruly(Future):
    def cancel(self):
        raise ConnectionError("there is nobody to tell")


def refusing():
    # dask's error for a closed client is a plain Exception.
    raise Exception("the client is closed")


def failing(error):
    future = Future()
    future.set_exception(error)
    return future


def cancelled():
    future = Future()
    future.cancel()
    return future


FAILURES = {
    "refuses": refusing,
    "loses": lambda: failing(Exception("the connection is lost")),
    "lacks the package": lambda: failing(ModuleNotFoundError("hiddenclique")),
    "lacks memory": lambda: failing(hc.TooLargeError("too large")),
    "cancels": cancelled,
    "is silent": Future,
    "is silent and cannot cancel": Unruly,
}


class Failing(Flaky):
    """Fails in the given way at the calls whose numbers, from 0, are in `when`."""

    def __init__(self, failure, when):
        super().__init__()
        self.failure, self.when, self.seen = failure, when, Counter()

    def submit(self, function, *arguments):
        fails = self.seen.total() in self.when
        self.seen["failed" if fails else "worked"] += 1
        return self.failure() if fails else super().submit(function, *arguments)


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("first", [0, 1, 4, 9])
def test_the_search_goes_on_alone_however_the_executor_fails(eager, fake_time, monkeypatch, recwarn, failure, first):
    # Without local search, a piece that went missing could hide the best clique.
    monkeypatch.setattr("hiddenclique.solver.methods.exact.WALK_HEAD_START", 0)
    monkeypatch.setattr("hiddenclique.solver.local.walk.Walk._round", lambda *_: np.inf)
    fake_time.step = 0.125
    graph, executor = hc.plant(130, 0, 0.8, rng=first).graph, Failing(FAILURES[failure], range(first, 10**9))
    result = hc.find(graph, method="exact", executor=executor, time_limit=1000)
    assert (result.size, result.optimal) == (hc.find(graph, method="exact").size, True)
    assert executor.seen["failed"]
    # Workers that have never answered may still be starting.
    is_quiet = first == 0 and "silent" in failure
    assert len(recwarn) == (0 if is_quiet else 1)


def test_a_hunt_goes_on_alone_and_the_warning_names_the_cause(eager):
    instance = hc.plant(5000, 36, rng=3)
    with pytest.warns(UserWarning, match="without its workers.*the pool is broken.*so does a dask scheduler"):
        result = hc.find(instance.graph, 36, executor=Flaky(breaks_after=2))
    assert set(result.vertices) == set(instance.vertices)


def test_the_command_reports_a_lost_cluster_in_a_plain_note(eager, monkeypatch, tmp_path):
    hc.write(hc.plant(130, 0, 0.8, rng=0).graph, tmp_path / "g.clq")
    monkeypatch.setattr("hiddenclique.cli.find.client_of", lambda _: nullcontext(Flaky(breaks_after=2)))
    done = CliRunner().invoke(app, ["find", str(tmp_path / "g.clq"), "--method", "exact", "--scheduler", "unused"])
    assert (done.exit_code, "proved optimal" in done.stdout) == (0, True)
    assert done.stderr.splitlines()[-1].startswith("note: the search goes on without its workers, which failed")


def test_workers_that_answer_again_get_pieces_again(eager, fake_time):
    fake_time.step = 0.125
    graph, executor = hc.plant(150, 0, 0.8, rng=0).graph, Failing(Future, range(1, 3))
    with pytest.warns(UserWarning, match="alone until they do"):
        result = hc.find(graph, method="exact", executor=executor, time_limit=1000)
    assert (result.size, result.optimal) == (hc.find(graph, method="exact").size, True)
    assert result.trace["pieces"]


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
        result = hc.find(instance.graph, executor=Watched(pool), **options)
    assert len(set(result.vertices) & set(instance.vertices)) >= 0.95 * k
    assert result.trace["pieces"] and not result.trace["graphs sent"]
    assert not worker._registered


@pytest.mark.filterwarnings("ignore:the search does the pieces")
def test_an_independent_set_is_proved_on_the_workers(eager):
    graph = nx.random_regular_graph(8, 90, seed=0)
    executor = Watched(Flaky(0.2))
    result = hc.find_independent_set(graph, executor=executor)
    assert (result.size, result.optimal) == (hc.find_independent_set(graph).size, True)
    assert executor.pieces


def test_a_generated_graph_travels_as_its_seed_and_any_other_as_its_edges():
    generated = adjacency_of(hc.plant(3000, 30, rng=0).graph)
    assert len(pickle.dumps(generated.portable())) < 300
    with pytest.raises(hc.InputError, match="draws another graph"):
        generated.remake.func((0, 0), *generated.remake.args[1:])
    matrix = reference.random_matrix(70, 0.3, 0)
    for adjacency in generated, adjacency_of(reference.dense(matrix)), adjacency_of(reference.sparse(matrix)):
        assert np.array_equal(pickle.loads(pickle.dumps(adjacency.portable()))().to_numpy(), adjacency.to_numpy())


def test_labels_that_cannot_be_pickled_stay_here(eager):
    graph = nx.relabel_nodes(nx.gnp_random_graph(130, 0.8, 0), {v: threading.Lock() for v in range(130)})

    class Elsewhere(Flaky):
        def submit(self, function, *arguments):
            # A worker in another process does not have the problem until it is sent.
            worker._registered.update(dict.fromkeys(worker._registered))
            return super().submit(function, *arguments)

    result = hc.find(graph, method="exact", executor=Elsewhere())
    assert result.optimal and result.trace["graphs sent"]


def test_processes_get_the_graph_about_once_and_the_time_limit_holds(eager, fake_time):
    class OneAtATime(Watched):
        def submit(self, function, *arguments):
            future = super().submit(function, *arguments)
            future.result()
            return future

    def pass_a_second(_):
        fake_time.now += 1

    graph = hc.as_graph(hc.plant(400, 0, 0.9, rng=0).graph.to_numpy())
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        result = hc.find(graph, prove=True, executor=OneAtATime(pool, pass_a_second), time_limit=40)
    assert (result.stopped, result.is_clique, result.optimal) == ("time_limit", True, False)
    assert 40 < result.seconds < 50
    assert 1 <= result.trace["graphs sent"] <= 10
    assert result.trace["pieces"] > result.trace["graphs sent"]


def test_what_cannot_use_an_executor_says_so(eager):
    graph = hc.plant(200, 0, 0.9, rng=0).graph
    with pytest.raises(hc.NotApplicableError, match="an executor needs"):
        hc.find(graph, 20, method="amp", executor=Flaky())
    with pytest.raises(hc.InputError, match="executor must be"):
        hc.find(graph, executor="tcp://somewhere")

    class Older(Flaky):
        def submit(self, function, *arguments):
            return super().submit(str, "0.0.1") if function is worker.release else super().submit(function, *arguments)

    with pytest.raises(hc.InputError, match=r"the workers have hiddenclique 0\.0\.1"):
        hc.find(graph, executor=Older())
    job, parcel = worker.Job("unknown", None, None, 1), worker.parcel_of(Problem(adjacency_of(graph)))
    with pytest.raises(hc.InputError, match=r"the search has 0\.0\.1"):
        worker.work(job, parcel._replace(release="0.0.1"))


@pytest.fixture
def dask_cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as local:
        yield local


@pytest.mark.filterwarnings("ignore:the search does the pieces")
def test_a_proof_on_dask_survives_the_death_of_a_worker(eager, monkeypatch, dask_cluster):
    monkeypatch.setattr(cluster, "_SHORTEST", 1e6)
    monkeypatch.setattr(cluster, "_LONGEST", 1e6)

    def kill(count):
        if count == 5:
            psutil.Process(dask_cluster.workers[0].pid).kill()

    graph = hc.plant(150, 0, 0.8, rng=0).graph
    with client_of(dask_cluster.scheduler_address) as client:
        executor = Watched(client.get_executor(pure=False), kill)
        result = hc.find(graph, method="exact", executor=executor)
    assert executor.pieces > 5
    assert (result.size, result.optimal) == (hc.find(graph, method="exact").size, True)


def test_a_search_gives_its_answer_if_the_dask_scheduler_is_lost(eager, fake_time, monkeypatch, dask_cluster):
    def close(count):
        if count == 5:
            dask_cluster.close()
            # dask may leave the pieces that are out unanswered, and then only time tells.
            fake_time.step = 1.0

    real = cluster.Cluster.__init__
    monkeypatch.setattr(cluster.Cluster, "__init__", lambda self, executor: real(self, Watched(executor, close)))
    graph = hc.plant(150, 0, 0.8, rng=0).graph
    with pytest.warns(UserWarning, match="the search"), client_of(dask_cluster.scheduler_address) as client:
        result = hc.find(graph, method="exact", executor=client, time_limit=1000)
    assert (result.size, result.optimal) == (hc.find(graph, method="exact").size, True)


def test_an_address_that_needs_certificates_says_so(dask_cluster):
    address = dask_cluster.scheduler_address.replace("tcp:", "tls:")
    with pytest.raises(hc.InputError, match="needs certificates"):
        hc.sweep(50, 5, trials=1, scheduler=address)


def test_a_sweep_that_loses_its_dask_scheduler_keeps_its_rows(dask_cluster, tmp_path):
    def close(finished, _):
        if finished == 1:
            dask_cluster.close()

    # The sweep sends only so many trials at a time, so some are left however fast the workers are.
    with pytest.raises(hc.InputError, match="again to resume") as caught:
        hc.sweep(
            50, 5, methods="degree", trials=600, out=tmp_path, scheduler=dask_cluster.scheduler_address, on_row=close
        )
    assert 0 < len(caught.value.result) == len(hc.load_sweep(tmp_path))
