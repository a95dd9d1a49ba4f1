"""`plant_into` changes the pairs inside its set, and nothing else."""

from collections import defaultdict
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import hiddenclique as hc
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.edges import Edges
from hiddenclique.graph.graph import Graph, adjacency_of, from_table, table_of
from hiddenclique.graph.sparse import as_sparse


def random_graph(seed, *, dense, weighted=False, repeated=False, two_sided=False):
    """A labelled graph with weights on its vertices, stored as bits or as lists of neighbours."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(20, 90))
    sides = rng.permutation(np.arange(n) % 3 // 2) if two_sided else None
    arcs = np.triu(rng.random((n, n)) < (0.5 if dense else 0.08), 1)
    if two_sided:
        arcs &= sides[:, None] != sides
    ends = np.argwhere(arcs).astype(np.int32)
    if repeated:
        ends = np.repeat(ends, rng.integers(1, 4, len(ends)), axis=0)
    # The rows come in any order and in either direction.
    tails, heads = rng.permuted(rng.permutation(ends), axis=1).T.copy()
    weights = rng.normal(size=len(tails)) if weighted else None
    labels = [f"v{v}" for v in rng.permutation(n)]
    graph = from_table(Edges.of(labels, tails, heads, weights), sides, rng.integers(1, 100, n))
    stored = adjacency_of(graph)
    stored = DenseAdjacency(stored.to_bits()) if dense else as_sparse(stored)
    return Graph(stored, labels, sides=sides, vertex_weights=graph.vertex_weights, table=table_of(graph))


def rows_by_edge(graph):
    """For each edge u < v, the weights of its rows in their order. A row without a weight counts 1."""
    table = table_of(graph)
    if table is None:
        return {(u, v): [1] for u, v in np.argwhere(np.triu(graph.to_numpy())).tolist()}
    weights = np.ones(len(table)) if table.weights is None else table.weights
    rows = defaultdict(list)
    for u, v, weight in zip(table.tails.tolist(), table.heads.tolist(), weights.tolist(), strict=True):
        rows[min(u, v), max(u, v)].append(weight)
    return dict(rows)


def possible_pairs(instance):
    """The pairs inside the planted set that may be edges."""
    sides = instance.graph.sides
    return {(u, v) for u, v in combinations(instance.planted.tolist(), 2) if sides is None or sides[u] != sides[v]}


@pytest.mark.parametrize("dense", [False, True], ids=["sparse", "dense"])
@pytest.mark.parametrize("weighted", [False, True], ids=["plain", "weighted"])
@pytest.mark.parametrize("repeated", [False, True], ids=["once", "repeated"])
@pytest.mark.parametrize("two_sided", [False, True], ids=["one-sided", "two-sided"])
def test_only_the_pairs_inside_the_set_change(dense, weighted, repeated, two_sided):
    for seed in range(12):
        graph = random_graph(seed, dense=dense, weighted=weighted, repeated=repeated, two_sided=two_sided)
        before = rows_by_edge(graph)
        k = [0, 1, 2, 9, graph.n - 1, graph.n][seed % 6]
        q = 1 if seed < 6 else 0.5
        instance = hc.plant_into(graph, k, q, rng=seed)
        copy = instance.graph
        after = rows_by_edge(copy)

        assert rows_by_edge(graph) == before
        assert list(copy.labels) == list(graph.labels)
        assert np.array_equal(copy.vertex_weights, graph.vertex_weights)
        assert np.array_equal(copy.sides, graph.sides)
        assert len(instance.planted) == k
        assert (np.diff(instance.planted) > 0).all()
        assert instance.vertices == [graph.labels[v] for v in instance.planted]

        inside = set(combinations(instance.planted.tolist(), 2))
        assert {edge: after[edge] for edge in after.keys() - inside} == {
            edge: before[edge] for edge in before.keys() - inside
        }
        drawn = after.keys() & inside
        assert drawn <= possible_pairs(instance)
        assert q < 1 or drawn == possible_pairs(instance)
        assert {tuple(after[edge]) for edge in drawn} <= {tuple(rows) for rows in before.values()}

        # The table, the adjacency and the matrix that users see all tell of the same edges.
        assert after.keys() == {(u, v) for u, v in np.argwhere(np.triu(copy.to_numpy())).tolist()}
        totals = np.zeros((graph.n, graph.n))
        for (u, v), rows in after.items():
            totals[u, v] = totals[v, u] = sum(rows) if weighted else 1
        assert np.allclose(copy.to_scipy().toarray(), totals)

        assert rows_by_edge(hc.plant_into(graph, k, q, rng=instance.seed).graph) == after


@pytest.mark.parametrize(
    ("sizes", "k", "taken"), [((30, 50), 10, [5, 5]), ((50, 30), 11, [6, 5]), ((3, 50), 20, [3, 17])]
)
def test_each_side_gives_half_of_the_set_as_far_as_it_can(sizes, k, taken):
    instance = hc.plant_into(nx.bipartite.random_graph(*sizes, 0.1, seed=0), k, rng=0)
    assert np.bincount(instance.graph.sides[instance.planted]).tolist() == taken
    assert instance.graph.edges_in(instance.planted) == taken[0] * taken[1]


def test_the_weights_inside_are_those_of_a_random_edge_and_not_of_a_random_row():
    # Half of the edges have one row, and the other half have nine.
    rows = [(v, v + 1, 2.0) for v in range(400) for _ in range(9 if v % 2 else 1)]
    instance = hc.plant_into(rows, 60, 0.5, rng=0)
    weights = instance.graph.subgraph(instance.planted).to_scipy().data
    assert len(weights) / (60 * 59) == pytest.approx(0.5, abs=0.05)
    assert set(weights) == {2, 18}
    assert np.mean(weights == 18) == pytest.approx(0.5, abs=0.07)


def test_a_weighted_graph_that_has_lost_all_its_edges_can_be_planted_into():
    emptied = hc.plant_into([("a", "b", 2.5), ("b", "c", 3.5)], 3, 1e-6, rng=0).graph
    assert emptied.m == 0
    assert hc.plant_into(emptied, 3, rng=0).graph.to_scipy().data.tolist() == [1] * 6


@pytest.mark.parametrize("n", [30, 2000])
def test_a_search_finds_the_clique_by_its_labels(n):
    original = hc.as_graph(nx.cycle_graph([f"v{i}" for i in range(n)]))
    before = original.to_numpy()
    instance = hc.plant_into(original, 8, rng=0)
    assert np.array_equal(original.to_numpy(), before)
    before[np.ix_(instance.planted, instance.planted)] = ~np.eye(8, dtype=bool)
    assert np.array_equal(instance.graph.to_numpy(), before)
    assert hc.find(instance.graph).vertices == instance.vertices == [f"v{i}" for i in instance.planted]
