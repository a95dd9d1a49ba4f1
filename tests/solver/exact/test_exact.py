"""The exact search against brute force, with no heuristic to hand it the answer."""

import math

import networkx as nx
import numpy as np
import pytest
import reference

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native.bits import pack_into, row_words, unpack
from hiddenclique.native.jit import kernel
from hiddenclique.native.scalars import at, pointers
from hiddenclique.solver.exact import cluster_bound
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound, whole_of
from hiddenclique.solver.exact.colour_order import colour_order
from hiddenclique.solver.exact.colouring_kernel import TaskMatrix, absorb, colour_greedily, new_palette
from hiddenclique.solver.problem import Problem


def search(graph, goal=None):
    """The incumbent once branch and bound alone has finished."""
    incumbent = Incumbent(graph.n)
    incumbent.offer(np.array([0]), "test")
    BranchAndBound(Problem(adjacency_of(graph), goal)).step(incumbent, work=math.inf)
    return incumbent


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
@pytest.mark.parametrize(("p", "most"), [(0.03, 200), (0.2, 130), (0.5, 80), (0.7, 55), (0.85, 40), (0.95, 30)])
def test_equals_brute_force(storage, p, most):
    for seed in range(25):
        matrix = reference.random_matrix(1 + seed * most // 24, p, seed)
        size = reference.clique_number(matrix)
        found = search(storage(matrix))
        assert len(found.best) == size == found.upper_bound
        assert matrix[np.ix_(found.best, found.best)].sum() == size * (size - 1)
        assert len(search(storage(matrix), goal=size).best) == size
        assert search(storage(matrix), goal=size + 1).upper_bound == size


@pytest.mark.parametrize("p", [0.05, 0.4])
@pytest.mark.parametrize("seed", range(40))
def test_the_bound_holds_after_every_round_of_many_slow_lanes(seed, p, slow_lanes):
    """The largest clique stands apart. Beside a dense rest it lies in the last tasks, and else in the first."""
    matrix = reference.random_matrix(32 + seed, p, seed)
    size = reference.clique_number(matrix) + 1
    matrix = np.pad(matrix, (size, 0))
    matrix[:size, :size] = ~np.eye(size, dtype=bool)
    incumbent = Incumbent(len(matrix))
    engine = BranchAndBound(Problem(adjacency_of(reference.dense(matrix))))
    while not engine.finished:
        engine.step(incumbent)
        assert incumbent.upper_bound >= size
    assert incumbent.best.tolist() == list(range(size))


@pytest.mark.parametrize(("parts", "size", "p"), [(2, 150, 0.08), (9, 7, 0.5), (24, 5, 0.7)])
def test_joins_have_the_sum_of_their_parts(parts, size, p):
    """Joined graphs reach many words and over 64 colours, and are full of conflicts among the colours."""
    blocks = [reference.random_matrix(size, p, i) for i in range(parts)]
    n = sum(map(len, blocks))
    matrix = ~np.eye(n, dtype=bool)
    start = 0
    for block in blocks:
        matrix[start : start + len(block), start : start + len(block)] = block
        start += len(block)
    order = np.random.default_rng(parts).permutation(n)
    found = search(reference.dense(matrix[np.ix_(order, order)]))
    size = sum(map(reference.clique_number, blocks))
    assert len(found.best) == size == found.upper_bound


@pytest.mark.parametrize("storage", [reference.dense, reference.sparse])
def test_any_order_can_be_kept(storage):
    for matrix, rng in reference.small_graphs(300, 36, (0.2, 0.85)):
        incumbent = Incumbent(len(matrix))
        remainder = whole_of(rng.permutation(len(matrix)), best=np.array([0]), coloured=True)
        BranchAndBound(Problem(adjacency_of(storage(matrix))), remainder).step(incumbent, math.inf)
        assert incumbent.value == incumbent.upper_bound == reference.clique_number(matrix)


def test_a_hidden_colouring_is_found_and_used():
    """Without it this proof would take years. Each of 40 variables has 14 values, and one choice of them all fits."""
    variable = np.arange(560) // 14
    matrix = reference.random_matrix(560, 0.93, 0) & (variable[:, None] != variable)
    matrix[::14, ::14] = ~np.eye(40, dtype=bool)
    order = np.random.default_rng(0).permutation(560)
    result = hc.find(matrix[np.ix_(order, order)], prove=True, time_limit=None)
    assert (result.size, result.optimal) == (40, True)


@kernel
def _branching_set(bits, words, left, limit, palette):
    arguments = TaskMatrix(at(bits, 0), bits.shape[1], words), pointers(palette), at(left, 0), limit
    if colour_greedily(*arguments) and limit > 1:
        absorb(*arguments)


@pytest.mark.parametrize(("n", "chosen", "p"), [(63, 60, 0.5), (65, 40, 0.8), (513, 70, 0.6), (1100, 34, 0.9)])
def test_the_bound_never_prunes_a_larger_clique(n, chosen, p):
    rng = np.random.default_rng(n)
    matrix = reference.random_matrix(n, p, n)
    bits = adjacency_of(reference.dense(matrix | np.eye(n, dtype=bool))).to_bits()
    pruned_beyond_colours = 0
    for _ in range(12):
        candidates = np.isin(np.arange(n), rng.choice(n, chosen, replace=False))
        size = reference.clique_number(matrix[np.ix_(candidates, candidates)])
        for limit in range(max(1, size - 3), size):
            left = np.zeros(row_words(n), np.int64)
            pack_into(left, candidates)
            palette = new_palette(len(left), limit)
            for scratch in palette:
                scratch[:] = -1
            _branching_set(bits, -(-n // 64), left, limit, palette)
            pruned = candidates & ~unpack(left, n)
            assert reference.clique_number(matrix[np.ix_(pruned, pruned)]) <= limit
            pruned_beyond_colours += pruned.sum() > limit
    assert pruned_beyond_colours


def test_a_graph_of_few_colours_is_ordered_by_them():
    matrix = np.arange(30)[:, None] % 3 != np.arange(30) % 3
    order = colour_order(adjacency_of(hc.as_graph(matrix)), np.arange(30), 3, 30)
    assert sorted(order) == list(range(30))
    assert np.count_nonzero(np.diff(order % 3)) == 2


@pytest.mark.parametrize("weighted", [False, True])
def test_the_bound_by_clusters_holds_and_is_exact_where_the_clusters_are_apart(weighted):
    # Grötzsch's graph needs four colours and has no triangle, so a bound by colours is twice too high.
    missing = nx.to_numpy_array(nx.disjoint_union_all([nx.complement(nx.mycielski_graph(4))] * 7), dtype=bool)
    for seed, noise in enumerate([0, 0.01, 0.03, 0.2]):
        matrix = ~(missing | reference.random_matrix(77, noise, seed) | np.eye(77, dtype=bool))
        weights = np.arange(77) % 5 if weighted else None
        incumbent = Incumbent(77, weights)
        cluster_bound.tighten(Problem(adjacency_of(hc.as_graph(matrix)), weights=weights), incumbent)
        best = hc.find(matrix, weights=weights, method="exact").weight
        assert incumbent.upper_bound == best if not noise else incumbent.upper_bound >= best
