"""A second way to cluster, for graphs with only a few edges at each vertex.

There the top singular vectors of A sit on the vertices of highest degree, and say little about the classes. Dividing
each row and column by √(degree + mean degree) prevents that. This is known as regularised spectral clustering.
"""

import numpy as np

from hiddenclique.classes.kmeans import kmeans
from hiddenclique.core.arrays import Array
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.linear_algebra import adjacency, top_singular_vectors

#: `top_singular_vectors` needs singular values well above 1, and those of the divided matrix are below 1.
_SCALE = 30.0


def regularised_classes(graph: Adjacency, m: int, rng: np.random.Generator) -> Array:
    """Cluster the vertices by their directions in the top m singular vectors. The graph must have an edge."""
    times_a = adjacency(graph)
    degrees = graph.degrees()
    weights = np.sqrt(_SCALE / (degrees + degrees.mean()))

    def times_gram(x: Array) -> Array:
        return np.asarray(weights * times_a(weights**2 * times_a(weights * x)))

    points = top_singular_vectors(times_gram, graph.n, m, rng).T
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return kmeans(points / np.where(lengths > 0, lengths, 1), m, rng)
