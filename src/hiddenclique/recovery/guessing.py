"""Below the threshold: guess vertices of the hidden set, likeliest first, and pass messages on their neighbours.

A right guess keeps the share q of the hidden set and only the share p of the rest, which multiplies k²s/n by q²/p.
`family_plans.py` plans what follows from the guess of one vertex, and `guess_order.py` says which guess comes next. No
family depends on another, so they can be tried on any number of threads and machines.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from hiddenclique.core.arrays import Array, Vertices, no_vertices
from hiddenclique.core.budget import current
from hiddenclique.graph.adjacency import MOST_BATCHED, Adjacency
from hiddenclique.graph.batch import Batch
from hiddenclique.graph.batch_kernel import shortlist
from hiddenclique.native.pool import spread
from hiddenclique.recovery.family_plans import likeliest, plans
from hiddenclique.recovery.guess_order import Band, GuessOrder, Level, choose_children
from hiddenclique.recovery.message_passing import Beliefs
from hiddenclique.recovery.message_passing_kernel import PlantedModel, State

#: The work of the first round, in nanoseconds. Rounds start small so that an easy graph is soon done.
_FIRST_ROUND = 3e6
#: A round is this share of the work so far, until it is long.
_EARLY_SHARE = 1 / 3
#: A round of this much work is long enough that many threads seldom wait.
_LONG_ROUND = 1e8
#: A long round grows only to this share of the work so far, so that little is done after the set is found.
_LATE_SHARE = 1 / 24
#: The guesses that share a batch have this much work with their descendants, which hides Python's part in it.
_BATCH_WORK = 1e7
#: The matrices of a batch have at most these bytes, so that they are still in the cache when their children are copied.
_BATCH_BYTES = 1.7e6
#: The least length of the list of vertices in which the hidden set is looked for.
_SHORTLIST = 32
#: A vertex on a shortlist gets at least this belief, because 0 marks the padding.
_LEAST_BELIEF = np.float32(1e-30)


class Outcome(NamedTuple):
    """What came of some guesses: the merit of the best, the vertices that it points to, and how many were tried."""

    merit: float = -math.inf
    candidates: Vertices = no_vertices()
    guesses: int = 0


def _combined(outcomes: list[Outcome]) -> Outcome:
    best = max(outcomes, key=lambda outcome: outcome.merit, default=Outcome())
    return best._replace(guesses=sum(outcome.guesses for outcome in outcomes))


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
        guesses = roots[:, None]

        def copy(chosen: Array) -> Batch:
            return graph.neighbourhoods(guesses[chosen], present)

        return self._try(copy, guesses, self.beliefs[roots], band, all_threads=True)

    def _try(
        self, copy: Callable[[Array], Batch], guesses: Array, chances: Array, band: Band, all_threads: bool
    ) -> Outcome:
        """Try guesses in batches. `copy` makes the batch of graphs for some of them.

        `all_threads` is true if the caller is not already one of several threads. Small graphs then share the threads
        out by batches, and a large one has them all.
        """
        level = band.levels[0]
        large = level.size > MOST_BATCHED
        side_by_side = all_threads and not large
        count = math.ceil(len(guesses) / _batch_size(level))
        if side_by_side:
            count = min(len(guesses), max(2, count))
        outcomes = [Outcome()] * count

        def try_batch(i: int) -> None:
            chosen = np.arange(i * len(guesses) // count, (i + 1) * len(guesses) // count)
            batch = copy(chosen)
            outcomes[i] = self._pass_messages(batch, guesses[chosen], chances[chosen], band, all_threads and large)

        spread(try_batch, count, len(guesses) * level.work if side_by_side else 0)
        return _combined(outcomes)

    def _pass_messages(self, batch: Batch, guesses: Array, chances: Array, band: Band, all_threads: bool) -> Outcome:
        """Pass messages on the common neighbours of each guess, and go on to their children."""
        level = band.levels[0]
        state = Beliefs(batch, np.full(len(guesses), level.hidden), self.model).run(level.iterations)
        outcome = self._best(batch, state, guesses, level) if level.finishes else Outcome(guesses=len(guesses))
        if not level.children:
            return outcome

        positions, beliefs = _shortlists(batch, state, band.shortlist_length)
        vertices = batch.members[batch.starts[:, None] + positions]
        are_roots = guesses.shape[1] == 1
        parents, places, child_chances = choose_children(
            band, chances, beliefs, self.beliefs[vertices] if are_roots else None
        )
        children = np.column_stack([guesses[parents], vertices[parents, places]])
        child_positions = positions[parents, places]

        def copy(chosen: Array) -> Batch:
            return batch.narrowed(parents[chosen], child_positions[chosen])

        return _combined([outcome, self._try(copy, children, child_chances, band.below, all_threads)])

    def _best(self, batch: Batch, state: State, guesses: Array, level: Level) -> Outcome:
        """The guess whose shortlist holds the largest clique, or for q < 1 most edges beyond chance."""
        positions, beliefs = _shortlists(batch, state, max(2 * self.k, _SHORTLIST))
        counts = np.count_nonzero(beliefs, axis=1)
        clique_sizes, peeled_degrees = batch.peel_parts(positions, counts)
        if self.model.q == 1:
            merits = clique_sizes + guesses.shape[1]
        else:
            # The last vertices to be peeled are the densest set, and their degrees as they go add up to its edges.
            remaining = counts[:, None] - np.arange(positions.shape[1])
            edges = np.where(remaining <= level.hidden, peeled_degrees, 0).sum(axis=1)
            merits = (2 * edges / level.hidden - self.model.p * level.hidden) / math.sqrt(level.hidden)
        best = int(merits.argmax())
        likely = batch.members[batch.starts[best] + positions[best, : counts[best]]]
        return Outcome(float(merits[best]), np.concatenate([guesses[best], likely]), len(guesses))


def _batch_size(level: Level) -> int:
    """The most guesses of a level that share a batch."""
    if level.size > MOST_BATCHED:
        return 1
    by_work = _BATCH_WORK / level.work
    by_bytes = 8 * _BATCH_BYTES / level.size**2
    return max(1, int(min(by_work, by_bytes)))


def _shortlists(batch: Batch, state: State, length: int) -> tuple[Array, Array]:
    """For each graph of a batch, the positions of about `length` vertices with the highest fields, and their beliefs.

    A graph with fewer has its row of beliefs filled with zeros.
    """
    positions = np.zeros((len(batch.sizes), length), np.int64)
    counts = np.empty(len(batch.sizes), np.int64)
    shortlist(state.fields, batch.starts, batch.sizes, positions, counts)
    beliefs = np.maximum(state.beliefs[batch.starts[:, None] + positions], _LEAST_BELIEF)
    beliefs[np.arange(length) >= counts[:, None]] = 0
    return positions, beliefs


def round_of(band: Band, work: float) -> int:
    """The roots of a band that make a round of about this much work."""
    root = band.levels[0]
    if root.size > MOST_BATCHED:
        return max(1, int(work / root.work))
    # A large neighbourhood takes all threads, but small ones come in pairs for the sake of two.
    return 2 * max(1, int(work / root.work / 2))


def _likeliest_children(plan: list[Level], model: PlantedModel, count: int) -> Array:
    """The chance that each of the first children of a right root is right, under a plan that has children."""
    return likeliest(plan[0], model.p, model.q, count)


class Guessing:
    """An iterator over rounds of families, in the order of their chance for their work.

    It gives for each round its outcome and its work, and ends when every pair of vertices has been tried.
    """

    def __init__(self, graph: Adjacency, k: int, model: PlantedModel, beliefs: Array) -> None:
        self.graph = graph
        self.families = Families(k, model, beliefs)
        #: The work so far.
        self.spent = 0.0
        #: The successes that this work should have brought if the set is there.
        self.expected_successes = 0.0
        self.exhausted = False
        first_plan, deeper_plan = plans(graph, k, model.p, model.q)
        likeliest_children = partial(_likeliest_children, deeper_plan, model)
        self._order = GuessOrder(beliefs, first_plan, deeper_plan, likeliest_children)

    def __iter__(self) -> "Guessing":
        return self

    def __next__(self) -> tuple[Outcome, float]:
        early_work = min(_EARLY_SHARE * self.spent, _LONG_ROUND)
        taken = self.take(max(_FIRST_ROUND, early_work, _LATE_SHARE * self.spent))
        if taken is None:
            raise StopIteration
        band, roots = taken
        current().check()
        return self.families.follow(self.graph, band, roots), len(roots) * band.levels[0].work

    def take(self, work: float) -> tuple[Band, Vertices] | None:
        """The next roots of the most promising band, for about so much work; or None if there are no more."""
        taken = self._order.take(lambda band: round_of(band, work))
        if taken is None:
            self.exhausted = True
            return None
        band, roots = taken
        level = band.levels[0]
        self.spent += len(roots) * level.work
        self.expected_successes += level.chance * float(self.families.beliefs[roots].sum())
        return band, roots
