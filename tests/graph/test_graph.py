"""`Graph` and `Edges`: what they show, that they never change, and what a subgraph keeps."""

import copy
import operator
import pickle
import re
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from paths import ROOT
from reference import random_matrix

import hiddenclique as hc
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import adjacency_of, from_table, table_of
from hiddenclique.graph.sparse import SparseAdjacency

COPIERS = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda thing: pickle.loads(pickle.dumps(thing)),
}
LIST_CHANGES = [
    lambda labels: operator.setitem(labels, 0, "other"),
    lambda labels: operator.delitem(labels, 0),
    lambda labels: operator.iadd(labels, ["other"]),
    lambda labels: operator.imul(labels, 2),
    lambda labels: labels.append("other"),
    lambda labels: labels.extend(["other"]),
    lambda labels: labels.insert(0, "other"),
    lambda labels: labels.remove(labels[0]),
    lambda labels: labels.pop(),
    lambda labels: labels.clear(),
    lambda labels: labels.sort(reverse=True),
    lambda labels: labels.reverse(),
]


def two_sided_graph(n, rows, rng, weighted=True):
    """A graph with labels, sides and vertex weights, from random rows that run both ways and may repeat."""
    sides = rng.permutation(n) % 2
    ends = np.array([rng.choice(np.flatnonzero(sides == side), rows) for side in (0, 1)], np.int32)
    tails, heads = rng.permuted(ends, axis=0)
    weights = rng.integers(-2, 9, rows).astype(float) if weighted else None
    table = Edges.of([f"v{v}" for v in rng.permutation(n)], tails, heads, weights)
    return from_table(table, sides, rng.integers(1, 100, n))


def listed_rows(graph):
    """How often each edge was listed with each weight, by the labels of its ends."""
    table = table_of(graph)
    if table is None:
        table = Edges(graph.labels, *np.nonzero(np.triu(graph.to_numpy())))
    weights = np.ones(len(table)) if table.weights is None else table.weights
    rows = zip(table.tails, table.heads, weights, strict=True)
    return Counter((frozenset([table.labels[u], table.labels[v]]), weight) for u, v, weight in rows)


def documented_members():
    """The names in the first column of the manual's table of what a graph has."""
    page = (ROOT / "docs" / "graphs.md").read_text(encoding="utf-8")
    table = page[page.index("| A graph has |") :].split("\n\n")[0]
    return {name for row in table.splitlines() for name in re.findall(r"`(\w+)", row.split("|")[1])}


def assert_labels_are_fixed(labels):
    before = list(labels)
    for change in LIST_CHANGES:
        with pytest.raises(TypeError, match="labels cannot be changed"):
            change(labels)
    assert labels == before


def test_a_graph_shows_exactly_what_the_manual_lists():
    graph = hc.as_graph([("a", "b", 2.0), ("b", "c", 3.0)])
    assert {name for name in dir(graph) if not name.startswith("_")} == documented_members()


@pytest.mark.parametrize("copier", [lambda graph: graph, *COPIERS.values()], ids=["itself", *COPIERS])
@pytest.mark.parametrize("n", [20, 600])
def test_a_graph_cannot_be_changed(n, copier):
    graph = copier(two_sided_graph(n, 50, np.random.default_rng(0)))
    for name in *documented_members(), "colour":
        with pytest.raises(AttributeError):
            setattr(graph, name, None)
        with pytest.raises(AttributeError):
            delattr(graph, name)
    assert_labels_are_fixed(graph.labels)
    for array in graph.sides, graph.vertex_weights, graph.degrees():
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize("n", [20, 600])
def test_the_arrays_that_a_graph_makes_are_the_caller_s_to_change(n):
    graph = two_sided_graph(n, 50, np.random.default_rng(0))
    before = graph.to_scipy().toarray(), graph.to_numpy().copy()
    matrix = graph.to_scipy()
    for array in graph.to_numpy(), graph.neighbours(graph.degrees().argmax()), matrix.data, matrix.indices:
        array[:] = 0
    assert np.array_equal((graph.to_scipy().toarray(), graph.to_numpy()), before)


