"""Weights, listing, certificates and clique search as a subroutine. `programs.py` has the optional peers."""

import csv
import ctypes
import os
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from common import FIRST_SEED, data_folder, header, public_graphs, row, run_sections, seeds, timed
from programs import HBBMC, PIVOTER, TSM, WE_GOT_YOU_COVERED
from scipy.spatial.distance import pdist, squareform

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.certificates import checker

#: A proof that is stopped counts as having taken this long.
LIMIT = 60


def _known(folder):
    """The graphs of a folder by name, each with its known value."""
    with (data_folder() / "ANSWERS.tsv").open() as answers:
        entries = [entry for entry in csv.DictReader(answers, delimiter="\t") if entry["file"].startswith(folder)]
    return [(Path(own["file"]).name, hc.read(data_folder() / own["file"]), int(own["known_value"])) for own in entries]


def heaviest():
    header("one thread", "known value within 0.5 s", "our proof (s)", "TSM-MWC (s)")
    pairs = []
    with tempfile.TemporaryDirectory() as folder:
        for name, graph, known in _known("weighted"):
            reached = hc.find(graph, time_limit=0.5, threads=1, rng=FIRST_SEED).weight == known
            result = hc.find(graph, prove=True, time_limit=LIMIT, threads=1, rng=FIRST_SEED)
            assert result.weight <= known <= result.upper_bound
            hc.write(graph, path := Path(folder, "g.clq"))
            pairs.append((result.seconds, (TSM and TSM.run(path, known, LIMIT).solve) or float(LIMIT)))
            row(name, reached, result.seconds if result.optimal else "not proved", pairs[-1][1] if TSM else "")
    row("geometric mean", "", *map(geometric_mean, zip(*pairs, strict=True)))


def _median_seconds(call):
    return median(timed(call)[1] for _ in range(5))


def _peer(program, graph, expected, first_line="", start=0):
    """The median of a program's own seconds on a list of the graph's edges."""
    with tempfile.TemporaryDirectory() as folder:
        path, ends = Path(folder, "g.edges"), np.column_stack(all_edges(adjacency_of(graph))) + start
        np.savetxt(path, ends, "%d", header=first_line.format(n=graph.n, m=graph.m), comments="")
        return median(program.run(path, expected).solve for _ in range(5)) if program else ""


def counting():
    import igraph

    header("Email-Enron, one thread", "cliques", "ours (s)", "peer", "its seconds")
    graph = hc.read(data_folder() / "real" / "Email-Enron.txt")
    maximal, every = hc.count_maximal_cliques(graph), hc.count_cliques(graph)
    seconds = _median_seconds(lambda: hc.count_maximal_cliques(graph, threads=1))
    row("counting the maximal cliques", maximal, seconds, "HBBMC", _peer(HBBMC, graph, maximal))
    theirs = igraph.Graph(graph.n, np.column_stack(all_edges(adjacency_of(graph))).tolist())
    assert len(theirs.maximal_cliques()) == maximal
    seconds = _median_seconds(lambda: list(hc.maximal_cliques(graph, threads=1)))
    row("listing them", maximal, seconds, "igraph", _median_seconds(theirs.maximal_cliques))
    total, seconds = sum(every.values()), _median_seconds(lambda: hc.count_cliques(graph, threads=1))
    # Pivoter counts the empty clique too.
    row("counting all by size", total, seconds, "Pivoter", _peer(PIVOTER, graph, total + 1, "{n} {m}"))
    row("listing those of size 4", every[4], timed(lambda: list(hc.cliques(graph, 4, threads=1)))[1], "", "")


def independent():
    header("one thread", "size", "proved", "search (s)", "with reading (s)", "WeGotYouCovered's process (s)")
    for name in "Email-Enron.txt", "CA-HepPh.txt", "CA-GrQc.txt":
        graph = hc.read(path := data_folder() / "real" / name)
        result = hc.find_independent_set(graph)
        alone = _median_seconds(lambda graph=graph: hc.find_independent_set(graph, threads=1))
        whole = _median_seconds(lambda path=path: hc.find_independent_set(hc.read(path), threads=1))
        theirs = _peer(WE_GOT_YOU_COVERED, graph, graph.n - result.size, "p td {n} {m}", start=1)
        row(name, result.size, result.optimal, alone, whole, theirs)


