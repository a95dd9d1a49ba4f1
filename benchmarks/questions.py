"""The heaviest clique, listing and counting, and independent sets. `programs.py` has the optional peers."""

import csv
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from common import FIRST_SEED, data_folder, header, in_fresh_process, row, run_sections, timed
from programs import HBBMC, PIVOTER, TSM, WE_GOT_YOU_COVERED

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of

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


def covers():
    header("30 s on one thread", "known", "found", "bound", "vertices left by the reductions", "seconds")
    for name, graph, cover in _known("covers"):
        # The known size only ends the search, which otherwise runs to its limit.
        result = hc.find_independent_set(graph, graph.n - cover, threads=1, rng=FIRST_SEED)
        row(name, graph.n - cover, result.size, result.upper_bound, result.trace["vertices left"], result.seconds)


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
    run_sections(heaviest, counting, independent, covers, huge)
