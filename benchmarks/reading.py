"""Reading files: the time and peak memory of a fresh process, and how often a random layout is read right.

If HIDDENCLIQUE_BESIDE names the `src` folder of another version, that version is measured in turn with this one.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from common import header, row, run_sections, seeds, timed

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of, relabelled

ROOT = Path(__file__).parents[1]
VERSIONS = [ROOT / "src", *filter(None, [os.environ.get("HIDDENCLIQUE_BESIDE")])]
TIMED_ROWS = 10_000_000
READ = """
import sys, time, hiddenclique as hc
read, start = hc.read, time.perf_counter()
edges = read(sys.argv[1]).m
seconds = time.perf_counter() - start
print(edges, seconds, next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def _python(version, *arguments):
    environment = os.environ | {"PYTHONPATH": str(version), "PYTHONDONTWRITEBYTECODE": ""}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True).stdout


def _write(path, graph, names, weighted=False):
    labels = [names(v * 7919 % graph.n) for v in range(graph.n)]
    hc.write(relabelled(graph, labels), path)
    if weighted:
        lines = path.read_bytes().splitlines()
        path.write_bytes(b"".join(b"%b %d\n" % (line, 1 + i % 997) for i, line in enumerate(lines)))


def _compare(title, path, edges, versions=VERSIONS):
    """The median of five runs of each version, taken in turn after one that compiles."""
    runs = np.array([[_python(version, "-c", READ, path).split() for version in versions] for _ in range(6)], float)
    assert (runs[:, :, 0] == edges).all()
    row(title, *(figure for _, seconds, peak in np.median(runs[1:], axis=0) for figure in (seconds, peak * 1024 / 1e9)))


def files():
    header("ten million edges", *["seconds", "peak (GB)"] * len(VERSIONS))
    graph = hc.plant(1_000_000, 0, 2e-5, rng=seeds(1)[0]).graph
    with tempfile.TemporaryDirectory() as folder:
        for title, name, *style in (
            ("numeric edge list", "g.txt", str),
            ("the same with weights", "g.txt", str, True),
            ("edge list of 18-digit ids", "g.txt", lambda v: str(10**17 + v)),
            ("DIMACS text", "g.clq", str),
            ("CSV of names", "g.csv", "user_{}".format),
        ):
            _write(path := Path(folder, name), graph, *style)
            _compare(title, path, graph.m)
        with path.open("ab") as stream:
            stream.write(b'5" disk , user_1\n')
        _compare("the same with one odd row", path, graph.m + 1, VERSIONS[:1])


def _write_log(path, ends, cells):
    columns = ends if cells is None else ends | {"time": cells}
    with path.open("wb") as stream:
        stream.write(f"{','.join(columns)}\n".encode())
        options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")
        pyarrow.csv.write_csv(pa.table(columns), stream, options)


def times():
    """The same rows without times and with them: the median of five runs, taken in turn after one that compiles."""
    rng = np.random.default_rng(seeds(1)[0])
    accounts = rng.integers(TIMED_ROWS // 10, size=(2, TIMED_ROWS))
    names = [pc.binary_join_element_wise("user", pa.array(end).cast("str"), "_") for end in accounts]
    ends = dict(zip(("source", "target"), names, strict=True))
    epoch = pa.array(rng.integers(1_700_000_000, 1_730_000_000, TIMED_ROWS))
    moments = epoch.cast(pa.timestamp("s"))
    styles = {
        "no times": None,
        "seconds since 1970": epoch,
        "2024-03-14T16:28:05Z": pc.strftime(moments, "%Y-%m-%dT%H:%M:%SZ"),
        "03/14/2024 04:28 PM": pc.strftime(moments, "%m/%d/%Y %I:%M %p"),
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.csv") for number in range(len(styles))]
        for path, cells in zip(paths, styles.values(), strict=True):
            _write_log(path, ends, cells)
        runs = np.array([[_python(VERSIONS[0], "-c", READ, path).split() for path in paths] for _ in range(6)], float)
    assert np.ptp(runs[:, :, 0]) == 0
    medians = np.median(runs[1:], axis=0)
    _, plain_seconds, plain_peak = medians[0]
    header(f"{TIMED_ROWS:,} rows", "seconds", "ratio", "peak (GB)", "ratio")
    for title, (_, seconds, peak) in zip(styles, medians, strict=True):
        row(title, seconds, seconds / plain_seconds, peak * 1024 / 1e9, peak / plain_peak)


def start():
    header("`find` on the karate club", *["seconds"] * len(VERSIONS))
    command = "-m", "hiddenclique", "find", ROOT / "examples" / "karate.txt"
    runs = [[timed(_python, version, *command)[1] for version in VERSIONS] for _ in range(22)]
    row("median of 21", *map(statistics.median, zip(*runs[1:], strict=True)))


def numbering():
    """Our kernel beside Arrow's own way to number distinct strings."""
    from hiddenclique.io.tables.name_index import NameIndex

    header("twenty million names", "kernel (s)", "Arrow (s)")
    numbers = pa.array(
        np.concatenate(all_edges(adjacency_of(hc.plant(1_000_000, 0, 2e-5, rng=0).graph))) * 7919 % 10**6
    ).cast("str")
    for title, names in ("numbers", numbers), ("words", pc.binary_join_element_wise("user", numbers, "_")):
        row(title, timed(NameIndex().number, pa.chunked_array([names]))[1], timed(names.dictionary_encode)[1])


def layouts():
    sys.path.insert(0, str(ROOT / "tests"))
    from layouts import outcome, random_layout

    header("10,000 layouts", "right", "refused, with advice that works", "refused otherwise", "misread")
    with tempfile.TemporaryDirectory() as folder:
        drawn = map(random_layout, seeds(10_000))
        counts = Counter((layout.options["header"], outcome(layout, Path(folder, "table.txt"))) for layout in drawn)
    for title, titled in ("with a header", True), ("without", False):
        row(title, *(counts[titled, kind] for kind in ("right", "refused", "stuck", "misread")))


if __name__ == "__main__":
    run_sections(files, times, start, numbering, layouts)
