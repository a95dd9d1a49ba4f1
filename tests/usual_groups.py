"""Networks in which groups of strangers are usual, for the tests and for `benchmarks/cells.py`."""

from itertools import combinations

import networkx as nx
import numpy as np


def projection(seed, authors=3000, papers=1500):
    """Authors who are linked if they share a paper. Each paper's authors are drawn at random."""
    rng = np.random.default_rng(seed)
    sizes = [rng.integers(2, 9, papers), 2 + rng.poisson(3, papers), 1 + rng.geometric(0.35, papers)][seed % 3]
    graph = nx.empty_graph(authors)
    for size in sizes:
        graph.add_edges_from(combinations(rng.choice(authors, size, replace=False).tolist(), 2))
    return graph


def three_teams(seed, people=1500):
    """People who are each in three unrelated teams."""
    rng = np.random.default_rng(seed)
    size, density = [(20, 0.5), (12, 0.8), (25, 0.4)][seed % 3]
    graph = nx.empty_graph(people)
    for _ in range(3):
        for team in np.array_split(rng.permutation(people), people // size):
            graph.add_edges_from(pair for pair in combinations(team.tolist(), 2) if rng.random() < density)
    return graph


def lfr(seed):
    """The benchmark of Lancichinetti, Fortunato and Radicchi, with a mixing of 0.5."""
    n, degree, largest = [(2000, 20, 100), (1000, 20, 100), (5000, 25, 200)][seed % 3]
    return nx.LFR_benchmark_graph(
        n, 2.5, 1.5, 0.5, average_degree=degree, max_degree=60, min_community=20, max_community=largest, seed=seed
    )
