"""The Metropolis process, after Jerrum, "Large cliques elude the Metropolis process"."""

import numpy as np

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.kernels.metropolis import RECORD, walk
from hiddenclique.search.problem import Problem

#: Steps between two looks at the clock.
_CHUNK = 1 << 20


def metropolis(problem: Problem, run: Run, *, fugacity: float = 2.0, steps_per_vertex: int = 1_000_000) -> Vertices:
    """Pick a vertex; add it if it is adjacent to all, or if inside, drop it with probability 1/λ, the fugacity.

    Returns the largest clique seen, and stops at one of size k. Inside a hidden clique the process holds only
    the share λ/(1 + λ) of it on average, so beyond k = 40 or so it takes cleaning to get the whole.
    """
    n, drop = problem.graph.n, 1 / checks.number("fugacity", fugacity, 0)
    steps = n * checks.whole("steps_per_vertex", steps_per_vertex, 1)
    bits, status = problem.graph.to_bits(), np.array([run.rng("walk").integers(1 << 62), 0, 0])
    clique, place, best = np.zeros((3, n), np.int64)
    for start in range(0, steps, _CHUNK):
        run.check()
        walk(bits, drop, min(_CHUNK, steps - start), status, clique, place, best)
        run.count("steps", min(_CHUNK, steps - start))
        run.incumbent.offer(np.sort(best[: status[RECORD]]))
        if len(run.best) >= (problem.k or n):
            break
    return run.best
