"""Running the Metropolis process, a random walk over the cliques of a graph, within a search's limits."""

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.local.metropolis_kernel import new_chains, walk
from hiddenclique.solver.problem import Problem

#: The work between two looks at the clock, in nanoseconds.
_SLICE = 5_000_000


def sample_cliques(problem: Problem, run: Run, energy: Array, betas: Array, steps: int, rounds: int) -> Vertices:
    """The largest clique that some chains meet in so many rounds of so many steps each. They stop at one of size k.

    There is a chain for each inverse temperature β in `betas`. In the long run it visits a clique of size s in
    proportion to exp(-β energy[s]). After each round, chains that are next to each other in `betas` may swap.
    """
    bits = problem.graph.to_bits()
    chains = new_chains(bits, energy, betas, int(run.rng("walk").integers(1 << 62)))
    # A move costs a fixed part for its random numbers, and a part for each word of a row.
    moves = 1 + _SLICE // (60 + 2 * bits.shape[1])
    while rounds and len(run.best) < (problem.k or len(bits)):
        run.check()
        done = walk(bits, chains, steps, min(rounds, moves), moves)
        rounds -= done
        run.count("steps", done * steps * len(betas))
        run.incumbent.offer(chains.clique())
    return run.best
