"""`find_groups` with no options, on cells and rings that are added to real networks, and on protein complexes."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path
from statistics import median

import numpy as np
import scipy.sparse
from common import FIRST_SEED, data_folder, header, public_graphs, row, run_sections, seeds, timed
from scipy.optimize import linear_sum_assignment

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, from_table
from hiddenclique.graph.sparse import from_edges
from hiddenclique.groups.refiner import Refiner, Sizes
from hiddenclique.groups.view import NullModel, View

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from usual_groups import lfr, projection, three_teams

#: The size and density of each cell.
CELLS = (10, 1.0), (15, 0.8), (20, 0.5), (30, 0.3)
#: The graphs for each network and cell.
RUNS = int(os.environ.get("HIDDENCLIQUE_RUNS", "10"))
#: Unless HIDDENCLIQUE_NETWORKS names a folder of other edge lists, the networks are those of the manifest.
OTHER_NETWORKS = os.environ.get("HIDDENCLIQUE_NETWORKS")


def jaccard(a, b):
    return len(set(a) & set(b)) / len(set(a) | set(b))


def f1(a, b):
    return 2 * len(set(a) & set(b)) / (len(a) + len(b))


def place(groups, truth, measure=jaccard, bar=0.8):
    """The rank of the first group that matches, from 1, or infinity."""
    return next((i for i, group in enumerate(groups, 1) if measure(group.vertices, truth) >= bar), np.inf)


def networks():
    """The one-sided real networks of over 900 vertices, by name."""
    paths = [entry["path"] for entry in public_graphs() if entry["file"].startswith("real/") and int(entry["n"]) > 900]
    if OTHER_NETWORKS:
        paths = sorted(Path(OTHER_NETWORKS).iterdir())
    graphs = {path.name: hc.read(path) for path in paths}
    return {name: graph for name, graph in graphs.items() if graph.sides is None}


def with_edges(graph, tails, heads, sides=None):
    """The graph with more edges, and with no weights. `sides` may add vertices."""
    sides, old = graph.sides if sides is None else sides, all_edges(adjacency_of(graph))
    larger = from_edges(graph.n if sides is None else len(sides), np.append(old[0], tails), np.append(old[1], heads))
    return Graph(larger, sides=sides)


def with_cells(graph, cells, seed, by_degree=False):
    """The graph with edges added among random vertices, and each cell's members."""
    rng, degrees = np.random.default_rng([seed, *(k for k, _ in cells)]), graph.degrees()
    chosen = rng.choice(
        graph.n, sum(k for k, _ in cells), replace=False, p=degrees / degrees.sum() if by_degree else None
    )
    members = np.split(chosen, np.cumsum([k for k, _ in cells])[:-1])
    for cell, (k, q) in zip(members, cells, strict=True):
        graph = with_edges(graph, *cell[np.argwhere(np.triu(rng.random((k, k)) < q, 1)).T])
    return graph, [cell.tolist() for cell in members]


def is_significant(graph, members):
    """Whether a set is significant when it is scored directly."""
    view = View.of(adjacency_of(graph), NullModel.fit(graph.degrees(), None, np.zeros(graph.n, bool)))
    (scored,) = Refiner(view, Sizes(3, len(members))).score([np.array(members)])
    return scored.significant


def _cells(by_degree):
    header("first, and in the first three, of those that are significant", *(f"{k} at {q}" for k, q in CELLS), "all")

    def tally(places):
        return f"{places.count(1)}, {sum(rank <= 3 for rank in places)} of {len(places)}"

    everything = []
    for name, graph in networks().items():
        by_cell = []
        for cell in CELLS:
            planted = (with_cells(graph, [cell], seed, by_degree) for seed in seeds(RUNS))
            significant = [(larger, members) for larger, (members,) in planted if is_significant(larger, members)]
            by_cell.append([place(hc.find_groups(larger), members) for larger, members in significant])
        places = list(chain(*by_cell))
        row(name, *map(tally, by_cell), tally(places))
        everything += places
    row("all", tally(everything))


def cells():
    _cells(by_degree=False)


def by_degree():
    _cells(by_degree=True)


