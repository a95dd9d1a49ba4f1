"""Independent sets: the reductions and the whole search, against the solver for cliques and against known values."""

import json

import networkx as nx
import numpy as np
import pytest
import reference
from clocks import counting_clock

import hiddenclique as hc
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.complement import Complement
from hiddenclique.graph.graph import Graph, adjacency_of
from hiddenclique.solver.independent.reduction import reduced, unreduced


def best_by_cliques(graph, weights):
    result = hc.find(hc.complement(graph), weights=False if weights is None else weights, method="exact")
    assert result.optimal
    return result


def thin_graph(seed, rng):
    """Random, regular and two-sided graphs, and ones full of triangles or squares, so that every rule gets its turn."""
    n = 2 * int(rng.integers(4, 22))
    kinds = [
        lambda: nx.gnm_random_graph(n, int(n * rng.uniform(0.5, 3.5)), seed),
        lambda: nx.random_regular_graph(3 + seed % 2, n, seed),
        lambda: nx.bipartite.gnmk_random_graph(n // 2, n // 2 + 3, 2 * n, seed),
        lambda: nx.powerlaw_cluster_graph(n, 3, 0.5, seed),
        lambda: nx.circular_ladder_graph(n // 2),
    ]
    graph = kinds[seed % len(kinds)]()
    graph.add_edges_from(rng.integers(0, n, (rng.integers(4), 2)).tolist())
    return nx.to_numpy_array(graph, dtype=bool) & ~np.eye(len(graph), dtype=bool)


def thin_graphs(count):
    """Matrices of thin graphs, of which every third has weights."""
    rng = np.random.default_rng(0)
    for seed in range(count):
        matrix = thin_graph(seed, rng)
        weights = rng.integers(0, rng.choice([3, 10, 1000]), len(matrix)) if seed % 3 == 0 else None
        yield matrix, weights


def assert_right(reduction, graph, weights, best):
    """The rest has the same optimum, and both its best set and the empty one lead back to independent sets."""
    rest = reduction.rest
    inner = best_by_cliques(Graph(rest.graph), rest.weights)
    assert reduction.offset + inner.weight == best
    for vertices, least in (inner.vertices, best), ([], reduction.offset):
        lifted = reduction.lifted(np.isin(np.arange(rest.graph.n), vertices))
        assert graph.edges_in(lifted) == 0
        assert least <= Incumbent(graph.n, weights).value_of(lifted) <= best


def test_reductions_keep_the_optimum_and_the_way_back():
    for matrix, weights in thin_graphs(1500):
        graph = adjacency_of(reference.sparse(matrix))
        best = best_by_cliques(matrix, weights).weight
        incumbent = Incumbent(len(matrix), weights)
        reduction = reduced(graph, weights, incumbent)
        assert best <= incumbent.upper_bound
        assert_right(reduction, graph, weights, best)
        for level in 2, 8:
            if reduction.rest.graph.n:
                reduction = reduction.further(level)
                assert_right(reduction, graph, weights, best)


def by_brute_force(matrix, weights):
    """The best weight within each subset of the vertices, from that of smaller subsets."""
    best = np.zeros(1, np.int64)
    for v, weight in enumerate(weights):
        neighbours = sum(1 << u for u in np.flatnonzero(matrix[v, :v]).tolist())
        best = np.append(best, np.maximum(best, weight + best[np.arange(len(best)) & ~neighbours]))
    return best[-1]


@pytest.mark.parametrize("rule", ["confinement", "struction"])
@pytest.mark.parametrize("heaviest", [1, 3, 200])
def test_each_new_rule_by_itself_against_brute_force(monkeypatch, rule, heaviest):
    left_out = {"confinement": "make_structions", "struction": "sweep"}[rule]
    monkeypatch.setattr(f"hiddenclique.solver.independent.reduction._Reducer.{left_out}", lambda *_, **__: 0)
    rng = np.random.default_rng(heaviest)
    changed = 0
    for seed in range(700):
        matrix = reference.random_matrix(int(rng.integers(6, 17)), rng.uniform(0.15, 0.6), seed)
        weights = rng.integers(1, heaviest + 1, len(matrix))
        graph = adjacency_of(reference.sparse(matrix))
        reduction = unreduced(graph, weights).further(int(rng.integers(12)))
        assert_right(reduction, graph, weights, by_brute_force(matrix, weights))
        changed += reduction.rest.graph.n != graph.n
    assert changed > 400


def test_the_cases_of_confinement_keep_the_optimum_where_many_sets_tie():
    # Geometric graphs have many best sets. A rule that removes vertices on a tie must leave one of them.
    for seed in range(60):
        graph = adjacency_of(reference.sparse(nx.to_numpy_array(nx.random_geometric_graph(130, 0.19, seed=seed)) > 0))
        reduction = reduced(graph, None, Incumbent(graph.n))
        if reduction.rest.graph.n:
            best = reduction.offset + best_by_cliques(Graph(reduction.rest.graph), None).size
            assert_right(reduction.further(3), graph, None, best)


def test_a_round_that_changes_nothing_in_a_large_graph_is_given_up_early(monkeypatch):
    monkeypatch.setattr("hiddenclique.solver.independent.reduction.SLICE_WORK", 1_000_000)
    graph = adjacency_of(hc.plant(100_000, 0, 1e-4, rng=0).graph)
    reduction = reduced(graph, None, Incumbent(graph.n))
    given_up = reduction.further(0)
    assert given_up.rest is reduction.rest
    monkeypatch.setattr("hiddenclique.solver.independent.reduction._TRIAL_VERTICES", graph.n)
    whole = reduction.further(0)
    assert whole.rest.size > 0.99 * reduction.rest.size
    assert whole.work > 3 * given_up.work


def test_a_large_weighted_geometric_graph_is_proved():
    graph = nx.random_geometric_graph(3000, 0.035, seed=0)
    result = hc.find_independent_set(graph, weights=np.random.default_rng(0).integers(1, 201, 3000), time_limit=None)
    assert (result.optimal, graph.subgraph(result.vertices).size()) == (True, 0)


def test_the_search_is_right_and_its_bound_holds_at_any_time_limit(monkeypatch):
    counting_clock(monkeypatch)
    limits = np.random.default_rng(0).choice([0.5, 4, 10, 20, 30, 1e9], 600)
    for (matrix, weights), limit in zip(thin_graphs(600), limits, strict=True):
        best = best_by_cliques(matrix, weights).weight
        result = hc.find_independent_set(matrix, weights=weights, time_limit=limit)
        assert reference.is_maximal_clique(~matrix & ~np.eye(len(matrix), dtype=bool), result.vertices)
        assert result.weight <= best <= result.upper_bound
        assert result.optimal or result.stopped == "time_limit"


def test_reducing_in_small_slices_leaves_the_same_graph(monkeypatch):
    def rests():
        for matrix, weights in thin_graphs(100):
            reduction = reduced(adjacency_of(reference.sparse(matrix)), weights, Incumbent(len(matrix), weights))
            rest = reduction.rest
            yield reduction.offset, rest.weights.tolist(), rest.cuts.tolist(), rest.graph.targets.tolist()

    def one_vertex_at_a_time(degrees):
        return (slice(v, v + 1) for v in range(len(degrees)))

    whole = list(rests())
    monkeypatch.setattr("hiddenclique.solver.independent.reduction.slices", one_vertex_at_a_time)
    monkeypatch.setattr("hiddenclique.solver.independent.reduction.SLICE_WORK", 7)
    monkeypatch.setattr("hiddenclique.solver.independent.reduction._ENTRY_WORK", 1)
    assert list(rests()) == whole


def test_many_pieces_and_a_goal():
    pieces = [nx.random_regular_graph(8, 30 + 10 * seed, seed) for seed in range(6)]
    sizes = [best_by_cliques(piece, None).size for piece in pieces]
    union = hc.as_graph(nx.disjoint_union_all(pieces))
    result = hc.find_independent_set(union, time_limit=None)
    assert (result.size, result.optimal, result.trace["pieces"]) == (sum(sizes), True, 6)
    for graph, size in (union, sum(sizes)), (pieces[0], sizes[0]):
        assert hc.find_independent_set(graph, size, time_limit=None).size == size
        assert hc.find_independent_set(graph, size + 1, time_limit=None).upper_bound == size


def test_large_two_sided_graphs_are_proved():
    for graph, best in (nx.grid_2d_graph(60, 61), 1830), (nx.hypercube_graph(10), 512):
        result = hc.find_independent_set(graph, time_limit=None)
        assert (result.size, result.optimal) == (best, True)


def test_local_search_beats_greed_on_a_graph_too_large_to_complement():
    graph = hc.as_graph(nx.random_regular_graph(6, 30_000, 0))
    greedy = hc.find_independent_set(graph, time_limit=1e-9)
    result = hc.find_independent_set(graph, int(1.15 * greedy.size), start=greedy.vertices, time_limit=None)
    assert (result.stopped, result.is_clique, result.method) == ("done", True, "local-search")


def test_a_planted_set_in_a_dense_graph_and_a_paper_s_method():
    instance = hc.plant(600, 60, rng=0)
    for method in "auto", "spectral":
        assert hc.find_independent_set(hc.complement(instance.graph), 60, method=method).vertices == instance.vertices


def test_the_complement_that_is_never_built():
    matrix = reference.random_matrix(70, 0.2, 0)
    chosen = np.arange(5, 60, 3)
    lazy = Complement(adjacency_of(reference.sparse(matrix)))
    built = adjacency_of(hc.complement(matrix))
    assert np.array_equal(lazy.subgraph(chosen).to_numpy(), built.subgraph(chosen).to_numpy())
    assert np.array_equal(lazy.count_in(chosen), built.count_in(chosen))
    assert np.array_equal(lazy.neighbours(3), built.neighbours(3))
    assert lazy.matvec(np.arange(70)) == pytest.approx(built.matvec(np.arange(70)))


def test_real_networks_are_proved(data):
    for name, best in ("Email-Enron.txt", 22_255), ("CA-HepPh.txt", 4996), ("CA-GrQc.txt", 2459):
        result = hc.find_independent_set(hc.read(data / "real" / name), time_limit=None)
        assert (result.size, result.optimal) == (best, True)


def test_the_commands_on_a_graph_whose_complement_would_not_fit(command, tmp_path):
    np.savetxt(tmp_path / "path.txt", np.arange(600_000)[:, None] + [0, 1], "%d")
    answer = command("find", "path.txt", "--complement", "--json").stdout
    (tmp_path / "answer").write_text(answer)
    assert (json.loads(answer)["size"], json.loads(answer)["optimal"]) == (300_001, True)
    done = command("verify", "path.txt", "answer")
    assert (done.returncode, "confirmed: optimal" in done.stdout) == (0, True)
