"""Running the Metropolis process, a random walk over the cliques of a graph, within a search's limits."""

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.run import Run
from hiddenclique.solver.local.metropolis_kernel import new_chains, walk
from hiddenclique.solver.local.team import SEED_LIMIT
from hiddenclique.solver.problem import Problem

#: The chains' work between two looks at their record, in nanoseconds. They go on for up to this long after meeting a
#: clique of k, so the answer for a seed depends on it.
_TURN = 5_000_000
#: The work of a move has a fixed part, for its random numbers.
_MOVE_WORK = 60
#: It also has a part for each word of a row.
_WORD_WORK = 2


def sample_cliques(problem: Problem, run: Run, energy: Array, betas: Array, steps: int, rounds: int) -> Vertices:
    """The largest clique that some chains meet in so many rounds of so many steps each. They stop at one of size k.

    There is a chain for each inverse temperature β in `betas`. In the long run it visits a clique of size s in
    proportion to exp(-β energy[s]). After each round, chains that are next to each other in `betas` may swap.
    """
    bits = problem.graph.to_bits()
    goal = problem.graph.n if problem.k is None else problem.k
    seed = int(run.rng("walk").integers(SEED_LIMIT))
    chains = new_chains(bits, energy, betas, seed)
    moves = 1 + _TURN // (_MOVE_WORK + _WORD_WORK * bits.shape[1])
    while rounds and len(run.best) < goal:
        run.check()
        rounds_done = walk(bits, chains, steps, min(rounds, moves), moves)
        rounds -= rounds_done
        run.count("steps", rounds_done * steps * len(betas))
        run.incumbent.offer(chains.clique())
    return run.best