def two_cells():
    header("two cells at once", "both in the first two", "both in the first three")
    for name, graph in networks().items():
        worst = []
        for seed in seeds(12):
            larger, members = with_cells(graph, [CELLS[seed % 4], CELLS[(seed + 1 + seed // 4 % 3) % 4]], seed)
            found = hc.find_groups(larger)
            worst.append(max(place(found, cell) for cell in members))
        row(name, *(f"{sum(rank <= most for rank in worst)} of 12" for most in (2, 3)))


def natural():
    header("nothing planted", "hidden", "communities", "sizes of the first hidden groups", "seconds")
    for name, graph in networks().items():
        found = hc.find_groups(graph)
        sizes = ", ".join(str(group.size) for group in found if group.hidden)
        row(name, found.counts["hidden"], found.counts["community"], sizes, found.seconds)


def usual():
    header("nothing planted, 9 graphs", "most hidden", "hidden in all", "groups in all")
    for make in projection, three_teams, lfr:
        found = [hc.find_groups(make(seed)) for seed in seeds(9)]
        hidden = [groups.counts["hidden"] for groups in found]
        row(make.__name__, max(hidden), sum(hidden), sum(groups.total for groups in found))


def around():
    header("around two members", "the cell first", "median (s)", "worst (s)")
    for name, graph in networks().items():
        places, times = [], []
        for cell in CELLS:
            for seed in seeds(10):
                larger, (members,) = with_cells(graph, [cell], seed)
                found, seconds = timed(hc.find_groups, larger, around=members[:2])
                places, times = [*places, place(found, members)], [*times, seconds]
        row(name, f"{places.count(1)} of {len(places)}", median(times), max(times))


def ratings(seed, users=2000, items=1000, tastes=8, filled=0.06):
    """A rating matrix. Users and items differ in activity, and a user favours their own taste fivefold."""
    rng = np.random.default_rng(seed)
    liked = rng.integers(tastes, size=(users, 1)) == rng.integers(tastes, size=items)
    odds = np.outer(rng.lognormal(0, 0.7, users), rng.lognormal(0, 0.9, items)) * np.where(liked, 5, 1)
    for _ in range(20):
        odds *= filled / np.minimum(odds, 1).mean()
    return hc.as_graph(rng.random(odds.shape) < odds, two_sided=True)


def two_sided_networks():
    folder = data_folder() / "two-sided"
    return {
        "cond-mat": hc.read(folder / "out.opsahl-collaboration"),
        "YelpChi": hc.read(folder / "yelpchi_metadata.gz"),
    }


def rings():
    header("first, and in the first three, of 20", "30 × 10 at 1", "20 × 20 at 0.7")
    for name, graph in (two_sided_networks() | {"ratings": None}).items():
        cells = []
        for a, b, q in (30, 10, 1.0), (20, 20, 0.7):
            places = []
            for seed in seeds(20):
                rng, base = np.random.default_rng([seed, a]), graph or ratings(seed)
                rows, columns = (rng.choice(np.flatnonzero(base.sides == s), k, False) for s, k in enumerate((a, b)))
                i, j = np.nonzero(rng.random((a, b)) < q)
                found = hc.find_groups(with_edges(base, rows[i], columns[j]))
                places.append(place(found, [*rows, *columns], f1, 0.9))
            cells.append(f"{places.count(1)}, {sum(rank <= 3 for rank in places)}")
        row(name, *cells)


def with_fraud(graph, kind, seed, size=200, density=0.05):
    """The test of Hooi and others: new columns, and rows that are linked to them and may be camouflaged."""
    rng, columns = np.random.default_rng(seed), graph.n + np.arange(size)
    honest_rows, honest_columns = (np.flatnonzero(graph.sides == side) for side in (0, 1))
    rows = rng.choice(honest_rows, size, replace=False) if kind == "hijacked" else columns + size
    i, j = np.nonzero(rng.random((size, size)) < density)
    tails, heads = rows[i], columns[j]
    if kind in ("random", "biased"):
        odds = graph.degrees()[honest_columns] ** (kind == "biased")
        tails, heads = np.tile(tails, 2), np.append(heads, rng.choice(honest_columns, len(i), p=odds / odds.sum()))
    sides = np.concatenate([graph.sides, np.ones(size), np.zeros(size * (kind != "hijacked"))]).astype(np.int8)
    return with_edges(graph, tails, heads, sides), [*rows, *columns]


def fraudar_blocks(graph):
    from fraudar.export import greedy

    rows, columns = (np.flatnonzero(graph.sides == side) for side in (0, 1))
    matrix = scipy.sparse.csr_matrix(graph.to_scipy()[rows][:, columns]).astype(int)
    with contextlib.redirect_stdout(io.StringIO()):
        blocks = greedy.detectMultiple(matrix, greedy.logWeightedAveDegree, 3)
    return [[*rows[list(i)], *columns[list(j)]] for (i, j), _ in blocks]


def fraud():
    header(
        "best F1 of the first three, in 5 runs",
        "ours: least",
        "worst rank",
        "FRAUDAR: most",
        "runs behind it",
        "ours (s)",
        "FRAUDAR (s)",
    )
    for name, graph in two_sided_networks().items():
        for kind in "none", "random", "biased", "hijacked":
            runs = []
            for seed in seeds(5):
                larger, truth = with_fraud(graph, kind, seed)
                (found, seconds), (blocks, slower) = timed(hc.find_groups, larger), timed(fraudar_blocks, larger)
                ours = max((f1(group.vertices, truth) for group in found[:3]), default=0.0)
                runs.append(
                    (ours, place(found, truth, f1, 0.9), max(f1(block, truth) for block in blocks), seconds, slower)
                )
            ours, places, theirs, seconds, slower = np.array(runs).T
            figures = (
                ours.min(),
                places.max(),
                theirs.max(),
                int((ours < theirs).sum()),
                median(seconds),
                median(slower),
            )
            row(f"{name}, {kind}", *figures)


def weighted(seed, heavier):
    """G(2000, 0.3) with log-normal weights, which are so many times heavier among its first 40 vertices."""
    rng, graph = np.random.default_rng(seed), hc.plant(2000, 0, 0.3, rng=seed).graph
    tails, heads = all_edges(adjacency_of(graph))
    weights = rng.lognormal(0, 1, graph.m) * np.where(heads < 40, heavier, 1)
    return from_table(Edges.of(graph.labels, tails, heads, weights))


def weights():
    header("G(2000, 0.3) with log-normal weights", "outcome", "median (s)")
    found = [hc.find_groups(weighted(seed, 10)) for seed in seeds(20)]
    row(
        "40 vertices ten times heavier",
        f"first in {sum(place(groups, range(40)) == 1 for groups in found)} of 20",
        median(groups.seconds for groups in found),
    )
    found = [hc.find_groups(weighted(seed, 1)) for seed in seeds(100)]
    row("none heavier", f"a group in {sum(map(bool, found))} of 100", median(groups.seconds for groups in found))


def matching_ratio(references, groups):
    """The maximum matching ratio of Nepusz, Yu and Paccanaro."""
    overlaps = np.array([[len(a & b) ** 2 / (len(a) * len(b)) for b in groups] for a in references])
    overlaps *= overlaps > 0.2
    return float(overlaps[linear_sum_assignment(overlaps, maximize=True)].sum()) / len(references)


def yeast():
    """Each network's name, graph and known complexes, and the number of groups that ClusterONE 0.93 reports for it."""
    folder = data_folder() / "complexes"
    known = [set(line.split()) for line in (folder / "mips_3_100.txt").read_text().splitlines()]
    for name, count in ("collins2007", 195), ("gavin2006_socioaffinities_rescaled", 196), ("krogan2006_core", 522):
        graph = hc.read(folder / f"{name}.txt")
        cut = [(frozenset(whole.intersection(graph.labels)), len(whole)) for whole in known]
        yield name, graph, {part for part, size in cut if max(3, size / 2) <= len(part) <= 100}, count


def complexes():
    header("network", "groups", "MMR", "all groups", "their MMR", "seconds")
    for name, graph, references, count in yeast():
        found = hc.find_groups(graph, top=None, candidates=True)
        groups = [set(group.vertices) for group in found]
        ratios = [matching_ratio(references, some) for some in (groups[:count], groups)]
        row(name, len(groups[:count]), ratios[0], len(groups), ratios[1], found.seconds)


def ten_million():
    header("the whole command, on ten million edges", "edges", "rank", "groups", "seconds", "peak (GB)")
    for cell in CELLS[0], CELLS[3]:
        graph, (members,) = with_cells(hc.communities(1_000_000, 15.4, rng=FIRST_SEED), [cell], FIRST_SEED)
        with tempfile.TemporaryDirectory() as folder:
            hc.write(graph, Path(folder, "graph.txt"))
            start = time.perf_counter()
            command = [sys.executable, "-m", "hiddenclique", "groups", "graph.txt", "--json"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
                answer, (_, _, usage) = json.load(process.stdout), os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        matches = [jaccard([*map(int, group["vertices"])], members) >= 0.8 for group in answer["groups"]]
        rank = matches.index(True) + 1 if any(matches) else "none"
        row("{} at {}".format(*cell), graph.m, rank, answer["total"], seconds, usage.ru_maxrss * 1024 / 1e9)


if __name__ == "__main__":
    hc.find_groups(weighted(0, 10))
    run_sections(cells, by_degree, two_cells, natural, usual, around, rings, fraud, weights, complexes, ten_million)
