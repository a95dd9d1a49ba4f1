"""The protocol, and so the kernels under it, against NumPy: one body for every storage."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from reference import SIZES, dense, random_matrix, sparse

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.sparse import SparseAdjacency


@pytest.fixture(
    params=[(storage, n) for storage in (dense, sparse) for n in SIZES],
    ids=lambda case: f"{case[0].__name__}-{case[1]}",
)
def pair(request):
    storage, n = request.param
    matrix = random_matrix(n, 0.4, n)
    return storage(matrix), matrix


def test_degrees_neighbours_and_edges(pair):
    graph, matrix = pair
    assert graph.m == matrix.sum() // 2
    assert np.array_equal(graph.to_numpy(), matrix)
    assert np.array_equal(graph.degrees(), matrix.sum(axis=1))
    assert np.array_equal(all_edges(graph), np.nonzero(np.triu(matrix)))
    assert all(np.array_equal(graph.neighbours(v), np.flatnonzero(matrix[v])) for v in range(0, graph.n, 7))


@pytest.mark.parametrize("share", [0, 0.1, 0.6, 1])
def test_counts_and_subgraphs(pair, share):
    graph, matrix = pair
    chosen = np.random.default_rng(0).permutation(graph.n)[: int(share * graph.n)]
    assert np.array_equal(graph.count_in(chosen), matrix[:, chosen].sum(axis=1))
    assert np.array_equal(graph.subgraph(chosen).to_numpy(), matrix[np.ix_(chosen, chosen)])


def test_matvec_is_accurate_for_weights_of_any_size_and_sign(pair):
    graph, matrix = pair
    rng = np.random.default_rng(1)
    for weights in (
        rng.normal(size=(graph.n, 2)),
        np.exp(30 * rng.normal(size=graph.n)),
        np.full(graph.n, 0.1),
    ):
        assert (abs(graph.matvec(weights) - matrix @ weights) <= 1e-7 * (matrix @ abs(weights))).all()


def test_rounded_matvec_adds_little_noise(pair):
    graph, matrix = pair
    weights = np.exp(np.random.default_rng(2).normal(size=graph.n)).astype(np.float32)
    error = graph.rounded_matvec(weights) - matrix @ weights
    assert (error**2).sum() <= 0.02 * graph.n * (weights**2).sum()


def test_peeling_always_takes_a_vertex_of_least_degree(pair):
    graph, matrix = pair
    order, left = graph.peel()
    assert sorted(order) == list(range(graph.n))
    degrees = matrix.sum(axis=1)
    for step, v in enumerate(order):
        assert left[step] == degrees[v] == degrees[order[step:]].min()
        degrees -= matrix[v]


@pytest.mark.parametrize("storage", [dense, sparse, lambda _: hc.plant(70, 5, rng=0, implicit=True).graph])
@pytest.mark.parametrize("vertices", [[70], [3, 10**9], [-1], [-2, 5], [2**64 - 1], [0.5], [[1, 2]], [True]])
def test_a_vertex_out_of_range_is_refused(storage, vertices):
    graph = storage(random_matrix(70, 0.4, 0))
    for method in graph.count_in, graph.subgraph, graph.edges_in, graph.missing_edge, graph.names:
        with pytest.raises(hc.InputError, match="0 to 69"):
            method(vertices)
    with pytest.raises(hc.InputError, match="0 to 69"):
        graph.neighbours(max(vertices, key=lambda v: abs(np.sum(v) - 5)))
    with pytest.raises(hc.InputError, match="0 to 69"):
        graph.neighbourhoods([[70]], np.ones(70))
    with pytest.raises(hc.InputError, match="distinct"):
        graph.subgraph([1, 2, 1])
    for weights in np.ones(71), np.full(70, -1.0), np.full(70, np.nan):
        with pytest.raises(hc.InputError, match="weights"):
            graph.rounded_matvec(weights)


def test_a_batch_multiplies_by_each_neighbourhood(pair):
    graph, matrix = pair
    if graph.n < 2:
        return
    among = np.arange(graph.n) % 5 > 0
    batch = graph.neighbourhoods([[0, -1], [1, 0], [graph.n - 1, -1]], among)
    members = [np.flatnonzero(among & row) for row in (matrix[0], matrix[0] & matrix[1], matrix[-1])]
    weights, out = np.zeros((2, batch.length), np.float32)
    for start, own in zip(batch.starts, members, strict=True):
        weights[start : start + len(own)] = 1
    batch.add_products(weights, out)
    for start, size, own in zip(batch.starts, batch.sizes, members, strict=True):
        assert np.array_equal(batch.members[start : start + size], own)
        assert out[start : start + size] == pytest.approx(matrix[np.ix_(own, own)].sum(axis=1), rel=1e-5)


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 511, 512, 513, 1100])
def test_a_neighbourhood_s_matrix_is_the_induced_one(size):
    graph = hc.plant(1700, 0, rng=size).graph
    among = np.random.default_rng(size).permutation(1700) < size
    words = graph.neighbourhoods([[-1]], among).packed.words
    assert np.array_equal(words, graph.subgraph(np.flatnonzero(among)).to_bits().ravel())


def test_products_across_the_kernel_s_pieces():
    graph = hc.plant(17_000, 0, rng=0).graph
    weights = np.random.default_rng(0).integers(0, 1000, graph.n)
    product = graph.matvec(weights)
    assert all(product[v] == weights[graph.neighbours(v)].sum() for v in (0, 4096, 16_383, 16_384, 16_999))
    assert np.array_equal(graph.count_in(np.arange(graph.n)), graph.degrees())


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
    assert isinstance(graph, storage)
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
