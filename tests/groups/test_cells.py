"""Hidden groups among communities, around suspects, in two-sided graphs, and by their weights."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from usual_groups import lfr, projection, three_teams

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of, is_weighted
from hiddenclique.graph.labels import labels_of


def jaccard(a, b):
    return len(set(a) & set(b)) / len(set(a) | set(b))


def weighted(graph, weights):
    """A table of a graph's edges, with `weights(tails, heads)`."""
    tails, heads = all_edges(adjacency_of(graph))
    return list(zip(tails.tolist(), heads.tolist(), weights(tails, heads).tolist(), strict=True))


def ratings(rng, tastes):
    """Which of 600 users rated which of 300 items. Both differ in activity, and users prefer their own taste."""
    liked = rng.integers(tastes, size=(600, 1)) == rng.integers(tastes, size=300)
    odds = np.outer(rng.lognormal(0, 0.6, 600), rng.lognormal(0, 0.6, 300)) * np.where(liked, 6, 1)
    return rng.random(odds.shape) < 0.06 * odds / odds.mean()


@pytest.mark.parametrize(("k", "q"), [(10, 1), (15, 0.8), (20, 0.5), (30, 0.3)])
@pytest.mark.parametrize("seed", range(2))
def test_the_cell_comes_before_communities_that_are_more_surprising(k, q, seed):
    instance = hc.plant_into(hc.communities(3000, rng=seed), k, q, rng=seed)
    found = hc.find_groups(instance.graph)
    assert jaccard(found[0].vertices, instance.vertices) >= 0.8
    assert [group.hidden for group in found] == [True] + [False] * 9
    assert found[0].strangers_p > 0.001 > found[1].strangers_p
    assert found[1].log10_p < found[0].log10_p


@pytest.mark.parametrize("name", ["facebook_combined.txt", "CA-GrQc.txt", "email-Eu-core.txt", "YeastS.net"])
def test_a_cell_in_a_real_network(data, name):
    instance = hc.plant_into(hc.read(data / "real" / name), 15, 0.8, rng=1)
    for around in None, instance.vertices[:2]:
        first = hc.find_groups(instance.graph, around=around)[0]
        assert first.hidden
        assert jaccard(first.vertices, instance.vertices) >= 0.8


def test_the_counts_are_true_whatever_the_top():
    teams = nx.planted_partition_graph(25, 30, 0.5, 0.004, seed=0)
    one = hc.plant_into(teams, 12, rng=1)
    two = hc.plant_into(one.graph, 16, 0.8, rng=2)
    few, everything = hc.find_groups(two.graph, top=3), hc.find_groups(two.graph, top=None)
    assert (len(few), few.total, len(everything)) == (3, 27, 27)
    assert few.verdict == "27 significant groups: 2 hidden and 25 communities"
    assert list(few) == list(everything[:3])
    assert {frozenset(group.vertices) for group in few[:2]} == {frozenset(cell.vertices) for cell in (one, two)}


@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.triangular_lattice_graph(40, 40),
        lambda: nx.strong_product(nx.path_graph(30), nx.path_graph(30)),
        lambda: nx.random_geometric_graph(2000, 0.025, seed=0),
        lambda: nx.random_geometric_graph(1000, 0.07, seed=0),
        lambda: nx.watts_strogatz_graph(1000, 10, 0.1, seed=0),
        lambda: nx.caveman_graph(30, 10),
        lambda: hc.communities(3000, rng=0),
    ],
)
def test_ordinary_clusters_are_not_hidden(make):
    counts = hc.find_groups(make()).counts
    assert counts["hidden"] == 0 < counts["community"]


@pytest.mark.parametrize("make", [projection, three_teams, lfr])
def test_groups_of_strangers_are_not_hidden_where_they_are_usual(make):
    counts = hc.find_groups(make(0)).counts
    assert counts["hidden"] <= 3 < counts["community"]


def test_a_group_of_strangers_is_hidden_where_it_is_far_above_the_usual_ones():
    instance = hc.plant_into(projection(0), 25, rng=0)
    found = hc.find_groups(instance.graph)
    assert (found[0].vertices, found.counts["hidden"]) == (instance.vertices, 1)
    assert "this network has many groups like that" in found[1]._repr_html_()


