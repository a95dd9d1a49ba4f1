"""The kernels and `find` beside their peers.

SM1ES may name a program that takes n, p and k, and prints `result SIZE SECONDS` for each graph that it solves.
"""

import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import fmean, median

import numpy as np
from common import FIRST_SEED, header, public_graphs, row, run_sections, seeds, timed
from peers import PEERS, peer_seconds
from solvers import load

import hiddenclique as hc
from hiddenclique.core.budget import unhurried
from hiddenclique.core.machine import cores
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.recovery.hunt import Hunt
from hiddenclique.recovery.message_passing_kernel import PlantedModel

#: A peer that is stopped on a real network counts as having taken this long.
PEER_LIMIT = 5


def _alternately(*functions, rounds=7):
    """The least time of each, from runs that take turns, so that the machine's noise falls on all alike."""
    return np.min([[timed(function)[1] for function in functions] for _ in range(rounds)], axis=0).tolist()


def kernels():
    header("n = 100,000", "seconds", "beside", "seconds", "ratio")
    graph = adjacency_of(hc.plant(100_000, 0, rng=FIRST_SEED).graph)
    parts, weights = np.array_split(graph.bits.ravel(), cores()), np.random.default_rng(0).lognormal(size=graph.n)
    with ThreadPoolExecutor(cores()) as pool:
        degrees, rounded, *readings = _alternately(
            lambda: DenseAdjacency(graph.bits).degrees(),
            lambda: graph.rounded_matvec(weights),
            *(lambda how=how: list(pool.map(how.reduce, parts)) for how in (np.add, np.bitwise_or, np.maximum)),
        )
        words = len(parts[0])
        generating, drawing = _alternately(
            lambda: hc.plant(100_000, 0),
            lambda: list(pool.map(lambda i: np.random.PCG64(i).random_raw(words), range(cores()))),
            rounds=3,
        )
    row("degree pass", degrees, "NumPy's fastest reduction, same threads", min(readings), degrees / min(readings))
    row("rounded product", rounded, "degree pass", degrees, rounded / degrees)
    row("generating", generating, "NumPy's random bits, same threads", drawing, generating / drawing)


def _as_a_researcher_would(signs, k, tolerance, vectors):
    from scipy.sparse.linalg import eigsh

    start = np.ones(len(signs), np.float32)
    found = np.argsort(abs(eigsh(signs, 1, which="LA", tol=tolerance, ncv=vectors, v0=start)[1][:, 0]))[-k:]
    for _ in range(5):
        found = np.argsort(signs[found].sum(axis=0))[-k:]
    return np.sort(found)


def easy():
    """The baseline gets its matrix ready made, and of its settings the fastest that recovers every clique."""
    header("n = 10,000, k = 130", "median (ms)", "eigsh and cleaning (ms)", "its tolerance, vectors", "times faster")
    told, untold, theirs = [], [], {setting: [] for setting in product((1, 0.3, 0.1, 0.01), (3, 5, 8, 20))}
    instances = [hc.plant(10_000, 130, rng=seed) for seed in seeds(7)]
    for instance in instances:
        for times, k in (told, 130), (untold, None):
            # A new graph object, so that its degrees are not remembered.
            result, seconds = timed(hc.find, Graph(DenseAdjacency(adjacency_of(instance.graph).bits)), k)
            assert result.vertices == instance.vertices
            times.append(seconds)
    for instance in instances:
        signs = 2 * instance.graph.to_numpy().astype(np.float32) - 1
        np.fill_diagonal(signs, 1)
        for setting, times in theirs.items():
            found, seconds = timed(_as_a_researcher_would, signs, 130, *setting)
            times.append(seconds if np.array_equal(found, instance.planted) else np.inf)
    best = min(theirs, key=lambda setting: sum(theirs[setting]))
    for title, times in ("find, told k", told), ("find, not told", untold):
        row(title, 1e3 * median(times), 1e3 * median(theirs[best]), best, median(theirs[best]) / median(times))


