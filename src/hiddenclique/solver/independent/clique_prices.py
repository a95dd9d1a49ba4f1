"""A bound on the heaviest independent set, from the linear program over a graph's maximal cliques.

An independent set has at most one vertex of each clique. So if each clique has a price, and each vertex's cliques
together pay for its weight, then the prices add up to a bound. The linear program finds the lowest prices, which on
geometric graphs come within a percent of the best set. HiGHS only proposes them. The bound is computed from them
here, so an error in its arithmetic can loosen the bound but cannot make it false.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array
from hiddenclique.core.budget import current
from hiddenclique.graph.sparse import SparseAdjacency
from hiddenclique.solver.listing.enumeration import Floor, maximal_batches

if TYPE_CHECKING:
    import scipy.sparse

#: The most members of all the cliques together. HiGHS sees no signal, so a program must be quick.
_MOST_ENTRIES = 100_000
#: The most steps of the simplex method for each vertex. Random graphs need more, and their bound is of little use.
_STEPS_PER_VERTEX = 3
#: The work for each member of a clique, in nanoseconds.
_ENTRY_WORK = 2500
#: The bound is raised by this share of all that was added up for it, which is more than rounding can have lost.
_ROUNDING = 1e-10


class Pricing(NamedTuple):
    """What the linear program says of a graph."""

    bound: float
    #: For each vertex, a bound on the sets that hold it.
    bounds_with: Array
    #: For each vertex, its share from 0 to 1 in the program's best fractional set.
    shares: Array
    work: float


def priced(graph: SparseAdjacency, weights: Array) -> Pricing | None:
    """The lowest prices for a graph with positive weights, or None if they are too costly to find."""
    from scipy.optimize import linprog

    cliques = _maximal_cliques(graph)
    if cliques is None:
        return None
    budget = current()
    options = {
        "presolve": False,
        "maxiter": _STEPS_PER_VERTEX * graph.n,
        "time_limit": max(0.0, budget.time_limit - budget.seconds),
    }
    unit = float(weights.max())
    answer = linprog(-weights / unit, cliques, np.ones(cliques.shape[0]), method="highs-ds", options=options)
    budget.check()
    if not answer.success:
        return None
    prices = unit * np.maximum(0, -answer.ineqlin.marginals)
    paid = cliques.T @ prices
    unpaid = np.maximum(0, weights - paid)
    overpaid = np.maximum(0, paid - weights)
    bound = prices.sum() + unpaid.sum() + _ROUNDING * (paid + weights).sum()
    return Pricing(float(bound), bound - overpaid, answer.x, _ENTRY_WORK * cliques.nnz)


def _maximal_cliques(graph: SparseAdjacency) -> "scipy.sparse.csr_array | None":
    """A matrix with a row of ones for each maximal clique, or None if it would be too large."""
    import scipy.sparse

    sizes = np.zeros(0, np.int32)
    members = np.zeros(0, np.int32)
    for more_sizes, more_members in maximal_batches(graph, Floor(1)):
        sizes = np.append(sizes, more_sizes)
        members = np.append(members, more_members)
        if len(members) > _MOST_ENTRIES:
            return None
    starts = np.append(0, np.cumsum(sizes))
    return scipy.sparse.csr_array((np.ones(len(members)), members, starts), (len(sizes), graph.n))