def test_isolated_vertices_change_nothing():
    graph = nx.from_scipy_sparse_array(hc.plant_into(hc.communities(800, rng=0), 12, rng=0).graph.to_scipy())
    before = hc.find_groups(graph, top=None)
    graph.add_nodes_from(range(800, 5000))
    assert hc.find_groups(graph, top=None) == before
    assert before[0].hidden


def test_a_member_with_one_outside_link_is_not_independent():
    graph = nx.disjoint_union(nx.complete_graph(10), nx.random_labeled_tree(500, seed=0))
    graph.add_edges_from((v, 10 + 40 * v) for v in range(10))
    assert hc.find_groups(graph)[0].independent == 0


def test_repeats_count_beside_the_amounts(read):
    rng = np.random.default_rng(0)
    edges = np.array(all_edges(adjacency_of(hc.plant(300, 0, 0.3, rng=0).graph))).T
    rows = np.repeat(edges, 1 + rng.poisson(np.where(edges[:, 1] < 25, 8, 0.3)), axis=0)
    # The ring's many payments are small, so its totals are ordinary.
    amounts = rng.lognormal(4, 1, len(rows)) / np.where(rows[:, 1] < 25, 9, 1)
    log = read("from,to,amount\n" + "".join(f"{u},{v},{x:.2f}\n" for (u, v), x in zip(rows, amounts, strict=True)))
    assert hc.find_groups(log)[0].vertices == list(range(25))


def test_around_lists_only_the_suspects_groups_and_pays_less():
    instance = hc.plant_into(hc.communities(3000, rng=0), 15, 0.8, rng=0)
    suspects, everywhere = instance.vertices[:2], hc.find_groups(instance.graph)[0]
    found = hc.find_groups(instance.graph, around=suspects, top=None)
    assert found.around == suspects
    assert found[0].vertices == everywhere.vertices
    assert 1 < found.total < 10
    assert all(set(group.vertices) & set(suspects) for group in found)
    # Two of the 15 members are no longer chosen among 3,000, and the choice among the suspects costs a factor of 2.
    assert found[0].log10_p - everywhere.log10_p == pytest.approx(np.log10(2 * 15 * 14 / (2986 * 2987)), abs=0.01)


def test_around_confirms_a_group_that_is_too_small_for_a_blind_search():
    instance = hc.plant_into(hc.plant(1000, 0, 0.02, rng=0).graph, 5, rng=0)
    assert not hc.find_groups(instance.graph)
    assert hc.find_groups(instance.graph, around=instance.vertices[:3])[0].vertices == instance.vertices


def test_around_innocent_vertices_finds_nothing():
    graph = hc.chung_lu(1000, rng=0)
    assert sum(bool(hc.find_groups(graph, around=[v, v + 1])) for v in range(0, 100, 2)) <= 1


def test_around_takes_one_label_or_several():
    graph = nx.union(nx.complete_graph(["ann", (1, 2), 7, *"bcdefgh"]), nx.cycle_graph(range(100, 400)))
    graph.add_node("alone")
    for around in "ann", (1, 2), 7, ["ann", 7], {"b"}, iter("bc"), np.array([7]):
        assert [group.size for group in hc.find_groups(graph, around=around)] == [10]
    assert not hc.find_groups(graph, around="alone", candidates=True)
    for around, message in ("bob", "no vertex 'bob'"), ([], "names no vertex"):
        with pytest.raises(hc.InputError, match=message):
            hc.find_groups(graph, around=around)


@pytest.mark.parametrize(("rows", "columns", "density"), [(30, 10, 1), (20, 20, 0.7)])
def test_a_ring_comes_before_the_taste_clusters(rows, columns, density):
    rng = np.random.default_rng(rows)
    matrix = ratings(rng, tastes=5)
    matrix[:rows, :columns] |= rng.random((rows, columns)) < density
    graph = hc.as_graph(matrix, two_sided=True)
    ring, *clusters = hc.find_groups(graph)
    assert jaccard(ring.vertices, labels_of(graph, np.r_[:rows, 600 : 600 + columns])) >= 0.9
    assert ring.hidden
    assert ring.sides == [graph.sides[graph.labels.index(name)] for name in ring.vertices]
    assert ring.density == ring.edges / (ring.sides.count(0) * ring.sides.count(1))
    assert clusters


