"""The Metropolis process, after Jerrum, "Large cliques elude the Metropolis process" (1992)."""

import math

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.local.metropolis import sample_cliques
from hiddenclique.solver.problem import Problem


def metropolis(problem: Problem, run: Run, *, fugacity: float = 2.0, steps_per_vertex: int = 1_000_000) -> Vertices:
    """Pick a vertex; add it if it is adjacent to all, or if inside, drop it with probability 1/λ, the fugacity.

    Returns the largest clique seen, and stops at one of size k. Inside a hidden clique the process holds only
    the share λ/(1 + λ) of it on average, so beyond k = 40 or so it takes cleaning to get the whole.
    """
    # A clique of size s has the weight λ^s, which is that of the energy -s at the inverse temperature ln λ.
    n = problem.graph.n
    energy = -np.arange(n + 1)
    beta = math.log(checks.number("fugacity", fugacity, 0))
    rounds = checks.whole("steps_per_vertex", steps_per_vertex, 1)
    return sample_cliques(problem, run, energy, np.array([beta]), n, rounds)
