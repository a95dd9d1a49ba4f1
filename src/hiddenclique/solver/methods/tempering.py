"""Parallel tempering, after Angelini, "Parallel Tempering for the planted clique problem" (2018).

Several copies of the Metropolis process, called replicas, walk over the cliques, each at its own temperature. Hot ones
move freely, and cold ones hold on to large cliques. Replicas at neighbouring temperatures swap their cliques now and
then, so one that is stuck can warm up and get away.

This is a variant: it follows others' accounts of the paper, and takes any p where the paper has 1/2.
"""

import math

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.local.metropolis import sample_cliques
from hiddenclique.solver.problem import Problem

#: The inverse temperature β of the coldest replica. At 1, a replica samples the posterior.
_COLDEST = 1.0
#: That of the hottest, at which a replica drops its vertices freely.
_HOTTEST = 0.1
#: The clock is read only between rounds, so a round must be short.
_MOST_SWEEPS = 100
#: Each replica holds a few numbers for each vertex.
_MOST_REPLICAS = 100


def tempering(problem: Problem, run: Run, *, replicas: int = 19, sweeps: int = 5, rounds: int = 10**8) -> Vertices:
    """In each round every replica takes `sweeps` × n Metropolis steps, and then neighbours may swap.

    A clique's energy is minus the logarithm of the posterior probability that it is the hidden one, up to a constant.
    Each member has the prior odds k/(n - k), and each pair of members explains an edge that had probability p.
    """
    n, k = problem.graph.n, problem.size
    # Where k = n, half an outsider keeps the odds finite.
    prior_odds = k / max(n - k, 0.5)
    size = np.arange(n + 1)
    energy = -size * math.log(prior_odds) + size * (size - 1) / 2 * math.log(problem.p)
    betas = np.linspace(_COLDEST, _HOTTEST, checks.whole("replicas", replicas, 1, _MOST_REPLICAS))
    steps = n * checks.whole("sweeps", sweeps, 1, _MOST_SWEEPS)
    return sample_cliques(problem, run, energy, betas, steps, checks.whole("rounds", rounds, 1))
