"""What the benchmarks share: tables, timing, the public graphs, and a process's peak memory."""

import csv
import multiprocessing
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import hiddenclique as hc

#: Constants were tuned on seeds below this. Set HIDDENCLIQUE_SEED to measure on others.
FIRST_SEED = int(os.environ.get("HIDDENCLIQUE_SEED", "1000"))


def seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count)


def header(*titles):
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def row(*cells):
    shown = (f"{cell:.3g}" if isinstance(cell, float) else f"{cell:,}" if type(cell) is int else cell for cell in cells)
    print("| " + " | ".join(map(str, shown)) + " |", flush=True)


def timed(function, *arguments, **options):
    """A call's result and its seconds."""
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def warm_up():
    """Compile or load the kernels, so that no timing holds that."""
    for n, p in (1500, 0.5), (3000, 0.01):
        graph = hc.plant(n, 3, p, rng=0).graph
        hc.find(graph, time_limit=0.7)
        graph.matvec(graph.degrees())


def _measured(function, arguments):
    return function(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def in_fresh_process(function, *arguments):
    """A call's result, and the peak gigabytes of a new process that made it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measured, function, arguments).result()


def data_folder():
    """The folder that HIDDENCLIQUE_DATA names."""
    if "HIDDENCLIQUE_DATA" not in os.environ:
        sys.exit("set HIDDENCLIQUE_DATA to the folder of public graphs")
    return Path(os.environ["HIDDENCLIQUE_DATA"])


def public_graphs():
    """The rows of the manifest in HIDDENCLIQUE_DATA, each with its `path`."""
    folder = data_folder()
    with (folder / "MANIFEST.tsv").open() as manifest:
        return [entry | {"path": folder / entry["file"]} for entry in csv.DictReader(manifest, delimiter="\t")]


def run_sections(*sections):
    """Run the functions that the command line names, or all of them."""
    names = {section.__name__: section for section in sections}
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"no section {', '.join(unknown)}; there are {', '.join(names)}")
    warm_up()
    for name in sys.argv[1:] or names:
        names[name]()
