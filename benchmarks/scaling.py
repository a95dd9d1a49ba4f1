"""One search on the workers of a dask cluster, and what the sizes of its pieces say of a larger one."""

import pickle
import time
from concurrent.futures import Executor
from statistics import median

from common import FIRST_SEED, header, row, run_sections, timed
from distributed import Client, LocalCluster

import hiddenclique as hc
from hiddenclique.solver.engine import Answer


class Watched(Executor):
    """Notes the bytes of each job, and the seconds that it ran."""

    def __init__(self, executor):
        self.executor, self.bytes, self.seconds = executor, [], []

    def submit(self, function, *arguments):
        future = self.executor.submit(function, *arguments)
        self.bytes += [len(pickle.dumps(arguments[0]))] if arguments else []
        future.add_done_callback(self._note)
        return future

    def _note(self, future):
        if not future.cancelled() and isinstance(answer := future.result(), Answer):
            self.seconds.append(answer.seconds)


def _on_workers(count, graph, **options):
    """A search's result, its watched executor, and the processor time of the client and the scheduler."""
    with (
        LocalCluster(n_workers=count, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        # The workers load their kernels before the clock starts.
        client.run(lambda: hc.find(hc.plant(5000, 0, rng=0).graph, 26, time_limit=0.5).size)
        client.run(lambda: hc.find(hc.plant(150, 0, 0.9, rng=0).graph, prove=True).size)
        watched, before = Watched(client.get_executor(pure=False)), time.process_time()
        result = hc.find(graph, executor=watched, threads=1, **options)
        return result, watched, time.process_time() - before


def _row(title, speed, graph, **options):
    alone = hc.find(graph, threads=1, **options)
    (one, _, _), (two, watched, busy) = (_on_workers(count, graph, **options) for count in (1, 2))
    assert not options.get("prove") or (alone.size == one.size == two.size and one.optimal and two.optimal)
    pieces = len(watched.seconds), median(watched.seconds), round(median(watched.bytes))
    row(title, one.seconds, speed(one) / speed(alone), speed(two) / speed(one), *pieces, 1e3 * busy / pieces[0])


def workers():
    titles = "one worker (s)", "its speed beside no cluster", "two beside one", "pieces", "median (s)", "median bytes"
    header("search", *titles, "ms of the scheduler and the client for a piece")
    graph = hc.plant(265, 0, 0.9, rng=FIRST_SEED).graph
    _row("proof of G(265, 0.9)", lambda result: 1 / result.seconds, graph, prove=True, time_limit=None)
    graph = hc.plant(10_000, 0, rng=FIRST_SEED).graph
    _row("guessing in G(10,000, 1/2)", lambda result: result.trace["guesses"], graph, k=36, time_limit=60)


def coordination():
    """The pieces a second that one client and its scheduler can hand out, when the pieces take no time."""
    header("pieces a second")
    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster, Client(cluster) as client:
        executor = client.get_executor(pure=False)
        row(
            1000
            / timed(lambda: [own.result() for own in [executor.submit(len, bytes(40_000)) for _ in range(1000)]])[1]
        )


if __name__ == "__main__":
    run_sections(workers, coordination)