def _graphs(*names):
    return {name: hc.read(data_folder() / name) for name in names}


def best_cliques():
    header("seconds on one thread", "proof", "maximum cliques", "their number", "min_size", "top 10")
    names = "p_hat300-3.clq.b", "brock200_1.clq.b", "C125.9.clq", "sanr400_0.5.clq.b", "p_hat500-3.clq.b"
    graphs = _graphs(*(f"dimacs/{name}" for name in names), "real/Email-Enron.txt", "weighted/brock200_2.clq")
    for name, graph in (graphs | _graphs("weighted/C250.9.clq")).items():
        result, proof = timed(hc.find, graph, prove=True, threads=1)
        best, seconds = timed(lambda graph=graph: list(hc.maximum_cliques(graph, threads=1)))
        sized = "" if result.weighted else timed(hc.count_maximal_cliques, graph, result.size, threads=1)[1]
        row(name, proof, seconds, len(best), sized, timed(hc.top_cliques, graph, threads=1)[1])


def certificates():
    header("one thread", "search and writing (s)", "MB", "checking (s)")
    names = [entry["file"] for entry in public_graphs() if entry["file"].startswith("real/") and int(entry["n"]) > 900]
    for name, graph in _graphs(*names, "dimacs/brock200_1.clq.b", "dimacs/p_hat300-3.clq.b").items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "proof")
            result, seconds = timed(hc.find, graph, certificate=path, threads=1)
            labels = list(map(str, graph.labels))
            edges = [(labels[u], labels[v]) for u, v in np.column_stack(all_edges(adjacency_of(graph))).tolist()]
            (_, value), checking = timed(checker.check, path, edges, {})
            assert value == result.size
            row(name, seconds, path.stat().st_size / 1e6, checking)


def consistency_matrix(n, outliers, seed):
    """Which matches between two clouds of points in a unit cube keep their distance, with noise of at most 0.01."""
    rng = np.random.default_rng(seed)
    before = rng.random((n, 3))
    after = before + rng.uniform(-1, 1, (n, 3)) * 0.01 / np.sqrt(3)
    wrong = rng.permutation(n)[: int(outliers * n)]
    after[wrong] = rng.random((len(wrong), 3)) * (1, 5)[seed % 2]
    return squareform(np.abs(pdist(before) - pdist(after)) <= 0.02)


def _pmc(matrix):
    """PMC's size, and its seconds with and without listing the edges.

    The variable PMC names a library whose `largest(n, offsets, neighbours)` runs it on one thread.
    """
    n = len(matrix)
    entries, listing = timed(lambda: np.flatnonzero(matrix))
    lists, cutting = timed(lambda: (np.searchsorted(entries, n * np.arange(n + 1)), (entries % n).astype(np.int32)))
    size, search = timed(ctypes.CDLL(os.environ["PMC"]).largest, n, *(own.ctypes for own in lists))
    return size, listing + cutting + search, search


def registration():
    header("n", "outliers", "density", "ours (ms)", "with `exact`", "PMC", "PMC from its own lists")
    for n, outliers, seed in product((1000, 5000, 10_000), (0.9, 0.99), seeds(2)):
        matrix = consistency_matrix(n, outliers, seed)
        times = [_median_seconds(partial(hc.find, matrix, method=name, threads=1)) for name in ("auto", "exact")]
        size, *theirs = _pmc(matrix) if "PMC" in os.environ else (None,)
        assert size in (None, hc.find(matrix).size)
        row(n, outliers, float(matrix.mean()), *(1000 * own for own in times + theirs))


if __name__ == "__main__":
    small = hc.plant(100, 0, 0.8, rng=0).graph
    for given in None, np.arange(100):
        hc.top_cliques(small, weights=given)
    run_sections(heaviest, counting, best_cliques, certificates, registration, independent)
