"""Independent sets on one thread, beside the solvers of `chszlablib` and beside HiGHS. Every answer is checked."""

import csv
import math
from pathlib import Path

import networkx as nx
import numpy as np
import scipy.sparse
from common import FIRST_SEED, data_folder, header, in_fresh_process, row, run_sections, timed
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.spatial import Delaunay, KDTree

import hiddenclique as hc

N = 50_000


def from_pairs(n, pairs):
    matrix = scipy.sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (n, n))
    return hc.as_graph((matrix + matrix.T).tocsr())


def with_random_weights(graph):
    return graph, np.random.default_rng(FIRST_SEED).integers(1, 201, graph.n)


def geometric(n=N):
    """Points in a square, joined within the radius that gives a mean degree of 12."""
    points = np.random.default_rng(FIRST_SEED).random((n, 2))
    return from_pairs(n, KDTree(points).query_pairs(math.sqrt(12 / (math.pi * n)), output_type="ndarray"))


def delaunay(n=N):
    triangles = Delaunay(np.random.default_rng(FIRST_SEED).random((n, 2))).simplices
    return from_pairs(n, np.concatenate([triangles[:, :2], triangles[:, 1:], triangles[:, ::2]]))


def map_labels(n, spread=3.0):
    """Four boxes of 3 by 1 at each point, which conflict if they touch. Half of the points lie around cities."""
    rng = np.random.default_rng(FIRST_SEED)
    count = n // 4
    side = math.sqrt(16 * count)
    cities = rng.random((max(1, count // 100), 2)) * side
    points = rng.random((count, 2)) * side
    points[: count // 2] = rng.choice(cities, count // 2) + rng.normal(0, spread, (count // 2, 2))
    corners = (points[:, None] / [3, 1] - [[0, 0], [1, 0], [0, 1], [1, 1]]).reshape(-1, 2)
    pairs = KDTree(corners).query_pairs(1 + 1e-9, p=np.inf, output_type="ndarray")
    return from_pairs(n, pairs), np.outer(rng.integers(1, 50, count), [10, 9, 8, 7]).ravel()


def known_covers():
    """Each instance of vertex cover by its name, with the size of its largest independent set."""
    with (data_folder() / "ANSWERS.tsv").open() as answers:
        entries = [entry for entry in csv.DictReader(answers, delimiter="\t") if entry["file"].startswith("covers")]
    graphs = [(entry, hc.read(data_folder() / entry["file"])) for entry in entries]
    return {Path(entry["file"]).stem: (graph, graph.n - int(entry["known_value"])) for entry, graph in graphs}


def checked(graph, weights, vertices):
    """The weight of a set, which must be independent."""
    assert graph.to_scipy()[vertices][:, vertices].nnz == 0
    return len(vertices) if weights is None else int(weights[vertices].sum())


def ours(graph, weights, limit):
    result, seconds = timed(hc.find_independent_set, graph, weights=weights, time_limit=limit, threads=1)
    place = {label: v for v, label in enumerate(graph.labels)}
    return checked(graph, weights, [place[label] for label in result.vertices]), result.upper_bound, seconds


def peer(name, graph, weights, **options):
    import chszlablib

    rows = graph.to_scipy()
    given = np.ones(graph.n, np.int64) if weights is None else weights
    theirs = chszlablib.Graph.from_csr(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), given)
    result, seconds = timed(getattr(chszlablib.IndependenceProblems, name), theirs, **options)
    return checked(graph, weights, result.vertices), seconds


def highs(graph, weights):
    """With a constraint for each maximal clique. Listing those is not timed."""
    cliques = list(hc.maximal_cliques(graph))
    starts = np.cumsum([0, *map(len, cliques)])
    matrix = scipy.sparse.csr_array((np.ones(starts[-1]), np.concatenate(cliques), starts))
    options = {"integrality": 1, "bounds": Bounds(0, 1), "options": {"mip_rel_gap": 0, "time_limit": 60}}
    result, seconds = timed(milp, -weights, constraints=LinearConstraint(matrix, ub=1), **options)
    return checked(graph, weights, np.flatnonzero(result.x > 0.5)), seconds


def proofs():
    header("graph", "our weight", "our bound", "seconds", "peer", "its weight", "its seconds")
    graphs = {
        "geometric": with_random_weights(geometric()),
        "Delaunay": with_random_weights(delaunay()),
        "geometric, no weights": (geometric(), None),
    }
    for name, problem in graphs.items():
        row(name, *ours(*problem, 20), "LearnAndReduce", *peer("learn_and_reduce", *problem, num_concurrent=1))
    for n in 1000, 4000:
        for spread in 5.0, 3.0, 2.0:
            problem = map_labels(n, spread)
            row(f"{n:,} map labels, cities of radius {spread}", *ours(*problem, 20), "HiGHS", *highs(*problem))


def searches():
    header("graph", "our weight in 5 s", "our bound", "seconds", "peer", "its weight", "its seconds")
    graphs = {
        "100,000 map labels": map_labels(100_000),
        "Chung-Lu": with_random_weights(hc.chung_lu(N, 20, 2.5, rng=FIRST_SEED)),
        "facebook": with_random_weights(hc.read(data_folder() / "real/facebook_combined.txt")),
    }
    for name, problem in graphs.items():
        row(name, *ours(*problem, 5), "CHILS", *peer("chils", *problem, time_limit=10.0, num_concurrent=1))
    for name in "vc-exact_085", "vc-exact_131":
        graph, _ = known_covers()[name]
        row(name, *ours(graph, None, 5), "ReduMIS", *peer("redumis", graph, None, time_limit=5.0))


def covers():
    header("graph", "known", "found in 5 s", "bound", "seconds")
    for name, (graph, known) in known_covers().items():
        row(name, known, *ours(graph, None, 5))


def pieces():
    header("graph", "size", "bound", "seconds")
    edges = np.array(nx.petersen_graph().edges) + 10 * np.arange(100_000)[:, None, None]
    row("100,000 Petersen graphs", *ours(from_pairs(1_000_000, edges.reshape(-1, 2)), None, 30))


def _huge(mean_degree, exponent):
    graph = hc.chung_lu(20_000_000 // mean_degree, mean_degree, exponent, rng=FIRST_SEED)
    result, seconds = timed(hc.find_independent_set, graph, time_limit=10)
    return graph.n, graph.m, result.size, result.upper_bound, result.trace.get("vertices left", ""), seconds


def huge():
    header("exponent", "n", "m", "size", "bound", "left", "seconds, with a limit of 10", "peak with generation (GB)")
    for mean_degree, exponent in (20, 2.2), (20, 2.5), (6, 2.5):
        figures, peak = in_fresh_process(_huge, mean_degree, exponent)
        row(exponent, *figures, peak)


if __name__ == "__main__":
    hc.find_independent_set(geometric(2000), time_limit=1)
    for weights in None, np.arange(3000):
        hc.find_independent_set(nx.random_regular_graph(8, 3000, 0), weights=weights, time_limit=0.5)
        hc.find_independent_set(nx.random_regular_graph(8, 200, 0), time_limit=0.5)
    run_sections(proofs, searches, covers, pieces, huge)
