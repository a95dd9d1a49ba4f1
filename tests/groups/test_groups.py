import math

import networkx as nx
import numpy as np
import pytest
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.groups import search
from hiddenclique.theory import significance


def jaccard(a, b):
    return len(set(a) & set(b)) / len(set(a) | set(b))


@pytest.mark.parametrize(("k", "q"), [(12, 1), (25, 0.7), (30, 0.4)])
@pytest.mark.parametrize("seed", range(2))
def test_ranks_the_planted_group_first_where_the_largest_clique_is_the_hubs(k, q, seed):
    instance = hc.plant_into(hc.chung_lu(5000, rng=seed), k, q, rng=seed)
    (group,) = hc.find_groups(instance.graph)
    assert jaccard(group.vertices, instance.vertices) >= 0.9
    assert jaccard(hc.find(instance.graph).vertices, instance.vertices) < 0.1


def test_every_figure_of_a_group_is_true():
    graph = hc.plant_into(hc.chung_lu(800, rng=0), 20, 0.8, rng=0).graph
    (group,) = hc.find_groups(graph)
    x = significance.fit_weights(graph.degrees())[group.vertices]
    inner, chances = graph.to_numpy()[np.ix_(group.vertices, group.vertices)], np.minimum(1, np.outer(x, x))
    assert group.links == inner.sum(axis=1).tolist()
    assert group.expected_links == pytest.approx(chances.sum(axis=1) - chances.diagonal())
    assert (group.edges, group.expected_edges) == (sum(group.links) / 2, pytest.approx(sum(group.expected_links) / 2))
    assert group.outside_links == (graph.degrees()[group.vertices] - inner.sum(axis=1)).tolist()
    # The manual's formula, pair by pair. The search replaces one of its terms by a bound that is a little weaker.
    upper, k, q = np.triu_indices(group.size, 1), group.size, group.density
    ratio = np.log(np.where(inner[upper], q / chances[upper], (1 - q) / (1 - chances[upper]))).sum()
    n = np.count_nonzero(graph.degrees())
    exact = (math.log(math.comb(n, k) * k * (k + 1) * 2 * math.sqrt(math.comb(k, 2))) - ratio) / math.log(10)
    assert exact <= group.log10_p < exact + 1


@pytest.mark.parametrize(
    "null",
    [
        lambda seed: hc.chung_lu(1500, rng=seed),
        lambda seed: hc.plant(1500, 0, 0.005, rng=seed).graph,
        lambda seed: hc.plant(200, 0, 0.4, rng=seed).graph,
        lambda seed: nx.double_edge_swap(nx.Graph(nx.les_miserables_graph()), 2000, 10**6, seed=seed),
        lambda seed: [nx.star_graph(30), nx.cycle_graph(700), nx.complete_graph(50), nx.path_graph(2)][seed],
    ],
)
def test_nothing_unusual(null):
    assert [hc.find_groups(null(seed)).verdict for seed in range(4)] == ["nothing unusual"] * 4


def test_a_dense_even_graph_told_nothing():
    instance = hc.plant(4000, 60, 0.3, 0.8, rng=0)
    (group,) = hc.find_groups(instance.graph)
    assert jaccard(group.vertices, instance.vertices) >= 0.95


@pytest.mark.parametrize(
    ("make", "sizes"), [(hc.chung_lu, (15, 22, 30)), (lambda n, rng: hc.plant(n, 0, 0.3, rng=rng).graph, (60, 65, 80))]
)
def test_three_groups_stay_three(make, sizes):
    graph, planted = make(3000, rng=0), []
    for size in sizes:
        instance = hc.plant_into(graph, size, 0.8, rng=size)
        graph, planted = instance.graph, [instance.vertices, *planted]
    found = hc.find_groups(graph)
    assert len(found) == 3
    assert all(max(jaccard(group.vertices, vertices) for group in found) >= 0.9 for vertices in planted)


@pytest.mark.parametrize("k", [10, 20, 23])
def test_with_k_groups_have_exactly_that_size(k):
    instance = hc.plant_into(hc.chung_lu(2000, rng=0), 20, 0.9, rng=0)
    found = hc.find_groups(instance.graph, k)
    assert {group.size for group in found} == {k}
    assert len(set(found[0].vertices) & set(instance.vertices)) >= min(k, 19)


