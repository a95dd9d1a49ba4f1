"""Linear algebra on a graph: products with its matrix A and its centred matrix W, and their top eigenvectors."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from hiddenclique.core import clock
from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import Adjacency

#: Up to this size a matrix of floats stays in the cache, and BLAS beats our product's overhead.
_SMALL = 1000
#: The factorisation of a matrix with more rows than this gains from threads.
_WORTH_THREADS = 600
#: Up to this size an operator is written out and factorised, since Lanczos's method would take as many products.
_MOST_FACTORISED = 40
#: Lanczos stops at this relative residual. The methods use only the order of an eigenvector's entries.
TOLERANCE = 1e-3
#: Singular vectors only start a clustering, so they can be rougher. Those that are mere noise converge slowly.
_ROUGH_TOLERANCE = 1e-2
#: How much the entries of a diagonal differ: far more than rounding, and far less than any signal.
_JITTER = 1e-3


@cache
def _blas_controller() -> Any:
    """What sets the threads of each BLAS that is loaded. No search is charged for the imports."""
    with clock.paused():
        import scipy.sparse.linalg  # noqa: F401 (loads SciPy's own BLAS, so that it is found too)
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController()


@contextmanager
def blas_threads(n: int = 0) -> Iterator[None]:
    """Hold BLAS and LAPACK to one thread, or for a factorisation of a large n-by-n matrix to the run's."""
    threads = current().threads if n > _WORTH_THREADS else 1
    with _blas_controller().limit(limits=threads, user_api="blas"):
        yield


def adjacency(graph: Adjacency) -> Callable[[Array], Array]:
    """The function x ↦ A x, to float32 accuracy."""
    if graph.n > _SMALL:
        return graph.matvec
    matrix = graph.to_numpy().astype(np.float32)
    return lambda x: (matrix @ x.astype(np.float32)).astype(np.float64)


def centred(graph: Adjacency, p: float) -> Callable[[Array], Array]:
    """The function x ↦ W x, for W = (A - p)/√(p(1-p))."""
    times_a = adjacency(graph)
    return lambda x: (times_a(x) - p * x.sum()) / math.sqrt(p * (1 - p))


def top_eigenvectors(
    times: Callable[[Array], Array], n: int, count: int, rng: np.random.Generator, tolerance: float = TOLERANCE
) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of a symmetric operator, largest first, and their eigenvectors as rows."""
    budget = current()
    start = rng.normal(size=n)

    def checked(x: Array) -> Array:
        budget.check()
        return times(x.ravel())

    with blas_threads():
        from scipy.sparse.linalg import LinearOperator, eigsh

        if n <= max(_MOST_FACTORISED, 2 * count):
            matrix = np.array([checked(x) for x in np.eye(n)]).reshape(n, n)
            values, vectors = np.linalg.eigh(matrix)
        elif not checked(start).any():
            # The operator is zero, on which Lanczos's method fails.
            values = np.zeros(count)
            vectors = np.eye(n, count)
        else:
            operator = LinearOperator((n, n), checked, dtype=float)
            values, vectors = eigsh(operator, count, which="LA", v0=start, tol=tolerance)
    return values[::-1][:count], vectors.T[::-1][:count]


def top_singular_vectors(times_gram: Callable[[Array], Array], n: int, count: int, rng: np.random.Generator) -> Array:
    """Roughly, the top `count` left singular vectors of a matrix M of n rows, given the function x ↦ M Mᵀ x.

    A diagonal of nearly equal entries is added, which barely moves the vectors. Without it, Lanczos's method breaks
    down on a matrix of low rank, and restarts from a random vector that no seed of ours controls.
    """
    diagonal = 1 + _JITTER * rng.random(n)
    _, vectors = top_eigenvectors(lambda x: times_gram(x) + diagonal * x, n, count, rng, _ROUGH_TOLERANCE)
    return vectors
