"""`find_groups` on planted groups, and on graphs with nothing planted."""

from statistics import median

import numpy as np
from cells import jaccard
from common import FIRST_SEED, header, in_fresh_process, public_graphs, row, run_sections, seeds

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.graph.sparse import from_edges

REAL = "CA-GrQc.txt", "wiki-Vote.txt", "bio-grid-human.edges", "Email-Enron.txt"


def among_non_hubs(graph, k, q, seed):
    """An instance whose set has no vertex from the top 5% of the degrees."""
    hub = np.quantile(graph.degrees(), 0.95)
    instances = (hc.plant_into(graph, k, q, rng=1000 * seed + attempt) for attempt in range(1000))
    return next(x for x in instances if graph.degrees()[x.planted].max() < hub)


def _first(title, instances, bar):
    outcomes = [(hc.find_groups(x.graph), x.vertices) for x in instances]
    hits = sum(bool(found) and jaccard(found[0].vertices, truth) >= bar for found, truth in outcomes)
    row(title, bar, f"{hits} of {len(outcomes)}", median(found.seconds for found, _ in outcomes))


def planted():
    header("graph", "Jaccard at least", "ranked first", "median (s)")
    for k, q in (12, 1.0), (25, 0.7), (30, 0.4):
        instances = (among_non_hubs(hc.chung_lu(5000, rng=seed), k, q, seed) for seed in seeds(20))
        _first(f"Chung-Lu, {k} at {q}", instances, 0.9)
    _first("G(4000, 0.3, 60, 0.8)", (hc.plant(4000, 60, 0.3, 0.8, rng=seed) for seed in seeds(20)), 0.95)


def three():
    header("three groups in one graph", "all three with Jaccard 0.9")
    for title, make, groups in (
        ("Chung-Lu", lambda seed: hc.chung_lu(5000, rng=seed), [(12, 1.0), (25, 0.7), (30, 0.4)]),
        ("G(4000, 0.3)", lambda seed: hc.plant(4000, 0, 0.3, rng=seed).graph, [(60, 0.8), (70, 0.8), (50, 1.0)]),
    ):
        hits = 0
        for seed in seeds(10):
            graph, truths = make(seed), []
            for k, q in groups:
                instance = hc.plant_into(graph, k, q, rng=100 * seed + k)
                graph, truths = instance.graph, [*truths, instance.vertices]
            found = hc.find_groups(graph)
            hits += all(any(jaccard(group.vertices, truth) >= 0.9 for group in found) for truth in truths)
        row(title, f"{hits} of 10")


def rewired(graph, seed):
    """The graph after some twenty double edge swaps for each edge, which keep every degree."""
    rng, edges = np.random.default_rng(seed), np.array(all_edges(adjacency_of(graph)), np.int64).T

    def keys(pairs):
        return pairs.min(axis=1) << 32 | pairs.max(axis=1)

    for _ in range(20):
        edges = edges[rng.permutation(len(edges))]
        edges = np.where(rng.random((len(edges), 1)) < 0.5, edges, edges[:, ::-1])
        half = len(edges) // 2
        old = edges[: 2 * half]
        new = np.column_stack([old[:, 0], np.roll(old[:, 1], half)])
        _, places, counts = np.unique(np.concatenate([keys(new), keys(edges)]), return_inverse=True, return_counts=True)
        fine = (counts[places[: 2 * half]] == 1) & (new[:, 0] != new[:, 1])
        fine &= np.roll(fine, half)
        old[fine] = new[fine]
    return Graph(from_edges(graph.n, *edges.T))


def _real_graphs():
    return {entry["path"].name: entry["path"] for entry in public_graphs()}


def nothing():
    header("nothing planted", "graphs with a group", "median (s)")
    names = [*REAL, "facebook_combined.txt", "email-Eu-core.txt", "polblogs.graph", "asoiaf-all-edges.csv"]
    real = [hc.read(_real_graphs()[name]) for name in [*names, "YeastS.net", "football.gml"]]
    for title, make in (
        ("Chung-Lu", lambda seed: hc.chung_lu(5000, rng=seed)),
        ("ten real networks, rewired", lambda seed: rewired(real[seed % 10], seed)),
        ("G(5000, 0.002)", lambda seed: hc.plant(5000, 0, 0.002, rng=seed).graph),
        ("G(1500, 0.5)", lambda seed: hc.plant(1500, 0, rng=seed).graph),
    ):
        outcomes = [hc.find_groups(make(seed)) for seed in seeds(100)]
        row(title, f"{sum(map(bool, outcomes))} of 100", median(found.seconds for found in outcomes))


def _million():
    instance = hc.plant_into(hc.chung_lu(1_000_000, 22, rng=FIRST_SEED), 30, 0.7, rng=FIRST_SEED)
    found = hc.find_groups(instance.graph, time_limit=60)
    return instance.graph.m, jaccard(found[0].vertices, instance.vertices), found.stopped, found.seconds


def million():
    header("edges, on a million vertices", "Jaccard of the first", "stopped", "seconds", "peak (GB)")
    figures, peak = in_fresh_process(_million)
    row(*figures, peak)


if __name__ == "__main__":
    run_sections(planted, three, nothing, million)