@pytest.mark.parametrize("copier", [lambda table: table, *COPIERS.values()], ids=["itself", *COPIERS])
def test_a_table_of_edges_cannot_be_changed(copier):
    table = copier(Edges.of(["a", "b", "c"], np.array([0, 1, 1]), np.array([1, 0, 2]), np.array([2.0, 3.0, 4.0])))
    assert table.totals.tolist() == [5, 4]
    for name in "labels", "tails", "heads", "columns", "weights", "totals", "colour":
        with pytest.raises(AttributeError):
            setattr(table, name, None)
    with pytest.raises(TypeError):
        table.columns["time"] = np.zeros(3)
    assert_labels_are_fixed(table.labels)
    for array in table.tails, table.heads, table.weights, table.totals:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
@pytest.mark.parametrize("n", [20, 600])
def test_a_copy_of_a_graph_has_all_that_it_has(n, copier):
    graph = two_sided_graph(n, 80, np.random.default_rng(0))
    twin = copier(graph)
    assert twin.labels == graph.labels
    assert np.array_equal(twin.sides, graph.sides)
    assert np.array_equal(twin.vertex_weights, graph.vertex_weights)
    assert np.array_equal(twin.to_numpy(), graph.to_numpy())
    assert listed_rows(twin) == listed_rows(graph)


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
@pytest.mark.parametrize("implicit", [False, True])
def test_a_copy_of_a_generated_graph_hides_the_same_clique(implicit, copier):
    instance = hc.plant(600, 60, rng=0, implicit=implicit)
    twin = copier(instance.graph)
    assert np.array_equal(twin.to_numpy(), instance.graph.to_numpy())
    assert hc.find(twin, 60, time_limit=None).vertices == instance.vertices


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("most", [30, 900])
def test_a_subgraph_keeps_labels_sides_weights_and_repeats(most, weighted):
    rng = np.random.default_rng(most)
    for _ in range(20):
        n = rng.integers(2, most)
        graph = two_sided_graph(n, rng.integers(0, 5 * n), rng, weighted)
        # The second round takes a subgraph of the subgraph.
        for _ in range(2):
            chosen = rng.permutation(graph.n)[: rng.integers(0, graph.n + 1)]
            part = graph.subgraph(chosen)
            assert part.labels == [graph.labels[v] for v in chosen]
            assert np.array_equal(part.sides, graph.sides[chosen])
            assert np.array_equal(part.vertex_weights, graph.vertex_weights[chosen])
            assert np.array_equal(part.to_numpy(), graph.to_numpy()[np.ix_(chosen, chosen)])
            assert np.array_equal(part.to_scipy().toarray(), graph.to_scipy().toarray()[np.ix_(chosen, chosen)])
            inside = set(part.labels)
            assert listed_rows(part) == {row: times for row, times in listed_rows(graph).items() if row[0] <= inside}
            graph = part


@pytest.mark.parametrize(
    "dress",
    [
        lambda a: a,
        lambda a: np.triu(a).astype(np.uint8),
        lambda a: np.where(a, 1.0, -1.0) + 2 * np.eye(len(a)),
        lambda a: np.asfortranarray(np.tril(a)),
        lambda a: a.tolist(),
        scipy.sparse.csr_array,
        lambda a: scipy.sparse.coo_matrix(np.where(np.triu(a), 1, -1)),
        nx.from_numpy_array,
        lambda a: nx.MultiDiGraph(nx.from_numpy_array(a | np.eye(len(a), dtype=bool))),
    ],
)
@pytest.mark.parametrize(("p", "storage"), [(0.01, SparseAdjacency), (0.1, DenseAdjacency)])
def test_any_input_gives_the_graph_in_the_storage_for_its_density(dress, p, storage):
    matrix = random_matrix(520, p, 0)
    graph = hc.as_graph(dress(matrix))
    assert isinstance(adjacency_of(graph), storage)
    assert np.array_equal(graph.to_numpy(), matrix)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.ones((3, 4)), "not square"),
        (np.ones(3), "not square"),
        ([[0, 1], [1]], "not square"),
        (scipy.sparse.csr_array((3, 4)), "not square"),
        (np.array([[0, np.nan], [1, 0]]), "NaN"),
        (scipy.sparse.csr_array([[0, np.nan], [1, 0]]), "NaN"),
        (np.array([["a"]]), "real numbers"),
        ("graph.txt", "hiddenclique.read"),
        (np.broadcast_to(True, (10**7, 10**7)), "too large"),
        (scipy.sparse.coo_array((10**11, 10**11)), "too large"),
    ],
)
def test_bad_input_names_its_cause(source, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.as_graph(source)
