"""Slow and obvious versions of what the library does fast, and small graphs to try them on."""

import networkx as nx
import numpy as np

from hiddenclique.graph.adjacency import empty_bits
from hiddenclique.graph.dense import DenseAdjacency
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.native.bits import pack_into

#: Sizes on both sides of a word and of a vector.
SIZES = [0, 1, 2, 63, 64, 65, 513]


def random_matrix(n, p, seed):
    upper = np.triu(np.random.default_rng(seed).random((n, n)) < p, 1)
    return upper | upper.T


def dense(matrix):
    """The `Graph` of a boolean matrix, stored as bits."""
    bits = empty_bits(len(matrix))
    pack_into(bits, matrix)
    return Graph(DenseAdjacency(bits))


def sparse(matrix):
    """The `Graph` of a boolean matrix, stored as lists of neighbours."""
    offsets = np.concatenate([[0], np.cumsum(matrix.sum(axis=1))]).astype(np.int64)
    return Graph(SparseAdjacency(offsets, np.nonzero(matrix)[1].astype(np.int32)))


def clique_number(matrix):
    return max(map(len, nx.find_cliques(nx.from_numpy_array(matrix))), default=0)


def is_maximal_clique(matrix, vertices):
    counts = matrix[:, vertices].sum(axis=1)
    return (counts[vertices] == len(vertices) - 1).all() and not (counts == len(vertices)).any()


def edge_set(graph):
    names = [str(label) for label in graph.labels]
    return {frozenset((names[u], names[v])) for u, v in zip(*np.nonzero(graph.to_numpy()), strict=True)}


def message_passing(matrix, k, p, q, cap, damping, iterations):
    """The beliefs of approximate message passing, in float64 and with exact products."""
    n = len(matrix)
    s = (q - p) ** 2 / (p * (1 - p))
    on_edge = q / p - 1
    off_edge = (1 - q) / (1 - p) - 1
    beliefs = np.full(n, k / n)
    echo = np.zeros(n)
    for _ in range(iterations):
        unlinked = np.log1p(off_edge * beliefs)
        fields = matrix @ (np.log1p(on_edge * beliefs) - unlinked) - unlinked - echo
        low, high = -fields.max() - 50, -fields.min() + 50
        for _ in range(100):
            z = (low + high) / 2
            fresh = 1 / (1 + np.exp(-fields - z))
            if fresh.sum() < k:
                low = z
            else:
                high = z
        response = (fresh * (1 - fresh))[fresh < cap].sum()
        echo = (1 - damping) * s * response * beliefs + damping * echo
        beliefs = (1 - damping) * np.minimum(fresh, cap) + damping * beliefs
    return beliefs


def heaviest(matrix, weights):
    """The weight of a heaviest clique, in Python's own numbers."""
    cliques = nx.find_cliques(nx.from_numpy_array(matrix))
    return max((sum(weights[v] for v in clique) for clique in cliques), default=0)


def small_graphs(count, most, densities=(0.05, 0.95), seed=0):
    """Random matrices of up to `most` vertices, each with a generator for whatever else a test needs."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield random_matrix(rng.integers(1, most + 1), rng.uniform(*densities), rng.integers(1 << 30)), rng
