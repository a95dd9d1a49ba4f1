"""From a graph to its classes: McSherry's algorithm, and then our steps that raise the likelihood."""

import numpy as np

from hiddenclique.classes.likelihood import Fit, reassign
from hiddenclique.classes.projection import spectral_classes
from hiddenclique.classes.regularised import regularised_classes
from hiddenclique.classes.split_and_merge import rearrange
from hiddenclique.core import memory
from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import blas_threads

#: The projection begins to fail below a mean degree of about 5 for three classes, and sooner for more classes.
_LOW_DEGREE = 15
#: The floats that are held for each vertex: by Lanczos's method, and for each class by a round of reassignment.
_LANCZOS_FLOATS = 40
_FLOATS_PER_CLASS = 12


def find_classes(graph: Adjacency, m: int, rng: np.random.Generator, refine: bool = True) -> Array:
    """Each vertex's class among m, for m up to n. Without `refine` it is McSherry's algorithm alone."""
    if m == 1:
        return np.zeros(graph.n, np.int64)
    if m == graph.n:
        return np.arange(graph.n)
    floats = graph.n * (_LANCZOS_FLOATS + _FLOATS_PER_CLASS * m)
    memory.require(8.0 * floats, f"sorting {graph.n:,} vertices into {m:,} classes")
    with blas_threads():
        classes = spectral_classes(graph, m, rng)
        if refine:
            classes = _none_empty(_refined(graph, classes, m, rng))
    return _numbered_by_size(classes)


def _refined(graph: Adjacency, classes: Array, m: int, rng: np.random.Generator) -> Fit:
    """The fit that `classes` lead to, or in a graph with few edges that of a second start, if it is better."""
    fits = [rearrange(graph, reassign(graph, classes, m), rng)]
    if 0 < 2 * graph.m < _LOW_DEGREE * graph.n:
        fits.append(reassign(graph, regularised_classes(graph, m, rng), m))
    return max(fits, key=lambda fit: fit.decisive_score)


def _none_empty(fit: Fit) -> Array:
    """The likeliest classes. One that no vertex prefers gets the vertex that believes in it most, and can be spared."""
    classes = fit.classes
    m = fit.beliefs.shape[1]
    for empty in np.setdiff1d(np.arange(m), classes):
        can_be_spared = np.bincount(classes)[classes] > 1
        keenest = np.where(can_be_spared, fit.beliefs[:, empty], -1).argmax()
        classes[keenest] = empty
    return classes


def _numbered_by_size(classes: Array) -> Array:
    """The same classes, numbered from the largest down. Of two equal ones, that with the earlier vertex comes first."""
    _, firsts, compact, sizes = np.unique(classes, return_index=True, return_inverse=True, return_counts=True)
    by_size = np.lexsort((firsts, -sizes))
    numbers = np.argsort(by_size)
    return np.asarray(numbers[compact], np.int64)
