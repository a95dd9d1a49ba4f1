"""The Metropolis chain on cliques.

Computes: steps of the chain. Each picks a random vertex, adds it if it is adjacent to the whole clique, and drops it
with a fixed probability if it is a member. The largest clique seen is kept.

Needs: a symmetric bit matrix of at least one vertex, and a chain that `new_chain` made for as many vertices.

Why fast: most vertices miss one of the first few members, so a step tests only a few bits. Each member knows its
place in the list of members, so dropping it takes constant time.
"""

from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Bits, Vertices
from hiddenclique.kernels.bits import has
from hiddenclique.kernels.chance import below
from hiddenclique.kernels.jit import kernel
from hiddenclique.kernels.scalars import Status, at, new_status

#: A probability is compared with a random whole number below this, which `below` can draw.
_RESOLUTION = 1 << 30


class Chain(NamedTuple):
    """One chain, with all that it needs to resume."""

    #: The `random` state, the `size` of the clique, and the size of the largest seen, which is the `record`.
    status: Status
    members: Vertices
    #: For each vertex, 1 + its place in `members`, or 0.
    place: Array
    best: Vertices

    def clique(self) -> Vertices:
        """The largest clique seen, in ascending order."""
        return np.sort(self.best[: self.status["record"][0]])


def new_chain(n: int, seed: int) -> Chain:
    """A chain at the empty clique of a graph with `n` vertices."""
    status = new_status(random=seed, size=0, record=0)
    return Chain(status, members=np.zeros(n, np.int64), place=np.zeros(n, np.int64), best=np.zeros(n, np.int64))


@kernel
def walk(bits: Bits, chain: Chain, drop: float, steps: int) -> None:
    """Take `steps` steps, in which a member that is picked leaves with probability `drop`."""
    status, members, place = chain.status[0], chain.members, chain.place
    size = status.size
    for _ in range(steps):
        v = below(status, len(bits))
        if place[v]:
            if below(status, _RESOLUTION) < drop * _RESOLUTION:
                size -= 1
                members[place[v] - 1], place[members[size]] = members[size], place[v]
                place[v] = 0
            continue
        adjacent = 0
        while adjacent < size and has(at(bits, members[adjacent] * bits.shape[1]), v):
            adjacent += 1
        if adjacent == size:
            members[size] = v
            size += 1
            place[v] = size
            if size > status.record:
                status.record = size
                for j in range(size):
                    chain.best[j] = members[j]
    status.size = size