def test_neither_the_order_of_the_rows_nor_the_threads_matter():
    edges = list(nx.relaxed_caveman_graph(60, 10, 0.3, seed=0).edges)
    shuffled = [edges[i][::-1] for i in np.random.default_rng(0).permutation(len(edges))]
    found = hc.find_groups(nx.Graph(edges), threads=1)
    assert len(found) == 10
    assert found == hc.find_groups(nx.Graph(shuffled), threads=3)


@pytest.mark.parametrize("seed", range(3))
def test_renumbering_the_vertices_changes_no_group(seed):
    rng = np.random.default_rng(seed)
    edges = np.column_stack(all_edges(adjacency_of(hc.communities(700, 14, rng=seed))))
    edges = np.concatenate([edges, edges[rng.random(len(edges)) < 0.2 * seed]])
    names = rng.permutation(700)
    before = hc.find_groups(edges.tolist(), top=None, candidates=True)
    after = hc.find_groups(names[edges].tolist(), top=None, candidates=True)
    assert before.total > 20
    assert [(sorted(names[g.vertices]), g.log10_p, g.overlap) for g in before] == [
        (g.vertices, g.log10_p, g.overlap) for g in after
    ]


def test_chung_lu_has_its_expected_degrees():
    weights = np.arange(1, 3001) ** (-1 / 1.2)
    weights *= 12 / weights.mean()
    chances = np.minimum(1, np.outer(weights, weights) / weights.sum()) * (1 - np.eye(3000))
    graph = hc.chung_lu(3000, 12, 2.2, rng=0)
    assert graph.m == pytest.approx(chances.sum() / 2, rel=0.03)
    assert np.sort(graph.degrees())[:-6:-1] == pytest.approx(chances.sum(axis=1)[:5], rel=0.1)


def test_a_graph_too_dense_to_list_gives_the_same_hidden_group(monkeypatch):
    instance = hc.plant(2500, 120, 0.5, 0.9, rng=0)
    listed = hc.find_groups(instance.graph)
    monkeypatch.setattr(search, "_MOST_LISTED", 0)
    for (group,) in listed, hc.find_groups(instance.graph), hc.find_groups(instance.graph, around=instance.vertices[0]):
        assert (group.vertices, group.hidden) == (instance.vertices, True)


@pytest.mark.parametrize(
    ("n", "k", "p"), [(2000, 300, 0.002), (2000, 300, 0.005), (2000, 300, 0.02), (22_000, 1100, 3e-4)]
)
def test_a_huge_clique_is_listed_whole_and_brings_no_noise(n, k, p):
    instance = hc.plant(n, k, p, rng=0)
    assert [group.vertices for group in hc.find_groups(instance.graph)] == [instance.vertices]


def test_a_hub_is_neither_a_common_neighbour_nor_tried_in_every_set(monkeypatch):
    instance = hc.plant_into(hc.chung_lu(3000, rng=0), 15, 0.8, rng=0)
    edges = np.column_stack(all_edges(adjacency_of(instance.graph)))
    star = np.column_stack([np.full(41_000, 43_000), np.arange(2000, 43_000)])
    # The clock counts the slices of work, of which a search that visits the hub's row for each seed needs thousands.
    counting_clock(monkeypatch, tick=0.001)
    found = hc.find_groups(np.concatenate([edges, star]), time_limit=1, threads=1)
    assert (found.stopped, found[0].vertices) == ("done", instance.vertices)


def test_a_narrowed_or_empty_search_never_says_nothing_unusual():
    graph = hc.plant_into(hc.chung_lu(1000, rng=0), 12, rng=0).graph
    assert hc.find_groups(graph, max_size=3).verdict == "no significant group of up to 3 members"
    assert hc.find_groups(graph, 900).verdict == "no significant group of exactly 900 members"
    for empty in [], nx.empty_graph(700):
        assert hc.find_groups(empty).verdict == "no links to search"


def test_exclude_leaves_out_vertices_with_their_edges():
    instance = hc.plant_into(hc.chung_lu(1000, rng=0), 14, rng=0)
    gone = instance.vertices[:2]
    found = hc.find_groups(instance.graph, exclude=gone)
    assert (found[0].vertices, found.excluded) == (instance.vertices[2:], gone)
    assert list(found) == list(hc.find_groups(instance.graph.subgraph(np.setdiff1d(range(1000), gone))))
    for options, message in ({"exclude": "bob"}, "no vertex 'bob'"), ({"exclude": gone, "around": gone[0]}, "both"):
        with pytest.raises(hc.InputError, match=message):
            hc.find_groups(instance.graph, **options)
