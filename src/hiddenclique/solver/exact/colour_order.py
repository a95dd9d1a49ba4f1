"""A colouring with hardly more colours than the largest clique has vertices, if the graph has one.

Graphs that encode constraints often do. Branch and bound is then far quicker in the order of that colouring than in
the smallest-last order, and otherwise it is far slower.
"""

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.graph.convert import complement_of
from hiddenclique.recovery.cleaning import extend
from hiddenclique.solver.exact import lanes
from hiddenclique.solver.exact.branch_and_bound import BranchAndBound
from hiddenclique.solver.problem import Problem

#: The most work for finding one class, in nanoseconds. With Python's part, a class takes about as long in any case.
CLASS_WORK = 1e6
#: A colouring is good if it closes this share of the gap between the clique and a greedy colouring.
_CLOSED = 0.5
#: Recolouring ends when so many rounds in a row have saved no colour.
_PATIENCE = 12


def colour_order(graph: Adjacency, vertices: Vertices, clique: int, greedy: int) -> Vertices | None:
    """The vertices by their classes, with the largest class last; or None if no good colouring turns up.

    `clique` is the size to beat, and `greedy` is the number of colours of a greedy colouring.
    """
    inner, most = graph.subgraph(vertices), greedy - _CLOSED * (greedy - clique)
    others, left, colours = complement_of(inner), np.arange(inner.n), np.empty(inner.n, np.int64)
    for colour in range(inner.n):
        rest, found = others.subgraph(left), Incumbent(len(left))
        problem = Problem(rest)
        found.offer(extend(rest, problem.cores.last_clique())[0])
        BranchAndBound(problem).step(found, CLASS_WORK)
        # Later classes will be no larger than this one.
        if colour + len(left) / len(found.best) > most:
            return None
        colours[left[found.best]], left = colour, np.delete(left, found.best)
        if not len(left):
            break
    colours = _recoloured(inner, colours, clique)
    return vertices[np.lexsort((inner.degrees(), colours, np.bincount(colours)[colours]))]


def _recoloured(graph: Adjacency, colours: Array, enough: int) -> Array:
    """Culberson's iterated greedy: colouring the vertices class by class, in any order of those, never needs more."""
    rng, stale = np.random.default_rng(0), 0
    while stale < _PATIENCE and colours.max() >= enough:
        count = int(colours.max()) + 1
        # The last place is coloured first. The classes are in turn reversed, sorted by size and shuffled.
        keys = (np.arange(count), np.bincount(colours), rng.permutation(count))[stale % 3]
        order = np.lexsort((colours, keys[colours]))
        colours[order] = lanes.task_bounds(lanes.ordered(graph, order)).colours
        stale = 0 if colours.max() + 1 < count else stale + 1
    return colours
