"""Spectral partitioning, after McSherry, "Spectral partitioning of random graphs" (2001).

Column v of the adjacency matrix A is the mean column of v's class, plus noise. The m mean columns span at most m
dimensions, so projecting on A's top m singular vectors keeps them, and removes nearly all of the noise.

This is a variant: it projects on plain singular vectors, and clusters by k-means.
"""

from collections.abc import Callable

import numpy as np

from hiddenclique.classes.kmeans import kmeans, squared_distances
from hiddenclique.classes.likelihood import neighbours_by_class
from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import adjacency, top_singular_vectors


def spectral_classes(graph: Adjacency, m: int, rng: np.random.Generator) -> Array:
    """Split the vertices at random, project each half's columns on the other's top m singular vectors, and cluster.

    The split keeps a projection from fitting the noise of the columns that it is applied to.
    """
    times_a = adjacency(graph)
    classes = np.empty(graph.n, np.int64)
    first = rng.permutation(graph.n) < graph.n // 2
    for half in first, ~first:
        classes[half] = kmeans(_projected(times_a, half, m, rng), m, rng)
    return _matched(graph, classes, first, m)


def _projected(times_a: Callable[[Array], Array], half: Array, m: int, rng: np.random.Generator) -> Array:
    """A row for each vertex of `half`: its column's coordinates along the other half's top singular vectors."""

    def times_gram(x: Array) -> Array:
        return times_a(np.where(half, 0, times_a(x)))

    singular = top_singular_vectors(times_gram, len(half), m, rng)
    return np.column_stack([times_a(u)[half] for u in singular])


def _matched(graph: Adjacency, classes: Array, first: Array, m: int) -> Array:
    """Renumber the second half's clusters, so that each has the number of a like cluster of the first half."""
    from scipy.optimize import linear_sum_assignment

    clusters = np.where(first, classes, m + classes)
    sizes = np.bincount(clusters, minlength=2 * m)
    mean_columns = (neighbours_by_class(graph, clusters, 2 * m) / np.maximum(sizes, 1)).T
    _, partners = linear_sum_assignment(squared_distances(mean_columns[m:], mean_columns[:m]))
    return np.where(first, classes, partners[classes])
