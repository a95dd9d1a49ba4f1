import networkx as nx
import numpy as np
import pytest
import reference
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

import hiddenclique as hc
from hiddenclique.classes.likelihood import reassign
from hiddenclique.classes.search import find_classes
from hiddenclique.classes.split_and_merge import rearrange
from hiddenclique.core.budget import unhurried
from hiddenclique.graph.graph import adjacency_of

UNEQUAL = [[0.5, 0.1, 0.3], [0.1, 0.2, 0.35], [0.3, 0.35, 0.15]]


def share_right(found, planted):
    table = np.zeros((found.max() + 1, planted.max() + 1))
    np.add.at(table, (found, planted), 1)
    return table[linear_sum_assignment(table, maximize=True)].sum() / len(planted)


@pytest.mark.parametrize(
    ("sizes", "probabilities"),
    [
        pytest.param([300, 400, 500, 600], (0.35, 0.2), id="communities"),
        pytest.param([300, 400, 500, 600], (0.2, 0.35), id="disassortative"),
        pytest.param([200, 300, 400], UNEQUAL, id="unequal"),
        pytest.param([300] * 3, [[0.5, 0.3, 0.1], [0.3, 0.3, 0.3], [0.1, 0.3, 0.5]], id="rank 2"),
        pytest.param([400, 600, 800], np.outer([0.3, 0.5, 0.7], [0.3, 0.5, 0.7]), id="degrees only"),
        pytest.param([30, 80, 1200], (0.7, 0.2), id="very unequal sizes"),
        pytest.param([60] * 12, (0.6, 0.1), id="many classes"),
        pytest.param([2000] * 3, (0.01, 0.001), id="sparse"),
        pytest.param([200] * 20, (0.04, 0.0004), id="many sparse classes"),
        pytest.param([100, 150, 30], [[0.4, 0.05, 0], [0.05, 0.4, 0], [0, 0, 0]], id="isolated vertices"),
        pytest.param([20] * 5, (1, 0), id="equal cliques"),
        pytest.param([20, 30, 40], (0, 1), id="complete multipartite"),
    ],
)
def test_recovers_the_classes(sizes, probabilities):
    for seed in range(2):
        instance = hc.plant_partition(sizes, probabilities, rng=seed)
        assert share_right(hc.partition(instance.graph, len(sizes), rng=seed), instance.classes) >= 0.995


def test_the_projection_alone_matches_its_halves():
    instance = hc.plant_partition([300, 300, 300], UNEQUAL, rng=0)
    found = find_classes(adjacency_of(instance.graph), 3, np.random.default_rng(0), refine=False)
    assert share_right(found, instance.classes) > 0.98


def test_a_split_and_a_merge_repair_what_reassigning_cannot():
    instance = hc.plant_partition([100, 100, 100, 100], (0.6, 0.1), rng=0)
    # Classes 0 and 1 start as one, and class 2 as two.
    start = np.where(instance.classes == 1, 0, instance.classes)
    start[np.flatnonzero(start == 2)[::2]] = 1
    stuck = reassign(adjacency_of(instance.graph), start, 4)
    repaired = rearrange(adjacency_of(instance.graph), stuck, np.random.default_rng(0))
    assert share_right(stuck.classes, instance.classes) < 0.8
    assert share_right(repaired.classes, instance.classes) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [1, 2, 3, 9, 45])
@pytest.mark.parametrize("p", [0, 0.1, 0.5, 1])
def test_every_class_is_used_and_the_largest_comes_first(n, p):
    graph = reference.dense(reference.random_matrix(n, p, n))
    for m in {1, 2, 3, n // 2, n - 1, n} & set(range(1, n + 1)):
        found = hc.partition(graph, m)
        sizes = np.bincount(found)
        assert (found.dtype, len(found), len(sizes)) == (np.int64, n, m)
        assert sizes.min() > 0
        assert (np.diff(sizes) <= 0).all()


def test_the_answer_follows_the_labels():
    network = nx.Graph()
    network.add_nodes_from("axbyczdwe")
    network.add_edges_from([*nx.complete_graph("abcde").edges, *nx.complete_graph("wxyz").edges, ("a", "x")])
    assert hc.partition(network, 2).tolist() == [0, 1, 0, 1, 0, 1, 0, 1, 0]


def test_a_seed_gives_one_answer_for_any_threads():
    # With no classes to find, the least difference in the arithmetic would show.
    for graph in hc.plant(2500, 0, rng=0).graph, nx.star_graph(99), nx.empty_graph(100):
        answers = []
        for threads in 1, 3:
            with unhurried(threads):
                answers.append(hc.partition(graph, 3, rng=5))
        assert np.array_equal(*answers)


def test_mcsherry_refines_its_classes_only_on_request():
    for seed in range(3):
        instance = hc.plant(2000, 70, rng=seed)
        assert hc.find(instance.graph, method="mcsherry", refine=True).vertices == instance.vertices
        assert np.array_equal(np.flatnonzero(hc.partition(instance.graph, 2)), instance.planted)
        assert hc.find(instance.graph, method="mcsherry").vertices != instance.vertices


@pytest.mark.parametrize("probabilities", [(6e-4, 1e-4), (1e-4, 6e-4)])
def test_a_mean_degree_under_four_is_enough_to_place_most_vertices(probabilities):
    instance = hc.plant_partition([5000, 5000], probabilities, rng=0)
    assert share_right(hc.partition(instance.graph, 2), instance.classes) > 0.8


def test_every_kind_of_graph_gives_the_same_classes():
    instance = hc.plant_partition([80, 60], (0.5, 0.1), rng=0)
    matrix = instance.graph.to_numpy()
    for graph in matrix, csr_array(matrix), nx.from_numpy_array(matrix), reference.sparse(matrix):
        assert np.array_equal(hc.partition(graph, 2), instance.classes)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: hc.partition(nx.path_graph(3), 4), "more classes than vertices"),
        (lambda: hc.partition(nx.Graph(), 1), "more classes than vertices"),
        (lambda: hc.partition(nx.path_graph(3), 0), "classes must be a whole number"),
        (lambda: hc.partition(nx.path_graph(3), [1, 2]), "classes must be a whole number"),
        (lambda: hc.partition(nx.path_graph(3), 2, rng=-1), "seed"),
        (lambda: hc.partition(hc.plant(10**6, 0, 1e-7).graph, 10**5), "too large"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(hc.InputError, match=cause):
        call()


def test_a_partition_keeps_its_time_limit_and_does_not_depend_on_the_threads():
    graph = hc.plant_partition([200, 200], [[0.3, 0.1], [0.1, 0.3]], rng=0).graph
    assert hc.partition(graph, 2, threads=1).tolist() == hc.partition(graph, 2, threads=2, time_limit=100).tolist()
    with pytest.raises(TimeoutError):
        hc.partition(graph, 2, time_limit=1e-9)
