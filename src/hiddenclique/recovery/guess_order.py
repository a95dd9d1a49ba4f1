"""The order in which guesses are tried: the likeliest roots first, each followed by its likeliest children.

A guess is a few vertices that are taken to be in the hidden set. A root is a guess of one vertex, and a child is its
parent with one vertex more. A root and its descendants are a family. Nothing here looks at a graph, so the search for
blocks uses the same order, with the lines of a matrix as its vertices.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest

#: A new band gets no more children than make this much work for each root, in nanoseconds, which keeps rounds short.
_MOST_BAND_WORK = 2e8
#: A shortlist has this many vertices to spare, because it is only roughly the likeliest ones.
_SPARE_CHILDREN = 8


class Level(NamedTuple):
    """What is done with each guess of one depth. A plan is a list of levels, from that of the roots down."""

    #: The hidden vertices and all the vertices that a right guess leaves.
    hidden: float
    size: float
    iterations: int
    #: Whether the hidden set is looked for in its beliefs. Otherwise they only rank the children.
    finishes: bool
    children: int
    #: The chance that a right guess and its descendants find the set, and the nanoseconds of work for them all.
    chance: float
    work: float


class Band(NamedTuple):
    """The plan for one visit to each root, which tries its children from the rank `first` on.

    Once the likely roots are used up, it pays to return to the likeliest and try more of their children, in a new band.
    """

    levels: list[Level]
    first: int

    @property
    def below(self) -> "Band":
        """The plan for the children."""
        return Band(self.levels[1:], 0)

    @property
    def shortlist_length(self) -> int:
        """How many of each guess's likeliest vertices `choose_children` should be given."""
        return self.first + 2 * self.levels[0].children + _SPARE_CHILDREN


class GuessOrder:
    """Hands out the roots of all bands, in the order of their chance for their work.

    Args:
        beliefs: Each vertex's belief after a run of message passing that failed. One whose belief is 0 is no root.
        first_plan: The plan of the first band.
        deeper_plan: The plan on which the later bands are modelled. It has children, or is empty for no later bands.
        likeliest: Gives the chance that each of the first so many children of a right root is right.
    """

    def __init__(
        self, beliefs: Array, first_plan: list[Level], deeper_plan: list[Level], likeliest: Callable[[int], Array]
    ) -> None:
        self._beliefs = beliefs
        self._deeper_plan = deeper_plan
        self._likeliest = likeliest
        self._roots = np.argsort(-beliefs, kind="stable")[: np.count_nonzero(beliefs > 0)]
        self._bands = [Band(first_plan, 0)]
        #: How many roots have been visited in each band.
        self._visited = [0]

    def take(self, count: Callable[[Band], int]) -> tuple[Band, Vertices] | None:
        """The most promising band and its next `count(band)` roots, or None if all bands have visited all roots."""
        if self._visited[-1]:
            self._plan_another_band()
        unfinished = [i for i, visited in enumerate(self._visited) if visited < len(self._roots)]
        if not unfinished:
            return None
        i = max(unfinished, key=self._promise)
        band = self._bands[i]
        start = self._visited[i]
        roots = self._roots[start : start + count(band)]
        self._visited[i] += len(roots)
        return band, roots

    def _promise(self, i: int) -> float:
        """The chance that the next family of a band finds the set, for each nanosecond of its work."""
        root = self._roots[self._visited[i]]
        level = self._bands[i].levels[0]
        return float(self._beliefs[root]) * level.chance / level.work

    def _plan_another_band(self) -> None:
        """Add a band of twice as many children as all those before it have, if a root has any more."""
        last = self._bands[-1]
        first = last.first + last.levels[0].children
        if not self._deeper_plan or first >= self._deeper_plan[0].size:
            return
        root, *below = self._deeper_plan
        child = below[0]
        affordable = int(_MOST_BAND_WORK / child.work)
        children = max(root.children, min(2 * first, affordable))

        # The root has been tried and has failed, which makes it less likely to be right.
        has_failed = 1 - self._bands[0].levels[0].chance
        chance = has_failed * (1 - chance_that_all_miss(child, self._likeliest(first + children)[first:]))
        work = root.work + (children - root.children) * child.work
        level = root._replace(finishes=False, children=children, chance=chance, work=work)
        self._bands.append(Band([level, *below], first))
        self._visited.append(0)


def chance_that_all_miss(child: Level, beliefs: Array) -> float:
    """The chance that no child of a right guess leads to the set, if `beliefs` are their chances of being right."""
    return float(np.prod(1 - child.chance * beliefs))


class Children(NamedTuple):
    """For each child: its parent, its place in that parent's shortlist, and the chance that all of it is right."""

    parents: Array
    places: Array
    chances: Array


def choose_children(band: Band, chances: Array, beliefs: Array, beliefs_as_roots: Array | None) -> Children:
    """The children to try after some guesses have failed. Below the roots, likelier guesses get more of them.

    Args:
        band: The plan for these guesses.
        chances: For each guess, the chance that all its vertices are right.
        beliefs: For each guess, a row of its run's beliefs in a shortlist of vertices. A belief of 0 is no child.
        beliefs_as_roots: If the guesses are roots, the beliefs in the same vertices before anything was guessed.
    """
    places = np.argsort(-beliefs, axis=1, kind="stable")[:, band.first :]
    beliefs = np.take_along_axis(beliefs, places, axis=1)
    chances = chances[:, None]
    wanted = min(band.levels[0].children, beliefs.shape[1])
    if beliefs_as_roots is not None:
        # A pair has the same chance whichever of its vertices is the root. If the other is likelier, and this root
        # would be among its children, then the pair has been tried.
        others = np.take_along_axis(beliefs_as_roots, places, axis=1)
        last_child = beliefs[:, wanted - 1, None]
        tried = (others > chances) & (beliefs * chances >= last_child * others)
        beliefs = np.where(tried, 0, beliefs)[:, :wanted]

    child_chances = (chances * beliefs).ravel()
    chosen = largest(child_chances, wanted * len(chances))
    chosen = chosen[child_chances[chosen] > 0]
    parents, ranks = np.divmod(chosen, beliefs.shape[1])
    return Children(parents, places[parents, ranks], child_chances[chosen])
