"""The rule by which a search without k may end before any proof, because its clique plainly is the hidden one.

Four tests must pass. Real networks are full of cliques that pass the first alone.

- The clique is far larger than chance would make it.
- No other vertex has more neighbours in it than chance gives.
- A search of the rest of the graph, which is called the look, finds no larger clique.
- The degrees of that rest are those of G(n, p).
"""

import math

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.incumbent import Incumbent
from hiddenclique.graph.adjacency import Adjacency
from hiddenclique.solver.engine import Engine
from hiddenclique.solver.planted.look import Look
from hiddenclique.solver.planted.survey import Survey
from hiddenclique.theory.significance import log10_p, look_even

#: log₁₀ of the p-value below which a clique is far beyond chance.
_FAR_BEYOND_CHANCE = -5.0
#: The chance that a true hidden clique is doubted because some vertex has many neighbours in it.
_FALSE_ALARM = 1e-4
#: Smaller hidden cliques that may be set aside before the graph counts as structured.
_MOST_CLIQUES = 16
#: With no clique to judge, a round does nothing but counts as this much work, so that the other engines get turns.
_NAP = 2e6
#: Members whose degrees lead by this many standard deviations would show in a sample, as would those of any larger
#: clique. The neighbours of so many of them are then counted.
_VISIBLE, _WITNESSES = 6.5, 64


def _rest(graph: Adjacency, aside: Vertices) -> tuple[Array, Array, float]:
    """For the vertices outside `aside`: their neighbours in it, their degrees without it, and their density."""
    counts = np.delete(graph.count_in(aside), aside)
    degrees = np.delete(graph.degrees(), aside) - counts
    return counts, degrees, float(degrees.sum()) / max(1, len(degrees) * (len(degrees) - 1))


def _far_beyond_chance(n: int, size: int, p: float) -> bool:
    pairs = size * (size - 1) // 2
    return log10_p(n, size, pairs, p * pairs) < _FAR_BEYOND_CHANCE


def _within_chance(n: int, size: int, p: float, count: int) -> bool:
    """Whether one of n vertices may well have `count` neighbours among `size`, by Chernoff's bound."""
    share = count / size
    if share <= p:
        return True
    divergence = share * math.log(share / p) + (1 - share) * math.log(max(1 - share, 1e-12) / (1 - p))
    return size * divergence < math.log(n / _FALSE_ALARM)


def stands_out_alone(survey: Survey, clique: Vertices) -> bool:
    """The four tests, for a clique so large that a sample of the degrees revealed it and would reveal a larger one."""
    graph, p, size = survey.graph, survey.density, len(clique)
    if size * (1 - p) < _VISIBLE * math.sqrt(graph.n * p * (1 - p)) or not _far_beyond_chance(graph.n, size, p):
        return False
    witnesses = clique[:: max(1, round(size * (1 - p) * 2 / _WITNESSES))]
    most = int(np.delete(graph.count_in(witnesses), clique).max(initial=0))
    return _within_chance(graph.n, len(witnesses), p, most) and look_even(survey.degrees_outside(clique), graph.n)


class Judge(Engine):
    """Finishes when the incumbent's clique, whichever engine found it, plainly is the hidden one.

    It judges each new clique once. A larger one that turns up in its look at the rest is offered.
    """

    stage = "looking for a larger clique"

    def __init__(self, graph: Adjacency, seed: int) -> None:
        super().__init__()
        self.graph, self._seed = graph, seed
        #: The size of the last clique that was taken up, and the look for a larger one if that is still going on.
        self._judged = 0
        self._look: Look | None = None
        #: For that clique: the vertices of the hidden cliques that are set aside, and the number of those cliques.
        self._aside = no_vertices()
        self._cliques = 0
        #: The degrees and the density of the rest.
        self._degrees: Array = np.empty(0)
        self._p = 0.0

    def _round(self, incumbent: Incumbent) -> float:
        if len(incumbent.best) > self._judged:
            self._take_up(incumbent.best)
        if self._look is None:
            return _NAP
        if (step := self._look.step()) is None:
            return self._conclude()
        vertices, found_by, work = step
        incumbent.offer(vertices, found_by)
        if len(incumbent.best) > self._judged:
            return work
        if _far_beyond_chance(self.graph.n, len(np.setdiff1d(vertices, self._aside, assume_unique=True)), self._p):
            # A smaller hidden clique draws the messages to itself, and could hide a larger one.
            self._aside, self._cliques = np.union1d(self._aside, vertices), self._cliques + 1
            _, self._degrees, self._p = _rest(self.graph, self._aside)
            self._start_look()
        return work

    def _take_up(self, clique: Vertices) -> None:
        """Apply the first two tests to a new clique, and if it passes, start the look."""
        n, size = self.graph.n, len(clique)
        self._judged, self._look, self._aside, self._cliques = size, None, clique, 1
        counts, self._degrees, self._p = _rest(self.graph, clique)
        unusual = 0 < self._p < 1 and _far_beyond_chance(n, size, self._p)
        if unusual and counts.max() < size and _within_chance(n, size, self._p, int(counts.max())):
            self._start_look()

    def _start_look(self) -> None:
        possible = 0 < self._p < 1 and self._cliques <= _MOST_CLIQUES
        self._look = (
            Look(self.graph, self._judged + 1, self._p, self._aside, self._seed, self.counts) if possible else None
        )

    def _conclude(self) -> float:
        """The look found nothing larger, so the last test decides."""
        self._look, self.finished = None, look_even(self._degrees)
        return 0.0
