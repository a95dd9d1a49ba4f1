"""The storages and their batches, and so the kernels under them, against NumPy: one body for every storage."""

import numpy as np
import pytest
from reference import SIZES, dense, random_matrix, sparse

import hiddenclique as hc
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of


@pytest.fixture(
    params=[(storage, n) for storage in (dense, sparse) for n in SIZES],
    ids=lambda case: f"{case[0].__name__}-{case[1]}",
)
def pair(request):
    storage, n = request.param
    matrix = random_matrix(n, 0.4, n)
    return adjacency_of(storage(matrix)), matrix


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
    public = storage(random_matrix(70, 0.4, 0))
    graph = adjacency_of(public)
    methods = graph.count_in, graph.subgraph, graph.edges_in, graph.missing_edge, graph.degrees_of
    for method in *methods, public.subgraph, public.edges_in:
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


def test_products_across_the_kernel_s_pieces():
    graph = adjacency_of(hc.plant(17_000, 0, rng=0).graph)
    weights = np.random.default_rng(0).integers(0, 1000, graph.n)
    product = graph.matvec(weights)
    assert all(product[v] == weights[graph.neighbours(v)].sum() for v in (0, 4096, 16_383, 16_384, 16_999))
    assert np.array_equal(graph.count_in(np.arange(graph.n)), graph.degrees())


def graphs_of(batch):
    """The members of each graph of a batch, and their degrees there."""
    ones, degrees = np.zeros((2, batch.length), np.float32)
    spans = [slice(start, start + size) for start, size in zip(batch.starts, batch.sizes, strict=True)]
    for span in spans:
        ones[span] = 1
    batch.add_products(ones, degrees)
    return [(batch.members[span], degrees[span]) for span in spans]


def test_a_batch_multiplies_by_each_neighbourhood(pair):
    graph, matrix = pair
    if graph.n < 2:
        return
    among = np.arange(graph.n) % 5 > 0
    batch = graph.neighbourhoods([[0, -1], [1, 0], [graph.n - 1, -1]], among)
    members = [np.flatnonzero(among & row) for row in (matrix[0], matrix[0] & matrix[1], matrix[-1])]
    weights, out = np.zeros((2, batch.length), np.float32)
    for start, vertices in zip(batch.starts, members, strict=True):
        weights[start : start + len(vertices)] = 1
    batch.add_products(weights, out)
    for start, size, vertices in zip(batch.starts, batch.sizes, members, strict=True):
        assert np.array_equal(batch.members[start : start + size], vertices)
        assert out[start : start + size] == pytest.approx(matrix[np.ix_(vertices, vertices)].sum(axis=1), rel=1e-5)


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 511, 512, 513, 1100])
def test_a_neighbourhood_s_matrix_is_the_induced_one(size):
    graph = adjacency_of(hc.plant(1700, 0, rng=size).graph)
    among = np.random.default_rng(size).permutation(1700) < size
    words = graph.neighbourhoods([[-1]], among).packed.words
    assert np.array_equal(words, graph.subgraph(np.flatnonzero(among)).to_bits().ravel())


@pytest.mark.parametrize("n", [63, 64, 65, 513, 1100])
@pytest.mark.parametrize("roots", [[0], [0, 5, 62]])
def test_a_child_is_the_graph_on_the_common_neighbours_on_every_storage(n, roots):
    stored, implicit = (hc.plant(n, 9, rng=n, implicit=choice).graph for choice in (False, True))
    matrix, present = stored.to_numpy(), np.arange(n) != 7
    for graph in map(adjacency_of, [stored, implicit, sparse(matrix)]):
        parents = graph.neighbourhoods(np.array(roots)[:, None], present)
        which = np.repeat(np.arange(len(roots)), 2)
        places = (parents.sizes[which] - 1) * (np.arange(len(which)) % 2)
        seconds = parents.members[parents.starts[which] + places]
        for g, v, (members, degrees) in zip(which, seconds, graphs_of(parents.narrowed(which, places)), strict=True):
            assert np.array_equal(members, np.flatnonzero(matrix[roots[g]] & matrix[v] & present))
            assert degrees == pytest.approx(matrix[np.ix_(members, members)].sum(axis=1), rel=0.2)


@pytest.mark.parametrize("n", [65, 513, 1100])
def test_a_large_neighbourhood_is_copied_like_a_small_one(n, monkeypatch):
    monkeypatch.setattr("hiddenclique.graph.dense.MOST_BATCHED", 0)
    matrix = random_matrix(n, 0.5, n)
    for vertices in np.flatnonzero(matrix[0]), np.arange(n), np.array([n - 1]):
        assert np.array_equal(dense(matrix).subgraph(vertices).to_numpy(), matrix[np.ix_(vertices, vertices)])


def test_a_copy_that_is_written_past_the_cache_is_the_same(monkeypatch):
    graph = adjacency_of(hc.plant(8400, 0, rng=0).graph)
    everyone = np.ones(8400)
    around = graph.neighbours(0)
    expected = graph.subgraph(around).to_bits()
    assert np.array_equal(graph.neighbourhoods([[0]], everyone).packed.words, expected.ravel())
    monkeypatch.setattr("hiddenclique.graph.dense.MOST_BATCHED", 0)
    ((members, degrees),) = graphs_of(graph.neighbourhoods([[0]], everyone))
    assert np.array_equal(members, around)
    assert degrees == pytest.approx(graph.count_in(around)[around])
