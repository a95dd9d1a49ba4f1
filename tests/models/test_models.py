import numpy as np
import pytest
from reference import SIZES

import hiddenclique as hc
from hiddenclique.core.budget import unhurried
from hiddenclique.core.seeds import stream
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.models.background import draw_key, random_bits


def slow_tile(key, strip, word):
    """Tile (strip, word) of G(n, 1/2), in Python's integers."""
    mask = 2**64 - 1

    def mix(x):
        x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & mask
        x = (x ^ x >> 27) * 0x94D049BB133111EB & mask
        return x ^ x >> 31

    def rotate(x, by):
        return (x << by | x >> 64 - by) & mask

    a, b, c, d = (mix(mix(strip << 32 | word) + int(part) & mask) for part in key)
    for _ in range(64):
        yield rotate(a + d & mask, 23) + a & mask
        a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17 & mask), rotate(d ^ b, 45)


def test_tiles_are_the_documented_function_of_the_key():
    bits, key = random_bits(1100, 0.5, stream(3, "x")), draw_key(stream(3, "x"))
    for strip, word in (0, 1), (2, 9), (8, 15):
        assert bits[64 * strip : 64 * strip + 64, word].view(np.uint64).tolist() == list(slow_tile(key, strip, word))


@pytest.mark.parametrize("n", [*SIZES, 1100])
@pytest.mark.parametrize("p", [0.01, 0.1, 0.5, 0.8])
def test_graphs_are_simple_and_hold_their_clique(n, p):
    instance = hc.plant(n, n // 10, p, rng=n)
    matrix, k = instance.graph.to_numpy(), n // 10
    assert np.array_equal(matrix, matrix.T)
    assert not matrix.diagonal().any()
    assert matrix.sum() == 2 * instance.graph.m
    assert matrix[np.ix_(instance.planted, instance.planted)].sum() == k * (k - 1)
    assert len(instance.planted) == k
    assert (np.diff(instance.planted) > 0).all()


@pytest.mark.parametrize(("p", "q"), [(0.005, 0.2), (0.1, 0.5), (0.5, 0.6), (0.97, 0.99)])
def test_densities_inside_and_outside(p, q):
    instance = hc.plant(3000, 400, p, q, rng=1)
    inside, pairs_inside = instance.graph.edges_in(instance.planted), 400 * 399 / 2
    for edges, pairs, chance in (
        (inside, pairs_inside, q),
        (instance.graph.m - inside, 3000 * 2999 / 2 - pairs_inside, p),
    ):
        assert abs(edges - chance * pairs) < 4 * np.sqrt(pairs * chance * (1 - chance))


def test_a_seed_is_one_graph_for_any_thread_count():
    drawn = hc.plant(3000, 30, 0.3)
    for threads in 1, 5:
        with unhurried(threads):
            again = hc.plant(3000, 30, 0.3, rng=drawn.seed)
        assert np.array_equal(again.graph.to_numpy(), drawn.graph.to_numpy())
        assert np.array_equal(again.planted, drawn.planted)
    assert hc.plant(3000, 30, 0.3).seed != drawn.seed


def test_small_p_takes_time_and_room_in_the_edges():
    graph = hc.plant(1_000_000, 10, 1e-6, rng=0).graph
    assert isinstance(adjacency_of(graph), SparseAdjacency)
    assert abs(graph.m - 500_045) < 3000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((10, 11), "larger than the graph"),
        ((-1, 0), "n must"),
        ((10, 2.5), "k must"),
        ((10, 2, 0), "p must"),
        ((10, 2, 1), "p must"),
        ((10, 2, float("nan")), "p must"),
        ((10, 2, 0.5, 0.5), "greater than"),
        ((10, 2, 0.5, 1.5), "q must"),
        ((10**7, 2), "too large"),
        ((10**8, 2, 0.01), "too large"),
        ((10**30, 2), "too large"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.plant(*arguments)
