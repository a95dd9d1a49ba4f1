"""Proving many tiny pieces in one call.

Computes: for each piece, the best independent set, by the search of `exact/branch_and_bound_kernel.py` on the piece's
complement. A piece that takes too long keeps its set and its bound.

Needs: pieces of at most 64 vertices, and the graph and the weighted lane of `exact/tiny.py` with room for so many.

Why fast: a piece costs no call from Python, which would take a hundred times as long as its search.
"""

from typing import NamedTuple

from hiddenclique.core.arrays import Array
from hiddenclique.native.jit import kernel
from hiddenclique.native.scalars import bit
from hiddenclique.solver.exact.branch_and_bound_kernel import Lane, Turn, search
from hiddenclique.solver.exact.tasks_kernel import OrderedGraph

#: The most work on one piece, in nanoseconds.
_MOST_WORK = 2_000_000


class Pieces(NamedTuple):
    """A graph's sparse rows and weights, where its pieces start, and their best sets, values and bounds."""

    offsets: Array
    neighbours: Array
    weights: Array
    cuts: Array
    chosen: Array
    values: Array
    bounds: Array


@kernel
def settle(pieces: Pieces, numbers: Array, graph: OrderedGraph, lane: Lane, budget: int) -> int:
    """Search the pieces with these numbers in turn, for about `budget` work. Returns how many it has dealt with."""
    status = lane.status[0]
    done = 0
    while done < len(numbers) and budget > 0:
        piece = numbers[done]
        done += 1
        start, stop = pieces.cuts[piece], pieces.cuts[piece + 1]
        n = stop - start
        everyone = 2 * bit(n - 1) - 1
        for j in range(n):
            strangers = everyone ^ bit(j)
            for i in range(pieces.offsets[start + j], pieces.offsets[start + j + 1]):
                strangers ^= bit(pieces.neighbours[i] - start)
            graph.bits[j, 0] = strangers
            lane.loader.places[j] = j
        status.fixed = status.found = 0
        status.given = n
        status.depth = -1
        # No task is begun, so the array in place of their bounds is never read.
        turn = Turn(pieces.values[piece], pieces.bounds[piece] + 1, _MOST_WORK)
        budget -= search(graph, numbers, pieces.weights[start:stop], None, None, lane, turn)
        if status.found:
            value = 0
            for j in range(n):
                pieces.chosen[start + j] = False
            for j in range(status.found):
                pieces.chosen[start + lane.best[j]] = True
                value += pieces.weights[start + lane.best[j]]
            pieces.values[piece] = value
        if status.depth < 0:
            pieces.bounds[piece] = pieces.values[piece]
    return done
