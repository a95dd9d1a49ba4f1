"""Random graphs with heavy-tailed degrees."""

from itertools import pairwise

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges, require_room
from hiddenclique.models.background import bernoulli_pairs

#: Vertices are grouped by weight to within this factor, so that few drawn pairs are rejected.
_BAND = 1.3


def chung_lu(n: int, mean_degree: float = 12.0, exponent: float = 2.2, *, rng: Seed = None) -> Graph:
    """Chung and Lu's model: i and j are adjacent with probability min(1, w_i w_j / Σw), in time linear in the edges.

    The weights w follow a power law with this exponent and mean. The cap at 1 costs the hubs some of their
    edges, so the mean degree comes out somewhat lower. The weights are dealt to the vertices at random.

    >>> graph = chung_lu(5000, 12, 2.2, rng=0)
    >>> bool(graph.degrees().max() > 100 * np.median(graph.degrees()))
    True
    """
    n = checks.whole("n", n, 1)
    mean_degree = checks.number("the mean degree", mean_degree, 0, n)
    exponent = checks.number("the exponent", exponent, 1.5)
    draws = stream(resolve_seed(rng), "model/chung-lu")
    require_room(n, n * mean_degree / 2, copies=2)

    # The vertices are drawn from the heaviest down, and `names` then scatters them. An edge has probability x_i x_j.
    weights = np.arange(1, n + 1) ** (-1 / (exponent - 1))
    x = weights * np.sqrt(n * mean_degree) / weights.sum()
    names = draws.permutation(n).astype(np.int32)
    bands = _bands(x)
    chunks = []
    for i, band in enumerate(bands):
        for lighter in bands[i:]:
            chunks.append(names[_edges_between(band, lighter, x, draws)])
    tails, heads = np.concatenate(chunks, axis=1)
    return Graph(from_edges(n, tails, heads))


def _bands(x: Array) -> list[range]:
    """The ranges of vertices whose descending x lie within a factor of `_BAND`."""
    levels = np.floor(np.log(x[0] / x) / np.log(_BAND))
    _, firsts = np.unique(levels, return_index=True)
    return [range(start, stop) for start, stop in pairwise([*firsts.tolist(), len(x)])]


def _edges_between(band: range, other: range, x: Array, rng: np.random.Generator) -> Array:
    """The edges u < v between two bands, as two rows.

    Pairs are drawn at the probability of the bands' heaviest vertices, and then thinned to their own.
    """
    highest = min(1.0, x[band.start] * x[other.start])
    u, v = bernoulli_pairs(band, other, highest, rng)
    kept = (u < v) & (rng.random(len(u)) * highest < x[u] * x[v])
    return np.array([u[kept], v[kept]])
