"""The kernels of the search for groups, against slow and obvious references."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.groups.louvain import partitions
from hiddenclique.groups.outside_ties import OutsideTies
from hiddenclique.groups.overlap import OverlapMeasure
from hiddenclique.groups.overlap_kernel import measure_pairs, new_paths, rank_members
from hiddenclique.groups.ranking import shared_members
from hiddenclique.groups.refiner import Refiner, Sizes
from hiddenclique.groups.seeds import seeds_of
from hiddenclique.groups.view import NullModel, View
from hiddenclique.theory.significance import expected_links, fit_weights


def view_of(graph):
    return View.of(adjacency_of(graph), NullModel.fit(graph.degrees(), graph.sides, np.zeros(graph.n, bool)))


def two_sided(seed):
    rng = np.random.default_rng(seed)
    return hc.as_graph(rng.random((70, 40)) < np.outer(rng.random(70), rng.random(40) ** 2), two_sided=True)


@pytest.mark.parametrize("seed", range(3))
def test_the_two_sided_null_expects_every_degree(seed):
    graph = two_sided(seed)
    x = fit_weights(graph.degrees(), graph.sides)
    expected = (np.minimum(1, np.outer(x, x)) * (graph.sides[:, None] != graph.sides)).sum(axis=1)
    assert expected == pytest.approx(graph.degrees(), rel=1e-3)
    assert expected_links(x, graph.sides) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_the_surprise_is_a_true_bound_and_survives_the_search(seed):
    rng = np.random.default_rng(seed)
    graph = two_sided(seed) if seed % 2 else hc.communities(110, rng=seed)
    view, matrix = view_of(graph), graph.to_numpy()
    refiner, sides = Refiner(view, Sizes(3, 40)), np.zeros(110, int) if graph.sides is None else graph.sides
    results = [
        found for found in refiner.improve([rng.choice(110, 9, False) for _ in range(20)]) if len(found.vertices)
    ]
    assert results
    for members, surprise in results:
        assert refiner.score([members])[0].surprise == pytest.approx(surprise, abs=1e-4)
        pairs = [(u, v) for u, v in combinations(members, 2) if graph.sides is None or sides[u] != sides[v]]
        q, k = np.mean([matrix[pair] for pair in pairs]), len(members)
        chances = [min(1 - 1e-9, view.model.x[u] * view.model.x[v]) for u, v in pairs]
        ratio = sum(math.log(q / p if matrix[e] else (1 - q) / (1 - p)) for e, p in zip(pairs, chances, strict=True))
        sets = math.prod(math.comb(int((sides == s).sum()), int((sides[members] == s).sum())) for s in (0, 1))
        assert surprise <= ratio - math.log(2 * math.sqrt(len(pairs)) * sets * k * (k + 1)) + 1e-4


def test_each_seed_is_the_best_pair_of_its_later_vertex():
    view = view_of(hc.communities(120, rng=0))
    matrix, x = view.graph.to_numpy().astype(int), view.model.x
    common, expected = matrix @ matrix, np.outer(matrix @ x, x) + 1e-12
    surprise = (common * np.log(np.maximum(common, 1) / expected) - common + expected) * (
        common > np.maximum(1, expected)
    )
    best = np.tril(surprise, -1).max(axis=1)
    later, earlier = seeds_of(view).T
    assert sorted(later) == np.flatnonzero(best).tolist()
    assert surprise[later, earlier] == pytest.approx(np.sort(best[later])[::-1])


def test_the_partition_is_about_as_good_as_that_of_networkx():
    graph = hc.communities(1500, rng=0)
    network = nx.from_scipy_sparse_array(graph.to_scipy())
    fine, coarse = partitions(view_of(graph))
    ours = nx.community.modularity(network, [np.flatnonzero(coarse == part) for part in range(coarse.max() + 1)])
    assert ours > 0.98 * nx.community.modularity(network, nx.community.louvain_communities(network, seed=0))
    assert len(set(zip(fine, coarse, strict=True))) == fine.max() + 1 > coarse.max() + 1


def slow_closeness(view, members):
    """Entry u, v is v's closeness to the member u, by listing every path."""
    graph = nx.from_numpy_array(view.graph.to_numpy())
    closeness = np.zeros((view.n, view.n))
    for u in members.tolist():
        for v in set(graph) - {u}:
            outside = graph.subgraph(set(graph) - set(members.tolist()) | {u, v})
            paths = [path[1:-1] for path in nx.all_simple_paths(outside, u, v, 3) if len(path) > 2]
            contacts = len(set(graph[v]) - set(members.tolist()))
            weights = (math.prod(1 / (graph.degree(inner) - 1) for inner in path) for path in paths)
            closeness[u, v] = sum(weights) / max(1, contacts)
    return closeness


def test_closeness_sums_the_short_paths_outside_the_set():
    view = view_of(hc.communities(60, 4, rng=0))
    members = np.arange(0, 60, 9)
    expected = slow_closeness(view, members)
    paths = new_paths(60)
    pairs = np.array(list(combinations(members, 2)))
    closeness = np.zeros(len(pairs))
    measure_pairs(view.network, paths, members, pairs, closeness)
    assert closeness / 2**20 == pytest.approx(expected[pairs[:, 0], pairs[:, 1]], abs=1e-5)

    ranks = np.zeros((len(members), 3), np.int64)
    rank_members(view.network, paths, members, members, np.tile(np.arange(60), (len(members), 1)), ranks)
    for member, (closer, _, controls) in zip(members, ranks, strict=True):
        to_the_rest = expected[members[members != member]].sum(axis=0)
        leads = np.delete(to_the_rest, members) - to_the_rest[member]
        assert np.count_nonzero(leads > 1e-5) <= closer <= np.count_nonzero(leads > -1e-5)
        assert controls == 60 - len(members)
    assert not any(values.any() for values in paths)


@pytest.mark.parametrize("make", [hc.communities, hc.chung_lu, lambda n, rng: hc.plant(n, 0, 0.2, rng=rng).graph])
def test_strangers_overlap_by_about_one_in_any_graph(make):
    graph, overlaps = make(1000, rng=0), []
    for seed in range(10):
        instance = hc.plant_into(graph, 20, rng=seed)
        overlaps += OverlapMeasure(OutsideTies(view_of(instance.graph), np.arange(1000))).of([instance.planted])
    assert np.mean([overlap.mean for overlap in overlaps]) == pytest.approx(1, abs=0.12)
    assert min(overlap.chance for overlap in overlaps) > 0.005


def test_shared_members():
    rng = np.random.default_rng(0)
    sets = [rng.choice(15, rng.integers(2, 9), False) for _ in range(30)]
    shared = shared_members(sets, 0.5)
    for a, b in combinations(range(30), 2):
        count = len(set(sets[a]) & set(sets[b]))
        assert shared[a].get(b) == shared[b].get(a) == (count if 2 * count > min(len(sets[a]), len(sets[b])) else None)
