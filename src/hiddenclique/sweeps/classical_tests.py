"""The classical tests of detection. Each computes one number, which is larger when something is hidden."""

import math

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import centred, top_eigenvectors


def _edge_count(graph: Adjacency, p: float, rng: np.random.Generator) -> float:
    return graph.m


def _top_eigenvalue(graph: Adjacency, p: float, rng: np.random.Generator) -> float:
    """That of the centred matrix (A - p)/√(p(1-p)). The top eigenvalue of A itself only repeats the edge count."""
    eigenvalues, _ = top_eigenvectors(centred(graph, p), graph.n, 1, rng)
    return float(eigenvalues[0])


def _sum(matrix: Array, rng: np.random.Generator) -> float:
    return float(matrix.sum())


def _top_singular_value(matrix: Array, rng: np.random.Generator) -> float:
    eigenvalues, _ = top_eigenvectors(lambda vector: matrix.T @ (matrix @ vector), matrix.shape[1], 1, rng)
    return math.sqrt(eigenvalues[0])


GRAPH_TESTS = {"edge-count": _edge_count, "top-eigenvalue": _top_eigenvalue}
BLOCK_TESTS = {"sum": _sum, "top-singular-value": _top_singular_value}
CLASSICAL_TESTS = (*GRAPH_TESTS, *BLOCK_TESTS)
