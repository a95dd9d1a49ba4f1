import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure

import hiddenclique as hc
from hiddenclique.core.budget import Budget
from hiddenclique.groups.ranking import rank
from hiddenclique.groups.refining import Refiner, Search
from hiddenclique.theory import significance

CONTACTS = Path(__file__).parents[1] / "examples" / "contacts.csv"


def jaccard(a, b):
    return len(set(a) & set(b)) / len(set(a) | set(b))


def search_of(graph):
    return Search(graph, significance.fit_weights(graph.degrees()), 3, 1000, Budget())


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
    assert group.log10_p == pytest.approx(significance.log10_p(800, group.size, group.edges, group.expected_edges))


@pytest.mark.parametrize(
    "null",
    [
        lambda seed: hc.chung_lu(1500, rng=seed),
        lambda seed: hc.plant(1500, 0, 0.005, rng=seed).graph,
        lambda seed: hc.plant(200, 0, 0.4, rng=seed).graph,
        lambda seed: nx.double_edge_swap(nx.Graph(nx.les_miserables_graph()), 2000, 10**6, seed=seed),
        lambda seed: [nx.empty_graph(0), nx.empty_graph(700), nx.complete_graph(50), nx.path_graph(2)][seed],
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


def test_a_union_of_two_groups_is_split_and_hangers_on_leave():
    one = hc.plant_into(hc.plant(3000, 0, 0.003, rng=0).graph, 20, 0.8, rng=1)
    two = hc.plant_into(one.graph, 25, 0.8, rng=2)
    search = search_of(two.graph)
    halves = rank(search, [search.scored(np.union1d(one.planted, two.planted))], 10)
    assert [half.vertices.tolist() for half in halves] == [two.vertices, one.vertices]
    rough = np.union1d(one.planted[:12], two.graph.neighbours(one.planted[0]))
    assert Refiner(search).improve(rough).vertices.tolist() == one.vertices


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


def test_a_search_cut_short_never_says_nothing_unusual():
    graph = hc.chung_lu(2000, rng=0)
    assert hc.find_groups(graph, time_limit=1e-9).verdict.startswith("search incomplete")
    with pytest.raises(hc.Interrupted) as caught:
        hc.find_groups(graph, on_start=lambda run: setattr(run.budget, "stopped", "interrupted"))
    assert caught.value.result.stopped == "interrupted"


def test_chung_lu_has_its_expected_degrees():
    weights = np.arange(1, 3001) ** (-1 / 1.2)
    weights *= 12 / weights.mean()
    chances = np.minimum(1, np.outer(weights, weights) / weights.sum()) * (1 - np.eye(3000))
    graph = hc.chung_lu(3000, 12, 2.2, rng=0)
    assert graph.m == pytest.approx(chances.sum() / 2, rel=0.03)
    assert np.sort(graph.degrees())[:-6:-1] == pytest.approx(chances.sum(axis=1)[:5], rel=0.1)


def test_labels_stay_text_in_every_output(command, tmp_path):
    names = ["=1+1", r"$\frac$", "<b>x</b>", "\x1b[31m", "[red]", "-2", "@a", *"abcde"]
    graph = nx.union(nx.complete_graph(names), nx.cycle_graph(map(str, range(300))))
    hc.write(graph, tmp_path / "g.csv")
    done = command("groups", "g.csv", "--csv", "out.csv", "--plot", "out.svg")
    assert (done.returncode, "\x1b" in done.stdout, "[red]" in done.stdout) == (0, False, True)
    with (tmp_path / "out.csv").open(encoding="utf-8") as stream:
        assert {"'=1+1", "'@a", "-2"} <= {row["vertex"] for row in csv.DictReader(stream)}
    assert ElementTree.parse(tmp_path / "out.svg").getroot().tag.endswith("svg")
    assert "<b>" not in hc.find_groups(graph)._repr_html_() + hc.find(graph)._repr_html_()
    answer = json.loads(command("groups", "g.csv", "--json").stdout)
    assert (list(answer), set(answer["groups"][0]["vertices"])) == (
        ["graph", "null_model", "stopped", "groups"],
        set(names),
    )


def test_the_example_and_its_exit_codes(command, tmp_path):
    assert command("groups", CONTACTS).stdout.startswith("1 significant group\n")
    assert command("groups", CONTACTS, "-k", 3).returncode == 1
    assert command("groups", CONTACTS, "--csv", CONTACTS).returncode == 2
    assert command("find", CONTACTS, "--plot", "p.png").returncode == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("n", "k", "p"), [(0, 0, 0.5), (1, 1, 0.5), (40, 40, 0.5), (150, 15, 0.5), (4000, 150, 0.5), (3000, 12, 0.002)]
)
def test_pictures(tmp_path, n, k, p):
    instance = hc.plant(n, k, p, rng=0)
    hc.plots.save(hc.plots.overview(instance.graph, instance), tmp_path / "p.png")
    left, right = hc.plots.adjacency(instance.graph, instance, Figure().subplots(1, 2))
    if k > 1:
        corner = right.collections[0].get_array()[:2, :2]
        assert corner[0, 1] == corner[1, 0] == 1
        assert left.collections[0].get_array().mean() == pytest.approx(instance.graph.density, rel=0.05)
