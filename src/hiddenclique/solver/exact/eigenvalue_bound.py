"""Proofs without search: ω ≤ λ_max(M) for any symmetric M with ones on the diagonal and on the edges.

An eigenvalue from Lanczos or from a solver is only an estimate. A bound is reported only after a Cholesky
factorisation of tI - M has succeeded, with a margin for its rounding errors.
"""

import math

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import blas_threads, top_eigenvectors
from hiddenclique.native.bits import unpack
from hiddenclique.solver.cores import Cores

#: The factorisation takes n³/3 operations: some ten seconds at this size.
_MOST_VERTICES = 10_000
#: The columns that are factorised, or the rows that are built, between two looks at the clock.
_PANEL = 128
#: The reason that goes with a certificate's bound.
REASON = "an eigenvalue certificate"


def work(n: int) -> float:
    """The work of a certificate on n vertices, in nanoseconds."""
    return n**3 / 80 + 20 * n**2


def affordable(n: int) -> bool:
    """Whether a certificate on n vertices fits the time and the memory."""
    return n <= _MOST_VERTICES and memory.fits(20 * n * n)


def bounds_by(matrix: Array, size: int) -> bool:
    """Whether λ_max(matrix) < size + 1 is proved, which makes `size` a bound on the clique number."""
    n = len(matrix)
    # A floating-point Cholesky that runs to its end is exact for a matrix within (n + 1) ε · trace of its input, in
    # whatever order it adds. The margin is several times that.
    shift = size + 1 - 4 * (n + 1) * n * (size + 1) * np.finfo(float).eps
    with blas_threads(n):
        lower = np.empty((n, n))
        # LAPACK cannot be interrupted, so it is given a panel of columns at a time.
        for start in range(0, n, _PANEL):
            current().check()
            stop = min(n, start + _PANEL)
            panel = -matrix[start:, start:stop] - lower[start:, :start] @ lower[start:stop, :start].T
            try:
                block = np.linalg.cholesky(panel[: stop - start] + shift * np.eye(stop - start))
            except np.linalg.LinAlgError:
                return False
            if not np.isfinite(block).all():
                return False
            lower[stop:, start:stop] = _solved(block, panel[stop - start :].T).T
    return True


def _solved(block: Array, right: Array) -> Array:
    """The X with `block @ X = right`, for a lower triangular block, by forward substitution."""
    out = np.array(right, order="C")
    for i, row in enumerate(block):
        out[i] -= row[:i] @ out[:i]
        out[i] /= row[i]
    return out


def eigenvalue_bound(matrix: Array, rng: np.random.Generator) -> int:
    """The least bound on the clique number that a matrix proves."""
    estimate = math.floor(top_eigenvectors(matrix.dot, len(matrix), 1, rng)[0][0] + 1e-6)
    return next((size for size in (estimate, math.ceil(1.01 * estimate)) if bounds_by(matrix, size)), len(matrix))


def relevant_to(cores: Cores, clique: Vertices) -> Vertices:
    """A clique with the core that any larger one lies in. A bound on these vertices holds for the whole graph."""
    return np.union1d(clique, cores.order[cores.first_with(len(clique)) :])


def core_matrix(graph: Adjacency, cores: Cores, clique: Vertices) -> Array:
    """The M of a maximal clique K on the vertices `relevant_to` it, after Feige and Krauthgamer.

    K is an eigenvector, and the rest is noise. Non-edges outside K get -p/(1-p). For i outside K with d neighbours in
    it, the non-edges into K get -d/(k-d), so that its entries towards K sum to zero.
    """
    relevant = relevant_to(cores, clique)
    graph, clique = graph.subgraph(relevant), np.searchsorted(relevant, clique)
    k, counts, outside = len(clique), graph.count_in(clique), graph.n - len(clique)
    p = (graph.m - counts.sum() + k * (k - 1) / 2) / max(1, outside * (outside - 1) / 2)
    bits, matrix, inside = graph.to_bits(), np.empty((graph.n, graph.n)), np.isin(np.arange(graph.n), clique)
    towards = -counts / (k - counts)
    for rows in (slice(start, start + _PANEL) for start in range(0, graph.n, _PANEL)):
        current().check()
        non_edges = np.where(inside, towards[rows, None], -p / max(1 - p, 1e-9))
        non_edges[inside[rows]] = towards
        matrix[rows] = np.where(unpack(bits[rows], graph.n), 1.0, non_edges)
    np.fill_diagonal(matrix, 1.0)
    return matrix


def promising(n: int, density: float, size: int) -> bool:
    """Whether a clique is large enough to stand out from its matrix's noise, which reaches 2√(np/(1-p))."""
    return affordable(n) and (size + 1) ** 2 * (1 - density) > 3.2 * (n - size) * density
