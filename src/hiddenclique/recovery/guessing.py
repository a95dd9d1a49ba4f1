"""Below the threshold: guess vertices of the hidden set, likeliest first, and pass messages on their neighbours.

A right guess keeps the share q of the hidden set and only the share p of the rest, which multiplies k²s/n by q²/p.
`families.py` plans what follows from the guess of one vertex. No family depends on another, so they can be tried on
any number of threads and machines.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, largest, no_vertices
from hiddenclique.core.budget import current
from hiddenclique.graph import batch_kernel as batches
from hiddenclique.graph.adjacency import MOST_BATCHED, Adjacency
from hiddenclique.graph.batch import Batch
from hiddenclique.native.pool import spread
from hiddenclique.recovery.families import Level, likeliest, plans
from hiddenclique.recovery.message_passing import Beliefs
from hiddenclique.recovery.message_passing_kernel import PlantedModel, State

#: The work of the first round, in nanoseconds. Rounds start small so that an easy graph is soon done. They grow by a
#: share of the work so far, which is smaller once they are long, so that many threads seldom wait.
_FIRST_ROUND, _LONG_ROUND, _EARLY_SHARE, _LATE_SHARE = 3e6, 1e8, 1 / 3, 1 / 24
#: The guesses that share a batch have this much work with their descendants, which hides Python's part in it. Their
#: matrices have at most these bytes, so that they are still in the cache when their children are copied.
_BATCH_WORK, _BATCH_BYTES = 1e7, 3e6
#: The least length of the list of vertices in which the hidden set is looked for.
_SHORTLIST = 32


class Outcome(NamedTuple):
    """What came of some guesses: the merit of the best, the vertices that it points to, and how many were tried."""

    merit: float = -math.inf
    candidates: Vertices = no_vertices()
    guesses: int = 0


def _combined(outcomes: list[Outcome]) -> Outcome:
    best = max(outcomes, key=lambda own: own.merit, default=Outcome())
    return best._replace(guesses=sum(own.guesses for own in outcomes))


class Band(NamedTuple):
    """The plan for one visit to each root, which tries its children from the rank `first` on.

    Once the likely roots are used up, it pays to return to the likeliest and try more of their children, in a new band.
    """

    levels: list[Level]
    first: int


class Families(NamedTuple):
    """What is needed to try families of guesses for the hidden set of G(n, p, k, q).

    The beliefs come from a run of message passing that failed. A vertex whose belief is 0 takes no part.
    """

    k: int
    model: PlantedModel
    beliefs: Array

    def follow(self, graph: Adjacency, band: Band, roots: Vertices) -> Outcome:
        """Try the families of some roots."""
        present = self.beliefs > 0
        return self._try(
            lambda own: graph.neighbourhoods(roots[own, None], present), roots[:, None], self.beliefs[roots], band, True
        )

    def _try(self, copy: Callable[[Array], Batch], guesses: Array, chances: Array, band: Band, wide: bool) -> Outcome:
        """Try guesses in batches. `copy` makes the batch of graphs for some of them.

        `wide` is true if the caller is not already one of several threads, so that the batches may use them all.
        """
        level = band.levels[0]
        large = level.size > MOST_BATCHED
        most = 1 if large else max(1, int(min(_BATCH_WORK / level.work, 8 * _BATCH_BYTES / level.size**2)))
        count = min(len(guesses), max(1 + (wide and not large), math.ceil(len(guesses) / most)))
        outcomes = [Outcome()] * count

        def try_batch(i: int) -> None:
            own = np.arange(i * len(guesses) // count, (i + 1) * len(guesses) // count)
            outcomes[i] = self._pass_messages(copy(own), guesses[own], chances[own], band, wide and large)

        spread(try_batch, count, len(guesses) * level.work if wide and not large else 0)
        return _combined(outcomes)

    def _pass_messages(self, batch: Batch, guesses: Array, chances: Array, band: Band, wide: bool) -> Outcome:
        """Pass messages on the common neighbours of each guess, and go on to their children."""
        level, *below = band.levels
        state = Beliefs(batch, np.full(len(guesses), level.hidden), self.model).run(level.iterations)
        outcome = self._best(batch, state, guesses, level) if level.finishes else Outcome(guesses=len(guesses))
        if not below:
            return outcome
        parents, places, odds = self._children(batch, state, guesses, chances, band)
        children = np.column_stack([guesses[parents], batch.members[batch.starts[parents] + places]])
        deeper = self._try(lambda own: batch.narrowed(parents[own], places[own]), children, odds, Band(below, 0), wide)
        return _combined([outcome, deeper])

    def _children(self, batch: Batch, state: State, guesses: Array, chances: Array, band: Band) -> list[Array]:
        """For each child: its parent, its place in that graph, and the chance that all its vertices are right."""
        wanted, rows = band.levels[0].children, np.arange(len(guesses))[:, None]
        places, beliefs = _shortlists(batch, state, 2 * wanted + band.first + 8)
        order = np.argsort(-beliefs, axis=1, kind="stable")[:, band.first :]
        places, beliefs = places[rows, order], beliefs[rows, order]
        if guesses.shape[1] == 1:
            # A pair has the same chance whichever of its vertices is the root. If the other is likelier, and this root
            # would be among its children, then the pair has been tried.
            others, own = self.beliefs[batch.members[batch.starts[:, None] + places]], chances[:, None]
            tried = (others > own) & (beliefs * own >= beliefs[:, wanted - 1, None] * others)
            beliefs = np.where(tried, 0, beliefs)[:, :wanted]
        odds = (chances[:, None] * beliefs).ravel()
        chosen = largest(odds, wanted * len(guesses))
        parents, ranks = np.divmod(chosen[odds[chosen] > 0], beliefs.shape[1])
        return [parents, places[parents, ranks], odds[parents * beliefs.shape[1] + ranks]]

    def _best(self, batch: Batch, state: State, guesses: Array, level: Level) -> Outcome:
        """The guess whose shortlist holds the largest clique, or for q < 1 most edges beyond chance."""
        places, beliefs = _shortlists(batch, state, max(2 * self.k, _SHORTLIST))
        counts, (p, q) = np.count_nonzero(beliefs, axis=1), self.model[:2]
        cliques, left = batch.peel_parts(places, counts)
        if q == 1:
            merits = cliques + guesses.shape[1]
        else:
            edges = (left * (counts[:, None] - np.arange(places.shape[1]) <= level.hidden)).sum(axis=1)
            merits = (2 * edges / level.hidden - p * level.hidden) / math.sqrt(level.hidden)
        best = int(merits.argmax())
        likely = batch.members[batch.starts[best] + places[best, : counts[best]]]
        return Outcome(float(merits[best]), np.concatenate([guesses[best], likely]), len(guesses))


def _shortlists(batch: Batch, state: State, length: int) -> tuple[Array, Array]:
    """For each graph of a batch, the positions of about `length` vertices with the highest fields, and their beliefs.

    A graph with fewer has its row of beliefs filled with zeros.
    """
    places, counts = np.zeros((len(batch.sizes), length), np.int64), np.empty(len(batch.sizes), np.int64)
    batches.shortlist(state.fields, batch.starts, batch.sizes, places, counts)
    beliefs = np.maximum(state.beliefs[batch.starts[:, None] + places], np.float32(1e-30))
    return places, beliefs * (np.arange(length) < counts[:, None])


def round_of(band: Band, work: float) -> int:
    """The roots of a band that make a round of about this much work."""
    root = band.levels[0]
    # A large neighbourhood takes all threads, and small ones come in pairs for the sake of two.
    return max(1, int(work / root.work)) if root.size > MOST_BATCHED else 2 * max(1, int(work / root.work / 2))


class Guessing:
    """An iterator over rounds of families, in the order of their chance for their work.

    It gives for each round its outcome and its work, and ends when every pair of vertices has been tried.
    """

    def __init__(self, graph: Adjacency, k: int, model: PlantedModel, beliefs: Array) -> None:
        self.graph, self.families = graph, Families(k, model, beliefs)
        #: The work so far, and the successes that it should have brought if the set is there.
        self.spent = self.expected_successes = 0.0
        self.exhausted = False
        self._roots = np.argsort(-beliefs, kind="stable")[: np.count_nonzero(beliefs > 0)]
        first, self._deeper = plans(graph, k, *model[:2])
        #: The bands that have been planned, and how many roots have been visited in each.
        self._bands, self._visited = [Band(first, 0)], [0]

    def __iter__(self) -> "Guessing":
        return self

    def __next__(self) -> tuple[Outcome, float]:
        work = max(_FIRST_ROUND, min(_EARLY_SHARE * self.spent, _LONG_ROUND), _LATE_SHARE * self.spent)
        if (taken := self.take(work)) is None:
            raise StopIteration
        current().check()
        return self.families.follow(self.graph, *taken), len(taken[1]) * taken[0].levels[0].work

    def take(self, work: float) -> tuple[Band, Vertices] | None:
        """The next roots of the most promising band, for about so much work; or None if there are no more."""
        if self._visited[-1]:
            self._plan_another_band()
        waiting = [i for i, count in enumerate(self._visited) if count < len(self._roots)]
        if not waiting:
            self.exhausted = True
            return None
        i = max(waiting, key=self._promise)
        band, start = self._bands[i], self._visited[i]
        root, roots = band.levels[0], self._roots[start : start + round_of(band, work)]
        self._visited[i] += len(roots)
        self.spent += len(roots) * root.work
        self.expected_successes += root.chance * float(self.families.beliefs[roots].sum())
        return band, roots

    def _promise(self, i: int) -> float:
        root = self._bands[i].levels[0]
        return float(self.families.beliefs[self._roots[self._visited[i]]]) * root.chance / root.work

    def _plan_another_band(self) -> None:
        """Add a band of twice as many children as all those before it have, if a root has any more."""
        last = self._bands[-1]
        first = last.first + last.levels[0].children
        if not self._deeper or first >= self._deeper[0].size:
            return
        root, child = self._deeper[:2]
        count = max(root.children, min(2 * first, int(20 * _BATCH_WORK / child.work)))
        beliefs = likeliest(root, *self.families.model[:2], first + count)[first:]
        # The root has been tried and has failed, which makes it less likely to be right.
        chance = (1 - self._bands[0].levels[0].chance) * (1 - float(np.prod(1 - child.chance * beliefs)))
        work = root.work + (count - root.children) * child.work
        level = root._replace(finishes=False, children=count, chance=chance, work=work)
        self._bands.append(Band([level, *self._deeper[1:]], first))
        self._visited.append(0)
