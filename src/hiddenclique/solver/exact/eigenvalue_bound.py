"""Proofs without search: ω ≤ λ_max(M) for any symmetric M with ones on the diagonal and on the edges.

An eigenvalue from Lanczos or from a solver is only an estimate. A bound is reported only after a Cholesky
factorisation of tI - M has succeeded, with a margin for its rounding errors.
"""

import math

import numpy as np

from hiddenclique.core import memory
from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import check
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import blas_threads, top_eigenvectors
from hiddenclique.native.bits import unpack
from hiddenclique.solver.cores import Cores

#: The factorisation takes n³/3 operations: some ten seconds at this size.
_MOST_VERTICES = 10_000
#: The columns that are factorised, or the rows that are built, between two looks at the clock.
_PANEL = 128
#: The memory for each entry of the matrix: 8 bytes each for itself and for its factor, and some for the panels.
_ENTRY_BYTES = 20
#: The work of building an entry of the matrix, in nanoseconds.
_ENTRY_WORK = 20
#: Factorising takes a nanosecond for this much of n³.
_FACTORISING_SPEED = 80
#: The margin for rounding is this many times the error that the theory allows.
_SAFETY = 4
#: An estimate of an eigenvalue that is this close below a whole number stands for that number.
_ESTIMATE_ERROR = 1e-6
#: If the estimate cannot be proved, this many times it is tried, because Lanczos errs on the low side.
_SECOND_TRY = 1.01
#: The share of non-edges counts as at least this, so that a complete graph causes no division by zero.
_FEWEST_NON_EDGES = 1e-9
#: The square of the noise's reach is 4np/(1-p). A certificate is tried a little below it, where it sometimes works.
_PROMISING_NOISE = 3.2
#: The reason that goes with a certificate's bound.
REASON = "an eigenvalue certificate"


def work(n: int) -> float:
    """The work of a certificate on n vertices, in nanoseconds."""
    return n**3 / _FACTORISING_SPEED + _ENTRY_WORK * n**2


def affordable(n: int) -> bool:
    """Whether a certificate on n vertices fits the time and the memory."""
    return n <= _MOST_VERTICES and memory.fits(_ENTRY_BYTES * n * n)


def bounds_by(matrix: Array, size: int) -> bool:
    """Whether λ_max(matrix) < size + 1 is proved, which makes `size` a bound on the clique number."""
    n = len(matrix)
    # A floating-point Cholesky that runs to its end is exact for a matrix within (n + 1) ε · trace of its input, in
    # whatever order it adds.
    margin = _SAFETY * (n + 1) * n * (size + 1) * np.finfo(float).eps
    shift = size + 1 - margin
    with blas_threads(n):
        lower = np.empty((n, n))
        # LAPACK cannot be interrupted, so it is given a panel of columns at a time.
        for start in range(0, n, _PANEL):
            check()
            stop = min(n, start + _PANEL)
            width = stop - start
            panel = -matrix[start:, start:stop] - lower[start:, :start] @ lower[start:stop, :start].T
            try:
                block = np.linalg.cholesky(panel[:width] + shift * np.eye(width))
            except np.linalg.LinAlgError:
                return False
            if not np.isfinite(block).all():
                return False
            lower[stop:, start:stop] = _solved(block, panel[width:].T).T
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
    eigenvalues, _ = top_eigenvectors(matrix.dot, len(matrix), 1, rng)
    estimate = math.floor(float(eigenvalues[0]) + _ESTIMATE_ERROR)
    for size in estimate, math.ceil(_SECOND_TRY * estimate):
        if bounds_by(matrix, size):
            return size
    return len(matrix)


def relevant_to(cores: Cores, clique: Vertices) -> Vertices:
    """A clique with the core that any larger one lies in. A bound on these vertices holds for the whole graph."""
    return np.union1d(clique, cores.order[cores.first_with(len(clique)) :])


def core_matrix(graph: Adjacency, cores: Cores, clique: Vertices) -> Array:
    """The M of a maximal clique K on the vertices `relevant_to` it, after Feige and Krauthgamer.

    K is an eigenvector, and the rest is noise. Non-edges outside K get -p/(1-p). For i outside K with d neighbours in
    it, the non-edges into K get -d/(k-d), so that its entries towards K sum to zero.
    """
    relevant = relevant_to(cores, clique)
    core = graph.subgraph(relevant)
    members = np.searchsorted(relevant, clique)
    k = len(members)
    neighbours_inside = core.count_in(members)
    outsiders = core.n - k
    edges_outside = core.m - neighbours_inside.sum() + k * (k - 1) / 2
    p = edges_outside / max(1, outsiders * (outsiders - 1) / 2)
    among_outsiders = -p / max(1 - p, _FEWEST_NON_EDGES)
    towards_clique = -neighbours_inside / (k - neighbours_inside)

    bits = core.to_bits()
    inside = np.isin(np.arange(core.n), members)
    matrix = np.empty((core.n, core.n))
    for start in range(0, core.n, _PANEL):
        check()
        rows = slice(start, start + _PANEL)
        non_edges = np.where(inside, towards_clique[rows, None], among_outsiders)
        non_edges[inside[rows]] = towards_clique
        matrix[rows] = np.where(unpack(bits[rows], core.n), 1.0, non_edges)
    np.fill_diagonal(matrix, 1.0)
    return matrix


def promising(n: int, density: float, size: int) -> bool:
    """Whether a clique is large enough to stand out from its matrix's noise, which reaches 2√(np/(1-p))."""
    return affordable(n) and (size + 1) ** 2 * (1 - density) > _PROMISING_NOISE * (n - size) * density
