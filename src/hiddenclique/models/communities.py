"""Random graphs with communities, like those of a large organisation."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Array
from hiddenclique.core.seeds import Seed, resolve_seed, stream
from hiddenclique.graph.graph import Graph
from hiddenclique.graph.sparse import from_edges, require_room

_SMALLEST_TEAM = 10
_LARGEST_TEAM = 40
_TEAMS_PER_DEPARTMENT = 6
#: The shares of the contacts that are made within a team, within a department, and with anyone.
_TEAM_SHARE = 0.7
_DEPARTMENT_SHARE = 0.22
_ANYONE_SHARE = 0.08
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
    n = checks.whole("n", n, 1)
    contacts = checks.number("contacts", contacts, 0)
    require_room(n, n * contacts, copies=2)
    draws = stream(resolve_seed(rng), "model/communities")

    # Teams and departments are ranges of vertices, each given by its first. `names` scatters the vertices at the end.
    team_ends = np.cumsum(draws.integers(_SMALLEST_TEAM, _LARGEST_TEAM + 1, 1 + n // _SMALLEST_TEAM))
    teams = np.append(0, team_ends[team_ends < n])
    departments = teams[::_TEAMS_PER_DEPARTMENT]
    everyone = teams[:1]
    # A vertex's activity has the mean 1.
    activity = draws.lognormal(-(_SPREAD**2) / 2, _SPREAD, n)
    names = draws.permutation(n).astype(np.int32)

    chunks = [
        names[_contacts_within(teams, _TEAM_SHARE * contacts, activity, draws)],
        names[_contacts_within(departments, _DEPARTMENT_SHARE * contacts, activity, draws)],
        names[_contacts_within(everyone, _ANYONE_SHARE * contacts, activity, draws)],
    ]
    tails, heads = np.concatenate(chunks, axis=1)
    return Graph(from_edges(n, tails, heads))


def _contacts_within(firsts: Array, contacts: float, activity: Array, rng: np.random.Generator) -> Array:
    """Two rows of ends: so many contacts for an average vertex, inside the units that start at `firsts`."""
    n = len(activity)
    tails = np.repeat(np.arange(n), rng.poisson(contacts * activity))
    # With the activities laid end to end, a random point in a unit's stretch picks a member by its activity.
    totals = np.append(0, np.cumsum(activity))
    bounds = totals[np.append(firsts, n)]
    units = np.searchsorted(firsts, tails, "right") - 1
    points = rng.uniform(bounds[units], bounds[units + 1])
    heads = np.searchsorted(totals[1:-1], points)
    return np.array([tails, heads])