def test_two_sides_have_their_own_null():
    for seed in range(4):
        found = hc.find_groups(hc.as_graph(ratings(np.random.default_rng(seed), tastes=1), two_sided=True))
        assert (found.verdict, "two sides" in found.null_model) == ("nothing unusual", True)


def test_a_large_loose_block_that_hides_behind_popular_columns():
    rng = np.random.default_rng(0)
    popularity = np.arange(1, 301) ** -0.8
    honest = rng.random((20_000, 300)) < rng.lognormal(0, 1.2, (20_000, 1)) * popularity / popularity.sum()
    camouflage = rng.random((150, 300)) < 10 * popularity / popularity.sum()
    matrix = scipy.sparse.bmat([[honest, None], [camouflage, rng.random((150, 150)) < 0.1]])
    graph = hc.as_graph(matrix, two_sided=True)
    first = hc.find_groups(graph)[0]
    assert jaccard(first.vertices, labels_of(graph, np.r_[20_000:20_150, 20_450:20_600])) >= 0.9
    assert first.hidden


@pytest.mark.parametrize("seed", range(3))
def test_a_group_that_only_its_weights_give_away(seed):
    rng = np.random.default_rng(seed)
    table = weighted(
        hc.plant(400, 0, 0.3, rng=seed).graph, lambda u, v: rng.lognormal(size=len(u)) * (1 + 9 * (v < 30))
    )
    (group,) = hc.find_groups(table)
    assert jaccard(group.vertices, range(30)) >= 0.9
    assert group.heaviness > 0.9
    assert not hc.find_groups(table, weighted=False)
    # Only the order of the weights counts.
    assert hc.find_groups([(u, v, w**3) for u, v, w in table])[0].log10_p == pytest.approx(group.log10_p, rel=1e-4)


def test_repeated_rows_count_like_weights(read):
    edges = np.array(all_edges(adjacency_of(hc.plant(300, 0, 0.3, rng=0).graph))).T
    counts = 1 + np.random.default_rng(0).poisson(np.where(edges[:, 1] < 25, 8, 0.5))
    log = read("from,to\n" + "".join(f"{u},{v}\n" * count for (u, v), count in zip(edges, counts, strict=True)))
    summed = hc.find_groups(np.column_stack([edges, counts]).tolist())
    assert list(hc.find_groups(log)) == list(summed)
    assert summed[0].vertices == list(range(25))
    assert not is_weighted(log)


WEIGHTS = {
    "heavy tail": lambda rng, u, v, degrees: 1 + rng.pareto(0.8, len(u)),
    "by degrees": lambda rng, u, v, degrees: 1 / (degrees[u] * degrees[v]),
    "by both ends": lambda rng, u, v, degrees: (x := rng.lognormal(0, 1.5, 500))[u] * x[v] * rng.lognormal(size=len(u)),
    "by one end": lambda rng, u, v, degrees: rng.lognormal(0, 1.5, 500)[np.where(rng.random(len(u)) < 0.5, u, v)],
    "counts": lambda rng, u, v, degrees: 1 + rng.poisson(degrees[u] * degrees[v] / degrees.sum()),
}


@pytest.mark.parametrize("kind", WEIGHTS)
def test_weights_that_single_vertices_explain_make_no_group(kind):
    rng = np.random.default_rng(0)
    for graph in hc.plant(500, 0, 0.2, rng=0).graph, hc.chung_lu(500, 30, rng=0):
        table = weighted(graph, lambda u, v, graph=graph: WEIGHTS[kind](rng, u, v, graph.degrees()))
        assert hc.find_groups(table).verdict == "nothing unusual"


def test_candidates_add_small_tight_groups_and_change_no_other():
    graph = nx.disjoint_union(nx.complete_graph(12), nx.gnp_random_graph(300, 0.02, seed=0))
    graph.add_edges_from([("a", "b"), ("b", "c"), ("a", "c"), ("a", 50), ("b", 90)])
    plain, more = hc.find_groups(graph, top=None), hc.find_groups(graph, top=None, candidates=True)
    assert list(more[: len(plain)]) == list(plain)
    rest = more[len(plain) :]
    assert ["a", "b", "c"] in [group.vertices for group in rest[:3]]
    assert not any(group.significant or group.hidden or group.log10_p < -2 for group in rest)
    assert more.counts["candidate"] == len(rest) == len({frozenset(group.vertices) for group in rest})
