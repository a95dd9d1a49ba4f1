"""Metropolis chains on cliques, at one temperature or at several.

Computes: steps of each chain. A step picks a random vertex. A member may be dropped. A vertex that fits, which
means that it is adjacent to all members, may be added. A change that raises the energy by Δ is made with probability
exp(-βΔ), where β is the chain's inverse temperature, and any other is always made. After a round of steps, chains at
neighbouring temperatures may swap them. The largest clique seen is kept.

Needs: a symmetric bit matrix with no loops and at least one vertex, and chains that `new_chains` made for it.

Why fast: nearly every step picks a vertex that does not fit, and changes nothing. A chain knows which vertices fit (see
`moves_kernel.py`), so it draws the number of steps until its next change, and then that change. The process is the
same.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.native.bits import aligned_zeros, count_row, pack_into, unpack
from hiddenclique.native.jit import inline, kernel
from hiddenclique.native.random_numbers import below, uniform
from hiddenclique.native.scalars import Pointer, Status, at, new_status
from hiddenclique.solver.local.moves_kernel import nth_vertex, toggle


class Chains(NamedTuple):
    """Some chains, with all that they need to resume."""

    #: The `random` state, and the size of the largest clique seen, which is the `record`.
    status: Status
    #: Rows of all the vertices, and of the largest clique seen.
    everyone: Bits
    best: Bits
    #: The energy of a clique of each size from 0 to n, and the inverse temperatures.
    energy: Array
    betas: Array
    #: For each temperature and size, the probability that a vertex which is picked is added, and that it is dropped.
    add: Array
    drop: Array
    #: The chain that is at each temperature.
    order: Array
    #: For each chain: a status with its clique's `size`, its members, and the rows that `moves_kernel.py` describes.
    cliques: Status
    members: Array
    inside: Bits
    misses: Bits
    fits: Bits
    swaps: Bits

    def clique(self) -> Vertices:
        """The largest clique seen, in ascending order."""
        return np.flatnonzero(unpack(self.best, self.members.shape[1]))


class _ChainState(NamedTuple):
    """Pointers to the state of one chain, as `toggle` takes it."""

    status: Status
    stride: int
    everyone: Pointer
    inside: Pointer
    misses: Pointer
    fits: Pointer
    swaps: Pointer


def new_chains(bits: Bits, energy: Array, betas: Array, seed: int) -> Chains:
    """A chain at the empty clique for each inverse temperature in `betas`."""
    n, stride = bits.shape
    count = len(betas)
    everyone = aligned_zeros(stride)
    pack_into(everyone, np.ones(n, np.bool_))
    fits = aligned_zeros(count, stride)
    fits[:] = everyone
    rises = np.outer(betas, np.diff(energy))
    never = np.zeros((count, 1))
    return Chains(
        status=new_status(random=seed, record=0),
        everyone=everyone,
        best=aligned_zeros(stride),
        energy=np.array(energy, np.float64),
        betas=np.array(betas, np.float64),
        add=np.hstack([np.exp(np.minimum(-rises, 0)), never]),
        drop=np.hstack([never, np.exp(np.minimum(rises, 0))]),
        order=np.arange(count),
        cliques=np.repeat(new_status(size=0), count),
        members=np.zeros((count, n), np.int64),
        inside=aligned_zeros(count, stride),
        misses=aligned_zeros(count, n.bit_length() + 2, stride),
        fits=fits,
        swaps=aligned_zeros(count, stride),
    )


@inline
def _advance(bits: Bits, chains: Chains, level: int, steps: int) -> int:
    """Take `steps` steps of the chain at temperature number `level`, and return how many of them changed it."""
    n, stride = bits.shape
    matrix = at(bits, 0)
    status = chains.status[0]
    chain = chains.order[level]
    start = chain * stride
    planes = chains.misses.shape[1]
    clique = _ChainState(
        chains.cliques[chain],
        stride,
        at(chains.everyone, 0),
        at(chains.inside, start),
        at(chains.misses, start * planes),
        at(chains.fits, start),
        at(chains.swaps, start),
    )
    members = chains.members[chain]
    moves = 0
    steps_left = float(steps)
    while True:
        size = clique.status.size
        fitting = count_row(clique.fits, stride)
        # These are n times the chances that the next step adds a vertex, drops one, and does either.
        adding = fitting * chains.add[level, size]
        dropping = size * chains.drop[level, size]
        changing = adding + dropping
        # The steps up to and including the next change are geometrically distributed, and infinite if there is none.
        steps_left -= np.floor(math.log(uniform(status)) / math.log1p(-changing / n)) + 1
        if steps_left < 0:
            return moves
        moves += 1
        if uniform(status) * changing < dropping or adding == 0:
            position = below(status, size)
            dropped = members[position]
            members[position] = members[size - 1]
            toggle(matrix, clique, dropped, -1)
        else:
            members[size] = nth_vertex(clique.fits, n, below(status, fitting))
            toggle(matrix, clique, members[size], 1)
            if size == status.record:
                status.record += 1
                for w in range(stride):
                    chains.best[w] = clique.inside[w]


@inline
def _swap(chains: Chains, level: int) -> None:
    """Swap the chains at two neighbouring temperatures, with the probability that keeps both in equilibrium."""
    first, second = chains.order[level], chains.order[level + 1]
    gap = chains.energy[chains.cliques[first].size] - chains.energy[chains.cliques[second].size]
    log_ratio = (chains.betas[level] - chains.betas[level + 1]) * gap
    if log_ratio >= 0 or uniform(chains.status[0]) < math.exp(log_ratio):
        chains.order[level], chains.order[level + 1] = second, first


@kernel
def walk(bits: Bits, chains: Chains, steps: int, rounds: int, moves: int) -> int:
    """Run `rounds` rounds of `steps` steps for each chain, or fewer once `moves` changes are made. Returns how many."""
    done = 0
    while done < rounds and moves > 0:
        for level in range(len(chains.betas)):
            # Drawing the wait that ends a round costs as much as a change.
            moves -= 1 + _advance(bits, chains, level, steps)
        for level in range(len(chains.betas) - 1):
            _swap(chains, level)
        done += 1
    return done