def tiny():
    import igraph
    import networkx as nx

    header(
        "ms a call on 30 vertices", "NumPy booleans", "NumPy floats", "converted beforehand", "NetworkX", "igraph's own"
    )
    for p in 0.2, 0.5, 0.8:
        matrices = [hc.plant(30, 0, p, rng=seed).graph.to_numpy() for seed in seeds(200)]
        theirs = [igraph.Graph.Adjacency(matrix.tolist(), "undirected") for matrix in matrices]
        assert [hc.find(matrix).size for matrix in matrices] == [graph.clique_number() for graph in theirs]
        forms = np.asarray, np.float64, hc.as_graph, nx.from_numpy_array
        calls = [partial(_for_each, hc.find, [form(matrix) for matrix in matrices]) for form in forms]
        seconds = _alternately(*calls, partial(_for_each, igraph.Graph.clique_number, theirs))
        row(f"p = {p}", *(1e3 * own / len(matrices) for own in seconds))


def _for_each(function, arguments):
    return [function(argument) for argument in arguments]


def two_cliques():
    """A plain clique beside a larger one of each kind. This takes about ten minutes."""
    header("not told: n", "plain", "larger", "its kind", "the larger is returned")
    cases = [(2000, 27, 28, hc.plant, 2000)]
    for model in hc.plant_camouflaged, hc.plant_semirandom:
        cases += [(2000, 32, 40, model, 200), (2000, 35, 36, model, 200), (5000, 90, 92, model, 100)]
    for n, small, large, model, trials in cases:
        hits = 0
        for seed in seeds(trials):
            graph = hc.plant_into(model(n, large, rng=seed).graph, small, rng=seed).graph
            hits += hc.find(graph, rng=seed).size >= large
        row(n, small, large, model.__name__, f"{hits} of {trials}")


def hard():
    header("n = 2000, k = 27", "recovered", "mean (s)", "times faster than SM1-ES")
    theirs = None
    if "SM1ES" in os.environ:
        printed = subprocess.run([os.environ["SM1ES"], "2000", "0.5", "27"], capture_output=True, text=True).stdout
        outcomes = re.findall(r"result (\d+) (\S+)", printed)
        theirs = fmean(float(seconds) for _, seconds in outcomes)
        row("SM1-ES", f"{sum(size == '27' for size, _ in outcomes)} of {len(outcomes)}", theirs, "")
    # SM1-ES uses one thread, so we do too.
    for title, k in ("find, told k", 27), ("find, not told", None):
        instances = (hc.plant(2000, 27, rng=seed) for seed in seeds(100))
        runs = [(timed(hc.find, own.graph, k, threads=1), own.vertices) for own in instances]
        mean = fmean(seconds for (_, seconds), _ in runs)
        hits = sum(result.vertices == truth for (result, _), truth in runs)
        row(title, f"{hits} of 100", mean, theirs / mean if theirs else "")


def networks():
    header("real network (ms, one thread)", "size", "optimal", "find", *PEERS)
    with tempfile.TemporaryDirectory() as folder:
        for entry in public_graphs():
            if entry["file"].startswith("real/"):
                graph, path = load(entry), str(Path(folder, "g.clq"))
                hc.write(graph, path)
                result, seconds = timed(hc.find, graph, threads=1)
                times = (peer_seconds(name, path, PEER_LIMIT, result.size) for name in PEERS)
                cells = (
                    "" if x is None else f"over {1000 * PEER_LIMIT:,}" if x >= PEER_LIMIT else f"{1e3 * x:,.1f}"
                    for x in times
                )
                row(entry["path"].name, result.size, result.optimal, f"{1e3 * seconds:.1f}", *cells)


def _guess(graph, k, threads):
    """The guesses of a fixed number of rounds."""
    with unhurried(threads):
        hunt = Hunt(adjacency_of(graph), k, PlantedModel(0.5, 1.0))
        for _ in islice(hunt, 35):
            pass
    return hunt.counts["guesses"]


def threads():
    header("guesses a second", "one thread", "two threads", "ratio")
    for n, k in (2000, 20), (10_000, 48):
        graph = hc.plant(n, 0, rng=FIRST_SEED).graph
        one, two = _alternately(*(partial(_guess, graph, k, count) for count in (1, 2)), rounds=3)
        guesses = _guess(graph, k, 2)
        row(f"n = {n:,}, k = {k}", round(guesses / one), round(guesses / two), one / two)


if __name__ == "__main__":
    run_sections(kernels, easy, hard, tiny, two_cliques, networks, threads)
