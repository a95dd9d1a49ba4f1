"""The Metropolis process, after Jerrum, "Large cliques elude the Metropolis process"."""

from hiddenclique.core import checks
from hiddenclique.core.arrays import Vertices
from hiddenclique.core.run import Run
from hiddenclique.kernels.metropolis import new_chain, walk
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
    bits, chain = problem.graph.to_bits(), new_chain(n, int(run.rng("walk").integers(1 << 62)))
    for start in range(0, steps, _CHUNK):
        run.check()
        walk(bits, chain, drop, min(_CHUNK, steps - start))
        run.count("steps", min(_CHUNK, steps - start))
        run.incumbent.offer(chain.clique())
        if len(run.best) >= (problem.k or n):
            break
    return run.best
