"""A small workload that reaches every kernel through the public interface. `test_bounds.py` runs it.

It prints, as JSON, the kernels that it did not reach, the signatures that are not declared, and whether
a kernel refused an index out of range.
"""

import json
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from clocks import counting_clock
from kernels import all_kernels, undeclared
from timed_logs import HOUR, ordinary_log, with_ring

import hiddenclique as hc
from hiddenclique.graph.graph import adjacency_of
from hiddenclique.native.bits import count_rows


def search_cliques():
    # These sizes lie on both sides of a word and of a vector, where an index is most easily off by one.
    for n, k in (1, 1), (63, 14), (64, 14), (65, 14), (512, 30), (513, 30):
        instance = hc.plant(n, k, rng=n)
        for method in "auto", "exact", "ldr", "amp", "local-search":
            assert hc.find(instance.graph, k, method=method).is_clique
    hc.find(hc.plant(65, 0, rng=0).graph, 30, method="metropolis", steps_per_vertex=500)
    for k in 0, 65:
        hc.find(hc.plant(65, k, rng=0).graph, 65, method="tempering", rounds=50)
    hc.find(hc.plant(129, 0, 0.9, rng=0).graph, prove=True)
    hc.find(hc.plant(200, 0, rng=0).graph, 30, method="local-search", time_limit=0.2)
    hc.find(hc.plant(1500, 18, rng=0).graph, 18, method="amp", guess=1, time_limit=0.5)
    hc.find(hc.plant(5000, 0, rng=0).graph, 25, time_limit=0.5)
    assert hc.find(hc.plant(64, 64, rng=0).graph).size == 64

    # No search can be told to take a batch that ends at the graph's last vertex, so this asks the storage for one.
    batch = adjacency_of(hc.plant(513, 0, rng=0).graph).neighbourhoods([[0], [512]], np.ones(513))
    batch.add_products(*np.zeros((2, batch.length), np.float32))

    assert hc.plant(16_500, 0, rng=0).graph.subgraph(np.arange(3, 16_450)).m

    sparse = hc.plant(1025, 8, 0.02, rng=0).graph
    assert hc.find(sparse, method="exact").size == 8
    hc.find(sparse, 8, method="spectral")
    assert hc.find(hc.plant(1025, 70, rng=0, implicit=True).graph, 70).size == 70


def solve():
    for graph in hc.plant(65, 0, 0.9, rng=0).graph, hc.plant(1025, 8, 0.004, rng=0).graph:
        weights = np.arange(graph.n) % 7
        assert hc.find(graph, weights=weights, method="exact").optimal
        hc.find(graph, weights=weights, method="local-search", time_limit=0.05)
        for given in None, weights:
            assert hc.find_independent_set(graph, weights=given, time_limit=0.2).is_clique
    for graph in hc.plant(129, 65, 0.1, rng=0).graph, hc.plant(1025, 66, 0.01, rng=0).graph:
        assert len(list(hc.maximal_cliques(graph, 3))) == hc.count_maximal_cliques(graph, 3)
        assert len(list(hc.cliques(graph, 64))) == hc.count_cliques(graph)[64]
    dense = hc.plant(65, 0, 0.8, rng=0).graph
    hc.top_cliques(dense)
    hc.top_cliques(dense, weights=np.arange(65))
    with tempfile.TemporaryDirectory() as folder:
        hc.find(dense, certificate=Path(folder, "proof"))
    hc.find_independent_set(nx.random_geometric_graph(600, 0.09, seed=0), time_limit=0.2)
    hc.find_independent_set(nx.random_regular_graph(10, 64, 0))
    hc.find_independent_set(nx.random_regular_graph(10, 300, 0), time_limit=0.2)
    hc.as_graph(np.eye(600, k=1, dtype=bool))
    # Folding a long cycle into a hub uses up the room of its rows.
    ring = np.arange(40_000)
    hc.find_independent_set(np.array([np.tile(ring, 2), np.append(np.roll(ring, 1), ring // 3 * 7 % 40_000)]), 1)


def search_groups():
    graph = hc.plant_into(hc.chung_lu(1500, rng=0), 70, 0.7, rng=0).graph
    for options in {}, {"k": 70}, {"max_size": 5}, {"around": 0, "candidates": True}:
        hc.find_groups(graph, **options)
    assert hc.find_groups(hc.plant(300, 40, 0.3, 0.9, rng=0).graph)
    ratings = np.random.default_rng(0).integers(-30, 6, (200, 90)).clip(0)
    ratings[:20, :10] = 5
    assert hc.find_groups(hc.as_graph(ratings, two_sided=True), candidates=True)
    log, ring = with_ring(ordinary_log(np.random.default_rng(1), 3000), np.random.default_rng(1), HOUR)
    assert hc.find_groups(log.frame(two_sided=False), around=int(ring[0]))[0].kind == "coordinated"


def search_blocks():
    assert hc.find_blocks(hc.plant_block((65, 48), (12, 9), 3.0, rng=0).matrix)


def read_and_write(folder):
    # So many names make the table of names grow, and the long ones take the path that compares their letters.
    lines = [f"a long name {i},n{(7 * i + 1) % 3000}\nn{i},{i + 1}\n" for i in range(3000)]
    (folder / "names.csv").write_text("source,target\n" + "".join(lines))
    graph = hc.read(folder / "names.csv", two_sided=False)
    hc.write(graph, folder / "graph.clq")
    assert hc.read(folder / "graph.clq").m == graph.m


def refuses_a_bad_index():
    # The output is a view that is one entry too short. Without checking, the write lands harmlessly just behind it.
    try:
        count_rows(np.zeros((3, 8), np.int64), 0, 3, np.zeros(3, np.int64)[:2])
    except IndexError:
        return True
    return False


if __name__ == "__main__":
    # The time limits count looks at the clock, so that the same kernels are reached on any machine.
    counting_clock(pytest.MonkeyPatch(), tick=0.001)
    search_cliques()
    solve()
    search_groups()
    search_blocks()
    with tempfile.TemporaryDirectory() as folder:
        read_and_write(Path(folder))
    unreached = [name for name, kernel in all_kernels().items() if not kernel.signatures]
    print(json.dumps({"unreached": unreached, "undeclared": undeclared(), "checked": refuses_a_bad_index()}))
