"""Random graphs with communities, like those of a large organisation."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges, require_room

#: The smallest and the largest team, and the teams of one department.
_SMALLEST, _LARGEST, _TEAMS = 10, 40, 6
#: The shares of the contacts that are made within a team, within a department, and with anyone.
_SHARES = 0.7, 0.22, 0.08
#: The spread of the logarithm of the vertices' activity.
_SPREAD = 0.6


def communities(n: int, contacts: float = 8.0, *, rng: Seed = None) -> Graph:
    """A network of teams of 10 to 40 vertices, six to a department, in which some vertices are far busier than others.

    A vertex makes so many `contacts` on average, mostly in its team and else mostly in its department. Each is an
    edge, so the mean degree is twice that, less the repeats. The vertices are numbered at random.

    >>> graph = communities(1000, rng=0)
    >>> round(2 * graph.m / graph.n)
    12
    """
    n, contacts = checks.whole("n", n, 1), checks.number("contacts", contacts, 0)
    require_room(n, n * contacts, copies=2)
    draws = stream(resolve_seed(rng), "model/communities")
    teams = np.cumsum(draws.integers(_SMALLEST, _LARGEST + 1, 1 + n // _SMALLEST))
    teams = np.append(0, teams[teams < n])
    activity = draws.lognormal(-(_SPREAD**2) / 2, _SPREAD, n)
    totals, names = np.append(0, np.cumsum(activity)), draws.permutation(n).astype(np.int32)

    # Teams and departments are ranges of vertices, so a point in a range of `totals` picks a member by its activity.
    ends = []
    for firsts, share in zip((teams, teams[::_TEAMS], teams[:1]), _SHARES, strict=True):
        tails = np.repeat(np.arange(n), draws.poisson(share * contacts * activity))
        unit, bounds = np.searchsorted(firsts, tails, "right"), totals[np.append(firsts, n)]
        heads = np.searchsorted(totals[1:-1], draws.uniform(bounds[unit - 1], bounds[unit]))
        ends.append(np.array([names[tails], names[heads]]))
    return Graph(from_edges(n, *np.concatenate(ends, axis=1)))
