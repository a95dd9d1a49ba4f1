"""Graphs that are never stored, and their hash as a source of randomness."""

import numpy as np
import pytest
from clocks import before_each_call, counting_clock
from reference import SIZES

import hiddenclique as hc
from hiddenclique.graph import implicit, implicit_kernel
from hiddenclique.graph.adjacency import all_edges
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.solver.methods.sublinear import _complete


@pytest.mark.parametrize("n", [*SIZES, 2600])
@pytest.mark.parametrize(("p", "q"), [(0.5, 1), (0.3, 0.8)])
def test_is_the_stored_graph_through_the_whole_protocol(n, p, q, monkeypatch):
    monkeypatch.setattr(implicit, "_MOST_COPIED", 40)
    stored, unstored = (hc.plant(n, n // 5, p, q, rng=n, implicit=choice) for choice in (False, True))
    assert np.array_equal(stored.planted, unstored.planted)
    rng = np.random.default_rng(0)
    part = rng.permutation(n)[: 2 * n // 3]
    wholes = [adjacency_of(stored.graph), adjacency_of(unstored.graph)]
    for a, b in wholes, [whole.subgraph(part) for whole in wholes]:
        weights, few = rng.normal(size=a.n), np.arange(a.n)[::-1][:30]
        assert np.array_equal(a.to_bits(), b.to_bits())
        assert np.array_equal(a.degrees(), b.degrees())
        assert np.array_equal(all_edges(a), all_edges(b))
        assert np.array_equal(a.count_in(few), b.count_in(few))
        for some in few, rng.permutation(a.n)[: a.n // 2], few[:0]:
            assert a.edges_in(some) == b.edges_in(some)
            assert a.degrees_of(some).tolist() == b.degrees_of(some).tolist() == a.degrees()[some].tolist()
        assert np.array_equal(a.subgraph(few).to_bits(), b.subgraph(few).to_bits())
        assert np.array_equal(a.rounded_matvec(abs(weights)), b.rounded_matvec(abs(weights)))
        assert a.matvec(weights) == pytest.approx(b.matvec(weights))


@pytest.mark.parametrize(
    ("method", "k"), [("auto", 30), ("amp", 60), ("degree", 400), ("spectral", 110), ("dgp", 140), ("dgp-refined", 140)]
)
def test_methods_run_on_it(method, k):
    instance = hc.plant(2000, k, rng=0, implicit=True)
    assert hc.find(instance.graph, k, method=method).vertices == instance.vertices


def test_a_huge_graph_stops_at_the_time_limit_with_a_maximal_clique(monkeypatch):
    counting_clock(monkeypatch)
    graph = hc.plant(2_000_000, 2000, rng=0, implicit=True).graph
    result = hc.find(graph, time_limit=5)
    assert (result.stopped, result.is_clique, result.significant) == ("time_limit", True, False)
    assert adjacency_of(graph).count_in(np.array(result.vertices)).max() < result.size


@pytest.mark.parametrize(
    ("n", "p", "q"), [(1, 0.5, 1), (64, 0.5, 1), (1500, 0.5, 0.8), (3000, 0.3, 1), (1100, 0.75, 0.9)]
)
def test_the_edges_in_a_set_are_those_of_the_stored_graph(n, p, q, monkeypatch):
    monkeypatch.setattr(implicit, "_COUNTED_WORDS", 11)
    stored, unstored = (hc.plant(n, n // 5, p, q, rng=n, implicit=choice) for choice in (False, True))
    rng = np.random.default_rng(n)
    for size in 0, 1, 2, 9, n // 20, n // 2, n:
        others = rng.permutation(n)[:size]
        for vertices in others, np.union1d(others, stored.planted[::2]), stored.planted:
            assert unstored.graph.edges_in(vertices) == stored.graph.edges_in(vertices)


def test_the_planted_set_makes_counting_no_cheaper(monkeypatch):
    instance = hc.plant(50_000, 2000, rng=0, implicit=True)
    strips = []

    def note_strips(recipe, words, masks, start, stop, piece):
        strips.extend(words[start:stop])

    before_each_call(monkeypatch, implicit_kernel, "count_edges", note_strips)
    assert hc.find(instance.graph).vertices == instance.vertices
    assert sorted(strips) == np.unique(instance.planted >> 6).tolist()


def test_scattered_vertices_induce_the_same_graph():
    instance = hc.plant(300_000, 3000, 0.3, rng=0, implicit=True)
    vertices = np.concatenate([instance.planted[::100], np.arange(7, 300_000, 9001)])
    rows = [np.isin(vertices, instance.graph.neighbours(v)) for v in vertices]
    assert np.array_equal(instance.graph.subgraph(vertices).to_numpy(), rows)


@pytest.mark.parametrize("method", ["auto", "sublinear"])
@pytest.mark.parametrize("told", [True, False])
@pytest.mark.parametrize(("p", "k"), [(0.5, 8000), (0.25, 6000)])
def test_an_easy_clique_is_found_and_judged_without_a_pass(method, told, p, k, monkeypatch):
    monkeypatch.setattr(implicit.BitRowAdjacency, "_count_degrees", None)
    instance = hc.plant(400_000, k, p, rng=1, implicit=True)
    result = hc.find(instance.graph, k if told else None, method=method)
    assert result.vertices == instance.vertices
    assert (result.stopped, result.significant, result.optimal) == ("done", True, False)
    assert result.trace["sampled"] < 5000


def test_completion_gets_past_an_outsider_in_the_part():
    instance = hc.plant(50_000, 2000, rng=0, implicit=True)
    for outsider in np.setdiff1d(np.arange(8), instance.planted):
        part = np.append(outsider, np.intersect1d(instance.graph.neighbours(outsider), instance.planted)[:40])
        completed = _complete(adjacency_of(instance.graph), part, 29, np.random.default_rng(0))
        assert np.array_equal(completed, instance.planted)


@pytest.mark.parametrize("p", [0.5, 0.3])
def test_degrees_triangles_and_spectrum_are_those_of_chance(p):
    n = 2048
    matrix = hc.plant(n, 0, p, rng=1, implicit=True).graph.to_numpy()
    centred = ((matrix - p) / np.sqrt(p * (1 - p)) * (1 - np.eye(n))).astype(np.float32)
    assert abs(centred.sum()) < 4 * np.sqrt(2) * n
    assert centred.sum(axis=1).var() / n == pytest.approx(1, abs=4 * np.sqrt(2 / n))
    values = np.linalg.eigvalsh(centred).astype(float) / np.sqrt(n)
    # The third moment counts triangles, and the fourth counts squares. The bulk ends at 2.
    assert abs((values**3).sum()) < 4 * np.sqrt(6)
    assert (values**4).mean() == pytest.approx(2, abs=0.02)
    assert (values[0], values[-1]) == pytest.approx((-2, 2), abs=0.04)


def test_tiles_are_independent_of_each_other_and_between_seeds():
    """Tiles near the far corner of a huge graph, whose names differ in few bits."""
    first, tiles = 999_424 - 512 * 8, []
    for seed in 0, 1:
        graph = hc.plant(1_000_000, 0, rng=seed, implicit=True).graph
        matrix = graph.subgraph(np.arange(first, first + 2048)).to_numpy().reshape(32, 64, 32, 64)
        tiles += [matrix[i, :, j].ravel() for i in range(32) for j in range(i + 1, 32)]
    signs = 2 * np.array(tiles, np.float32) - 1
    for products, count in (signs @ signs.T, 4096), (signs.T @ signs, len(tiles)):
        scores = products[np.triu_indices(len(products), 1)] / np.sqrt(count)
        assert abs(scores).max() < 6.2
        assert scores.std() == pytest.approx(1, abs=0.01)
