"""The rule by which a search without k may end before any proof, because its clique plainly is the hidden one.

Four tests must pass. Real networks are full of cliques that pass the first alone.

- The clique is far larger than chance would make it.
- No other vertex has more neighbours in it than chance gives.
- A search of the rest of the graph, which is called the look, finds no larger clique.
- The degrees of that rest are those of G(n, p).
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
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
#: clique.
_VISIBLE = 6.5
#: Of such a clique only some members, the witnesses, have their neighbours counted. There are enough of them that a
#: vertex outside it should miss about this many.
_MISSED_WITNESSES = 32
#: A share of 0 has this in its place under a logarithm.
_NEARLY_ZERO = 1e-12


class _RestOfGraph(NamedTuple):
    """The graph without the hidden cliques that are set aside."""

    #: The vertices of those cliques, and the number of cliques.
    aside: Vertices
    cliques: int
    #: For each other vertex, its neighbours in those cliques, and its degree without them.
    links: Array
    degrees: Array
    density: float


def _rest_without(graph: Adjacency, aside: Vertices, cliques: int) -> _RestOfGraph:
    links = np.delete(graph.count_in(aside), aside)
    degrees = np.delete(graph.degrees(), aside) - links
    n = len(degrees)
    density = float(degrees.sum()) / max(1, n * (n - 1))
    return _RestOfGraph(aside, cliques, links, degrees, density)


def _far_beyond_chance(n: int, size: int, p: float) -> bool:
    pairs = size * (size - 1) // 2
    return log10_p(n, size, pairs, p * pairs) < _FAR_BEYOND_CHANCE


def _within_chance(n: int, size: int, p: float, count: int) -> bool:
    """Whether one of n vertices may well have `count` neighbours among `size`, by Chernoff's bound."""
    share = count / size
    if share <= p:
        return True
    divergence = share * math.log(share / p) + (1 - share) * math.log(max(1 - share, _NEARLY_ZERO) / (1 - p))
    return size * divergence < math.log(n / _FALSE_ALARM)


def stands_out_alone(survey: Survey, clique: Vertices) -> bool:
    """The four tests, for a clique so large that a sample of the degrees revealed it and would reveal a larger one."""
    n = survey.graph.n
    p = survey.density
    # A member's degree exceeds the usual one by the number of members that an outsider misses.
    lead = len(clique) * (1 - p)
    if lead < _VISIBLE * math.sqrt(n * p * (1 - p)) or not _far_beyond_chance(n, len(clique), p):
        return False
    spacing = max(1, round(lead / _MISSED_WITNESSES))
    witnesses = clique[::spacing]
    links = np.delete(survey.graph.count_in(witnesses), clique)
    if not _within_chance(n, len(witnesses), p, int(links.max(initial=0))):
        return False
    return look_even(survey.degrees_outside(clique), n)


class Judge(Engine):
    """Finishes when the incumbent's clique, whichever engine found it, plainly is the hidden one.

    It judges each new clique once. A larger one that turns up in its look at the rest is offered.
    """

    stage = "looking for a larger clique"

    def __init__(self, graph: Adjacency, seed: int) -> None:
        super().__init__()
        self.graph = graph
        self._seed = seed
        #: The size of the last clique that was taken up.
        self._judged = 0
        #: The look for a larger one, if that is still going on, and the rest that it searches.
        self._look: Look | None = None
        self._rest: _RestOfGraph | None = None

    def _round(self, incumbent: Incumbent) -> float:
        if len(incumbent.best) > self._judged:
            self._take_up(incumbent.best)
        rest = self._rest
        if self._look is None or rest is None:
            return _NAP
        found = self._look.step()
        if found is None:
            # The look found nothing larger, so the last test decides.
            self._look = None
            self.finished = look_even(rest.degrees)
            return 0.0
        incumbent.offer(found.vertices, found.found_by)
        if len(incumbent.best) > self._judged:
            return found.work
        new_vertices = np.setdiff1d(found.vertices, rest.aside, assume_unique=True)
        if _far_beyond_chance(self.graph.n, len(new_vertices), rest.density):
            # A smaller hidden clique draws the messages to itself, and could hide a larger one.
            aside = np.union1d(rest.aside, found.vertices)
            self._start_look(_rest_without(self.graph, aside, rest.cliques + 1))
        return found.work

    def _take_up(self, clique: Vertices) -> None:
        """Apply the first two tests to a new clique, and if it passes, start the look."""
        n = self.graph.n
        size = len(clique)
        self._judged = size
        self._look = None
        rest = _rest_without(self.graph, clique, 1)
        if not 0 < rest.density < 1 or not _far_beyond_chance(n, size, rest.density):
            return
        most_links = int(rest.links.max())
        if most_links < size and _within_chance(n, size, rest.density, most_links):
            self._start_look(rest)

    def _start_look(self, rest: _RestOfGraph) -> None:
        """Start the look in a rest, unless that is plainly no random graph."""
        self._rest = rest
        if 0 < rest.density < 1 and rest.cliques <= _MOST_CLIQUES:
            self._look = Look(self.graph, self._judged + 1, rest.density, rest.aside, self._seed, self.counts)
        else:
            self._look = None
