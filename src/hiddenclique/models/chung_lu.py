"""Random graphs with heavy-tailed degrees."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges, require_room
from hiddenclique.models.background import bernoulli_places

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
    n, mean_degree = checks.whole("n", n, 1), checks.number("the mean degree", mean_degree, 0, n)
    exponent, draws = checks.number("the exponent", exponent, 1.5), stream(resolve_seed(rng), "model/chung-lu")
    require_room(n, n * mean_degree / 2, copies=2)
    weights = np.arange(1, n + 1) ** (-1 / (exponent - 1))
    x = weights * np.sqrt(n * mean_degree) / weights.sum()
    firsts = np.unique(np.floor(np.log(x[0] / x) / np.log(_BAND)), return_index=True)[1].tolist()
    bands, names = list(zip(firsts, [*firsts[1:], n], strict=True)), draws.permutation(n).astype(np.int32)

    # For two bands, draw pairs at the probability of their heaviest vertices, and thin them to their own.
    chunks = []
    for a, (start, stop) in enumerate(bands):
        for first, last in bands[a:]:
            most = min(1.0, x[start] * x[first])
            u, v = np.divmod(bernoulli_places((stop - start) * (last - first), most, draws), last - first)
            u, v = u + start, v + first
            kept = (u < v) & (draws.random(len(u)) * most < x[u] * x[v])
            chunks.append(np.array([names[u[kept]], names[v[kept]]]))
    return Graph(from_edges(n, *np.concatenate(chunks, axis=1)))
