"""The public benchmark graphs, with their vertices shuffled, and proofs beside other solvers.

The other solvers are optional; see `programs.py`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from common import FIRST_SEED, header, in_fresh_process, public_graphs, row, run_sections, seeds, timed
from programs import CLISATS, MOMC

import hiddenclique as hc

#: A proof that is stopped counts as having taken this long.
LIMIT = 30
#: These are left out, because their proofs take far longer than that in the published results of every solver.
BEYOND_REACH = r"brock800|C500|keller6|MANN_a81|hamming10-4|johnson32|p_hat1000-3|p_hat1500-[23]"


def load(entry, seed=FIRST_SEED):
    """A graph of the manifest, shuffled, and complemented if it asks for an independent set."""
    special = {"ca-netscience.mtx": {"format": "edgelist"}, "r55_42some.g6": {"index": 0}}
    graph = hc.read(entry["path"], **special.get(entry["path"].name, {}))
    graph = graph.subgraph(np.random.default_rng(seed).permutation(graph.n))
    return hc.complement(graph) if "complement" in entry["status"] else graph


def _sizes(told):
    header("graph", "n", "best known", "found", "upper bound", "by", "stopped", "seconds")
    for entry in public_graphs():
        best = int(entry["clique_number"])
        result = hc.find(load(entry), best if told else None, time_limit=60 if told else 30, rng=FIRST_SEED)
        assert result.upper_bound >= best, entry["file"]
        size = result.size if result.size >= best else f"**{result.size}**"
        row(
            entry["file"],
            int(entry["n"]),
            best,
            size,
            result.upper_bound,
            result.method,
            result.stopped,
            result.seconds,
        )


def told():
    _sizes(True)


def untold():
    _sizes(False)


def brock():
    header("graph, told k", "found of 7", "median (s)", "worst (s)")
    for entry in public_graphs():
        if re.search("brock[48]00", entry["file"]):
            best = int(entry["clique_number"])
            results = [hc.find(load(entry, seed), best, time_limit=60, rng=seed) for seed in seeds(7)]
            times = [result.seconds for result in results]
            row(entry["path"].name, sum(result.size == best for result in results), median(times), max(times))


def dimacs_entries():
    """The DIMACS graphs by name, each once."""
    entries = {
        re.sub(r"\.c(lq|ol).*", "", own["path"].name): own for own in public_graphs() if "dimacs/" in own["file"]
    }
    return {name: entry for name, entry in entries.items() if not re.match(BEYOND_REACH, name)}


def peers_on(path, best):
    """The timings of CliSAT in the better of its two orders, and of MoMC. A run is stopped once it has lost."""
    timings, limit = [], LIMIT
    for program in reversed(CLISATS):
        timings.append(program.run(path, best, limit))
        limit = min(limit, timings[-1].process or LIMIT)
    return min(timings, key=lambda own: own.process or LIMIT), MOMC.run(path, best, min(LIMIT, max(2, limit)))


def ours_on(path, best):
    """The seconds of our search and of the whole command, on one thread."""
    arguments = [sys.executable, "-m", "hiddenclique", "find", path, "--prove", "--threads", "1", "--json"]
    done, seconds = timed(subprocess.run, [*arguments, "--time-limit", str(LIMIT)], capture_output=True, check=True)
    answer = json.loads(done.stdout)
    assert answer["size"] <= best <= answer["upper_bound"]
    return (answer["seconds"], seconds) if answer["optimal"] else (None, None)


def proofs():
    header("seconds to prove", "our search", "process", "CliSAT's search", "process", "MoMC's search", "process")
    easy, hard = [], []
    # This compiles the search that keeps a colouring's order.
    hc.find(load(dimacs_entries()["keller5"]), prove=True, time_limit=1)
    with tempfile.TemporaryDirectory() as folder:
        for name, entry in dimacs_entries().items():
            path, best = str(Path(folder, "g.clq")), int(entry["clique_number"])
            hc.write(load(entry), path)
            times = [*ours_on(path, best), *(own for timing in peers_on(path, best) for own in timing)]
            row(name, *("stopped" if own is None else own for own in times))
            if any(times):
                times = [LIMIT if own is None else max(own, 1e-3) for own in times[:4]]
                (hard if max(times[0], times[2]) > 1 else easy).append(times)
    for title, rows in ("over a second", hard), ("the others", easy):
        row(f"geometric mean of {title}", *map(geometric_mean, zip(*rows, strict=True)), "", "")


def structured():
    """BHOSLIB, and the DIMACS files in the folder that HIDDENCLIQUE_STRUCTURED names. Both solvers must agree."""
    header("seconds of search", "size", "ours", "CliSAT's")
    graphs = {entry["path"].stem: load(entry) for entry in public_graphs() if "bhoslib/" in entry["file"]}
    folder = os.environ.get("HIDDENCLIQUE_STRUCTURED")
    for path in sorted(Path(folder).iterdir()) if folder else ():
        graphs[path.stem] = load({"path": path, "status": ""})
    with tempfile.TemporaryDirectory() as folder:
        for name, graph in graphs.items():
            result = hc.find(graph, prove=True, threads=1, time_limit=LIMIT)
            hc.write(graph, path := Path(folder, "g.clq"))
            theirs = peers_on(str(path), result.size)[0].solve
            row(
                name,
                result.size,
                result.seconds if result.optimal else "stopped",
                "stopped" if theirs is None else theirs,
            )


def two_threads():
    header("seconds to prove", "one thread", "two", "ratio")
    for name in "p_hat500-3", "sanr400_0.7", "MANN_a45":
        graph = load(dimacs_entries()[name])
        one, two = (hc.find(graph, prove=True, threads=threads, time_limit=None).seconds for threads in (1, 2))
        row(name, one, two, one / two)


def _heavy_tailed(exponent):
    graph = hc.plant_into(hc.chung_lu(1_000_000, 20, exponent, rng=FIRST_SEED), 60, rng=FIRST_SEED).graph
    result = hc.find(graph)
    return graph.m, result.size, result.optimal, result.seconds


def million():
    header("exponent", "edges", "size", "optimal", "seconds", "peak with generation (GB)")
    for exponent in 2.2, 2.3, 2.5, 3.0:
        figures, peak = in_fresh_process(_heavy_tailed, exponent)
        row(exponent, *figures, peak)


if __name__ == "__main__":
    run_sections(told, untold, brock, proofs, structured, two_threads, million)
