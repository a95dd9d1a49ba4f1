"""Below the threshold: guess vertices of the hidden set, best first, and pass messages on their neighbours.

A right guess keeps the share q of the hidden set and only the share p of the rest, which multiplies k²s/n by
q²/p. The beliefs of a failed run still say which vertices to guess next.
"""

import math
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.base import MOST_BATCHED, Graph
from hiddenclique.kernels import batches
from hiddenclique.kernels.beliefs import Model
from hiddenclique.kernels.pool import spread
from hiddenclique.search.frontier import Frontier
from hiddenclique.search.message_passing import Beliefs, log_odds_of_success

#: Iterations for each guess. Between 10 and 16 they buy as many successes as they cost guesses.
ITERATIONS = 12
#: The most vertices in a guess.
_DEPTH = 6
#: The fewest children of a guess.
_CHILDREN = 32
#: A guess is worth at least this share of a sure child's worth, as the way to its children.
_GATEWAY = 0.1
#: The work of the first round and of the longest, in nanoseconds. Rounds start small, so that the best guesses'
#: children come early, and grow, so that the threads seldom wait for the queue.
_FIRST_ROUND, _LONGEST_ROUND = 3e6, 2.5e8
#: The work of the guesses that share a batch, which is enough to hide Python's part in it.
_PIECE = 8e6


class Outcomes(NamedTuple):
    """What message passing made of the common neighbours of some guesses, a row for each."""

    #: The size of the clique that peeling finds in the shortlist, or for q < 1 the edges among its densest part.
    merits: Array
    #: The likeliest vertices, and the beliefs in them, which are 0 past the list's end.
    shortlists: Array
    beliefs: Array


class Guessing:
    """A best-first search for the hidden set of G(n, p, k, q), starting from message passing's beliefs.

    It iterates over rounds, and gives for each the candidates from its most promising guess, its number of guesses,
    and its work. Vertices of belief 0 are treated as absent.
    """

    def __init__(self, graph: Graph, k: int, model: Model, beliefs: Array) -> None:
        self.graph, self.model, (p, q) = graph, model, model[:2]
        #: The guesses tried, and the successes that they should have brought if the set is there.
        self.tried, self.expected_successes = 0, 0.0
        self.shortlist = min(max(2 * k, _CHILDREN), graph.n)
        self._present = beliefs > 0

        # By depth: the hidden and all vertices that a right guess leaves, its chance, cost and worth.
        depths = np.arange(min(_DEPTH, max(1, k - 2)) + 1)
        self._sizes = np.maximum((k - depths) * q**depths, 1.0)
        self._left = left = graph.n * p**depths + self._sizes
        odds = [log_odds_of_success(n, size, p, q) for n, size in zip(left, self._sizes, strict=True)]
        self._log_chances = -np.logaddexp(0, -np.array(odds))
        self._costs = graph.neighbourhood_work(left, ITERATIONS)
        # A guess is tried only after its ancestors failed, which costs it at most a factor of five for each.
        log_unsolved = np.concatenate([[0], np.cumsum(np.maximum(-np.logaddexp(0, odds), math.log(0.2)))[:-1]])
        self._log_chances += log_unsolved
        self._worth = self._log_chances - np.log(self._costs)
        for depth in depths[-2::-1]:
            self._worth[depth] = max(self._worth[depth], self._worth[depth + 1] + math.log(_GATEWAY))

        self._frontier = Frontier(depths[-1])
        vertices = np.flatnonzero(self._present)
        self._frontier.push(np.log(beliefs[vertices]) + self._worth[1], np.zeros(len(vertices)), vertices)
        self._next_count = self._count(self._costs[1])

    def __iter__(self) -> "Guessing":
        return self

    def __next__(self) -> tuple[Vertices, int, float]:
        numbers, guesses, priorities = self._frontier.pop(self._next_count)
        if not len(numbers):
            raise StopIteration
        depths = (guesses >= 0).sum(axis=1)
        work = float(self._costs[depths].sum())
        merits, shortlists, beliefs = self._try_all(guesses, depths, work)

        log_right = priorities - self._worth[depths]
        self.tried += len(numbers)
        self.expected_successes += float(np.exp(log_right + self._log_chances[depths]).sum())
        deeper = np.minimum(depths + 1, guesses.shape[1])
        places = np.flatnonzero((beliefs > 0) & (depths < deeper)[:, None])
        parents = places // self.shortlist
        children = np.log(beliefs.take(places)) + (log_right + self._worth[deeper]).astype(np.float32)[parents]
        self._frontier.push(children, numbers[parents], shortlists.take(places))
        self._next_count = self._count(work / len(numbers))

        # Guesses of different depths compare by their cliques, or for q < 1 by their edges' excess over chance.
        sizes, (p, q) = self._sizes[depths], self.model[:2]
        best = int((merits + depths if q == 1 else (2 * merits / sizes - p * sizes) / np.sqrt(sizes)).argmax())
        candidates = np.concatenate([guesses[best, : depths[best]], shortlists[best, beliefs[best] > 0]])
        return candidates.astype(np.int64), len(numbers), work

    def _count(self, cost: float) -> int:
        """The number of guesses for the next round, if each has that cost."""
        return 2 * max(1, int(min(max(_FIRST_ROUND / cost, self.tried / 3), _LONGEST_ROUND / cost) / 2))

    def _try_all(self, guesses: Array, depths: Array, work: float) -> Outcomes:
        """Try a round's guesses in batches, side by side. A large neighbourhood goes alone, and takes all threads."""
        shape = len(guesses), self.shortlist
        outcomes = Outcomes(np.empty(len(guesses), np.int64), np.empty(shape, np.int32), np.empty(shape, np.float32))

        def fill(rows: Array) -> None:
            for whole, part in zip(outcomes, self.try_batch(guesses[rows], self._sizes[depths[rows]]), strict=True):
                whole[rows] = part

        large = self._left[depths] > MOST_BATCHED
        for row in np.flatnonzero(large):
            fill(np.array([row]))
        if len(small := np.flatnonzero(~large)):
            pieces = np.array_split(
                small, min(len(small), current().threads * (1 + int(work / _PIECE / current().threads)))
            )
            spread(lambda i: fill(pieces[i]), len(pieces), work)
        return outcomes

    def try_batch(self, guesses: Array, hidden: Array) -> Outcomes:
        """Pass messages on the common neighbours of each guess, a clique padded with -1, with `hidden` more to find."""
        batch = self.graph.neighbourhoods(guesses, self._present)
        state = Beliefs(batch, hidden, self.model).run(ITERATIONS)
        places, counts = np.zeros((len(guesses), self.shortlist), np.int64), np.empty(len(guesses), np.int64)
        batches.shortlist(state.fields, batch.starts, batch.sizes, places, counts)
        merits, left = batch.peel_parts(places, counts)
        ranks = counts[:, None] - np.arange(self.shortlist)
        if self.model.q < 1:
            merits = (left * (ranks <= hidden[:, None])).sum(axis=1)
        places += batch.starts[:, None]
        return Outcomes(merits, batch.members[places], state.beliefs[places] * (ranks > 0))
