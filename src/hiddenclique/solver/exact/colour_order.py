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
_CLOSED = 0.4
#: Recolouring ends when so many rounds in a row have saved no colour.
_PATIENCE = 12


def colour_order(graph: Adjacency, vertices: Vertices, clique: int, greedy: int) -> Vertices | None:
    """The vertices by their classes, with the largest class last; or None if no good colouring turns up.

    `clique` is the size to beat, and `greedy` is the number of colours of a greedy colouring.
    """
    inner = graph.subgraph(vertices)
    colours = _largest_classes_first(inner, most_colours=greedy - _CLOSED * (greedy - clique))
    if colours is None:
        return None
    _recolour(inner, colours, clique)
    class_sizes = np.bincount(colours)
    return vertices[np.lexsort((inner.degrees(), colours, class_sizes[colours]))]


def _largest_classes_first(graph: Adjacency, most_colours: float) -> Array | None:
    """Colour a graph by taking out one large class after another. Returns None if that would need too many colours."""
    complement = complement_of(graph)
    colours = np.empty(graph.n, np.int64)
    uncoloured = np.arange(graph.n)
    colour = 0
    while len(uncoloured):
        members = _large_clique(complement.subgraph(uncoloured))
        # Later classes will be no larger than this one.
        if colour + len(uncoloured) / len(members) > most_colours:
            return None
        colours[uncoloured[members]] = colour
        uncoloured = np.delete(uncoloured, members)
        colour += 1
    return colours


def _large_clique(graph: Adjacency) -> Vertices:
    """The largest clique that `CLASS_WORK` finds."""
    problem = Problem(graph)
    incumbent = Incumbent(graph.n)
    incumbent.offer(extend(graph, problem.cores.last_clique())[0])
    BranchAndBound(problem).step(incumbent, CLASS_WORK)
    return incumbent.best


def _recolour(graph: Adjacency, colours: Array, enough: int) -> None:
    """Improve a colouring in place, until it has only `enough` colours or stops improving.

    This is Culberson's iterated greedy: colouring the vertices class by class, in any order of those, never needs more.
    """
    rng = np.random.default_rng(0)
    stale_rounds = 0
    count = int(colours.max()) + 1
    while stale_rounds < _PATIENCE and count > enough:
        # The last place is coloured first. The classes are in turn reversed, sorted by size and shuffled.
        rankings = [np.arange(count), np.bincount(colours), rng.permutation(count)]
        ranks = rankings[stale_rounds % len(rankings)]
        order = np.lexsort((colours, ranks[colours]))
        colours[order] = lanes.task_bounds(lanes.ordered(graph, order)).colours
        new_count = int(colours.max()) + 1
        if new_count < count:
            stale_rounds = 0
        else:
            stale_rounds += 1
        count = new_count
